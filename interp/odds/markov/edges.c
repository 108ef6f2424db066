#include "interp/odds/markov/edges.h"

#include "interp/odds/markov/counter.h"

#include <string.h>

enum { PAGE_SIZE = 32 };

/* A new group in a state that a pass has led to. */
typedef struct factor {
    const distribution *spread;
    size_t places[WIDEST_GROUP]; /* Of its columns, in the state. */
    double *chances;             /* By row. */
    size_t first, end;           /* The other rows are too light, whatever they go with. */
    const struct factor *next;
} factor;

typedef struct {
    rough_edges *edges;
    odds_engine *engine;
    const word *from;
    word *row, *capped; /* The first has room for one more word. */
    size_t width;
    double least;
    bool whole;
} edge_maker;

static int32_t find_target(edge_maker *maker) {
    chain *loop = maker->edges->loop;
    const word *row = maker->row;
    if (loop->counter_count) {
        row = memcpy(maker->capped, row, maker->width * sizeof *row);
        counters_cap(loop, maker->capped, maker->width);
    }
    return tally_find(maker->engine, loop->states, row, maker->width);
}

/* The page for the row in hand, with `start` and the values after it at `place`. */
static int32_t *find_page(edge_maker *maker, size_t place, word start) {
    rough_edges *edges = maker->edges;
    size_t bytes = (maker->width + 1) * sizeof(word);
    bool added = false;
    maker->row[place] = start;
    maker->row[maker->width] = (word)place;
    int32_t number = intern(&edges->pages, maker->row, bytes, &added);
    if (!spend(maker->engine, 4) ||
        !allocated(maker->engine,
                   number != NOT_INTERNED && LIST_RESERVE(&edges->page_states, edges->page_states.count + PAGE_SIZE))) {
        return NULL;
    }
    for (size_t i = 0; added && i < PAGE_SIZE; i++) {
        edges->page_states.items[edges->page_states.count++] = NO_STATE;
    }
    chain_charge(edges->loop, added ? 2 * (bytes + PAGE_SIZE * sizeof(int32_t)) : 0);
    return edges->page_states.items + (size_t)number * PAGE_SIZE;
}

/* The innermost loop of multiply_out, for a factor of one column. */
static bool add_line(edge_maker *maker, const factor *last, double chance) {
    rough_edges *edges = maker->edges;
    size_t count = edges->chances.count;
    size_t most = count + last->end - last->first;
    if (!spend(maker->engine, 1 + (most - count) / 4) ||
        !allocated(maker->engine, LIST_RESERVE(&edges->chances, most) && LIST_RESERVE(&edges->graph->targets, most))) {
        return false;
    }
    int32_t *page = NULL;
    word start = 0;
    for (size_t i = last->first; i < last->end; i++) {
        double product = chance * last->chances[i] * SHRINK;
        word value = last->spread->cells[i];
        if (product < maker->least) {
            continue;
        }
        if (!page || value >= start + PAGE_SIZE) {
            start = value - (word)((uint64_t)value % PAGE_SIZE);
            page = find_page(maker, last->places[0], start);
        }
        if (page && page[value - start] == NO_STATE) {
            maker->row[last->places[0]] = value;
            page[value - start] = find_target(maker);
        }
        if (!page || page[value - start] == NO_STATE) {
            return false;
        }
        edges->graph->targets.items[count] = page[value - start];
        edges->chances.items[count++] = product;
    }
    maker->whole = maker->whole && count == most;
    edges->chances.count = edges->graph->targets.count = count;
    return true;
}

