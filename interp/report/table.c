#include "interp/report/table.h"

enum { GAP = 2 };

buffer *table_cell(text_table *table) {
    buffer_add(&table->text, "", 1);
    table->text.failed |= !LIST_PUSH(&table->starts, table->text.length);
    return &table->text;
}

void table_text(text_table *table, const char *text) {
    buffer_put(table_cell(table), text);
}

void table_percent(text_table *table, double chance, int places) {
    char percent[PERCENT_BYTES];
    table_text(table, percent_text(percent, chance, places));
}

static void add_column(text_table *table, const char *heading, text_column column) {
    table->text.failed |= !LIST_PUSH(&table->columns, column);
    table_text(table, heading);
}

void table_left(text_table *table, const char *heading) {
    add_column(table, heading, (text_column){.left = true});
}

void table_right(text_table *table, const char *heading, size_t least_width) {
    add_column(table, heading, (text_column){.width = least_width});
}

static void write_block(text_table *table, size_t first, size_t end, report *out) {
    size_t columns = table->columns.count;
    for (size_t row = 0; (row + 1) * columns <= table->starts.count && report_flush(out); row++) {
        if (!row) {
            report_style(out, STYLE_BOLD);
        }
        for (size_t at = table->keys ? 0 : first; at < end; at = at + 1 == table->keys ? first : at + 1) {
            text_column column = table->columns.items[at];
            const char *cell = table->text.bytes + table->starts.items[row * columns + at];
            buffer_repeat(&out->text, ' ', GAP);
            (column.left ? report_left : report_right)(out, cell, column.left && at + 1 == end ? 0 : column.width);
        }
        if (!row) {
            report_style(out, STYLE_PLAIN);
        }
        report_end_line(out);
    }
}

static void write_blocks(text_table *table, report *out) {
    text_column *columns = table->columns.items;
    size_t count = table->columns.count;
    const char *text = buffer_text(&table->text);
    for (size_t i = 0; i < table->starts.count; i++) {
        columns[i % count].width = columns_to_fit(columns[i % count].width, text + table->starts.items[i]);
    }
    size_t margin = 0;
    for (size_t at = 0; at < table->keys; at++) {
        margin += GAP + columns[at].width;
    }
    size_t first = table->keys;
    for (size_t at = first, used = margin; at < count; at++) {
        if (at > first && used + GAP + columns[at].width > out->width) {
            write_block(table, first, at, out);
            report_end_line(out);
            first = at;
            used = margin;
        }
        used += GAP + columns[at].width;
    }
    write_block(table, first, count, out);
}

void report_table(text_table *table, report *out) {
    if (!table->text.failed && table->columns.count) {
        write_blocks(table, out);
    }
    buffer_free_scratch(&table->text, &out->text);
    LIST_FREE(&table->columns);
    LIST_FREE(&table->starts);
}
