#include "interp/report/roll/prompt.h"

#include "interp/game/saved/tabbed_lines.h"
#include "interp/report/json.h"

static void json_allowed(report *out, const offered_list *allowed) {
    json_open_array(out, "allowed");
    for (size_t i = 0; i < allowed->count; i++) {
        json_open_labelled(out, "value", allowed->items[i].name, allowed->items[i].label);
        if (allowed->items[i].copies) {
            json_whole(out, "copies", allowed->items[i].copies);
        }
        json_close(out);
    }
    json_close(out);
}

void json_input(report *out, const input_view *view) {
    json_text(out, "name", view->name);
    json_text(out, "label", view->label);
    json_text(out, "type", type_name(view->type));
    json_text(out, "value", view->value.name);
    if (view->low) {
        json_text(out, "low", view->low);
        json_text(out, "high", view->high);
    }
    if (view->allowed.count) {
        json_allowed(out, &view->allowed);
    }
}

void json_answers(report *out, const char *lines) {
    static const char *const keys[] = {"kind", "unit", "name", "value"};
    enum { UNIT = 1, COUNT = sizeof keys / sizeof *keys };
    const char *texts[COUNT];
    arena memory = {0};
    json_open_array(out, "answers");
    while (next_tabbed(&memory, &lines, texts, COUNT)) {
        json_open_object(out, NULL);
        for (size_t i = 0; i < COUNT; i++) {
            json_text(out, keys[i], i == UNIT && !*texts[i] ? NULL : texts[i]);
        }
        json_close(out);
    }
    json_close(out);
    report_free_arena(out, &memory);
}

static void write_json(const prompt *asked, const explanation *so_far, report *out) {
    static const char *const kinds[] = {
        [MUSTER_THROW] = "throw", [MUSTER_CHOICE] = "choice", [MUSTER_FACT] = "fact", [MUSTER_CHECKLIST] = "checklist"};
    json_begin(out);
    json_open_object(out, "prompt");
    json_text(out, "kind", kinds[asked->told.kind]);
    json_text(out, "title", asked->title);
    json_text(out, "text", asked->told.text);
    json_text(out, "unit", asked->told.unit);
    json_text(out, "rule", asked->told.rule);
    json_text(out, "label", asked->label);
    json_text(out, "check", asked->check);
    json_allowed(out, &asked->allowed);
    json_text(out, "usual", asked->told.usual);
    json_text(out, "complaint", asked->told.complaint);
    if (asked->dice) {
        json_text(out, "dice", asked->dice);
        json_whole(out, "count", asked->count);
        json_whole(out, "sides", asked->sides);
        json_flag(out, "takes_total", asked->takes_total);
    }
    json_open_array(out, "facts");
    for (size_t i = 0; i < asked->facts.count; i++) {
        json_open_object(out, NULL);
        json_text(out, "unit", asked->facts.items[i].unit);
        json_input(out, &asked->facts.items[i]);
        json_close(out);
    }
    json_close(out);
    json_close(out);
    report_steps(so_far, out);
    json_end(out);
}

void report_prompt(const prompt *asked, const explanation *so_far, report *out) {
    if (out->form == MUSTER_JSON) {
        write_json(asked, so_far, out);
        return;
    }
    report_steps(so_far, out);
    buffer_put(&out->text, so_far->steps.count > so_far->shown ? "\n" : "");
    report_wrapped(out, asked->told.text, 0);
}
