/* What tuning found, as text, JSON and CSV. */
#include "interp/report/design/diff.h"
#include "interp/report/json.h"
#include "interp/report/table.h"

#include <math.h>
#include <string.h>

enum { CHARTS_SHOWN = 3 };

static void put_rounded(buffer *out, const want *wanted, double figure) {
    char percent[PERCENT_BYTES];
    if (wanted->is_mean) {
        put_fixed(out, figure, 3);
    } else {
        buffer_put(out, percent_text(percent, figure, 1));
    }
}

/* "rout 11.1% (1/9), hold 25.0% (1/4)", or after a simulation "rout 11.2% (10.6% to 11.8%)" */
static void put_figures(buffer *out, const tuned *found, const estimate *figures) {
    for (size_t i = 0; i < found->want_count; i++) {
        const want *wanted = &found->wants[i];
        const char *fraction = figures[i].exact;
        buffer_format(out, "%s%s ", i ? ", " : "", wanted->typed);
        put_rounded(out, wanted, figures[i].decimal);
        if (fraction && strlen(fraction) <= LONGEST_FRACTION_SHOWN && strchr(fraction, '/')) {
            buffer_format(out, " (%s)", fraction);
        } else if (found->trials && isfinite(figures[i].low)) {
            buffer_put(out, " (");
            put_rounded(out, wanted, figures[i].low);
            buffer_put(out, " to ");
            put_rounded(out, wanted, figures[i].high);
            buffer_put(out, ")");
        } else if (!fraction && !found->trials) {
            buffer_put(out, " (to within ");
            put_bound(out, figures[i].high - figures[i].low, 1, true);
            buffer_put(out, ")");
        }
    }
}

static void put_amend(buffer *out, const tuned *found, const tuning *option) {
    size_t columns = 0;
    for (size_t i = 0; i < option->rows.count; i++) {
        columns = strlen(option->rows.items[i].key) > columns ? strlen(option->rows.items[i].key) : columns;
    }
    for (size_t i = 0; i < option->rows.count; i++) {
        if (!i) {
            buffer_format(out, "amend %s {\n", found->chart);
        }
        buffer_format(out, "  %-*s | %s\n", (int)columns, option->rows.items[i].key, option->rows.items[i].cells);
    }
    buffer_put(out, option->rows.count ? "}\n" : "");
}

static bool is_in_reach(const want *wanted) {
    return wanted->target.decimal >= wanted->least.low && wanted->target.decimal <= wanted->most.high;
}

static bool all_in_reach(const tuned *found) {
    bool in_reach = true;
    for (size_t i = 0; i < found->want_count; i++) {
        in_reach &= is_in_reach(&found->wants[i]);
    }
    return in_reach;
}

static void put_verdict(buffer *out, const tuned *found) {
    for (const want *wanted = found->wants; wanted < found->wants + found->want_count; wanted++) {
        if (!is_in_reach(wanted) && !found->without_mean) {
            bool too_high = wanted->target.decimal > wanted->most.decimal;
            put_rounded(out, wanted, wanted->target.decimal);
            buffer_format(out, " is out of reach: %s goes no %s than ", wanted->typed, too_high ? "higher" : "lower");
            put_rounded(out, wanted, too_high ? wanted->most.decimal : wanted->least.decimal);
            buffer_put(out, ". ");
        }
    }
    if (found->without_mean) {
        buffer_format(out, "The mean is not known in %zu of the cases, which are passed over. ", found->without_mean);
    }
    buffer_put(out, found->nearest[0].on_target          ? "It can be had exactly. "
                    : found->nearest[0].may_be_on_target ? "The first may be exactly what you want. "
                    : all_in_reach(found) && !found->without_mean && !found->trials ? "Nothing gives exactly that. "
                                                                                    : "");
    buffer_put(out, "The nearest of the ");
    put_grouped(out, found->tried);
    buffer_format(out, " %s that were tried:", found->chart ? "layouts" : "cases");
}

static void write_line(buffer *line, text_style style, report *out) {
    report_style(out, style);
    report_wrapped(out, buffer_text(line), 0);
    report_style(out, STYLE_PLAIN);
    line->length = 0;
}

