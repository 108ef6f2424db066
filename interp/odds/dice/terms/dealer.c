#include "interp/odds/dice/terms/dealer.h"

#include "interp/odds/dice/joint.h"
#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/dice/terms/schedule.h"
#include "interp/odds/dice/terms/substitute.h"
#include "interp/odds/markov/tail.h"

#include <string.h>

/* A position is a state apart from its terms' offsets, which never affect what happens next: so the moves from a
 * position are worked out once. It is the node of each term, and then its `rest`: the dice left of each part, the
 * cards left in each source's pile, and the hidden dice that each roll has gathered.
 *
 * Weights count ways, and are divided by all the ways only at the end. */
typedef struct {
    odds_engine *engine;
    schedule order;
    size_t wanted, terms, cards_at, rolls_at, rest_width;
    size_t round;

    tally *positions, *states; /* A state is a position's number, and then the offsets. */
    tally *next_positions, *next_states;
    tally *last_positions, *ends; /* Those with nothing left to deal. */
    tally *moves;                 /* From, to (complemented if it is a last one), and what is added to the offsets. */

    word from;
    term *before, *after;
    word *row;
    substitution change;
} dealer;

static void choose(odds_engine *engine, mpz_t ways, mpz_srcptr faces, word dice, bool drawn) {
    scratch *factor = borrow(engine, 0);
    double size = (double)dice * (double)mpz_sizeinbase(faces, 2) / 64;
    if (factor && (size < 32 ? spend(engine, 8) : afford(engine, product_cost(size, size), 64 * size))) {
        if (drawn) {
            mpz_bin_uiui(factor->share.count, mpz_get_ui(faces), (unsigned long)dice);
        } else {
            mpz_pow_ui(factor->share.count, faces, (unsigned long)dice);
        }
        mpz_mul(ways, ways, factor->share.count);
        give_back(engine, factor);
    }
}

/* Multiplies by the ways in which the part's dice that are left can fall, on faces of this round or later. */
static void let_fall(dealer *deal, mpz_t ways, const word *rest, size_t part, size_t round) {
    const scheduled_part *dice = &deal->order.parts.items[part];
    const mp_limb_t cards =
        deal->order.sources->items[dice->source].pool ? 0 : (mp_limb_t)rest[deal->cards_at + dice->source];
    mpz_t pile;
    choose(deal->engine, ways, cards ? mpz_roinit_n(pile, &cards, 1) : weight_from(&deal->order, part, round),
           rest[part], dice->dice.drawn);
}

static word with_hidden(dealer *deal, word roll, size_t part, size_t round, bool and_later, word count) {
    pool_part hidden = deal->order.parts.items[part].dice;
    const distribution *faces = schedule_faces(&deal->order, part, round, and_later);
    pool dice;
    if (!faces || !pool_open(deal->engine, roll, &dice)) {
        return 0;
    }
    pool_add_part(deal->engine, &dice, (pool_part){faces->id, count, hidden.drawn, 0});
    roll = pool_word(deal->engine, &dice);
    give_back(deal->engine, dice.space);
    return roll;
}

/* Lets go of each source that no term reads any longer, and says whether any is left. */
static bool release(dealer *deal, word *rest, mpz_t ways, size_t round) {
    const schedule *order = &deal->order;
    uint32_t read = 0;
    for (size_t i = 0; i < deal->wanted; i++) {
        read |= term_sources(deal->after[i]);
    }
    for (size_t i = order->sources->count; i-- > 0;) {
        const scheduled_source *from = &order->by_source[i];
        bool stays = (read >> i & 1) || round < from->alike_from;
        for (size_t part = from->first_part; part < from->end_part; part++) {
            if (rest[part] && !stays) {
                let_fall(deal, ways, rest, part, round);
                if (from->last_roll != NO_ROLL) {
                    word *roll = &rest[deal->rolls_at + (size_t)from->last_roll];
                    *roll = with_hidden(deal, *roll, part, round, true, rest[part]);
                }
                rest[part] = 0;
            }
        }
        for (size_t part = from->end_part; stays && part-- > from->first_part;) {
            if (round >= order->parts.items[part].twin_from) {
                rest[order->parts.items[part].twin] += rest[part];
                rest[part] = 0;
            }
        }
        if (from->pile_term && !stays) {
            deal->after[from->pile_term] = term_of(0);
            rest[deal->cards_at + i] = 0;
        }
        read |= (uint32_t)stays << i | (from->pile_term ? term_sources(deal->after[from->pile_term]) : 0);
    }
    return read != 0;
}

