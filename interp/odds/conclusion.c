#include "interp/odds/conclusion.h"

enum { LARGEST_TRIAL = 256, MOST_PRIMES = 54, WORD_SIZED = 2 };

typedef struct {
    unsigned long prime, times;
    unsigned long chunk, chunk_times; /* Its largest power that is small. */
} factor;

struct conclusion {
    mpz_t left_over, never_ends;
    mpz_srcptr denominator;
    bool factored;
    factor odd[MOST_PRIMES];
    size_t odd_count;
    unsigned long twos;
    mpz_t rest, divisor; /* What the small primes leave of the denominator. */
};

conclusion *conclusion_new(void) {
    conclusion *end = calloc(1, sizeof *end);
    if (end) {
        mpz_init(end->left_over);
        mpz_init(end->never_ends);
        mpz_init(end->rest);
        mpz_init(end->divisor);
    }
    return end;
}

void conclusion_free(conclusion *end) {
    if (end) {
        mpz_clear(end->left_over);
        mpz_clear(end->never_ends);
        mpz_clear(end->rest);
        mpz_clear(end->divisor);
        free(end);
    }
}

bool answer_from(odds_engine *engine, const distribution *spread, odds_answer *out) {
    conclusion *end = engine->conclusion;
    size_t first = 0;
    size_t past = spread->rows;
    word below = -LARGEST_NUMBER - 1;
    word above = LARGEST_NUMBER + 1;
    for (; first < past && is_at_most(spread->cells[first]); first++) {
        below = tail_end(spread->cells[first]);
    }
    for (; first < past && is_at_least(spread->cells[past - 1]); past--) {
        above = tail_end(spread->cells[past - 1]);
    }
    while (first < past && spread->cells[first] <= below) {
        first++;
    }
    while (first < past && spread->cells[past - 1] >= above) {
        past--;
    }
    end->denominator = denominator_value(engine, spread->denominator);
    end->factored = false;
    mpz_set_ui(end->left_over, 0);
    mpz_set_ui(end->never_ends, 0);
    if (!spread->whole) {
        mpz_ptr missing = engine->cut == CUT_NONE ? end->never_ends : end->left_over;
        distribution_mass(spread, missing);
        mpz_sub(missing, end->denominator, missing);
    }
    for (size_t i = 0; i < spread->rows; i++) {
        if (i < first || i >= past) {
            mpz_add(end->left_over, end->left_over, spread->weights[i]);
        }
    }
    *out = (odds_answer){.count = past - first,
                         .values = spread->cells + first,
                         .weights = (const mpz_t *)spread->weights + first,
                         .denominator = end->denominator,
                         .left_over = end->left_over,
                         .never_ends = end->never_ends};
    /* Reducing and printing are part of the work. */
    double size = (double)big_size(end->denominator);
    double rows = (double)out->count;
    return afford(engine, rows * (10 + 4 * product_cost(size, size)), rows * (64 + 16 * size));
}

/* Divides by the prime as often as it goes, up to `most` times, and gives how often that was. */
static unsigned long divide_out(mpz_t number, const factor *by, unsigned long most) {
    unsigned long times = 0;
    unsigned long rest = mpz_tdiv_ui(number, by->chunk);
    for (; rest == 0 && most - times >= by->chunk_times; rest = mpz_tdiv_ui(number, by->chunk)) {
        mpz_divexact_ui(number, number, by->chunk);
        times += by->chunk_times;
    }
    unsigned long power = 1;
    for (; times < most && rest % by->prime == 0; rest /= by->prime) {
        power *= by->prime;
        times++;
    }
    if (power > 1) {
        mpz_divexact_ui(number, number, power);
    }
    return times;
}

static void factor_denominator(conclusion *end) {
    end->twos = mpz_scan1(end->denominator, 0);
    mpz_tdiv_q_2exp(end->rest, end->denominator, end->twos);
    end->odd_count = 0;
    for (unsigned long prime = 3; prime < LARGEST_TRIAL && mpz_cmp_ui(end->rest, 1) > 0; prime += 2) {
        if (mpz_divisible_ui_p(end->rest, prime)) {
            factor *found = &end->odd[end->odd_count++];
            *found = (factor){.prime = prime, .chunk = prime, .chunk_times = 1};
            for (; found->chunk <= (unsigned long)-1 / prime; found->chunk *= prime) {
                found->chunk_times++;
            }
            found->times = divide_out(end->rest, found, (unsigned long)-1);
        }
    }
    end->factored = true;
}

void odds_reduce(odds_engine *engine, const mpz_t share, mpq_t out) {
    conclusion *end = engine->conclusion;
    mpz_ptr top = mpq_numref(out);
    mpz_ptr bottom = mpq_denref(out);
    mpz_set(top, share);
    if (big_size(end->denominator) <= WORD_SIZED || mpz_sgn(top) == 0) {
        mpz_set(bottom, end->denominator);
        mpq_canonicalize(out);
        return;
    }
    if (!end->factored) {
        factor_denominator(end);
    }
    unsigned long twos = mpz_scan1(top, 0);
    twos = twos < end->twos ? twos : end->twos;
    mpz_tdiv_q_2exp(top, top, twos);
    mpz_tdiv_q_2exp(bottom, end->denominator, twos);
    for (size_t i = 0; i < end->odd_count; i++) {
        unsigned long times = divide_out(top, &end->odd[i], end->odd[i].times);
        if (times) {
            mpz_ui_pow_ui(end->divisor, end->odd[i].prime, times);
            mpz_divexact(bottom, bottom, end->divisor);
        }
    }
    if (mpz_cmp_ui(end->rest, 1) > 0) {
        mpz_gcd(end->divisor, top, end->rest);
        mpz_divexact(top, top, end->divisor);
        mpz_divexact(bottom, bottom, end->divisor);
    }
}
