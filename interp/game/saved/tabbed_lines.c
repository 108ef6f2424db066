#include "interp/game/saved/tabbed_lines.h"

#include <string.h>

void put_escaped(buffer *out, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "\t\n\\");
        buffer_add(out, text, plain);
        text += plain;
        if (*text) {
            buffer_put(out, *text == '\t' ? "\\t" : *text == '\n' ? "\\n" : "\\\\");
            text++;
        }
    }
}

bool put_unescaped(buffer *out, const char *text, size_t length) {
    const char *end = text + length;
    for (const char *escape; (escape = memchr(text, '\\', (size_t)(end - text))); text = escape + 2) {
        if (escape + 1 == end || !strchr("tn\\", escape[1])) {
            return false;
        }
        buffer_add(out, text, (size_t)(escape - text));
        buffer_put(out, escape[1] == 't' ? "\t" : escape[1] == 'n' ? "\n" : "\\");
    }
    buffer_add(out, text, (size_t)(end - text));
    return true;
}

void put_tabbed(buffer *out, const char *const *texts) {
    for (; *texts; texts++) {
        put_escaped(out, *texts);
        buffer_put(out, texts[1] ? "\t" : "\n");
    }
}

bool next_tabbed(arena *memory, const char **at, const char **texts, size_t count) {
    if (!*at || !**at) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(*at, "\t\n");
        buffer text = SHORT_BUFFER;
        put_unescaped(&text, *at, length);
        texts[i] = buffer_keep(&text, memory);
        *at += length + ((*at)[length] == '\t');
    }
    *at += strcspn(*at, "\n");
    *at += **at == '\n';
    return true;
}
