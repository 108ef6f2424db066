/* Messages for the mistakes that people are likely to make, from habits of rulebooks, speech and other languages. */
#include "lang/base/suggest.h"
#include "lang/syntax/errors/mistakes.h"

enum { MOST_GUESSED_BYTES = 24 };

static bool touches(const mistake *m) {
    return m->before.end == m->where.start;
}

static const char *nearest_word(const mistake *m, const token *word, const char *const *words, size_t count) {
    char typed[MOST_GUESSED_BYTES + 1] = "";
    if (word->kind != T_NAME || word->end - word->start > MOST_GUESSED_BYTES) {
        return NULL;
    }
    memcpy(typed, m->where.file->text + word->start, word->end - word->start);
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&guess, words[i]);
    }
    return guess.best && !spells(m, word, guess.best) ? guess.best : NULL;
}

const char *nearest_declaration_word(const mistake *m, const token *word) {
    static const char *const words[] = {"ruleset", "source",   "use",      "scale",   "die",    "game",
                                        "option",  "unit",     "table",    "chart",   "check",  "modifiers",
                                        "event",   "before",   "triggers", "after",   "result", "amend",
                                        "example", "scenario", "replace",  "private", "choice"};
    return nearest_word(m, word, words, COUNT_OF(words));
}

bool did_you_mean(const mistake *m, const token *word, const char *meant) {
    span where = span_of(m, word);
    if (parse_error(m->p, where, "\"%.*s\" is not a word that can stand here", QUOTED(where))) {
        problem_advice(m->p->found, "write \"%s\".", meant);
    }
    return true;
}

static bool misuses_name(const mistake *m) {
    const token *here = m->here;
    bool wants_name =
        here->kind != T_END && m->expected[T_NAME] && (!m->expected[T_FRACTION] || here[1].kind == T_COLON);
    if (!wants_name || (here->place == PLACE_STATEMENTS && here == m->first && here[1].kind != T_EQUAL)) {
        return false;
    }
    if (token_is(here->kind, RESERVED) && !(here->kind == T_FOR && here[1].kind == T_NAME)) {
        return advise_on(m, m->where, "choose another name, or add a word to it with _ between.",
                         "\"%.*s\" is one of the language's own words, so it cannot be a name", QUOTED(m->where));
    }
    if (here->kind == T_FACES || here->kind == T_D) {
        return advise_on(m, m->where, "choose another name, or add a word to it with _ between.",
                         "\"%.*s\" is a die, so it cannot be a name", QUOTED(m->where));
    }
    if (here->kind == T_NUMBER && here[1].kind == T_NAME && here[1].start == here->end) {
        return advise_on(m, m->where, "begin it with a letter, and put the rulebook's spelling in a label in quotes.",
                         "a name cannot begin with a digit");
    }
    return false;
}

static bool miswrites_dice(const mistake *m) {
    int kind = m->here->kind;
    if ((kind == T_FACES || kind == T_D) && (m->previous->kind == T_NAME || m->previous->kind == T_RIGHT)) {
        return advise_on(m, m->where, "write it like this: (attacks)d6",
                         "a number of dice that is worked out goes in parentheses");
    }
    if (kind == T_BANG) {
        return advise_on(m, m->where, "write \"not\" for the opposite of a condition.",
                         "\"!\" can only follow a die, as in d6!");
    }
    if (kind == T_NUMBER && m->previous->kind == T_NUMBER && m->first->place == PLACE_STATEMENTS) {
        return advise_on(m, span_join(m->before, m->where),
                         "put a sign between them, or a comma if they are dice: with dice 3, 4",
                         "nothing stands between these two numbers");
    }
    if (kind != T_NAME || m->previous->kind != T_NUMBER) {
        return false;
    }
    const char *word = m->where.file->text + m->where.start;
    if (spells(m, m->here, "x") || (touches(m) && (*word == 'x' || *word == 'X'))) {
        return advise_on(m, m->where, "write \"*\" or \"×\".", "the letter x does not multiply");
    }
    span whole = span_join(m->before, m->where);
    if (touches(m) && (strchr("dD", *word) || (strchr("wW", *word) && word[1] >= '0' && word[1] <= '9'))) {
        if (parse_error(m->p, whole, "\"%.*s\" is not a way to write dice", QUOTED(whole)) &&
            !advise_on_dice(m->p->found, whole)) {
            problem_advice(m->p->found, "write dice as 2d6, d%%, d66, d6!, 4d6kh3, 2d20kl1, (count)d6 or d(sides).");
        }
        return true;
    }
    if (spells(m, m->here, "d") && m->here[1].kind == T_NUMBER) {
        return advise_on(m, m->where, "close them up, as in: 2d6", "dice are written without spaces");
    }
    return touches(m) && advise_on(m, whole, "put it in quotes if it is text, or write a sign after the number.",
                                   "\"%.*s\" is neither a number nor a name", QUOTED(whole));
}

