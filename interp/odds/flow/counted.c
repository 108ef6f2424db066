#include "interp/odds/flow/counted.h"

#include "interp/odds/dice/order_statistics.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/tail.h"

/* Until a loop has had this many states, and if a pass can end in more ways than this, the flow does better by itself:
 * it keeps independent registers apart, and merges states in the middle of a pass. */
enum { MANY_STATES = 200, FEW_ENDS = 32 };

typedef enum { USE_NONE, USE_ADDED, USE_LEAST, USE_GREATEST, USE_ANY } register_use;

struct counted_loop {
    register_use *uses; /* By register. */
    int32_t *columns;   /* Those that are used, and live after the pass. */
    size_t width;
    bool reads_world, unsuitable;
    bool only_extremes; /* It counts down in its last column, and all the others are least or greatest. */
    size_t visits;
};

static void note_use(struct counted_loop *loop, int32_t reg, register_use use) {
    loop->uses[reg] = loop->uses[reg] == USE_NONE || loop->uses[reg] == use ? use : USE_ANY;
}

static void note_instruction(struct counted_loop *loop, const cursor *now) {
    const instruction *step = instruction_at(now);
    const instruction_plan *about = &now->map->steps[now->at];
    register_use use = step->op == OP_ADD || (step->op == OP_SUBTRACT && step->a == step->b) ? USE_ADDED
                       : step->op == OP_MIN                                                  ? USE_LEAST
                       : step->op == OP_MAX                                                  ? USE_GREATEST
                                                                                             : USE_ANY;
    use = about->writes >= 0 && mentions(now, about->writes) == 1 ? use : USE_ANY;
    for (size_t i = 0; i < about->reads.count; i++) {
        note_use(loop, about->reads.items[i], about->reads.items[i] == about->writes ? use : USE_ANY);
    }
    if (about->writes >= 0) {
        note_use(loop, about->writes, use);
    }
    loop->reads_world = loop->reads_world || about->reads_world || about->role == ROLE_WORLD;
    loop->unsuitable = loop->unsuitable || about->role == ROLE_CHANGER ||
                       (instruction_effects(step->op) & EFFECT_WRITES) || step->op == OP_RETURN ||
                       step->op == OP_TAIL_CALL;
}

static struct counted_loop *study(odds_engine *engine, const cursor *start) {
    size_t registers = (size_t)start->map->body->register_count;
    int32_t repeat = start->map->steps[start->at].pass_end;
    struct counted_loop *loop = engine_array(engine, 1, sizeof *loop);
    register_use *uses = engine_array(engine, registers, sizeof *uses);
    int32_t *columns = engine_array(engine, registers, sizeof *columns);
    register_list live = plan_live(engine, start->map, repeat);
    if (!loop || !uses || !columns || !spend(engine, 4 * (uint64_t)(repeat - start->at))) {
        return NULL;
    }
    *loop = (struct counted_loop){.uses = uses, .columns = columns};
    for (cursor now = *start; now.at < repeat; now.at++) {
        if (now.map->steps[now.at].role != ROLE_SILENT) {
            note_instruction(loop, &now);
        }
    }
    int32_t head = start->map->body->code[repeat].b;
    int32_t counter = head + 1 == start->at ? start->map->body->code[head].a : -1;
    loop->only_extremes = counter >= 0 && uses[counter] == USE_ADDED;
    for (size_t i = 0; i < live.count; i++) {
        int32_t reg = live.items[i];
        if (uses[reg] != USE_NONE && reg != counter) {
            bool written = false;
            for (int32_t at = start->at; at < repeat; at++) {
                written = written || start->map->steps[at].writes == reg;
            }
            loop->only_extremes =
                loop->only_extremes && (!written || uses[reg] == USE_LEAST || uses[reg] == USE_GREATEST);
            columns[loop->width] = reg;
            loop->width += written;
        }
    }
    loop->only_extremes = loop->only_extremes && loop->width > 0 && loop->width <= MOST_EXTREMES;
    columns[loop->width] = counter;
    loop->width += counter >= 0;
    return loop;
}

static word empty_value(register_use use) {
    return use == USE_LEAST ? LARGEST_NUMBER : use == USE_GREATEST ? -LARGEST_NUMBER : 0;
}

/* The loop's columns after one pass from these registers. NULL if a path leaves the loop, or is not known exactly. */
static const distribution *solve_pass(flow *run, const struct counted_loop *loop, word *registers) {
    odds_engine *engine = run->engine;
    cursor start = {run->now.map, run->now.at, registers};
    int32_t repeat = start.map->steps[start.at].pass_end;
    tally *ends = tally_take(engine);
    tally *rows = tally_take(engine);
    scratch *row = borrow(engine, loop->width);
    if (!ends || !rows || !row || !flow_run(engine, &start, start.at - 1, repeat, ends)) {
        return NULL;
    }
    bool regular = true;
    for (size_t i = 0; regular && i < tally_count(ends); i++) {
        regular =
            tally_row(ends, i)[STATE_WHERE] == repeat && state_unpack(engine, start.map, tally_row(ends, i), registers);
        for (size_t j = 0; regular && j < loop->width; j++) {
            row->words.items[j] = registers[loop->columns[j]];
            regular = is_known(row->words.items[j]);
        }
        const weight *share = &ends->weights.items[i];
        regular = regular && tally_add(engine, rows, row->words.items, loop->width, share->count, share->denominator);
    }
    give_back(engine, row);
    tally_return(engine, ends);
    const distribution *ways = distribution_from(engine, rows, loop->width);
    return regular && ways && ways->whole ? ways : NULL;
}

