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

static status diff_one_check(const muster_ruleset *const rules[SIDES], const muster_question *question,
                             muster_problems *found, difference *out) {
    odds_options options = {.budget = question->budget, .progress = question->progress, .user = question->user};
    open_question asked[SIDES];
    sweep *const cases[SIDES] = {&asked[BEFORE].cases, &asked[AFTER].cases};
    status ended = open_both(rules, question, asked);
    if (ended == STATUS_DONE) {
        out->given = question->given ? diff_text(out, question->given) : NULL;
        ended = (question->input_count ? diff_sweeps : diff_search)(cases, options, out);
    }
    question_close(&asked[BEFORE], found);
    question_close(&asked[AFTER], found);
    return ended;
}

static status find_difference(const muster_ruleset *const rules[SIDES], const muster_question *question,
                              muster_problems *found, difference *out) {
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
        return diff_one_check(rules, question, found, out);
    }
    if (question->input_count || (question->given && *question->given)) {
        problem_error(&found->list, (span){0}, "inputs and a condition belong to one check, and none is named");
        problem_advice(&found->list, "put the check's name after the two rulesets");
        return STATUS_FAULT;
    }
    const program *const code[SIDES] = {rules[BEFORE]->code, rules[AFTER]->code};
    return diff_every_check(
        code, parts, (odds_options){.budget = question->budget, .progress = question->progress, .user = question->user},
        out);
}

muster_status muster_diff(const muster_ruleset *base, const muster_ruleset *changed, const muster_question *question,
                          muster_problems *found, muster_answer **out) {
    difference *made = calloc(1, sizeof *made);
    status ended = made ? find_difference((const muster_ruleset *const[]){base, changed}, question, found, made)
                        : STATUS_NO_MEMORY;
    if (ended == STATUS_DONE) {
        diff_finish(made);
        ended = made->memory.failed ? STATUS_NO_MEMORY : ended;
    }
    return api_answer(&diff_answer, made, ended, found, out);
}
