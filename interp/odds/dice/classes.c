#include "interp/odds/dice/classes.h"

#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/markov/call.h"

typedef struct {
    const distribution *classes;
    bool regular; /* Every piece ends, so the order of the dice cannot matter. */
    bool passes;  /* Every face may pass. */
} sorting;

bool is_fold_source(const odds_engine *engine, const cursor *now, int32_t reg) {
    int32_t count = 0;
    const instruction *step = instruction_at(now);
    return step->op == OP_FOLD_ROLL && operand_list(engine->code, step->c, &count)[0] == reg && mentions(now, reg) == 1;
}

/* The faces whose piece is number `wanted`, given that the die shows one of them. It also adds that class. */
static bool add_class(odds_engine *engine, tally *classes, const distribution *faces, const word *pieces, word wanted) {
    scratch *mass = borrow(engine, 0);
    tally *rows = tally_take(engine);
    if (!mass || !rows || !spend(engine, faces->rows)) {
        return false;
    }
    mpz_set_ui(mass->share.count, 0);
    for (size_t i = 0; i < faces->rows; i++) {
        if (pieces[i] == wanted) {
            mpz_add(mass->share.count, mass->share.count, faces->weights[i]);
        }
    }
    int32_t denominator = denominator_of(engine, mass->share.count);
    for (size_t i = 0; i < faces->rows; i++) {
        if (pieces[i] == wanted) {
            tally_add(engine, rows, &faces->cells[i], 1, faces->weights[i], denominator);
        }
    }
    const distribution *class = distribution_from(engine, rows, 1);
    bool added = class && tally_add(engine, classes, &class->id, 1, mass->share.count, faces->denominator);
    give_back(engine, mass);
    return added;
}

/* What the fold makes of one face. */
static const distribution *piece_of(odds_engine *engine, const cursor *now, scratch *arguments, word face) {
    arguments->words.items[0] = face;
    const distribution *piece =
        result_spread(engine, call_function(engine, instruction_at(now)->b, arguments->words.items));
    return engine_ok(engine) ? piece : NULL;
}

static bool sort_faces(odds_engine *engine, const cursor *now, const distribution *faces, sorting *out) {
    scratch *arguments = arguments_at(engine, now, instruction_at(now)->c);
    scratch *numbers = borrow(engine, faces->rows);
    tally *pieces = tally_take(engine);
    tally *classes = tally_take(engine);
    if (!arguments || !numbers || !pieces || !classes) {
        return false;
    }
    *out = (sorting){.regular = true, .passes = true};
    for (size_t i = 0; i < faces->rows; i++) {
        const distribution *piece = piece_of(engine, now, arguments, faces->cells[i]);
        if (!piece) {
            return false;
        }
        out->regular = out->regular && piece->whole;
        out->passes = out->passes && piece->rows && piece->cells[piece->rows - 1];
        numbers->words.items[i] = tally_find(engine, pieces, &piece->id, 1);
    }
    for (size_t i = 0; i < tally_count(pieces); i++) {
        if (!add_class(engine, classes, faces, numbers->words.items, (word)i)) {
            return false;
        }
    }
    tally_return(engine, pieces);
    give_back(engine, arguments);
    out->classes = distribution_from(engine, classes, 1);
    return out->classes != NULL;
}

/* The pool, with one of its parts turned out in each of these ways. */
static const distribution *with_part(odds_engine *engine, const pool *dice, size_t part, const distribution *ways) {
    pool rest;
    if (!ways || !pool_start(engine, &rest)) {
        return NULL;
    }
    for (size_t i = 0; i < dice->count; i++) {
        pool_add(engine, &rest, faces_of(engine, dice->parts[i]), i == part ? 0 : dice->parts[i].count);
    }
    word roll = pool_word(engine, &rest);
    give_back(engine, rest.space);
    return enumerate_together(engine, distribution_certain(engine, roll), ways);
}

const distribution *classes_closer(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice,
                                   bool last_use) {
    bool stops = instruction_at(now)->d == FOLD_ANY || instruction_at(now)->d == FOLD_ALL;
    bool those = instruction_at(now)->d == FOLD_THOSE;
    for (size_t i = 0; i < dice->count && (!last_use || stops || those); i++) {
        const distribution *faces = faces_of(engine, dice->parts[i]);
        sorting sorted;
        if (faces->rows == 1 || !sort_faces(engine, now, faces, &sorted)) {
            continue;
        }
        if (stops && !sorted.regular) {
            return enumerate_exposed(engine, now->registers[reg], EXPOSE_ALL);
        }
        const distribution *ways = NULL;
        if (sorted.classes->rows > 1 && (those || !last_use)) {
            ways = enumerate_classes(engine, sorted.classes, dice->parts[i].count);
        } else if (those && sorted.passes && !last_use) {
            /* These dice would be in two rolls at once. */
            ways =
                enumerate_exposed(engine, pool_word(engine, &(pool){.count = 1, .parts = &dice->parts[i]}), EXPOSE_ALL);
        }
        if (ways) {
            return with_part(engine, dice, i, ways);
        }
    }
    return NULL;
}

const distribution *classes_drawn(odds_engine *engine, const cursor *now, const pool *dice) {
    const model_die *deck = dice->deck;
    scratch *arguments = arguments_at(engine, now, instruction_at(now)->c);
    scratch *alike = borrow(engine, deck->faces.count);
    scratch *firsts = borrow(engine, deck->faces.count);
    tally *pieces = tally_take(engine);
    if (!arguments || !alike || !firsts || !pieces) {
        return NULL;
    }
    bool regular = true;
    for (size_t i = 0; i < deck->faces.count; i++) {
        const distribution *piece = piece_of(engine, now, arguments, deck->faces.items[i].value);
        int32_t number = piece ? tally_find(engine, pieces, &piece->id, 1) : NOT_INTERNED;
        if (number == NOT_INTERNED) {
            return NULL;
        }
        if ((size_t)number == firsts->words.count) {
            firsts->words.items[firsts->words.count++] = (word)i;
        }
        alike->words.items[i] = firsts->words.items[number];
        regular = regular && piece->whole;
    }
    tally_return(engine, pieces);
    const distribution *hands = enumerate_hands(engine, dice, regular ? alike->words.items : NULL);
    give_back(engine, arguments);
    return hands;
}
