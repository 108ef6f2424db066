/* Every command, in the order in which help lists them. */
#include "interp/cli/command.h"

/* clang-format off */

/* Ask */
extern const command list_command, show_command, roll_command, odds_command, sim_command;

/* Play */
extern const command new_command, play_command;

/* Write rules */
extern const command check_command, test_command, repl_command, fmt_command, import_command, export_command;

/* Design */
extern const command diff_command, tune_command, sheet_command;

const command_group command_groups[] = {
    {.title = "Ask", .commands = (const command *const[]){
        &list_command,
        &show_command,
        &roll_command,
        &odds_command,
        &sim_command,
        NULL,
    }},
    {.title = "Play", .commands = (const command *const[]){
        &new_command,
        &play_command,
        NULL,
    }},
    {.title = "Write rules", .commands = (const command *const[]){
        &check_command,
        &test_command,
        &repl_command,
        &fmt_command,
        &import_command,
        &export_command,
        NULL,
    }},
    {.title = "Design", .commands = (const command *const[]){
        &diff_command,
        &tune_command,
        &sheet_command,
        NULL,
    }},
    {.title = NULL},
};
