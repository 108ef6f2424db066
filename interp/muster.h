/* Muster: compiles the rules of a tabletop wargame, rolls its checks, and works out their exact odds.
 *
 * The library has no global state, prints nothing and opens no file: text comes in through a loader and goes out
 * through a writer. All text is UTF-8.
 *
 * Throughout:
 *   - Start each struct from zero, as `{.check = "morale"}` does. Zero is the default of every member.
 *   - Later releases may put members in place of `reserved`, add values at the end of an enum, and add keys to JSON.
 *     Treat a status that you do not know as a failure.
 *   - The library copies what it needs of its arguments, except a ruleset, which must outlive what is made from it.
 *   - A call that gives MUSTER_OK hands *out to the caller. Any other sets it to NULL, and changes only `problems`.
 *   - Problems are added to `problems`, which must not be NULL. A call that succeeds may add warnings.
 *   - Each `_free` function accepts NULL.
 *   - A text with a length beside it is that many bytes, and needs no NUL. Every other text ends with one.
 *   - Threads may share a ruleset. Every other object belongs to one thread at a time.
 */
#ifndef MUSTER_H
#define MUSTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MUSTER_VERSION "1.1.0"
const char *muster_version(void); /* Of the library that is running. */

typedef enum {
    MUSTER_OK,
    MUSTER_FAULT,       /* The rules, an input or the request is wrong. A problem says how. */
    MUSTER_OVER_BUDGET, /* The exact answer would take too much work. A problem says so. */
    MUSTER_NO_MEMORY,
    MUSTER_CANCELLED,    /* The progress function asked to stop. */
    MUSTER_WRITE_FAILED, /* The writer refused some output. */
    MUSTER_ASKING        /* A conversation has a prompt for the player. Only a call that was given one ends so. */
} muster_status;

/* ---- Output ---- */

typedef enum { MUSTER_TEXT, MUSTER_JSON, MUSTER_CSV, MUSTER_SVG, MUSTER_HTML, MUSTER_MARKDOWN } muster_form;

/* Takes the next piece of output, which is not NUL-terminated. Returns false if it cannot. */
typedef bool muster_writer(void *user, const char *bytes, size_t length);

/* Asking for a form that a thing does not have gives MUSTER_FAULT, and writes nothing. */
typedef struct {
    muster_writer *write;
    void *user;
    muster_form form;
    bool colour; /* Text may hold ANSI colours. */
    int width;   /* The columns that text should fit; 80 by default, when a problem is not wrapped at all. */
    void *reserved[2];
} muster_output;

/* ---- Problems ---- */

typedef struct muster_problems muster_problems;

typedef struct {
    bool is_error;    /* Otherwise it is a warning. */
    const char *file; /* NULL when it has no place in a file. */
    int line, column; /* From 1. Columns count characters. */
    int length;       /* The characters at fault, on that line. */
    const char *message;
    const char *detail; /* More about the cause, or NULL. */
    const char *advice; /* What to type instead, or NULL. */
    void *reserved[2];
} muster_problem;

muster_problems *muster_problems_new(void); /* NULL when memory runs out. */
size_t muster_problem_count(const muster_problems *problems);
muster_problem muster_problem_at(const muster_problems *problems, size_t index); /* Zeros past the last. */
muster_status muster_problems_write(const muster_problems *problems, const muster_output *output); /* Text, JSON, CSV */
void muster_problems_clear(muster_problems *problems); /* Each problem's texts last until this, or a free. */
void muster_problems_free(muster_problems *problems);

/* ---- Rulesets ---- */

typedef struct muster_ruleset muster_ruleset;

typedef struct {
    const char *text; /* NULL if there is no such file, or it cannot be read. */
    size_t length;
    const char *failure; /* Why a file that exists cannot be read, such as "permission denied". */
} muster_file;

/* Gives the file at `path`. It need only last until the loader is called again. */
typedef muster_file muster_loader(void *user, const char *path);

typedef struct {
    const char *name; /* A path, or the name of a bundled ruleset. With neither name nor text there are only dice. */
    const char *text; /* If not NULL, the rules themselves: `name` is then what messages call them. */
    size_t length;
    muster_loader *load; /* Finds `name` and the files that it uses. Without one, only what is bundled is found. */
    void *user;
    bool warnings; /* Also look for what is legal and probably not meant, in all files but the bundled ones. */
    void *reserved[2];
} muster_source;

