#include "interp/odds/scenario/diagram.h"

#include <string.h>

void diagram_init(diagram *odds, odds_engine *engine, label_store *store) {
    *odds = (diagram){.engine = engine, .store = store};
    mpq_init(odds->factor);
    mpq_set_ui(odds->factor, 1, 1);
}

bool diagram_copy(diagram *empty, const diagram *from) {
    bool room = allocated(from->engine, LIST_RESERVE(&empty->layers, from->layers.count));
    for (size_t i = 0; room && i < from->layers.count; i++) {
        empty->layers.items[empty->layers.count++] = from->layers.items[i];
        from->layers.items[i]->holders++;
    }
    mpq_set(empty->factor, from->factor);
    return room;
}

void diagram_free(diagram *odds) {
    for (size_t i = 0; i < odds->layers.count; i++) {
        layer_release(odds->engine, odds->layers.items[i]);
    }
    LIST_FREE(&odds->layers);
    LIST_FREE(&odds->touched);
    mpq_clear(odds->factor);
}

/* Rules go through units in order, so it is seldom far from the last. */
size_t diagram_find(diagram *odds, const place_column *column) {
    size_t count = odds->layers.count;
    size_t tried = 0;
    for (; tried < count; tried++) {
        size_t at = (tried % 2 ? odds->latest + (tried + 1) / 2 : odds->latest + count - tried / 2) % count;
        if (odds->layers.items[at]->column == column) {
            odds->latest = at;
            break;
        }
    }
    odds->engine->work += 1 + tried / 2;
    return tried < count ? odds->latest : count;
}

layer_range diagram_cluster(const diagram *odds, size_t at) {
    layer_range range = {at, at + 1};
    while (odds->layers.items[range.first]->sizes[AXIS_FROM] > 1) {
        range.first--;
    }
    while (odds->layers.items[range.end - 1]->sizes[AXIS_TO] > 1) {
        range.end++;
    }
    odds->engine->work += (range.end - range.first) / 4;
    return range;
}

bool diagram_put(diagram *odds, layer_range old, layer *made) {
    size_t count = odds->layers.count;
    if (!engine_ok(odds->engine) || !allocated(odds->engine, LIST_RESERVE(&odds->layers, count + 1) &&
                                                                 (!made || LIST_PUSH(&odds->touched, made->column)))) {
        layer_release(odds->engine, made);
        return false;
    }
    layer **layers = odds->layers.items;
    for (size_t i = old.first; i < old.end; i++) {
        layer_release(odds->engine, layers[i]);
    }
    size_t end = old.first + (made != NULL);
    if (end != old.end) {
        memmove((void *)(layers + end), (void *)(layers + old.end), (count - old.end) * sizeof *layers);
        odds->engine->work += (count - old.end) / 32;
    }
    if (made) {
        layers[old.first] = made;
    }
    odds->layers.count = count - old.end + end;
    return true;
}

static size_t nodes_before(const diagram *odds, size_t at) {
    return at < odds->layers.count ? odds->layers.items[at]->sizes[AXIS_FROM] : 1;
}

/* ---- Routes ---- */

typedef struct {
    diagram *odds;
    layer_range range;
    word *route;
    route_visitor *visit;
    void *user;
} route_search;

