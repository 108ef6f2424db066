/* What a tail says beyond its bound: a linear form, such as 2x + 7.
 *
 * A variable is a value that is being solved for: a loop's counter (reward.h), or the answer to a call that has been
 * deferred (recursion.h). The constant may be a stand-in, which is moment matching: the endless values of a tail give
 * way to two that have the same mean and variance. Those go through the rule as any number does, so that if the rule
 * only adds and scales them, its own mean and variance come out exactly. Anything else that is done to a tail leaves no
 * form. */
#ifndef MUSTER_ODDS_TAILS_FORM_H
#define MUSTER_ODDS_TAILS_FORM_H

#include "interp/odds/weights/distribution.h"

enum { MOST_TERMS = 8 };

/* How much the constant is good for. A sum is as good as its worse half. */
enum {
    FORM_NOTHING,
    FORM_INFINITE, /* The mean is known to be infinite. */
    FORM_MEAN,
    FORM_MOMENTS, /* The mean and the variance. */
    FORM_EXACT,
    FORM_PARTS /* The constant is a value with parts, some of which are tails. */
};

typedef struct {
    word variable, factor;
} form_term;

/* The constant and the factors are fractions. A zeroed form says nothing. */
typedef struct {
    word kind, constant, count;
    form_term terms[MOST_TERMS];
} linear_form;

word fraction_of_whole(odds_engine *engine, word number);

linear_form form_of(odds_engine *engine, word value, bool is_fraction); /* Of a tail, or of a known value. */
linear_form form_of_variable(odds_engine *engine, word variable);
word tail_with_form(odds_engine *engine, word tail, const linear_form *says);

linear_form form_sum(odds_engine *engine, linear_form a, const linear_form *b);
linear_form form_scaled(odds_engine *engine, linear_form a, word factor);

/* Removes from `whole` the terms whose variables are in this range, and gives them with its constant. */
linear_form form_take(linear_form *whole, word first, word last);

#endif
