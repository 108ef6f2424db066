#include "interp/odds/scenario/order.h"

#include "interp/odds/scenario/reduce.h"

static void reverse(layer **layers, size_t first, size_t end) {
    for (; first + 1 < end; first++, end--) {
        layer *own = layers[first];
        layers[first] = layers[end - 1];
        layers[end - 1] = own;
    }
}

/* Moves some layers to just before layer `to`, and gives where they then start. It is a rotation, by three reversals.
 */
static size_t rotate_to(diagram *odds, layer_range moved, size_t to) {
    size_t first = to < moved.first ? to : moved.first;
    size_t middle = to < moved.first ? moved.first : moved.end;
    size_t end = to < moved.first ? moved.end : to;
    if (first < middle && middle < end) {
        reverse(odds->layers.items, first, middle);
        reverse(odds->layers.items, middle, end);
        reverse(odds->layers.items, first, end);
        odds->engine->work += (end - first) / 8;
    }
    return to <= moved.first ? to : to - (moved.end - moved.first);
}

/* Moves an independent layer to just before layer `to`. It gets an edge for each node there. */
static bool insert_independent(diagram *odds, size_t at, size_t to) {
    odds_engine *engine = odds->engine;
    size_t nodes = to < odds->layers.count ? odds->layers.items[to]->sizes[AXIS_FROM] : 1;
    at = rotate_to(odds, (layer_range){at, at + 1}, to);
    const layer *own = odds->layers.items[at];
    tally *edges = nodes > 1 ? tally_take(engine) : NULL;
    for (word node = 0; edges && node < (word)nodes; node++) {
        for (const layer_edge *edge = own->edges; edge < own->edges + own->count; edge++) {
            const word row[] = {node, own->labels[edge->at[AXIS_LABEL]], node};
            tally_add(engine, edges, row, AXES, edge->weight, own->denominator);
        }
    }
    return edges ? diagram_put(odds, (layer_range){at, at + 1}, layer_from(engine, edges, own->column, nodes, nodes))
                 : engine_ok(engine);
}

static bool swap_with_next(diagram *odds, size_t at) {
    return diagram_remake_pair(odds, at, (const size_t[]){1, 0}, 2) &&
           diagram_reduce_in_place(odds, (layer_range){at, at + 2});
}

/* Moves the layer at `at`, which is outside `group`, to one end of it. A cluster that is new to the group goes after
 * the group's own, even if the other side is nearer. Clusters then lie in the order in which they were met, which is
 * the order in which a later count is likely to go through them. */
static bool move_next_to(diagram *odds, size_t at, layer_range *group) {
    if (layer_is_alone(odds->layers.items[at])) {
        size_t end = group->end++;
        group->first -= at < end;
        group->end -= at < end;
        return insert_independent(odds, at, end);
    }
    layer_range own = diagram_cluster(odds, at);
    layer_range goal = {diagram_cluster(odds, group->first).first, diagram_cluster(odds, group->end - 1).end};
    if (own.end <= goal.first || own.first >= goal.end) {
        size_t size = own.end - own.first;
        at += rotate_to(odds, own, goal.end) - own.first;
        size_t first = group->first - (own.first < goal.first ? size : 0);
        *group = (layer_range){first, first + group->end - group->first};
    }
    bool going = true;
    for (; going && at + 1 < group->first; at++) {
        going = swap_with_next(odds, at);
    }
    for (; going && at > group->end; at--) {
        going = swap_with_next(odds, at - 1);
    }
    *group = at < group->first ? (layer_range){at, group->end} : (layer_range){group->first, at + 1};
    return going;
}

/* Independent layers come last, so that they go to the others, and are not in their way. */
bool diagram_gather(diagram *odds, const place_column *const *columns, size_t count, layer_range *out) {
    *out = (layer_range){odds->layers.count, odds->layers.count};
    for (size_t i = 0; i < 2 * count && engine_ok(odds->engine); i++) {
        size_t at = diagram_find(odds, columns[i < count ? i : i - count]);
        if ((i < count && layer_is_alone(odds->layers.items[at])) || (at >= out->first && at < out->end)) {
            continue;
        }
        if (out->first == out->end) {
            *out = (layer_range){at, at + 1};
        } else {
            move_next_to(odds, at, out);
        }
    }
    return engine_ok(odds->engine);
}

bool diagram_arrange(diagram *odds, const place_column *const *columns) {
    for (size_t to = 0; to < odds->layers.count && engine_ok(odds->engine); to++) {
        size_t at = diagram_find(odds, columns[to]);
        if (at == to || (layer_is_alone(odds->layers.items[at]) && insert_independent(odds, at, to))) {
            continue;
        }
        layer_range own = diagram_cluster(odds, at);
        if (own.first > to) {
            size_t next = odds->layers.items[to]->sizes[AXIS_FROM] == 1 ? to : diagram_cluster(odds, to).end;
            at = rotate_to(odds, own, next) + at - own.first;
        }
        while (at > to && swap_with_next(odds, at - 1)) {
            at--;
        }
    }
    return engine_ok(odds->engine);
}

bool diagram_lead_with_shared(diagram *odds, diagram *other) {
    for (size_t at = 0, front = 0; at < odds->layers.count && spend(odds->engine, 1);) {
        layer_range own = diagram_cluster(odds, at);
        bool shared = true;
        for (; at < own.end; at++) {
            const layer *mine = odds->layers.items[at];
            size_t found = shared && mine->holders > 1 ? diagram_find(other, mine->column) : other->layers.count;
            shared = found < other->layers.count && other->layers.items[found] == mine;
        }
        front = shared ? rotate_to(odds, own, front) + own.end - own.first : front;
    }
    return engine_ok(odds->engine);
}
