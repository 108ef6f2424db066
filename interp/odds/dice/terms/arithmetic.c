/* Arithmetic on terms. Each result is put in one usual form, with any number that can be moved to the outside there,
 * so that what has been dealt so far gathers in one place: (a + 2) + (b + 3) is (a + b) + 5. */
#include "interp/odds/dice/terms/term.h"

#include "interp/odds/weights/distribution.h"

#include <math.h>

/* In a sum that is being gathered, each addend is a pair of words: its node's id, and its factor. The ids of counts
 * are lowered by this, so that they sort first. */
#define COUNTS_FIRST (INT64_C(1) << 32)

static double times(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

static void widen(double *low, double *high, term value, word factor) {
    double ends[] = {times(term_low(value), (double)factor), times(term_high(value), (double)factor)};
    bool exact = fabs(*low + ends[factor < 0]) < 0x1p52 && fabs(ends[factor < 0]) < 0x1p52;
    *low = exact ? *low + ends[factor < 0] : -INFINITY;
    exact = fabs(*high + ends[factor >= 0]) < 0x1p52 && fabs(ends[factor >= 0]) < 0x1p52;
    *high = exact ? *high + ends[factor >= 0] : INFINITY;
}

term_sum sum_start(odds_engine *engine) {
    return (term_sum){.engine = engine, .space = borrow(engine, 0)};
}

/* Nothing is known of a sum that overflows. */
static void add_checked(term_sum *sum, word *total, word value, word factor) {
    if (!number_multiply(value, factor, &value) || !number_add(*total, value, total)) {
        *total = 0;
        sum->low = -INFINITY;
        sum->high = INFINITY;
    }
}

void sum_add(term_sum *sum, term value, word factor) {
    const term_node *node = value.node;
    add_checked(sum, &sum->offset, value.offset, factor);
    if (!node || !factor || !sum->space) {
        return;
    }
    if (node->kind == TERM_RANGE) {
        widen(&sum->low, &sum->high, (term){node, 0}, factor);
    } else if (node->kind == TERM_SUM) {
        for (size_t i = 0; i < node->count; i++) {
            word both = 0;
            add_checked(sum, &both, node->operands[i].offset, factor);
            sum_add(sum, (term){node->operands[i].node, 0}, both);
        }
    } else {
        word key = node->id - (node->kind == TERM_COUNT ? COUNTS_FIRST : 0);
        allocated(sum->engine, LIST_PUSH(&sum->space->words, key) && LIST_PUSH(&sum->space->words, factor));
    }
}

/* Sorts the addends and joins like ones. */
static size_t gather(term_sum *sum, term *out) {
    word *pairs = sum->space->words.items;
    size_t count = sum->space->words.count / 2;
    for (size_t i = 1; i < count; i++) {
        if (pairs[2 * i] < pairs[2 * i - 2]) {
            qsort(pairs, count, 2 * sizeof *pairs, by_first_word);
            break;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const term_node *node = term_node_of(sum->engine, pairs[2 * i] + (pairs[2 * i] < 0 ? COUNTS_FIRST : 0));
        if (kept && out[kept - 1].node == node && !term_is_inexact(out[kept - 1])) {
            add_checked(sum, &out[kept - 1].offset, pairs[2 * i + 1], 1);
            kept -= out[kept - 1].offset == 0;
        } else {
            out[kept++] = (term){node, pairs[2 * i + 1]};
        }
    }
    return kept;
}

typedef struct {
    word faces, least, greatest, dice; /* How many of its counts the sum has, and their least and greatest factors. */
    bool all;
    double low, high;
} source_share;

/* Makes the counts into one total, with its factors in lowest terms, and gives that with its own factor as its offset.
 * A source's counts add up to its size, so if all are here with one factor they are just a number. */
static term total_of(term_sum *sum, term *counts, size_t count) {
    source_share shares[MOST_SOURCES];
    uint32_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        const term_node *node = counts[i].node;
        word factor = counts[i].offset;
        source_share *share = &shares[count_detail(node, COUNT_SOURCE)];
        if (!(seen & node->sources)) {
            *share = (source_share){.least = factor, .greatest = factor, .dice = count_detail(node, COUNT_DICE)};
        }
        seen |= node->sources;
        share->least = factor < share->least ? factor : share->least;
        share->greatest = factor > share->greatest ? factor : share->greatest;
        share->all = ++share->faces == count_detail(node, COUNT_FACES);
        widen(&share->low, &share->high, (term){node, 0}, factor);
    }
    size_t kept = 0;
    word divisor = 0;
    for (size_t i = 0; i < count; i++) {
        const source_share *share = &shares[count_detail(counts[i].node, COUNT_SOURCE)];
        if (!share->all || share->least != share->greatest) {
            divisor = common_divisor(divisor, counts[i].offset);
            counts[kept++] = counts[i];
        }
    }
    double low = 0;
    double high = 0;
    for (const source_share *share = shares; seen; seen >>= 1, share++) {
        if ((seen & 1) && share->all && share->least == share->greatest) {
            add_checked(sum, &sum->offset, share->dice, share->least);
        } else if (seen & 1) {
            double dice = (double)share->dice;
            low += fmax(share->low, dice * (share->all ? (double)share->least : fmin(0, (double)share->least)));
            high += fmin(share->high, dice * (share->all ? (double)share->greatest : fmax(0, (double)share->greatest)));
        }
    }
    if (kept <= 1 || divisor == 0) {
        return kept ? counts[0] : term_of(0);
    }
    divisor = counts[0].offset < 0 ? -divisor : divisor;
    for (size_t i = 0; i < kept; i++) {
        counts[i].offset /= divisor;
    }
    bool exact = fabs(low) < 0x1p52 && fabs(high) < 0x1p52;
    term total = term_make(sum->engine, TERM_SUM, 0, counts, kept,
                           exact ? (divisor < 0 ? high : low) / (double)divisor : -INFINITY,
                           exact ? (divisor < 0 ? low : high) / (double)divisor : INFINITY);
    add_checked(sum, &sum->offset, total.offset, divisor);
    return (term){total.node, divisor};
}

term sum_finish(term_sum *sum) {
    odds_engine *engine = sum->engine;
    size_t room = sum->space ? sum->space->words.count + 2 : 0;
    scratch *space = sum->space && spend(engine, 3 + room) ? borrow(engine, room) : NULL;
    if (!space) {
        return term_of(0);
    }
    term *addends = (term *)space->words.items;
    size_t count = gather(sum, addends);
    size_t counts = 0;
    while (counts < count && term_is(addends[counts], TERM_COUNT)) {
        counts++;
    }
    if (counts > 1) {
        term total = total_of(sum, addends, counts);
        addends[counts - 1] = total;
        size_t gone = total.node ? counts - 1 : counts;
        addends += gone;
        count -= gone;
    }
    if (sum->low != 0 || sum->high != 0) {
        term range = term_range(engine, sum->low, sum->high);
        addends[count] = (term){range.node, 1};
        count += range.node != NULL;
    }
    term made = count ? (term){addends[0].node, 0} : term_of(0);
    if (count > 1 || (count == 1 && addends[0].offset != 1)) {
        double low = 0;
        double high = 0;
        for (size_t i = 0; i < count; i++) {
            widen(&low, &high, (term){addends[i].node, 0}, addends[i].offset);
        }
        made = term_make(engine, TERM_SUM, 0, addends, count, low, high);
    }
    give_back(engine, sum->space);
    return term_add(engine, made, term_of(sum->offset), 1);
}

term term_add(odds_engine *engine, term a, term b, word factor) {
    if (!b.node || (!a.node && factor == 1)) {
        term sum = {a.node ? a.node : b.node, 0};
        bool fits = number_multiply(b.offset, factor, &sum.offset) && number_add(a.offset, sum.offset, &sum.offset);
        return fits ? sum : term_unknown(engine);
    }
    term_sum sum = sum_start(engine);
    sum_add(&sum, a, 1);
    sum_add(&sum, b, factor);
    return sum_finish(&sum);
}

term term_multiply(odds_engine *engine, term a, term b) {
    if (!a.node || !b.node) {
        return a.node ? term_add(engine, term_of(0), a, b.offset) : term_add(engine, term_of(0), b, a.offset);
    }
    double low = INFINITY;
    double high = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double product = times((corner & 1 ? term_low : term_high)(a), (corner & 2 ? term_low : term_high)(b));
        low = fmin(low, product);
        high = fmax(high, product);
    }
    return term_make(engine, TERM_PRODUCT, 0, (term[]){a, b}, 2, low, high);
}

