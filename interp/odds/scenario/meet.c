#include "interp/odds/scenario/meet.h"

#include "interp/odds/scenario/join.h"
#include "interp/odds/scenario/order.h"
#include "interp/odds/scenario/reduce.h"

#include <string.h>

/* A path within a call is behind one that has come back from it. */
static int compare_paths(const scenario_path *a, const scenario_path *b) {
    for (size_t depth = 0; depth < a->calls.count && depth < b->calls.count; depth++) {
        const activation *own = &a->calls.items[depth];
        const activation *other = &b->calls.items[depth];
        if (own->map != other->map || own->at != other->at) {
            return own->map != other->map ? own->map->index - other->map->index : own->at - other->at;
        }
    }
    return (a->calls.count < b->calls.count) - (a->calls.count > b->calls.count);
}

bool path_is_behind(const scenario_path *path, const scenario_path *other) {
    return compare_paths(path, other) < 0;
}

static word end_of_places(const scenario_path *a, const scenario_path *b) {
    return (word)(a->cells.count > b->cells.count ? a->cells.count : b->cells.count);
}

static bool is_forgotten(const scenario_path *path, word place) {
    return place_holds(path, place) == WORD_UNKNOWN && !place_find(path, place).column;
}

static bool tidy_all(scenario_path *path) {
    return path_touch(path, (layer_range){0, path->odds.layers.count}) && path_tidy(path);
}

/* What either has forgotten, both forget. */
static bool forget_alike(scenario_path *a, scenario_path *b) {
    for (word place = 0; place < end_of_places(a, b); place++) {
        if (is_forgotten(a, place) != is_forgotten(b, place)) {
            scenario_path *keeper = is_forgotten(a, place) ? b : a;
            place_set(keeper, place, WORD_UNKNOWN);
            place_set_home(keeper, place, (place_home){0});
        }
    }
    return spend(a->engine, (uint64_t)end_of_places(a, b)) && tidy_all(a) && tidy_all(b);
}

static bool is_laid_out_alike(const scenario_path *a, const scenario_path *b, word place) {
    const place_column *own = place_find(a, place).column;
    const place_column *other = place_find(b, place).column;
    if (!own || !other) {
        return own == other && place_holds(a, place) == place_holds(b, place);
    }
    return own->count == other->count && !memcmp(own->places, other->places, own->count * sizeof(word));
}

/* Gives the two the same columns. A unit's places that differ between them become one column in each. */
static bool match_columns(scenario_path *a, scenario_path *b) {
    LIST(word) places = {0};
    word end = end_of_places(a, b);
    for (word place = -(word)a->stack.count; place <= end && engine_ok(a->engine); place++) {
        if (places.count && (place == end || place_unit(a, place) != place_unit(a, places.items[0]))) {
            join_places(a, places.items, places.count);
            join_places(b, places.items, places.count);
            places.count = 0;
        }
        if (place < end && place_is_live(a, place) && !is_laid_out_alike(a, b, place)) {
            allocated(a->engine, LIST_PUSH(&places, place));
        }
    }
    LIST_FREE(&places);
    return engine_ok(a->engine);
}

static size_t edges_of(const scenario_path *path) {
    size_t edges = 0;
    for (size_t at = 0; at < path->odds.layers.count; at++) {
        edges += path->odds.layers.items[at]->count;
    }
    return edges;
}

static bool match_order(scenario_path *leader, scenario_path *follower) {
    LIST(const place_column *) columns = {0};
    diagram_lead_with_shared(&leader->odds, &follower->odds);
    for (size_t at = 0; at < leader->odds.layers.count; at++) {
        word place = leader->odds.layers.items[at]->column->places[0];
        allocated(leader->engine, LIST_PUSH(&columns, place_find(follower, place).column));
    }
    bool done = engine_ok(leader->engine) && diagram_arrange(&follower->odds, columns.items);
    LIST_FREE(&columns);
    return done;
}

/* Makes `path` stand for both. The larger diagram keeps its order. */
static bool merge(scenario_path *path, scenario_path *other) {
    layer_range changed;
    bool leads = edges_of(path) >= edges_of(other);
    return forget_alike(path, other) && match_columns(path, other) &&
           match_order(leads ? path : other, leads ? other : path) &&
           diagram_add(&path->odds, &other->odds, &changed) && diagram_reduce(&path->odds, changed) && path_tidy(path);
}

bool path_wait(scenario_path *path) {
    scenario *run = path->run;
    size_t count = run->waiting.count;
    size_t at = count;
    while (at > 0 && path_is_behind(run->waiting.items[at - 1], path)) {
        at--;
    }
    bool going = !path->ended && engine_ok(run->engine) && !run->again && path_suspend(path);
    if (going && at > 0 && compare_paths(run->waiting.items[at - 1], path) == 0) {
        merge(run->waiting.items[at - 1], path);
    } else if (going && allocated(run->engine, LIST_PUSH(&run->waiting, path))) {
        memmove(run->waiting.items + at + 1, run->waiting.items + at, (count - at) * sizeof(scenario_path *));
        run->waiting.items[at] = path;
        return true;
    }
    path_free(path);
    return engine_ok(run->engine) && !run->again;
}
