/* Reports mistakes, one to a line. What no other file recognises is described here by what is missing. */
#include "lang/syntax/errors/mistakes.h"

#include "lang/base/limits.h"
#include "lang/base/unicode.h"

enum { MOST_QUOTED_BYTES = 60 };

int quoted_length(span where) {
    return (int)unicode_excerpt(where.file->text + where.start, where.end - where.start, MOST_QUOTED_BYTES);
}

static bool PRINTF_LIKE(3, 0) report(parser *p, span where, const char *format, va_list arguments) {
    bool line_is_done = where.start >= p->quiet_from && where.start < p->quiet_until;
    p->failed = p->spoilt = true;
    if (line_is_done) {
        return false;
    }
    problem_add(p->found, SEVERITY_ERROR, where, format, arguments);
    p->quiet_from = where.start;
    p->quiet_until = where.start + (uint32_t)strcspn(where.file->text + where.start, "\n") + 1;
    while (p->quiet_from && where.file->text[p->quiet_from - 1] != '\n') {
        p->quiet_from--;
    }
    return p->found->errors <= MOST_PROBLEMS;
}

bool parse_error(parser *p, span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool reported = report(p, where, format, arguments);
    va_end(arguments);
    return reported;
}

bool advise_on(const mistake *m, span where, const char *advice, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (report(m->p, where, format, arguments) && advice) {
        problem_advice(m->p->found, "%s", advice);
    }
    va_end(arguments);
    return true;
}

void report_too_deep(parser *p, span where) {
    if (!p->too_deep && parse_error(p, where, "this is nested too deeply")) {
        problem_detail(p->found, "Brackets, blocks, \"else if\" and signs such as + can go %d deep.", MOST_NESTING);
        problem_advice(p->found, "give a part of it a name of its own, with \"let\" or as another check.");
    }
    p->too_deep = true;
}

static const char *usual_declaration(int word) {
    switch (word) {
    case T_RULESET:
        return "write the title in quotes, as in: ruleset \"Club rules\"";
    case T_SOURCE:
        return "write it in quotes, as in: source \"Club rules, 2nd edition\"";
    case T_USE:
        return "name the file without .rules, as in: use skirmish, or in quotes: use \"club-rules\"";
    case T_SCALE:
        return "write it like this: scale Quality { raw, trained, veteran }";
    case T_DIE:
        return "write it like this: die Average { 2, 2 of 3, 2 of 4, 5 }";
    case T_GAME:
        return "write it like this: game { night: flag }";
    case T_OPTION:
        return "write it like this: option kill_bonus: flag \"Kills raise morale\"";
    case T_UNIT:
        return "write it like this: unit Squad { figures: 1..20 = 10 }";
    case T_TABLE:
        return "begin it like this: table nerve(quality: Quality) {";
    case T_CHART:
        return "begin it like this: chart morale for Squad (bonus: 0..2) on 2d6 + bonus {";
    case T_MODIFIERS:
        return "begin it like this: modifiers situation for Squad {";
    case T_CHECK:
        return "write it like this: check hits(needs: 2..6) = d6 >= needs";
    case T_CHOICE:
        return "write it like this: choice react \"Evade or stand?\" for Squad among Reaction usually stand";
    case T_EVENT:
    case T_PRIVATE:
        return "begin it like this: event hit for Squad (casualties: 1..20) {";
    case T_TRIGGERS:
        return "begin it like this: triggers morale for Squad {";
    case T_BEFORE:
    case T_AFTER:
        return "name a check or an event and its unit, as in: after morale for Squad {";
    case T_RESULT:
        return "name a scale's value, as in: result flees of morale for Squad {";
    case T_EXAMPLE:
        return "begin it like this: example \"A fresh squad\" {";
    case T_SCENARIO:
        return "begin it like this: scenario under_fire(turns: 1..30 = 6) {";
    case T_AMEND:
        return "write it like this: amend morale { 5-7 | pinned }";
    default:
        return "follow \"replace\" with a whole declaration, as in: replace check attack = 2d6";
    }
}

static const char *usual_statement(int word) {
    switch (word) {
    case T_LET:
        return "write it like this: let hits = 2d6";
    case T_FOR:
        return "begin it like this: for i in 1..6 {";
    case T_IF:
    case T_WHILE:
        return "put what is to be done in braces, as in: if d6 >= 4 { hits += 1 }";
    case T_SAY:
    case T_REFUSE:
        return "put the words in quotes, as in: say \"{name} runs.\"";
    case T_DO:
        return "put any values in parentheses, as in: do squad.hit(3)";
    case T_REMOVE:
        return "name one unit, as in: remove target";
    case T_FINISH:
        return "write \"end turn\" or \"end battle\". A block ends with }.";
    default:
        return NULL;
    }
}

