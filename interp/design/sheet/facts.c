/* What a sheet needs to know of each rule before it chooses which to show. */
#include "interp/design/sheet/writer.h"

bool sheet_option_value(const sheet_writer *w, const model_field *field, word *out) {
    if (field->role != FIELD_OPTION || (!w->options && field->initial.rule)) {
        return false;
    }
    *out = field->initial.value;
    for (size_t i = 0; w->options && i < w->rules->game_fields.count; i++) {
        *out = w->rules->game_fields.items[i]->first == field->first ? w->options[i] : *out;
    }
    return true;
}

/* Each limit includes the one before it. */
typedef enum { FOLLOWS_ALL, SKIPS_STRUCK, HEEDS_OPTIONS } search_limit;

/* Rules that are still to be followed, in a search of the graph of calls. */
typedef struct {
    sheet_writer *w;
    search_limit limit;
    bool *reached;
    rule_list waiting;
} call_search;

static void reach(call_search *search, const model_rule *rule) {
    if (!search->reached[rule->index] && !(search->limit >= SKIPS_STRUCK && search->w->facts[rule->index].struck)) {
        search->reached[rule->index] = true;
        (void)ARENA_PUSH(&search->w->out->memory, &search->waiting, (model_rule *)rule);
    }
}

/* Whether the condition can come out so, given the options that choose among a scale's values: `ladder is empire`. */
static bool can_be(const call_search *search, const model_expr *condition, bool truth) {
    expr_tag tag = condition->tag;
    if (tag == EXPR_NOT) {
        return can_be(search, condition->operands[0], !truth);
    }
    if (tag == (truth ? EXPR_AND : EXPR_OR)) {
        return can_be(search, condition->operands[0], truth) && can_be(search, condition->operands[1], truth);
    }
    const model_expr *option =
        tag == EXPR_EQUAL || tag == EXPR_NOT_EQUAL || tag == EXPR_ONE_OF ? condition->operands[0] : NULL;
    word chosen;
    if (search->limit != HEEDS_OPTIONS || !option || option->tag != EXPR_FIELD || option->type.tag != TYPE_SCALE ||
        condition->operands[1]->tag != EXPR_CONSTANT) {
        return true;
    }
    const model_field *latest = model_find_field(search->w->rules, NULL, option->field->name);
    if (option->field->role != FIELD_OPTION || !latest || !sheet_option_value(search->w, latest, &chosen)) {
        return true;
    }
    bool listed = false;
    for (size_t i = 1; i < condition->count; i++) {
        listed |= condition->operands[i]->value == chosen;
    }
    return listed == (truth != (tag == EXPR_NOT_EQUAL));
}

static bool follow_expr(void *user, const model_expr *expr) {
    call_search *search = user;
    const model_rule *rule = rule_run_by(expr);
    if (rule) {
        reach(search, sheet_whole_table(search->w, rule));
    }
    for (size_t i = 0; rule && rule->family && i < rule->family->members.count; i++) {
        reach(search, rule->family->members.items[i]);
    }
    for (size_t i = 0; expr->tag == EXPR_IF && i < expr->count; i++) {
        if (!i || can_be(search, expr->operands[0], i == 1)) {
            expr_walk(expr->operands[i], follow_expr, search);
        }
    }
    return expr->tag != EXPR_IF;
}

/* Gives whether the end of the block can be reached. */
static bool follow_block(call_search *search, const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        if (statement->tag != STATEMENT_IF) {
            statement_walk(statement, follow_expr, search);
            if (statement->tag == STATEMENT_RETURN) {
                return false;
            }
            continue;
        }
        expr_walk(statement->value, follow_expr, search);
        bool goes_on = can_be(search, statement->value, true) && follow_block(search, &statement->body);
        goes_on |= can_be(search, statement->value, false) && follow_block(search, &statement->otherwise);
        if (!goes_on) {
            return false;
        }
    }
    return true;
}

/* Play starts from whatever no rule calls, and from what a player or a trigger can set off. NULL without memory. */
static const bool *find_reached(sheet_writer *w, search_limit limit) {
    call_search search = {w, limit, arena_array(&w->out->memory, w->rule_count + 1, sizeof(bool)), {0}};
    for (size_t i = 0; search.reached && i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        if (rule->tag != RULE_EXAMPLE && rule->tag != RULE_SCENARIO && !sheet_is_one_column(rule) &&
            (!w->facts[i].called || (rule->tag == RULE_EVENT && !rule->is_private))) {
            reach(&search, rule);
        }
    }
    for (size_t i = 0; search.reached && i < w->rules->triggers.count; i++) {
        reach(&search, w->rules->triggers.items[i]->check);
    }
    while (search.waiting.count) {
        const model_rule *rule = search.waiting.items[--search.waiting.count];
        if (rule_is(rule->tag, SORT_ROWS)) {
            rule_walk(rule, follow_expr, &search);
        } else {
            follow_block(&search, &rule->body);
        }
    }
    return search.reached;
}

/* A check that only scenarios use is a designer's, and no part of the game. */
static void find_uses(sheet_writer *w) {
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        for (size_t at = 0; rule->tag != RULE_EXAMPLE && at < rule->calls.count; at++) {
            sheet_facts *callee = &w->facts[sheet_whole_table(w, rule->calls.items[at])->index];
            callee->called |= rule->calls.items[at] != rule;
            callee->in_play |= rule->tag != RULE_SCENARIO;
        }
    }
    const bool *with_any = find_reached(w, FOLLOWS_ALL);
    const bool *unstruck = find_reached(w, SKIPS_STRUCK);
    const bool *with_these = find_reached(w, HEEDS_OPTIONS);
    for (size_t i = 0; with_any && unstruck && with_these && i < w->rule_count; i++) {
        w->facts[i].in_play |= !w->facts[i].called;
        w->facts[i].unused = with_any[i] && !with_these[i];
        w->leaves_out_options |= unstruck[i] && !with_these[i];
    }
}

/* A house rule's steps that this rule runs, with no note or heading of their own between. */
static const model_rule *hidden_change(const sheet_writer *w, const model_rule *rule) {
    for (size_t i = 0; i < rule->calls.count; i++) {
        const model_rule *callee = rule->calls.items[i];
        const sheet_facts *facts = &w->facts[callee->index];
        if (!rule_is(callee->tag, SORT_ROWS) && (callee->amended || (facts->change && !facts->note))) {
            return callee->amended ? callee : facts->change;
        }
    }
    return NULL;
}

/* Both facts spread from a rule to its callers, until nothing changes. Passes go each way by turns, so that a chain
 * settles quickly whichever way it was written. */
static void spread_facts(sheet_writer *w) {
    for (bool more = true, backwards = false; more; backwards = !backwards) {
        more = false;
        for (size_t i = 0; i < w->rule_count; i++) {
            const model_rule *rule = w->rules->rules.items[backwards ? w->rule_count - 1 - i : i];
            sheet_facts *facts = &w->facts[rule->index];
            if (!facts->speaks && rule->tag != RULE_EXAMPLE && sheet_block_speaks(w, &rule->body)) {
                more = facts->speaks = true;
            }
            if (!facts->change) {
                facts->change = hidden_change(w, rule);
                more |= facts->change != NULL;
            }
        }
    }
}

void sheet_find_facts(sheet_writer *w) {
    sheet_find_notes(w);
    find_uses(w);
    spread_facts(w);
}
