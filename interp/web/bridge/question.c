/* The requests that put a question to a ruleset. */
#include "interp/web/bridge/bridge.h"

#include <string.h>

/* The page cancels by ending the worker, so this always goes on. */
static bool report_progress(void *user, double done) {
    (void)user;
    take_progress(done);
    return true;
}

static muster_method method_from(const json_t *method) {
    return (muster_method){.keep_going = flag_in(method, "keepGoing"),
                           .exact = flag_in(method, "exact"),
                           .vary = flag_in(method, "vary"),
                           .within = number_in(method, "within"),
                           .best = text_in(method, "best"),
                           .worst = text_in(method, "worst"),
                           .versus = text_in(method, "versus"),
                           .each_turn = text_in(method, "eachTurn")};
}

static muster_status find_answer(page *self, const char *kind, const muster_question *question, uint64_t trials) {
    const muster_ruleset *rules = self->rules[RULES];
    const muster_simulation simulation = {.trials = trials, .threads = 1};
    if (!strcmp(kind, "roll")) {
        return write_any_prompt(self, muster_roll(rules, question, self->problems, &self->answer));
    }
    if (!strcmp(kind, "simulate")) {
        return muster_simulate(rules, question, &simulation, self->problems, &self->answer);
    }
    if (!strcmp(kind, "diff")) {
        return muster_diff_trials(self->rules[BASE], rules, question, trials ? &simulation : NULL, self->problems,
                                  &self->answer);
    }
    if (!strcmp(kind, "tune")) {
        const json_t *aim = json_object_get(self->request, "tuning");
        muster_tuning tuning = {.want = text_in(aim, "want"),
                                .chart = text_in(aim, "chart"),
                                .each = text_in(aim, "each"),
                                .simulation = trials ? &simulation : NULL};
        return muster_tune_with(rules, question, &tuning, self->problems, &self->answer);
    }
    return muster_odds(rules, question, self->problems, &self->answer);
}

/* Only the first form is essential: an answer may have figures and yet no picture. */
static muster_status write_answer(const page *self) {
    const json_t *forms = json_object_get(self->request, "forms");
    muster_status first = MUSTER_OK;
    for (size_t i = 0; i < json_array_size(forms); i++) {
        muster_output output = output_in(form_called(json_string_value(json_array_get(forms, i))));
        muster_status written = muster_answer_write(self->answer, &output);
        first = i ? first : written;
    }
    return first;
}

muster_status ask_question(page *self) {
    const char *kind = text_in(self->request, "kind");
    const json_t *asked = json_object_get(self->request, "question");
    const muster_method method = method_from(json_object_get(asked, "method"));
    const muster_source roster = file_from(json_object_get(asked, "roster"));
    const muster_start start = {.roster = roster.text, .roster_length = roster.length, .roster_name = roster.name};
    muster_question question = {.check = text_in(asked, "check"),
                                .given = text_in(asked, "given"),
                                .dice = text_in(asked, "dice"),
                                .choices = text_in(asked, "choices"),
                                .seed = whole_in(asked, "seed"),
                                .budget = number_in(asked, "budget"),
                                .progress = report_progress,
                                .method = &method,
                                .start = roster.text ? &start : NULL};
    if (!read_inputs_of(self, asked, &question.input_count) || !read_conversation_of(self, asked)) {
        return MUSTER_NO_MEMORY;
    }
    question.inputs = self->inputs;
    question.conversation = self->conversation;
    if (!strcmp(kind, "sheet")) {
        muster_output output = output_in(MUSTER_HTML);
        return muster_sheet_for(self->rules[RULES], &question, &output, self->problems);
    }
    if (!strcmp(kind, "export")) {
        muster_output output = output_in(MUSTER_JSON);
        return muster_export_foundry(self->rules[RULES], &question, &output, self->problems);
    }
    muster_status ended = find_answer(self, kind, &question, whole_in(asked, "trials"));
    return ended == MUSTER_OK ? write_answer(self) : ended;
}
