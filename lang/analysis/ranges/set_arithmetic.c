/* Arithmetic on sets of values. While they are few it goes value by value, so {1, 3} * {10} is {10, 30}. After that it
 * is interval arithmetic, which looks only at the ends and gives 10..30. */
#include "lang/analysis/ranges/sets.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/base/fraction.h"

enum { MOST_PAIRS = 2048, MOST_TERMS = 24 };

static const interval everything = {{0, CUT_LOWEST}, {0, CUT_HIGHEST}};

/* An end of an interval: a value, or with a sign in `beyond`, no end that way. */
typedef struct {
    word value;
    int beyond;
} end;

static end low_end(interval part) {
    return (end){part.from.value, cut_is_finite(part.from) ? 0 : -1};
}

static end high_end(bool fractions, interval part) {
    return cut_is_finite(part.to) ? (end){last_value(fractions, part), 0} : (end){0, 1};
}

static interval from_ends(bool fractions, end low, end high) {
    return (interval){low.beyond ? everything.from : (cut){low.value, CUT_BELOW},
                      high.beyond ? everything.to : cut_above(fractions, high.value)};
}

static int end_compare(const set_space *space, bool fractions, end a, end b) {
    return a.beyond || b.beyond ? a.beyond - b.beyond
                                : cut_compare(space, fractions, (cut){a.value, CUT_BELOW}, (cut){b.value, CUT_BELOW});
}

static int sign_of(const set_space *space, bool fractions, end a) {
    int order = end_compare(space, fractions, a, (end){0});
    return ORDER_OF(order, 0);
}

/* `way` is the side on which to leave it open if it cannot be worked out. */
static end end_calculate(set_space *space, bool fractions, expr_tag tag, end a, end b, int way) {
    if (tag == EXPR_MIN || tag == EXPR_MAX) {
        return (end_compare(space, fractions, a, b) < 0) == (tag == EXPR_MIN) ? a : b;
    }
    if (tag == EXPR_MULTIPLY || tag == EXPR_DIVIDE) {
        way = tag == EXPR_DIVIDE && b.beyond ? 0 : sign_of(space, fractions, a) * sign_of(space, fractions, b);
    }
    end out = {0};
    value_status result = a.beyond || b.beyond ? VALUE_TOO_LARGE
                                               : calculate(space->store, tag, fractions ? TYPE_FRACTION : TYPE_NUMBER,
                                                           a.value, b.value, &out.value);
    space->memory.failed |= result == VALUE_NO_MEMORY;
    return result == VALUE_OK ? out : (end){0, way};
}

static interval product(set_space *space, bool fractions, expr_tag tag, interval a, interval b) {
    end lefts[] = {low_end(a), high_end(fractions, a)};
    end rights[] = {low_end(b), high_end(fractions, b)};
    if (tag == EXPR_DIVIDE && sign_of(space, true, rights[0]) != sign_of(space, true, rights[1])) {
        bool positive = sign_of(space, true, lefts[0]) >= 0 && sign_of(space, true, rights[0]) >= 0;
        return (interval){positive ? (cut){0, CUT_BELOW} : everything.from, everything.to};
    }
    end low = {0, 1};
    end high = {0, -1};
    for (size_t i = 0; i < 4; i++) {
        end corner = end_calculate(space, fractions, tag, lefts[i / 2], rights[i % 2], 0);
        low = end_calculate(space, fractions, EXPR_MIN, low, corner, 0);
        high = end_calculate(space, fractions, EXPR_MAX, high, corner, 0);
    }
    return from_ends(fractions, low, high);
}

static interval remainders(interval a, interval b) {
    end low = low_end(b);
    end high = high_end(false, b);
    if (!low.beyond && !high.beyond && low.value == high.value && cut_is_finite(a.from) && cut_is_finite(a.to) &&
        a.from.value == last_value(false, a)) {
        word rest = a.from.value % low.value;
        rest += rest && (rest < 0) != (low.value < 0) ? low.value : 0;
        return from_ends(false, (end){rest, 0}, (end){rest, 0});
    }
    low.value = low.value < 0 ? low.value + 1 : 0;
    high.value = high.value > 0 ? high.value - 1 : 0;
    return from_ends(false, low, high);
}

static interval interval_calculate(set_space *space, bool fractions, expr_tag tag, interval a, interval b) {
    if (tag == EXPR_MULTIPLY || tag == EXPR_DIVIDE) {
        return product(space, fractions, tag, a, b);
    }
    if (tag == EXPR_REMAINDER) {
        return remainders(a, b);
    }
    end ends[] = {low_end(b), high_end(fractions, b)};
    bool crossed = tag == EXPR_SUBTRACT;
    return from_ends(fractions, end_calculate(space, fractions, tag, low_end(a), ends[crossed], -1),
                     end_calculate(space, fractions, tag, high_end(fractions, a), ends[!crossed], 1));
}

