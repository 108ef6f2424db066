/* Messages about characters that mean nothing here, and about quotes and brackets that lack their partners. */
#include "lang/syntax/errors/mistakes.h"

#include <string.h>
#include <utf8proc.h>

static const char *advice_for_sign(span where) {
    static const struct {
        const char *signs[6];
        const char *advice;
    } habits[] = {
        {{"==", "===", ":="}, "write one \"=\". It both compares values and sets them."},
        {{"&&", "&"}, "write \"and\"."},
        {{"||"}, "write \"or\". In a table, put something between the bars."},
        {{"<>"}, "write \"!=\" or \"is not\"."},
        {{"=<"}, "write \"<=\"."},
        {{"=>"}, "write \">=\" to compare, or \"|\" between a row's key and its answer."},
        {{"->", "→"}, "write \"|\" between a row's key and its answer. A rule need not say what type it gives."},
        {{"*=", "/="}, "write it out, as in: x = x * 2"},
        {{"//", "/*"}, "begin a comment with \"#\". To divide and round, write round_down(a / b)."},
        {{"**", "^"}, "multiply it out, as in: x * x"},
        {{"..."}, "write a range with two dots, as in: 1..6"},
        {{";"}, "put each thing on a line of its own, with nothing after it."},
        {{"[", "]"}, "use ( ) to group, and { } for a list of values or rows."},
        {{"'", "‘", "’", "`", "«", "»"}, "put text between double quotes, as in: \"In cover\""},
        {{"%"}, "put it straight after a number, as in 25%. For what is left after dividing, write remainder(a, b)."},
        {{"?"}, "write a choice like this: if a > b { a } else { b }"},
        {{"\\\""}, "begin and end a text with a plain \", even between the braces of another text."},
        {{"\\"}, "end the line with a sign or a comma, and it runs on by itself."},
    };
    size_t length = where.end - where.start;
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        for (size_t j = 0; j < COUNT_OF(habits[i].signs) && habits[i].signs[j]; j++) {
            const char *sign = habits[i].signs[j];
            if (strlen(sign) == length && !memcmp(sign, where.file->text + where.start, length)) {
                return habits[i].advice;
            }
        }
    }
    return "remove it, or put it in a text between quotes or a comment after \"#\".";
}

static bool explain_sign(const mistake *m, span where) {
    utf8proc_int32_t character;
    utf8proc_iterate((const utf8proc_uint8_t *)where.file->text + where.start, where.end - where.start, &character);
    if (utf8proc_category(character) >= UTF8PROC_CATEGORY_ZS) {
        return advise_on(m, where, "delete it, or type this part of the line again.",
                         "there is an invisible character here (U+%04X)", (unsigned)character);
    }
    if (!strncmp(where.file->text + where.start, "```", strlen("```"))) {
        return advise_on(m, where, "delete this line, which came with rules copied from a page or a chat.",
                         "\"```\" has no meaning in rules");
    }
    return advise_on(m, where, advice_for_sign(where), "\"%.*s\" has no meaning in rules", QUOTED(where));
}

static bool is_inch_mark(const mistake *m, const token *text) {
    const char *bytes = m->where.file->text;
    uint32_t last = text->end - (bytes[text->end - 1] == '"' ? 2 : 4);
    return (text->kind == T_TEXT && bytes[last] >= '0' && bytes[last] <= '9') ||
           (text->kind == T_TEXT_LAST && last == text->start);
}

static bool explain_open_text(const mistake *m, const token *flaw) {
    span where = token_span(m->p->tokens, flaw);
    if ((m->previous->kind == T_TEXT || m->previous->kind == T_TEXT_LAST) && is_inch_mark(m, m->previous)) {
        span mark = {where.file, m->before.end - (where.file->text[m->before.end - 1] == '"' ? 1 : 3), m->before.end};
        return advise_on(m, mark, "write an inch mark as \\\", as in: \"Fall back 6\\\" and halt\"",
                         "this quote ends the text, but more follows it");
    }
    if ((m->previous->kind == T_NUMBER || m->previous->kind == T_FACES) && m->before.end == where.start) {
        return advise_on(m, (span){where.file, m->before.start, where.end}, "write the number alone.",
                         "a distance has no inch mark, since a quote begins a text");
    }
    if (flaw->word == FLAW_OPEN_TEXT || where.file->text[where.end - 1] == '{') {
        return advise_on(m, where, "add \" at its end, on the same line.", "this text has no closing quote");
    }
    return advise_on(m, where, "end what is worked out with }, and the text with \". For a brace itself, write \\{.",
                     "this text has a \"{\" or a quote that is never closed");
}

static bool is_open_text(const token *here) {
    return here->kind == T_FLAW && (here->word == FLAW_OPEN_TEXT || here->word == FLAW_OPEN_BRACE_IN_TEXT);
}

bool explain_flaw(const mistake *m) {
    /* One quote too few turns the rest of its line inside out. */
    for (const token *later = m->here; !token_ends_line(later); later++) {
        if (is_open_text(later)) {
            return explain_open_text(m, later);
        }
    }
    if (m->here->kind != T_FLAW) {
        return false;
    }
    if (m->here->word == FLAW_TOO_DEEP) {
        report_too_deep(m->p, m->where);
        return true;
    }
    return explain_sign(m, m->where);
}

static bool explain_unclosed_block(const mistake *m) {
    const token *opener = m->here;
    while (opener > m->p->tokens->all.items &&
           !(opener->unpaired && opener->kind != T_LEFT && opener->kind != T_RIGHT)) {
        opener--;
    }
    span where = token_span(m->p->tokens, opener);
    if (parse_error(m->p, where, "this \"{\" is never closed")) {
        int first = span_place(where).line;
        int last = span_place(m->before).line;
        if (last > first) {
            problem_detail(m->p->found, "What begins on line %d is still open after line %d.", first, last);
        }
        problem_advice(m->p->found, "add \"}\" where it should end.");
    }
    return true;
}

static const token *unclosed_parenthesis(const mistake *m) {
    for (const token *opener = m->here; opener > m->first;) {
        if ((--opener)->unpaired && opener->kind == T_LEFT) {
            return opener;
        }
    }
    return NULL;
}

bool explain_bracket(const mistake *m) {
    const token *opener = unclosed_parenthesis(m);
    if (opener) {
        return advise_on(m, token_span(m->p->tokens, opener), "add \")\" where it should end.",
                         "this \"(\" is never closed");
    }
    if (m->here->kind == T_UNCLOSED) {
        return explain_unclosed_block(m);
    }
    if (m->here->kind == T_RIGHT && m->here->unpaired) {
        return advise_on(m, m->where, "remove it, or add the \"(\" that it belongs to.", "this \")\" closes nothing");
    }
    if (m->here->kind == T_CLOSE && m->first->place == PLACE_TOP && (m->here == m->first || m->expected[T_NEWLINE])) {
        return advise_on(m, m->where, "remove it, or add the \"{\" that it belongs to.", "this \"}\" closes nothing");
    }
    return false;
}
