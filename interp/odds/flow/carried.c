#include "interp/odds/flow/carried.h"

#include "interp/odds/flow/counted.h"

#include <string.h>

enum {
    MANY_STATES = 200,       /* With fewer, the flow does as well by itself. */
    PASSES_AT_ONCE = 32,     /* Then the flow has the states back, and may round their weights. */
    MOST_GAPS = 8,           /* Terms in all, for each one that is not 0. */
    FARTHEST_TOTAL = 1 << 30 /* So that no sum of totals or of lengths can overflow. */
};

/* One state's polynomial: the totals that it spans, and where their terms start. */
typedef struct {
    word low, high;
    size_t first;
} extent;

typedef struct {
    tally *states; /* With 0 for the total, and no weight. */
    LIST(extent) extents;
    LIST(mp_limb_t)
    limbs; /* Each term has `stride` of them, which is enough for the denominator, and so for any sum. */
    size_t terms, stride;
    int32_t denominator;
} generation;

typedef struct {
    size_t from, to;
    word added;
    const distribution *ways;
    size_t row;
} edge;

typedef struct {
    flow *run;
    odds_engine *engine;
    struct counted_loop *loop;
    int32_t head, body, total;
    register_list live;
    generation now, next;
    LIST(edge) edges;
    scratch *spare;
} carrier;

static bool is_near(word total) {
    return total < FARTHEST_TOTAL && total > -FARTHEST_TOTAL;
}

/* The first instruction of the pass, if all before it only work out whether there is to be one; or else 0. */
static int32_t body_after(const plan *map, int32_t head) {
    int32_t at = head;
    while (at < map->body->length && map->steps[at].role == ROLE_PLAIN) {
        at++;
    }
    int32_t repeat = at < map->body->length ? map->steps[at + 1].pass_end : 0;
    return repeat > at && map->body->code[repeat].b == head ? at + 1 : 0;
}

static int32_t find_total(const carrier *work) {
    for (size_t i = 0; i < work->loop->width; i++) {
        int32_t reg = work->loop->columns[i];
        if (work->loop->uses[reg] == USE_ADDED &&
            register_use_in(work->run->now.map, work->head, work->body, reg) == USE_NONE) {
            return reg;
        }
    }
    return NO_REGISTER;
}

/* Gives the number, in the next generation, of the state that is in the flow's registers, which now spans these totals.
 */
static size_t reach(carrier *work, word overlay, word low, word high) {
    word *row = work->run->row;
    row[STATE_WHERE] = work->head;
    row[STATE_OVERLAY] = overlay;
    for (size_t i = 0; i < work->live.count; i++) {
        int32_t reg = work->live.items[i];
        row[STATE_REGISTERS + i] = reg == work->total ? 0 : work->run->now.registers[reg];
    }
    generation *next = &work->next;
    int32_t number = tally_find(work->engine, next->states, row, STATE_REGISTERS + work->live.count);
    bool room = number != NOT_INTERNED && allocated(work->engine, LIST_RESERVE(&next->extents, (size_t)number + 1));
    if (!room || !next->extents.items) {
        return 0;
    }
    extent *totals = &next->extents.items[number];
    if ((size_t)number == next->extents.count) {
        *totals = (extent){low, high, 0};
        next->extents.count++;
    }
    totals->low = low < totals->low ? low : totals->low;
    totals->high = high > totals->high ? high : totals->high;
    return (size_t)number;
}

/* Makes room for the next generation's terms, unless they would be mostly gaps when so many are `filled`. */
static bool lay_out(carrier *work, double filled) {
    double length = 0;
    bool near = true;
    for (size_t i = 0; near && i < work->next.extents.count; i++) {
        extent *totals = &work->next.extents.items[i];
        totals->first = (size_t)length;
        length += (double)totals->high - (double)totals->low + 1;
        near = is_near(totals->low) && is_near(totals->high) && length < FARTHEST_TOTAL;
    }
    work->loop->resists_carrying = !near || length > MOST_GAPS * filled;
    generation *next = &work->next;
    next->stride = mpz_size(denominator_value(work->engine, next->denominator));
    double limbs = length * (double)next->stride;
    if (work->loop->resists_carrying || !afford(work->engine, limbs / 8, 4 * limbs * sizeof(mp_limb_t)) ||
        !allocated(work->engine, LIST_RESERVE(&next->limbs, (size_t)limbs))) {
        return false;
    }
    next->terms = (size_t)length;
    memset(next->limbs.items, 0, next->terms * next->stride * sizeof(mp_limb_t));
    return true;
}

