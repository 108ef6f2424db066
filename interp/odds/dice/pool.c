#include "interp/odds/dice/pool.h"

#include "lang/base/roll.h"

#include <string.h>

enum { POOL_HEADER = 2, PART_WORDS = sizeof(pool_part) / sizeof(word), FEW_PARTS = 16 };

bool pool_start(odds_engine *engine, pool *out) {
    *out = (pool){.space = borrow(engine, POOL_HEADER + FEW_PARTS * PART_WORDS)};
    if (out->space) {
        out->parts = (pool_part *)(out->space->words.items + POOL_HEADER);
    }
    return out->space != NULL;
}

static bool are_alike(pool_part a, pool_part b) {
    return a.faces == b.faces && a.batch == b.batch && !a.drawn && !b.drawn;
}

bool pool_add_part(odds_engine *engine, pool *dice, pool_part part) {
    const distribution *faces = faces_of(engine, part);
    part.drawn = part.drawn && part.count > 1 && faces->rows > 1;
    if (faces->width == 1 && distribution_is_certain(faces) && faces->denominator != DENOMINATOR_ONE) {
        faces = distribution_certain(engine, faces->cells[0]);
        part.faces = faces ? faces->id : part.faces;
    }
    if (part.count && dice->count && are_alike(dice->parts[dice->count - 1], part)) {
        dice->parts[dice->count - 1].count += part.count;
    } else if (part.count &&
               allocated(engine, LIST_RESERVE(&dice->space->words, POOL_HEADER + (dice->count + 1) * PART_WORDS))) {
        dice->parts = (pool_part *)(dice->space->words.items + POOL_HEADER);
        dice->parts[dice->count++] = part;
    }
    return engine_ok(engine);
}

bool pool_add(odds_engine *engine, pool *dice, const distribution *faces, word count) {
    return faces && pool_add_part(engine, dice, (pool_part){.faces = faces->id, .count = count});
}

/* If the order of its dice is `wanted`, its batches follow those that are there already. */
static bool add_roll(odds_engine *engine, pool *dice, word roll, bool wanted) {
    word batch = dice->count ? dice->parts[dice->count - 1].batch : 0;
    if (is_pool(roll)) {
        int32_t number = (int32_t)(FIRST_POOL - roll);
        const word *words = intern_key(&engine->pools, number);
        size_t length = intern_length(&engine->pools, number) / sizeof *words;
        dice->keep = words[0];
        dice->counts = words[1] ? engine->distributions.items[words[1] - 1] : NULL;
        for (size_t i = POOL_HEADER; i < length; i += PART_WORDS) {
            pool_part part = *(const pool_part *)(words + i);
            part.batch = wanted ? batch + 1 + part.batch : part.batch;
            pool_add_part(engine, dice, part);
        }
        return spend(engine, length);
    }
    const value_store *store = &engine->vm->values;
    size_t size = roll_size(store, roll);
    wanted = wanted || roll_is_ordered(store, roll);
    for (size_t first = 0, end = 0; first < size && engine_ok(engine); first = end) {
        word face = roll_fallen(store, roll, first);
        while (end < size && roll_fallen(store, roll, end) == face) {
            end++;
        }
        const distribution *certain = distribution_certain(engine, face);
        if (certain) {
            pool_add_part(engine, dice, (pool_part){certain->id, (word)(end - first), false, wanted ? ++batch : 0});
        }
    }
    return spend(engine, 1 + size);
}

bool pool_open(odds_engine *engine, word roll, pool *out) {
    return pool_start(engine, out) && add_roll(engine, out, roll, false);
}

static int by_batch_and_faces(const void *a, const void *b) {
    const pool_part *left = a;
    const pool_part *right = b;
    const word differences[] = {left->batch - right->batch, left->faces - right->faces, left->drawn - right->drawn,
                                left->count - right->count};
    size_t first = 0;
    while (first + 1 < COUNT_OF(differences) && !differences[first]) {
        first++;
    }
    return (differences[first] > 0) - (differences[first] < 0);
}

