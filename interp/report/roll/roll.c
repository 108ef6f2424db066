#include "interp/report/roll/roll.h"

#include "interp/report/odds/cases.h"

#include <string.h>

static void write_text(const roll_report *rolled, report *out) {
    const explanation *told = &rolled->told;
    report_styled(out, STYLE_BOLD, rolled->question->label);
    report_end_line(out);
    if (told->steps.count && (told->steps.items[0].kind == STEP_CHECK || told->steps.items[0].kind == STEP_SAID)) {
        report_end_line(out);
    }
    report_steps(told, out);
    if (!rolled->exact_chance || (rolled->chance == 1 && !rolled->dice.count)) {
        return;
    }
    if (!told->steps.count || told->steps.items[told->steps.count - 1].kind != STEP_SAID) {
        report_end_line(out);
    }
    char percent[PERCENT_BYTES];
    const char *shown = percent_text(percent, shown_chance(rolled->chance), 1);
    const char *needless = strstr(shown, ".0%");
    buffer_format(&out->text, "The chance of this result was %.*s%%.\n",
                  (int)(needless ? (size_t)(needless - shown) : strlen(shown) - 1), shown);
}

static void write_dice(const roll_report *rolled, report *out) {
    buffer_put(&out->text, ", \"dice\": [");
    for (size_t i = 0; i < rolled->dice.count && report_flush(out); i++) {
        buffer_put(&out->text, i ? ", " : "");
        (rolled->dice.items[i].is_number ? buffer_put : put_json)(&out->text, rolled->dice.items[i].face.name);
    }
    buffer_put(&out->text, "], \"thrown\": [");
    for (size_t i = 0; i < rolled->dice.count && report_flush(out); i++) {
        put_json_after(&out->text, i ? ", " : "", rolled->dice.items[i].thrown);
    }
    buffer_put(&out->text, "]");
}

static void write_json(const roll_report *rolled, report *out) {
    buffer *text = &out->text;
    put_json_after(text, JSON_OPENING ", \"check\": ", rolled->question->name);
    put_json_after(text, ", \"outcome\": ", rolled->outcome.figure);
    put_json_after(text, ", \"label\": ", rolled->outcome.label);
    if (rolled->exact_chance) {
        buffer_format(text, ", \"chance\": \"%s\", \"decimal\": ", rolled->exact_chance);
        put_decimal(text, rolled->chance);
    }
    buffer_format(text, ", \"seed\": \"%llu\"", (unsigned long long)rolled->seed);
    write_dice(rolled, out);
    buffer_put(text, ", \"steps\": ");
    report_steps(&rolled->told, out);
    buffer_put(text, ", \"said\": [");
    for (size_t i = 0; i < rolled->said.count && report_flush(out); i++) {
        put_json_after(text, i ? ", " : "", rolled->said.items[i]);
    }
    buffer_put(text, "]}\n");
}

void report_roll(const roll_report *rolled, report *out) {
    if (out->form == FORM_JSON) {
        write_json(rolled, out);
    } else if (out->form == FORM_CSV) {
        buffer_put(&out->text, "kind,depth,amount,label,ref\n");
        report_steps(&rolled->told, out);
        buffer_put(&out->text, "outcome,0,,");
        put_csv(&out->text, rolled->outcome.name);
        buffer_put(&out->text, ",\n");
    } else {
        write_text(rolled, out);
    }
}
