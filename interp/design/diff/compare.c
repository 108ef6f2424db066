/* Sets the odds under two rulesets side by side. Outcomes and inputs are matched by name. */
#include "interp/design/diff/diff.h"

#include <math.h>
#include <string.h>

const char *diff_text(difference *out, const char *text) {
    const char *copy = arena_string(&out->memory, text);
    return copy ? copy : "";
}

/* The interval of a simulated change is Newcombe's: the two margins are added as the sides of a right-angled triangle.
 * Among many outcomes one will stray by chance, so each must be rarer than 5% over their number (Bonferroni). */
static void estimate_change(figure_shift *made, bool simulated, size_t tested) {
    const double deviations = 1.96; /* In half of a 95% interval. */
    const estimate *before = &made->side[BEFORE];
    const estimate *after = &made->side[AFTER];
    double change = after->decimal - before->decimal;
    made->change = (estimate){NULL, change, after->low - before->high, after->high - before->low};
    made->moved = made->change.low > 0 || made->change.high < 0;
    if (simulated) {
        double down = hypot(after->decimal - after->low, before->high - before->decimal);
        double up = hypot(after->high - after->decimal, before->decimal - before->low);
        made->change = (estimate){NULL, change, change - down, change + up};
        made->moved =
            change != 0 && erfc(fabs(change) / (change > 0 ? down : up) * deviations / sqrt(2)) * (double)tested < 0.05;
    }
}

static void find_change(difference *out, figure_shift *made, bool simulated, size_t tested) {
    if (!made->side[BEFORE].exact || !made->side[AFTER].exact || out->memory.failed) {
        estimate_change(made, simulated, tested);
        return;
    }
    mpq_t values[SIDES];
    for (diff_side side = BEFORE; side < SIDES; side++) {
        mpq_init(values[side]);
        mpq_set_str(values[side], made->side[side].exact, 10);
    }
    mpq_sub(values[AFTER], values[AFTER], values[BEFORE]);
    made->change = exact_estimate(&out->memory, values[AFTER]);
    made->moved = mpq_sgn(values[AFTER]) != 0;
    mpq_clear(values[BEFORE]);
    mpq_clear(values[AFTER]);
}

typedef struct {
    const char *name, *label;
    word order;
    double number; /* NaN for "never ends", which lies on neither side of any number. */
    const exact *chance[SIDES];
} paired_outcome;

typedef struct {
    interner names;
    LIST(paired_outcome) pairs;
    buffer key;
} pairing;

static bool pair_outcome(pairing *p, diff_side side, paired_outcome seen, const exact *chance) {
    bool added;
    int32_t place = intern(&p->names, buffer_text(&p->key), p->key.length, &added);
    p->key.length = 0;
    if (p->key.failed || place == NOT_INTERNED || (added && !LIST_PUSH(&p->pairs, seen))) {
        return false;
    }
    p->pairs.items[place].chance[side] = chance;
    return true;
}

/* The other rules may write the same parts in another order, so they are put in the order of `like`. */
static void put_key(buffer *key, const case_table *table, const case_column *column, const case_table *like) {
    bool same_parts = table->parts.count && table->parts.count == like->parts.count;
    for (size_t i = 0; same_parts && i < like->parts.count; i++) {
        same_parts = find_part(table, like->parts.items[i]->name) != NULL;
    }
    buffer_put(key, same_parts ? "" : column->name);
    for (size_t i = 0; same_parts && i < like->parts.count; i++) {
        const case_table *part = find_part(table, like->parts.items[i]->name);
        for (size_t place = 0; place < table->parts.count; place++) {
            buffer_put(key, table->parts.items[place] == part ? part->columns.items[column->parts[place]].name : "");
        }
        buffer_add(key, "", 1);
    }
}

