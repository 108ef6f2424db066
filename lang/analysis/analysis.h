/* What the passes of analysis share. Nothing outside this folder includes it.
 *
 * A pass carries on after a mistake: what could not be understood has TYPE_UNKNOWN, which agrees with everything and
 * so causes no second message. Running out of memory is noted in the arena, and looked at between passes. */
#ifndef MUSTER_ANALYSIS_ANALYSIS_H
#define MUSTER_ANALYSIS_ANALYSIS_H

#include "lang/analysis/analyse.h"
#include "lang/base/suggest.h"
#include "lang/syntax/ast.h"

typedef name_meanings name_uses;

typedef struct {
    model_file file;
    const ast_file *ast;
    bool loading;
    bool uses[MOST_FILES]; /* By order: itself, and all that it uses at any remove. */
} file_work;

/* A declaration, with what other files do to it. */
typedef struct {
    const ast_declaration *ast;
    ast_name name; /* A result's one value, or else the declaration's name. */
    bool replaced, dropped;
    ast_rows rows;    /* Of every block, for triggers and the game. */
    ast_rows changes; /* The rows of its amendments, a used file's first. */
    ast_names with;
} declared;

typedef struct listed_row listed_row;
typedef LIST(listed_row) listed_rows;

struct listed_row {
    const ast_row *row;
    bool amended;
    listed_rows inner; /* Of `first of`. */
};

typedef LIST(model_expr **) slot_list;
typedef LIST(const ast_row *) written_rows;

typedef enum { RULE_UNCHECKED, RULE_BEING_CHECKED, RULE_TENTATIVE, RULE_CHECKED } rule_state;

typedef struct rule_work {
    model_rule rule;
    const declared *declaration;
    const ast_expr *formula;   /* The whole of a rule that is one expression. */
    model_type wanted;         /* What the formula must be, if that is fixed. */
    const ast_fields *fellows; /* For the default of a parameter, all the parameters of its rule. */
    listed_rows modifiers;
    written_rows rows, naturals; /* Of a table, in step with the model's. */
    const ast_row *heading;
    model_expr *chosen; /* What a choice gives: its loop's local. */
    int32_t index_name; /* In the formula or default of one of a field by scale, this name stands for */
    scale_member index; /* this value. */
    bool changes_parameter;
    int32_t *parameter_names;

    rule_state state;
    bool broken;               /* Its header has a mistake, so its body is not looked at. */
    struct rule_work *leader;  /* Holds the result of rules that override one another. See result_leader. */
    struct rule_work *checker; /* Itself, or for a named answer its table. */
    slot_list answers;         /* Converted to the result once that is settled. */
    rule_list callers;         /* Outside chance() and mean(). */
    size_t visit;
} rule_work;

/* A name alone may turn out to be a scale's value, once it is known which scale is expected. */
typedef struct {
    model_expr expr;
    const ast_name *bare;
    bool undecided; /* Several scales have this value; or it is an `if` of such values. */
} expr_work;

/* A name that both a file of the user's and a bundled one declare. */
typedef struct {
    span own, bundled;
    bool certain;
} name_clash;

typedef struct checker checker;

typedef struct {
    const analysis_request *request;
    model *rules;
    arena *memory;
    problems *found;
    size_t errors_withdrawn;
    const model *earlier; /* The files come from this, if it is not NULL. */
    LIST(name_clash) clashes;

    LIST(file_work *) files; /* Each after those that it uses. */
    LIST(declared *) declarations;
    declared game;
    interner reasons; /* Folded. */
    interner shapes;
    rule_list choices;
    const model_die *marked_dice[MARKED_AVERAGE + 1]; /* Those of dF and dAv, once they are used. */
    checker *checker;                                 /* Of the rule in hand. */
    bool guessing; /* The rule being checked has used a result that is not known yet. */
    size_t rules_inferred, rules_traced, rules_vetted, visits;

    /* These stand in for what could not be allocated. */
    name_uses no_uses;
    expr_work no_expr;
} analysis;

#define PUSH(an, list, ...) ((void)ARENA_PUSH((an)->memory, list, __VA_ARGS__))

static inline rule_work *work_of(const model_rule *rule) {
    return (rule_work *)rule;
}

static inline model_type plain_type(type_tag tag) {
    return (model_type){.tag = tag};
}

static inline model_type without_range(model_type type) {
    type.ranged = false;
    type.low = type.high = 0;
    return type;
}

static inline bool is_comparison(const ast_expr *ast) {
    switch (ast->kind) {
    case AST_EQUAL:
    case AST_NOT_EQUAL:
    case AST_LESS:
    case AST_LESS_OR_EQUAL:
    case AST_GREATER:
    case AST_GREATER_OR_EQUAL:
    case AST_IS:
    case AST_IS_NOT:
        return true;
    default:
        return false;
    }
}

static inline bool has_errors(const analysis *an) {
    return an->found->errors > 0;
}

