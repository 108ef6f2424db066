/* The odds of part of a function, from which simulation makes its shortcuts. */
#include "interp/odds/flow/flow.h"
#include "interp/odds/question.h"

#include <string.h>

/* Lays each state out with all its registers. */
static const distribution *in_full(odds_engine *engine, plan *map, tally *ends) {
    size_t width = 2 + (size_t)map->body->register_count;
    scratch *row = borrow(engine, width);
    tally *rows = tally_take(engine);
    for (size_t i = 0; row && rows && i < tally_count(ends); i++) {
        const word *state = tally_row(ends, i);
        word *words = memset(row->words.items, 0, width * sizeof(word));
        words[0] = state[STATE_WHERE];
        if (state[STATE_WHERE] == WHERE_TAIL_CALL || state[STATE_OVERLAY]) {
            return NULL;
        }
        if (state[STATE_WHERE] == WHERE_RETURNED) {
            words[1] = state[STATE_REGISTERS];
        } else {
            state_unpack(engine, map, state, words + 1);
        }
        for (size_t j = 1; j < width; j++) {
            if (!is_known(words[j])) {
                return NULL;
            }
        }
        tally_add(engine, rows, words, width, ends->weights.items[i].count, ends->weights.items[i].denominator);
    }
    return row && rows && engine_ok(engine) ? distribution_from(engine, rows, width) : NULL;
}

bool odds_of_stretch(odds_engine *engine, int32_t function_index, int32_t from, int32_t to, const word *registers,
                     uint64_t work, odds_stretch *out) {
    problems unheard = {0};
    problems *found = engine->vm->found;
    engine->vm->found = &unheard;
    loan lent = question_begin(engine, NULL, AIM_CHANCE, work);
    cursor start = {plan_of(engine, function_index), from, (word *)registers};
    tally *ends = tally_take(engine);
    const distribution *spread = NULL;
    if (start.map && ends && flow_run(engine, &start, from, to, ends)) {
        spread = in_full(engine, start.map, ends);
    }
    run_status ended = question_end(engine, lent);
    bool exact = ended == RUN_DONE && spread && spread->whole;
    out->no_memory = ended == RUN_NO_MEMORY;
    if (exact) {
        *out = (odds_stretch){spread->rows, spread->width, spread->cells, (const mpz_t *)spread->weights,
                              .denominator = denominator_value(engine, spread->denominator)};
    }
    if (engine_ok(engine)) {
        engine_recover(engine);
    }
    engine->vm->found = found;
    problems_free(&unheard);
    return exact;
}
