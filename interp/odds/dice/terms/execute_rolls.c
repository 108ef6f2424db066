/* The instructions that read rolls, and folds, on terms. */
#include "interp/odds/dice/terms/executor.h"

#include "interp/odds/dice/pool.h"
#include "interp/odds/dice/throw.h"
#include "lang/base/parts.h"
#include "lang/base/roll.h"

#include <math.h>

/* Terms keep no order, so a roll that has one cannot be `remade` into another. */
static bool read_roll(executor *run, frame *here, int32_t operand, bool remade, term *out) {
    return frame_read(run, here, operand, out) &&
           !(remade && !out->node && roll_is_ordered(&run->engine->vm->values, out->offset)) &&
           roll_as_term(&run->sources, *out, out);
}

/* The machine's own error, wherever `room` is below 0. */
static bool fail_below(executor *run, frame *here, int32_t at, term size, term room) {
    term fault = term_of(0);
    if (term_low(room) < 0 && !execute_plainly(run, here, at, &size, NULL, &fault)) {
        return false;
    }
    frame_add_fault(run, here, term_if(run->engine, TERM_IF_NEGATIVE, room, fault, term_of(0)));
    return true;
}

/* A pilot run's few dice may have no 10th, or no best 10 to choose. It is only the work that is wanted, and not the
 * answer, so such a number is shrunk as the dice were. */
static term to_scale(const executor *run, term roll, term number) {
    double size = run->is_pilot ? term_high(roll_total(run->engine, roll, false)) : 0;
    if (size < 2 || number.node || (double)number.offset < size) {
        return number;
    }
    return term_of((word)fmin(size - 1, ceil((double)number.offset * run->scale)));
}

static bool one_die(executor *run, frame *here, int32_t at, term roll, term *out) {
    odds_engine *engine = run->engine;
    const instruction *step = &here->map->body->code[at];
    term size = roll_total(engine, roll, false);
    term place = term_of(1);
    if ((step->op == OP_SORTED || step->op == OP_NEXT_DIE) && !frame_read(run, here, step->c, &place)) {
        return false;
    }
    if (step->op == OP_NEXT_DIE) {
        run->counting_down = here->outermost ? step->b : run->counting_down;
        *out = roll_sorted(&run->sources, roll, place, false);
        return !run->ordered;
    }
    run->rising += step->op == OP_LOWEST ? 1 : -1;
    place = term_low(place) > term_high(size) ? to_scale(run, roll, place) : place;
    term room =
        term_extreme(engine, TERM_MIN, term_add(engine, place, term_of(1), -1), term_add(engine, size, place, -1));
    room = step->op == OP_FACE ? term_extreme(engine, TERM_MIN, room, term_add(engine, place, size, -1)) : room;
    *out = roll_sorted(&run->sources, roll, place, step->op != OP_LOWEST);
    return fail_below(run, here, at, size, room);
}

/* A MISDEAL must not be lost where arms are joined, so a hand of unknown size is dealt only if every path deals it. */
static bool deal_from_pile(executor *run, const frame *here, term pile, term size) {
    term few = run->is_pilot ? term_extreme(run->engine, TERM_MIN, size, term_of(PILOT_DICE)) : size;
    if (!term_is(pile, TERM_ROLL) || (size.node && (run->nesting || here->returned.node || size.node->inexact)) ||
        !source_of_pile(&run->sources, pile, few)) {
        return false;
    }
    run->origins[run->sources.count - 1] = NO_REGISTER;
    run->scale = fmin(run->scale, (double)run->sources.items[run->sources.count - 1].size / term_high(size));
    return true;
}

/* To stop at a throw would reveal the dice that are still to be read, so it is one more source. But each pass of a loop
 * would add another, and they are better taken one at a time. */
static bool throw_afresh(executor *run, frame *here, int32_t at, word size, word sides) {
    word roll = 0;
    return run->dice_live && !run->repeated && throw_if_sound(run->engine, here->map, at, size, sides, &roll) &&
           is_pool(roll) && frame_add_source(run, here, roll, NO_REGISTER);
}

