/* A ruleset with all that it uses, amended, resolved and typed. Everything after analysis reads only this. */
#ifndef MUSTER_MODEL_MODEL_H
#define MUSTER_MODEL_MODEL_H

#include "lang/model/tables.h"
#include "lang/model/values.h"

typedef struct model_family model_family;
typedef LIST(model_rule *) rule_list;

typedef enum {
    SORT_NONE = 0,
    SORT_NAMED = 1 << 0,   /* It has a family, and a name to be found by. */
    SORT_ANSWERS = 1 << 1, /* It is named, and gives an answer. */
    SORT_ASKED = 1 << 2,   /* It answers, and was declared as a rule and not as a field. */
    SORT_TAKEN = 1 << 3,   /* It can be taken, as a check is. */
    SORT_ROWS = 1 << 4,    /* It has a `table` or `modifiers`, where every other rule has a `body`. */
    SORT_ACTS = 1 << 5,    /* It gives nothing, and may change the game. */
    SORT_CERTAIN = 1 << 6, /* It throws nothing, deals nothing and leaves nothing to choose. */
    SORT_CHECK = SORT_NAMED | SORT_ANSWERS | SORT_ASKED | SORT_TAKEN,
} rule_trait;

/* Every piece of code is a rule. X(name, sorts, keyword, what a message calls it) */
/* clang-format off */
#define RULES(X)                                                                                                       \
    X(TABLE, SORT_CHECK | SORT_ROWS, "table", "table")                                                                 \
    X(CHART, SORT_CHECK | SORT_ROWS, "chart", "chart")                                                                 \
    X(MODIFIERS, SORT_CHECK | SORT_ROWS, "modifiers", "list of modifiers")                                             \
    X(CHOICE, SORT_CHECK, "choice", "choice") /* Its label is the question. */                                         \
    X(CHECK, SORT_CHECK, "check", "check")    /* A lone expression is a check too. */                                  \
    X(SCENARIO, SORT_NAMED | SORT_ANSWERS | SORT_ASKED, "scenario", "scenario")                                        \
    X(DERIVED, SORT_NAMED | SORT_ANSWERS | SORT_CERTAIN, "derived", "derived field")                                   \
    X(EVENT, SORT_NAMED | SORT_ACTS, "event", "event")                                                                 \
    X(DEFAULT, SORT_CERTAIN, NULL, "default")                                                                          \
    X(CONDITION, SORT_CERTAIN, NULL, "trigger")     /* It has the parameters of the trigger's event. */                \
    X(REQUIREMENT, SORT_CERTAIN, NULL, "requirement") /* A flag. Its label says what is wrong when that is no. */      \
    X(BEFORE, SORT_ACTS, "before", "before block")  /* It has the parameters of its `subject`. */                      \
    X(AFTER, SORT_ACTS, "after", "after block")     /* The same, and after a check `outcome`: never a roll. */         \
    X(RESULT, SORT_ACTS, "result", "result")        /* No parameters. */                                               \
    X(EXAMPLE, SORT_ACTS, NULL, "example")          /* Its label is its title. */                                      \
    X(GIVEN, SORT_CERTAIN, NULL, "condition")       /* A flag, with parameters as for an `after`. */
/* clang-format on */

#define RULE_TAG(name, sorts, keyword, words) RULE_##name,
typedef enum { RULES(RULE_TAG) } rule_tag;
#undef RULE_TAG

typedef struct {
    const char *name, *label;
    span where;
    model_type type;
    model_default initial; /* Of a parameter. */
} model_local;

enum { NO_COLUMN = -1 };

struct model_rule {
    rule_tag tag;
    const char *name, *label, *ref;
    span where; /* Its name. */
    span whole;
    size_t index;
    bool amended; /* It came by `replace`. */
    bool is_private;
    const model_kind *owner; /* The kind of `self`, or NULL. */
    model_family *family;
    bool overridden; /* A kind that takes on `owner` has another version, with the same parameters and result. */

