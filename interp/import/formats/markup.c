/* Takes the words out of Markdown, HTML and Foundry's links. What is not well formed stays as it was typed. */
#include "interp/import/formats/html_parser.h"

#include <cmark-gfm.h>
#include <string.h>
#include <strings.h>

/* Searches are bounded, so that a text full of unclosed marks takes no longer than any other. */
enum { LONGEST_MARK = 500, LONGEST_MARKDOWN = 4000, CMARK_BYTES_FOR_ONE = 400, ID_LENGTH = 16 };

static const char *find_near(const char *at, const char *end, char wanted, size_t reach) {
    return memchr(at, wanted, (size_t)(end - at) < reach ? (size_t)(end - at) : reach);
}

/* ---- Links and rolls, as Foundry and wikis write them ---- */

/* Of "2d6 type=fire apply=false # Burns", a player sees "2d6 fire". */
static void put_arguments(buffer *out, const char *at, const char *end) {
    const char *remark = memchr(at, '#', (size_t)(end - at));
    for (end = remark ? remark : end; at < end; at++) {
        const char *value = at;
        for (; at < end && *at != ' ' && *at != '|'; at++) {
            value = *at == '=' || *at == ':' ? at + 1 : value;
        }
        size_t length = (size_t)(at - value);
        if (!(length == 4 && !memcmp(value, "true", 4)) && !(length == 5 && !memcmp(value, "false", 5))) {
            buffer_add(out, value, length);
            buffer_put(out, at + 1 < end ? " " : "");
        }
    }
    out->length -= out->length && out->bytes[out->length - 1] == ' ';
}

/* `Compendium.club.kit.Item.ID` names nothing that can be read, so it is cut to "Item ID". */
static void put_reference(buffer *out, const char *start, const char *end) {
    const char *last = end;
    while (last > start && last[-1] != '.' && last[-1] != ' ') {
        last--;
    }
    if (last == start || last[-1] != '.' || end - last != ID_LENGTH) {
        put_arguments(out, start, end);
        return;
    }
    const char *kind = last - 1;
    while (kind > start && kind[-1] != '.') {
        kind--;
    }
    buffer_format(out, "%.*s %.*s", (int)(last - 1 - kind), kind, ID_LENGTH, last);
}

/* `[[1d6]]`, `[[/save con 15]]`, `[[page|words]]` */
static void put_inline_roll(buffer *out, const char *start, const char *end) {
    const char *cut = memchr(start, *start == '/' ? ' ' : '|', (size_t)(end - start));
    if (*start != '/' || !cut) {
        buffer_add(out, cut ? cut + 1 : start, (size_t)(end - (cut ? cut + 1 : start)));
        return;
    }
    put_arguments(out, cut + 1, end);
    if (TAKE_ANY(&(const char *){start}, "/save ", "/check ")) {
        buffer_format(out, " %.*s", (int)(cut - start - 1), start + 1);
    }
}

static const char *closing_bracket(const char *open, const char *end) {
    int depth = 0;
    for (const char *at = open; at < end && at - open < LONGEST_MARK; at++) {
        depth += (*at == '[') - (*at == ']');
        if (!depth) {
            return at;
        }
    }
    return NULL;
}

/* Gives what follows the link at `at`, or NULL if there is none. A label in braces stands for the whole of it. */
static const char *take_link(buffer *out, const char *at, const char *end) {
    const char *open = at + (*at != '[');
    while (open < end && open - at < ID_LENGTH && is_letter(*open)) {
        open++;
    }
    bool doubled = *at == '[' && at[1] == '[';
    bool named = open > at + 1 && (*at == '@' || !strncmp(at, "&Reference[", strlen("&Reference[")));
    const char *close = (doubled || named) && *open == '[' ? closing_bracket(open, end) : NULL;
    if (!close || (doubled && close[-1] != ']')) {
        return NULL;
    }
    const char *label_end = close[1] == '{' ? find_near(close, end, '}', LONGEST_MARK) : NULL;
    if (label_end) {
        buffer_add(out, close + 2, (size_t)(label_end - close - 2));
    } else if (doubled) {
        put_inline_roll(out, open + 2, close - 1);
    } else {
        put_reference(out, open + 1, close);
    }
    return (label_end ? label_end : close) + 1;
}

