/* Importing, exporting, comparing and tuning, with each allocation failed in turn. */
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"

#include <string.h>

static muster_status import_text(const void *text, muster_problems *found) {
    muster_output output = in_form(MUSTER_TEXT);
    muster_source file = {.name = "t.txt", .text = text, .length = strlen(text)};
    return muster_import_files(&file, 1, &(muster_import_options){.as_scale = true}, &output, found);
}

static void importing(void) {
    static const char *const tables[] = {
        "d4,A,d6,B\n1-4,x,1-6,y\n\nWeight,C\n2,z\n1,w",
        "d66,1-3,4-6\n1-6,a,b",
        "<h1>T</h1><table><tr><td>d2<td>A<td>B<tr><td>1<td rowspan=2>x &amp; y<td>p<tr><td>2<td>q</table><p>+1 Brave",
        "T\n2d6 Green Old\n2-6 Rout Halt\n7+ Halt Hold\n-1 per loss\n\nU (d4)\n1 a 3 c\n2 b 4 d",
        ("- name: A\n  _id: a\n  formula: 1d6 + @m\n  results:\n  - {range: [1, 2], text: x}\n"
         "  - {range: [3, 4], name: A, documentUuid: RollTable.a}\n- name: B\n"),
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        fail_each(tables[i], import_text, tables[i], MUSTER_OK);
    }
}

#define RULES(edge)                                                                                                    \
    "chart fate(bonus: 0..1 = 0) on d4 + bonus {\n 2 or less | \"low\"\n 3+ | \"high\"\n}\n"                           \
    "check both(n: 1..2 = 1, far: flag) = (hits: d2 * n, near: not far and d4 > " edge ")\n"

typedef struct {
    muster_ruleset *before, *after;
    const muster_simulation *simulation;
} rulesets;

static muster_status write_each_form(muster_status ended, muster_answer *answer, muster_form last) {
    for (muster_form form = MUSTER_TEXT; ended == MUSTER_OK && form <= last; form++) {
        muster_output output = in_form(form);
        ended = muster_answer_write(answer, &output);
    }
    muster_answer_free(answer);
    return ended;
}

static muster_status compare(const void *about, muster_problems *found) {
    const rulesets *given = about;
    muster_answer *answer;
    muster_status ended =
        muster_diff_trials(given->before, given->after, &(muster_question){0}, given->simulation, found, &answer);
    return write_each_form(ended, answer, MUSTER_SVG);
}

static muster_status tune_each(const void *about, muster_problems *found) {
    const rulesets *given = about;
    muster_question question = {.check = "both", .inputs = (const char *[]){"n=1..2"}, .input_count = 1};
    muster_tuning goal = {.want = "hits mean=3", .each = "far", .simulation = given->simulation};
    muster_answer *answer;
    muster_status ended = muster_tune_with(given->before, &question, &goal, found, &answer);
    return write_each_form(ended, answer, MUSTER_CSV);
}

static muster_status export_two(const void *rules, muster_problems *found) {
    muster_output output = in_form(MUSTER_JSON);
    muster_status ended = muster_export_foundry(rules, &(muster_question){.check = "fate"}, &output, found);
    return ended == MUSTER_OK ? muster_export_foundry(rules, &(muster_question){.check = "both"}, &output, found)
                              : ended;
}

static muster_ruleset *compiled(const char *text) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules;
    muster_compile(&(muster_source){.text = text, .length = strlen(text)}, found, &rules);
    muster_problems_free(found);
    REQUIRE(rules);
    return rules;
}

static void designing(void) {
    rulesets given = {.before = compiled(RULES("1")), .after = compiled(RULES("2"))};
    const muster_simulation few = {.trials = 20};
    fail_each("export", export_two, given.before, MUSTER_OK);
    fail_each("diff", compare, &given, MUSTER_OK);
    fail_each("tune", tune_each, &given, MUSTER_OK);
    given.simulation = &few;
    fail_each("diff by trials", compare, &given, MUSTER_OK);
    fail_each("tune by trials", tune_each, &given, MUSTER_OK);
    muster_ruleset_free(given.before);
    muster_ruleset_free(given.after);
}

SUITE(TEST(importing), TEST(designing))
