/* Solves a cycle of a chain by taking its states out one at a time, and sending their paths round them. */
#include "interp/odds/markov/chain.h"

typedef struct {
    odds_engine *engine;
    size_t count;
    int32_t *entries; /* By row and column, a place in `chances` plus one. The last row is what enters. */
    LIST(__mpq_struct) chances;
    size_t bytes;
    mpq_t spare;
} matrix;

static mpq_ptr entry(const matrix *grid, size_t row, size_t column) {
    int32_t place = grid->entries[row * grid->count + column];
    return place ? &grid->chances.items[place - 1] : NULL;
}

/* Adds `spare` to an entry. */
static bool add_spare(matrix *grid, size_t row, size_t column) {
    odds_engine *engine = grid->engine;
    size_t size = big_size(mpq_denref(grid->spare));
    if (!entry(grid, row, column)) {
        if (!allocated(engine, LIST_RESERVE(&grid->chances, grid->chances.count + 1))) {
            return false;
        }
        mpq_init(&grid->chances.items[grid->chances.count++]);
        grid->entries[row * grid->count + column] = (int32_t)grid->chances.count;
        size_t bytes = 128 + 4 * size * sizeof(word);
        grid->bytes += bytes;
        engine->bytes += bytes;
    }
    mpq_add(entry(grid, row, column), entry(grid, row, column), grid->spare);
    enum { SMALL_SIZE = 2, SMALL_COST = 30 };
    return spend(engine, size <= SMALL_SIZE ? SMALL_COST * size : (uint64_t)(2 * divisor_cost((double)size)));
}

static bool add_weight(matrix *grid, size_t row, size_t column, const weight *share) {
    mpz_set(mpq_numref(grid->spare), share->count);
    mpz_set(mpq_denref(grid->spare), denominator_value(grid->engine, share->denominator));
    mpq_canonicalize(grid->spare);
    return mpq_sgn(grid->spare) == 0 || add_spare(grid, row, column);
}

static bool fill(matrix *grid, const chain *graph, const int32_t *members, const int32_t *places) {
    for (size_t row = 0; row < grid->count; row++) {
        size_t end = graph->first_edge.items[members[row] + 1];
        for (size_t i = graph->first_edge.items[members[row]]; i < end; i++) {
            const chain_edge *edge = &graph->edges.items[i];
            if (places[edge->to] >= 0 && !add_weight(grid, row, (size_t)places[edge->to], &edge->chance)) {
                return false;
            }
        }
        if (!add_weight(grid, grid->count, row, &graph->states->weights.items[members[row]])) {
            return false;
        }
    }
    return true;
}

/* False if the state can never be left, or on failure. */
static bool take_out(matrix *grid, size_t state, mpq_t leaves) {
    mpq_set_ui(leaves, 1, 1);
    if (entry(grid, state, state)) {
        mpq_sub(leaves, leaves, entry(grid, state, state));
    }
    if (mpq_sgn(leaves) == 0 || !spend(grid->engine, grid->count)) {
        return false;
    }
    for (size_t row = state + 1; row <= grid->count; row++) {
        if (!entry(grid, row, state)) {
            continue;
        }
        mpq_div(entry(grid, row, state), entry(grid, row, state), leaves);
        spend(grid->engine, grid->count / 8);
        for (size_t column = state + 1; column < grid->count; column++) {
            if (entry(grid, state, column)) {
                mpq_mul(grid->spare, entry(grid, row, state), entry(grid, state, column));
                if (!add_spare(grid, row, column)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Afterwards the last row is what passes through each state. */
static bool solve(matrix *grid) {
    mpq_t leaves;
    mpq_init(leaves);
    size_t state = 0;
    while (state < grid->count && take_out(grid, state, leaves)) {
        state++;
    }
    mpq_clear(leaves);
    if (state < grid->count) {
        return false;
    }
    while (state-- > 0 && spend(grid->engine, grid->count)) {
        for (size_t later = state + 1; later < grid->count && engine_ok(grid->engine); later++) {
            if (entry(grid, later, state) && entry(grid, grid->count, later)) {
                mpq_mul(grid->spare, entry(grid, grid->count, later), entry(grid, later, state));
                add_spare(grid, grid->count, state);
            }
        }
    }
    return engine_ok(grid->engine);
}

static bool solve_many(odds_engine *engine, chain *graph, const int32_t *members, size_t count, const int32_t *places) {
    double cells = (double)count * (double)(count + 1);
    if (!afford(engine, cells / 4, cells * sizeof(int32_t))) {
        return false;
    }
    matrix grid = {.engine = engine, .count = count, .entries = calloc(count * (count + 1), sizeof(int32_t))};
    if (!grid.entries) {
        return engine_fail(engine, RUN_NO_MEMORY);
    }
    mpq_init(grid.spare);
    bool leaves = fill(&grid, graph, members, places) && solve(&grid);
    for (size_t i = 0; i < count && engine_ok(engine); i++) {
        weight *through = &graph->states->weights.items[members[i]];
        mpq_srcptr visits = leaves ? entry(&grid, count, i) : NULL;
        mpz_set_ui(through->count, 0);
        if (visits) {
            mpz_set(through->count, mpq_numref(visits));
            through->denominator = denominator_of(engine, mpq_denref(visits));
        }
    }
    for (size_t i = 0; i < grid.chances.count; i++) {
        mpq_clear(&grid.chances.items[i]);
    }
    LIST_FREE(&grid.chances);
    free(grid.entries);
    mpq_clear(grid.spare);
    engine->bytes -= grid.bytes;
    return engine_ok(engine);
}

/* A state that leads back to itself passes all its weight on in the end, shared among its other ways out. */
static bool solve_one(odds_engine *engine, chain *graph, int32_t state) {
    size_t first = graph->first_edge.items[state];
    size_t end = graph->first_edge.items[state + 1];
    scratch *stays = borrow(engine, 0);
    if (!stays) {
        return false;
    }
    mpz_set_ui(stays->share.count, 0);
    for (size_t i = first; i < end; i++) {
        if (graph->edges.items[i].to == state) {
            weight_add(engine, &stays->share, graph->edges.items[i].chance.count,
                       graph->edges.items[i].chance.denominator);
        }
    }
    if (mpz_sgn(stays->share.count)) {
        weight *through = &graph->states->weights.items[state];
        mpz_srcptr all = denominator_value(engine, stays->share.denominator);
        mpz_ptr leaves = stays->share.count;
        mpz_sub(leaves, all, leaves);
        bool alike = true;
        for (size_t i = first; i < end; i++) {
            alike = alike && graph->edges.items[i].chance.denominator == stays->share.denominator;
        }
        if (mpz_sgn(leaves) == 0) {
            mpz_set_ui(through->count, 0);
        } else if (alike) {
            int32_t denominator = denominator_of(engine, leaves);
            for (size_t i = first; i < end; i++) {
                graph->edges.items[i].chance.denominator = denominator;
            }
        } else {
            weight_multiply(engine, through, through, all, denominator_of(engine, leaves));
        }
    }
    give_back(engine, stays);
    return engine_ok(engine);
}

bool cycle_solve(odds_engine *engine, chain *graph, const int32_t *members, size_t count, const int32_t *places) {
    return count == 1 ? solve_one(engine, graph, members[0]) : solve_many(engine, graph, members, count, places);
}
