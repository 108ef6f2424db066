#include "interp/odds/weights/weight.h"

#include "interp/odds/engine.h"

#include <float.h>
#include <math.h>

double product_cost(double size, double other_size) {
    double shorter = fmin(size, other_size);
    double per_word = shorter <= 32 ? shorter : fmin(sqrt(32 * shorter), 500);
    return 2 + fmax(size, other_size) * (per_word + 1) / 10;
}

double divisor_cost(double size) {
    return 20 + size * 30 + product_cost(size, size) * 10;
}

static uint64_t cost_of_product(const mpz_t a, const mpz_t b) {
    size_t size = big_size(a);
    size_t other_size = big_size(b);
    if (size <= 32 || other_size <= 32) {
        return 2 + (size + 1) * (other_size + 1) / 10;
    }
    return (uint64_t)product_cost((double)size, (double)other_size);
}

bool big_freeze(arena *memory, mpz_t view, const mpz_t value) {
    static const mp_limb_t zero = 0;
    size_t size = mpz_size(value);
    const mp_limb_t *limbs = size ? arena_copy(memory, mpz_limbs_read(value), size * sizeof *limbs) : &zero;
    mpz_roinit_n(view, limbs ? limbs : &zero, limbs ? (mp_size_t)size : 0);
    return limbs != NULL;
}

void big_take_divisor(odds_engine *engine, mpz_t divisor, const mpz_t value) {
    if (mpz_cmp_ui(divisor, 1) != 0 && spend(engine, 2 + cost_of_product(divisor, value))) {
        size_t before = big_size(divisor);
        mpz_gcd(divisor, divisor, value);
        /* Euclid's method takes longer, the more that the two do not share. */
        engine->work += before ? (uint64_t)divisor_cost((double)(before - big_size(divisor))) / 4 : 0;
    }
}

static mpz_srcptr remembered(odds_engine *engine, const mpz_t value) {
    mpz_ptr copy = engine_array(engine, 1, sizeof(mpz_t));
    return copy && allocated(engine, big_freeze(&engine->memory, copy, value)) ? copy : NULL;
}

const weight *weight_one(void) {
    static const mp_limb_t limb = 1;
    static const weight one = {MPZ_ROINIT_N((mp_limb_t *)&limb, 1), DENOMINATOR_ONE};
    return &one;
}

void denominators_start(odds_engine *engine) {
    if (engine->denominators.values.count == 0) {
        denominator_of(engine, weight_one()->count);
    }
}

size_t denominators_memory(const denominators *known) {
    return intern_memory(&known->numbers) + intern_memory(&known->pair_keys) +
           known->pairs.capacity * sizeof(denominator_pair);
}

void denominators_free(denominators *known) {
    intern_free(&known->numbers);
    intern_free(&known->pair_keys);
    LIST_FREE(&known->values);
    LIST_FREE(&known->pairs);
}

int32_t denominator_of(odds_engine *engine, const mpz_t value) {
    denominators *known = &engine->denominators;
    size_t bytes = mpz_size(value) * sizeof(mp_limb_t);
    int32_t number = intern_find(&known->numbers, mpz_limbs_read(value), bytes);
    if (!spend(engine, 4 + big_size(value)) || number != NOT_INTERNED) {
        return engine_ok(engine) ? number : DENOMINATOR_ONE;
    }
    mpz_srcptr copy = remembered(engine, value);
    if (!copy || !allocated(engine, LIST_PUSH(&known->values, copy))) {
        return DENOMINATOR_ONE;
    }
    number = intern(&known->numbers, mpz_limbs_read(value), bytes, NULL);
    return allocated(engine, number != NOT_INTERNED) ? number : DENOMINATOR_ONE;
}

mpz_srcptr denominator_value(const odds_engine *engine, int32_t denominator) {
    return engine->denominators.values.items[denominator];
}

static void find_product(odds_engine *engine, denominator_pair *pair, mpz_t work) {
    mpz_srcptr a = denominator_value(engine, pair->first);
    mpz_srcptr b = denominator_value(engine, ~pair->second);
    if (afford(engine, (double)cost_of_product(a, b), 24.0 * (double)(big_size(a) + big_size(b)))) {
        mpz_mul(work, a, b);
        pair->made = denominator_of(engine, work);
    }
}