static bool on_throw(executor *run, frame *here, int32_t at, term *out) {
    const instruction *step = &here->map->body->code[at];
    const throw_form *form = &run->engine->code->throws.items[step->d];
    term size;
    term sides;
    if (form->ordered || !frame_read(run, here, step->b, &size) || !frame_read(run, here, step->c, &sides) ||
        !(sides.node ? form->from_pile && deal_from_pile(run, here, sides, size)
                     : !size.node && throw_afresh(run, here, at, size.offset, sides.offset))) {
        return false;
    }
    *out = run->sources.items[run->sources.count - 1].roll;
    if (step->op == OP_THROW_TOTAL) {
        *out = term_same(size, term_of(1)) ? term_ranked(run->engine, *out, size) : roll_total(run->engine, *out, true);
    }
    return true;
}

static bool on_roll(executor *run, frame *here, int32_t at, term *out) {
    odds_engine *engine = run->engine;
    const instruction *step = &here->map->body->code[at];
    bool keeps = step->op == OP_KEEP_HIGHEST || step->op == OP_KEEP_LOWEST;
    term roll;
    term other;
    if (!read_roll(run, here, step->b, keeps || step->op == OP_WITHOUT || step->op == OP_NEXT_DIE, &roll)) {
        return false;
    }
    switch (step->op) {
    case OP_TOTAL:
    case OP_SIZE:
        *out = roll_total(engine, roll, step->op == OP_TOTAL);
        return true;
    case OP_DOUBLES:
        *out = roll_doubles(&run->sources, roll);
        return true;
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
        if (!frame_read(run, here, step->c, &other)) {
            return false;
        }
        run->rising += step->op == OP_KEEP_LOWEST ? 1 : -1;
        other = to_scale(run, roll, other);
        *out = roll_keep(&run->sources, roll, other, step->op == OP_KEEP_HIGHEST);
        return fail_below(run, here, at, term_of(0), other);
    case OP_TOGETHER:
    case OP_WITHOUT:
        if (step->d || !read_roll(run, here, step->c, false, &other)) {
            return false;
        }
        *out = (step->op == OP_TOGETHER ? roll_together : roll_without)(&run->sources, roll, other);
        return term_high(roll_total(engine, *out, false)) <= MOST_DICE;
    default:
        return one_die(run, here, at, roll, out);
    }
}

bool execute_roll(executor *run, frame *here, int32_t at, term *out) {
    const instruction *step = &here->map->body->code[at];
    bool done = instruction_form_of(step->op)->nature == NATURE_THROW ? on_throw(run, here, at, out)
                                                                      : on_roll(run, here, at, out);
    frame_add_fault(run, here, run->sources.fault);
    run->sources.fault = term_of(0);
    return done;
}

/* ---- Folds ---- */

/* One face or number of a fold: how many times it comes, and what the fold's function gives for it. */
typedef struct {
    word face;
    term times, piece, fault;
} fold_item;

enum { ITEM_WORDS = sizeof(fold_item) / sizeof(word) };

static term is_zero(odds_engine *engine, term value) {
    return term_if(engine, TERM_IF_ZERO, value, term_of(1), term_of(0));
}

static void add_product(term_sum *sum, term a, term b) {
    sum_add(sum, b.node ? term_multiply(sum->engine, a, b) : a, b.node ? 1 : b.offset);
}

