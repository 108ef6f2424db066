/* The steps of an import. A reader finds grids of cells; each grid is cut into tables; each table becomes a chart; the
 * chart is given its dice and is held against them; and the charts are written. A step that gives false has reported
 * why, or has marked `memory` failed. */
#ifndef MUSTER_IMPORT_IMPORTER_H
#define MUSTER_IMPORT_IMPORTER_H

#include "interp/import/import.h"
#include "interp/import/tables/grid.h"
#include "lang/base/intern.h"

typedef LIST(const char *) import_texts;
typedef struct import_chart import_chart;

/* A Foundry result that stands for another document. */
typedef struct {
    const char *id, *words;
    bool to_a_table;
    size_t number;
    const import_chart *target; /* If that is a table of this import. */
} chart_link;

typedef struct {
    LIST(key_range) keys;
    int zeros; /* As in row_key. */
    grid_cell key;
    import_texts answers;
    LIST(chart_link) links; /* They follow the words of its one answer, which may be none. */
} chart_row;

enum { MOST_COUNTED = 20 };

typedef struct {
    const char *label;
    int64_t amount;
    bool per; /* It counts up to MOST_COUNTED things, as "-1 per loss" does. */
} chart_modifier;

/* What several columns of answers are: picked by odds, a number or a scale; or all given together. */
typedef enum { ACROSS_NOTHING, ACROSS_ODDS, ACROSS_NUMBER, ACROSS_NAME, ACROSS_PARTS } chart_across;

typedef enum { SOURCE_SPREADSHEET, SOURCE_LINES, SOURCE_FOUNDRY } import_source;

typedef struct {
    const char *text; /* As rules write it. It is written afresh, so that nothing imported becomes code. */
    key_range range;
    bool *possible; /* For each value in the range. NULL if all are taken to be. */
    bool endless;   /* It explodes, and `range` is only the start. */
    bool uncertain; /* It has inputs, and `range` is nothing to go by. */
} dice_formula;

struct import_chart {
    problems found; /* With an error, the chart is left out. */
    import_source source;
    span where;
    const char *title, *lead; /* The heading and the sentence above it, which may name its dice. Each may be NULL. */
    const char *label;        /* Or NULL. */
    const char *stem;         /* The name of its file, without the folder and the ending. */
    const char *name, *id;    /* In the rules, once they are being written; and in Foundry. */
    import_texts notes;
    grid_cell dice_heading; /* Above the keys, or a Foundry table's formula. Its text may be NULL. */
    LIST(chart_row) rows;
    chart_across across;
    import_texts columns;   /* For odds and numbers, as keys that were written here. For names, the headings. */
    key_range column_range; /* For numbers. */
    dice_formula dice;
    import_texts inputs; /* That a Foundry formula names. */
    LIST(chart_modifier) modifiers;
    const char *addend; /* The name of an input that is added to the dice, or NULL. */
    bool subtracted;
    key_range addend_range;
    bool throws_again; /* On a roll that has no row. */
    bool linked;       /* It calls another chart, or another calls it. */
};

typedef struct {
    arena memory;
    import_options asked;
    problems *found; /* Those of the chart that is being read. */
    const source_file *file;
    const char *stem;
    import_source source;
    const char *title, *lead; /* For the next table on a page. */
    bool has_prose;           /* Some page has more than tables and their titles. */
    import_chart *above;      /* The chart that a list of modifiers would now belong to, or NULL. */
    LIST(import_chart *) charts;
    buffer scratch;
} importer;

/* ---- import.c ---- */

import_chart *import_begin_chart(importer *im, span where); /* Later problems are its own. NULL if memory runs out. */

const char *import_keep(importer *im);                         /* Takes what is in `scratch`. Never NULL. */
const char *import_place(importer *im, const grid_cell *cell); /* "cell A3", "line 3" or "result 3" */
const char *import_excerpt(importer *im, const char *text);    /* Short and on one line, for a message. */
const char *import_plain(importer *im, const char *text);      /* See make_plain. */
span import_span(const importer *im, const char *start, const char *end);

