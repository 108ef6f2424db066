#include "interp/odds/decision/solve/attractor.h"

/* In one move. */
static bool leads_to_marked(const process *game, int32_t at, edge_test *open_to_min) {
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
    for (bool more = true; more && spend(game->engine, part->count);) {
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

void make_proper(process *game, const component *part, edge_test *open, bool with_help) {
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
        make_proper(game, &game->components.items[i], open, true);
    }
    return process_ok(game);
}
