/* A pass between the scanner and the grammar, like the layout pass of Haskell or Python. It keeps a stack of the open
 * brackets, and from it settles what each one holds, which words are keywords there, and which line ends finish
 * something. In `if a { 1 } else { 2 }` after an `=`, the braces hold values and a line may end inside them; at the
 * start of a statement, the same braces hold lines. */
#include "lang/base/limits.h"
#include "lang/syntax/tokens.h"

typedef struct {
    token *opener;
    token_place place;
    uint32_t indent;   /* Of the opener's line. */
    unsigned open_ifs; /* Each `if` that gives a value and still awaits its brace. */
} bracket;

typedef struct {
    token_list *tokens;
    bracket open[MOST_NESTING + 1];
    int depth;
    int previous;    /* The kind of the last token that the parser will see. */
    int declaration; /* The word that began this one. */
    token_place last_closed;
    bool in_row;
    uint32_t indent;
    token *suspect; /* The first brace of this declaration whose partner is further left than it should be. */
} layout;

static token_place place_now(const layout *at) {
    return at->open[at->depth].place;
}

static token *next_with_meaning(token *here) {
    while (here->kind == T_NEWLINE || here->kind == T_COMMENT) {
        here++;
    }
    return here;
}

static uint32_t indent_of(const layout *at, const token *first) {
    return first->start - (first == at->tokens->all.items ? 0 : first[-1].end);
}

static bool looks_like_declaration(const token *first) {
    if (first->kind != T_NAME || !token_is(first->word, DECLARES)) {
        return false;
    }
    if (first->word == T_RULESET || first->word == T_SOURCE || first->word == T_EXAMPLE) {
        return first[1].kind == T_TEXT;
    }
    return first->word == T_GAME ? first[1].kind == T_OPEN : first[1].kind == T_NAME && first[1].word != T_REF;
}

static void abandon_parentheses(layout *at) {
    while (at->depth && place_now(at) == PLACE_PARENTHESES) {
        at->open[at->depth--].opener->unpaired = true;
    }
}

static void abandon_declaration(layout *at, token *line_end) {
    abandon_parentheses(at);
    if (at->depth) {
        (at->suspect ? at->suspect : at->open[at->depth].opener)->unpaired = true;
        line_end->kind = T_UNCLOSED;
    }
    at->depth = 0;
}

static bool line_runs_on(const layout *at, const token *next) {
    if (!holds_lines(place_now(at)) || at->previous == T_NEWLINE || at->previous == T_OPEN) {
        return true;
    }
    if (next->kind == T_END || (!at->depth && looks_like_declaration(next))) {
        return false;
    }
    if (at->in_row || next->kind == T_CLOSE) {
        return next->kind == T_CLOSE && at->depth;
    }
    if (at->declaration == T_CHOICE && next->kind == T_NAME && (next->word == T_AMONG || next->word == T_USUALLY)) {
        return true;
    }
    bool unfinished = token_is(at->previous, RUNS_ON);
    return unfinished || next->kind == T_ELSE || next->kind == T_OPEN || next->kind == T_AND || next->kind == T_OR;
}

/* Takes a run of line ends and comments, of which the parser sees one at most, and gives what follows it. */
static token *pass_line_ends(layout *at, token *first) {
    token *next = next_with_meaning(first);
    token *line_end = first + (first->kind == T_COMMENT);
    for (token *here = first; here < next; here++) {
        here->ignored = true;
        here->place = (uint8_t)place_now(at);
    }
    at->indent = indent_of(at, next);
    bool starts_afresh = at->tokens->unbalanced && looks_like_declaration(next) && at->indent <= at->open[1].indent;
    if (at->depth && (next->kind == T_END || starts_afresh)) {
        abandon_declaration(at, line_end);
    } else if (line_runs_on(at, next)) {
        return next;
    }
    line_end->ignored = line_end->kind == T_NEWLINE && !holds_lines(place_now(at));
    at->previous = T_NEWLINE;
    return next;
}

bool token_row_has_bar(const token *here) {
    while (!token_ends_line(here) && here->kind != T_BAR && here->kind != T_OPEN && here->kind != T_CLOSE) {
        here++;
    }
    return here->kind == T_BAR;
}

/* Makes the tokens of a line such as `|---|:-:|` into one. */
static bool settle_ruled_line(token *first) {
    bool dashes = false;
    token *end = first;
    for (; end->kind == T_MINUS || end->kind == T_BAR || end->kind == T_COLON || end->kind == T_PLUS; end++) {
        dashes |= end->kind == T_MINUS;
    }
    if (!dashes || !token_ends_line(end)) {
        return false;
    }
    first->kind = T_RULED_LINE;
    for (token *here = first + 1; here < end; here++) {
        here->ignored = true;
    }
    return true;
}

static void start_item(layout *at, token *first) {
    token_place place = place_now(at);
    at->open[at->depth].open_ifs = 0;
    at->in_row =
        first->kind != T_CLOSE && (place == PLACE_TABLE || (place == PLACE_AMENDMENTS && token_row_has_bar(first)));
    first->starts_row = at->in_row && !settle_ruled_line(first);
    if (place == PLACE_TOP) {
        at->declaration = 0;
        at->suspect = NULL;
    }
}

