/* Policy iteration, a component at a time; for two sides, Hoffman and Karp's strategy iteration. With the strategy
 * fixed the game is a Markov chain, whose values are one linear system. MIN then switches wherever another answer is
 * lower, until none is; then MAX switches wherever one is higher; and so on until nobody switches. It starts from a
 * guess in floating point, so one round is usually enough.
 *
 * With a d6 that may be thrown once more, "always keep it" is worth 3.5. Then 1, 2 and 3 switch to throwing again,
 * which makes it 4.25, and nothing else switches. */
#include "interp/odds/decision/solve/policy_iteration.h"

#include "interp/odds/decision/solve/attractor.h"
#include "interp/odds/graph/linear.h"

typedef struct {
    process *game;
    const component *part;
    linear_system system;
    size_t *unknown; /* By node, its place in the system. */
    mpq_t *spare;    /* One for a product, and the number 1. */
} solver;

static bool solver_begin(solver *work, process *game) {
    *work =
        (solver){game, .system.engine = game->engine, .unknown = process_array(game, node_count(game), sizeof(size_t)),
                 .spare = process_fractions(game, 2)};
    if (work->spare) {
        mpq_set_ui(work->spare[1], 1, 1);
    }
    return process_ok(game);
}

static mpq_srcptr chance_of(const solver *work, int32_t at, size_t edge) {
    return work->game->nodes.items[at].kind == NODE_CHANCE ? throw_of(work->game, at)->chances[edge] : work->spare[1];
}

static bool is_unknown(const process *game, int32_t at, int32_t next) {
    return game->marked[next] && game->component_of[next] == game->component_of[at];
}

/* The marked members are the unknowns. */
static bool number_unknowns(solver *work, bool backwards) {
    const component *part = work->part;
    size_t count = 0;
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[backwards ? part->count - 1 - i : i];
        work->unknown[at] = count;
        count += work->game->marked[at];
    }
    return linear_begin(&work->system, count);
}

static mpq_ptr value_of(const solver *work, int32_t at) {
    return linear_value(&work->system, work->unknown[at]);
}

static void add_term(solver *work, int32_t row, int32_t column, mpq_srcptr chance) {
    linear_add(&work->system, work->unknown[row], work->unknown[column], mpq_numref(chance), mpq_denref(chance));
}

/* The values under the strategy. Those of the members that are not marked are 0. */
static bool evaluate(solver *work) {
    process *game = work->game;
    const component *part = work->part;
    for (size_t i = 0; i < part->count; i++) {
        mpq_set_ui(game->exact[part->members[i]], 0, 1);
    }
    number_unknowns(work, false);
    for (size_t i = 0; i < part->count && process_ok(game); i++) {
        int32_t at = part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_taken(game, at, &count);
        if (reward_of(game, at)) {
            big_set_word(mpq_numref(value_of(work, at)), reward_of(game, at));
        }
        for (size_t j = 0; game->marked[at] && j < count; j++) {
            if (is_unknown(game, at, edges[j])) {
                add_term(work, at, edges[j], chance_of(work, at, j));
            } else {
                fraction_add_product(game->engine, value_of(work, at), chance_of(work, at, j), game->exact[edges[j]],
                                     work->spare[0]);
            }
        }
    }
    bool solved = process_ok(game) && linear_solve(&work->system);
    for (size_t i = 0; solved && i < part->count; i++) {
        if (game->marked[part->members[i]]) {
            mpq_swap(game->exact[part->members[i]], value_of(work, part->members[i]));
        }
    }
    return solved;
}

/* Whether that player switched anywhere. */
static bool improve(process *game, const component *part, node_kind player) {
    bool switched = false;
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_of(game, at, &count);
        for (size_t j = 0; game->nodes.items[at].kind == player && j < count; j++) {
            int order = mpq_cmp(game->exact[edges[j]], game->exact[edges[game->pick[at]]]);
            if (player == NODE_MAX ? order > 0 : order < 0) {
                game->pick[at] = (int32_t)j;
                switched = true;
            }
            game->engine->work += 2 + mpz_size(mpq_denref(game->exact[edges[j]])) * sizeof(mp_limb_t) / 4;
        }
    }
    return switched && process_ok(game);
}

