/* From a question as it was typed to the cases that answer it. */
#ifndef MUSTER_API_QUESTION_H
#define MUSTER_API_QUESTION_H

#include "interp/api/api.h"
#include "interp/question/sweep.h"

typedef struct {
    sweep cases;
    muster_ruleset extended; /* The rules again, with an expression or a condition, if the question has one. */
    problems found;          /* The machine's. */
} open_question;

/* Finds the check or reads the expression, then `given` and the inputs. Close it however this ends. */
status question_open(const muster_ruleset *compiled, const muster_question *question, open_question *out);
void question_close(open_question *asked, muster_problems *found); /* Hands its problems over. */

/* Finds "morale" or "Squad.morale". Either result may be NULL. */
const model_family *find_named_rule(const model *rules, const char *typed, const model_kind **kind);

#endif
