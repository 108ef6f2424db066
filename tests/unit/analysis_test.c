#include "lang/analysis/analyse.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    model *rules;
    problems found;
    status result;
} outcome;

static outcome analyse_request(analysis_request request) {
    outcome done = {0};
    done.result = analyse(&request, &done.found, &done.rules);
    return done;
}

static outcome analyse_text(const char *text) {
    return analyse_request((analysis_request){.name = "test.rules", .text = text, .length = strlen(text)});
}

static void forget(outcome *done) {
    model_free(done->rules);
    problems_free(&done->found);
}

/* Expects the text to pass if `refusal` is NULL, and frees it. */
static void expect_of(buffer *text, const char *refusal) {
    outcome done = analyse_text(buffer_text(text));
    CU_ASSERT_EQUAL(done.result, refusal ? STATUS_FAULT : STATUS_DONE);
    CU_ASSERT(!refusal || (done.found.found.count && strstr(done.found.found.items[0].message, refusal)));
    forget(&done);
    buffer_free(text);
}

static const model_rule *rule_named(const outcome *done, const char *name) {
    REQUIRE(done->rules);
    const model_family *family = model_find_family(done->rules, name);
    REQUIRE(family);
    return family->members.items[0];
}

static void amended_rows_shrink_and_stay_in_order(void) {
    outcome done = analyse_text("chart hits on 2d6 {\n 10+ | 3\n 7-9 | 2\n 6 | 1\n 5 or less | 0\n}\n"
                                "amend hits { 5-7 | 9 }\n");
    const model_table *table = rule_named(&done, "HITS")->table;
    const char *keys[] = {"10+", "8-9", "5-7", "4 or less"};
    REQUIRE(table->rows.count == COUNT_OF(keys));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        CU_ASSERT_STRING_EQUAL(table->rows.items[i].keys[0].text, keys[i]);
        CU_ASSERT_EQUAL(table->rows.items[i].amended, i == 2);
        CU_ASSERT_EQUAL(table->rows.items[i].narrowed, i % 2 == 1);
        CU_ASSERT_EQUAL(table->lookup->arms.items[i].choice, (int)(COUNT_OF(keys) - 1 - i));
    }
    forget(&done);
}

static void throwing_spreads_through_calls_but_not_chances(void) {
    outcome done = analyse_text("check a = b\ncheck b = d6\ncheck c = chance(a > 3)\n");
    CU_ASSERT(rule_named(&done, "a")->throws);
    CU_ASSERT(!rule_named(&done, "c")->throws);
    CU_ASSERT_EQUAL(rule_named(&done, "c")->calls.count, 1);
    forget(&done);
}

typedef struct {
    int last, asked;
    bool only_rules;
    char text[32];
} chain;

/* f0.rules uses f1.rules, and so on to the last. */
static muster_file load_chain(void *user, const char *path) {
    chain *files = user;
    size_t length = strlen(path);
    files->asked++;
    files->only_rules &= length > 6 && !strcmp(path + length - 6, ".rules");
    if (path[0] != 'f') {
        return (muster_file){.failure = path[0] == 'l' ? "permission denied" : NULL};
    }
    int number = (int)strtol(path + 1, NULL, 10);
    snprintf(files->text, sizeof files->text, number < files->last ? "use f%d" : "check deepest = %d", number + 1);
    return (muster_file){.text = files->text, .length = strlen(files->text)};
}

static void files_use_files_to_a_limit(void) {
    for (int extra = 0; extra <= 1; extra++) {
        chain files = {.last = MOST_USE_DEPTH + extra};
        outcome done = analyse_request((analysis_request){.name = "f0", .load = load_chain, .user = &files});
        CU_ASSERT_EQUAL(done.result, extra ? STATUS_FAULT : STATUS_DONE);
        forget(&done);

        buffer text = {0};
        for (int i = 1; i < MOST_FILES + extra; i++) {
            buffer_format(&text, "use \"f%d\"\n", i);
        }
        files.last = 0;
        done = analyse_request((analysis_request){"many.rules", text.bytes, text.length, load_chain, .user = &files});
        REQUIRE(done.found.found.count);
        CU_ASSERT(strstr(done.found.found.items[0].message, extra ? "at most" : "declared twice") != NULL);
        forget(&done);
        buffer_free(&text);
    }
}

static void use_reaches_only_rules_files(void) {
    chain files = {.only_rules = true};
    const char *text = "use \"notes.txt\"\nuse \"../x/../notes\"\nuse locked\n";
    outcome done = analyse_request((analysis_request){"a.rules", text, strlen(text), load_chain, .user = &files});
    CU_ASSERT(files.only_rules && files.asked >= 3);
    REQUIRE(done.found.found.count == 3);
    CU_ASSERT_STRING_EQUAL(done.found.found.items[2].message, "locked.rules cannot be read: permission denied");
    forget(&done);
}

