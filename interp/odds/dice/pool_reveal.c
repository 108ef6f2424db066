#include "interp/odds/dice/pool_reveal.h"

#include "interp/odds/dice/classes.h"
#include "interp/odds/dice/hand.h"
#include "interp/odds/dice/order_statistics.h"
#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/weights/sum.h"

/* How many dice from the top, or if negative from the bottom, decide what the instruction gives. */
static word dice_wanted(const odds_engine *engine, const cursor *now, word size) {
    const instruction *step = instruction_at(now);
    word operand = 0;
    switch (step->op) {
    case OP_SIZE:
        return 0;
    case OP_HIGHEST:
    case OP_FACE:
        return 1;
    case OP_LOWEST:
        return -1;
    case OP_SORTED:
        operand = operand_at(engine, now, step->c);
        if (operand < 1 || operand > size) {
            return 0;
        }
        return operand <= size - operand + 1 ? operand : -(size - operand + 1);
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
        operand = operand_at(engine, now, step->c);
        operand = operand < 0 ? 0 : (operand < size ? operand : size);
        return step->op == OP_KEEP_HIGHEST ? operand : -operand;
    default:
        return EXPOSE_ALL;
    }
}

/* The same, of a roll that a fold hands to its body, as in "count(d in ours where d > theirs.highest)". */
static word wanted_by_body(odds_engine *engine, const cursor *now, int32_t reg) {
    const instruction *step = instruction_at(now);
    plan *body = mentions(now, reg) == 1 ? plan_of(engine, step->b) : NULL;
    int32_t count = 0;
    const int32_t *operands = operand_list(engine->code, step->c, &count);
    int32_t place = 0;
    while (operands[place] != reg) {
        place++;
    }
    int32_t parameter = place - (step->op == OP_FOLD_RANGE);
    word wanted = 0;
    for (cursor within = {.map = body}; body && within.at < body->body->length; within.at++) {
        opcode op = instruction_at(&within)->op;
        word end = op == OP_HIGHEST ? 1 : op == OP_LOWEST ? -1 : EXPOSE_ALL;
        if (body->steps[within.at].role != ROLE_SILENT && mentions(&within, parameter)) {
            wanted = wanted == 0 || wanted == end ? end : EXPOSE_ALL;
        }
    }
    return wanted ? wanted : EXPOSE_ALL;
}

static bool passes_on(const cursor *now) {
    opcode op = instruction_at(now)->op;
    return op == OP_MOVE || op == OP_RETURN || (op == OP_CALL && now->map->steps[now->at].role == ROLE_CHANCY);
}

/* Whether there is a formula for what the instruction gives, which serves if the dice are not wanted again. */
static bool has_formula(const odds_engine *engine, const cursor *now, const pool *dice) {
    const instruction *step = instruction_at(now);
    const distribution *faces = faces_of(engine, dice->parts[0]);
    if (dice->deck) {
        return step->op == OP_TOTAL || step->op == OP_SIZE || step->op == OP_HIGHEST || step->op == OP_LOWEST;
    }
    if (dice->counts) {
        return step->op == OP_TOTAL || step->op == OP_SIZE;
    }
    if (dice->keep) {
        return step->op == OP_SIZE || (step->op == OP_TOTAL && dice->count == 1 && can_total_kept(faces));
    }
    switch (step->op) {
    case OP_TOTAL:
    case OP_TOGETHER:
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
        return true;
    case OP_HIGHEST:
    case OP_LOWEST:
    case OP_FACE:
    case OP_SORTED:
        return dice->count == 1;
    case OP_DOUBLES:
        return dice->count == 1 && !distribution_has_tail(faces);
    default:
        return false;
    }
}

/* A fold that stops early may never come to some card, nor so to a mistake that the card would bring out. Sorting the
 * deck tries every card, so a hand that can be listed is listed. */
static bool sorting_suits(const cursor *now, const pool *dice) {
    enum { MOST_LISTED = 48 };
    fold kind = (fold)instruction_at(now)->d;
    bool small = (word)dice->deck->faces.count * dice->parts[0].count <= MOST_LISTED;
    return kind != FOLD_THOSE && !(small && (kind == FOLD_ANY || kind == FOLD_ALL));
}

