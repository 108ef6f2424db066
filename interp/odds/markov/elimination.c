#include "interp/odds/markov/elimination.h"

bool matrix_start(odds_engine *engine, size_t count, matrix *out) {
    double cells = (double)count * (double)(count + 1);
    *out = (matrix){.engine = engine, .count = count};
    mpq_init(out->spare);
    if (afford(engine, 10 + cells / 4, cells * sizeof(int32_t))) {
        out->entries = calloc(count * (count + 1), sizeof(int32_t));
    }
    return allocated(engine, out->entries != NULL);
}

void matrix_free(matrix *grid) {
    for (size_t i = 0; i < grid->chances.count; i++) {
        mpq_clear(&grid->chances.items[i]);
    }
    LIST_FREE(&grid->chances);
    free(grid->entries);
    mpq_clear(grid->spare);
    grid->engine->bytes -= grid->bytes;
}

mpq_ptr matrix_entry(const matrix *grid, size_t row, size_t column) {
    int32_t place = grid->entries[row * grid->count + column];
    return place ? &grid->chances.items[place - 1] : NULL;
}

bool matrix_add(matrix *grid, size_t row, size_t column, const mpq_t chance) {
    odds_engine *engine = grid->engine;
    size_t size = big_size(mpq_denref(chance));
    if (mpq_sgn(chance) == 0) {
        return engine_ok(engine);
    }
    if (!matrix_entry(grid, row, column)) {
        if (!allocated(engine, LIST_RESERVE(&grid->chances, grid->chances.count + 1))) {
            return false;
        }
        mpq_init(&grid->chances.items[grid->chances.count++]);
        grid->entries[row * grid->count + column] = (int32_t)grid->chances.count;
        size_t bytes = 128 + 4 * size * sizeof(word);
        grid->bytes += bytes;
        engine->bytes += bytes;
    }
    mpq_add(matrix_entry(grid, row, column), matrix_entry(grid, row, column), chance);
    enum { SMALL_SIZE = 2, SMALL_COST = 30 };
    return spend(engine, size <= SMALL_SIZE ? SMALL_COST * size : (uint64_t)(2 * divisor_cost((double)size)));
}

bool matrix_add_weight(matrix *grid, size_t row, size_t column, const weight *chance) {
    weight_to_fraction(grid->engine, chance, grid->spare);
    return matrix_add(grid, row, column, grid->spare);
}

static bool take_out(matrix *grid, size_t state, mpq_t leaves) {
    mpq_set_ui(leaves, 1, 1);
    if (matrix_entry(grid, state, state)) {
        mpq_sub(leaves, leaves, matrix_entry(grid, state, state));
    }
    if (mpq_sgn(leaves) <= 0 || !spend(grid->engine, grid->count)) {
        return false;
    }
    for (size_t row = state + 1; row <= grid->count; row++) {
        if (!matrix_entry(grid, row, state)) {
            continue;
        }
        mpq_div(matrix_entry(grid, row, state), matrix_entry(grid, row, state), leaves);
        spend(grid->engine, grid->count / 8);
        for (size_t column = state + 1; column < grid->count; column++) {
            if (matrix_entry(grid, state, column)) {
                mpq_mul(grid->spare, matrix_entry(grid, row, state), matrix_entry(grid, state, column));
                if (!matrix_add(grid, row, column, grid->spare)) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool matrix_solve(matrix *grid) {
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
            if (matrix_entry(grid, later, state) && matrix_entry(grid, grid->count, later)) {
                mpq_mul(grid->spare, matrix_entry(grid, grid->count, later), matrix_entry(grid, later, state));
                matrix_add(grid, grid->count, state, grid->spare);
            }
        }
    }
    return engine_ok(grid->engine);
}