static void find_common(odds_engine *engine, denominator_pair *pair, mpz_t work) {
    mpz_srcptr a = denominator_value(engine, pair->first);
    mpz_srcptr b = denominator_value(engine, pair->second);
    mpz_t divisor;
    mpz_init(divisor);
    mpz_gcd(divisor, a, b);
    /* Euclid's method takes longer, the more that the two do not share. */
    double apart = (double)(big_size(a) + big_size(b) - 2 * big_size(divisor));
    spend(engine, (uint64_t)(divisor_cost(apart / 2) + 8 * product_cost((double)big_size(a), apart + 1)));
    mpz_divexact(work, a, divisor);
    pair->second_scale = remembered(engine, work);
    mpz_divexact(work, b, divisor);
    pair->first_scale = remembered(engine, work);
    mpz_mul(work, work, a);
    pair->made = denominator_of(engine, work);
    mpz_clear(divisor);
}

/* A product has the complement of its second denominator. */
static const denominator_pair *pair_of(odds_engine *engine, int32_t first, int32_t second) {
    denominators *known = &engine->denominators;
    uint32_t scattered = (uint32_t)first * 29U + (uint32_t)second * 7U; /* So that neighbours seldom collide. */
    int32_t *recent = &known->recent[scattered % RECENT_PAIRS];
    if ((size_t)*recent < known->pairs.count) {
        const denominator_pair *pair = &known->pairs.items[*recent];
        if (pair->first == first && pair->second == second) {
            return pair;
        }
    }
    const int32_t key[] = {first, second};
    int32_t number = intern_find(&known->pair_keys, key, sizeof key);
    if (number == NOT_INTERNED) {
        denominator_pair pair = {.first = first, .second = second};
        scratch *work = borrow(engine, 0);
        if (!work) {
            return NULL;
        }
        (second < 0 ? find_product : find_common)(engine, &pair, work->share.count);
        give_back(engine, work);
        if (!engine_ok(engine) || !allocated(engine, LIST_PUSH(&known->pairs, pair))) {
            return NULL;
        }
        number = intern(&known->pair_keys, key, sizeof key, NULL);
    }
    if (!allocated(engine, number != NOT_INTERNED) || !spend(engine, 3)) {
        return NULL;
    }
    *recent = number;
    return &known->pairs.items[number];
}

int32_t denominator_product(odds_engine *engine, int32_t a, int32_t b) {
    if (a == DENOMINATOR_ONE || b == DENOMINATOR_ONE) {
        return a + b;
    }
    const denominator_pair *pair = pair_of(engine, a, ~b);
    return pair ? pair->made : DENOMINATOR_ONE;
}

int32_t denominator_common(odds_engine *engine, int32_t a, int32_t b) {
    if (a == b) {
        return a;
    }
    const denominator_pair *pair = pair_of(engine, a, b);
    return pair ? pair->made : DENOMINATOR_ONE;
}

int32_t denominator_power(odds_engine *engine, int32_t base, word exponent) {
    if (base == DENOMINATOR_ONE) {
        return DENOMINATOR_ONE;
    }
    double size = (double)mpz_sizeinbase(denominator_value(engine, base), 2) * (double)exponent / 64;
    scratch *work = borrow(engine, 0);
    if (!work || !afford(engine, product_cost(size, size), 64 * size)) {
        return DENOMINATOR_ONE;
    }
    mpz_pow_ui(work->share.count, denominator_value(engine, base), (unsigned long)exponent);
    int32_t denominator = denominator_of(engine, work->share.count);
    give_back(engine, work);
    return denominator;
}

int32_t denominator_of_bits(odds_engine *engine, size_t bits) {
    mpz_t power;
    mpz_init(power);
    mpz_setbit(power, bits);
    int32_t denominator = denominator_of(engine, power);
    mpz_clear(power);
    return denominator;
}

void weight_set_one(weight *share) {
    mpz_set_ui(share->count, 1);
    share->denominator = DENOMINATOR_ONE;
}

void weight_multiply(odds_engine *engine, weight *out, const weight *share, const mpz_t count, int32_t denominator) {
    if (spend(engine, cost_of_product(share->count, count))) {
        mpz_mul(out->count, share->count, count);
        out->denominator = denominator_product(engine, share->denominator, denominator);
    }
}