/* The passes, in order. */
void load_files(analysis *an);
void gather_declarations(analysis *an);
void declare_scales_and_dice(analysis *an);
void declare_kinds(analysis *an);
void declare_rules(analysis *an);
void link_overrides(analysis *an);
void infer_rules(analysis *an); /* All that are new since it last ran. */
void declare_hooks(analysis *an);
void declare_triggers(analysis *an);
void trace_effects(analysis *an); /* Likewise. */
void order_defaults(analysis *an);
void cover_tables(analysis *an);
void refuse_misleading_rules(analysis *an);
void find_warnings(analysis *an);

/* load.c */
bool file_builds_on(const analysis *an, const source_file *later, const source_file *earlier);
bool wants_warning(const analysis *an, span where);

/* clashes.c */
bool is_bundled(const analysis *an, span where);
void note_clash(analysis *an, span a, span b, bool certain); /* Does nothing unless just one of the names is bundled. */
bool rename_clashes(analysis *an, problems *warnings);       /* In the model's files. False if there are none. */

/* amend.c */
listed_rows amended_rows(analysis *an, const declared *declaration);
void report_rival_amendments(analysis *an, span later, span earlier, const char *what);

/* names.c */
name_uses *uses_of(analysis *an, int32_t id);
ast_name make_name(analysis *an, const char *text);
ast_name dotted_name(analysis *an, const char *whole, const char *part, span where); /* "armour.head" */
const char *typed_form(analysis *an, const char *text); /* Folded, with _ for a space or a hyphen. */
bool is_typed_as(analysis *an, const char *a, const char *b);
bool name_is(const analysis *an, ast_name name, const char *folded);
const char *label_for(analysis *an, ast_name name, ast_label label);
bool scale_position(analysis *an, const model_scale *scale, int32_t id, word *out);
model_kind *kind_named(analysis *an, ast_name name); /* Reports one that does not exist. */

/* wording.c. Texts are never NULL. */
const char *excerpt(analysis *an, span where); /* Short enough for a message. */
const char *place_words(analysis *an, span where, span seen_from);
const char *type_words(analysis *an, model_type type);
const char *value_words(analysis *an, model_type type, word value);
const char *words(analysis *an, const char *format, ...) PRINTF_LIKE(2, 3);
const char *with_article(analysis *an, const char *noun); /* "an event" */
bool same_wording(span a, span b);                        /* But for spaces and letter case. */
bool worth_guessing(const analysis *an); /* Whether to look for what the latest error may have meant. */
void advise_guess(analysis *an, const suggestion *guess);
void advise_new_value(analysis *an, const model_scale *scale, const char *name, span where);
void report_twice(analysis *an, ast_name name, span first);
void report_not_a_value(analysis *an, ast_name name, const model_scale *scale);

/* signatures.c */
model_type written_type(analysis *an, const ast_field *field);
model_default written_default(analysis *an, const ast_field *field, model_type type, const model_kind *owner);
void declare_parameters(analysis *an, rule_work *work, const ast_fields *parameters);
void add_parameter(analysis *an, rule_work *work, ast_name name, model_local parameter);
void copy_parameters(analysis *an, rule_work *work, const model_rule *from);
void add_outcome(analysis *an, rule_work *work, const model_rule *check);

/* rules.c. These give NULL when memory runs out. */
rule_work *new_rule(analysis *an, rule_tag tag, const model_kind *owner, const char *name, span where);
rule_work *new_named_rule(analysis *an, rule_tag tag, const model_kind *owner, ast_name name);
rule_work *new_declared_rule(analysis *an, rule_tag tag, const model_kind *owner, const declared *declaration);
bool find_owner(analysis *an, const ast_declaration *ast, const model_kind **owner); /* False if it does not exist. */
rule_work *result_leader(const model_rule *rule);
void share_result(const model_rule *rule, const model_rule *other);

/* hooks.c. Reports a name that is not a check (or an event, if those are wanted) that `owner` has. */
enum { WANT_CHECK = 1, WANT_EVENT = 2 };
const model_rule *subject_named(analysis *an, ast_name name, const model_kind *owner, int wanted);
/* The type and value of `yes`, `no`, a number or a text, written as a result. TYPE_UNKNOWN for any other name. */
model_type literal_outcome(analysis *an, ast_name name, word *value);
void report_no_such_value(analysis *an, ast_name name);
/* Of the scales that share a value's name, a result means those that the unit's checks give. */
bool is_meant_value(const analysis *an, const name_uses *uses, size_t which, const model_kind *owner);

/* triggers.c */
int32_t reason_number(analysis *an, const char *label, bool may_add);

/* effects.c */
bool call_throws(const model_expr *expr);
const model_expr *first_throw(const model_expr *expr); /* NULL if it throws nothing. */

/* nodes.c. Adds, subtracts, multiplies or divides. */
value_status calculate(value_store *store, expr_tag tag, type_tag type, word a, word b, word *out);

/* coverage.c */
bool is_amendment(const model_rule *rule, span where); /* Whether a row was written outside its table. */

/* scales.c */
const model_die *marked_die(analysis *an, dice_marking marking);                      /* NULL when memory runs out. */
const model_die *die_called(analysis *an, const ast_expr *name, const char *wanting); /* Reports one that is not. */

/* table_shape.c */
void declare_table(analysis *an, rule_work *work);

#endif