static mp_limb_t *term_for(const generation *in, size_t state, word total) {
    const extent *totals = &in->extents.items[state];
    return in->limbs.items + (totals->first + (size_t)(total - totals->low)) * in->stride;
}

static bool widen(odds_engine *engine, generation *in, size_t stride) {
    if (!allocated(engine, LIST_RESERVE(&in->limbs, in->terms * stride))) {
        return false;
    }
    for (size_t i = in->terms; stride > in->stride && i-- > 0;) {
        mp_limb_t *term = in->limbs.items + i * stride;
        memmove(term, in->limbs.items + i * in->stride, in->stride * sizeof *term);
        memset(term + in->stride, 0, (stride - in->stride) * sizeof *term);
    }
    in->stride = stride;
    return true;
}

static void turn_over(carrier *work) {
    generation done = work->now;
    work->now = work->next;
    work->next = done;
    tally_return(work->engine, done.states);
    work->next.states = tally_take(work->engine);
    work->next.extents.count = 0;
}

static bool gather(carrier *work, tally *states) {
    odds_engine *engine = work->engine;
    word *registers = work->run->now.registers;
    work->next.denominator = tally_level(engine, states);
    for (size_t i = 0; i < tally_count(states); i++) {
        const word *state = tally_row(states, i);
        if (!state_unpack(engine, work->run->now.map, state, registers) || !is_known(registers[work->total])) {
            return false;
        }
        word total = registers[work->total];
        edge entry = {.from = i, .to = reach(work, state[STATE_OVERLAY], total, total), .added = total};
        allocated(engine, LIST_PUSH(&work->edges, entry));
    }
    if (!lay_out(work, (double)tally_count(states))) {
        return false;
    }
    for (size_t i = 0; i < work->edges.count; i++) {
        const edge *entry = &work->edges.items[i];
        mpz_srcptr count = states->weights.items[i].count;
        memcpy(term_for(&work->next, entry->to, entry->added), mpz_limbs_read(count),
               mpz_size(count) * sizeof(mp_limb_t));
    }
    turn_over(work);
    return engine_ok(engine);
}

/* Gives the flow back the states that this one stands for. Its other registers are in place. */
static void hand_back(carrier *work, size_t state, int32_t at) {
    extent *totals = &work->now.extents.items[state];
    for (word total = totals->low; total <= totals->high && engine_ok(work->engine); total++) {
        weight share = {.denominator = work->now.denominator};
        mpz_roinit_n(share.count, term_for(&work->now, state, total), (mp_size_t)work->now.stride);
        if (mpz_sgn(share.count)) {
            work->run->now.registers[work->total] = total;
            flow_arrive(work->run, at, &share);
        }
    }
    totals->high = totals->low - 1;
}

/* Goes through the loop's test, and leaves `at` wherever that leads, or where it meets something uncertain. */
static void make_test(carrier *work) {
    cursor *now = &work->run->now;
    for (now->at = work->head; engine_ok(work->engine); now->at++) {
        if (!operands_known(now)) {
            work->loop->resists_carrying = true;
            return;
        }
        if (now->at + 1 == work->body) {
            now->at = branch_target(work->engine->code, now);
            return;
        }
        engine_fail(work->engine, machine_step(work->engine->vm, now->map->body, now->at, now->registers));
    }
}

/* Gives how many terms its edges will add. */
static double find_edges(carrier *work, size_t state) {
    odds_engine *engine = work->engine;
    cursor *now = &work->run->now;
    const struct counted_loop *loop = work->loop;
    word overlay = tally_row(work->now.states, state)[STATE_OVERLAY];
    state_unpack(engine, now->map, tally_row(work->now.states, state), now->registers);
    make_test(work);
    const distribution *ways = now->at == work->body ? counted_ways(work->run, work->loop) : NULL;
    if (!ways) {
        hand_back(work, state, now->at);
        return 0;
    }
    word *before = work->spare->words.items;
    for (size_t j = 0; j < loop->width; j++) {
        before[j] = now->registers[loop->columns[j]];
    }
    extent totals = work->now.extents.items[state];
    for (size_t i = 0; i < ways->rows && engine_ok(engine); i++) {
        counted_apply(engine, loop, before, ways->cells + i * loop->width, now->registers);
        word added = is_near(now->registers[work->total]) ? now->registers[work->total] : 2 * (word)FARTHEST_TOTAL;
        edge made = {state, reach(work, overlay, totals.low + added, totals.high + added), added, ways, i};
        allocated(engine, LIST_PUSH(&work->edges, made));
    }
    return (double)(totals.high - totals.low + 1) * (double)ways->rows;
}

