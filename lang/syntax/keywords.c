/* Which words are keywords where they stand. Anywhere else they are names, so a unit can have a `result` or an `end`.
 * No rule here looks past the end of its line, and a line's end always follows, so the next token always exists. */
#include "lang/base/unicode.h"
#include "lang/syntax/tokens.h"

#include <string.h>

bool token_spells(const token_list *tokens, const token *word, const char *lower_case) {
    size_t length = strlen(lower_case);
    if (word->end - word->start != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (ascii_lower(tokens->source->text[word->start + i]) != lower_case[i]) {
            return false;
        }
    }
    return true;
}

/* clang-format off */
const unsigned char token_traits[UINT8_MAX + 1] = {
    [T_NAME] = ENDS_VALUE, [T_NUMBER] = ENDS_VALUE, [T_FRACTION] = ENDS_VALUE, [T_TEXT] = ENDS_VALUE,
    [T_TEXT_LAST] = ENDS_VALUE, [T_FACES] = ENDS_VALUE, [T_KEEP] = ENDS_VALUE, [T_KEEP_SOME] = ENDS_VALUE,
    [T_BANG] = ENDS_VALUE, [T_RIGHT] = ENDS_VALUE, [T_CLOSE_BRANCH] = ENDS_VALUE, [T_AND_UP] = ENDS_VALUE,
    [T_AND_DOWN] = ENDS_VALUE, [T_OR_MORE] = ENDS_VALUE, [T_OR_LESS] = ENDS_VALUE,
    [T_YES] = ENDS_VALUE | RESERVED, [T_NO] = ENDS_VALUE | RESERVED,

    [T_IF] = RESERVED, [T_FOR] = RESERVED, [T_WHILE] = RESERVED, [T_LET] = RESERVED, [T_RETURN] = RESERVED,
    [T_AND] = RUNS_ON | RESERVED, [T_OR] = RUNS_ON | RESERVED, [T_NOT] = RUNS_ON | RESERVED,
    [T_IS] = RUNS_ON | RESERVED, [T_IN] = RUNS_ON | RESERVED, [T_TO] = RUNS_ON | RESERVED, [T_ELSE] = RUNS_ON | RESERVED,
    [T_PLUS] = RUNS_ON, [T_MINUS] = RUNS_ON, [T_TIMES] = RUNS_ON, [T_DIVIDE] = RUNS_ON, [T_INCREASE] = RUNS_ON,
    [T_DECREASE] = RUNS_ON, [T_DOTS] = RUNS_ON, [T_COLON] = RUNS_ON, [T_COMMA] = RUNS_ON,
    [T_EQUAL] = RUNS_ON | COMPARES, [T_NOT_EQUAL] = RUNS_ON | COMPARES, [T_LESS] = RUNS_ON | COMPARES,
    [T_LESS_OR_EQUAL] = RUNS_ON | COMPARES, [T_GREATER] = RUNS_ON | COMPARES, [T_GREATER_OR_EQUAL] = RUNS_ON | COMPARES,

    [T_RULESET] = DECLARES, [T_SOURCE] = DECLARES, [T_USE] = DECLARES, [T_SCALE] = DECLARES, [T_DIE] = DECLARES,
    [T_GAME] = DECLARES, [T_OPTION] = DECLARES, [T_UNIT] = DECLARES, [T_TABLE] = DECLARES, [T_CHART] = DECLARES,
    [T_MODIFIERS] = DECLARES, [T_CHECK] = DECLARES, [T_EVENT] = DECLARES, [T_TRIGGERS] = DECLARES, [T_BEFORE] = DECLARES,
    [T_AFTER] = DECLARES, [T_RESULT] = DECLARES, [T_EXAMPLE] = DECLARES, [T_SCENARIO] = DECLARES, [T_AMEND] = DECLARES,
    [T_CHOICE] = DECLARES, [T_REPLACE] = DECLARES, [T_PRIVATE] = DECLARES,

    [T_SAY] = COMMANDS, [T_REFUSE] = COMMANDS, [T_DO] = COMMANDS, [T_TAKE] = COMMANDS, [T_BECOME] = COMMANDS,
    [T_FINISH] = COMMANDS, [T_EXPECT] = COMMANDS, [T_CANCEL] = COMMANDS | ENDS_VALUE, [T_RESOLVE] = COMMANDS | ENDS_VALUE,

    [T_ACROSS] = QUALIFIES, [T_EACH] = QUALIFIES, [T_OF] = QUALIFIES, [T_ON] = QUALIFIES, [T_PER] = QUALIFIES,
    [T_REF] = QUALIFIES, [T_WHEN] = QUALIFIES, [T_WHERE] = QUALIFIES, [T_WITH] = QUALIFIES, [T_AMONG] = QUALIFIES,
    [T_USUALLY] = QUALIFIES, [T_ASKED] = QUALIFIES | ENDS_VALUE, [T_NOW] = QUALIFIES | ENDS_VALUE,
    [T_ONCE] = QUALIFIES | ENDS_VALUE, [T_SHOWN] = QUALIFIES | ENDS_VALUE,
};
/* clang-format on */

