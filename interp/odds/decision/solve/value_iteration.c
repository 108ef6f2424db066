/* Value iteration, a component at a time: a position's value is replaced by the mean, the highest or the lowest of
 * those that it leads to, over and over (Gauss-Seidel sweeps of the Bellman equations). A shot that wins half
 * the time, and may be tried again, is worth 1/2, then 3/4, then 7/8.
 *
 * Starting from 0, the values only rise towards the truth, so they are lower bounds at every stage. Coming down from 1
 * would not do for the upper bounds: a player who can pass for ever would keep the value 1. So they are guessed, as a
 * little above where the rise has slowed, and then raised until no sweep raises any. Values that no sweep raises are
 * above the truth, by Park's induction. This is known as optimistic value iteration.
 *
 * With rewards, values may fall as well as rise. There is then only one solution, so both bounds are guessed and
 * tested.
 */
#include "interp/odds/decision/solve/value_iteration.h"

#include "interp/odds/decision/solve/attractor.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SWEEPS_TO_GUESS = 60, MARGIN = 32, EDGES_PER_OPERATION = 2 };

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static interval pays(const process *game, int32_t at) {
    if (at < NODE_START) {
        return (interval){0, at == NODE_UNKNOWN};
    }
    mpq_srcptr exact = *game->endings.items[game->nodes.items[at].about].pays;
    double near = mpq_get_d(exact);
    bool is_whole = !mpz_cmp_d(mpq_numref(exact), near) && !mpz_cmp_ui(mpq_denref(exact), 1);
    return is_whole ? (interval){near, near} : (interval){nextafter(near, -INFINITY), nextafter(near, INFINITY)};
}

/* A mean is between its least and its greatest term, whatever the rounding. */
static interval mean_of(const process *game, const int32_t *edges, size_t count, const double *shares) {
    interval mean = {0, 0};
    interval hull = game->bounds[edges[0]];
    for (size_t i = 0; i < count; i++) {
        interval next = game->bounds[edges[i]];
        mean = (interval){mean.low + shares[i] * next.low, mean.high + shares[i] * next.high};
        hull = (interval){lesser(hull.low, next.low), greater(hull.high, next.high)};
    }
    double error = (double)(count + 2) * DBL_EPSILON * greater(-hull.low, hull.high) + DBL_MIN;
    return (interval){greater(hull.low, mean.low - error), lesser(hull.high, mean.high + error)};
}

/* Quicker, for values that are only guesses or are on their way up from 0: both ends are rounded down. */
static interval rough_mean_of(const process *game, const int32_t *edges, size_t count, const double *shares) {
    interval mean = {-DBL_MIN, -DBL_MIN};
    for (size_t i = 0; i < count; i++) {
        interval next = game->bounds[edges[i]];
        mean = (interval){mean.low + shares[i] * next.low, mean.high + shares[i] * next.high};
    }
    double kept = 1 - (double)(count + 2) * DBL_EPSILON;
    return (interval){mean.low * kept, mean.high * kept};
}

static interval plus(interval next, word reward) {
    double error = 2 * DBL_EPSILON * (fabs((double)reward) + greater(-next.low, next.high));
    return (interval){next.low + (double)reward - error, next.high + (double)reward + error};
}

static inline interval best_of(const process *game, const int32_t *edges, size_t count, node_kind kind) {
    interval best = game->bounds[edges[0]];
    for (size_t i = 1; i < count; i++) {
        interval next = game->bounds[edges[i]];
        best = kind == NODE_MAX ? (interval){greater(best.low, next.low), greater(best.high, next.high)}
                                : (interval){lesser(best.low, next.low), lesser(best.high, next.high)};
    }
    return best;
}

/* One step of the Bellman equations. */
static interval backed_up(const process *game, int32_t at) {
    node_kind kind = game->nodes.items[at].kind;
    size_t count = 0;
    const int32_t *edges = edges_of(game, at, &count);
    if (kind == NODE_CHANCE || kind == NODE_END) {
        return kind == NODE_END ? pays(game, at) : mean_of(game, edges, count, throw_of(game, at)->shares);
    }
    return kind == NODE_REWARD ? plus(game->bounds[edges[0]], reward_of(game, at)) : best_of(game, edges, count, kind);
}

/* Gives the most by which a bound moved. Without rewards none falls below 0. */
static double sweep(process *game, const component *part) {
    double least = game->rewards.count ? -INFINITY : 0;
    interval moved = {0, 0};
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[i];
        node_kind kind = game->nodes.items[at].kind;
        size_t count = 0;
        const int32_t *edges = edges_of(game, at, &count);
        interval *value = &game->bounds[at];
        interval next = kind == NODE_CHANCE ? rough_mean_of(game, edges, count, throw_of(game, at)->shares)
                        : kind >= NODE_MAX  ? best_of(game, edges, count, kind)
                                            : backed_up(game, at);
        next = (interval){greater(next.low, least), greater(next.high, least)};
        moved = (interval){greater(moved.low, fabs(next.low - value->low)),
                           greater(moved.high, fabs(next.high - value->high))};
        *value = next;
    }
    return greater(moved.low, moved.high);
}

/* Moves each bound outwards as far as one step takes it, and gives whether none had to move. Without rewards the lower
 * bounds hold already, and may rise. */