/* No term can carry into the next, so the polynomial is multiplied as one long number. */
static void add_along(carrier *work, const edge *along, int32_t denominator) {
    odds_engine *engine = work->engine;
    mpz_ptr factor = work->spare->share.count;
    mpz_divexact(factor, denominator_value(engine, denominator), denominator_value(engine, along->ways->denominator));
    mpz_mul(factor, factor, along->ways->weights[along->row]);
    const extent *totals = &work->now.extents.items[along->from];
    const mp_limb_t *from = term_for(&work->now, along->from, totals->low);
    mp_limb_t *to = term_for(&work->next, along->to, totals->low + along->added);
    size_t length = (size_t)(totals->high - totals->low + 1) * work->now.stride;
    for (size_t i = 0; i < mpz_size(factor); i++) {
        mpn_addmul_1(to + i, from, (mp_size_t)(length - i), mpz_getlimbn(factor, (mp_size_t)i));
    }
}

static double filled_terms(const generation *in) {
    size_t filled = 0;
    for (size_t i = 0; i < in->terms; i++) {
        filled += !mpn_zero_p(in->limbs.items + i * in->stride, (mp_size_t)in->stride);
    }
    return (double)filled;
}

static bool make_pass(carrier *work) {
    odds_engine *engine = work->engine;
    double additions = 0;
    work->edges.count = 0;
    for (size_t i = 0; i < tally_count(work->now.states) && engine_ok(engine); i++) {
        additions += find_edges(work, i);
    }
    int32_t common = DENOMINATOR_ONE;
    for (size_t i = 0; i < work->edges.count; i++) {
        common = denominator_common(engine, common, work->edges.items[i].ways->denominator);
    }
    work->next.denominator = denominator_product(engine, work->now.denominator, common);
    double size = (double)big_size(denominator_value(engine, work->next.denominator));
    double each = size * (double)big_size(denominator_value(engine, common)) / 8;
    if (!work->edges.count || work->loop->resists_carrying ||
        !lay_out(work, filled_terms(&work->now) * (double)work->edges.count / (double)tally_count(work->now.states)) ||
        !afford(engine, additions * each + 8 * (double)work->edges.count, 0) ||
        !widen(engine, &work->now, work->next.stride)) {
        return false;
    }
    for (size_t i = 0; i < work->edges.count; i++) {
        add_along(work, &work->edges.items[i], common);
    }
    turn_over(work);
    return engine_ok(engine);
}

static void generation_free(odds_engine *engine, generation *old) {
    tally_return(engine, engine_ok(engine) ? old->states : NULL);
    LIST_FREE(&old->extents);
    LIST_FREE(&old->limbs);
}

bool carry_through_loop(flow *run, tally *states) {
    odds_engine *engine = run->engine;
    plan *map = run->now.map;
    carrier work = {.run = run, .engine = engine, .head = states->at};
    work.body = tally_count(states) > threshold(engine, MANY_STATES) ? body_after(map, states->at) : 0;
    int32_t repeat = map->steps[work.body].pass_end;
    if (!work.body || repeat >= run->to || (run->waiting && run->waiting->at <= repeat)) {
        return false;
    }
    work.loop = counted_loop_at(engine, &(cursor){map, work.body, NULL});
    bool suits =
        work.loop && !work.loop->unsuitable && !work.loop->resists_carrying && work.loop->passes == PASSES_DIFFER;
    work.total = suits ? find_total(&work) : NO_REGISTER;
    if (work.total == NO_REGISTER) {
        return !engine_ok(engine);
    }
    work.live = plan_live(engine, map, work.head);
    work.now.states = tally_take(engine);
    work.next.states = tally_take(engine);
    work.spare = borrow(engine, work.loop->width);
    bool carried = engine_ok(engine) && gather(&work, states);
    for (size_t passes = 0; carried && passes <= threshold(engine, PASSES_AT_ONCE) && make_pass(&work);) {
        passes++;
    }
    for (size_t i = 0; carried && engine_ok(engine) && i < tally_count(work.now.states); i++) {
        state_unpack(engine, map, tally_row(work.now.states, i), run->now.registers);
        hand_back(&work, i, work.head);
    }
    give_back(engine, work.spare);
    generation_free(engine, &work.now);
    generation_free(engine, &work.next);
    LIST_FREE(&work.edges);
    return carried || !engine_ok(engine);
}
