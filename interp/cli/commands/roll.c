#include "interp/cli/command.h"

static exit_status run_roll(invocation *call) {
    muster_ruleset *rules;
    muster_question question;
    exit_status status = read_question(call, &rules, &question);
    if (status == EXIT_DONE) {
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
                {"--seed", "N", "the same number always gives the same roll"}},
    .run = run_roll,
};
