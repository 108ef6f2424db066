#include "interp/odds/scenario/join.h"

#include "interp/odds/scenario/order.h"
#include "interp/odds/scenario/products.h"
#include "interp/odds/scenario/reduce.h"

enum { CROWDED_EDGES = 4096 };

typedef struct {
    product_table table;
    scenario_path *path;
    layer_range old;
    LIST(const place_column *) columns; /* The old ones, and then the new. */
    word *steps;                        /* By source, where its label is in a route; and then the same by new column. */
    word *asked, *route;
    size_t width;
    tally *routes, *before, *after; /* The last two are NULL until an ending needs them: see diagram_weigh. */
    weight *part;
} joining;

/* Keeps the columns in the order of their meetings. The one with the most goes to the others, and ends up after them.
 * So a company walks along its platoons, and a count along the units that it counts. */
static void add_in_order(joining *work, const place_column *column) {
    scenario_path *path = work->path;
    if (!allocated(path->engine, LIST_PUSH(&work->columns, column))) {
        return;
    }
    const place_column **columns = work->columns.items;
    for (size_t i = work->columns.count - 1;
         i > 0 && unit_meetings(path->run, place_unit(path, columns[i - 1]->places[0]), 0) >
                      unit_meetings(path->run, place_unit(path, column->places[0]), 0);
         i--) {
        columns[i] = columns[i - 1];
        columns[i - 1] = column;
    }
}

static bool gather_sources(joining *work) {
    const decision_tree *tree = work->table.tree;
    diagram *odds = &work->path->odds;
    for (size_t i = 0; intern_count(&tree->units) > 1 && i < intern_count(&tree->units); i++) {
        unit_meetings(work->path->run, *(const word *)intern_key(&tree->units, (int32_t)i), 1);
    }
    for (size_t i = 0; i < tree->sources.count; i++) {
        add_in_order(work, tree->sources.items[i].column);
    }
    bool going = engine_ok(odds->engine) && diagram_gather(odds, work->columns.items, tree->sources.count, &work->old);
    for (size_t i = 0; going && i < tree->sources.count; i++) {
        work->steps[i] = (word)(1 + diagram_find(odds, tree->sources.items[i].column) - work->old.first);
    }
    return going;
}

/* If no place is left, there is still a column, to hold the weight. Its label is that of the empty vector. */
static bool order_new_columns(joining *work) {
    static const place_column no_places = {0};
    odds_engine *engine = work->path->engine;
    label_store *store = &work->path->run->labels;
    size_t count = work->table.columns.count;
    work->columns.count = 0;
    work->width = count ? count : 1;
    if (count == 0) {
        work->route[1] = label_of_nothing(engine, store);
        return engine_ok(engine) && allocated(engine, LIST_PUSH(&work->columns, &no_places));
    }
    const place_column *made = arena_copy(&store->memory, work->table.columns.items, count * sizeof *made);
    for (size_t i = 0; allocated(engine, made != NULL) && i < count; i++) {
        add_in_order(work, made + i);
    }
    for (size_t i = 0; i < work->columns.count; i++) {
        work->steps[work->table.hands.count + (size_t)(work->columns.items[i] - made)] = (word)(1 + i);
    }
    return engine_ok(engine);
}

/* The scenario ends here, or never does. */
static void finish(joining *work, const word *product, const weight *share, const weight *chance) {
    odds_engine *engine = work->path->engine;
    if (!work->after) {
        work->before = diagram_weigh(&work->path->odds, work->old.first, AXIS_FROM);
        work->after = work->before ? diagram_weigh(&work->path->odds, work->old.end, AXIS_TO) : NULL;
    }
    if (!work->after) {
        return;
    }
    const weight *before = &work->before->weights.items[work->route[0]];
    const weight *after = &work->after->weights.items[work->route[work->width + 1]];
    weight_multiply(engine, work->part, share, chance->count, chance->denominator);
    weight_multiply(engine, work->part, work->part, before->count, before->denominator);
    if (product[0] == ENDING_NEVER) {
        tally_add_endless(engine, &work->path->run->outcomes, work->part, after->count, after->denominator);
    } else {
        tally_add_product(engine, &work->path->run->outcomes, product + 1, 1, work->part, after->count,
                          after->denominator);
    }
}

