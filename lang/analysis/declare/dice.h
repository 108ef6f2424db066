/* Finding a die with faces of its own. */
#ifndef MUSTER_ANALYSIS_DECLARE_DICE_H
#define MUSTER_ANALYSIS_DECLARE_DICE_H

#include "lang/analysis/analysis.h"

const model_die *marked_die(analysis *an, dice_marking marking);                      /* NULL when memory runs out. */
const model_die *die_called(analysis *an, const ast_expr *name, const char *wanting); /* Reports one that is not. */

#endif
