#include "interp/muster.h"
#include "lang/base/buffer.h"
#include "tests/support/suite.h"

#include <string.h>

static const char rules_text[] = "scale Fate { safe, sunk }\n"
                                 "unit Ship { holes: 0..9 = 0\n fate: Fate\n near_shore: flag asked }\n"
                                 "chart storm for Ship on d6 + holes {\n 6 or less | safe\n 7+ | sunk\n}\n"
                                 "event holed for Ship { holes += 1 }\n"
                                 "triggers storm for Ship { \"Holed\" on holed }\n"
                                 "result sunk for Ship {\n fate = sunk\n if near_shore { say \"All swim.\" }\n}\n";

static muster_problems *found;
static muster_ruleset *rules;
static muster_game *game;
static buffer shown;

static muster_status play(const char *command) {
    shown.length = 0;
    muster_problems_clear(found);
    return muster_game_play(game, command, &(muster_output){.write = write_to_buffer, .user = &shown}, found);
}

static bool shows(const char *command, const char *text) {
    return play(command) == MUSTER_OK && strstr(buffer_text(&shown), text);
}

static bool has_holes(const char *row) {
    return shows("export", row);
}

static void begin(void) {
    static const char roster[] = "name,holes\nArgo,2\n";
    found = muster_problems_new();
    REQUIRE(found);
    muster_source source = {.name = "sea", .text = rules_text, .length = strlen(rules_text)};
    REQUIRE(muster_compile(&source, found, &rules) == MUSTER_OK);
    muster_setup setup = {.roster = roster, .roster_length = strlen(roster)};
    REQUIRE(muster_game_new(rules, &setup, found, &game) == MUSTER_OK);
}

static void end(void) {
    muster_game_free(game);
    muster_ruleset_free(rules);
    muster_problems_free(found);
    buffer_free(&shown);
}

static void the_journal_is_kept_in_memory(void) {
    begin();
    CU_ASSERT(shows("Argo holed", "Holed"));
    CU_ASSERT(shows("resolve dice 4", "safe → sunk"));
    CU_ASSERT(shows("undo 2", "Undone: Argo holed"));
    CU_ASSERT(has_holes("Argo,Ship,,2,safe"));
    CU_ASSERT_EQUAL(play("undo"), MUSTER_FAULT);
    CU_ASSERT(shows("redo", "holes 2 → 3"));
    CU_ASSERT(shows("resolve dice 3", "Safe"));
    CU_ASSERT_EQUAL(play("redo"), MUSTER_FAULT);
    CU_ASSERT(shows("log", "2  resolve dice 3"));
    end();
}

static void a_command_that_fails_part_way_changes_nothing(void) {
    begin();
    CU_ASSERT_EQUAL(play("set Argo name=Pequod holes=9"), MUSTER_OK);
    CU_ASSERT_EQUAL(play("Pequod holed name=Bounty fate=sunk"), MUSTER_FAULT);
    CU_ASSERT(has_holes("Pequod,Ship,,9,safe"));
    CU_ASSERT_EQUAL(play("status Bounty"), MUSTER_FAULT);
    CU_ASSERT_EQUAL(play("status Argo"), MUSTER_FAULT);
    CU_ASSERT_EQUAL(play("dice ask"), MUSTER_FAULT);
    end();
}

static void a_command_stands_if_only_its_output_fails(void) {
    begin();
    CU_ASSERT_EQUAL(muster_game_play(game, "Argo holed", &(muster_output){.write = write_to_buffer}, found),
                    MUSTER_WRITE_FAILED);
    CU_ASSERT_EQUAL(muster_game_play(game, "Argo holed", NULL, found), MUSTER_OK);
    CU_ASSERT(has_holes("Argo,Ship,,4"));
    end();
}

static void a_saved_game_needs_no_ruleset(void) {
    begin();
    muster_saved saved;
    muster_game *copy;
    CU_ASSERT_EQUAL(play("end turn"), MUSTER_OK);
    REQUIRE(muster_game_save(game, &saved) == MUSTER_OK);
    REQUIRE(muster_game_open(&saved, found, &copy) == MUSTER_OK);
    saved.record_count--;
    CU_ASSERT_EQUAL(muster_game_restore(copy, &saved, found), MUSTER_FAULT);
    muster_game_free(game);
    muster_ruleset_free(rules);
    game = copy;
    rules = NULL;
    int64_t battle;
    int64_t turn;
    muster_game_clock(game, &battle, &turn);
    CU_ASSERT(battle == 1 && turn == 2);
    CU_ASSERT(shows("Argo holed", "holes 2 → 3"));
    CU_ASSERT(shows("undo", "Undone"));
    CU_ASSERT_EQUAL(play("undo"), MUSTER_FAULT);
    end();
}

static bool refuse_step(void *user, const muster_step *step) {
    buffer_format(user, "%s:%s:%s", step->command, step->dice, step->changes[step->change_count - 1].name);
    return false;
}

