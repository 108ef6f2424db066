/* From a question as it was typed to the cases that answer it. */
#ifndef MUSTER_API_QUESTION_H
#define MUSTER_API_QUESTION_H

#include "interp/api/api.h"
#include "interp/question/sweep.h"

typedef struct {
    sweep cases;
    muster_ruleset extended; /* The rules again, with an expression or a condition, if the question has one. */
    struct starting_position *start;
    problems found; /* The machine's. */
} open_question;

/* Finds the check or reads the expression, then `given` and the inputs. Close it however this ends. */
status question_open(const muster_ruleset *compiled, const muster_question *question, open_question *out);
void question_close(open_question *asked, muster_problems *found); /* Hands its problems over. */

void question_release(open_question *asked, problems *found);

status question_find(const muster_ruleset *compiled, const muster_question *question,
                     open_question *out); /* All of question_open but sweep_open. */
status refuse_unless_askable(const model_rule *rule, const char *typed, problems *found);

solving question_solving(const muster_question *question, const muster_simulation *simulation); /* NULL: exact odds. */

/* For a question that is open, and whose method has a `versus` or an `each_turn`. *out is as for sweep_solve. */
status answer_versus(const muster_ruleset *rules, const muster_question *question, open_question *first,
                     const solving *how, case_table **out);
status answer_each_turn(const muster_ruleset *rules, const muster_question *question, open_question *asked,
                        const solving *how, case_table **out);

/* Finds "morale" or "Squad.morale". Either result may be NULL. */
const model_family *find_named_rule(const model *rules, const char *typed, const model_kind **kind);

#endif
