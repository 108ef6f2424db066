/* Reads the journal's ledgers into the story of each battle. A line that makes no sense is passed over. */
#include "interp/game/ledger/ledger.h"

#include "interp/game/commands/commands.h"
#include "interp/vm/faces.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    play *move;
    arena *memory;
    battle_story *battle;
    size_t *places; /* By unit, its place in the battle's list plus one. */
} story_reader;

static double number_in(const char *text) {
    word number = 0;
    return whole_number_read(text, &number) ? (double)number : 0;
}

static unit_story *story_of(story_reader *reader, word unit, const char *const *line) {
    battle_story *battle = reader->battle;
    if (!reader->places[unit] && ARENA_PUSH(reader->memory, &battle->units, (unit_story){.unit = unit, .side = ""})) {
        reader->places[unit] = battle->units.count;
    }
    unit_story *story = reader->places[unit] ? &battle->units.items[reader->places[unit] - 1] : NULL;
    if (story) {
        story->name = line[LEDGER_NAME];
        story->side = *line[LEDGER_SIDE] ? line[LEDGER_SIDE] : story->side;
    }
    return story;
}

/* A field that has gone back to where it began is no news. */
static bool add_change(arena *memory, story_fields *fields, story_field change) {
    for (story_field *known = fields->items; fields->count && known < fields->items + fields->count; known++) {
        if (!strcmp(known->label, change.label)) {
            known->to = change.to;
            if (!strcmp(known->from, known->to)) {
                memmove(known, known + 1, (size_t)(fields->items + --fields->count - known) * sizeof *known);
            }
            return true;
        }
    }
    return ARENA_PUSH(memory, fields, change);
}

static bool add_dice(story_reader *reader, const char *side, const char *const *texts) {
    battle_story *battle = reader->battle;
    size_t place = 0;
    while (place < battle->luck.count &&
           !(same_text(battle->luck.items[place].side, side) && same_text(battle->luck.items[place].die, texts[0]))) {
        place++;
    }
    if (place == battle->luck.count &&
        !ARENA_PUSH(reader->memory, &battle->luck, (side_luck){.side = side, .die = texts[0]})) {
        return false;
    }
    side_luck *luck = &battle->luck.items[place];
    double count = number_in(texts[1]);
    luck->count += count;
    luck->total += number_in(texts[2]);
    luck->expected += count * number_in(texts[3]) / LEDGER_SCALE;
    luck->variance += count * number_in(texts[4]) / LEDGER_SCALE;
    return true;
}

static bool add_line(story_reader *reader, const char *const *line, int64_t turn) {
    const char *sort = line[LEDGER_SORT];
    const char *const *texts = line + LEDGER_TEXTS;
    arena *memory = reader->memory;
    word unit = -1;
    if (!strcmp(sort, "dice")) {
        return number_in(texts[1]) <= 0 || add_dice(reader, line[LEDGER_SIDE], texts);
    }
    if (!strcmp(sort, "said")) {
        return ARENA_PUSH(memory, &reader->battle->said, texts[0]);
    }
    if (!whole_number_read(line[LEDGER_UNIT], &unit) || unit < 0 || unit > unit_count(reader->move->now)) {
        return true;
    }
    unit_story *story = story_of(reader, unit, line);
    if (!story) {
        return false;
    }
    story->left |= !strcmp(sort, "left");
    if (!strcmp(sort, "became") && story->tests.count) {
        story->tests.items[story->tests.count - 1].result = texts[1];
    }
    story_field change = {texts[0], texts[1], texts[2]};
    return !strcmp(sort, "test")       ? ARENA_PUSH(memory, &story->tests, (story_test){turn, texts[0], texts[1]})
           : !strcmp(sort, "standing") ? ARENA_PUSH(memory, &story->standing, (story_field){texts[0], NULL, texts[1]})
           : !strcmp(sort, "change")   ? add_change(memory, &story->changes, change)
                                       : strcmp(sort, "lasting") != 0 || add_change(memory, &story->lasting, change);
}

