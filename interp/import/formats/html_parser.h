/* libxml2's HTML parser, as a stream of events. It closes what a page leaves open, and builds no tree. */
#ifndef MUSTER_IMPORT_HTML_PARSER_H
#define MUSTER_IMPORT_HTML_PARSER_H

#include "interp/import/importer.h"

typedef enum { HTML_OPENS, HTML_CLOSES, HTML_TEXT } html_event_kind;

typedef struct {
    html_event_kind kind;
    const char *name;              /* Of an element, in lower case. */
    const char *const *attributes; /* Of one that opens: each name, then its value or NULL; and at last NULL. */
    const char *text;              /* With its entities decoded. Scripts, styles and comments give none. */
    size_t length;
    const char *at; /* How far the source has been read. A tag that opens has been read up to its `>`. */
} html_event;

typedef void html_listener(void *context, const html_event *event);

/* Gives `end`; or else where it stopped, because elements were nested too deeply or had too many attributes. */
const char *html_parse(importer *im, const char *start, const char *end, html_listener *listener, void *context);

const char *html_attribute(const html_event *event, const char *name); /* NULL if it has no value. */
bool html_is_inline(const char *name);                                 /* It parts no words, as in `Mor<b>ale</b>`. */

#endif
