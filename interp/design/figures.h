/* What diff and tune both find: the inputs of a case, and the figures that it gives. */
#ifndef MUSTER_DESIGN_FIGURES_H
#define MUSTER_DESIGN_FIGURES_H

#include "interp/question/sweep.h"

typedef struct {
    const char *name, *value;
} setting;

typedef LIST(setting) setting_list;

#endif