void weight_add(odds_engine *engine, weight *sum, const mpz_t count, int32_t denominator) {
    if (mpz_sgn(sum->count) == 0 || sum->denominator == denominator) {
        engine->work += 1 + big_size(count) / 8;
        mpz_sgn(sum->count) ? mpz_add(sum->count, sum->count, count) : mpz_set(sum->count, count);
        sum->denominator = denominator;
        return;
    }
    const denominator_pair *pair = pair_of(engine, sum->denominator, denominator);
    if (!pair) {
        return;
    }
    if (pair->made != sum->denominator) {
        engine->work += cost_of_product(sum->count, pair->first_scale);
        mpz_mul(sum->count, sum->count, pair->first_scale);
        sum->denominator = pair->made;
    }
    engine->work += cost_of_product(count, pair->second_scale);
    mpz_addmul(sum->count, count, pair->second_scale);
}

void weight_add_product(odds_engine *engine, weight *sum, const weight *share, const mpz_t count, int32_t denominator) {
    int32_t both = denominator_product(engine, share->denominator, denominator);
    if (!spend(engine, cost_of_product(share->count, count))) {
        return;
    }
    if (mpz_sgn(sum->count) == 0 || sum->denominator == both) {
        mpz_addmul(sum->count, share->count, count);
        sum->denominator = both;
        return;
    }
    scratch *product = borrow(engine, 0);
    if (product) {
        mpz_mul(product->share.count, share->count, count);
        weight_add(engine, sum, product->share.count, both);
        give_back(engine, product);
    }
}

void weight_reduce_if_small(odds_engine *engine, weight *share) {

    mpz_srcptr denominator = denominator_value(engine, share->denominator);
    scratch *divisor = big_is_short(denominator) ? borrow(engine, 0) : NULL;
    if (!divisor) {
        return;
    }
    mpz_gcd(divisor->share.count, share->count, denominator);
    engine->work += 10;
    if (mpz_cmp_ui(divisor->share.count, 1) != 0) {
        mpz_divexact(share->count, share->count, divisor->share.count);
        mpz_divexact(divisor->share.count, denominator, divisor->share.count);
        share->denominator = denominator_of(engine, divisor->share.count);
    }
    give_back(engine, divisor);
}

void weight_raise(odds_engine *engine, weight *share, int32_t denominator) {
    const denominator_pair *pair =
        share->denominator == denominator ? NULL : pair_of(engine, share->denominator, denominator);
    if (pair && spend(engine, cost_of_product(share->count, pair->first_scale))) {
        mpz_mul(share->count, share->count, pair->first_scale);
        share->denominator = denominator;
    }
}

/* Halves are converted without a branch on the top bit. */
static inline double big_word(const mpz_t value, size_t index) {
    enum { LIMB_BITS = 8 * sizeof(mp_limb_t), LIMBS = 64 / LIMB_BITS };
    uint64_t bits = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        bits |= (uint64_t)mpz_getlimbn(value, (mp_size_t)(index * LIMBS + i)) << i * LIMB_BITS;
    }
    return (double)(uint32_t)(bits >> 32) * 0x1p32 + (double)(uint32_t)bits;
}

/* With the point after its first word. The relative error is little more than DBL_EPSILON. */
static inline double leading_words(const mpz_t value) {
    size_t size = big_size(value);
    return (size > 0 ? big_word(value, size - 1) : 0) + (size > 1 ? big_word(value, size - 2) * 0x1p-64 : 0);
}

void weights_at_least(odds_engine *engine, mpz_srcptr counts, size_t many, int32_t denominator, double *out) {
    mpz_srcptr whole = denominator_value(engine, denominator);
    double scale = (1 - 4 * DBL_EPSILON) / leading_words(whole);
    spend(engine, 3 + many / 2);
    for (size_t i = 0; i < many; i++) {
        long shorter = (long)big_size(whole) - (long)big_size(counts + i);
        if (shorter == 0 || shorter == 1) {
            out[i] = leading_words(counts + i) * scale * (shorter ? 0x1p-64 : 1);
        } else {
            out[i] = many == 1 ? scalbln(leading_words(counts + i) * scale, -64 * shorter) : 0;
        }
    }
}

double weight_at_least(odds_engine *engine, const weight *share) {
    double chance = 0;
    weights_at_least(engine, share->count, 1, share->denominator, &chance);
    return chance;
}

void weight_to_fraction(odds_engine *engine, const weight *share, mpq_t out) {
    mpz_set(mpq_numref(out), share->count);
    mpz_set(mpq_denref(out), denominator_value(engine, share->denominator));
    mpq_canonicalize(out);
}
