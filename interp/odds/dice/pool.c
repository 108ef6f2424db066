#include "interp/odds/dice/pool.h"

#include "lang/base/roll.h"

#include <string.h>

enum { POOL_HEADER = 3, PART_WORDS = 2, FEW_PARTS = 16 };

bool pool_start(odds_engine *engine, pool *out) {
    *out = (pool){.space = borrow(engine, POOL_HEADER + FEW_PARTS * PART_WORDS)};
    if (out->space) {
        out->parts = (pool_part *)(out->space->words.items + POOL_HEADER);
    }
    return out->space != NULL;
}

static bool add_part(odds_engine *engine, pool *dice, pool_part part) {
    if (dice->count && dice->parts[dice->count - 1].faces == part.faces) {
        dice->parts[dice->count - 1].count += part.count;
        return true;
    }
    if (!allocated(engine, LIST_RESERVE(&dice->space->words, POOL_HEADER + (dice->count + 1) * PART_WORDS))) {
        return false;
    }
    dice->parts = (pool_part *)(dice->space->words.items + POOL_HEADER);
    dice->parts[dice->count++] = part;
    return true;
}

bool pool_add(odds_engine *engine, pool *dice, const distribution *faces, word count) {
    return faces && (count == 0 || add_part(engine, dice, (pool_part){faces->id, count}));
}

static bool pool_add_roll(odds_engine *engine, pool *dice, word roll) {
    if (is_pool(roll)) {
        int32_t number = (int32_t)(FIRST_POOL - roll);
        const word *words = intern_key(&engine->pools, number);
        size_t length = intern_length(&engine->pools, number) / sizeof *words;
        dice->keep = words[0];
        dice->counts = words[1] ? engine->distributions.items[words[1] - 1] : NULL;
        dice->deck = words[2] ? engine->code->rules->dice.items[words[2] - 1] : NULL;
        for (size_t i = POOL_HEADER; i < length; i += PART_WORDS) {
            add_part(engine, dice, (pool_part){words[i], words[i + 1]});
        }
        return spend(engine, length);
    }
    const value_store *store = &engine->vm->values;
    size_t size = roll_size(store, roll);
    for (size_t first = 0, end = 0; first < size && engine_ok(engine); first = end) {
        word face = roll_face(store, roll, first);
        while (end < size && roll_face(store, roll, end) == face) {
            end++;
        }
        pool_add(engine, dice, distribution_certain(engine, face), (word)(end - first));
    }
    return spend(engine, 1 + size);
}

bool pool_open(odds_engine *engine, word roll, pool *out) {
    return pool_start(engine, out) && pool_add_roll(engine, out, roll);
}

void pool_tidy(pool *dice) {
    qsort(dice->parts, dice->count, sizeof *dice->parts, by_first_word);
    size_t count = 0;
    for (size_t i = 0; i < dice->count; i++) {
        if (count && dice->parts[count - 1].faces == dice->parts[i].faces) {
            dice->parts[count - 1].count += dice->parts[i].count;
        } else {
            dice->parts[count++] = dice->parts[i];
        }
    }
    dice->count = count;
}

word pool_size(const pool *dice) {
    word size = 0;
    for (size_t i = 0; i < dice->count; i++) {
        size += dice->parts[i].count;
    }
    return size;
}

static word end_face(const distribution *faces, bool highest) {
    return faces->cells[highest ? faces->rows - 1 : 0];
}

bool pool_stand_in(odds_engine *engine, const pool *dice, bool highest, word *out) {
    word size = pool_size(dice);
    scratch *space = spend(engine, 6 + 2 * (uint64_t)size) ? borrow(engine, (size_t)size) : NULL;
    if (!space) {
        return false;
    }
    word greatest = -LARGEST_NUMBER;
    word least_tail = LARGEST_NUMBER;
    for (size_t i = 0; i < dice->count; i++) {
        word face = end_face(faces_of(engine, dice->parts[i]), highest);
        if (is_known(face)) {
            greatest = face > greatest ? face : greatest;
        } else if (tail_end(face) < least_tail) {
            least_tail = tail_end(face);
        }
        for (word copy = 0; copy < dice->parts[i].count; copy++) {
            space->words.items[space->words.count++] = face;
        }
    }
    value_status made = roll_make(&engine->vm->values, space->words.items, (size_t)size, out);
    give_back(engine, space);
    if (made != VALUE_OK) {
        return engine_fail(engine, made == VALUE_NO_MEMORY ? RUN_NO_MEMORY : RUN_OVER_BUDGET);
    }
    return greatest <= least_tail;
}

static bool is_plain(const odds_engine *engine, const pool *dice) {
    for (size_t i = 0; i < dice->count; i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        if (faces->rows > 1 || !is_known(faces->cells[0])) {
            return false;
        }
    }
    return dice->keep == 0 && !dice->counts;
}

word pool_word(odds_engine *engine, const pool *dice) {
    word roll = 0;
    if (!engine_ok(engine) || is_plain(engine, dice)) {
        pool_stand_in(engine, dice, true, &roll);
        return roll;
    }
    scratch *space = borrow(engine, POOL_HEADER + dice->count * PART_WORDS);
    if (!space || !spend(engine, 10 + 4 * dice->count)) {
        return 0;
    }
    word *words = space->words.items;
    words[0] = dice->keep;
    words[1] = dice->counts ? dice->counts->id + 1 : 0;
    words[2] = dice->deck ? (word)dice->deck->index + 1 : 0;
    pool tidy = {.count = dice->count, .parts = (pool_part *)(words + POOL_HEADER)};
    memcpy(tidy.parts, dice->parts, dice->count * sizeof *dice->parts);
    pool_tidy(&tidy);
    int32_t number = intern(&engine->pools, words, (POOL_HEADER + tidy.count * PART_WORDS) * sizeof *words, NULL);
    give_back(engine, space);
    return allocated(engine, number != NOT_INTERNED) ? FIRST_POOL - number : 0;
}

word pool_together(odds_engine *engine, word roll, word other) {
    pool dice;
    if (!pool_open(engine, roll, &dice) || !pool_add_roll(engine, &dice, other)) {
        return 0;
    }
    if (pool_size(&dice) > MOST_DICE) {
        engine_error(engine, "a roll can have at most %d dice", MOST_DICE);
    }
    word both = pool_word(engine, &dice);
    give_back(engine, dice.space);
    return both;
}

word pool_from_stand_in(odds_engine *engine, word roll) {
    return pool_together(engine, roll, 0);
}

bool pool_is_exposed(const odds_engine *engine, const pool *dice, word wanted) {
    bool highest = wanted > 0;
    bool hidden = false;
    word edge = 0; /* The furthest that an unknown die can go. */
    for (size_t i = 0; i < dice->count; i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        word face = end_face(faces, highest);
        if (faces->rows > 1 && (!hidden || (highest ? face > edge : face < edge))) {
            hidden = true;
            edge = face;
        }
    }
    word known = 0;
    for (size_t i = 0; i < dice->count; i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        if (faces->rows == 1 && (highest ? faces->cells[0] >= edge : faces->cells[0] <= edge)) {
            known += dice->parts[i].count;
        }
    }
    return !hidden || known >= (highest ? wanted : -wanted);
}