/* A position is marked if its value is above 0. Where MIN can keep it at 0, perhaps by never ending, no equation could
 * say so; those are found first, and what remains must end, however MIN plays. With rewards, all are marked, for
 * the first strategy ends, and so does any that is better. */
static void solve_component(solver *work) {
    process *game = work->game;
    const component *part = work->part;
    if (!part->cyclic) {
        improve(game, part, game->nodes.items[part->members[0]].kind == NODE_MAX ? NODE_MAX : NODE_MIN);
    }
    do {
        for (size_t i = 0; i < part->count; i++) {
            game->marked[part->members[i]] = false;
        }
        attract(game, part, any_edge);
        while (evaluate(work) && part->cyclic && improve(game, part, NODE_MIN)) {
        }
    } while (part->cyclic && process_ok(game) && improve(game, part, NODE_MAX));
    for (size_t i = 0; i < part->count; i++) {
        process_charge(game, mpz_sizeinbase(mpq_denref(game->exact[part->members[i]]), 2) / 4);
    }
}

bool exact_values(process *game) {
    solver work;
    bool ready = solver_begin(&work, game) && (!game->rewards.count || lead_to_endings(game, any_edge));
    game->exact = ready ? process_fractions(game, node_count(game)) : NULL;
    for (size_t i = 0; game->exact && i < game->components.count && process_ok(game); i++) {
        work.part = &game->components.items[i];
        const node *first = &game->nodes.items[work.part->members[0]];
        if (first->kind != NODE_END) {
            solve_component(&work);
            continue;
        }
        if (first->about >= 0) {
            mpq_set(game->exact[work.part->members[0]], *game->endings.items[first->about].pays);
        }
        game->marked[work.part->members[0]] = game->rewards.count || mpq_sgn(game->exact[work.part->members[0]]) > 0;
    }
    linear_free(&work.system);
    return process_ok(game);
}

/* The expected visits to each member are what flows in, plus what the others pass on: the same system, transposed. */
static bool find_visits(solver *work, mpq_t *masses) {
    process *game = work->game;
    const component *part = work->part;
    number_unknowns(work, true);
    for (size_t i = 0; i < part->count && process_ok(game); i++) {
        int32_t at = part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_taken(game, at, &count);
        for (size_t j = 0; game->marked[at] && j < count; j++) {
            if (is_unknown(game, at, edges[j])) {
                add_term(work, edges[j], at, chance_of(work, at, j));
            }
        }
        if (game->marked[at]) {
            mpq_swap(value_of(work, at), masses[at]);
        } else {
            fraction_add_product(game->engine, masses[NODE_NEVER], masses[at], work->spare[1], work->spare[0]);
        }
    }
    return process_ok(game) && linear_solve(&work->system);
}

static void pass_on(solver *work, mpq_t *masses) {
    process *game = work->game;
    for (size_t i = 0; i < work->part->count; i++) {
        int32_t at = work->part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_taken(game, at, &count);
        for (size_t j = 0; game->marked[at] && j < count; j++) {
            if (!is_unknown(game, at, edges[j])) {
                fraction_add_product(game->engine, masses[game->marked[edges[j]] ? edges[j] : NODE_NEVER],
                                     value_of(work, at), chance_of(work, at, j), work->spare[0]);
            }
        }
    }
}

mpq_t *exact_outcomes(process *game) {
    solver work;
    mpq_t *masses = game->exact ? game->exact : process_fractions(game, node_count(game));
    game->exact = NULL;
    for (size_t at = 0; masses && at < node_count(game); at++) {
        mpq_set_ui(masses[at], at == NODE_START, 1);
    }
    solver_begin(&work, game);
    for (size_t i = game->components.count; masses && i-- && process_ok(game);) {
        work.part = &game->components.items[i];
        bool reached = false;
        for (size_t j = 0; j < work.part->count; j++) {
            reached |=
                game->nodes.items[work.part->members[j]].kind != NODE_END && mpq_sgn(masses[work.part->members[j]]);
        }
        if (reached && mark_leavers(game, work.part) && find_visits(&work, masses)) {
            pass_on(&work, masses);
        }
    }
    linear_free(&work.system);
    return process_ok(game) ? masses : NULL;
}
