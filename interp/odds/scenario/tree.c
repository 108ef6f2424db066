#include "interp/odds/scenario/tree.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/loop.h"
#include "interp/odds/question.h"

#include <string.h>

enum {
    DEEPEST_TREE = 4000,
    /* With more than these, a stretch is better done in pieces. */
    MOST_UNITS_TOGETHER = 2,
    MOST_LEAVES = 2048,
    MOST_WORLDS = 256,
};

size_t tree_source_at(decision_tree *tree, const place_column *column) {
    size_t number = 0;
    while (number < tree->sources.count && tree->sources.items[number].column != column) {
        number++;
    }
    if (number == tree->sources.count) {
        allocated(tree->path->engine, LIST_PUSH(&tree->sources, (tree_source){.column = column}));
    }
    return number;
}

size_t tree_target_at(decision_tree *tree, word place) {
    bool added = false;
    int32_t number = intern(&tree->target_places, &place, sizeof place, &added);
    allocated(tree->path->engine,
              number != NOT_INTERNED && (!added || LIST_PUSH(&tree->targets, (tree_target){.place = place})));
    return (size_t)number;
}

static bool give_up_if(decision_tree *tree, bool too_large) {
    tree->too_large = tree->too_large || (too_large && tree->may_give_up);
    return !tree->too_large && engine_ok(tree->path->engine);
}

static bool add_unit(decision_tree *tree, word place) {
    odds_engine *engine = tree->path->engine;
    word unit = place_unit(tree->path, place);
    allocated(engine, unit <= 0 || intern(&tree->units, &unit, sizeof unit, NULL) != NOT_INTERNED);
    return give_up_if(tree, intern_count(&tree->units) > threshold(engine, MOST_UNITS_TOGETHER));
}

static bool add_write(decision_tree *tree, word place, word value) {
    tree_write write = {tree_target_at(tree, place), value};
    if (!add_unit(tree, place) || !allocated(tree->path->engine, LIST_PUSH(&tree->writes, write))) {
        return false;
    }
    tree->targets.items[write.target].writers++;
    return true;
}

static bool add_writes(decision_tree *tree, const word *state) {
    scenario_path *path = tree->path;
    const activation *top = top_call(path);
    bool going = true;
    if (state[STATE_WHERE] != WHERE_RETURNED) {
        register_list live = plan_live(path->engine, top->map, (int32_t)state[STATE_WHERE]);
        for (size_t i = 0; going && i < live.count; i++) {
            word place = register_place(top, live.items[i]);
            word value = state[STATE_REGISTERS + i];
            bool same = value == place_holds(path, place) && is_live(&top->map->live, top->at, live.items[i]);
            going = same || add_write(tree, place, value);
        }
    } else if (path->calls.count > 1 && top[-1].at > 0) {
        going =
            add_write(tree, register_place(top - 1, top[-1].map->steps[top[-1].at - 1].writes), state[STATE_REGISTERS]);
    }
    size_t count = 0;
    const word *pairs = overlay_pairs(path->engine, state[STATE_OVERLAY], &count);
    for (size_t i = 0; going && i < count; i++) {
        going = add_write(tree, pairs[2 * i], pairs[2 * i + 1]);
    }
    return going;
}

static bool ends_with_the_others(decision_tree *tree, word where) {
    if (tree->continuing++ == 0 || where == tree->where) {
        tree->where = where;
        return true;
    }
    bool returns = where == WHERE_RETURNED || tree->where == WHERE_RETURNED;
    word furthest = where > tree->where ? where : tree->where;
    tree->to = returns ? top_call(tree->path)->map->body->length : (int32_t)furthest;
    tree->scattered = true;
    return false;
}

static ending_kind kind_of(const scenario_path *path, const word *state) {
    bool finishes = state[STATE_WHERE] == WHERE_RETURNED && path->calls.count == 1 && !path->engine->asked->watch;
    return state[STATE_WHERE] == WHERE_NEVER ? ENDING_NEVER : finishes ? ENDING_FINISHES : ENDING_GOES_ON;
}

