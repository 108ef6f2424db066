#include "interp/odds/markov/bounds/push.h"

#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/absorb.h"
#include "lang/base/fraction.h"

#include <math.h>

enum {
    UNIT_BITS = 62,
    FINEST_BITS = 50, /* Of what may be left waiting. */
    SPARE_BITS = 18,  /* Room for the weight that is left at many states to add up. */
    EDGES_WORTH_KEEPING = 64,
};

static double apart(word a, word b) {
    return is_known(a) && is_known(b) ? fabs((double)a - (double)b) : 0;
}

/* Whether the edges that are known so far lower word `at` of a state more often than they raise it. */
static bool tends_to_fall(const chain *loop, size_t at) {
    ptrdiff_t falls = 0;
    for (size_t state = 0; state < loop->graph.nodes.count; state++) {
        edge_range edges = loop->graph.nodes.items[state];
        for (size_t i = edges.first; i < edges.end && at < tally_width(loop->states, state); i++) {
            size_t target = (size_t)loop->graph.targets.items[i];
            word before = tally_row(loop->states, state)[at];
            bool counts = chain_goes_on(loop, target) && at < tally_width(loop->states, target);
            word after = counts ? tally_row(loop->states, target)[at] : before;
            falls += (after < before) - (after > before);
        }
    }
    return falls > 0;
}

/* The corner of the starts from which the chain moves away. */
static bool find_origin(forward_push *rough) {
    const chain *loop = rough->loop;
    for (size_t start = 0; start < loop->starts && engine_ok(loop->engine); start++) {
        while (chain_goes_on(loop, start) && rough->origin.count < tally_width(loop->states, start) &&
               spend(loop->engine, loop->starts + loop->chances.count)) {
            size_t at = rough->origin.count;
            word corner = tally_row(loop->states, start)[at];
            bool falls = loop->starts > 1 && tends_to_fall(loop, at);
            for (size_t other = start; other < loop->starts; other++) {
                if (chain_goes_on(loop, other) && at < tally_width(loop->states, other)) {
                    word value = tally_row(loop->states, other)[at];
                    corner = (value > corner) == falls ? value : corner;
                }
            }
            allocated(loop->engine, LIST_PUSH(&rough->origin, corner));
        }
    }
    return engine_ok(loop->engine);
}

static double distance(const forward_push *rough, size_t state) {
    const odds_engine *engine = rough->loop->engine;
    const tally *states = rough->loop->states;
    const word *row = tally_row(states, state);
    size_t cells = 0;
    const word *pairs = overlay_pairs(engine, row[STATE_OVERLAY], &cells);
    const chain_rule *rule = rough->loop->rule;
    double sum = (double)cells;
    if (is_paused(rule, row[STATE_WHERE])) { /* Just before the head, to which it may lead unchanged. */
        sum -= 1 - (double)row[STATE_WHERE] / (double)rule->end;
    }
    for (size_t i = STATE_REGISTERS; i < tally_width(states, state) && i < rough->origin.count; i++) {
        sum += apart(row[i], rough->origin.items[i]);
    }
    for (size_t i = 0; i < cells; i++) {
        sum += apart(pairs[2 * i + 1], overlay_base(engine, (size_t)pairs[2 * i]));
    }
    return sum;
}

static bool enqueue(forward_push *rough, int32_t state) {
    queued_state added = {distance(rough, (size_t)state), state};
    if (!allocated(rough->loop->engine, LIST_PUSH(&rough->queue, added))) {
        return false;
    }
    queued_state *heap = rough->queue.items;
    size_t at = rough->queue.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].distance > added.distance; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
    rough->states.items[state].stage = STAGE_QUEUED;
    return spend(rough->loop->engine, 16);
}

