/* Each thing that the library does, with each of its allocations failed in turn. */
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

/* ---- The rules ---- */

static const char base_rules[] =
    "ruleset \"Nerve\"\n"
    "scale Reaction { steady, pinned \"Pinned down\", flees }\n"
    "game { night: flag }\n"
    "unit Squad {\n lost: 0..9 = 0 each battle\n parent: Squad\n subordinates: Squad\n jäger: flag asked\n"
    " state: Reaction = steady\n losses is lost / 9\n}\n"
    "modifiers situation for Squad ref \"4.2\" {\n -1 \"Night\" if night\n"
    " first of {\n -2 \"Half\" if losses >= 50%\n -1 \"Losses\" per lost\n }\n}\n"
    "chart morale for Squad on 2d6 + situation {\n natural 12 | steady\n 4- | flees\n 5-6 | pinned\n 7+ | steady\n}\n"
    "chart luck on d3 {\n 1 | flees\n 2-3 | steady\n}\n"
    "event hit for Squad (casualties: 1..9 = 1) { lost = min(9, lost + casualties) }\n"
    "triggers morale for Squad {\n \"First\" once when lost > 0\n \"Hit\" on hit\n \"Ran\" on subordinate flees\n}\n"
    "before morale for Squad { if state is flees { cancel } }\n"
    "result flees for Squad {\n state = flees\n if not jäger { say \"{name} runs {d6}.\" }\n}\n"
    "scenario fire {\n let top = Squad()\n let s = Squad(parent: top)\n"
    " for t in 1..2 {\n if d6 > 4 { do s.hit(2) }\n end turn\n }\n return top.state\n}\n"
    "example \"Fresh\" {\n let s = Squad()\n expect chance(s.morale is flees) = 1/6\n do s.hit(3)\n"
    " resolve with dice 6, 4\n expect s.state is steady\n}\n";

static const char house_rules[] = "use base\namend morale { 5-7 | pinned }\namend Squad { officer: flag }\n"
                                  "amend situation {\n remove \"Night\"\n +1 \"Officer\" if officer\n}\n";

static const char dice_rules[] =
    "die Average { 2, 2 of 3, 2 of 4, 5 }\n"
    "table crt(odds: fraction, face: 1..3) across odds {\n face | 1:2 | 3:2\n 1-2 | \"AE\" | \"EX\"\n"
    " 3 | \"AR\" | \"D{d2}\"\n}\n"
    "check combat = crt(d3 / 2, d3)\n"
    "check duel {\n let a = 2\n let b = 2\n while a > 0 and b > 0 {\n let r = d6\n"
    " if r > 4 { a -= 1 } else { if r < 3 { b -= 1 } }\n }\n return a\n}\n"
    "check again {\n let r = d6\n if r = 1 { return again }\n return r + 0\n}\n"
    "check pool {\n let r = 4d4\n if r.doubles { return together(those(d in r where d > 2), 2d4kh1).highest }\n"
    " return r.sorted(2) + draw(Average, 2)\n}\n"
    "check volley(n: 1..40 = 30) = sum(i in 1..count(d in (n)d6 where d > 4): d3) > 9\n"
    "check wild = max(d4!, highest(i in 1..3: d6)) + 3d6kl2 > 9\n"
    "check share = chance(d6 > d3) * mean(d4) / 4000000000\n";

static const char flawed_rules[] = "scale S { a, b }\nunit U { x: 0..3 = 5, unread: flag }\n"
                                   "chart c on 2d6 {\n 2-6 | a\n 6-8 | b\n 10+ | b\n}\ncheck k = cc + 1\n";
static const char misspelt_rules[] = "use nowhere\nchart c on 2d6 {\n 2-6 a\n}\ncheck k = (1 +\ntabel t { \"x }\n";

static muster_file load(void *user, const char *path) {
    (void)user;
    return strcmp(path, "base.rules") ? (muster_file){0} : (muster_file){base_rules, strlen(base_rules), NULL};
}

static muster_status compile_text(const char *text, muster_problems *found, muster_ruleset **out) {
    muster_source source = {.name = "own.rules", .text = text, .length = strlen(text), .load = load, .warnings = true};
    return muster_compile(&source, found, out);
}

