/* Figures that are read off a finished table of cases. None claims more than the case knows. */
#ifndef MUSTER_QUESTION_STATISTICS_H
#define MUSTER_QUESTION_STATISTICS_H

#include "interp/question/cases.h"

static inline double left_over_if(const case_odds *odds, odds_rest rest) {
    return odds->rest == rest ? odds->left_over.decimal : 0;
}

/* Whether an outcome that the case does not list is impossible. */
static inline bool case_is_complete(const case_odds *odds) {
    return !odds->trials && !odds->failure && !odds->has_left_over;
}

/* Where the true chance lies, of one or more outcomes for which the case has `chance`. */
muster_interval chance_interval(const case_odds *odds, double chance);

double chance_in_case(const case_table *table, size_t index, size_t column); /* 0 only if it is not listed. */

/* The lowest outcome that, with those below it, has at least `share` of the chance: 0.5 gives the median.
 * NULL if the case may never end, or if the chance that is unknown could make it another. */
const case_column *percentile(const case_table *table, size_t index, double share);

/* The chances that the first of two cases of numbers is higher, that the second is, or neither, if each is thrown once.
 */
typedef struct {
    double higher[2], equal;
} case_contest;

case_contest contest_of(const case_table *table);

/* How cases are best compared: by their means, by their chances of yes, or by the share of results that differ. */
typedef enum { MEASURE_MEAN, MEASURE_YES, MEASURE_SHARE } case_measure;

typedef struct {
    double figure;              /* The case's mean or its chance of yes. */
    double change;              /* From the first case's. For MEASURE_SHARE, the total variation distance. */
    const case_column *gaining; /* The outcome whose chance rises most, or NULL. */
} case_shift;

case_measure measure_of(const case_table *table);
case_shift shift_from_first(const case_table *table, case_measure measure, size_t index);

#endif