/* Adds a move to the position that has the terms `after` and this `rest`. */
static void add_move(dealer *deal, const word *rest, bool last, const weight *share) {
    for (size_t i = 0; i < deal->terms; i++) {
        deal->row[i] = term_id(deal->after[i]);
    }
    memcpy(deal->row + deal->terms, rest, deal->rest_width * sizeof *rest);
    word to = tally_find(deal->engine, last ? deal->last_positions : deal->next_positions, deal->row,
                         deal->terms + deal->rest_width);
    deal->row[0] = deal->from;
    deal->row[1] = last ? ~to : to;
    for (size_t i = 0; i < deal->wanted; i++) {
        deal->row[2 + i] = deal->after[i].offset;
    }
    tally_add(deal->engine, deal->moves, deal->row, 2 + deal->wanted, share->count, share->denominator);
}

static void arrive(dealer *deal, const word *rest, const mpz_t ways, size_t round) {
    scratch *copy = borrow(deal->engine, deal->rest_width);
    if (copy) {
        memcpy(copy->words.items, rest, deal->rest_width * sizeof *rest);
        mpz_set(copy->share.count, ways);
        bool more = release(deal, copy->words.items, copy->share.count, round);
        add_move(deal, copy->words.items, !more, &copy->share);
        give_back(deal->engine, copy);
    }
}

/* ---- One round ---- */

static bool count_in_round(const substitution *change, const term_node *total, word *out) {
    const dealer *deal = change->user;
    *out = total == deal->order.rounds.items[deal->round].count ? change->version : 0;
    return total->kind == TERM_COUNT && (size_t)deal->order.round_of[count_number(&deal->order, total)] == deal->round;
}

/* Tries each number of the part's dice that can show the round's faces, and goes on to the next part. */
static void deal_part(dealer *deal, size_t part, word *rest, word shown, const mpz_t ways, mpz_srcptr pile_has) {
    odds_engine *engine = deal->engine;
    const schedule *order = &deal->order;
    const deal_round *round = &order->rounds.items[deal->round];
    while (part < order->by_source[round->source].end_part && !rest[part]) {
        part++;
    }
    if (part == order->by_source[round->source].end_part) {
        deal->change.version = shown;
        for (size_t i = 0; i < deal->terms; i++) {
            deal->after[i] = substitute(&deal->change, deal->before[i]);
        }
        arrive(deal, rest, ways, deal->round + 1);
        return;
    }
    scratch *more = borrow(engine, 0);
    bool drawn = order->parts.items[part].dice.drawn;
    mpz_srcptr later = weight_from(order, part, deal->round + 1);
    word left = rest[part];
    word room = pile_has ? rest[deal->cards_at + round->source]
                : drawn  ? (word)mpz_get_ui(later)
                         : mpz_sgn(later) * left;
    word *roll = round->roll == NO_ROLL ? NULL : &rest[deal->rolls_at + (size_t)round->roll];
    word gathered = roll ? *roll : 0;
    if (!more) {
        return;
    }
    mpz_set(more->share.count, ways);
    for (word taken = 0; mpz_sgn(more->share.count) && spend(engine, 4 + big_size(more->share.count)); taken++) {
        rest[part] = left - taken;
        if (rest[part] <= room) {
            if (roll && taken) {
                *roll = with_hidden(deal, gathered, part, deal->round, false, taken);
            }
            deal_part(deal, part + 1, rest, shown + taken, more->share.count, pile_has);
        }
        if (taken == left) {
            break;
        }
        take_one_more(more->share.count, pile_has ? pile_has : weight_in(order, part, deal->round), left, taken, drawn);
    }
    rest[part] = left;
    if (roll) {
        *roll = gathered;
    }
    give_back(engine, more);
}