const char *linkless_words(importer *im, buffer *text) {
    const char *at = buffer_text(text);
    const char *end = at + text->length;
    buffer *out = &im->scratch;
    for (delimited_trim(&at, &end); at < end;) {
        const char *after = *at == '[' || *at == '@' || *at == '&' ? take_link(out, at, end) : NULL;
        bool is_space = *at == ' ' || (*at >= '\t' && *at <= '\r');
        if (!after && !(is_space && out->length && out->bytes[out->length - 1] == ' ')) {
            buffer_add(out, is_space ? " " : at, 1);
        }
        at = after ? after : at + 1;
    }
    buffer_free_scratch(text, out);
    return import_keep(im);
}

/* ---- HTML ---- */

typedef struct {
    buffer words;
    const char *passed; /* How far the source has been dealt with. */
} fragment;

/* "<Unit>" and "<a point and >2" are a person's words, though a browser would take them for tags. */
static bool is_meant_as_tag(const html_event *event) {
    bool has_values = !*event->attributes;
    for (const char *const *attribute = event->attributes; *attribute; attribute += 2) {
        has_values |= attribute[1] != NULL;
    }
    return has_values && (*event->at == '>' || *event->at == '/') &&
           (html_is_inline(event->name) ||
            is_among(event->name,
                     " p br div hr img ul ol li dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tfoot tr th td"
                     " caption blockquote section aside figure details summary pre script style "));
}

/* NULL for a tag that is only implied, such as `<body>`. */
static const char *find_tag(const char *at, const html_event *event) {
    size_t length = strlen(event->name);
    while (at < event->at && (*at != '<' || strncasecmp(at + 1, event->name, length) != 0)) {
        at++;
    }
    return at < event->at ? at : NULL;
}

static void take_event(void *context, const html_event *event) {
    fragment *f = context;
    const char *tag = event->kind == HTML_OPENS ? find_tag(f->passed, event) : NULL;
    if (event->kind == HTML_TEXT) {
        buffer_add(&f->words, event->text, event->length);
    } else if (tag && !is_meant_as_tag(event)) {
        const char *end = event->at + (*event->at == '/');
        buffer_add(&f->words, tag, (size_t)(end - tag) + (*end == '>'));
    } else if (!html_is_inline(event->name)) {
        buffer_put(&f->words, " ");
    }
    f->passed = tag || event->kind == HTML_TEXT ? event->at : f->passed;
}

const char *html_words(importer *im, const char *text, size_t length) {
    fragment f = {.passed = text};
    bool marked = memchr(text, '<', length) || memchr(text, '&', length);
    const char *unread = marked ? html_parse(im, text, text + length, take_event, &f) : text;
    buffer_add(&f.words, unread, (size_t)(text + length - unread));
    return linkless_words(im, &f.words);
}

/* ---- Markdown ---- */

/* Markdown may have HTML in it, so its own words are escaped, and the whole is then read as HTML. */
static void put_node(buffer *html, cmark_node *node) {
    bool is_html = cmark_node_get_type(node) == CMARK_NODE_HTML_INLINE;
    for (const char *at = cmark_node_get_literal(node); at && *at; at++) {
        if (!is_html && (*at == '<' || *at == '&')) {
            buffer_put(html, *at == '<' ? "&lt;" : "&amp;");
        } else {
            buffer_add(html, at, 1);
        }
    }
}

/* A letter goes at each end, so that ">6" and "1. Rout" are read as words, and not as a quotation and a list. */
const char *markdown_words(importer *im, const char *text, size_t length) {
    bool marked = false;
    for (size_t i = 0; i < length && !marked; i++) {
        marked = strchr("*_`[<&\\", text[i]) != NULL;
    }
    if (!marked || length > LONGEST_MARKDOWN || !import_has_room(im, (uint64_t)length * CMARK_BYTES_FOR_ONE)) {
        return html_words(im, text, length);
    }
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_DEFAULT);
    cmark_parser_feed(parser, "x ", 2);
    cmark_parser_feed(parser, text, length);
    cmark_parser_feed(parser, " x", 2);
    cmark_node *document = cmark_parser_finish(parser);
    cmark_iter *nodes = cmark_iter_new(document);
    buffer html = {0};
    while (cmark_iter_next(nodes) != CMARK_EVENT_DONE) {
        put_node(&html, cmark_iter_get_node(nodes));
    }
    cmark_iter_free(nodes);
    cmark_node_free(document);
    cmark_parser_free(parser);
    const char *words = html.length > 4 ? html_words(im, buffer_text(&html) + 2, html.length - 4) : "";
    buffer_free_scratch(&html, &im->scratch);
    return words;
}
