/* Takes the words out of HTML, Markdown and Foundry's links. What is not well formed stays as it was typed. */
#include "interp/import/chart.h"

#include <string.h>
#include <utf8proc.h>

enum { LONGEST_MARK = 500, LONGEST_ENTITY = 10, LAST_CHARACTER = 0x10FFFF };

typedef struct {
    const char *start, *end;
    bool markdown;
    buffer *out;
    char emphasis; /* The mark that is open, or 0. */
} markup;

static bool is_letter(char character) {
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

static bool is_in_word(char character) {
    return is_letter(character) || (character >= '0' && character <= '9') || (unsigned char)character >= 0x80;
}

/* The search is bounded, so that a text full of unclosed marks takes no longer than any other. */
static const char *find(const markup *m, const char *at, char wanted) {
    size_t room = (size_t)(m->end - at);
    return memchr(at, wanted, room < LONGEST_MARK ? room : LONGEST_MARK);
}

static void add_space(const markup *m) {
    if (m->out->length && m->out->bytes[m->out->length - 1] != ' ') {
        buffer_put(m->out, " ");
    }
}

/* Each of these gives what follows the mark at `at`, or NULL if there is none. */
static const char *take_tag(const markup *m, const char *at) {
    static const char *const within_words[] = {"a", "b", "i", "u", "s", "em", "strong", "span", "sub", "sup", "code"};
    const char *name = at + 1 + (at[1] == '/');
    const char *close = find(m, at, '>');
    if (!close || !is_letter(*name)) {
        return NULL;
    }
    size_t length = strcspn(name, " \t\n/>");
    for (size_t i = 0; i < COUNT_OF(within_words); i++) {
        if (length == strlen(within_words[i]) && !memcmp(name, within_words[i], length)) {
            return close + 1;
        }
    }
    add_space(m);
    return close + 1;
}

static int32_t entity_character(const char *name, size_t length) {
    static const struct {
        const char *name;
        int32_t character;
    } entities[] = {{"amp", '&'},      {"lt", '<'},       {"gt", '>'},        {"quot", '"'},     {"apos", '\''},
                    {"nbsp", ' '},     {"ndash", 0x2013}, {"mdash", 0x2014},  {"lsquo", 0x2018}, {"rsquo", 0x2019},
                    {"ldquo", 0x201C}, {"rdquo", 0x201D}, {"hellip", 0x2026}, {"times", 0xD7},   {"frac12", 0xBD},
                    {"minus", 0x2212}, {"le", 0x2264},    {"ge", 0x2265},     {"deg", 0xB0},     {"eacute", 0xE9},
                    {"egrave", 0xE8},  {"agrave", 0xE0},  {"ccedil", 0xE7},   {"auml", 0xE4},    {"ouml", 0xF6},
                    {"uuml", 0xFC},    {"szlig", 0xDF},   {"ntilde", 0xF1}};
    if (*name == '#') {
        bool hex = name[1] == 'x' || name[1] == 'X';
        char *stop;
        long number = strtol(name + 1 + hex, &stop, hex ? 16 : 10);
        return stop == name + length && number > 0 && number <= LAST_CHARACTER ? (int32_t)number : 0;
    }
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (length == strlen(entities[i].name) && !memcmp(name, entities[i].name, length)) {
            return entities[i].character;
        }
    }
    return 0;
}

static const char *take_entity(const markup *m, const char *at) {
    const char *close = find(m, at, ';');
    int32_t character = close && close - at <= LONGEST_ENTITY ? entity_character(at + 1, (size_t)(close - at - 1)) : 0;
    if (!character || !utf8proc_codepoint_valid(character)) {
        return NULL;
    }
    utf8proc_uint8_t bytes[4];
    buffer_add(m->out, (const char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
    return close + 1;
}

/* Adds the label in a following `{ }`, or else the words from `start` to `stop`. */
static const char *put_label(const markup *m, const char *after, const char *start, const char *stop) {
    const char *close = after < m->end && *after == '{' ? find(m, after, '}') : NULL;
    if (close) {
        buffer_add(m->out, after + 1, (size_t)(close - after - 1));
        return close + 1;
    }
    buffer_add(m->out, start, (size_t)(stop - start));
    return after;
}

/* `@UUID[...]{label}` */
static const char *take_reference(const markup *m, const char *at) {
    const char *open = at + 1;
    while (open < m->end && is_letter(*open)) {
        open++;
    }
    const char *close = open > at + 1 && open < m->end && *open == '[' ? find(m, open, ']') : NULL;
    return close ? put_label(m, close + 1, open + 1, close) : NULL;
}

/* `[[1d6]]`, `[[/r 1d6]]{label}`, `[[page|words]]` and `[words](address)` */
static const char *take_link(const markup *m, const char *at) {
    const char *close = find(m, at, ']');
    if (!close || close + 1 == m->end) {
        return NULL;
    }
    if (at[1] == '[' && close[1] == ']') {
        const char *words = at + 2;
        const char *cut = memchr(words, *words == '/' ? ' ' : '|', (size_t)(close - words));
        return put_label(m, close + 2, cut ? cut + 1 : words, close);
    }
    const char *after = m->markdown && close[1] == '(' ? find(m, close, ')') : NULL;
    if (after) {
        buffer_add(m->out, at + 1, (size_t)(close - at - 1));
    }
    return after ? after + 1 : NULL;
}

/* A star with no partner is a footnote's, or multiplies. */
static const char *take_emphasis(markup *m, const char *at) {
    const char *after = at;
    while (after < m->end && *after == *at && after - at < 3) {
        after++;
    }
    if (m->emphasis == *at && (*at == '`' || after == m->end || !is_in_word(*after))) {
        m->emphasis = 0;
        return after;
    }
    bool opens = !m->emphasis && (at == m->start || !is_in_word(at[-1])) && after < m->end && *after != ' ';
    if (!opens || !find(m, after, *at)) {
        return NULL;
    }
    m->emphasis = *at;
    return after;
}

static const char *take_mark(markup *m, const char *at) {
    switch (*at) {
    case '<':
        return take_tag(m, at);
    case '&':
        return take_entity(m, at);
    case '@':
        return take_reference(m, at);
    case '[':
        return take_link(m, at);
    case '*':
    case '_':
    case '`':
        return m->markdown ? take_emphasis(m, at) : NULL;
    case '\\':
        if (!m->markdown || at + 1 == m->end || is_in_word(at[1])) {
            return NULL;
        }
        buffer_add(m->out, at + 1, 1);
        return at + 2;
    case ' ':
    case '\t':
    case '\r':
    case '\n':
        add_space(m);
        return at + 1;
    default:
        return NULL;
    }
}

const char *plain_words(importer *im, const char *text, size_t length, bool markdown) {
    markup m = {.start = text, .end = text + length, .markdown = markdown, .out = &im->scratch};
    for (const char *at = text; at < m.end;) {
        const char *after = take_mark(&m, at);
        if (!after) {
            buffer_add(m.out, at, 1);
        }
        at = after ? after : at + 1;
    }
    m.out->length -= m.out->length && m.out->bytes[m.out->length - 1] == ' ';
    return import_keep(im);
}
