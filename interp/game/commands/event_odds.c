/* The odds of an event: what it might make of each field, with the checks that it sets off. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    play *move;
    word doomed;   /* The latest unit that may be removed. That is found before any of its fields. */
    mpq_t removal; /* Its chance. */
    bool removal_is_exact;
} event_work;

static status add_odds(play *move, field_odds next, model_type type, word now, odds_engine *engine,
                       const odds_answer *answer) {
    const char *name =
        next.unit ? arena_format(&move->memory, "%s.%s", unit_name(move->now->vm, next.unit), next.name) : next.name;
    next.now = name_value(&move->memory, &move->now->vm->values, type, now);
    PASS(allocated(!move->memory.failed && ARENA_PUSH(&move->memory, &move->event_odds, next)));
    case_table *table = table_of_odds(move, name, next.unit, next.label, type, engine, answer);
    move->event_odds.items[move->event_odds.count - 1].odds = table;
    return allocated(table);
}

/* A table of odds holds no units, so they become their names. */
static status as_name(play *move, word unit, word *out) {
    word newcomer = unit - unit_count(move->now);
    const char *name = newcomer > 0 ? arena_format(&move->memory, "new unit %" PRId64, newcomer)
                       : unit       ? unit_name(move->now->vm, unit)
                                    : "none";
    return allocated(name && store_keep(&move->now->vm->values, name, strlen(name), out) == VALUE_OK);
}

static status add_field_odds(play *move, word unit, const model_field *field, odds_engine *engine, odds_answer answer) {
    model_type type = field->type;
    word now = stored_value(move->now, unit, field);
    if (type.tag == TYPE_UNIT) {
        word *names = arena_array(&move->memory, answer.count + 1, sizeof *names);
        PASS(names ? as_name(move, now, &now) : STATUS_NO_MEMORY);
        for (size_t i = 0; i < answer.count; i++) {
            PASS(as_name(move, answer.values[i], &names[i]));
        }
        answer.values = names;
        type = (model_type){.tag = TYPE_TEXT};
    }
    field_odds next = {.unit = unit, .field = field, .name = field->name, .label = field->label};
    return add_odds(move, next, type, now, engine, &answer);
}

/* ---- A unit that may be removed ---- */

static bool is_exact(const odds_answer *answer) {
    return !answer->bounded && !mpz_sgn(answer->left_over) && !mpz_sgn(answer->never_ends);
}

/* `answer` is of its kind, which is 0 once it has been removed and otherwise never changes. */
static status add_removal_odds(event_work *work, word unit, odds_answer answer) {
    word stays[2] = {0};
    work->doomed = unit;
    work->removal_is_exact = is_exact(&answer);
    mpq_set_ui(work->removal, 0, 1);
    for (size_t i = 0; i < answer.count && i < COUNT_OF(stays); i++) {
        stays[i] = answer.values[i] != 0;
        if (!stays[i]) {
            odds_reduce(work->move->now->odds, answer.weights[i], work->removal);
        }
    }
    answer.values = stays;
    answer.mean = answer.variance = (odds_figure){0};
    field_odds next = {.unit = unit, .name = "in play", .label = "Still in the game"};
    return add_odds(work->move, next, (model_type){.tag = TYPE_FLAG}, true, work->move->now->odds, &answer);
}

/* A removed unit's fields are all 0, so the odds given that it stays are found by taking the chance of removal from the
 * outcome 0, and scaling up. With removal at 1/3, {0: 1/2, 2: 1/2} becomes {0: 1/4, 2: 3/4}. */
static status add_survivor_odds(event_work *work, const model_field *field, odds_answer answer) {
    play *move = work->move;
    word now = stored_value(move->now, work->doomed, field);
    mpz_t *weights = arena_array(&move->memory, answer.count + 1, sizeof *weights); /* The last is their sum. */
    bool can_change = false;
    mpq_t mean;
    PASS(allocated(weights));
    mpz_init(weights[answer.count]);
    for (size_t i = 0; i < answer.count; i++) {
        mpz_init(weights[i]);
        mpz_mul(weights[i], answer.weights[i], mpq_denref(work->removal));
        if (!answer.values[i]) {
            mpz_submul(weights[i], answer.denominator, mpq_numref(work->removal));
        }
        mpz_add(weights[answer.count], weights[answer.count], weights[i]);
        can_change |= mpz_sgn(weights[i]) && answer.values[i] != now;
    }
    mpq_init(mean);
    if (can_change && answer.mean.value) {
        mpq_set_ui(mean, 1, 1);
        mpq_sub(mean, mean, work->removal);
        mpq_div(mean, answer.mean.value, mean);
        answer.mean.value = mean;
    }
    answer.variance = (odds_figure){0};
    answer.weights = (const mpz_t *)weights;
    answer.denominator = weights[answer.count];
    status result = can_change ? add_field_odds(move, work->doomed, field, NULL, answer) : STATUS_DONE;
    mpq_clear(mean);
    for (size_t i = 0; i <= answer.count; i++) {
        mpz_clear(weights[i]);
    }
    return result;
}

/* ---- The whole ---- */

static status take_cell(void *user, size_t cell, const odds_answer *answer) {
    event_work *work = user;
    position *now = work->move->now;
    word unit = unit_of_cell(now, cell);
    const saved_form *form = form_of(now, unit);
    const model_field *field = NULL;
    PASS(allocated(form));
    if (unit && cell == cell_of(now, unit, UNIT_KIND)) {
        return add_removal_odds(work, unit, *answer);
    }
    for (size_t i = 0; i < form->field_count; i++) {
        field = cell_of(now, unit, form->slots.items[i].slot) == cell ? form->slots.items[i].field : field;
    }
    if (field && unit && unit == work->doomed) {
        return work->removal_is_exact && is_exact(answer) ? add_survivor_odds(work, field, *answer) : STATUS_DONE;
    }
    return field ? add_field_odds(work->move, unit, field, now->odds, *answer) : STATUS_DONE;
}

/* What is due already is not this event's doing. It is put back with all else when the command ends. */
static status set_aside_due(play *move) {
    due_list due = {0};
    PASS(list_due(&move->memory, move->now, &due));
    for (size_t i = 0; i < due.count; i++) {
        bool was_due;
        PASS(cancel_check(move->now, due.items[i].unit, due.items[i].check, &was_due));
    }
    buffer_put(&move->remark, due.count ? "This leaves out the checks that are due already.\n" : "");
    return STATUS_DONE;
}

status work_out_event(play *move, const word *arguments) {
    const entry_points *entries = &move->now->book->code->entries;
    const int32_t after[] = {entries->finish, entries->resolve, entries->finish};
    bool finishes = entries->finish != NO_FUNCTION;
    event_work work = {.move = move};
    PASS(set_aside_due(move));
    mpq_init(work.removal);
    status result = odds_of_changes(move->now->odds, entries->rules[move->rule->index].raise, arguments,
                                    finishes ? after : &entries->resolve,
                                    finishes ? COUNT_OF(after) : entries->resolve != NO_FUNCTION, take_cell, &work);
    mpq_clear(work.removal);
    buffer_put(&move->remark, work.doomed ? "The odds of a unit's fields are those if it is still in play.\n" : "");
    return result;
}
