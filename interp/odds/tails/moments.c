#include "interp/odds/tails/moments.h"

#include "interp/odds/tails/tail.h"
#include "lang/base/fraction.h"

void moments_init(moments *of, size_t count) {
    of->count = count;
    for (size_t i = 0; i <= count; i++) {
        of->kinds[i] = FORM_MOMENTS;
        for (size_t j = 0; j <= i; j++) {
            mpq_init(of->sums[i][j]);
        }
    }
}

void moments_clear(moments *of) {
    for (size_t i = 0; i <= of->count; i++) {
        for (size_t j = 0; j <= i; j++) {
            mpq_clear(of->sums[i][j]);
        }
    }
}

/* Most rows are whole numbers, whose sums need no fractions. */
void moments_of(odds_engine *engine, const distribution *spread, bool fractions, word low, word high, moments *out) {
    moments_init(out, 1);
    mpq_ptr sums[] = {out->sums[0][0], out->sums[1][0], out->sums[1][1]};
    mpq_t value;
    mpq_t term;
    mpq_init(value);
    mpq_init(term);
    for (size_t i = 0; !fractions && i < spread->rows && spend(engine, 4 + big_size(spread->weights[i]) / 2); i++) {
        if (!is_tail(spread->cells[i]) && spread->cells[i] >= low && spread->cells[i] <= high) {
            big_set_word(mpq_numref(value), spread->cells[i]);
            mpz_add(mpq_numref(sums[0]), mpq_numref(sums[0]), spread->weights[i]);
            mpz_mul(mpq_numref(term), spread->weights[i], mpq_numref(value));
            mpz_add(mpq_numref(sums[1]), mpq_numref(sums[1]), mpq_numref(term));
            mpz_addmul(mpq_numref(sums[2]), mpq_numref(term), mpq_numref(value));
        }
    }
    for (size_t i = 0; i < spread->rows; i++) {
        if ((is_tail(spread->cells[i]) || fractions) &&
            spend(engine, 4 + (uint64_t)(3 * product_cost((double)big_size(mpq_denref(sums[2])), 32)))) {
            linear_form says = form_of(engine, spread->cells[i], true);
            word kind = says.count ? FORM_NOTHING : says.kind;
            out->kinds[1] = kind < out->kinds[1] ? kind : out->kinds[1];
            fraction_to_big(&engine->vm->values, says.constant, value);
            mpq_set_z(term, spread->weights[i]);
            for (size_t power = 0; power < COUNT_OF(sums); power++) {
                mpq_add(sums[power], sums[power], term);
                mpq_mul(term, term, value);
            }
        }
    }
    mpq_set_z(term, denominator_value(engine, spread->denominator));
    afford(engine, 4 * divisor_cost((double)big_size(mpq_numref(term))), 0);
    for (size_t power = 0; power < COUNT_OF(sums) && engine_ok(engine); power++) {
        mpq_div(sums[power], sums[power], term);
    }
    mpq_clear(value);
    mpq_clear(term);
}

void moments_centre(moments *of) {
    mpq_t product;
    mpq_init(product);
    for (size_t i = 1; i <= of->count && mpq_sgn(of->sums[0][0]); i++) {
        mpq_div(of->sums[i][0], of->sums[i][0], of->sums[0][0]);
        for (size_t j = 1; j <= i; j++) {
            mpq_div(of->sums[i][j], of->sums[i][j], of->sums[0][0]);
            mpq_mul(product, of->sums[i][0], of->sums[j][0]);
            mpq_sub(of->sums[i][j], of->sums[i][j], product);
            if (of->kinds[i] < FORM_MOMENTS || of->kinds[j] < FORM_MOMENTS) {
                mpq_set_ui(of->sums[i][j], 0, 1);
            }
        }
    }
    mpq_clear(product);
}

typedef struct {
    odds_engine *engine;
    moments *of;
    stand_in_visitor *visit;
    void *user;
} choosing;

static bool visit_means(choosing *work) {
    odds_engine *engine = work->engine;
    linear_form stand_ins[MOST_MOMENTS] = {0};
    for (size_t i = 1; i <= work->of->count; i++) {
        word kind = work->of->kinds[i];
        bool fits = kind < FORM_MEAN || fraction_from_big(&engine->vm->values, work->of->sums[i][0],
                                                          &stand_ins[i - 1].constant) == VALUE_OK;
        stand_ins[i - 1].kind = fits ? kind : FORM_NOTHING;
    }
    mpq_srcptr mass = work->of->sums[0][0];
    weight share = {.count = {*mpq_numref(mass)}, .denominator = denominator_of(engine, mpq_denref(mass))};
    return spend(engine, (uint64_t)(4 * divisor_cost((double)big_size(mpq_denref(mass))))) &&
           work->visit(work->user, stand_ins, &share);
}

