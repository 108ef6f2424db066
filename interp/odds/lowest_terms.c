#include "interp/odds/lowest_terms.h"

enum { LARGEST_TRIAL = 256, WORD_SIZED = 2 };

void reducer_init(reducer *by) {
    mpz_init(by->rest);
    mpz_init(by->divisor);
}

void reducer_clear(reducer *by) {
    mpz_clear(by->rest);
    mpz_clear(by->divisor);
}

/* Divides by the prime as often as it goes, up to `most` times, and gives how often that was. */
static unsigned long divide_out(mpz_t number, const prime_factor *of, unsigned long most) {
    unsigned long times = 0;
    unsigned long rest = mpz_tdiv_ui(number, of->chunk);
    for (; rest == 0 && most - times >= of->chunk_times; rest = mpz_tdiv_ui(number, of->chunk)) {
        mpz_divexact_ui(number, number, of->chunk);
        times += of->chunk_times;
    }
    unsigned long power = 1;
    for (; times < most && rest % of->prime == 0; rest /= of->prime) {
        power *= of->prime;
        times++;
    }
    if (power > 1) {
        mpz_divexact_ui(number, number, power);
    }
    return times;
}

static void factor_denominator(reducer *by) {
    by->twos = mpz_scan1(by->denominator, 0);
    mpz_tdiv_q_2exp(by->rest, by->denominator, by->twos);
    by->odd_count = 0;
    for (unsigned long prime = 3; prime < LARGEST_TRIAL && mpz_cmp_ui(by->rest, 1) > 0; prime += 2) {
        if (mpz_divisible_ui_p(by->rest, prime)) {
            prime_factor *found = &by->odd[by->odd_count++];
            *found = (prime_factor){.prime = prime, .chunk = prime, .chunk_times = 1};
            for (; found->chunk <= (unsigned long)-1 / prime; found->chunk *= prime) {
                found->chunk_times++;
            }
            found->times = divide_out(by->rest, found, (unsigned long)-1);
        }
    }
    by->factored = true;
}

void reduce(reducer *by, const mpz_t share, mpq_t out) {
    mpz_ptr top = mpq_numref(out);
    mpz_ptr bottom = mpq_denref(out);
    mpz_set(top, share);
    if (big_size(by->denominator) <= WORD_SIZED || mpz_sgn(top) == 0) {
        mpz_set(bottom, by->denominator);
        mpq_canonicalize(out);
        return;
    }
    if (!by->factored) {
        factor_denominator(by);
    }
    unsigned long twos = mpz_scan1(top, 0);
    twos = twos < by->twos ? twos : by->twos;
    mpz_tdiv_q_2exp(top, top, twos);
    mpz_tdiv_q_2exp(bottom, by->denominator, twos);
    for (size_t i = 0; i < by->odd_count; i++) {
        unsigned long times = divide_out(top, &by->odd[i], by->odd[i].times);
        if (times) {
            mpz_ui_pow_ui(by->divisor, by->odd[i].prime, times);
            mpz_divexact(bottom, bottom, by->divisor);
        }
    }
    if (mpz_cmp_ui(by->rest, 1) > 0) {
        mpz_gcd(by->divisor, top, by->rest);
        mpz_divexact(top, top, by->divisor);
        mpz_divexact(bottom, bottom, by->divisor);
    }
}
