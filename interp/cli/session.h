/* A game in memory, kept in step with its file while other processes may be playing it too. */
#ifndef MUSTER_CLI_SESSION_H
#define MUSTER_CLI_SESSION_H

#include "interp/cli/command.h"
#include "interp/cli/lines.h"
#include "interp/cli/store/on_disk.h"

/* Waiting for the disk after each command would make a long script crawl, so its commands are saved several at a time.
 * Their answers are held back until then. */
typedef struct {
    bool open, lost;
    size_t first_line;
    double began;
    muster_output screen, held;
    file_text answers;
} batch;

typedef struct {
    invocation *call;
    game_file *file;
    muster_game *game;
    line_reader *reader;
    bool at_terminal; /* Standard input and output are one. */
    bool attended;    /* Somebody is there to answer questions. */
    const char *overview;
    size_t lines; /* Read so far. */
    size_t line;  /* The one that the latest command came from. */
    batch gathered;
    bool behind;                       /* The file has changed, and could not be loaded again. */
    bool asked;                        /* The player has answered a question about this command. */
    muster_conversation *conversation; /* Of this command. */
} session;

const char *game_overview(const muster_saved *saved); /* The command that shows a game without flooding the screen. */

/* Whatever this gives, close the session afterwards. */
exit_status session_open(session *table, invocation *call);
void session_close(session *table);

/* A command's answer is shown only once it is saved. */
exit_status session_play(session *table, const char *line);

/* Plays a script's line, perhaps in a batch. After a failure, `line` is the first whose command is not saved. */
exit_status session_play_scripted(session *table, const char *line);
bool session_settle(session *table); /* Saves any batch, and shows its answers. False if it was lost. */

#endif