    LIST(model_local) locals; /* Parameters first. Each has one type, and is set before it is read. */
    size_t parameter_count;
    model_type result; /* A roll stays a roll: whoever asks takes its total or its face. See type_as_outcome. */

    model_block body; /* If the rule gives an answer, every path returns one. */
    modifier_list modifiers;
    model_table *table;
    int column; /* The cell that it gives, without `across`. A table with named answers has NO_COLUMN, and gives the
                   row's `whole`; or nothing, if a column cannot be a part. Its `answers` share its table and locals. */

    const model_field *field;  /* Of RULE_DERIVED. */
    const model_rule *subject; /* The check or event of a before, after or given, or a result's `of` (else NULL). */
    model_type value_type;     /* What a result is for: a scale's value, or with `of` any constant. */
    word value;

    bool throws;     /* Itself or through what it calls, outside chance() and mean(). */
    bool chooses;    /* Likewise: it may reach a choice. */
    bool changes;    /* It is of a sort that may change the game. */
    rule_list calls; /* Directly, each once: with every override, derived fields' rules, and events and checks taken. */
    field_list reads; /* Directly, each once, as `first`s. */
};

typedef enum { TRIGGER_WHEN, TRIGGER_ON_EVENT, TRIGGER_ON_SUBORDINATE } trigger_tag;

typedef struct {
    trigger_tag tag;
    const char *label, *ref;
    span where;
    size_t index;
    size_t reason; /* Triggers with the same label have the same reason. */
    bool amended, once, now;
    bool each_turn;          /* With `once`: it is ready again each turn, and not only each battle. */
    const model_kind *owner; /* It holds for every kind that takes this on. NULL for a check of the game's. */
    const model_rule *check; /* The owner's version. All its parameters have defaults. */
    const model_rule *event; /* An event of the game's fires the trigger for every unit. */
    model_type value_type;   /* The subordinate's result. */
    word value;
    model_rule *watched;   /* What follows `when`. */
    model_rule *condition; /* What follows `if`, or NULL. */
} model_trigger;

/* All the rules of one name. Versions for unrelated kinds need have nothing else in common. */
struct model_family {
    const char *name;
    size_t index;
    rule_list members;
    model_rule *general;     /* The one without `for`, or NULL. Nothing overrides it. */
    model_rule **versions;   /* By kind index, the one that such a unit has, or NULL. NULL if none has an owner. */
    rule_list before, after; /* In the order in which they run. Ask hook_applies about each. */
};

typedef struct {
    source_file source;         /* Its name is the path that was loaded. */
    const char *title, *credit; /* What follows `ruleset` and `source`, or NULL. */
    bool bundled;
} model_file;

/* What a house rule has taken away, which leaves no other trace. */
typedef struct {
    const char *what;         /* The row's label or name. NULL where `replace triggers` has left no rows. */
    const char *from, *owner; /* The names after `amend` and `for`. The second may be NULL. */
    span where;
} model_removal;

typedef struct {
    const model_scale *scale;
    word position;
} scale_member;

/* All that one name stands for. */
typedef struct {
    model_scale *scale;
    model_kind *kind;
    model_die *die;
    model_family *family;
    field_list fields; /* A base's before those of the kinds that take it on. */
    field_list groups; /* Likewise, the first of each field by scale. */
    LIST(scale_member) values;
} name_meanings;

typedef struct {
    arena memory;
    value_store values;
    LIST(model_file *) files; /* The ruleset's own comes first. Empty when there are only dice. */
    LIST(model_scale *) scales;
    LIST(model_shape *) shapes;
    LIST(model_die *) dice; /* With those of dF and dAv, if they are used. */
    LIST(model_kind *) kinds;
    field_list fields;      /* Of every kind and of the game. */
    field_list game_fields; /* With options; `turn` and `battle` come first. */
    field_list game_setup;  /* The stored ones and options, each after those that its default reads. */
    const model_field *name_field, *turn, *battle;
    rule_list rules; /* Those of used files come first. */
    LIST(model_family *) families;
    LIST(model_trigger *) triggers;
    LIST(const char *) reasons;
    LIST(model_removal) removals;
    rule_list results;
    rule_list requirements;                    /* One with an owner holds for every kind that takes that on. */
    rule_list examples;                        /* Of the ruleset's own file. */
    bool without_examples;                     /* The request had skip_examples. */
    const model_rule *turn_ends, *battle_ends; /* Private events of the game's. */
    const model_rule *expression, *given;      /* From the request, or NULL. */

    interner names;                 /* Folded. */
    LIST(name_meanings *) meanings; /* Of each name, or NULL. */
} model;

