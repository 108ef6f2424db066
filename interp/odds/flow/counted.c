#include "interp/odds/flow/counted.h"

#include "interp/odds/dice/extremes.h"
#include "interp/odds/dice/joint.h"
#include "interp/odds/flow/face_ranges.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/tails/tail.h"

#include <string.h>

/* ---- What a pass does with each register ---- */

static void note_instruction(struct counted_loop *loop, const cursor *now) {
    const instruction *step = instruction_at(now);
    const instruction_plan *about = &now->map->steps[now->at];
    loop->reads_world = loop->reads_world || about->reads_world || about->role == ROLE_WORLD;
    loop->branches = loop->branches || about->role == ROLE_CONTROL;
    loop->unsuitable = loop->unsuitable || about->role == ROLE_CHANGER ||
                       (instruction_effects(step->op) & EFFECT_WRITES) || step->op == OP_RETURN ||
                       step->op == OP_TAIL_CALL;
}

static bool is_written(const cursor *start, int32_t reg) {
    bool written = false;
    for (int32_t at = start->at; at < start->map->steps[start->at].pass_end; at++) {
        written = written || start->map->steps[at].writes == reg;
    }
    return written;
}

static void find_columns(struct counted_loop *loop, const cursor *start, register_list live) {
    size_t added = 0;
    size_t extremes = 0;
    for (size_t i = 0; i < live.count; i++) {
        int32_t reg = live.items[i];
        if (reg != loop->counter && is_written(start, reg)) {
            loop->columns[loop->width++] = reg;
            added += loop->uses[reg] == USE_ADDED;
            extremes += loop->uses[reg] == USE_LEAST || loop->uses[reg] == USE_GREATEST;
        }
    }
    if (loop->counter != NO_REGISTER) {
        loop->passes = added && added == loop->width && added <= MOST_VALUE_PARTS ? PASSES_ADD
                       : extremes && extremes == loop->width && extremes <= MOST_EXTREMES && loop->roll == NO_REGISTER
                           ? PASSES_KEEP_EXTREMES
                           : PASSES_DIFFER;
        loop->columns[loop->width++] = loop->counter;
    }
    loop->unsuitable = loop->unsuitable || (loop->roll != NO_REGISTER && loop->passes == PASSES_DIFFER);
}

static struct counted_loop *study(odds_engine *engine, const cursor *start) {
    const plan *map = start->map;
    size_t registers = (size_t)map->body->register_count;
    int32_t repeat = map->steps[start->at].pass_end;
    struct counted_loop *loop = engine_array(engine, 1, sizeof *loop);
    register_use *uses = engine_array(engine, registers, sizeof *uses);
    int32_t *columns = engine_array(engine, registers, sizeof *columns);
    register_list live = plan_live(engine, start->map, repeat);
    if (!loop || !uses || !columns || !spend(engine, (4 + registers) * (uint64_t)(repeat - start->at))) {
        return NULL;
    }
    const instruction *first = instruction_at(start);
    *loop = (struct counted_loop){uses, columns, .roll = first->op == OP_NEXT_DIE ? first->b : NO_REGISTER};
    int32_t body = start->at + (first->op == OP_NEXT_DIE);
    for (cursor now = {start->map, body, NULL}; now.at < repeat; now.at++) {
        note_instruction(loop, &now);
    }
    for (int32_t reg = 0; (size_t)reg < registers; reg++) {
        uses[reg] = register_use_in(start->map, body, repeat, reg);
    }
    int32_t head = map->body->code[repeat].b;
    int32_t counter = head + 1 == start->at ? map->body->code[head].a : NO_REGISTER;
    loop->counter = counter >= 0 && uses[counter] == USE_ADDED ? counter : NO_REGISTER;
    if (first->op == OP_NEXT_DIE) {
        loop->unsuitable = loop->unsuitable || first->b < 0 || uses[first->b] != USE_NONE || first->c != counter ||
                           is_live(&map->live, repeat + 1, first->b);
        uses[first->a] = USE_ANY;
    }
    find_columns(loop, start, live);
    return loop;
}

struct counted_loop *counted_loop_at(odds_engine *engine, const cursor *start) {
    instruction_plan *about = &start->map->steps[start->at];
    about->loop = about->loop ? about->loop : study(engine, start);
    return about->loop;
}

