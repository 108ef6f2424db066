/* A file as a run of tokens. The scanner finds them, and `tokens_lay_out` then settles what depends on where they
 * stand: which line ends matter, what each brace opens, and which words are keywords. Parser and formatter share it. */
#ifndef MUSTER_SYNTAX_TOKENS_H
#define MUSTER_SYNTAX_TOKENS_H

#include "lang/base/list.h"
#include "lang/base/source.h"
#include "lang/syntax/parser.h"

/* What the innermost bracket holds. */
typedef enum {
    PLACE_TOP,
    PLACE_STATEMENTS,
    PLACE_TABLE,
    PLACE_MODIFIERS,
    PLACE_TRIGGERS,
    PLACE_FIELDS,
    PLACE_VALUES,
    PLACE_FACES,
    PLACE_AMENDMENTS,
    PLACE_PARENTHESES,
    PLACE_BRANCH, /* Of an `if` that gives a value. */
    PLACE_TEXT,   /* Between the braces inside a text. */
} token_place;

/* What is wrong with a T_FLAW. */
typedef enum { FLAW_CHARACTER, FLAW_OPEN_TEXT, FLAW_OPEN_BRACE_IN_TEXT, FLAW_FOREIGN_SIGN, FLAW_TOO_DEEP } token_flaw;

typedef struct {
    uint32_t start, end;
    uint8_t kind;        /* A T_ constant of the grammar. */
    uint8_t word;        /* For a T_NAME, the keyword that it spells, or 0. For a T_FLAW, a token_flaw. */
    uint8_t place;       /* A bracket itself stands in the place outside it. */
    bool ignored : 1;    /* The parser does not see it. */
    bool starts_row : 1; /* Of a table. */
    bool in_row : 1;     /* Of a table, and not within brackets there. */
    bool unpaired : 1;   /* A bracket that lacks its partner. */
} token;

/* The last two are always a line's end and T_END. */
typedef struct {
    const source_file *source;
    LIST(token) all;
    bool unbalanced; /* More brackets open than close. */
} token_list;

/* `source` comes from decode_file. False when memory runs out. Either way, free `all`. */
bool tokens_scan(const source_file *source, bool skip_examples, token_list *out);
void tokens_lay_out(token_list *tokens, token_place outermost);

typedef enum {
    ENDS_VALUE = 1 << 0,
    RUNS_ON = 1 << 1,  /* A line that ends with it goes on in the next. */
    RESERVED = 1 << 2, /* A word that is never a name. */
    COMPARES = 1 << 3,
    DECLARES = 1 << 4,  /* It begins a declaration. */
    COMMANDS = 1 << 5,  /* It begins a statement, unless it is a name there. */
    QUALIFIES = 1 << 6, /* It is a keyword after a value, as `per` and `ref` are. */
} token_trait;

extern const unsigned char token_traits[UINT8_MAX + 1]; /* By kind. */

static inline bool token_is(int kind, unsigned traits) {
    return (token_traits[kind] & traits) != 0;
}

static inline bool holds_lines(token_place place) {
    return place != PLACE_PARENTHESES && place != PLACE_BRANCH && place != PLACE_TEXT;
}

bool token_spells(const token_list *tokens, const token *word, const char *lower_case);

bool token_row_has_bar(const token *here); /* From here to the end of the line, or to a brace. */

/* What follows the `)` that closes `opener`, or else the end of the line. */
const token *token_after_parentheses(const token *opener);

/* Makes `here` a keyword if it serves as one. `previous` is the kind of the last token that the parser will see. */
void token_settle_word(const token_list *tokens, token *here, int previous);

/* Marks the tokens that mean something else in a table's row, such as the sign in `9+`. */
void token_settle_key(const token_list *tokens, token *here, int previous);

static inline bool token_ends_line(const token *here) {
    return here->kind == T_NEWLINE || here->kind == T_COMMENT || here->kind == T_UNCLOSED || here->kind == T_END;
}

static inline span token_span(const token_list *tokens, const token *here) {
    return (span){tokens->source, here->start, here->end};
}

#endif