static bool add_leaf(decision_tree *tree, size_t node, const tally *ends) {
    odds_engine *engine = tree->path->engine;
    tree->nodes.items[node].is_leaf = true;
    tree->nodes.items[node].first = tree->endings.count;
    tree->nodes.items[node].count = tally_count(ends);
    tree->does_something = tree->does_something || tally_count(ends) != 1;
    for (size_t i = 0; i < tally_count(ends); i++) {
        const word *state = tally_row(ends, i);
        const weight *chance = &ends->weights.items[i];
        tree_ending ending = {.chance.denominator = chance->denominator,
                              .kind = kind_of(tree->path, state),
                              .first_write = tree->writes.count};
        ending.outcome = ending.kind == ENDING_FINISHES ? state[STATE_REGISTERS] : 0;
        if (ending.kind == ENDING_GOES_ON &&
            (!ends_with_the_others(tree, state[STATE_WHERE]) || !add_writes(tree, state))) {
            return false;
        }
        ending.write_count = tree->writes.count - ending.first_write;
        tree->does_something = tree->does_something || ending.kind != ENDING_GOES_ON || ending.write_count ||
                               mpz_cmp(chance->count, denominator_value(engine, chance->denominator)) != 0;
        charge(engine, &tree->bytes, 2 * (sizeof ending + sizeof(tree_node) + ending.write_count * sizeof(tree_write)));
        if (!allocated(engine, big_freeze(&tree->memory, ending.chance.count, chance->count) &&
                                   LIST_PUSH(&tree->endings, ending)) ||
            !spend(engine, 6 + 3 * ending.write_count)) {
            return false;
        }
    }
    return give_up_if(tree, ++tree->leaves > threshold(engine, MOST_LEAVES) && intern_count(&tree->units) > 1);
}

/* Either makes the node a leaf, or sets the place that it needs. */
static bool attempt(decision_tree *tree, size_t node, word *needed) {
    odds_engine *engine = tree->path->engine;
    const activation *top = top_call(tree->path);
    engine_new_world(engine);
    size_t log_count = engine->log_base;
    int depth = engine->depth;
    cursor start = {top->map, top->at, tree->path->stack.items + top->base};
    tally *ends = tally_take(engine);
    engine->needed = -1;
    engine->most_worlds = tree->may_give_up ? 1 + threshold(engine, MOST_WORLDS) : 0;
    if (ends && spend(engine, 20) && flow_run(engine, &start, BEFORE_ALL, tree->to, ends)) {
        ends = loop_tail_calls(engine, ends);
    }
    engine->most_worlds = 0;
    world_roll_back(&engine->vm->state, log_count);
    if (engine->state == RUN_NEEDS_CELL) {
        *needed = engine->needed >= 0 ? register_place(top, engine->needed) : (word)engine->vm->needed_cell;
        engine_recover(engine);
        engine->depth = depth;
        return give_up_if(tree, engine->needed == TOO_MANY_WORLDS);
    }
    if (!ends || !engine_ok(engine)) {
        return false;
    }
    state_add_never(engine, ends);
    bool added = add_leaf(tree, node, ends);
    tally_return(engine, ends);
    return added;
}

/* Sets, for each of the layer's labels, whether it agrees with what is being assumed. */
static void mark_labels(decision_tree *tree, const layer *own, bool *in_hand, bool *agrees) {
    const tree_source *source = tree->sources.items;
    while (source < tree->sources.items + tree->sources.count && source->column != own->column) {
        source++;
    }
    bool is_free = source == tree->sources.items + tree->sources.count;
    for (size_t i = 0; !is_free && i < source->vectors.count; i++) {
        in_hand[source->vectors.items[i].vector] = i >= source->low && i < source->high;
    }
    for (size_t number = 0; number < own->sizes[AXIS_LABEL]; number++) {
        const label *ways = tree->path->run->labels.labels.items[own->labels[number]];
        size_t i = 0;
        while (!is_free && i < ways->count && !in_hand[ways->entries[i].vector]) {
            i++;
        }
        agrees[number] = i < ways->count;
        tree->path->engine->work += 1 + i / 4;
    }
}

