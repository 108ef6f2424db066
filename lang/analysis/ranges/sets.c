#include "lang/analysis/ranges/sets.h"
#include "lang/base/fraction.h"

#include <string.h>

enum { MOST_PARTS_WRITTEN = 8 };

int cut_compare(const set_space *space, bool fractions, cut a, cut b) {
    if (cut_is_finite(a) && cut_is_finite(b) && a.value != b.value) {
        return fractions ? fraction_compare(space->store, a.value, b.value) : a.value < b.value ? -1 : 1;
    }
    return (int)a.side - (int)b.side;
}

cut cut_above(bool fractions, word value) {
    return fractions                ? (cut){value, CUT_ABOVE}
           : value < LARGEST_NUMBER ? (cut){value + 1, CUT_BELOW}
                                    : (cut){0, CUT_HIGHEST};
}

word last_value(bool fractions, interval part) {
    return fractions ? part.to.value : part.to.value - 1;
}

key_range interval_as_range(bool fractions, interval part) {
    key_range range = {.no_low = !cut_is_finite(part.from), .no_high = !cut_is_finite(part.to)};
    range.low = !range.no_low ? part.from.value : fractions ? 0 : -LARGEST_NUMBER;
    range.high = !range.no_high ? last_value(fractions, part) : fractions ? 0 : LARGEST_NUMBER;
    range.low_open = part.from.side == CUT_ABOVE;
    range.high_open = fractions && part.to.side == CUT_BELOW;
    return range;
}

/* qsort cannot be handed the store that fractions are compared through. */
static void merge_sort(const set_space *space, bool fractions, interval *parts, interval *spare, size_t count) {
    size_t half = count / 2;
    if (!half) {
        return;
    }
    merge_sort(space, fractions, parts, spare, half);
    merge_sort(space, fractions, parts + half, spare, count - half);
    if (cut_compare(space, fractions, parts[half - 1].from, parts[half].from) <= 0) {
        return;
    }
    memcpy(spare, parts, half * sizeof *parts);
    for (size_t left = 0, right = half, at = 0; left < half; at++) {
        bool takes_right = right < count && cut_compare(space, fractions, parts[right].from, spare[left].from) < 0;
        parts[at] = takes_right ? parts[right++] : spare[left++];
    }
}

void sort_intervals(set_space *space, value_set *set) {
    interval *spare = set->parts.count > 1 ? arena_array(&space->memory, set->parts.count / 2, sizeof *spare) : NULL;
    if (spare) {
        merge_sort(space, set->fractions, set->parts.items, spare, set->parts.count);
    }
}

void set_add(set_space *space, value_set *set, interval part) {
    space->work++;
    if (cut_compare(space, set->fractions, part.from, part.to) >= 0) {
        return;
    }
    if (set->parts.items) {
        (void)ARENA_PUSH(&space->memory, &set->parts, part);
    } else {
        /* Most sets have one part. */
        set->parts.items = arena_copy(&space->memory, &part, sizeof part);
        set->parts.count = set->parts.capacity = set->parts.items != NULL;
    }
}

void set_add_all(set_space *space, value_set *set, value_set other) {
    for (size_t i = 0; i < other.parts.count; i++) {
        set_add(space, set, other.parts.items[i]);
    }
}

void set_tidy(set_space *space, value_set *set) {
    sort_intervals(space, set);
    interval *parts = set->parts.items;
    size_t kept = 0;
    for (size_t i = 0; i < set->parts.count; i++) {
        if (!kept || cut_compare(space, set->fractions, parts[i].from, parts[kept - 1].to) > 0) {
            parts[kept++] = parts[i];
        } else if (cut_compare(space, set->fractions, parts[i].to, parts[kept - 1].to) > 0) {
            parts[kept - 1].to = parts[i].to;
        }
    }
    set->parts.count = kept;
}

value_set set_of_interval(set_space *space, bool fractions, interval part) {
    value_set set = {.fractions = fractions};
    set_add(space, &set, part);
    return set;
}

