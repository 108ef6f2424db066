/* Messages about characters that mean nothing here, and about brackets that lack their partners. */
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
        {{"[", "]"}, "use ( ) to group, and { } around what a scale, a die or a chart holds."},
        {{"'", "‘", "’", "`", "«", "»"}, "put text between double quotes, as in: \"In cover\""},
        {{"%"}, "put it straight after a number, as in 25%. For what is left after dividing, write remainder(a, b)."},
        {{"?"}, "write it like this: if a > b { a } else { b }"},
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

/* `[1, 2, 3]`, `{1, 2, 3}` or `in (1, 2, 3)`, where a value is due. */
static bool lists_values(const mistake *m) {
    const token *opener = m->here->kind == T_COMMA && m->here - m->first >= 3 ? m->here - 2 : m->here;
    bool square = spells(m, opener, "[") && opener == m->here;
    bool is_list = opener->kind == T_LEFT ? opener != m->here && opener[-1].kind == T_IN
                                          : square || opener->kind == T_OPEN_BRANCH || opener->kind == T_OPEN;
    if (!is_list || token_ends_line(opener + 1) || opener[2].kind != T_COMMA || (square && m->expected[T_OPEN]) ||
        (opener == m->here && !m->expected[T_FRACTION] && !spells(m, m->previous, "d"))) {
        return false;
    }
    return advise_on(m, span_of(m, opener),
                     "test for some values, as in: d6 is 1 or 3 or 5. Run over a range, as in: sum(i in 1..3: i). "
                     "Or list a die's faces, as in: die Odd { 1, 3, 5 }",
                     "there are no lists in brackets");
}

static bool is_open_text(const token *here) {
    return here->kind == T_FLAW && (here->word == FLAW_OPEN_TEXT || here->word == FLAW_OPEN_BRACE_IN_TEXT);
}

bool explain_flaw(const mistake *m) {
    for (const token *later = m->here; !token_ends_line(later); later++) {
        if (is_open_text(later)) {
            return explain_open_text(m, later);
        }
    }
    if (lists_values(m)) {
        return true;
    }
    if (m->here->kind != T_FLAW) {
        return false;
    }
    if (m->here->word == FLAW_TOO_DEEP) {
        report_too_deep(m->p, m->where);
        return true;
    }
    if (spells(m, m->here, "[") && m->previous->kind == T_NAME && m->before.end == m->where.start) {
        return advise_on(
            m, m->where,
            "use parentheses. A field for each value of a scale is declared like this: armour(spot: Spot): 0..40 = 8",
            "\"[\" has no meaning in rules");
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
