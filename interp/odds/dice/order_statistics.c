#include "interp/odds/dice/order_statistics.h"

#include "interp/odds/weights/total.h"

static bool borrow_bigs(odds_engine *engine, scratch **first, mpz_ptr *bigs, size_t count) {
    for (size_t i = 0; i < count; i++) {
        scratch *space = borrow(engine, 0);
        if (!space) {
            return false;
        }
        *first = i == 0 ? space : *first;
        bigs[i] = space->share.count;
        mpz_set_ui(bigs[i], 0);
    }
    return true;
}

/* The weight of the ways in which fewer than `few` of `count` draws hit, where few <= count. */
static void fewer_than(mpz_t out, mpz_t ways, word count, word few, const mpz_t hit, const mpz_t miss) {
    mpz_set_ui(out, 0);
    mpz_pow_ui(ways, miss, (unsigned long)count);
    for (word hits = 0; hits < few && mpz_sgn(ways); hits++) {
        mpz_add(out, out, ways);
        mpz_mul(ways, ways, hit);
        mpz_mul_ui(ways, ways, (unsigned long)(count - hits));
        mpz_divexact(ways, ways, miss);
        mpz_divexact_ui(ways, ways, (unsigned long)hits + 1);
    }
}

static bool at_least(odds_engine *engine, mpz_t out, word count, word least, const mpz_t hit, const mpz_t miss) {
    scratch *space = NULL;
    mpz_ptr big[2];
    if (!borrow_bigs(engine, &space, big, COUNT_OF(big))) {
        return false;
    }
    mpz_add(big[0], hit, miss);
    double size = (double)mpz_sizeinbase(big[0], 2) * (double)count / 64;
    word terms = least <= count - least ? least : count - least + 1;
    double cost = 2 * product_cost(size, size) + 8 * (double)terms * product_cost(size, (double)big_size(big[0]));
    if (!afford(engine, cost, 64 * size)) {
        return false;
    }
    if (terms == least) {
        mpz_pow_ui(big[0], big[0], (unsigned long)count);
        fewer_than(out, big[1], count, terms, hit, miss);
        mpz_sub(out, big[0], out);
    } else {
        fewer_than(out, big[1], count, terms, miss, hit); /* NOLINT(readability-suspicious-call-argument) */
    }
    give_back(engine, space);
    return true;
}

const distribution *faces_for_ranking(odds_engine *engine, const distribution *each) {
    if (!distribution_has_tail(each)) {
        return each;
    }
    tally *rows = tally_take(engine);
    word highest = -LARGEST_NUMBER;
    bool in_order = true;
    for (size_t i = 0; rows && i < each->rows; i++) {
        word face = each->cells[i];
        in_order = in_order && !is_at_most(face) && !is_unbounded(face) && tail_end(face) >= highest;
        highest = is_known(face) ? face : highest;
        face = is_tail(face) ? face - tail_form(face) : face;
        tally_add(engine, rows, &face, 1, each->weights[i], each->denominator);
    }
    const distribution *faces = distribution_from(engine, rows, 1);
    return in_order ? faces : NULL;
}

/* It is at least x when at least `rank` draws are, which is a binomial tail; and its chances are the differences. The
 * higher of 2d6 is 5 or more in 36 - 4 * 4 ways and 6 in 36 - 5 * 5, so it is 5 in 9. */
const distribution *order_statistic(odds_engine *engine, const distribution *each, word count, word rank) {
    if (count == 1 || distribution_is_certain(each)) {
        return each;
    }
    scratch *space = NULL;
    mpz_ptr big[4];
    int32_t denominator = denominator_power(engine, each->denominator, count);
    distribution *made = distribution_start(engine, each->rows, 1, denominator);
    if (!made || !borrow_bigs(engine, &space, big, COUNT_OF(big))) {
        return NULL;
    }
    mpz_ptr above = big[0];
    mpz_ptr below = big[1];
    mpz_ptr higher = big[2];
    mpz_ptr as_high = big[3];
    distribution_mass(each, below);
    for (size_t i = each->rows; i-- > 0;) {
        mpz_add(above, above, each->weights[i]);
        mpz_sub(below, below, each->weights[i]);
        if (!at_least(engine, as_high, count, rank, above, below)) {
            return NULL;
        }
        mpz_sub(higher, as_high, higher);
        made->cells[i] = each->cells[i];
        distribution_set_weight(engine, made, i, higher);
        mpz_swap(higher, as_high);
    }
    give_back(engine, space);
    return distribution_finish(engine, made);
}

bool can_total_kept(const distribution *each) {
    lattice along;
    return lattice_of(each, &along);
}

typedef struct {
    word count, keep;
    series faces, total, above, nested;
    multiplier by;
} keeping;

/* Adds the rolls whose lowest kept die is `face`. Some kept dice are above it, and Horner's rule nests their number:
 * for 4d6kh3 and a 4, it is (w2 p + w1) p + w0, where p is the polynomial of a 5 or 6, and wk weighs k such dice. */
