/* Statements that do nothing, or not what they seem to. */
#include "lang/analysis/lint/lint.h"

#include <string.h>

static bool is_later_read(const void *about, const model_expr *expr) {
    const model_statement *assignment = about;
    return expr_reads_local(&assignment->local, expr) && expr->where.start >= assignment->where.end;
}

/* `let lost = lost + 1`, where the field was meant. */
static void check_hidden_field(analysis *an, const model_rule *rule, const model_statement *assignment) {
    const char *name = rule->locals.items[assignment->local].name;
    const model_field *field = name && rule->owner ? model_find_field(an->rules, rule->owner, name) : NULL;
    field = field || !name ? field : model_find_field(an->rules, NULL, name);
    if (field && field->role == FIELD_STORED && !rule_find(rule, is_later_read, assignment)) {
        bool is_parameter = assignment->local < rule->parameter_count;
        problem_warning(an->found, assignment->where, "this changes the %s \"%s\", and not the field of that name",
                        is_parameter ? "parameter" : "variable", name);
        problem_advice(an->found, "to change the field, %swrite %s.%s before the sign.",
                       is_parameter ? "" : "leave out \"let\", and ", field->owner ? "self" : "game", name);
    }
}

/* `lost =+ 1` */
static void check_reversed_sign(analysis *an, const model_statement *assignment) {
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

/* `pack = Pack` names the pile twice, since capitals make no difference to a name. */
static void check_refill(analysis *an, const model_statement *assignment) {
    const model_expr *pile = assignment->value;
    if (pile->type.tag == TYPE_PILE && pile->tag == EXPR_FIELD && assignment->target->tag == EXPR_FIELD &&
        pile->field == assignment->target->field && !assignment->turns &&
        !strpbrk(excerpt(an, assignment->where), ".(")) {
        problem_warning(an->found, pile->where, "this sets \"%s\" to itself, and does not gather its cards",
                        pile->field->name);
        advise_line(an->found, pile->where, "pile(%s)", pile->type.die->name);
    }
}

typedef struct {
    const model_expr *drawn; /* The last look at a pile, which is put in `local`. */
    size_t local;
    const model_expr *copied; /* A look whose cards are then put into a pile. */
    bool takes_out;
} card_search;

static const model_expr *unwrapped(const model_expr *cards) {
    while (cards->tag == EXPR_TO_ROLL || cards->tag == EXPR_FACE) {
        cards = cards->operands[0];
    }
    return cards;
}

static void follow_cards(void *user, const model_statement *statement) {
    card_search *search = user;
    bool assigns = statement->tag == STATEMENT_SET_LOCAL || statement->tag == STATEMENT_SET_FIELD;
    const model_expr *value = assigns ? unwrapped(statement->value) : NULL;
    if (value && value->tag == EXPR_PEEK && statement->tag == STATEMENT_SET_LOCAL) {
        search->drawn = value;
        search->local = statement->local;
    } else if (value && value->tag == EXPR_PUT_IN) {
        const model_expr *cards = unwrapped(value->operands[1]);
        cards = search->drawn && cards->tag == EXPR_LOCAL && cards->local == search->local ? search->drawn : cards;
        search->copied = cards->tag == EXPR_PEEK ? cards : search->copied;
    }
    search->takes_out |= value && value->tag == EXPR_TAKE_OUT;
}

/* Rulebooks say "draw a card" for what is here `deal`. */
static void check_draws(analysis *an, const model_rule *rule) {
    card_search search = {0};
    statements_walk(&rule->body, follow_cards, &search);
    if (search.copied && !search.takes_out) {
        span where = search.copied->where;
        problem_warning(an->found, where, "\"draw\" leaves its cards in %s, so this makes copies of them",
                        excerpt(an, search.copied->operands[1]->where));
        advise_line(an->found, (span){where.file, where.start, where.start + (uint32_t)strlen("draw")}, "deal");
    }
}

static bool adds_to(const void *local, const model_statement *statement) {
    return statement->tag == STATEMENT_SET_LOCAL && statement->local == *(const size_t *)local &&
           statement->value->tag == EXPR_ADD && expr_reads_local(local, statement->value->operands[0]);
}

/* Whether it returns a total that the body of the loop is still adding to. */
static bool returns_total_so_far(const void *body, const model_statement *statement) {
    const model_expr *answer = statement->tag == STATEMENT_RETURN ? statement->value : NULL;
    return answer && answer->tag == EXPR_LOCAL && any_statement(body, adds_to, &answer->local);
}

/* Counting the cards before the end card gives the same answer every time, unless they are dealt. */
static void check_pile_order(analysis *an, const model_statement *statement) {
    const model_loop *loop = statement->loop;
    if (loop->over == OVER_PILE && any_statement(&statement->body, returns_total_so_far, &statement->body)) {
        const char *pile = excerpt(an, loop->from->where);
        problem_warning(an->found, loop->from->where,
                        "this goes through the cards in the order in which their die lists them, and not shuffled");
        advise_line(an->found, loop->from->where, "draw(%s, %s.count)", pile, pile);
    }
}

static const char *ending_word(statement_tag tag) {
    return tag == STATEMENT_RETURN   ? "return"
           : tag == STATEMENT_REFUSE ? "refuse"
           : tag == STATEMENT_CANCEL ? "cancel"
           : tag == STATEMENT_BECOME ? "become"
                                     : NULL;
}

static void lint_block(analysis *an, const model_rule *rule, const model_block *block, bool in_loop) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        const char *ending = i ? ending_word(block->items[i - 1]->tag) : NULL;
        if (ending) {
            problem_warning(an->found, statement->where, "this is never reached, since \"%s\" stops the rule", ending);
            problem_advice(an->found, "move it above the \"%s\".", ending);
            return;
        }
        if (statement->tag == STATEMENT_SET_LOCAL || statement->tag == STATEMENT_SET_FIELD) {
            check_reversed_sign(an, statement);
        }
        if (statement->tag == STATEMENT_SET_LOCAL && rule->changes && !in_loop) {
            check_hidden_field(an, rule, statement);
        } else if (statement->tag == STATEMENT_SET_FIELD) {
            check_refill(an, statement);
        } else if (statement->tag == STATEMENT_FOR || statement->tag == STATEMENT_CHOOSE) {
            check_range(an, statement);
            check_pile_order(an, statement);
        } else if (statement->otherwise.count == 1 && statement->otherwise.items[0]->tag == STATEMENT_IF) {
            lint_second_throw(an, statement->value, statement->otherwise.items[0]->value);
        }
        lint_block(an, rule, &statement->body, in_loop || statement->tag != STATEMENT_IF);
        lint_block(an, rule, &statement->otherwise, in_loop);
    }
}

void lint_statements(analysis *an, const model_rule *rule) {
    if (is_linted(an, rule->where)) {
        lint_block(an, rule, &rule->body, false);
        check_draws(an, rule);
    }
}
