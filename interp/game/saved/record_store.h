/* The named texts that wholly describe a game: "rules 1", "game", "unit 3". */
#ifndef MUSTER_GAME_RECORD_STORE_H
#define MUSTER_GAME_RECORD_STORE_H

#include "interp/muster.h"
#include "lang/base/intern.h"

typedef LIST(muster_record) record_list;

typedef struct {
    char text[32];
} record_name;

record_name name_record(const char *sort, uint64_t number); /* "unit 3" */

/* A zeroed store is empty. Whatever is false has run out of memory. */
typedef struct {
    interner names;
    LIST(char *) texts;
} record_store;

const char *records_get(const record_store *records, const char *name);      /* NULL if there is none. */
bool records_put(record_store *records, const char *name, const char *text); /* Copies it. NULL deletes. */
bool records_copy(const record_store *from, record_store *to);
void records_free(record_store *records);

/* Making a place first lets a replacement be certain. That takes the text, and leaves the old one to the caller. */
char **records_place(record_store *records, const char *name); /* NULL when memory runs out. */
void records_replace(record_store *records, const char *name, char *text);

/* Adds what turns `from` into `to`. The records point into both stores. */
bool records_compare(arena *memory, const record_store *from, const record_store *to, record_list *changes);

bool same_text(const char *a, const char *b); /* Either may be NULL. */

#endif
