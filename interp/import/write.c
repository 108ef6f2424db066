/* Writes charts as rules. Imported words go only into quotes and comments, or are cut down to a name. */
#include "interp/import/chart.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"
#include "lang/syntax/parse.h"

#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_NAME = 40, MOST_ANSWER_DIGITS = 15 };

typedef struct {
    importer *im;
    buffer *out;
    interner taken; /* Names. */
} writer;

static utf8proc_int32_t next_character(const char **at) {
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*at, -1, &character);
    *at += size > 0 ? size : 1;
    return size > 0 ? character : ' ';
}

/* On one line, with one space for each run of spaces and control characters. */
static void put_words(buffer *out, const char *text, bool quoted) {
    bool spaced = false;
    for (const char *at = text; *at;) {
        const char *start = at;
        utf8proc_int32_t character = next_character(&at);
        utf8proc_category_t category = utf8proc_category(character);
        if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CC) {
            spaced = true;
        } else if (character != 0xAD) {
            buffer_put(out, spaced ? " " : "");
            buffer_put(out, quoted && strchr("\"\\{}", *start) ? "\\" : "");
            unicode_put_printable(out, start, (size_t)(at - start));
            spaced = false;
        }
    }
}

static void put_quoted(buffer *out, const char *text) {
    buffer_put(out, "\"");
    put_words(out, text, true);
    buffer_put(out, "\"");
}

static void put_comment(buffer *out, const char *lead, const char *text) {
    buffer_format(out, "# %s", lead);
    put_words(out, text, false);
    buffer_put(out, "\n");
}

static bool is_free_name(writer *w, const char *name) {
    static const char *const meaningful[] = {"any", "otherwise", "natural", "self", "turn", "battle", "ref", "name"};
    for (size_t i = 0; i < COUNT_OF(meaningful); i++) {
        if (!strcmp(name, meaningful[i])) {
            return false;
        }
    }
    interner names = {0};
    problems ignored = {0};
    ast_expr *parsed;
    parse_setting setting = {.memory = &w->im->memory, .names = &names, .found = &ignored};
    status result = parse_expression(setting, "a name", name, strlen(name), 0, &parsed);
    w->im->memory.failed |= result == STATUS_NO_MEMORY;
    intern_free(&names);
    problems_free(&ignored);
    return result == STATUS_DONE && parsed->kind == AST_NAME;
}

/* The letters and digits of `words`, up to any bracket, with _ between words. */
static const char *simplified(importer *im, const char *words) {
    unicode_fold(&im->scratch, words, strlen(words));
    bool spaced = false;
    for (const char *at = import_keep(im); *at && !(im->scratch.length && *at == '(');) {
        const char *start = at;
        utf8proc_category_t category = utf8proc_category(next_character(&at));
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ND) {
            spaced = im->scratch.length > 0;
        } else if (im->scratch.length < LONGEST_NAME) {
            buffer_put(&im->scratch, spaced ? "_" : "");
            buffer_add(&im->scratch, start, (size_t)(at - start));
            spaced = false;
        }
    }
    return import_keep(im);
}

static const char *make_name(writer *w, const char *words, const char *fallback) {
    importer *im = w->im;
    const char *name = simplified(im, words);
    if (!is_free_name(w, name)) {
        buffer_format(&im->scratch, "%s%s%s", fallback, *name ? "_" : "", name);
        name = import_keep(im);
        name = is_free_name(w, name) ? name : fallback;
    }
    const char *unique = name;
    for (size_t number = intern_count(&w->taken); !im->memory.failed; number++) {
        bool added = false;
        im->memory.failed |= intern(&w->taken, unique, strlen(unique), &added) == NOT_INTERNED;
        if (added) {
            break;
        }
        buffer_format(&im->scratch, "%s_%zu", name, number + 1);
        unique = import_keep(im);
    }
    return unique;
}

static const char *file_name(const importer *im) {
    const char *slash = strrchr(im->file->name, '/');
    return slash ? slash + 1 : im->file->name;
}

static const char *file_stem(importer *im) {
    const char *name = file_name(im);
    const char *dot = strrchr(name, '.');
    buffer_add(&im->scratch, name, dot ? (size_t)(dot - name) : strlen(name));
    return import_keep(im);
}

/* A lone chart is named after its file, which is the name that its owner knows. Foundry names its files itself. */
static const char *chart_name(writer *w, const import_chart *chart) {
    bool by_title = w->im->charts.count > 1 || w->im->source == SOURCE_FOUNDRY || !strchr(file_name(w->im), '.');
    return make_name(w, by_title && chart->title ? chart->title : file_stem(w->im), "chart");
}

/* Gives its digits, or NULL. `007` is a name and not a number. */
static const char *whole_number(const char *text, const char **sign) {
    bool typeset = !strncmp(text, "–", strlen("–")) || !strncmp(text, "−", strlen("−"));
    *sign = typeset || *text == '-' ? "-" : *text == '+' ? "+" : "";
    text += typeset ? strlen("–") : strlen(*sign);
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= MOST_ANSWER_DIGITS && !text[digits] && (*text != '0' || digits == 1) ? text : NULL;
}

