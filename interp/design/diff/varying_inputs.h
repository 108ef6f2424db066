/* The inputs that can change a check's odds under either of two rulesets, and values worth trying for each. */
#ifndef MUSTER_DESIGN_DIFF_VARYING_INPUTS_H
#define MUSTER_DESIGN_DIFF_VARYING_INPUTS_H

#include "interp/design/diff/diff.h"

enum { MOST_DIALS = 64, MOST_STOPS = 32 };

typedef struct {
    const char *typed; /* NULL leaves the input at its default. */
    word value[SIDES];
} dial_stop;

/* The first stop is the default, or a middling value if there is none. The nearest to that come next. */
typedef struct {
    const char *name;
    const input *what[SIDES]; /* NULL where the rules have no such input. */
    dial_stop stops[MOST_STOPS];
    size_t stop_count;
    bool whole;    /* The stops are all the values that it can have. */
    bool is_shift; /* It moves along a table's columns, which other inputs do more plainly. */
} dial;

typedef LIST(dial) dial_list;

bool find_dials(arena *memory, sweep *const cases[SIDES], dial_list *out); /* False when memory runs out. */

#endif