static bool join_route(void *user, const word *route, const weight *share) {
    joining *work = user;
    product_table *table = &work->table;
    odds_engine *engine = work->path->engine;
    size_t sources = table->hands.count;
    for (size_t i = 0; i < sources; i++) {
        work->asked[i] = route[work->steps[i]];
    }
    work->route[0] = route[0];
    work->route[work->width + 1] = route[sources + 1];
    size_t number = products_for(table, work->asked);
    for (size_t i = engine_ok(engine) ? table->first_product.items[number] : 0;
         engine_ok(engine) && i < table->first_product.items[number + 1]; i++) {
        const word *product = table->labels.items + i * product_width(table);
        const weight *chance = &table->chances.items[i];
        if (product[0] != ENDING_GOES_ON) {
            finish(work, product, share, chance);
            continue;
        }
        for (size_t column = 0; column < table->columns.count; column++) {
            work->route[work->steps[sources + column]] = product[1 + column];
        }
        tally_add_product(engine, work->routes, work->route, work->width + 2, share, chance->count,
                          chance->denominator);
    }
    return engine_ok(engine);
}

static bool replace_layers(joining *work) {
    scenario_path *path = work->path;
    odds_engine *engine = path->engine;
    if (work->after) {
        tally_return(engine, work->before);
        tally_return(engine, work->after);
    }
    path->ended = tally_count(work->routes) == 0;
    if (path->ended) {
        tally_return(engine, work->routes);
        return true;
    }
    for (size_t i = 0; i < work->table.hands.count; i++) {
        column_leave(path, work->table.tree->sources.items[i].column);
    }
    for (size_t i = 0; i < work->width; i++) {
        column_settle(path, work->columns.items[i]);
    }
    return diagram_replace(&path->odds, work->old, work->routes, work->columns.items, work->width) &&
           diagram_reduce(&path->odds, (layer_range){work->old.first, work->old.first + work->width});
}

static bool join(decision_tree *tree) {
    joining work = {.table.tree = tree, .path = tree->path};
    odds_engine *engine = work.path->engine;
    bool going = products_start(&work.table);
    size_t sources = work.table.hands.count;
    scratch *space = going ? borrow(engine, 2 * (sources + work.table.columns.count) + 3) : NULL;
    work.routes = tally_take(engine);
    if (space && work.routes) {
        work.asked = space->words.items;
        work.steps = work.asked + sources;
        work.route = work.steps + sources + work.table.columns.count;
        work.part = &space->share;
        if (gather_sources(&work) && order_new_columns(&work) &&
            each_route(&work.path->odds, work.old, join_route, &work)) {
            replace_layers(&work);
        }
        give_back(engine, space);
    }
    products_free(&work.table);
    LIST_FREE(&work.columns);
    return engine_ok(engine);
}

static void make_known(scenario_path *path, layer *own) {
    const label_store *store = &path->run->labels;
    for (size_t offset = 0; offset < own->column->count; offset++) {
        word value = vector_values(store, store->labels.items[own->labels[0]]->entries->vector)[offset];
        bool constant = column_holds(path, own->column, offset);
        for (size_t i = 0; constant && i < own->sizes[AXIS_LABEL]; i++) {
            const label *ways = store->labels.items[own->labels[i]];
            for (size_t j = 0; constant && j < ways->count; j++) {
                constant = vector_values(store, ways->entries[j].vector)[offset] == value;
                path->engine->work++;
            }
        }
        if (constant) {
            place_set(path, own->column->places[offset], value);
        }
    }
}

static bool is_stale(const scenario_path *path, const place_column *column) {
    size_t held = 0;
    while (held < column->count && column_holds(path, column, held)) {
        held++;
    }
    path->engine->work += 1 + held;
    return held < column->count;
}

