#include "interp/odds/decision/solve/attractor.h"

#include <string.h>

enum { UNFINISHED = -1 };

typedef struct {
    int32_t node;
    uint32_t next_edge;
} visit;

/* Tarjan's algorithm, with a stack of its own. A node is stacked when it is finished rather than when it is found, so
 * each component comes out with its members in postorder: but for the edges that close a cycle, a position comes after
 * all that it leads to. Sweeps and elimination both gain from that. */
typedef struct {
    process *game;
    int32_t *number, *lowest; /* In the order found, from 1; and the least of those that it can reach. */
    int32_t found;
    LIST(visit) path;
    LIST(int32_t) finished;
    int32_t *members; /* Where those of the next component go. */
} tarjan;

static void close_component(tarjan *search, int32_t root) {
    process *game = search->game;
    size_t first = search->finished.count;
    while (first && search->number[search->finished.items[first - 1]] >= search->number[root]) {
        game->component_of[search->finished.items[--first]] = (int32_t)game->components.count;
    }
    component made = {search->members, search->finished.count - first, search->finished.count - first > 1};
    memcpy(search->members, search->finished.items + first, made.count * sizeof *made.members);
    search->members += made.count;
    search->finished.count = first;
    size_t count = 0;
    const int32_t *edges = edges_of(game, root, &count);
    for (size_t i = 0; i < count; i++) {
        made.cyclic |= edges[i] == root;
    }
    game->cyclic_count += made.cyclic;
    game->bytes += 2 * sizeof made;
    process_has(game, LIST_PUSH(&game->components, made));
}

static void enter(tarjan *search, int32_t at) {
    search->number[at] = search->lowest[at] = ++search->found;
    search->game->component_of[at] = UNFINISHED;
    process_has(search->game, LIST_PUSH(&search->path, (visit){at, search->game->nodes.items[at].first}));
}

static void search_from(tarjan *search, int32_t root) {
    process *game = search->game;
    enter(search, root);
    while (search->path.count && process_spend(game, 2)) {
        visit *top = &search->path.items[search->path.count - 1];
        int32_t at = top->node;
        if (top->next_edge == game->nodes.items[at + 1].first) {
            search->path.count--;
            if (process_has(game, LIST_PUSH(&search->finished, at)) && search->lowest[at] == search->number[at]) {
                close_component(search, at);
            }
            continue;
        }
        int32_t next = game->edges.items[top->next_edge];
        if (!search->number[next]) {
            enter(search, next);
            continue;
        }
        if (game->component_of[next] == UNFINISHED && search->lowest[next] < search->lowest[at]) {
            search->lowest[at] = search->lowest[next];
        }
        top->next_edge++;
    }
}

bool find_components(process *game) {
    size_t count = node_count(game);
    tarjan search = {game, process_array(game, count, sizeof(int32_t)), process_array(game, count, sizeof(int32_t)),
                     .members = process_array(game, count, sizeof(int32_t))};
    game->component_of = process_array(game, count, sizeof(int32_t));
    game->marked = process_array(game, count, sizeof *game->marked);
    for (int32_t at = 0; (size_t)at < count && process_ok(game); at++) {
        if (!search.number[at]) {
            search_from(&search, at);
        }
    }
    LIST_FREE(&search.path);
    LIST_FREE(&search.finished);
    return process_ok(game);
}

bool leads_to_marked(const process *game, int32_t at, edge_test *open_to_min) {
    bool every = open_to_min && game->nodes.items[at].kind == NODE_MIN;
    size_t count = 0;
    const int32_t *edges = every ? edges_of(game, at, &count) : edges_taken(game, at, &count);
    for (size_t i = 0; i < count; i++) {
        if (every ? !game->marked[edges[i]] && open_to_min(game, at, edges[i]) : game->marked[edges[i]]) {
            return !every;
        }
    }
    return every;
}

bool attract(process *game, const component *part, edge_test *open_to_min) {
    for (bool more = true; more && process_spend(game, part->count);) {
        more = false;
        for (size_t i = 0; i < part->count; i++) {
            int32_t at = part->members[i];
            if (!game->marked[at] && leads_to_marked(game, at, open_to_min)) {
                more = game->marked[at] = true;
            }
        }
    }
    return process_ok(game);
}

bool mark_leavers(process *game, const component *part) {
    for (size_t i = 0; i < part->count; i++) {
        size_t count = 0;
        int32_t at = part->members[i];
        const int32_t *edges = edges_taken(game, at, &count);
        game->marked[at] = false;
        for (size_t j = 0; j < count; j++) {
            game->marked[edges[j]] = game->component_of[edges[j]] != game->component_of[at];
        }
    }
    return attract(game, part, NULL);
}

bool any_edge(const process *game, int32_t at, int32_t next) {
    (void)game, (void)at, (void)next;
    return true;
}

bool all_marked(const process *game, const component *part) {
    for (size_t i = 0; i < part->count; i++) {
        if (!game->marked[part->members[i]]) {
            return false;
        }
    }
    return true;
}

static bool switch_to_marked(process *game, int32_t at, edge_test *open) {
    size_t count = 0;
    const int32_t *edges = edges_of(game, at, &count);
    for (size_t i = 0; i < count; i++) {
        if (game->marked[edges[i]] && open(game, at, edges[i])) {
            game->pick[at] = (int32_t)i;
            return true;
        }
    }
    return false;
}

void free_the_stuck(process *game, const component *part, edge_test *open, bool with_help) {
    edge_test *open_to_min = with_help ? NULL : open;
    for (bool switched = true; switched && attract(game, part, open_to_min);) {
        switched = false;
        for (size_t i = 0; i < part->count; i++) {
            int32_t at = part->members[i];
            bool may_switch = with_help ? is_decision(game, at) : game->nodes.items[at].kind == NODE_MAX;
            if (!game->marked[at] &&
                (leads_to_marked(game, at, open_to_min) || (may_switch && switch_to_marked(game, at, open)))) {
                switched = game->marked[at] = true;
            }
        }
    }
}

bool lead_to_endings(process *game, edge_test *open) {
    for (size_t at = 0; at < node_count(game); at++) {
        game->marked[at] = game->nodes.items[at].kind == NODE_END && at != NODE_NEVER;
    }
    for (size_t i = 0; i < game->components.count && process_ok(game); i++) {
        free_the_stuck(game, &game->components.items[i], open, true);
    }
    return process_ok(game);
}
