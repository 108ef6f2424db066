/* Writes charts as rules. Imported words go only into quotes and comments, or are cut down to a name. */
#include "interp/import/importer.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"

#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_ANSWER_DIGITS = 15 };

typedef struct {
    importer *im;
    buffer *out;
    name_space names;
    interner results;         /* With --scale, each text that has become a value. */
    import_texts value_names; /* Of those. */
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
        } else if (character >= 0xFB00 && character <= 0xFB04) { /* A typesetter's ligatures. */
            buffer_format(out, "%s%s", spaced ? " " : "",
                          (const char *[]){"ff", "fi", "fl", "ffi", "ffl"}[character - 0xFB00]);
            spaced = false;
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

/* Gives its digits, or NULL. `007` is a name and not a number. */
static const char *whole_number(const char *text, const char **sign) {
    bool typeset = !strncmp(text, "–", strlen("–")) || !strncmp(text, "−", strlen("−"));
    *sign = typeset || *text == '-' ? "-" : *text == '+' ? "+" : "";
    text += typeset ? strlen("–") : strlen(*sign);
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= MOST_ANSWER_DIGITS && !text[digits] && (*text != '0' || digits == 1) ? text : NULL;
}

/* Parts each have a type of their own. Other columns share one. */
static bool has_numbers(const import_chart *chart, size_t column) {
    bool numbers = !chart->linked;
    for (size_t i = 0; numbers && i < chart->rows.count; i++) {
        const import_texts *answers = &chart->rows.items[i].answers;
        for (size_t other = 0; other < answers->count; other++) {
            const char *sign;
            numbers &= (chart->across == ACROSS_PARTS && other != column) || whole_number(answers->items[other], &sign);
        }
    }
    return numbers;
}

typedef enum { AS_TEXT, AS_NUMBER, AS_VALUE } answer_form;

/* Of parts, only the first that is words becomes a scale: the others describe it. */
static void find_forms(const writer *w, const import_chart *chart, answer_form forms[MOST_VALUE_PARTS]) {
    bool as_scale = w->im->asked.as_scale;
    for (size_t i = 0; i < (chart->across == ACROSS_PARTS ? chart->columns.count : 1); i++) {
        forms[i] = has_numbers(chart, i) ? AS_NUMBER : as_scale ? AS_VALUE : AS_TEXT;
        as_scale &= forms[i] != AS_VALUE;
    }
}

static const import_chart *lone_call(const chart_row *row) {
    return row->links.count == 1 && !*row->answers.items[0] ? row->links.items[0].target : NULL;
}

/* Its answers have a type only if some row gives one without calling another chart. */
static bool gives_words(const import_chart *chart) {
    bool found = false;
    for (size_t i = 0; !found && i < chart->rows.count; i++) {
        found = !lone_call(&chart->rows.items[i]);
    }
    return found;
}

static const char *words_of_answer(importer *im, const chart_row *row, size_t column) {
    buffer_put(&im->scratch, row->answers.items[column]);
    for (size_t i = 0; i < row->links.count; i++) {
        buffer_format(&im->scratch, "%s%s", im->scratch.length ? "; " : "", row->links.items[i].words);
    }
    return import_keep(im);
}

/* A value is named after the words before any stop: "Rout: flee 6 inches" is `rout`. */
static const char *value_for(writer *w, const char *words, buffer *scale) {
    bool added = false;
    int32_t place = intern(&w->results, words, strlen(words), &added);
    if (added) {
        buffer_add(&w->im->scratch, words, strcspn(words, ":.,;!"));
        const char *name = unique_name(w->im, &w->names, import_keep(w->im), "result");
        (void)ARENA_PUSH(&w->im->memory, &w->value_names, name);
        buffer_format(scale, "%s ", name);
        put_quoted(scale, words);
        buffer_put(scale, "\n");
    }
    w->im->memory.failed |= place == NOT_INTERNED;
    return w->im->memory.failed ? "" : w->value_names.items[place];
}

static void put_answer(writer *w, const chart_row *row, size_t column, answer_form form, buffer *scale) {
    const char *words = row->answers.items[column];
    const char *sign;
    if (lone_call(row) && gives_words(lone_call(row))) {
        buffer_put(w->out, lone_call(row)->name);
    } else if (form == AS_VALUE) {
        buffer_put(w->out, value_for(w, words_of_answer(w->im, row, column), scale));
    } else if (form == AS_NUMBER && *words) {
        const char *digits = whole_number(words, &sign);
        buffer_format(w->out, "%s%s", sign, digits);
    } else {
        buffer_put(w->out, "\"");
        put_words(w->out, words, true);
        for (size_t i = 0; i < row->links.count; i++) {
            const chart_link *link = &row->links.items[i];
            buffer_put(w->out, i || *words ? "; " : "");
            if (link->target) {
                buffer_format(w->out, "{%s}", link->target->name);
            } else {
                put_words(w->out, link->words, true);
            }
        }
        buffer_put(w->out, "\"");
    }
}

static void put_list(buffer *out, const char *before, const import_texts *names, const char *between,
                     const char *after) {
    for (size_t i = 0; i < names->count; i++) {
        buffer_format(out, "%s%s%s", i ? between : before, names->items[i], i + 1 == names->count ? after : "");
    }
}

static void put_rows(writer *w, const import_chart *chart, const import_texts *inputs, buffer *scale) {
    answer_form forms[MOST_VALUE_PARTS] = {AS_TEXT};
    find_forms(w, chart, forms);
    put_list(w->out, "roll | ", &chart->columns, " | ", "\n---|---\n");
    for (size_t i = 0; i < chart->rows.count && w->out->length <= MOST_FILE_BYTES; i++) {
        const chart_row *row = &chart->rows.items[i];
        key_write(row->keys.items, row->keys.count, w->out);
        for (size_t column = 0; column < row->answers.count; column++) {
            buffer_put(w->out, " | ");
            put_answer(w, row, column, forms[chart->across == ACROSS_PARTS ? column : 0], scale);
        }
        buffer_put(w->out, "\n");
    }
    if (chart->throws_again) {
        buffer_format(w->out, "otherwise | %s", chart->name);
        put_list(w->out, "(", inputs, ", ", ")");
        buffer_put(w->out, " # Throw again.\n");
    }
}

/* Makes each heading into the name of a part, or of a value of a new scale. */
static void name_columns(writer *w, import_chart *chart) {
    name_space parts = {0};
    bool as_scale = chart->across == ACROSS_NAME;
    if (as_scale) {
        buffer_format(w->out, "scale %s_column {\n", chart->name);
    }
    for (size_t i = 0; i < chart->columns.count; i++) {
        const char *heading = chart->columns.items[i];
        chart->columns.items[i] = unique_name(w->im, as_scale && w->im->asked.as_scale ? &w->names : &parts, heading,
                                              as_scale ? "column" : "part");
        if (as_scale) {
            buffer_format(w->out, "%s ", chart->columns.items[i]);
            if (*heading) {
                put_quoted(w->out, heading);
            }
            buffer_put(w->out, "\n");
        }
    }
    buffer_put(w->out, as_scale ? "}\n\n" : "");
    intern_free(&parts.taken);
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

/* Each modifier gets an input, whose name is added to `names` and whose declaration to `declared`. */
static const char *put_modifiers(writer *w, const import_chart *chart, import_texts *names, import_texts *declared) {
    importer *im = w->im;
    name_space own = {0};
    const char *taken[] = {"odds", "column", "shift", chart->addend ? chart->addend : "modifier"};
    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        unique_name(im, &own, taken[i], "input");
    }
    for (size_t i = 0; i < chart->modifiers.count; i++) {
        const chart_modifier *modifier = &chart->modifiers.items[i];
        const char *words = import_plain(im, modifier->label);
        TAKE_ANY(&words, "if ", "when ", "per ", "each ", "for each ", "for every ", "for ");
        const char *name = unique_name(im, &own, words, "when");
        buffer_format(&im->scratch, modifier->per ? "%s: 0..%d = 0" : "%s: flag", name, MOST_COUNTED);
        const char *declaration = import_keep(im);
        (void)(ARENA_PUSH(&im->memory, names, name) && ARENA_PUSH(&im->memory, declared, declaration));
    }
    intern_free(&own.taken);
    buffer_format(&im->scratch, "%s modifiers", chart->name);
    const char *name = unique_name(im, &w->names, import_keep(im), "chart");
    buffer_format(w->out, "modifiers %s", name);
    put_list(w->out, "(", declared, ", ", ") {\n");
    for (size_t i = 0; i < names->count; i++) {
        buffer_format(w->out, "%+" PRId64 " ", chart->modifiers.items[i].amount);
        put_quoted(w->out, chart->modifiers.items[i].label);
        buffer_format(w->out, " %s %s\n", chart->modifiers.items[i].per ? "per" : "if", names->items[i]);
    }
    buffer_put(w->out, "}\n\n");
    return name;
}

static void declare(importer *im, import_texts *declared) {
    const char *declaration = import_keep(im);
    (void)ARENA_PUSH(&im->memory, declared, declaration);
}

static void declare_inputs(importer *im, const import_chart *chart, import_texts *names, import_texts *declared) {
    if (chart->across && chart->across != ACROSS_PARTS) {
        put_column_parameter(&im->scratch, chart, chart->name);
        declare(im, declared);
    }
    for (size_t i = 0; i < chart->inputs.count; i++) {
        buffer_format(&im->scratch, "%s: number = 0", chart->inputs.items[i]);
        declare(im, declared);
        (void)ARENA_PUSH(&im->memory, names, chart->inputs.items[i]);
    }
    if (chart->addend) {
        key_range range = chart->addend_range;
        buffer_format(&im->scratch, "%s: %" PRId64 "..%" PRId64 " = 0", chart->addend,
                      chart->subtracted ? -range.high : range.low, chart->subtracted ? -range.low : range.high);
        declare(im, declared);
        (void)ARENA_PUSH(&im->memory, names, chart->addend);
    }
}

static void put_chart(writer *w, import_chart *chart, buffer *scale) {
    buffer *out = w->out;
    import_texts flags = {0};
    import_texts inputs = {0};
    import_texts declared = {0};
    buffer_put(out, "\n");
    if (chart->across == ACROSS_NAME || chart->across == ACROSS_PARTS) {
        name_columns(w, chart);
    }
    const char *modifiers = chart->modifiers.count ? put_modifiers(w, chart, &flags, &declared) : NULL;
    declare_inputs(w->im, chart, &inputs, &declared);
    for (size_t i = 0; i < chart->notes.count; i++) {
        put_comment(out, "", chart->notes.items[i]);
    }
    buffer_format(out, "chart %s", chart->name);
    if (chart->label) {
        buffer_put(out, " ");
        put_quoted(out, chart->label);
    }
    put_list(out, chart->label ? " (" : "(", &declared, ", ", ")");
    buffer_format(out, " on %s", chart->dice.text);
    if (modifiers) {
        buffer_format(out, " + %s", modifiers);
        put_list(out, "(", &flags, ", ", ")");
    }
    if (chart->addend) {
        buffer_format(out, " %c %s", chart->subtracted ? '-' : '+', chart->addend);
    }
    if (chart->across && chart->across != ACROSS_PARTS) {
        buffer_format(out, " across %s", chart->across == ACROSS_ODDS ? "odds" : "column");
    }
    buffer_put(out, " {\n");
    put_rows(w, chart, &inputs, scale);
    buffer_put(out, "}\n");
}

/* A lone chart is named after its file, which is the name that its owner knows. Foundry names its files itself. */
static void name_charts(writer *w, bool has_ending) {
    importer *im = w->im;
    /* A chart that throws again calls itself, so no input may hide its name. */
    for (size_t i = 0; i < im->charts.count; i++) {
        for (size_t input = 0; input < im->charts.items[i]->inputs.count; input++) {
            unique_name(im, &w->names, im->charts.items[i]->inputs.items[input], "input");
        }
        (void)(im->charts.items[i]->throws_again && im->charts.items[i]->addend &&
               unique_name(im, &w->names, im->charts.items[i]->addend, "input"));
    }
    for (size_t i = 0; i < im->charts.count; i++) {
        import_chart *chart = im->charts.items[i];
        bool by_label = im->charts.count > 1 || chart->source == SOURCE_FOUNDRY || !has_ending;
        chart->name = unique_name(im, &w->names, by_label && chart->label ? chart->label : chart->stem, "chart");
    }
}

void write_charts(importer *im, const char *file_name, buffer *out) {
    writer w = {.im = im, .out = out};
    buffer scale = {0};
    const char *slash = file_name ? strrchr(file_name, '/') : NULL;
    const char *name = slash ? slash + 1 : file_name ? file_name : "several files";
    const char *label = im->charts.count == 1 ? im->charts.items[0]->label : NULL;
    put_comment(out, "Imported from ", name);
    buffer_put(out, "ruleset ");
    put_quoted(out, label ? label : file_name ? im->charts.items[0]->stem : "Imported tables");
    buffer_put(out, "\n");
    name_charts(&w, strchr(name, '.') != NULL);
    for (size_t i = 0; i < im->charts.count && !im->memory.failed; i++) {
        put_chart(&w, im->charts.items[i], &scale);
    }
    if (w.value_names.count) {
        buffer_format(out, "\n# To give one an action, write: result %s { say \"...\" }\nscale Result {\n%s}\n",
                      w.value_names.items[0], buffer_text(&scale));
    }
    buffer_free_scratch(&scale, out);
    intern_free(&w.names.taken);
    intern_free(&w.results);
}
