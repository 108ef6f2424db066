#include "interp/report/game/document.h"

#include "lang/base/unicode.h"

#include <string.h>

enum { GAP = 2, NARROWEST = 6, WIDEST_UNBROKEN_NAME = 30, FOLDED_INDENT = 6 };

static const char STYLE[] =
    "@page{margin:12mm}body{font:15px/1.35 system-ui,sans-serif;max-width:60em;margin:auto;padding:1em;color:#111;"
    "background:#fff}h1,h2{border-bottom:2px solid}h2,h3{margin:1em 0 .3em;break-after:avoid}p{margin:.3em 0}"
    "table{border-collapse:collapse;width:100%}tr{break-inside:avoid}tbody th{background:#eee}"
    "th,td{text-align:left;vertical-align:top;padding:.2em .5em;border-bottom:1px solid #ccc}"
    "@media print{body{font-size:10pt;padding:0}}";

static void put_element(const char *tag, const char *text, buffer *out) {
    buffer_format(out, "<%s>", tag);
    put_markup(out, text);
    buffer_format(out, "</%s>", tag);
}

void document_begin(const char *title, report *out) {
    if (out->form == MUSTER_HTML) {
        buffer_put(&out->text, "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                               "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n");
        put_element("title", title, &out->text);
        buffer_format(&out->text, "\n<style>%s</style>\n", STYLE);
    }
    document_heading(1, title, out);
}

void document_heading(int level, const char *text, report *out) {
    buffer_put(&out->text, level > 1 ? "\n" : "");
    if (out->form == MUSTER_HTML) {
        put_element((const char[]){'h', (char)('0' + level), 0}, text, &out->text);
    } else if (out->form == MUSTER_MARKDOWN) {
        buffer_format(&out->text, "%.*s ", level, "###");
        put_markdown(&out->text, text);
    } else {
        report_styled(out, STYLE_BOLD, text);
    }
    report_end_line(out);
}

void document_paragraph(const char *text, report *out) {
    if (out->form == MUSTER_TEXT) {
        report_wrapped(out, text, 0);
        return;
    }
    if (out->form == MUSTER_HTML) {
        put_element("p", text, &out->text);
    } else {
        buffer_put(&out->text, "\n");
        put_markdown(&out->text, text);
    }
    report_end_line(out);
}

void document_end(report *out) {
    buffer_put(&out->text, out->form == MUSTER_HTML ? "</html>\n" : "");
}

/* ---- Filling a listing ---- */

size_t listing_column(listing *table, const char *heading) {
    for (size_t i = 0; i < table->headings.count; i++) {
        if (!strcmp(table->headings.items[i], heading)) {
            return i;
        }
    }
    const char *copy = arena_string(&table->memory, heading);
    table->memory.failed |= !copy || !ARENA_PUSH(&table->memory, &table->headings, copy);
    return table->headings.count - 1;
}

void listing_add_row(listing *table, row_sort sort, size_t indent, const char *first_cell) {
    listing_row row = {sort, indent, STYLE_PLAIN, NULL,
                       arena_array(&table->memory, table->headings.count + 1, sizeof *row.cells)};
    table->memory.failed |= !row.cells || !ARENA_PUSH(&table->memory, &table->rows, row);
    listing_add(table, 0, "", first_cell);
}

void listing_add(listing *table, size_t column, const char *separator, const char *text) {
    if (!table->memory.failed && *text) {
        const char **cell = &table->rows.items[table->rows.count - 1].cells[column];
        *cell = arena_format(&table->memory, "%s%s%s", *cell ? *cell : "", *cell ? separator : "", text);
    }
}

/* ---- As text ---- */

/* A change such as "0 → 2" counts as one word. */
static size_t word_length(const char *text) {
    static const char arrow[] = " → ";
    size_t length = strcspn(text, " \n");
    if (!strncmp(text + length, arrow, strlen(arrow))) {
        length += strlen(arrow) + strcspn(text + length + strlen(arrow), " \n");
    }
    return length;
}

static size_t longest_line(const char *text) {
    size_t longest = 0;
    for (size_t length; *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        longest = unicode_width(text, length) > longest ? unicode_width(text, length) : longest;
    }
    return longest;
}

static size_t longest_word(const char *text) {
    size_t longest = 0;
    for (size_t length; *(text += strspn(text, " \n")); text += length) {
        length = word_length(text);
        longest = unicode_width(text, length) > longest ? unicode_width(text, length) : longest;
    }
    return longest;
}

static void widen(size_t *width, size_t wanted) {
    *width = wanted > *width ? wanted : *width;
}

static size_t filled_cells(const listing *table, size_t column, size_t *width) {
    size_t count = 0;
    *width = longest_word(table->headings.items[column]);
    for (const listing_row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        if (row->sort == LISTING_CELLS && row->cells[column]) {
            widen(width, (column ? 0 : row->indent) + longest_line(row->cells[column]));
            count++;
        }
    }
    return count;
}

static void fold_column(listing *table, size_t column) {
    const char *heading = table->headings.items[column];
    size_t after = (--table->headings.count - column) * sizeof heading;
    for (listing_row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        const char *cell = row->cells[column];
        bool is_tick = cell && !strcmp(cell, "yes");
        if (cell) {
            row->folded = arena_format(&table->memory, "%s%s%s%s%s", row->folded ? row->folded : "",
                                       row->folded ? "; " : "", heading, is_tick ? "" : ": ", is_tick ? "" : cell);
        }
        memmove(row->cells + column, row->cells + column + 1, after);
    }
    memmove(table->headings.items + column, table->headings.items + column + 1, after);
}

static void fold_sparse_columns(listing *table, size_t room) {
    size_t total;
    size_t rows = filled_cells(table, 0, &total);
    for (size_t c = 1, width; c < table->headings.count; c++) {
        filled_cells(table, c, &width);
        total += GAP + width;
    }
    for (size_t c = 1, width; total > room && c < table->headings.count;) {
        if (2 * filled_cells(table, c, &width) < rows) {
            fold_column(table, c);
        } else {
            c++;
        }
    }
}

/* Headings wrap first. Then the widest column gives way, a character at a time, but never breaks a word. */
static void fit_columns(const listing *table, size_t room, size_t *widths, size_t *least) {
    size_t count = table->headings.count;
    size_t total = 0;
    for (size_t c = 0; c < count; c++) {
        filled_cells(table, c, &widths[c]);
        least[c] = longest_word(table->headings.items[c]);
        for (const listing_row *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
            widen(&least[c], row->sort == LISTING_CELLS && row->cells[c]
                                 ? (c ? 0 : row->indent) + longest_word(row->cells[c])
                                 : 0);
        }
        least[c] = !c && widths[c] <= WIDEST_UNBROKEN_NAME ? widths[c] : least[c];
        total += widths[c] + (c ? GAP : 0);
    }
    for (size_t c = 0; c < count; c++) {
        size_t wanted = columns_to_fit(widths[c], table->headings.items[c]) - widths[c];
        widths[c] += total + wanted <= room ? wanted : 0;
        total += total + wanted <= room ? wanted : 0;
        if (widths[c] > room) {
            total -= widths[c] - room;
            widths[c] = room;
        }
    }
    for (; total > room; total--) {
        size_t widest = count;
        for (size_t c = 0; c < count; c++) {
            widest = widths[c] > least[c] && widths[c] > NARROWEST && (widest == count || widths[c] > widths[widest])
                         ? c
                         : widest;
        }
        if (widest == count) {
            return;
        }
        widths[widest]--;
    }
}

/* The bytes of as many words as fit, and at least one. */
static size_t words_that_fit(const char *text, size_t width) {
    size_t length = word_length(text);
    for (size_t next = length;
         text[next] == ' ' && unicode_width(text, next += 1 + word_length(text + next + 1)) <= width;) {
        length = next;
    }
    return length;
}

static void write_cells(const listing *table, listing_row row, const size_t *widths, text_style style, report *out) {
    buffer piece = {0};
    size_t count = table->headings.count;
    while (row.folded && count > 1 && !row.cells[count - 1]) {
        count--;
    }
    for (bool more = true; more;) {
        size_t column = 0;
        more = false;
        for (size_t c = 0; c < count; c++) {
            const char *text = row.cells[c] ? row.cells[c] : "";
            size_t indent = c ? 0 : row.indent;
            size_t length = words_that_fit(text, widths[c] > indent ? widths[c] - indent : 0);
            size_t used = indent + unicode_width(text, length);
            text_style own = c + 1 == table->headings.count && row.style && !row.folded ? row.style : style;
            piece.length = 0;
            buffer_add(&piece, text, length);
            buffer_repeat(&out->text, ' ', indent);
            report_styled(out, own, buffer_text(&piece));
            buffer_repeat(&out->text, ' ', (widths[c] > used ? widths[c] - used : 0) + GAP);
            row.cells[c] = text + length + strspn(text + length, " \n");
            more |= *row.cells[c];
            column += (widths[c] > used ? widths[c] : used) + GAP;
        }
        if (row.folded && !more) {
            report_style(out, row.style);
            report_wrapped_from(out, row.folded, row.indent + FOLDED_INDENT, column);
            report_style(out, STYLE_PLAIN);
        } else {
            report_end_line(out);
        }
    }
    buffer_free_scratch(&piece, &out->text);
}

static void write_text(listing *table, report *out) {
    if (table->folds) {
        fold_sparse_columns(table, out->width);
    }
    size_t *widths = arena_array(&table->memory, 2 * table->headings.count, sizeof *widths);
    if (!widths) {
        return;
    }
    fit_columns(table, out->width, widths, widths + table->headings.count);
    write_cells(table, (listing_row){.cells = table->headings.items}, widths, STYLE_DIM, out);
    for (const listing_row *row = table->rows.items; row < table->rows.items + table->rows.count && report_flush(out);
         row++) {
        if (row->sort == LISTING_CELLS) {
            write_cells(table, *row, widths, STYLE_PLAIN, out);
            continue;
        }
        report_style(out, row->sort == LISTING_GROUP ? STYLE_BOLD : row->style);
        report_wrapped(out, row->cells[0] ? row->cells[0] : "", row->indent);
        report_style(out, STYLE_PLAIN);
    }
}

/* ---- As markup ---- */

static void put_lines(const char *text, report *out) {
    bool html = out->form == MUSTER_HTML;
    buffer line = SHORT_BUFFER;
    for (size_t length; text && *text; text += length + (text[length] != '\0')) {
        length = strcspn(text, "\n");
        line.length = 0;
        buffer_add(&line, text, length);
        (html ? put_markup : put_markdown)(&out->text, buffer_text(&line));
        buffer_put(&out->text, !text[length] ? "" : html ? "<br>" : "; ");
    }
    buffer_free_scratch(&line, &out->text);
}

static void write_markup_row(const listing *table, const listing_row *row, const char *tag, report *out) {
    bool html = out->form == MUSTER_HTML;
    bool is_group = row->sort == LISTING_GROUP;
    buffer_put(&out->text, html ? "<tr>" : "|");
    for (size_t c = 0; c < table->headings.count; c++) {
        if (html) {
            buffer_format(&out->text, "<%s>", is_group ? "th" : tag);
            put_lines(row->cells[c], out);
            buffer_format(&out->text, "</%s>", is_group ? "th" : tag);
        } else {
            buffer_put(&out->text, is_group && !c ? " **" : " ");
            put_lines(row->cells[c], out);
            buffer_put(&out->text, is_group && !c ? "** |" : " |");
        }
    }
    buffer_put(&out->text, html ? "</tr>\n" : "\n");
}

static void write_markup(const listing *table, report *out) {
    bool html = out->form == MUSTER_HTML;
    buffer_put(&out->text, html ? "<table><thead>" : "\n");
    write_markup_row(table, &(listing_row){.cells = table->headings.items}, "th", out);
    for (size_t c = 0; !html && c < table->headings.count; c++) {
        buffer_put(&out->text, "|---");
    }
    buffer_put(&out->text, html ? "</thead><tbody>\n" : "|\n");
    for (size_t i = 0; i < table->rows.count && report_flush(out); i++) {
        write_markup_row(table, &table->rows.items[i], "td", out);
    }
    buffer_put(&out->text, html ? "</tbody></table>\n" : "");
}

void document_listing(listing *table, report *out) {
    if (!table->memory.failed && table->rows.count && out->form == MUSTER_TEXT) {
        write_text(table, out);
    } else if (!table->memory.failed && table->rows.count) {
        write_markup(table, out);
    }
    report_free_arena(out, &table->memory);
}