static void write_cases_found(const tuned *found, buffer *line, report *out) {
    size_t columns = 0;
    for (size_t i = 0; i < found->nearest_count; i++) {
        columns = columns_to_fit(columns, found->nearest[i].inputs);
    }
    report_end_line(out);
    for (size_t i = 0; i < found->nearest_count; i++) {
        line->length = 0;
        put_figures(line, found, found->nearest[i].gives);
        report_text(out, "  ");
        report_left(out, found->nearest[i].inputs, columns + 3);
        report_line(out, STYLE_PLAIN, "%s", buffer_text(line));
    }
}

/* Each is ready to paste, with its odds in a comment. */
static void write_charts_found(const tuned *found, buffer *line, report *out) {
    size_t shown = found->nearest[0].on_target ? 1 : CHARTS_SHOWN;
    for (size_t i = 0; i < found->nearest_count && i < shown; i++) {
        line->length = 0;
        buffer_put(line, "\n# ");
        put_figures(line, found, found->nearest[i].gives);
        buffer_put(line, found->nearest[i].rows.count ? "\n" : ": the chart as it is\n");
        put_amend(line, found, &found->nearest[i]);
        report_text(out, buffer_text(line));
    }
}

static void write_heading(const tuned *found, buffer *line, report *out) {
    buffer_format(line, "%s%s%s", found->label, *found->circumstances ? words_before_inputs(found->label) : "",
                  found->circumstances);
    write_line(line, STYLE_BOLD, out);
    for (size_t i = 0; i < found->want_count; i++) {
        buffer_format(line, "%s%s ", i ? ", " : "Wanted: ", found->wants[i].typed);
        put_rounded(line, &found->wants[i], found->wants[i].target.decimal);
    }
    write_line(line, STYLE_PLAIN, out);
    if (found->trials) {
        buffer_put(line, "From ");
        put_grouped(line, found->trials);
        buffer_format(line, " trials of each, with seed %llu. Each range holds the true figure 95 times in 100.",
                      (unsigned long long)found->seed);
        write_line(line, STYLE_DIM, out);
    }
}

static void write_search(const tuned *found, buffer *line, report *out) {
    if (found->each.name) {
        report_end_line(out);
        buffer_format(line, "With %s=%s", found->each.name, found->each.value);
        write_line(line, STYLE_BOLD, out);
    }
    if (found->chart) {
        buffer_put(line, "Now:    ");
        put_figures(line, found, found->now);
        report_line(out, STYLE_PLAIN, "%s", buffer_text(line));
        line->length = 0;
    }
    report_end_line(out);
    put_verdict(line, found);
    write_line(line, STYLE_PLAIN, out);
    (found->chart ? write_charts_found : write_cases_found)(found, line, out);
    line->length = 0;
}

static void write_nearest_for_each(const tuned *first, report *out) {
    text_table table = {.keys = 1};
    table_left(&table, first->each.name);
    table_left(&table, "nearest");
    table_left(&table, "gives");
    for (const tuned *found = first; found; found = found->next) {
        table_text(&table, found->each.value);
        table_text(&table, found->nearest[0].inputs);
        buffer *cell = table_cell(&table);
        put_figures(cell, found, found->nearest[0].gives);
        buffer_put(cell, found->without_mean ? ", of those with a mean" : all_in_reach(found) ? "" : ", out of reach");
    }
    report_end_line(out);
    report_table(&table, out);
}

static void write_tuned(const tuned *first, buffer *line, report *out) {
    write_heading(first, line, out);
    if (first->each.name && !first->chart) {
        write_nearest_for_each(first, out);
        return;
    }
    for (const tuned *found = first; found; found = found->next) {
        write_search(found, line, out);
    }
}

static void json_figures(report *out, const char *key, const tuned *found, const estimate *figures) {
    json_open_array(out, key);
    for (size_t i = 0; i < found->want_count; i++) {
        json_open_object(out, NULL);
        json_text(out, "exact", figures[i].exact);
        json_decimal(out, "decimal", figures[i].decimal);
        json_bounds(out, figures[i]);
        json_close(out);
    }
    json_close(out);
}