static void deal_round_from(dealer *deal, word *rest) {
    const deal_round *round = &deal->order.rounds.items[deal->round];
    const scheduled_source *from = &deal->order.by_source[round->source];
    term *pile = &deal->before[from->pile_term];
    mp_limb_t copies = 0;
    if (from->pile_term && pile->node && pile->node->label == round->first_face) {
        copies = (mp_limb_t)roll_count(*pile).offset;
        rest[deal->cards_at + round->source] -= (word)copies;
        *pile = roll_rest(*pile);
    }
    mpz_t view;
    deal_part(deal, from->first_part, rest, 0, denominator_value(deal->engine, DENOMINATOR_ONE),
              from->pile_term ? mpz_roinit_n(view, &copies, 1) : NULL);
}

/* ---- The rest at once ---- */

typedef struct {
    size_t count;
    const term_node *nodes[MOST_TOTALS];
    const word *values;
} total_list;

static bool value_of_total(const substitution *change, const term_node *total, word *out) {
    const total_list *totals = change->user;
    *out = 0;
    for (size_t i = 0; i < totals->count; i++) {
        *out = totals->nodes[i] == total ? totals->values[i] : *out;
    }
    return true;
}

/* Whether all that is left to find is a few totals of dice, and some source has more rounds to go than that. */
static bool find_totals(const dealer *deal, const word *rest, total_list *totals) {
    const schedule *order = &deal->order;
    uint32_t left = 0;
    for (size_t i = 0; i < order->parts.count; i++) {
        const scheduled_part *part = &order->parts.items[i];
        if (rest[i] && (part->dice.drawn || deal->round < order->by_source[part->source].rolls_until)) {
            return false;
        }
        left |= (uint32_t)(rest[i] > 0) << part->source;
    }
    for (size_t i = 0; left && i < deal->terms; i++) {
        const term_node *node = deal->before[i].node;
        for (int j = 0; node && j < node->total_count; j++) {
            size_t place = 0;
            while (node->total_count <= MOST_TOTALS && place < totals->count &&
                   totals->nodes[place]->id != node->totals[j]) {
                place++;
            }
            if (node->total_count > MOST_TOTALS || place == MOST_TOTALS) {
                return false;
            }
            totals->nodes[place] = term_node_of(deal->engine, node->totals[j]);
            totals->count += place == totals->count;
        }
    }
    size_t rounds[MOST_SOURCES] = {0};
    bool suits = !left;
    for (size_t i = deal->round; i < order->rounds.count && !suits; i++) {
        size_t from = order->rounds.items[i].source;
        suits = (left >> from & 1) && ++rounds[from] > totals->count + threshold(deal->engine, 1);
    }
    return suits;
}

/* What one die of the part adds to each total. */
static const distribution *one_die(dealer *deal, size_t part, const total_list *totals) {
    odds_engine *engine = deal->engine;
    const schedule *order = &deal->order;
    size_t cells = order->rounds.count * totals->count;
    scratch *factors = spend(engine, cells) ? borrow(engine, cells) : NULL;
    tally *rows = tally_take(engine);
    if (!factors || !rows) {
        return NULL;
    }
    memset(factors->words.items, 0, cells * sizeof(word));
    for (size_t i = 0; i < totals->count; i++) {
        const term_node *total = totals->nodes[i];
        for (size_t j = 0; j < (total->kind == TERM_COUNT ? 1 : total->count); j++) {
            term addend = total->kind == TERM_COUNT ? (term){total, 1} : total->operands[j];
            factors->words.items[(size_t)order->round_of[count_number(order, addend.node)] * totals->count + i] =
                addend.offset;
        }
    }
    int32_t denominator = denominator_of(engine, weight_from(order, part, deal->round));
    for (size_t i = deal->round; i < order->rounds.count; i++) {
        if (mpz_sgn(weight_in(order, part, i))) {
            tally_add(engine, rows, factors->words.items + i * totals->count, totals->count, weight_in(order, part, i),
                      denominator);
        }
    }
    give_back(engine, factors);
    return distribution_from(engine, rows, totals->count);
}

