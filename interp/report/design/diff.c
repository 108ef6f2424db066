/* A difference as text. */
#include "interp/report/design/diff.h"

#include <math.h>
#include <string.h>

enum {
    MOST_COMPARISONS = 12,
    MOST_OUTCOMES = 20,
    MOST_ROWS_SHOWN = 200,
    PERCENT_COLUMNS = 8,
    WIDEST_KEY = 24,
    MOST_PLACES = 9
};

void put_settings(buffer *out, const setting_list *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        buffer_format(out, "%s%s=%s", i ? " " : "", inputs->items[i].name, inputs->items[i].value);
    }
}

const char *words_before_inputs(const char *label) {
    return *label && label[strlen(label) - 1] == '?' ? " With " : ", with ";
}

void put_comparison_title(buffer *out, const comparison *compared) {
    buffer_put(out, compared->label);
    if (compared->inputs.count || compared->chosen == INPUTS_LARGEST || compared->chosen == INPUTS_USUAL) {
        buffer_put(out, words_before_inputs(compared->label));
        buffer_put(out, compared->inputs.count ? "" : "its defaults");
    }
    put_settings(out, &compared->inputs);
}

bool shows_whole(const comparison *compared) {
    bool whole = !compared->parts.count || compared->differs;
    for (size_t i = 0; i < compared->parts.count; i++) {
        whole &= !compared->parts.items[i].differs;
    }
    return whole;
}

static int in_natural_order(const void *first, const void *second) {
    const outcome_shift *a = *(const outcome_shift *const *)first;
    const outcome_shift *b = *(const outcome_shift *const *)second;
    return a->order != b->order ? ORDER_OF(a->order, b->order) : ORDER_OF(a, b);
}

void order_outcomes(const comparison *compared, size_t count, const outcome_shift **out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = &compared->outcomes.items[i];
    }
    qsort(out, count, sizeof *out, in_natural_order);
}

void put_points(buffer *out, double shift) {
    long long tenths = llround(fabs(shift) * 1000);
    buffer_put(out, shift < 0 ? "-" : "+");
    if (tenths || shift == 0) {
        buffer_format(out, "%lld.%lld", tenths / 10, tenths % 10);
    } else {
        buffer_put(out, "<0.1");
    }
}

/* The bytes before a row's first bar, or 0 if it is not such a row. */
static size_t key_length(const char *row) {
    const char *bar = strstr(row, " | ");
    return bar && !strchr(row, '\n') && bar - row <= WIDEST_KEY ? (size_t)(bar - row) : 0;
}

static void write_changed_row(const changed_row *row, size_t key_columns, report *out) {
    int key = (int)key_length(row->text);
    for (const char *line = row->text; *line;) {
        int length = (int)strcspn(line, "\n");
        report_line(out, row->side == AFTER ? STYLE_GOOD : STYLE_ERROR, "  %c %-*.*s%.*s",
                    row->side == AFTER ? '+' : '-', key ? (int)key_columns : 0, key, line, length - key, line + key);
        line += length + (line[length] == '\n');
    }
}

static void write_changed_rows(const difference *found, report *out) {
    size_t shown = found->rows.count < MOST_ROWS_SHOWN ? found->rows.count : MOST_ROWS_SHOWN;
    for (size_t first = 0, end; first < shown; first = end) {
        const char *section = found->rows.items[first].section;
        size_t key_columns = 0;
        for (end = first; end < shown && !strcmp(found->rows.items[end].section, section); end++) {
            size_t key = key_length(found->rows.items[end].text);
            key_columns = key > key_columns ? key : key_columns;
        }
        report_line(out, STYLE_BOLD, "\n%s", section);
        for (size_t i = first; i < end; i++) {
            write_changed_row(&found->rows.items[i], key_columns, out);
        }
    }
    if (shown < found->rows.count) {
        buffer_format(&out->text, "  ... and %zu more rows, which --json lists.\n", found->rows.count - shown);
    }
}

typedef struct {
    size_t name, exact[SIDES];
} shift_columns;

static shift_columns columns_for(const comparison *compared, size_t shown) {
    shift_columns columns = {compared->has_mean ? strlen("mean") : 0, {0, 0}};
    for (size_t i = 0; i < shown; i++) {
        const outcome_shift *outcome = &compared->outcomes.items[i];
        columns.name = columns_to_fit(columns.name, outcome->name);
        for (diff_side side = BEFORE; side < SIDES; side++) {
            const char *fraction = outcome->chance.side[side].exact;
            columns.exact[side] = fraction ? columns_to_fit(columns.exact[side], fraction) : SIZE_MAX;
        }
    }
    if (columns.exact[BEFORE] > LONGEST_FRACTION_SHOWN || columns.exact[AFTER] > LONGEST_FRACTION_SHOWN) {
        columns.exact[BEFORE] = columns.exact[AFTER] = 0;
    }
    return columns;
}

