/* A roll table as version 13 of Foundry VTT exports one, which is what its Import Data reads. */
#ifndef MUSTER_REPORT_DESIGN_FOUNDRY_H
#define MUSTER_REPORT_DESIGN_FOUNDRY_H

#include "interp/design/roll_table.h"
#include "interp/report/report.h"

void report_foundry_table(const roll_table *table, report *out);

#endif
