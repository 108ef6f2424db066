#include "interp/odds/decision/solve/rewards.h"

#include "interp/odds/decision/solve/attractor.h"
#include "interp/odds/decision/throws.h"

enum { WORK_TO_UNFOLD = 8 };

/* Marks the members from which play must leave the component or, with `losses`, else lose again and again. */
static bool must_leave(process *game, const component *part, bool losses) {
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[i];
        game->marked[at] = losses && reward_of(game, at) < 0;
    }
    for (bool more = true; more && spend(game->engine, part->count);) {
        more = false;
        for (size_t i = 0; i < part->count; i++) {
            int32_t at = part->members[i];
            size_t count = 0;
            size_t marked = 0;
            const int32_t *edges = edges_of(game, at, &count);
            for (size_t j = 0; !game->marked[at] && j < count; j++) {
                marked += game->marked[edges[j]];
            }
            if (is_decision(game, at) ? marked == count : marked > 0) {
                more = game->marked[at] = true;
            }
        }
    }
    return all_marked(game, part);
}

static bool only_loses(const process *game, const component *part) {
    for (size_t i = 0; i < part->count; i++) {
        if (game->nodes.items[part->members[i]].kind == NODE_MIN || reward_of(game, part->members[i]) > 0) {
            return false;
        }
    }
    return true;
}

bool rewards_have_one_value(process *game) {
    bool has_one = lead_to_endings(game, any_edge);
    for (int32_t at = NODE_START; (size_t)at < node_count(game); at++) {
        has_one &= game->marked[at];
    }
    for (size_t i = 0; i < game->edges.count; i++) {
        has_one &= game->edges.items[i] != NODE_NEVER;
    }
    for (size_t i = 0; has_one && i < game->components.count; i++) {
        const component *part = &game->components.items[i];
        has_one = !part->cyclic || must_leave(game, part, only_loses(game, part));
    }
    return has_one && process_ok(game);
}

bool rewards_can_repeat(const process *game) {
    for (int32_t at = 0; (size_t)at < node_count(game); at++) {
        if (reward_of(game, at) && game->components.items[game->component_of[at]].cyclic) {
            return true;
        }
    }
    return false;
}

/* A node of the chain. */
typedef struct {
    word at; /* A chance node of the game; or NODE_NEVER, for the ending with this outcome. */
    word total;
} place;

/* Goes on through rewards and decisions, to the next throw or the end. */
static int32_t place_number(const process *game, process *chain, place from) {
    const node *next = &game->nodes.items[from.at];
    bool fits = true;
    for (; next->kind != NODE_END && next->kind != NODE_CHANCE && spend(chain->engine, 1);
         next = &game->nodes.items[from.at]) {
        size_t count = 0;
        fits &= next->kind != NODE_REWARD || number_add(from.total, game->rewards.items[next->about], &from.total);
        from.at = *edges_taken(game, (int32_t)from.at, &count);
    }
    if (next->kind == NODE_END) {
        fits &= number_add(from.total, game->endings.items[next->about].value, &from.total);
        from.at = NODE_NEVER;
    }
    int32_t number = intern(&chain->positions, &from, sizeof from, NULL);
    engine_fail(chain->engine, fits ? RUN_DONE : RUN_OVER_BUDGET);
    return process_has(chain, number != NOT_INTERNED) && spend(chain->engine, WORK_TO_UNFOLD) ? number : NODE_UNKNOWN;
}

static node unfold_one(const process *game, process *chain, int32_t number, bool goes_on) {
    place here = *(const place *)intern_key(&chain->positions, number);
    node made = {NODE_CHANCE, NO_THROW, (uint32_t)chain->edges.count};
    if (here.at == NODE_NEVER) {
        made = (node){NODE_END, (int32_t)chain->endings.count, made.first};
        process_has(chain, LIST_PUSH(&chain->endings, (ending){number, here.total, NULL}));
    } else if (goes_on) {
        size_t count = 0;
        const int32_t *edges = edges_of(game, (int32_t)here.at, &count);
        made.about = game->nodes.items[here.at].about;
        for (size_t i = 0; i < count; i++) {
            int32_t next = place_number(game, chain, (place){edges[i], here.total});
            process_has(chain, LIST_PUSH(&chain->edges, next));
        }
    } else {
        chain->incomplete = process_has(chain, LIST_PUSH(&chain->edges, NODE_UNKNOWN));
    }
    return made;
}

bool rewards_unfold(const process *game, size_t most, process *chain) {
    for (size_t i = 0; i < game->throws.count && process_ok(chain); i++) {
        process_has(chain, LIST_PUSH(&chain->throws, game->throws.items[i]));
    }
    for (word first = 0; first < NODE_START; first++) {
        process_has(chain, intern(&chain->positions, &first, sizeof first, NULL) != NOT_INTERNED &&
                               LIST_PUSH(&chain->nodes, (node){NODE_END, -1, 0}));
    }
    place_number(game, chain, (place){NODE_START, 0});
    for (size_t number = NODE_START; number < intern_count(&chain->positions) && process_ok(chain); number++) {
        node made = unfold_one(game, chain, (int32_t)number, number < most);
        process_has(chain, LIST_PUSH(&chain->nodes, made));
        process_charge(chain, 0);
    }
    return process_has(chain, LIST_PUSH(&chain->nodes, (node){.first = (uint32_t)chain->edges.count})) &&
           process_find_components(chain);
}
