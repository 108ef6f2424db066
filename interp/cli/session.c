#include "interp/cli/session.h"

#include "interp/cli/conversation.h"
#include "interp/cli/terminal.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

enum { MOST_RECORDS_SHOWN = 100, MOST_REMEMBERED = 100 };

enum { SHORT_SCRIPT_LINES = 25 };
static const double BATCH_SECONDS = 0.1;

/* Another player looks for the lock once a millisecond, and would seldom find it free without this pause. */
static const struct timespec BETWEEN_BATCHES = {.tv_nsec = 5000000};

/* ---- Batches ---- */

/* A batch may end in the middle of a command, whose answer then goes on to the screen. */
static bool hold_or_show(void *user, const char *bytes, size_t length) {
    batch *gathered = user;
    const muster_output *to = gathered->open ? &gathered->held : &gathered->screen;
    return to->write(to->user, bytes, length);
}

static void open_batch(session *table) {
    batch *gathered = &table->gathered;
    *gathered = (batch){.open = true, .first_line = table->line, .began = seconds_now(), .screen = table->call->output};
    gathered->held = output_to_memory(&gathered->answers, gathered->screen.form);
    table->call->output.write = hold_or_show;
    table->call->output.user = gathered;
    game_file_gather(table->file);
}

bool session_settle(session *table) {
    batch *gathered = &table->gathered;
    if (!gathered->open) {
        return !gathered->lost;
    }
    gathered->open = false;
    gathered->lost = !game_file_flush(table->file);
    table->call->output = gathered->screen;
    if (gathered->lost) {
        table->line = gathered->first_line;
    } else if (gathered->answers.length) {
        gathered->screen.write(gathered->screen.user, gathered->answers.text, gathered->answers.length);
    }
    free(gathered->answers.text);
    gathered->answers = (file_text){0};
    flush_output();
    return !gathered->lost;
}

/* ---- What the game asks of its host ---- */

/* Ctrl-C while a command is at work abandons it, up to the moment when it is saved. */
static bool keep_step(void *user, const muster_step *step) {
    return !interrupted() && game_file_keep(((session *)user)->file, step);
}

static bool recall_step(void *user, uint64_t number, bool with_changes, muster_step *out) {
    return game_file_recall(((session *)user)->file, number, with_changes, out);
}

static muster_file load_for_game(void *user, const char *path) {
    return load_file(&((session *)user)->call->loaded, path);
}

static void offer_word(void *reader, const char *word) {
    offer_completion(reader, word);
}

