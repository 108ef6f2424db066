#include "interp/odds/scenario/label.h"

#include "interp/odds/weights/distribution.h"

enum { LONG_WEIGHT = 8 }; /* In words. */

int32_t vector_of(odds_engine *engine, label_store *store, const word *values, size_t count) {
    int32_t number = intern(&store->vectors, values, count * sizeof *values, NULL);
    return allocated(engine, number != NOT_INTERNED) && spend(engine, 3 + count / 4) ? number : 0;
}

/* `order` has pairs of a vector and its row. */
static bool is_same(const label *known, const tally *vectors, const word *order) {
    bool same = known->count == tally_count(vectors);
    for (size_t i = 0; same && i < known->count; i++) {
        same = known->entries[i].vector == order[2 * i] &&
               mpz_cmp(known->entries[i].weight, vectors->weights.items[order[2 * i + 1]].count) == 0;
    }
    return same;
}

static bool keep(odds_engine *engine, label_store *store, const tally *vectors, const word *order, mpz_t mass) {
    size_t count = tally_count(vectors);
    label *made = arena_array(&store->memory, 1, sizeof *made);
    label_entry *entries = arena_array(&store->memory, count, sizeof *entries);
    mpz_t *weights = arena_array(&store->memory, count, sizeof *weights);
    tally_mass(vectors, mass);
    bool kept =
        made && entries && weights && big_freeze(&store->memory, made->mass, mass) && LIST_PUSH(&store->labels, made);
    for (size_t i = 0; kept && i < count; i++) {
        kept = big_freeze(&store->memory, weights[i], vectors->weights.items[order[2 * i + 1]].count);
        entries[i] = (label_entry){.vector = order[2 * i], .weight = weights[i]};
    }
    if (kept) {
        made->count = count;
        made->entries = entries;
    }
    size_t bytes = store->memory.bytes + intern_memory(&store->vectors) + intern_memory(&store->hashes);
    engine->bytes += bytes - store->bytes;
    store->bytes = bytes;
    return allocated(engine, kept);
}

/* Leaves their greatest common divisor in `divisor`. */
static void make_coprime(odds_engine *engine, tally *vectors, mpz_t divisor) {
    weight *weights = vectors->weights.items;
    mpz_set_ui(divisor, 0);
    for (size_t i = 0; i < tally_count(vectors); i++) {
        big_take_divisor(engine, divisor, weights[i].count);
    }
    for (size_t i = 0; i < tally_count(vectors) && engine_ok(engine) && mpz_cmp_ui(divisor, 1) != 0; i++) {
        mpz_divexact(weights[i].count, weights[i].count, divisor);
    }
}

/* Where bounds will do, long weights become shares of their sum, which can be rounded down. */
static void round_down(odds_engine *engine, tally *vectors, weight *factor) {
    bool is_long = big_size(vectors->weights.items->count) > threshold(engine, LONG_WEIGHT);
    scratch *mass = tally_count(vectors) > 1 && is_long && may_round(engine) ? borrow(engine, 0) : NULL;
    if (mass) {
        int32_t denominator = tally_normalise(engine, vectors, mass->share.count);
        weight_multiply(engine, factor, factor, mass->share.count, denominator);
        tally_round(engine, vectors);
        give_back(engine, mass);
    }
}

word label_of(odds_engine *engine, label_store *store, tally *vectors, weight *factor) {
    if (engine_ok(engine)) {
        round_down(engine, vectors, factor);
    }
    size_t count = tally_count(vectors);
    int32_t denominator = tally_level(engine, vectors);
    scratch *space = spend(engine, 12 * count) ? borrow(engine, 2 * count) : NULL;
    if (!space) {
        return 0;
    }
    make_coprime(engine, vectors, space->share.count);
    weight_multiply(engine, factor, factor, space->share.count, denominator);
    word *order = space->words.items;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        order[2 * i] = tally_row(vectors, i)[0];
        order[2 * i + 1] = (word)i;
        hash += ((uint64_t)order[2 * i] * UINT64_C(0x9e3779b97f4a7c15) | 1) *
                mpz_getlimbn(vectors->weights.items[i].count, 0);
    }
    qsort(order, count, 2 * sizeof *order, by_first_word);
    int32_t number = 0;
    for (bool added = false; spend(engine, 4); hash++) {
        number = intern(&store->hashes, &hash, sizeof hash, &added);
        if (!allocated(engine, number != NOT_INTERNED) ||
            (added ? keep(engine, store, vectors, order, space->share.count)
                   : is_same(store->labels.items[number], vectors, order))) {
            break;
        }
    }
    give_back(engine, space);
    return engine_ok(engine) ? number : 0;
}

word label_of_nothing(odds_engine *engine, label_store *store) {
    scratch *one = borrow(engine, 0);
    tally *vectors = tally_take(engine);
    if (!one || !vectors) {
        return 0;
    }
    weight_set_one(&one->share);
    word vector = vector_of(engine, store, one->words.items, 0);
    word made = tally_add(engine, vectors, &vector, 1, one->share.count, DENOMINATOR_ONE)
                    ? label_of(engine, store, vectors, &one->share)
                    : 0;
    tally_return(engine, vectors);
    give_back(engine, one);
    return made;
}

bool entries_sort(odds_engine *engine, const label_store *store, label_entry *entries, size_t count, size_t offset) {
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        entries[i].value = vector_values(store, entries[i].vector)[offset];
        sorted = sorted && (i == 0 || entries[i - 1].value <= entries[i].value);
    }
    if (!sorted) {
        qsort(entries, count, sizeof *entries, by_two_words);
    }
    return spend(engine, 1 + count * (sorted ? 1 : count > 256 ? 12 : 4));
}

void label_store_free(odds_engine *engine, label_store *store) {
    intern_free(&store->vectors);
    intern_free(&store->hashes);
    LIST_FREE(&store->labels);
    arena_free(&store->memory);
    engine->bytes -= store->bytes;
    store->bytes = 0;
}
