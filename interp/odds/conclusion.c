#include "interp/odds/conclusion.h"

#include "interp/odds/lowest_terms.h"
#include "interp/odds/question.h"
#include "interp/odds/tails/moments.h"
#include "interp/odds/tails/tail.h"
#include "lang/base/fraction.h"

#include <math.h>

typedef struct {
    mpz_t left_over;
    mpq_t mean, variance;
} figures;

struct conclusion {
    reducer lowest;
    const distribution *latest;
    mpz_t never_ends;
    figures kept[1 + MOST_VALUE_PARTS];
    size_t kept_count;
    odds_answer parts[MOST_VALUE_PARTS];
};

conclusion *conclusion_new(void) {
    conclusion *end = calloc(1, sizeof *end);
    if (end) {
        reducer_init(&end->lowest);
        mpz_init(end->never_ends);
    }
    return end;
}

void conclusion_free(conclusion *end) {
    if (end) {
        for (size_t i = 0; i < end->kept_count; i++) {
            mpz_clear(end->kept[i].left_over);
            mpq_clear(end->kept[i].mean);
            mpq_clear(end->kept[i].variance);
        }
        reducer_clear(&end->lowest);
        mpz_clear(end->never_ends);
        free(end);
    }
}

/* Number 0 is the whole value's, and the parts follow. */
static figures *figures_for(conclusion *end, size_t number) {
    for (; end->kept_count <= number; end->kept_count++) {
        mpz_init(end->kept[end->kept_count].left_over);
        mpq_init(end->kept[end->kept_count].mean);
        mpq_init(end->kept[end->kept_count].variance);
    }
    return &end->kept[number];
}

static void find_figures(odds_engine *engine, const distribution *spread, bool fractions, figures *own,
                         odds_answer *out) {
    moments of;
    moments_of(engine, spread, fractions, INT64_MIN, INT64_MAX, &of);
    word kind = engine_ok(engine) ? of.kinds[1] : FORM_NOTHING;
    if (kind >= FORM_MEAN) {
        moments_centre(&of);
        mpq_swap(own->mean, of.sums[1][0]);
        mpq_swap(own->variance, of.sums[1][1]);
        out->mean = (odds_figure){FIGURE_EXACT, own->mean};
    }
    if (kind >= FORM_MOMENTS) {
        out->variance = (odds_figure){FIGURE_EXACT, own->variance};
    } else if (kind == FORM_INFINITE) {
        out->mean.kind = out->variance.kind = FIGURE_INFINITE;
    }
    moments_clear(&of);
}

static bool may_be_hidden(odds_engine *engine, word tail, word value, bool fractions) {
    word end = tail_end(tail);
    int order =
        fractions ? fraction_compare(&engine->vm->values, value, fraction_of_whole(engine, end)) : ORDER_OF(value, end);
    return is_at_least(tail) ? order >= 0 : order <= 0;
}

/* Lists the known rows, but for those that `tail` may add to, unless that is 0. The rest are left over. */
static bool list_rows(odds_engine *engine, const distribution *spread, word tail, bool fractions, figures *own,
                      odds_answer *out) {
    bool all = !distribution_has_tail(spread);
    word *values = all ? spread->cells : engine_array(engine, spread->rows, sizeof *values);
    mpz_t *weights = all ? spread->weights : engine_array(engine, spread->rows, sizeof *weights);
    out->values = values;
    out->weights = (const mpz_t *)weights;
    out->count = all ? spread->rows : 0;
    mpz_set_ui(own->left_over, 0);
    if (all && spread->whole) {
        return true;
    }
    mpz_sub(own->left_over, out->denominator, out->never_ends);
    for (size_t i = 0; i < spread->rows && engine_ok(engine); i++) {
        if (is_known(spread->cells[i]) && !(tail && may_be_hidden(engine, tail, spread->cells[i], fractions))) {
            mpz_sub(own->left_over, own->left_over, spread->weights[i]);
            if (!all) {
                values[out->count] = spread->cells[i];
                weights[out->count++][0] = *spread->weights[i];
            }
        }
    }
    return engine_ok(engine);
}

/* The tail that covers all the others, if all that is not known lies on one side; or 0. */
static word sole_tail(const distribution *spread) {
    word widest = 0;
    for (size_t i = 0; i < spread->rows; i++) {
        word cell = spread->cells[i];
        if (is_unbounded(cell) || (is_at_least(cell) && is_at_most(widest))) {
            return 0;
        }
        widest = is_at_most(cell) || (is_at_least(cell) && !widest) ? cell : widest;
    }
    return widest;
}

