/* Exact odds and simulations, which answer the same questions. */
#include "interp/api/question.h"
#include "interp/question/series.h"
#include "interp/report/odds/cases.h"

enum { USUAL_TRIALS = 100000 };

static void write_cases(const void *table, report *out) {
    report_cases(table, out);
}

static void free_cases(void *table) {
    cases_free(table);
}

const answer_kind cases_answer = {USUAL_FORMS | FORM_BIT(MUSTER_SVG), write_cases, free_cases};

static muster_method method_of(const muster_question *question) {
    return question->method ? *question->method : (muster_method){0};
}

solving question_solving(const muster_question *question, const muster_simulation *simulation) {
    muster_method method = method_of(question);
    solving how = {.odds = {.budget = question->budget,
                            .progress = question->progress,
                            .user = question->user,
                            .exact = method.exact,
                            .within = method.within},
                   .best = method.best,
                   .worst = method.worst,
                   .keep_going = method.keep_going};
    if (simulation) {
        how.trials = simulation->trials ? simulation->trials : USUAL_TRIALS;
        how.seed = question->seed;
        how.threads = simulation->threads < MUSTER_MOST_THREADS ? simulation->threads : MUSTER_MOST_THREADS;
        how.plain = simulation->plain;
    }
    return how;
}

static const char *find_conflict(const muster_question *question) {
    muster_method method = method_of(question);
    if ((method.versus != NULL) + method.vary + (method.each_turn != NULL) > 1) {
        return "one question can compare two answers, vary its inputs or go through the turns, but only one of those";
    }
    if (method.exact && method.within != 0) {
        return "the odds can be exact or within bounds, but not both";
    }
    if (method.within != 0 && !(method.within >= NARROWEST_BOUNDS && method.within < 1)) {
        return "the width of the bounds must be at least 1e-12, and less than 1";
    }
    bool narrowed = question->given || method.best || method.worst;
    return method.each_turn && narrowed ? "an answer for each turn cannot have a condition, or best play" : NULL;
}

static muster_status answer_question(const muster_ruleset *rules, const muster_question *question, const solving *how,
                                     muster_problems *found, muster_answer **out) {
    muster_method method = method_of(question);
    case_table *table = NULL;
    if (find_conflict(question)) {
        problem_error(&found->list, (span){0}, "%s", find_conflict(question));
        return api_answer(&cases_answer, NULL, STATUS_FAULT, found, out);
    }
    open_question asked;
    status ended = question_open(rules, question, &asked);
    if (ended == STATUS_DONE) {
        ended = method.versus      ? answer_versus(rules, question, &asked, how, &table)
                : method.each_turn ? answer_each_turn(rules, question, &asked, how, &table)
                : method.vary      ? solve_each_change(&asked.cases, how, &table)
                                   : sweep_solve(&asked.cases, how, &table);
    }
    question_close(&asked, found);
    return api_answer(&cases_answer, table, ended, found, out);
}

muster_status muster_odds(const muster_ruleset *rules, const muster_question *question, muster_problems *found,
                          muster_answer **out) {
    solving how = question_solving(question, NULL);
    return answer_question(rules, question, &how, found, out);
}

muster_status muster_simulate(const muster_ruleset *rules, const muster_question *question,
                              const muster_simulation *simulation, muster_problems *found, muster_answer **out) {
    solving how = question_solving(question, simulation);
    return answer_question(rules, question, &how, found, out);
}