/* Several totals over the same dice are one sum of rows, die by die. */
static void finish_by_totals(dealer *deal, word *rest, total_list *totals) {
    odds_engine *engine = deal->engine;
    scratch *ways = borrow(engine, 0);
    scratch *share = borrow(engine, 0);
    pool dice;
    if (!ways || !share || !pool_start(engine, &dice)) {
        return;
    }
    weight_set_one(&ways->share);
    for (size_t part = 0; part < deal->order.parts.count; part++) {
        if (rest[part]) {
            let_fall(deal, ways->share.count, rest, part, deal->round);
            pool_add(engine, &dice, one_die(deal, part, totals), rest[part]);
        }
    }
    memset(rest, 0, deal->rolls_at * sizeof *rest);
    const distribution *sums = sum_of_rows(engine, &dice, totals->count);
    if (sums && mpz_divisible_p(ways->share.count, denominator_value(engine, sums->denominator))) {
        mpz_divexact(ways->share.count, ways->share.count, denominator_value(engine, sums->denominator));
    } else if (sums) {
        ways->share.denominator = sums->denominator;
    }
    substitution change = {engine, UINT32_MAX, INT64_MIN, INT64_MAX, value_of_total, .user = totals};
    for (size_t row = 0; sums && row < sums->rows && engine_ok(engine); row++) {
        totals->values = sums->cells + row * sums->width;
        substitution_forget(&change);
        for (size_t i = 0; i < deal->terms; i++) {
            deal->after[i] = i < deal->wanted ? substitute(&change, deal->before[i]) : term_of(0);
        }
        weight_multiply(engine, &share->share, &ways->share, sums->weights[row], DENOMINATOR_ONE);
        add_move(deal, rest, true, &share->share);
    }
    substitution_free(&change);
    give_back(engine, ways);
}

/* ---- All the rounds ---- */

/* `first_moves` has where the moves from each position begin, and then their end. */
static void make_moves(dealer *deal, const word *first_moves) {
    odds_engine *engine = deal->engine;
    scratch *share = borrow(engine, 0);
    for (size_t i = 0; share && i < tally_count(deal->states) && engine_ok(engine); i++) {
        const word *state = tally_row(deal->states, i);
        for (word j = first_moves[state[0]]; j < first_moves[state[0] + 1]; j++) {
            const word *move = tally_row(deal->moves, (size_t)j);
            const weight *ways = &deal->moves->weights.items[j];
            deal->row[0] = move[1] < 0 ? ~move[1] : move[1];
            for (size_t k = 1; k <= deal->wanted; k++) {
                if (!number_add(state[k], move[1 + k], &deal->row[k])) {
                    fail_too_large(engine);
                }
            }
            weight_multiply(engine, &share->share, &deal->states->weights.items[i], ways->count, ways->denominator);
            tally_add(engine, move[1] < 0 ? deal->ends : deal->next_states, deal->row, 1 + deal->wanted,
                      share->share.count, share->share.denominator);
        }
    }
    tally **spent[] = {&deal->positions, &deal->states, &deal->moves};
    for (size_t i = 0; share && i < COUNT_OF(spent); i++) {
        tally_return(engine, *spent[i]);
    }
    if (share) {
        deal->positions = deal->next_positions;
        deal->states = deal->next_states;
        deal->next_positions = tally_take(engine);
        deal->next_states = tally_take(engine);
        deal->moves = tally_take(engine);
        give_back(engine, share);
    }
}