/* The layers from the first source to the last, in the cluster of this one. */
static layer_range range_of_sources(decision_tree *tree, const tree_source *latest) {
    diagram *odds = &tree->path->odds;
    size_t own = diagram_find(odds, latest->column);
    layer_range cluster = diagram_cluster(odds, own);
    layer_range range = {own, own + 1};
    for (size_t i = 0; i < tree->sources.count && cluster.end - cluster.first > 1; i++) {
        size_t at = diagram_find(odds, tree->sources.items[i].column);
        range.first = at >= cluster.first && at < range.first ? at : range.first;
        range.end = at < cluster.end && at >= range.end ? at + 1 : range.end;
    }
    return range;
}

/* Whether some route agrees with all that is being assumed. Rules must not be tried, and so perhaps found at fault, on
 * worlds that cannot come about. */
static bool is_possible(decision_tree *tree, const tree_source *latest) {
    odds_engine *engine = tree->path->engine;
    layer *const *layers = tree->path->odds.layers.items;
    layer_range range = range_of_sources(tree, latest);
    size_t most = 0; /* No layer has more nodes or labels than edges. */
    for (size_t at = range.first; at < range.end; at++) {
        most = layers[at]->count > most ? layers[at]->count : most;
    }
    size_t flags = 3 * most + intern_count(&tree->path->run->labels.vectors);
    scratch *space = range.end - range.first > 1 ? borrow(engine, 1 + flags / sizeof(word)) : NULL;
    if (!space) {
        return engine_ok(engine);
    }
    bool *reached = memset(space->words.items, true, layers[range.first]->sizes[AXIS_FROM]);
    bool *next = reached + most;
    bool *agrees = next + most;
    bool possible = true;
    for (size_t at = range.first; possible && at < range.end; at++) {
        const layer *own = layers[at];
        mark_labels(tree, own, agrees + most, agrees);
        memset(next, false, own->sizes[AXIS_TO]);
        possible = false;
        for (const layer_edge *edge = own->edges; edge < own->edges + own->count; edge++) {
            if (reached[edge->at[AXIS_FROM]] && agrees[edge->at[AXIS_LABEL]]) {
                possible = next[edge->at[AXIS_TO]] = true;
            }
        }
        memcpy(reached, next, own->sizes[AXIS_TO]);
        engine->work += 2 + own->count / 6;
    }
    give_back(engine, space);
    return engine_ok(engine) && possible;
}

/* Puts in its place every value that all the vectors in hand share. */
static bool assume(decision_tree *tree, const tree_source *source) {
    scenario_path *path = tree->path;
    const label_store *store = &path->run->labels;
    const place_column *column = source->column;
    const label_entry *vectors = source->vectors.items;
    for (size_t offset = 0; offset < column->count; offset++) {
        word place = column->places[offset];
        word value = vector_values(store, vectors[source->low].vector)[offset];
        size_t alike = source->low + 1;
        if (!column_holds(path, column, offset)) {
            continue;
        }
        while (alike < source->high && vector_values(store, vectors[alike].vector)[offset] == value) {
            alike++;
        }
        spend(path->engine, 1 + alike - source->low);
        if (alike == source->high && (place >= 0 || allocated(path->engine, LIST_PUSH(&tree->assumed, place)))) {
            place_set(path, place, value);
        }
    }
    return engine_ok(path->engine);
}

