#include "interp/odds/dice/pool_reveal.h"

#include "interp/odds/dice/classes.h"
#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/dice/terms/dealer.h"

enum { FEW_ROLLS = 24, MANY_ROLLS = 10000, CALLS_FOLLOWED = 4 };

static bool passes_on(const cursor *now) {
    opcode op = instruction_at(now)->op;
    return op == OP_MOVE || op == OP_RETURN || op == OP_TAIL_CALL ||
           (op == OP_CALL && now->map->steps[now->at].role == ROLE_CHANCY);
}

static bool needs_no_look(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice) {
    opcode op = instruction_at(now)->op;
    if (op == OP_NEXT_DIE || (op == OP_SIZE && !dice->counts)) {
        return op == OP_SIZE || (!dice->counts && !dice->keep);
    }
    return (is_last_use(now, reg) || op == OP_RETURN || (op == OP_TAIL_CALL && mentions(now, reg) == 1)) &&
           (passes_on(now) || pool_has_formula(engine, now, reg, dice));
}

/* A single die is listed however large it is, since nothing could be merged. */
static bool is_small(const odds_engine *engine, const pool *dice) {
    double rolls = 1;
    double few = (double)threshold(engine, FEW_ROLLS);
    bool tails = false;
    for (size_t i = 0; i < dice->count; i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        for (size_t row = 1; row < faces->rows && rolls <= few; row++) {
            rolls *= 1 + (double)dice->parts[i].count / (double)row;
        }
        tails = tails || distribution_has_tail(faces);
    }
    return !dice->counts && ((rolls <= few && !tails) || (pool_size(dice) == 1 && few > 0));
}

bool pool_wants_terms(odds_engine *engine, const cursor *now, int32_t reg, word roll) {
    pool dice;
    if (!is_pool(roll) || !pool_open(engine, roll, &dice)) {
        return false;
    }
    /* The formula for `those` lists how many dice pass, and whatever reads them next would be dealt once for each. */
    bool filters = instruction_at(now)->op == OP_FOLD_ROLL && instruction_at(now)->d == FOLD_THOSE;
    bool wants = instruction_at(now)->op != OP_SIZE && (filters || !needs_no_look(engine, now, reg, &dice)) &&
                 !is_small(engine, &dice);
    give_back(engine, dice.space);
    return wants;
}

static bool may_see_order(odds_engine *engine, plan *map, int32_t first, int32_t reg, int calls);

/* Whether the instruction may read the order of the roll in `reg`, or hand it on to something that may. */
static bool takes_order(odds_engine *engine, const cursor *now, int32_t reg, int calls) {
    const instruction *step = instruction_at(now);
    if (step->op != OP_CALL && instruction_form_of(step->op)->nature != NATURE_FOLD) {
        return !instruction_reads_roll(step->op) || step->op == OP_NEXT_DIE || step->op == OP_KEEP_HIGHEST ||
               step->op == OP_KEEP_LOWEST || (step->op == OP_TOGETHER && step->d) ||
               (step->op == OP_WITHOUT && step->b == reg);
    }
    int32_t count = 0;
    const int32_t *operands = operand_list(engine->code, step->c, &count);
    bool takes = false;
    for (int32_t i = 0; i < count && !takes; i++) {
        if (operands[i] == reg) {
            takes = step->op == OP_FOLD_ROLL && i == 0 ? step->d == FOLD_THOSE
                                                       : may_see_order(engine, plan_of(engine, step->b), 0,
                                                                       i - (step->op == OP_FOLD_RANGE), calls + 1);
        }
    }
    return takes;
}

/* The same, of any instruction from `first` on. */
static bool may_see_order(odds_engine *engine, plan *map, int32_t first, int32_t reg, int calls) {
    bool may = !map || calls > CALLS_FOLLOWED || !spend(engine, (uint64_t)map->body->length);
    for (cursor later = {map, first, NULL}; !may && later.at < map->body->length; later.at++) {
        may = map->steps[later.at].role != ROLE_SILENT && mentions(&later, reg) &&
              takes_order(engine, &later, reg, calls);
    }
    return may;
}

static bool is_shuffled(const odds_engine *engine, const pool *dice) {
    bool shuffled = false;
    for (size_t i = 0; i < dice->count && dice->parts[i].batch; i++) {
        pool_part part = dice->parts[i];
        shuffled = shuffled || (i && part.batch == dice->parts[i - 1].batch) ||
                   (part.count > 1 && faces_of(engine, part)->rows > 1);
    }
    return shuffled;
}

/* The order can stay hidden so long as only one loop will ever see it. */
static bool needs_order(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice) {
    if (!is_shuffled(engine, dice) || !takes_order(engine, now, reg, 0)) {
        return false;
    }
    bool hands_on = passes_on(now) || is_fold_source(engine, now, reg) || instruction_at(now)->op == OP_TOGETHER;
    return !hands_on || mentions(now, reg) > 1 ||
           (outlives(now, reg) &&
            may_see_order(engine, now->map, now->map->steps[now->at].in_loop ? 0 : now->at + 1, reg, 0));
}

static const distribution *reveal(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice) {
    word roll = now->registers[reg];
    if (needs_no_look(engine, now, reg, dice)) {
        return NULL;
    }
    if (dice->counts || dice->keep) {
        return dice->counts ? enumerate_counts(engine, dice) : deal_pool(engine, roll, false);
    }
    if (needs_order(engine, now, reg, dice)) {
        return enumerate_orders(engine, roll);
    }
    if (!pool_is_hidden(engine, dice)) {
        return NULL;
    }
    /* Sorting into classes tries every face, even one that `any` would always stop short of, and which is an error. */
    fold kind = (fold)instruction_at(now)->d;
    bool by_classes = is_fold_source(engine, now, reg) && kind != FOLD_THOSE &&
                      !((kind == FOLD_ANY || kind == FOLD_ALL) && is_small(engine, dice));
    return by_classes ? enumerate_fold_classes(engine, now, dice) : enumerate_faces(engine, roll);
}

void pool_blame(odds_engine *engine, const cursor *now, const distribution *ways) {
    if (engine->state == RUN_OVER_BUDGET ? !engine->largest_roll.file : ways && ways->rows > MANY_ROLLS) {
        engine->largest_roll = now->map->body->places[now->at];
    }
}

const distribution *pool_reveal(odds_engine *engine, const cursor *now, int32_t reg) {
    pool dice;
    if (!pool_open(engine, now->registers[reg], &dice)) {
        return NULL;
    }
    const distribution *rolls = reveal(engine, now, reg, &dice);
    pool_blame(engine, now, rolls);
    give_back(engine, dice.space);
    return rolls;
}

const distribution *pool_reveal_all(odds_engine *engine, word roll) {
    pool dice;
    if (!pool_open(engine, roll, &dice)) {
        return NULL;
    }
    const distribution *rolls = dice.counts                     ? enumerate_counts(engine, &dice)
                                : dice.keep                     ? deal_pool(engine, roll, false)
                                : is_shuffled(engine, &dice)    ? enumerate_orders(engine, roll)
                                : pool_is_hidden(engine, &dice) ? enumerate_faces(engine, roll)
                                                                : NULL;
    give_back(engine, dice.space);
    return rolls;
}
