/* The tables of a web page, each under the nearest heading. It follows the tags as they come, and builds no tree, so a
 * cell or a row that is never closed simply ends where the next begins. */
#include "interp/import/importer.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_TAG = 4000, MOST_SPANNED = 200 };

/* What follows `<!--`, `<script` or `<style` is not the page's words. */
static const char *skip_to(const char *at, const char *end, const char *ending) {
    size_t length = strlen(ending);
    while (at + length <= end && strncasecmp(at, ending, length) != 0) {
        at++;
    }
    return at + length <= end ? at + length : end;
}

static size_t span_of_attribute(const char *value) {
    int64_t span_count = 1;
    value += *value == '"' || *value == '\'';
    return take_number(&value, &span_count) && span_count > 1 && span_count <= MOST_SPANNED ? (size_t)span_count : 1;
}

const char *html_tag_read(const char *at, const char *end, html_tag *out) {
    *out = (html_tag){.closes = at[1] == '/', .columns = 1, .rows = 1};
    if (!strncmp(at, "<!--", 4)) {
        *out = (html_tag){.name = "!", .within_words = true, .known = true};
        return skip_to(at, end, "-->");
    }
    const char *name = at + 1 + out->closes;
    size_t length = is_letter(*name) ? strspn(name, LETTERS DIGITS ":-") : 0;
    make_plain(name, length < sizeof out->name ? length : sizeof out->name - 1, out->name);
    const char *stop = end - at > LONGEST_TAG ? at + LONGEST_TAG : end;
    bool has_words = false;
    bool has_values = false;
    char quote = 0;
    for (at = name + length; length && at < stop && (quote || (*at != '>' && *at != '<')); at++) {
        quote = (char)(quote ? (*at == quote ? 0 : quote) : at[-1] == '=' && (*at == '"' || *at == '\'') ? *at : 0);
        has_words |= is_letter(*at);
        has_values |= *at == '=';
        if (!quote && (!strncasecmp(at, "colspan=", 8) || !strncasecmp(at, "rowspan=", 8))) {
            *((*at | ' ') == 'c' ? &out->columns : &out->rows) = span_of_attribute(at + 8);
        }
    }
    if (!length || at >= stop || *at != '>') {
        return NULL;
    }
    out->within_words = is_among(out->name, " a b i u s em strong span sub sup code small font mark abbr del ins wbr ");
    /* In "<a point and >2", the words are no attributes. */
    out->known = (has_values || !has_words) &&
                 (out->within_words || is_among(out->name, " p br div hr img ul ol li dl dt dd h1 h2 h3 h4 h5 h6 table "
                                                           "thead tbody tr th td caption blockquote section pre "));
    if (!out->closes && is_among(out->name, " script style ")) {
        return skip_to(at, end, out->name[1] == 'c' ? "</script>" : "</style>");
    }
    return at + 1;
}

bool is_html(const source_file *file) {
    const char *end = file->text + file->length;
    const char *at = file->text + strspn(file->text, " \t\n");
    const char *table = skip_to(at, end, "<table");
    return !strncasecmp(at, "<!doctype", 9) || !strncasecmp(at, "<html", 5) ||
           (*at == '<' && table < end && !strstr(at, "\n#") && !strstr(at, "\n|"));
}

typedef struct {
    delimited_cell cell;
    size_t rows_left;
} tall_cell;

typedef struct {
    importer *im;
    delimited_rows rows;
    delimited_row row;
    tall_cell tall[MOST_SPANNED]; /* By column, those that reach down from the rows above. */
    html_tag open;                /* The cell, heading or paragraph that `start` is in. */
    const char *start;
    size_t line;
    const char *counted; /* How far lines have been counted. */
} page_reader;

static void add_tall_cells(page_reader *p) {
    for (size_t column = p->row.cells.count; column < MOST_SPANNED && p->tall[column].rows_left; column++) {
        p->tall[column].rows_left--;
        (void)ARENA_PUSH(&p->im->memory, &p->row.cells, p->tall[column].cell);
    }
}

/* A merged cell is copied to each place that it covers, unless it begins its row: that is a title or a note. */
static void add_cell(page_reader *p, delimited_cell cell) {
    add_tall_cells(p);
    bool leads = !p->row.cells.count;
    for (size_t i = 0; i < p->open.columns; i++, cell.text = leads ? "" : cell.text) {
        if (p->row.cells.count < MOST_SPANNED) {
            p->tall[p->row.cells.count] = (tall_cell){cell, p->open.rows - 1};
        }
        (void)ARENA_PUSH(&p->im->memory, &p->row.cells, cell);
    }
}

static void end_row(page_reader *p) {
    if (p->row.cells.count) {
        add_tall_cells(p);
        (void)ARENA_PUSH(&p->im->memory, &p->rows, p->row);
    }
    p->row = (delimited_row){0};
}

static void end_table(page_reader *p) {
    end_row(p);
    if (p->rows.count) {
        read_cells(p->im, &p->rows);
        memset(p->tall, 0, sizeof p->tall);
    }
    p->rows = (delimited_rows){0};
}

static bool is_cell(const html_tag *tag) {
    return !tag->closes && is_among(tag->name, " td th ");
}

static void end_words(page_reader *p, const char *end) {
    const char *words = html_words(p->im, p->start, (size_t)(end - p->start), true);
    for (; p->counted < p->start; p->counted++) {
        p->line += *p->counted == '\n';
    }
    if (is_cell(&p->open)) {
        p->row.number = p->row.cells.count ? p->row.number : p->line;
        add_cell(p, (delimited_cell){words, import_span(p->im, p->start, end)});
    } else if (!p->open.closes && is_among(p->open.name, " h1 h2 h3 h4 h5 h6 caption ")) {
        page_title(p->im, words);
    } else if (!p->rows.count && strcmp(p->open.name, "title") != 0) {
        page_text(p->im, words);
    }
}

void read_html(importer *im, const char *start, const char *end, size_t line) {
    page_reader p = {.im = im, .start = start, .line = line, .counted = start};
    for (const char *at = start; (at = memchr(at, '<', (size_t)(end - at))) && !im->memory.failed;) {
        html_tag tag;
        const char *after = html_tag_read(at, end, &tag);
        bool of_table = after && is_among(tag.name, " table tr td th caption ");
        if (of_table || (after && !is_cell(&p.open) && !tag.within_words)) {
            end_words(&p, at);
            p.open = tag;
            p.start = after;
        }
        if (of_table && is_among(tag.name, " table tr ")) {
            (tag.name[1] == 'r' ? end_row : end_table)(&p);
        }
        at = after ? after : at + 1;
    }
    end_words(&p, end);
    end_table(&p);
}
