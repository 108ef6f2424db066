/* The commands that run the rules: events, take, odds, resolve and end. */
#include "interp/game/commands/commands.h"

#include "interp/game/ledger/ledger.h"
#include "interp/question/sweep.h"

#include <inttypes.h>

static const rule_entries *entries_for(const play *move) {
    return &move->now->book->code->entries.rules[move->rule->index];
}

/* Reads the inputs, sets those that are fields, and gives the unit and then each parameter. */
static status prepare_call(play *move, word **out) {
    const model_rule *rule = move->rule;
    given_list given = {0};
    word *arguments = arena_array(&move->memory, rule->parameter_count + 1, sizeof *arguments);
    PASS(allocated(arguments));
    PASS(read_inputs(move, rule, kind_of(move->now, move->unit), &given));
    bool any = false;
    PASS(set_given(move, move->unit, given.items, given.count, &any));
    PASS(any && move->changes_game ? let_triggers_look(move) : STATUS_DONE);
    *out = arguments;
    arguments[0] = move->unit;
    return run_as_status(
        setup_arguments(move->now->vm, rule, move->unit, given.items, given.count, arguments + !rule->owner));
}

/* A unit may be left out of a command, since the rule may do without. If it cannot, the mistake is the player's. */
static status run_rule(play *move, int32_t entry, const word *arguments) {
    move->running = true;
    status result = run_entry(move->now, entry, arguments);
    problems *found = move->found;
    for (size_t i = 0; result == STATUS_FAULT && found->found.count && i < move->rule->parameter_count; i++) {
        const model_local *parameter = &move->rule->locals.items[i];
        if (parameter->type.tag == TYPE_UNIT && !arguments[1 + i] && latest_points_at(found, parameter->name)) {
            problems_free(found);
            problem_error(found, NOWHERE, "\"%s\" needs a unit for \"%s\"", move->rule->name, parameter->name);
            problem_advice(found, "add it to the command: %s=NAME", parameter->name);
        }
    }
    return result;
}

static bool starts_with_game_event(play *move) {
    return rule_called(move->now->book->rules, NULL, peek_word(&move->line)->text, true) &&
           (move->line.words.count == 1 || !names_unit(move));
}

static bool has_event(play *move) {
    const command_word *name = peek_word(&move->line);
    const model_rule *event =
        name ? rule_called(move->now->book->rules, kind_of(move->now, move->unit), name->text, true) : NULL;
    return event && (event->owner || !move->unit);
}

static status raise_for_one(play *move) {
    word *arguments;
    PASS(read_rule(move, move->unit, true, &move->rule));
    PASS(prepare_call(move, &arguments));
    move->asking.event = move->rule;
    move->asking.arguments = arguments;
    return run_rule(move, entries_for(move)->raise, arguments);
}

status raise_event(play *move) {
    PASS(starts_with_game_event(move) ? STATUS_DONE : read_units(move));
    begin_change(move);
    return for_each_unit(move, raise_for_one, has_event);
}

static status take_for_one(play *move) {
    word *arguments;
    PASS(read_check(move));
    if (entries_for(move)->take == NO_FUNCTION) {
        problem_error(move->found, NOWHERE, "\"%s\" is not a check that can be taken", move->rule->name);
        problem_advice(move->found, "help, which lists those that can");
        return STATUS_FAULT;
    }
    PASS(prepare_call(move, &arguments));
    return run_rule(move, entries_for(move)->take, arguments);
}

status take_check(play *move) {
    PASS(read_takers(move));
    begin_change(move);
    return for_each_unit(move, take_for_one, has_check);
}

/* Any fields that it sets are rolled back, so that `odds Alpha morale in_cover` asks "what if?". */
status show_odds(play *move) {
    word *arguments;
    move->shows = SHOW_ODDS;
    interview_stop(&move->asking);
    if (move->line.dice || move->line.choices) {
        return refuse_usage(move, "odds cover every throw and follow the usual choices, so neither can be given");
    }
    PASS(read_takers(move));
    PASS(move->units.count > 1 ? refuse_usage(move, "odds are for one unit at a time") : STATUS_DONE);
    if (has_event(move)) {
        move->shows = SHOW_EVENT_ODDS;
        PASS(read_rule(move, move->unit, true, &move->rule));
        PASS(prepare_call(move, &arguments));
        return work_out_event(move, arguments);
    }
    PASS(read_check(move));
    PASS(prepare_call(move, &arguments));
    return work_out_check(move, arguments);
}

status resolve_checks(play *move) {
    PASS(expect_end(move));
    PASS(run_entry(move->now, move->now->book->code->entries.resolve, NULL));
    /* With nothing due there is nothing to undo. */
    if (move->now->vm->state.log.count) {
        begin_change(move);
    } else {
        move->shows = SHOW_ACTION;
    }
    return STATUS_DONE;
}

static size_t count_said(const trace *record) {
    size_t count = 0;
    for (size_t i = 0; i < record->entries.count; i++) {
        count += record->entries.items[i].tag == TRACE_SAY;
    }
    return count;
}

status end_period(play *move) {
    const entry_points *entries = &move->now->book->code->entries;
    const command_word *period = next_word(&move->line);
    bool battle = word_is(period, "battle");
    if (!battle && !word_is(period, "turn")) {
        return refuse_usage(move, "end the turn, or the battle?");
    }
    PASS(expect_end(move));
    begin_change(move);
    if (!battle) {
        return run_entry(move->now, entries->end_turn, NULL);
    }
    move->resets = RESET_EACH_BATTLE;
    PASS(run_entry(move->now, entries->resolve, NULL));
    PASS(write_standing(move));
    move->said_in_battle = count_said(&move->record);
    PASS(run_entry(move->now, entries->end_battle, NULL));
    buffer_format(&move->remark, "Battle %" PRId64 " is over. Next is battle %" PRId64 ".\n", move->battle,
                  move->battle + 1);
    return STATUS_DONE;
}
