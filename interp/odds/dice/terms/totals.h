/* Terms that read their dice only through a few totals need no dealing. The totals are one sum of rows, die by die:
 * for successes and ones in 40d10, each die adds (1, 0), (0, 1) or nothing. */
#ifndef MUSTER_ODDS_DICE_TERMS_TOTALS_H
#define MUSTER_ODDS_DICE_TERMS_TOTALS_H

#include "interp/odds/dice/terms/stock.h"

typedef struct {
    size_t count;
    const term_node *nodes[MOST_TOTALS];
    uint32_t sources; /* Those with so many rounds to go that the sum is quicker. None, if there are too many totals. */
} total_list;

total_list totals_in(const stock_list *stocks, const term *terms, size_t count);
bool totals_suit(const stock_list *stocks, word stock, const total_list *totals);

/* The chances of what the terms come to, without their offsets. Each has two columns: a node's id and an offset. */
const distribution *totals_deal(stock_list *stocks, word stock, const total_list *totals, const term *terms,
                                size_t count);

#endif
