/* Conversations, rosters and reports, with each allocation failing in turn. */
#include "tests/support/scarcity.h"
#include "tests/support/suite.h"

#include <string.h>

static const char rules_text[] = "scale Side { blue, red }\n"
                                 "die Pack { 2 of blue, red }\n"
                                 "game { pack: pile of Pack }\n"
                                 "unit Troop {\n parent: Troop\n subordinates: Troop\n side: Side\n lost: 0..9 shown\n"
                                 " cover: flag asked\n dug: flag asked\n near: flag asked\n"
                                 " require lost < 9 \"Gone\"\n}\n"
                                 "modifiers footing for Troop {\n +1 \"Cover\" if cover\n +1 \"Dug in\" if dug\n}\n"
                                 "choice stays \"Stay?\" for Troop\n"
                                 "check nerve for Troop = d6 + footing > 4 or stays\n"
                                 "event hit for Troop { lost += 1 }\n"
                                 "event falls for Troop {\n lost += d2\n if d2 = 1 { remove self }\n}\n"
                                 "event waves for Troop\n"
                                 "triggers nerve for Troop { \"Wave\" on waves if lost > 5 }\n"
                                 "result no of nerve for Troop {\n"
                                 " for troop in subordinates { if troop.near { say \"{troop.name} runs.\" } }\n}\n";
static const char roster[] = "Corps,Unit,Side,Notes\nI,A,blue,late\nI,B,blue\nII,A,red\n";

/* A checklist, answered wrongly and then rightly; a throw; a choice; and one question for a formation. */
static const char *const answers[] = {"9", "1", "2", "no", "+1", NULL};

static muster_status answer_next(muster_conversation *conversation, size_t *used) {
    muster_output text = in_form(MUSTER_TEXT);
    muster_output json = in_form(MUSTER_JSON);
    REQUIRE(answers[*used]);
    muster_status ended = muster_conversation_write(conversation, &text);
    ended = ended == MUSTER_OK ? muster_conversation_write(conversation, &json) : ended;
    return ended == MUSTER_OK ? muster_conversation_answer(conversation, answers[(*used)++]) : ended;
}

static muster_conversation *new_conversation(void) {
    return muster_conversation_new(MUSTER_ASK_THROWS | MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS);
}

static muster_status converse(muster_game *played, const char *command, muster_problems *found) {
    muster_output output = in_form(MUSTER_TEXT);
    muster_conversation *conversation = new_conversation();
    muster_status ended = conversation ? MUSTER_OK : MUSTER_NO_MEMORY;
    for (size_t used = 0; ended == MUSTER_OK && (ended = muster_game_converse(played, command, conversation, &output,
                                                                              found)) == MUSTER_ASKING;) {
        ended = answer_next(conversation, &used);
    }
    muster_conversation_free(conversation);
    return ended == MUSTER_WRITE_FAILED ? MUSTER_NO_MEMORY : ended;
}

static muster_status umpire(const void *rules, muster_problems *found) {
    static const char *const commands[] = {"take I nerve",
                                           "all of I hit",
                                           "set I/A,B lost+=1 pack-=red",
                                           "B waves",
                                           "odds B nerve",
                                           "odds B falls",
                                           "odds B falls --json",
                                           "status",
                                           "status --brief --json",
                                           "help B --json",
                                           "end battle",
                                           "B hit",
                                           "report --html",
                                           "report --json",
                                           "log"};
    muster_game *played;
    muster_status ended =
        muster_game_new(rules, &(muster_setup){.roster = roster, .roster_length = strlen(roster)}, found, &played);
    ended = ended == MUSTER_OK ? muster_game_check_rules(played, found) : ended;
    for (size_t i = 0; ended == MUSTER_OK && i < sizeof commands / sizeof *commands; i++) {
        ended = converse(played, commands[i], found);
    }
    muster_game_free(played);
    return ended;
}

static muster_status roll_once(const void *rules, muster_problems *found) {
    muster_question question = {.check = "nerve", .conversation = new_conversation()};
    muster_output output = in_form(MUSTER_JSON);
    muster_answer *answer = NULL;
    muster_status ended = question.conversation ? MUSTER_OK : MUSTER_NO_MEMORY;
    for (size_t used = 0;
         ended == MUSTER_OK && (ended = muster_roll(rules, &question, found, &answer)) == MUSTER_ASKING;) {
        ended = answer_next(question.conversation, &used);
    }
    ended = ended == MUSTER_OK ? muster_answer_write(answer, &output) : ended;
    muster_answer_free(answer);
    muster_conversation_free(question.conversation);
    return ended;
}

static void conversations_and_reports(void) {
    muster_problems *found = muster_problems_new();
    muster_ruleset *rules;
    REQUIRE(muster_compile(&(muster_source){.text = rules_text, .length = strlen(rules_text)}, found, &rules) ==
            MUSTER_OK);
    fail_each("a roll that asks", roll_once, rules, MUSTER_OK);
    fail_each("an umpire's evening", umpire, rules, MUSTER_OK);
    muster_ruleset_free(rules);
    muster_problems_free(found);
}

SUITE(TEST(conversations_and_reports))
