/* Tables, charts and lists of modifiers, as they stand after every amendment. */
#ifndef MUSTER_MODEL_TABLES_H
#define MUSTER_MODEL_TABLES_H

#include "lang/model/code.h"

/* Words of the key's type. Only fractions have open ends. A text is a range from its word to the same. */
typedef struct {
    word low, high;
    bool no_low, no_high;     /* It has no end that way. */
    bool low_open, high_open; /* That end itself is left out. */
} key_range;

typedef struct {
    const char *text; /* As written; or, once an amendment has taken some of it, what is left. */
    span where;
    bool otherwise;
    LIST(key_range) ranges; /* Lowest first. With one key to a row, exactly what it takes; with more, as written. */
} model_key;

typedef struct {
    span where;
    const char *ref;
    bool amended;
    bool narrowed;      /* An amendment took some of its keys. A row that lost them all is gone. */
    model_key *keys;    /* One for each of the table's keys. A natural row has one. */
    model_expr **cells; /* `cell_count` of them. The text of each is at its `where`. */
    model_expr *whole;  /* With named answers, an EXPR_PARTS of all the cells; otherwise NULL. */
} model_row;

/* A look-up is a search of one branch for each key in turn. Arms are in rising order, each reaches up to the next, and
 * the first has no lower end. An arm that leads nowhere is for keys that analysis took to be impossible: reaching it
 * is an error, except among natural rows, where it means that none applies. */
typedef struct model_branch model_branch;

enum { NO_CHOICE = -1 };

typedef struct {
    word from;
    const model_branch *next; /* For the next key, if there is one. */
    int choice;               /* At the last key: the number of the row, or of the `across` column; or NO_CHOICE. */
    bool above;               /* It starts just above the fraction `from`. */
} model_arm;

struct model_branch {
    LIST(model_arm) arms;
};

typedef struct {
    const char *name;  /* The parameter's, or the text that follows `on`. */
    model_expr *value; /* A number, fraction, flag, scale or text. */
} model_axis;

/* To look up: evaluate `keys` in order and then `across`; try the natural rows; search `lookup` for the row, and
 * `column_lookup` for the column, shifted; then evaluate that one cell. */
typedef struct {
    LIST(model_axis) keys;
    LIST(model_row) rows;
    const model_branch *lookup;
    key_range reach; /* The first key is never outside this. See analysis_request.find_reach. */
    size_t cell_count;
    LIST(const char *) headings; /* As written: one for each key and each cell. Empty if there is no heading. */

    model_axis across;       /* Its value is NULL without `across`. */
    LIST(model_key) columns; /* One for each cell. */
    const model_branch *column_lookup;
    size_t shift_local; /* With `across`, the last parameter is `shift`, whose default is 0. */

    LIST(model_row) naturals; /* They have cells as the other rows do. */
    const model_branch *natural_lookup;
    size_t natural_local; /* The number that an EXPR_KEEP in a key sets to what the dice showed. */

    LIST(model_rule *) answers; /* With named answers, the rule that gives each cell, called "fatigue.needs". */
} model_table;

typedef struct model_modifier model_modifier;
typedef LIST(model_modifier) modifier_list;

/* A row adds `amount`, times `per`, if `condition` holds. They are evaluated in the opposite order, and a row applies
 * when its condition holds and its `per` is not 0. Amounts and `per` have the type of the rule's result. */
struct model_modifier {
    const char *label, *ref;
    span where;
    bool amended;
    model_expr *amount;          /* NULL for `first of`, which has no label. */
    model_expr *condition, *per; /* Either may be NULL. */
    modifier_list first_of;
};

#endif
