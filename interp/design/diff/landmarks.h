/* The constants and row boundaries that a question can reach in either of two rulesets. An answer is most likely to
 * change as an input crosses one of them: "range <= 18" makes 17, 18 and 19 worth trying. */
#ifndef MUSTER_DESIGN_DIFF_LANDMARKS_H
#define MUSTER_DESIGN_DIFF_LANDMARKS_H

#include "interp/design/diff/diff.h"

typedef struct {
    word numerator, denominator;
    const char *text; /* A text, in place of a number. */
    int surplus;      /* How many more times the rules after have it than the rules before. */
} landmark;

typedef LIST(landmark) landmark_list;

/* Each once: the numbers in rising order, and then the texts. False when memory runs out. */
bool find_landmarks(arena *memory, sweep *const cases[SIDES], landmark_list *out);

static inline double landmark_value(const landmark *spot) {
    return (double)spot->numerator / (double)spot->denominator;
}

#endif
