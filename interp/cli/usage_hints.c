/* Recognises the mistakes that are easily made on a command line, and says what to type instead. */
#include "interp/cli/command.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool is_one_of(const char *word, const char *const *choices) {
    while (*choices && strcasecmp(*choices, word) != 0) {
        choices++;
    }
    return *choices;
}

static bool is_faces(const char *word) {
    return *word && !word[strspn(word, "0123456789,")];
}

bool spills_over(const char *option_name, const char *value, const char *next) {
    static const char *const joining[] = {"is", "in", "or", "and", "not", "=", NULL};
    if (!strcmp(option_name, "--dice") && is_faces(value) && is_faces(next)) {
        complain("there is a space among the dice");
        advise("put only commas between them: --dice 3,4");
        return true;
    }
    bool takes_expression = !strcmp(option_name, "--vs") || !strcmp(option_name, "--each-turn");
    if (takes_expression && (is_one_of(next, joining) || (*next && !next[strspn(next, "+-*/")]))) {
        complain("what follows %s has spaces, so it needs quotes", option_name);
        advise("%s '%s %s ...'", option_name, value, next);
        return true;
    }
    bool wants = !strcmp(option_name, "--want");
    if ((wants || !strcmp(option_name, "--given")) && is_one_of(next, joining)) {
        complain("what follows %s has spaces, so it needs quotes", option_name);
        advise("%s '%s'", option_name, wants ? "rout=1 in 10" : "outcome is not rout");
        return true;
    }
    return false;
}

bool gives_dice_without_dashes(const muster_question *question) {
    for (size_t i = 0; i + 1 < question->input_count; i++) {
        if (!strcasecmp(question->inputs[i], "dice") && is_faces(question->inputs[i + 1]) &&
            strchr(question->inputs[i + 1], ',')) {
            complain("your own dice are given with two dashes");
            advise("--dice %s", question->inputs[i + 1]);
            return true;
        }
    }
    return false;
}

bool splits_a_file_name(const invocation *call) {
    char path[PATH_MAX] = "";
    for (size_t i = 0; i < call->word_count; i++) {
        size_t used = strlen(path);
        snprintf(path + used, sizeof path - used, "%s%s", i ? " " : "", call->words[i]);
        if (i && access(path, F_OK) == 0) {
            complain("the name of this file has a space, so it needs quotes");
            advise("muster %s \"%s\"", call->command->name, path);
            return true;
        }
    }
    return false;
}

bool is_spreadsheet(const char *path) {
    static const char *const endings[] = {".csv", ".tsv", ".xls", ".xlsx", ".ods", NULL};
    const char *ending = strrchr(path, '.');
    return ending && is_one_of(ending, endings) && access(path, F_OK) == 0;
}

bool would_fill_the_screen(const invocation *call, const char *what, const char *ending) {
    if (!isatty(STDOUT_FILENO)) {
        return false;
    }
    complain("the answer is %s, which a terminal cannot show", what);
    advise("save it, by ending the command with: > %s.%s", call->command->name, ending);
    return true;
}