/* Makes the node read the place, with a child for each value that the vectors in hand have there. */
static bool add_children(decision_tree *tree, size_t node, word place) {
    scenario_path *path = tree->path;
    odds_engine *engine = path->engine;
    place_home home = place_find(path, place);
    if (!home.column) {
        return place_was_needed(path, place);
    }
    cell_note_read(path, place, true);
    size_t number = tree_source_at(tree, home.column);
    if (!add_unit(tree, place)) {
        return false;
    }
    tree_source *source = &tree->sources.items[number];
    if (source->high == 0) {
        layer_vectors(engine, &path->run->labels, column_layer(path, source->column), &source->vectors);
        source->high = source->vectors.count;
    }
    label_entry *vectors = source->vectors.items;
    size_t first = tree->nodes.count;
    bool going = engine_ok(engine) && entries_sort(engine, &path->run->labels, vectors + source->low,
                                                   source->high - source->low, home.offset);
    for (size_t i = source->low; going && i < source->high; i++) {
        going = (i > source->low && vectors[i].value == vectors[i - 1].value) ||
                allocated(engine, LIST_PUSH(&tree->nodes, (tree_node){.value = vectors[i].value, .is_leaf = true}));
    }
    tree->nodes.items[node] =
        (tree_node){tree->nodes.items[node].value, false, number, home.offset, first, tree->nodes.count - first};
    return going;
}

static bool explore(decision_tree *tree, size_t node, int depth) {
    scenario_path *path = tree->path;
    word needed = WORD_UNKNOWN;
    if (depth > DEEPEST_TREE) {
        return engine_fail(path->engine, RUN_OVER_BUDGET);
    }
    tree->forks = tree->one_leaf && tree->leaves > 0;
    bool going = !tree->forks && attempt(tree, node, &needed);
    if (!going || needed == WORD_UNKNOWN) {
        return going;
    }
    if (!add_children(tree, node, needed)) {
        return false;
    }
    size_t number = tree->nodes.items[node].source;
    size_t low = tree->sources.items[number].low;
    size_t high = tree->sources.items[number].high;
    size_t log_count = path->engine->vm->state.log.count;
    size_t assumed = tree->assumed.count;
    for (size_t child = tree->nodes.items[node].first, end = low; going && end < high; child++) {
        tree_source *source = &tree->sources.items[number];
        source->low = end;
        while (end < high && source->vectors.items[end].value == tree->nodes.items[child].value) {
            end++;
        }
        source->high = end;
        going = is_possible(tree, source) ? assume(tree, source) && explore(tree, child, depth + 1)
                                          : engine_ok(path->engine);
        world_roll_back(&path->engine->vm->state, log_count);
        while (tree->assumed.count > assumed) {
            place_set(path, tree->assumed.items[--tree->assumed.count], WORD_UNKNOWN);
        }
    }
    tree->sources.items[number].low = low;
    tree->sources.items[number].high = high;
    return going;
}

bool tree_explore(decision_tree *tree) {
    return allocated(tree->path->engine, LIST_PUSH(&tree->nodes, (tree_node){0})) && explore(tree, 0, 0);
}

bool tree_of_nothing(decision_tree *tree, const word *place, word value) {
    odds_engine *engine = tree->path->engine;
    if (place) {
        place_home home = place_find(tree->path, *place);
        tree_node root = {.source = tree_source_at(tree, home.column), .offset = home.offset, .first = 1, .count = 1};
        allocated(engine, LIST_PUSH(&tree->nodes, root));
    }
    tree_ending stays = {.chance = *weight_one()};
    tree->leaves = tree->continuing = 1;
    return allocated(engine, LIST_PUSH(&tree->nodes, (tree_node){.value = value, .is_leaf = true, .count = 1}) &&
                                 LIST_PUSH(&tree->endings, stays)) &&
           engine_ok(engine);
}

void tree_free(decision_tree *tree) {
    for (size_t i = 0; i < tree->sources.count; i++) {
        LIST_FREE(&tree->sources.items[i].vectors);
    }
    LIST_FREE(&tree->nodes);
    LIST_FREE(&tree->endings);
    LIST_FREE(&tree->writes);
    LIST_FREE(&tree->targets);
    LIST_FREE(&tree->sources);
    LIST_FREE(&tree->assumed);
    intern_free(&tree->target_places);
    intern_free(&tree->units);
    arena_free(&tree->memory);
    tree->path->engine->bytes -= tree->bytes;
}
