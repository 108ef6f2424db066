/* What tuning found, as text, JSON and CSV. */
#include "interp/report/design/diff.h"
#include "interp/report/json.h"

#include <string.h>

enum { CHARTS_SHOWN = 3 };

static void put_rounded(buffer *out, const want *wanted, tuned_figure figure) {
    char percent[PERCENT_BYTES];
    if (wanted->is_mean) {
        put_fixed(out, figure.decimal, 3);
    } else {
        buffer_put(out, percent_text(percent, figure.decimal, 1));
    }
}

/* "rout 1/9 (11.1%), hold 1/4 (25.0%)" */
static void put_figures(buffer *out, const tuned *found, const tuned_figure *figures) {
    for (size_t i = 0; i < found->want_count; i++) {
        bool short_enough = strlen(figures[i].exact) <= LONGEST_FRACTION_SHOWN && strchr(figures[i].exact, '/');
        buffer_format(out, "%s%s ", i ? ", " : "", found->wants[i].typed);
        put_rounded(out, &found->wants[i], figures[i]);
        if (short_enough) {
            buffer_format(out, " (%s)", figures[i].exact);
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
    return wanted->target.decimal >= wanted->least.decimal && wanted->target.decimal <= wanted->most.decimal;
}

static void put_verdict(buffer *out, const tuned *found) {
    bool in_reach = true;
    for (size_t i = 0; i < found->want_count; i++) {
        const want *wanted = &found->wants[i];
        if (!is_in_reach(wanted)) {
            bool too_high = wanted->target.decimal > wanted->most.decimal;
            in_reach = false;
            put_rounded(out, wanted, wanted->target);
            buffer_format(out, " is out of reach: %s goes no %s than ", wanted->typed, too_high ? "higher" : "lower");
            put_rounded(out, wanted, too_high ? wanted->most : wanted->least);
            buffer_put(out, ". ");
        }
    }
    buffer_put(out, found->nearest[0].on_target ? "It can be had exactly. "
                    : in_reach                  ? "Nothing gives exactly that. "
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
        report_text(out, buffer_text(line));
        report_end_line(out);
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

static void write_tuned(const tuned *found, buffer *line, report *out) {
    buffer_format(line, "%s%s%s", found->label, *found->circumstances ? ", with " : "", found->circumstances);
    write_line(line, STYLE_BOLD, out);
    for (size_t i = 0; i < found->want_count; i++) {
        buffer_format(line, "%s%s ", i ? ", " : "Wanted: ", found->wants[i].typed);
        put_rounded(line, &found->wants[i], found->wants[i].target);
    }
    write_line(line, STYLE_PLAIN, out);
    if (found->chart) {
        buffer_put(line, "Now:    ");
        put_figures(line, found, found->now);
        report_text(out, buffer_text(line));
        report_end_line(out);
        line->length = 0;
    }
    report_end_line(out);
    put_verdict(line, found);
    write_line(line, STYLE_PLAIN, out);
    (found->chart ? write_charts_found : write_cases_found)(found, line, out);
}

static void json_figures(report *out, const char *key, const tuned *found, const tuned_figure *figures) {
    json_open_array(out, key);
    for (size_t i = 0; i < found->want_count; i++) {
        json_open_object(out, NULL);
        json_text(out, "exact", figures[i].exact);
        json_decimal(out, "decimal", figures[i].decimal);
        json_close(out);
    }
    json_close(out);
}

static const char *change_text(buffer *line, const tuned *found, const tuning *option) {
    line->length = 0;
    put_amend(line, found, option);
    return found->chart ? buffer_text(line) : option->inputs;
}

static void write_tuned_json(const tuned *found, buffer *line, report *out) {
    json_begin(out);
    json_text(out, "check", found->name);
    json_whole(out, "tried", (long long)found->tried);
    json_open_array(out, "wants");
    for (const want *wanted = found->wants; wanted < found->wants + found->want_count; wanted++) {
        json_open_object(out, NULL);
        json_text(out, "of", wanted->typed);
        json_text(out, "target", wanted->target.exact);
        json_text(out, "least", wanted->least.exact);
        json_text(out, "most", wanted->most.exact);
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
    json_end(out);
}

static void write_tuned_csv(const tuned *found, buffer *line, buffer *out) {
    buffer_format(out, "%s,of,exact,decimal\n", found->chart ? "amend" : "inputs");
    for (size_t i = 0; i < found->nearest_count; i++) {
        for (size_t wanted = 0; wanted < found->want_count; wanted++) {
            put_csv(out, change_text(line, found, &found->nearest[i]));
            buffer_put(out, ",");
            put_csv(out, found->wants[wanted].typed);
            buffer_format(out, ",%s,", found->nearest[i].gives[wanted].exact);
            put_decimal(out, found->nearest[i].gives[wanted].decimal);
            buffer_put(out, "\n");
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
