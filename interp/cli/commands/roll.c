#include "interp/cli/conversation.h"

static exit_status roll_and_ask(invocation *call, const muster_ruleset *rules, muster_question question) {
    line_reader *reader = line_reader_open(NULL, NULL);
    muster_answer *answer = NULL;
    question.conversation = muster_conversation_new(MUSTER_ASK_THROWS | MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS);
    muster_status status =
        reader && question.conversation ? muster_roll(rules, &question, call->problems, &answer) : MUSTER_NO_MEMORY;
    while (status == MUSTER_ASKING && (status = put_prompt(call, question.conversation, reader, true)) == MUSTER_OK) {
        muster_problems_clear(call->problems); /* The next try gives the same warnings. */
        status = muster_roll(rules, &question, call->problems, &answer);
    }
    muster_conversation_free(question.conversation);
    line_reader_close(reader);
    return conclude_with_answer(call, status, answer);
}

static exit_status run_roll(invocation *call) {
    muster_ruleset *rules;
    muster_question question;
    exit_status status = read_question(call, &rules, &question);
    if (status == EXIT_DONE && option_value(call, "--ask")) {
        status = roll_and_ask(call, rules, question);
    } else if (status == EXIT_DONE) {
        muster_answer *answer;
        muster_status rolled = muster_roll(rules, &question, call->problems, &answer);
        status = conclude_with_answer(call, rolled, answer);
    }
    muster_ruleset_free(rules);
    return status;
}

const command roll_command = {
    .name = "roll",
    .summary = "take one check, and see how it was worked out",
    .usage = "RULES CHECK [INPUT...]\n'EXPRESSION'",
    .about = "RULES is a file, or a name from \"muster list\". An INPUT is name=value, or a\n"
             "flag's name alone. \"muster show RULES CHECK\" lists a check's inputs.",
    .example = "muster roll ww2 platoon_test morale_value=5 neutralised=2 night\n"
               "muster roll stand_count morale stands=5 --dice 4\n"
               "muster roll 4d6kh3",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .options = {{"--dice", "FACES", "use your own dice, in the order thrown: 3,5"},
                {"--choose", "ANSWERS", "make each choice, in order: yes,evade"},
                {"--ask", NULL, "be asked for each throw, choice and fact"},
                START_OPTIONS,
                {"--seed", "N", "the same number always gives the same roll"}},
    .run = run_roll,
};