static void extra_texts_are_analysed_without_loading_again(void) {
    chain files = {.last = 2};
    outcome first = analyse_request((analysis_request){.name = "f0", .load = load_chain, .user = &files});
    const model_rule *check = rule_named(&first, "deepest");
    size_t index = check->index;
    int asked = files.asked;
    outcome again = analyse_request((analysis_request){
        .earlier = first.rules, .expression = "deepest / 2", .given = "outcome > 1", .given_check = check});
    forget(&first);
    CU_ASSERT_EQUAL(files.asked, asked);
    CU_ASSERT_EQUAL(rule_named(&again, "deepest")->index, index);
    CU_ASSERT_EQUAL(again.rules->files.count, 3);
    CU_ASSERT_EQUAL(again.rules->expression->result.tag, TYPE_FRACTION);
    CU_ASSERT_EQUAL(again.rules->given->locals.items[0].type.tag, TYPE_NUMBER);
    forget(&again);
}

static void a_given_condition_may_not_throw(void) {
    outcome done = analyse_request((analysis_request){.expression = "d6", .given = "d6 > 3"});
    CU_ASSERT_EQUAL(done.result, STATUS_FAULT);
    forget(&done);
}

static void declarations_have_limits(void) {
    for (int extra = 0; extra <= 1; extra++) {
        buffer text = {0};
        buffer_format(&text, "chart big on d%d {\n", MOST_ROWS + extra);
        for (int i = MOST_ROWS + extra; i > 0; i--) {
            buffer_format(&text, "%d | %d\n", i, i % 7);
        }
        buffer_put(&text, "}\nchart next on big { 0-6 | 1 }\n");
        expect_of(&text, extra ? "rows" : NULL);

        for (int i = 0; i < MOST_KINDS + extra; i++) {
            buffer_format(&text, "unit K%d { }\n", i);
        }
        expect_of(&text, extra ? "kinds of unit" : NULL);

        buffer_put(&text, "event e\n");
        for (int i = 0; i < MOST_HOOKS + extra; i++) {
            buffer_put(&text, "after e { }\n");
        }
        expect_of(&text, extra ? "after blocks" : NULL);

        for (int i = 0; i < MOST_RESULTS + extra; i++) {
            buffer_format(&text, "scale S%d { v%d }\nresult v%d { }\n", i, i, i);
        }
        expect_of(&text, extra ? "results" : NULL);

        buffer_put(&text, "check many(p0: flag");
        for (int i = 1; i < MOST_PARAMETERS + extra; i++) {
            buffer_format(&text, ", p%d: flag", i);
        }
        buffer_put(&text, ") = p0\n");
        expect_of(&text, extra ? "parameters" : NULL);
    }
}

static void long_chains_need_no_deep_stack(void) {
    enum { LINKS = 20000 };
    buffer text = {0};
    buffer_put(&text, "chart top on r0 { any | 1 }\ncheck wide(x: flag) = x");
    for (int i = 0; i < LINKS; i++) {
        buffer_put(&text, " and x");
    }
    for (int i = 0; i < LINKS; i++) {
        buffer_format(&text, "\ncheck r%d = r%d + 1", i, i + 1);
    }
    buffer_format(&text, "\ncheck r%d = if d6 = 1 { r0 } else { 0 }\n", LINKS);
    expect_of(&text, NULL);
}

static void a_field_by_scale_has_a_limit(void) {
    for (int extra = 0; extra <= 1; extra++) {
        buffer text = {0};
        buffer_put(&text, "game { seen(place: Place): flag }\nscale Place { p0");
        for (int i = 1; i < 200 + extra; i++) {
            buffer_format(&text, ", p%d", i);
        }
        buffer_put(&text, " }\n");
        expect_of(&text, extra ? "at most 200 values" : NULL);
    }
}

static void a_saved_game_keeps_rules_that_are_now_refused(void) {
    static const char *const texts[] = {
        "unit Sniper { skill: 0%..100% = 40% }\ncheck hits for Sniper = d100 <= skill\n",
        "chart t on d2 {\n d2 | a | b\n ---|---|--\n 1 | 0 | 0\n 2 | 1 | 2\n}\ncheck both = t.a + t.b\n",
        "check lucky = d6 > 1 or chance(lucky) > 1/2\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        outcome fresh = analyse_text(texts[i]);
        CU_ASSERT_EQUAL(fresh.result, STATUS_FAULT);
        outcome saved =
            analyse_request((analysis_request){.text = texts[i], .length = strlen(texts[i]), .stored = true});
        REQUIRE(saved.result == STATUS_DONE);
        outcome sound = analyse_request((analysis_request){.earlier = saved.rules, .expression = "d6"});
        CU_ASSERT_EQUAL(sound.result, STATUS_DONE);
        outcome typed = analyse_request((analysis_request){.earlier = saved.rules, .expression = "d100 <= 40%"});
        CU_ASSERT_EQUAL(typed.result, STATUS_FAULT);
        forget(&fresh);
        forget(&saved);
        forget(&sound);
        forget(&typed);
    }
}

SUITE(TEST(a_field_by_scale_has_a_limit), TEST(a_saved_game_keeps_rules_that_are_now_refused),
      TEST(amended_rows_shrink_and_stay_in_order), TEST(throwing_spreads_through_calls_but_not_chances),
      TEST(files_use_files_to_a_limit), TEST(use_reaches_only_rules_files),
      TEST(extra_texts_are_analysed_without_loading_again), TEST(a_given_condition_may_not_throw),
      TEST(declarations_have_limits), TEST(long_chains_need_no_deep_stack))
