/* Which words are keywords where they stand. Anywhere else they are names, so a unit can have a `result` or an `end`.
 * No rule here looks past the end of its line, and a line's end always follows, so the next token always exists. */
#include "lang/syntax/tokens.h"

#include <string.h>

bool token_spells(const token_list *tokens, const token *word, const char *lower_case) {
    size_t length = strlen(lower_case);
    if (word->end - word->start != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        char letter = tokens->source->text[word->start + i];
        if ((letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter) != lower_case[i]) {
            return false;
        }
    }
    return true;
}

/* The grammar declares each of these groups of tokens together. */
bool token_ends_value(int kind) {
    return (kind >= T_NAME && kind <= T_OR_LESS) || kind == T_ASKED || kind == T_NOW || kind == T_ONCE ||
           kind == T_SHOWN || kind == T_CANCEL || kind == T_RESOLVE;
}

bool token_is_declaration_word(int kind) {
    return kind >= T_RULESET && kind <= T_PRIVATE;
}

static bool is_statement_word(int kind) {
    return kind >= T_SAY && kind <= T_EXPECT;
}

static bool follows_values(int kind) {
    return kind >= T_ACROSS && kind <= T_USUALLY;
}

static bool is_assigned(const token *next) {
    return next->kind == T_EQUAL || next->kind == T_INCREASE || next->kind == T_DECREASE || next->kind == T_DOT;
}

/* A name that cannot be the keyword of a row or a statement. The last three that follow values belong to neither. */
static bool is_plain_name(const token *here) {
    return here->kind == T_NAME && !(here->word >= T_ACROSS && here->word <= T_WITH);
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
        return here->place == PLACE_STATEMENTS && is_statement_word(here->word) && !is_assigned(next);
    }
}

static bool serves_as_keyword(const token *here, int previous) {
    const token *next = here + 1;
    if (token_ends_value(previous) || previous == T_FIRST || previous == T_PILE) {
        return follows_values(here->word) ||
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
        return token_is_declaration_word(here->word) &&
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
    if (!token_ends_value(previous)) {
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
