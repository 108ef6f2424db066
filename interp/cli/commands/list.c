#include "interp/cli/command.h"

static exit_status run_list(invocation *call) {
    return conclude(call, muster_list(&call->output));
}

const command list_command = {
    .name = "list",
    .summary = "the rulesets and modules that come with Muster",
    .usage = "",
    .example = "muster list",
    .forms = OFFERS_JSON | OFFERS_CSV,
    .run = run_list,
};