static const char *change_text(buffer *line, const tuned *found, const tuning *option) {
    line->length = 0;
    put_amend(line, found, option);
    return found->chart ? buffer_text(line) : option->inputs;
}

static void json_search(const tuned *found, buffer *line, report *out) {
    json_whole(out, "tried", (long long)found->tried);
    if (found->without_mean) {
        json_whole(out, "without_mean", (long long)found->without_mean);
    }
    json_open_array(out, "wants");
    for (const want *wanted = found->wants; wanted < found->wants + found->want_count; wanted++) {
        json_open_object(out, NULL);
        json_text(out, "of", wanted->typed);
        json_text(out, "target", wanted->target.exact);
        json_text(out, "least", wanted->least.exact);
        json_text(out, "most", wanted->most.exact);
        json_flag(out, "in_reach", is_in_reach(wanted));
        json_close(out);
    }
    json_close(out);
    if (found->chart) {
        json_figures(out, "now", found, found->now);
    }
    json_open_rows(out, "nearest");
    for (const tuning *option = found->nearest; option < found->nearest + found->nearest_count; option++) {
        json_open_object(out, NULL);
        if (found->chart) {
            json_text(out, "amend", change_text(line, found, option));
        } else {
            json_settings(out, "inputs", &option->settings);
        }
        json_flag(out, "on_target", option->on_target);
        json_figures(out, "gives", found, option->gives);
        json_close(out);
    }
    json_close(out);
}

static void write_tuned_json(const tuned *first, buffer *line, report *out) {
    json_begin(out);
    json_text(out, "check", first->name);
    if (first->trials) {
        json_whole(out, "trials", (long long)first->trials);
        json_seed(out, first->seed);
    }
    if (first->each.name) {
        json_text(out, "each", first->each.name);
        json_open_rows(out, "searches");
        for (const tuned *found = first; found; found = found->next) {
            json_open_object(out, NULL);
            json_text(out, "value", found->each.value);
            json_search(found, line, out);
            json_close(out);
        }
    } else {
        json_search(first, line, out);
    }
    json_end(out);
}

static void put_csv_figures(const tuned *found, const tuning *option, bool with_bounds, buffer *line, buffer *out) {
    for (size_t i = 0; i < found->want_count; i++) {
        const char *cells[] = {found->each.value, change_text(line, found, option), found->wants[i].typed,
                               option->gives[i].exact ? option->gives[i].exact : ""};
        for (size_t cell = !found->each.name; cell + 1 < COUNT_OF(cells); cell++) {
            put_csv(out, cells[cell]);
            buffer_put(out, ",");
        }
        buffer_format(out, "%s,", cells[COUNT_OF(cells) - 1]);
        put_decimal(out, option->gives[i].decimal);
        if (with_bounds) {
            put_csv_bounds(out, option->gives[i]);
        }
        buffer_put(out, "\n");
    }
}

static void write_tuned_csv(const tuned *first, buffer *line, buffer *out) {
    const char *each = first->each.name;
    const char *varied = first->chart ? "amend" : "inputs";
    bool with_bounds = false;
    for (const tuned *found = first; found; found = found->next) {
        for (size_t i = 0; i < found->nearest_count * found->want_count; i++) {
            with_bounds |= !found->nearest[i / found->want_count].gives[i % found->want_count].exact;
        }
    }
    buffer_format(out, "%s%s%s,of,exact,decimal%s\n", each ? each : "", each ? "," : "", varied,
                  with_bounds ? ",low,high" : "");
    for (const tuned *found = first; found; found = found->next) {
        for (size_t i = 0; i < found->nearest_count; i++) {
            put_csv_figures(found, &found->nearest[i], with_bounds, line, out);
        }
    }
}

void report_tuned(const tuned *found, report *out) {
    buffer line = {0};
    if (out->form == MUSTER_TEXT) {
        write_tuned(found, &line, out);
    } else if (out->form == MUSTER_JSON) {
        write_tuned_json(found, &line, out);
    } else {
        write_tuned_csv(found, &line, &out->text);
    }
    buffer_free_scratch(&line, &out->text);
}
