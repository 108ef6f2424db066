/* The list of bundled rulesets and modules. */
#ifndef MUSTER_REPORT_SHOW_CATALOGUE_H
#define MUSTER_REPORT_SHOW_CATALOGUE_H

#include "interp/report/report.h"

typedef struct {
    const char *name, *title;
    bool is_module;
} catalogue_entry;

void report_catalogue(const catalogue_entry *entries, size_t count, report *out); /* Rulesets come first. */

#endif