static muster_ruleset *compiled(const char *text) {
    muster_problems *found = muster_problems_new();
    muster_output output = in_form(MUSTER_TEXT);
    muster_ruleset *rules;
    if (compile_text(text, found, &rules) != MUSTER_OK && muster_problems_write(found, &output) == MUSTER_OK) {
        puts(written.text);
    }
    muster_problems_free(found);
    REQUIRE(rules);
    return rules;
}

/* ---- Compiling and describing ---- */

static muster_status compile_and_list(const void *text, muster_problems *found) {
    muster_ruleset *rules;
    muster_output output = in_form(MUSTER_TEXT);
    muster_status ended = compile_text(text, found, &rules);
    ended = ended == MUSTER_OK ? muster_show(rules, NULL, MUSTER_BYTECODE, &output, found) : ended;
    muster_ruleset_free(rules);
    return ended;
}

static void compiling(void) {
    fail_each("amended rules", compile_and_list, house_rules, MUSTER_OK);
    fail_each("dice rules", compile_and_list, dice_rules, MUSTER_OK);
    fail_each("flawed rules", compile_and_list, flawed_rules, MUSTER_FAULT);
    fail_each("misspelt rules", compile_and_list, misspelt_rules, MUSTER_FAULT);
}

static muster_status run_examples(const void *rules, muster_problems *found) {
    size_t passed = 0;
    size_t failed = 0;
    muster_status ended = muster_test(rules, found, &passed, &failed);
    return ended == MUSTER_OK && (passed != 1 || failed) ? MUSTER_FAULT : ended;
}

static muster_status describe(const void *rules, muster_problems *found) {
    muster_status ended = MUSTER_OK;
    for (muster_form form = MUSTER_TEXT; ended == MUSTER_OK && form <= MUSTER_CSV; form++) {
        muster_output output = in_form(form);
        ended = muster_show(rules, NULL, MUSTER_SUMMARY, &output, found);
        ended = ended == MUSTER_OK ? muster_show(rules, "Squad.morale", MUSTER_SUMMARY, &output, found) : ended;
        ended = ended == MUSTER_OK ? muster_list(&output) : ended;
    }
    for (muster_form form = MUSTER_HTML; ended == MUSTER_OK && form <= MUSTER_MARKDOWN; form++) {
        muster_output output = in_form(form);
        ended = muster_sheet(rules, &output, found);
    }
    return ended;
}

static void describing(void) {
    muster_ruleset *rules = compiled(base_rules);
    fail_each("examples", run_examples, rules, MUSTER_OK);
    fail_each("descriptions", describe, rules, MUSTER_OK);
    muster_ruleset_free(rules);
}

/* ---- Questions ---- */

typedef enum { ROLL, ODDS, SIM, PLAIN_SIM, DIFF, TUNE, TUNE_CHART } asking;

typedef struct {
    asking how;
    muster_status wanted;
    const char *check, *input, *given, *dice;
    const muster_ruleset *rules, *changed;
} request;

static muster_status answer_of(const request *asked, muster_problems *found, muster_answer **out) {
    muster_question question = {.check = asked->check,
                                .inputs = &asked->input,
                                .input_count = asked->input != NULL,
                                .given = asked->given,
                                .dice = asked->dice,
                                .budget = 0.01};
    muster_simulation simulation = {.trials = 3000, .threads = 1, .plain = asked->how == PLAIN_SIM};
    switch (asked->how) {
    case ROLL:
        return muster_roll(asked->rules, &question, found, out);
    case ODDS:
        return muster_odds(asked->rules, &question, found, out);
    case SIM:
    case PLAIN_SIM:
        return muster_simulate(asked->rules, &question, &simulation, found, out);
    case DIFF:
        return muster_diff(asked->rules, asked->changed, &question, found, out);
    case TUNE:
    case TUNE_CHART:
        break;
    }
    return muster_tune(asked->rules, &question, "flees=10%", asked->how == TUNE ? NULL : "luck", found, out);
}

static muster_status ask(const void *about, muster_problems *found) {
    const request *asked = about;
    muster_answer *answer;
    muster_status ended = answer_of(asked, found, &answer);
    muster_form last = asked->how == ODDS || asked->how == DIFF ? MUSTER_SVG : MUSTER_CSV;
    for (muster_form form = MUSTER_TEXT; ended == MUSTER_OK && form <= last; form++) {
        muster_output output = in_form(form);
        ended = muster_answer_write(answer, &output);
    }
    muster_answer_free(answer);
    return ended;
}

