/* The table of types: what is written can be typed and loaded again, and what is damaged is refused. */
#include "lang/analysis/analyse.h"
#include "tests/support/suite.h"

#include <string.h>

static const char text[] =
    "scale Card { nightfall, red, blue \"Sky blue\", none }\n"
    "scale Suit { cups, swords }\n"
    "die Pack { 3 of blue, nightfall, red }\n"
    "die Blanks { none }\n"
    "die Points { 5, -1 }\n"
    "die Tarot { (suit: swords, rank: 1), (suit: cups, rank: 10), (suit: cups, rank: 1) }\n"
    "die Orders { (words: \"Halt, then fire\", share: 1/2), (words: \"Halt\", share: 1) }\n"
    "unit Squad { }\n"
    "game {\n"
    "  count: -9..99\n  share: 0%..100%\n  night: flag\n  card: Card\n  note: text\n  foe: Squad\n"
    "  pack: pile of Pack\n  blanks: pile of Blanks\n  points: pile of Points\n"
    "  tarot: pile of Tarot\n  orders: pile of Orders\n"
    "}\n"
    "check volley = (hits: 2, all_down: no, share: 25%)\n";

static model *load_rules(void) {
    problems found = {0};
    model *rules = NULL;
    REQUIRE(analyse(&(analysis_request){.text = text, .length = strlen(text)}, &found, &rules) == STATUS_DONE);
    problems_free(&found);
    return rules;
}

static void expect_written(model *rules, model_type type, word value, value_style style, const char *expected) {
    buffer written = {0};
    value_write_as(&rules->values, type, value, style, &written);
    CU_ASSERT_STRING_EQUAL(buffer_text(&written), expected);
    buffer_free(&written);
}

static void expect_saved(model *rules, model_type type, word value, const char *saved) {
    word loaded = -1;
    expect_written(rules, type, value, AS_SAVED, saved);
    CU_ASSERT_EQUAL(value_load(&rules->values, type, saved, strlen(saved), &loaded), STATUS_DONE);
    CU_ASSERT_EQUAL(loaded, value);
}

static void what_is_typed_is_written_and_saved(void) {
    static const char *const rows[][5] = {
        /* field, typed, and then written as typed, as a label and as saved */
        {"count", " -7.0 ", "-7", "-7", "-7"},
        {"share", "1/4", "25%", "25%", "1/4"},
        {"night", "X", "yes", "Yes", "yes"},
        {"card", "sky-blue", "blue", "Sky blue", "blue"},
        {"note", "a\tb\\c", "a\tb\\c", "a\tb\\c", "a\\tb\\\\c"},
        {"pack", "red, 2 OF Blue;red", "2 of blue, 2 of red", "2 of Sky blue, 2 of Red", "2 of blue, 2 of red"},
        {"pack", "", "none", "none", "none"},
        {"points", "None", "none", "none", "none"},
        {"points", "-1 + 2 of 5", "2 of 5, -1", "2 of 5, -1", "2 of 5, -1"},
        {"blanks", "1 of none", "1 of none", "1 of None", "1 of none"},
        {"blanks", "none", "none", "none", "none"},
        {"tarot", "cups/1, cups/10", "cups/10, cups/1", "cups/10, cups/1", "cups/10, cups/1"},
    };
    model *rules = load_rules();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        model_type type = model_find_field(rules, NULL, rows[i][0])->type;
        problems found = {0};
        word value = -1;
        REQUIRE(value_parse(&(value_reader){&rules->values, .found = &found}, rows[i][0], type, rows[i][1], &value) ==
                STATUS_DONE);
        expect_written(rules, type, value, AS_TYPED, rows[i][2]);
        expect_written(rules, type, value, AS_LABEL, rows[i][3]);
        expect_saved(rules, type, value, rows[i][4]);
    }
    const model_field *orders = model_find_field(rules, NULL, "orders");
    expect_saved(rules, orders->type, orders->initial.value, "Halt, then fire/1/2, Halt/1");
    expect_saved(rules, model_find_field(rules, NULL, "foe")->type, 3, "unit 3");
    model_free(rules);
}

static void parts_are_written_by_name(void) {
    model *rules = load_rules();
    const model_expr *volley = model_find_family(rules, "volley")->general->body.items[0]->value;
    expect_written(rules, volley->type, volley->value, AS_TYPED, "hits=2 all_down=no share=25%");
    expect_written(rules, volley->type, volley->value, AS_PLAIN, "hits=2 all_down=no share=1/4");
    expect_written(rules, volley->type, volley->value, AS_LABEL, "Hits: 2, All down: No, Share: 25%");
    CU_ASSERT_EQUAL(type_compare(&rules->values, &volley->type, volley->value, 0), 1);
    model_free(rules);
}

static void what_cannot_be_typed_says_why(void) {
    static const char *const rows[][4] = {
        {"count", "2.5", "must be a whole number", "count=2"},
        {"count", "200.5", "must be a whole number", "count=3"},
        {"pack", "2 of none", "has no card \"none\"", "pack=blue"},
        {"pack", "10001 of red", "at most 10000 cards", NULL},
        {"pack", "bleu", "cannot be \"bleu\"", "pack=blue"},
        {"tarot", "cups", "does not say what its rank is", NULL},
        {"tarot", "swords/10", "has no card \"swords/10\"", "tarot=swords/1"},
    };
    model *rules = load_rules();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        problems found = {0};
        word value;
        model_type type = model_find_field(rules, NULL, rows[i][0])->type;
        REQUIRE(value_parse(&(value_reader){&rules->values, .found = &found}, rows[i][0], type, rows[i][1], &value) ==
                STATUS_FAULT);
        const problem *said = &found.found.items[0];
        CU_ASSERT(strstr(said->message, rows[i][2]) != NULL);
        CU_ASSERT(!rows[i][3] || (said->advice && !strcmp(said->advice, rows[i][3])));
        problems_free(&found);
    }
    model_free(rules);
}

static void a_damaged_value_does_not_load(void) {
    static const char *const rows[][2] = {
        {"count", ""},        {"count", "-"},         {"count", "1x"},   {"count", "99999999999999999999"},
        {"share", "1/0"},     {"share", "25%"},       {"night", "Yes"},  {"card", "blu"},
        {"note", "a\\"},      {"note", "\\x"},        {"foe", "unit 0"}, {"foe", "3"},
        {"pack", "green"},    {"pack", "0 of red"},   {"pack", "2 of "}, {"pack", "10001 of red"},
        {"pack", "red blue"}, {"tarot", "swords/10"},
    };
    model *rules = load_rules();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        word value;
        model_type type = model_find_field(rules, NULL, rows[i][0])->type;
        CU_ASSERT_EQUAL(value_load(&rules->values, type, rows[i][1], strlen(rows[i][1]), &value), STATUS_FAULT);
    }
    model_free(rules);
}

SUITE(TEST(what_is_typed_is_written_and_saved), TEST(parts_are_written_by_name), TEST(what_cannot_be_typed_says_why),
      TEST(a_damaged_value_does_not_load))
