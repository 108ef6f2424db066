#include "interp/odds/markov/chain.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/markov/fading.h"
#include "interp/odds/markov/growth.h"

#include <string.h>

enum { PASSES_WITHOUT_EXIT = 10000 };

typedef struct {
    odds_engine *engine;
    const chain_rule *rule;
    chain graph;
    growth bounds;
    fading rough;
    size_t passes, bytes;
    bool can_leave;
} explorer;

static void charge(explorer *search, size_t bytes) {
    search->bytes += bytes;
    search->engine->bytes += bytes;
}

static bool add_edges(explorer *search, tally *next) {
    odds_engine *engine = search->engine;
    chain *graph = &search->graph;
    for (size_t i = 0; i < tally_count(next) && engine_ok(engine); i++) {
        size_t width = tally_width(next, i);
        word *state = (word *)tally_row(next, i);
        if (state[STATE_WHERE] != search->rule->where) {
            search->can_leave = true;
        } else if (!growth_admit(engine, &search->bounds, graph->states, state, width)) {
            continue;
        }
        weight *chance = &next->weights.items[i];
        if (search->rule->map->splits_groups) {
            weight_reduce_if_small(engine, chance);
        }
        chain_edge edge = {.to = tally_find(engine, graph->states, state, width),
                           .chance.denominator = chance->denominator};
        allocated(engine,
                  big_freeze(&graph->memory, edge.chance.count, chance->count) && LIST_PUSH(&graph->edges, edge));
        charge(search, 2 * sizeof edge + big_size(chance->count) * sizeof(word));
    }
    return engine_ok(engine);
}

static bool note_origin(explorer *search, int32_t origin) {
    chain *graph = &search->graph;
    size_t count = tally_count(graph->states);
    bool room = allocated(search->engine, LIST_RESERVE(&graph->found_from, count));
    while (room && graph->found_from.count < count) {
        graph->found_from.items[graph->found_from.count++] = origin;
    }
    return room;
}

static bool explore_state(explorer *search, size_t number) {
    odds_engine *engine = search->engine;
    chain *graph = &search->graph;
    size_t width = tally_width(graph->states, number);
    if (tally_row(graph->states, number)[STATE_WHERE] == search->rule->where) {
        scratch *state = borrow(engine, width);
        tally *next = tally_take(engine);
        if (!state || !next) {
            return false;
        }
        memcpy(state->words.items, tally_row(graph->states, number), width * sizeof(word));
        if (!search->rule->pass(engine, search->rule, state->words.items, next) || !add_edges(search, next) ||
            !note_origin(search, (int32_t)number)) {
            return false;
        }
        tally_return(engine, next);
        give_back(engine, state);
    }
    return allocated(engine, LIST_PUSH(&graph->first_edge, graph->edges.count));
}

static bool explore(explorer *search) {
    odds_engine *engine = search->engine;
    tally *states = search->graph.states;
    bool going = allocated(engine, LIST_PUSH(&search->graph.first_edge, 0)) && note_origin(search, NO_STATE);
    for (size_t number = 0; going && number < tally_count(states); search->passes++) {
        if (fading_cuts(engine, &search->rough, &search->graph, search->passes)) {
            return engine_ok(engine);
        }
        going = growth_watch(engine, &search->bounds, &search->graph, search->passes);
        for (size_t end = tally_count(states); going && number < end; number++) {
            going = explore_state(search, number);
        }
    }
    if (engine->state == RUN_OVER_BUDGET && !search->can_leave && search->passes > PASSES_WITHOUT_EXIT) {
        engine->state = RUN_DONE;
        engine->place = search->rule->place;
        engine_error(engine, "this seems never to end: it went round %zu times with no way out", search->passes);
    }
    return going;
}

/* Tarjan's method, with a stack of its own. */
typedef struct {
    const chain *graph;
    int32_t *seen; /* When each state was first met, from 1; or -1 once it has its component. */
    int32_t *low, *open, *path, *order;
    size_t *next_edge;
    size_t open_count, path_count, placed;
    int32_t clock;
} sorter;

static void meet(sorter *sort, int32_t state) {
    sort->seen[state] = sort->low[state] = ++sort->clock;
    sort->next_edge[state] = sort->graph->first_edge.items[state];
    sort->open[sort->open_count++] = sort->path[sort->path_count++] = state;
}