static bool is_assigned(const token *next) {
    return next->kind == T_EQUAL || next->kind == T_INCREASE || next->kind == T_DECREASE || next->kind == T_DOT;
}

/* A name that cannot be the keyword of a row or a statement.  */
static bool is_plain_name(const token *here) {
    return here->kind == T_NAME && (!token_is(here->word, QUALIFIES) || here->word == T_AMONG ||
                                    here->word == T_SHOWN || here->word == T_USUALLY);
}

const token *token_after_parentheses(const token *opener) {
    const token *here = opener + 1;
    for (size_t depth = 1; depth && !token_ends_line(here); here++) {
        depth += here->kind == T_LEFT;
        depth -= here->kind == T_RIGHT;
    }
    return here;
}

/* `armour(spot: Spot): 0..9` is a field, but `bonus(shift: 1) "Uphill"` is a modifier. */
static bool starts_indexed_field(const token *here, int previous) {
    bool in_fields = here->place == PLACE_FIELDS || (here->place == PLACE_AMENDMENTS && !here->in_row);
    bool starts_field = in_fields && (previous == T_NEWLINE || previous == T_OPEN || previous == T_COMMA);
    if (!(starts_field || previous == T_OPTION) || here[1].kind != T_LEFT) {
        return false;
    }
    int after = token_after_parentheses(here + 1)->kind;
    return after == T_COLON || (after == T_IS && (here->word != T_REQUIRE || here[1].start == here->end));
}

/* In an amendment, `require(2) "Label"` and `require - 1 "Label"` are modifiers. */
static bool starts_requirement(const token *here) {
    const token *next = here + 1;
    if (here->place == PLACE_FIELDS) {
        return next->kind != T_COLON && next->kind != T_COMMA && next->kind != T_IS && next->kind != T_EQUAL;
    }
    if (next->kind == T_LEFT) {
        return next->start != here->end && token_after_parentheses(next)->kind != T_TEXT;
    }
    return next->kind == T_NAME || next->kind == T_NUMBER || next->kind == T_FRACTION || next->kind == T_NOT ||
           next->kind == T_IF;
}

static bool starts_item_as_keyword(const token *here) {
    const token *next = here + 1;
    bool amending = here->place == PLACE_AMENDMENTS && !here->in_row;
    switch (here->word) {
    case T_FIRST:
        return (amending || here->place == PLACE_MODIFIERS) && next->kind == T_NAME && next->word == T_OF;
    case T_ADD:
        return amending && next->kind == T_NAME;
    case T_REMOVE:
        return next->kind == T_NAME ? amending || here->place == PLACE_STATEMENTS : amending && next->kind == T_TEXT;
    case T_REQUIRE:
        return (amending || here->place == PLACE_FIELDS) && starts_requirement(here);
    default:
        return here->place == PLACE_STATEMENTS && token_is(here->word, COMMANDS) && !is_assigned(next);
    }
}