static bool follows_comparison(const mistake *m) {
    for (const token *earlier = m->previous; earlier > m->first; earlier--) {
        if (token_is(earlier->kind, COMPARES) && earlier->kind != T_EQUAL) {
            return true;
        }
    }
    return false;
}

static bool miswrites_expression(const mistake *m) {
    int kind = m->here->kind;
    if (m->previous->kind == T_CLOSE_BRANCH && m->expected[T_ELSE]) {
        return advise_on(m, m->before, "add it, as in: if night { -1 } else { 0 }",
                         "an \"if\" that gives a value needs an \"else\"");
    }
    if (m->here == m->first) {
        return false;
    }
    if (token_is(kind, COMPARES) && token_is(m->previous->kind, ENDS_VALUE) && follows_comparison(m)) {
        return advise_on(m, m->where, "join them with \"and\", or write a range: x in 2..4",
                         "two comparisons cannot share a value");
    }
    if (token_is(kind, COMPARES) && (m->previous->kind == T_AND || m->previous->kind == T_OR)) {
        return advise_on(m, m->where, "name the value again, or write a range: x in 2..4",
                         "two comparisons cannot share a value");
    }
    if (token_is(kind, COMPARES) && m->previous->kind == T_IS) {
        return advise_on(m, m->before, "remove \"is\".", "\"is\" and \"%.*s\" both compare", QUOTED(m->where));
    }
    if ((kind == T_DOTS || kind == T_TO) && token_is(m->previous->kind, ENDS_VALUE) && !m->here->in_row &&
        m->first->kind != T_FOR) {
        return advise_on(m, m->where, "test it with \"in\", as in: x in 2..4", "a range cannot stand here");
    }
    if (m->previous->kind == T_FRACTION && m->where.file->text[m->before.end - 1] == '%' &&
        (kind == T_NUMBER || kind == T_NAME) && !m->here->in_row) {
        return advise_on(m, m->before,
                         "write \"*\" for a share of something, or remainder(a, b) for what is left over.",
                         "\"%.*s\" is a percentage, and a sign is missing after it", QUOTED(m->before));
    }
    if (kind == T_TEXT_FIRST && m->expected[T_TEXT]) {
        return advise_on(m, m->where, "write \\{ for a brace.", "a label cannot work anything out between { and }");
    }
    if ((kind == T_TEXT_LAST || kind == T_TEXT_MIDDLE) && m->previous->end == m->here->start &&
        (m->previous->kind == T_TEXT_FIRST || m->previous->kind == T_TEXT_MIDDLE)) {
        return advise_on(m, m->where, "put a value there, or write \\{ for a brace.",
                         "there is nothing between { and }");
    }
    return false;
}

static bool misplaces_declaration(const mistake *m) {
    if (m->first->place == PLACE_TOP && m->here == m->first) {
        const char *meant = nearest_declaration_word(m, m->here);
        if (meant) {
            return did_you_mean(m, m->here, meant);
        }
        return advise_on(m, m->where,
                         "begin with a word such as scale, unit, table, chart, modifiers, check, event or amend; "
                         "or with \"#\" for a comment.",
                         "\"%.*s\" does not begin a declaration", QUOTED(m->where));
    }
    bool inside = m->first->place != PLACE_TOP && !m->p->lone && m->here == m->first + 1;
    return inside && m->first->kind == T_NAME && token_is(m->first->word, DECLARES) && m->here->kind == T_NAME &&
           advise_on(m, m->before, "close the block above with \"}\" first.", "\"%.*s\" cannot be inside another block",
                     QUOTED(m->before));
}

static bool borrows_statement(const mistake *m, const token *word) {
    static const struct {
        const char *foreign, *ours;
    } borrowed[] = {{"elif", "else if"},      {"elseif", "else if"},
                    {"elsif", "else if"},     {"otherwise", "else"},
                    {"var", "let"},           {"const", "let"},
                    {"int", "let"},           {"print", "say"},
                    {"echo", "say"},          {"output", "return"},
                    {"assert", "expect"},     {"foreach", "for"},
                    {"end_turn", "end turn"}, {"end_battle", "end battle"}};
    for (size_t i = 0; i < COUNT_OF(borrowed); i++) {
        if (spells(m, word, borrowed[i].foreign)) {
            return did_you_mean(m, word, borrowed[i].ours);
        }
    }
    static const char *const words[] = {"let",    "return", "while",  "say",     "refuse", "take",
                                        "become", "cancel", "expect", "resolve", "else"};
    const char *meant = nearest_word(m, word, words, COUNT_OF(words));
    return meant && did_you_mean(m, word, meant);
}

/* `state is pinned` and `lost + 1`, as if saying it made it so. */
static bool forgets_to_set(const mistake *m) {
    int kind = m->here->kind;
    if (m->first->kind != T_NAME || !m->expected[T_INCREASE] || (kind != T_IS && kind != T_PLUS && kind != T_MINUS)) {
        return false;
    }
    span target = span_join(span_of(m, m->first), m->before);
    if (parse_error(m->p, m->where, "\"%.*s\" does not change %.*s", QUOTED(m->where), QUOTED(target))) {
        problem_advice(m->p->found, "write \"%s\" to change it, or begin with \"return\" for an answer.",
                       kind == T_IS     ? "="
                       : kind == T_PLUS ? "+="
                                        : "-=");
    }
    return true;
}

