/* Odds and simulations in each form. */
#ifndef MUSTER_REPORT_ODDS_CASES_H
#define MUSTER_REPORT_ODDS_CASES_H

#include "interp/question/cases.h"
#include "interp/report/report.h"

void report_cases(const case_table *table, report *out);            /* Text, JSON, CSV, SVG */
void json_odds(const case_table *table, size_t index, report *out); /* One case's `type`, figures and `outcomes`. */
void put_exact(buffer *out, const case_table *table, exact fraction);
double shown_chance(double chance); /* Of something that can happen: never 0. */

#endif
