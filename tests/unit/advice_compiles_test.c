/* Does as each message about a name or a type says, and sees that the rules then pass. */
#include "lang/analysis/analyse.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static const char base[] = "scale Quality { raw, veteran \"Old hands\" }\n"
                           "scale Reaction { hold, rout }\n"
                           "die Pack { 2 of hold, rout }\n"
                           "game { pack: pile of Pack }\n"
                           "unit Squad {\n"
                           "  figures: 1..20 = 10\n  lost: 0..20\n  quality: Quality\n  colours: flag\n"
                           "  skill: 0%..100%\n  foe: Squad\n  ammo(kind: Quality): 0..9\n"
                           "}\n"
                           "chart failure \"Failed check\" on d6 {\n  1-3 | hold\n  4-6 | rout\n}\n"
                           "check volley = (hits: d6, pins: 1)\n"
                           "check needs(score: 2..6) = d6 >= score\n"
                           "event shot for Squad\n";

/* The advice's text, from after `from` to before `to`, takes the place of `mistake`; or, without one, is a new line. */
typedef struct {
    const char *line, *mistake, *from, *to;
} trial;

static status analyse_line(const char *line, problems *found) {
    buffer text = {0};
    buffer_format(&text, "use base\n%s\n", line);
    const bundled_file files[] = {{"base", "base.rules", base, sizeof base - 1}, {0}};
    model *rules = NULL;
    status result = analyse(&(analysis_request){.text = buffer_text(&text), .length = text.length, .bundled = files},
                            found, &rules);
    model_free(rules);
    buffer_free(&text);
    return result;
}

static void follow_advice(trial wrong) {
    problems found = {0};
    CU_ASSERT_EQUAL(analyse_line(wrong.line, &found), STATUS_FAULT);
    CU_ASSERT_EQUAL(found.errors, 1);
    const char *advice = found.found.count ? found.found.items[0].advice : NULL;
    const char *start = advice ? strstr(advice, wrong.from) : NULL;
    start = start ? start + strlen(wrong.from) : "";
    const char *end = wrong.to ? strstr(start, wrong.to) : NULL;
    int length = (int)(end ? (size_t)(end - start) : strlen(start));
    const char *at = wrong.mistake ? strstr(wrong.line, wrong.mistake) : wrong.line + strlen(wrong.line);
    REQUIRE(at);
    buffer mended = {0};
    buffer_format(&mended, "%.*s%s%.*s%s", (int)(at - wrong.line), wrong.line, wrong.mistake ? "" : "\n", length, start,
                  wrong.mistake ? at + strlen(wrong.mistake) : "");
    problems after = {0};
    bool passes = length && analyse_line(buffer_text(&mended), &after) == STATUS_DONE;
    if (!passes) {
        printf("%s\n  was advised: %s\n  and became: %s\n", wrong.line, advice ? advice : "nothing",
               buffer_text(&mended));
    }
    CU_ASSERT(passes);
    problems_free(&found);
    problems_free(&after);
    buffer_free(&mended);
}

static void a_line_that_is_offered_compiles(void) {
    static const char *const lines[] = {
        "modifiers m for Squad { +2 \"Veterans\" if veteran }",
        "check c(state: Reaction) = if rout { 1 } else { 2 }",
        "check c for Squad = if colours = 1 { 1 } else { 2 }",
        "check c for Squad = if colours is \"yes\" { 1 } else { 2 }",
        "check c for Squad = colours != \"False\"",
        "check c for Squad = quality is \"Old hands\"",
        "check c for Squad = quality = raw or veteran",
        "check c for Squad = lost >= 50%",
        "check c for Squad = d100 <= skill",
        "check c for Squad = d100 + 5 <= skill - 10%",
        "check c for Squad = skill > 50",
        "check c for Squad = floor(lost / 2)",
        "check c for Squad = d100 in 1..skill",
        "scenario s { return Squad(ammo(raw): 2).lost }",
        "check c = 3d6.count(6)",
        "check c(shots: 1..9) = shotsd6",
        "check c for Squad = figuresD10",
        "choice c \"How many?\" among number",
        "check c = d100 <= 35%",
        "check c = 2d6 is 7 or more",
        "check c = d6 >= 4 and 5",
        "check c = max(2d6)",
        "check c = highest(d6, d8)",
        "check c = true",
        "check c = d6x",
        "amend Failed check { 3 | rout }",
        "amend \"Failed check\" { 3 | rout }",
        "amend Failed_check { 3 | rout }",
        "amend failure { 3 | \"Rout\" }",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        follow_advice((trial){lines[i], lines[i], "write this line as: ", NULL});
    }
}

