/* The name of a bundled ruleset on one line, then commands for its army in examples/battles. A command that asks the
 * player a question takes the next line as the answer. */
#include "tests/fuzz/probe.h"

#include <stdio.h>

enum { LONGEST_ROSTER = 4096, LONGEST_PATH = 200, MOST_COMMANDS = 40 };

typedef struct {
    const uint8_t *data;
    size_t size;
    char *answer;
} script;

static const char *answer_from_script(void *user, const char *question, const char *complaint) {
    script *rest = user;
    (void)question;
    (void)complaint;
    free(rest->answer);
    rest->answer = take_line(&rest->data, &rest->size);
    return rest->answer;
}

static void ignore_offer(void *user, const char *offered) {
    (void)user;
    (void)offered;
}

static muster_game *start_battle(const char *name, muster_problems *found) {
    char path[LONGEST_PATH];
    char roster[LONGEST_ROSTER];
    const muster_ruleset *rules = bundled_ruleset(name);
    muster_game *played = NULL;
    snprintf(path, sizeof path, "examples/battles/%s.csv", rules ? name : "");
    FILE *file = fopen(path, "rb");
    if (file) {
        muster_setup setup = {.roster = roster, .roster_length = fread(roster, 1, sizeof roster, file)};
        fclose(file);
        inspect_status(muster_game_new(rules, &setup, found, &played), found);
    }
    return played;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    muster_problems *found = muster_problems_new();
    char *line = take_line(&data, &size);
    muster_game *played = start_battle(line, found);
    free(line);
    if (played) {
        script rest = {data, size, NULL};
        buffer first_state = {0};
        muster_game_set_host(played, &(muster_host){.ask = answer_from_script, .attended = size % 2, .user = &rest});
        write_state(played, &first_state);
        for (int i = 0; i < MOST_COMMANDS && (line = take_line(&rest.data, &rest.size)); i++) {
            muster_game_complete(played, line, ignore_offer, NULL);
            inspect_command(played, line, found);
            free(line);
        }
        inspect_history(played, &first_state, found);
        buffer_free(&first_state);
        free(rest.answer);
    }
    muster_game_free(played);
    muster_problems_free(found);
    return 0;
}
