#include "interp/api/question.h"
#include "interp/report/odds/cases.h"

static void write_cases(const void *table, report *out) {
    report_cases(table, out);
}

static void free_cases(void *table) {
    cases_free(table);
}

const answer_kind cases_answer = {USUAL_FORMS | FORM_BIT(FORM_SVG), write_cases, free_cases};

muster_status muster_odds(const muster_ruleset *rules, const muster_question *question, muster_problems *found,
                          muster_answer **out) {
    open_question asked;
    case_table *table = NULL;
    status ended = question_open(rules, question, &asked);
    if (ended == STATUS_DONE) {
        ended = sweep_odds(
            &asked.cases,
            (odds_options){.budget = question->budget, .progress = question->progress, .user = question->user}, &table);
    }
    question_close(&asked, found);
    return api_answer(&cases_answer, table, ended, found, out);
}
