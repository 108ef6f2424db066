/* What a command is, and what it is given. To add one, define a `command` in its own file and list it in commands.c. */
#ifndef MUSTER_CLI_COMMAND_H
#define MUSTER_CLI_COMMAND_H

#include "interp/cli/files.h"
#include "interp/cli/store/on_disk.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_FAULT = 1, /* The rules, the input or the request. */
    EXIT_USAGE = 2, /* The command line. */
    EXIT_OVER_BUDGET = 3,
    EXIT_INTERRUPTED = 130, /* What a shell reports for SIGINT and SIGPIPE. */
    EXIT_PIPE_CLOSED = 141
} exit_status;

enum { MOST_OPTIONS = 14, ANY_NUMBER = 1 << 30 };
enum {
    OFFERS_JSON = 1 << MUSTER_JSON,
    OFFERS_CSV = 1 << MUSTER_CSV,
    OFFERS_SVG = 1 << MUSTER_SVG,
    OFFERS_MARKDOWN = 1 << MUSTER_MARKDOWN
};

typedef struct {
    const char *name;  /* "--dice" */
    const char *value; /* "FACES", or NULL if it takes none. */
    const char *help;
} option;

/* Options that several commands have, and that read_question_options reads. */
#define GIVEN_OPTION                                                                                                   \
    { "--given", "CONDITION", "only the throws where it holds: 'outcome is not rout'" }
#define BUDGET_OPTION                                                                                                  \
    { "--budget", "N", "allow N times the usual work and memory" }
#define START_OPTIONS                                                                                                  \
    {"--roster", "FILE", "start with the units in this spreadsheet"}, {                                                \
        "--game", "FILE", "start from this saved game, which is not changed"                                           \
    }
#define BOUNDS_OPTIONS                                                                                                 \
    {"--exact", NULL, "give exact fractions or nothing, and never bounds"}, {                                          \
        "--within", "WIDTH", "give bounds no wider than this, such as 1e-9"                                            \
    }
#define SERIES_OPTIONS                                                                                                 \
    {"--vs", "OTHER", "set another check, expression or input beside it"},                                             \
        {"--vary", NULL, "change each input alone, and rank them by effect"}, {                                        \
        "--each-turn", "WHAT", "in a scenario, answer this expression for each turn"                                   \
    }

typedef struct invocation invocation;

typedef struct {
    const char *name;
    const char *summary; /* One line, for the list of commands. */
    const char *usage;   /* What follows the name. A line for each way of calling it. */
    const char *about;   /* Lines of under 80 columns, or NULL. */
    const char *example; /* Whole commands, one to a line. */
    size_t least_words, most_words;
    unsigned forms; /* Each adds an option such as --json, which sets `output.form`. */
    option options[MOST_OPTIONS];
    exit_status (*run)(invocation *call);
} command;

struct invocation {
    const command *command;
    const char **words; /* What follows the command's name, without the options. */
    size_t word_count;
    const char *values[MOST_OPTIONS];
    bool wants_help;
    muster_output output; /* Standard output, in the form that was asked for. */
    muster_problems *problems;
    file_text loaded;     /* The loader's latest file. */
    file_text joined;     /* An expression that was typed as several words. */
    muster_method method; /* What a question points to. */
    muster_start start;
    file_text roster;
    muster_saved saved;
    game_file *game;
};

typedef struct {
    const char *title;
    const command *const *commands; /* Ends with NULL. */
} command_group;

extern const command_group command_groups[]; /* Ends with a NULL title. */

/* ---- options.c ---- */

/* Fills in the words, values and form. `words` must have room for every argument. */
exit_status parse_arguments(invocation *call, int count, char **arguments);
const option *form_option(muster_form form); /* NULL if no option asks for it. */

const char *option_value(const invocation *call, const char *name); /* NULL if not given; "" if it takes no value. */

/* ---- option_values.c ---- */

/* These leave *out alone if the option is not given. They say what is wrong, and are false, for EXIT_USAGE. */

bool option_budget(const invocation *call, double *out);
bool option_within(const invocation *call, double *out);
bool option_simulation(const invocation *call, muster_simulation *out); /* Without --trials, `trials` is 0. */
void offer_larger_budget(double budget);                 /* After other advice. `budget` is 0 if none was given. */
bool option_seed(const invocation *call, uint64_t *out); /* Without --seed, gives a fresh one. */

/* ---- help.c ---- */

void print_overview(const muster_output *output);
void print_help(const command *about, const muster_output *output);

/* ---- messages.c ---- */

#define CLI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Each writes one line to standard error, in which a user's text cannot steer the terminal. */
void complain(const char *format, ...) CLI_PRINTF(1, 2); /* After "error: " */
void advise(const char *format, ...) CLI_PRINTF(1, 2);   /* After "  Try: " */
void remark(const char *format, ...) CLI_PRINTF(1, 2);
exit_status usage_error(const invocation *call, const char *format, ...) CLI_PRINTF(2, 3); /* Also shows an example. */

/* Shows and clears the problems so far, and gives the exit status for how a call into the library ended. */
exit_status conclude(invocation *call, muster_status status);

/* The same, after writing and freeing the answer if the status is MUSTER_OK. Warnings come before it. Errors, which
 * are those of a sweep's cases, come after it and give EXIT_FAULT. */
exit_status conclude_with_answer(invocation *call, muster_status status, muster_answer *answer);

/* ---- big_numbers.c ---- */

void watch_big_numbers(void); /* From now on, if GMP runs out of memory the command says so and ends. */

/* ---- usage_hints.c ---- */

bool is_spreadsheet(const char *path);

/* Each is true if it finds its mistake, and has then said so. */
bool spills_over(const char *option_name, const char *value, const char *next); /* Into the next argument. */
bool gives_dice_without_dashes(const muster_question *question);
bool splits_a_file_name(const invocation *call);
bool would_fill_the_screen(const invocation *call, const char *what, const char *ending);

/* ---- question.c ---- */

bool ends_with(const char *text, const char *end);

/* `name` is a path or a bundled ruleset, or NULL for dice alone. */
muster_status load_rules(invocation *call, const char *name, muster_ruleset **out);

/* Fills in all of a question but its check and inputs, from whichever options the command has. */
exit_status read_question_options(invocation *call, muster_question *question);

/* Reads RULES CHECK INPUTS, or EXPRESSION, and the options.
 * On EXIT_DONE the caller frees *rules. Otherwise the reason has been shown. */
exit_status read_question(invocation *call, muster_ruleset **rules, muster_question *question);

/* The same without loading the rules. *rules_name is NULL for dice alone. */
exit_status parse_question(invocation *call, const char **rules_name, muster_question *question);

/* ---- odds.c, watch.c ---- */

exit_status answer_odds(invocation *call, const muster_ruleset *rules, muster_question question);
exit_status watch_odds(invocation *call);

#endif
