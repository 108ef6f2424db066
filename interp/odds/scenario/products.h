/* What a decision tree does to the columns that it involves, as a sum of products. The tree's sources give way to new
 * columns, one for each unit. Given a label for each source, a product is a weight and a label for each new column.
 *
 * Endings that differ only in the one unit that changes most make one product. So a test that only alters a squad is
 * one, and a test that may also alarm its company is two: the squad given that it did, and given that it did not. */
#ifndef MUSTER_ODDS_SCENARIO_PRODUCTS_H
#define MUSTER_ODDS_SCENARIO_PRODUCTS_H

#include "interp/odds/scenario/tree.h"

/* Where a place of a new column gets its value, unless an ending writes it. */
typedef struct {
    word place, unit;      /* The place comes first, for by_first_word. */
    size_t source, offset; /* NO_SOURCE if it is known. */
    size_t target;         /* NO_SOURCE if nothing writes it. */
} place_origin;

#define NO_SOURCE SIZE_MAX

typedef struct {
    label_entry *entries;
    size_t low, high;
    word unit;
} entries_in_hand;

/* Start from zero, with the tree. */
typedef struct {
    decision_tree *tree;

    LIST(place_origin) origins; /* Column by column. */
    LIST(place_column) columns;
    size_t main_column;

    interner asked;             /* The sources' labels. */
    LIST(size_t) first_product; /* For each of those, and one more. */
    LIST(word) labels;          /* For each product: its ending's kind, and then the labels or the outcome. */
    LIST(weight) chances;       /* By product. Frozen. */

    LIST(entries_in_hand) hands; /* By source. */
    LIST(word) values;           /* By origin, and then by target. */
    tally *found;
} product_table;

/* Lays out the new columns. The path has already moved to where the tree ends. */
bool products_start(product_table *table);

/* Gives the number of these labels in `first_product`. It means nothing after a failure. */
size_t products_for(product_table *table, const word *labels);

static inline size_t product_width(const product_table *table) {
    return 2 + table->columns.count;
}

void products_free(product_table *table);

#endif
