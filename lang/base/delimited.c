#include "lang/base/delimited.h"

#include "lang/base/unicode.h"

#include <csv.h>
#include <stdio.h>
#include <string.h>

enum { SNIFFED_LINES = 200, LETTERS = 26, CELL_BLOCK = 4096 };

typedef struct {
    arena *memory;
    delimited_rows *rows;
    delimited_row row;
    span cell; /* The text that libcsv has been given since the last cell ended. */
} reader;

static size_t space_size(const char *text, size_t room) {
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\x89", "\xE2\x80\x8B", "\xE2\x80\xAF", "\xEF\xBB\xBF"};
    if ((unsigned char)*text < 0x80) {
        return *text == ' ' || (*text >= '\t' && *text <= '\r');
    }
    for (size_t i = 0; i < COUNT_OF(wide); i++) {
        if (strlen(wide[i]) <= room && !memcmp(text, wide[i], strlen(wide[i]))) {
            return strlen(wide[i]);
        }
    }
    return 0;
}

void delimited_trim(const char **start, const char **end) {
    for (size_t size = 1; size && *start < *end; *start += size) {
        size = space_size(*start, (size_t)(*end - *start));
    }
    while (*start < *end) {
        const char *last = *end - 1;
        while (last > *start && unicode_continues(*last)) {
            last--;
        }
        if (!space_size(last, (size_t)(*end - last))) {
            return;
        }
        *end = last;
    }
}

/* Gives 0 if the first line is not one such as `sep=;`. */
static char named_separator(const char *text) {
    text += *text == '"';
    bool names = (!strncmp(text, "sep=", 4) || !strncmp(text, "SEP=", 4)) && text[4] && text[4] != '\n';
    return (char)(names && (unsigned char)text[4] < 0x80 && text[4] != '"' ? text[4] : 0);
}

/* `text` is at an opening quote. NULL if it never closes. */
static const char *after_quoted(const char *text) {
    for (text = strchr(text + 1, '"'); text && text[1] == '"';) {
        text = strchr(text + 2, '"');
    }
    return text ? text + 1 : NULL;
}

static const char separators[] = "\t;,";

/* A tab that only pads another separator, or the end of its line, says nothing. */
static bool separates(const char *line, const char *at) {
    return *at != '\t' || (at > line && !strchr(";,", at[-1]) && !strchr(";,\n", at[strspn(at, "\t ")]));
}

/* In `11,12;Rout` and `2,5;Rout`, the comma is a part of the first cell. */
static const char *after_leading_numbers(const char *line) {
    const char *end = line + strspn(line, "0123456789,- –");
    return *line >= '0' && *line <= '9' && (*end == ';' || *end == '\t') && separates(line, end) ? end : line;
}

/* A separator scores for being in the line, and more for being the first there: commas in prose come later. */
static const char *score_line(const char *line, size_t *scores) {
    bool seen[sizeof separators] = {false};
    bool first = true;
    const char *at = after_leading_numbers(line);
    for (bool starts_cell = true; *at && *at != '\n';) {
        const char *closed = starts_cell && *at == '"' ? after_quoted(at) : NULL;
        const char *separator = strchr(separators, *at);
        if (separator && !seen[separator - separators] && separates(line, at)) {
            seen[separator - separators] = true;
            scores[separator - separators] += first ? 3 : 2;
            first = false;
        }
        starts_cell = separator || (starts_cell && *at == ' ');
        at = closed ? closed : at + (*at == '\t' ? strspn(at, "\t ") : 1);
    }
    return at + (*at == '\n');
}

