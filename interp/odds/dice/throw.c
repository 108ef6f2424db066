#include "interp/odds/dice/throw.h"

#include "interp/odds/dice/pool.h"
#include "interp/odds/dice/terms/alike.h"
#include "interp/odds/dice/terms/dealer.h"
#include "interp/odds/tails/exploding.h"
#include "interp/odds/weights/sum.h"
#include "lang/base/fraction.h"
#include "lang/base/roll.h"

enum { D66_SIDES = 6, D66_TENS = 10 };

static distribution *start_die(odds_engine *engine, size_t rows, word sides, mpz_t spare) {
    big_set_word(spare, sides);
    return distribution_start(engine, rows, 1, denominator_of(engine, spare));
}

static distribution *fair_die(odds_engine *engine, word sides, bool d66, mpz_t spare) {
    distribution *die = start_die(engine, (size_t)sides, sides, spare);
    for (word i = 0; die && i < sides; i++) {
        die->cells[i] = d66 ? (i / D66_SIDES + 1) * D66_TENS + i % D66_SIDES + 1 : i + 1;
        die->weights[i][0] = *weight_one()->count;
    }
    return die;
}

static distribution *custom_die(odds_engine *engine, const model_die *declared, mpz_t spare) {
    distribution *die = start_die(engine, declared->faces.count, declared->sides, spare);
    for (size_t i = 0; die && i < die->rows; i++) {
        die->cells[i] = declared->faces.items[i].value;
        big_set_word(spare, declared->faces.items[i].copies);
        distribution_set_weight(engine, die, i, spare);
    }
    return die;
}

/* A pile is a sorted roll, so the copies of each card are together. */
static distribution *pile_die(odds_engine *engine, word pile, mpz_t spare) {
    const value_store *store = &engine->vm->values;
    size_t size = roll_size(store, pile);
    distribution *die = start_die(engine, size, (word)size, spare);
    size_t rows = 0;
    for (size_t end = size; die && end > 0; rows++) {
        die->cells[rows] = roll_face(store, pile, end - 1);
        size_t first = roll_dice_above(store, pile, die->cells[rows]);
        mpz_set_ui(spare, (unsigned long)(end - first));
        distribution_set_weight(engine, die, rows, spare);
        die->rows = rows + 1;
        end = first;
    }
    return die;
}

/* `sides` may be a pile. */
static const distribution *die_of(odds_engine *engine, throw_form form, word sides) {
    bool custom = form.style == THROW_CUSTOM || (form.style == THROW_DRAWN && !form.from_pile);
    const word key[] = {KEY_DIE, form.style, form.from_pile, custom ? (word)form.die->index : sides};
    const distribution *known = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    scratch *spare = known ? NULL : borrow(engine, 0);
    if (!spare) {
        return known;
    }
    if (form.style == THROW_EXPLODING) {
        known = exploding_die(engine, sides);
    } else {
        bool d66 = form.style == THROW_D66;
        distribution *die = form.from_pile ? pile_die(engine, sides, spare->share.count)
                            : custom
                                ? custom_die(engine, form.die, spare->share.count)
                                : fair_die(engine, d66 ? (word)D66_SIDES * D66_SIDES : sides, d66, spare->share.count);
        known = die ? distribution_finish(engine, die) : NULL;
    }
    give_back(engine, spare);
    return memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), known);
}

static bool can_throw(odds_engine *engine, const cursor *now, word count) {
    word sides = operand_at(engine, now, instruction_at(now)->c);
    return engine_fail(engine, machine_check_throw(engine->vm, now->map->body, now->at, count, sides));
}

result throw_dice(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    throw_form form = engine->code->throws.items[step->d];
    word count = operand_at(engine, now, step->b);
    word sides = operand_at(engine, now, step->c);
    if (is_tail(count) || is_tail(sides)) {
        return (result){.spread = distribution_cut(engine, CUT_ALWAYS)};
    }
    if (!can_throw(engine, now, count) || count == 0) {
        return (result){.value = 0};
    }
    const distribution *die = die_of(engine, form, sides);
    die = form.style == THROW_DRAWN ? merge_alike_cards(engine, now, die) : die;
    bool drawn = form.style == THROW_DRAWN && count > 1;
    if (!die || (step->op == OP_THROW_TOTAL && !drawn)) {
        return result_of(sum_of_many(engine, die, count));
    }
    word roll = pool_of_part(engine, (pool_part){die->id, count, drawn, form.ordered});
    return step->op == OP_THROW_TOTAL ? result_of(deal_pool(engine, roll, true)) : (result){.value = roll};
}

bool throw_if_sound(odds_engine *engine, const plan *map, int32_t at, word count, word sides, word *roll) {
    throw_form form = engine->code->throws.items[map->body->code[at].d];
    problems discarded = {0};
    problems *found = engine->vm->found;
    engine->vm->found = &discarded;
    run_status checked = machine_check_throw(engine->vm, map->body, at, count, sides);
    engine->vm->found = found;
    problems_free(&discarded);
    const distribution *die =
        checked != RUN_FAULT && engine_fail(engine, checked) && count ? die_of(engine, form, sides) : NULL;
    *roll = die ? pool_of_part(engine, (pool_part){die->id, count, form.style == THROW_DRAWN, form.ordered}) : 0;
    return die != NULL;
}

const distribution *throw_some(odds_engine *engine, const cursor *now, const distribution *counts) {
    const instruction *step = instruction_at(now);
    throw_form form = engine->code->throws.items[step->d];
    word sides = operand_at(engine, now, step->c);
    if (form.style == THROW_DRAWN || !is_known(sides) || distribution_has_tail(counts) ||
        !can_throw(engine, now, counts->cells[0]) || !can_throw(engine, now, counts->cells[counts->rows - 1])) {
        return NULL;
    }
    const distribution *die = die_of(engine, form, sides);
    if (!die || step->op == OP_THROW_TOTAL) {
        return sum_of_some(engine, die, counts);
    }
    pool_part part = {die->id, 1, false, form.ordered};
    return distribution_certain(engine, pool_word(engine, &(pool){.counts = counts, .count = 1, .parts = &part}));
}
