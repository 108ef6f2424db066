#include "interp/sim/shortcut.h"

#include <string.h>

/* Work is in the odds engine's operations, of about 10 ns. */
enum {
    MOST_KEYS_COUNTED = 1 << 15,
    MOST_TABLES = 1 << 13, /* For one shortcut. */
    MOST_SLOTS = 1 << 18,  /* For one shortcut: with more, its tables would not stay in the cache. */
    WORK_SAVED_BY_VISIT = 10,
    LEAST_WORK = 1000,
    MOST_WORK = 500000,
    WORK_FOR_ENDING = 50,
    WORK_IN_ALL = 30000000,
    FAILURES_FORGIVEN = 2,
    WORD_BITS = 64
};

static const double share_worth_taking = 0.6;
static const double share_hiding_inner = 0.99;

typedef struct {
    uint64_t times;
    int32_t number;
} seen_key;

typedef struct {
    arena *memory;
    odds_engine *engine;
    machine *vm;
    uint64_t repeats;
    int64_t work_left;

    arena scratch; /* The rest is about one shortcut. */
    shortcut *way;
    word *registers;
    interner endings; /* Tables share those that are alike. */
} builder;

bool shortcut_count(shortcut *way, const word *registers) {
    word key[MOST_KEY_WORDS] = {0};
    for (int32_t i = 0; i < way->part.key_count; i++) {
        key[i] = region_key(&way->part, registers, i);
    }
    size_t length = (size_t)way->part.key_count * sizeof(word);
    int32_t number = intern_find(&way->seen, key, length);
    way->visits++;
    if (number != NOT_INTERNED) {
        way->times_seen.items[number]++;
        return true;
    }
    return way->times_seen.count == MOST_KEYS_COUNTED ||
           (LIST_PUSH(&way->times_seen, 1) && intern(&way->seen, key, length, NULL) != NOT_INTERNED);
}

void shortcut_forget_counts(shortcut *way) {
    intern_free(&way->seen);
    LIST_FREE(&way->times_seen);
}

void shortcut_free(shortcut *way) {
    shortcut_forget_counts(way);
    LIST_FREE(&way->slots);
    LIST_FREE(&way->endings);
}

static int commonest_first(const void *left, const void *right) {
    const seen_key *a = left;
    const seen_key *b = right;
    return a->times != b->times ? (a->times < b->times ? 1 : -1) : a->number - b->number;
}

static void load_key(const builder *making, const word *key) {
    for (int32_t i = 0; i < making->way->part.key_count; i++) {
        making->registers[making->way->part.key[i]] = key[i];
    }
}

static bool keep_ending(builder *making, const word *row, alias_link *out) {
    shortcut *way = making->way;
    word ending[MOST_CHANGED_WORDS + 2] = {0};
    if (row[0] == REGION_RETURNED) {
        ending[0] = way->returning_op;
        ending[1] = row[1];
    } else {
        ending[0] = way->op_at[row[0]];
        for (int32_t i = 0; i < way->part.changed_count; i++) {
            ending[1 + i] = row[1 + way->part.changed[i]];
        }
    }
    bool added = false;
    int32_t number = intern(&making->endings, ending, ending_size(way) * sizeof(word), &added);
    *out = (alias_link)number << ALIAS_SHIFT_BITS;
    for (size_t i = 0; added && i < ending_size(way); i++) {
        if (!LIST_PUSH(&way->endings, ending[i])) {
            return false;
        }
    }
    return number != NOT_INTERNED;
}

/* Endings less likely than 1 in 2 to the power 63 are left out. */
static bool make_table(builder *making, const odds_region *odds, const word *key) {
    alias_link *endings = arena_array(&making->scratch, odds->count, sizeof *endings);
    uint64_t *masses = arena_array(&making->scratch, odds->count, sizeof *masses);
    if (!endings || !masses) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < odds->count; i++) {
        masses[count] = alias_mass(odds->weights[i], odds->denominator);
        if (masses[count] && !keep_ending(making, odds->ends + i * odds->width, &endings[count++])) {
            return false;
        }
    }
    known_key *place = shortcut_place(making->way, making->registers);
    place->key = key;
    return alias_build(&making->way->slots, endings, masses, count, &place->table);
}

static uint64_t work_worth(const builder *making, uint64_t times) {
    double worth = times < 2 ? 0 : (double)times * (double)making->repeats * WORK_SAVED_BY_VISIT;
    return worth < MOST_WORK ? (uint64_t)worth : MOST_WORK;
}