static bool pair_case(pairing *p, diff_side side, const case_table *const tables[SIDES], size_t index) {
    const case_table *table = tables[side];
    const case_odds *odds = &table->cases.items[index];
    bool by_value = table->type.tag != TYPE_TEXT && table->type.tag != TYPE_FRACTION;
    for (size_t i = 0; i < odds->count; i++) {
        const case_outcome *outcome = &outcomes_of(table, index)[i];
        const case_column *column = &table->columns.items[outcome->column];
        word order = by_value ? column->value : (word)outcome->column;
        put_key(&p->key, table, column, tables[AFTER]);
        if (!pair_outcome(p, side, (paired_outcome){column->name, column->label, order, column->number, {0}},
                          &outcome->chance)) {
            return false;
        }
    }
    buffer_put(&p->key, odds->has_never_ends ? "\nnever ends" : "");
    return !odds->has_never_ends ||
           pair_outcome(p, side, (paired_outcome){"never ends", "Never ends", INT64_MAX, NAN, {0}}, &odds->never_ends);
}

static figure_shift shift_of_pair(difference *out, const case_table *const tables[SIDES], const size_t index[SIDES],
                                  const paired_outcome *pair) {
    figure_shift made = {0};
    mpq_t listed;
    mpq_init(listed);
    for (diff_side side = BEFORE; side < SIDES; side++) {
        mpq_set_ui(listed, 0, 1);
        if (pair->chance[side]) {
            cases_fraction(tables[side], *pair->chance[side], listed);
        }
        bool endless = isnan(pair->number);
        made.side[side] = chance_estimate(&out->memory, tables[side], index[side], listed,
                                          endless ? HUGE_VAL : pair->number, endless ? -HUGE_VAL : pair->number);
    }
    mpq_clear(listed);
    return made;
}

static int largest_outcome_first(const void *first, const void *second) {
    const outcome_shift *a = first;
    const outcome_shift *b = second;
    double apart = fabs(a->chance.change.decimal) - fabs(b->chance.change.decimal);
    if (apart != 0) {
        return apart > 0 ? -1 : 1;
    }
    return a->order != b->order ? ORDER_OF(a->order, b->order) : strcmp(a->name, b->name);
}

bool diff_add(difference *out, comparison made) {
    made.name = diff_text(out, made.name);
    made.label = diff_text(out, made.label);
    made.place = out->comparisons.count;
    return LIST_PUSH(&out->comparisons, made) && !out->memory.failed;
}

static void compare_means(difference *out, comparison *made, const case_table *const tables[SIDES],
                          const size_t index[SIDES], size_t tested) {
    made->has_mean = true;
    for (diff_side side = BEFORE; side < SIDES; side++) {
        const case_odds *odds = &tables[side]->cases.items[index[side]];
        made->has_mean &= odds->has_mean;
        made->within += odds->has_left_over ? odds->left_over.decimal : 0;
        made->mean.side[side] = odds->has_mean ? mean_estimate(&out->memory, tables[side], index[side]) : (estimate){0};
    }
    if (made->has_mean) {
        find_change(out, &made->mean, made->trials, tested);
        made->differs |= made->mean.moved;
    }
}

/* The shift is the total variation distance: half the sum of the changes, whatever their signs.
 * `tables_compared` counts the whole answer and each of its parts. */
static bool compare_tables(difference *out, comparison *made, const case_table *const tables[SIDES],
                           const size_t index[SIDES], size_t tables_compared) {
    size_t tested = tables_compared * (1 + cases_are_numeric(tables[AFTER])); /* The outcomes, and the mean. */
    pairing p = {0};
    made->trials = tables[AFTER]->cases.items[index[AFTER]].trials;
    bool done = pair_case(&p, AFTER, tables, index[AFTER]) && pair_case(&p, BEFORE, tables, index[BEFORE]) &&
                (made->outcomes.items = arena_array(&out->memory, p.pairs.count + 1, sizeof(outcome_shift)));
    for (size_t i = 0; done && i < p.pairs.count; i++) {
        const paired_outcome *pair = &p.pairs.items[i];
        outcome_shift shifted = {diff_text(out, pair->name), diff_text(out, pair->label),
                                 shift_of_pair(out, tables, index, pair), pair->order};
        find_change(out, &shifted.chance, made->trials, tested * (p.pairs.count > 2 ? p.pairs.count : 1));
        made->outcomes.items[made->outcomes.count++] = shifted;
        made->shift += fabs(shifted.chance.change.decimal) / 2;
        made->differs |= shifted.chance.moved;
    }
    intern_free(&p.names);
    LIST_FREE(&p.pairs);
    buffer_free(&p.key);
    if (done) {
        qsort(made->outcomes.items, made->outcomes.count, sizeof *made->outcomes.items, largest_outcome_first);
        compare_means(out, made, tables, index, tested);
    }
    return done && !out->memory.failed;
}

