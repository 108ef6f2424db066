/* The named texts that wholly describe a game: "rules 1", "game", "unit 3". */
#ifndef MUSTER_GAME_RECORD_STORE_H
#define MUSTER_GAME_RECORD_STORE_H

#include "lang/base/intern.h"

typedef struct {
    const char *name, *text; /* No text: it is deleted. */
    const char *before;      /* Of a change. NULL if the record is new. */
} record;

typedef LIST(record) record_list;

typedef struct {
    char text[32];
} record_name;

record_name name_record(const char *sort, uint64_t number); /* "unit 3" */

/* A zeroed shelf is empty. Whatever is false has run out of memory. */
typedef struct {
    interner names;
    LIST(char *) texts;
} shelf;

const char *shelf_get(const shelf *records, const char *name);      /* NULL if there is none. */
bool shelf_put(shelf *records, const char *name, const char *text); /* Copies it. NULL deletes. */
bool shelf_copy(const shelf *from, shelf *to);
void shelf_free(shelf *records);

/* Making a place first lets a replacement be certain. That takes the text, and leaves the old one to the caller. */
char **shelf_place(shelf *records, const char *name); /* NULL when memory runs out. */
void shelf_replace(shelf *records, const char *name, char *text);

/* Adds what turns `from` into `to`. The records point into both shelves. */
bool shelf_compare(arena *memory, const shelf *from, const shelf *to, record_list *changes);

bool same_text(const char *a, const char *b); /* Either may be NULL. */

#endif
