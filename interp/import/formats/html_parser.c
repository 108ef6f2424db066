#include "interp/import/formats/html_parser.h"

#include <libxml/HTMLparser.h>
#include <string.h>

/* libxml2 searches the open elements at each closing tag, and a tag's attributes at each new one. These bounds keep
 * that from taking quadratic time. */
enum { MOST_OPEN_ELEMENTS = 1000, MOST_ATTRIBUTES = 1000, LIBXML_BYTES_FOR_ONE = 8 };

typedef struct {
    htmlParserCtxtPtr parser;
    const char *start, *unread, *end;
    html_listener *listener;
    void *context;
    size_t unseen; /* How many of the open elements hide their text. */
    size_t raised; /* And how many are `<sup>`. */
} html_stream;

static int read_more(void *context, char *into, int room) {
    html_stream *s = context;
    if (s->parser && (s->parser->nameNr > MOST_OPEN_ELEMENTS || s->parser->maxatts > 2 * MOST_ATTRIBUTES)) {
        return 0;
    }
    size_t length = s->end - s->unread < room ? (size_t)(s->end - s->unread) : (size_t)room;
    memcpy(into, s->unread, length);
    s->unread += length;
    return (int)length;
}

static void tell(const html_stream *s, html_event event) {
    long read = xmlByteConsumed(s->parser);
    event.at = read >= 0 && read < s->unread - s->start ? s->start + read : s->unread;
    s->listener(s->context, &event);
}

static bool hides_text(const xmlChar *name) {
    return is_among((const char *)name, " script style title template ");
}

static void on_open(void *context, const xmlChar *name, const xmlChar **attributes) {
    static const char *const none[] = {NULL};
    html_stream *s = context;
    s->unseen += hides_text(name);
    s->raised += !strcmp((const char *)name, "sup");
    tell(s, (html_event){HTML_OPENS, (const char *)name,
                         .attributes = attributes ? (const char *const *)attributes : none});
}

static void on_close(void *context, const xmlChar *name) {
    html_stream *s = context;
    s->unseen -= s->unseen && hides_text(name);
    s->raised -= s->raised && !strcmp((const char *)name, "sup");
    tell(s, (html_event){HTML_CLOSES, .name = (const char *)name});
}

/* The mark of a footnote must not join the number before it: `17<sup>2</sup>` is 17², and not 172. */
static bool is_footnote_mark(const char *text, size_t length) {
    while (length && (is_digit(text[length - 1]) || text[length - 1] == ',' || text[length - 1] == ' ')) {
        length--;
    }
    return !length;
}

static void tell_raised(const html_stream *s, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const char *digit = is_digit(text[i]) ? RAISED_DIGITS[text[i] - '0'] : NULL;
        tell(s, (html_event){HTML_TEXT, .text = digit ? digit : text + i, .length = digit ? strlen(digit) : 1});
    }
}

/* Old pages write dashes by their numbers in Windows-1252, as `&#150;`, and browsers let them. */
static void on_text(void *context, const xmlChar *text, int length) {
    const html_stream *s = context;
    html_event event = {HTML_TEXT, .text = (const char *)text, .length = (size_t)length};
    if (length == 2 && text[0] == 0xC2 && text[1] >= 0x91 && text[1] <= 0x97) {
        event.text = (const char *[]){"‘", "’", "“", "”", "•", "–", "—"}[text[1] - 0x91];
        event.length = strlen(event.text);
    }
    if (!s->unseen && s->raised && is_footnote_mark(event.text, event.length)) {
        tell_raised(s, event.text, event.length);
    } else if (!s->unseen) {
        tell(s, event);
    }
}

const char *html_parse(importer *im, const char *start, const char *end, html_listener *listener, void *context) {
    htmlSAXHandler events = {
        .startElement = on_open, .endElement = on_close, .characters = on_text, .ignorableWhitespace = on_text};
    html_stream s = {.start = start, .unread = start, .end = end, .listener = listener, .context = context};
    if (import_has_room(im, (uint64_t)(end - start) * LIBXML_BYTES_FOR_ONE)) {
        s.parser = xmlCreateIOParserCtxt(&events, &s, read_more, NULL, &s, XML_CHAR_ENCODING_UTF8);
    }
    if (!s.parser) {
        im->memory.failed = true;
        return end;
    }
    /* The text is UTF-8 by now, whatever the page says of itself. */
    htmlCtxtUseOptions(s.parser, HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NONET | XML_PARSE_HUGE);
    htmlParseDocument(s.parser);
    im->memory.failed |= s.parser->errNo == XML_ERR_NO_MEMORY;
    htmlFreeParserCtxt(s.parser);
    return s.unread;
}

const char *html_attribute(const html_event *event, const char *name) {
    for (const char *const *attribute = event->attributes; *attribute; attribute += 2) {
        if (!strcmp(*attribute, name)) {
            return attribute[1];
        }
    }
    return NULL;
}

bool html_is_inline(const char *name) {
    return is_among(name, " a abbr b big cite code del em font i ins kbd mark nobr s small span strike strong sub sup"
                          " tt u wbr ");
}