void pool_tidy(pool *dice) {
    qsort(dice->parts, dice->count, sizeof *dice->parts, by_batch_and_faces);
    size_t count = 0;
    word batch = 0;
    for (size_t i = 0; i < dice->count; i++) {
        pool_part part = dice->parts[i];
        bool follows = part.batch != batch;
        batch = part.batch;
        part.batch = (count ? dice->parts[count - 1].batch : 0) + follows;
        if (count && are_alike(dice->parts[count - 1], part)) {
            dice->parts[count - 1].count += part.count;
        } else {
            dice->parts[count++] = part;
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

bool pool_is_hidden(const odds_engine *engine, const pool *dice) {
    bool hidden = dice->counts != NULL;
    for (size_t i = 0; i < dice->count; i++) {
        hidden = hidden || faces_of(engine, dice->parts[i])->rows > 1;
    }
    return hidden;
}

static bool make_roll(odds_engine *engine, const pool *dice, bool in_order, word *out) {
    word size = pool_size(dice);
    scratch *space = spend(engine, 6 + 2 * (uint64_t)size) ? borrow(engine, (size_t)size) : NULL;
    if (!space) {
        return false;
    }
    bool known = true;
    for (size_t i = 0; i < dice->count; i++) {
        word face = faces_of(engine, dice->parts[i])->cells[0];
        known = known && is_known(face);
        for (word copy = 0; copy < dice->parts[i].count; copy++) {
            space->words.items[space->words.count++] = tail_end(face);
        }
    }
    value_store *store = &engine->vm->values;
    value_status made = in_order ? roll_make_in_order(store, space->words.items, (size_t)size, out)
                                 : roll_make(store, space->words.items, (size_t)size, out);
    give_back(engine, space);
    return value_made(engine, made) && known;
}

bool pool_lowest_roll(odds_engine *engine, const pool *dice, word *out) {
    return make_roll(engine, dice, false, out);
}

static bool is_plain(const odds_engine *engine, const pool *dice) {
    for (size_t i = 0; i < dice->count; i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        bool shuffled = i && dice->parts[i].batch && dice->parts[i].batch == dice->parts[i - 1].batch;
        if (faces->rows > 1 || !is_known(faces->cells[0]) || shuffled) {
            return false;
        }
    }
    return dice->keep == 0 && !dice->counts;
}

word pool_word(odds_engine *engine, const pool *dice) {
    scratch *space = spend(engine, 4 + 2 * dice->count) ? borrow(engine, POOL_HEADER + dice->count * PART_WORDS) : NULL;
    if (!space) {
        return 0;
    }
    word *words = space->words.items;
    pool tidy = *dice;
    tidy.parts = memcpy(words + POOL_HEADER, dice->parts, dice->count * sizeof *dice->parts);
    bool ordered = dice->count && dice->parts[0].batch;
    if (ordered || !is_plain(engine, dice)) {
        pool_tidy(&tidy);
    }
    word roll = 0;
    if (is_plain(engine, &tidy)) {
        make_roll(engine, &tidy, ordered, &roll);
    } else if (spend(engine, 6 + 2 * dice->count)) {
        words[0] = dice->keep;
        words[1] = dice->counts ? dice->counts->id + 1 : 0;
        int32_t number = intern(&engine->pools, words, (POOL_HEADER + tidy.count * PART_WORDS) * sizeof *words, NULL);
        roll = allocated(engine, number != NOT_INTERNED) ? FIRST_POOL - number : 0;
    }
    give_back(engine, space);
    return roll;
}

word pool_of_part(odds_engine *engine, pool_part part) {
    pool dice;
    if (!pool_start(engine, &dice)) {
        return 0;
    }
    word roll = pool_add_part(engine, &dice, part) ? pool_word(engine, &dice) : 0;
    give_back(engine, dice.space);
    return roll;
}

word pool_of_face(odds_engine *engine, word face) {
    const distribution *certain = distribution_certain(engine, face);
    return certain ? pool_of_part(engine, (pool_part){.faces = certain->id, .count = 1}) : 0;
}

word pool_join(odds_engine *engine, word roll, word other, joining how) {
    pool dice;
    if (!pool_start(engine, &dice) || !add_roll(engine, &dice, roll, how == JOIN_IN_ORDER) ||
        !add_roll(engine, &dice, other, how == JOIN_IN_ORDER)) {
        return 0;
    }
    for (size_t i = 0; how != JOIN_IN_ORDER && i < dice.count; i++) {
        dice.parts[i].batch = how == JOIN_SHUFFLED;
    }
    if (pool_size(&dice) > MOST_DICE) {
        engine_error(engine, "a roll can have at most %d dice", MOST_DICE);
    }
    word both = pool_word(engine, &dice);
    give_back(engine, dice.space);
    return both;
}
