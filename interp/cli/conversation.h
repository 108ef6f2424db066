/* Putting a conversation's prompts to whoever is on standard input. */
#ifndef MUSTER_CLI_CONVERSATION_H
#define MUSTER_CLI_CONVERSATION_H

#include "interp/cli/command.h"
#include "interp/cli/lines.h"

/* Shows the prompt, and adds the next line as its answer. Unless somebody is `listening`, as in a script that gives
 * its own dice, nothing is shown and a wrong answer is an error. Gives MUSTER_OK; MUSTER_CANCELLED, if the player
 * abandons it; MUSTER_FAULT, after saying why; or another failure. */
muster_status put_prompt(invocation *call, muster_conversation *conversation, line_reader *reader, bool listening);

#endif
