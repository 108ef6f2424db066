#include "lang/base/decode.h"

#include "lang/base/limits.h"
#include "lang/base/unicode.h"

#include <iconv.h>
#include <string.h>

enum { MOST_GROWTH = 3, DOS_END_OF_FILE = 0x1A, ESCAPE = 0x1B };

static bool begins_with(const char *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static const char *foreign_kind(const char *bytes, size_t length) {
    static const struct {
        const char *signature, *kind;
    } kinds[] = {
        {"PK\x03\x04", "a workbook, a word processor's document or a zip archive"},
        {"\xD0\xCF\x11\xE0", "an Excel or Word file"},
        {"%PDF-", "a PDF"},
        {"{\\rtf", "a rich text document"},
        {"\x1F\x8B", "a compressed file"},
        {"\x89PNG", "a picture"},
        {"\xFF\xD8\xFF", "a picture"},
        {"SQLite format 3", "a database or a saved game"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (begins_with(bytes, length, kinds[i].signature)) {
            return kinds[i].kind;
        }
    }
    return NULL;
}

/* False for bytes that are not in its encoding. Running out of memory sets `out->failed`. */
static bool convert(const char *encoding, const char *bytes, size_t length, buffer *out) {
    size_t room = length * MOST_GROWTH;
    char *next = buffer_room(out, room);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        out->failed = true;
        return true;
    }
    bool whole = !next || iconv(converter, (char **)&bytes, &length, &next, &room) != (size_t)-1;
    out->length = next ? (size_t)(next - out->bytes) : 0;
    iconv_close(converter);
    return whole;
}

static size_t copy_with_plain_line_ends(char *to, const char *from, size_t length) {
    if (!memchr(from, '\r', length)) {
        memcpy(to, from, length);
        return length;
    }
    size_t kept = 0;
    for (size_t at = 0; at < length; at++) {
        if (from[at] != '\r') {
            to[kept++] = from[at];
        } else if (at + 1 == length || from[at + 1] != '\n') {
            to[kept++] = '\n';
        }
    }
    return kept;
}

static status refuse(problems *found, const char *name, const char *kind) {
    problem_error(found, (span){0}, "\"%s\" is not plain text: it looks like %s", name, kind);
    problem_advice(found, "save it as plain text in UTF-8. From a spreadsheet, choose CSV.");
    return STATUS_FAULT;
}

static status keep(arena *memory, const char *name, const char *text, size_t length, problems *found,
                   source_file **out) {
    for (; begins_with(text, length, "\xEF\xBB\xBF"); length -= 3) {
        text += 3;
    }
    length -= length && text[length - 1] == DOS_END_OF_FILE;
    if (memchr(text, 0, length)) {
        return refuse(found, name, "a binary or damaged file");
    }
    source_file *file = ARENA_NEW(memory, source_file);
    char *copy = arena_alloc(memory, length + 2);
    name = arena_string(memory, name);
    if (!file || !copy || !name) {
        return STATUS_NO_MEMORY;
    }
    *file = (source_file){.name = name, .text = copy, .length = copy_with_plain_line_ends(copy, text, length)};
    *out = file;
    return STATUS_DONE;
}

status decode_file(arena *memory, const char *name, const char *bytes, size_t length, problems *found,
                   source_file **out) {
    *out = NULL;
    bytes = length ? bytes : "";
    if (length > MOST_FILE_BYTES) {
        problem_error(found, (span){0}, "\"%s\" is too large: a file can be at most %d MiB", name,
                      MOST_FILE_BYTES >> 20);
        return STATUS_FAULT;
    }
    const char *kind = foreign_kind(bytes, length);
    if (kind) {
        return refuse(found, name, kind);
    }
    bool marked = begins_with(bytes, length, "\xFF\xFE") || begins_with(bytes, length, "\xFE\xFF");
    if (!marked && unicode_valid(bytes, length)) {
        return keep(memory, name, bytes, length, found, out);
    }
    buffer text = {0};
    status result = STATUS_NO_MEMORY;
    if (!convert(!marked ? "WINDOWS-1252" : *bytes == '\xFF' ? "UTF-16LE" : "UTF-16BE", bytes, length, &text)) {
        result = refuse(found, name, marked ? "UTF-16 that was cut short or damaged" : "text in an unusual encoding");
    } else if (!text.failed) {
        result = keep(memory, name, text.bytes, text.length, found, out);
    }
    buffer_free(&text);
    return result;
}

static size_t skip_within(const char *text, size_t at, size_t length, char low, char high) {
    while (at < length && text[at] >= low && text[at] <= high) {
        at++;
    }
    return at;
}

/* `text` begins with an escape. 0 unless a whole code follows: `[1;32m`, `(B`, or `]8;;address` and its ending. */
static size_t terminal_code_size(const char *text, size_t length) {
    if (length > 2 && text[1] == ']') {
        size_t end = skip_within(text, 2, length, ' ', '~');
        bool has_long_ending = end + 1 < length && text[end] == ESCAPE && text[end + 1] == '\\';
        return has_long_ending ? end + 2 : end < length && text[end] == '\a' ? end + 1 : 0;
    }
    if (length > 2 && text[1] == '[') {
        size_t end = skip_within(text, 2, length, '0', '?');
        return end < length && text[end] >= '@' && text[end] <= '~' ? end + 1 : 0;
    }
    return length > 2 && text[1] == '(' && text[2] == 'B' ? 3 : 0;
}

size_t drop_terminal_codes(char *text, size_t length) {
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        size_t size = text[at] == ESCAPE ? terminal_code_size(text + at, length - at) : 0;
        if (!size) {
            text[kept++] = text[at++];
        }
        at += size;
    }
    memset(text + kept, 0, length - kept);
    return kept;
}

static void blank_fences(const source_file *file) {
    for (char *fence = strstr(file->text, "```"); fence; fence = strstr(fence + 1, "```")) {
        if (fence == file->text || fence[-1] == '\n') {
            memset(fence, ' ', strcspn(fence, "\n"));
        }
    }
}

status decode_table(arena *memory, const char *name, const char *bytes, size_t length, problems *found,
                    source_file **out) {
    status result = decode_file(memory, name, bytes, length, found, out);
    if (*out) {
        (*out)->length = drop_terminal_codes((char *)(*out)->text, (*out)->length);
        blank_fences(*out);
    }
    return result;
}
