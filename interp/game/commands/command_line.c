#include "interp/game/commands/command_line.h"

#include "interp/game/saved/rulebook.h"
#include "lang/base/decode.h"
#include "lang/base/delimited.h"

#include <string.h>

enum { LONGEST_COMMAND = 1 << 16 };

typedef struct {
    const char *at, *end;
    buffer word;
} scanner;

static size_t starts_with_any(const char *at, const char *const *marks) {
    for (; *marks; marks++) {
        if (!strncmp(at, *marks, strlen(*marks))) {
            return strlen(*marks);
        }
    }
    return 0;
}

/* A word processor curls quotes. */
static size_t double_quote_at(const char *at) {
    return starts_with_any(at, (const char *const[]){"\"", "“", "”", "„", NULL});
}

static size_t single_quote_at(const char *at) {
    return starts_with_any(at, (const char *const[]){"'", "‘", "’", NULL});
}

static const char *after_spaces(const scanner *scan, const char *at) {
    const char *end = scan->end;
    delimited_trim(&at, &end);
    return at;
}

static bool ends_word(const scanner *scan, const char *at) {
    return at == scan->end || after_spaces(scan, at) != at;
}

/* An apostrophe is a quote only if another ends a word, so that 's-Hertogenbosch is a name. */
static bool read_single_quoted(scanner *scan) {
    const char *start = scan->at + single_quote_at(scan->at);
    for (const char *at = start; start != scan->at && at < scan->end; at++) {
        if (single_quote_at(at) && ends_word(scan, at + single_quote_at(at))) {
            buffer_add(&scan->word, start, (size_t)(at - start));
            scan->at = at + single_quote_at(at);
            return true;
        }
    }
    return false;
}

static status read_double_quoted(scanner *scan, problems *found) {
    const char *start = scan->at;
    bool is_plain = *start == '"' && strchr(start + 1, '"'); /* Then a curled quote is only part of the name. */
    for (scan->at += double_quote_at(start); scan->at < scan->end; scan->at++) {
        size_t quote = double_quote_at(scan->at);
        if (quote &&
            (*scan->at == '"' || (!is_plain && (ends_word(scan, scan->at + quote) || scan->at[quote] == ',')))) {
            scan->at += quote;
            return STATUS_DONE;
        }
        scan->at += *scan->at == '\\' && (scan->at[1] == '"' || scan->at[1] == '\\');
        buffer_add(&scan->word, scan->at, 1);
    }
    problem_error(found, NOWHERE, "a quote is never closed: %.*s", (int)(scan->end - start), start);
    problem_advice(found, "a quote at each end of a name that has spaces");
    return STATUS_FAULT;
}

/* Quotes count at the start of a word, or of the value after its `=`. A comma beside a quoted name is a word. */
static status read_word(scanner *scan, problems *found, bool *quoted) {
    const char *start = scan->at;
    const char *value = start; /* Where it starts, once there has been an `=`. */
    *quoted = false;
    for (;;) {
        bool may_quote = scan->at == value;
        const char *next = after_spaces(scan, scan->at);
        const char *before = scan->at;
        if (value == start && !*quoted && scan->at > start && *next && strchr("+-", *next) && next[1] == '=') {
            buffer_add(&scan->word, next, 2);
            value = scan->at = after_spaces(scan, next + 2);
        } else if (value == start && !*quoted && scan->at > start && *next == '=' &&
                   (next == scan->at || ends_word(scan, next + 1))) {
            buffer_put(&scan->word, "=");
            value = scan->at = next == scan->at ? next + 1 : after_spaces(scan, next + 1);
        } else if (ends_word(scan, scan->at) ||
                   (value == start && scan->at > start &&
                    (*quoted ? *scan->at == ',' : scan->at[-1] == ',' && double_quote_at(scan->at)))) {
            return STATUS_DONE;
        } else if (may_quote && double_quote_at(scan->at)) {
            PASS(read_double_quoted(scan, found));
            *quoted |= before == start;
        } else if (may_quote && read_single_quoted(scan)) {
            *quoted |= before == start;
        } else {
            buffer_add(&scan->word, scan->at++, 1);
        }
    }
}