static bool add_threshold(odds_engine *engine, keeping *roll, size_t face, const mpz_t below) {
    size_t width = roll->faces.length - face;
    roll->above.length = roll->nested.length = 0;
    scratch *space = NULL;
    mpz_ptr big[2];
    if (!borrow_bigs(engine, &space, big, COUNT_OF(big)) || !series_resize(engine, &roll->above, width)) {
        return false;
    }
    for (size_t i = 1; i < width; i++) {
        mpz_set(coefficient(&roll->above, i), coefficient(&roll->faces, face + i));
    }
    mpz_ptr choices = big[0];
    mpz_ptr ways = big[1];
    word most = width > 1 ? roll->keep - 1 : 0;
    if (!multiplier_set(engine, &roll->by, &roll->above) || !afford(engine, (double)most * (double)most / 200, 0)) {
        return false;
    }
    mpz_bin_uiui(choices, (unsigned long)roll->count, (unsigned long)most);
    for (word higher = most; higher >= 0; higher--) {
        if (!(higher == most ? series_resize(engine, &roll->nested, 1)
                             : series_scale(engine, &roll->nested, &roll->by)) ||
            !at_least(engine, ways, roll->count - higher, roll->keep - higher, coefficient(&roll->faces, face),
                      below)) {
            return false;
        }
        mpz_addmul(coefficient(&roll->nested, 0), choices, ways);
        mpz_mul_ui(choices, choices, (unsigned long)higher);
        mpz_divexact_ui(choices, choices, (unsigned long)(roll->count - higher + 1));
    }
    for (size_t i = 0; i < roll->nested.length; i++) {
        mpz_ptr sum = coefficient(&roll->total, face * (size_t)roll->keep + i);
        mpz_add(sum, sum, coefficient(&roll->nested, i));
    }
    give_back(engine, space);
    return spend(engine, 2 * roll->nested.length);
}

static bool total_highest(odds_engine *engine, keeping *roll) {
    scratch *below = borrow(engine, 0);
    double length = (double)(roll->faces.length - 1) * (double)roll->keep + 1;
    if (!below || !afford(engine, length, 64 * length) || !series_resize(engine, &roll->total, (size_t)length)) {
        return false;
    }
    mpz_set_ui(below->share.count, 0);
    for (size_t face = 0; face < roll->faces.length; face++) {
        if (mpz_sgn(coefficient(&roll->faces, face)) && !add_threshold(engine, roll, face, below->share.count)) {
            return false;
        }
        mpz_add(below->share.count, below->share.count, coefficient(&roll->faces, face));
    }
    give_back(engine, below);
    return true;
}

const distribution *total_kept(odds_engine *engine, const distribution *each, word count, word keep) {
    keeping roll = {.count = count, .keep = keep < 0 ? -keep : keep};
    lattice along;
    lattice whole;
    const distribution *made = NULL;
    int32_t denominator = denominator_power(engine, each->denominator, count);
    if (lattice_of(each, &along) && lattice_times(engine, along, roll.keep, &whole) &&
        total_to_series(engine, each, along, &roll.faces)) {
        if (keep < 0) {
            series_reverse(&roll.faces);
        }
        if (total_highest(engine, &roll)) {
            if (keep < 0) {
                series_reverse(&roll.total);
            }
            made = total_from_series(engine, &roll.total, whole, denominator, denominator_value(engine, denominator));
        }
    }
    series_free(&roll.faces);
    series_free(&roll.total);
    series_free(&roll.above);
    series_free(&roll.nested);
    multiplier_free(&roll.by);
    return made;
}

static void add_pairs(odds_engine *engine, tally *rows, word value, const mpz_t a, const mpz_t b, int32_t denominator) {
    if (mpz_sgn(a) && mpz_sgn(b)) {
        tally_add_product(engine, rows, &value, 1, &(weight){{*a}, denominator}, b, DENOMINATOR_ONE);
    }
}

/* A merge of the two sorted lists, with a running sum of each: d6 > d4 is, for each face, its weight times that of the
 * other die's faces so far. */
const distribution *compare_two(odds_engine *engine, opcode op, const distribution *a, const distribution *b) {
    tally *rows = tally_take(engine);
    scratch *space = NULL;
    mpz_ptr rest[2]; /* Of each, the weight that the value in hand outranks. */
    int32_t denominator = denominator_product(engine, a->denominator, b->denominator);
    if (!rows || !borrow_bigs(engine, &space, rest, COUNT_OF(rest))) {
        return NULL;
    }
    word way = op == OP_MIN ? -1 : 1;
    for (size_t i = 0, j = 0; (i < a->rows || j < b->rows) && engine_ok(engine);) {
        size_t in_a = way > 0 ? i : a->rows - 1 - i;
        size_t in_b = way > 0 ? j : b->rows - 1 - j;
        bool from_a = i < a->rows && (j == b->rows || a->cells[in_a] * way <= b->cells[in_b] * way);
        bool from_b = j < b->rows && (i == a->rows || b->cells[in_b] * way <= a->cells[in_a] * way);
        word value = from_a ? a->cells[in_a] : b->cells[in_b];
        if (from_a && from_b) {
            add_pairs(engine, rows, instruction_compare(op, value, value), a->weights[in_a], b->weights[in_b],
                      denominator);
        }
        if (from_a) {
            add_pairs(engine, rows, instruction_compare(op, value, value - way), a->weights[in_a], rest[1],
                      denominator);
        }
        if (from_b) {
            add_pairs(engine, rows, instruction_compare(op, value - way, value), rest[0], b->weights[in_b],
                      denominator);
            mpz_add(rest[1], rest[1], b->weights[in_b]);
            j++;
        }
        if (from_a) {
            mpz_add(rest[0], rest[0], a->weights[in_a]);
            i++;
        }
    }
    give_back(engine, space);
    return distribution_from(engine, rows, 1);
}
