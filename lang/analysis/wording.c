/* Pieces of messages, in a hobbyist's words. */
#include "lang/analysis/wording.h"
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/base/unicode.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NAMES_COMPARED = 300000, LONGEST_EXCERPT = 60, MOST_VALUES_LISTED = 12 };

const char *message_text(analysis *an, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(an->memory, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *excerpt(analysis *an, span where) {
    if (!where.file) {
        return "this";
    }
    const char *text = where.file->text + where.start;
    size_t whole = where.end - where.start;
    size_t length = unicode_excerpt(text, whole, LONGEST_EXCERPT);
    return message_text(an, "%.*s%s", (int)length, text, length < whole ? " ..." : "");
}

const char *place_words(analysis *an, span where, span seen_from) {
    if (!where.file) {
        return "in Muster itself";
    }
    if (an->found->errors > MOST_PROBLEMS) {
        return "elsewhere"; /* The message will not be shown, and counting lines takes time. */
    }
    int line = span_place(where).line;
    return where.file == seen_from.file ? message_text(an, "on line %d", line)
                                        : message_text(an, "on line %d of %s", line, where.file->name);
}

const char *type_words(analysis *an, model_type type) {
    buffer text = {0};
    type_describe(type, &text);
    return buffer_keep(&text, an->memory);
}

const char *value_words(analysis *an, model_type type, word value) {
    buffer text = {0};
    value_write(&an->rules->values, type, value, &text);
    const char *kept = buffer_keep(&text, an->memory);
    return type.tag == TYPE_TEXT ? message_text(an, "\"%s\"", kept) : kept;
}

const char *with_article(analysis *an, const char *noun) {
    return message_text(an, "%s %s", strchr("aeiou", noun[0]) ? "an" : "a", noun);
}

/* The next byte that is not a space, in lower case outside quotes; or -1 at the end. */
static int next_mark(span *rest, bool *quoted) {
    while (rest->start < rest->end) {
        unsigned char byte = (unsigned char)rest->file->text[rest->start++];
        *quoted ^= byte == '"';
        if (*quoted) {
            return byte;
        }
        if (byte > ' ') {
            return byte < 0x80 ? tolower(byte) : byte;
        }
    }
    return -1;
}

bool same_wording(span a, span b) {
    bool a_quoted = false;
    bool b_quoted = false;
    for (;;) {
        int mark = next_mark(&a, &a_quoted);
        if (mark != next_mark(&b, &b_quoted)) {
            return false;
        }
        if (mark < 0) {
            return true;
        }
    }
}

/* A guess compares every name, so among very many names only the first few mistakes get one. */
bool worth_guessing(const analysis *an) {
    size_t names = intern_count(&an->rules->names);
    return !an->found->skipping && an->found->errors <= 1 + MOST_NAMES_COMPARED / (names + 1);
}

void advise_guess(analysis *an, const suggestion *guess) {
    if (guess->best) {
        problem_advice(an->found, "did you mean \"%s\"?", guess->best);
    }
}

void report_twice(analysis *an, ast_name name, span first) {
    if (!first.file) {
        problem_error(an->found, name.where, "\"%s\" is built in, so it cannot be declared", name.text);
        problem_advice(an->found, "choose another name.");
        return;
    }
    note_clash(an, name.where, first, true);
    problem_error(an->found, name.where, "\"%s\" is declared twice", name.text);
    problem_detail(an->found, "\"%s\" is already declared %s. Letter case does not make a name different.",
                   excerpt(an, first), place_words(an, first, name.where));
    problem_advice(an->found, "rename one of them, or remove one.");
}

void advise_new_value(analysis *an, const model_scale *scale, const char *name, span where) {
    if (scale->where.file == where.file) {
        problem_advice(an->found, "add %s to the values of %s, %s.", name, scale->name,
                       place_words(an, scale->where, where));
    } else {
        problem_advice(an->found, "add it to the scale, with a line of its own: amend %s { add %s }", scale->name,
                       name);
    }
}

void report_not_a_value(analysis *an, ast_name name, const model_scale *scale) {
    problem_error(an->found, name.where, "\"%s\" is not a value of %s", name.text, scale->name);
    if (an->found->skipping) {
        return;
    }
    suggestion guess = {.typed = name.text};
    buffer list = {0};
    for (size_t i = 0; i < scale->values.count && (i < MOST_VALUES_LISTED || worth_guessing(an)); i++) {
        suggest_offer(&guess, scale->values.items[i].name);
        if (i < MOST_VALUES_LISTED) {
            buffer_format(&list, "%s%s", i ? ", " : "", scale->values.items[i].name);
        }
    }
    problem_detail(an->found, "%s has %s%s.", scale->name, buffer_keep(&list, an->memory),
                   scale->values.count > MOST_VALUES_LISTED ? " and more" : "");
    if (!meanings_of(an, name.id)->values.count) {
        advise_new_value(an, scale, name.text, name.where);
    }
    advise_guess(an, &guess);
}
