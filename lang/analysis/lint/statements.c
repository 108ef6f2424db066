/* Statements that do nothing, or not what they seem to. */
#include "lang/analysis/lint/lint.h"

#include <string.h>

typedef struct {
    const model_statement *assignment;
    bool found;
} read_search;

static bool seek_later_read(void *user, const model_expr *expr) {
    read_search *search = user;
    search->found |= expr->tag == EXPR_LOCAL && expr->local == search->assignment->local &&
                     expr->where.start >= search->assignment->where.end;
    return !search->found;
}

/* `let lost = lost + 1`, where the field was meant. */
static void check_hidden_field(analysis *an, const model_rule *rule, const model_statement *assignment) {
    const char *name = rule->locals.items[assignment->local].name;
    const model_field *field = name && rule->owner ? model_find_field(an->rules, rule->owner, name) : NULL;
    field = field || !name ? field : model_find_field(an->rules, NULL, name);
    read_search search = {assignment, !field || field->role != FIELD_STORED};
    if (!search.found) {
        rule_walk(rule, seek_later_read, &search);
    }
    if (field && !search.found) {
        bool is_parameter = assignment->local < rule->parameter_count;
        problem_warning(an->found, assignment->where, "this changes the %s \"%s\", and not the field of that name",
                        is_parameter ? "parameter" : "variable", name);
        problem_advice(an->found, "to change the field, %swrite %s.%s before the sign.",
                       is_parameter ? "" : "leave out \"let\", and ", field->owner ? "self" : "game", name);
    }
}

/* `lost =+ 1` */
static void check_sign(analysis *an, const model_statement *assignment) {
    const char *text = assignment->where.file->text;
    const char *equals = memchr(text + assignment->where.start, '=', assignment->where.end - assignment->where.start);
    if (equals && (equals[1] == '+' || equals[1] == '-') && equals[2] == ' ') {
        span sign = {assignment->where.file, (uint32_t)(equals - text), (uint32_t)(equals - text) + 2};
        problem_warning(an->found, sign, "\"=%c\" gives a new value, and does not %s", equals[1],
                        equals[1] == '+' ? "add" : "subtract");
        advise_line(an->found, sign, "%c=", equals[1]);
    }
}

static void check_range(analysis *an, const model_statement *statement) {
    const model_loop *loop = statement->loop;
    if (loop->over == OVER_RANGE && loop->from->tag == EXPR_CONSTANT && loop->to->tag == EXPR_CONSTANT &&
        loop->from->value > loop->to->value) {
        span range = span_join(loop->from->where, loop->to->where);
        problem_warning(an->found, range, "this range runs backwards, so it holds nothing");
        advise_line(an->found, range, "%s..%s", excerpt(an, loop->to->where), excerpt(an, loop->from->where));
    }
}

static const char *ending_word(statement_tag tag) {
    return tag == STATEMENT_RETURN   ? "return"
           : tag == STATEMENT_REFUSE ? "refuse"
           : tag == STATEMENT_CANCEL ? "cancel"
           : tag == STATEMENT_BECOME ? "become"
                                     : NULL;
}

static void check_block(analysis *an, const model_rule *rule, const model_block *block, bool in_loop) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        const char *ending = i ? ending_word(block->items[i - 1]->tag) : NULL;
        if (ending) {
            problem_warning(an->found, statement->where, "this is never reached, since \"%s\" stops the rule", ending);
            problem_advice(an->found, "move it above the \"%s\".", ending);
            return;
        }
        if (statement->tag == STATEMENT_SET_LOCAL || statement->tag == STATEMENT_SET_FIELD) {
            check_sign(an, statement);
        }
        if (statement->tag == STATEMENT_SET_LOCAL && rule->changes && !in_loop) {
            check_hidden_field(an, rule, statement);
        } else if (statement->tag == STATEMENT_FOR) {
            check_range(an, statement);
        } else if (statement->otherwise.count == 1 && statement->otherwise.items[0]->tag == STATEMENT_IF) {
            lint_second_throw(an, statement->value, statement->otherwise.items[0]->value);
        }
        check_block(an, rule, &statement->body, in_loop || statement->tag != STATEMENT_IF);
        check_block(an, rule, &statement->otherwise, in_loop);
    }
}

void lint_statements(analysis *an, const model_rule *rule) {
    if (is_linted(an, rule->where)) {
        check_block(an, rule, &rule->body, false);
    }
}