/* ---- One pass ---- */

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
        regular = regular && tally_add_weight(engine, rows, row->words.items, loop->width, &ends->weights.items[i]);
    }
    give_back(engine, row);
    tally_return(engine, ends);
    const distribution *ways = distribution_from(engine, rows, loop->width);
    return regular && ways && ways->whole ? ways : NULL;
}

static const distribution *solve_by_ranges(flow *run, struct counted_loop *loop, word *registers) {
    odds_engine *engine = run->engine;
    const cursor start = {run->now.map, run->now.at, registers};
    const distribution *ways =
        follow_face_ranges(engine, &start, start.map->steps[start.at].pass_end,
                           (register_list){loop->columns, loop->width}, threshold(engine, FEW_ENDS));
    loop->needs_flow = !ways;
    return ways;
}

static bool uses_only_known(odds_engine *engine, const cursor *now, const struct counted_loop *loop) {
    register_list live = plan_live(engine, now->map, now->at);
    bool known = true;
    for (size_t i = 0; known && i < live.count; i++) {
        known = loop->uses[live.items[i]] == USE_NONE || is_known(now->registers[live.items[i]]);
    }
    return known;
}

/* If the loop goes through a roll, this is the last pass, and `die` is all that is left of that. */
static const distribution *find_pass(flow *run, struct counted_loop *loop, word die) {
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
    word *registers = memset(key + HEADER + live.count, 0, count * sizeof(word));
    key[0] = KEY_VALUE;
    key[1] = ~(instruction_label(now->map, now->at));
    key[2] = memo_world(engine, loop->reads_world ? overlay_current(engine) : 0);
    for (size_t i = 0; i < live.count; i++) {
        int32_t reg = live.items[i];
        word value = loop->uses[reg] == USE_ANY ? now->registers[reg] : empty_value(loop->uses[reg]);
        key[HEADER + i] = registers[reg] = reg == loop->roll ? die : die && reg == loop->counter ? 1 : value;
    }
    memo *kept = loop->reads_world ? &engine->world_memo : &engine->pure_memo;
    const distribution *ways = memo_find(kept, key, HEADER + live.count);
    if (!ways) {
        ways = die || loop->needs_flow ? NULL : solve_by_ranges(run, loop, registers);
        ways = memo_keep(engine, kept, key, HEADER + live.count,
                         ways || !engine_ok(engine) ? ways : solve_pass(run, loop, registers));
        loop->unsuitable = engine_ok(engine) && (!ways || (loop->passes == PASSES_DIFFER && ways->rows > FEW_ENDS));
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

const distribution *counted_ways(flow *run, struct counted_loop *loop) {
    return !loop->unsuitable && uses_only_known(run->engine, &run->now, loop) ? find_pass(run, loop, 0) : NULL;
}

void counted_apply(odds_engine *engine, const struct counted_loop *loop, const word *before, const word *row,
                   word *registers) {
    for (size_t j = 0; j < loop->width; j++) {
        registers[loop->columns[j]] = accumulate(engine, loop->uses[loop->columns[j]], before[j], row[j]);
    }
}

static bool make_one_pass(flow *run, struct counted_loop *loop, const weight *share) {
    odds_engine *engine = run->engine;
    const distribution *ways = ++loop->visits > threshold(engine, FEW_ENDS) ? find_pass(run, loop, 0) : NULL;
    scratch *before = ways ? borrow(engine, loop->width) : NULL;
    if (!before) {
        return false;
    }
    word *registers = run->now.registers;
    for (size_t j = 0; j < loop->width; j++) {
        before->words.items[j] = registers[loop->columns[j]];
    }
    for (size_t i = 0; i < ways->rows && engine_ok(engine); i++) {
        counted_apply(engine, loop, before->words.items, ways->cells + i * loop->width, registers);
        weight_multiply(engine, &before->share, share, ways->weights[i], ways->denominator);
        flow_arrive(run, run->now.map->steps[run->now.at].pass_end, &before->share);
    }
    give_back(engine, before);
    return true;
}

/* ---- All the passes at once ---- */

/* What one pass gives the accumulators, if it takes just 1 from the counter. */
static const distribution *find_addition(flow *run, struct counted_loop *loop, word die) {
    const distribution *ways = find_pass(run, loop, die);
    size_t width = loop->width - 1;
    word columns[MOST_VALUE_PARTS];
    for (size_t i = 0; i < width; i++) {
        columns[i] = (word)i;
    }
    bool steady = ways != NULL;
    for (size_t i = 0; steady && i < ways->rows; i++) {
        steady = ways->cells[i * ways->width + width] == (die ? 0 : -1);
    }
    return steady ? distribution_project(run->engine, ways, columns, width) : NULL;
}

/* With no branch to join them, the flow keeps such totals apart, which is better than any sum of rows. */
static bool seem_independent(odds_engine *engine, const distribution *each) {
    double combinations = 1;
    for (word i = 0; i < (word)each->width; i++) {
        const distribution *column = distribution_project(engine, each, &i, 1);
        combinations *= column ? (double)column->rows : 1;
    }
    return combinations == (double)each->rows;
}

/* Order cannot matter to a sum, so each part of a pool is so many passes that are alike. */
static const distribution *sum_over_pool(flow *run, struct counted_loop *loop) {
    odds_engine *engine = run->engine;
    pool dice;
    if (!is_pool(run->now.registers[loop->roll]) || !pool_open(engine, run->now.registers[loop->roll], &dice)) {
        return NULL;
    }
    bool suits = !dice.keep && !dice.counts && pool_size(&dice) == run->now.registers[loop->counter];
    for (size_t i = 0; suits && i < dice.count; i++) {
        pool_part *part = &dice.parts[i];
        const distribution *each =
            part->drawn ? NULL : find_addition(run, loop, pool_of_part(engine, (pool_part){part->faces, .count = 1}));
        suits = each != NULL;
        part->faces = each ? each->id : part->faces;
    }
    const distribution *sums = suits ? sum_of_rows(engine, &dice, loop->width - 1) : NULL;
    give_back(engine, dice.space);
    return sums;
}

static const distribution *all_passes(flow *run, struct counted_loop *loop) {
    odds_engine *engine = run->engine;
    word passes = run->now.registers[loop->counter];
    const distribution *each = loop->roll == NO_REGISTER ? find_addition(run, loop, 0) : NULL;
    if (!each) {
        return loop->roll == NO_REGISTER ? NULL : sum_over_pool(run, loop);
    }
    if (loop->passes == PASSES_ADD) {
        loop->unsuitable = !loop->branches && each->width > 1 && seem_independent(engine, each);
        pool draws = {.count = 1, .parts = &(pool_part){.faces = each->id, .count = passes}};
        return loop->unsuitable ? NULL : sum_of_rows(engine, &draws, each->width);
    }
    bool greatest[MOST_EXTREMES];
    for (size_t i = 0; i < each->width; i++) {
        greatest[i] = loop->uses[loop->columns[i]] == USE_GREATEST;
    }
    const distribution *extremes = extremes_of_many(engine, each, greatest, passes);
    loop->unsuitable = engine_ok(engine) && !extremes;
    return extremes;
}

static bool make_all_passes(flow *run, struct counted_loop *loop, const weight *share) {
    odds_engine *engine = run->engine;
    word *registers = run->now.registers;
    const distribution *all = registers[loop->counter] > 1 ? all_passes(run, loop) : NULL;
    tally *rows = all ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < all->rows; i++) {
        word row[MOST_VALUE_PARTS];
        for (size_t j = 0; j < all->width; j++) {
            int32_t reg = loop->columns[j];
            row[j] = accumulate(engine, loop->uses[reg], registers[reg], all->cells[i * all->width + j]);
        }
        tally_add(engine, rows, row, all->width, all->weights[i], all->denominator);
    }
    const change *made = rows ? change_from(engine, distribution_from(engine, rows, all->width), loop->columns) : NULL;
    if (made) {
        change_apply(made, registers);
        registers[loop->counter] = 0;
        if (loop->roll != NO_REGISTER) {
            registers[loop->roll] = 0;
        }
        flow_arrive(run, run->now.map->steps[run->now.at].pass_end, share);
    }
    return made != NULL;
}

bool counted_pass(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    struct counted_loop *loop = counted_loop_at(engine, &run->now);
    bool moved = loop && !loop->unsuitable && uses_only_known(engine, &run->now, loop) &&
                 (loop->passes == PASSES_DIFFER ? make_one_pass : make_all_passes)(run, loop, share);
    return moved || !engine_ok(engine);
}