/* Each member's `low` becomes the size of its component. */
static void close_component(sorter *sort, int32_t root) {
    size_t end = sort->placed;
    do {
        sort->order[--sort->placed] = sort->open[--sort->open_count];
    } while (sort->order[sort->placed] != root);
    for (size_t i = sort->placed; i < end; i++) {
        sort->seen[sort->order[i]] = -1;
        sort->low[sort->order[i]] = (int32_t)(end - sort->placed);
    }
}

static void sort_from(sorter *sort, int32_t start) {
    meet(sort, start);
    while (sort->path_count) {
        int32_t state = sort->path[sort->path_count - 1];
        if (sort->next_edge[state] < sort->graph->first_edge.items[state + 1]) {
            int32_t to = sort->graph->edges.items[sort->next_edge[state]].to;
            if (sort->seen[to] == 0) {
                meet(sort, to);
                continue;
            }
            if (sort->seen[to] > 0 && sort->low[to] < sort->low[state]) {
                sort->low[state] = sort->low[to];
            }
            sort->next_edge[state]++;
        } else {
            sort->path_count--;
            if (sort->low[state] == sort->seen[state]) {
                close_component(sort, state);
            }
        }
    }
}

static bool push_out(odds_engine *engine, chain *graph, int32_t state, const int32_t *places, weight *part) {
    weight *through = &graph->states->weights.items[state];
    size_t first = graph->first_edge.items[state];
    size_t end = graph->first_edge.items[state + 1];
    for (size_t i = first; i < end && mpz_sgn(through->count) && engine_ok(engine); i++) {
        const chain_edge *edge = &graph->edges.items[i];
        if (places[edge->to] < 0) {
            weight_multiply(engine, part, through, edge->chance.count, edge->chance.denominator);
            weight_add(engine, &graph->states->weights.items[edge->to], part->count, part->denominator);
        }
    }
    if (end > first) {
        mpz_clear(through->count);
        mpz_init(through->count);
    }
    return engine_ok(engine);
}

static bool push_weights(odds_engine *engine, chain *graph) {
    size_t count = tally_count(graph->states);
    scratch *space = borrow(engine, 4 * count);
    if (!space || !spend(engine, 6 * count + graph->edges.count)) {
        return false;
    }
    memset(space->words.items, 0, 4 * count * sizeof(word));
    int32_t *numbers = (int32_t *)(space->words.items + count);
    sorter sort = {.graph = graph, .next_edge = (size_t *)space->words.items, .placed = count};
    int32_t **arrays[] = {&sort.seen, &sort.low, &sort.open, &sort.path, &sort.order};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i] = numbers + i * count;
    }
    for (int32_t state = 0; (size_t)state < count; state++) {
        if (sort.seen[state] == 0) {
            sort_from(&sort, state);
        }
    }
    int32_t *places = sort.seen;
    for (size_t first = 0, size = 0; first < count && engine_ok(engine); first += size) {
        const int32_t *members = sort.order + first;
        size = (size_t)sort.low[members[0]];
        for (size_t i = 0; i < size; i++) {
            places[members[i]] = (int32_t)i;
        }
        cycle_solve(engine, graph, members, size, places);
        for (size_t i = 0; i < size; i++) {
            push_out(engine, graph, members[i], places, &space->share);
        }
        for (size_t i = 0; i < size; i++) {
            places[members[i]] = -1;
        }
    }
    give_back(engine, space);
    return engine_ok(engine);
}

tally *chain_solve(odds_engine *engine, const chain_rule *rule, tally *starts) {
    explorer search = {.engine = engine, .rule = rule, .graph.states = starts, .bounds.rule = rule};
    search.rough = (fading){.where = rule->where, .starts = tally_count(starts)};
    tally *exits = explore(&search) && push_weights(engine, &search.graph) ? tally_take(engine) : NULL;
    for (size_t i = 0; exits && i < tally_count(starts); i++) {
        const weight *share = &starts->weights.items[i];
        if (tally_row(starts, i)[STATE_WHERE] != rule->where && mpz_sgn(share->count)) {
            tally_add(engine, exits, tally_row(starts, i), tally_width(starts, i), share->count, share->denominator);
        }
    }
    if (exits && tally_count(exits) == 0) {
        engine->endless = rule->place;
    }
    tally_return(engine, starts);
    growth_free(&search.bounds);
    fading_free(&search.rough);
    LIST_FREE(&search.graph.found_from);
    LIST_FREE(&search.graph.edges);
    LIST_FREE(&search.graph.first_edge);
    arena_free(&search.graph.memory);
    engine->bytes -= search.bytes;
    return engine_ok(engine) ? exits : NULL;
}
