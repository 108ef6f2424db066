#include "interp/odds/dice/terms/rolls.h"

#include "interp/odds/dice/pool.h"
#include "lang/base/fraction.h"
#include "lang/base/roll.h"

#include <math.h>

term term_roll(odds_engine *engine, word face, term count, term rest) {
    if (term_high(count) <= 0) {
        return rest;
    }
    term value = term_of_face(engine, face);
    return term_make(engine, TERM_ROLL, face, (term[]){count, rest}, 2,
                     fmin(term_low(value), rest.node ? rest.node->low : INFINITY),
                     fmax(term_high(value), rest.node ? rest.node->high : -INFINITY));
}

term term_ranked(odds_engine *engine, term roll, term place) {
    while (roll.node && roll_rest(roll).node && term_high(place) > term_low(roll_count(roll))) {
        term count = roll_count(roll);
        if (count.node) {
            return term_make(engine, TERM_RANKED, 0, (term[]){roll, place}, 2, roll.node->low, roll.node->high);
        }
        if (term_low(place) <= term_high(count)) {
            term later = term_ranked(engine, roll_rest(roll), term_add(engine, place, count, -1));
            term beyond = term_add(engine, count, place, -1);
            return term_if(engine, TERM_IF_NEGATIVE, beyond, later, term_of_face(engine, roll.node->label));
        }
        place = term_add(engine, place, count, -1);
        roll = roll_rest(roll);
    }
    return roll.node ? term_of_face(engine, roll.node->label) : roll;
}

term first_fault(odds_engine *engine, term earlier, term later) {
    return !later.node && !later.offset ? earlier : term_if(engine, TERM_IF_ZERO, earlier, later, earlier);
}

/* ---- Making rolls ---- */

typedef struct {
    word face, known, most; /* Dice that are known to show it, and how many hidden ones can. */
} face_entry;

static size_t list_faces(odds_engine *engine, const pool *dice, face_entry *faces) {
    size_t count = 0;
    for (size_t i = 0; i < dice->count; i++) {
        pool_part part = dice->parts[i];
        const distribution *die = faces_of(engine, part);
        for (size_t row = 0; row < die->rows; row++) {
            word most = part.count;
            if (part.drawn && mpz_cmp_ui(die->weights[row], (unsigned long)most) < 0) {
                big_to_word(die->weights[row], &most);
            }
            faces[count++] = (face_entry){die->cells[row], die->rows == 1 ? most : 0, die->rows == 1 ? 0 : most};
        }
    }
    qsort(faces, count, sizeof *faces, by_first_word);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (distinct && faces[distinct - 1].face == faces[i].face) {
            faces[distinct - 1].known += faces[i].known;
            faces[distinct - 1].most += faces[i].most;
        } else {
            faces[distinct++] = faces[i];
        }
    }
    return distinct;
}

/* The faces are in rising order. Their hidden dice, of which there are `size` or `up_to` that, belong to the next
 * source. Dice that it may not have are as if they showed one more face, which no term counts. */
static term roll_of_faces(source_list *sources, const face_entry *faces, size_t count, word size, bool up_to) {
    word hidden = 0;
    for (size_t i = 0; i < count; i++) {
        hidden += faces[i].most > 0;
    }
    term roll = term_of(0);
    word place = hidden;
    for (size_t i = 0; i < count; i++) {
        face_entry entry = faces[sources->upwards ? count - 1 - i : i];
        term dice = term_of(0);
        if (entry.most) {
            const term details[COUNT_OPERANDS] = {term_of((word)sources->count), term_of(--place), term_of(entry.most),
                                                  term_of(size), term_of(hidden + up_to)};
            dice = term_make(sources->engine, TERM_COUNT, entry.face, details, COUNT_OPERANDS, 0, (double)entry.most);
        }
        roll = term_roll(sources->engine, entry.face, (term){dice.node, entry.known}, roll);
    }
    return roll;
}

static bool roll_of_word(source_list *sources, word roll, term *out, word *keep) {
    odds_engine *engine = sources->engine;
    pool dice;
    if (!pool_open(engine, roll, &dice)) {
        return false;
    }
    size_t rows = 0;
    word hidden = 0;
    const distribution *other = NULL;
    for (size_t i = 0; i < dice.count; i++) {
        const distribution *die = faces_of(engine, dice.parts[i]);
        rows += die->rows;
        if (die->rows > 1) {
            hidden += dice.parts[i].count;
            sources->nested = sources->nested || (other && other->cells[0] == die->cells[0]);
            other = die;
        }
    }
    bool few = rows < (size_t)DEEPEST_TERM * MOST_SOURCES && spend(engine, 8 * rows);
    scratch *space = few ? borrow(engine, 3 * rows) : NULL;
    size_t count = space ? list_faces(engine, &dice, (face_entry *)space->words.items) : DEEPEST_TERM;
    if (space && count < DEEPEST_TERM) {
        *out = roll_of_faces(sources, (face_entry *)space->words.items, count, hidden, false);
    }
    *keep = dice.keep;
    give_back(engine, dice.space);
    return count < DEEPEST_TERM && engine_ok(engine);
}