static bool test_bounds(process *game, const component *part) {
    bool hold = true;
    for (size_t i = 0; i < part->count; i++) {
        interval *value = &game->bounds[part->members[i]];
        interval next = backed_up(game, part->members[i]);
        hold &= next.high <= value->high && (next.low >= value->low || !game->rewards.count);
        *value = (interval){game->rewards.count ? lesser(next.low, value->low) : greater(next.low, value->low),
                            greater(next.high, value->high)};
    }
    return hold;
}

static uint64_t work_to_sweep(const process *game, const component *part) {
    size_t edges = 0;
    for (size_t i = 0; i < part->count; i++) {
        edges += game->nodes.items[part->members[i] + 1].first - game->nodes.items[part->members[i]].first;
    }
    return 1 + edges / EDGES_PER_OPERATION;
}

static void settle_from_zero(process *game, const component *part, double settled, size_t most_sweeps) {
    uint64_t work = work_to_sweep(game, part);
    if (!part->cyclic) {
        game->bounds[part->members[0]] = backed_up(game, part->members[0]);
        spend(game->engine, work);
        return;
    }
    for (size_t i = 0; i < part->count; i++) {
        game->bounds[part->members[i]] = (interval){0, 0};
    }
    settled = game->rewards.count ? greater(settled, MARGIN * DBL_EPSILON) : settled;
    for (bool moving = true; moving && spend(game->engine, work);) {
        double moved = sweep(game, part);
        moving = moved > settled * scale_of(game->bounds[part->members[0]]) && most_sweeps--;
    }
}

static void guess_and_test(process *game, const component *part, double guess) {
    guess *= scale_of(game->bounds[part->members[0]]);
    for (size_t i = 0; i < part->count; i++) {
        interval *value = &game->bounds[part->members[i]];
        if (game->rewards.count) {
            *value = (interval){value->low - guess, value->high + guess};
        } else if (value->high > 0) {
            value->high = lesser(1, value->high + guess);
        }
    }
    uint64_t work = work_to_sweep(game, part);
    sweep(game, part); /* Shares out the slack, so that the test is seldom failed by a hair. */
    spend(game->engine, work);
    while (spend(game->engine, work) && !test_bounds(game, part)) {
    }
}

/* Each player picks what is best by the bound that is the more cautious for them. */
static void pick_greedily(process *game, const component *part) {
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_of(game, at, &count);
        bool raises = game->nodes.items[at].kind == NODE_MAX;
        game->pick[at] = 0;
        for (size_t j = 1; is_decision(game, at) && j < count; j++) {
            int32_t best = edges[game->pick[at]];
            if (raises ? game->bounds[edges[j]].low > game->bounds[best].low
                       : game->bounds[edges[j]].high < game->bounds[best].high) {
                game->pick[at] = (int32_t)j;
            }
        }
    }
}

bool guess_strategy(process *game) {
    for (size_t i = 0; i < game->components.count && process_ok(game); i++) {
        settle_from_zero(game, &game->components.items[i], DBL_EPSILON, SWEEPS_TO_GUESS);
        pick_greedily(game, &game->components.items[i]);
    }
    return process_ok(game);
}

bool bound_values(process *game, double precision) {
    double guess = precision / sqrt((double)game->cyclic_count + 1); /* Play passes through few of them. */
    for (size_t i = 0; i < game->components.count && process_ok(game); i++) {
        const component *part = &game->components.items[i];
        settle_from_zero(game, part, guess / MARGIN, SIZE_MAX);
        if (part->cyclic) {
            guess_and_test(game, part, guess);
        }
        pick_greedily(game, part);
    }
    return process_ok(game);
}

static uint64_t mass_in(const component *part, const uint64_t *masses) {
    uint64_t mass = 0;
    for (size_t i = 0; i < part->count; i++) {
        mass += masses[part->members[i]];
    }
    return mass;
}

/* Moves each member's mass on by one move, and gives how much is still in the component. */
static uint64_t push_on(process *game, const component *part, uint64_t *masses) {
    for (size_t i = part->count; i--;) {
        int32_t at = part->members[i];
        uint64_t mass = masses[at];
        size_t count = 0;
        const int32_t *edges = edges_taken(game, at, &count);
        masses[at] = 0;
        masses[NODE_NEVER] += game->marked[at] ? 0 : mass;
        for (size_t j = 0; mass && game->marked[at] && j < count; j++) {
            masses[edges[j]] +=
                count == 1 ? mass : (uint64_t)((double)mass * throw_of(game, at)->shares[j] * (1 - 2 * DBL_EPSILON));
        }
        game->engine->work += mass ? count / EDGES_PER_OPERATION : 0;
    }
    return spend(game->engine, 1 + part->count / EDGES_PER_OPERATION) ? mass_in(part, masses) : 0;
}

bool bound_outcomes(process *game, double precision, uint64_t *masses) {
    uint64_t little = (uint64_t)ldexp(precision / (double)(game->cyclic_count + 1), MASS_BITS);
    memset(masses, 0, node_count(game) * sizeof *masses);
    masses[NODE_START] = UINT64_C(1) << MASS_BITS;
    for (size_t i = game->components.count; i-- && process_ok(game);) {
        const component *part = &game->components.items[i];
        if (mass_in(part, masses) && game->nodes.items[part->members[0]].kind != NODE_END && mark_leavers(game, part)) {
            while (push_on(game, part, masses) > little) {
            }
        }
    }
    return process_ok(game);
}
