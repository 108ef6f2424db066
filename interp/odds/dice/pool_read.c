/* What an instruction gives for a pool: by a formula if the dice are still hidden, and otherwise by the machine. */
#include "interp/odds/dice/pool_reveal.h"

#include "interp/odds/dice/classes.h"
#include "interp/odds/dice/joint.h"
#include "interp/odds/dice/order_statistics.h"
#include "interp/odds/tails/tail.h"
#include "interp/odds/weights/sum.h"

/* Whether the instruction wants only the highest or only the lowest die, and as a number. */
static bool wants_extreme(const odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    return step->op == OP_HIGHEST || step->op == OP_LOWEST ||
           (step->op == OP_SORTED && operand_at(engine, now, step->c) == 1);
}

static bool can_rank_parts(odds_engine *engine, const pool *dice) {
    bool can = true;
    for (size_t i = 0; can && i < dice->count; i++) {
        can = faces_for_ranking(engine, faces_of(engine, dice->parts[i])) != NULL;
    }
    return can;
}

bool pool_has_formula(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice) {
    const instruction *step = instruction_at(now);
    const distribution *faces = faces_of(engine, dice->parts[0]);
    bool drawn = false;
    for (size_t i = 0; i < dice->count; i++) {
        drawn = drawn || dice->parts[i].drawn;
    }
    bool folded = is_fold_source(engine, now, reg);
    if (dice->counts) {
        return step->op == OP_TOTAL || step->op == OP_SIZE || (folded && step->d == FOLD_SUM);
    }
    if (dice->keep) {
        return step->op == OP_TOTAL && can_total_kept(faces);
    }
    if (dice->count > 1 && wants_extreme(engine, now)) {
        return !drawn && can_rank_parts(engine, dice);
    }
    switch (step->op) {
    case OP_TOGETHER:
        return true;
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
    case OP_HIGHEST:
    case OP_LOWEST:
    case OP_FACE:
    case OP_SORTED:
        return !drawn && dice->count == 1 &&
               (dice->parts[0].count == 1 ||
                (!(dice->parts[0].batch && (step->op == OP_KEEP_HIGHEST || step->op == OP_KEEP_LOWEST)) &&
                 faces_for_ranking(engine, faces)));
    default:
        return !drawn && (step->op == OP_TOTAL || folded);
    }
}

/* The machine works on stand-ins, and so it is the machine that finds any mistake. */
static result by_machine(odds_engine *engine, const cursor *now) {
    const instruction_plan *about = &now->map->steps[now->at];
    scratch *space = borrow(engine, (size_t)now->map->body->register_count);
    if (!space) {
        return (result){0};
    }
    bool known = true;
    for (size_t i = 0; i < about->reads.count; i++) {
        word *value = &space->words.items[about->reads.items[i]];
        *value = now->registers[about->reads.items[i]];
        pool dice;
        known = (is_pool(*value) ? pool_open(engine, *value, &dice) && pool_lowest_roll(engine, &dice, value)
                                 : is_known(*value)) &&
                known;
    }
    result found = {.spread = known ? NULL : distribution_cut(engine, CUT_ALWAYS)};
    if (known && engine_fail(engine, machine_step(engine->vm, now->map->body, now->at, space->words.items))) {
        found.value = about->writes >= 0 ? space->words.items[about->writes] : 0;
    }
    give_back(engine, space);
    return found;
}

static const distribution *extreme_of_two(odds_engine *engine, opcode op, const distribution *a,
                                          const distribution *b) {
    if (!distribution_has_tail(a) && !distribution_has_tail(b)) {
        return compare_two(engine, op, a, b);
    }
    const distribution *extreme = combine_each(engine, op, a, b);
    /* Looking further moves both tails, so one still starts below some faces of the other. */
    if (extreme && !extreme->whole && distribution_has_tail(a) && distribution_has_tail(b)) {
        engine_cut(engine, CUT_ALWAYS);
    }
    return extreme;
}

/* The highest of dice that differ is the highest of each kind's highest. */
static const distribution *extreme_of_parts(odds_engine *engine, const pool *dice, bool lowest) {
    const distribution *so_far = NULL;
    for (size_t i = 0; i < dice->count && engine_ok(engine); i++) {
        const distribution *faces = faces_for_ranking(engine, faces_of(engine, dice->parts[i]));
        word count = dice->parts[i].count;
        const distribution *next = faces ? order_statistic(engine, faces, count, lowest ? count : 1) : NULL;
        so_far = next && so_far ? extreme_of_two(engine, lowest ? OP_MIN : OP_MAX, so_far, next) : next;
    }
    return so_far;
}

static result by_rank(odds_engine *engine, const cursor *now, pool *dice) {
    const instruction *step = instruction_at(now);
    if (dice->count > 1) {
        return result_of(extreme_of_parts(engine, dice, step->op == OP_LOWEST));
    }
    word size = pool_size(dice);
    bool keeps = step->op == OP_KEEP_HIGHEST || step->op == OP_KEEP_LOWEST;
    word number = keeps || step->op == OP_SORTED ? operand_at(engine, now, step->c) : step->op == OP_LOWEST ? size : 1;
    if (!is_known(number) || number < 1 || (!keeps && number > size) || (step->op == OP_FACE && size > 1)) {
        return by_machine(engine, now);
    }
    const distribution *faces = faces_of(engine, dice->parts[0]);
    faces = size == 1 || (keeps && number >= size) ? faces : faces_for_ranking(engine, faces);
    if (!faces || !keeps) {
        return result_of(faces ? order_statistic(engine, faces, size, number) : NULL);
    }
    dice->parts[0].faces = faces->id;
    dice->keep = number >= size ? 0 : step->op == OP_KEEP_HIGHEST ? number : -number;
    return (result){.value = pool_word(engine, dice)};
}

static result read_pool(odds_engine *engine, const cursor *now, pool *dice) {
    const instruction *step = instruction_at(now);
    const distribution *faces = faces_of(engine, dice->parts[0]);
    if (step->op == OP_SIZE) {
        word kept = dice->keep < 0 ? -dice->keep : dice->keep;
        return dice->counts ? result_of(dice->counts) : (result){.value = kept ? kept : pool_size(dice)};
    }
    if (step->op == OP_TOTAL) {
        return result_of(dice->counts ? sum_of_some(engine, faces, dice->counts)
                         : dice->keep ? total_kept(engine, faces, dice->parts[0].count, dice->keep)
                                      : sum_of_rows(engine, dice, 1));
    }
    return pool_has_formula(engine, now, step->b, dice) ? by_rank(engine, now, dice) : by_machine(engine, now);
}

result pool_read(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    word roll = step->op == OP_MOVE || instruction_reads_roll(step->op) ? operand_at(engine, now, step->b) : 0;
    if (step->op == OP_MOVE || step->op == OP_TOGETHER) {
        joining how = step->d ? JOIN_IN_ORDER : JOIN_UNORDERED;
        return (result){.value = step->op == OP_MOVE ? roll
                                                     : pool_join(engine, roll, operand_at(engine, now, step->c), how)};
    }
    pool dice;
    if (!is_pool(roll) || !pool_open(engine, roll, &dice)) {
        return by_machine(engine, now);
    }
    result found = read_pool(engine, now, &dice);
    give_back(engine, dice.space);
    return found;
}