/* Compiles the rules and all that they use. On MUSTER_FAULT, `problems` has every mistake, in source order. */
muster_status muster_compile(const muster_source *source, muster_problems *problems, muster_ruleset **out);
void muster_ruleset_free(muster_ruleset *rules);

/* The files that a ruleset was compiled from, its own first: false past the last. They last as long as it does. */
bool muster_ruleset_file(const muster_ruleset *rules, size_t index, const char **path, muster_file *file);

/* The name of each rule or scenario that can be asked about: NULL past the last. */
const char *muster_check_name(const muster_ruleset *rules, size_t index);

/* The bundled rulesets and modules, with their titles. Text, JSON, CSV. */
muster_status muster_list(const muster_output *output);

typedef enum { MUSTER_SUMMARY, MUSTER_SOURCE, MUSTER_BYTECODE } muster_view;

/* Describes the rule called `name`, or with NULL the whole ruleset. A summary is text, JSON or CSV, and lists checks
 * and events with the inputs that each can read; docs/commands.md has the JSON. The other views are text. */
muster_status muster_show(const muster_ruleset *rules, const char *name, muster_view view, const muster_output *output,
                          muster_problems *problems);

/* Runs the `example` blocks of the ruleset's own file, and adds to the counts. Each failure adds a problem, and
 * the status is still MUSTER_OK. */
muster_status muster_test(const muster_ruleset *rules, muster_problems *problems, size_t *passed, size_t *failed);

/* ---- Conversations ----
 *
 * A roll or a command that needs something of the player stops, changes nothing, and gives MUSTER_ASKING. Show the
 * conversation's prompt, add the player's answer, and make the same call again. It starts afresh with the same dice,
 * takes the answers in order, and goes on. Each roll or command needs a conversation of its own. */

typedef struct muster_conversation muster_conversation;

enum {
    MUSTER_ASK_THROWS = 1,  /* The player throws the dice. In a game, so they do after "dice ask". */
    MUSTER_ASK_CHOICES = 2, /* Otherwise each choice is the usual one. */
    MUSTER_ASK_FACTS = 4    /* Otherwise an `asked` field is read as it stands. */
};

typedef enum { MUSTER_NO_PROMPT, MUSTER_THROW, MUSTER_CHOICE, MUSTER_FACT, MUSTER_CHECKLIST } muster_prompt_kind;

typedef struct {
    muster_prompt_kind kind;
    const char *text;           /* The whole question, for a person: "Red Troop: throw 2d6 for Nerve." */
    const char *unit, *rule;    /* Their names, or NULL. */
    const char *const *allowed; /* Each answer to a choice or a fact, or each face of a die, unless there are many. */
    size_t allowed_count;
    const char *usual;     /* What an empty answer means. NULL for a throw, which Muster then makes. */
    const char *complaint; /* Why the last answer was not taken, or NULL. */
    void *reserved[4];
} muster_prompt;

muster_conversation *muster_conversation_new(unsigned asks); /* Any of MUSTER_ASK_... NULL when memory runs out. */
muster_status muster_conversation_answer(muster_conversation *conversation, const char *answer);
void muster_conversation_free(muster_conversation *conversation);

/* The latest prompt. Its texts last until the roll or command is tried again. */
muster_prompt muster_conversation_prompt(const muster_conversation *conversation);

/* Writes the prompt in full. Text starts with the steps since the last prompt, which the final answer then leaves
 * out. JSON has all the steps so far, and is described in docs/embedding.md. */
muster_status muster_conversation_write(muster_conversation *conversation, const muster_output *output);

/* ---- Questions ---- */

/* How odds or a simulation are to be worked out. Comparing and tuning take `exact` and `within`. */
typedef struct {
    bool keep_going;          /* A case of a sweep that fails adds its error and is marked; the call gives MUSTER_OK. */
    bool exact;               /* Never give bounds in place of fractions. */
    bool vary;                /* Change each input alone, and rank the inputs by their effect. */
    double within;            /* Go straight to bounds, which are at most this far apart. */
    const char *best, *worst; /* Choices to make for the highest answer, and for the lowest: "again,react". */
    const char *versus;       /* Another check or expression to set beside this one, then any inputs of its own. */
    const char *each_turn;    /* For a scenario: an expression to answer for each turn, in place of its result. */
    void *reserved[4];
} muster_method;

