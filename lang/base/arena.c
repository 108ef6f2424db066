#include "lang/base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Larger blocks would leave gaps that spread a big ruleset over more pages, which slows its start. */
enum { ALIGNMENT = 8, SMALLEST_BLOCK = 4096, LARGEST_BLOCK = 1 << 15 };

/* With a block for each object, AddressSanitizer sees an overrun of any, and a test can fail the making of each. */
#ifdef ARENA_BLOCK_FOR_EACH
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

struct arena_block {
    struct arena_block *next;
    int64_t bytes[];
};

static void *fail(arena *memory) {
    memory->failed = true;
    return NULL;
}

static char *add_block(arena *memory, size_t size) {
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block) {
        return fail(memory);
    }
    block->next = NULL;
    *(memory->last ? &memory->last->next : &memory->first) = block;
    memory->last = block;
    memory->bytes += size;
    return (char *)block->bytes;
}

static void *take(arena *memory, size_t size) {
    if (size > SIZE_MAX / 2) {
        return fail(memory);
    }
    if (!SHARES_BLOCKS) {
        return add_block(memory, size);
    }
    size = size ? (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1) : ALIGNMENT;
    if (size > memory->left) {
        size_t room = memory->bytes < LARGEST_BLOCK ? memory->bytes + SMALLEST_BLOCK : LARGEST_BLOCK;
        if (size > room / 2) {
            return add_block(memory, size);
        }
        char *block = add_block(memory, room);
        if (!block) {
            return NULL;
        }
        memory->next = block;
        memory->left = room;
    }
    void *taken = memory->next;
    memory->next += size;
    memory->left -= size;
    return taken;
}

void *arena_alloc(arena *memory, size_t size) {
    void *bytes = take(memory, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

void *arena_array(arena *memory, size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? fail(memory) : arena_alloc(memory, total);
}

void *arena_copy(arena *memory, const void *bytes, size_t size) {
    void *copy = take(memory, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(arena *memory, const char *text, size_t length) {
    char *copy = take(memory, length + 1);
    if (!copy) {
        return NULL;
    }
    if (length) {
        memcpy(copy, text, length);
    }
    copy[length] = '\0';
    return copy;
}

char *arena_vformat(arena *memory, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? fail(memory) : take(memory, (size_t)length + 1);
    if (text) {
        vsnprintf(text, (size_t)length + 1, format, arguments);
    }
    return text;
}

char *arena_string(arena *memory, const char *string) {
    return string ? arena_text(memory, string, strlen(string)) : NULL;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return text;
}

/* Oldest first, so that malloc hands the memory back to the system in one piece, and not a block at a time. */
void arena_free(arena *memory) {
    while (memory->first) {
        struct arena_block *next = memory->first->next;
        free(memory->first);
        memory->first = next;
    }
    *memory = (arena){0};
}