static void ask_each(const char *text, request *requests, size_t count) {
    muster_ruleset *rules = compiled(text);
    muster_ruleset *changed = compiled(house_rules);
    for (size_t i = 0; i < count; i++) {
        char name[100];
        snprintf(name, sizeof name, "question %zu (%s)", i, requests[i].check ? requests[i].check : "all");
        requests[i].rules = rules;
        requests[i].changed = changed;
        fail_each(name, ask, &requests[i], requests[i].wanted);
    }
    muster_ruleset_free(rules);
    muster_ruleset_free(changed);
}

static void questions_about_dice(void) {
    request requests[] = {
        {ODDS, .check = "combat"},    {ODDS, .check = "duel"},   {ODDS, .check = "again"}, {ODDS, .check = "pool"},
        {ODDS, .check = "wild"},      {ODDS, .check = "volley"}, {ODDS, .check = "share"}, {ROLL, .check = "share"},
        {ROLL, .check = "pool"},      {SIM, .check = "duel"},    {SIM, .check = "combat"}, {SIM, .check = "volley"},
        {PLAIN_SIM, .check = "pool"},
    };
    ask_each(dice_rules, requests, sizeof requests / sizeof *requests);
}

static void questions_without_rules(void) {
    request requests[] = {
        {ODDS, .check = "d6! + 30d6kh3", .given = "outcome < 20"},
        {ODDS, .check = "6 / (d6 - 1)", .wanted = MUSTER_FAULT},
        {ODDS, .check = "90000d6", .wanted = MUSTER_OVER_BUDGET},
    };
    ask_each("", requests, sizeof requests / sizeof *requests);
}

static void questions_about_units(void) {
    request requests[] = {
        {ROLL, .check = "morale", .input = "lost=2", .dice = "1,2"},
        {ROLL, .check = "morale", .input = "JÄGER"},
        {ROLL, .check = "morale", .input = "lots=2", .wanted = MUSTER_FAULT},
        {ROLL, .check = "fire"},
        {ODDS, .check = "morale", .input = "lost=0..3"},
        {ODDS, .check = "fire"},
        {SIM, .check = "fire"},

        {DIFF, .check = "morale", .input = "lost=0..1"},
        {TUNE, .check = "morale", .input = "lost=all"},
        {TUNE_CHART, .check = "luck"},
    };
    ask_each(base_rules, requests, sizeof requests / sizeof *requests);
}

/* ---- A game ---- */

/* A command that runs out of memory has changed nothing, so it is simply given again. */
static muster_status play_surely(muster_game *played, const char *command, muster_problems *found) {
    size_t length = written.length;
    muster_output output = in_form(MUSTER_TEXT);
    muster_status ended = muster_game_play(played, command, &output, found);
    if (ended == MUSTER_NO_MEMORY && !stays_short) {
        written.text[written.length = length] = '\0';
        muster_problems_clear(found);
        ended = muster_game_play(played, command, &output, found);
    }
    return ended == MUSTER_WRITE_FAILED ? MUSTER_NO_MEMORY : ended;
}

static const char *answer_no(void *user, const char *question, const char *complaint) {
    (void)user;
    (void)question;
    return complaint ? NULL : "no";
}

static muster_status play_a_game(const void *rules, muster_problems *found) {
    static const char roster[] = "name,kind,parent,lost\nAble,Squad,HQ,\n\"HQ\",Squad,,1\n";
    static const char *const commands[] = {"add Squad Baker parent=HQ",
                                           "Able hit 3",
                                           "due",
                                           "odds Able morale",
                                           "resolve dice 1,1,4,6,6",
                                           "undo",
                                           "redo",
                                           "set Baker name=Bravo lost=1",
                                           "remove Able",
                                           "end battle",
                                           "status",
                                           "status HQ --json",
                                           "log",
                                           "export",
                                           "help hit"};
    muster_game *played;
    muster_game *opened = NULL;
    muster_saved saved;
    muster_status ended =
        muster_game_new(rules, &(muster_setup){.roster = roster, .roster_length = strlen(roster)}, found, &played);
    if (played) {
        muster_game_set_host(played, &(muster_host){.ask = answer_no});
    }
    for (size_t i = 0; ended == MUSTER_OK && i < sizeof commands / sizeof *commands; i++) {
        ended = play_surely(played, commands[i], found);
    }
    ended = ended == MUSTER_OK ? muster_game_save(played, &saved) : ended;
    ended = ended == MUSTER_OK ? muster_game_open(&saved, found, &opened) : ended;
    ended = ended == MUSTER_OK ? play_surely(opened, "status --json", found) : ended;
    muster_game_free(opened);
    muster_game_free(played);
    return ended;
}