/* The units that a question starts with: those of a roster, or of a saved game as it stands. */
typedef struct {
    const char *roster; /* As in muster_setup. */
    size_t roster_length;
    const char *roster_name;
    const struct muster_saved *game; /* Its values are carried over by name to the rules of the question. */
    void *reserved[2];
} muster_start;

/* Called now and then during long work, with the share that is done, from 0 to 1. For exact odds of one case that
 * is the share of the budget spent. Returns false to cancel. */
typedef bool muster_progress(void *user, double done);

typedef struct {
    const char *check;         /* The name of a rule or a scenario, or else an expression such as "2d6 >= 7". */
    const char *const *inputs; /* "night", "quality=green"; to sweep, "stands=1..5", "quality=a,c", "quality=all". */
    size_t input_count;
    const char *given; /* For odds and simulation: a condition, such as "outcome is not rout". */
    const char *dice;  /* For a roll: the player's own faces, such as "3,5". */
    uint64_t seed;     /* For a roll, the same seed gives the same dice in every release. A simulation takes it too. */
    double budget;     /* For odds: how many times the usual work and memory to allow. */
    muster_progress *progress;
    void *user;
    const muster_method *method;
    const muster_start *start;
    const char *choices;               /* For a roll: the answer to each choice, in order: "yes,evade". */
    muster_conversation *conversation; /* For a roll. */
} muster_question;

typedef struct muster_answer muster_answer;

/* Takes the check once, and explains it. The answer is text, JSON or CSV. */
muster_status muster_roll(const muster_ruleset *rules, const muster_question *question, muster_problems *problems,
                          muster_answer **out);

/* The exact chance of each outcome. The answer is text, JSON, CSV or SVG. */
muster_status muster_odds(const muster_ruleset *rules, const muster_question *question, muster_problems *problems,
                          muster_answer **out);

/* ---- Answers ---- */

muster_status muster_answer_write(const muster_answer *answer, const muster_output *output);
void muster_answer_free(muster_answer *answer);

/* Odds and simulations have a case for each combination of swept inputs, and in each case the outcomes that can
 * happen, in their natural order. A roll has one case, whose one outcome is what was rolled. Other answers have none.
 * Texts last as long as the answer, and an index past the end gives 0 or NULL. */
typedef struct {
    const char *value; /* "half_move", "7", "yes" */
    const char *label; /* "Half move" */
    double chance;     /* Near the exact chance. For a roll, 0 if it would be costly to work out. */
    void *reserved[2];
} muster_outcome;

size_t muster_case_count(const muster_answer *answer);
const char *muster_case_input(const muster_answer *answer, size_t case_index, const char *name); /* Or NULL. */
size_t muster_outcome_count(const muster_answer *answer, size_t case_index);
muster_outcome muster_outcome_at(const muster_answer *answer, size_t case_index, size_t index);

/* The range that holds a true figure: 95 times in 100 for a simulation, and always for bounds. Otherwise it is one
 * point. */
typedef struct {
    double low, high;
} muster_interval;

typedef struct {
    bool has_mean, has_sd; /* The outcomes are numbers, and the figure is known and finite. */
    double mean, sd;       /* `sd` is the standard deviation. */
    muster_interval mean_interval;
    double left_over;    /* The chance that was not followed to its end. */
    double never_ends;   /* The chance that the rules go on for ever. */
    double within;       /* Above 0 for bounds: how far apart they can be. There are then no exact chances. */
    uint64_t trials;     /* Of a simulation. */
    const char *failure; /* Why it has no outcomes, with `keep_going`; or NULL. */
    void *reserved[4];
} muster_case;

muster_case muster_case_at(const muster_answer *answer, size_t case_index);
muster_interval muster_outcome_interval(const muster_answer *answer, size_t case_index, size_t index);

/* Writes an outcome's exact chance in lowest terms, such as "1/18". It can run to thousands of digits. */
muster_status muster_outcome_write_chance(const muster_answer *answer, size_t case_index, size_t index,
                                          const muster_output *output);

/* Each thing that a roll's rules said, in order: what the unit must do. */
const char *muster_said(const muster_answer *answer, size_t index);

/* ---- Simulation ---- */

#define MUSTER_MOST_TRIALS UINT64_C(1000000000000)
#define MUSTER_MOST_THREADS 256

typedef struct {
    uint64_t trials; /* For each case; 100,000 by default. */
    int threads;     /* The counts are the same for any number. */
    bool plain;      /* Throw every die, and take no shortcut through exact odds. */
    void *reserved[2];
} muster_simulation;

