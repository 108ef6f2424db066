#include "interp/report/sheet/sheet.h"
#include "interp/api/game.h"

/* Making a sheet adds to the model, and a ruleset never changes. So it is made from a copy. */
muster_status muster_sheet_for(const muster_ruleset *rules, const muster_question *question,
                               const muster_output *output, muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_HTML) | FORM_BIT(MUSTER_MARKDOWN), &out)) {
        return MUSTER_FAULT;
    }
    model *copy = NULL;
    game played = {0};
    rules_sheet sheet = {0};
    problems own = {0};
    bool has_game = question && (question->start || question->input_count);
    status ended = has_game ? api_start_game(rules->code, question, &own, &played) : STATUS_DONE;
    if (ended == STATUS_DONE) {
        ended = analyse(&(analysis_request){.earlier = rules->rules, .skip_examples = true}, &own, &copy);
    }
    ended = ended == STATUS_DONE ? sheet_make(copy, played.now, &own, &sheet) : ended;
    if (ended == STATUS_DONE) {
        (out.form == MUSTER_HTML ? report_sheet_html : report_sheet_markdown)(&sheet, &out);
    }
    arena_free(&sheet.memory);
    model_free(copy);
    game_clear(&played);
    problems_move(&found->list, &own);
    muster_status written = api_report_close(&out);
    return ended == STATUS_DONE ? written : api_status(ended, found);
}

muster_status muster_sheet(const muster_ruleset *rules, const muster_output *output, muster_problems *found) {
    return muster_sheet_for(rules, NULL, output, found);
}
