#include "lang/base/limits.h"

/* Alone in its file, so that a test of random rules can link a smaller one, and refuse an endless loop in a moment. */
const uint32_t MOST_STEPS = 20000000;