bool source_of_pool(source_list *sources, word roll) {
    source made = {.pool = roll};
    word keep = 0;
    if (sources->count == MOST_SOURCES || !roll_of_word(sources, roll, &made.counts, &keep)) {
        return false;
    }
    made.roll = keep ? roll_keep(sources, made.counts, term_of(keep < 0 ? -keep : keep), keep > 0) : made.counts;
    sources->items[sources->count++] = made;
    return true;
}

/* Each face is dealt to the earlier hands first, and how many of it the pile has left must be known by then. */
bool source_of_pile(source_list *sources, term pile, term wanted) {
    odds_engine *engine = sources->engine;
    word size = term_low(wanted) >= 0 && term_high(wanted) <= MOST_DICE ? (word)term_high(wanted) : 0;
    bool up_to = wanted.node != NULL;
    term cards = roll_total(engine, pile, false);
    scratch *space = borrow(engine, 3 * (size_t)pile.node->depth + 3);
    if (!space) {
        return false;
    }
    face_entry *faces = (face_entry *)space->words.items;
    size_t count = 0;
    bool fits = sources->count < MOST_SOURCES && !cards.node && size > 0 && size <= cards.offset;
    for (term rest = pile; fits && rest.node; rest = roll_rest(rest)) {
        const term_node *left = roll_count(rest).node;
        fits = !rest.node->inexact &&
               (!left || (left->first_face == rest.node->label && left->last_face == left->first_face));
        faces[count++] = (face_entry){rest.node->label, 0, (word)fmin((double)size, term_high(roll_count(rest)))};
    }
    if (fits && count > 1) {
        qsort(faces, count, sizeof *faces, by_first_word);
        term hand = roll_of_faces(sources, faces, count, size, up_to);
        sources->items[sources->count++] = (source){0, pile, cards.offset, size, up_to, hand, hand};
        term excess = term_add(engine, roll_total(engine, hand, false), wanted, -1);
        sources->fault = term_if(engine, TERM_IF_ZERO, up_to ? excess : term_of(0), term_of(0), term_of(MISDEAL));
    }
    give_back(engine, space);
    return fits && count > 1;
}

bool roll_as_term(source_list *sources, term value, term *out) {
    word keep = 0;
    *out = value;
    return value.node ? value.node->kind == TERM_ROLL : roll_of_word(sources, value.offset, out, &keep);
}

/* ---- Reading rolls ---- */

term roll_total(odds_engine *engine, term roll, bool of_faces) {
    if (!of_faces && roll.node && !term_same(roll.node->size, term_of(0))) {
        return roll.node->size;
    }
    term_sum sum = sum_start(engine);
    for (; roll.node; roll = roll_rest(roll)) {
        term face = of_faces ? term_of_face(engine, roll.node->label) : term_of(1);
        sum_add(&sum, face.node ? term_multiply(engine, roll_count(roll), face) : roll_count(roll),
                face.node ? 1 : face.offset);
    }
    return sum_finish(&sum);
}

/* The best 3 of 10d6 are 3 dice, which a sum over their faces would not show. */
static term with_size(term roll, term size) {
    if (roll.node && !roll.node->inexact) {
        ((term_node *)roll.node)->size = size;
    }
    return roll;
}

term roll_within(odds_engine *engine, term part, term whole) {
    term size = roll_total(engine, part, false);
    double most = term_high(roll_total(engine, whole, false));
    return term_high(size) > most ? with_size(part, term_extreme(engine, TERM_MIN, size, term_of((word)most))) : part;
}

/* Cuts off the ways in which a tail may be out of its place among the faces or, if dice are to be `matched`, in which
 * two tails may be alike. */
static void cut_unordered_tails(source_list *sources, term roll, bool matched) {
    odds_engine *engine = sources->engine;
    if (!term_is_inexact(roll)) {
        return;
    }
    word highest = -LARGEST_NUMBER;
    int tails = 0;
    for (term rest = roll; rest.node; rest = roll_rest(rest)) {
        tails += is_tail(rest.node->label);
        highest = is_known(rest.node->label) && rest.node->label > highest ? rest.node->label : highest;
    }
    term_sum doubt = sum_start(engine);
    for (; roll.node; roll = roll_rest(roll)) {
        word face = roll.node->label;
        bool astray = is_tail(face) && (is_at_most(face) || is_unbounded(face) || tail_end(face) < highest + matched);
        sum_add(&doubt, roll_count(roll), astray ? -2 : -(word)(matched && is_tail(face)));
    }
    term room = term_add(engine, sum_finish(&doubt), term_of(1), 1);
    term fault = matched || tails > 1 ? term_of(TAILS_MEET) : term_range(engine, 0, 1);
    term cut = term_if(engine, TERM_IF_NEGATIVE, room, fault, term_of(0));
    sources->fault = first_fault(engine, sources->fault, cut);
}

