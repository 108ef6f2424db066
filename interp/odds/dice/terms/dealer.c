#include "interp/odds/dice/terms/dealer.h"

#include "interp/odds/dice/terms/substitute.h"
#include "interp/odds/dice/terms/totals.h"

#include <math.h>
#include <string.h>

/* A residual is what partial evaluation has left of the terms: a bit for each source that they still read, and then
 * each term, packed. A state is the number of a residual and the number of a stock, in one word. */
enum { RESIDUAL_SOURCES, RESIDUAL_TERMS, NONE = -1, MISDEALT = -2 };

typedef struct {
    odds_engine *engine;
    schedule order;
    stock_list stocks;
    size_t wanted;
    uint64_t deadline; /* On the engine's work. */

    tally *residuals, *states;
    tally *next_residuals, *next_states;
    tally *ends; /* The wanted terms, packed, and the stock that has their hidden dice. */

    term *before, *after;
    word *row;
    substitution by_round, by_zeros;
    tally *summed;                   /* The nodes and stocks that have been finished by their totals in this round, */
    LIST(const distribution *) sums; /* and what came of each. */
} dealer;

static word state_of(word residual, word stock) {
    return (word)((uint64_t)residual << 32) | stock;
}

static word residual_in(word state) {
    return state >> 32;
}

static word stock_in(word state) {
    return state & INT32_MAX;
}

/* The next round's residual that has the terms `after`. A pile matters only while its hand does. */
static word find_residual(dealer *deal, size_t round) {
    uint32_t read = 0;
    if (term_same(deal->after[0], term_of(MISDEAL))) {
        return MISDEALT;
    }
    for (size_t i = 0; i < deal->wanted; i++) {
        read |= term_sources(deal->after[i]);
    }
    for (size_t i = deal->order.sources->count; i-- > 0;) {
        const scheduled_source *from = &deal->order.by_source[i];
        read |= (uint32_t)(round < from->alike_from) << i;
        if (from->pile_term) {
            deal->after[from->pile_term] = read >> i & 1 ? deal->after[from->pile_term] : term_of(0);
            read |= term_sources(deal->after[from->pile_term]);
        }
    }
    deal->row[RESIDUAL_SOURCES] = read;
    for (size_t i = 0; i < deal->order.terms.count; i++) {
        term_pack(deal->after[i], deal->row + RESIDUAL_TERMS + 2 * i);
    }
    return tally_find(deal->engine, deal->next_residuals, deal->row, RESIDUAL_TERMS + 2 * deal->order.terms.count);
}

static void add_end(dealer *deal, word stock, const weight *share, const mpz_t ways) {
    for (size_t i = 0; i < deal->wanted; i++) {
        term_pack(deal->after[i], deal->row + 2 * i);
    }
    deal->row[2 * deal->wanted] = stock;
    tally_add_product(deal->engine, deal->ends, deal->row, 2 * deal->wanted + 1, share, ways, DENOMINATOR_ONE);
}

/* ---- Moving one state, whose terms are in `before` ---- */

static bool count_in_round(const substitution *change, const term_node *total, word *out) {
    const dealer *deal = change->user;
    size_t round = deal->stocks.round;
    *out = total == deal->order.rounds.items[round].count ? change->version : 0;
    return total->kind == TERM_COUNT && (size_t)deal->order.round_of[count_number(&deal->order, total)] == round;
}

static bool count_is_zero(const substitution *change, const term_node *total, word *out) {
    (void)change;
    (void)total;
    *out = 0;
    return true;
}

static void finish_empty(dealer *deal, word stock, const weight *share) {
    for (size_t i = 0; i < deal->wanted; i++) {
        deal->after[i] = substitute(&deal->by_zeros, deal->before[i]);
    }
    add_end(deal, stock, share, weight_one()->count);
}

static const distribution *sums_for(dealer *deal, word stock, const total_list *totals) {
    for (size_t i = 0; i < deal->wanted; i++) {
        deal->row[i] = term_id(deal->before[i]);
    }
    deal->row[deal->wanted] = stock;
    int32_t number = tally_find(deal->engine, deal->summed, deal->row, deal->wanted + 1);
    if (number != NOT_INTERNED && (size_t)number == deal->sums.count) {
        const distribution *sums = totals_deal(&deal->stocks, stock, totals, deal->before, deal->wanted);
        allocated(deal->engine, ARENA_PUSH(&deal->order.memory, &deal->sums, sums));
    }
    return engine_ok(deal->engine) ? deal->sums.items[number] : NULL;
}