/* `folder` is what has been typed of the path, up to its last slash. */
static void offer_rules_files(const char *folder, line_reader *reader) {
    DIR *listing = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *ending = strrchr(entry->d_name, '.');
        struct stat found;
        bool is_folder = fstatat(dirfd(listing), entry->d_name, &found, 0) == 0 && S_ISDIR(found.st_mode);
        if (*entry->d_name != '.' && (is_folder || (ending && !strcmp(ending, ".rules")))) {
            char name[sizeof entry->d_name + 1];
            snprintf(name, sizeof name, "%s%s", entry->d_name, is_folder ? "/" : "");
            offer_completion(reader, name);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

static void complete(void *user, const char *before, line_reader *reader) {
    static const char adopting[] = "rules ";
    const session *table = user;
    if (table->asked) {
        return;
    }
    if (!strncasecmp(before, adopting, strlen(adopting))) {
        offer_rules_files(before + strlen(adopting), reader);
    } else {
        muster_game_complete(table->game, before, offer_word, reader);
    }
}

/* ---- Opening ---- */

const char *game_overview(const muster_saved *saved) {
    return saved->record_count <= MOST_RECORDS_SHOWN ? "status" : "due";
}

/* The up arrow reaches back into earlier evenings. */
static bool fill_history(session *table, uint64_t done) {
    for (uint64_t number = done > MOST_REMEMBERED ? done - MOST_REMEMBERED + 1 : 1; number <= done; number++) {
        muster_step step;
        if (!game_file_recall(table->file, number, false, &step)) {
            return game_file_is_stale(table->file);
        }
        remember_line(table->reader, step.command ? step.command : "");
    }
    return true;
}

exit_status session_open(session *table, invocation *call) {
    *table = (session){.call = call};
    table->reader = line_reader_open(complete, table);
    if (!table->reader) {
        return conclude(call, MUSTER_NO_MEMORY);
    }
    table->at_terminal = line_reader_is_interactive(table->reader);
    table->attended = table->at_terminal || option_value(call, "--ask");
    bool at_prompt = table->at_terminal && call->word_count == 1;
    table->file = game_file_open(call->words[0], at_prompt);
    muster_saved saved;
    if (!table->file || !game_file_load(table->file, &saved)) {
        return EXIT_FAULT;
    }
    table->overview = game_overview(&saved);
    exit_status status = conclude(call, muster_game_open(&saved, call->problems, &table->game));
    if (status == EXIT_DONE) {
        muster_host host = {.keep = keep_step,
                            .recall = recall_step,
                            .attended = table->attended,
                            .load = load_for_game,
                            .user = table};
        muster_game_set_host(table->game, &host);
    }
    return status == EXIT_DONE && at_prompt && !fill_history(table, saved.done) ? EXIT_FAULT : status;
}

void session_close(session *table) {
    muster_game_free(table->game);
    game_file_close(table->file);
    line_reader_close(table->reader);
}

/* ---- Playing ---- */

static bool catch_up(session *table) {
    if (!table->behind && !game_file_is_stale(table->file)) {
        return true;
    }
    muster_saved saved;
    table->behind = !game_file_load(table->file, &saved) ||
                    conclude(table->call, muster_game_restore(table->game, &saved, table->call->problems)) != EXIT_DONE;
    if (table->at_terminal && !table->behind) {
        remark("Someone else has played in this game; \"log\" shows what they did.");
    }
    return !table->behind;
}

static muster_status attempt(session *table, const char *line) {
    return muster_game_converse(table->game, line, table->conversation, &table->call->output, table->call->problems);
}

/* A command first runs with no lock. If another process gets in before it is saved, it runs again, and this time nobody
 * can. */
static muster_status first_attempt(session *table, const char *line) {
    muster_status status = game_file_look(table->file) && catch_up(table) ? attempt(table, line) : MUSTER_FAULT;
    if (status == MUSTER_WRITE_FAILED && game_file_is_stale(table->file)) {
        muster_problems_clear(table->call->problems);
        status = game_file_lock(table->file) && catch_up(table) ? attempt(table, line) : MUSTER_FAULT;
        game_file_unlock(table->file);
    }
    return status;
}

/* No lock is held while an answer is waited for. */
static muster_status get_answer(session *table) {
    bool may_wait = muster_conversation_prompt(table->conversation).complaint || !line_is_ready(table->reader);
    if (may_wait && !session_settle(table)) {
        return MUSTER_FAULT;
    }
    table->asked = true;
    table->lines++;
    return put_prompt(table->call, table->conversation, table->reader, table->attended);
}

/* Answers are to the game as it stood, so a command that has had any is never tried on another's changes. */
static muster_status play_in_turn(session *table, const char *line) {
    muster_status status = first_attempt(table, line);
    while (status == MUSTER_ASKING && (status = get_answer(table)) == MUSTER_OK) {
        status = attempt(table, line);
    }
    if (table->asked && status == MUSTER_WRITE_FAILED && game_file_is_stale(table->file)) {
        complain("someone else played in this game during that command, so nothing was done");
        advise("\"log\" to see what they did, and then give the command again");
        return MUSTER_FAULT;
    }
    return status;
}

exit_status session_play(session *table, const char *line) {
    /* The line belongs to the reader, which a question would use again. */
    char *copy = strdup(line);
    table->conversation = muster_conversation_new(table->attended ? MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS : 0);
    muster_status status = copy && table->conversation ? play_in_turn(table, copy) : MUSTER_NO_MEMORY;
    muster_conversation_free(table->conversation);
    free(copy);
    table->asked = false;
    if (status != MUSTER_OK && !session_settle(table)) {
        return EXIT_FAULT;
    }
    if (status == MUSTER_CANCELLED || (status != MUSTER_OK && interrupted())) {
        muster_problems_clear(table->call->problems);
        remark("Stopped. Nothing has changed.");
        return EXIT_INTERRUPTED;
    }
    return conclude(table->call, status);
}

/* A batch never stays open while the script's next line is waited for. */
exit_status session_play_scripted(session *table, const char *line) {
    table->line = ++table->lines;
    if (!table->gathered.open && !table->attended && table->lines > SHORT_SCRIPT_LINES) {
        open_batch(table);
    }
    exit_status status = session_play(table, line);
    bool full = table->gathered.open && seconds_now() - table->gathered.began >= BATCH_SECONDS;
    if ((full || !line_is_ready(table->reader)) && !session_settle(table)) {
        return EXIT_FAULT;
    }
    if (full) {
        nanosleep(&BETWEEN_BATCHES, NULL);
    }
    return table->gathered.lost ? EXIT_FAULT : status;
}
