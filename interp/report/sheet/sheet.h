/* A quick-reference sheet, to print. */
#ifndef MUSTER_REPORT_SHEET_SHEET_H
#define MUSTER_REPORT_SHEET_SHEET_H

#include "interp/design/sheet/sheet.h"
#include "interp/report/report.h"

#include <string.h>

#define HOUSE_RULE_MARK "◆"

void report_sheet_html(const rules_sheet *sheet, report *out);
void report_sheet_markdown(const rules_sheet *sheet, report *out);

/* ---- What the forms share ---- */

typedef struct {
    void (*escape)(buffer *out, const char *text);
    const char *term_open, *term_close;
} sheet_markup;

void put_sheet_text(buffer *out, const char *text, sheet_markup markup);

static inline const char *lead_ending(const sheet_part *part) {
    const char *last = strrchr(part->lead, '?');
    return *part->text && (!last || last[1]) ? ":" : "";
}

/* The cell that carries a row's `ref` and its mark as a house rule: the last, but for a chance. */
static inline size_t marked_cell(const sheet_part *row) {
    return row->cells.count - 1 - (row->cells.items[row->cells.count - 1].role == CELL_CHANCE);
}

static inline bool is_table_part(const sheet_part *part) {
    return part->tag == SHEET_COLUMNS || part->tag == SHEET_ROW;
}

#endif
