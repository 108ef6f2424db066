/* Streams an answer as JSON, and supplies the commas, quotes and brackets.
 * Each function takes the member's `key`, or NULL for the next item of an array. A key may be a user's text. */
#ifndef MUSTER_REPORT_JSON_H
#define MUSTER_REPORT_JSON_H

#include "interp/report/report.h"

void json_begin(report *out); /* Opens the answer's object, with its "format". */
void json_end(report *out);   /* Closes all that is open, and ends the line. */

/* These nest up to 32 deep, and json_close ends the innermost. */
void json_open_object(report *out, const char *key);
void json_open_array(report *out, const char *key);
void json_open_rows(report *out, const char *key); /* An array with each item on a line of its own. */
void json_open_labelled(report *out, const char *key, const char *name, const char *label); /* {key: name, "label": */
void json_close(report *out); /* Also streams the text, when there is plenty. */

void json_text(report *out, const char *key, const char *text); /* NULL is null. */
void json_whole(report *out, const char *key, long long number);
void json_decimal(report *out, const char *key, double number); /* To ten figures; null unless it is finite. */
void json_flag(report *out, const char *key, bool flag);
void json_seed(report *out, uint64_t seed); /* As a text, because JavaScript would round so large a number. */
void json_texts(report *out, const char *key, const char *const *texts, size_t count);

/* Begins a value that the caller writes, as JSON, in the buffer that this gives. */
buffer *json_raw(report *out, const char *key);

#endif