/* Moves each mean from `number` on by its covariance with that number, times `by`. */
static void shift_means(moments *of, size_t number, const mpq_t by, mpq_t spare) {
    for (size_t i = number; i <= of->count; i++) {
        mpq_mul(spare, of->sums[i][number], by);
        mpq_add(of->sums[i][0], of->sums[i][0], spare);
    }
}

/* Cholesky's method, without roots. A number with variance v is either v above its mean, with a chance of 1 in v + 1,
 * or else 1 below it. The later numbers move with it, and are left with the variance that it does not explain. */
static bool choose_from(choosing *work, size_t number) {
    moments *of = work->of;
    if (number > of->count || mpq_sgn(of->sums[number][number]) == 0) {
        return number > of->count ? visit_means(work) : choose_from(work, number + 1);
    }
    mpq_srcptr variance = of->sums[number][number];
    mpq_t odds;
    mpq_t by;
    mpq_t spare;
    mpq_init(odds);
    mpq_init(by);
    mpq_init(spare);
    mpq_set_ui(by, 1, 1);
    mpq_add(odds, variance, by);
    shift_means(of, number, by, spare);
    mpq_div(of->sums[0][0], of->sums[0][0], odds);
    bool going = choose_from(work, number + 1);
    mpq_div(by, odds, variance);
    mpq_neg(by, by);
    shift_means(of, number, by, spare);
    mpq_mul(of->sums[0][0], of->sums[0][0], variance);
    going = going && choose_from(work, number + 1);
    mpq_inv(by, variance);
    shift_means(of, number, by, spare);
    mpq_mul(by, by, odds);
    mpq_mul(of->sums[0][0], of->sums[0][0], by);
    mpq_clear(odds);
    mpq_clear(by);
    mpq_clear(spare);
    return going;
}

bool each_stand_in(odds_engine *engine, moments *of, stand_in_visitor *visit, void *user) {
    mpq_t explained;
    mpq_init(explained);
    for (size_t first = 1; first <= of->count; first++) {
        for (size_t i = first + 1; i <= of->count && mpq_sgn(of->sums[first][first]); i++) {
            for (size_t j = first + 1; j <= i; j++) {
                mpq_mul(explained, of->sums[i][first], of->sums[j][first]);
                mpq_div(explained, explained, of->sums[first][first]);
                mpq_sub(of->sums[i][j], of->sums[i][j], explained);
            }
        }
    }
    mpq_clear(explained);
    return engine_ok(engine) && choose_from(&(choosing){engine, of, visit, user}, 1);
}

typedef struct {
    odds_engine *engine;
    tally *rows;
    word tail;
} gathering;

static bool add_stand_in(void *user, const linear_form *stand_ins, const weight *share) {
    gathering *work = user;
    word tail = tail_with_form(work->engine, work->tail, stand_ins);
    return tally_add_weight(work->engine, work->rows, &tail, 1, share);
}

static bool covers(word tail, word value) {
    return is_unbounded(tail) || (is_at_least(tail) ? value >= tail_end(tail) : value <= tail_end(tail));
}

const distribution *with_stand_ins(odds_engine *engine, const distribution *spread, word tail, moments *of) {
    gathering work = {engine, tally_take(engine), tail};
    for (size_t i = 0; work.rows && i < spread->rows; i++) {
        if (!is_tail(spread->cells[i]) && !covers(tail, spread->cells[i])) {
            tally_add(engine, work.rows, &spread->cells[i], 1, spread->weights[i], spread->denominator);
        }
    }
    bool made = work.rows && each_stand_in(engine, of, add_stand_in, &work);
    moments_clear(of);
    return made ? distribution_from(engine, work.rows, 1) : NULL;
}

const distribution *tails_gather(odds_engine *engine, const distribution *spread) {
    size_t tails = 0;
    word widest = 0;
    for (size_t i = 0; spread && engine->aim == AIM_MOMENTS && i < spread->rows; i++) {
        word cell = spread->cells[i];
        if (is_tail(cell) && form_of(engine, cell, false).count) {
            return spread;
        }
        if (is_tail(cell) && (!tails++ || is_at_most(cell) || is_at_most(widest))) {
            widest = is_at_least(cell) && tails > 1 ? ANY_NUMBER : cell;
        }
    }
    if (tails <= 2) {
        return spread;
    }
    moments of;
    moments_of(engine, spread, false, is_at_least(widest) && !is_unbounded(widest) ? tail_end(widest) : INT64_MIN,
               is_at_most(widest) ? tail_end(widest) : INT64_MAX, &of);
    moments_centre(&of);
    return with_stand_ins(engine, spread, widest, &of);
}
