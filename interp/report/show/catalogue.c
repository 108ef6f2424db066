#include "interp/report/show/catalogue.h"

static void write_text(const catalogue_entry *entries, size_t count, report *out) {
    size_t names = 0;
    for (size_t i = 0; i < count; i++) {
        names = columns_to_fit(names, entries[i].name);
    }
    for (size_t i = 0; i < count; i++) {
        if (!i || entries[i].is_module != entries[i - 1].is_module) {
            buffer_put(&out->text, i ? "\n" : "");
            report_styled(out, STYLE_BOLD, entries[i].is_module ? "Modules, to use in your own rules" : "Rulesets");
            report_end_line(out);
        }
        buffer_put(&out->text, "  ");
        report_left(out, entries[i].name, names + 2);
        report_hanging(out, entries[i].title, names + 4);
    }
    buffer_put(&out->text, "\n\"muster show NAME\" describes one.\n");
}

void report_catalogue(const catalogue_entry *entries, size_t count, report *out) {
    if (out->form == FORM_TEXT) {
        write_text(entries, count, out);
        return;
    }
    bool json = out->form == FORM_JSON;
    buffer_put(&out->text, json ? JSON_OPENING ", \"rulesets\": [" : "name,kind,title\n");
    for (size_t i = 0; i < count; i++) {
        const char *kind = entries[i].is_module ? "module" : "ruleset";
        if (json) {
            buffer_format(&out->text, "%s\n  {\"name\": \"%s\", \"kind\": \"%s\", \"title\": ", i ? "," : "",
                          entries[i].name, kind);
        } else {
            buffer_format(&out->text, "%s,%s,", entries[i].name, kind);
        }
        (json ? put_json : put_csv)(&out->text, entries[i].title);
        buffer_put(&out->text, json ? "}" : "\n");
    }
    buffer_put(&out->text, json ? "]}\n" : "");
}