/* Like muster_odds, with 95% intervals. When cancelled it gives MUSTER_OK, and the trials that were finished. */
muster_status muster_simulate(const muster_ruleset *rules, const muster_question *question,
                              const muster_simulation *simulation, muster_problems *problems, muster_answer **out);

/* ---- Games ---- */

typedef struct muster_game muster_game;

typedef struct {
    uint64_t seed;
    const char *const *inputs; /* Options, and the game's own fields: "kill_bonus", "year=1944". */
    size_t input_count;
    const char *roster; /* The bytes of a CSV file with a row for each unit, or NULL. */
    size_t roster_length;
    const char *roster_name; /* What messages call it. */
    void *reserved[4];
} muster_setup;

muster_status muster_game_new(const muster_ruleset *rules, const muster_setup *setup, muster_problems *problems,
                              muster_game **out);

/* Carries out one of the player's commands, such as "Alpha hit casualties=3", and writes what happened as text or
 * JSON. `output` may be NULL. A command that fails changes nothing. If only the writing of its output fails, the
 * command stands, and "undo" takes it back. */
muster_status muster_game_play(muster_game *game, const char *command, const muster_output *output,
                               muster_problems *problems);
void muster_game_free(muster_game *game);

/* The same, and it may give MUSTER_ASKING. Give no other command until this one is finished or abandoned. */
muster_status muster_game_converse(muster_game *game, const char *command, muster_conversation *conversation,
                                   const muster_output *output, muster_problems *problems);

/* Offers each unit, event, field or value that could follow `before`, which is the start of a command.
 * A word lasts only while `offer` runs. */
void muster_game_complete(const muster_game *game, const char *before, void (*offer)(void *user, const char *word),
                          void *user);

void muster_game_clock(const muster_game *game, int64_t *battle, int64_t *turn); /* Both count from 1. */

/* ---- Saving games, and asking the player. A game needs none of this to be played in memory. ---- */

/* A game is wholly described by a set of named texts, which every later release can open. */
typedef struct {
    const char *name;   /* "game", "unit 3", "rules 1" */
    const char *text;   /* In a step, NULL if the record is deleted. */
    const char *before; /* In a step, the text that it had, or NULL if it is new. */
} muster_record;

typedef struct muster_saved {
    const muster_record *records;
    size_t record_count;
    uint64_t done;    /* How many steps of the journal are in force. Any beyond them have been undone. */
    const char *name; /* What messages call the game. */
    void *reserved[2];
} muster_saved;

/* The game owns what *out points to, which lasts until the next call on it. */
muster_status muster_game_save(muster_game *game, muster_saved *out);

/* Opens a game under the rules that are saved in it. Records that are damaged give MUSTER_FAULT. */
muster_status muster_game_open(const muster_saved *saved, muster_problems *problems, muster_game **out);

/* The same for a game that is open, which keeps its host, and forgets any journal that it has kept in memory. */
muster_status muster_game_restore(muster_game *game, const muster_saved *saved, muster_problems *problems);

/* Adds a warning for each thing that compiling the game's own copy of its rules would now find. A game that an earlier
 * release saved still opens and plays if its rules have what has since become an error. */
muster_status muster_game_check_rules(const muster_game *game, muster_problems *problems);

/* What one command did. */
typedef struct {
    uint64_t number;      /* From 1. It is also `done`, once the step is taken. */
    const char *command;  /* NULL for what the journal does not list, such as "undo". */
    const char *dice;     /* Every face thrown, in order: "3,5". */
    const char *said;     /* What happened, as plain text. */
    int64_t battle, turn; /* When it was given. */
    const muster_record *changes;
    size_t change_count;
    const char *answers; /* Each choice made and fact given, a line to each. May be NULL. */
    const char *ledger;  /* What the command "report" counts, which a host need only keep. May be NULL. */
} muster_step;

typedef struct {
    /* With these two, the host keeps the journal. Each is false if it cannot, and the command then changes nothing
     * and gives MUSTER_WRITE_FAILED. `keep` stores the step's changes and its number as `done`, all or nothing; if the
     * step has a command, it also replaces every step from that number on. `recall` gives a step, which lasts until the
     * next call, or one with no command if there is none. */
    bool (*keep)(void *user, const muster_step *step);
    bool (*recall)(void *user, uint64_t number, bool with_changes, muster_step *out);

    /* Puts a question about a throw or the table, and gives the line typed in answer; NULL cancels the command.
     * `complaint` says what was wrong with the last answer, or is NULL. */
    const char *(*ask)(void *user, const char *question, const char *complaint);
    bool attended; /* A player is there: `asked` flags are asked for, and "dice ask" is saved with the game. */

    muster_loader *load; /* Finds files for the command "rules". */
    void *user;
    void *reserved[4];
} muster_host;

