/* The wording of an explanation's steps. explanation.c chooses which to tell. */
#ifndef MUSTER_REPORT_ROLL_STEP_TEXT_H
#define MUSTER_REPORT_ROLL_STEP_TEXT_H

#include "interp/report/roll/calls.h"
#include "interp/report/roll/explanation.h"

typedef struct {
    const machine *vm;
    const trace *record;
    call_tree tree;
    const model_rule *asked;
    const model_family *taking; /* The check that has been announced and is yet to be told. */
    explanation *out;
    buffer amount, label; /* Of the step that is being worded. */
    bool in_sum;          /* The last step was a term, so the next has a sign. */
    size_t first_step;    /* From which the working is measured: in play, each check has room of its own. */
    size_t choices_told;  /* The entries before this have no choice that is yet to be told. */
    bool is_question, cut_short;
} explainer;

void tell(explainer *ex, step_kind kind, int depth, const char *ref);    /* Adds the step that has been worded. */
void tell_outcome(explainer *ex, const trace_entry *outcome, int depth); /* If the working stopped short of it. */
void tell_choices(explainer *ex, size_t before, int depth);              /* Those not yet told, up to an entry. */

void word_amount(explainer *ex, model_type type, word value, bool with_sign);
void word_value(explainer *ex, model_type type, word value); /* These add to the label. */
void word_rule(explainer *ex, size_t call);              /* Its label, after its unit if that is not the caller's. */
void word_purpose(explainer *ex, size_t thrown);         /* "Damage: ", if the rules say what a throw is for. */
void word_throws(explainer *ex, size_t from, size_t to); /* "2d6 rolled 3, 5; d10 rolled 8" */

#endif
