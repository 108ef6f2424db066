/* The tables of a Markdown page, each under the nearest heading. */
#include "interp/import/chart.h"

#include <string.h>

static const char *line_end(const char *line) {
    return line + strcspn(line, "\n");
}

static const char *next_line(const char *line) {
    line = line_end(line);
    return line + (*line == '\n');
}

static bool has_bar(const char *line) {
    return line[strcspn(line, "|\n")] == '|';
}

static bool is_ruled(const char *line) {
    return line + strspn(line, "|-:+> \t") == line_end(line) && has_bar(line) && line[strcspn(line, "-\n")] == '-';
}

/* Tables typed by hand often have the bars without the ruled line. */
bool is_markdown(const source_file *file) {
    size_t lines = 0;
    size_t barred = 0;
    for (const char *line = file->text; *line; line = next_line(line)) {
        if (is_ruled(line)) {
            return true;
        }
        lines += *line != '\n';
        barred += has_bar(line);
    }
    return barred > 1 && barred * 3 >= lines * 2;
}

/* A bar that is escaped, or within [[a link|its words]], parts nothing. */
static const char *cell_end(const char *at, const char *end) {
    for (bool in_link = false; at < end && (*at != '|' || in_link); at++) {
        if (*at == '\\' && at + 1 < end) {
            at++;
        } else if ((*at == '[' || *at == ']') && at[1] == *at) {
            in_link = *at == '[';
        }
    }
    return at;
}

static void add_row(importer *im, delimited_rows *rows, const char *line, size_t number) {
    delimited_row row = {.number = number};
    const char *end = line_end(line);
    const char *at = line + strspn(line, " \t");
    at += at[0] == '>' && at[1 + strspn(at + 1, " ")] == '|' ? 1 + strspn(at + 1, " ") : 0;
    for (at += *at == '|'; at < end; at++) {
        const char *start = at;
        const char *stop = at = cell_end(at, end);
        delimited_trim(&start, &stop);
        span where = {im->file, (uint32_t)(start - im->file->text), (uint32_t)(stop - im->file->text)};
        delimited_cell cell = {plain_words(im, start, (size_t)(stop - start), true), where};
        (void)ARENA_PUSH(&im->memory, &row.cells, cell);
    }
    while (row.cells.count && !*row.cells.items[row.cells.count - 1].text) {
        row.cells.count--;
    }
    if (row.cells.count) {
        (void)ARENA_PUSH(&im->memory, rows, row);
    }
}

static bool has_key(const delimited_rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        for (size_t column = 0; column < 2; column++) {
            const char *text = delimited_at(&rows->items[i], column).text;
            row_key key;
            if (key_read(text, strlen(text), &key) != KEY_NONE) {
                return true;
            }
        }
    }
    return false;
}

static bool read_table(importer *im, const delimited_rows *rows, const char *title) {
    if (rows->count < 2) {
        return true;
    }
    if (!has_key(rows)) {
        problem_warning(im->found, rows->items[0].cells.items[0].where, "this table has no rolls, so it is left out");
        return true;
    }
    return read_either_way(im, rows, title);
}

static bool is_title(const char *line, size_t number) {
    return *line == '#' || !strncmp(line, "**", 2) || (number == 1 && *line != '-' && *line != '\n');
}

bool read_markdown(importer *im) {
    delimited_rows rows = {0};
    const char *title = NULL;
    bool good = true;
    size_t number = 1;
    for (const char *line = im->file->text;; line = next_line(line), number++) {
        if (has_bar(line)) {
            if (!is_ruled(line)) {
                add_row(im, &rows, line, number);
            }
            continue;
        }
        good &= read_table(im, &rows, title);
        title = rows.count > 1 ? NULL : title;
        rows = (delimited_rows){0};
        if (!*line || im->memory.failed) {
            break;
        }
        if (is_title(line, number)) {
            const char *words = line + strspn(line, "#");
            title = plain_words(im, words, (size_t)(line_end(line) - words), true);
        }
    }
    if (good && !im->charts.count) {
        problem_error(im->found, (span){.file = im->file}, "no table here holds the rolls of a chart");
        problem_advice(im->found, "give each row a roll and its result, as in: | 2-4 | Rout |");
    }
    return good && im->charts.count;
}