static void play_round(dealer *deal, word *rest) {
    size_t count = tally_count(deal->positions);
    scratch *first_moves = borrow(deal->engine, count + 1);
    if (!first_moves) {
        return;
    }
    const deal_round *round = &deal->order.rounds.items[deal->round];
    deal->change.sources = 1U << round->source;
    deal->change.first_face = round->first_face;
    deal->change.last_face = round->last_face;
    substitution_forget(&deal->change);
    for (size_t i = 0; i < count && engine_ok(deal->engine); i++) {
        const word *position = tally_row(deal->positions, i);
        for (size_t j = 0; j < deal->terms; j++) {
            deal->before[j] = (term){term_node_of(deal->engine, position[j]), 0};
        }
        memcpy(rest, position + deal->terms, deal->rest_width * sizeof *rest);
        deal->from = (word)i;
        first_moves->words.items[i] = (word)tally_count(deal->moves);
        total_list totals = {0};
        if (find_totals(deal, rest, &totals)) {
            finish_by_totals(deal, rest, &totals);
        } else {
            deal_round_from(deal, rest);
        }
    }
    first_moves->words.items[count] = (word)tally_count(deal->moves);
    make_moves(deal, first_moves->words.items);
    give_back(deal->engine, first_moves);
}

/* Each row has, for each term, its node and its offset; or for a roll, all its dice. */
static const distribution *gather_ends(dealer *deal, const term *wanted, int32_t all_ways) {
    odds_engine *engine = deal->engine;
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < tally_count(deal->ends) && engine_ok(engine); i++) {
        const word *end = tally_row(deal->ends, i);
        const word *position = tally_row(deal->last_positions, (size_t)end[0]);
        for (size_t j = 0; j < deal->wanted; j++) {
            term value = {term_node_of(engine, position[j]), end[1 + j]};
            word known = 0;
            if (term_is(wanted[j], TERM_ROLL)) {
                word hidden = position[deal->terms + deal->rolls_at + j];
                value = term_to_word(engine, value, &known) ? term_of(pool_join(engine, known, hidden, JOIN_UNORDERED))
                                                            : term_unknown(engine);
            }
            deal->row[2 * j] = term_id(value);
            deal->row[2 * j + 1] = value.offset;
        }
        const weight *ways = &deal->ends->weights.items[i];
        tally_add(engine, rows, deal->row, 2 * deal->wanted, ways->count,
                  denominator_product(engine, ways->denominator, all_ways));
    }
    return rows && engine_ok(engine) ? distribution_from(engine, rows, 2 * deal->wanted) : NULL;
}

static const distribution *play(dealer *deal, const term *wanted) {
    odds_engine *engine = deal->engine;
    const source_list *sources = deal->order.sources;
    size_t width = 2 + 2 * deal->terms + deal->rest_width;
    scratch *space = borrow(engine, 4 * deal->terms + 2 * width);
    tally **tallies[] = {&deal->positions,      &deal->states, &deal->next_positions, &deal->next_states,
                         &deal->last_positions, &deal->ends,   &deal->moves};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        *tallies[i] = tally_take(engine);
    }
    if (!space || !engine_ok(engine)) {
        return NULL;
    }
    deal->before = (term *)space->words.items;
    deal->after = memcpy(deal->before + deal->terms, deal->order.terms.items, deal->terms * sizeof(term));
    deal->row = memset(deal->after + deal->terms, 0, 2 * width * sizeof(word));
    word *rest = deal->row + width;
    mpz_set_ui(space->share.count, 1);
    for (size_t part = 0; part < deal->order.parts.count; part++) {
        size_t from = deal->order.parts.items[part].source;
        rest[part] = deal->order.parts.items[part].dice.count;
        if (!sources->items[from].pool) {
            rest[deal->cards_at + from] = sources->items[from].cards;
        }
        let_fall(deal, space->share.count, rest, part, 0);
    }
    int32_t all_ways = denominator_of(engine, space->share.count);
    mpz_srcptr one = denominator_value(engine, DENOMINATOR_ONE);
    tally_add(engine, deal->states, deal->row, 1 + deal->wanted, one, DENOMINATOR_ONE);
    arrive(deal, rest, one, 0);
    make_moves(deal, (const word[]){0, 1});
    for (; engine_ok(engine) && tally_count(deal->states); deal->round++) {
        play_round(deal, rest);
    }
    const distribution *ends = engine_ok(engine) ? gather_ends(deal, wanted, all_ways) : NULL;
    for (size_t i = 0; ends && i < COUNT_OF(tallies); i++) {
        tally_return(engine, *tallies[i]);
    }
    give_back(engine, space);
    return ends;
}

