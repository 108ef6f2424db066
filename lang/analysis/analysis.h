/* What the passes of analysis share. Nothing outside this folder includes it.
 *
 * A pass carries on after a mistake: what could not be understood has TYPE_UNKNOWN, which agrees with everything and
 * so causes no second message. Running out of memory is noted in the arena, and looked at between passes. */
#ifndef MUSTER_ANALYSIS_ANALYSIS_H
#define MUSTER_ANALYSIS_ANALYSIS_H

#include "lang/analysis/analyse.h"
#include "lang/base/suggest.h"
#include "lang/syntax/ast.h"

/* What analysis knows of a name, beyond what the model keeps. */
typedef struct {
    name_meanings meanings;
    size_t local; /* In the rule being checked, plus one. */
    bool local_is_fixed, is_option;
    bool is_broken; /* Its declaration has a mistake, so uses of it get no message. */
} name_work;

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
    arena trees; /* The syntax trees. The model points into none, so the compiler can have their memory. */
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
    name_work no_name;
    expr_work no_expr;
} analysis;

#define PUSH(an, list, ...) ((void)ARENA_PUSH((an)->memory, list, __VA_ARGS__))

static inline rule_work *work_of(const model_rule *rule) {
    return (rule_work *)rule;
}

static inline name_work *work_of_name(const name_meanings *meanings) {
    return (name_work *)meanings;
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

#endif