bool diff_compare(difference *out, comparison made, case_table *const tables[SIDES], const size_t index[SIDES]) {
    size_t count = 1 + tables[AFTER]->parts.count;
    bool done = compare_tables(out, &made, (const case_table *[]){tables[BEFORE], tables[AFTER]}, index, count);
    for (size_t i = 0; done && i < tables[AFTER]->parts.count; i++) {
        const case_table *after = tables[AFTER]->parts.items[i];
        const case_table *before = find_part(tables[BEFORE], after->name);
        comparison part = {.name = diff_text(out, after->name), .label = diff_text(out, after->label)};
        done = !before || (compare_tables(out, &part, (const case_table *[]){before, after}, index, count) &&
                           ARENA_PUSH(&out->memory, &made.parts, part));
        made.differs |= part.differs;
    }
    made.name = tables[AFTER]->name;
    made.label = tables[AFTER]->label;
    made.ranking = made.shift;
    return done && diff_add(out, made);
}

/* False if the other rules do not have that value, as when a scale has gained one and `all` was asked for. */
static bool add_position(const case_table *other, const case_input *axis, size_t index, size_t *other_index) {
    size_t position = input_position(axis, index);
    for (size_t i = 0; i < other->inputs.count; i++) {
        const case_input *same = &other->inputs.items[i];
        if (!same_name(axis->name, same->name)) {
            continue;
        }
        for (size_t tried = 0; tried < same->values.count; tried++) {
            size_t at = (position + tried) % same->values.count;
            if (!strcmp(same->values.items[at].name, axis->values.items[position].name)) {
                *other_index += at * same->stride;
                return true;
            }
        }
        return false;
    }
    return true;
}

static bool compare_case(difference *out, case_table *const tables[SIDES], diff_side fuller, size_t at) {
    const case_table *table = tables[fuller];
    comparison made = {.chosen = table->inputs.count ? INPUTS_GIVEN : INPUTS_NONE};
    size_t index[SIDES] = {0};
    index[fuller] = at;
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        setting given = {diff_text(out, axis->name), diff_text(out, input_in_case(axis, at).name)};
        if (!add_position(tables[!fuller], axis, at, &index[!fuller])) {
            return true;
        }
        if (!ARENA_PUSH(&out->memory, &made.inputs, given)) {
            return false;
        }
    }
    return diff_compare(out, made, tables, index);
}

status diff_sweeps(sweep *const cases[SIDES], const solving *how, difference *out) {
    case_table *tables[SIDES] = {0};
    diff_side fuller = cases[BEFORE]->inputs.count > cases[AFTER]->inputs.count ? BEFORE : AFTER;
    status ended = solve_whole(cases[BEFORE], *how, &tables[BEFORE]);
    if (ended == STATUS_DONE) {
        ended = solve_whole(cases[AFTER], *how, &tables[AFTER]);
    }
    for (size_t i = 0; ended == STATUS_DONE && i < tables[fuller]->cases.count; i++) {
        ended = compare_case(out, tables, fuller, i) ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    cases_free(tables[BEFORE]);
    cases_free(tables[AFTER]);
    return ended;
}

/* Shifts that differ only by rounding are equal, so that such cases stay in the order of the sweep. */
static int largest_comparison_first(const void *first, const void *second) {
    const double grain = 1e12;
    const comparison *a = first;
    const comparison *b = second;
    if (round(a->ranking * grain) != round(b->ranking * grain)) {
        return a->ranking > b->ranking ? -1 : 1;
    }
    return ORDER_OF(a->place, b->place);
}

void diff_finish(difference *found) {
    if (found->comparisons.count) {
        qsort(found->comparisons.items, found->comparisons.count, sizeof(comparison), largest_comparison_first);
    }
}

void diff_free(difference *found) {
    if (found) {
        LIST_FREE(&found->comparisons);
        arena_free(&found->memory);
        free(found);
    }
}
