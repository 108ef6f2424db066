#include "interp/import/import.h"

#include "interp/import/chart.h"
#include "lang/base/decode.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"
#include "lang/format/format.h"

#include <string.h>

enum { EXCERPT_BYTES = 40, MOST_TABLES = 1000 };

const char *import_keep(importer *im) {
    const char *text = buffer_text(&im->scratch);
    const char *kept = im->scratch.failed ? NULL : arena_text(&im->memory, text, im->scratch.length);
    im->memory.failed |= !kept;
    im->scratch.length = 0;
    return kept ? kept : "";
}

const char *import_place(importer *im, size_t number, size_t column) {
    if (im->source == SOURCE_SPREADSHEET) {
        cell_name name =
            im->sideways ? delimited_cell_name(column + 1, number - 1) : delimited_cell_name(number, column);
        buffer_format(&im->scratch, "cell %s", name.text);
    } else {
        buffer_format(&im->scratch, "%s %zu", im->source == SOURCE_FOUNDRY ? "result" : "line", number);
    }
    return import_keep(im);
}

const char *import_excerpt(importer *im, const char *text) {
    size_t length = unicode_excerpt(text, strlen(text), EXCERPT_BYTES);
    buffer_add(&im->scratch, text, length);
    buffer_put(&im->scratch, text[length] ? "..." : "");
    return import_keep(im);
}

static bool is_json(const char *text) {
    text += strspn(text, " \t\n");
    while (!strncmp(text, "//", 2)) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    if (*text == '[') {
        text += 1 + strspn(text + 1, " \t\n");
    }
    return *text == '{';
}

/* Pasted prose has commas too, but there a row's first cell holds words after its key. */
static bool was_pasted(const delimited_rows *rows) {
    size_t as_cells = 0;
    size_t as_prose = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const delimited_row *row = &rows->items[i];
        const char *first = row->cells.items[0].text;
        row_key key;
        bool is_key = key_read(first, strlen(first), &key) != KEY_NONE;
        as_cells += is_key && row->cells.count > 1;
        as_prose += is_key ? row->cells.count == 1 : pasted_key_length(first, first + strlen(first), &key) > 0;
    }
    return as_prose > as_cells;
}

static bool read_charts(importer *im) {
    if (is_json(im->file->text)) {
        im->source = SOURCE_FOUNDRY;
        return read_foundry(im);
    }
    im->source = SOURCE_LINES;
    if (is_markdown(im->file)) {
        return read_markdown(im);
    }
    /* An odd quote is a fault only if this proves to be a spreadsheet. */
    char separator = delimited_separator(im->file);
    problems held = {0};
    delimited_rows rows;
    status read = delimited_read(&im->memory, im->file, separator, &held, &rows);
    problems_free(&held);
    if (read != STATUS_NO_MEMORY && was_pasted(&rows)) {
        return read_pasted(im);
    }
    im->source = SOURCE_SPREADSHEET;
    if (read == STATUS_FAULT) {
        read = delimited_read(&im->memory, im->file, separator, im->found, &rows);
    }
    im->memory.failed |= read == STATUS_NO_MEMORY;
    return read == STATUS_DONE && read_either_way(im, &rows, NULL);
}

static bool finish_chart(importer *im, import_chart *chart, const char *dice) {
    if (chart->rows.count >= MOST_ROWS) {
        problem_error(im->found, chart->rows.items[0].key.where, "this table has %zu rows, and must have fewer than %d",
                      chart->rows.count, MOST_ROWS);
        return false;
    }
    dice_values values;
    settle_zeros(chart);
    return check_overlaps(im, chart) && settle_chart_dice(im, chart, dice, &values) && check_gaps(im, chart, &values);
}

static status import_file(importer *im, const char *dice, buffer *out) {
    if (!read_charts(im) || im->memory.failed) {
        return STATUS_FAULT;
    }
    if (im->charts.count > MOST_TABLES) {
        problem_error(im->found, (span){0}, "\"%s\" has %zu tables, and can have at most %d", im->file->name,
                      im->charts.count, MOST_TABLES);
        return STATUS_FAULT;
    }
    bool good = true;
    for (size_t i = 0; i < im->charts.count && !im->memory.failed; i++) {
        good &= finish_chart(im, &im->charts.items[i], dice);
    }
    if (!good || im->memory.failed) {
        return STATUS_FAULT;
    }
    buffer rough = {0};
    write_charts(im, &rough);
    status result = rough.failed || im->memory.failed
                        ? STATUS_NO_MEMORY
                        : format_rules("the imported rules", rough.bytes, rough.length, im->found, out);
    buffer_free(&rough);
    return result;
}

status import_rules(const char *name, const char *text, size_t length, const char *dice, problems *found, buffer *out) {
    importer im = {.found = found};
    source_file *file;
    status result = decode_table(&im.memory, name, text, length, found, &file);
    if (result == STATUS_DONE) {
        im.file = file;
        result = import_file(&im, dice, out);
    }
    result = im.memory.failed || im.scratch.failed ? STATUS_NO_MEMORY : result;
    buffer_free(&im.scratch);
    arena_free(&im.memory);
    return result;
}
