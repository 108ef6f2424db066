#include "interp/odds/dice/terms/stock.h"

#include "interp/odds/dice/pool_enumerate.h"

#include <string.h>

static scratch *copy_of(const stock_list *stocks, const word *row) {
    scratch *copy = spend(stocks->engine, 2 + stocks->width / 4) ? borrow(stocks->engine, stocks->width) : NULL;
    if (copy) {
        memcpy(copy->words.items, row, stocks->width * sizeof *row);
    }
    return copy;
}

static bool is_pile(const stock_list *stocks, size_t from) {
    return stocks->order->by_source[from].pile_term != 0;
}

/* Parts that have the same faces left from `round` on are made one, which changes the row. */
static word number_of(stock_list *stocks, word *row, size_t round) {
    row[STOCK_DICE] = row[STOCK_HELD] = 0;
    for (size_t i = stocks->order->parts.count; i-- > 0;) {
        const scheduled_part *part = &stocks->order->parts.items[i];
        bool cards = is_pile(stocks, part->source) && row[stocks->cards_at + part->source];
        row[STOCK_DICE] |= (word)(row[STOCK_PARTS + i] > 0) << part->source;
        row[STOCK_HELD] |= row[STOCK_DICE] | (word)cards << part->source;
        if (round >= part->twin_from) {
            row[STOCK_PARTS + part->twin] += row[STOCK_PARTS + i];
            row[STOCK_PARTS + i] = 0;
        }
    }
    return tally_find(stocks->engine, stocks->rows, row, stocks->width);
}

/* Multiplies by the ways in which the part's dice can fall on the faces that are left. */
static void multiply_by_all_ways(const stock_list *stocks, const word *row, size_t number, mpz_t ways) {
    odds_engine *engine = stocks->engine;
    const scheduled_part *part = &stocks->order->parts.items[number];
    mpz_srcptr faces = weight_from(stocks->order, number, stocks->round);
    unsigned long dice = (unsigned long)row[STOCK_PARTS + number];
    word cards = is_pile(stocks, part->source) ? row[stocks->cards_at + part->source] : 0;
    double size = (double)dice * (cards ? 1 : (double)mpz_sizeinbase(faces, 2) / 64);
    scratch *factor = afford(engine, 8 + product_cost(size, size), 64 * size) ? borrow(engine, 0) : NULL;
    if (!factor) {
        return;
    }
    if (part->dice.drawn) {
        mpz_bin_uiui(factor->share.count, cards ? (unsigned long)cards : mpz_get_ui(faces), dice);
    } else {
        mpz_pow_ui(factor->share.count, faces, dice);
    }
    mpz_mul(ways, ways, factor->share.count);
    give_back(engine, factor);
}

static word with_hidden(stock_list *stocks, word roll, size_t part, bool and_later, word count) {
    const distribution *faces = schedule_faces(stocks->order, part, stocks->round, and_later);
    pool dice;
    if (!faces || !pool_open(stocks->engine, roll, &dice)) {
        return 0;
    }
    pool_add_part(stocks->engine, &dice, (pool_part){faces->id, count, stocks->order->parts.items[part].dice.drawn, 0});
    roll = pool_word(stocks->engine, &dice);
    give_back(stocks->engine, dice.space);
    return roll;
}

/* Adds the stocks in which the parts from this one on have each size that they may. */
static void add_starts(stock_list *stocks, word *row, size_t part, const mpz_t ways) {
    odds_engine *engine = stocks->engine;
    const schedule *order = stocks->order;
    while (part < order->parts.count && !order->sources->items[order->parts.items[part].source].up_to) {
        part++;
    }
    scratch *copy = copy_of(stocks, row);
    if (!copy) {
        return;
    }
    if (part == order->parts.count) {
        word stock = number_of(stocks, copy->words.items, 0);
        if (engine_ok(engine)) {
            mpz_set(stocks->rows->weights.items[stock].count, ways);
        }
    } else {
        /* In order, a hand of n has n! ways for each that is counted, and the cards that it lacks have theirs. */
        const source *hand = &order->sources->items[order->parts.items[part].source];
        mpz_fac_ui(copy->share.count, (unsigned long)hand->size);
        mpz_mul(copy->share.count, copy->share.count, ways);
        for (word size = hand->size; size >= 0 && spend(engine, 4 + big_size(copy->share.count)); size--) {
            copy->words.items[STOCK_PARTS + part] = size;
            add_starts(stocks, copy->words.items, part + 1, copy->share.count);
            mpz_mul_ui(copy->share.count, copy->share.count, (unsigned long)(hand->cards - size + 1));
            mpz_tdiv_q_ui(copy->share.count, copy->share.count, (unsigned long)(size ? size : 1));
        }
    }
    give_back(engine, copy);
}