/* Jansson, cmark and libxml2 do not survive a failed allocation, and their allocators can be changed only for the whole
 * process. So each is called only once more memory than it can need has been had, and given back. */
bool import_has_room(importer *im, uint64_t bytes);

/* ---- formats/. Each reader adds charts that lack only their dice. ---- */

bool is_markdown(const source_file *file);
void read_markdown(importer *im);

bool is_html(const source_file *file);
void read_html(importer *im, const char *start, const char *end, size_t line);

bool is_pasted(const delimited_rows *rows);
void read_pasted(importer *im);

bool is_foundry(const source_file *file);
void read_foundry(importer *im);
void follow_links(importer *im); /* Once every chart is finished. */

/* ---- tables/ ---- */

/* layout.c: finds each table among the cells, under `im->title`. */
void read_cells(importer *im, const delimited_rows *rows, row_numbering numbering);

/* table.c */
void read_table(importer *im, grid cells, bool one_of_several);

/* variants.c: several columns of rolls for the same results. */
bool has_variants(grid cells);
void read_variants(importer *im, grid cells);

/* rolls.c: puts rolls that are given in some other way into one column of plain ranges. */
bool rolls_from_weights(importer *im, grid *cells);
void rolls_from_two_columns(importer *im, grid cells, const table_outline *outline);

/* columns.c: `heading` may be NULL. The answers lie in `columns`, which this may put in another order. */
bool read_columns(importer *im, import_chart *chart, const grid_cell *heading, size_t *columns, size_t count);
bool columns_share_results(importer *im, const grid_cell *const *rows, size_t height, const size_t *columns,
                           size_t count);

/* modifiers.c */
bool modifier_read(importer *im, const char *text, chart_modifier *out); /* "+1 Veteran", "In cover: -2" */
bool speaks_of_modifiers(importer *im, const char *text);
bool chart_add_modifier(importer *im, import_chart *chart, const char *text); /* False if it is none. */
void page_text(importer *im, const char *words); /* Takes in a line of a page that is no table and no heading. */
void page_title(importer *im, const char *words);

/* ---- markup.c. The words that these give are never NULL. ---- */

const char *linkless_words(importer *im, buffer *text); /* With one space between words. It frees `text`. */
const char *markdown_words(importer *im, const char *text, size_t length);
const char *html_words(importer *im, const char *text, size_t length);

/* ---- dice/ ---- */

bool begins_with_dice(const char *text); /* "2d6", "Roll d20 + skill" */
bool heads_rolls(const char *text);      /* That, or a word such as "Roll". */
const char *find_die(const char *plain); /* NULL if it mentions none. */
bool settle_chart_dice(importer *im, import_chart *chart);

bool infer_dice(importer *im, import_chart *chart);
bool rolls_from_grid(importer *im, import_chart *chart, const char *plain); /* `plain` names dice. */

/* Reads as much of plain text as is dice and arithmetic, and moves past it. `chart` takes any inputs. */
bool formula_read(importer *im, import_chart *chart, const char **at, bool as_foundry, dice_formula *out);
bool take_formula(importer *im, import_chart *chart, const char *text, bool as_foundry, dice_formula *out); /* All. */

/* cover.c */
void settle_zeros(import_chart *chart);
key_range key_extent(const import_chart *chart); /* From the lowest key to the highest. */
bool check_overlaps(importer *im, import_chart *chart);
bool check_gaps(importer *im, import_chart *chart);

/* ---- names.c ---- */

typedef struct {
    interner taken;
    LIST(size_t) uses; /* Of each that is taken. */
} name_space;

const char *name_from(importer *im, const char *words, const char *fallback); /* One that rules can use. */
const char *unique_name(importer *im, name_space *names, const char *words, const char *fallback);

/* ---- write.c ---- */

void write_charts(importer *im, const char *file_name, buffer *out);

#endif
