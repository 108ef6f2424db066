#include "interp/report/design/diff.h"
#include "interp/api/question.h"
#include "interp/report/show/summary.h"

#include <string.h>

static void write_diff(const void *found, report *out) {
    report_difference(found, out);
}

static void free_diff(void *found) {
    diff_free(found);
}

static const answer_kind diff_answer = {USUAL_FORMS | FORM_BIT(MUSTER_SVG), write_diff, free_diff};

static void discard_question(open_question *asked) {
    muster_problems ignored = {0};
    question_close(asked, &ignored);
    problems_free(&ignored.list);
}

/* Leaves out the inputs that only the other rules have, such as a house rule's new flag. */
static status open_with_own_inputs(const muster_ruleset *rules, muster_question question, open_question *out) {
    const char *const *words = question.inputs;
    size_t count = question.input_count;
    question.input_count = 0;
    status ended = question_open(rules, &question, out);
    if (ended != STATUS_DONE) {
        return ended;
    }
    arena memory = {0};
    input_list offered = {0};
    const char **own = arena_array(&memory, count + 1, sizeof *own);
    bool listed =
        own && inputs_of_question(&memory, out->cases.vm->code->rules, out->cases.rule, out->cases.kind, &offered);
    for (size_t i = 0; listed && i < count; i++) {
        if (input_find(&offered, words[i], strcspn(words[i], "="), "", NULL)) {
            own[question.input_count++] = words[i];
        }
    }
    question.inputs = own;
    if (listed) {
        discard_question(out);
        ended = question_open(rules, &question, out);
    }
    arena_free(&memory);
    return listed ? ended : STATUS_NO_MEMORY;
}

/* One ruleset must take all the inputs. If neither does, the complaint is that of the rules after. */
static status open_both(const muster_ruleset *const rules[SIDES], const muster_question *question,
                        open_question asked[SIDES]) {
    status ended[SIDES];
    for (diff_side side = BEFORE; side < SIDES; side++) {
        ended[side] = question_open(rules[side], question, &asked[side]);
    }
    diff_side lacking = ended[BEFORE] == STATUS_DONE ? AFTER : BEFORE;
    if (ended[lacking] != STATUS_FAULT) {
        return ended[lacking] == STATUS_DONE ? ended[!lacking] : ended[lacking];
    }
    discard_question(&asked[lacking]);
    return ended[!lacking] == STATUS_DONE ? open_with_own_inputs(rules[lacking], *question, &asked[lacking])
                                          : ended[!lacking];
}

/* A simulation is too slow to search with, so it is made at the defaults. `label` may be NULL. */
static status diff_one_check(const muster_ruleset *const rules[SIDES], const muster_question *question,
                             const solving *how, const char *label, muster_problems *found, difference *out) {
    open_question asked[SIDES];
    sweep *const cases[SIDES] = {&asked[BEFORE].cases, &asked[AFTER].cases};
    status ended = open_both(rules, question, asked);
    if (ended == STATUS_DONE) {
        cases[AFTER]->name = label ? question->check : cases[AFTER]->name;
        cases[AFTER]->label = label ? label : cases[AFTER]->label;
        out->given = question->given ? diff_text(out, question->given) : NULL;
        ended =
            question->input_count || how->trials ? diff_sweeps(cases, how, out) : diff_search(cases, how->odds, out);
    }
    question_close(&asked[BEFORE], found);
    question_close(&asked[AFTER], found);
    return ended;
}

/* One check that cannot be answered does not hide the others. */
static status diff_every_check(const muster_ruleset *const rules[SIDES], muster_question question, const solving *how,
                               const changed_parts parts[SIDES], difference *out) {
    setting_list reached = {0};
    const program *const code[SIDES] = {rules[BEFORE]->code, rules[AFTER]->code};
    status ended = diff_reach(code, parts, &out->memory, &reached) ? STATUS_DONE : STATUS_NO_MEMORY;
    for (size_t i = 0; ended == STATUS_DONE && i < reached.count; i++) {
        muster_problems own = {0};
        question.check = reached.items[i].name;
        ended = diff_one_check(rules, &question, how, reached.items[i].value, &own, out);
        if (ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET) {
            comparison made = {.name = question.check, .label = reached.items[i].value, .chosen = INPUTS_USUAL};
            made.ranking = -1;
            made.too_large = ended == STATUS_OVER_BUDGET;
            for (size_t at = own.list.found.count; at--;) {
                const problem *said = &own.list.found.items[at];
                made.obstacle = said->level == SEVERITY_ERROR ? diff_text(out, said->message) : made.obstacle;
            }
            ended = made.obstacle && diff_add(out, made) ? STATUS_DONE : STATUS_NO_MEMORY;
        }
        problems_free(&own.list);
    }
    return ended;
}

static status find_difference(const muster_ruleset *const rules[SIDES], const muster_question *question,
                              const solving *how, muster_problems *found, difference *out) {
    const model *const models[SIDES] = {rules[BEFORE]->rules, rules[AFTER]->rules};
    changed_parts parts[SIDES];
    bool same_title = !strcmp(model_title(models[BEFORE]), model_title(models[AFTER]));
    for (diff_side side = BEFORE; side < SIDES; side++) {
        bool by_name = same_title && models[side]->files.count;
        out->titles[side] =
            diff_text(out, by_name ? models[side]->files.items[0]->source.name : model_title(models[side]));
    }
    if (!diff_rows(models, out, parts)) {
        return STATUS_NO_MEMORY;
    }
    if (question->check && *question->check) {
        return diff_one_check(rules, question, how, NULL, found, out);
    }
    if (question->input_count || (question->given && *question->given)) {
        problem_error(&found->list, (span){0}, "inputs and a condition belong to one check, and none is named");
        problem_advice(&found->list, "put the check's name after the two rulesets");
        return STATUS_FAULT;
    }
    return diff_every_check(rules, *question, how, parts, out);
}

muster_status muster_diff_trials(const muster_ruleset *base, const muster_ruleset *changed,
                                 const muster_question *question, const muster_simulation *simulation,
                                 muster_problems *found, muster_answer **out) {
    const muster_ruleset *const rules[SIDES] = {base, changed};
    solving how = question_solving(question, simulation);
    difference *made = calloc(1, sizeof *made);
    status ended = made ? find_difference(rules, question, &how, found, made) : STATUS_NO_MEMORY;
    if (ended == STATUS_DONE) {
        made->seed = how.seed;
        diff_finish(made);
        ended = made->memory.failed ? STATUS_NO_MEMORY : ended;
    }
    return api_answer(&diff_answer, made, ended, found, out);
}

muster_status muster_diff(const muster_ruleset *base, const muster_ruleset *changed, const muster_question *question,
                          muster_problems *found, muster_answer **out) {
    return muster_diff_trials(base, changed, question, NULL, found, out);
}
