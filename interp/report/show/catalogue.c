#include "interp/report/show/catalogue.h"

#include "interp/report/json.h"

static void write_text(const catalogue_entry *entries, size_t count, report *out) {
    size_t names = 0;
    for (size_t i = 0; i < count; i++) {
        names = columns_to_fit(names, entries[i].name);
    }
    for (size_t i = 0; i < count; i++) {
        if (!i || entries[i].is_module != entries[i - 1].is_module) {
            buffer_put(&out->text, i ? "\n" : "");
            report_line(out, STYLE_BOLD, "%s", entries[i].is_module ? "Modules, to use in your own rules" : "Rulesets");
        }
        report_definition(out, entries[i].name, names, entries[i].title);
    }
    buffer_put(&out->text, "\n\"muster show NAME\" describes one.\n");
}

static const char *kind_of(const catalogue_entry *entry) {
    return entry->is_module ? "module" : "ruleset";
}

void report_catalogue(const catalogue_entry *entries, size_t count, report *out) {
    if (out->form == MUSTER_TEXT) {
        write_text(entries, count, out);
    } else if (out->form == MUSTER_CSV) {
        buffer_put(&out->text, "name,kind,title\n");
        for (size_t i = 0; i < count; i++) {
            put_csv_line(&out->text, (const char *[]){entries[i].name, kind_of(&entries[i]), entries[i].title}, 3);
        }
    } else {
        json_begin(out);
        json_open_rows(out, "rulesets");
        for (size_t i = 0; i < count; i++) {
            json_open_object(out, NULL);
            json_text(out, "name", entries[i].name);
            json_text(out, "kind", kind_of(&entries[i]));
            json_text(out, "title", entries[i].title);
            json_close(out);
        }
        json_end(out);
    }
}
