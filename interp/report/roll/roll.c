#include "interp/report/roll/roll.h"

#include "interp/report/json.h"
#include "interp/report/odds/cases.h"
#include "interp/report/roll/prompt.h"

#include <string.h>

static void write_text(const roll_report *rolled, report *out) {
    const explanation *told = &rolled->told;
    for (size_t i = 0; i < rolled->excused.count; i++) {
        report_styled(out, STYLE_WARNING, "In a game this would not be taken: ");
        report_wrapped_from(out, rolled->excused.items[i], 2, strlen("In a game this would not be taken: "));
    }
    if (!told->shown) {
        report_line(out, STYLE_BOLD, "%s", rolled->question->label);
    }
    if (!told->shown && told->steps.count &&
        (told->steps.items[0].kind == STEP_CHECK || told->steps.items[0].kind == STEP_SAID)) {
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
    json_open_array(out, "dice");
    for (size_t i = 0; i < rolled->dice.count; i++) {
        (rolled->dice.items[i].is_number ? buffer_put : put_json)(json_raw(out, NULL), rolled->dice.items[i].face);
    }
    json_close(out);
    json_open_array(out, "thrown");
    for (size_t i = 0; i < rolled->dice.count; i++) {
        json_text(out, NULL, rolled->dice.items[i].thrown);
    }
    json_close(out);
}

static void write_json(const roll_report *rolled, report *out) {
    json_begin(out);
    json_text(out, "check", rolled->question->name);
    json_text(out, "outcome", rolled->outcome.figure);
    json_text(out, "label", rolled->outcome.label);
    if (rolled->exact_chance) {
        json_text(out, "chance", rolled->exact_chance);
        json_decimal(out, "decimal", rolled->chance);
    }
    json_seed(out, rolled->seed);
    write_dice(rolled, out);
    report_steps(&rolled->told, out);
    json_answers(out, rolled->answers);
    json_texts(out, "excused", rolled->excused.items, rolled->excused.count);
    json_end(out);
}

void report_roll(const roll_report *rolled, report *out) {
    if (out->form == MUSTER_JSON) {
        write_json(rolled, out);
    } else if (out->form == MUSTER_CSV) {
        buffer_put(&out->text, "kind,depth,amount,label,ref\n");
        report_steps(&rolled->told, out);
        put_csv_line(&out->text, (const char *[]){"outcome", "0", NULL, rolled->outcome.name, NULL}, 5);
    } else {
        write_text(rolled, out);
    }
}