static status add_step(story_reader *reader, const muster_step *step) {
    campaign *story = &reader->move->story;
    if (!reader->battle || reader->battle->number != step->battle) {
        PASS(allocated(ARENA_PUSH(reader->memory, story, (battle_story){.number = step->battle})));
        reader->battle = &story->items[story->count - 1];
        reader->battle->over =
            step->battle < stored_value(reader->move->now, 0, reader->move->now->book->rules->battle);
        memset(reader->places, 0, ((size_t)unit_count(reader->move->now) + 1) * sizeof *reader->places);
    }
    reader->battle->turns = step->turn;
    reader->battle->unrecorded += !step->ledger;
    const char *line[LEDGER_COLUMNS];
    for (const char *at = step->ledger; next_tabbed(reader->memory, &at, line, LEDGER_COLUMNS);) {
        PASS(allocated(add_line(reader, line, step->turn)));
    }
    return STATUS_DONE;
}

/* Steps are in the order of their battles, so the first of one is found by halving. */
static status find_first_step(play *move, int64_t battle, uint64_t *out) {
    *out = unknown_steps(move->played) + 1;
    for (uint64_t end = move->played->done + 1; battle > 1 && *out < end;) {
        uint64_t middle = *out + (end - *out) / 2;
        muster_step step;
        PASS(recall_step(move, middle, false, &step));
        *(step.battle < battle ? out : &end) = middle + (step.battle < battle);
    }
    return STATUS_DONE;
}

static int compare_stories(const void *first, const void *second) {
    const unit_story *a = first;
    const unit_story *b = second;
    int sides = strcmp(a->side, b->side);
    return sides ? sides : ORDER_OF(a->unit, b->unit);
}

static int compare_luck(const void *first, const void *second) {
    const side_luck *a = first;
    const side_luck *b = second;
    int sides = strcmp(a->side, b->side);
    return sides ? sides : strcmp(a->die, b->die);
}

status read_story(play *move, int64_t battle) {
    story_reader reader = {.move = move, .memory = &move->memory};
    uint64_t number;
    PASS(allocated(
        (reader.places = arena_array(&move->memory, (size_t)unit_count(move->now) + 1, sizeof *reader.places))));
    PASS(find_first_step(move, battle, &number));
    for (muster_step step; number <= move->played->done; number++) {
        PASS(recall_step(move, number, false, &step));
        if (!step.command || (battle && step.battle > battle)) {
            break;
        }
        PASS(add_step(&reader, &step));
    }
    /* A battle that nothing has yet happened in is no part of a campaign's story. */
    if (battle ? battle == move->battle
               : !reader.battle || (!reader.battle->over && reader.battle->number == move->battle)) {
        PASS(move->journalled ? STATUS_DONE : write_standing(move));
        PASS(add_step(
            &reader, &(muster_step){.battle = move->battle, .turn = move->turn, .ledger = buffer_text(&move->ledger)}));
    }
    for (battle_story *each = move->story.items; move->story.count && each < move->story.items + move->story.count;
         each++) {
        if (each->units.count) {
            qsort(each->units.items, each->units.count, sizeof *each->units.items, compare_stories);
        }
        if (each->luck.count) {
            qsort(each->luck.items, each->luck.count, sizeof *each->luck.items, compare_luck);
        }
    }
    return allocated(!move->memory.failed);
}

status show_report(play *move) {
    move->line.next += word_is(peek_word(&move->line), "battle");
    const command_word *typed = next_word(&move->line);
    word battle = 0;
    if (typed && !word_is(typed, "all") &&
        !(whole_number_read(typed->text, &battle) && battle >= 1 && battle <= move->battle)) {
        const char *wanted =
            arena_format(&move->memory, "which battle? Give its number, which is at most %" PRId64, move->battle);
        return wanted ? refuse_usage(move, wanted) : STATUS_NO_MEMORY;
    }
    PASS(expect_end(move));
    move->shows = SHOW_REPORT;
    return read_story(move, battle);
}
