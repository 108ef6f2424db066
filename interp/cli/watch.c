/* odds --watch. It looks at every path that the rules asked for, found or not, so that it copes with an editor that
 * replaces a file, and with a used file that is yet to be written. */
#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { PAUSE_NANOSECONDS = 100 * 1000 * 1000 };

typedef struct watched_file {
    struct watched_file *next;
    struct stat state;
    char path[];
} watched_file;

typedef struct {
    invocation *call;
    watched_file *files;
    bool any_exists;
} watch;

static struct stat state_of(const char *path) {
    struct stat state;
    return stat(path, &state) == 0 ? state : (struct stat){0};
}

static muster_file load_and_watch(void *user, const char *path) {
    watch *watching = user;
    watched_file *file = malloc(sizeof *file + strlen(path) + 1);
    if (!file) {
        return (muster_file){.failure = "the computer ran out of memory"};
    }
    file->next = watching->files;
    file->state = state_of(path);
    memcpy(file->path, path, strlen(path) + 1);
    watching->files = file;
    watching->any_exists |= S_ISREG(file->state.st_mode);
    return load_file(&watching->call->loaded, path);
}

static void forget_files(watch *watching) {
    while (watching->files) {
        watched_file *file = watching->files;
        watching->files = file->next;
        free(file);
    }
}

static bool changed_in_a_moment(watch *watching) {
    nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    bool changed = false;
    for (watched_file *file = watching->files; file; file = file->next) {
        struct stat now = state_of(file->path);
        changed |= now.st_ino != file->state.st_ino || now.st_size != file->state.st_size ||
                   now.st_ctim.tv_sec != file->state.st_ctim.tv_sec ||
                   now.st_ctim.tv_nsec != file->state.st_ctim.tv_nsec;
        file->state = now;
    }
    return changed;
}

/* It also waits for the changes to stop, so as not to read a file that is half saved. */
static void wait_for_save(watch *watching) {
    for (bool seen = false; !interrupted();) {
        bool changed = changed_in_a_moment(watching);
        if (seen && !changed) {
            return;
        }
        seen |= changed;
    }
}

static exit_status answer_once(watch *watching, const char *name, muster_question question) {
    invocation *call = watching->call;
    muster_source source = {.name = name, .load = load_and_watch, .user = watching, .warnings = true};
    muster_ruleset *rules;
    muster_status status = muster_compile(&source, call->problems, &rules);
    if (call->output.width && watching->any_exists) {
        print_to(&call->output, "\033[H\033[2J");
    }
    exit_status ended = conclude(call, status);
    if (ended == EXIT_DONE && watching->any_exists) {
        ended = answer_odds(call, rules, question);
    } else if (ended == EXIT_DONE) {
        complain("--watch needs rules in a file of your own, which you can change");
        advise("muster show %s --source > mine.rules", name ? name : "stand_count");
        ended = EXIT_USAGE;
    }
    muster_ruleset_free(rules);
    return ended;
}

exit_status watch_odds(invocation *call) {
    const char *name;
    muster_question question;
    exit_status status = parse_question(call, &name, &question);
    if (status != EXIT_DONE) {
        return status;
    }
    watch watching = {.call = call};
    catch_interrupts();
    do {
        status = answer_once(&watching, name, question);
        if (watching.any_exists && !interrupted() && !flush_output()) {
            remark("\nWatching %s. Save it to see the odds again; Ctrl-C stops.", name);
            wait_for_save(&watching);
        }
        forget_files(&watching);
    } while (watching.any_exists && !interrupted() && !flush_output());
    return watching.any_exists ? EXIT_DONE : status;
}
