/* The tables of a web page, each under the nearest heading. Old pages are laid out as one large table, so a table in a
 * cell of another is read in its own right, and headings count wherever they are. */
#include "interp/import/formats/html_parser.h"

#include <string.h>
#include <strings.h>

enum { MOST_SPANNED = 200, MOST_NESTED_TABLES = 20 };

static bool has_tag(const char *text, const char *opening) {
    while ((text = strchr(text, '<')) && strncasecmp(text, opening, strlen(opening)) != 0) {
        text++;
    }
    return text != NULL;
}

bool is_html(const source_file *file) {
    const char *at = file->text + strspn(file->text, " \t\n");
    return !strncasecmp(at, "<!doctype", strlen("<!doctype")) || !strncasecmp(at, "<html", strlen("<html")) ||
           (*at == '<' &&
            (has_tag(at, "<body") || (has_tag(at, "<table") && !strstr(at, "\n#") && !strstr(at, "\n|"))));
}

typedef struct {
    delimited_cell cell;
    size_t rows_left;
} tall_cell;

typedef struct {
    const char *title, *lead; /* Those that were above it when it opened. */
    delimited_rows rows;
    delimited_row row;
    LIST(tall_cell) tall;   /* By column, the cells that reach down from the rows above. */
    const char *cell_start; /* NULL between cells. */
    size_t cell_width, cell_height;
    buffer cell_words;
    bool holds_tables; /* Its cells may then be the prose of the page. */
} open_table;

typedef struct {
    importer *im;
    open_table tables[MOST_NESTED_TABLES]; /* The innermost is last. Any that are deeper are only words in its cell. */
    size_t depth;
    buffer paragraph;                   /* The text since the last tag that parts words. */
    const char *cell_title, *cell_lead; /* In the open cell: they are for a table, if one opens in it. Or NULL. */
    size_t headings, bolds;             /* How many of each are open. */
    bool has_plain_words;               /* The paragraph is not all heading or bold type. */
    size_t line;
    const char *counted; /* How far lines have been counted. */
} page_reader;

/* ---- Cells and rows ---- */

static void add_tall_cells(importer *im, open_table *t) {
    for (size_t column = t->row.cells.count; column < t->tall.count && t->tall.items[column].rows_left; column++) {
        t->tall.items[column].rows_left--;
        (void)ARENA_PUSH(&im->memory, &t->row.cells, t->tall.items[column].cell);
    }
}

/* A merged cell is copied to each place that it covers, unless it begins its row: that is a title or a note. */
static void end_cell(importer *im, open_table *t, const char *end) {
    if (!t->cell_start) {
        return;
    }
    delimited_cell cell = {linkless_words(im, &t->cell_words), import_span(im, t->cell_start, end)};
    t->cell_start = NULL;
    add_tall_cells(im, t);
    bool leads = !t->row.cells.count;
    for (size_t i = 0; i < t->cell_width; i++, cell.text = leads ? "" : cell.text) {
        size_t column = t->row.cells.count;
        if (column < t->tall.count || (column < MOST_SPANNED && ARENA_PUSH(&im->memory, &t->tall, (tall_cell){0}))) {
            t->tall.items[column] = (tall_cell){cell, t->cell_height - 1};
        }
        if (!ARENA_PUSH(&im->memory, &t->row.cells, cell) || column >= MOST_SPANNED) {
            break;
        }
    }
}

static size_t spanned(const html_event *event, const char *attribute) {
    const char *value = html_attribute(event, attribute);
    int64_t count = 1;
    return value && take_number(&value, &count) && count > 1 && count <= MOST_SPANNED ? (size_t)count : 1;
}

static void begin_cell(page_reader *p, open_table *t, const html_event *event) {
    for (; p->counted < event->at; p->counted++) {
        p->line += *p->counted == '\n';
    }
    t->row.number = t->row.cells.count ? t->row.number : p->line;
    t->cell_start = event->at + (*event->at == '>');
    t->cell_width = spanned(event, "colspan");
    t->cell_height = spanned(event, "rowspan");
}

static void end_row(importer *im, open_table *t) {
    if (t->row.cells.count) {
        add_tall_cells(im, t);
        (void)ARENA_PUSH(&im->memory, &t->rows, t->row);
    }
    t->row = (delimited_row){0};
}

static void end_table(importer *im, const open_table *t) {
    if (t->rows.count) {
        im->title = t->title;
        im->lead = t->lead;
        read_cells(im, &t->rows, GAPS_MEAN_NOTHING);
    }
}

