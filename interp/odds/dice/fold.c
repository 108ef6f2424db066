#include "interp/odds/dice/fold.h"

#include "interp/odds/dice/joint.h"
#include "interp/odds/dice/order_statistics.h"
#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/tails/tail.h"
#include "interp/odds/weights/sum.h"
#include "lang/base/parts.h"

typedef struct {
    odds_engine *engine;
    const cursor *now;
    fold kind;
    scratch *operands;
    word *arguments; /* The die or number, and then what the body is handed. */
    word source, high;
    bool any, stopped; /* There has been a piece; no later piece can matter. */
    result so_far;     /* Of a sum, only the pieces that are certain. */
    pool pieces;       /* The others. */
} folding;

static bool fold_start(odds_engine *engine, const cursor *now, folding *out) {
    const instruction *step = instruction_at(now);
    *out = (folding){.engine = engine, .now = now, .kind = (fold)step->d};
    out->operands = arguments_at(engine, now, step->c);
    if (!out->operands || !pool_start(engine, &out->pieces)) {
        return false;
    }
    out->source = out->operands->words.items[0];
    out->arguments = out->operands->words.items + (step->op == OP_FOLD_RANGE);
    out->high = out->arguments[0];
    out->so_far.value = out->kind == FOLD_ALL;
    return true;
}

static result piece_for(folding *work, word item) {
    work->arguments[0] = item;
    return call_function(work->engine, instruction_at(work->now)->b, work->arguments);
}

static result piece_for_die(folding *work, const distribution *faces) {
    if (faces->rows == 1) {
        return piece_for(work, faces->cells[0]);
    }
    tally *rows = tally_take(work->engine);
    for (size_t i = 0; rows && i < faces->rows; i++) {
        if (!tally_add_result(work->engine, rows, piece_for(work, faces->cells[i]), faces->weights[i],
                              faces->denominator)) {
            return (result){0};
        }
    }
    return result_of(distribution_from(work->engine, rows, 1));
}

static bool ignores_item(folding *work) {
    const plan *body = plan_of(work->engine, instruction_at(work->now)->b);
    return body && !is_live(&body->live, 0, 0);
}

static result apply(odds_engine *engine, opcode op, result a, result b) {
    if (!a.spread && !b.spread) {
        return tail_apply(engine, op, a.value, b.value);
    }
    const distribution *left = result_spread(engine, a);
    const distribution *right = result_spread(engine, b);
    if (op == OP_ADD || !left || !right) {
        return result_of(sum_of_two(engine, left, right));
    }
    bool tails = distribution_has_tail(left) || distribution_has_tail(right);
    return result_of(tails ? combine_each(engine, op, left, right) : compare_two(engine, op, left, right));
}

/* A piece that may never end matters only on the paths that have not yet stopped. */
static result unless_stopped(odds_engine *engine, result so_far, result piece, word stop) {
    const distribution *paths = result_spread(engine, so_far);
    tally *rows = paths ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < paths->rows; i++) {
        result next = paths->cells[i] == stop ? (result){.value = stop} : piece;
        tally_add_result(engine, rows, next, paths->weights[i], paths->denominator);
    }
    return result_of(distribution_from(engine, rows, 1));
}

static void add_extreme(folding *work, result piece, word times) {
    odds_engine *engine = work->engine;
    bool highest = work->kind == FOLD_ANY || work->kind == FOLD_HIGHEST;
    bool stops = work->kind == FOLD_ANY || work->kind == FOLD_ALL;
    bool irregular = piece.spread && (!piece.spread->whole || distribution_has_tail(piece.spread));
    if (piece.spread && !irregular) {
        piece =
            result_of(times > MOST_STEPS ? NULL : order_statistic(engine, piece.spread, times, highest ? 1 : times));
        engine_fail(engine, times > MOST_STEPS ? RUN_OVER_BUDGET : RUN_DONE);
    }
    for (word i = 0; i < (irregular ? times : 1) && engine_ok(engine); i++) {
        if (stops) {
            work->so_far = work->so_far.spread ? unless_stopped(engine, work->so_far, piece, highest) : piece;
        } else {
            work->so_far = work->any ? apply(engine, highest ? OP_MAX : OP_MIN, work->so_far, piece) : piece;
        }
        work->any = true;
    }
    work->stopped = stops && !work->so_far.spread && work->so_far.value == highest;
}

static void check_parts(odds_engine *engine, value_status made) {
    if (made == VALUE_TOO_LARGE) {
        fail_too_large(engine);
    }
    value_made(engine, made);
}

