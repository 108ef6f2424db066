#include "interp/odds/dice/pool_enumerate.h"

/* Dice that show this many different faces can fall in more ways than any budget allows. */
enum { MOST_PARTS = 200 };

/* With one fewer of the face in row `less`, if there is such a row. */
static const distribution *some_faces(odds_engine *engine, const distribution *faces, const word *classes, word first,
                                      word last, size_t less) {
    scratch *space = borrow(engine, 0);
    size_t count = 0;
    for (size_t i = 0; i < faces->rows; i++) {
        count += !classes || (classes[i] >= first && classes[i] <= last);
    }
    distribution *made =
        space && spend(engine, faces->rows / 4) ? distribution_start(engine, count, 1, DENOMINATOR_ONE) : NULL;
    if (!made) {
        return NULL;
    }
    made->rows = 0;
    for (size_t i = 0; i < faces->rows; i++) {
        if ((!classes || (classes[i] >= first && classes[i] <= last)) &&
            (i != less || mpz_cmp_ui(faces->weights[i], 1))) {
            made->cells[made->rows] = faces->cells[i];
            made->weights[made->rows++][0] = *faces->weights[i];
            if (i == less) {
                mpz_sub_ui(space->share.count, faces->weights[i], 1);
                distribution_set_weight(engine, made, made->rows - 1, space->share.count);
            }
        }
    }
    distribution_mass(made, space->share.count);
    made->denominator = denominator_of(engine, space->share.count);
    give_back(engine, space);
    return distribution_finish(engine, made);
}

const distribution *faces_among(odds_engine *engine, const distribution *faces, const word *classes, word first,
                                word last) {
    return some_faces(engine, faces, classes, first, last, SIZE_MAX);
}

void take_one_more(mpz_t ways, mpz_srcptr faces, word left, word taken, bool drawn) {
    if (!drawn) {
        mpz_mul(ways, ways, faces);
    }
    mpz_mul_ui(ways, ways, (drawn ? mpz_get_ui(faces) : (unsigned long)left) - (unsigned long)taken);
    mpz_divexact_ui(ways, ways, (unsigned long)taken + 1);
}

/* Lists the terms of a multinomial, or for cards a multivariate hypergeometric distribution: 2d6 by "is it a 6?" is
 * two sixes in 1 way, one in 2 * 5, and none in 25. */
typedef struct {
    odds_engine *engine;
    const distribution *faces;
    bool drawn;
    size_t count;
    const word *classes; /* The id of each, or NULL. */
    pool hand;
    tally *rows;
} lister;

static bool list_from(lister *list, size_t next, word left, const mpz_t ways) {
    odds_engine *engine = list->engine;
    if (left == 0) {
        word roll = pool_word(engine, &list->hand);
        return tally_add(engine, list->rows, &roll, 1, ways, DENOMINATOR_ONE);
    }
    scratch *more = list->hand.count < MOST_PARTS ? borrow(engine, 0) : NULL;
    if (!more) {
        return engine_fail(engine, RUN_OVER_BUDGET);
    }
    for (size_t i = next, parts = list->hand.count; i < list->count && engine_ok(engine); i++) {
        const distribution *class = list->classes ? engine->distributions.items[list->classes[i]]
                                                  : distribution_certain(engine, list->faces->cells[i]);
        mpz_set(more->share.count, ways);
        for (word taken = 1; class && taken <= left; taken++) {
            take_one_more(more->share.count,
                          list->classes ? denominator_value(engine, class->denominator) : list->faces->weights[i], left,
                          taken - 1, list->drawn);
            if (mpz_sgn(more->share.count) == 0 || !spend(engine, 5 + big_size(more->share.count))) {
                break;
            }
            if ((taken == left || i + 1 < list->count) &&
                pool_add_part(engine, &list->hand, (pool_part){class->id, taken, list->drawn, 0})) {
                list_from(list, i + 1, left - taken, more->share.count);
                list->hand.count = parts;
            }
        }
    }
    give_back(engine, more);
    return engine_ok(engine);
}

const distribution *enumerate_classes(odds_engine *engine, pool_part part, const word *classes, size_t count) {
    lister list = {.engine = engine, .faces = faces_of(engine, part), .drawn = part.drawn, .rows = tally_take(engine)};
    list.count = classes ? count : list.faces->rows;
    scratch *ids = borrow(engine, count);
    for (size_t i = 0; ids && i < count; i++) {
        const distribution *class = faces_among(engine, list.faces, classes, (word)i, (word)i);
        ids->words.items[i] = class ? class->id : 0;
        list.classes = ids->words.items;
    }
    if (!ids || !list.rows || !pool_start(engine, &list.hand) ||
        !list_from(&list, 0, part.count, weight_one()->count)) {
        return NULL;
    }
    tally_normalise(engine, list.rows, ids->share.count);
    give_back(engine, ids);
    return distribution_from(engine, list.rows, 1);
}

const distribution *enumerate_joined(odds_engine *engine, const distribution *rolls, const distribution *others,
                                     joining how) {
    if (!rolls || !others || (how != JOIN_SHUFFLED && distribution_is_certain(rolls) && rolls->cells[0] == 0)) {
        return rolls ? others : NULL;
    }
    tally *rows = tally_take(engine);
    tally_carry_endless(engine, rows, NULL, rolls);
    for (size_t i = 0; i < rolls->rows && engine_ok(engine); i++) {
        weight first = {.count = {*rolls->weights[i]}, .denominator = rolls->denominator};
        tally_carry_endless(engine, rows, &first, others);
        for (size_t j = 0; j < others->rows && engine_ok(engine); j++) {
            word roll = pool_join(engine, rolls->cells[i], others->cells[j], how);
            tally_add_product(engine, rows, &roll, 1, &first, others->weights[j], others->denominator);
        }
    }
    return distribution_from(engine, rows, 1);
}

