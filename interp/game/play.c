/* The life of one command: it runs with every write logged, and is then either kept or rolled back. */
#include "interp/game/commands/commands.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_STALE_BYTES = 32 << 20 };

void begin_change(play *move) {
    move->shows = SHOW_ACTION;
    move->changes_game = move->journalled = true;
    move->done = move->played->done + 1;
}

/* ---- What it changed ---- */

static word unit_of_cell(const world *state, size_t cell) {
    return cell < state->game_size ? 0 : (word)((cell - state->game_size) / state->unit_size) + 1;
}

static int compare_units(const void *a, const void *b) {
    return (*(const word *)a > *(const word *)b) - (*(const word *)a < *(const word *)b);
}

typedef struct {
    interner cells;
    LIST(word) values; /* What each held before the command. */
} old_cells;

static status find_touched(play *move, old_cells *old) {
    const world *state = &move->now->vm->state;
    unit_list *touched = &move->touched;
    PASS(allocated(ARENA_PUSH(&move->memory, touched, 0))); /* The dice have moved on, if nothing else has. */
    for (size_t i = 0; i < state->log.count; i++) {
        world_change change = state->log.items[i];
        word unit = unit_of_cell(state, change.cell);
        bool added;
        PASS(allocated(intern(&old->cells, &change.cell, sizeof change.cell, &added) != NOT_INTERNED));
        PASS(allocated(!added || LIST_PUSH(&old->values, change.before)));
        bool differs = added && change.before != state->cells.items[change.cell];
        PASS(allocated(!differs || ARENA_PUSH(&move->memory, touched, unit)));
    }
    qsort(touched->items, touched->count, sizeof *touched->items, compare_units);
    size_t distinct = 1;
    for (size_t i = 1; i < touched->count; i++) {
        touched->items[distinct] = touched->items[i];
        distinct += touched->items[i] != touched->items[distinct - 1];
    }
    touched->count = distinct;
    return STATUS_DONE;
}

static word value_before(const play *move, const old_cells *old, word unit, int32_t slot_index) {
    size_t cell = cell_of(move->now, unit, slot_index);
    int32_t place = intern_find(&old->cells, &cell, sizeof cell);
    return place == NOT_INTERNED || !old->values.items ? value_in(move->now, unit, slot_index)
                                                       : old->values.items[place];
}

static status find_changes_of(play *move, const old_cells *old, word unit) {
    if (is_removed(move->now, unit) || (unit && !value_before(move, old, unit, UNIT_KIND))) {
        return STATUS_DONE;
    }
    const saved_form *form = form_of(move->now, unit);
    PASS(allocated(form));
    for (size_t i = 0; i < form->field_count; i++) {
        const model_field *field = form->slots.items[i].field;
        int32_t slot_index = form->slots.items[i].slot;
        field_change change = {unit, field, value_before(move, old, unit, slot_index),
                               value_in(move->now, unit, slot_index)};
        bool routine = (field->reset != RESET_NEVER && field->reset <= move->resets) || field->role == FIELD_TURN ||
                       field->role == FIELD_BATTLE;
        PASS(allocated(change.before == change.after || routine || ARENA_PUSH(&move->memory, &move->changes, change)));
    }
    return STATUS_DONE;
}

/* Business between battles, such as replacements, takes no check and changes nothing that a battle's end resets. */
static bool begins_battle(const play *move) {
    bool begins = false;
    for (size_t i = 0; move->rule && i < move->changes.count; i++) {
        begins |= move->changes.items[i].field->reset != RESET_NEVER;
    }
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        begins |= entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_REASON;
    }
    return begins;
}

static status find_changes(play *move) {
    old_cells old = {0};
    status result = find_touched(move, &old);
    for (size_t i = 0; result == STATUS_DONE && i < move->touched.count; i++) {
        result = find_changes_of(move, &old, move->touched.items[i]);
    }
    intern_free(&old.cells);
    LIST_FREE(&old.values);
    position *now = move->now;
    now->under_way = move->resets == RESET_EACH_BATTLE ? false : now->under_way || begins_battle(move);
    return result;
}

static status list_dice(play *move) {
    const trace *story = &move->record;
    buffer dice = {0};
    size_t face = 0;
    for (size_t i = 0; i < story->entries.count; i++) {
        const trace_entry *entry = &story->entries.items[i];
        if (entry->tag == TRACE_THROW && !entry->face_count && entry->b) {
            buffer_format(&dice, ",=%" PRId64, entry->a);
        }
        for (; entry->tag == TRACE_THROW && entry->scale && face < entry->first_face + entry->face_count; face++) {
            buffer_format(&dice, ",%s", entry->scale->values.items[story->faces.items[face]].name);
        }
        for (; entry->tag == TRACE_THROW && face < entry->first_face + entry->face_count; face++) {
            buffer_format(&dice, ",%" PRId64, story->faces.items[face]);
        }
    }
    for (; face < story->faces.count; face++) {
        buffer_format(&dice, ",%" PRId64, story->faces.items[face]);
    }
    move->dice = dice.failed ? NULL : arena_format(&move->memory, "%s", buffer_text(&dice) + (dice.length > 0));
    buffer_free(&dice);
    return allocated(move->dice);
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

status carry_out_line(play *move, game *played, const char *typed, problems *found) {
    status shed = shed_old_values(played, found);
    position *now = played->now;
    *move = (play){
        .played = played,
        .now = now,
        .found = found,
        .dice = "",
        .done = played->done,
        .battle = stored_value(now, 0, now->book->rules->battle),
        .turn = stored_value(now, 0, now->book->rules->turn),
        .generator = now->vm->dice.generator,
        .was_under_way = now->under_way,
    };
    now->vm->found = found;
    now->vm->record = &move->record;
    now->vm->state.logging = true;
    PASS(shed);
    PASS(split_command(&move->memory, typed, found, &move->line));
    PASS(attach_player(move));
    status ran = move->line.words.count ? run_command(move) : STATUS_DONE;
    if (ran == STATUS_FAULT) {
        explain_wrong_dice(move);
    }
    PASS(ran);
    PASS(move->line.dice ? dice_finish(&now->vm->dice, found) : STATUS_DONE);
    if (move->journalled && !move->next) {
        PASS(find_changes(move));
        PASS(list_dice(move));
    }
    move->remark_text = buffer_text(&move->remark);
    return allocated(!move->remark.failed && !move->memory.failed);
}

/* ---- Keeping it ---- */

static status keep_step(play *move, const char *said, const record_list *changes) {
    game *played = move->played;
    muster_step step = {
        .number = move->done,
        .command = move->journalled ? move->line.text : NULL,
        .dice = move->dice,
        .said = said,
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
    write_record(now, unit, &text);
    const char *name = arena_format(&move->memory, "%s", record_of(unit).text);
    char **place = name ? records_place(&now->records, name) : NULL;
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
    dice_forget(&vm->dice);
    position_free(move->next);
    trace_free(&move->record);
    intern_free(&move->answered);
    buffer_free(&move->remark);
    arena_free(&move->memory);
}
