#include "interp/odds/dice/pool_enumerate.h"

#include "interp/odds/dice/hand.h"
#include "lang/base/fraction.h"
#include "lang/base/roll.h"

/* Dice that show this many different faces can fall in more ways than any budget allows. */
enum { MOST_PARTS = 200 };

typedef struct {
    odds_engine *engine;
    const distribution *classes;
    bool are_faces, from_top;
    bool drawn; /* A class's weight is then its number of cards. */
    word wanted;
    word *rests; /* By class, the id plus one of the faces from there on, once it has been needed. */
    pool hand;
    tally *rows;
    int32_t denominator;
} dealer;

static size_t row_of(const dealer *deal, size_t position) {
    return deal->from_top ? deal->classes->rows - 1 - position : position;
}

static bool show_hand(dealer *deal, const mpz_t ways) {
    word roll = pool_word(deal->engine, &deal->hand);
    return tally_add(deal->engine, deal->rows, &roll, 1, ways, deal->denominator);
}

static bool leave_hidden(dealer *deal, size_t next, word left, const mpz_t ways) {
    odds_engine *engine = deal->engine;
    size_t rows = deal->classes->rows - next;
    size_t first = deal->from_top ? 0 : next;
    const distribution *rest = deal->rests[next] ? engine->distributions.items[deal->rests[next] - 1]
                                                 : distribution_slice(engine, deal->classes, first, first + rows);
    scratch *all = borrow(engine, 0);
    if (!rest || !all || !pool_add(engine, &deal->hand, rest, left)) {
        return false;
    }
    deal->rests[next] = rest->id + 1;
    mpz_ptr weight_of_all = all->share.count;
    mpz_pow_ui(weight_of_all, rows == 1 ? deal->classes->weights[first] : denominator_value(engine, rest->denominator),
               (unsigned long)left);
    mpz_mul(weight_of_all, weight_of_all, ways);
    double size = (double)big_size(weight_of_all);
    bool shown = spend(engine, (uint64_t)product_cost(size, size)) && show_hand(deal, weight_of_all);
    deal->hand.count--;
    give_back(engine, all);
    return shown;
}

/* Turns the weight of `taken - 1` dice falling in a class into that of `taken`. */
static void take_one_more(const dealer *deal, mpz_t ways, mpz_srcptr class_weight, word left, word taken) {
    if (deal->drawn) {
        mpz_t cards;
        mpz_init(cards);
        mpz_sub_ui(cards, class_weight, (unsigned long)taken - 1);
        mpz_mul(ways, ways, cards);
        mpz_clear(cards);
    } else {
        mpz_mul(ways, ways, class_weight);
        mpz_mul_ui(ways, ways, (unsigned long)(left - taken + 1));
    }
    mpz_divexact_ui(ways, ways, (unsigned long)taken);
}

static bool deal_from(dealer *deal, size_t next, word left, word known, const mpz_t ways) {
    odds_engine *engine = deal->engine;
    if (left == 0 || known >= deal->wanted) {
        return left == 0 ? show_hand(deal, ways) : leave_hidden(deal, next, left, ways);
    }
    scratch *more = deal->hand.count < MOST_PARTS ? borrow(engine, 0) : NULL;
    if (!more) {
        return engine_fail(engine, RUN_OVER_BUDGET);
    }
    for (size_t i = next; i < deal->classes->rows; i++) {
        word cell = deal->classes->cells[row_of(deal, i)];
        const distribution *faces =
            deal->are_faces ? distribution_certain(engine, cell) : engine->distributions.items[cell];
        if (!pool_add(engine, &deal->hand, faces, 1)) {
            return false;
        }
        mpz_set(more->share.count, ways);
        for (word taken = 1; taken <= left; taken++) {
            take_one_more(deal, more->share.count, deal->classes->weights[row_of(deal, i)], left, taken);
            if (mpz_sgn(more->share.count) == 0 || !spend(engine, 5 + big_size(more->share.count))) {
                break;
            }
            deal->hand.parts[deal->hand.count - 1].count = taken;
            if ((taken == left || i + 1 < deal->classes->rows) &&
                !deal_from(deal, i + 1, left - taken, known + taken, more->share.count)) {
                return false;
            }
        }
        deal->hand.count--;
    }
    give_back(engine, more);
    return engine_ok(engine);
}

static const distribution *deal_out(dealer *deal, word count) {
    odds_engine *engine = deal->engine;
    scratch *rests = borrow(engine, deal->classes->rows);
    deal->rows = tally_take(engine);
    if (!rests || !deal->rows || !pool_start(engine, &deal->hand)) {
        return NULL;
    }
    deal->rests = rests->words.items;
    for (size_t i = 0; i < deal->classes->rows; i++) {
        deal->rests[i] = 0;
    }
    if (!deal_from(deal, 0, count, 0, denominator_value(engine, DENOMINATOR_ONE))) {
        return NULL;
    }
    give_back(engine, rests);
    return distribution_from(engine, deal->rows, 1);
}

const distribution *enumerate_classes(odds_engine *engine, const distribution *classes, word count) {
    dealer deal = {.engine = engine, .classes = classes, .wanted = EXPOSE_ALL};
    deal.denominator = denominator_power(engine, classes->denominator, count);
    return deal_out(&deal, count);
}

