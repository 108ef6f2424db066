#include "interp/odds/flow/evaluate.h"

#include "interp/odds/dice/fold.h"
#include "interp/odds/dice/pool_reveal.h"
#include "interp/odds/dice/throw.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/markov/tail.h"
#include "lang/base/fraction.h"

static void weigh(odds_engine *engine, const distribution *spread, bool fractions, mpq_t out) {
    mpq_t value;
    mpq_init(value);
    for (size_t i = 0; i < spread->rows && spend(engine, 40 + 10 * big_size(mpq_denref(out))); i++) {
        if (fractions) {
            fraction_to_big(&engine->vm->values, spread->cells[i], value);
        } else {
            big_set_word(mpq_numref(value), spread->cells[i]);
        }
        mpz_mul(mpq_numref(value), mpq_numref(value), spread->weights[i]);
        mpq_canonicalize(value);
        mpq_add(out, out, value);
    }
    mpz_mul(mpq_denref(out), mpq_denref(out), denominator_value(engine, spread->denominator));
    if (afford(engine, divisor_cost((double)big_size(mpq_denref(out))), 0)) {
        mpq_canonicalize(out);
    }
    mpq_clear(value);
}

result evaluate_odds(odds_engine *engine, const instruction *step, span place, const distribution *spread) {
    if (!spread || !engine_ok(engine)) {
        return (result){0};
    }
    engine->place = place;
    if (!spread->whole && engine->cut != CUT_NONE) {
        return (result){.spread = distribution_cut(engine, engine->cut)};
    }
    if (step->op == OP_MEAN && (!spread->whole || distribution_has_tail(spread))) {
        engine_error(engine, "this has no exact mean, because %s",
                     spread->whole ? "its total has no upper limit" : "it may never end");
        return (result){0};
    }
    mpq_t exact;
    mpq_init(exact);
    weigh(engine, spread, step->op == OP_MEAN && step->d, exact);
    result found = {0};
    value_status kept = engine_ok(engine) ? fraction_from_big(&engine->vm->values, exact, &found.value) : VALUE_OK;
    mpq_clear(exact);
    if (kept == VALUE_TOO_LARGE) {
        engine_error(engine, "the exact answer here is a fraction too large to work with");
    }
    allocated(engine, kept != VALUE_NO_MEMORY);
    return found;
}

static result evaluate_call(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    scratch *arguments = arguments_at(engine, now, step->c);
    result found = {0};
    if (!arguments) {
        return found;
    }
    if (step->op == OP_CALL) {
        found = call_function(engine, step->b, arguments->words.items);
    } else {
        int32_t overlay = overlay_current(engine);
        if (engine_fail(engine, machine_recall(engine->vm))) {
            const distribution *spread = call_for_values(engine, step->b, arguments->words.items);
            found = evaluate_odds(engine, step, now->map->body->places[now->at], spread);
        }
        overlay_apply(engine, overlay);
    }
    give_back(engine, arguments);
    return found;
}

static result evaluate_afresh(odds_engine *engine, const cursor *now) {
    switch (instruction_at(now)->op) {
    case OP_THROW:
    case OP_THROW_TOTAL:
        return throw_dice(engine, now);
    case OP_FOLD_ROLL:
    case OP_FOLD_RANGE:
        return fold_all(engine, now);
    case OP_CALL:
    case OP_CHANCE:
    case OP_MEAN:
        return evaluate_call(engine, now);
    default:
        return pool_read(engine, now);
    }
}

scratch *instruction_key(odds_engine *engine, const cursor *now, memo_key tag, memo **where) {
    enum { HEADER = 3 };
    const instruction_plan *about = &now->map->steps[now->at];
    word overlay = about->reads_world ? overlay_current(engine) : 0;
    scratch *key = borrow(engine, HEADER + about->reads.count);
    if (!key || !spend(engine, 5 + about->reads.count)) {
        return NULL;
    }
    word *words = key->words.items;
    words[0] = tag;
    words[1] = (word)now->map->index << 32 | now->at;
    words[2] = (word)engine->unrolled << 32 | overlay;
    for (size_t i = 0; i < about->reads.count; i++) {
        words[HEADER + i] = now->registers[about->reads.items[i]];
    }
    key->words.count = HEADER + about->reads.count;
    *where = about->reads_world ? &engine->world_memo : &engine->pure_memo;
    return key;
}

static result evaluate_once(odds_engine *engine, const cursor *now) {
    memo *known = NULL;
    scratch *key = instruction_key(engine, now, KEY_VALUE, &known);
    if (!key) {
        return (result){0};
    }
    result found = {.spread = memo_find(known, key->words.items, key->words.count)};
    if (found.spread) {
        found = result_of(found.spread);
    } else {
        uint64_t before = engine->work;
        found = evaluate_afresh(engine, now);
        enum { WORTH_KEEPING = 200 };
        if (found.spread || engine->work - before > WORTH_KEEPING) {
            memo_keep(engine, known, key->words.items, key->words.count, result_spread(engine, found));
        }
    }
    give_back(engine, key);
    return found;
}

result evaluate(odds_engine *engine, const cursor *now) {
    const instruction_plan *about = &now->map->steps[now->at];
    bool pools = false;
    bool tails = false;
    for (size_t i = 0; i < about->reads.count; i++) {
        pools = pools || is_pool(now->registers[about->reads.items[i]]);
        tails = tails || is_tail(now->registers[about->reads.items[i]]);
    }
    engine->place = now->map->body->places[now->at];
    if (instruction_at(now)->op == OP_CALL) {
        return evaluate_call(engine, now);
    }
    if (pools || about->role == ROLE_CHANCY) {
        return evaluate_once(engine, now);
    }
    if (tails) {
        return tail_step(engine, now->map->body, now->at, now->registers);
    }
    word *written = about->writes >= 0 ? &now->registers[about->writes] : NULL;
    word before = written ? *written : 0;
    engine_fail(engine, machine_step(engine->vm, now->map->body, now->at, now->registers));
    result found = {.value = written ? *written : 0};
    if (written) {
        *written = before;
    }
    engine->work += 2;
    return found;
}
