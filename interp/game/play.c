/* The life of one command: it runs with every write logged, and is then either kept or rolled back. */
#include "interp/game/commands/commands.h"

#include "interp/game/ledger/ledger.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_STALE_BYTES = 32 << 20 };

void begin_change(play *move) {
    move->shows = SHOW_ACTION;
    move->changes_game = move->journalled = true;
    move->done = move->played->done + 1;
}

/* ---- Running it ---- */

/* A machine never forgets a text or a roll, so in a long session it is now and then made afresh from the records. */
static status shed_old_values(game *played, problems *found) {
    if (intern_memory(&played->now->vm->values.kept) < played->settled_bytes + MOST_STALE_BYTES) {
        return STATUS_DONE;
    }
    record_store copy = {0};
    position *fresh;
    if (!records_copy(&played->now->records, &copy)) {
        records_free(&copy);
        return STATUS_NO_MEMORY;
    }
    PASS(position_open(&copy, played->now->book, buffer_text(&played->name), found, &fresh));
    position_free(played->now);
    played->now = fresh;
    played->settled_bytes = intern_memory(&fresh->vm->values.kept);
    return STATUS_DONE;
}

/* An event may have asked for the turn to end. */
static status run_to_the_end(play *move) {
    const position *now = move->now;
    PASS(run_command(move));
    if (!move->journalled || move->next) {
        return STATUS_DONE;
    }
    PASS(run_entry(move->now, now->book->code->entries.finish, NULL));
    PASS(welcome_newcomers(move));
    word turn = stored_value(now, 0, now->book->rules->turn);
    if (move->resets == RESET_NEVER && turn != move->turn) {
        move->resets = RESET_EACH_TURN;
        buffer_format(&move->remark, "Turn %" PRId64 " begins.\n", turn);
    }
    return STATUS_DONE;
}

static status take_stock(play *move) {
    PASS(find_changes(move));
    PASS(find_orders(move));
    PASS(list_dice(move));
    PASS(write_ledger(move));
    if (move->rule && move->rule->tag == RULE_EVENT) {
        explain_no_effect(move);
    }
    return move->resets == RESET_EACH_BATTLE ? read_story(move, move->battle) : STATUS_DONE;
}

static bool choose_is_free(const play *move) {
    const model *rules = move->now->book->rules;
    word match;
    size_t units = 0;
    for (size_t i = 1; i < move->line.words.count; i++) {
        if (word_is(&move->line.words.items[i], "choose")) {
            return !means_something(rules, "choose") &&
                   units_starting(move->now, "choose", &match, 1, &units) == STATUS_DONE && !units;
        }
    }
    return false;
}

status carry_out_line(play *move, game *played, const char *typed, dialogue *talk, problems *found) {
    status shed = shed_old_values(played, found);
    position *now = played->now;
    *move = (play){
        .played = played,
        .now = now,
        .found = found,
        .dice = "",
        .answers = "",
        .done = played->done,
        .battle = stored_value(now, 0, now->book->rules->battle),
        .turn = stored_value(now, 0, now->book->rules->turn),
        .units_before = unit_count(now),
        .generator = now->vm->dice.generator,
        .was_under_way = now->under_way,
    };
    now->vm->found = found;
    now->vm->record = &move->record;
    now->vm->state.logging = true;
    PASS(shed);
    PASS(split_command(&move->memory, typed, found, &move->line));
    PASS(split_off_endings(&move->memory, &move->line, choose_is_free(move)));
    PASS(attach_player(move, talk));
    status ran = move->line.words.count ? run_to_the_end(move) : STATUS_DONE;
    if (ran == STATUS_FAULT) {
        explain_wrong_dice(move);
    }
    PASS(ran == STATUS_CANCELLED ? find_changes(move)
                                 : STATUS_DONE); /* So the steps so far read as they will at the end. */
    PASS(interview_finish(&move->asking, ran));
    PASS(move->journalled && !move->next ? take_stock(move) : STATUS_DONE);
    move->remark_text = buffer_text(&move->remark);
    move->answers = buffer_text(&move->asking.answers);
    return allocated(!move->remark.failed && !move->ledger.failed && !move->memory.failed && !found->memory.failed);
}

