/* Exact odds: every path through the bytecode, with its weight. docs/odds-engine.md explains the method. */
#ifndef MUSTER_ODDS_ODDS_H
#define MUSTER_ODDS_ODDS_H

#include "interp/vm/machine.h"

#include <gmp.h>

typedef struct odds_engine odds_engine;

typedef struct {
    double budget;                              /* How many times the usual work and memory; 0 is 1. */
    bool (*progress)(void *user, double spent); /* Given the share of the budget spent; false cancels. May be NULL. */
    void *user;
    bool exact;        /* Never give bounds. Otherwise they are given when exact odds are over the budget. */
    double within;     /* If not 0, go straight to bounds that are no wider. It is NARROWEST_BOUNDS or more. */
    uint64_t scramble; /* For tests: if not 0, each threshold is drawn from this. */
} odds_options;

#define USUAL_BOUNDS 1e-6 /* Also the most that is ever left over. */
#define NARROWEST_BOUNDS 1e-12

/* The engine answers about the world of `vm` as it stands at each question, leaves it so, and adds its problems to the
 * machine's. It also becomes the machine's odds hook. What it learns in one question it remembers for the next.
 * NULL when memory runs out. `options` may be NULL. */
odds_engine *odds_engine_new(machine *vm, const odds_options *options);
void odds_engine_free(odds_engine *engine); /* Accepts NULL. Call it before machine_free. */

typedef enum { FIGURE_UNKNOWN, FIGURE_EXACT, FIGURE_INFINITE } figure_kind;

typedef struct {
    figure_kind kind;
    mpq_srcptr value; /* In lowest terms. NULL unless it is exact. */
} odds_figure;

/* What is known of the chance that is left over. In the first three cases each listed chance is exact. */
typedef enum {
    REST_NONE,
    REST_ABOVE,    /* It all belongs to values above those listed, as with d6!. */
    REST_BELOW,    /* To values below them. */
    REST_ANYWHERE, /* Any value, listed or not, and never ending, may have up to that much more than is given. */
} odds_rest;

/* Each chance is a weight over `denominator`, not in lowest terms. With `left_over` and `never_ends`, each of which
 * may be 0, they add up to 1. All of it belongs to the engine, and lasts until the next question. */
typedef struct odds_answer {
    size_t count;
    const word *values; /* Distinct. Numbers, flags and scales are in rising order; the rest are not. */
    const mpz_t *weights;
    mpz_srcptr denominator;
    mpz_srcptr left_over, never_ends;
    odds_rest rest;
    bool bounded; /* The weights have been rounded down, so they are only to be shown through odds_bounds. */

    /* Of the whole distribution, with what is left over. Unknown for what is no number, or may never end. */
    odds_figure mean, variance;

    size_t part_count; /* Of a value with parts: each part's own odds, over the same denominator. */
    const struct odds_answer *parts;
} odds_answer;

/* The least and the most that a chance can be, rounded outwards. `weight` may be NULL for a value that is not listed.
 */
void odds_bounds(const odds_answer *answer, mpz_srcptr weight, double *low, double *high);

/* The odds of what a function gives; a roll counts as its total, or its face. The function `given`, unless it is
 * NO_FUNCTION, takes the same arguments and then the outcome, and the odds are those when it gives yes.
 * It is a fault if that cannot happen, or if the function never ends. Over budget, the problem has no advice. */
status odds_of(odds_engine *engine, int32_t function_index, const word *arguments, int32_t given, odds_answer *out);

/* What an event would do, with the functions in `after`, which take no arguments, run next. Calls `each` with the odds
 * of every field that may end up different, of the game and of the units that there are now; and of the UNIT_KIND of
 * one that may be removed. The world stays as it is. */
typedef status cell_odds(void *user, size_t cell, const odds_answer *answer);
status odds_of_changes(odds_engine *engine, int32_t event, const word *arguments, const int32_t *after,
                       size_t after_count, cell_odds *each, void *user);

double odds_spent(const odds_engine *engine); /* The share of its budget that the latest question took. */

/* Puts `weight`, one of the latest answer's or any other number, over the answer's denominator in lowest terms.
 * It is much quicker than mpq_canonicalize. */
void odds_reduce(odds_engine *engine, const mpz_t weight, mpq_t out);

/* ---- The odds of part of a function: simulation's shortcuts, and the chance nodes of best play ---- */

enum { REGION_RETURNED = -1 };

/* The ways in which it can end. Each row of `ends` is where it ended, which is REGION_RETURNED or an instruction; then
 * the value returned, or else every register, with 0 for those that are dead. Every die in them is known. */
typedef struct {
    size_t count, width;
    const word *ends;
    const mpz_t *weights;
    mpz_srcptr denominator;
    bool whole; /* The weights add up to the denominator. */
    bool cut;   /* If they do not, the rest is unknown, as with d6!. Otherwise it never ends. */
} odds_region;

/* Runs from instruction `from` until it returns, comes back to `from` or before it, or reaches `to` or beyond it. From
 * a WHILE, that is one pass. It must not change the world. After `work` operations of about 10 ns it is over budget,
 * and adds no problem for that. The answer lasts until the next question. */
status odds_of_region(odds_engine *engine, int32_t function_index, int32_t from, int32_t to, const word *registers,
                      uint64_t work, odds_region *out);

#endif