int32_t stocks_start(stock_list *stocks, schedule *order, const term *wanted, size_t count) {
    odds_engine *engine = order->sources->engine;
    *stocks = (stock_list){.engine = engine, .order = order, .cards_at = STOCK_PARTS + order->parts.count};
    stocks->width = stocks->rolls_at = stocks->cards_at + (order->terms.count > count ? order->sources->count : 0);
    for (size_t i = 0; i < count; i++) {
        stocks->width = term_is(wanted[i], TERM_ROLL) ? stocks->rolls_at + i + 1 : stocks->width;
    }
    stocks->rows = tally_take(engine);
    stocks->asked = tally_take(engine);
    stocks->moves = tally_take(engine);
    scratch *space = borrow(engine, stocks->width);
    if (!space) {
        return DENOMINATOR_ONE;
    }
    word *row = memset(space->words.items, 0, stocks->width * sizeof(word));
    weight_set_one(&space->share);
    for (size_t i = 0; i < order->parts.count; i++) {
        const scheduled_part *part = &order->parts.items[i];
        row[STOCK_PARTS + i] = part->dice.count;
        if (is_pile(stocks, part->source)) {
            row[stocks->cards_at + part->source] = order->sources->items[part->source].cards;
        }
        multiply_by_all_ways(stocks, row, i, space->share.count);
    }
    add_starts(stocks, row, 0, weight_one()->count);
    if (engine_ok(engine)) {
        mpz_mul(space->share.count, space->share.count, stocks->rows->weights.items[0].count);
    }
    int32_t all_ways = denominator_of(engine, space->share.count);
    give_back(engine, space);
    return all_ways;
}

void stocks_next_round(stock_list *stocks) {
    tally_return(stocks->engine, stocks->asked);
    tally_return(stocks->engine, stocks->moves);
    stocks->moves = tally_take(stocks->engine);
    stocks->asked = tally_take(stocks->engine);
    stocks->ends.count = 0;
    stocks->round++;
}

void stocks_return(stock_list *stocks) {
    tally_return(stocks->engine, stocks->rows);
    tally_return(stocks->engine, stocks->asked);
    tally_return(stocks->engine, stocks->moves);
}

word stock_keep(stock_list *stocks, word stock, uint32_t sources, mpz_t ways) {
    scratch *copy = copy_of(stocks, stock_row(stocks, stock));
    if (!copy) {
        return 0;
    }
    word *row = copy->words.items;
    for (size_t i = 0; i < stocks->order->parts.count; i++) {
        size_t from = stocks->order->parts.items[i].source;
        int32_t roll = stocks->order->by_source[from].last_roll;
        if (sources >> from & 1) {
            continue;
        }
        if (row[STOCK_PARTS + i]) {
            multiply_by_all_ways(stocks, row, i, ways);
        }
        if (row[STOCK_PARTS + i] && roll != NO_ROLL) {
            word *hidden = &row[stocks->rolls_at + (size_t)roll];
            *hidden = with_hidden(stocks, *hidden, i, true, row[STOCK_PARTS + i]);
        }
        row[STOCK_PARTS + i] = 0;
        if (is_pile(stocks, from)) {
            row[stocks->cards_at + from] = 0;
        }
    }
    stock = number_of(stocks, row, stocks->round);
    give_back(stocks->engine, copy);
    return stock;
}