static const distribution *closer(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice, bool last) {
    bool folded = is_fold_source(engine, now, reg);
    if (last && (passes_on(now) || has_formula(engine, now, dice))) {
        return NULL;
    }
    if (dice->deck) {
        return last && folded && sorting_suits(now, dice) ? classes_drawn(engine, now, dice)
                                                          : enumerate_hands(engine, dice, NULL);
    }
    if (dice->counts) {
        return last && folded && instruction_at(now)->d == FOLD_SUM ? NULL : enumerate_counts(engine, dice);
    }
    if (dice->keep) {
        return enumerate_kept(engine, dice);
    }
    if (folded) {
        return classes_closer(engine, now, reg, dice, last);
    }
    bool handed = instruction_form_of(instruction_at(now)->op)->nature == NATURE_FOLD;
    word wanted = handed ? wanted_by_body(engine, now, reg) : dice_wanted(engine, now, pool_size(dice));
    return pool_is_exposed(engine, dice, wanted) ? NULL : enumerate_exposed(engine, now->registers[reg], wanted);
}

/* Whether it would have to see every die of a roll that is wanted again. */
static bool sees_all(const odds_engine *engine, const cursor *now, int32_t reg) {
    const instruction *step = instruction_at(now);
    return step->op == OP_TOTAL || step->op == OP_TOGETHER || passes_on(now) ||
           (is_fold_source(engine, now, reg) && step->d == FOLD_THOSE);
}

/* Whether what a later instruction needs of the roll is less than all, and depends on nothing but the roll:
 * work is remembered by the operands of the instruction in hand alone. */
static bool can_foresee(const odds_engine *engine, const cursor *later, int32_t reg, bool sure) {
    const instruction *step = instruction_at(later);
    const instruction_plan *about = &later->map->steps[later->at];
    bool folds = sure && is_fold_source(engine, later, reg) && step->d != FOLD_THOSE && !about->reads_world;
    return about->reads.count == 1 &&
           (folds || step->op == OP_SIZE || step->op == OP_HIGHEST || step->op == OP_LOWEST || step->op == OP_SORTED);
}

/* If the roll is first looked at for all that is to come, then the dice that are still hidden are never looked at
 * again, and this is as good as its last use. `rolls` is set while there is more to look at. */
static bool look_ahead(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice,
                       const distribution **rolls) {
    enum { FURTHEST = 256 };
    int32_t uses[FURTHEST];
    size_t count = 0;
    bool sure = true; /* A fold that might not be reached might also fail. */
    cursor later = *now;
    for (later.at++; later.at < now->map->body->length; later.at++) {
        const instruction_plan *about = &now->map->steps[later.at];
        opcode op = instruction_at(&later)->op;
        bool live = is_live(&now->map->live, later.at, reg);
        bool read = live && about->role != ROLE_SILENT && mentions(&later, reg);
        if (sure && !live) {
            break;
        }
        if (later.at > now->at + FURTHEST || (live && op == OP_REPEAT) ||
            (read && !can_foresee(engine, &later, reg, sure))) {
            return false;
        }
        uses[count] = later.at;
        count += read;
        if (sure && about->writes == reg) {
            break;
        }
        later.at = op == OP_JUMP_IF_QUIET ? instruction_at(&later)->b - 1 : later.at;
        sure = sure && (about->role != ROLE_CONTROL || op == OP_JUMP_IF_QUIET);
    }
    for (size_t i = 0; i < count && !*rolls; i++) {
        later.at = uses[i];
        *rolls = closer(engine, &later, reg, dice, false);
    }
    return true;
}

const distribution *pool_reveal(odds_engine *engine, const cursor *now, int32_t reg) {
    pool dice;
    if (!pool_open(engine, now->registers[reg], &dice)) {
        return NULL;
    }
    const distribution *rolls = NULL;
    bool last = is_last_use(now, reg) || (mentions(now, reg) == 1 && !dice.keep && !dice.counts && !dice.deck &&
                                          sees_all(engine, now, reg) && look_ahead(engine, now, reg, &dice, &rolls));
    rolls = rolls ? rolls : closer(engine, now, reg, &dice, last);
    give_back(engine, dice.space);
    return rolls;
}