/* Turns values with parts into rows of `width` numbers; or, if that is 0, such rows into values. */
static const distribution *convert_parts(odds_engine *engine, const distribution *spread, size_t width) {
    tally *rows = spread ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < spread->rows && engine_ok(engine); i++) {
        word row[MOST_VALUE_PARTS] = {0};
        const word *cells = spread->cells + i * spread->width;
        if (!width) {
            check_parts(engine, parts_make(&engine->vm->values, cells, spread->width, row));
        } else if (is_known(cells[0])) {
            parts_open(&engine->vm->values, cells[0], row);
        } else {
            engine_cut(engine, CUT_ALWAYS);
            continue;
        }
        tally_add(engine, rows, row, width ? width : 1, spread->weights[i], spread->denominator);
    }
    tally_carry_endless(engine, rows, NULL, spread);
    return distribution_from(engine, rows, width ? width : 1);
}

static result sum_of_parts(odds_engine *engine, pool *pieces) {
    size_t width = 1;
    for (size_t i = 0; i < pieces->count; i++) {
        const distribution *piece = faces_of(engine, pieces->parts[i]);
        for (size_t j = 0; j < piece->rows; j++) {
            word parts[MOST_VALUE_PARTS];
            size_t count = is_known(piece->cells[j]) ? parts_open(&engine->vm->values, piece->cells[j], parts) : 0;
            width = count > width ? count : width;
        }
    }
    for (size_t i = 0; i < pieces->count && engine_ok(engine); i++) {
        const distribution *rows = convert_parts(engine, faces_of(engine, pieces->parts[i]), width);
        pieces->parts[i].faces = rows ? rows->id : 0;
    }
    return result_of(engine_ok(engine) ? convert_parts(engine, sum_of_rows(engine, pieces, width), 0) : NULL);
}

/* An answer that may never come cannot be left hidden, so that much is settled now. */
static void gather(folding *work, const distribution *piece, word times) {
    odds_engine *engine = work->engine;
    if (!piece || piece->whole) {
        pool_add(engine, &work->pieces, piece, times);
        return;
    }
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < piece->rows; i++) {
        word roll = pool_of_face(engine, piece->cells[i]);
        tally_add(engine, rows, &roll, 1, piece->weights[i], piece->denominator);
    }
    tally_carry_endless(engine, rows, NULL, piece);
    const distribution *one = distribution_from(engine, rows, 1);
    for (word i = 0; i < times && engine_ok(engine); i++) {
        work->so_far = result_of(enumerate_joined(engine, result_spread(engine, work->so_far), one, JOIN_UNORDERED));
    }
}

static bool add_piece(folding *work, result piece, word times) {
    odds_engine *engine = work->engine;
    if (!engine_ok(engine)) {
        return false;
    }
    if (work->kind == FOLD_GATHER) {
        gather(work, result_spread(engine, piece), times);
    } else if (work->kind == FOLD_PARTS && !piece.spread && is_known(piece.value) && times == 1) {
        check_parts(engine, parts_add(&engine->vm->values, work->so_far.value, piece.value, &work->so_far.value));
    } else if (work->kind == FOLD_PARTS) {
        pool_add(engine, &work->pieces, result_spread(engine, piece), times);
    } else if (work->kind != FOLD_SUM) {
        add_extreme(work, piece, times);
    } else if (piece.spread) {
        pool_add(engine, &work->pieces, piece.spread, times);
    } else if (is_known(piece.value)) {
        if (number_multiply(piece.value, times, &piece.value) || fail_too_large(engine)) {
            work->so_far = apply(engine, OP_ADD, work->so_far, piece);
        }
    } else {
        work->so_far = apply(engine, OP_ADD, work->so_far, tail_apply(engine, OP_MULTIPLY, piece.value, times));
    }
    return spend(engine, 3) && !work->stopped;
}

static result fold_finish(folding *work) {
    odds_engine *engine = work->engine;
    if (!work->any && (work->kind == FOLD_HIGHEST || work->kind == FOLD_LOWEST) && engine_ok(engine)) {
        engine->place = work->now->map->body->places[work->now->at];
        engine_error(engine, "there can be nothing here to take the %s of",
                     work->kind == FOLD_HIGHEST ? "highest" : "lowest");
    }
    pool_tidy(&work->pieces);
    if (work->pieces.count && work->kind == FOLD_GATHER) {
        if (pool_size(&work->pieces) > MOST_DICE) {
            engine_error(engine, "a roll can have at most %d dice", MOST_DICE);
        }
        const distribution *hidden = distribution_certain(engine, pool_word(engine, &work->pieces));
        work->so_far = result_of(enumerate_joined(engine, result_spread(engine, work->so_far), hidden, JOIN_UNORDERED));
    } else if (work->pieces.count && work->kind == FOLD_PARTS) {
        pool_add(engine, &work->pieces, result_spread(engine, work->so_far), work->so_far.value != 0);
        work->so_far = sum_of_parts(engine, &work->pieces);
    } else if (work->pieces.count && engine_ok(engine)) {
        work->so_far = apply(engine, OP_ADD, work->so_far, result_of(sum_of_rows(engine, &work->pieces, 1)));
    }
    give_back(engine, work->operands);
    return work->so_far;
}