static const char *usual_form(const mistake *m) {
    if (m->first->in_row) {
        return "write each row like this: 5-6 | pinned. Words that are not a scale's value go in quotes.";
    }
    if (m->first->kind == T_REQUIRE) {
        return "say what is wrong when it fails, as in: require points <= 100 \"Over the points limit\"";
    }
    if (m->first->kind == T_INDEXED || (m->first->place == PLACE_FIELDS && m->first[1].kind == T_LEFT)) {
        return "write a field for each value of a scale like this: armour(spot: Spot): 0..40 = 8";
    }
    switch (m->first->place) {
    case PLACE_TOP:
        return usual_declaration(m->first->kind);
    case PLACE_STATEMENTS:
        return usual_statement(m->first->kind);
    case PLACE_MODIFIERS:
        return "write each modifier like this: +1 \"In cover\" if in_cover";
    case PLACE_TRIGGERS:
        return "write each trigger like this: \"Half strength\" when losses >= 50%, or this: \"Charged\" on charged";
    case PLACE_FIELDS:
        return "write each field like this: lost: 0..20 = 0, or this: losses is lost / figures";
    case PLACE_VALUES:
        return "write one word for each value, with any label in quotes: steady, half_move \"Half move\"";
    case PLACE_FACES:
        return "list the faces with commas between, as in: 2, 2 of 3, 2 of 4, 5";
    case PLACE_AMENDMENTS:
        return "write a row as it would be in the original, or: remove \"Night\", or: add elite after veteran";
    default:
        return NULL;
    }
}

/* `expected` has all that could come next, so what ends a thing is listed before what would only prolong it. */
static const char *missing_thing(const bool *expected) {
    static const struct {
        int kind;
        const char *words;
    } things[] = {
        {T_FRACTION, "a value"},
        {T_NAME, "a name"},
        {T_NEWLINE, NULL},
        {T_END, NULL},
        {T_OPEN, "a \"{\""},
        {T_OPEN_BRANCH, "a \"{\""},
        {T_RIGHT, "a comma or a \")\""},
        {T_BAR, "a \"|\""},
        {T_WHEN, "\"when\" or \"on\""},
        {T_TEXT, "a label in quotes"},
        {T_COLON, "a \":\" with a type"},
        {T_CLOSE_BRANCH, "a \"}\""},
        {T_TEXT_LAST, "a \"}\""},
        {T_EQUAL, "an \"=\""},
        {T_IN, "\"in\""},
        {T_DICE, "\"dice\" or \"choices\""},
    };
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        if (expected[things[i].kind]) {
            return things[i].words;
        }
    }
    return NULL;
}

static void describe(const mistake *m) {
    const char *missing = m->here == m->first ? NULL : missing_thing(m->expected);
    const char *form = usual_form(m);
    const char *quote = m->here->kind == T_TEXT || m->here->kind == T_TEXT_FIRST ? "" : "\"";
    const char *quote_before = m->previous->kind == T_TEXT ? "" : "\"";
    bool at_end = token_ends_line(m->here) || (m->here != m->first && m->here[-1].kind == T_NEWLINE);
    if (m->previous->kind == T_NEWLINE && m->here->kind == T_END) {
        advise_on(m, m->where, "write some dice, such as 2d6.", "there is nothing here to work out");
    } else if (missing && (at_end || m->here->kind == T_CLOSE)) {
        advise_on(m, m->before, form, "%s is missing after %s%.*s%s", missing, quote_before, QUOTED(m->before),
                  quote_before);
    } else if (missing) {
        advise_on(m, m->where, form, "%s is missing before %s%.*s%s", missing, quote, QUOTED(m->where), quote);
    } else if (token_ends_line(m->here)) {
        advise_on(m, m->before, form, "this line stops short");
    } else if (m->here == m->first) {
        advise_on(m, m->where, form, "a line here cannot begin with %s%.*s%s", quote, QUOTED(m->where), quote);
    } else {
        advise_on(m, m->where, form, "%s%.*s%s cannot come after %s%.*s%s", quote, QUOTED(m->where), quote,
                  quote_before, QUOTED(m->before), quote_before);
    }
}

static const token *taken_before(const parser *p, const token *here) {
    static const token line_end = {.kind = T_NEWLINE};
    while (here > p->tokens->all.items) {
        if (!(--here)->ignored) {
            return here->kind == T_UNCLOSED ? &line_end : here;
        }
    }
    return &line_end;
}

static const token *first_of_item(const parser *p, const token *here) {
    size_t depth = 0;
    for (;;) {
        const token *before = taken_before(p, here);
        if ((before->kind == T_NEWLINE && (!depth || !before->end)) || (before->kind == T_OPEN && !depth)) {
            return here;
        }
        depth += before->kind == T_CLOSE;
        depth -= before->kind == T_OPEN;
        here = before;
    }
}

/* A block that lost its opening brace spills its lines into the file, and each of them would be a mistake. */
static bool is_echo(const mistake *m) {
    if (m->here->kind == T_UNCLOSED || m->here->kind == T_END) {
        return m->p->spoilt;
    }
    return m->p->spoilt && m->here == m->first && m->here->place == PLACE_TOP &&
           !(nearest_declaration_word(m, m->here) && m->here[1].kind == T_NAME);
}

void report_mistake(parser *p, const bool *expected) {
    mistake m = {.p = p, .here = p->current, .previous = taken_before(p, p->current), .expected = expected};
    m.first = first_of_item(p, m.here);
    m.where = token_span(p->tokens, m.here);
    m.before = token_span(p->tokens, m.previous);
    if (!is_echo(&m) && !explain_flaw(&m) && !explain_bracket(&m) && !explain_game_form(&m) && !explain_habit(&m)) {
        describe(&m);
    }
}
