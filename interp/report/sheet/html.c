/* A sheet as one page of HTML, with no script and nothing to fetch. */
#include "interp/report/sheet/sheet.h"

#include <string.h>

enum { LINE_BYTES = 60, DEEPEST_INDENT = 5, MOST_ROWS_UNBROKEN = 30, NARROWEST_COLUMN = 44, BRIEF_KEY = 20 };

static const char style[] =
    "@page{size:A4;margin:10mm}"
    "html{background:#fff;color:#111}"
    "body{text-wrap:pretty;margin:0 auto;padding:1em;max-width:75em;font:15px/1.25 \"Helvetica "
    "Neue\",Arial,\"Liberation "
    "Sans\",sans-serif}"
    "header{border-bottom:.2em solid #111;margin-bottom:.7em;padding-bottom:.3em}"
    "h1{font-size:1.9em;margin:0}header p{color:#444}"
    "main{columns:22em;column-gap:1.6em;column-rule:1px solid #ccc}"
    "h2{font-size:1.1em;margin:.9em 0 .3em;padding:.15em .4em;background:#222;color:#fff;text-transform:uppercase;"
    "letter-spacing:.05em;print-color-adjust:exact;-webkit-print-color-adjust:exact}h2:first-child{margin-top:0}"
    "h3{font-size:1.08em;margin:.65em 0 .2em;border-bottom:1px solid #111}h2,h3,.opens{break-after:avoid}"
    "p{margin:0;overflow-wrap:break-word}p.lead{margin-top:.3em}p.note{color:#444;font-size:.92em;break-before:avoid}"
    ".in1,.in2,.in3,.in4,.in5{text-indent:-.6em}.in1{padding-left:1.2em}.in2{padding-left:2em}.in3{padding-left:2.8em}"
    ".in4{padding-left:3.6em}.in5{padding-left:4.4em}"
    "ul{margin:0;padding-left:1.5em}ul+p.in1{padding-left:0;text-indent:0}"
    "table{width:100%;border-collapse:collapse;margin:.2em "
    "0}table.short,tr{break-inside:avoid}.wide{column-span:all}table.wide{margin-bottom:.8em}abbr{text-decoration:none}"
    "th,td{padding:.08em .35em;text-align:left;vertical-align:top;border-bottom:1px solid #ddd}"
    "th{padding-right:.9em;border-color:#777;font-size:.92em;vertical-align:bottom}"
    "td.in1{padding-left:1.4em;text-indent:0}td.key{font-weight:bold;width:1%;padding-right:1em}"
    "td.brief{white-space:nowrap}.chance{padding-right:.35em;text-align:right;color:#444}"
    ".ref{float:right;margin-left:.5em;text-indent:0;color:#555;font-size:.85em;font-weight:normal;font-style:normal}"
    ".cards{break-before:page;margin-top:1em}"
    ".card{display:inline-block;box-sizing:border-box;vertical-align:top;width:calc(50% - .6em);min-width:18em;"
    "margin:.3em;padding:.3em .6em;border:1px solid #111;font-size:10pt;break-inside:avoid}"
    ".card h3{margin:0;font-weight:normal}.card td{padding:.2em .35em}.card td.key{width:auto}"
    ".track{word-spacing:.25em;width:55%}.track i{font-style:normal;font-weight:bold;border:1px solid #111;"
    "border-radius:1em;padding:0 .25em;white-space:nowrap}.blank{width:55%;border-bottom:1px solid #111}"
    ".house{background:#fff3c4;print-color-adjust:exact;-webkit-print-color-adjust:exact}";

/* The longer the sheet, the smaller its print, so that it stays on one leaf for as long as it can be read. */
static const struct {
    size_t most_lines;
    const char *points;
    int columns;
} prints[] = {{75, "11", 2}, {105, "9.5", 2}, {125, "8.5", 2}, {170, "10", 2},
              {215, "9", 2}, {250, "8.5", 2}, {390, "7.5", 3}, {SIZE_MAX, "7", 3}};

