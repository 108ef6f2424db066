/* What a player is asked, and what they have answered. */
#ifndef MUSTER_REPORT_ROLL_PROMPT_H
#define MUSTER_REPORT_ROLL_PROMPT_H

#include "interp/game/conversation/interview.h"
#include "interp/report/roll/explanation.h"

void report_prompt(const prompt *asked, const explanation *so_far, report *out); /* Text, JSON */

void json_input(report *out, const input_view *view); /* The members of an object that is open. */
void json_answers(report *out, const char *lines);    /* As interview.answers has them. */

#endif
