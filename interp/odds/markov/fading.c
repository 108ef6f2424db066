#include "interp/odds/markov/fading.h"

#include "interp/odds/flow/flow.h"

#include <math.h>

/* A loop with fewer states or passes than these is always followed to its end. */
enum { FEWEST_STATES = 20000, PASSES_FOR_EACH_BIT = 8 };

enum { MOST_BITS = 900, EDGES_IN_AN_OPERATION = 4 };

static bool catch_up(odds_engine *engine, fading *rough, const chain *graph) {
    size_t states = tally_count(graph->states);
    if (!allocated(engine, LIST_RESERVE(&rough->chances, graph->edges.count) && LIST_RESERVE(&rough->held, states) &&
                               LIST_RESERVE(&rough->arriving, states) && LIST_RESERVE(&rough->holding, states) &&
                               LIST_RESERVE(&rough->reached, states))) {
        return false;
    }
    for (; rough->chances.count < graph->edges.count; rough->chances.count++) {
        rough->chances.items[rough->chances.count] =
            weight_estimate(engine, &graph->edges.items[rough->chances.count].chance);
    }
    for (; rough->arriving.count < states; rough->arriving.count++) {
        rough->arriving.items[rough->arriving.count] = 0;
    }
    return engine_ok(engine);
}

static void arrive(fading *rough, const chain *graph, int32_t state, double share) {
    if (share > 0 && tally_row(graph->states, (size_t)state)[STATE_WHERE] == rough->where) {
        if (rough->arriving.items[state] == 0) {
            rough->reached.items[rough->reached.count++] = state;
        }
        rough->arriving.items[state] += share;
    }
}

/* Gives the weight that is still in the loop. */
static double make_pass(odds_engine *engine, fading *rough, const chain *graph) {
    for (size_t i = 0; rough->passes == 0 && i < rough->starts; i++) {
        arrive(rough, graph, (int32_t)i, weight_estimate(engine, &graph->states->weights.items[i]));
    }
    for (size_t i = 0; i < rough->holding.count; i++) {
        size_t state = (size_t)rough->holding.items[i];
        size_t first = graph->first_edge.items[state];
        size_t end = graph->first_edge.items[state + 1];
        for (size_t edge = first; edge < end; edge++) {
            arrive(rough, graph, graph->edges.items[edge].to, rough->held.items[state] * rough->chances.items[edge]);
        }
        rough->needed = state < rough->needed ? rough->needed : state + 1;
        engine->work += 1 + (end - first) / EDGES_IN_AN_OPERATION;
    }
    state_list spare = rough->holding;
    rough->holding = rough->reached;
    rough->reached = spare;
    rough->reached.count = 0;
    double left = 0;
    for (size_t i = 0; i < rough->holding.count; i++) {
        int32_t state = rough->holding.items[i];
        left += rough->held.items[state] = rough->arriving.items[state];
        rough->arriving.items[state] = 0;
    }
    return left;
}

/* The states from `first` on lose their edges, so the weight that reaches them goes missing. */
static void cut_from(odds_engine *engine, chain *graph, size_t first) {
    size_t states = tally_count(graph->states);
    if (!allocated(engine, LIST_RESERVE(&graph->first_edge, states + 1))) {
        return;
    }
    graph->edges.count = graph->first_edge.items[first];
    for (size_t state = first + 1; state <= states; state++) {
        graph->first_edge.items[state] = graph->edges.count;
    }
    graph->first_edge.count = states + 1;
    engine_cut(engine, CUT_ALWAYS);
}

static bool goes_deeper(const fading *rough, const chain *graph) {
    size_t state = graph->first_edge.count - 1;
    while (state < tally_count(graph->states) && tally_row(graph->states, state)[STATE_WHERE] != rough->where) {
        state++;
    }
    return state < tally_count(graph->states);
}

bool fading_cuts(odds_engine *engine, fading *rough, chain *graph, size_t passes) {
    if (passes < PASSES_FOR_EACH_BIT * (size_t)engine->reach || tally_count(graph->states) < FEWEST_STATES ||
        !goes_deeper(rough, graph) || !catch_up(engine, rough, graph)) {
        return false;
    }
    double slight = ldexp(1, engine->reach < MOST_BITS ? -engine->reach : -MOST_BITS);
    for (; rough->passes <= passes && spend(engine, 1); rough->passes++) {
        double left = make_pass(engine, rough, graph);
        rough->entered = rough->passes ? rough->entered : left;
        if (left <= rough->entered * slight) {
            cut_from(engine, graph, rough->needed);
            return true;
        }
    }
    return false;
}

void fading_free(fading *rough) {
    LIST_FREE(&rough->chances);
    LIST_FREE(&rough->held);
    LIST_FREE(&rough->arriving);
    LIST_FREE(&rough->holding);
    LIST_FREE(&rough->reached);
}