static void finish_by_totals(dealer *deal, word stock, const total_list *totals, weight *share) {
    odds_engine *engine = deal->engine;
    const distribution *sums = sums_for(deal, stock, totals);
    stock = sums ? stock_keep(&deal->stocks, stock, 0, share->count) : stock;
    if (sums && mpz_divisible_p(share->count, denominator_value(engine, sums->denominator))) {
        mpz_divexact(share->count, share->count, denominator_value(engine, sums->denominator));
    } else if (sums) {
        share->denominator = sums->denominator;
    }
    for (size_t i = 0; sums && i < sums->rows && engine_ok(engine); i++) {
        for (size_t j = 0; j < deal->wanted; j++) {
            term value = term_unpack(engine, sums->cells + i * sums->width + 2 * j);
            deal->after[j] = term_add(engine, value, term_of(deal->before[j].offset), 1);
        }
        add_end(deal, stock, share, sums->weights[i]);
    }
}

/* `successors` has the next residual for each number of dice that has been shown to this one. */
static word successor(dealer *deal, scratch *successors, word shown) {
    while ((word)successors->words.count <= shown) {
        if (!allocated(deal->engine, LIST_PUSH(&successors->words, NONE))) {
            return NONE;
        }
    }
    if (successors->words.items[shown] == NONE) {
        deal->by_round.version = shown;
        for (size_t i = 0; i < deal->order.terms.count; i++) {
            deal->after[i] = substitute(&deal->by_round, deal->before[i]);
        }
        successors->words.items[shown] = find_residual(deal, deal->stocks.round + 1);
    }
    return successors->words.items[shown];
}

static void make_moves(dealer *deal, word stock, word copies, scratch *successors, const weight *share) {
    const tally *moves = deal->stocks.moves;
    size_t first = 0;
    size_t end = 0;
    stock_moves(&deal->stocks, stock, copies, &first, &end);
    for (size_t i = first; i < end; i++) {
        const word *move = tally_row(moves, i);
        word residual = successor(deal, successors, move[MOVE_SHOWN]);
        if (!engine_ok(deal->engine)) {
            return;
        }
        if (residual == MISDEALT) {
            continue;
        }
        word state = state_of(residual, move[MOVE_STOCK]);
        tally_add_product(deal->engine, deal->next_states, &state, 1, share, moves->weights.items[i].count,
                          DENOMINATOR_ONE);
    }
}

/* If this round deals from a pile, takes its cards off that, and says how many there were. */
static word take_from_pile(dealer *deal) {
    if (deal->stocks.round == deal->order.rounds.count) {
        return 0;
    }
    const deal_round *round = &deal->order.rounds.items[deal->stocks.round];
    term *pile = &deal->before[deal->order.by_source[round->source].pile_term];
    if (pile == deal->before || !pile->node || pile->node->label != round->first_face) {
        return 0;
    }
    word copies = roll_count(*pile).offset;
    *pile = roll_rest(*pile);
    return copies;
}

/* Moves the states that have this residual: the one numbered `first`, and each that `links` leads to from there. */
static void move_residual(dealer *deal, size_t residual, word first, const word *links) {
    odds_engine *engine = deal->engine;
    scratch *successors = borrow(engine, 0);
    for (size_t i = 0; i < deal->order.terms.count; i++) {
        deal->before[i] = term_unpack(engine, tally_row(deal->residuals, residual) + RESIDUAL_TERMS + 2 * i);
    }
    total_list totals = totals_in(&deal->stocks, deal->before, deal->order.terms.count);
    word copies = take_from_pile(deal);
    for (word i = first; i != NONE && engine_ok(engine) && engine->work < deal->deadline; i = links[i]) {
        word stock = stock_in(*tally_row(deal->states, (size_t)i));
        weight *share = &deal->states->weights.items[i];
        if (!stock_row(&deal->stocks, stock)[STOCK_DICE]) {
            finish_empty(deal, stock, share);
        } else if (totals_suit(&deal->stocks, stock, &totals)) {
            finish_by_totals(deal, stock, &totals, share);
        } else {
            make_moves(deal, stock, copies, successors, share);
        }
    }
    give_back(engine, successors);
}

/* ---- All the rounds ---- */

/* Where no term reads a source any longer, its dice need not be dealt. The state that had them is left no weight. */
static void release_sources(dealer *deal, weight *share) {
    for (size_t i = 0; i < tally_count(deal->states) && engine_ok(deal->engine); i++) {
        word state = *tally_row(deal->states, i);
        word read = tally_row(deal->residuals, (size_t)residual_in(state))[RESIDUAL_SOURCES];
        if (stock_row(&deal->stocks, stock_in(state))[STOCK_HELD] & ~read) {
            mpz_set(share->count, deal->states->weights.items[i].count);
            mpz_set_ui(deal->states->weights.items[i].count, 0);
            word stock = stock_keep(&deal->stocks, stock_in(state), (uint32_t)read, share->count);
            state = state_of(residual_in(state), stock < 0 ? 0 : stock);
            tally_add(deal->engine, deal->states, &state, 1, share->count, DENOMINATOR_ONE);
        }
    }
}

