/* What a program can read without parsing JSON: a case's figures, and a file's text. */
#include "interp/muster.h"
#include "lang/base/buffer.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

static const char rules_text[] = "check share(n: 0..1 = 1) = d2 / n\n"
                                 "check stuck {\n if d4 = 1 { while yes { } }\n return 1\n}\n";

/* With no trials it is exact. NULL if it fails. */
static muster_answer *ask(muster_question question, uint64_t trials) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules;
    muster_answer *answer;
    REQUIRE(muster_compile(&(muster_source){.text = rules_text, .length = strlen(rules_text)}, found, &rules) ==
            MUSTER_OK);
    if (trials) {
        muster_simulate(rules, &question, &(muster_simulation){.trials = trials}, found, &answer);
    } else {
        muster_odds(rules, &question, found, &answer);
    }
    muster_ruleset_free(rules);
    muster_problems_free(found);
    return answer;
}

static muster_case first_case(const char *check, uint64_t trials) {
    muster_answer *answer = ask((muster_question){.check = check}, trials);
    REQUIRE(answer);
    muster_case figures = muster_case_at(answer, 0);
    CU_ASSERT_FALSE(muster_case_at(answer, 1).has_mean);
    muster_answer_free(answer);
    return figures;
}

static void exact_figures(void) {
    muster_case die = first_case("d6", 0);
    CU_ASSERT(die.has_mean && die.has_sd && die.mean == 3.5 && die.mean_interval.low == 3.5 && die.left_over == 0);
    CU_ASSERT_DOUBLE_EQUAL(die.sd, sqrt(35.0 / 12), 1e-12);
    muster_case stuck = first_case("stuck", 0);
    CU_ASSERT(!stuck.has_mean && stuck.never_ends == 0.25);
    muster_case exploding = first_case("d6!", 0);
    CU_ASSERT(exploding.left_over > 0 && exploding.left_over <= 1e-6);
}

static void simulated_intervals(void) {
    muster_case die = first_case("d6", 10000);
    CU_ASSERT_EQUAL(die.trials, 10000);
    CU_ASSERT_DOUBLE_EQUAL(die.mean_interval.high - die.mean_interval.low, 2 * 1.96 * sqrt(35.0 / 12) / 100, 2e-3);
    muster_answer *answer = ask((muster_question){.check = "d1"}, 100);
    REQUIRE(answer);
    CU_ASSERT_DOUBLE_EQUAL(muster_outcome_interval(answer, 0, 0).low, 100 / (100 + 1.96 * 1.96), 1e-5);
    CU_ASSERT_EQUAL(muster_outcome_interval(answer, 0, 1).high, 0);
    muster_answer_free(answer);
}

static void a_sweep_goes_on_past_a_failure_only_if_asked(void) {
    muster_question question = {.check = "share", .inputs = (const char *[]){"n=all"}, .input_count = 1};
    CU_ASSERT_PTR_NULL(ask(question, 0));
    question.method = &(muster_method){.keep_going = true};
    muster_answer *answer = ask(question, 0);
    REQUIRE(answer && muster_case_at(answer, 0).failure);
    CU_ASSERT_PTR_NOT_NULL(strstr(muster_case_at(answer, 0).failure, "zero"));
    CU_ASSERT(muster_outcome_count(answer, 0) == 0 && muster_case_at(answer, 1).mean == 1.5);
    muster_answer_free(answer);
}

static void methods_that_conflict_are_refused(void) {
    const muster_method methods[] = {{.exact = true, .within = 0.1}, {.within = 2}, {.vary = true, .versus = "d6"}};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        CU_ASSERT_PTR_NULL(ask((muster_question){.check = "share", .method = &methods[i]}, 0));
    }
}

static void bytes_are_decoded_as_a_file_is(void) {
    buffer text = {0};
    muster_problems *found = muster_problems_new();
    muster_output output = {.write = write_to_buffer, .user = &text};
    CU_ASSERT_EQUAL(muster_decode("a", "\xC9lite\r\n", 7, &output, found), MUSTER_OK);
    CU_ASSERT_STRING_EQUAL(buffer_text(&text), "Élite\n");
    buffer_free(&text);
    muster_problems_free(found);
}

SUITE(TEST(bytes_are_decoded_as_a_file_is), TEST(exact_figures), TEST(simulated_intervals),
      TEST(a_sweep_goes_on_past_a_failure_only_if_asked), TEST(methods_that_conflict_are_refused))
