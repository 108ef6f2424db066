/* Messages for likely mistakes in the rows of a table, a list of modifiers, a unit, a scale or an amendment. */
#include "lang/syntax/errors/mistakes.h"

/* Someone who leaves out the bar does so on every row, and need be told only once. */
static bool follows_row_without_bar(const mistake *m) {
    const token *above = m->first - 1;
    while (token_ends_line(above)) {
        above--;
    }
    for (; above->in_row && !above->starts_row && !token_ends_line(above); above--) {
    }
    return above->starts_row && !token_row_has_bar(above);
}

static const token *last_of_row(const token *here) {
    while (!token_ends_line(here + 1) && here[1].kind != T_CLOSE) {
        here++;
    }
    return here;
}

/* The line is shown put right when its answer is plainly its last word. */
static bool lacks_bar(const mistake *m) {
    const token *answer = last_of_row(m->first);
    bool stopped_early = m->here < answer && m->here->kind != T_OR;
    answer -= answer > m->first + 1 && (answer[-1].kind == T_MINUS || answer[-1].kind == T_PLUS) &&
              answer[-1].end == answer->start;
    if (parse_error(m->p, token_ends_line(m->here) || m->here->kind == T_CLOSE ? m->before : m->where,
                    "this row has no \"|\" between its key and its answer")) {
        if (answer > m->first && answer[-1].end < answer->start && !stopped_early) {
            advise_line(m->p->found, (span){m->where.file, answer->start, answer->start}, "| ");
        } else {
            problem_advice(m->p->found, "write each row like this: 5-6 | pinned");
        }
    }
    return true;
}

/* With no label, no condition and no type, a line of an amendment was meant for a table. */
static bool amends_table(const mistake *m) {
    const token *last = last_of_row(m->first);
    for (const token *here = m->first; here <= last; here++) {
        if (here->kind == T_TEXT || here->kind == T_IF || here->kind == T_PER || here->kind == T_COLON ||
            here->kind == T_EQUAL) {
            return false;
        }
    }
    return last > m->first && (m->first->kind == T_NUMBER || m->first->kind == T_FRACTION ||
                               (m->first->kind == T_NAME && !m->first->word && last->kind == T_NUMBER));
}

static bool miswrites_cells(const mistake *m) {
    if (!token_row_has_bar(m->first)) {
        return (m->p->spoilt && follows_row_without_bar(m)) || lacks_bar(m);
    }
    if (m->here->kind == T_ELSE && m->expected[T_BAR]) {
        return did_you_mean(m, m->here, "otherwise");
    }
    return m->previous->kind == T_NAME && (m->here->kind == T_NAME || m->here->kind == T_NUMBER) &&
           advise_on(m, span_join(m->before, m->where),
                     "put the words in quotes, or join them with _ if they are a scale's value.",
                     "\"%.*s %.*s\" is more than one word", QUOTED(m->before), QUOTED(m->where));
}

static bool miswrites_modifier(const mistake *m) {
    if (m->first->kind == T_TEXT && m->first->place == PLACE_MODIFIERS && m->expected[T_TEXT]) {
        return advise_on(m, span_of(m, m->first), "write each modifier like this: +1 \"In cover\" if in_cover",
                         "a modifier begins with its amount, and this label comes after that");
    }
    if (m->previous->kind != T_TEXT || !m->expected[T_PER]) {
        return false;
    }
    if (m->here->kind == T_FOR && (spells(m, m->here + 1, "each") || spells(m, m->here + 1, "every"))) {
        span both = span_join(m->where, span_of(m, m->here + 1));
        return advise_on(m, both, "write \"per\", as in: -1 \"Losses\" per lost", "a modifier does not say \"%.*s\"",
                         QUOTED(both));
    }
    const char *meant = m->here->kind == T_WHEN ? "if" : spells(m, m->here, "unless") ? "if not" : NULL;
    return meant && did_you_mean(m, m->here, meant);
}

static bool miswrites_amendment(const mistake *m) {
    bool is_lone_word = m->first->kind == T_NAME && m->previous == m->first;
    bool is_placed = m->here->kind == T_AFTER || m->here->kind == T_BEFORE;
    if (is_lone_word && (is_placed || token_ends_line(m->here) || m->here->kind == T_CLOSE)) {
        if (parse_error(m->p, m->before, "this does not say what to do with \"%.*s\"", QUOTED(m->before))) {
            problem_advice(m->p->found, "begin with \"add\" for a scale's new value, or write a field as %.*s: flag",
                           QUOTED(m->before));
        }
        return true;
    }
    return is_lone_word && spells(m, m->first, "remove") && m->here->kind == T_NUMBER &&
           advise_on(m, m->before, "give those keys another answer, as in: 5-6 | steady",
                     "a table's row cannot be removed, since every key needs an answer");
}

static bool miswrites_field(const mistake *m) {
    if (m->here->kind == T_EQUAL && m->here == m->first + 1) {
        return advise_on(m, m->before,
                         "write \"lost: number = 0\" to store it, or \"left is 10 - lost\" to work it out.",
                         "the field \"%.*s\" needs a type", QUOTED(m->before));
    }
    if (m->here - m->first <= 4 || m->first[1].kind != T_COLON || !m->expected[T_COLON]) {
        return false;
    }
    const token *next = m->first + 2;
    while (next->kind == T_NAME && next[1].kind == T_COMMA) {
        next += 2;
    }
    return next == m->previous &&
           advise_on(m, span_join(span_of(m, m->first + 2), m->before),
                     "declare them above, as in: scale Quality { raw, veteran }, and here write: quality: Quality",
                     "a field's values are listed in a scale, and not in the field");
}

static bool miswrites_value(const mistake *m) {
    if (m->previous->kind == T_NAME && m->here->kind == T_EQUAL) {
        return advise_on(m, m->where, "list the names alone, and give each its number in a table.",
                         "a scale's values have an order, and no numbers");
    }
    return m->previous->kind == T_NAME && (m->here->kind == T_NAME || m->here->kind == T_MINUS) &&
           advise_on(m, m->where, "put commas between values. Join the words of one value with _, as in: half_move",
                     "a scale's value is a single word");
}

bool explain_row(const mistake *m) {
    if (m->first->in_row) {
        return miswrites_cells(m);
    }
    switch (m->first->place) {
    case PLACE_FIELDS:
        return miswrites_field(m);
    case PLACE_VALUES:
        return miswrites_value(m);
    case PLACE_MODIFIERS:
        return miswrites_modifier(m);
    case PLACE_AMENDMENTS:
        return miswrites_amendment(m) || (amends_table(m) && lacks_bar(m)) || miswrites_modifier(m);
    default:
        return false;
    }
}
