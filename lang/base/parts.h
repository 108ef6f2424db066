/* A value with several parts, such as (hits: 2, pins: 1), as one word. Each part is a word itself.
 *
 * Small parts are packed as the signed digits of one number, first part highest, above five bits that say how many
 * there are. So packed words sort by their first part, then by the next. Parts that are too large for their share of
 * the word are kept in a store, and such words are in no useful order. The word 0 is any number of parts, all 0. */
#ifndef MUSTER_BASE_PARTS_H
#define MUSTER_BASE_PARTS_H

#include "lang/base/value.h"

value_status parts_make(value_store *store, const word *parts, size_t count, word *out); /* Up to MOST_VALUE_PARTS. */
word parts_get(const value_store *store, word whole, size_t index);

/* Fills `parts`, which has room for MOST_VALUE_PARTS, and gives how many there are: none for the word 0. */
size_t parts_open(const value_store *store, word whole, word *parts);

/* Adds whole numbers, part by part. VALUE_TOO_LARGE if one overflows. */
value_status parts_add(value_store *store, word a, word b, word *out);

bool parts_are_packed(word whole);

#endif