static muster_status adopt_rules(const void *rules, muster_problems *found) {
    muster_game *played;
    muster_status ended = muster_game_new(rules, &(muster_setup){0}, found, &played);
    if (played) {
        muster_game_set_host(played, &(muster_host){.load = load});
    }
    ended = ended == MUSTER_OK ? play_surely(played, "add Squad Able lost=1", found) : ended;
    ended = ended == MUSTER_OK ? play_surely(played, "end battle", found) : ended;
    ended = ended == MUSTER_OK ? play_surely(played, "rules base.rules", found) : ended;
    muster_output output = in_form(MUSTER_TEXT); /* With no second try, which would clear the rules' warnings. */
    ended = ended == MUSTER_OK ? muster_game_play(played, "status Able", &output, found) : ended;
    muster_game_free(played);
    return ended;
}

static void games(void) {
    muster_ruleset *rules = compiled(base_rules);
    fail_each("a game", play_a_game, rules, MUSTER_OK);
    muster_ruleset_free(rules);
    rules = compiled("unit Squad { lost: 0..3 }");
    fail_each("new rules", adopt_rules, rules, MUSTER_OK);
    muster_ruleset_free(rules);
}

/* ---- Importing and formatting ---- */

static const char foundry_table[] =
    "{\"name\": \"Fate\", \"formula\": \"1d6\", \"results\": [{\"range\": [1, 4], \"text\": "
    "\"<p>Nothing at all happens this turn</p>\"}, {\"range\": [4, 6], \"text\": \"Rain\"}]}";

static muster_status import_table(const void *text, muster_problems *found) {
    muster_output output = in_form(MUSTER_TEXT);
    return muster_import("fate.txt", text, strlen(text), NULL, &output, found);
}

static muster_status format_text(const void *text, muster_problems *found) {
    muster_output output = in_form(MUSTER_TEXT);
    return muster_format("own.rules", text, strlen(text), &output, found);
}

static void importing_and_formatting(void) {
    fail_each("CSV", import_table,
              "Fate\nd6;1:1;2:1\n1\x96"
              "2;AE;\"E;X\"\n3+;AR;DE\nA note",
              MUSTER_OK);
    fail_each("CSV with a gap", import_table, "d6,Fate\n1-2,Rout\n4-6,Hold\n", MUSTER_FAULT);
    fail_each("Markdown", import_table, "# Fate\n| d6 | 1-2 | 3-6 |\n|-|-|-|\n| Hits | **0** | 1 |\n", MUSTER_OK);
    fail_each("pasted text", import_table, "2-6 Ambush, and the\ncolumn halts.\n7-12 Nothing\n", MUSTER_OK);
    fail_each("Foundry", import_table, foundry_table, MUSTER_OK);
    fail_each("formatting", format_text, base_rules, MUSTER_OK);
}

static size_t json_bytes;

static void *measured_malloc(size_t size) {
    enum { OVERHEAD = 24 };
    json_bytes += size + OVERHEAD;
    return real_malloc(size);
}

/* Jansson does not survive a failed allocation, so the importer first makes sure of room for all of them. */
static void json_is_read_only_when_there_is_room_for_it(void) {
    static const char *const items[] = {"{}", "[]", "1", "\"\"", "{\"a\":1}", "[[[1]]]", "\"a long string of words\""};
    static char text[LONGEST_ANSWER];
    json_set_alloc_funcs(measured_malloc, real_free);
    for (size_t i = 0; i < sizeof items / sizeof *items; i++) {
        size_t length = (size_t)sprintf(text, "{\"a\":[");
        for (int copies = 0; copies < 2049; copies++) {
            length += (size_t)sprintf(text + length, "%s,", items[i]);
        }
        sprintf(text + length, "0]}");
        largest_allocation = json_bytes = 0;
        CU_ASSERT_EQUAL(attempt_work(import_table, text, NEVER), MUSTER_FAULT);
        CU_ASSERT(json_bytes > length && json_bytes <= largest_allocation);
    }
}

SUITE(TEST(compiling), TEST(describing), TEST(questions_about_dice), TEST(questions_without_rules),
      TEST(questions_about_units), TEST(games), TEST(importing_and_formatting),
      TEST(json_is_read_only_when_there_is_room_for_it))