typedef struct {
    stock_list *stocks;
    const deal_round *round;
    word asked;
    word *row;
    mpz_srcptr copies; /* NULL unless the source is a pile. */
} falling;

static void add_move(const falling *fall, word shown, const mpz_t ways) {
    stock_list *stocks = fall->stocks;
    scratch *copy = copy_of(stocks, fall->row);
    if (copy) {
        const word move[MOVE_WIDTH] = {fall->asked, shown, number_of(stocks, copy->words.items, stocks->round + 1)};
        tally_add(stocks->engine, stocks->moves, move, MOVE_WIDTH, ways, DENOMINATOR_ONE);
        give_back(stocks->engine, copy);
    }
}

/* Tries each number of the part's dice that can show the round's faces, and goes on to the next part. */
static void fall_from(const falling *fall, size_t part, word shown, const mpz_t ways) {
    stock_list *stocks = fall->stocks;
    const schedule *order = stocks->order;
    size_t end = order->by_source[fall->round->source].end_part;
    while (part < end && !fall->row[STOCK_PARTS + part]) {
        part++;
    }
    if (part == end) {
        add_move(fall, shown, ways);
        return;
    }
    scratch *more = borrow(stocks->engine, 0);
    if (!more) {
        return;
    }
    bool drawn = order->parts.items[part].dice.drawn;
    mpz_srcptr faces = fall->copies ? fall->copies : weight_in(order, part, stocks->round);
    mpz_srcptr later = weight_from(order, part, stocks->round + 1);
    word left = fall->row[STOCK_PARTS + part];
    word room = fall->copies ? fall->row[stocks->cards_at + fall->round->source]
                : drawn      ? (word)mpz_get_ui(later)
                             : mpz_sgn(later) * left;
    word unused = 0;
    word *roll = fall->round->roll == NO_ROLL ? &unused : &fall->row[stocks->rolls_at + (size_t)fall->round->roll];
    word gathered = *roll;
    mpz_set(more->share.count, ways);
    for (word taken = 0; mpz_sgn(more->share.count) && spend(stocks->engine, 4 + big_size(more->share.count));
         taken++) {
        fall->row[STOCK_PARTS + part] = left - taken;
        if (left - taken <= room) {
            *roll = taken && roll != &unused ? with_hidden(stocks, gathered, part, false, taken) : gathered;
            fall_from(fall, part + 1, shown + taken, more->share.count);
        }
        if (taken == left) {
            break;
        }
        take_one_more(more->share.count, faces, left, taken, drawn);
    }
    fall->row[STOCK_PARTS + part] = left;
    *roll = gathered;
    give_back(stocks->engine, more);
}

static void find_moves(stock_list *stocks, word asked, word stock, word copies) {
    scratch *copy = copy_of(stocks, stock_row(stocks, stock));
    if (!copy) {
        return;
    }
    falling fall = {stocks, &stocks->order->rounds.items[stocks->round], asked, copy->words.items, NULL};
    if (is_pile(stocks, fall.round->source)) {
        fall.row[stocks->cards_at + fall.round->source] -= copies;
        big_set_word(copy->share.count, copies);
        fall.copies = copy->share.count;
    }
    fall_from(&fall, stocks->order->by_source[fall.round->source].first_part, 0, weight_one()->count);
    give_back(stocks->engine, copy);
    allocated(stocks->engine, ARENA_PUSH(&stocks->order->memory, &stocks->ends, tally_count(stocks->moves)));
}

bool stock_moves(stock_list *stocks, word stock, word copies, size_t *first, size_t *end) {
    int32_t asked = tally_find(stocks->engine, stocks->asked, (const word[]){stock, copies}, 2);
    if (asked != NOT_INTERNED && (size_t)asked == stocks->ends.count) {
        find_moves(stocks, asked, stock, copies);
    }
    if (!engine_ok(stocks->engine)) {
        return false;
    }
    *first = asked ? stocks->ends.items[asked - 1] : 0;
    *end = stocks->ends.items[asked];
    return true;
}
