/* A sheet as Markdown, with GitHub's tables. */
#include "interp/report/sheet/sheet.h"

static void put_words(buffer *out, const char *text) {
    put_sheet_text(out, text, (sheet_markup){put_markdown, "*", "*"});
}

static void put_marks(buffer *out, const sheet_part *part) {
    if (*part->ref) {
        buffer_put(out, *part->ref >= '0' && *part->ref <= '9' ? " (§" : " (");
        put_words(out, part->ref);
        buffer_put(out, ")");
    }
    buffer_put(out, part->house_rule ? " " HOUSE_RULE_MARK : "");
}

static void put_repeated(buffer *out, const char *cell, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_put(out, cell);
    }
    buffer_put(out, "|\n");
}

/* Markdown has no table without a heading, so one that has none gets an empty one. */
static void put_row(buffer *out, const sheet_part *row, bool opens_table) {
    size_t marked = marked_cell(row);
    if (opens_table && row->tag == SHEET_ROW) {
        put_repeated(out, "| ", row->cells.count);
        put_repeated(out, "|---", row->cells.count);
    }
    for (size_t i = 0; i < row->cells.count; i++) {
        buffer_put(out, row->depth && row->cells.items[i].role == CELL_TEXT ? "| – " : "| ");
        put_words(out, row->cells.items[i].text);
        if (i == marked) {
            put_marks(out, row);
        }
        buffer_put(out, " ");
    }
    buffer_put(out, "|\n");
    if (row->tag == SHEET_COLUMNS) {
        put_repeated(out, "|---", row->cells.count);
    }
}

static bool is_listed(const sheet_part *part) {
    return part->tag == SHEET_BULLET || part->tag == SHEET_STEP;
}

static void put_line(buffer *out, const sheet_part *part) {
    buffer_repeat(out, ' ', 2 * (size_t)part->depth);
    buffer_put(out, part->tag == SHEET_CHAPTER                              ? "## "
                    : part->tag == SHEET_HEADING || part->tag == SHEET_CARD ? "### "
                    : is_listed(part)                                       ? "- "
                                                                            : "");
    if (part->lead) {
        buffer_put(out, "**");
        put_words(out, part->lead);
        buffer_format(out, "%s**%s", lead_ending(part), *part->text ? " " : "");
    }
    put_words(out, part->text);
    put_marks(out, part);
    buffer_put(out, "\n");
}

void report_sheet_markdown(const rules_sheet *sheet, report *out) {
    buffer_put(&out->text, "# ");
    put_words(&out->text, sheet->title);
    buffer_put(&out->text, *sheet->credit ? "\n\nSource: " : "");
    put_words(&out->text, sheet->credit);
    buffer_put(&out->text, sheet->has_house_rules ? "\n\n" HOUSE_RULE_MARK " marks a house rule.\n" : "\n");
    for (size_t i = 0; i < sheet->parts.count && report_flush(out); i++) {
        const sheet_part *part = &sheet->parts.items[i];
        bool goes_on =
            i && ((part->tag == SHEET_ROW && is_table_part(part - 1)) || (is_listed(part) && is_listed(part - 1)));
        buffer_put(&out->text, goes_on ? "" : "\n");
        if (is_table_part(part)) {
            put_row(&out->text, part, !goes_on);
        } else {
            put_line(&out->text, part);
        }
    }
}
