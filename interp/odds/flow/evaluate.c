#include "interp/odds/flow/evaluate.h"

#include "interp/odds/dice/fold.h"
#include "interp/odds/dice/pool_reveal.h"
#include "interp/odds/dice/throw.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/question.h"
#include "interp/odds/tails/tail.h"

/* A chance that depends on a tail is no one number. */
static bool may_read_tail(const odds_engine *engine, int32_t function_index, const scratch *arguments) {
    const world *state = &engine->vm->state;
    bool reads = engine->tails_in_cells && (engine->code->functions.items[function_index].effects & EFFECT_READS);
    bool found = false;
    for (size_t i = 0; i < arguments->words.count; i++) {
        found = found || !is_known(arguments->words.items[i]);
    }
    for (size_t i = 0; reads && i < state->cells.count; i++) {
        found = found || is_tail(state->cells.items[i]);
    }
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
    } else if (may_read_tail(engine, step->b, arguments)) {
        found.spread = distribution_cut(engine, CUT_ALWAYS);
    } else {
        int32_t overlay = overlay_current(engine);
        if (engine_fail(engine, machine_recall(engine->vm))) {
            found.value = ask_within(engine, now->map->body, now->at, arguments->words.items);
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
    words[1] = instruction_label(now->map, now->at);
    words[2] = memo_world(engine, overlay);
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
        found = evaluate_afresh(engine, now);
        memo_keep(engine, known, key->words.items, key->words.count, result_spread(engine, found));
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
    word unused = 0;
    word *written = about->writes >= 0 ? &now->registers[about->writes] : &unused;
    word before = *written;
    engine_fail(engine, machine_step(engine->vm, now->map->body, now->at, now->registers));
    result found = {.value = *written};
    *written = before;
    engine->work += 2;
    return found;
}
