/* The ways in which rulebooks write the rolls that a row covers, and the odds that head a column. */
#ifndef MUSTER_IMPORT_KEYS_H
#define MUSTER_IMPORT_KEYS_H

#include "interp/import/phrases.h"
#include "lang/base/buffer.h"

#define OPEN_END INT64_C(1000000000000000000) /* Or its negative: there is no bound on that side. */
enum { MOST_KEY_PARTS = 40, MOST_KEY_BYTES = 160 };

typedef struct {
    int64_t low, high;
} key_range;

typedef struct {
    key_range parts[MOST_KEY_PARTS];
    size_t count;
    int zeros; /* The digits of a key that is only `0` or `00`, which may stand for a die's top face. */
} row_key;

typedef enum { KEY_GOOD, KEY_BACKWARDS, KEY_DATE, KEY_NONE } key_reading;

key_reading key_read(const char *text, size_t length, row_key *out);

/* `06-May` or `5/6/2026`, but not `1/2` or `March 6`, which a result may well be. */
bool is_surely_date(const char *text);

/* Whether one row follows on from the other, going up or down: 7 after 6, 21 after 16, and 00 after 99. */
bool keys_adjoin(key_range above, key_range below);
void key_write(const key_range *parts, size_t count, buffer *out);

typedef struct {
    int64_t attack, defence;
    bool has_colon;
} column_ratio;

bool ratio_read(const char *text, column_ratio *out); /* `2:1`, `3-2`, `1.5:1`, `6-1+` */

#endif