term roll_sorted(source_list *sources, term roll, term place, bool from_top) {
    odds_engine *engine = sources->engine;
    cut_unordered_tails(sources, roll, false);
    if (from_top == sources->upwards) {
        place = term_add(engine, term_add(engine, roll_total(engine, roll, false), term_of(1), 1), place, -1);
    }
    return term_ranked(engine, roll, place);
}

static term at_least_none(odds_engine *engine, term count) {
    return term_extreme(engine, TERM_MAX, count, term_of(0));
}

/* Keeps, or else drops, the first `number` dice in the order of dealing. That is not below 0. */
static term split_at(odds_engine *engine, term roll, term number, bool keeps) {
    if (!roll.node || !engine_ok(engine)) {
        return roll;
    }
    term count = roll_count(roll);
    term within = term_extreme(engine, TERM_MIN, count, number);
    term rest = split_at(engine, roll_rest(roll), at_least_none(engine, term_add(engine, number, count, -1)), keeps);
    word face = roll.node->label;
    return term_roll(engine, is_tail(face) ? face - tail_form(face) : face,
                     keeps ? within : at_least_none(engine, term_add(engine, count, within, -1)), rest);
}

term roll_keep(source_list *sources, term roll, term keep, bool highest) {
    odds_engine *engine = sources->engine;
    cut_unordered_tails(sources, roll, false);
    bool keeps = highest != sources->upwards;
    term size = roll_total(engine, roll, false);
    term first = at_least_none(engine, keeps ? keep : term_add(engine, size, keep, -1));
    return with_size(split_at(engine, roll, first, keeps),
                     term_extreme(engine, TERM_MIN, size, at_least_none(engine, keep)));
}

static term doubles_in(odds_engine *engine, term roll) {
    if (!roll.node) {
        return roll;
    }
    term second = term_add(engine, roll_count(roll), term_of(2), -1);
    return term_if(engine, TERM_IF_NEGATIVE, second, doubles_in(engine, roll_rest(roll)), term_of(1));
}

term roll_doubles(source_list *sources, term roll) {
    cut_unordered_tails(sources, roll, true);
    return doubles_in(sources->engine, roll);
}

/* ---- Two rolls, face by face ---- */

typedef enum { PAIR_ADD, PAIR_SUBTRACT, PAIR_TAKE_AWAY, PAIR_CHOOSE } pairing;

static term pair_up(source_list *sources, term a, term b, pairing how, term test) {
    odds_engine *engine = sources->engine;
    if ((!a.node && !b.node) || !engine_ok(engine)) {
        return term_of(0);
    }
    bool both = a.node && b.node && a.node->label == b.node->label;
    bool in_a = both || !b.node || (a.node && (a.node->label < b.node->label) == sources->upwards);
    bool in_b = both || !in_a;
    term left = in_a ? roll_count(a) : term_of(0);
    term right = in_b ? roll_count(b) : term_of(0);
    term count = how == PAIR_CHOOSE ? term_if(engine, TERM_IF_ZERO, test, left, right)
                                    : term_add(engine, left, right, how == PAIR_ADD ? 1 : -1);
    term rest = pair_up(sources, in_a ? roll_rest(a) : a, in_b ? roll_rest(b) : b, how, test);
    return term_roll(engine, (in_a ? a : b).node->label, how == PAIR_TAKE_AWAY ? at_least_none(engine, count) : count,
                     rest);
}

term roll_together(source_list *sources, term a, term b) {
    odds_engine *engine = sources->engine;
    return with_size(pair_up(sources, a, b, PAIR_ADD, term_of(0)),
                     term_add(engine, roll_total(engine, a, false), roll_total(engine, b, false), 1));
}

/* A hand is known to be within the pile that it came from. */
term roll_without(source_list *sources, term a, term b) {
    bool within = false;
    for (size_t i = 0; i < sources->count; i++) {
        within = within || (term_same(sources->items[i].pile, a) && term_same(sources->items[i].roll, b));
    }
    if (term_is_inexact(a) || term_is_inexact(b)) {
        cut_unordered_tails(sources, roll_together(sources, a, b), true);
    }
    return roll_within(sources->engine, pair_up(sources, a, b, within ? PAIR_SUBTRACT : PAIR_TAKE_AWAY, term_of(0)), a);
}

term roll_if_zero(source_list *sources, term test, term then, term otherwise) {
    return term_same(then, otherwise) ? then : pair_up(sources, then, otherwise, PAIR_CHOOSE, test);
}
