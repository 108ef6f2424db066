#include "interp/odds/dice/extremes.h"

#include "interp/odds/weights/series.h"

enum { LARGEST_GRID = 1 << 20 };

typedef struct {
    word *values; /* Distinct and rising, each times `sign`. */
    size_t count, stride;
    word sign;
} axis;

/* It has a cell for each combination of the columns' values. */
typedef struct {
    size_t width;
    axis axes[MOST_EXTREMES];
    series cells;
} grid;

static void find_axis(const distribution *each, size_t column, axis *out) {
    for (size_t i = 0; i < each->rows; i++) {
        out->values[i] = each->cells[i * each->width + column] * out->sign;
    }
    qsort(out->values, each->rows, sizeof(word), by_first_word);
    out->count = 1;
    for (size_t i = 1; i < each->rows; i++) {
        if (out->values[i] != out->values[out->count - 1]) {
            out->values[out->count++] = out->values[i];
        }
    }
}

static size_t place_on(const axis *along, size_t cell) {
    return cell / along->stride % along->count;
}

static void spread_out(grid *table, const distribution *each) {
    for (size_t row = 0; row < each->rows; row++) {
        size_t cell = 0;
        for (size_t i = 0; i < table->width; i++) {
            const axis *along = &table->axes[i];
            word value = each->cells[row * each->width + i] * along->sign;
            const word *found = bsearch(&value, along->values, along->count, sizeof value, by_first_word);
            cell += (size_t)(found - along->values) * along->stride;
        }
        mpz_set(coefficient(&table->cells, cell), each->weights[row]);
    }
}

/* Makes each cell the sum of those at or below it on every axis; or undoes that. */
static void accumulate(grid *table, bool undo) {
    for (size_t i = 0; i < table->width; i++) {
        for (size_t step = 0; step < table->cells.length; step++) {
            size_t cell = undo ? table->cells.length - 1 - step : step;
            mpz_ptr sum = coefficient(&table->cells, cell);
            if (place_on(&table->axes[i], cell)) {
                (undo ? mpz_sub : mpz_add)(sum, sum, coefficient(&table->cells, cell - table->axes[i].stride));
            }
        }
    }
}

static const distribution *gather(odds_engine *engine, const grid *table, int32_t denominator) {
    tally *rows = tally_take(engine);
    for (size_t cell = 0; rows && cell < table->cells.length; cell++) {
        word row[MOST_EXTREMES];
        for (size_t i = 0; i < table->width; i++) {
            row[i] = table->axes[i].values[place_on(&table->axes[i], cell)] * table->axes[i].sign;
        }
        if (mpz_sgn(coefficient(&table->cells, cell))) {
            tally_add(engine, rows, row, table->width, coefficient(&table->cells, cell), denominator);
        }
    }
    return distribution_from(engine, rows, table->width);
}

const distribution *extremes_of_many(odds_engine *engine, const distribution *each, const bool *greatest, word count) {
    scratch *space = spend(engine, 20 * each->rows * each->width) ? borrow(engine, each->rows * each->width) : NULL;
    if (!space) {
        return NULL;
    }
    grid table = {0};
    double cells = 1;
    for (; table.width < each->width && cells <= LARGEST_GRID; table.width++) {
        axis *along = &table.axes[table.width];
        *along =
            (axis){space->words.items + table.width * each->rows, 1, (size_t)cells, greatest[table.width] ? 1 : -1};
        find_axis(each, table.width, along);
        cells *= (double)along->count;
    }
    double size = (double)mpz_sizeinbase(denominator_value(engine, each->denominator), 2) * (double)count / 64;
    const distribution *made = NULL;
    if (cells <= LARGEST_GRID && afford(engine, cells * (20 + product_cost(size, size)), cells * size * 16) &&
        series_resize(engine, &table.cells, (size_t)cells)) {
        spread_out(&table, each);
        accumulate(&table, false);
        for (size_t cell = 0; cell < table.cells.length; cell++) {
            mpz_pow_ui(coefficient(&table.cells, cell), coefficient(&table.cells, cell), (unsigned long)count);
        }
        accumulate(&table, true);
        made = gather(engine, &table, denominator_power(engine, each->denominator, count));
    }
    series_free(&table.cells);
    give_back(engine, space);
    return made;
}