static status add_word(arena *memory, scanner *scan, problems *found, command_line *out) {
    static const char *const forms[] = {
        [MUSTER_JSON] = "--json", [MUSTER_CSV] = "--csv", [MUSTER_HTML] = "--html", [MUSTER_MARKDOWN] = "--markdown"};
    command_word next = {.start = scan->at};
    scan->word.length = 0;
    PASS(read_word(scan, found, &next.quoted));
    next.text = scan->word.failed ? NULL : arena_text(memory, buffer_text(&scan->word), scan->word.length);
    next.length = (size_t)(scan->at - next.start);
    PASS(allocated(next.text));
    if (word_is(&next, "--brief")) {
        out->brief = true;
        return STATUS_DONE;
    }
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (forms[i] && *next.text == '-' && word_is(&next, forms[i])) {
            out->form = (muster_form)i;
            return STATUS_DONE;
        }
    }
    return allocated(ARENA_PUSH(memory, &out->words, next));
}

/* A list of choices keeps its quotes, which may be around a unit's name. */
static const char *take_ending(arena *memory, command_line *line, size_t keyword, bool as_typed) {
    buffer text = {0};
    for (const command_word *each = line->words.items + keyword + 1; each < line->words.items + line->words.count;
         each++) {
        buffer_put(&text, text.length ? " " : "");
        buffer_add(&text, as_typed ? each->start : each->text, as_typed ? each->length : strlen(each->text));
    }
    line->words.count = keyword;
    return buffer_keep(&text, memory);
}

status split_off_endings(arena *memory, command_line *line, bool choose_is_free) {
    for (size_t at = line->words.count; at-- > 1;) {
        const command_word *keyword = &line->words.items[at];
        if (at + 1 == line->words.count) {
            continue;
        }
        if (!line->dice && (word_is(keyword, "dice") || word_is(keyword, "--dice"))) {
            line->dice = take_ending(memory, line, at, false);
        } else if (!line->choices && ((choose_is_free && word_is(keyword, "choose")) || word_is(keyword, "--choose"))) {
            line->choices = take_ending(memory, line, at, true);
        }
    }
    return allocated(!memory->failed);
}

status split_command(arena *memory, const char *typed, problems *found, command_line *out) {
    source_file *decoded;
    *out = (command_line){0};
    if (strlen(typed) > LONGEST_COMMAND) {
        problem_error(found, NOWHERE, "a command can be at most %d bytes long", LONGEST_COMMAND);
        return STATUS_FAULT;
    }
    PASS(decode_file(memory, "the command", typed, strlen(typed), found, &decoded));
    scanner scan = {decoded->text, decoded->text + decoded->length, {0}};
    delimited_trim(&scan.at, &scan.end);
    if (memchr(scan.at, '\n', (size_t)(scan.end - scan.at))) {
        problem_error(found, NOWHERE, "a command is one line, and this has several");
        problem_advice(found, "one command at a time");
        return STATUS_FAULT;
    }
    const char *start = scan.at;
    const char *end = start;
    status result = STATUS_DONE;
    for (; result == STATUS_DONE && scan.at < scan.end && *scan.at != '#'; scan.at = after_spaces(&scan, scan.at)) {
        result = add_word(memory, &scan, found, out);
        end = scan.at;
    }
    buffer_free(&scan.word);
    PASS(result);
    out->text = arena_text(memory, start, (size_t)(end - start));
    return allocated(out->text);
}

const command_word *peek_word(const command_line *line) {
    return line->next < line->words.count ? &line->words.items[line->next] : NULL;
}

const command_word *next_word(command_line *line) {
    const command_word *next = peek_word(line);
    line->next += next != NULL;
    return next;
}

bool word_is(const command_word *typed, const char *keyword) {
    return typed && !typed->quoted && same_name(typed->text, keyword);
}