bool path_tidy(scenario_path *path) {
    diagram *odds = &path->odds;
    while (odds->touched.count && !path->ended && spend(path->engine, 1)) {
        const place_column *column = odds->touched.items[--odds->touched.count];
        size_t at = column->count ? diagram_find(odds, column) : odds->layers.count;
        layer *own = at < odds->layers.count ? odds->layers.items[at] : NULL;
        if (own && !own->examined) {
            make_known(path, own);
            own->examined = true;
        }
        if (own && is_stale(path, column)) {
            decision_tree tree = {.path = path};
            tree_source_at(&tree, column);
            if (tree_of_nothing(&tree, NULL, 0)) {
                join(&tree);
            }
            tree_free(&tree);
        }
    }
    return engine_ok(path->engine);
}

bool path_touch(scenario_path *path, layer_range range) {
    for (size_t at = range.first; at < range.end; at++) {
        allocated(path->engine, LIST_PUSH(&path->odds.touched, path->odds.layers.items[at]->column));
    }
    return engine_ok(path->engine);
}

/* A refusal names the kind of the unit in the middle. */
static void note_if_largest(scenario_path *path, layer_range cluster, size_t edges) {
    largest_work *largest = &path->engine->largest;
    const world *state = &path->engine->vm->state;
    size_t units = 0;
    word kind = 0;
    for (size_t at = cluster.first; at < cluster.end; at++) {
        word unit = place_unit(path, path->odds.layers.items[at]->column->places[0]);
        word own = unit > 0 ? place_holds(path, (word)world_cell(state, unit, UNIT_KIND)) : 0;
        units += unit > 0;
        kind = own > 0 && (!kind || at <= (cluster.first + cluster.end) / 2) ? own : kind;
    }
    const activation *script = path->calls.items;
    if (kind && units > 1 && path->calls.count && edges > largest->states) {
        largest->states = edges;
        largest->units = units;
        largest->kind = path->engine->code->rules->kinds.items[kind - 1];
        largest->join = script->map->body->places[script->at - (script->at > 0)];
    }
}

static void forget_if_crowded(scenario_path *path, layer_range cluster) {
    size_t edges = 0;
    for (size_t at = cluster.first; at < cluster.end; at++) {
        edges += path->odds.layers.items[at]->count;
    }
    if (edges <= threshold(path->engine, CROWDED_EDGES)) {
        return;
    }
    note_if_largest(path, cluster, edges);
    use_reserve(path->engine);
    for (size_t at = cluster.first; at < cluster.end && !path->run->forgets_nothing; at++) {
        const place_column *column = path->odds.layers.items[at]->column;
        for (size_t offset = 0; offset < column->count && spend(path->engine, 4); offset++) {
            if (column_holds(path, column, offset) && place_can_be_forgotten(path, column->places[offset])) {
                place_set_home(path, column->places[offset], (place_home){0});
            }
        }
    }
}

bool join_tree(decision_tree *tree) {
    scenario_path *path = tree->path;
    diagram *odds = &path->odds;
    if (!tree->does_something || !join(tree) || !path_tidy(path) || path->ended) {
        return engine_ok(path->engine);
    }
    for (size_t i = 0; i < tree->targets.count; i++) {
        const place_column *column = place_find(path, tree->targets.items[i].place).column;
        if (column) {
            layer_range cluster = diagram_cluster(odds, diagram_find(odds, column));
            forget_if_crowded(path, cluster);
            return path_touch(path, cluster) && path_tidy(path);
        }
    }
    return true;
}

bool join_condition(scenario_path *path, word place, word value) {
    decision_tree tree = {.path = path};
    bool done = tree_of_nothing(&tree, &place, value) && join(&tree);
    tree_free(&tree);
    return done && path_tidy(path);
}

bool join_places(scenario_path *path, const word *places, size_t count) {
    decision_tree tree = {.path = path};
    for (size_t i = 0; i < count; i++) {
        tree_target_at(&tree, places[i]);
    }
    bool done = tree_of_nothing(&tree, NULL, 0) && join(&tree);
    tree_free(&tree);
    return done;
}