/* More than MOST_PAIRS if it is large. */
static size_t count_values(value_set set) {
    size_t count = 0;
    for (size_t i = 0; i < set.parts.count && count <= MOST_PAIRS; i++) {
        interval part = set.parts.items[i];
        uint64_t size = (uint64_t)part.to.value - (uint64_t)part.from.value;
        bool few = cut_is_finite(part.from) && cut_is_finite(part.to) && size <= MOST_PAIRS;
        count += set.fractions ? 1 : few ? (size_t)size : MOST_PAIRS + 1;
    }
    return count;
}

/* A set of few whole numbers, with a part for each. It is not tidy. */
static value_set one_by_one(set_space *space, value_set set) {
    value_set values = {0};
    for (size_t i = 0; i < set.parts.count; i++) {
        for (word value = set.parts.items[i].from.value; value < set.parts.items[i].to.value; value++) {
            set_add(space, &values, (interval){{value, CUT_BELOW}, cut_above(false, value)});
        }
    }
    return values;
}

static value_set hull_of(set_space *space, value_set set) {
    return set.parts.count > 1 ? set_of_interval(space, set.fractions, set_hull(set)) : set;
}

value_set set_calculate(set_space *space, expr_tag tag, value_set a, value_set b) {
    bool fractions = a.fractions;
    if (tag == EXPR_DIVIDE || tag == EXPR_REMAINDER) {
        b = set_without(space, b, set_between(space, fractions, 0, 0));
    }
    if (!fractions && (tag == EXPR_MULTIPLY || tag == EXPR_REMAINDER) &&
        count_values(a) * count_values(b) <= MOST_PAIRS && a.parts.count && b.parts.count) {
        a = one_by_one(space, a);
        b = one_by_one(space, b);
    } else if ((uint64_t)a.parts.count * b.parts.count > MOST_PAIRS) {
        a = hull_of(space, a);
        b = hull_of(space, b);
    }
    value_set out = {.fractions = fractions};
    for (size_t i = 0; i < a.parts.count; i++) {
        for (size_t j = 0; j < b.parts.count; j++) {
            set_add(space, &out, interval_calculate(space, fractions, tag, a.parts.items[i], b.parts.items[j]));
        }
    }
    set_tidy(space, &out);
    return out;
}

static end convert_end(set_space *space, expr_tag tag, end from, int way) {
    end to = {0};
    rounding rule = tag == EXPR_ROUND_DOWN ? ROUND_DOWN : tag == EXPR_ROUND_UP ? ROUND_UP : ROUND_NEAREST;
    value_status result = from.beyond               ? VALUE_TOO_LARGE
                          : tag == EXPR_TO_FRACTION ? fraction_make(space->store, from.value, 1, &to.value)
                                                    : fraction_round(space->store, from.value, rule, &to.value);
    space->memory.failed |= result == VALUE_NO_MEMORY;
    return result == VALUE_OK ? to : (end){0, way};
}

value_set set_rounded(set_space *space, expr_tag tag, value_set set) {
    value_set out = {.fractions = !set.fractions};
    for (size_t i = 0; i < set.parts.count; i++) {
        interval part = set.parts.items[i];
        set_add(space, &out,
                from_ends(out.fractions, convert_end(space, tag, low_end(part), -1),
                          convert_end(space, tag, high_end(set.fractions, part), 1)));
    }
    set_tidy(space, &out);
    return out;
}

value_set set_as_fractions(set_space *space, value_set set) {
    return set_rounded(space, EXPR_TO_FRACTION, count_values(set) <= MOST_PAIRS ? one_by_one(space, set) : set);
}

value_set set_of_sums(set_space *space, value_set each, value_set counts) {
    counts = set_within(space, counts, (interval){{0, CUT_BELOW}, everything.to});
    value_set sum = set_between(space, each.fractions, 0, 0);
    value_set sums = {.fractions = each.fractions};
    for (word terms = 0; terms <= MOST_TERMS && set_meets(space, counts, (interval){{terms, CUT_BELOW}, everything.to});
         terms++) {
        sum = terms ? set_calculate(space, EXPR_ADD, sum, each) : sum;
        if (set_has(space, counts, terms)) {
            set_add_all(space, &sums, sum);
        }
    }
    value_set many = set_within(space, counts, (interval){{MOST_TERMS + 1, CUT_BELOW}, everything.to});
    many = each.fractions ? set_as_fractions(space, hull_of(space, many)) : many;
    if (many.parts.count && each.parts.count) {
        set_add(space, &sums, product(space, each.fractions, EXPR_MULTIPLY, set_hull(many), set_hull(each)));
    }
    set_tidy(space, &sums);
    return sums;
}