static bool recall_nothing(void *user, uint64_t number, bool with_changes, muster_step *out) {
    (void)user;
    *out = (muster_step){.number = number};
    (void)with_changes;
    return true;
}

static void what_the_host_cannot_keep_does_not_happen(void) {
    begin();
    buffer offered = {0};
    muster_game_set_host(game, &(muster_host){.keep = refuse_step, .recall = recall_nothing, .user = &offered});
    CU_ASSERT_EQUAL(play("take Argo storm dice 6"), MUSTER_WRITE_FAILED);
    CU_ASSERT_STRING_EQUAL(buffer_text(&offered), "take Argo storm dice 6:6:unit 1");
    CU_ASSERT_EQUAL(shown.length, 0);
    CU_ASSERT_EQUAL(play("add Ship Bounty"), MUSTER_WRITE_FAILED);
    CU_ASSERT_EQUAL(play("status Bounty"), MUSTER_FAULT);
    CU_ASSERT(has_holes("Argo,Ship,,2,safe"));
    buffer_free(&offered);
    end();
}

static const char *next_answer(void *user, const char *question, const char *complaint) {
    (void)question;
    (void)complaint;
    const char *const **answers = user;
    return *(*answers)++;
}

static void the_host_asks_the_player(void) {
    begin();
    const char *const *answers = (const char *const[]){"6", NULL, "7", "6", "yes"};
    muster_game_set_host(game, &(muster_host){.ask = next_answer, .attended = true, .user = &answers});
    CU_ASSERT_EQUAL(play("dice ask"), MUSTER_OK);
    CU_ASSERT_EQUAL(play("take Argo"), MUSTER_CANCELLED);
    CU_ASSERT(has_holes("Argo,Ship,,2,safe"));
    CU_ASSERT(shows("take Argo", "All swim."));
    end();
}

static void a_command_stops_to_ask_and_goes_on(void) {
    begin();
    muster_conversation *talk = muster_conversation_new(MUSTER_ASK_THROWS | MUSTER_ASK_FACTS);
    REQUIRE(talk);
    CU_ASSERT_EQUAL(muster_game_converse(game, "take Argo", talk, NULL, found), MUSTER_ASKING);
    muster_prompt asked = muster_conversation_prompt(talk);
    CU_ASSERT(asked.kind == MUSTER_THROW && asked.allowed_count == 6 && !asked.usual);
    CU_ASSERT_STRING_EQUAL(asked.unit, "Argo");
    CU_ASSERT_STRING_EQUAL(asked.rule, "storm");
    muster_conversation_answer(talk, "6");
    CU_ASSERT_EQUAL(muster_game_converse(game, "take Argo", talk, NULL, found), MUSTER_ASKING);
    CU_ASSERT_EQUAL(muster_conversation_prompt(talk).kind, MUSTER_FACT);
    CU_ASSERT(has_holes("Argo,Ship,,2,safe"));
    muster_conversation_answer(talk, "yes");
    CU_ASSERT_EQUAL(muster_game_converse(game, "Argo holed", talk, NULL, found), MUSTER_FAULT); /* It asks nothing. */
    CU_ASSERT_EQUAL(muster_game_converse(game, "take Argo", talk, NULL, found), MUSTER_OK);
    CU_ASSERT(has_holes("Argo,Ship,,2,sunk,x"));
    muster_conversation_free(talk);
    end();
}

static void add_offer(void *user, const char *text) {
    buffer_format(user, "%s|", text);
}

static bool completes(const char *before, const char *offers) {
    shown.length = 0;
    muster_game_complete(game, before, add_offer, &shown);
    return !strcmp(buffer_text(&shown), offers);
}

static void completion_follows_the_command(void) {
    begin();
    CU_ASSERT(completes("Argo ", "holed|"));
    CU_ASSERT(completes("take ", "Argo|"));
    CU_ASSERT(completes("take Ar ", "storm|"));
    CU_ASSERT(completes("set Argo ", "holes=|fate=|near_shore|"));
    CU_ASSERT(completes("set Argo fate=", "safe|sunk|"));
    CU_ASSERT(completes("set Argo near_shore=", "yes|no|"));
    CU_ASSERT(completes("add ", "Ship|"));
    CU_ASSERT(completes("end ", "turn|battle|"));
    CU_ASSERT(completes("Argo sails ", ""));
    CU_ASSERT(completes("\"Ar", ""));
    end();
}

SUITE(TEST(the_journal_is_kept_in_memory), TEST(a_command_that_fails_part_way_changes_nothing),
      TEST(a_command_stands_if_only_its_output_fails), TEST(a_saved_game_needs_no_ruleset),
      TEST(what_the_host_cannot_keep_does_not_happen), TEST(the_host_asks_the_player),
      TEST(a_command_stops_to_ask_and_goes_on), TEST(completion_follows_the_command))