/* ---- Events ---- */

static open_table *innermost(page_reader *p) {
    return p->depth ? &p->tables[(p->depth < MOST_NESTED_TABLES ? p->depth : MOST_NESTED_TABLES) - 1] : NULL;
}

static void end_paragraph(page_reader *p) {
    open_table *t = innermost(p);
    bool in_cell = t && t->cell_start;
    if (in_cell) {
        buffer_format(&t->cell_words, "%s ", buffer_text(&p->paragraph));
    }
    const char *words = p->paragraph.length ? linkless_words(p->im, &p->paragraph) : "";
    p->im->memory.failed |= p->paragraph.failed;
    bool is_prose = !t || (in_cell && t->holds_tables);
    if (*words && !p->has_plain_words && (is_prose || p->headings)) {
        page_title(p->im, words);
    } else if (*words && is_prose) {
        page_text(p->im, words);
    } else if (*words) {
        *(p->has_plain_words ? &p->cell_lead : &p->cell_title) = words;
    }
    p->has_plain_words = false;
}

static void open_a_table(page_reader *p) {
    open_table *outer = innermost(p);
    if (outer && p->cell_title) {
        page_title(p->im, p->cell_title);
    }
    if (outer && p->cell_lead) {
        page_text(p->im, p->cell_lead);
    }
    p->cell_title = p->cell_lead = NULL;
    if (outer) {
        outer->holds_tables = true;
    }
    if (p->depth++ < MOST_NESTED_TABLES) {
        *innermost(p) = (open_table){.title = p->im->title, .lead = p->im->lead};
    }
}

static void close_a_table(page_reader *p, const char *end) {
    open_table *t = innermost(p);
    if (p->depth-- <= MOST_NESTED_TABLES) {
        end_cell(p->im, t, end);
        end_row(p->im, t);
        end_table(p->im, t);
    }
}

/* A cell's end is reported after the tag that closes it. */
static const char *start_of_tag(const open_table *t, const char *at) {
    const char *start = at;
    while (t->cell_start && start > t->cell_start && *--start != '<') {
    }
    return *start == '<' ? start : at;
}

static void take_part_of_table(page_reader *p, const html_event *event) {
    open_table *t = innermost(p);
    end_cell(p->im, t, start_of_tag(t, event->at));
    p->cell_title = p->cell_lead = NULL;
    if (!strcmp(event->name, "tr")) {
        end_row(p->im, t);
    } else if (!strcmp(event->name, "caption")) {
        t->title = p->im->title;
    } else if (event->kind == HTML_OPENS) {
        begin_cell(p, t, event);
    }
}

static void take_event(void *context, const html_event *event) {
    page_reader *p = context;
    if (event->kind == HTML_TEXT) {
        const char *start = event->text;
        const char *end = start + event->length;
        buffer_add(&p->paragraph, start, event->length);
        delimited_trim(&start, &end);
        p->has_plain_words |= start < end && !p->headings && !p->bolds;
        return;
    }
    bool opens = event->kind == HTML_OPENS;
    if (!html_is_inline(event->name)) {
        end_paragraph(p);
    }
    bool is_heading = is_among(event->name, " h1 h2 h3 h4 h5 h6 caption ");
    if (is_heading || is_among(event->name, " b strong ")) {
        size_t *open = is_heading ? &p->headings : &p->bolds;
        *open = opens ? *open + 1 : *open - (*open > 0);
    }
    bool is_table = !strcmp(event->name, "table");
    bool is_part = is_among(event->name, " caption tr td th ");
    if (opens && (is_table || (is_part && !p->depth))) {
        open_a_table(p);
    }
    if (is_table && !opens && p->depth) {
        close_a_table(p, event->at);
    } else if (is_part && p->depth && p->depth <= MOST_NESTED_TABLES) {
        take_part_of_table(p, event);
    }
}

void read_html(importer *im, const char *start, const char *end, size_t line) {
    page_reader p = {.im = im, .line = line, .counted = start};
    const char *stop = html_parse(im, start, end, take_event, &p);
    end_paragraph(&p);
    while (p.depth) {
        close_a_table(&p, stop);
    }
    if (stop < end && import_begin_chart(im, import_span(im, stop, stop))) {
        problem_error(im->found, import_span(im, stop, stop), "the page is too tangled to be read beyond here");
        problem_advice(im->found, "open it in a browser, copy the tables into a spreadsheet, and save that as CSV.");
    }
}