static bool sum_parts(odds_engine *engine, const fold_item *items, size_t count, term *out) {
    term sums[MOST_VALUE_PARTS];
    word known[MOST_VALUE_PARTS];
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        term piece = items[i].piece;
        if (piece.node && (piece.node->kind != TERM_PARTS || piece.offset)) {
            return false;
        }
        size_t parts = piece.node ? piece.node->count : parts_open(&engine->vm->values, piece.offset, known);
        width = parts > width ? parts : width;
    }
    for (size_t part = 0; part < width; part++) {
        term_sum sum = sum_start(engine);
        for (size_t i = 0; i < count; i++) {
            term piece = items[i].piece;
            add_product(&sum, items[i].times,
                        piece.node ? piece.node->operands[part]
                                   : term_of(parts_get(&engine->vm->values, piece.offset, part)));
        }
        sums[part] = sum_finish(&sum);
    }
    *out = term_parts(engine, sums, width);
    return true;
}

/* A piece that does not come counts as one that cannot win. */
static bool extreme_of(odds_engine *engine, const fold_item *items, size_t count, bool highest, term *out) {
    term_sum all = sum_start(engine);
    double worst = highest ? INFINITY : -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum_add(&all, items[i].times, 1);
        worst = highest ? fmin(worst, term_low(items[i].piece)) : fmax(worst, term_high(items[i].piece));
    }
    term pieces = sum_finish(&all);
    term loser = term_of(isinf(worst) ? (highest ? -LARGEST_NUMBER : LARGEST_NUMBER) : (word)worst);
    for (size_t i = count; i-- > 0;) {
        term piece = term_if(engine, TERM_IF_ZERO, items[i].times, loser, items[i].piece);
        *out = i + 1 == count ? piece : term_extreme(engine, highest ? TERM_MAX : TERM_MIN, *out, piece);
    }
    return term_low(pieces) > 0;
}

static bool combine(odds_engine *engine, fold kind, const fold_item *items, size_t count, term *out) {
    *out = term_of(0);
    if (kind == FOLD_THOSE) {
        for (size_t i = count; i-- > 0;) {
            *out = term_roll(engine, items[i].face,
                             term_if(engine, TERM_IF_ZERO, items[i].piece, term_of(0), items[i].times), *out);
        }
        return true;
    }
    if (kind == FOLD_HIGHEST || kind == FOLD_LOWEST || kind == FOLD_PARTS) {
        return kind == FOLD_PARTS ? sum_parts(engine, items, count, out)
                                  : extreme_of(engine, items, count, kind == FOLD_HIGHEST, out);
    }
    term_sum sum = sum_start(engine);
    for (size_t i = 0; i < count; i++) {
        add_product(&sum, items[i].times, kind == FOLD_ALL ? is_zero(engine, items[i].piece) : items[i].piece);
    }
    *out = sum_finish(&sum);
    if (kind != FOLD_SUM) {
        *out = term_if(engine, TERM_IF_ZERO, *out, term_of(kind == FOLD_ALL), term_of(kind == FOLD_ANY));
    }
    return kind != FOLD_GATHER;
}

typedef struct {
    executor *run;
    const instruction *step;
    term *arguments;
    scratch *items;
    bool stopped; /* No later number of a range can be reached. */
} unrolling;

/* Not 0 where `any` or `all` has its answer from this item, and looks no further. */
static term stops_at(odds_engine *engine, fold kind, const fold_item *item) {
    if (kind != FOLD_ANY && kind != FOLD_ALL) {
        return term_of(0);
    }
    return term_if(engine, TERM_IF_ZERO, item->times, term_of(0),
                   kind == FOLD_ALL ? is_zero(engine, item->piece) : item->piece);
}

/* The first error that the machine would meet. It goes up through a range, and down through a roll. */
static term fault_among(odds_engine *engine, fold kind, const fold_item *items, size_t count, bool backwards) {
    term fault = term_of(0);
    for (size_t i = 0; i < count; i++) {
        const fold_item *item = &items[backwards ? i : count - 1 - i];
        if (!term_same(fault, term_of(0))) {
            fault = term_if(engine, TERM_IF_ZERO, stops_at(engine, kind, item), fault, term_of(0));
        }
        fault = first_fault(engine, item->fault, fault);
    }
    return fault;
}

