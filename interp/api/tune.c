#include "interp/api/question.h"
#include "interp/report/design/diff.h"
#include "lang/base/suggest.h"

#include <string.h>

enum { MOST_SEARCHES = 100 };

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

static status find_reach(const muster_ruleset *rules, const model_rule *chart, key_range *out) {
    problems ignored = {0};
    model *analysed;
    status ended = analyse(&(analysis_request){.earlier = rules->rules, .find_reach = true}, &ignored, &analysed);
    if (ended == STATUS_DONE) {
        *out = analysed->rules.items[chart->index]->table->reach;
        model_free(analysed);
    }
    problems_free(&ignored);
    return ended;
}

/* The search changes its model, and a ruleset never changes. So the question is asked of a copy. */
static status search_chart(const muster_ruleset *rules, const muster_question *question, const char *chart_name,
                           const solving *how, problems *found, tuned *out) {
    muster_ruleset copy = {0};
    open_question asked = {0};
    status ended = api_compile(&(analysis_request){.earlier = rules->rules}, WITHOUT_EXAMPLES, found, &copy);
    ended = ended == STATUS_DONE ? question_open(&copy, question, &asked) : ended;
    if (ended == STATUS_DONE) {
        problems_free(&asked.found); /* Its warnings were given when it was first opened. */
        model *own = asked.extended.code ? asked.extended.rules : copy.rules;
        const model_rule *chart = find_chart(own, asked.cases.kind, chart_name, &asked.found);
        ended = chart ? find_reach(rules, chart, &chart->table->reach) : STATUS_FAULT;
        ended = ended == STATUS_DONE ? tune_chart(own, &asked.cases, question->inputs, chart, how, out) : ended;
    }
    question_release(&asked, found);
    api_ruleset_release(&copy);
    return ended;
}

static status search_once(const muster_ruleset *rules, const muster_question *question, const muster_tuning *goal,
                          problems *found, tuned *out) {
    solving how = question_solving(question, goal->simulation);
    out->trials = how.trials;
    out->seed = how.seed;
    open_question asked;
    status ended = question_open(rules, question, &asked);
    ended = ended == STATUS_DONE ? tune_read_wants(&asked.cases, goal->want ? goal->want : "", out) : ended;
    if (ended == STATUS_DONE) {
        ended = goal->chart ? search_chart(rules, question, goal->chart, &how, &asked.found, out)
                            : tune_inputs(&asked.cases, &how, out);
    }
    question_release(&asked, found);
    return ended;
}

/* Puts the input called `each` last among the words. Unless it was given values, it has all that it can. */
static bool move_to_end(arena *memory, muster_question *question, const char *each) {
    size_t count = 0;
    const char **words = join_ranges(memory, question->inputs, question->input_count, &count);
    const char **moved = arena_array(memory, count + 1, sizeof *moved);
    const char *own = strchr(each, '=') ? each : arena_format(memory, "%s=all", each);
    question->input_count = 0;
    for (size_t i = 0; words && moved && i < count; i++) {
        if (typed_same(words[i], strcspn(words[i], "="), each)) {
            own = words[i];
        } else {
            moved[question->input_count++] = words[i];
        }
    }
    if (moved) {
        moved[question->input_count++] = own;
    }
    question->inputs = moved;
    return words && !memory->failed;
}

/* `first` holds the first search, and the others follow it. */
static status search_each(const muster_ruleset *rules, muster_question question, const muster_tuning *goal,
                          problems *found, tuned *first) {
    open_question all = {0};
    status ended =
        move_to_end(&first->memory, &question, goal->each) ? question_open(rules, &question, &all) : STATUS_NO_MEMORY;
    const sweep_input *each = ended == STATUS_DONE ? &all.cases.inputs.items[all.cases.inputs.count - 1] : NULL;
    if (each && each->values.count > MOST_SEARCHES) {
        problem_error(&all.found, (span){0}, "\"%s\" has %zu values, and there can be a search for at most %d",
                      each->what.name, each->values.count, MOST_SEARCHES);
        problem_advice(&all.found, "give it fewer, with commas between them: %s=A,B", each->what.name);
        ended = STATUS_FAULT;
    }
    tuned *out = first;
    for (size_t i = 0; each && out && ended == STATUS_DONE && i < each->values.count; i++) {
        arena *memory = &out->memory;
        out->each = (setting){arena_string(memory, each->what.name),
                              name_value(memory, &all.cases.vm->values, each->what.type, each->values.items[i]).name};
        const char *word_for_it =
            memory->failed ? NULL : arena_format(memory, "%s=%s", out->each.name, out->each.value);
        ((const char **)question.inputs)[question.input_count - 1] = word_for_it;
        problems own = {0};
        ended = word_for_it && out->each.value ? search_once(rules, &question, goal, &own, out) : STATUS_NO_MEMORY;
        if (ended != STATUS_DONE) {
            problems_move(&all.found, &own);
        }
        problems_free(&own);
        if (i + 1 < each->values.count && !(out = out->next = calloc(1, sizeof *out))) {
            ended = STATUS_NO_MEMORY;
        }
    }
    question_release(&all, found);
    return ended;
}

muster_status muster_tune_with(const muster_ruleset *rules, const muster_question *question, const muster_tuning *goal,
                               muster_problems *found, muster_answer **out) {
    tuned *made = calloc(1, sizeof *made);
    status ended = !made        ? STATUS_NO_MEMORY
                   : goal->each ? search_each(rules, *question, goal, &found->list, made)
                                : search_once(rules, question, goal, &found->list, made);
    return api_answer(&tune_answer, made, ended, found, out);
}

muster_status muster_tune(const muster_ruleset *rules, const muster_question *question, const char *wanted,
                          const char *chart, muster_problems *found, muster_answer **out) {
    return muster_tune_with(rules, question, &(muster_tuning){.want = wanted, .chart = chart}, found, out);
}