void put_sheet_text(buffer *out, const char *text, sheet_markup markup) {
    buffer piece = {0};
    while (*text) {
        size_t plain = strcspn(text, TERM_OPEN TERM_CLOSE);
        piece.length = 0;
        buffer_add(&piece, text, plain);
        markup.escape(out, buffer_text(&piece));
        text += plain;
        if (*text) {
            buffer_put(out, *text++ == *TERM_OPEN ? markup.term_open : markup.term_close);
        }
    }
    buffer_free_scratch(&piece, out);
}

static void put_html(buffer *out, const char *text) {
    put_sheet_text(out, text, (sheet_markup){put_markup, "<i>", "</i>"});
}

static void put_marks(buffer *out, const sheet_part *part) {
    if (*part->ref || part->house_rule) {
        buffer_put(out, "<span class=\"ref\">");
        put_html(out, part->ref);
        buffer_put(out,
                   part->house_rule ? " <abbr title=\"House rule\">" HOUSE_RULE_MARK "</abbr></span> " : "</span> ");
    }
}

static void put_indent_class(buffer *out, int depth) {
    if (depth) {
        buffer_format(out, " in%d", depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
    }
}

static void put_row(buffer *out, const sheet_part *row) {
    static const char *const classes[] = {[CELL_TEXT] = "",
                                          [CELL_KEY] = "key brief",
                                          [CELL_CHANCE] = "chance",
                                          [CELL_TRACK] = "track",
                                          [CELL_BLANK] = "blank"};
    const char *element = row->tag == SHEET_COLUMNS ? "th" : "td";
    size_t marked = marked_cell(row);
    buffer_put(out, row->house_rule ? "<tr class=\"house\">" : "<tr>");
    for (size_t i = 0; i < row->cells.count; i++) {
        const sheet_cell *cell = &row->cells.items[i];
        bool brief = text_width(cell->text) <= BRIEF_KEY;
        buffer_format(out, "<%s class=\"%s", element, cell->role == CELL_KEY && !brief ? "" : classes[cell->role]);
        put_indent_class(out, cell->role == CELL_TEXT ? row->depth : 0);
        buffer_put(out, "\">");
        if (i == marked) {
            put_marks(out, row);
        }
        put_html(out, cell->text);
        buffer_format(out, "</%s>", element);
    }
    buffer_put(out, "</tr>\n");
}

static size_t table_end(const rules_sheet *sheet, size_t first) {
    size_t end = first + 1;
    while (end < sheet->parts.count && sheet->parts.items[end].tag == SHEET_ROW) {
        end++;
    }
    return end;
}

static size_t narrowest_width(const sheet_cell *cell) {
    if (cell->role == CELL_KEY && text_width(cell->text) <= BRIEF_KEY) {
        return text_width(cell->text);
    }
    size_t longest = 0;
    for (const char *at = cell->text; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        longest = length > longest ? length : longest;
        at += length;
    }
    return longest;
}

/* A table that cannot be wrapped to fit a column runs across the page, and so does what introduces it. */
static bool is_wide(const rules_sheet *sheet, size_t at) {
    const sheet_part *parts = sheet->parts.items;
    at += parts[at].tag == SHEET_CHAPTER; /* No chapter is empty. */
    at += parts[at].tag == SHEET_HEADING;
    for (int steps = 0; steps < 2 && at < sheet->parts.count && parts[at].tag == SHEET_STEP; steps++) {
        at++;
    }
    if (at >= sheet->parts.count || !is_table_part(&parts[at])) {
        return false;
    }
    size_t end = table_end(sheet, at);
    size_t width = 0;
    for (size_t cell = 0; cell < parts[at].cells.count; cell++) {
        size_t widest = 0;
        for (size_t row = at; row < end; row++) {
            size_t needed = narrowest_width(&parts[row].cells.items[cell]);
            widest = needed > widest ? needed : widest;
        }
        width += widest + 1;
    }
    return width > NARROWEST_COLUMN;
}

/* These two give the part that follows. */
static size_t write_table(const rules_sheet *sheet, size_t first, report *out) {
    const sheet_part *parts = sheet->parts.items;
    size_t end = table_end(sheet, first);
    buffer_format(&out->text, "<table class=\"%s%s\">\n", end - first <= MOST_ROWS_UNBROKEN ? "short" : "",
                  is_wide(sheet, first) ? " wide" : "");
    for (size_t i = first; i < end && report_flush(out); i++) {
        put_row(&out->text, &parts[i]);
    }
    buffer_put(&out->text, "</table>\n");
    return end;
}

static size_t write_bullets(const rules_sheet *sheet, size_t at, buffer *out) {
    buffer_put(out, "<ul>\n");
    for (; at < sheet->parts.count && sheet->parts.items[at].tag == SHEET_BULLET; at++) {
        buffer_put(out, sheet->parts.items[at].house_rule ? "<li class=\"house\">" : "<li>");
        put_marks(out, &sheet->parts.items[at]);
        put_html(out, sheet->parts.items[at].text);
        buffer_put(out, "</li>\n");
    }
    buffer_put(out, "</ul>\n");
    return at;
}

static void put_line(buffer *out, const rules_sheet *sheet, size_t at) {
    const sheet_part *part = &sheet->parts.items[at];
    const sheet_part *next = at + 1 < sheet->parts.count ? part + 1 : NULL;
    const char *element = part->tag == SHEET_CHAPTER                              ? "h2"
                          : part->tag == SHEET_HEADING || part->tag == SHEET_CARD ? "h3"
                                                                                  : "p";
    bool opens = next && (next->depth > part->depth || is_table_part(next));
    buffer_format(out, "<%s class=\"%s%s%s", element,
                  part->lead                   ? "lead"
                  : part->tag == SHEET_CAPTION ? "note"
                                               : "",
                  part->house_rule ? " house" : "", opens ? " opens" : "");
    put_indent_class(out, part->depth);
    buffer_put(out, is_wide(sheet, at) ? " wide" : "");
    buffer_put(out, "\">");
    put_marks(out, part);
    if (part->lead) {
        buffer_put(out, "<b>");
        put_html(out, part->lead);
        buffer_format(out, "%s</b> ", lead_ending(part));
    }
    put_html(out, part->text);
    buffer_format(out, "</%s>\n", element);
}

static void put_opening(buffer *out, const rules_sheet *sheet) {
    size_t lines = 0;
    size_t print = 0;
    for (size_t i = 0; i < sheet->parts.count && sheet->parts.items[i].tag != SHEET_CARD; i++) {
        const sheet_part *part = &sheet->parts.items[i];
        lines += 1 + strlen(part->text) / LINE_BYTES + (part->tag == SHEET_CHAPTER || part->tag == SHEET_HEADING);
    }
    while (lines > prints[print].most_lines) {
        print++;
    }
    buffer_put(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    put_html(out, sheet->title);
    buffer_format(
        out,
        "</title>\n<style>%s\n@media "
        "print{body{padding:0;max-width:none;font-size:%spt}main{columns:%d}}</style>\n</head>\n<body>\n<header>\n<h1>",
        style, prints[print].points, prints[print].columns);
    put_html(out, sheet->title);
    buffer_put(out, "</h1>\n<p>");
    buffer_put(out, sheet->has_house_rules ? "<span class=\"ref house\">" HOUSE_RULE_MARK " House rule</span>" : "");
    put_html(out, *sheet->credit ? sheet->credit : "Quick reference");
    buffer_put(out, "</p>\n</header>\n<main>\n");
}

void report_sheet_html(const rules_sheet *sheet, report *out) {
    bool in_cards = false;
    put_opening(&out->text, sheet);
    for (size_t at = 0; at < sheet->parts.count && report_flush(out);) {
        const sheet_part *part = &sheet->parts.items[at];
        if (part->tag == SHEET_CARD) {
            buffer_put(&out->text, in_cards ? "</section><section class=\"card\">\n"
                                            : "</main>\n<div class=\"cards\"><section class=\"card\">\n");
            in_cards = true;
        }
        if (is_table_part(part)) {
            at = write_table(sheet, at, out);
        } else if (part->tag == SHEET_BULLET) {
            at = write_bullets(sheet, at, &out->text);
        } else {
            put_line(&out->text, sheet, at++);
        }
    }
    buffer_format(&out->text, "%s\n</body>\n</html>\n", in_cards ? "</section></div>" : "</main>");
}