static bool add_item(unrolling *work, word face, term times) {
    odds_engine *engine = work->run->engine;
    fold_item item = {.face = face, .times = times};
    if (work->stopped || term_high(times) <= 0) {
        return engine_ok(engine);
    }
    work->arguments[0] = term_of_face(engine, face);
    if (!execute_call(work->run, work->step->b, work->arguments, &item.piece, &item.fault) ||
        !allocated(engine, LIST_RESERVE(&work->items->words, work->items->words.count + ITEM_WORDS))) {
        return false;
    }
    item.fault = term_if(engine, TERM_IF_ZERO, times, term_of(0), item.fault);
    *(fold_item *)(work->items->words.items + work->items->words.count) = item;
    work->items->words.count += ITEM_WORDS;
    work->stopped = work->step->op == OP_FOLD_RANGE && !item.piece.node &&
                    term_low(stops_at(engine, (fold)work->step->d, &item)) > 0;
    return true;
}

static bool unroll_range(unrolling *work, term low, term high) {
    odds_engine *engine = work->run->engine;
    bool going = term_high(high) - term_low(low) < DEEPEST_TERM * 16 && fabs(term_low(low)) < INT32_MAX;
    for (word item = going ? (word)term_low(low) : 0; going && (double)item <= term_high(high); item++) {
        term room = term_extreme(engine, TERM_MIN, term_add(engine, term_of(item), low, -1),
                                 term_add(engine, high, term_of(item), -1));
        going = add_item(work, item, term_if(engine, TERM_IF_NEGATIVE, room, term_of(0), term_of(1)));
    }
    return going;
}

static bool unroll(unrolling *work, term *operands) {
    if (work->step->op == OP_FOLD_RANGE) {
        work->arguments = operands + 1;
        return unroll_range(work, operands[0], operands[1]);
    }
    term roll = operands[0];
    work->arguments = operands;
    bool going =
        !(work->step->d == FOLD_THOSE && !roll.node && roll_is_ordered(&work->run->engine->vm->values, roll.offset)) &&
        roll_as_term(&work->run->sources, roll, &roll);
    for (; going && roll.node; roll = roll_rest(roll)) {
        going = add_item(work, roll.node->label, roll_count(roll));
    }
    return going;
}

bool execute_fold(executor *run, frame *here, int32_t at, term *out) {
    odds_engine *engine = run->engine;
    unrolling work = {.run = run, .step = &here->map->body->code[at]};
    int32_t count = 0;
    const int32_t *list = operand_list(engine->code, work.step->c, &count);
    scratch *operands = borrow(engine, 2 * (size_t)count);
    work.items = borrow(engine, 0);
    if (!operands || !work.items) {
        return false;
    }
    bool done = true;
    /* Last first, so that a roll which the fold only consults is dealt each face before the one that it runs over. */
    for (int32_t i = count; done && i-- > 0;) {
        done = frame_read(run, here, list[i], (term *)operands->words.items + i);
    }
    term over = done ? *(term *)operands->words.items : term_of(0);
    done = done && unroll(&work, (term *)operands->words.items);
    const fold_item *items = (fold_item *)work.items->words.items;
    size_t made = work.items->words.count / ITEM_WORDS;
    done = done && combine(engine, (fold)work.step->d, items, made, out);
    term whole;
    if (done && work.step->d == FOLD_THOSE && roll_as_term(&run->sources, over, &whole)) {
        *out = roll_within(engine, *out, whole);
    }
    if (done) {
        bool backwards = work.step->op == OP_FOLD_ROLL && run->sources.upwards;
        frame_add_fault(run, here, fault_among(engine, (fold)work.step->d, items, made, backwards));
    }
    give_back(engine, operands);
    if (done && term_sources(*out) && out->node->first_face == out->node->last_face) {
        word face = out->node->first_face;
        run->rising += run->last_face == WORD_UNKNOWN ? 0 : ORDER_OF(face, run->last_face);
        run->last_face = face;
    }
    return done;
}