static void write_outcome(const outcome_shift *outcome, shift_columns columns, bool simulated, buffer *scratch,
                          report *out) {
    char percent[PERCENT_BYTES];
    const figure_shift *chance = &outcome->chance;
    report_style(out, chance->moved ? STYLE_PLAIN : STYLE_DIM);
    report_text(out, "  ");
    report_left(out, outcome->name, columns.name);
    for (diff_side side = BEFORE; side < SIDES; side++) {
        report_right(out, columns.exact[side] ? chance->side[side].exact : "", columns.exact[side] + 3);
        report_right(out, percent_text(percent, chance->side[side].decimal, 1), PERCENT_COLUMNS);
    }
    scratch->length = 0;
    if (chance->moved || simulated) {
        put_points(scratch, chance->change.decimal);
        report_right(out, buffer_text(scratch), PERCENT_COLUMNS + 1);
    }
    if (simulated) {
        buffer_format(&out->text, "   %+.1f to %+.1f", chance->change.low * 100, chance->change.high * 100);
        buffer_put(&out->text, chance->moved ? "" : ", may be chance");
    }
    report_style(out, STYLE_PLAIN);
    report_end_line(out);
}

void put_mean_shift(buffer *line, const figure_shift *mean) {
    bool stays = mean->change.exact && !mean->moved;
    int places = mean->moved ? (int)fmin(fmax(3, ceil(-log10(fabs(mean->change.decimal)))), MOST_PLACES) : 3;
    buffer_put(line, stays ? "The mean stays at " : "The mean goes from ");
    put_fixed(line, mean->side[BEFORE].decimal, places);
    if (!stays) {
        buffer_put(line, " to ");
        put_fixed(line, mean->side[AFTER].decimal, places);
    }
    if (!mean->change.exact && isfinite(mean->change.low)) {
        buffer_put(line, ": a change of ");
        put_fixed(line, mean->change.low, places);
        buffer_put(line, " to ");
        put_fixed(line, mean->change.high, places);
    }
    buffer_put(line, stays || mean->moved ? "." : ", which may be chance.");
}

static bool strays(const figure_shift *figure) {
    return !figure->moved && (figure->change.low > 0 || figure->change.high < 0);
}

static void write_outcomes(const comparison *compared, buffer *scratch, report *out) {
    size_t shown = compared->outcomes.count < MOST_OUTCOMES ? compared->outcomes.count : MOST_OUTCOMES;
    shift_columns columns = columns_for(compared, shown);
    report_style(out, STYLE_DIM);
    report_right(out, "before", 2 + columns.name + 3 + columns.exact[BEFORE] + PERCENT_COLUMNS);
    report_right(out, "after", 3 + columns.exact[AFTER] + PERCENT_COLUMNS);
    report_right(out, "points", PERCENT_COLUMNS + 1);
    report_text(out, compared->trials ? "   95 times in 100" : "");
    report_style(out, STYLE_PLAIN);
    report_end_line(out);
    const outcome_shift *rising[MOST_OUTCOMES];
    order_outcomes(compared, shown, rising);
    bool some_stray = compared->has_mean && strays(&compared->mean);
    for (size_t i = 0; i < shown; i++) {
        some_stray |= strays(&rising[i]->chance);
        write_outcome(compared->has_mean ? rising[i] : &compared->outcomes.items[i], columns, compared->trials, scratch,
                      out);
    }
    if (shown < compared->outcomes.count) {
        buffer_format(&out->text, "  ... and %zu more that move no further.\n", compared->outcomes.count - shown);
    }
    if (compared->has_mean) {
        scratch->length = 0;
        put_mean_shift(scratch, &compared->mean);
        report_wrapped(out, buffer_text(scratch), 2);
    }
    if (compared->trials && some_stray) {
        report_wrapped(out, "Among so many figures, a range can miss 0 by luck. More trials would tell.", 2);
    }
}

static void write_parts(const comparison *compared, buffer *scratch, report *out) {
    for (const comparison *part = compared->parts.items; part && part < compared->parts.items + compared->parts.count;
         part++) {
        report_text(out, "  ");
        report_styled(out, STYLE_BOLD, part->label);
        report_line(out, STYLE_PLAIN, "%s",
                    part->differs  ? ""
                    : part->trials ? ": any difference may be chance"
                                   : ": no change");
        if (part->differs || part->trials) {
            write_outcomes(part, scratch, out);
        }
    }
    if (shows_whole(compared)) {
        buffer_put(&out->text, compared->parts.count ? "  Together\n" : "");
        write_outcomes(compared, scratch, out);
    }
}