static const distribution *total_of(odds_engine *engine, const pool *dice) {
    const distribution *first = faces_of(engine, dice->parts[0]);
    if (dice->deck) {
        return hand_total(engine, dice->deck, dice->parts[0].count);
    }
    if (dice->counts) {
        return sum_of_some(engine, first, dice->counts);
    }
    if (dice->keep) {
        return total_kept(engine, first, dice->parts[0].count, dice->keep);
    }
    const distribution *total = distribution_certain(engine, 0);
    for (size_t i = 0; i < dice->count; i++) {
        total = sum_of_two(engine, total, sum_of_many(engine, faces_of(engine, dice->parts[i]), dice->parts[i].count));
    }
    return total;
}

/* Only when there is a formula is a pool left with unknown dice that matter. */
static result by_formula(odds_engine *engine, const cursor *now, pool *dice, word wanted) {
    const distribution *faces = faces_of(engine, dice->parts[0]);
    word size = pool_size(dice);
    opcode op = instruction_at(now)->op;
    if (op == OP_KEEP_HIGHEST || op == OP_KEEP_LOWEST) {
        dice->keep = wanted == size || wanted == -size ? 0 : wanted;
        return (result){.value = pool_word(engine, dice)};
    }
    if (op == OP_DOUBLES) {
        return result_of(any_alike(engine, faces, size));
    }
    return result_of(order_statistic(engine, faces, size, wanted > 0 ? wanted : size + wanted + 1));
}

static bool has_two_tails(const odds_engine *engine, const pool *dice) {
    word tails = 0;
    for (size_t i = 0; i < dice->count; i++) {
        tails += is_tail(faces_of(engine, dice->parts[i])->cells[0]) ? dice->parts[i].count : 0;
    }
    return tails > 1;
}

/* The machine works on a stand-in, and so it is the machine that finds any mistake. */
static result by_stand_in(odds_engine *engine, const cursor *now, pool *dice) {
    const instruction *step = instruction_at(now);
    word wanted = dice_wanted(engine, now, pool_size(dice));
    bool exposed = pool_is_exposed(engine, dice, wanted);
    word *registers = now->registers;
    word roll = registers[step->b];
    word overwritten = registers[step->a];
    bool sure = pool_stand_in(engine, dice, wanted > 0, &registers[step->b]);
    if (engine_ok(engine)) {
        engine_fail(engine, machine_step(engine->vm, now->map->body, now->at, registers));
    }
    word value = registers[step->a];
    registers[step->a] = overwritten;
    registers[step->b] = roll;
    if (!engine_ok(engine)) {
        return (result){0};
    }
    if (!exposed) {
        return by_formula(engine, now, dice, wanted);
    }
    if (!sure || (step->op == OP_DOUBLES && has_two_tails(engine, dice))) {
        return (result){.spread = distribution_cut(engine, CUT_ALWAYS)};
    }
    bool is_roll = step->op == OP_KEEP_HIGHEST || step->op == OP_KEEP_LOWEST;
    return (result){.value = is_roll ? pool_from_stand_in(engine, value) : value};
}

static result look_at(odds_engine *engine, const cursor *now, pool *dice) {
    const instruction *step = instruction_at(now);
    if (step->op == OP_TOTAL) {
        return result_of(total_of(engine, dice));
    }
    if (step->op == OP_SIZE) {
        word kept = dice->keep < 0 ? -dice->keep : dice->keep;
        return dice->counts ? result_of(dice->counts) : (result){.value = kept ? kept : pool_size(dice)};
    }
    if (dice->deck) {
        return result_of(hand_end(engine, dice->deck, dice->parts[0].count, step->op == OP_HIGHEST));
    }
    if (instruction_form_of(step->op)->operands[2] == OPERAND_READ && is_tail(operand_at(engine, now, step->c))) {
        return (result){.spread = distribution_cut(engine, CUT_ALWAYS)};
    }
    return by_stand_in(engine, now, dice);
}

result pool_read(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    word roll = operand_at(engine, now, step->b);
    if (step->op == OP_MOVE) {
        return (result){.value = roll};
    }
    if (step->op == OP_TOGETHER) {
        return (result){.value = pool_together(engine, roll, operand_at(engine, now, step->c))};
    }
    pool dice;
    if (!pool_open(engine, roll, &dice)) {
        return (result){0};
    }
    result found = look_at(engine, now, &dice);
    give_back(engine, dice.space);
    return found;
}