/* ---- Keeping it ---- */

static status keep_step(play *move, const char *said, const record_list *changes) {
    game *played = move->played;
    muster_step step = {
        .number = move->done,
        .command = move->journalled ? move->line.text : NULL,
        .dice = move->dice,
        .said = said,
        .answers = *move->answers ? move->answers : NULL,
        .ledger = buffer_text(&move->ledger),
        .battle = move->battle,
        .turn = move->turn,
        .changes = changes->items,
        .change_count = changes->count,
    };
    if (!played->host.keep) {
        return allocated(!step.command || journal_add(&played->steps, &step));
    }
    move->host_failed = !played->host.keep(played->host.user, &step);
    return move->host_failed ? STATUS_FAULT : STATUS_DONE;
}

static status keep_next_position(play *move, const char *said) {
    record_list changes = {0};
    PASS(allocated(records_compare(&move->memory, &move->now->records, &move->next->records, &changes)));
    PASS(keep_step(move, said, &changes));
    position *old = move->now;
    move->now = move->played->now = move->next;
    move->next = old;
    move->played->settled_bytes = intern_memory(&move->now->vm->values.kept);
    return STATUS_DONE;
}

/* Adds the unit's record if it has changed. All the memory that the store will need is found now. */
static status rewrite_record(play *move, word unit, record_list *changes) {
    position *now = move->now;
    buffer text = {0};
    const char *name = arena_string(&move->memory, record_of(unit).text);
    char **place = name ? records_place(&now->records, name) : NULL;
    write_record(now, unit, &text);
    if (place && !is_removed(now, unit)) {
        const char *said = move->orders ? move->orders[unit] : NULL;
        write_orders(*place, said ? &(unit_orders){move->battle, move->turn, said} : NULL, &text);
    }
    bool written = place && !text.failed && (!unit || is_removed(now, unit) || index_name(now, unit));
    bool changed = written && !same_text(*place, buffer_text(&text));
    if (changed && ARENA_PUSH(&move->memory, changes, (muster_record){name, text.bytes, *place})) {
        return STATUS_DONE;
    }
    buffer_free(&text);
    return allocated(written && !changed);
}

static status keep_touched(play *move, const char *said) {
    record_list changes = {0};
    status result = STATUS_DONE;
    sort_units(&move->touched);
    for (size_t i = 0; result == STATUS_DONE && i < move->touched.count; i++) {
        result = rewrite_record(move, move->touched.items[i], &changes);
    }
    result = result == STATUS_DONE ? keep_step(move, said, &changes) : result;
    for (size_t i = 0; i < changes.count; i++) {
        const muster_record *change = &changes.items[i];
        free((char *)(result == STATUS_DONE ? change->before : change->text));
        if (result == STATUS_DONE) {
            records_replace(&move->now->records, change->name, (char *)change->text);
        }
    }
    return result;
}

status play_keep(play *move, const char *said) {
    if (move->changes_game) {
        PASS(move->next ? keep_next_position(move, said) : keep_touched(move, said));
        move->played->done = move->done;
        move->kept = true;
    }
    return STATUS_DONE;
}

void play_finish(play *move) {
    machine *vm = move->now->vm;
    if (!move->kept) {
        world_roll_back(&vm->state, 0);
        vm->dice.generator = move->generator;
        move->now->under_way = move->was_under_way;
    }
    vm->state.log.count = 0;
    vm->record = NULL;
    vm->found = NULL;
    interview_free(&move->asking);
    position_free(move->next);
    cases_free(move->odds);
    for (size_t i = 0; i < move->event_odds.count; i++) {
        cases_free(move->event_odds.items[i].odds);
    }
    trace_free(&move->record);
    buffer_free(&move->ledger);
    buffer_free(&move->remark);
    arena_free(&move->memory);
}
