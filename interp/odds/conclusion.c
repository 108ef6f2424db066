#include "interp/odds/conclusion.h"

#include "interp/odds/lowest_terms.h"
#include "lang/base/fraction.h"
#include "lang/base/parts.h"

#include <math.h>

typedef struct {
    mpz_t left_over;
    mpq_t mean, variance;
} figures;

struct conclusion {
    reducer lowest;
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

static void find_moments(odds_engine *engine, model_type type, figures *own, odds_answer *out) {
    mpq_t value;
    mpq_t term;
    mpq_init(value);
    mpq_init(term);
    mpq_set_ui(own->mean, 0, 1);
    mpq_set_ui(own->variance, 0, 1);
    for (size_t i = 0; i < out->count; i++) {
        if (type.tag == TYPE_FRACTION) {
            fraction_to_big(&engine->vm->values, out->values[i], value);
        } else {
            big_set_word(mpq_numref(value), out->values[i]);
        }
        mpq_set_z(term, out->weights[i]);
        mpq_mul(term, term, value);
        mpq_add(own->mean, own->mean, term);
        mpq_mul(term, term, value);
        mpq_add(own->variance, own->variance, term);
    }
    mpq_set_z(term, out->denominator);
    mpq_div(own->mean, own->mean, term);
    mpq_div(own->variance, own->variance, term);
    mpq_mul(term, own->mean, own->mean);
    mpq_sub(own->variance, own->variance, term);
    mpq_clear(value);
    mpq_clear(term);
    out->mean = (odds_figure){FIGURE_EXACT, own->mean};
    out->variance = (odds_figure){FIGURE_EXACT, own->variance};
}

static bool list_outcomes(odds_engine *engine, const distribution *spread, model_type type, figures *own,
                          odds_answer *out) {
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
    *out = (odds_answer){.count = past - first,
                         .values = spread->cells + first,
                         .weights = (const mpz_t *)spread->weights + first,
                         .denominator = end->lowest.denominator,
                         .left_over = own->left_over,
                         .never_ends = end->never_ends};
    mpz_sub(own->left_over, out->denominator, end->never_ends);
    for (size_t i = first; i < past; i++) {
        mpz_sub(own->left_over, own->left_over, spread->weights[i]);
    }
    if (mpz_sgn(own->left_over)) {
        bool both_ends = first && past < spread->rows;
        out->rest = !spread->whole || both_ends ? REST_ANYWHERE : first ? REST_BELOW : REST_ABOVE;
    } else if (spread->whole && (type.tag == TYPE_NUMBER || type.tag == TYPE_FRACTION)) {
        find_moments(engine, type, own, out);
    }
    /* Reducing and printing are part of the work. */
    double size = (double)big_size(out->denominator);
    double rows = (double)out->count;
    return afford(engine, rows * (10 + 4 * product_cost(size, size)), rows * (64 + 16 * size));
}

/* One part's distribution, over the same denominator. */
static const distribution *marginal(odds_engine *engine, const distribution *spread, size_t part) {
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < spread->rows; i++) {
        word value = parts_get(&engine->vm->values, spread->cells[i], part);
        tally_add(engine, rows, &value, 1, spread->weights[i], DENOMINATOR_ONE);
    }
    const distribution *counts = rows && engine_ok(engine) ? distribution_from(engine, rows, 1) : NULL;
    distribution *made = counts ? engine_array(engine, 1, sizeof *made) : NULL;
    if (made) {
        *made = *counts;
        made->denominator = spread->denominator;
        made->whole = spread->whole;
    }
    return made;
}

bool answer_from(odds_engine *engine, const distribution *spread, model_type type, odds_answer *out) {
    conclusion *end = engine->conclusion;
    end->lowest.denominator = denominator_value(engine, spread->denominator);
    end->lowest.factored = false;
    mpz_set_ui(end->never_ends, 0);
    if (!spread->whole && engine->cut == CUT_NONE) {
        distribution_mass(spread, end->never_ends);
        mpz_sub(end->never_ends, end->lowest.denominator, end->never_ends);
    }
    bool going = list_outcomes(engine, spread, type, figures_for(end, 0), out);
    out->parts = end->parts;
    out->part_count = type.tag == TYPE_PARTS ? type.shape->parts.count : 0;
    for (size_t i = 0; going && i < out->part_count; i++) {
        const distribution *part = marginal(engine, spread, i);
        going = part &&
                list_outcomes(engine, part, type.shape->parts.items[i].type, figures_for(end, 1 + i), &end->parts[i]);
    }
    return going;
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
