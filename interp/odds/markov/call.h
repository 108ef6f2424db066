/* Memoisation. A function is solved once for each set of arguments and, if it looks at the world, each world. A volley
 * that calls `shot(4)` sixty times solves it once. */
#ifndef MUSTER_ODDS_MARKOV_CALL_H
#define MUSTER_ODDS_MARKOV_CALL_H

#include "interp/odds/weights/distribution.h"

/* For one that changes nothing. An argument may be a pool, or a group of just that parameter. */
result call_function(odds_engine *engine, int32_t function_index, const word *arguments);

/* For one that may change the world. Each row is a value and an overlay, and the world is left as any of them. */
const distribution *call_changer(odds_engine *engine, int32_t function_index, const word *arguments);

/* For any function: what it gives, whatever else it does. */
const distribution *call_for_values(odds_engine *engine, int32_t function_index, const word *arguments);

/* Whether the machine can run it alone: if its arguments are known, or with these; and doing so. */
bool call_is_plain(const odds_engine *engine, int32_t function_index);
bool call_is_diceless(const odds_engine *engine, int32_t function_index, const word *arguments);
bool call_machine(odds_engine *engine, int32_t function_index, const word *arguments, word *out);

bool call_too_deep(odds_engine *engine, const function *body); /* Adds that error. */

#endif
