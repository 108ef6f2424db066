#include "interp/report/design/foundry.h"

#include "interp/report/design/diff.h"
#include "interp/report/json.h"

static void write_bookkeeping(report *out) {
    static const char *const unknown[] = {"systemId",       "systemVersion",    "createdTime",     "modifiedTime",
                                          "lastModifiedBy", "compendiumSource", "duplicateSource", "exportSource"};
    json_open_object(out, "flags");
    json_close(out);
    json_open_object(out, "_stats");
    json_text(out, "coreVersion", "13.344");
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        json_text(out, unknown[i], NULL);
    }
    json_close(out);
}

/* The words go in `name`, which Foundry shows as it stands. It would read a `description` as HTML with links. */
static void write_result(const roll_table_row *row, size_t index, report *out) {
    json_open_object(out, NULL);
    json_text(out, "type", "text");
    json_text(out, "name", row->words);
    json_open_array(out, "range");
    json_whole(out, NULL, row->low);
    json_whole(out, NULL, row->high);
    json_close(out);
    json_whole(out, "weight", row->ways);
    json_flag(out, "drawn", false);
    buffer_format(json_raw(out, "_id"), "\"muster%010zu\"", index);
    json_text(out, "description", "");
    json_text(out, "img", "icons/svg/d20-black.svg");
    write_bookkeeping(out);
    json_close(out);
}

void report_foundry_table(const roll_table *table, report *out) {
    buffer name = {0};
    buffer_format(&name, "%s%s", table->title, table->inputs.count ? " (" : "");
    put_settings(&name, &table->inputs);
    buffer_put(&name, table->inputs.count ? ")" : "");
    json_open_object(out, NULL);
    json_text(out, "name", buffer_text(&name));
    json_text(out, "formula", table->formula);
    json_text(out, "img", "icons/svg/d20-grey.svg");
    json_text(out, "description", "");
    json_open_rows(out, "results");
    for (size_t i = 0; i < table->rows.count; i++) {
        write_result(&table->rows.items[i], i, out);
    }
    json_close(out);
    json_flag(out, "replacement", true);
    json_flag(out, "displayRoll", true);
    json_text(out, "folder", NULL);
    json_open_object(out, "ownership");
    json_whole(out, "default", 0);
    json_close(out);
    write_bookkeeping(out);
    json_end(out);
    buffer_free_scratch(&name, &out->text);
}