static token_place body_of(int declaration) {
    switch (declaration) {
    case T_TABLE:
    case T_CHART:
        return PLACE_TABLE;
    case T_MODIFIERS:
        return PLACE_MODIFIERS;
    case T_TRIGGERS:
        return PLACE_TRIGGERS;
    case T_GAME:
    case T_UNIT:
        return PLACE_FIELDS;
    case T_SCALE:
        return PLACE_VALUES;
    case T_DIE:
        return PLACE_FACES;
    case T_AMEND:
        return PLACE_AMENDMENTS;
    default:
        return PLACE_STATEMENTS;
    }
}

static token_place place_in_brace(layout *at) {
    if (at->previous == T_ELSE && at->last_closed == PLACE_BRANCH) {
        return PLACE_BRANCH;
    }
    if (!at->open[at->depth].open_ifs) {
        abandon_parentheses(at);
    }
    bracket *around = &at->open[at->depth];
    if (around->open_ifs || !holds_lines(around->place)) {
        around->open_ifs -= around->open_ifs > 0;
        return PLACE_BRANCH;
    }
    return around->place == PLACE_TOP ? body_of(at->declaration) : around->place;
}

static void open_bracket(layout *at, token *opener, token_place place) {
    if (at->depth == MOST_NESTING) {
        /* Nothing after it can be trusted, so the file ends here. */
        opener->kind = T_FLAW;
        opener->word = FLAW_TOO_DEEP;
        opener[1].kind = T_END;
        return;
    }
    at->open[++at->depth] = (bracket){.opener = opener, .place = place, .indent = at->indent};
}

static void close_bracket(layout *at, token *closer) {
    at->last_closed = place_now(at);
    at->depth--;
    closer->place = (uint8_t)place_now(at);
}

static void close_brace(layout *at, token *closer) {
    abandon_parentheses(at);
    if (!at->depth) {
        return;
    }
    const bracket *closed = &at->open[at->depth];
    if (!at->suspect && closer[-1].kind == T_NEWLINE && at->indent < closed->indent) {
        at->suspect = closed->opener;
    }
    closer->kind = closed->place == PLACE_BRANCH ? T_CLOSE_BRANCH : T_CLOSE;
    at->in_row &= closed->place == PLACE_BRANCH;
    close_bracket(at, closer);
}

static void leave_text(layout *at, token *piece) {
    while (at->depth && place_now(at) != PLACE_TEXT) {
        at->open[at->depth--].opener->unpaired = true;
    }
    if (at->depth) {
        close_bracket(at, piece);
    }
    if (piece->kind == T_TEXT_MIDDLE) {
        open_bracket(at, piece, PLACE_TEXT);
    }
}

static bool gives_value(const layout *at) {
    if (at->previous == T_ELSE) {
        return at->last_closed == PLACE_BRANCH;
    }
    bool is_statement = place_now(at) == PLACE_STATEMENTS && (at->previous == T_NEWLINE || at->previous == T_OPEN);
    return !is_statement && !token_is(at->previous, ENDS_VALUE);
}

static void follow(layout *at, token *here) {
    switch (here->kind) {
    case T_NAME:
        token_settle_word(at->tokens, here, at->previous);
        if (!at->depth && token_is(here->kind, DECLARES)) {
            at->declaration = here->kind;
        }
        break;
    case T_IF:
        at->open[at->depth].open_ifs += gives_value(at);
        break;
    case T_COMMA: {
        int next = next_with_meaning(here + 1)->kind;
        here->ignored = !here->in_row && token_is(at->previous, ENDS_VALUE) && (next == T_CLOSE || next == T_RIGHT);
        break;
    }
    case T_OPEN: {
        token_place place = place_in_brace(at);
        here->kind = place == PLACE_BRANCH ? T_OPEN_BRANCH : T_OPEN;
        open_bracket(at, here, place);
        break;
    }
    case T_CLOSE:
        close_brace(at, here);
        break;
    case T_LEFT:
        open_bracket(at, here, PLACE_PARENTHESES);
        break;
    case T_RIGHT:
        here->unpaired = !at->depth || place_now(at) != PLACE_PARENTHESES;
        if (!here->unpaired) {
            close_bracket(at, here);
        }
        break;
    case T_TEXT_FIRST:
        open_bracket(at, here, PLACE_TEXT);
        break;
    case T_TEXT_MIDDLE:
    case T_TEXT_LAST:
        leave_text(at, here);
        break;
    default:
        break;
    }
}

static void pass_token(layout *at, token *here) {
    token_place place = place_now(at);
    if (holds_lines(place) && (at->previous == T_NEWLINE || at->previous == T_OPEN)) {
        start_item(at, here);
    }
    here->place = (uint8_t)place;
    here->in_row = at->in_row && holds_lines(place);
    if (here->ignored) {
        return;
    }
    if (here->in_row) {
        token_settle_key(at->tokens, here, at->previous);
    }
    follow(at, here);
    if (!here->ignored) {
        at->previous = here->kind;
    }
}

void tokens_lay_out(token_list *tokens, token_place outermost) {
    layout at = {.tokens = tokens, .open = {{.place = outermost}}, .previous = T_NEWLINE};
    token *here = tokens->all.items;
    at.indent = indent_of(&at, here);
    while (here->kind != T_END) {
        if (here->kind == T_NEWLINE || here->kind == T_COMMENT) {
            here = pass_line_ends(&at, here);
        } else {
            pass_token(&at, here++);
        }
    }
    here->place = (uint8_t)outermost;
}