/* NULL unless every register that the loop uses is known. */
static const distribution *find_pass(flow *run, struct counted_loop *loop) {
    enum { HEADER = 3 };
    odds_engine *engine = run->engine;
    const cursor *now = &run->now;
    size_t count = (size_t)now->map->body->register_count;
    register_list live = plan_live(engine, now->map, now->at);
    scratch *space = spend(engine, 6 + live.count) ? borrow(engine, HEADER + live.count + count) : NULL;
    if (!space) {
        return NULL;
    }
    word *key = space->words.items;
    word *registers = key + HEADER + live.count;
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        registers[i] = 0;
    }
    for (size_t i = 0; i < live.count; i++) {
        int32_t reg = live.items[i];
        known = known && (loop->uses[reg] == USE_NONE || is_known(now->registers[reg]));
        key[HEADER + i] = registers[reg] =
            loop->uses[reg] == USE_ANY ? now->registers[reg] : empty_value(loop->uses[reg]);
    }
    const distribution *ways = NULL;
    if (known && (loop->only_extremes || ++loop->visits > threshold(engine, MANY_STATES))) {
        memo *kept = loop->reads_world ? &engine->world_memo : &engine->pure_memo;
        key[0] = KEY_VALUE;
        key[1] = ~((word)now->map->index << 32 | now->at);
        key[2] = memo_world(engine, loop->reads_world ? overlay_current(engine) : 0);
        ways = memo_find(kept, key, HEADER + live.count);
        if (!ways) {
            ways = solve_pass(run, loop, registers);
            ways = ways ? memo_keep(engine, kept, key, HEADER + live.count, ways) : NULL;
            loop->unsuitable = engine_ok(engine) && (!ways || (!loop->only_extremes && ways->rows > FEW_ENDS));
        }
    }
    give_back(engine, space);
    return ways;
}

static word accumulate(odds_engine *engine, register_use use, word before, word value) {
    if (use == USE_ADDED && !number_add(before, value, &value)) {
        fail_too_large(engine);
    }
    return use == USE_LEAST || use == USE_GREATEST
               ? instruction_compare(use == USE_LEAST ? OP_MIN : OP_MAX, before, value)
               : value;
}

/* Every pass is then alike, so all that are left are made at once. The counter falls by 1 in each. */
static bool make_all_passes(flow *run, const struct counted_loop *loop, const distribution *ways, const weight *share) {
    odds_engine *engine = run->engine;
    word *registers = run->now.registers;
    size_t width = loop->width - 1;
    word columns[MOST_EXTREMES];
    bool greatest[MOST_EXTREMES];
    for (size_t i = 0; i < width; i++) {
        columns[i] = (word)i;
        greatest[i] = loop->uses[loop->columns[i]] == USE_GREATEST;
    }
    word *counter = &registers[loop->columns[width]];
    const distribution *each =
        ways->cells[width] == -1 && *counter > 1 ? distribution_project(engine, ways, columns, width) : NULL;
    const distribution *extremes = each ? extremes_of_many(engine, each, greatest, *counter) : NULL;
    tally *rows = extremes ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < extremes->rows; i++) {
        for (size_t j = 0; j < width; j++) {
            int32_t reg = loop->columns[j];
            columns[j] = accumulate(engine, loop->uses[reg], registers[reg], extremes->cells[i * width + j]);
        }
        tally_add(engine, rows, columns, width, extremes->weights[i], extremes->denominator);
    }
    const change *made = rows ? change_from(engine, distribution_from(engine, rows, width), loop->columns) : NULL;
    if (made) {
        change_apply(made, registers);
        *counter = 0;
        flow_arrive(run, run->now.map->steps[run->now.at].pass_end, share);
    }
    return made || !engine_ok(engine);
}

bool counted_pass(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    instruction_plan *about = &run->now.map->steps[run->now.at];
    about->loop = about->loop ? about->loop : study(engine, &run->now);
    struct counted_loop *loop = about->loop;
    const distribution *ways = loop && !loop->unsuitable ? find_pass(run, loop) : NULL;
    if (ways && loop->only_extremes) {
        return make_all_passes(run, loop, ways, share);
    }
    scratch *before = ways ? borrow(engine, loop->width) : NULL;
    word *registers = run->now.registers;
    for (size_t j = 0; before && j < loop->width; j++) {
        before->words.items[j] = registers[loop->columns[j]];
    }
    for (size_t i = 0; before && i < ways->rows && engine_ok(engine); i++) {
        for (size_t j = 0; j < loop->width; j++) {
            int32_t reg = loop->columns[j];
            registers[reg] =
                accumulate(engine, loop->uses[reg], before->words.items[j], ways->cells[i * loop->width + j]);
        }
        weight_multiply(engine, &before->share, share, ways->weights[i], ways->denominator);
        flow_arrive(run, about->pass_end, &before->share);
    }
    if (before) {
        give_back(engine, before);
    }
    return before || !engine_ok(engine);
}
