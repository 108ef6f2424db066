/* Rules that are well typed and look right, but cannot mean what their writer meant. The first release accepted them,
 * so they pass in the rules of a saved game. */
#include "lang/analysis/effects/effects.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"

enum { MOST_COLUMNS_REMEMBERED = 50 };

/* The columns that have been read on the way to this point of a rule. */
typedef struct {
    analysis *an;
    const model_expr *read[MOST_COLUMNS_REMEMBERED];
    size_t count;
} column_search;

static bool throws_for_its_row(const model_expr *call) {
    const model_table *table = call->rule->table;
    if (!table || !table->answers.count || call->rule->column == NO_COLUMN) {
        return false;
    }
    for (size_t i = 0; i < call->count; i++) {
        if (first_throw(call->operands[i])) {
            return false; /* Dice that are written out twice are plainly two throws. */
        }
    }
    return first_throw(table->keys.items[0].value) != NULL;
}

/* `shelling(2)`, of `shelling(2).hits`. */
static span without_column(span where) {
    while (where.end > where.start && where.file->text[--where.end] != '.') {
    }
    return where;
}

static void note_column(column_search *search, const model_expr *call) {
    analysis *an = search->an;
    for (size_t i = 0; i < search->count; i++) {
        const model_expr *earlier = search->read[i];
        if (earlier->rule->table == call->rule->table && earlier->rule != call->rule &&
            same_wording(without_column(earlier->where), without_column(call->where))) {
            const model_table *table = call->rule->table;
            problem_error(an->found, call->where, "%s throws again, so it may read another row than %s did",
                          excerpt(an, call->where), excerpt(an, earlier->where));
            problem_advice(an->found, "throw once, with \"let row = %s\", and then read row.%s and row.%s.",
                           excerpt(an, without_column(call->where)),
                           table->headings.items[table->keys.count + (size_t)earlier->rule->column],
                           table->headings.items[table->keys.count + (size_t)call->rule->column]);
            search->count = 0;
            return;
        }
    }
    if (search->count < MOST_COLUMNS_REMEMBERED) {
        search->read[search->count++] = call;
    }
}

static bool seek_columns(void *user, const model_expr *expr) {
    column_search *search = user;
    if (expr_is(expr->tag, TRAIT_SUPPOSES)) {
        expr_walk(expr->operands[0], seek_columns, &(column_search){.an = search->an});
        return false;
    }
    if (expr->tag == EXPR_IF) {
        expr_walk(expr->operands[0], seek_columns, search);
        size_t before = search->count;
        expr_walk(expr->operands[1], seek_columns, search);
        search->count = before < search->count ? before : search->count;
        expr_walk(expr->operands[2], seek_columns, search);
        return false;
    }
    if (expr->tag == EXPR_CALL && throws_for_its_row(expr)) {
        note_column(search, expr);
    }
    return true;
}

/* What a branch has read is forgotten after it, since what follows may be for the other case. */
static void seek_columns_in(column_search *search, const model_block *block, bool each_alone) {
    size_t before = search->count;
    for (size_t i = 0; i < block->count; i++) {
        model_statement alone = *block->items[i];
        alone.body = alone.otherwise = (model_block){0};
        statement_walk(&alone, seek_columns, search);
        seek_columns_in(search, &block->items[i]->body, each_alone);
        seek_columns_in(search, &block->items[i]->otherwise, each_alone);
        search->count = each_alone ? 0 : search->count;
    }
    search->count = before < search->count ? before : search->count;
}

static bool seek_columns_afresh(void *an, const model_expr *whole) {
    expr_walk(whole, seek_columns, &(column_search){.an = an});
    return false;
}

static void check_columns(analysis *an, const model_rule *rule) {
    if (rule->tag == RULE_MODIFIERS) {
        rule_walk(rule, seek_columns, &(column_search){.an = an});
    } else if (rule->table) {
        rule_walk(rule, seek_columns_afresh, an);
    } else {
        seek_columns_in(&(column_search){.an = an}, &rule->body, rule->tag == RULE_EXAMPLE);
    }
}

typedef struct {
    analysis *an;
    const model_rule *rule;
    const model_expr *figure; /* The chance, mean or variance that is being looked into. */
} circle_search;

static bool is_the_same_question(const model_rule *rule, const model_expr *expr) {
    bool same = rule_run_by(expr) == rule && (!expr->unit || expr->unit->tag == EXPR_SELF);
    for (size_t i = 0; same && i < expr->count; i++) {
        same = expr->operands[i]->tag == EXPR_LOCAL && expr->operands[i]->local == i;
    }
    return same;
}

/* Longer circles, and those that depend on values, are found when the rule runs. */
static bool seek_own_chance(void *user, const model_expr *expr) {
    circle_search *search = user;
    if (expr_is(expr->tag, TRAIT_SUPPOSES)) {
        expr_walk(expr->operands[0], seek_own_chance, &(circle_search){search->an, search->rule, expr});
        return false;
    }
    if (search->figure && is_the_same_question(search->rule, expr)) {
        expr_tag tag = search->figure->tag;
        const char *figure = tag == EXPR_CHANCE ? "chance" : tag == EXPR_MEAN ? "mean" : "variance";
        problem_error(search->an->found, search->figure->where,
                      "\"%s\" needs its own %s, so it can never be worked out", search->rule->name, figure);
        problem_advice(search->an->found, "put the throw in a check of its own, and take the %s of that.", figure);
    }
    return true;
}

void refuse_misleading_rules(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    size_t first = an->rules_vetted;
    an->rules_vetted = rules->count;
    if (!first && (an->request->stored || an->request->earlier)) {
        return;
    }
    for (size_t i = first; i < rules->count; i++) {
        const model_rule *rule = rules->items[i];
        bool calls_itself = false;
        bool reads_columns = false;
        for (size_t at = 0; at < rule->calls.count; at++) {
            calls_itself |= rule->calls.items[at] == rule;
            reads_columns |= rule->calls.items[at]->table && rule->calls.items[at]->table->answers.count;
        }
        if (reads_columns) {
            check_columns(an, rule);
        }
        if (calls_itself && !rule->changes && !rule->overridden && !work_of(rule)->changes_parameter) {
            rule_walk(rule, seek_own_chance, &(circle_search){an, rule, NULL});
        }
    }
    check_percentages(an, first);
}
