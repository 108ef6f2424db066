#include "interp/api/question.h"
#include "interp/report/design/diff.h"
#include "lang/base/suggest.h"

static void write_tune(const void *found, report *out) {
    report_tuned(found, out);
}

static void free_tune(void *found) {
    tuned_free(found);
}

static const answer_kind tune_answer = {USUAL_FORMS, write_tune, free_tune};

static const model_rule *find_chart(const model *rules, const model_kind *taker, const char *typed, problems *found) {
    const model_kind *kind;
    const model_family *family = find_named_rule(rules, typed, &kind);
    const model_rule *chart = family ? family_version(family, kind ? kind : taker) : NULL;
    chart = family && !chart ? family->members.items[0] : chart;
    if (chart && chart->table) {
        return chart;
    }
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < rules->rules.count; i++) {
        if (rules->rules.items[i]->table && rules->rules.items[i]->family) {
            suggest_offer(&guess, rules->rules.items[i]->name);
        }
    }
    problem_error(found, (span){0}, "there is no chart or table called \"%s\"", typed);
    if (guess.nearest) {
        problem_advice(found, "--chart %s", guess.nearest);
    }
    return NULL;
}

/* The search changes its model, and a ruleset never changes. So the question is opened again on a copy. */
static status reopen_on_a_copy(const muster_ruleset *rules, const muster_question *question, open_question *asked) {
    if (asked->extended.code) {
        return STATUS_DONE;
    }
    status ended =
        api_compile(&(analysis_request){.earlier = rules->rules}, WITHOUT_EXAMPLES, &asked->found, &asked->extended);
    if (ended != STATUS_DONE) {
        return ended;
    }
    const model *copy = asked->extended.rules;
    sweep again = {.rule = copy->rules.items[asked->cases.rule->index],
                   .kind = asked->cases.kind ? copy->kinds.items[asked->cases.kind->index] : NULL};
    sweep_close(&asked->cases);
    asked->cases = again;
    return sweep_open(&asked->cases, asked->extended.code, question->inputs, question->input_count, &asked->found);
}

/* Only an analysis with warnings works out all that a key can come to. */
static status find_reach(const muster_ruleset *rules, const model_rule *chart, key_range *out) {
    problems ignored = {0};
    model *forecast;
    status ended = analyse(&(analysis_request){.earlier = rules->rules, .warnings = true}, &ignored, &forecast);
    if (ended == STATUS_DONE) {
        *out = forecast->rules.items[chart->index]->table->reach;
        model_free(forecast);
    }
    problems_free(&ignored);
    return ended;
}

static status run_search(const muster_ruleset *rules, const muster_question *question, const char *chart_name,
                         open_question *asked, tuned *out) {
    odds_options options = {.budget = question->budget, .progress = question->progress, .user = question->user};
    if (!chart_name) {
        return tune_inputs(&asked->cases, options, out);
    }
    status ended = reopen_on_a_copy(rules, question, asked);
    if (ended != STATUS_DONE) {
        return ended;
    }
    const model_rule *chart = find_chart(asked->extended.rules, asked->cases.kind, chart_name, &asked->found);
    ended = chart ? find_reach(rules, chart, &chart->table->reach) : STATUS_FAULT;
    return ended == STATUS_DONE
               ? tune_chart(asked->extended.rules, &asked->cases, question->inputs, chart, options, out)
               : ended;
}

muster_status muster_tune(const muster_ruleset *rules, const muster_question *question, const char *wanted,
                          const char *chart, muster_problems *found, muster_answer **out) {
    open_question asked;
    tuned *made = calloc(1, sizeof *made);
    status ended = question_open(rules, question, &asked);
    ended = made ? ended : STATUS_NO_MEMORY;
    ended = ended == STATUS_DONE ? tune_read_wants(&asked.cases, wanted ? wanted : "", made) : ended;
    ended = ended == STATUS_DONE ? run_search(rules, question, chart, &asked, made) : ended;
    question_close(&asked, found);
    return api_answer(&tune_answer, made, ended, found, out);
}
