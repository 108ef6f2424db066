/* The limits on what Muster accepts that several files share. docs/limits.md states those that a user can meet. */
#ifndef MUSTER_BASE_LIMITS_H
#define MUSTER_BASE_LIMITS_H

#include <stdint.h>

/* Words beyond this, either way, are free to stand for things that are not numbers. */
#define LARGEST_NUMBER INT64_C(9000000000000000000)

/* Loop passes, calls and dice, in one roll, trial or command. The budget for exact odds is in proportion to it. */
extern const uint32_t MOST_STEPS;

enum {
    MOST_FILE_BYTES = 16 << 20,
    MOST_NESTING = 200,   /* Brackets, blocks and operators within one another. */
    MOST_USE_DEPTH = 32,  /* Files that use files. */
    MOST_FILES = 250,     /* In one ruleset. */
    MOST_KINDS = 1000,    /* Of unit. */
    MOST_PARAMETERS = 60, /* Of one rule. */
    MOST_HOOKS = 1000,    /* Before blocks of one name, and as many after blocks. */
    MOST_RESULTS = 10000,
    MOST_TRIGGERS = 2000,
    MOST_ROWS = 200000,  /* In one table. */
    MOST_PROBLEMS = 100, /* Errors shown in one run, and as many warnings. */
    MOST_DICE = 1000000, /* In one throw. */
    MOST_FACES = 1000000000,
    MOST_VALUE_PARTS = 16, /* Of one value. */
    MOST_CARDS = 10000,    /* In one pile. */
    MOST_ANSWERS = 10000,  /* That one choice offers. */
    MOST_UNITS = 100000,
    MOST_CALL_DEPTH = 1000,
    MOST_CASCADE = 1000, /* Checks that one unit takes in one resolve, and "become"s in one check. */
    MOST_SWEEP_CASES = 100000,
    MOST_SIMULATED_OUTCOMES = 1000000,
    MOST_TEXT_BYTES = 1 << 20,    /* In a text that a rule builds. */
    MOST_FRACTION_BITS = 1 << 22, /* In a fraction that a rule works out. */
    MOST_VALUE_BYTES = 256 << 20, /* All the rolls, texts and large fractions of one run. */
};

#endif