static bool serves_as_keyword(const token *here, int previous) {
    const token *next = here + 1;
    if (token_is(previous, ENDS_VALUE) || previous == T_FIRST || previous == T_PILE) {
        return token_is(here->word, QUALIFIES) ||
               (here->place == PLACE_AMENDMENTS && (here->word == T_BEFORE || here->word == T_AFTER));
    }
    switch (here->word) {
    case T_BECAUSE:
        return next->kind == T_TEXT;
    case T_REFUSED:
        return previous == T_EXPECT && is_plain_name(next);
    case T_PILE:
        return previous == T_COLON && next->kind == T_NAME && next->word == T_OF;
    case T_CHOICES:
    case T_DICE:
        return previous == T_WITH && here->place == PLACE_STATEMENTS;
    case T_SUBORDINATE:
        return previous == T_ON && here->place != PLACE_TOP &&
               (is_plain_name(next) || next->kind == T_YES || next->kind == T_NO || next->kind == T_NUMBER ||
                next->kind == T_MINUS || next->kind == T_TEXT);
    default:
        break;
    }
    if (here->place == PLACE_TOP) {
        return token_is(here->word, DECLARES) &&
               (previous == T_NEWLINE || previous == T_REPLACE || previous == T_PRIVATE);
    }
    return (previous == T_NEWLINE || previous == T_OPEN || previous == T_REFUSED) && starts_item_as_keyword(here);
}

/* `kh3`, `kl`, `k3` or `dl1`, straight after a die. Gives T_KEEP_SOME if it has a number, or else T_KEEP or 0. */
static int keep_kind(const token_list *tokens, const token *here, int previous) {
    if ((previous != T_FACES && previous != T_RIGHT && previous != T_BANG) || here[-1].end != here->start) {
        return 0;
    }
    const char *text = tokens->source->text + here->start;
    size_t length = here->end - here->start;
    size_t letters = length >= 2 && strchr("hHlL", text[1]) ? 2 : 1;
    if (!strchr(letters == 2 ? "kKdD" : "kK", text[0]) || strspn(text + letters, "0123456789") < length - letters) {
        return 0;
    }
    return length == letters ? T_KEEP : T_KEEP_SOME;
}

void token_settle_word(const token_list *tokens, token *here, int previous) {
    int keep = keep_kind(tokens, here, previous);
    if (keep) {
        here->kind = (uint8_t)keep;
    } else if (starts_indexed_field(here, previous)) {
        here->kind = T_INDEXED;
    } else if (here->word && serves_as_keyword(here, previous)) {
        here->kind = here->word;
    }
}

static bool ends_key(const token *next) {
    return token_ends_line(next) || next->kind == T_BAR || next->kind == T_COMMA || next->kind == T_CLOSE ||
           (next->kind == T_NAME && next->word == T_REF && next[1].kind == T_TEXT);
}

/* In `under -1` the sign belongs to the number, and in `under - 1` or `under(2)` the word is somebody's name. */
static bool starts_value(const token *word) {
    const token *next = word + 1;
    bool spaced = word->end != next->start;
    if (next->kind == T_MINUS || next->kind == T_PLUS) {
        return spaced && next[1].start == next->end && !ends_key(next + 1);
    }
    return next->kind == T_NUMBER || next->kind == T_FRACTION || (next->kind == T_NAME && !ends_key(next)) ||
           (next->kind == T_LEFT && spaced);
}

static void settle_or(const token_list *tokens, token *here, bool after_number) {
    static const struct {
        const char *word;
        int kind;
    } bounds[] = {{"more", T_OR_MORE},  {"less", T_OR_LESS},  {"higher", T_OR_MORE},
                  {"lower", T_OR_LESS}, {"above", T_OR_MORE}, {"below", T_OR_LESS},
                  {"over", T_OR_MORE},  {"under", T_OR_LESS}, {"fewer", T_OR_LESS}};
    if (here[1].kind != T_NAME || !ends_key(here + 2)) {
        return;
    }
    /* After a name, `or higher` may be a scale's value. */
    for (size_t i = 0; i < (after_number ? COUNT_OF(bounds) : 2); i++) {
        if (token_spells(tokens, here + 1, bounds[i].word)) {
            here[0].kind = T_OR_BOUND;
            here[1].kind = (uint8_t)bounds[i].kind;
            return;
        }
    }
}

void token_settle_key(const token_list *tokens, token *here, int previous) {
    if (!token_is(previous, ENDS_VALUE)) {
        bool bounds = here->word == T_UNDER || here->word == T_OVER || here->word == T_NATURAL;
        if (here->kind == T_NAME && bounds && starts_value(here)) {
            here->kind = here->word;
        }
    } else if (here->kind == T_OR) {
        settle_or(tokens, here, previous == T_NUMBER || previous == T_FRACTION);
    } else if ((here->kind == T_PLUS || here->kind == T_MINUS) && ends_key(here + 1)) {
        here->kind = here->kind == T_PLUS ? T_AND_UP : T_AND_DOWN;
    }
}
