#include "interp/odds/graph/components.h"

#include <string.h>

bool digraph_grow(odds_engine *engine, digraph *graph, size_t nodes) {
    bool room = allocated(engine, LIST_RESERVE(&graph->nodes, nodes));
    while (room && graph->nodes.count < nodes) {
        graph->nodes.items[graph->nodes.count++] = (edge_range){0};
    }
    return room;
}

void digraph_free(digraph *graph) {
    LIST_FREE(&graph->nodes);
    LIST_FREE(&graph->targets);
}

/* Tarjan's method, with a stack of its own. In a search by depth, a node from which nothing leads back to an earlier
 * one closes a component: itself, and all that were met after it and are still open. */
typedef struct {
    const digraph *graph;
    int32_t *seen; /* When each node was first met, from 1; or -1 once it has its component. */
    int32_t *low, *open, *path, *order;
    size_t *next_edge;
    size_t open_count, path_count, placed;
    int32_t clock;
} sorter;

static void meet(sorter *sort, int32_t node) {
    sort->seen[node] = sort->low[node] = ++sort->clock;
    sort->next_edge[node] = sort->graph->nodes.items[node].first;
    sort->open[sort->open_count++] = sort->path[sort->path_count++] = node;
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
        int32_t node = sort->path[sort->path_count - 1];
        if (sort->next_edge[node] < sort->graph->nodes.items[node].end) {
            int32_t to = sort->graph->targets.items[sort->next_edge[node]];
            if (sort->seen[to] == 0) {
                meet(sort, to);
                continue;
            }
            if (sort->seen[to] > 0 && sort->low[to] < sort->low[node]) {
                sort->low[node] = sort->low[to];
            }
            sort->next_edge[node]++;
        } else {
            sort->path_count--;
            if (sort->low[node] == sort->seen[node]) {
                close_component(sort, node);
            }
        }
    }
}

bool each_component(odds_engine *engine, const digraph *graph, component_visitor *visit, void *user) {
    size_t count = graph->nodes.count;
    scratch *space = borrow(engine, 4 * count);
    if (!space || !spend(engine, 6 * count + graph->targets.count)) {
        return false;
    }
    memset(space->words.items, 0, 4 * count * sizeof(word));
    int32_t *numbers = (int32_t *)(space->words.items + count);
    sorter sort = {.graph = graph, .next_edge = (size_t *)space->words.items, .placed = count};
    int32_t **arrays[] = {&sort.seen, &sort.low, &sort.open, &sort.path, &sort.order};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        *arrays[i] = numbers + i * count;
    }
    for (int32_t node = 0; (size_t)node < count; node++) {
        if (sort.seen[node] == 0) {
            sort_from(&sort, node);
        }
    }
    int32_t *places = sort.seen;
    bool going = true;
    for (size_t first = 0, size = 0; going && first < count; first += size) {
        const int32_t *members = sort.order + first;
        size = (size_t)sort.low[members[0]];
        for (size_t i = 0; i < size; i++) {
            places[members[i]] = (int32_t)i;
        }
        going = visit(user, members, size, places) && engine_ok(engine);
        for (size_t i = 0; i < size; i++) {
            places[members[i]] = -1;
        }
    }
    give_back(engine, space);
    return going;
}
