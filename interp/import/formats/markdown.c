/* The tables of a Markdown page, each under the nearest heading. cmark reads what is in a cell, but the rows are found
 * here: real pages often lack the ruled line, and cmark would drop in silence any cell beyond the last heading. */
#include "interp/import/importer.h"

#include <string.h>
#include <strings.h>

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
    return line + strspn(line, "|-=:+> \t") == line_end(line) && strcspn(line, "-=\n") < strcspn(line, "\n");
}

static bool begins_html_table(const char *line) {
    return !strncasecmp(line + strspn(line, " \t"), "<table", strlen("<table"));
}

/* Tables typed by hand often have the bars without the ruled line. */
bool is_markdown(const source_file *file) {
    size_t lines = 0;
    size_t barred = 0;
    for (const char *line = file->text; *line; line = next_line(line)) {
        if ((is_ruled(line) && has_bar(line)) || begins_html_table(line)) {
            return true;
        }
        lines += *line != '\n' && *line != '#' && !is_ruled(line);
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
        delimited_cell cell = {markdown_words(im, start, (size_t)(stop - start)), import_span(im, start, stop)};
        (void)ARENA_PUSH(&im->memory, &row.cells, cell);
    }
    while (row.cells.count && !*row.cells.items[row.cells.count - 1].text) {
        row.cells.count--;
    }
    (void)(row.cells.count && ARENA_PUSH(&im->memory, rows, row));
}

/* A heading, a line that is all in bold, or the first line of all. So is one in italics, unless it is just under one.
 */
static bool is_title(const importer *im, const char *line, const char *end, size_t number) {
    const char *below = next_line(line);
    bool emphasised = (*line == '*' || *line == '_') && line[1] != ' ' &&
                      (line[1] == *line || !im->title || im->lead) && (end[-1] == *line || end[-1] == ':');
    bool underlined = is_ruled(below) && strspn(below, "-=") > 2 && !strchr(":|+", below[strspn(below, "-=")]);
    return *line == '#' || emphasised || number == 1 || (underlined && !memchr(line, ':', (size_t)(end - line)));
}

static void read_prose(importer *im, const char *line, size_t number) {
    const char *end = line_end(line);
    line += strspn(line, "> \t");
    delimited_trim(&line, &end);
    if (line < end) {
        bool title = is_title(im, line, end, number);
        line += strspn(line, "#");
        const char *words = markdown_words(im, line, (size_t)(end - line));
        (title ? page_title : page_text)(im, words);
    }
}

/* Gives its last line. */
static const char *read_html_table(importer *im, const char *line, size_t *number) {
    const char *last = line;
    size_t first_number = *number;
    for (const char *at = line; *at && strncasecmp(at, "</table", strlen("</table")) != 0; at++) {
        last = *at == '\n' ? at + 1 : last;
        *number += *at == '\n';
    }
    read_html(im, line, line_end(last), first_number);
    return last;
}

void read_markdown(importer *im) {
    delimited_rows rows = {0};
    size_t number = 1;
    for (const char *line = im->file->text; !im->memory.failed; line = next_line(line), number++) {
        if (is_ruled(line)) {
            continue;
        }
        if (has_bar(line) && !begins_html_table(line) && (*line != '#' || line[1 + strspn(line + 1, " ")] == '|')) {
            add_row(im, &rows, line, number);
            continue;
        }
        if (rows.count > 1) {
            read_cells(im, &rows, GAPS_ARE_BLANK_ROWS);
        }
        rows = (delimited_rows){0};
        if (!*line) {
            break;
        }
        if (begins_html_table(line)) {
            line = read_html_table(im, line, &number);
        } else {
            read_prose(im, line, number);
        }
    }
}
