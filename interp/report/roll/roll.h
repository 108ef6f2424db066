/* One roll of a check, explained. */
#ifndef MUSTER_REPORT_ROLL_ROLL_H
#define MUSTER_REPORT_ROLL_ROLL_H

#include "interp/question/cases.h"
#include "interp/report/roll/explanation.h"

typedef struct {
    const char *face;
    bool is_number;
    const char *thrown; /* "2d6" */
} rolled_die;

/* Its lists and texts are in the explanation's memory. */
typedef struct {
    case_table *question; /* The check's name and inputs, with no case. */
    named_value outcome;
    explanation told;
    LIST(rolled_die) dice;
    LIST(const char *) said;
    LIST(const char *) excused; /* Why the unit would not be tested at all in a game. */
    const char *answers;        /* As in a step of the journal. */
    const char *exact_chance;   /* NULL if it would be costly to work out. */
    double chance;
    uint64_t seed;
} roll_report;

void report_roll(const roll_report *rolled, report *out); /* Text, JSON, CSV */

#endif