static bool miswrites_statement(const mistake *m) {
    const token *first = m->first;
    if (first->place != PLACE_STATEMENTS) {
        return false;
    }
    if (m->here->kind == T_ELSE) {
        return advise_on(m, m->where, "put it straight after the \"}\" of its \"if\", as in: } else {",
                         "this \"else\" has no \"if\" before it");
    }
    if (m->previous->kind == T_ELSE) {
        return advise_on(m, m->before, "write \"else { ... }\", or \"else if ... { ... }\" for another condition.",
                         "a \"{\" is missing after \"else\"");
    }
    if (forgets_to_set(m) || (m->here == first + 1 && borrows_statement(m, first))) {
        return true;
    }
    if (m->previous->kind == T_CLOSE) {
        return borrows_statement(m, m->here);
    }
    if (first->kind == T_LET && m->here->kind == T_COLON) {
        return advise_on(m, m->where, "write it like this: let hits = 0", "\"let\" takes its type from its value");
    }
    if (m->here == first && (first->kind == T_PLUS || first->kind == T_MINUS || first->kind == T_TIMES)) {
        return advise_on(m, m->where, "to carry a sum over, put the sign at the end of the line above.",
                         "a line cannot begin with \"%.*s\"", QUOTED(m->where));
    }
    if (m->here == first && first->kind == T_TEXT_FIRST) {
        return advise_on(m, m->where, "begin with \"say\" to tell the players, or \"return\" for an answer.",
                         "this line does not say what to do with its words");
    }
    bool is_value = m->here == first ? token_is(first->kind, ENDS_VALUE) || first->kind == T_LEFT
                                     : first->kind == T_NAME && m->expected[T_INCREASE];
    return is_value &&
           advise_on(
               m, span_of(m, first),
               "begin with \"return\" for an answer, \"say\" for words or \"do\" for an event; or set it with \"=\".",
               "this line does not say what to do with \"%.*s\"", QUOTED(span_of(m, first)));
}

static bool splits_name(const mistake *m) {
    if (m->previous->kind != T_NAME || m->here->kind != T_NAME || m->here == m->first) {
        return false;
    }
    if (m->first->place == PLACE_TOP && m->previous == m->first + 1 && spells(m, m->first, "amend") &&
        token_is(m->previous->word, DECLARES)) {
        return advise_on(m, m->before, "leave it out, as in: amend morale { 5-7 | pinned }",
                         "\"amend\" takes only the name, without \"%.*s\"", QUOTED(m->before));
    }
    bool in_field = m->first->place == PLACE_FIELDS && m->previous == m->first && m->here[1].kind == T_COLON;
    bool in_condition = m->first->place != PLACE_STATEMENTS && m->previous != m->first &&
                        m->previous[-1].kind == T_IF && token_ends_line(m->here + 1);
    int next = m->here[1].kind;
    bool in_head = m->first->place == PLACE_TOP && m->previous == m->first + 1 &&
                   (next == T_OPEN || next == T_LEFT || next == T_FOR || next == T_ON || next == T_EQUAL);
    span both = span_join(m->before, m->where);
    if ((in_field || in_condition || in_head) &&
        parse_error(m->p, both, "\"%.*s\" is two words, and a name is one", QUOTED(both))) {
        problem_advice(m->p->found, "write %.*s_%.*s", QUOTED(m->before), QUOTED(m->where));
    }
    return in_field || in_condition || in_head;
}

static bool miswrites_head(const mistake *m) {
    if (m->p->lone && m->here->kind == T_LET) {
        return advise_on(m, m->where, "give it a name as a rule, in a file or the repl: check bonus = 3",
                         "\"let\" belongs inside a rule");
    }
    if (m->first->kind == T_AMEND && m->here->kind == T_ON) {
        return advise_on(m, m->where, "write all of the chart again, beginning with \"replace chart\".",
                         "an amendment changes rows, and cannot change what is rolled");
    }
    return m->first->kind == T_CHECK && m->expected[T_OPEN] && (m->here->kind == T_COLON || m->here->kind == T_IS) &&
           advise_on(m, m->where, "write \"=\" in its place, as in: check hits = d6 >= 4",
                     "\"%.*s\" cannot begin the answer of a check", QUOTED(m->where));
}

bool explain_habit(const mistake *m) {
    if (spells(m, m->here, "then") && (m->expected[T_OPEN] || m->expected[T_OPEN_BRANCH])) {
        return advise_on(m, m->where, "use braces, as in: if d6 >= 4 { ... } else { ... }", "there is no \"then\"");
    }
    return misuses_name(m) || misplaces_declaration(m) || explain_english(m) || miswrites_expression(m) ||
           miswrites_statement(m) || miswrites_dice(m) || explain_row(m) || splits_name(m) || miswrites_head(m);
}
