
#include "interp/odds/decision/process.h"

#include "interp/odds/graph/components.h"

enum { FRACTION_BYTES = 64 };

void process_charge(process *game, size_t bytes) {
    process_discharge(game);
    game->bytes += bytes;
    game->charged = game->bytes + game->memory.bytes + intern_memory(&game->positions) + intern_memory(&game->worlds) +
                    game->rewards.capacity * sizeof(word) + game->nodes.capacity * sizeof(node) +
                    game->edges.capacity * sizeof(int32_t);
    game->engine->bytes += game->charged;
}

void process_discharge(process *game) {
    if (game->charged) {
        game->engine->bytes -= game->charged;
        game->charged = 0;
    }
}

void process_begin(process *game, odds_engine *engine, model_type type) {
    *game = (process){engine, engine->vm, engine->code, .type = type};
}

void process_free(process *game) {
    process_discharge(game);
    for (size_t i = 0; i < game->numbers.count; i++) {
        for (size_t j = 0; j < game->numbers.items[i].count; j++) {
            mpq_clear(game->numbers.items[i].items[j]);
        }
    }
    LIST_FREE(&game->numbers);
    LIST_FREE(&game->nodes);
    LIST_FREE(&game->edges);
    LIST_FREE(&game->endings);
    LIST_FREE(&game->throws);
    LIST_FREE(&game->rewards);
    LIST_FREE(&game->components);
    intern_free(&game->positions);
    intern_free(&game->worlds);
    intern_free(&game->offers);
    arena_free(&game->memory);
    *game = (process){0};
}

void *process_array(process *game, size_t count, size_t size) {
    void *made =
        afford(game->engine, 0, (double)count * (double)size) ? arena_array(&game->memory, count + 1, size) : NULL;
    process_charge(game, 0);
    return process_has(game, made) ? made : NULL;
}

mpq_t *process_fractions(process *game, size_t count) {
    mpq_t *made = spend(game->engine, 4 * count) ? process_array(game, count, sizeof *made) : NULL;
    if (!made || !process_has(game, LIST_PUSH(&game->numbers, (fractions){made, count}))) {
        return NULL;
    }
    process_charge(game, count * FRACTION_BYTES);
    for (size_t i = 0; i < count; i++) {
        mpq_init(made[i]);
    }
    return made;
}

static const int32_t *successors(const void *game, int32_t at, size_t *count) {
    return edges_of(game, at, count);
}

static bool leads_to_itself(const process *game, int32_t at) {
    size_t count = 0;
    const int32_t *edges = edges_of(game, at, &count);
    while (count && edges[count - 1] != at) {
        count--;
    }
    return count > 0;
}

bool process_find_components(process *game) {
    size_t count = node_count(game);
    int32_t *members = process_array(game, count, sizeof *members);
    game->component_of = process_array(game, count, sizeof *game->component_of);
    game->marked = process_array(game, count, sizeof *game->marked);
    bool going =
        process_ok(game) && find_components(game->engine, game, count, successors, members, game->component_of);
    for (size_t first = 0, end = 0; going && first < count; first = end) {
        while (end < count && game->component_of[members[end]] == game->component_of[members[first]]) {
            end++;
        }
        component made = {members + first, end - first, end - first > 1 || leads_to_itself(game, members[first])};
        game->cyclic_count += made.cyclic;
        going = process_has(game, LIST_PUSH(&game->components, made));
    }
    process_charge(game, game->components.capacity * sizeof(component));
    return going;
}
