/* A ruleset with all that it uses, amended, resolved and typed. Everything after analysis reads only this. */
#ifndef MUSTER_MODEL_MODEL_H
#define MUSTER_MODEL_MODEL_H

#include "lang/base/buffer.h"
#include "lang/model/tables.h"

typedef struct model_family model_family;
typedef LIST(model_rule *) rule_list;

/* Every piece of code is a rule. */
typedef enum {
    RULE_TABLE, /* `table` */
    RULE_CHART,
    RULE_MODIFIERS, /* `modifiers` */
    RULE_CHECK,     /* This and all below have a `body`. A lone expression is a check too. */
    RULE_SCENARIO,
    RULE_DERIVED,
    RULE_EVENT,
    RULE_DEFAULT,   /* This and all below have no family, and no name to be found by. */
    RULE_CONDITION, /* Of a trigger. It has the parameters of the trigger's event. */
    RULE_BEFORE,    /* It has the parameters of its `subject`. */
    RULE_AFTER,     /* The same, and after a check one more: `outcome`, which is never a roll. */
    RULE_RESULT,    /* No parameters. */
    RULE_EXAMPLE,   /* Its label is its title. */
    RULE_GIVEN      /* A flag, with parameters as for an `after`. */
} rule_tag;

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
    int column; /* The cell that it gives, without `across`. A table with named answers has NO_COLUMN, gives nothing
                   and is never called: its `answers` are, and they share its table and its locals. */

    const model_field *field;  /* Of RULE_DERIVED. */
    const model_rule *subject; /* The check or event of a before, after or given, or a result's `of` (else NULL). */
    model_type value_type;     /* What a result is for: a scale's value, or with `of` any constant. */
    word value;

    bool throws;     /* Itself or through what it calls, outside chance() and mean(). */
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

typedef struct {
    arena memory;
    value_store values;
    LIST(model_file *) files; /* The ruleset's own comes first. Empty when there are only dice. */
    LIST(model_scale *) scales;
    LIST(model_die *) dice;
    LIST(model_kind *) kinds;
    field_list fields;      /* Of every kind and of the game. */
    field_list game_fields; /* With options; `turn` and `battle` come first. */
    field_list game_setup;  /* The stored ones and options, each after those that its default reads. */
    const model_field *name_field, *turn, *battle;
    rule_list rules; /* Those of used files come first. */
    LIST(model_family *) families;
    LIST(model_trigger *) triggers;
    LIST(const char *) reasons;
    rule_list results;
    rule_list examples;                        /* Of the ruleset's own file. */
    bool without_examples;                     /* The request had skip_examples. */
    const model_rule *turn_ends, *battle_ends; /* Private events of the game's. */
    const model_rule *expression, *given;      /* From the request, or NULL. */

    interner names;                    /* Folded. */
    LIST(struct name_uses *) meanings; /* Of each name. */
} model;

void model_free(model *rules);               /* Accepts NULL. */
const char *model_title(const model *rules); /* Without a `ruleset` line, the file's name. */

/* These take a name as a player types it, and give NULL if there is none. */
const model_family *model_find_family(const model *rules, const char *name);
const model_kind *model_find_kind(const model *rules, const char *name);
const model_scale *model_find_scale(const model *rules, const char *name);
const model_field *model_find_field(const model *rules, const model_kind *kind, const char *name); /* NULL: the game */

/* The version that a unit of `kind` has, or else the general one, or else NULL. `kind` may be NULL. */
const model_rule *family_version(const model_family *family, const model_kind *kind);

/* Whether a before or after block runs when `rule` is taken or raised by a unit of `kind` (NULL: by the game).
 * After an event of the game's, a block with an owner runs for every unit for which this is true. */
bool hook_applies(const model_rule *hook, const model_rule *rule, const model_kind *kind);

/* The block that acts when `check`, taken by a unit of `kind` (NULL: by the game), gives `value`; or NULL. */
const model_rule *model_result_for(const model *rules, const model_rule *check, const model_kind *kind, word value);

bool model_file_is_module(const model *rules, const source_file *file); /* One from stdlib/, that the rules use. */

const char *rule_keyword(const model_rule *rule); /* "chart". NULL for an example, a default or a condition. */
bool rule_gives_answer(const model_rule *rule);   /* A named rule that can be asked about. */
bool field_is_stored(const model_field *field);   /* Anything but a derived field or `subordinates`. */
bool field_is_the_games(const model_field *field);

bool type_same(model_type a, model_type b);                        /* Whatever their ranges. */
model_type type_as_outcome(model_type type);                       /* A roll becomes a number, or its scale. */
void type_write(const model *rules, model_type type, buffer *out); /* As it is declared: "0..20", "flag", "Quality" */

/* As it is written in rules: "3", "25%", "yes", "half_move", and a text bare. Not for rolls or units. */
void value_write(const value_store *store, model_type type, word value, buffer *out);

/* As a row's key is written: "4 or less", "5-6, 9", "25% to under 50%". */
void key_ranges_write(const value_store *store, model_type type, const key_range *ranges, size_t count, buffer *out);

/* Calls `visit` on each expression in a rule or beneath an expression, parents first. It returns false to pass over
 * what is beneath. */
typedef bool expr_visitor(void *user, const model_expr *expr);
void rule_walk(const model_rule *rule, expr_visitor *visit, void *user);
void expr_walk(const model_expr *expr, expr_visitor *visit, void *user);

#endif
