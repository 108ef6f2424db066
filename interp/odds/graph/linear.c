#include "interp/odds/graph/linear.h"

/* Nearly all of it is finding a common divisor, which is quadratic at these sizes. */
bool spend_on_fraction(odds_engine *engine, const mpq_t made) {
    uint64_t words = mpz_sizeinbase(mpq_denref(made), 2) / 64;
    return spend(engine, 15 + 25 * words + words * words / 4);
}

bool fraction_add_product(odds_engine *engine, mpq_t sum, const mpq_t a, const mpq_t b, mpq_t spare) {
    if (mpq_sgn(a) && mpq_sgn(b) && engine_ok(engine)) {
        mpq_mul(spare, a, b);
        mpq_add(sum, sum, spare);
        spend_on_fraction(engine, sum);
    }
    return engine_ok(engine);
}

static void forget_reduced(linear_system *system) {
    while (system->reduced.count) {
        mpq_clear(system->reduced.items[--system->reduced.count].factor);
    }
}

bool linear_begin(linear_system *system, size_t size) {
    if (!spend(system->engine, size) || !allocated(system->engine, LIST_RESERVE(&system->unknowns, size + 1))) {
        return false;
    }
    for (; system->unknowns.count <= size; system->unknowns.count++) {
        mpq_init(system->unknowns.items[system->unknowns.count].value);
        mpq_init(system->unknowns.items[system->unknowns.count].factor);
    }
    for (size_t i = 0; i < size; i++) {
        system->unknowns.items[i].first = system->unknowns.items[i].reduced_from = 0;
        mpq_set_ui(linear_value(system, i), 0, 1);
        mpq_set_ui(system->unknowns.items[i].factor, 0, 1);
    }
    system->size = size;
    system->terms.count = 0;
    forget_reduced(system);
    return true;
}

bool linear_add(linear_system *system, size_t row, size_t column, mpz_srcptr numerator, mpz_srcptr denominator) {
    size_t *first = &system->unknowns.items[row].first;
    bool added = LIST_PUSH(&system->terms, (linear_term){column, numerator, denominator, *first});
    *first = system->terms.count;
    return allocated(system->engine, added);
}

/* Lays the row out among the unknowns' factors, with each earlier unknown replaced by its own row. */
static void load_row(linear_system *system, size_t at) {
    odds_engine *engine = system->engine;
    linear_unknown *unknowns = system->unknowns.items;
    mpq_ptr spare = unknowns[system->size].value;
    for (size_t i = unknowns[at].first; i && engine_ok(engine); i = system->terms.items[i - 1].next) {
        const linear_term *term = &system->terms.items[i - 1];
        mpz_set(mpq_numref(spare), term->numerator);
        mpz_set(mpq_denref(spare), term->denominator);
        mpq_canonicalize(spare);
        mpq_add(unknowns[term->column].factor, unknowns[term->column].factor, spare);
        spend_on_fraction(engine, unknowns[term->column].factor);
    }
    for (linear_unknown *earlier = unknowns; earlier < unknowns + at; earlier++) {
        if (mpq_sgn(earlier->factor)) {
            for (size_t i = earlier->reduced_from; i < earlier[1].reduced_from; i++) {
                const reduced_term *term = &system->reduced.items[i];
                fraction_add_product(engine, unknowns[term->column].factor, earlier->factor, term->factor, spare);
            }
            fraction_add_product(engine, unknowns[at].value, earlier->factor, earlier->value, spare);
            mpq_set_ui(earlier->factor, 0, 1);
        }
    }
}

/* Divides by the chance of leaving, and keeps what is left of the row. That leaves the factors all 0. */
static bool keep_row(linear_system *system, size_t at) {
    odds_engine *engine = system->engine;
    linear_unknown *unknowns = system->unknowns.items;
    mpq_ptr leaving = unknowns[system->size].value;
    mpq_set_ui(leaving, 1, 1);
    mpq_sub(leaving, leaving, unknowns[at].factor);
    if (mpq_sgn(leaving) <= 0 || !engine_ok(engine)) {
        return false;
    }
    mpq_set_ui(unknowns[at].factor, 0, 1);
    mpq_div(unknowns[at].value, unknowns[at].value, leaving);
    for (size_t later = at + 1; later < system->size; later++) {
        if (mpq_sgn(unknowns[later].factor) &&
            allocated(engine, LIST_PUSH(&system->reduced, (reduced_term){.column = later}))) {
            mpq_ptr factor = system->reduced.items[system->reduced.count - 1].factor;
            mpq_init(factor);
            mpq_div(factor, unknowns[later].factor, leaving);
            mpq_set_ui(unknowns[later].factor, 0, 1);
            spend_on_fraction(engine, factor);
            engine->bytes += 3 * sizeof(reduced_term) + mpz_sizeinbase(mpq_denref(factor), 2) / 4;
        }
    }
    unknowns[at + 1].reduced_from = system->reduced.count;
    return engine_ok(engine);
}

bool linear_solve(linear_system *system) {
    odds_engine *engine = system->engine;
    linear_unknown *unknowns = system->unknowns.items;
    size_t bytes = engine->bytes;
    bool solved = spend(engine, (uint64_t)system->size * system->size / 8);
    for (size_t at = 0; solved && at < system->size; at++) {
        load_row(system, at);
        solved = keep_row(system, at);
    }
    for (size_t at = system->size; solved && at--;) {
        for (size_t i = unknowns[at].reduced_from; i < unknowns[at + 1].reduced_from; i++) {
            const reduced_term *term = &system->reduced.items[i];
            fraction_add_product(engine, unknowns[at].value, term->factor, unknowns[term->column].value,
                                 unknowns[system->size].value);
        }
    }
    engine->bytes = bytes;
    return solved && engine_ok(engine);
}

void linear_free(linear_system *system) {
    forget_reduced(system);
    for (size_t i = 0; i < system->unknowns.count; i++) {
        mpq_clear(system->unknowns.items[i].value);
        mpq_clear(system->unknowns.items[i].factor);
    }
    LIST_FREE(&system->unknowns);
    LIST_FREE(&system->terms);
    LIST_FREE(&system->reduced);
}