static void put_search(buffer *out, const comparison *compared) {
    if (compared->tried_all) {
        buffer_put(out, " with any inputs");
    } else if (compared->chosen == INPUTS_LARGEST) {
        buffer_put(out, " in the ");
        put_grouped(out, compared->tried);
        buffer_put(out, " sets of inputs that were tried");
    }
}

static void put_finding(buffer *out, const comparison *compared, uint64_t seed) {
    bool searched = compared->chosen == INPUTS_LARGEST;
    if (compared->obstacle) {
        buffer_format(out, "Not compared: %s.%s", compared->obstacle,
                      compared->too_large ? " Try --trials 100000." : "");
    } else if (compared->trials) {
        buffer_put(out, "From ");
        put_grouped(out, compared->trials);
        buffer_format(out, " trials of each, with seed %llu. %s", (unsigned long long)seed,
                      compared->differs ? "The difference is too large to be chance."
                                        : "Any difference may be chance.");
    } else if (searched || !compared->differs) {
        buffer_put(out, compared->differs      ? "This is the largest shift"
                        : compared->within > 0 ? "No difference shows"
                                               : "The odds are the same");
        if (searched) {
            put_search(out, compared);
        }
        buffer_put(out, ".");
    }
    if (compared->within > 0) {
        buffer_put(out, out->length ? " Each change is known to within " : "Each change is known to within ");
        put_bound(out, compared->within, 1, true);
        buffer_put(out, ".");
    }
}

static void write_comparison(const comparison *compared, uint64_t seed, buffer *scratch, report *out) {
    scratch->length = 0;
    if (compared->obstacle || (compared->chosen == INPUTS_LARGEST && !compared->differs)) {
        buffer_put(scratch, compared->label);
    } else {
        put_comparison_title(scratch, compared);
    }
    report_end_line(out);
    report_style(out, STYLE_BOLD);
    report_wrapped(out, buffer_text(scratch), 0);
    report_style(out, STYLE_PLAIN);
    scratch->length = 0;
    put_finding(scratch, compared, seed);
    if (scratch->length) {
        report_wrapped(out, buffer_text(scratch), 2);
    }
    if (compared->differs || compared->trials || compared->chosen == INPUTS_GIVEN) {
        write_parts(compared, scratch, out);
    }
}

static void write_comparisons(const difference *found, buffer *scratch, report *out) {
    size_t shown = 0;
    size_t differing = 0;
    bool unsure = false;
    for (size_t i = 0; i < found->comparisons.count; i++) {
        const comparison *compared = &found->comparisons.items[i];
        unsure |= compared->trials || compared->within > 0;
        if (compared->chosen != INPUTS_GIVEN || (shown < MOST_COMPARISONS && compared->differs) ||
            found->comparisons.count == 1) {
            write_comparison(compared, found->seed, scratch, out);
            shown++;
        } else {
            differing += compared->differs;
        }
    }
    size_t same = found->comparisons.count - shown - differing;
    if (differing) {
        buffer_format(&out->text, "\n%zu more %s no further. --csv lists them all.", differing,
                      differing == 1 ? "case shifts" : "cases shift");
    }
    if (same) {
        buffer_format(&out->text, "\n%s in %s%zu %s%s.", unsure ? "No sure difference shows" : "The odds are the same",
                      shown ? "" : "all ", same, shown ? "other " : "", same == 1 ? "case" : "cases");
    }
    buffer_put(&out->text, differing || same ? "\n" : "");
}

static void write_difference(const difference *found, report *out) {
    buffer scratch = {0};
    for (diff_side side = BEFORE; side < SIDES; side++) {
        report_styled(out, STYLE_DIM, side == BEFORE ? "Before  " : "After   ");
        report_line(out, STYLE_PLAIN, "%s", found->titles[side]);
    }
    if (found->given) {
        report_styled(out, STYLE_DIM, "Given   ");
        report_line(out, STYLE_PLAIN, "%s", found->given);
    }
    write_changed_rows(found, out);
    if (!found->rows.count) {
        buffer_put(&out->text, "\nThe rules are the same.\n");
    } else if (!found->comparisons.count) {
        buffer_put(&out->text, "\nThis reaches no check or scenario that both rulesets have.\n");
    }
    write_comparisons(found, &scratch, out);
    buffer_free_scratch(&scratch, &out->text);
}

void report_difference(const difference *found, report *out) {
    (out->form == MUSTER_JSON  ? report_difference_json
     : out->form == MUSTER_CSV ? report_difference_csv
     : out->form == MUSTER_SVG ? draw_difference
                               : write_difference)(found, out);
}
