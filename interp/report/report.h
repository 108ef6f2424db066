/* Where an answer is written. Writers add to `text`, and call report_flush now and then so that it is streamed. */
#ifndef MUSTER_REPORT_REPORT_H
#define MUSTER_REPORT_REPORT_H

#include "lang/base/buffer.h"

#include <stdint.h>

#include "interp/muster.h"

#define FORM_BIT(form) (1U << (form))
enum { USUAL_FORMS = FORM_BIT(MUSTER_TEXT) | FORM_BIT(MUSTER_JSON) | FORM_BIT(MUSTER_CSV) };

/* What json.h has open. Bit 0 of `arrays` and `rows` is for the innermost. */
typedef struct {
    uint32_t arrays, rows;
    unsigned depth, indent;
    bool follows; /* The next member or item needs a comma. */
} json_nesting;

/* A writer that runs out of memory sets `text.failed`. */
typedef struct {
    buffer text;
    muster_form form;
    bool colour;
    size_t width; /* The columns that text should fit. */
    bool (*write)(void *user, const char *bytes, size_t length);
    void *user;
    bool refused; /* By `write`. */
    json_nesting json;
    double picture_width, picture_height; /* Set by svg_open. */
} report;

bool report_flush(report *out);  /* Sends the text if there is plenty. False once writing has failed. */
void report_finish(report *out); /* Sends the rest, and frees the buffer but keeps `text.failed`. */
void report_free_arena(report *out, arena *scratch); /* If it has run out of memory, so has the report. */

/* ---- Text for a terminal. A user's text cannot steer it. ---- */

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_ERROR, STYLE_WARNING, STYLE_GOOD, STYLE_BAR } text_style;

void report_style(report *out, text_style style); /* Lasts until STYLE_PLAIN. Does nothing without colour. */
void report_text(report *out, const char *text);
void report_styled(report *out, text_style style, const char *text);
void report_line(report *out, text_style style, const char *format, ...) PRINTF_LIKE(3, 4); /* And ends it. */
void report_left(report *out, const char *text, size_t columns);                            /* Padded to `columns`. */
void report_right(report *out, const char *text, size_t columns);
void report_wrapped(report *out, const char *text, size_t indent); /* Indented lines that fit, each ended. */
void report_paragraph(report *out, buffer *words, size_t indent);  /* The same, and frees the words. */
void report_wrapped_from(report *out, const char *text, size_t indent,
                         size_t column);                         /* The line has got to `column`. */
void report_term(report *out, const char *term, size_t columns); /* Padded, with two spaces on each side. */
void report_definition(report *out, const char *term, size_t columns, const char *text); /* And text beside it. */
void report_end_line(report *out);                            /* Drops the spaces before it. */
size_t report_bar(report *out, double share, size_t columns); /* A share of 1 fills them. Gives those it took. */
size_t text_width(const char *text);
size_t columns_to_fit(size_t columns, const char *text); /* `columns`, or the text's width if that is more. */
size_t columns_to_fit_within(size_t columns, const char *text, size_t most); /* A wider text is left to stick out. */
bool label_adds_something(const char *name, const char *label);              /* Not "Half move" for half_move. */

/* ---- escape.c: a user's text stays text ---- */

void put_json(buffer *out, const char *text);     /* With its quotes. NULL is null. */
void put_csv(buffer *out, const char *text);      /* One cell. What a spreadsheet would run gets a ' before it. */
void put_markup(buffer *out, const char *text);   /* For HTML and SVG, in an element or a quoted attribute. */
void put_markdown(buffer *out, const char *text); /* On one line, and safe in a table's cell. */

void put_csv_line(buffer *out, const char *const *cells, size_t count); /* A whole line. NULL is an empty cell. */

/* ---- figures.c: these do not depend on the locale ---- */

void put_whole(buffer *out, long long number);
void put_grouped(buffer *out, unsigned long long number); /* 1,000,000 */
void put_fixed(buffer *out, double number, int places);   /* Without trailing zeros: 2.5 */
void put_decimal(buffer *out, double number);             /* For JSON and CSV, to ten figures: 0.08333333333 */

enum { FIGURES = 10, MOST_FIGURES = 15 };
void put_to_figures(buffer *out, double number, int figures);
void put_bound(buffer *out, double number, int figures, bool upper); /* Rounded up, or else down. */

/* "8.3%". Only 0 and 1 are shown as 0 and 100: what rounds to them is "<0.1%" or ">99.9%". */
enum { PERCENT_BYTES = 16 };
const char *percent_text(char text[PERCENT_BYTES], double chance, int places);

#endif