void muster_game_set_host(muster_game *game, const muster_host *host); /* `user` must outlive the game. */

/* ---- Comparing, tuning and printing rules ---- */

/* What `changed` alters: the rows, then the odds. The question's check may be NULL, for every check.
 * The answer is text, JSON, CSV or SVG. */
muster_status muster_diff(const muster_ruleset *base, const muster_ruleset *changed, const muster_question *question,
                          muster_problems *problems, muster_answer **out);

/* Searches the swept inputs, or the row boundaries of `chart` if it is not NULL, for a `want` such as "rout=10%".
 * The answer is text, JSON or CSV. */
muster_status muster_tune(const muster_ruleset *rules, const muster_question *question, const char *want,
                          const char *chart, muster_problems *problems, muster_answer **out);

/* muster_diff by trials, for what is too large to solve. With NULL for `simulation`, it is muster_diff. */
muster_status muster_diff_trials(const muster_ruleset *base, const muster_ruleset *changed,
                                 const muster_question *question, const muster_simulation *simulation,
                                 muster_problems *problems, muster_answer **out);

typedef struct {
    const char *want, *chart;            /* As for muster_tune. */
    const char *each;                    /* An input, or NULL. There is then a search for each of its values. */
    const muster_simulation *simulation; /* NULL for exact odds. */
    void *reserved[4];
} muster_tuning;

muster_status muster_tune_with(const muster_ruleset *rules, const muster_question *question,
                               const muster_tuning *tuning, muster_problems *problems, muster_answer **out);

/* A quick-reference sheet to print. HTML or Markdown. */
muster_status muster_sheet(const muster_ruleset *rules, const muster_output *output, muster_problems *problems);

/* The same for one game. The question's `inputs` are its options, and each unit of its `start` gets a record card. */
muster_status muster_sheet_for(const muster_ruleset *rules, const muster_question *question,
                               const muster_output *output, muster_problems *problems);

/* ---- Importing and formatting ---- */

/* Turns a table, in any of the forms that docs/import.md lists, into rules. `dice` may be NULL. */
muster_status muster_import(const char *name, const char *text, size_t length, const char *dice,
                            const muster_output *output, muster_problems *problems);

typedef enum { MUSTER_COLUMNS_INFERRED, MUSTER_COLUMNS_SCALE, MUSTER_COLUMNS_PARTS } muster_columns;

typedef struct {
    const char *dice;       /* NULL to take them from each table. */
    bool as_scale;          /* Results become the values of a scale, ready for `result` blocks. */
    muster_columns columns; /* What several columns with names become. */
    void *reserved[4];
} muster_import_options;

/* muster_import for several files at once, whose tables may link to one another. Only the name, text and length of each
 * are read. A table that cannot be read is left out with a warning, unless none can. `options` may be NULL. */
muster_status muster_import_files(const muster_source *files, size_t count, const muster_import_options *options,
                                  const muster_output *output, muster_problems *problems);

/* Writes the chart or check of `question`, with its inputs, as a roll table for Foundry VTT. The form is JSON. */
muster_status muster_export_foundry(const muster_ruleset *rules, const muster_question *question,
                                    const muster_output *output, muster_problems *problems);

/* Writes the rules with their tables aligned and their comments kept. Writes nothing if they have an error. */
muster_status muster_format(const char *name, const char *text, size_t length, const muster_output *output,
                            muster_problems *problems);

/* ---- For a program's own messages, so that they can treat what a user typed as the library does ---- */

/* Writes text with whatever could steer a terminal, or is not UTF-8, replaced by U+FFFD. */
muster_status muster_write_printable(const char *text, const muster_output *output);

/* Writes a file's bytes as UTF-8, reading them as the library reads rules and rosters. */
muster_status muster_decode(const char *name, const char *bytes, size_t length, const muster_output *output,
                            muster_problems *problems);

/* The one of `names` that `typed` is probably a slip for, or NULL. */
const char *muster_nearest(const char *typed, const char *const *names, size_t count);

#ifdef __cplusplus
}
#endif

#endif
