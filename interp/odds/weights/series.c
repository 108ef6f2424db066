#include "interp/odds/weights/series.h"

#include "lang/base/fraction.h"

#include <math.h>
#include <string.h>

enum { TERM_OVERHEAD = 48, LIMB_BITS = sizeof(mp_limb_t) * 8 };

bool series_resize(odds_engine *engine, series *terms, size_t length) {
    if (length > terms->terms.count) {
        double added = (double)(length - terms->terms.count);
        if (!afford(engine, 4 * added, TERM_OVERHEAD * added) ||
            !allocated(engine, LIST_RESERVE(&terms->terms, length))) {
            return false;
        }
    }
    for (size_t i = terms->length; i < length; i++) {
        if (i < terms->terms.count) {
            mpz_set_ui(coefficient(terms, i), 0);
        } else {
            mpz_init(coefficient(terms, terms->terms.count++));
        }
    }
    terms->length = length;
    return engine_ok(engine);
}

void series_reverse(series *terms) {
    for (size_t i = 0; i < terms->length / 2; i++) {
        mpz_swap(coefficient(terms, i), coefficient(terms, terms->length - 1 - i));
    }
}

void series_free(series *terms) {
    for (size_t i = 0; i < terms->terms.count; i++) {
        mpz_clear(coefficient(terms, i));
    }
    LIST_FREE(&terms->terms);
    terms->length = 0;
}

typedef struct {
    double used; /* Terms that are not 0. */
    double bits; /* In their sum. */
} extent;

static extent measure(const series *terms) {
    mpz_t sum;
    mpz_init(sum);
    extent found = {0};
    for (size_t i = 0; i < terms->length; i++) {
        found.used += mpz_sgn(coefficient(terms, i)) != 0;
        mpz_add(sum, sum, coefficient(terms, i));
    }
    found.bits = (double)mpz_sizeinbase(sum, 2);
    mpz_clear(sum);
    return found;
}

/* Kronecker substitution. Laid side by side in one huge number, with room to grow, all the terms are multiplied at
 * once by GMP: (1 + 2x)(3 + 4x) is 201 * 403 = 08 10 03. */
static void pack(mpz_t packed, const series *terms, size_t limbs) {
    size_t size = terms->length * limbs;
    mp_limb_t *all = mpz_limbs_write(packed, (mp_size_t)size);
    memset(all, 0, size * sizeof *all);
    for (size_t i = 0; i < terms->length; i++) {
        memcpy(all + i * limbs, mpz_limbs_read(coefficient(terms, i)), mpz_size(coefficient(terms, i)) * sizeof *all);
    }
    mpz_limbs_finish(packed, (mp_size_t)size);
}

static void unpack(series *terms, const mpz_t packed, size_t limbs) {
    size_t size = mpz_size(packed);
    for (size_t i = 0; i < terms->length && i * limbs < size; i++) {
        mpz_t view;
        size_t left = size - i * limbs;
        mpz_roinit_n(view, mpz_limbs_read(packed) + i * limbs, (mp_size_t)(left < limbs ? left : limbs));
        mpz_set(coefficient(terms, i), view);
    }
}

static double packed_size(double terms, double bits) {
    return terms * (floor(bits / 64) + 1);
}

static void add_multiple(series *out, const series *terms, const mpz_t factor, size_t shift) {
    for (size_t i = 0; mpz_sgn(factor) && i < terms->length; i++) {
        mpz_addmul(coefficient(out, i + shift), coefficient(terms, i), factor);
    }
}

bool series_multiply(odds_engine *engine, series *out, const series *a, const series *b) {
    extent first = measure(a);
    extent second = measure(b);
    size_t length = a->length + b->length - 1;
    double size = packed_size((double)length, first.bits + second.bits);
    double by_terms = (double)a->length * second.used * product_cost(first.bits / 64, second.bits / 64);
    double at_once = 2 * product_cost(size / 2, size / 2) + 10 * (double)length;
    if (!afford(engine, fmin(by_terms, at_once), (by_terms <= at_once ? 16 : 64) * size) ||
        !series_resize(engine, out, length)) {
        return false;
    }
    if (by_terms <= at_once) {
        for (size_t i = 0; i < b->length; i++) {
            add_multiple(out, a, coefficient(b, i), i);
        }
        return true;
    }
    size_t limbs = (size_t)(first.bits + second.bits) / LIMB_BITS + 1;
    mpz_t left;
    mpz_t right;
    mpz_init(left);
    mpz_init(right);
    pack(left, a, limbs);
    pack(right, b, limbs);
    mpz_mul(left, left, right);
    unpack(out, left, limbs);
    mpz_clear(left);
    mpz_clear(right);
    return true;
}

/* J. C. P. Miller's recurrence. If q = p^n then p q' = n p' q, which gives each term of q from the few before it:
 * each weight of 1000d6 comes from the last five. */
