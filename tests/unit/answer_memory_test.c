/* The newer kinds of answer in every form, with each allocation failed in turn. */
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"

#include <string.h>

static const char rules_text[] =
    "scale Side { red, blue }\ndie Pack { 2 of red, blue }\ngame { lost: 0..3 = 0 }\n"
    "check volley(shots: 1..3 = 2, far: flag) ref \"4.1\" = (hits: d2 * shots, side: if far { red } else { blue })\n"
    "check share(a: 0..2 = 1, b: 0..2 = 1) = d2 * b / a\n"
    "scenario fight {\n for t in 1..2 {\n lost += d2 - 1\n end turn\n }\n return lost\n}\n";

typedef struct {
    const char *check, *inputs[2];
    muster_method method;
    bool simulated;
    const muster_ruleset *rules;
} request;

static muster_ruleset *compiled(void) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules;
    muster_compile(&(muster_source){.text = rules_text, .length = strlen(rules_text)}, found, &rules);
    muster_problems_free(found);
    REQUIRE(rules);
    return rules;
}

static muster_status ask(const void *about, muster_problems *found) {
    const request *asked = about;
    muster_question question = {.check = asked->check, .inputs = asked->inputs, .method = &asked->method};
    question.input_count = (asked->inputs[0] != NULL) + (asked->inputs[1] != NULL);
    muster_answer *answer;
    muster_status ended =
        asked->simulated ? muster_simulate(asked->rules, &question, &(muster_simulation){.trials = 50}, found, &answer)
                         : muster_odds(asked->rules, &question, found, &answer);
    for (muster_form form = MUSTER_TEXT; ended == MUSTER_OK && form <= MUSTER_SVG; form++) {
        muster_output output = in_form(form);
        ended = muster_answer_write(answer, &output);
    }
    muster_answer_free(answer);
    return ended;
}

static void questions(void) {
    request requests[] = {
        {.check = "volley"},
        {.check = "volley", .simulated = true},
        {.check = "share", .inputs = {"a=0 to 1", "b=1,2"}, .method = {.keep_going = true}},
        {.check = "share", .inputs = {"b=2"}, .method = {.versus = "d3"}},
        {.check = "share", .method = {.versus = "a=2"}},
        {.check = "share", .method = {.vary = true}},
        {.check = "fight", .method = {.each_turn = "(lost: lost, left: 3 - lost)"}},
    };
    muster_ruleset *rules = compiled();
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        requests[i].rules = rules;
        fail_each(requests[i].check, ask, &requests[i], MUSTER_OK);
    }
    muster_ruleset_free(rules);
}

static muster_status show(const void *rules, muster_problems *found) {
    muster_status ended = MUSTER_OK;
    for (muster_form form = MUSTER_TEXT; ended == MUSTER_OK && form <= MUSTER_CSV; form++) {
        muster_output output = in_form(form);
        ended = muster_show(rules, "4.1", MUSTER_SUMMARY, &output, found);
        ended = ended == MUSTER_OK ? muster_show(rules, NULL, MUSTER_SUMMARY, &output, found) : ended;
    }
    return ended;
}

static void sections_and_dice(void) {
    muster_ruleset *rules = compiled();
    fail_each("show", show, rules, MUSTER_OK);
    muster_ruleset_free(rules);
}

SUITE(TEST(questions), TEST(sections_and_dice))
