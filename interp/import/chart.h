/* The steps of an import: a reader finds sheets of cells, each sheet becomes a chart, the chart is given its dice and
 * is held against them, and it is written. A step that gives false has reported why, or has marked `memory` failed. */
#ifndef MUSTER_IMPORT_CHART_H
#define MUSTER_IMPORT_CHART_H

#include "interp/import/keys.h"
#include "lang/base/delimited.h"
#include "lang/base/intern.h"

typedef LIST(const char *) import_texts;

typedef struct {
    LIST(key_range) keys;
    int zeros; /* As in row_key. */
    delimited_cell key;
    size_t number, column; /* Where its key was. */
    import_texts answers;
} chart_row;

/* What picks the column, if there are several. */
typedef enum { ACROSS_NOTHING, ACROSS_ODDS, ACROSS_NUMBER, ACROSS_NAME } chart_across;

typedef struct {
    const char *title; /* Or NULL. */
    import_texts notes;
    delimited_cell dice_heading; /* Above the keys, or a Foundry table's formula. Its text may be NULL. */
    LIST(chart_row) rows;
    chart_across across;
    import_texts columns;   /* For odds and numbers, as keys that were written here. For names, the headings. */
    key_range column_range; /* For numbers. */
    const char *dice;       /* Written here, from a formula that holds only dice and arithmetic. */
    key_range modifier;     /* What must be added to the dice to reach every row. */
} import_chart;

typedef enum { SOURCE_SPREADSHEET, SOURCE_LINES, SOURCE_FOUNDRY } import_source;

typedef struct {
    arena memory;
    problems *found;
    const source_file *file;
    import_source source;
    bool sideways; /* A spreadsheet's rows and columns have changed places. */
    LIST(import_chart) charts;
    buffer scratch;
} importer;

/* ---- import.c ---- */

const char *import_keep(importer *im);                                /* Takes what is in `scratch`. Never NULL. */
const char *import_place(importer *im, size_t number, size_t column); /* "cell A3", "line 3" or "result 3" */
const char *import_excerpt(importer *im, const char *text);           /* Short and on one line, for a message. */

/* ---- The readers. Each adds charts that lack only their dice. ---- */

bool is_markdown(const source_file *file);
bool read_markdown(importer *im);
bool read_foundry(importer *im);
bool read_pasted(importer *im);
size_t pasted_key_length(const char *line, const char *end, row_key *key); /* 0 if it does not begin with one. */

/* sheet.c: finds the title, heading, keys and answers among the cells. `title` may be NULL. */
bool read_sheet(importer *im, const delimited_rows *rows, const char *title);
bool read_either_way(importer *im, const delimited_rows *rows, const char *title); /* sideways.c */

/* columns.c: `heading` may be NULL. The answers lie in `columns`, which this may put in another order. */
bool read_columns(importer *im, import_chart *chart, const delimited_row *heading, size_t *columns, size_t count);

/* markup.c: the words of HTML or Markdown. Never NULL. */
const char *plain_words(importer *im, const char *text, size_t length, bool markdown);

/* ---- dice.c ---- */

typedef struct {
    key_range range;
    bool *possible; /* For each value in the range. NULL if all are taken to be. */
} dice_values;

bool mentions_dice(const char *text, size_t *start, size_t *length);
bool settle_chart_dice(importer *im, import_chart *chart, const char *asked, dice_values *out);

/* ---- formula.c ---- */

/* False, with no problem reported, unless it holds only dice, whole numbers and + - *. */
bool formula_read(importer *im, const char *text, size_t length, const char **written, dice_values *out);

/* ---- cover.c ---- */

void settle_zeros(import_chart *chart);
key_range key_extent(const import_chart *chart); /* From the lowest key to the highest. */
bool check_overlaps(importer *im, import_chart *chart);
bool check_gaps(importer *im, import_chart *chart, const dice_values *dice);

/* ---- write.c ---- */

void write_charts(importer *im, buffer *out);

#endif
