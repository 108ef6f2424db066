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

enum { UNFINISHED = -1 };

/* Tarjan's algorithm, with a stack of its own. In a search by depth, a node from which nothing leads back to an earlier
 * one closes a component: itself, and all that were found after it and have none yet. With the edges 0-1, 1-0 and 1-2,
 * node 2 closes {2}, node 1 leads back, and node 0 closes {1, 0}. */
typedef struct {
    const void *graph;
    successor_finder *successors;
    int32_t *number, *lowest; /* By node: in the order found, from 1; and the least of those that it can reach. */
    int32_t *path, *followed; /* The nodes that are being searched, and how many edges each has followed. */
    int32_t *finished;        /* Those that have been searched, and have no component yet. */
    int32_t *members, *component_of;
    size_t depth, finished_count;
    int32_t found, components;
} tarjan;

static void enter(tarjan *search, int32_t node) {
    search->number[node] = search->lowest[node] = ++search->found;
    search->component_of[node] = UNFINISHED;
    search->path[search->depth] = node;
    search->followed[search->depth++] = 0;
}

static void close_component(tarjan *search, int32_t root) {
    size_t first = search->finished_count;
    while (first && search->number[search->finished[first - 1]] >= search->number[root]) {
        search->component_of[search->finished[--first]] = search->components;
    }
    memcpy(search->members, search->finished + first, (search->finished_count - first) * sizeof *search->members);
    search->members += search->finished_count - first;
    search->finished_count = first;
    search->components++;
}

/* Goes on with the last node of the path, until it finds a new one or is finished. Gives the edges that it followed. */
static size_t search_on(tarjan *search) {
    int32_t node = search->path[search->depth - 1];
    size_t first = (size_t)search->followed[search->depth - 1];
    size_t count = 0;
    const int32_t *next = search->successors(search->graph, node, &count);
    for (size_t i = first; i < count; i++) {
        if (!search->number[next[i]]) {
            search->followed[search->depth - 1] = (int32_t)i;
            enter(search, next[i]);
            return i - first;
        }
        if (search->component_of[next[i]] == UNFINISHED && search->lowest[next[i]] < search->lowest[node]) {
            search->lowest[node] = search->lowest[next[i]];
        }
    }
    search->depth--;
    search->finished[search->finished_count++] = node;
    if (search->lowest[node] == search->number[node]) {
        close_component(search, node);
    }
    return count - first;
}

bool find_components(odds_engine *engine, const void *graph, size_t nodes, successor_finder *successors,
                     int32_t *members, int32_t *component_of) {
    int32_t *space = engine_ok(engine) ? calloc(5 * nodes + 1, sizeof *space) : NULL;
    if (!allocated(engine, space != NULL)) {
        return false;
    }
    tarjan search = {
        graph, successors, space, space + nodes, space + 2 * nodes, space + 3 * nodes, .finished = space + 4 * nodes};
    search.members = members;
    search.component_of = component_of;
    for (int32_t node = 0; (size_t)node < nodes && engine_ok(engine); node++) {
        if (!search.number[node]) {
            enter(&search, node);
        }
        while (search.depth && spend(engine, 3 + search_on(&search))) {
        }
    }
    free(space);
    return engine_ok(engine);
}

static const int32_t *digraph_successors(const void *graph, int32_t node, size_t *count) {
    const digraph *own = graph;
    *count = own->nodes.items[node].end - own->nodes.items[node].first;
    return *count ? own->targets.items + own->nodes.items[node].first : NULL;
}

bool each_component(odds_engine *engine, const digraph *graph, component_visitor *visit, void *user) {
    size_t count = graph->nodes.count;
    scratch *space = borrow(engine, 2 * count);
    int32_t *order = space ? (int32_t *)space->words.items : NULL;
    if (!order || !find_components(engine, graph, count, digraph_successors, order, order + count)) {
        return false;
    }
    const int32_t *component_of = order + count;
    int32_t *members = order + 2 * count;
    int32_t *places = memset(order + 3 * count, -1, count * sizeof *places);
    for (size_t left = count; left && engine_ok(engine);) {
        size_t size = 0;
        for (int32_t own = component_of[order[left - 1]]; left && component_of[order[left - 1]] == own; size++) {
            members[size] = order[--left];
            places[members[size]] = (int32_t)size;
        }
        visit(user, members, size, places);
        while (size) {
            places[members[--size]] = -1;
        }
    }
    give_back(engine, space);
    return engine_ok(engine);
}
