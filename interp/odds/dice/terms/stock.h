/* A stock is the dice that are still to be dealt: how many are left of each part, how many cards are left in each
 * source's pile, and the hidden dice that each wanted roll has gathered. Stocks are numbered, and know nothing of
 * terms, so the ways in which one can fall in a round are worked out once for all the states that have it.
 *
 * Weights here count ways. They are divided by all the ways only when dealing is over. */
#ifndef MUSTER_ODDS_DICE_TERMS_STOCK_H
#define MUSTER_ODDS_DICE_TERMS_STOCK_H

#include "interp/odds/dice/terms/schedule.h"

/* The columns of a stock. The first two have a bit for each source: it has dice left; it has dice or cards left. */
enum { STOCK_DICE, STOCK_HELD, STOCK_PARTS };

/* And of a move: so many dice show the round's faces, and that stock is left. */
enum { MOVE_FROM, MOVE_SHOWN, MOVE_STOCK, MOVE_WIDTH };

typedef struct {
    odds_engine *engine;
    schedule *order;
    size_t round;
    size_t cards_at, rolls_at, width;
    tally *rows;
    tally *asked, *moves; /* In this round. */
    LIST(size_t) ends;    /* Of the moves for each that was asked. */
} stock_list;

/* Makes a stock with all the dice, for each size that the hands may have, and gives the denominator that counts their
 * ways. Each one's weight in `rows` makes its ways up to that. */
int32_t stocks_start(stock_list *stocks, schedule *order, const term *wanted, size_t count);
void stocks_next_round(stock_list *stocks);
void stocks_return(stock_list *stocks);

static inline const word *stock_row(const stock_list *stocks, word stock) {
    return tally_row(stocks->rows, (size_t)stock);
}

/* Finds its rows of `moves`. If the round's source is a pile, that has so many `copies` of the round's card. */
bool stock_moves(stock_list *stocks, word stock, word copies, size_t *first, size_t *end);

/* Lets the dice of all other sources fall unseen, and multiplies `ways` by the ways in which they can. */
word stock_keep(stock_list *stocks, word stock, uint32_t sources, mpz_t ways);

#endif