static void turn_over(odds_engine *engine, tally **present, tally **next) {
    tally_return(engine, *present);
    *present = *next;
    *next = tally_take(engine);
}

static void play_round(dealer *deal) {
    odds_engine *engine = deal->engine;
    turn_over(engine, &deal->residuals, &deal->next_residuals);
    turn_over(engine, &deal->states, &deal->next_states);
    tally_return(engine, deal->summed);
    deal->summed = tally_take(engine);
    deal->sums.count = 0;
    scratch *space = borrow(engine, 0);
    if (!space) {
        return;
    }
    release_sources(deal, &space->share);
    size_t residuals = tally_count(deal->residuals);
    if (!allocated(engine, LIST_RESERVE(&space->words, residuals + tally_count(deal->states)))) {
        return;
    }
    word *firsts = memset(space->words.items, NONE, residuals * sizeof(word));
    word *links = firsts + residuals;
    for (size_t i = tally_count(deal->states); i-- > 0;) {
        word *first = &firsts[residual_in(*tally_row(deal->states, i))];
        links[i] = *first;
        *first = mpz_sgn(deal->states->weights.items[i].count) ? (word)i : *first;
    }
    if (deal->stocks.round < deal->order.rounds.count) {
        const deal_round *round = &deal->order.rounds.items[deal->stocks.round];
        deal->by_round.sources = 1U << round->source;
        deal->by_round.first_face = round->first_face;
        deal->by_round.last_face = round->last_face;
        substitution_forget(&deal->by_round);
    }
    for (size_t i = 0; i < residuals && spend(engine, 4) && engine->work < deal->deadline; i++) {
        move_residual(deal, i, firsts[i], links);
    }
    give_back(engine, space);
    stocks_next_round(&deal->stocks);
}

/* Each row has each term, packed. A roll has been joined by its hidden dice. */
static const distribution *gather_ends(dealer *deal, const term *wanted, int32_t all_ways) {
    odds_engine *engine = deal->engine;
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < tally_count(deal->ends) && engine_ok(engine); i++) {
        const word *end = tally_row(deal->ends, i);
        for (size_t j = 0; j < deal->wanted; j++) {
            term value = term_unpack(engine, end + 2 * j);
            word known = 0;
            if (term_is(wanted[j], TERM_ROLL)) {
                word hidden = stock_row(&deal->stocks, end[2 * deal->wanted])[deal->stocks.rolls_at + j];
                value = term_to_word(engine, value, &known) ? term_of(pool_join(engine, known, hidden, JOIN_UNORDERED))
                                                            : term_unknown(engine);
            }
            term_pack(value, deal->row + 2 * j);
        }
        const weight *ways = &deal->ends->weights.items[i];
        tally_add(engine, rows, deal->row, 2 * deal->wanted, ways->count,
                  denominator_product(engine, ways->denominator, all_ways));
    }
    return distribution_from(engine, rows, 2 * deal->wanted);
}

static const distribution *play(dealer *deal, const term *wanted) {
    odds_engine *engine = deal->engine;
    size_t terms = deal->order.terms.count;
    int32_t all_ways = stocks_start(&deal->stocks, &deal->order, wanted, deal->wanted);
    tally **tallies[] = {&deal->residuals,   &deal->states, &deal->next_residuals,
                         &deal->next_states, &deal->ends,   &deal->summed};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        *tallies[i] = tally_take(engine);
    }
    scratch *space = borrow(engine, 6 * terms + RESIDUAL_TERMS);
    if (!space) {
        return NULL;
    }
    deal->before = (term *)space->words.items;
    deal->after = memcpy(deal->before + terms, deal->order.terms.items, terms * sizeof(term));
    deal->row = (word *)(deal->after + terms);
    find_residual(deal, 0);
    for (size_t i = 0; engine_ok(engine) && i < tally_count(deal->stocks.rows); i++) {
        tally_add(engine, deal->next_states, &(word){state_of(0, (word)i)}, 1,
                  deal->stocks.rows->weights.items[i].count, DENOMINATOR_ONE);
    }
    while (engine_ok(engine) && tally_count(deal->next_states) && engine->work < deal->deadline) {
        play_round(deal);
    }
    if (!engine_ok(engine)) {
        return NULL;
    }
    const distribution *ends = engine->work < deal->deadline ? gather_ends(deal, wanted, all_ways) : NULL;
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        tally_return(engine, *tallies[i]);
    }
    stocks_return(&deal->stocks);
    give_back(engine, space);
    return ends;
}

