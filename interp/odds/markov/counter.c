#include "interp/odds/markov/counter.h"

#include "interp/odds/flow/overlay.h"
#include "interp/odds/tails/tail.h"

#include <string.h>

enum { MOST_PROBES = 8 };

scratch *state_open(odds_engine *engine, const word *state, size_t width) {
    size_t cells = 0;
    const word *pairs = overlay_pairs(engine, state[STATE_OVERLAY], &cells);
    scratch *open = spend(engine, 2 + cells) ? borrow(engine, width + 2 * cells) : NULL;
    if (open) {
        open->words.count = width + 2 * cells;
        for (size_t i = 0; i < open->words.count; i++) {
            open->words.items[i] = i < width ? state[i] : pairs[i - width];
        }
    }
    return open;
}

void state_close(odds_engine *engine, const scratch *open, word *state, size_t width) {
    memcpy(state, open->words.items, width * sizeof *state);
    state[STATE_OVERLAY] = overlay_of(engine, open->words.items + width, (open->words.count - width) / 2);
}

/* The first position of an open state that holds a value, the one after `at`, and the place that it is. */
static size_t first_value(const word *open, size_t width) {
    size_t at = STATE_REGISTERS + (open[STATE_WHERE] == WHERE_TAIL_CALL);
    return at + (at == width);
}

static size_t next_value(size_t at, size_t width) {
    return at + 1 + (at + 1 >= width);
}

static word place_in(const word *open, size_t at, size_t width) {
    return at < width ? (word)at : ~open[at - 1];
}

static word *value_at(const scratch *open, size_t width, word place) {
    word *words = open->words.items;
    for (size_t at = first_value(words, width); at < open->words.count; at = next_value(at, width)) {
        if (place_in(words, at, width) == place) {
            return &words[at];
        }
    }
    return NULL;
}

static size_t counter_at(const counter *counters, size_t count, word place) {
    size_t number = 0;
    while (number < count && counters[number].place != place) {
        number++;
    }
    return number;
}

static word capped(const counter *count, word value) {
    word end = tail_end(value);
    if (!is_tail(value) &&
        (!is_known(value) || ((!count->rises || end <= count->high) && (!count->falls || end >= count->low)))) {
        return value;
    }
    if (!count->falls && !is_at_most(value) && end >= count->low) {
        return tail_at_least(end > count->high ? count->high + 1 : end);
    }
    if (!count->rises && !is_at_least(value) && end <= count->high) {
        return tail_at_most(end < count->low ? count->low - 1 : end);
    }
    return ANY_NUMBER;
}

/* Gives `tail` as variable `number`, to which the variables of loops around this one are still added. */
static word as_variable(chain *loop, word tail, word value, size_t number, word *reward) {
    odds_engine *engine = loop->engine;
    linear_form outer = form_of(engine, value, false);
    linear_form own = form_take(&outer, loop->first_variable, loop->first_variable + MOST_COUNTERS - 1);
    reward[number] = tail_with_form(engine, ANY_NUMBER, &own);
    linear_form says = form_sum(engine, form_of_variable(engine, loop->first_variable + (word)number), &outer);
    return tail_with_form(engine, tail, &says);
}

static bool has_variable(chain *loop, word value) {
    linear_form says = form_of(loop->engine, is_tail(value) ? value : ANY_NUMBER, false);
    return form_take(&says, loop->first_variable, loop->first_variable + MOST_COUNTERS - 1).count > 0;
}

const word *counters_cap(chain *loop, word *state, size_t width) {
    odds_engine *engine = loop->engine;
    bool leaves = state[STATE_WHERE] != loop->rule->where;
    word *reward = engine->aim == AIM_MOMENTS ? arena_array(&loop->memory, MOST_COUNTERS, sizeof *reward) : NULL;
    scratch *open = (reward || !leaves) ? state_open(engine, state, width) : NULL;
    if (!allocated(engine, reward || engine->aim != AIM_MOMENTS) || !open) {
        return NULL;
    }
    for (size_t i = 0; reward && i < MOST_COUNTERS; i++) {
        reward[i] = WORD_UNKNOWN;
        charge(loop->engine, &loop->bytes, sizeof *reward);
    }
    word *words = open->words.items;
    size_t results = 0;
    for (size_t at = first_value(words, width); at < open->words.count; at = next_value(at, width)) {
        word value = words[at];
        size_t number = counter_at(loop->counters, loop->counter_count, place_in(words, at, width));
        if (!leaves && number < loop->counter_count) {
            word tail = capped(&loop->counters[number], value);
            words[at] = reward && is_tail(tail) ? as_variable(loop, tail, value, number, reward) : tail;
            engine->tails_in_cells = engine->tails_in_cells || (at >= width && is_tail(tail));
        } else if (reward && has_variable(loop, value)) {
            words[at] = leaves && results < MOST_COUNTERS ? as_variable(loop, value, value, results++, reward)
                                                          : value - tail_form(value);
        }
    }
    state_close(engine, open, state, width);
    give_back(engine, open);
    return reward;
}