char delimited_separator(const source_file *file) {
    if (named_separator(file->text)) {
        return named_separator(file->text);
    }
    size_t scores[sizeof separators] = {0};
    const char *line = file->text;
    for (int lines = 0; *line && lines < SNIFFED_LINES; lines++) {
        line = score_line(line + strspn(line, "\n"), scores);
    }
    size_t best = 0;
    for (size_t i = 1; separators[i]; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return (char)(scores[best] ? separators[best] : ',');
}

static void take_cell(void *bytes, size_t length, void *user) {
    reader *r = user;
    const char *start = length ? bytes : "";
    const char *end = start + length;
    delimited_trim(&start, &end);
    delimited_cell cell = {start == end ? "" : arena_text(r->memory, start, (size_t)(end - start)), r->cell};
    if (cell.text) {
        (void)ARENA_PUSH(r->memory, &r->row.cells, cell);
    }
    r->cell.start = r->cell.end + 1;
}

static void take_row(int ending, void *user) {
    (void)ending;
    reader *r = user;
    while (r->row.cells.count && !*r->row.cells.items[r->row.cells.count - 1].text) {
        r->row.cells.count--;
    }
    if (r->row.cells.count && ARENA_PUSH(r->memory, r->rows, r->row)) {
        r->row = (delimited_row){.number = r->row.number};
    }
    r->row.number++;
    r->cell.start = r->cell.end + 1;
}

static status refuse_open_quote(const reader *r, problems *found) {
    problem_error(found, (span){r->cell.file, r->cell.start, r->cell.start + 1},
                  "the quote that begins cell %s, in row %zu, is never closed",
                  delimited_cell_name(r->row.number, r->row.cells.count).text, r->row.number);
    problem_advice(found, "end the cell with a quote. A quote inside it is written twice: \"Move 6\"\" back\"");
    return STATUS_FAULT;
}

static void begin_parser(struct csv_parser *csv, char separator) {
    csv_init(csv, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(csv, (unsigned char)separator);
    csv_set_blk_size(csv, CELL_BLOCK);
}

/* libcsv does not say where a cell lies, so it is fed up to one separator at a time. A cell with quotes that do not
 * enclose it, such as `6" back` or `"Run!" he cries`, is fed again as plain text. */
static status read_cells(reader *r, struct csv_parser *csv, char separator, problems *found) {
    const source_file *file = r->cell.file;
    const char stops[] = {separator, '\n', 0};
    r->cell.start = named_separator(file->text) ? (uint32_t)strcspn(file->text, "\n") + 1 : 0;
    for (size_t at = r->cell.start; at <= file->length && !r->memory->failed;) {
        size_t length = strcspn(file->text + at, stops);
        const char *end = file->text + at + length;
        r->cell.end = (uint32_t)(at + length);
        if (csv_parse(csv, file->text + at, length, take_cell, take_row, r) == length &&
            csv_parse(csv, *end ? end : "\n", 1, take_cell, take_row, r) == 1) {
            at += length + 1;
            csv_set_quote(csv, '"');
        } else if (csv_error(csv) != CSV_EPARSE) {
            return STATUS_NO_MEMORY;
        } else if (memchr(file->text + r->cell.start, '\n', at - r->cell.start)) {
            break;
        } else {
            at = r->cell.start;
            csv_free(csv);
            begin_parser(csv, separator);
            csv_set_quote(csv, 0);
        }
    }
    return r->memory->failed               ? STATUS_NO_MEMORY
           : r->cell.start <= file->length ? refuse_open_quote(r, found)
                                           : STATUS_DONE;
}

status delimited_read(arena *memory, const source_file *file, char separator, problems *found, delimited_rows *out) {
    *out = (delimited_rows){0};
    struct csv_parser csv;
    begin_parser(&csv, separator);
    reader r = {.memory = memory, .rows = out, .row = {.number = 1}, .cell = {.file = file}};
    status result = read_cells(&r, &csv, separator, found);
    csv_free(&csv);
    return result;
}

delimited_cell delimited_at(const delimited_row *row, size_t column) {
    if (column < row->cells.count) {
        return row->cells.items[column];
    }
    span last = row->cells.items[row->cells.count - 1].where;
    return (delimited_cell){"", {last.file, last.end, last.end}};
}

cell_name delimited_cell_name(size_t row_number, size_t column) {
    char letters[8] = "";
    char *first = letters + sizeof letters - 1;
    for (size_t rest = column + 1; rest && first > letters; rest = (rest - 1) / LETTERS) {
        *--first = (char)('A' + (rest - 1) % LETTERS);
    }
    cell_name name;
    snprintf(name.text, sizeof name.text, "%s%zu", first, row_number);
    return name;
}
