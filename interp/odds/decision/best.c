/* Finds the positions, solves them, and writes the strategy down. */
#include "interp/odds/decision/explore.h"
#include "interp/odds/decision/solve/outcomes.h"
#include "interp/odds/decision/solve/rewards.h"
#include "interp/odds/decision/solve/solve.h"
#include "interp/odds/decision/strategy/features.h"
#include "interp/odds/decision/strategy/table.h"
#include "interp/odds/question.h"
#include "lang/bytecode/reads.h"

typedef struct {
    odds_engine *engine;
    int32_t function_index;
    const word *arguments;
    const choice_aim *aims;
    const model_rule *rule;
    process *game;
    const char *widest; /* For a refusal. */
    best_answer *out;
} asking;

/* Only a flag has limits that hold for what has not been explored. */
static bool is_explored_enough(const asking *asked) {
    process *game = asked->game;
    if (!game->incomplete || (game->type.tag == TYPE_FLAG && !game->engine->options.exact)) {
        return true;
    }
    problem_error(game->vm->found, game->unlimited.file ? game->unlimited : asked->rule->where,
                  "best play has no exact answer, because the total of these dice has no limit");
    problem_advice(game->vm->found, "cap the total, as in min(d6!, 60)%s",
                   game->type.tag == TYPE_FLAG ? "; or do without exact fractions."
                                               : "; or ask a question whose answer is yes or no.");
    return engine_fail(game->engine, RUN_FAULT);
}

static void report(const asking *asked) {
    process *game = asked->game;
    problems *found = game->vm->found;
    if (game->engine->state == RUN_OVER_BUDGET && game->costly.file) {
        problem_error(found, game->costly, "best play would take more work than the budget allows");
        problem_detail(found, "A choice can see every die that has been thrown, and these can fall in too many ways."
                              " Throw fewer before it, or keep only a count of them.");
    } else if (game->engine->state == RUN_OVER_BUDGET) {
        problem_error(found, asked->rule->where, "best play would take more work than the budget allows");
        problem_detail(found, "It must weigh every position that any answers could lead to, and there are %s%zu.%s",
                       game->is_explored ? "" : "more than ", asked->out->positions,
                       asked->widest ? asked->widest : "");
    } else if (process_ok(game) && !asked->out->odds.count && !asked->out->odds.bounded) {
        problem_error(found, asked->rule->where, "this never ends, when the choices are made in that way");
        problem_advice(found, "see that the game ends whatever is chosen, such as by a limit on the turns.");
        engine_fail(game->engine, RUN_FAULT);
    }
}

static bool has_best(const process *game) {
    for (size_t i = 0; i < game->code->rules->rules.count; i++) {
        if (game->aims[i] == CHOOSE_BEST) {
            return true;
        }
    }
    return false;
}

static bool can_deal(process *game, int32_t function_index) {
    reachable found;
    bool known = process_has(game, program_reach(game->code, function_index, false, &game->memory, &found));
    for (size_t i = 0; known && i < game->code->functions.count; i++) {
        const function *body = &game->code->functions.items[i];
        for (const instruction *op = body->code; found.functions[i] && op < body->code + body->length; op++) {
            if (instruction_effects(op->op) == EFFECT_THROWS && game->code->throws.items[op->d].style == THROW_DRAWN) {
                return true;
            }
        }
    }
    return false;
}

static bool lay_out(process *game) {
    game->bounds = process_array(game, node_count(game), sizeof *game->bounds);
    game->pick = process_array(game, node_count(game), sizeof *game->pick);
    return process_ok(game) && set_payments(game) && process_find_components(game);
}

/* False if it took rewards and should not have. */
static bool attempt(asking *asked, bool takes_rewards) {
    process *game = asked->game;
    odds_engine *engine = asked->engine;
    process_free(game);
    process_begin(game, engine, engine->asked->type);
    bool is_flag = game->type.tag == TYPE_FLAG;
    game->aims = asked->aims;
    game->reversed = !is_flag && !has_best(game);
    game->takes_rewards = takes_rewards && game->type.tag == TYPE_NUMBER;
    uint64_t most_work = is_flag && !engine->options.exact ? usual_work(engine) / 3 * 2 : UINT64_MAX;

    position_cursor here;
    bool ready = position_begin(&here, game) && explore(&here, asked->function_index, asked->arguments, most_work) &&
                 is_explored_enough(asked) && lay_out(game);
    bool suits = !ready || !game->rewards.count || rewards_have_one_value(game) || !process_ok(game);
    bool solved = ready && suits && solve_game(game, asked->out);
    asked->out->positions = intern_count(&game->positions);
    uint64_t work = engine->work;
    engine_allow(engine, work + usual_work(engine)); /* An answer is not refused for want of time to write it down. */
    if (solved) {
        describe_strategy(&here, engine->asked->tolerance, asked->out);
    } else if (engine->state == RUN_OVER_BUDGET && !game->is_explored) {
        asked->widest = describe_widest(&here);
    }
    engine->work = work;
    position_end(&here);
    return suits;
}

status odds_of_best(odds_engine *engine, int32_t function_index, const word *arguments, const choice_aim *aims,
                    best_answer *out) {
    machine *vm = engine->vm;
    arena memory = {0};
    out->game = calloc(1, sizeof *out->game);
    if (!out->game || !inner_engine(engine) ||
        !program_spare_slots(vm->code, function_index, NO_FUNCTION, &memory, &vm->spare)) {
        arena_free(&memory);
        return STATUS_NO_MEMORY;
    }
    const model_rule *rule = vm->code->functions.items[function_index].rule;
    asking asked = {engine, function_index, arguments, aims, rule, out->game, .out = out};
    question outcome = {NO_FUNCTION, .type = type_as_outcome(rule->result),
                        .tolerance = engine->options.within > 0 ? engine->options.within : USUAL_BOUNDS};
    machine_settings saved = question_begin(engine, &outcome, AIM_CHANCE, usual_work(engine));
    void *hook_user = vm->odds_user;
    vm->odds_user = engine->inner;
    if (!attempt(&asked, true)) {
        attempt(&asked, false);
    }
    vm->odds_user = hook_user;
    question_end(engine, saved);
    vm->spare = (spare_slots){0};
    arena_free(&memory);
    out->sees_cards = engine_ok(engine) && can_deal(out->game, function_index);
    report(&asked);
    process_discharge(out->game);
    return run_as_status(engine->state);
}

void best_answer_free(best_answer *answer) {
    if (answer->game) {
        process_free(answer->game);
        free(answer->game);
    }
    *answer = (best_answer){0};
}
