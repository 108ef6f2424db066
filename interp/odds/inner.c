/* chance(), mean() and variance() within a rule. */
#include "interp/odds/conclusion.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/question.h"
#include "lang/base/fraction.h"

#include <string.h>

odds_engine *inner_engine(odds_engine *engine) {
    if (!engine->inner) {
        odds_hook *hook = engine->vm->odds;
        void *user = engine->vm->odds_user;
        engine->inner = odds_engine_new(engine->vm, &engine->options);
        engine->vm->odds = hook;
        engine->vm->odds_user = user;
    }
    if (allocated(engine, engine->inner != NULL)) {
        engine->inner->outer = engine;
    }
    return engine->inner;
}

/* A rule that changes the world may rightly ask the same again, of a world that is no longer the same. */
static bool is_in_hand(const odds_engine *engine, const question *asked) {
    const function *body = &engine->code->functions.items[asked->function_index];
    for (; engine && !(body->effects & EFFECT_WRITES); engine = engine->outer) {
        if (engine->asked && engine->asked->function_index == asked->function_index &&
            (!body->parameter_count ||
             !memcmp(engine->asked->arguments, asked->arguments, (size_t)body->parameter_count * sizeof(word)))) {
            return true;
        }
    }
    return false;
}

static const char *word_for(const instruction *step) {
    return step->op == OP_CHANCE ? "chance" : step->d & MEAN_VARIANCE ? "variance" : "mean";
}

static void report_circle(odds_engine *engine, const function *body, const instruction *step) {
    if (engine_ok(engine)) {
        engine_error(engine, "\"%s\" needs its own %s, so it can never be worked out",
                     body->rule && body->rule->name ? body->rule->name : body->name, word_for(step));
        problem_advice(engine->vm->found, "ask for the %s of something that does not lead back to this rule.",
                       word_for(step));
    }
}

static mpq_srcptr exact_figure(odds_engine *engine, const instruction *step, const odds_answer *answer, mpq_t chance) {
    if (step->op == OP_CHANCE && answer->rest == REST_NONE) {
        if (answer->count && answer->values[answer->count - 1]) {
            odds_reduce(engine->inner, answer->weights[answer->count - 1], chance);
        }
        return chance;
    }
    odds_figure figure = step->op == OP_CHANCE     ? (odds_figure){0}
                         : step->d & MEAN_VARIANCE ? answer->variance
                                                   : answer->mean;
    if (!figure.value) {
        engine_error(engine, "this has no exact %s, because %s", word_for(step),
                     figure.kind == FIGURE_INFINITE                       ? "its mean is infinite"
                     : step->op == OP_MEAN && mpz_sgn(answer->never_ends) ? "it may never end"
                                                                          : "it depends on a total that has no limit");
    }
    return figure.value;
}

word ask_within(odds_engine *engine, const function *body, int32_t at, const word *arguments) {
    const instruction *step = &body->code[at];
    type_tag tag = step->op == OP_CHANCE ? TYPE_FLAG : step->d & MEAN_OF_FRACTIONS ? TYPE_FRACTION : TYPE_NUMBER;
    question asked = {step->b, arguments, NO_FUNCTION, {.tag = tag}, .within_flow = engine->asked != NULL};
    engine->place = body->places[at];
    if (is_in_hand(engine, &asked)) {
        report_circle(engine, body, step);
    }
    odds_engine *inner = spend(engine, 50) ? inner_engine(engine) : NULL;
    if (!inner) {
        return 0;
    }
    /* A question and the rule that it calls are only one rule deeper, but each question is at least that. */
    int depth = engine->depth;
    engine->depth -= depth > (engine->outer ? engine->outer->depth + 1 : 0);
    odds_answer answer;
    run_status ended = question_answer(inner, &asked, tag == TYPE_FLAG ? AIM_CHANCE : AIM_MOMENTS,
                                       engine->work_limit - engine->work, &answer);
    engine->depth = depth;
    engine->needed = -1;
    engine->work += inner->work;
    if (!engine_fail(engine, ended)) {
        return 0;
    }
    mpq_t chance;
    mpq_init(chance);
    mpq_srcptr figure = exact_figure(engine, step, &answer, chance);
    word value = 0;
    value_status kept = figure ? fraction_from_big(&engine->vm->values, figure, &value) : VALUE_OK;
    mpq_clear(chance);
    if (kept == VALUE_TOO_LARGE) {
        engine_error(engine, "the exact answer here is a fraction too large to work with");
    }
    allocated(engine, kept != VALUE_NO_MEMORY);
    return value;
}
