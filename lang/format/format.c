/* The second half of `fmt`: elastic tab stops. lines.c has cut each line into cells, such as `+1`, `"Cover"` and
 * `if cover`. Here each run of like lines gets columns as wide as their widest cell, and then so do their comments. */
#include "lang/format/format.h"

#include "lang/base/unicode.h"
#include "lang/format/lines.h"
#include "lang/syntax/parse.h"

#include <string.h>

enum {
    INDENT = 2,
    COMMENT_GAP = 2,
    WIDEST_ALIGNED = 60,    /* A wider cell sticks out, so as not to push all its fellows off the page. */
    FURTHEST_COMMENT = 100, /* The same for the code before a comment. */
    SHORTEST_RULE = 2,
};

typedef struct {
    const format_lines *from;
    LIST(size_t) widths; /* Of the columns of the present group. */
    buffer code;         /* Every line without its comment, each ending in \n. */
    bool failed;
} aligner;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static line_cell cell_of(const aligner *a, const format_line *line, size_t column) {
    return a->from->cells.items[line->first_cell + column];
}

static size_t width_of(const aligner *a, line_cell cell) {
    return unicode_width(a->from->text.bytes + cell.start, cell.end - cell.start);
}

static line_shape family(line_shape shape) {
    return shape == SHAPE_RULED ? SHAPE_ROW : shape;
}

/* A table is aligned as a whole. Other groups also end at a blank line. */
static const format_line *group_end(const format_line *first, const format_line *end) {
    line_shape shape = family(first->shape);
    const format_line *line = first + 1;
    while (shape != SHAPE_PLAIN && shape != SHAPE_ASIDE && line < end && (shape == SHAPE_ROW || !line->after_blank) &&
           (family(line->shape) == shape || line->shape == SHAPE_ASIDE)) {
        line++;
    }
    return line;
}

static void measure(aligner *a, const format_line *line) {
    for (size_t column = 0; column < line->cell_count && !a->failed; column++) {
        if (column == a->widths.count && !LIST_PUSH(&a->widths, 0)) {
            a->failed = true;
            return;
        }
        size_t width = width_of(a, cell_of(a, line, column));
        a->widths.items[column] = larger(a->widths.items[column], width > WIDEST_ALIGNED ? 0 : width);
    }
}

static void put_cells(aligner *a, const format_line *line) {
    for (size_t column = 0; column < line->cell_count; column++) {
        line_cell cell = cell_of(a, line, column);
        buffer_add(&a->code, a->from->text.bytes + cell.start, cell.end - cell.start);
        if (column + 1 < line->cell_count) {
            size_t width = width_of(a, cell);
            size_t room = larger(width, a->widths.items[column]);
            buffer_repeat(&a->code, ' ', room - width + (room > 0));
        }
    }
}

/* Draws it under the cells of `row`, each of which but the first begins with its bar. */
static void put_ruled_line(aligner *a, const format_line *row) {
    size_t columns = row->cell_count;
    columns -= a->from->text.bytes[cell_of(a, row, columns - 1).start] != '|';
    buffer_repeat(&a->code, '-', a->widths.items[0] + (a->widths.items[0] > 0));
    for (size_t column = 1; column < columns; column++) {
        bool is_last = column + 1 == columns;
        buffer_put(&a->code, "|");
        if (!is_last || width_of(a, cell_of(a, row, column)) > 1) {
            buffer_repeat(&a->code, '-', larger(a->widths.items[column], SHORTEST_RULE) - is_last);
        }
    }
}

static void put_group(aligner *a, const format_line *first, const format_line *end) {
    const format_line *heading = NULL;
    a->widths.count = 0;
    for (const format_line *line = first; line < end; line++) {
        if (line->cell_count > 1) {
            measure(a, line);
            heading = heading ? heading : line;
        }
    }
    bool has_columns = !a->failed && heading && (heading->cell_count > 2 || a->widths.items[0]);
    for (const format_line *line = first; line < end && !a->failed; line++) {
        buffer_repeat(&a->code, ' ', line->indent * INDENT);
        if (line->shape == SHAPE_RULED && has_columns && line - heading <= 1) {
            put_ruled_line(a, heading);
        } else {
            put_cells(a, line);
        }
        buffer_put(&a->code, "\n");
    }
}

