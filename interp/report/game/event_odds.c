/* The odds of an event: what it might make of each field. */
#include "interp/report/game/play.h"

#include "interp/question/statistics.h"
#include "interp/report/odds/cases.h"

#include <math.h>

enum { MOST_VALUES_LISTED = 12, WIDEST_FIELD = 24 };

/* Its scale is that of a check which triggers call for, so it probably keeps that check's result. */
static bool holds_a_result(const model *rules, const model_field *field) {
    for (size_t i = 0; field->type.tag == TYPE_SCALE && i < rules->triggers.count; i++) {
        model_type result = rules->triggers.items[i]->check->result;
        if (result.tag == TYPE_SCALE && result.scale == field->type.scale) {
            return true;
        }
    }
    return false;
}

static void write_json(const play *move, report *out) {
    json_begin(out);
    json_text(out, "check", move->rule->name);
    json_text(out, "label", move->rule->label);
    json_text(out, "type", type_name(TYPE_PARTS));
    json_text(out, "remark", move->remark_text);
    json_open_rows(out, "cases");
    json_open_object(out, NULL);
    json_open_object(out, "inputs");
    json_close(out);
    json_open_array(out, "outcomes");
    json_close(out);
    json_open_object(out, "parts");
    for (size_t i = 0; i < move->event_odds.count; i++) {
        const field_odds *each = &move->event_odds.items[i];
        json_open_object(out, each->odds->name);
        json_text(out, "label", each->odds->label);
        json_unit(out, "unit", move->now, each->unit);
        json_text(out, "field", each->name);
        json_text(out, "field_label", each->label);
        json_flag(out, "shown", !each->field || each->field->shown);
        json_flag(out, "result", each->field && holds_a_result(move->now->book->rules, each->field));
        json_text(out, "from", each->now.figure);
        json_text(out, "from_text", each->now.label);
        json_odds(each->odds, 0, out);
        json_close(out);
    }
    json_end(out);
}

/* "0 → 2" if that is certain, and otherwise "0 → 0 (11.1%), 1 (44.4%) or 2 (44.4%); mean 1.33". */
static void write_values(const field_odds *each, wrapped_line *line, report *out) {
    const case_table *table = each->odds;
    const case_odds *odds = &table->cases.items[0];
    const case_column *columns = table->columns.items;
    bool is_certain = odds->count == 1 && case_is_complete(odds);
    bool is_listed = odds->count <= MOST_VALUES_LISTED && (is_certain || table->type.tag != TYPE_PILE);
    buffer_format(&line->item, "%s →", table->type.tag == TYPE_PILE ? "its cards" : each->now.name);
    wrap_item(line, STYLE_DIM, out);
    for (size_t i = 0; is_listed && i < odds->count; i++) {
        const case_outcome *outcome = outcomes_of(table, 0) + i;
        char percent[PERCENT_BYTES];
        buffer_format(&line->item, "%s%s", i && i + 1 == odds->count ? "or " : "", columns[outcome->column].name);
        if (!is_certain) {
            buffer_format(&line->item, " (%s)%s", percent_text(percent, shown_chance(outcome->chance.decimal), 1),
                          i + 2 < odds->count ? "," : "");
        }
        wrap_item(line, STYLE_PLAIN, out);
    }
    if (!is_listed && cases_are_numeric(table)) {
        buffer_format(&line->item, "from %s to %s%s", columns[0].name, columns[odds->count - 1].name,
                      odds->has_left_over ? " or so" : "");
        wrap_item(line, STYLE_PLAIN, out);
    } else if (!is_listed) {
        buffer_format(&line->item, "any of %zu possibilities", odds->count);
        wrap_item(line, STYLE_PLAIN, out);
    }
    if (odds->has_mean && odds->count > 2 && !table->type.percent) {
        buffer_put(&line->item, "— mean ");
        put_fixed(&line->item, odds->mean.decimal, 2);
        wrap_item(line, STYLE_DIM, out);
    }
}

/* The unit that the event happens to, or else all the others. */
static void write_units(const play *move, bool own, size_t columns, report *out) {
    for (size_t i = 0; i < move->event_odds.count && report_flush(out); i++) {
        const field_odds *each = &move->event_odds.items[i];
        if ((each->unit == move->unit) != own) {
            continue;
        }
        if (!i || each->unit != each[-1].unit) {
            report_end_line(out);
            report_line(out, STYLE_PLAIN, "%s", shown_name(move->now, each->unit));
        }
        wrapped_line line = {.indent = columns + 6, .column = columns_to_fit(columns, each->name) + 4};
        report_term(out, each->name, columns);
        write_values(each, &line, out);
        wrap_end(&line, out);
    }
}

static void write_text(const play *move, report *out) {
    size_t columns = 0;
    double doubt = 0;
    for (size_t i = 0; i < move->event_odds.count; i++) {
        const field_odds *each = &move->event_odds.items[i];
        columns = columns_to_fit_within(columns, each->name, WIDEST_FIELD);
        doubt = fmax(doubt, each->odds->cases.items[0].left_over.decimal);
    }
    report_styled(out, STYLE_BOLD, shown_name(move->now, move->unit));
    buffer_put(&out->text, ": ");
    report_styled(out, STYLE_BOLD, move->rule->label);
    buffer_put(&out->text, move->event_odds.count ? "\nWhat it would do, with the checks that it sets off:\n"
                                                  : "\nAs things stand, that would change nothing.\n");
    write_units(move, true, columns, out);
    write_units(move, false, columns, out);
    buffer_put(&out->text, doubt > 0 || move->remark.length ? "\n" : "");
    if (doubt > 0) {
        buffer_put(&out->text, "The rarest outcomes were not followed. The chance left over is under ");
        put_bound(&out->text, doubt, 2, true);
        buffer_put(&out->text, ".\n");
    }
    report_text(out, move->remark_text);
}

void report_event_odds(const play *move, report *out) {
    (out->form == MUSTER_JSON ? write_json : write_text)(move, out);
}
