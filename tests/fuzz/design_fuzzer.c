/* A rules file, through diff, tune and export. Rules never differ from themselves, and an export can be imported. */
#include "tests/fuzz/probe.h"

#include <string.h>

static const muster_simulation FEW_TRIALS = {.trials = 24, .threads = 1};

static muster_ruleset *compiled(const char *text, size_t length, muster_problems *found) {
    muster_ruleset *rules;
    inspect_status(
        muster_compile(&(muster_source){.name = "fuzzed.rules", .text = text, .length = length}, found, &rules), found);
    return rules;
}

static void diff_with_itself(const muster_ruleset *rules, muster_question question, muster_problems *found) {
    muster_answer *answer;
    buffer text = {0};
    muster_output output = output_into(&text, MUSTER_JSON);
    if (inspect_status(muster_diff(rules, rules, &question, found, &answer), found)) {
        muster_answer_write(answer, &output);
    }
    if (strstr(buffer_text(&text), "\"differs\": true") || strstr(buffer_text(&text), "\"differs\":true")) {
        broken("rules do not differ from themselves", buffer_text(&text));
    }
    buffer_free(&text);
    muster_answer_free(answer);
}

/* The house rule has another digit in place of the first that follows the middle of the file. */
static void diff_with_house_rule(const muster_ruleset *rules, const uint8_t *data, size_t size,
                                 muster_question question, muster_problems *found) {
    buffer text = {0};
    buffer_add(&text, (const char *)data, size);
    char *digit = strpbrk(buffer_text(&text) + size / 2, "012345678");
    muster_ruleset *changed = digit && ++*digit ? compiled(text.bytes, size, found) : NULL;
    if (changed) {
        muster_answer *answer;
        question.check = size % 2 ? question.check : NULL;
        inspect_status(muster_diff(rules, changed, &question, found, &answer), found);
        inspect_answer(answer);
        inspect_status(muster_diff_trials(rules, changed, &question, &FEW_TRIALS, found, &answer), found);
        inspect_answer(answer);
    }
    muster_ruleset_free(changed);
    buffer_free(&text);
}

/* It wants an even chance of the first outcome, by moving the check's rows or by sweeping its inputs. */
static void tune(const muster_ruleset *rules, muster_question question, size_t size, muster_problems *found) {
    muster_answer *answer;
    arena memory = {0};
    inspect_status(muster_odds(rules, &question, found, &answer), found);
    const char *first = answer && muster_outcome_count(answer, 0) ? muster_outcome_at(answer, 0, 0).value : "mean";
    muster_tuning tuning = {.want = arena_format(&memory, "%s=1/2", first), .chart = question.check};
    muster_answer_free(answer);
    tuning.simulation = size % 3 ? NULL : &FEW_TRIALS;
    const char *sweep = NULL;
    for (size_t i = 0; size % 2 && i < rules->rules->rules.count; i++) {
        const model_rule *rule = rules->rules->rules.items[i];
        if (rule->parameter_count && !strcmp(rule->name, question.check)) {
            tuning.each = rule->locals.items[0].name;
            sweep = arena_format(&memory, "%s=all", rule->locals.items[rule->parameter_count - 1].name);
            tuning.chart = rule->parameter_count > 1 ? NULL : tuning.chart;
        }
    }
    question.inputs = &sweep;
    question.input_count = sweep != NULL;
    inspect_status(muster_tune_with(rules, &question, &tuning, found, &answer), found);
    inspect_answer(answer);
    arena_free(&memory);
}

static void export_and_import(const muster_ruleset *rules, muster_question question, muster_problems *found) {
    buffer table = {0};
    buffer again = {0};
    muster_output to_table = output_into(&table, MUSTER_JSON);
    muster_output to_again = output_into(&again, MUSTER_TEXT);
    if (inspect_status(muster_export_foundry(rules, &question, &to_table, found), found) &&
        !inspect_status(muster_import("table.json", table.bytes, table.length, NULL, &to_again, found), found)) {
        broken("an export can be imported", buffer_text(&table));
    }
    buffer_free(&table);
    buffer_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules = compiled((const char *)data, size, found);
    if (rules && rules->check_names.count) {
        int reports[4] = {0};
        muster_question question = {.check = muster_check_name(rules, size % rules->check_names.count),
                                    .progress = keep_going};
        question.user = &reports[0];
        diff_with_itself(rules, question, found);
        question.user = &reports[1];
        diff_with_house_rule(rules, data, size, question, found);
        question.user = &reports[2];
        tune(rules, question, size, found);
        question.user = &reports[3];
        export_and_import(rules, question, found);
    }
    muster_ruleset_free(rules);
    muster_problems_free(found);
    return 0;
}
