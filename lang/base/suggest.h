/* Guesses which name was meant by one that does not exist. */
#ifndef MUSTER_BASE_SUGGEST_H
#define MUSTER_BASE_SUGGEST_H

#include <stddef.h>

/* Start with `(suggestion){.typed = text}`, and offer each name that exists. */
typedef struct {
    const char *typed;
    const char *best;    /* The nearest that is near enough to be a misspelling, or NULL. */
    const char *nearest; /* The nearest, however far. */
    size_t distance;
} suggestion;

void suggest_offer(suggestion *guess, const char *candidate); /* Keeps the pointer, not a copy. */

#endif
