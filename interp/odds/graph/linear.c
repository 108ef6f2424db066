#include "interp/odds/graph/linear.h"

enum { LOOKS_PER_OPERATION = 8 };

bool add_product(process *game, mpq_t sum, const mpq_t a, const mpq_t b, mpq_t scratch) {
    if (mpq_sgn(a) && mpq_sgn(b) && process_ok(game)) {
        mpq_mul(scratch, a, b);
        mpq_add(sum, sum, scratch);
        process_spend_on(game, sum);
    }
    return process_ok(game);
}

static void forget_reduced(linear_system *system) {
    while (system->reduced.count) {
        mpq_clear(system->reduced.items[--system->reduced.count].factor);
    }
}

bool linear_begin(process *game, linear_system *system, size_t size) {
    if (size > system->room) {
        system->room = 2 * size;
        system->values = process_fractions(game, system->room);
        system->row = process_fractions(game, system->room + 1);
        system->first = process_array(game, system->room, sizeof *system->first);
        system->reduced_from = process_array(game, system->room + 1, sizeof *system->reduced_from);
    }
    system->size = size;
    system->terms.count = 0;
    forget_reduced(system);
    for (size_t i = 0; i < size && process_ok(game); i++) {
        system->first[i] = 0;
        mpq_set_ui(system->values[i], 0, 1);
    }
    return process_spend(game, size);
}

bool linear_add(process *game, linear_system *system, size_t row, size_t column, mpq_srcptr factor) {
    bool added = process_has(game, LIST_PUSH(&system->terms, (linear_term){column, factor, system->first[row]}));
    system->first[row] = system->terms.count;
    return added;
}

static void replace_earlier(process *game, linear_system *system, size_t at) {
    mpq_t *row = system->row;
    for (size_t earlier = 0; earlier < at; earlier++) {
        if (!mpq_sgn(row[earlier])) {
            continue;
        }
        for (size_t i = system->reduced_from[earlier]; i < system->reduced_from[earlier + 1]; i++) {
            const reduced_term *term = &system->reduced.items[i];
            add_product(game, row[term->column], row[earlier], term->factor, row[system->room]);
        }
        add_product(game, system->values[at], row[earlier], system->values[earlier], row[system->room]);
        mpq_set_ui(row[earlier], 0, 1);
    }
}

/* Leaves `row` all 0. */
static void keep_row(process *game, linear_system *system, size_t at, size_t *bytes) {
    mpq_t *row = system->row;
    mpq_ptr leaving = row[system->room];
    mpq_set_ui(leaving, 1, 1);
    mpq_sub(leaving, leaving, row[at]);
    mpq_set_ui(row[at], 0, 1);
    mpq_div(system->values[at], system->values[at], leaving);
    for (size_t later = at + 1; later < system->size; later++) {
        if (mpq_sgn(row[later]) && process_has(game, LIST_PUSH(&system->reduced, (reduced_term){.column = later}))) {
            mpq_ptr factor = system->reduced.items[system->reduced.count - 1].factor;
            mpq_init(factor);
            mpq_div(factor, row[later], leaving);
            mpq_set_ui(row[later], 0, 1);
            process_spend_on(game, factor);
            *bytes += 3 * sizeof(reduced_term) + mpz_sizeinbase(mpq_denref(factor), 2) / 4;
        }
    }
    system->reduced_from[at + 1] = system->reduced.count;
}

bool linear_solve(process *game, linear_system *system) {
    size_t bytes = game->bytes;
    for (size_t at = 0; at < system->size && process_spend(game, 1 + system->size / LOOKS_PER_OPERATION); at++) {
        for (size_t i = system->first[at]; i; i = system->terms.items[i - 1].next) {
            mpq_ptr sum = system->row[system->terms.items[i - 1].column];
            mpq_add(sum, sum, system->terms.items[i - 1].factor);
            process_spend_on(game, sum);
        }
        replace_earlier(game, system, at);
        if (process_ok(game)) {
            keep_row(game, system, at, &game->bytes);
        }
    }
    for (size_t at = system->size; at-- && process_ok(game);) {
        for (size_t i = system->reduced_from[at]; i < system->reduced_from[at + 1]; i++) {
            const reduced_term *term = &system->reduced.items[i];
            add_product(game, system->values[at], term->factor, system->values[term->column],
                        system->row[system->room]);
        }
    }
    game->bytes = bytes;
    return process_ok(game);
}

void linear_free(linear_system *system) {
    forget_reduced(system);
    LIST_FREE(&system->terms);
    LIST_FREE(&system->reduced);
}