const distribution *enumerate_hands(odds_engine *engine, const pool *dice, const word *alike) {
    const model_die *die = dice->deck;
    scratch *cards = borrow(engine, die->faces.count);
    if (!cards || !spend(engine, die->faces.count)) {
        return NULL;
    }
    word *copies = cards->words.items;
    size_t kinds = 0;
    for (size_t i = 0; i < die->faces.count; i++) {
        size_t dealt_as = alike ? (size_t)alike[i] : i;
        copies[i] = 0;
        copies[dealt_as] += die->faces.items[i].copies;
        kinds += dealt_as == i;
    }
    distribution *deck = distribution_start(engine, kinds, 1, DENOMINATOR_ONE);
    for (size_t i = 0, row = 0; deck && i < die->faces.count; i++) {
        if (copies[i]) {
            deck->cells[row] = die->faces.items[i].value;
            big_set_word(cards->share.count, copies[i]);
            distribution_set_weight(engine, deck, row++, cards->share.count);
        }
    }
    give_back(engine, cards);
    dealer deal = {.engine = engine, .classes = deck, .are_faces = true, .drawn = true, .wanted = EXPOSE_ALL};
    deal.denominator = hands_in_all(engine, die, dice->parts[0].count);
    return deck && engine_ok(engine) ? deal_out(&deal, dice->parts[0].count) : NULL;
}

const distribution *enumerate_together(odds_engine *engine, const distribution *rolls, const distribution *others) {
    if (!rolls || !others || (distribution_is_certain(rolls) && rolls->cells[0] == 0)) {
        return rolls ? others : NULL;
    }
    tally *rows = tally_take(engine);
    scratch *both = borrow(engine, 0);
    for (size_t i = 0; rows && both && i < rolls->rows; i++) {
        weight first = {.count = {*rolls->weights[i]}, .denominator = rolls->denominator};
        for (size_t j = 0; j < others->rows; j++) {
            word roll = pool_together(engine, rolls->cells[i], others->cells[j]);
            weight_multiply(engine, &both->share, &first, others->weights[j], others->denominator);
            if (!tally_add(engine, rows, &roll, 1, both->share.count, both->share.denominator)) {
                return NULL;
            }
        }
    }
    if (!rows || !both) {
        return NULL;
    }
    give_back(engine, both);
    return distribution_from(engine, rows, 1);
}

const distribution *enumerate_exposed(odds_engine *engine, word roll, word wanted) {
    const word key[] = {KEY_EXPOSED, roll, wanted};
    const distribution *rolls = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    pool dice;
    if (rolls || !pool_open(engine, roll, &dice)) {
        return rolls;
    }
    rolls = distribution_certain(engine, 0);
    for (size_t i = 0; rolls && i < dice.count; i++) {
        dealer deal = {.engine = engine,
                       .classes = faces_of(engine, dice.parts[i]),
                       .are_faces = true,
                       .from_top = wanted > 0,
                       .wanted = wanted > 0 ? wanted : -wanted};
        deal.denominator = denominator_power(engine, deal.classes->denominator, dice.parts[i].count);
        rolls = enumerate_together(engine, rolls, deal_out(&deal, dice.parts[i].count));
    }
    give_back(engine, dice.space);
    return rolls ? memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), rolls) : NULL;
}

const distribution *enumerate_counts(odds_engine *engine, const pool *dice) {
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < dice->counts->rows; i++) {
        pool_part part = {dice->parts[0].faces, dice->counts->cells[i]};
        word roll = pool_word(engine, &(pool){.count = part.count > 0, .parts = &part});
        if (!tally_add(engine, rows, &roll, 1, dice->counts->weights[i], dice->counts->denominator)) {
            return NULL;
        }
    }
    return rows ? distribution_from(engine, rows, 1) : NULL;
}

static result kept_dice(odds_engine *engine, word exposed, word keep) {
    pool dice;
    word roll = 0;
    size_t count = (size_t)(keep > 0 ? keep : -keep);
    scratch *faces = borrow(engine, count);
    if (!faces || !pool_open(engine, exposed, &dice)) {
        return (result){0};
    }
    result kept = {0};
    if (pool_stand_in(engine, &dice, keep > 0, &roll)) {
        value_store *store = &engine->vm->values;
        size_t first = keep > 0 ? 0 : roll_size(store, roll) - count;
        for (size_t i = 0; i < count; i++) {
            faces->words.items[i] = roll_face(store, roll, first + i);
        }
        if (allocated(engine, roll_from_sorted(store, faces->words.items, count, &roll) == VALUE_OK)) {
            kept.value = pool_from_stand_in(engine, roll);
        }
    } else {
        kept.spread = distribution_cut(engine, CUT_ALWAYS);
    }
    give_back(engine, faces);
    return kept;
}

const distribution *enumerate_kept(odds_engine *engine, const pool *dice) {
    pool all = *dice;
    all.keep = 0;
    word roll = pool_word(engine, &all);
    const distribution *exposed = engine_ok(engine) ? enumerate_exposed(engine, roll, dice->keep) : NULL;
    tally *rows = exposed ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < exposed->rows; i++) {
        result kept = kept_dice(engine, exposed->cells[i], dice->keep);
        if (!tally_add_result(engine, rows, kept, exposed->weights[i], exposed->denominator)) {
            return NULL;
        }
    }
    return rows ? distribution_from(engine, rows, 1) : NULL;
}