static bool ends_in_comment(const format_line *line) {
    return line->cell_count && line->comment.file;
}

/* Comments on neighbouring lines share a column: their writer's, if the code leaves room for it. */
static size_t comment_column(const format_line *first, const format_line *end, const char *code) {
    size_t written = FURTHEST_COMMENT;
    size_t needed = 0;
    for (const format_line *line = first; line < end && ends_in_comment(line); line++) {
        if (line > first && line->after_blank) {
            break;
        }
        size_t length = strcspn(code, "\n");
        size_t width = unicode_width(code, length) + COMMENT_GAP;
        needed = larger(needed, width > FURTHEST_COMMENT ? 0 : width);
        written = line->comment_column < written ? line->comment_column : written;
        code += length + 1;
    }
    return larger(written, needed);
}

static void put_lines(const format_lines *from, const char *code, const char *ending, buffer *out) {
    size_t column = 0;
    for (size_t i = 0; i < from->lines.count; i++) {
        const format_line *line = &from->lines.items[i];
        size_t length = strcspn(code, "\n");
        buffer_put(out, line->after_blank ? ending : "");
        buffer_add(out, code, length);
        if (ends_in_comment(line)) {
            if (!i || line->after_blank || !ends_in_comment(line - 1)) {
                column = comment_column(line, from->lines.items + from->lines.count, code);
            }
            size_t width = unicode_width(code, length);
            buffer_repeat(out, ' ', larger(column, width + COMMENT_GAP) - width);
        }
        if (line->comment.file) {
            buffer_add(out, line->comment.file->text + line->comment.start, line->comment.end - line->comment.start);
        }
        buffer_put(out, ending);
        code += length + 1;
    }
}

static bool align(const format_lines *from, const char *ending, buffer *out) {
    aligner a = {.from = from};
    for (size_t done = 0; done < from->lines.count && !a.failed;) {
        const format_line *end = group_end(from->lines.items + done, from->lines.items + from->lines.count);
        put_group(&a, from->lines.items + done, end);
        done = (size_t)(end - from->lines.items);
    }
    const char *code = buffer_text(&a.code);
    bool aligned = !a.failed && !a.code.failed;
    if (aligned) {
        put_lines(from, code, ending, out);
    }
    LIST_FREE(&a.widths);
    buffer_free(&a.code);
    return aligned && !out->failed;
}

static bool format_source(const source_file *source, const char *ending, buffer *out) {
    token_list tokens;
    format_lines lines = {0};
    bool done = tokens_scan(source, false, &tokens);
    if (done) {
        tokens_lay_out(&tokens, PLACE_TOP);
        done = lines_gather(&tokens, &lines) && align(&lines, ending, out);
    }
    lines_free(&lines);
    LIST_FREE(&tokens.all);
    return done;
}

status format_rules(const char *name, const char *text, size_t length, problems *found, buffer *out) {
    static const char mark[] = "\xEF\xBB\xBF";
    arena memory = {0};
    interner names = {0};
    ast_file *file;
    parse_setting setting = {.memory = &memory, .names = &names, .found = found};
    status result = parse_file(setting, name, text, length, 0, &file);
    if (result == STATUS_DONE && length) {
        const char *line_end = memchr(text, '\n', length);
        bool crlf = line_end && line_end > text && line_end[-1] == '\r';
        buffer_put(out, length >= strlen(mark) && !memcmp(text, mark, strlen(mark)) ? mark : "");
        result = format_source(file->source, crlf ? "\r\n" : "\n", out) ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    intern_free(&names);
    arena_free(&memory);
    return result;
}