static term operand_of(odds_engine *engine, term value, size_t place) {
    return term_add(engine, value.node->operands[place], term_of(value.offset), 1);
}

/* Any word can be an operand, so only offsets that are far from overflowing are moved about. */
static word movable(term a, term b) {
    const word small = INT64_C(1) << 40;
    return a.offset < small && a.offset > -small && b.offset < small && b.offset > -small ? b.offset : 0;
}

term term_extreme(odds_engine *engine, term_kind kind, term a, term b) {
    bool least = kind == TERM_MIN;
    if (a.node == b.node) {
        return (a.offset < b.offset) == least ? a : b;
    }
    if (term_high(a) <= term_low(b) || term_high(b) <= term_low(a)) {
        return (term_high(a) <= term_low(b)) == least ? a : b;
    }
    term sides[] = {term_id(a) > term_id(b) ? a : b, term_id(a) > term_id(b) ? b : a};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (term_is(sides[i], kind) && !sides[i].node->operands[1].node) {
            term inner = operand_of(engine, sides[i], 0);
            term number = operand_of(engine, sides[i], 1);
            term other = sides[1 - i];
            return other.node ? term_extreme(engine, kind, term_extreme(engine, kind, inner, other), number)
                              : term_extreme(engine, kind, inner, term_extreme(engine, kind, number, other));
        }
    }
    word base = movable(sides[0], sides[1]);
    sides[0].offset -= base;
    sides[1].offset -= base;
    double (*pick)(double, double) = least ? fmin : fmax;
    term made = term_make(engine, kind, 0, sides, 2, pick(term_low(sides[0]), term_low(sides[1])),
                          pick(term_high(sides[0]), term_high(sides[1])));
    return term_add(engine, made, term_of(base), 1);
}