typedef struct {
    interner places;
    LIST(counter) ranges;
} candidates;

static bool may_count(const odds_engine *engine, word place) {
    const slot *about = place < 0 ? slot_of_cell(engine, (size_t)~place) : NULL;
    return !about || (about->role == SLOT_FIELD && about->field->type.tag == TYPE_NUMBER);
}

/* Finds each place's range, and whether the later half of the passes has still been widening it. */
static bool find_ranges(chain *loop, size_t halfway, candidates *found) {
    odds_engine *engine = loop->engine;
    for (size_t state = 0; state < tally_count(loop->states) && engine_ok(engine); state++) {
        size_t width = tally_width(loop->states, state);
        scratch *open = chain_goes_on(loop, state) ? state_open(engine, tally_row(loop->states, state), width) : NULL;
        const word *words = open ? open->words.items : NULL;
        for (size_t at = open ? first_value(words, width) : 0; open && at < open->words.count;
             at = next_value(at, width)) {
            word place = place_in(words, at, width);
            word value = tail_end(words[at]);
            bool added = false;
            int32_t number = intern(&found->places, &place, sizeof place, &added);
            counter fresh = {place, LARGEST_NUMBER, -LARGEST_NUMBER, false, false};
            if (!allocated(engine, number != NOT_INTERNED && (!added || LIST_PUSH(&found->ranges, fresh)))) {
                return false;
            }
            counter *range = &found->ranges.items[number];
            if (is_known(value) && !is_unbounded(words[at]) && spend(engine, 2)) {
                range->rises = range->rises || (value > range->high && state >= halfway);
                range->falls = range->falls || (value < range->low && state >= halfway);
                range->high = value > range->high ? value : range->high;
                range->low = value < range->low ? value : range->low;
            }
        }
        give_back(engine, open);
    }
    return engine_ok(engine);
}

/* Whether some state holds the variable at this place, and has done more than keep it. */
static bool moves_variable(chain *loop, const tally *next, word place, const linear_form *was) {
    odds_engine *engine = loop->engine;
    bool moves = false;
    for (size_t i = 0; i < tally_count(next) && !moves; i++) {
        scratch *open = state_open(engine, tally_row(next, i), tally_width(next, i));
        const word *value = open ? value_at(open, tally_width(next, i), place) : NULL;
        if (value && is_tail(*value) && open->words.items[STATE_WHERE] == loop->rule->where) {
            linear_form says = form_of(engine, *value, false);
            moves = tail_with_form(engine, *value, was) != *value &&
                    form_take(&says, was->terms[0].variable, was->terms[0].variable).count > 0;
        }
        give_back(engine, open);
    }
    return moves;
}

typedef enum { PROBE_KEPT, PROBE_MOVED, PROBE_DECIDES } probe_result;

static double weight_missing(odds_engine *engine, tally *next) {
    scratch *rest = borrow(engine, 0);
    if (!rest) {
        return 0;
    }
    tally_missing(engine, next, &rest->share);
    double missing = weight_at_least(engine, &rest->share);
    give_back(engine, rest);
    return missing;
}

/* Makes a pass with a tail at the place. If that cuts off more than the value itself does, the loop acts on it. */
static probe_result probe(chain *loop, size_t state, const counter *range) {
    odds_engine *engine = loop->engine;
    size_t width = tally_width(loop->states, state);
    scratch *open = state_open(engine, tally_row(loop->states, state), width);
    word *value = open ? value_at(open, width, range->place) : NULL;
    tally *plain =
        value && (is_known(*value) || is_tail(*value)) ? chain_pass(loop, open->words.items, width, 0) : NULL;
    probe_result found = PROBE_KEPT;
    if (plain) {
        cut_kind cut = engine->cut;
        bool probing = engine->probing;
        bool tails_in_cells = engine->tails_in_cells;
        linear_form variable = form_of_variable(engine, loop->first_variable);
        word tail = range->falls ? tail_at_most(tail_end(*value)) : tail_at_least(tail_end(*value));
        *value = tail_with_form(engine, range->rises && range->falls ? ANY_NUMBER : tail, &variable);
        engine->probing = true;
        engine->tails_in_cells = tails_in_cells || range->place < 0;
        state_close(engine, open, open->words.items, width);
        tally *next = chain_pass(loop, open->words.items, width, 0);
        engine->cut = cut;
        engine->probing = probing;
        engine->tails_in_cells = tails_in_cells;
        found = !next || weight_missing(engine, next) > 2 * weight_missing(engine, plain) ? PROBE_DECIDES
                : moves_variable(loop, next, range->place, &variable)                     ? PROBE_MOVED
                                                                                          : PROBE_KEPT;
        tally_return(engine, plain);
        tally_return(engine, next);
    }
    give_back(engine, open);
    return found;
}

