/* The inputs that can change a check's odds under either of two rulesets, and values worth trying for each. */
#ifndef MUSTER_DESIGN_DIFF_VARYING_INPUTS_H
#define MUSTER_DESIGN_DIFF_VARYING_INPUTS_H

#include "interp/design/diff/diff.h"

enum { MOST_VARYING_INPUTS = 64, MOST_TRIES = 4000 };

/* How likely a value is to show a change. */
typedef enum {
    PRIORITY_CHANGED,  /* The default, any flag or scale value, or beside a landmark that the rulesets disagree on. */
    PRIORITY_LANDMARK, /* Beside any other landmark, or next to the default. */
    PRIORITY_OTHER,
    PRIORITIES
} priority;

typedef struct {
    const char *typed; /* NULL leaves the input at its default. */
    word value[SIDES];
    double distance; /* From the usual value. */
    priority rank;
} candidate;

typedef struct {
    const char *name;
    const input *what[SIDES];   /* NULL where the rules have no such input. */
    LIST(candidate) candidates; /* By priority. The first is the default, or a middling value if there is none. */
    size_t up_to[PRIORITIES];   /* How many have that priority or a higher one. */
    bool whole;                 /* The candidates are all the values that it can have. */
    bool is_shift;              /* It moves along a table's columns, which other inputs do more plainly. */
} varying_input;

typedef LIST(varying_input) varying_inputs;

/* If there are at most MOST_TRIES combinations, every input is `whole`. False when memory runs out. */
bool find_varying_inputs(arena *memory, sweep *const cases[SIDES], varying_inputs *out);

#endif