static bool is_choice(term value) {
    return term_is(value, TERM_IF_ZERO) || term_is(value, TERM_IF_NEGATIVE);
}

/* An arm need not make the same test again. */
static term given_test(odds_engine *engine, term_kind kind, term test, term arm, bool passed) {
    bool again = arm.node && arm.node->kind == kind && !test.node->inexact && term_same(arm.node->operands[0], test);
    return again ? operand_of(engine, arm, passed ? 1 : 2) : arm;
}

/* A test of a choice between numbers becomes a choice between tests, which are then known. So "is the best face 3?" is
 * settled as soon as another has overtaken it, though which is best is not. */
term term_if(odds_engine *engine, term_kind kind, term test, term then, term otherwise) {
    if (!test.node) {
        return term_passes(kind, test.offset) ? then : otherwise;
    }
    if (term_same(then, otherwise) || term_low(test) >= (kind == TERM_IF_ZERO ? 1 : 0)) {
        return otherwise;
    }
    if (term_high(test) < 0) {
        return kind == TERM_IF_ZERO ? otherwise : then;
    }
    const term *inner = test.node->operands;
    if (term_is(test, TERM_SUM) && test.node->count == 1 && inner[0].offset == -1 && is_known(test.offset)) {
        term turned = {inner[0].node, -test.offset - (kind == TERM_IF_NEGATIVE)};
        return kind == TERM_IF_ZERO
                   ? term_if(engine, kind, turned, then, otherwise)
                   : term_if(engine, kind, turned, otherwise, then); /* NOLINT(readability-suspicious-call-argument) */
    }
    if (is_choice(test) &&
        (then.node || otherwise.node ? !inner[1].node && !inner[2].node : !inner[1].node || !inner[2].node)) {
        return term_if(engine, test.node->kind, inner[0],
                       term_if(engine, kind, operand_of(engine, test, 1), then, otherwise),
                       term_if(engine, kind, operand_of(engine, test, 2), then, otherwise));
    }
    then = given_test(engine, kind, test, then, true);
    otherwise = given_test(engine, kind, test, otherwise, false);
    word offset = movable(then, otherwise);
    term base = {then.node == otherwise.node ? then.node : NULL, offset};
    term operands[] = {test,
                       {base.node ? NULL : then.node, then.offset - offset},
                       {base.node ? NULL : otherwise.node, otherwise.offset - offset}};
    term made =
        term_make(engine, kind, 0, operands, COUNT_OF(operands), fmin(term_low(operands[1]), term_low(operands[2])),
                  fmax(term_high(operands[1]), term_high(operands[2])));
    return base.node || base.offset ? term_add(engine, made, base, 1) : made;
}
