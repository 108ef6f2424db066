#include "interp/cli/conversation.h"

#include "interp/cli/terminal.h"

muster_status put_prompt(invocation *call, muster_conversation *conversation, line_reader *reader, bool listening) {
    muster_prompt asked = muster_conversation_prompt(conversation);
    bool at_terminal = line_reader_is_interactive(reader);
    muster_output output = call->output;
    muster_status shown = MUSTER_OK;
    output.form = output.form == MUSTER_JSON ? MUSTER_JSON : MUSTER_TEXT;
    if (asked.complaint && (!listening || output.form == MUSTER_TEXT)) {
        complain("%s", asked.complaint);
    }
    if (asked.complaint && !listening) {
        return MUSTER_FAULT;
    }
    if (asked.complaint && at_terminal && output.form == MUSTER_TEXT) {
        advise("answer again, or Ctrl-C to abandon the command");
    } else if (listening) {
        shown = muster_conversation_write(conversation, &output);
    }
    const char *answer = "";
    line_result result = shown == MUSTER_OK ? read_answer(reader, &asked, &answer) : LINE_FAILED;
    if (result == LINE_READ) {
        print_to(&output, "%s", at_terminal ? "\n" : "");
        return muster_conversation_answer(conversation, answer);
    }
    if (result == LINE_ENDED && !at_terminal) {
        complain("the input ended with no answer to: %s", asked.text);
    }
    return shown != MUSTER_OK ? shown : at_terminal && result != LINE_FAILED ? MUSTER_CANCELLED : MUSTER_FAULT;
}