const distribution *enumerate_parts(odds_engine *engine, const pool *dice, part_ways *turn_out, void *user) {
    const distribution *none = distribution_certain(engine, 0);
    const distribution *rolls = none;
    const distribution *batch = none;
    for (size_t i = 0; rolls && batch && i < dice->count; i++) {
        pool_part part = dice->parts[i];
        batch = enumerate_joined(engine, batch, turn_out(user, part), part.batch ? JOIN_SHUFFLED : JOIN_UNORDERED);
        if (i + 1 == dice->count || dice->parts[i + 1].batch != part.batch) {
            rolls = enumerate_joined(engine, rolls, batch, JOIN_IN_ORDER);
            batch = none;
        }
    }
    return batch ? rolls : NULL;
}

static const distribution *every_face(void *engine, pool_part part) {
    return enumerate_classes(engine, part, NULL, 0);
}

const distribution *enumerate_faces(odds_engine *engine, word roll) {
    const word key[] = {KEY_EXPOSED, roll};
    const distribution *rolls = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    pool dice;
    if (rolls || !pool_open(engine, roll, &dice)) {
        return rolls;
    }
    rolls = enumerate_parts(engine, &dice, every_face, engine);
    give_back(engine, dice.space);
    return memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), rolls);
}

const distribution *enumerate_counts(odds_engine *engine, const pool *dice) {
    tally *rows = tally_take(engine);
    pool_part part = dice->parts[0];
    for (size_t i = 0; rows && i < dice->counts->rows && engine_ok(engine); i++) {
        part.count = dice->counts->cells[i];
        word roll = pool_of_part(engine, part);
        tally_add(engine, rows, &roll, 1, dice->counts->weights[i], dice->counts->denominator);
    }
    tally_carry_endless(engine, rows, NULL, dice->counts);
    return distribution_from(engine, rows, 1);
}

/* The pool, less a die of that part that shows the face in that row. */
static word less_one(odds_engine *engine, const pool *dice, size_t part, size_t row) {
    pool rest;
    if (!pool_start(engine, &rest)) {
        return 0;
    }
    for (size_t i = 0; i < dice->count; i++) {
        pool_part left = dice->parts[i];
        left.count -= i == part;
        const distribution *cards =
            i == part && left.drawn ? some_faces(engine, faces_of(engine, left), NULL, 0, 0, row) : NULL;
        left.faces = cards ? cards->id : left.faces;
        pool_add_part(engine, &rest, left);
    }
    word roll = pool_word(engine, &rest);
    give_back(engine, rest.space);
    return roll;
}

/* Each die of the first batch is as likely as another to be first. Where order cannot matter, any die will do. */
const distribution *enumerate_first(odds_engine *engine, word roll) {
    const word key[] = {KEY_EXPOSED, roll, 1};
    const distribution *ways = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    pool dice;
    tally *rows = !ways && pool_open(engine, roll, &dice) ? tally_take(engine) : NULL;
    if (!rows) {
        return ways;
    }
    pool batch = {.count = 1, .parts = dice.parts};
    while (batch.count < dice.count && dice.parts[0].batch && dice.parts[batch.count].batch == dice.parts[0].batch) {
        batch.count++;
    }
    mpz_ptr share = dice.space->share.count;
    mpz_set_ui(share, (unsigned long)pool_size(&batch));
    int32_t places = denominator_of(engine, share);
    for (size_t i = 0; i < batch.count; i++) {
        const distribution *faces = faces_of(engine, dice.parts[i]);
        word row[2] = {0};
        for (size_t j = 0; j < faces->rows && engine_ok(engine); j++) {
            row[0] = j == 0 || dice.parts[i].drawn ? less_one(engine, &dice, i, j) : row[0];
            row[1] = faces->cells[j];
            mpz_mul_ui(share, faces->weights[j], (unsigned long)dice.parts[i].count);
            tally_add(engine, rows, row, 2, share, denominator_product(engine, places, faces->denominator));
        }
    }
    give_back(engine, dice.space);
    ways = distribution_from(engine, rows, 2);
    return memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), ways);
}

/* Its rows are the dice that have been laid out, and the others. */
static tally *lay_out_one(odds_engine *engine, tally *ways) {
    tally *next = tally_take(engine);
    for (size_t i = 0; next && i < tally_count(ways) && engine_ok(engine); i++) {
        const distribution *firsts = enumerate_first(engine, tally_row(ways, i)[1]);
        for (size_t j = 0; firsts && j < firsts->rows; j++) {
            word die = pool_of_face(engine, firsts->cells[2 * j + 1]);
            const word row[] = {pool_join(engine, tally_row(ways, i)[0], die, JOIN_IN_ORDER), firsts->cells[2 * j]};
            tally_add_product(engine, next, row, 2, &ways->weights.items[i], firsts->weights[j], firsts->denominator);
        }
    }
    tally_return(engine, ways);
    return engine_ok(engine) ? next : NULL;
}

const distribution *enumerate_orders(odds_engine *engine, word roll) {
    tally *ways = tally_take(engine);
    if (!ways || !tally_add_weight(engine, ways, (word[]){0, roll}, 2, weight_one())) {
        return NULL;
    }
    while (ways && tally_row(ways, 0)[1]) {
        ways = lay_out_one(engine, ways);
    }
    const distribution *laid = distribution_from(engine, ways, 2);
    return laid ? distribution_project(engine, laid, &(word){0}, 1) : NULL;
}