static int32_t dequeue(forward_push *rough) {
    queued_state *heap = rough->queue.items;
    int32_t nearest = heap[0].state;
    queued_state last = heap[--rough->queue.count];
    size_t at = 0;
    for (size_t child = 1; child < rough->queue.count; at = child, child = 2 * at + 1) {
        child += child + 1 < rough->queue.count && heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return nearest;
}

static bool catch_up(forward_push *rough) {
    chain *loop = rough->loop;
    size_t count = tally_count(loop->states);
    if (!digraph_grow(loop->engine, &rough->graph, count) ||
        !allocated(loop->engine, LIST_RESERVE(&rough->states, count))) {
        return false;
    }
    for (; rough->states.count < count; rough->states.count++) {
        bool goes_on = chain_goes_on(loop, rough->states.count);
        rough->states.items[rough->states.count] = (push_state){.stage = goes_on ? STAGE_NEW : STAGE_LEAVES};
        charge(loop->engine, &loop->bytes, 2 * (sizeof(push_state) + sizeof(edge_range)));
    }
    return true;
}

static bool push(forward_push *rough, int32_t state) {
    double held = (double)rough->states.items[state].waiting * SHRINK;
    push_stage was = rough->states.items[state].stage;
    double least = was == STAGE_PUSHED ? ldexp(1, -UNIT_BITS) : (double)rough->least / held;
    size_t first = rough->edges.chances.count;
    if (was != STAGE_KEPT) {
        bool whole = edges_add(&rough->edges, (size_t)state, least, 1);
        if (!engine_ok(rough->loop->engine) || !catch_up(rough)) {
            return false;
        }
        rough->graph.nodes.items[state] = (edge_range){first, rough->edges.chances.count};
        rough->states.items[state].whole = whole;
    }
    push_state *states = rough->states.items;
    edge_range edges = rough->graph.nodes.items[state];
    const int32_t *targets = rough->graph.targets.items;
    const double *chances = rough->edges.chances.items;
    double stays = 0;
    for (size_t i = edges.first; i < edges.end; i++) {
        if (targets[i] == state) {
            stays = (stays + chances[i]) * SHRINK;
        }
    }
    bool trapped = states[state].whole && edges.end == edges.first + 1 && targets[edges.first] == state;
    held *= SHRINK * SHRINK / (1 - stays);
    states[state].waiting = trapped ? states[state].waiting : 0;
    for (size_t i = edges.first; i < edges.end; i++) {
        push_state *next = &states[targets[i]];
        next->waiting += targets[i] == state ? 0 : (uint64_t)(int64_t)(held * chances[i]);
        if (next->stage == STAGE_NEW && next->waiting >= rough->least && !enqueue(rough, targets[i])) {
            return false;
        }
    }
    size_t count = edges.end - edges.first;
    bool keeps =
        was >= STAGE_PUSHED || (states[state].whole && count <= threshold(rough->loop->engine, EDGES_WORTH_KEEPING));
    states[state].stage = trapped ? STAGE_TRAPPED : keeps ? STAGE_KEPT : STAGE_PUSHED;
    if (!keeps) {
        rough->graph.targets.count = rough->edges.chances.count = edges.first;
        rough->graph.nodes.items[state] = (edge_range){0};
    } else if (was != STAGE_KEPT) {
        charge(rough->loop->engine, &rough->loop->bytes, count * 2 * (sizeof *targets + sizeof *chances));
    }
    return spend(rough->loop->engine, 1 + count / 3);
}

static void mark_if_closed(void *user, const int32_t *members, size_t count, const int32_t *places) {
    forward_push *rough = user;
    for (size_t member = 0; member < count; member++) {
        edge_range edges = rough->graph.nodes.items[members[member]];
        if (rough->states.items[members[member]].stage != STAGE_KEPT || !rough->states.items[members[member]].whole) {
            return;
        }
        for (size_t i = edges.first; i < edges.end; i++) {
            if (places[rough->graph.targets.items[i]] < 0) {
                return;
            }
        }
    }
    for (size_t member = 0; member < count; member++) {
        rough->states.items[members[member]].stage = STAGE_TRAPPED;
    }
}

/* Pushes each state that holds enough, the old ones and then the new. False if there was none. */
static bool sweep(forward_push *rough) {
    odds_engine *engine = rough->loop->engine;
    bool moved = false;
    for (size_t i = 0; i < rough->order.count && engine_ok(engine); i++) {
        const push_state *own = &rough->states.items[rough->order.items[i]];
        if (own->waiting >= rough->least && own->stage != STAGE_TRAPPED) {
            moved = push(rough, rough->order.items[i]);
        }
    }
    for (size_t state = 0; state < rough->states.count && engine_ok(engine); state++) {
        if (rough->states.items[state].stage == STAGE_NEW && rough->states.items[state].waiting >= rough->least) {
            enqueue(rough, (int32_t)state);
        }
    }
    while (rough->queue.count && engine_ok(engine)) {
        int32_t state = dequeue(rough);
        moved = allocated(engine, LIST_PUSH(&rough->order, state)) && push(rough, state);
    }
    return spend(engine, 1 + rough->states.count / 2) && moved;
}

static uint64_t still_waiting(const forward_push *rough) {
    uint64_t sum = 0;
    for (size_t i = 0; i < rough->states.count; i++) {
        sum += rough->states.items[i].stage < STAGE_TRAPPED ? rough->states.items[i].waiting : 0;
    }
    return sum;
}

bool push_follow(forward_push *rough) {
    chain *loop = rough->loop;
    odds_engine *engine = loop->engine;
    rough->edges = (rough_edges){.loop = loop, .graph = &rough->graph};
    /* Moments are of no use once anything is cut off. */
    if (!engine_fail(engine, engine->aim == AIM_MOMENTS ? RUN_OVER_BUDGET : RUN_DONE) || !catch_up(rough) ||
        !find_origin(rough)) {
        return false;
    }
    for (size_t i = 0; i < loop->starts; i++) {
        rough->states.items[i].waiting =
            (uint64_t)ldexp(weight_at_least(engine, &loop->states->weights.items[i]), UNIT_BITS);
    }
    uint64_t slight = UINT64_C(1) << (UNIT_BITS - (engine->reach < FINEST_BITS ? engine->reach : FINEST_BITS));
    rough->least = 1 + (engine->aim == AIM_BOUNDS ? slight >> SPARE_BITS : slight);
    for (size_t sweeps = 1; still_waiting(rough) > slight && engine_ok(engine); sweeps++) {
        if (!sweep(rough)) {
            if (rough->least == 1) {
                break;
            }
            rough->least = 1 + rough->least / 16;
        }
        if (sweeps >= 16 && (sweeps & (sweeps - 1)) == 0) {
            each_component(engine, &rough->graph, mark_if_closed, rough);
        }
    }
    return engine_ok(engine);
}

bool push_exits(const forward_push *rough, tally *exits) {
    odds_engine *engine = rough->loop->engine;
    const tally *states = rough->loop->states;
    scratch *space = borrow(engine, 0);
    if (!space) {
        return false;
    }
    weight *share = &space->share;
    share->denominator = denominator_of_bits(engine, UNIT_BITS);
    for (size_t i = 0; i < rough->states.count && engine_ok(engine); i++) {
        const word never[] = {WHERE_NEVER};
        push_stage stage = rough->states.items[i].stage;
        if (stage >= STAGE_TRAPPED) {
            big_set_word(share->count, (word)rough->states.items[i].waiting);
            exit_add(engine, exits, stage == STAGE_LEAVES ? tally_row(states, i) : never, tally_width(states, i),
                     share);
        }
    }
    give_back(engine, space);
    engine_cut(engine, CUT_ROUNDED);
    return engine_ok(engine);
}

void push_free(forward_push *rough) {
    LIST_FREE(&rough->states);
    edges_free(&rough->edges);
    LIST_FREE(&rough->order);
    LIST_FREE(&rough->origin);
    LIST_FREE(&rough->queue);
    digraph_free(&rough->graph);
}
