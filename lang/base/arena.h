/* Memory that is freed all at once. */
#ifndef MUSTER_BASE_ARENA_H
#define MUSTER_BASE_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, as qsort wants. */

/* A zeroed arena is empty and ready. Every function gives NULL when memory runs out, and sets `failed`. */
typedef struct {
    struct arena_block *first, *last;
    char *next;
    size_t left;
    size_t bytes;
    bool failed;
} arena;

void *arena_alloc(arena *memory, size_t size); /* Zeroed, and aligned for pointers and 64-bit numbers. */
void *arena_array(arena *memory, size_t count, size_t size);
void *arena_copy(arena *memory, const void *bytes, size_t size);
char *arena_text(arena *memory, const char *text, size_t length); /* Adds the closing NUL. */
char *arena_string(arena *memory, const char *string);            /* NULL for NULL. */
char *arena_format(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(arena *memory, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
void arena_free(arena *memory); /* Leaves it empty and ready. */

#define ARENA_NEW(memory, type) ((type *)arena_alloc(memory, sizeof(type)))

#endif
