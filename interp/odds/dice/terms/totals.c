#include "interp/odds/dice/terms/totals.h"

#include "interp/odds/dice/joint.h"
#include "interp/odds/dice/terms/substitute.h"

#include <string.h>

static bool add_totals(const odds_engine *engine, total_list *totals, const term_node *node) {
    for (int i = 0; i < node->total_count && node->total_count <= MOST_TOTALS; i++) {
        size_t place = 0;
        while (place < totals->count && totals->nodes[place]->id != node->totals[i]) {
            place++;
        }
        if (place == MOST_TOTALS) {
            return false;
        }
        totals->nodes[place] = term_node_of(engine, node->totals[i]);
        totals->count += place == totals->count;
    }
    return node->total_count <= MOST_TOTALS;
}

total_list totals_in(const stock_list *stocks, const term *terms, size_t count) {
    total_list totals = {0};
    for (size_t i = 0; i < count; i++) {
        if (terms[i].node && !add_totals(stocks->engine, &totals, terms[i].node)) {
            return totals;
        }
    }
    size_t rounds[MOST_SOURCES] = {0};
    for (size_t i = stocks->round; i < stocks->order->rounds.count; i++) {
        size_t from = stocks->order->rounds.items[i].source;
        totals.sources |= (uint32_t)(++rounds[from] > totals.count + threshold(stocks->engine, 1)) << from;
    }
    return totals;
}

bool totals_suit(const stock_list *stocks, word stock, const total_list *totals) {
    const word *row = stock_row(stocks, stock);
    bool suits = row[STOCK_DICE] & totals->sources;
    for (size_t i = 0; suits && i < stocks->order->parts.count; i++) {
        const scheduled_part *part = &stocks->order->parts.items[i];
        suits = !row[STOCK_PARTS + i] ||
                (!part->dice.drawn && stocks->round >= stocks->order->by_source[part->source].rolls_until);
    }
    return suits;
}

/* What a die adds to each total, for each round in which it may fall. */
static void find_factors(const schedule *order, const total_list *totals, word *factors) {
    memset(factors, 0, order->rounds.count * totals->count * sizeof *factors);
    for (size_t i = 0; i < totals->count; i++) {
        const term_node *total = totals->nodes[i];
        for (size_t j = 0; j < (total->kind == TERM_COUNT ? 1 : total->count); j++) {
            term addend = total->kind == TERM_COUNT ? (term){total, 1} : total->operands[j];
            factors[(size_t)order->round_of[count_number(order, addend.node)] * totals->count + i] = addend.offset;
        }
    }
}

static const distribution *one_die(const stock_list *stocks, size_t part, const word *factors, size_t width) {
    odds_engine *engine = stocks->engine;
    const schedule *order = stocks->order;
    tally *rows = tally_take(engine);
    int32_t denominator = denominator_of(engine, weight_from(order, part, stocks->round));
    for (size_t i = stocks->round; rows && i < order->rounds.count; i++) {
        if (mpz_sgn(weight_in(order, part, i))) {
            tally_add(engine, rows, factors + i * width, width, weight_in(order, part, i), denominator);
        }
    }
    return engine_ok(engine) ? distribution_from(engine, rows, width) : NULL;
}

static const distribution *sum_stock(stock_list *stocks, word stock, const total_list *totals) {
    odds_engine *engine = stocks->engine;
    size_t cells = stocks->order->rounds.count * totals->count;
    scratch *factors = spend(engine, cells) ? borrow(engine, cells) : NULL;
    pool dice;
    if (!factors || !pool_start(engine, &dice)) {
        return NULL;
    }
    find_factors(stocks->order, totals, factors->words.items);
    for (size_t part = 0; part < stocks->order->parts.count; part++) {
        word left = stock_row(stocks, stock)[STOCK_PARTS + part];
        if (left) {
            pool_add(engine, &dice, one_die(stocks, part, factors->words.items, totals->count), left);
        }
    }
    const distribution *sums = engine_ok(engine) ? sum_of_rows(engine, &dice, totals->count) : NULL;
    give_back(engine, factors);
    return sums;
}

typedef struct {
    const total_list *totals;
    const word *values;
} total_values;

static bool value_of_total(const substitution *change, const term_node *total, word *out) {
    const total_values *known = change->user;
    for (size_t i = 0; i < known->totals->count; i++) {
        *out = known->totals->nodes[i] == total ? known->values[i] : *out;
    }
    return true;
}

const distribution *totals_deal(stock_list *stocks, word stock, const total_list *totals, const term *terms,
                                size_t count) {
    odds_engine *engine = stocks->engine;
    const distribution *sums = sum_stock(stocks, stock, totals);
    tally *rows = tally_take(engine);
    scratch *row = borrow(engine, 2 * count);
    if (!sums || !row) {
        return NULL;
    }
    total_values known = {.totals = totals};
    substitution change = substitution_of_all(engine, value_of_total, &known);
    for (size_t i = 0; i < sums->rows && engine_ok(engine); i++) {
        known.values = sums->cells + i * sums->width;
        substitution_forget(&change);
        for (size_t j = 0; j < count; j++) {
            term_pack(substitute(&change, (term){terms[j].node, 0}), row->words.items + 2 * j);
        }
        tally_add(engine, rows, row->words.items, 2 * count, sums->weights[i], sums->denominator);
    }
    substitution_free(&change);
    give_back(engine, row);
    return engine_ok(engine) ? distribution_from(engine, rows, 2 * count) : NULL;
}
