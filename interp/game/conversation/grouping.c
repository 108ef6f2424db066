/* Which facts are asked together with one that the rules have just read, so that a player is not asked a dozen
 * questions in a row. These are guesses at what will be read next; anything missed is asked when it is reached. */
#include "interp/game/conversation/interview.h"

#include "interp/game/army.h"

/* ---- One field, for a formation ---- */

static bool is_under_way(const trace_entry *call) {
    const model_rule *rule = call->body->rule;
    return rule &&
           (rule->tag == RULE_RESULT || rule->tag == RULE_EVENT || rule->tag == RULE_AFTER || rule->tag == RULE_CHECK);
}

/* The highest unit above this one that is acting, or whose result has been acted on in this command; or 0. */
static word acting_formation(const machine *vm, word unit) {
    const trace *record = vm->record;
    word top = 0;
    for (const trace_entry *call = NULL; (call = open_call(record, call));) {
        top = call->unit && is_under_way(call) && unit_is_under(vm, top ? top : unit, call->unit) ? call->unit : top;
    }
    for (size_t i = 0; i < record->entries.count; i++) {
        const trace_entry *entry = &record->entries.items[i];
        bool is_result =
            entry->tag == TRACE_CALL && entry->unit && entry->body->rule && entry->body->rule->tag == RULE_RESULT;
        top = is_result && unit_is_under(vm, top ? top : unit, entry->unit) ? entry->unit : top;
    }
    return top;
}

typedef struct {
    const model_field *field;
    size_t local;
    bool found;
} read_search;

static bool look_for_read(void *user, const model_expr *expr) {
    read_search *search = user;
    search->found |= expr->tag == EXPR_FIELD && expr->field == search->field && expr->unit &&
                     expr->unit->tag == EXPR_LOCAL && expr->unit->local == search->local;
    return true;
}

/* The kind in `for troop in Troop { ... troop.in_wood ... }`, or NULL. */
static const model_kind *kind_looped_over(const model_block *body, const model_field *field) {
    const model_kind *kind = NULL;
    for (size_t i = 0; !kind && i < body->count; i++) {
        const model_statement *next = body->items[i];
        if (next->tag == STATEMENT_FOR && next->loop->over == OVER_KIND) {
            read_search search = {field->first, next->loop->local, false};
            statement_walk(next, look_for_read, &search);
            kind = search.found ? next->loop->kind : NULL;
        }
        kind = kind ? kind : kind_looped_over(&next->body, field);
        kind = kind ? kind : kind_looped_over(&next->otherwise, field);
    }
    return kind;
}

static const trace_entry *reading_rule(const trace *record) {
    const trace_entry *call = open_call(record, NULL);
    while (call && !call->body->rule) {
        call = open_call(record, call);
    }
    return call;
}

status group_by_unit(arena *memory, const machine *vm, asked_fact read, word *top, fact_list *out) {
    const trace_entry *call = reading_rule(vm->record);
    const model_kind *looped = call && read.unit ? kind_looped_over(&call->body->rule->body, read.field) : NULL;
    *top = read.unit && !looped ? acting_formation(vm, read.unit) : 0;
    for (word unit = 1; (*top || looped) && unit <= vm->state.cells.items[GAME_UNIT_COUNT]; unit++) {
        const model_kind *kind = unit_kind(vm, unit);
        bool belongs =
            kind && (unit == read.unit || (looped ? kind_takes_on(kind, looped) : unit_is_under(vm, unit, *top)));
        PASS(allocated(!belongs || ARENA_PUSH(memory, out, (asked_fact){unit, read.field})));
    }
    return STATUS_DONE;
}

/* ---- The flags of one condition: `under_fire or bombed or rocketed` ---- */

typedef struct {
    arena *memory;
    asked_fact read;
    fact_list *out;
    bool has_it, failed;
} condition_search;

static bool is_connective(const model_expr *expr) {
    return expr->tag == EXPR_AND || expr->tag == EXPR_OR || expr->tag == EXPR_NOT;
}

static bool add_flag(void *user, const model_expr *expr) {
    condition_search *search = user;
    bool is_own =
        expr->tag == EXPR_FIELD && (search->read.unit ? expr->unit && expr->unit->tag == EXPR_SELF : !expr->unit);
    for (size_t i = 0; is_own && i < search->out->count; i++) {
        is_own = search->out->items[i].field != expr->field;
    }
    if (is_own) {
        search->has_it |= expr->field == search->read.field->first;
        search->failed |= !ARENA_PUSH(search->memory, search->out, (asked_fact){search->read.unit, expr->field});
    }
    return is_connective(expr);
}

static bool try_condition(void *user, const model_expr *expr) {
    condition_search *search = user;
    if (!search->has_it && is_connective(expr)) {
        search->out->count = 0;
        expr_walk(expr, add_flag, search);
    }
    return !search->has_it;
}

status group_by_condition(arena *memory, const machine *vm, asked_fact read, fact_list *out) {
    const trace_entry *call = reading_rule(vm->record);
    condition_search search = {memory, read, out, false, false};
    if (call && (!read.unit || call->unit == read.unit)) {
        rule_walk(call->body->rule, try_condition, &search);
    }
    out->count = search.has_it ? out->count : 0;
    return allocated(!search.failed && (search.has_it || ARENA_PUSH(memory, out, read)));
}
