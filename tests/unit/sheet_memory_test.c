/* Warnings, advice and sheets, with each allocation failed in turn. */
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"

#include <string.h>

static const char rules_text[] =
    "scale Spot { head, body }\n"
    "die Deck { 2 of (a: 1, b: 2), (a: 0, b: 0) }\n"
    "option spot: Spot\n"
    "game { pack: pile of Deck }\n"
    "unit Squad {\n ## Hit points.\n armour(at: Spot): 0..9 = 5 shown\n require armour(head) < 9 \"Too thick\"\n}\n"
    "choice aim among Spot\n"
    "check share = 50%\n"
    "## By {share}:\n## - one\n## 1 | two\n"
    "event hit for Squad (n: 1..3) { armour(aim) -= n }\n"
    "check holds for Squad (n: 0..3 = 0) {\n let r = d6\n if r > 2 { return 10d6 >= 4 }\n return r > 4\n}\n"
    "triggers holds for Squad {\n \"Hit if spot is head\" once on hit\n \"Gone\" when armour(body) = 0\n}\n"
    "result no of holds for Squad { armour(aim) = deal(pack).a }\n"
    "amend holds { remove \"Gone\" }\n";

static muster_status compile_text(const char *text, muster_problems *found, muster_ruleset **out) {
    muster_source source = {.name = "t.rules", .text = text, .length = strlen(text), .warnings = true};
    return muster_compile(&source, found, out);
}

static muster_status check_text(const void *text, muster_problems *found) {
    muster_ruleset *rules;
    muster_status ended = compile_text(text, found, &rules);
    muster_ruleset_free(rules);
    return ended;
}

static void warning_and_advising(void) {
    fail_each("warnings", check_text, rules_text, MUSTER_OK);
    fail_each("advice", check_text, "check a = 2d6r1\namend b { +1 \"C if d }\namend Two words { }", MUSTER_FAULT);
}

static muster_status print_cards(const void *rules, muster_problems *found) {
    static const char roster[] = "name,kind\nAble,Squad\n";
    muster_start start = {.roster = roster, .roster_length = strlen(roster), .roster_name = "army.csv"};
    muster_question question = {.inputs = (const char *[]){"spot=body"}, .input_count = 1, .start = &start};
    muster_output output = in_form(MUSTER_HTML);
    return muster_sheet_for(rules, &question, &output, found);
}

static void printing_cards(void) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules;
    REQUIRE(compile_text(rules_text, found, &rules) == MUSTER_OK);
    fail_each("cards", print_cards, rules, MUSTER_OK);
    muster_ruleset_free(rules);
    muster_problems_free(found);
}

SUITE(TEST(warning_and_advising), TEST(printing_cards))