static void power_by_recurrence(series *out, const series *base, word exponent, word *used) {
    size_t count = 0;
    for (size_t j = 1; j < base->length; j++) {
        used[count] = (word)j;
        count += mpz_sgn(coefficient(base, j)) != 0;
    }
    mpz_t factor;
    mpz_init(factor);
    mpz_pow_ui(coefficient(out, 0), coefficient(base, 0), (unsigned long)exponent);
    for (size_t k = 1; k < out->length; k++) {
        for (size_t i = 0; i < count && (size_t)used[i] <= k; i++) {
            mpz_srcptr earlier = coefficient(out, k - (size_t)used[i]);
            if (mpz_sgn(earlier)) {
                mpz_mul_si(factor, coefficient(base, (size_t)used[i]), (long)(used[i] * (exponent + 1) - (word)k));
                mpz_addmul(coefficient(out, k), earlier, factor);
            }
        }
        if (mpz_sgn(coefficient(out, k))) {
            mpz_mul_ui(factor, coefficient(base, 0), (unsigned long)k);
            mpz_divexact(coefficient(out, k), coefficient(out, k), factor);
        }
    }
    mpz_clear(factor);
}

bool series_power(odds_engine *engine, series *out, const series *base, word exponent, size_t length) {
    extent each = measure(base);
    double bits = each.bits * (double)exponent;
    double all_terms = (double)(base->length - 1) * (double)exponent + 1;
    double size = packed_size(all_terms, bits);
    double by_terms = (double)length * (each.used + 3) * (2 + product_cost(bits / 64, each.bits / 64 + 1));
    double at_once = 2 * product_cost(size / 2, size / 2) + 10 * (double)length;
    bool recur = by_terms <= at_once && all_terms < INT32_MAX / 2;
    double bytes = recur ? 16 * packed_size((double)length, bits) : 64 * size;
    if (!afford(engine, recur ? by_terms : at_once, bytes) || !series_resize(engine, out, length)) {
        return false;
    }
    if (recur) {
        scratch *used = borrow(engine, base->length);
        if (used) {
            power_by_recurrence(out, base, exponent, used->words.items);
            give_back(engine, used);
        }
        return used != NULL;
    }
    size_t limbs = (size_t)bits / LIMB_BITS + 1;
    mpz_t packed;
    mpz_init(packed);
    pack(packed, base, limbs);
    mpz_pow_ui(packed, packed, (unsigned long)exponent);
    unpack(out, packed, limbs);
    mpz_clear(packed);
    return true;
}

bool multiplier_set(odds_engine *engine, multiplier *by, const series *terms) {
    by->factors.length = by->shifts.count = 0;
    by->length = terms->length;
    if (!series_resize(engine, &by->factors, terms->length + 1) || !spend(engine, 4 * terms->length) ||
        !allocated(engine, LIST_RESERVE(&by->shifts, terms->length + 1))) {
        return false;
    }
    size_t changes = 0;
    for (size_t i = 1; i < terms->length; i++) {
        changes += mpz_cmp(coefficient(terms, i), coefficient(terms, i - 1)) != 0;
    }
    by->as_changes = (double)changes + 2 < measure(terms).used;
    for (size_t i = 0; i <= terms->length; i++) {
        mpz_ptr factor = coefficient(&by->factors, by->shifts.count);
        if (i < terms->length) {
            mpz_set(factor, coefficient(terms, i));
        }
        if (by->as_changes && i > 0) {
            mpz_sub(factor, factor, coefficient(terms, i - 1));
        }
        if (mpz_sgn(factor)) {
            by->shifts.items[by->shifts.count++] = i;
        }
    }
    return true;
}

/* out = start + value * factor */
static void add_product(mpz_t out, const mpz_t start, const mpz_t value, const mpz_t factor) {
    if (mpz_size(factor) == 1 && mpz_getlimbn(factor, 0) == 1) {
        (mpz_sgn(factor) > 0 ? mpz_add : mpz_sub)(out, start, value);
    } else {
        mpz_set(out, start);
        mpz_addmul(out, value, factor);
    }
}

bool series_scale(odds_engine *engine, series *terms, multiplier *by) {
    series *out = &by->spare;
    out->length = out->terms.count; /* What it holds is overwritten, so it need not be cleared. */
    if (terms->length == 0 || !series_resize(engine, out, terms->length + by->length - 1)) {
        return engine_ok(engine);
    }
    double size =
        (double)(big_size(coefficient(terms, terms->length / 2)) + big_size(coefficient(terms, terms->length - 1)) + 1);
    double each = 0;
    for (size_t j = 0; j < by->shifts.count; j++) {
        each += product_cost(size, (double)big_size(coefficient(&by->factors, j)));
    }
    if (!afford(engine, (double)out->length * each, (double)out->length * size * 16)) {
        return false;
    }
    static const mp_limb_t no_limb = 0;
    mpz_t zero;
    mpz_roinit_n(zero, &no_limb, 0);
    for (size_t i = 0; i < out->length; i++) {
        mpz_srcptr so_far = by->as_changes && i > 0 ? coefficient(out, i - 1) : zero;
        for (size_t j = 0; j < by->shifts.count && by->shifts.items[j] <= i; j++) {
            if (i - by->shifts.items[j] < terms->length) {
                add_product(coefficient(out, i), so_far, coefficient(terms, i - by->shifts.items[j]),
                            coefficient(&by->factors, j));
                so_far = coefficient(out, i);
            }
        }
        if (so_far != coefficient(out, i)) {
            mpz_set(coefficient(out, i), so_far);
        }
    }
    series product = *out;
    *out = *terms;
    *terms = product;
    return true;
}

void multiplier_free(multiplier *by) {
    series_free(&by->factors);
    LIST_FREE(&by->shifts);
    series_free(&by->spare);
}