static bool multiply_out(edge_maker *maker, const factor *own, double chance) {
    if (!own) {
        int32_t target = find_target(maker);
        return engine_ok(maker->engine) && allocated(maker->engine, LIST_PUSH(&maker->edges->graph->targets, target) &&
                                                                        LIST_PUSH(&maker->edges->chances, chance));
    }
    size_t width = own->spread->width;
    if (!own->next && width == 1) {
        return add_line(maker, own, chance);
    }
    bool going = spend(maker->engine, 1 + (own->end - own->first) / 4);
    for (size_t i = own->first; going && i < own->end; i++) {
        double product = chance * own->chances[i] * SHRINK;
        for (size_t column = 0; column < width; column++) {
            maker->row[own->places[column]] = own->spread->cells[i * width + column];
        }
        maker->whole = maker->whole && product >= maker->least;
        going = product < maker->least || multiply_out(maker, own->next, product);
    }
    return going;
}

/* Takes the group out of the row. The factor's chances are borrowed. */
static bool take_factor(edge_maker *maker, const group *joint, factor *out) {
    const chain_rule *rule = maker->edges->loop->rule;
    const distribution *spread = joint->spread;
    register_list live = plan_live(maker->engine, rule->map, (int32_t)rule->where);
    scratch *space = borrow(maker->engine, spread->rows);
    if (!space) {
        return false;
    }
    out->spread = spread;
    out->chances = (double *)space->words.items;
    for (size_t column = 0; column < spread->width; column++) {
        size_t i = 0;
        while (live.items[i] != joint->registers[column]) {
            i++;
        }
        out->places[column] = STATE_REGISTERS + i;
        maker->row[STATE_REGISTERS + i] = 0;
    }
    weights_at_least(maker->engine, spread->weights[0], spread->rows, spread->denominator, out->chances);
    for (out->end = spread->rows; out->end > 0 && out->chances[out->end - 1] < maker->least;) {
        out->end--;
    }
    for (out->first = 0; out->first < out->end && out->chances[out->first] < maker->least;) {
        out->first++;
    }
    maker->whole = maker->whole && out->end - out->first == spread->rows;
    return engine_ok(maker->engine);
}

/* Finds the factors from word `at` of the row on, and then multiplies them all out. */
static bool add_product(edge_maker *maker, size_t at, const factor *found, double chance) {
    const chain_rule *rule = maker->edges->loop->rule;
    const word *row = maker->row;
    bool goes_on = rule->map && row[STATE_WHERE] == rule->where;
    while (goes_on && at < maker->width && (!is_group(row[at]) || row[at] == maker->from[at])) {
        at++;
    }
    if (!goes_on || at == maker->width) {
        return multiply_out(maker, found, chance);
    }
    factor own = {.next = found};
    return take_factor(maker, group_of(maker->engine, row[at]), &own) && add_product(maker, at + 1, &own, chance);
}

bool edges_add(rough_edges *edges, size_t state, double least) {
    chain *loop = edges->loop;
    odds_engine *engine = loop->engine;
    size_t width = tally_width(loop->states, state);
    scratch *from = borrow(engine, width);
    tally *next = from ? chain_pass(loop, tally_row(loop->states, state), width, least) : NULL;
    if (!next) {
        return false;
    }
    edge_maker maker = {.edges = edges,
                        .engine = engine,
                        .from = memcpy(from->words.items, tally_row(loop->states, state), width * sizeof(word)),
                        .least = least,
                        .whole = engine->cut == CUT_NONE || tally_is_whole(engine, next)};
    for (size_t i = 0; i < tally_count(next) && engine_ok(engine); i++) {
        maker.width = tally_width(next, i);
        scratch *space = borrow(engine, 2 * maker.width + 1);
        if (space) {
            maker.capped = space->words.items;
            maker.row = memcpy(maker.capped + maker.width, tally_row(next, i), maker.width * sizeof(word));
            add_product(&maker, STATE_REGISTERS, NULL, weight_at_least(engine, &next->weights.items[i]));
            give_back(engine, space);
        }
    }
    tally_return(engine, next);
    give_back(engine, from);
    return maker.whole;
}

void edges_free(rough_edges *edges) {
    LIST_FREE(&edges->chances);
    LIST_FREE(&edges->page_states);
    intern_free(&edges->pages);
}