value_set set_between(set_space *space, bool fractions, word low, word high) {
    return set_of_interval(space, fractions, (interval){{low, CUT_BELOW}, cut_above(fractions, high)});
}

value_set set_of_type(set_space *space, model_type type) {
    bool fractions = type.tag == TYPE_FRACTION;
    if (type.ranged) {
        return set_between(space, fractions, type.low, type.high);
    }
    if (type.tag == TYPE_FLAG || type.scale) {
        return set_between(space, false, 0, type.scale ? (word)type.scale->values.count - 1 : 1);
    }
    return set_of_interval(space, fractions, (interval){{0, CUT_LOWEST}, {0, CUT_HIGHEST}});
}

value_set set_union(set_space *space, value_set a, value_set b) {
    if (!a.parts.count || !b.parts.count || a.parts.items == b.parts.items) {
        return a.parts.count ? a : b;
    }
    value_set both = {.fractions = a.fractions};
    set_add_all(space, &both, a);
    set_add_all(space, &both, b);
    set_tidy(space, &both);
    return both;
}

/* The first part that ends beyond `at`. */
static size_t part_reaching(const set_space *space, value_set set, cut at) {
    size_t low = 0;
    for (size_t high = set.parts.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cut_compare(space, set.fractions, set.parts.items[middle].to, at) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void add_within(set_space *space, value_set *out, value_set set, interval within) {
    for (size_t i = part_reaching(space, set, within.from); i < set.parts.count; i++) {
        interval part = set.parts.items[i];
        if (cut_compare(space, set.fractions, part.from, within.to) >= 0) {
            return;
        }
        part.from = cut_compare(space, set.fractions, part.from, within.from) < 0 ? within.from : part.from;
        part.to = cut_compare(space, set.fractions, part.to, within.to) > 0 ? within.to : part.to;
        set_add(space, out, part);
    }
}

value_set set_within(set_space *space, value_set set, interval part) {
    value_set out = {.fractions = set.fractions};
    add_within(space, &out, set, part);
    return out;
}

value_set set_common(set_space *space, value_set a, value_set b) {
    value_set out = {.fractions = a.fractions};
    for (size_t i = 0; i < b.parts.count; i++) {
        add_within(space, &out, a, b.parts.items[i]);
    }
    return out;
}

value_set set_without(set_space *space, value_set a, value_set b) {
    value_set out = {.fractions = a.fractions};
    cut from = {0, CUT_LOWEST};
    for (size_t i = 0; i < b.parts.count; i++) {
        add_within(space, &out, a, (interval){from, b.parts.items[i].from});
        from = b.parts.items[i].to;
    }
    add_within(space, &out, a, (interval){from, {0, CUT_HIGHEST}});
    return out;
}

bool set_meets(const set_space *space, value_set set, interval part) {
    size_t at = part_reaching(space, set, part.from);
    return at < set.parts.count && cut_compare(space, set.fractions, set.parts.items[at].from, part.to) < 0;
}

bool set_has(const set_space *space, value_set set, word value) {
    return set_meets(space, set, (interval){{value, CUT_BELOW}, cut_above(set.fractions, value)});
}

interval set_hull(value_set set) {
    return (interval){set.parts.items[0].from, set.parts.items[set.parts.count - 1].to};
}

bool set_single(value_set set, word *out) {
    if (set.parts.count != 1) {
        return false;
    }
    interval part = set.parts.items[0];
    *out = part.from.value;
    return cut_is_finite(part.from) && cut_is_finite(part.to) && part.from.value == last_value(set.fractions, part);
}

const char *set_words(set_space *space, model_type type, value_set set) {
    buffer text = {0};
    for (size_t i = 0; i < set.parts.count && i < MOST_PARTS_WRITTEN; i++) {
        key_range range = interval_as_range(set.fractions, set.parts.items[i]);
        buffer_put(&text, i ? ", " : "");
        key_ranges_write(space->store, type, &range, 1, &text);
    }
    buffer_put(&text, set.parts.count > MOST_PARTS_WRITTEN ? " and more" : "");
    return buffer_keep(&text, space->an->memory);
}