static const layer_edge *first_edge_from(const layer *own, word node) {
    size_t low = 0;
    for (size_t high = own->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (own->edges[middle].at[AXIS_FROM] < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return own->edges + low;
}

static bool follow(route_search *search, size_t at, word node, const weight *share) {
    odds_engine *engine = search->odds->engine;
    word *step = search->route + 1 + (at - search->range.first);
    if (at == search->range.end) {
        *step = node;
        return search->visit(search->user, search->route, share);
    }
    const layer *own = search->odds->layers.items[at];
    scratch *part = borrow(engine, 0);
    const layer_edge *edge = first_edge_from(own, node);
    for (; engine_ok(engine) && edge < own->edges + own->count && edge->at[AXIS_FROM] == node; edge++) {
        *step = own->labels[edge->at[AXIS_LABEL]];
        weight_multiply(engine, &part->share, share, edge->weight, own->denominator);
        follow(search, at + 1, edge->at[AXIS_TO], &part->share);
    }
    give_back(engine, part);
    return engine_ok(engine);
}

bool each_route(diagram *odds, layer_range range, route_visitor *visit, void *user) {
    scratch *space = borrow(odds->engine, range.end - range.first + 2);
    if (!space) {
        return false;
    }
    route_search search = {odds, range, space->words.items, visit, user};
    for (word node = 0; node < (word)nodes_before(odds, range.first) && engine_ok(odds->engine); node++) {
        search.route[0] = node;
        follow(&search, range.first, node, weight_one());
    }
    give_back(odds->engine, space);
    return engine_ok(odds->engine);
}

typedef struct {
    odds_engine *engine;
    tally *routes;
    const size_t *kept;
    size_t width;
} route_list;

static bool list_route(void *user, const word *route, const weight *share) {
    route_list *list = user;
    word row[] = {route[0], route[1 + list->kept[0]], route[1 + list->kept[list->width - 1]], 0};
    row[list->width + 1] = route[3];
    return tally_add_weight(list->engine, list->routes, row, list->width + 2, share);
}

/* Routes that are being split into layers: those for the columns from `first` up to `end` are still to be made. */
typedef struct {
    tally *routes;
    const place_column *const *columns;
    size_t first, end, at;
    size_t nodes[AXES]; /* How many there are before and after those columns, */
    edge_draft *edges;  /* and which of them each route goes through. */
} factoring;

/* Numbers the different pairs of a node and a label at one end of the routes, and notes each route's number. */
static tally *number_pairs(odds_engine *engine, const factoring *rest, axis side, word *numbers) {
    tally *pairs = tally_take(engine);
    size_t place = side == AXIS_FROM ? 1 + rest->first : rest->end;
    for (size_t i = 0; pairs && i < tally_count(rest->routes) && spend(engine, 2); i++) {
        word pair = tally_row(rest->routes, i)[place] << 32 | rest->edges[i].at[side];
        numbers[i] = tally_number(engine, pairs, &pair, 1, NULL);
    }
    return engine_ok(engine) ? pairs : NULL;
}

/* Makes a layer of the first column or the last, whichever needs fewer new nodes, as one level of a trie. The first
 * needs a node for each pair of a node and a label that begins a route, and its edges all weigh 1. */
static bool factor_out_column(diagram *odds, factoring *rest) {
    odds_engine *engine = odds->engine;
    size_t count = tally_count(rest->routes);
    scratch *space = borrow(engine, count * (2 + WORDS_FOR(edge_draft)));
    word *numbers = space ? space->words.items : NULL;
    tally *heads = numbers ? number_pairs(engine, rest, AXIS_FROM, numbers) : NULL;
    tally *tails = heads ? number_pairs(engine, rest, AXIS_TO, numbers + count) : NULL;
    if (!tails) {
        return false;
    }
    bool first = tally_count(heads) < tally_count(tails);
    axis side = first ? AXIS_FROM : AXIS_TO;
    size_t nodes = tally_count(first ? heads : tails);
    edge_draft *edges = (edge_draft *)(numbers + 2 * count);
    for (size_t node = 0; node < nodes; node++) {
        word pair = *tally_row(first ? heads : tails, node);
        edges[node] = (edge_draft){{(int32_t)node, (int32_t)(pair >> 32), (int32_t)node}, weight_one()->count};
        edges[node].at[side] = (int32_t)(pair & INT32_MAX);
    }
    for (size_t i = 0; i < count; i++) {
        rest->edges[i].at[side] = (int32_t)numbers[first ? i : count + i];
    }
    layer *made = layer_make(engine, rest->columns[first ? rest->first++ : --rest->end], edges, nodes,
                             first ? rest->nodes[side] : nodes, first ? nodes : rest->nodes[side], DENOMINATOR_ONE);
    rest->nodes[side] = nodes;
    give_back(engine, space);
    tally_return(engine, heads);
    tally_return(engine, tails);
    layer_range place = {rest->at, rest->at};
    rest->at += first;
    return diagram_put(odds, place, made);
}

bool diagram_replace(diagram *odds, layer_range old, tally *routes, const place_column *const *columns, size_t width) {
    odds_engine *engine = odds->engine;
    size_t count = tally_count(routes);
    int32_t denominator = tally_level(engine, routes);
    factoring rest = {
        routes, columns, 0, width, old.first, {nodes_before(odds, old.first), 0, nodes_before(odds, old.end)}, NULL};
    scratch *space = borrow(engine, count * WORDS_FOR(edge_draft));
    if (!space || !diagram_put(odds, old, NULL)) {
        return false;
    }
    rest.edges = (edge_draft *)space->words.items;
    for (size_t i = 0; i < count; i++) {
        const word *route = tally_row(routes, i);
        rest.edges[i] = (edge_draft){{(int32_t)route[0], 0, (int32_t)route[width + 1]}, routes->weights.items[i].count};
    }
    while (rest.first + 1 < rest.end && factor_out_column(odds, &rest)) {
    }
    for (size_t i = 0; i < count; i++) {
        rest.edges[i].at[AXIS_LABEL] = (int32_t)tally_row(routes, i)[1 + rest.first];
    }
    layer *last = layer_make(engine, columns[rest.first], rest.edges, count, rest.nodes[AXIS_FROM], rest.nodes[AXIS_TO],
                             denominator);
    give_back(engine, space);
    tally_return(engine, routes);
    return diagram_put(odds, (layer_range){rest.at, rest.at}, last);
}

bool diagram_remake_pair(diagram *odds, size_t at, const size_t *kept, size_t width) {
    layer_range both = {at, at + 2};
    route_list list = {odds->engine, tally_take(odds->engine), kept, width};
    const place_column *columns[] = {odds->layers.items[at + kept[0]]->column,
                                     odds->layers.items[at + kept[width - 1]]->column};
    return list.routes && each_route(odds, both, list_route, &list) &&
           diagram_replace(odds, both, list.routes, columns, width);
}

/* ---- Sums ---- */

static tally *zeros_for(odds_engine *engine, size_t nodes) {
    tally *sums = tally_take(engine);
    for (word node = 0; sums && node < (word)nodes; node++) {
        tally_find(engine, sums, &node, 1);
    }
    return engine_ok(engine) ? sums : NULL;
}

/* Carries the weights at the nodes on one side of a layer to those on its other side. */
static tally *carry(const diagram *odds, const layer *own, axis side, tally *sums, weight *part) {
    odds_engine *engine = odds->engine;
    tally *next = zeros_for(engine, own->sizes[AXIS_TO - side]);
    for (const layer_edge *edge = own->edges; next && edge < own->edges + own->count; edge++) {
        const label *ways = odds->store->labels.items[own->labels[edge->at[AXIS_LABEL]]];
        weight_multiply(engine, part, &sums->weights.items[edge->at[side]], edge->weight, DENOMINATOR_ONE);
        weight_add_product(engine, &next->weights.items[edge->at[AXIS_TO - side]], part, ways->mass, DENOMINATOR_ONE);
    }
    tally_return(engine, sums);
    return engine_ok(engine) ? next : NULL;
}

static bool multiply_reduced(odds_engine *engine, mpq_t product, mpq_t by) {
    double size = (double)big_size(mpq_denref(by));
    if (spend(engine, (uint64_t)(divisor_cost(size) + 4 * product_cost(size, (double)big_size(mpq_denref(product)))))) {
        mpq_canonicalize(by);
        mpq_mul(product, product, by);
        mpq_set_ui(by, 1, 1);
    }
    return engine_ok(engine);
}

/* Most clusters weigh 1 in all, so each is put in lowest terms before it is multiplied in. */
tally *diagram_weigh(diagram *odds, size_t at, axis side) {
    odds_engine *engine = odds->engine;
    scratch *space = borrow(engine, 0);
    tally *sums = zeros_for(engine, 1);
    if (!space || !sums) {
        return NULL;
    }
    mpq_t product;
    mpq_t cluster;
    mpq_init(product);
    mpq_init(cluster);
    mpq_set_ui(cluster, 1, 1);
    mpq_set(product, side == AXIS_FROM ? cluster : odds->factor);
    weight_set_one(sums->weights.items);
    for (size_t i = 0; sums && i < (side == AXIS_FROM ? at : odds->layers.count - at); i++) {
        const layer *own = odds->layers.items[side == AXIS_FROM ? i : odds->layers.count - 1 - i];
        sums = carry(odds, own, side, sums, &space->share);
        mpz_mul(mpq_denref(cluster), mpq_denref(cluster), denominator_value(engine, own->denominator));
        if (sums && tally_count(sums) == 1) {
            mpz_swap(mpq_numref(cluster), sums->weights.items->count);
            multiply_reduced(engine, product, cluster);
        }
    }
    mpz_mul(mpq_denref(product), mpq_denref(product), mpq_denref(cluster));
    int32_t denominator = denominator_of(engine, mpq_denref(product));
    for (size_t node = 0; sums && node < tally_count(sums); node++) {
        weight *own = &sums->weights.items[node];
        weight_multiply(engine, own, own, mpq_numref(product), denominator);
    }
    mpq_clear(product);
    mpq_clear(cluster);
    give_back(engine, space);
    return engine_ok(engine) ? sums : NULL;
}

/* Sets `out` to the diagram's factor, over the denominators of some of its layers. */
static void hoist_denominators(const diagram *odds, layer_range range, mpq_t out) {
    mpq_t below;
    mpq_init(below);
    mpq_set_ui(below, 1, 1);
    for (size_t at = range.first; at < range.end; at++) {
        mpz_mul(mpq_denref(below), mpq_denref(below),
                denominator_value(odds->engine, odds->layers.items[at]->denominator));
    }
    mpq_set(out, odds->factor);
    multiply_reduced(odds->engine, out, below);
    mpq_clear(below);
}

static void add_edges(odds_engine *engine, tally *edges, const layer *own, const size_t *offsets, const weight *times) {
    for (const layer_edge *edge = own->edges; edge < own->edges + own->count; edge++) {
        const word row[] = {edge->at[AXIS_FROM] + (word)offsets[0], own->labels[edge->at[AXIS_LABEL]],
                            edge->at[AXIS_TO] + (word)offsets[1]};
        tally_add_product(engine, edges, row, AXES, times, edge->weight, DENOMINATOR_ONE);
    }
}

/* The two sets of routes run side by side, and share only the nodes at their ends. `times` scales each. */
static bool lay_side_by_side(diagram *sum, const diagram *other, layer_range range, weight *const *times) {
    odds_engine *engine = sum->engine;
    for (size_t at = range.first; at < range.end && engine_ok(engine); at++) {
        const layer *own = sum->layers.items[at];
        const layer *added = other->layers.items[at];
        const size_t offsets[] = {at > range.first ? own->sizes[AXIS_FROM] : 0,
                                  at + 1 < range.end ? own->sizes[AXIS_TO] : 0};
        tally *edges = tally_take(engine);
        if (edges) {
            add_edges(engine, edges, own, (const size_t[]){0, 0}, times[0]);
            add_edges(engine, edges, added, offsets, times[1]);
            diagram_put(sum, (layer_range){at, at + 1},
                        layer_from(engine, edges, own->column, offsets[0] + added->sizes[AXIS_FROM],
                                   offsets[1] + added->sizes[AXIS_TO]));
        }
        weight_set_one(times[0]);
        weight_set_one(times[1]);
    }
    return engine_ok(engine);
}

bool diagram_add(diagram *sum, const diagram *other, layer_range *changed) {
    odds_engine *engine = sum->engine;
    layer_range range = {0, sum->layers.count};
    while (range.first < range.end && sum->layers.items[range.first] == other->layers.items[range.first]) {
        range.first++;
    }
    while (range.first < range.end && sum->layers.items[range.end - 1] == other->layers.items[range.end - 1]) {
        range.end--;
    }
    *changed = range;
    scratch *own = borrow(engine, 0);
    scratch *added = borrow(engine, 0);
    if (!own || !added) {
        return false;
    }
    mpq_t ratio;
    mpq_init(ratio);
    hoist_denominators(other, range, ratio);
    hoist_denominators(sum, range, sum->factor);
    spend(engine, 2 * (uint64_t)divisor_cost((double)big_size(mpq_denref(ratio))));
    if (range.first == range.end) {
        mpq_add(sum->factor, sum->factor, ratio);
    } else {
        /* At odds of p to q, the factor becomes that of one part in p + q. */
        mpq_div(ratio, sum->factor, ratio);
        mpz_set(own->share.count, mpq_numref(ratio));
        mpz_swap(added->share.count, mpq_denref(ratio));
        mpz_set_ui(mpq_denref(ratio), 1);
        mpq_div(sum->factor, sum->factor, ratio);
        lay_side_by_side(sum, other, range, (weight *const[]){&own->share, &added->share});
    }
    mpq_clear(ratio);
    give_back(engine, own);
    return engine_ok(engine);
}
