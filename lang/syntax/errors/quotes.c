/* Messages for a text that lacks a quote. One quote too few turns the rest of its line inside out, so the line is read
 * afresh here, and the quote is put where a label ends in that kind of row. */
#include "lang/syntax/errors/mistakes.h"

enum { CURLY_BYTES = 3 };

static size_t quote_length(const char *at) {
    bool curly = at[0] == '\xE2' && at[1] == '\x80' && at[2] >= '\x9C' && at[2] <= '\x9E';
    return curly ? CURLY_BYTES : *at == '"';
}

/* The end of the line, if there is none. */
static const char *next_quote(const char *at) {
    while (*at && *at != '\n' && !quote_length(at)) {
        at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
    }
    return at;
}

static bool looks_like_opening(const char *line, const char *quote) {
    return quote_length(quote) && (quote == line || strchr(" \t(|{,=", quote[-1])) &&
           !strchr(" \t\n", quote[quote_length(quote)]);
}

/* What can follow a label in this place, from the last to the first. */
static const char *const *label_endings(const mistake *m) {
    static const char *const heading[] = {" {", " usually ", " among ", " ref ", " = ", " on ", " (", " for ", NULL};
    static const char *const modifier[] = {" }", " ref ", " if ", " per ", NULL};
    static const char *const trigger[] = {" }", " ref ", " if ", " when ", " on ", " once ", NULL};
    static const char *const field[] = {" }", " ref ", " shown", " asked", " each turn", " each battle", NULL};
    static const char *const cell[] = {" }", " ref ", " |", NULL};
    static const char *const other[] = {" }", " {", NULL};
    const token *first = m->first;
    bool is_title = first->kind == T_RULESET || first->kind == T_SOURCE || first->kind == T_EXAMPLE;
    bool amends = first->place == PLACE_AMENDMENTS;
    if (first->in_row) {
        return cell;
    }
    if (first->place == PLACE_FIELDS || first->kind == T_OPTION || (amends && first[1].kind == T_COLON)) {
        return field;
    }
    if (first->place == PLACE_TRIGGERS || (amends && (first->kind == T_FLAW || first->kind == T_TEXT))) {
        return trigger;
    }
    return amends || first->place == PLACE_MODIFIERS ? modifier
           : first->place == PLACE_TOP && !is_title  ? heading
                                                     : other;
}

static const char *likely_end(const mistake *m, const char *start, const char *end) {
    for (const char *const *ending = label_endings(m); *ending; ending++) {
        size_t length = strlen(*ending);
        for (const char *at = end; at > start + 1; at--) {
            if (at - 1 + length <= end + 1 && !strncmp(at - 1, *ending, length)) {
                end = at - 1;
                break;
            }
        }
    }
    while (end > start + 1 && strchr(" \t", end[-1])) {
        end--;
    }
    return end;
}

/* The grammar stopped at the text's first word; or at its second, if the first could pass for a value. */
static uint32_t likely_start(const mistake *m) {
    bool took_word = m->previous->kind == T_NAME && m->here != m->first &&
                     (m->here->kind == T_FLAW || m->first->in_row || m->first->place == PLACE_STATEMENTS);
    return took_word ? m->previous->start : m->here->start;
}

static bool advise_quote(const mistake *m, span where, uint32_t belongs, const char *which) {
    if (parse_error(m->p, where, "this text has no %s quote", which)) {
        advise_line(m->p->found, (span){where.file, belongs, belongs}, "\"");
    }
    return true;
}

static bool places_quote(const mistake *m, span flaw) {
    const char *text = flaw.file->text;
    const char *line = span_place(flaw).text;
    for (const char *quote = next_quote(line); quote_length(quote);) {
        const char *partner = next_quote(quote + quote_length(quote));
        uint32_t at = (uint32_t)(quote - text);
        if (!looks_like_opening(line, quote) && likely_start(m) < at && text + likely_start(m) >= line) {
            return advise_quote(m, (span){flaw.file, likely_start(m), at + (uint32_t)quote_length(quote)},
                                likely_start(m), "opening");
        }
        if (!quote_length(partner) || looks_like_opening(line, partner)) {
            uint32_t end = (uint32_t)(likely_end(m, quote, partner) - text);
            return advise_quote(m, (span){flaw.file, at, end}, end, "closing");
        }
        quote = next_quote(partner + quote_length(partner));
    }
    return advise_quote(m, flaw, flaw.end, "closing");
}

static bool ends_in_inch_mark(const mistake *m, const token *text) {
    if (text->kind != T_TEXT && text->kind != T_TEXT_LAST) {
        return false;
    }
    const char *bytes = m->where.file->text;
    uint32_t last = text->end - 1 - (bytes[text->end - 1] == '"' ? 1 : CURLY_BYTES);
    return (bytes[last] >= '0' && bytes[last] <= '9') || (text->kind == T_TEXT_LAST && last == text->start);
}

bool explain_open_text(const mistake *m, const token *flaw) {
    span where = span_of(m, flaw);
    const token *text = flaw;
    while (text > m->first && text->kind != T_TEXT && text->kind != T_TEXT_LAST) {
        text--;
    }
    bool opens_text = looks_like_opening(where.file->text, where.file->text + where.start);
    if (text < flaw && !opens_text && ends_in_inch_mark(m, text)) {
        span mark = span_of(m, text);
        mark.start = mark.end - (where.file->text[mark.end - 1] == '"' ? 1 : CURLY_BYTES);
        if (parse_error(m->p, mark, "this inch mark ends the text, but more follows it")) {
            advise_line(m->p->found, mark, "\\\"");
        }
        return true;
    }
    if ((m->previous->kind == T_NUMBER || m->previous->kind == T_FACES) && m->before.end == where.start) {
        return advise_on(m, (span){where.file, m->before.start, where.end}, "write the number alone.",
                         "a distance has no inch mark, since a quote begins a text");
    }
    if (flaw->word == FLAW_OPEN_TEXT || where.file->text[where.end - 1] == '{') {
        return places_quote(m, where);
    }
    return advise_on(m, where, "end what is worked out with }, and the text with \". For a brace itself, write \\{.",
                     "this text has a \"{\" or a quote that is never closed");
}
