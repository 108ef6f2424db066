#include "interp/odds/dice/pool_reveal.h"
#include "interp/odds/flow/flow.h"
#include "interp/odds/question.h"

#include <string.h>

/* Lays a state out with all its registers. False if one of them cannot be known. */
static bool lay_out(odds_engine *engine, plan *map, const word *state, word *words, size_t width) {
    memset(words, 0, width * sizeof(word));
    words[0] = state[STATE_WHERE];
    if (state[STATE_WHERE] == WHERE_TAIL_CALL || state[STATE_OVERLAY]) {
        return false;
    }
    if (state[STATE_WHERE] == WHERE_RETURNED) {
        words[1] = state[STATE_REGISTERS];
        return true;
    }
    return state_unpack(engine, map, state, words + 1);
}

typedef struct {
    odds_engine *engine;
    tally *rows;
    word *words;
    size_t width;
} listing;

/* Dice that are still hidden are revealed, one roll at a time. */
static bool add_end(void *user, const weight *share) {
    listing *list = user;
    for (int32_t column = 1; (size_t)column < list->width; column++) {
        word value = list->words[column];
        const distribution *rolls = is_pool(value) ? pool_reveal_all(list->engine, value) : NULL;
        if (rolls) {
            return each_row(list->engine, rolls, &column, list->words, share, add_end, list);
        }
        if (!is_known(value)) {
            engine_cut(list->engine, CUT_ALWAYS);
            return engine_ok(list->engine);
        }
    }
    return tally_add_weight(list->engine, list->rows, list->words, list->width, share);
}

static const distribution *in_full(odds_engine *engine, plan *map, tally *ends) {
    size_t width = 2 + (size_t)map->body->register_count;
    scratch *row = borrow(engine, width);
    listing list = {engine, tally_take(engine), row ? row->words.items : NULL, width};
    for (size_t i = 0; row && list.rows && i < tally_count(ends) && engine_ok(engine); i++) {
        if (lay_out(engine, map, tally_row(ends, i), list.words, width)) {
            add_end(&list, &ends->weights.items[i]);
        } else {
            engine_cut(engine, CUT_ALWAYS);
        }
    }
    return row && list.rows && engine_ok(engine) ? distribution_from(engine, list.rows, width) : NULL;
}

status odds_of_region(odds_engine *engine, int32_t function_index, int32_t from, int32_t to, const word *registers,
                      uint64_t work, odds_region *out) {
    machine_settings saved = question_begin(engine, NULL, AIM_CHANCE, work);
    cursor start = {plan_of(engine, function_index), from, (word *)registers};
    tally *ends = tally_take(engine);
    const distribution *spread = NULL;
    if (start.map && ends && flow_run(engine, &start, from, to, ends)) {
        spread = in_full(engine, start.map, ends);
    }
    run_status ended = question_end(engine, saved);
    *out = (odds_region){0};
    if (spread && ended == RUN_DONE) {
        *out = (odds_region){spread->rows,
                             spread->width,
                             spread->cells,
                             (const mpz_t *)spread->weights,
                             denominator_value(engine, spread->denominator),
                             spread->whole,
                             engine->cut != CUT_NONE};
        engine_recover(engine);
    }
    return run_as_status(ended);
}
