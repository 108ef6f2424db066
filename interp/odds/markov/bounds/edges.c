#include "interp/odds/markov/bounds/edges.h"

#include "interp/odds/markov/counter.h"

#include <string.h>

enum { PAGE_SIZE = 64 };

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
    charge(edges->loop->engine, &edges->loop->bytes, added ? 2 * (bytes + PAGE_SIZE * sizeof(int32_t)) : 0);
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
    int32_t *targets = edges->graph->targets.items;
    double *chances = edges->chances.items;
    const word *values = last->spread->cells;
    const double *own = last->chances;
    double scale = chance * SHRINK;
    double lightest = maker->least / scale;
    size_t end = last->end;
    while (end > last->first && own[end - 1] < lightest) {
        end--;
    }
    for (size_t i = last->first; i < end;) {
        if (own[i] < lightest) {
            i++;
            continue;
        }
        word start = values[i] - (word)((uint64_t)values[i] % PAGE_SIZE);
        int32_t *page = find_page(maker, last->places[0], start);
        if (!page) {
            return false;
        }
        for (; i < end && values[i] < start + PAGE_SIZE && own[i] >= lightest; i++) {
            int32_t *target = &page[values[i] - start];
            if (*target == NO_STATE) {
                maker->row[last->places[0]] = values[i];
                *target = find_target(maker);
                if (*target == NO_STATE) {
                    return false;
                }
            }
            targets[count] = *target;
            chances[count++] = scale * own[i];
        }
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

static size_t place_of(odds_engine *engine, const chain_rule *rule, int32_t reg) {
    return STATE_REGISTERS + register_position(plan_live(engine, rule->map, (int32_t)rule->where), reg);
}

/* Takes the group at word `at` out of the row. The factor's chances are borrowed. */
static bool take_factor(edge_maker *maker, size_t at, factor *out) {
    const chain_rule *rule = maker->edges->loop->rule;
    const group *joint = group_of(maker->engine, maker->row[at]);
    const distribution *spread = joint->spread;
    scratch *space = borrow(maker->engine, spread->rows);
    if (!space) {
        return false;
    }
    out->spread = spread;
    out->chances = (double *)space->words.items;
    for (size_t column = 0; column < spread->width; column++) {
        out->places[column] = spread->width == 1 ? at : place_of(maker->engine, rule, joint->registers[column]);
        maker->row[out->places[column]] = 0;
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
    bool calls = row[STATE_WHERE] == WHERE_TAIL_CALL;
    bool has_new = calls || row[STATE_WHERE] == rule->where || is_paused(rule, row[STATE_WHERE]);
    while (has_new && at < maker->width && (!is_group(row[at]) || (!calls && row[at] == maker->from[at]))) {
        at++;
    }
    if (!has_new || at == maker->width) {
        return multiply_out(maker, found, chance);
    }
    factor own = {.next = found};
    return take_factor(maker, at, &own) && add_product(maker, at + 1, &own, chance);
}

/* An edge to a pause at which nothing has changed gives way to that pause's edges. So a pass in which everyone misses
 * is still an edge from a state to itself, which is summed at once. */
static void skip_idle_pause(edge_maker *maker, size_t first, word where) {
    rough_edges *edges = maker->edges;
    word *idle = memcpy(maker->row, maker->from, maker->width * sizeof *idle);
    idle[STATE_WHERE] = where;
    int32_t pause = intern_find(&edges->loop->states->rows, idle, maker->width * sizeof *idle);
    for (size_t i = first; i < edges->chances.count; i++) {
        if (edges->graph->targets.items[i] == pause) {
            double chance = edges->chances.items[i];
            edges->chances.items[i] = edges->chances.items[--edges->chances.count];
            edges->graph->targets.items[i] = edges->graph->targets.items[--edges->graph->targets.count];
            maker->whole = edges_add(edges, (size_t)pause, maker->least, chance) && maker->whole;
            return;
        }
    }
}

bool edges_add(rough_edges *edges, size_t state, double least, double chance) {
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
            size_t first = edges->chances.count;
            word where = maker.row[STATE_WHERE];
            double share = chance * weight_at_least(engine, &next->weights.items[i]) * SHRINK;
            if (add_product(&maker, STATE_REGISTERS, NULL, share) && is_paused(loop->rule, where) &&
                where > maker.from[STATE_WHERE]) {
                skip_idle_pause(&maker, first, where);
            }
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