static bool try_key(builder *making, seen_key seen, bool *made) {
    const region *part = &making->way->part;
    uint64_t work = work_worth(making, seen.times);
    word *key = arena_array(making->memory, (size_t)part->key_count + 1, sizeof *key);
    if (!key) {
        return false;
    }
    memcpy(key, intern_key(&making->way->seen, seen.number), (size_t)part->key_count * sizeof *key);
    load_key(making, key);
    odds_region odds;
    problems unheard = {0};
    problems *found = making->vm->found;
    making->vm->found = &unheard; /* If it can fail, the dice must find that out for themselves. */
    status ended =
        odds_of_region(making->engine, part->function_index, part->from, part->to, making->registers, work, &odds);
    making->vm->found = found;
    problems_free(&unheard);
    *made = odds.whole && odds.count <= MOST_TABLES;
    making->work_left -= (int64_t)(*made ? LEAST_WORK + odds.count * WORK_FOR_ENDING : work);
    return *made ? make_table(making, &odds, key) : ended != STATUS_NO_MEMORY;
}

/* The keys that are worth a table, commonest first. NULL when memory runs out. */
static seen_key *choose_keys(builder *making, size_t *count) {
    const shortcut *way = making->way;
    seen_key *keys = arena_array(&making->scratch, way->times_seen.count, sizeof *keys);
    *count = 0;
    for (size_t i = 0; keys && i < way->times_seen.count; i++) {
        if (work_worth(making, way->times_seen.items[i]) >= LEAST_WORK) {
            keys[(*count)++] = (seen_key){way->times_seen.items[i], (int32_t)i};
        }
    }
    if (keys) {
        qsort(keys, *count, sizeof *keys, commonest_first);
    }
    *count = *count < MOST_TABLES ? *count : MOST_TABLES;
    return keys;
}

static void link_pass(const builder *making, alias_link *pick) {
    const shortcut *way = making->way;
    const word *ending = way->endings.items + alias_place(*pick) * ending_size(way);
    if (ending[0] != way->op_at[way->part.from]) {
        return;
    }
    for (int32_t i = 0; i < way->part.changed_count; i++) {
        making->registers[way->part.changed[i]] = ending[1 + i];
    }
    alias_link next = shortcut_place(way, making->registers)->table;
    *pick = next ? next : *pick;
}

/* Where a pass of a loop ends at the key of another table, its slot is pointed straight at that table. The tables are
 * then a Markov chain, which a trial walks with one random word for each pass. */
static void link_passes(const builder *making) {
    const shortcut *way = making->way;
    for (size_t i = 0; way->part.shape == REGION_PASS && i < (size_t)1 << (WORD_BITS - way->shift); i++) {
        alias_link table = way->known[i].table;
        for (size_t pick = 0; table && pick < 2 * alias_size(table); pick++) {
            load_key(making, way->known[i].key);
            link_pass(making, &way->slots.items[alias_place(table) + pick / 2].pick[pick % 2]);
        }
    }
}

static bool make_room(builder *making, size_t keys) {
    shortcut *way = making->way;
    unsigned bits = 2;
    while (((size_t)1 << bits) < 2 * keys) {
        bits++;
    }
    size_t registers = (size_t)making->vm->code->functions.items[way->part.function_index].register_count;
    way->shift = WORD_BITS - bits;
    way->known = arena_array(making->memory, (size_t)1 << bits, sizeof *way->known);
    making->registers = arena_array(&making->scratch, registers + 1, sizeof(word));
    return way->known && making->registers;
}

/* Gives the share of visits that have a table. It gives up as soon as that cannot be enough. */
static bool build_one(builder *making, double *share) {
    double visits = (double)making->way->visits;
    size_t count = 0;
    const seen_key *keys = choose_keys(making, &count);
    if (!keys || !make_room(making, count)) {
        return false;
    }
    double possible = 0;
    for (size_t i = 0; i < count; i++) {
        possible += (double)keys[i].times / visits;
    }
    size_t failures = 0;
    for (size_t i = 0; i < count && possible >= share_worth_taking && making->work_left > 0; i++) {
        bool made = false;
        if (!try_key(making, keys[i], &made)) {
            return false;
        }
        *share += made ? (double)keys[i].times / visits : 0;
        possible -= made ? 0 : (double)keys[i].times / visits;
        failures += !made;
        if (failures > FAILURES_FORGIVEN + i / 4 || (double)making->way->slots.count > *share * MOST_SLOTS) {
            break;
        }
    }
    link_passes(making);
    return true;
}

static bool lies_within(const shortcut *inner, const shortcut *outer) {
    return outer && inner->op_at == outer->op_at && inner->part.to <= outer->part.to;
}

bool shortcuts_build(arena *memory, shortcut *ways, size_t count, odds_engine *engine, machine *vm, uint64_t repeats) {
    int64_t work_left = WORK_IN_ALL;
    const shortcut *hiding = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!ways[i].visits || lies_within(&ways[i], hiding)) {
            continue;
        }
        builder making = {memory, engine, vm, repeats, work_left, .way = &ways[i]};
        double share = 0;
        bool built = build_one(&making, &share);
        arena_free(&making.scratch);
        intern_free(&making.endings);
        if (!built) {
            return false;
        }
        work_left = making.work_left;
        ways[i].known = share >= share_worth_taking ? ways[i].known : NULL;
        hiding = share >= share_hiding_inner ? &ways[i] : hiding;
    }
    return true;
}
