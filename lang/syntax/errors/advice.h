/* Advice that shows the user's own line put right. Analysis gives it too. */
#ifndef MUSTER_SYNTAX_ERRORS_ADVICE_H
#define MUSTER_SYNTAX_ERRORS_ADVICE_H

#include "lang/base/problems.h"

/* Adds to the latest problem its line, with `replaced` changed for the formatted text. `replaced` may be empty. */
void advise_line(problems *found, span replaced, const char *format, ...) PRINTF_LIKE(3, 4);

/* If dice begin at `word` as another tool spells them, such as 2d6r1, adds our spelling to the latest problem. */
bool advise_on_dice(problems *found, span word);

#endif
