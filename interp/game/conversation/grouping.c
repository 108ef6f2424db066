/* Which facts are asked together with one that the rules have just read, so that a player is not asked a dozen
 * questions in a row. The rules that are under way are rehearsed from their start, with every fact as it stands, to see
 * what else they read. When a company halts and reads `in_cover` of one platoon, that finds the other platoons that
 * will obey. It is only a guess: anything missed is asked when it is reached. */
#include "interp/game/conversation/interview.h"

#include "interp/game/rehearsal.h"
#include "interp/game/saved/rulebook.h"

static bool is_at_end_of_period(const model *rules, const model_rule *rule) {
    return rule->tag == RULE_AFTER && (rule->subject == rules->turn_ends || rule->subject == rules->battle_ends);
}

/* What a later check will need is asked when its turn comes. */
static run_status stop_at_check(void *user, const model_rule *check, const asked_fact *facts, size_t count) {
    (void)user, (void)check, (void)facts, (void)count;
    return RUN_CANCELLED;
}

/* Only the command's own event has its real arguments. Any other rule is tried with its defaults. */
static status rehearse(fact_watch *watch, const function *body, word unit) {
    const interview *asking = watch->asking;
    const model_rule *rule = body->rule;
    machine *vm = watch->vm;
    word *arguments = arena_array(watch->memory, rule->parameter_count + 1, sizeof *arguments);
    bool is_commanded = asking->event && asking->event->family == rule->family && rule->tag == RULE_EVENT;
    size_t writes = vm->state.log.count;
    PASS(allocated(arguments));
    run_status ran = is_commanded ? RUN_DONE : setup_arguments(vm, rule, unit, NULL, 0, arguments);
    for (size_t i = 0; is_commanded && i < rule->parameter_count + !!rule->owner; i++) {
        arguments[i] = i || !rule->owner ? asking->arguments[i + !rule->owner] : unit;
    }
    ran = ran == RUN_DONE ? machine_call(vm, (int32_t)(body - vm->code->functions.items), arguments, NULL) : ran;
    world_roll_back(&vm->state, writes);
    return allocated(ran != RUN_NO_MEMORY);
}

/* A block at the end of a turn will be run for each later unit too. */
static status rehearse_for_the_rest(fact_watch *watch, const trace_entry *call) {
    const machine *vm = watch->vm;
    const model_rule *rule = call->body->rule;
    for (word unit = call->unit + 1; rule->owner && unit <= vm->state.cells.items[GAME_UNIT_COUNT]; unit++) {
        const model_kind *kind = unit_kind(vm, unit);
        PASS(kind && kind_takes_on(kind, rule->owner) ? rehearse(watch, call->body, unit) : STATUS_DONE);
    }
    return STATUS_DONE;
}

/* From the rule that reads the fact outwards, as far as the block that is acting on a result. */
static status rehearse_open_calls(fact_watch *watch, const trace *record, word *whose) {
    for (const trace_entry *call = NULL; (call = open_call(record, call));) {
        const model_rule *rule = call->body->rule;
        if (!rule || !(rule->tag == RULE_EVENT || rule->tag == RULE_RESULT || rule->tag == RULE_AFTER ||
                       rule->tag == RULE_BEFORE || rule->tag == RULE_CHECK)) {
            continue;
        }
        PASS(rehearse(watch, call->body, call->unit));
        *whose = call->unit;
        if (is_at_end_of_period(watch->vm->code->rules, rule)) {
            *whose = 0;
            return rehearse_for_the_rest(watch, call);
        }
        if (rule->tag == RULE_RESULT || (rule->tag == RULE_AFTER && rule->subject->tag != RULE_EVENT)) {
            break;
        }
    }
    return STATUS_DONE;
}

status foresee_facts(arena *memory, const interview *asking, asked_fact read, word *whose, fact_list *out) {
    machine *vm = asking->vm;
    const trace *record = vm->record;
    fact_watch watch = {.memory = memory, .vm = vm, .asking = asking, .facts = out};
    rehearsal trial;
    rehearsal_begin(&trial, vm);
    vm->ask = note_fact;
    vm->checklist = stop_at_check;
    vm->ask_user = &watch;
    *whose = 0;
    status result = run_as_status(note_fact(&watch, read.unit, read.field));
    result = result == STATUS_DONE && out->count ? rehearse_open_calls(&watch, record, whose) : result;
    rehearsal_end(&trial);
    intern_free(&watch.cells);
    return result;
}