static void a_piece_that_is_offered_compiles(void) {
    static const trial trials[] = {
        {"amend failure { 3 | shaken }", NULL, "line of its own: ", NULL},
        {"check c for Squad = quality is elite", NULL, "line of its own: ", NULL},
        {"check c for Squad = (lost / 2)d6", "lost / 2", "write ", ", "},
        {"check c for Squad = 1 + colours", "colours", "write ", "."},
        {"check c for Squad = if lost { 1 } else { 2 }", "lost", "as in ", "."},
        {"check c for Squad = if quality { 1 } else { 2 }", "quality", "as in ", "."},
        {"check c for Squad = if foe { 1 } else { 2 }", "foe", "as in ", "."},
        {"check c for Squad = colours > 0", "colours > 0", "write just ", ","},
        {"check c for Squad = lost is veteran", "lost is veteran", "value with ", "."},
        {"check c for Squad = quality = 2", "2", "such as ", "."},
        {"check c for Squad = ammo + 1", "ammo", "write ", "."},
        {"check c = if pack { 1 } else { 2 }", "pack", "as in ", "."},
        {"check c = pack > 2", "pack", "write ", ","},
        {"check c = deal(pack)", "deal(pack)", "write ", ","},
        {"check c = roll(Pack, 3) + 1", "roll(Pack, 3)", "as in ", "."},
        {"check c = roll(needs(4), 3)", "roll(needs(4), 3)", "as in ", NULL},
        {"check c = rout in pack", "rout in pack", "cards, ", "."},
        {"check c { let v = volley\n v.hits -= d2 + 1\n return v }", "v.hits -= d2 + 1", "as in ", NULL},
        {"event e { let card = pack.top }", "pack.top", "out with ", "."},
        {"event e { pack.shuffle }", "pack.shuffle", "write: ", NULL},
        {"check c = pack.total", "pack.total", "as in ", "."},
        {"check c { let v = volley\n return pins }", "return pins }", "line as: ", NULL},
        {"check c = pack is empty", "pack is empty", "as in: ", NULL},
        {"event e { shuffle(pack) }", "shuffle(pack)", "write: ", NULL},
        {"game { hand: Pack }\nevent e { deal(hand) }", "Pack", "write \"", "\""},
        {"check c = volley.hit", "volley.hit", "write ", NULL},
        {"check c = volley * 2", "volley", "as in ", NULL},
        {"check c = volley + (hits: 1)", "(hits: 1)", "as in ", "."},
        {"check c = needs(score = 3)", "score = 3", "write ", NULL},
        {"check c = d6 is 1-2", "is 1-2", "with \"", "\""},
        {"check c = count(d6 > 3)", "count(d6 > 3)", "as in ", "."},
        {"choice c \"How many?\" among 0..3 usually 5", "usually 5", "write \"", "\""},
        {"event e for Squad { take shot }", "take shot", "write \"", "\""},
        {"game { gale: boolean }", "boolean", "write ", "."},
        {"game { gale: Wind }", NULL, "as in: ", NULL},
        {"game { range: 9..1 }", "9..1", "write ", NULL},
        {"check c for Gun = 1", NULL, "with: ", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        follow_advice(trials[i]);
    }
}

SUITE(TEST(a_line_that_is_offered_compiles), TEST(a_piece_that_is_offered_compiles))