static bool list_outcomes(odds_engine *engine, const distribution *spread, model_type type, bool accounted,
                          figures *own, odds_answer *out) {
    conclusion *end = engine->conclusion;
    bool fractions = type.tag == TYPE_FRACTION;
    *out = (odds_answer){
        .denominator = end->lowest.denominator, .left_over = own->left_over, .never_ends = end->never_ends};
    word tail = accounted ? sole_tail(spread) : 0;
    if (list_rows(engine, spread, tail, fractions, own, out) && tail &&
        answer_left_over(out) > engine->asked->tolerance) {
        tail = 0;
        list_rows(engine, spread, tail, fractions, own, out);
    }
    if (mpz_sgn(own->left_over)) {
        out->rest = !tail ? REST_ANYWHERE : is_at_least(tail) ? REST_ABOVE : REST_BELOW;
        out->bounded = engine->cut == CUT_ROUNDED;
    }
    if (spread->whole && (fractions || type.tag == TYPE_NUMBER) && (!out->rest || engine->aim == AIM_MOMENTS)) {
        find_figures(engine, spread, fractions, own, out);
    }
    return engine_ok(engine);
}

/* One part's distribution, or else that of a value for each row, over the same denominator. */
static const distribution *marginal(odds_engine *engine, const distribution *spread, size_t part, const word *values) {
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < spread->rows; i++) {
        word value = values ? values[i] : tail_part(engine, spread->cells[i], part);
        value = value == WORD_UNKNOWN ? ANY_NUMBER : value;
        tally_add(engine, rows, &value, 1, spread->weights[i], DENOMINATOR_ONE);
    }
    const distribution *counts = distribution_from(engine, rows, 1);
    distribution *made = counts ? engine_array(engine, 1, sizeof *made) : NULL;
    if (made) {
        *made = *counts;
        made->denominator = spread->denominator;
        made->whole = spread->whole;
    }
    return made;
}

/* With nothing cut off, all that is missing never ends. Otherwise only what is known to, rounded down if need be. */
static bool find_never_ends(odds_engine *engine, const distribution *spread) {
    conclusion *end = engine->conclusion;
    mpz_set_ui(end->never_ends, 0);
    if (spread->whole) {
        return true;
    }
    mpz_ptr missing = figures_for(end, 0)->left_over;
    distribution_mass(spread, missing);
    mpz_sub(missing, end->lowest.denominator, missing);
    if (engine->cut == CUT_NONE) {
        mpz_set(end->never_ends, missing);
    } else if (spread->endless) {
        mpz_mul(end->never_ends, spread->endless->count, end->lowest.denominator);
        mpz_tdiv_q(end->never_ends, end->never_ends, denominator_value(engine, spread->endless->denominator));
    }
    return mpz_cmp(end->never_ends, missing) == 0;
}

bool answer_from(odds_engine *engine, const distribution *spread, odds_answer *out) {
    conclusion *end = engine->conclusion;
    model_type type = engine->asked->type;
    end->lowest.denominator = denominator_value(engine, spread->denominator);
    end->lowest.factored = false;
    end->latest = spread;
    bool accounted = find_never_ends(engine, spread);
    bool going = list_outcomes(engine, spread, type, accounted, figures_for(end, 0), out);
    out->parts = end->parts;
    out->part_count = type.tag == TYPE_PARTS ? type.shape->parts.count : 0;
    for (size_t i = 0; going && i < out->part_count; i++) {
        const distribution *part = marginal(engine, spread, i, NULL);
        going = part && list_outcomes(engine, part, type.shape->parts.items[i].type, accounted, figures_for(end, 1 + i),
                                      &end->parts[i]);
    }
    return going;
}

bool answer_mapped(odds_engine *engine, const word *values, model_type type, odds_answer *out) {
    const distribution *mapped = marginal(engine, engine->conclusion->latest, 0, values);
    return mapped && list_outcomes(engine, mapped, type, false, figures_for(engine->conclusion, 0), out);
}

double answer_left_over(const odds_answer *answer) {
    double low = 0;
    double high = 0;
    if (mpz_sgn(answer->left_over)) {
        odds_bounds(answer, NULL, &low, &high);
    }
    return high;
}

void answer_take_figures(odds_engine *engine, odds_answer *answer, const odds_answer *from) {
    for (size_t i = 0; i <= answer->part_count; i++) {
        odds_answer *own = i ? &engine->conclusion->parts[i - 1] : answer;
        own->mean = (i ? &from->parts[i - 1] : from)->mean;
        own->variance = (i ? &from->parts[i - 1] : from)->variance;
    }
}

void odds_reduce(odds_engine *engine, const mpz_t share, mpq_t out) {
    reduce(&engine->conclusion->lowest, share, out);
}

/* GMP rounds towards 0. */
void odds_bounds(const odds_answer *answer, mpz_srcptr share, double *low, double *high) {
    mpq_t chance;
    mpq_init(chance);
    mpz_set(mpq_denref(chance), answer->denominator);
    if (share) {
        mpz_set(mpq_numref(chance), share);
    }
    *low = mpq_get_d(chance);
    if (!share || answer->rest == REST_ANYWHERE) {
        mpz_add(mpq_numref(chance), mpq_numref(chance), answer->left_over);
    }
    *high = mpz_sgn(mpq_numref(chance)) ? fmin(1, nextafter(mpq_get_d(chance), 2)) : 0;
    mpq_clear(chance);
}