void model_free(model *rules);               /* Accepts NULL. */
const char *model_title(const model *rules); /* Without a `ruleset` line, the file's name. */

/* These take a name as a player types it, and give NULL if there is none. */
const model_family *model_find_family(const model *rules, const char *name);
const model_kind *model_find_kind(const model *rules, const char *name);
const model_scale *model_find_scale(const model *rules, const char *name);
const model_field *model_find_field(const model *rules, const model_kind *kind, const char *name); /* NULL: the game */
model_field *field_among(const name_meanings *meanings, const model_kind *kind);
const model_field_group *group_among(const name_meanings *meanings, const model_kind *kind);

/* The version that a unit of `kind` has, or else the general one, or else NULL. `kind` may be NULL. */
const model_rule *family_version(const model_family *family, const model_kind *kind);

/* Whether a before or after block runs when `rule` is taken or raised by a unit of `kind` (NULL: by the game).
 * After an event of the game's, a block with an owner runs for every unit for which this is true. */
bool hook_applies(const model_rule *hook, const model_rule *rule, const model_kind *kind);

/* The block that acts when `check`, taken by a unit of `kind` (NULL: by the game), gives `value`; or NULL. */
const model_rule *model_result_for(const model *rules, const model_rule *check, const model_kind *kind, word value);

bool model_file_is_module(const model *rules, const source_file *file); /* One from stdlib/, that the rules use. */

bool rule_is(rule_tag tag, unsigned sorts);       /* Whether it is of any of these sorts. */
const char *rule_keyword(const model_rule *rule); /* "chart". NULL for an example, a default or a condition. */
const char *rule_words(const model_rule *rule);   /* "list of modifiers" */
bool rule_gives_answer(const model_rule *rule);   /* A named rule that can be asked about. */
bool field_is_stored(const model_field *field);   /* Anything but a derived field or `subordinates`. */
bool field_is_the_games(const model_field *field);

void type_write(const model *rules, model_type type, buffer *out); /* As declared: "0..20", "flag", "pile of Pack" */

/* As a row's key is written: "4 or less", "5-6, 9", "25% to under 50%". */
void key_ranges_write(const value_store *store, model_type type, const key_range *ranges, size_t count, buffer *out);

/* Calls `visit` on each expression in a rule or beneath an expression, parents first. It returns false to pass over
 * what is beneath. */
typedef bool expr_visitor(void *user, const model_expr *expr);
void rule_walk(const model_rule *rule, expr_visitor *visit, void *user);
void statement_walk(const model_statement *statement, expr_visitor *visit, void *user);
void expr_walk(const model_expr *expr, expr_visitor *visit, void *user);

/* Calls `visit` on each statement of a block, and on those within them. */
typedef void statement_visitor(void *user, const model_statement *statement);
void statements_walk(const model_block *block, statement_visitor *visit, void *user);
void mark_fields_set(const model_block *block, bool *marks); /* By field index. */

/* Searches in the same order, which stop at the first that passes. */
typedef bool expr_test(const void *about, const model_expr *expr);
typedef bool statement_test(const void *about, const model_statement *statement);
const model_expr *expr_find(const model_expr *expr, expr_test *test, const void *about); /* NULL if none does. */
const model_expr *rule_find(const model_rule *rule, expr_test *test, const void *about);
bool any_statement(const model_block *block, statement_test *test, const void *about);
bool expr_reads_local(const void *local, const model_expr *expr); /* A test, about a size_t. */

#endif
