/* What the machine asks of a player, besides dice: choices, facts about the table, and cards. */
#include "tests/support/machine_bed.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

static const char rules[] =
    "scale Reaction { stand, evade \"Give ground\", flee }\n"
    "die Tarot { 2 of (suit: stand, rank: 1), (suit: flee, rank: 2) }\n"
    "game { fog: flag asked }\n"
    "unit Squad {\n cover, near: flag asked\n range: 0..9 asked\n foe: Squad\n exposed is not cover\n}\n"
    "choice react \"What now?\" for Squad (least: Reaction) among least..flee usually flee\n"
    "choice discard \"Which?\" (dice: roll) among dice\n"
    "check reacts for Squad = if react(stand) is stand { flee } else { react(evade) }\n"
    "check forced for Squad = react(flee)\n"
    "check discards = discard(3d6)\n"
    "check cards {\n let pack = pile(Tarot)\n return deal(pack).rank * 10 + deal(pack).rank\n}\n"
    "modifiers aim for Squad (at: Squad) {\n -1 \"Fog\" if fog\n -1 \"Cover\" if not at.exposed\n -1 \"Far\" per "
    "range\n"
    " +1 \"Fog again\" if fog and chance(near) = 1\n}\n"
    "check shoots for Squad = d6 + aim(foe) > 3 or foe.near\n"
    "event sees for Squad { if near { cover = yes } }\n"
    "triggers shoots for Squad { \"Close\" when range = 1 }\n"
    "event halts for Squad { range = 2 }\n";

static machine_bed bed;
static const char *const *lines;
static buffer asked;

#define TYPED(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *answer_choice(void *user, const choice_request *request) {
    (void)user;
    buffer_format(&asked, "[%s%s", request->complaint ? "again " : "", request->rule->name);
    for (size_t i = 0; i < request->count; i++) {
        buffer_format(&asked, " %s%s", request->allowed[i].name, i == request->usual ? "*" : "");
    }
    buffer_put(&asked, "]");
    return *lines++;
}

static const char *answer_throw(void *user, const dice_request *request) {
    (void)user;
    buffer_put(&asked, "[throw");
    for (size_t face = 0; request->form->die && face < request->form->die->faces.count; face++) {
        buffer_format(&asked, " %d", (int)cards_left(request, face));
    }
    buffer_put(&asked, "]");
    return *lines++;
}

static run_status hear_fact(void *user, word unit, const model_field *field) {
    (void)user;
    buffer_format(&asked, "%d.%s ", (int)unit, field->name);
    return RUN_DONE;
}

static run_status hear_checklist(void *user, const model_rule *check, const asked_fact *facts, size_t count) {
    buffer_format(&asked, "[%s: ", check->name);
    for (size_t i = 0; i < count; i++) {
        hear_fact(user, facts[i].unit, facts[i].field);
    }
    buffer_put(&asked, "]");
    return RUN_DONE;
}

static void open_table(void) {
    bed_open(&bed, rules);
    REQUIRE(bed_unit(&bed, "Squad") == 1 && bed_unit(&bed, "Squad") == 2);
    REQUIRE(world_write(&bed.vm->state, bed_cell(&bed, 1, "foe"), 2));
    bed.vm->choices.ask = answer_choice;
    bed.vm->dice.ask = answer_throw;
    bed.vm->ask = hear_fact;
    bed.vm->checklist = hear_checklist;
}

static void converse(int32_t entry, const char *const *typed, word wanted, const char *questions) {
    word outcome = 0;
    lines = typed;
    CU_ASSERT_EQUAL(machine_call(bed.vm, entry, (word[]){1}, &outcome), RUN_DONE);
    CU_ASSERT_EQUAL(outcome, wanted);
    if (strcmp(buffer_text(&asked), questions) != 0) {
        printf("it asked %s\n", buffer_text(&asked));
        CU_FAIL("the wrong questions were asked");
    }
    buffer_free(&asked);
}

static int32_t call_of(const char *name) {
    return bed_entries(&bed, name)->call;
}

static void a_choice_is_asked_until_the_answer_is_allowed(void) {
    open_table();
    converse(call_of("reacts"), TYPED("", "stand", " give GROUND "), 1,
             "[react stand evade flee*][react evade flee*][again react evade flee*]");
    converse(call_of("forced"), TYPED(""), 2, "");
    converse(call_of("discards"), TYPED("5 2 5", "2"), 2, "[throw][discard 2 5*]");
    lines = (const char *const[]){NULL};
    CU_ASSERT_EQUAL(machine_call(bed.vm, call_of("reacts"), (word[]){1}, NULL), RUN_CANCELLED);
    buffer_free(&asked);
    bed.vm->quiet = true;
    converse(call_of("reacts"), TYPED(""), 2, "");
    bed_close(&bed);
}

static void a_list_of_answers_comes_before_the_player(void) {
    open_table();
    choice_source *choices = &bed.vm->choices;
    REQUIRE(choices_fix(choices, " \"Give ground\" ,", &bed.found) == STATUS_DONE);
    choices->then_any = true;
    converse(call_of("reacts"), TYPED("evade"), 1, "[react evade flee*]");
    CU_ASSERT_EQUAL(choices_finish(choices, &bed.found), STATUS_DONE);

    REQUIRE(choices_fix(choices, "evade", &bed.found) == STATUS_DONE);
    CU_ASSERT_EQUAL(machine_call(bed.vm, call_of("reacts"), (word[]){1}, NULL), RUN_FAULT);
    CU_ASSERT(bed_complained(&bed, "too few answers: 1 was given"));
    REQUIRE(choices_fix(choices, "evade,stand", &bed.found) == STATUS_DONE);
    CU_ASSERT_EQUAL(machine_call(bed.vm, call_of("reacts"), (word[]){1}, NULL), RUN_FAULT);
    CU_ASSERT(bed_complained(&bed, "\"stand\" is not allowed here: the answer can be evade or flee"));
    REQUIRE(choices_fix(choices, "stand,flee", &bed.found) == STATUS_DONE);
    converse(call_of("reacts"), TYPED(""), 2, "");
    CU_ASSERT(choices_finish(choices, &bed.found) == STATUS_FAULT && bed_complained(&bed, "asked for only 1"));
    CU_ASSERT(choices_fix(choices, " , ", &bed.found) == STATUS_FAULT && bed_complained(&bed, "no answers"));
    bed_close(&bed);
}

static void real_cards_are_named_and_only_those_left_will_do(void) {
    open_table();
    converse(call_of("cards"), TYPED("Flee/2", "flee/2", "stand/1"), 21, "[throw 2 1][throw 2 0][throw 2 0]");
    bed_close(&bed);
}

static void modifiers_come_as_one_checklist_before_the_throw(void) {
    open_table();
    converse(bed_entries(&bed, "shoots")->roll, TYPED("1"), 0,
             "[shoots: 0.fog 2.cover 1.range ][throw]0.fog 2.cover 1.range 0.fog 2.near ");
    bed_close(&bed);
}

static void an_event_asks_but_watching_a_condition_does_not(void) {
    open_table();
    converse(bed_entries(&bed, "sees")->raise, TYPED(""), 0, "1.near ");
    converse(bed_entries(&bed, "halts")->raise, TYPED(""), 0, "");
    bed_close(&bed);
}

SUITE(TEST(a_choice_is_asked_until_the_answer_is_allowed), TEST(a_list_of_answers_comes_before_the_player),
      TEST(real_cards_are_named_and_only_those_left_will_do), TEST(modifiers_come_as_one_checklist_before_the_throw),
      TEST(an_event_asks_but_watching_a_condition_does_not))