static const distribution *deal_afresh(const source_list *sources, const term *wanted, size_t count) {
    dealer deal = {.engine = sources->engine, .wanted = count};
    deal.change = (substitution){.engine = deal.engine, .value_of = count_in_round, .user = &deal};
    const distribution *ends = NULL;
    if (schedule_make(&deal.order, sources, wanted, count)) {
        deal.terms = deal.order.terms.count;
        deal.cards_at = deal.order.parts.count;
        deal.rolls_at = deal.cards_at + (deal.terms > count ? sources->count : 0);
        deal.rest_width = deal.rolls_at;
        for (size_t i = 0; i < count; i++) {
            deal.rest_width = term_is(wanted[i], TERM_ROLL) ? deal.rolls_at + i + 1 : deal.rest_width;
        }
        ends = play(&deal, wanted);
    }
    substitution_free(&deal.change);
    schedule_free(&deal.order);
    return ends;
}

/* The offsets are left out, so that "a - 1 if the dice are lower" is dealt once for every a. */
static const distribution *deal_nodes(const source_list *sources, const term *wanted, size_t count) {
    odds_engine *engine = sources->engine;
    size_t length = 3 + count + 3 * sources->count;
    scratch *space = spend(engine, 6 + length) ? borrow(engine, length + 2 * count) : NULL;
    if (!space) {
        return NULL;
    }
    word *key = space->words.items;
    term *nodes = (term *)(key + length);
    *key++ = KEY_DEALT;
    *key++ = sources->upwards;
    *key++ = (word)count;
    for (size_t i = 0; i < count; i++) {
        nodes[i] = (term){wanted[i].node, 0};
        *key++ = term_id(wanted[i]);
    }
    for (size_t i = 0; i < sources->count; i++) {
        *key++ = sources->items[i].pool;
        *key++ = term_id(sources->items[i].pile);
        *key++ = sources->items[i].size;
    }
    const distribution *ends = memo_find(&engine->pure_memo, space->words.items, length);
    if (!ends) {
        ends = deal_afresh(sources, nodes, count);
        ends = ends ? memo_keep(engine, &engine->pure_memo, space->words.items, length, ends) : NULL;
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
        for (size_t j = 0; j < count; j++) {
            term value = {term_node_of(engine, end[2 * j]), end[2 * j + 1]};
            value = wanted[j].offset ? term_add(engine, value, term_of(wanted[j].offset), 1) : value;
            known = term_to_word(engine, value, &values[j]) && known;
        }
        if (!end[0] && values[0]) {
            term_report_fault(engine, values[0]);
        } else if (known) {
            tally_add(engine, rows, values + 1, count - 1, ends->weights[i], ends->denominator);
        } else {
            engine_cut(engine, CUT_TOO_SOON);
        }
    }
    if (!rows || !engine_ok(engine)) {
        return NULL;
    }
    give_back(engine, row);
    return distribution_from(engine, rows, count - 1);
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
