/* To pass can be as good as to shoot, if one can shoot afterwards; but always to pass wins nothing. So the usual
 * answers are tried first, and then, working back from the endings, each position that would be stuck takes an equally
 * good answer that is not. MAX must get on whatever MIN does. After that both prefer an ending that pays 0 to none. */
#include "interp/odds/decision/solve/ties.h"

#include "interp/odds/decision/solve/attractor.h"

static bool is_as_good(const process *game, int32_t at, int32_t next) {
    if (game->exact) {
        return mpq_equal(game->exact[at], game->exact[next]);
    }
    return game->nodes.items[at].kind == NODE_MAX ? game->bounds[next].high >= game->bounds[at].low
                                                  : game->bounds[next].low <= game->bounds[at].high;
}

static void prefer_usual(process *game, const component *part) {
    for (size_t i = 0; i < part->count; i++) {
        int32_t at = part->members[i];
        size_t count = 0;
        const int32_t *edges = edges_of(game, at, &count);
        if (is_decision(game, at) && is_as_good(game, at, edges[offer_of(game, at)->usual])) {
            game->pick[at] = (int32_t)offer_of(game, at)->usual;
        }
        game->marked[at] = game->exact ? !mpq_sgn(game->exact[at]) : game->bounds[at].low == 0;
    }
    if (part->cyclic) {
        make_proper(game, part, is_as_good, false);
    }
    for (size_t i = 0; i < part->count; i++) {
        game->marked[part->members[i]] = true;
    }
}

bool break_ties(process *game) {
    for (size_t i = 0; i < game->components.count && spend(game->engine, game->components.items[i].count); i++) {
        prefer_usual(game, &game->components.items[i]);
    }
    return lead_to_endings(game, is_as_good);
}