static void fold_range(folding *work) {
    word count = 0;
    if (!is_known(work->source) || !is_known(work->high)) {
        work->so_far.spread = distribution_cut(work->engine, CUT_ALWAYS);
        work->any = true;
    } else if (work->source <= work->high && ignores_item(work) && number_add(work->high, 1 - work->source, &count)) {
        add_piece(work, piece_for(work, 0), count);
    } else {
        for (word item = work->source; item <= work->high && add_piece(work, piece_for(work, item), 1);) {
            item++;
        }
    }
}

/* Thinning: each die of a part passes with one chance, so those that do are a binomial number of dice whose faces are
 * weighted by their own chances to pass. Of 10d6, "those over 4" are up to 10 dice that show 5 or 6. */
static const distribution *those_of_part(void *user, pool_part part) {
    folding *work = user;
    odds_engine *engine = work->engine;
    const distribution *faces = faces_of(engine, part);
    const distribution *counts = sum_of_many(engine, result_spread(engine, piece_for_die(work, faces)), part.count);
    scratch *share = counts ? borrow(engine, 0) : NULL;
    tally *rows = share ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && faces->rows > 1 && i < faces->rows; i++) {
        const distribution *passes = result_spread(engine, piece_for(work, faces->cells[i]));
        if (passes && passes->rows && passes->cells[passes->rows - 1]) {
            mpz_mul(share->share.count, faces->weights[i], passes->weights[passes->rows - 1]);
            tally_add(engine, rows, &faces->cells[i], 1, share->share.count, passes->denominator);
        }
    }
    if (!rows) {
        return NULL;
    }
    if (tally_count(rows)) {
        tally_normalise(engine, rows, share->share.count);
        faces = distribution_from(engine, rows, 1);
    } else {
        tally_return(engine, rows);
    }
    give_back(engine, share);
    pool_part kept = {.faces = faces ? faces->id : 0, .count = 1};
    return faces ? enumerate_counts(engine, &(pool){.counts = counts, .count = 1, .parts = &kept}) : NULL;
}

static void fold_roll(folding *work) {
    odds_engine *engine = work->engine;
    pool dice;
    if (!pool_open(engine, work->source, &dice)) {
        return;
    }
    if (dice.counts) {
        result each = piece_for_die(work, faces_of(engine, dice.parts[0]));
        work->so_far = result_of(sum_of_some(engine, result_spread(engine, each), dice.counts));
    } else if (work->kind == FOLD_THOSE) {
        work->so_far = result_of(enumerate_parts(engine, &dice, those_of_part, work));
    } else {
        for (size_t i = 0; i < dice.count; i++) {
            if (!add_piece(work, piece_for_die(work, faces_of(engine, dice.parts[i])), dice.parts[i].count)) {
                break;
            }
        }
    }
}

result fold_all(odds_engine *engine, const cursor *now) {
    folding work;
    if (!fold_start(engine, now, &work)) {
        return (result){0};
    }
    (instruction_at(now)->op == OP_FOLD_RANGE ? fold_range : fold_roll)(&work);
    return fold_finish(&work);
}

const distribution *fold_some(odds_engine *engine, const cursor *now, const distribution *highs) {
    folding work;
    if (!fold_start(engine, now, &work)) {
        return NULL;
    }
    bool suits = work.kind == FOLD_SUM && !distribution_has_tail(highs) && is_known(work.source) &&
                 work.source <= highs->cells[highs->rows - 1] && ignores_item(&work);
    for (size_t i = 2; i < work.operands->words.count; i++) {
        suits = suits && is_known(work.operands->words.items[i]);
    }
    const distribution *sum = NULL;
    if (suits) {
        const distribution *counts = sum_of_two(engine, highs, distribution_certain(engine, 1 - work.source));
        if (counts && counts->cells[0] < 0) {
            counts = combine_each(engine, OP_MAX, counts, distribution_certain(engine, 0));
        }
        sum = sum_of_some(engine, result_spread(engine, piece_for(&work, 0)), counts);
    }
    give_back(engine, work.operands);
    return sum;
}
