/* Text that is built piece by piece. */
#ifndef MUSTER_BASE_BUFFER_H
#define MUSTER_BASE_BUFFER_H

#include "lang/base/arena.h"

/* A zeroed buffer is empty. When memory runs out, `failed` is set and later writes do nothing,
 * so a writer looks at it once, at the end. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
    bool borrowed; /* `bytes` is not from the heap. */
} buffer;

/* An empty buffer that lasts until the end of the block, and cannot fail while it holds no more than a name. */
#define SHORT_BUFFER ((buffer){.bytes = (char[256]){0}, .capacity = 256, .borrowed = true})

char *buffer_room(buffer *text, size_t size); /* Space for `size` bytes and a NUL at the end; add to `length` after. */
void buffer_add(buffer *text, const char *bytes, size_t length);
void buffer_put(buffer *text, const char *string);
void buffer_repeat(buffer *text, char byte, size_t times);
void buffer_format(buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *buffer_text(buffer *text); /* Never NULL; lasts until the next write. */
void buffer_free(buffer *text);
void buffer_free_scratch(buffer *scratch, buffer *result); /* If the scratch has failed, so has the result. */

/* Moves the text into the arena, and frees the buffer. If either has run out of memory, it gives "" and sets the
 * arena's `failed`. */
const char *buffer_keep(buffer *text, arena *memory);

/* What goes before an item of a list such as "a, b or c", whose `last` is " or ". */
static inline const char *list_separator(size_t index, size_t count, const char *last) {
    return !index ? "" : index + 1 < count ? ", " : last;
}

#endif