static bool answers_are_numbers(const import_chart *chart) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        for (size_t column = 0; column < chart->rows.items[i].answers.count; column++) {
            const char *sign;
            if (!whole_number(chart->rows.items[i].answers.items[column], &sign)) {
                return false;
            }
        }
    }
    return true;
}

static void put_rows(buffer *out, const import_chart *chart) {
    bool numbers = answers_are_numbers(chart);
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.items[i];
        key_write(row->keys.items, row->keys.count, out);
        for (size_t column = 0; column < row->answers.count; column++) {
            const char *sign;
            const char *digits = numbers ? whole_number(row->answers.items[column], &sign) : NULL;
            buffer_put(out, " | ");
            if (digits) {
                buffer_format(out, "%s%s", sign, digits);
            } else {
                put_quoted(out, row->answers.items[column]);
            }
        }
        buffer_put(out, "\n");
    }
}

/* Makes each heading into the name of a scale's value. */
static void put_scale(writer *w, import_chart *chart, const char *name) {
    buffer_format(w->out, "scale %s_column {\n", name);
    for (size_t i = 0; i < chart->columns.count; i++) {
        const char *heading = chart->columns.items[i];
        chart->columns.items[i] = make_name(w, heading, "column");
        buffer_format(w->out, "%s ", chart->columns.items[i]);
        if (*heading) {
            put_quoted(w->out, heading);
        }
        buffer_put(w->out, "\n");
    }
    buffer_put(w->out, "}\n\n");
}

static int64_t closed(int64_t bound) {
    return bound == OPEN_END ? MOST_FACES * INT64_C(10) : bound == -OPEN_END ? MOST_FACES * INT64_C(-10) : bound;
}

static void put_column_parameter(buffer *out, const import_chart *chart, const char *name) {
    key_range range = chart->column_range;
    if (chart->across == ACROSS_ODDS) {
        buffer_put(out, "odds: fraction = 1");
    } else if (chart->across == ACROSS_NAME) {
        buffer_format(out, "column: %s_column = %s", name, chart->columns.items[0]);
    } else if (range.low == -OPEN_END && range.high == OPEN_END) {
        buffer_put(out, "column: number = 0");
    } else {
        buffer_format(out, "column: %" PRId64 "..%" PRId64 " = %" PRId64, closed(range.low), closed(range.high),
                      range.low == -OPEN_END ? range.high : range.low);
    }
}

static void put_header(buffer *out, const import_chart *chart, const char *name) {
    bool modified = chart->modifier.low || chart->modifier.high;
    buffer_format(out, "chart %s", name);
    if (chart->title) {
        buffer_put(out, " ");
        put_quoted(out, chart->title);
    }
    buffer_put(out, !modified && !chart->across ? "" : chart->title ? " (" : "(");
    if (chart->across) {
        put_column_parameter(out, chart, name);
    }
    if (modified) {
        buffer_format(out, "%smodifier: %" PRId64 "..%" PRId64 " = 0", chart->across ? ", " : "", chart->modifier.low,
                      chart->modifier.high);
    }
    buffer_format(out, "%s on %s%s", modified || chart->across ? ")" : "", chart->dice, modified ? " + modifier" : "");
    if (chart->across) {
        buffer_format(out, " across %s", chart->across == ACROSS_ODDS ? "odds" : "column");
    }
    buffer_put(out, " {\n");
}

static void put_chart(writer *w, import_chart *chart) {
    const char *name = chart_name(w, chart);
    buffer_put(w->out, "\n");
    if (chart->across == ACROSS_NAME) {
        put_scale(w, chart, name);
    }
    for (size_t i = 0; i < chart->notes.count; i++) {
        put_comment(w->out, "", chart->notes.items[i]);
    }
    put_header(w->out, chart, name);
    for (size_t i = 0; i < chart->columns.count; i++) {
        buffer_format(w->out, "%s | %s%s", i ? "" : "roll", chart->columns.items[i],
                      i + 1 == chart->columns.count ? "\n---|---\n" : "");
    }
    put_rows(w->out, chart);
    buffer_put(w->out, "}\n");
}

void write_charts(importer *im, buffer *out) {
    writer w = {.im = im, .out = out};
    const char *title = im->charts.count == 1 ? im->charts.items[0].title : NULL;
    put_comment(out, "Imported from ", file_name(im));
    buffer_put(out, "ruleset ");
    put_quoted(out, title ? title : file_stem(im));
    buffer_put(out, "\n");
    for (size_t i = 0; i < im->charts.count && !im->memory.failed; i++) {
        put_chart(&w, &im->charts.items[i]);
    }
    intern_free(&w.taken);
}
