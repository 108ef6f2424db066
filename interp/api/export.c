#include "interp/api/question.h"
#include "interp/report/design/foundry.h"

muster_status muster_export_foundry(const muster_ruleset *rules, const muster_question *question,
                                    const muster_output *output, muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_JSON), &out)) {
        return MUSTER_FAULT;
    }
    open_question asked;
    roll_table table = {0};
    status ended = question_open(rules, question, &asked);
    ended = ended == STATUS_DONE ? roll_table_make(&asked.cases, question_solving(question, NULL).odds, &table) : ended;
    question_close(&asked, found);
    muster_status result = api_status(ended, found);
    if (result == MUSTER_OK) {
        report_foundry_table(&table, &out);
        result = api_report_close(&out);
    }
    arena_free(&table.memory);
    return result;
}
