#include "interp/sim/alias.h"

enum { MASS_BITS = 63, WORD_BITS = 64 };

uint64_t alias_mass(mpz_srcptr weight, mpz_srcptr denominator) {
    uint64_t mass = 0;
    mpz_t scaled;
    mpz_init(scaled);
    mpz_mul_2exp(scaled, weight, MASS_BITS);
    mpz_tdiv_q(scaled, scaled, denominator);
    mpz_export(&mass, NULL, 1, sizeof mass, 0, 0, scaled);
    mpz_clear(scaled);
    return mass;
}

/* What rounding lost goes to the likeliest choice. */
static void make_whole(uint64_t *masses, size_t count) {
    uint64_t missing = UINT64_C(1) << MASS_BITS;
    size_t likeliest = 0;
    for (size_t i = 0; i < count; i++) {
        missing -= masses[i];
        likeliest = masses[i] > masses[likeliest] ? i : likeliest;
    }
    masses[likeliest] += missing;
}

/* Vose's method. Fills each slot that has less than its share from one that has more. `waiting` holds the light from
 * its start, and the heavy from its end. */
static void pair_off(alias_slot *slots, size_t size, const alias_link *choices, uint64_t *masses, size_t count,
                     size_t *waiting) {
    uint64_t share = (UINT64_C(1) << MASS_BITS) / size;
    size_t light = 0;
    size_t heavy = size;
    for (size_t i = 0; i < size; i++) {
        waiting[i < count && masses[i] >= share ? --heavy : light++] = i;
    }
    while (light && heavy < size) {
        size_t small = waiting[--light];
        size_t large = waiting[heavy];
        uint64_t own = small < count ? masses[small] : 0;
        slots[small] =
            (alias_slot){((uint64_t)small * share + own) * 2, {choices[own ? small : large], choices[large]}};
        masses[large] -= share - own;
        if (masses[large] < share) {
            waiting[light++] = large;
            heavy++;
        }
    }
    for (; heavy < size; heavy++) {
        slots[waiting[heavy]] = (alias_slot){0, {choices[waiting[heavy]], choices[waiting[heavy]]}};
    }
}

bool alias_build(alias_slots *slots, const alias_link *choices, uint64_t *masses, size_t count, alias_link *out) {
    unsigned bits = 1;
    while (((size_t)1 << bits) < count) {
        bits++;
    }
    size_t size = (size_t)1 << bits;
    size_t *waiting = calloc(size, sizeof *waiting);
    bool ready = waiting && LIST_RESERVE(slots, slots->count + size);
    if (ready) {
        make_whole(masses, count);
        pair_off(slots->items + slots->count, size, choices, masses, count, waiting);
        *out = (alias_link)slots->count << ALIAS_SHIFT_BITS | (WORD_BITS - bits);
        slots->count += size;
    }
    free(waiting);
    return ready;
}