static bool only_counts(chain *loop, const counter *range, const size_t *probes, size_t count) {
    probe_result worst = PROBE_KEPT;
    for (size_t i = 0; i < count && worst != PROBE_DECIDES; i++) {
        probe_result found = probe(loop, probes[i], range);
        worst = found > worst ? found : worst;
    }
    return worst == PROBE_MOVED;
}

/* Along the path that first led to `last`, finds states that are the same but for counts, and marks those counts. */
static void find_repeats(chain *loop, size_t last, const counter *counts, size_t count, bool *repeats) {
    odds_engine *engine = loop->engine;
    interner shapes = {0};
    LIST(word) values = {0}; /* By shape, its counts when first met. */
    for (int32_t state = (int32_t)last; state != NO_STATE; state = loop->found_from.items[state]) {
        size_t width = tally_width(loop->states, (size_t)state);
        scratch *open = state_open(engine, tally_row(loop->states, (size_t)state), width);
        if (!open || !allocated(engine, LIST_RESERVE(&values, (intern_count(&shapes) + 1) * count))) {
            break;
        }
        word *own = values.items + intern_count(&shapes) * count;
        open->words.items[STATE_OVERLAY] = 0;
        for (size_t i = 0; i < count; i++) {
            word *value = value_at(open, width, counts[i].place);
            own[i] = value ? *value : 0;
            *(value ? value : open->words.items + STATE_OVERLAY) = 0;
        }
        int32_t shape = intern(&shapes, open->words.items, open->words.count * sizeof(word), NULL);
        for (size_t i = 0; allocated(engine, shape != NOT_INTERNED) && i < count; i++) {
            repeats[i] = repeats[i] || values.items[(size_t)shape * count + i] != own[i];
        }
        give_back(engine, open);
    }
    intern_free(&shapes);
    LIST_FREE(&values);
}

/* A few of the states before `end` that go round again: the last, and others from a little way back. */
static size_t choose_probes(const chain *loop, size_t newest, size_t *probes) {
    size_t count = 0;
    size_t end = tally_count(loop->states);
    size_t stride = 1 + (end - newest) / MOST_PROBES;
    for (size_t state = end; state-- > 0 && count < MOST_PROBES;) {
        if (chain_goes_on(loop, state) && (count == 0 || probes[count - 1] - state >= stride)) {
            probes[count++] = state;
        }
    }
    return count;
}

bool counters_find(chain *loop, size_t halfway, size_t newest) {
    odds_engine *engine = loop->engine;
    size_t probes[MOST_PROBES];
    size_t probe_count = choose_probes(loop, newest, probes);
    counter counts[MOST_COUNTERS];
    size_t count = loop->counter_count;
    memcpy(counts, loop->counters, count * sizeof *counts);
    if (!loop->first_variable) {
        loop->first_variable = ++engine->variables * MOST_COUNTERS;
    }
    candidates found = {0};
    find_ranges(loop, halfway, &found);
    for (size_t i = 0; i < found.ranges.count && count < MOST_COUNTERS && engine_ok(engine); i++) {
        const counter *range = &found.ranges.items[i];
        if ((range->rises || range->falls) && may_count(engine, range->place) &&
            counter_at(counts, count, range->place) == count && only_counts(loop, range, probes, probe_count)) {
            counts[count++] = *range;
        }
    }
    bool repeats[MOST_COUNTERS] = {0};
    for (size_t i = 0; i < probe_count && count > loop->counter_count; i++) {
        find_repeats(loop, probes[i], counts, count, repeats);
    }
    for (size_t i = loop->counter_count; i < count; i++) {
        if (repeats[i]) {
            loop->counters[loop->counter_count++] = counts[i];
            engine->has_tails = engine->counts_passes = true;
        }
    }
    intern_free(&found.places);
    LIST_FREE(&found.ranges);
    return engine_ok(engine);
}