static const distribution *deal_afresh(const source_list *sources, const term *wanted, size_t count) {
    odds_engine *engine = sources->engine;
    dealer deal = {.engine = engine, .wanted = count};
    deal.deadline = sources->work_allowed ? engine->work + sources->work_allowed : UINT64_MAX;
    deal.by_round = (substitution){.engine = engine, .value_of = count_in_round, .user = &deal};
    deal.by_zeros = substitution_of_all(engine, count_is_zero, NULL);
    const distribution *ends = schedule_make(&deal.order, sources, wanted, count) ? play(&deal, wanted) : NULL;
    substitution_free(&deal.by_round);
    substitution_free(&deal.by_zeros);
    schedule_free(&deal.order);
    return ends;
}

/* The offsets are left out, so that "a - 1 if the dice are lower" is dealt once for every a. The fault keeps its
 * own, by which a MISDEAL is known. */
static const distribution *deal_nodes(const source_list *sources, const term *wanted, size_t count) {
    odds_engine *engine = sources->engine;
    size_t length = 4 + count + 3 * sources->count;
    scratch *space = spend(engine, 6 + length) ? borrow(engine, length + 2 * count) : NULL;
    if (!space) {
        return NULL;
    }
    word *key = space->words.items;
    term *nodes = (term *)(key + length);
    *key++ = KEY_DEALT;
    *key++ = sources->upwards;
    *key++ = (word)count;
    *key++ = wanted[0].offset;
    for (size_t i = 0; i < count; i++) {
        nodes[i] = (term){wanted[i].node, i ? 0 : wanted[i].offset};
        *key++ = term_id(wanted[i]);
    }
    for (size_t i = 0; i < sources->count; i++) {
        *key++ = sources->items[i].pool;
        *key++ = term_id(sources->items[i].pile);
        *key++ = 2 * sources->items[i].size + sources->items[i].up_to;
    }
    const distribution *ends = memo_find(&engine->pure_memo, space->words.items, length);
    if (!ends) {
        ends = memo_keep(engine, &engine->pure_memo, space->words.items, length, deal_afresh(sources, nodes, count));
    }
    give_back(engine, space);
    return ends;
}

const distribution *deal_terms(const source_list *sources, const term *wanted, size_t count) {
    odds_engine *engine = sources->engine;
    const distribution *ends = deal_nodes(sources, wanted, count);
    scratch *row = ends ? borrow(engine, count) : NULL;
    tally *rows = row ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < ends->rows && engine_ok(engine); i++) {
        word *values = row->words.items;
        const word *end = ends->cells + i * ends->width;
        bool known = !end[0];
        bool endless = !end[0] && end[1] == TAILS_MEET; /* No further look would settle it. */
        for (size_t j = 0; j < count; j++) {
            term value = term_unpack(engine, end + 2 * j);
            value = j && wanted[j].offset ? term_add(engine, value, term_of(wanted[j].offset), 1) : value;
            known = term_to_word(engine, value, &values[j]) && known;
            endless = endless || (isinf(term_low(value)) && isinf(term_high(value)) && term_is(value, TERM_RANGE));
        }
        if (!end[0] && values[0] == MISDEAL) {
            continue;
        }
        if (!end[0] && values[0] > 0) {
            term_report_fault(engine, values[0]);
        } else if (known && !endless) {
            tally_add(engine, rows, values + 1, count - 1, ends->weights[i], ends->denominator);
        } else {
            engine_cut(engine, endless ? CUT_ALWAYS : CUT_TOO_SOON);
        }
    }
    if (!rows || !engine_ok(engine)) {
        return NULL;
    }
    give_back(engine, row);
    return distribution_from(engine, rows, count - 1);
}

bool deal_pilot(const source_list *sources, const term *wanted, size_t count) {
    return deal_afresh(sources, wanted, count) != NULL;
}

const distribution *deal_pool(odds_engine *engine, word roll, bool total) {
    source_list sources = {.engine = engine};
    if (!source_of_pool(&sources, roll)) {
        engine_fail(engine, RUN_OVER_BUDGET);
        return NULL;
    }
    term dice = sources.items[0].roll;
    const term wanted[] = {sources.fault, total ? roll_total(engine, dice, true) : dice};
    return deal_terms(&sources, wanted, COUNT_OF(wanted));
}
