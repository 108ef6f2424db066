/* A trace, retold as the lines that a player would jot down: each term and modifier, each throw, and the result. */
#ifndef MUSTER_REPORT_ROLL_EXPLANATION_H
#define MUSTER_REPORT_ROLL_EXPLANATION_H

#include "interp/report/report.h"
#include "interp/vm/machine.h"
#include "interp/vm/trace.h"

typedef enum {
    STEP_CHECK,   /* A check is taken. */
    STEP_REASON,  /* Why. */
    STEP_HEADING, /* The deeper steps that follow belong to this rule. */
    STEP_AMOUNT,  /* A term, a modifier or a key. */
    STEP_THROW,
    STEP_RESULT, /* Its amount is what was looked up, if anything was. */
    STEP_REMARK,
    STEP_CHOICE,
    STEP_SAID
} step_kind;

typedef struct {
    step_kind kind;
    int depth;
    const char *amount, *label, *ref; /* Each is "" when there is none. */
} explained_step;

/* A zeroed one is empty. It holds its own texts. */
typedef struct {
    arena memory;
    LIST(explained_step) steps;
    size_t shown; /* The first steps, which text leaves out because the player has seen them. */
} explanation;

/* Adds the steps of a run, finished or not, while the machine still holds their values. `asked` is the rule of a
 * question, whose heading is the caller's to write; in a game it is NULL. False when memory runs out. */
bool explain(const machine *vm, const trace *record, const model_rule *asked, explanation *out);

void report_steps(const explanation *told, report *out); /* Text, rows of CSV, or "steps" and "said" in JSON. */

#endif
