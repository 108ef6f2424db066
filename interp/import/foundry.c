/* Foundry VTT's roll tables. Files mix the fields of its versions, so this goes by the fields that are there. */
#include "interp/import/chart.h"
#include "lang/base/decode.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

typedef struct {
    key_range range;
    const char *words;
    size_t number;
} foundry_result;

typedef LIST(foundry_result) foundry_results;

static const char *words_of(importer *im, const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    char *copy = text ? arena_text(&im->memory, text, strlen(text)) : NULL;
    return copy ? plain_words(im, copy, drop_terminal_codes(copy, strlen(copy)), false) : "";
}

static bool has_text(const json_t *object, const char *field) {
    return json_string_length(json_object_get(object, field)) > 0;
}

static const char *result_words(importer *im, const json_t *result) {
    const char *name = words_of(im, result, "name");
    const char *more = words_of(im, result, "description");
    more = *more ? more : words_of(im, result, "text");
    if (!*name || !*more || !strcmp(name, more)) {
        return *name ? name : more;
    }
    buffer_format(&im->scratch, "%s: %s", name, more);
    return import_keep(im);
}

static bool read_bound(const json_t *range, size_t index, int64_t *out) {
    const json_t *bound = json_array_get(range, index);
    if (json_is_string(bound)) {
        row_key key;
        bool good = key_read(json_string_value(bound), json_string_length(bound), &key) == KEY_GOOD;
        *out = good ? key.parts[0].low : 0;
        return good && key.count == 1 && key.parts[0].high == *out;
    }
    double number = json_number_value(bound);
    *out = number >= -MOST_FACES && number <= MOST_FACES ? (int64_t)number : 0;
    return json_is_number(bound) && (double)*out == number;
}

static bool read_result(importer *im, const json_t *json, size_t number, foundry_results *results) {
    foundry_result result = {.words = result_words(im, json), .number = number};
    const json_t *range = json_object_get(json, "range");
    if (!read_bound(range, 0, &result.range.low) || !read_bound(range, 1, &result.range.high) ||
        result.range.low > result.range.high) {
        problem_error(im->found, (span){0}, "result %zu (\"%s\") has no range from a lower whole number to a higher",
                      number, import_excerpt(im, result.words));
        problem_advice(im->found, "set its range in Foundry, and export the table again.");
        return false;
    }
    if (has_text(json, "documentUuid") || has_text(json, "documentId")) {
        problem_warning(im->found, (span){0}, "result %zu (\"%s\") links to another document; only its words are kept",
                        number, import_excerpt(im, result.words));
    }
    if (!*result.words) {
        problem_warning(im->found, (span){0}, "result %zu has no words, and is written as \"-\"", number);
        result.words = "-";
    }
    return ARENA_PUSH(&im->memory, results, result);
}

static int by_low(const void *first, const void *second) {
    const foundry_result *a = first;
    const foundry_result *b = second;
    if (a->range.low != b->range.low) {
        return a->range.low < b->range.low ? -1 : 1;
    }
    return a->number < b->number ? -1 : a->number > b->number;
}

/* The row that begins at `low` has the words of all the open results. Gives the roll at which it ends. */
static int64_t add_row(importer *im, import_chart *chart, const foundry_results *open, key_range range) {
    for (size_t i = 0; i < open->count; i++) {
        range.high = open->items[i].range.high < range.high ? open->items[i].range.high : range.high;
        buffer_put(&im->scratch, i ? "; " : "");
        buffer_put(&im->scratch, open->items[i].words);
    }
    const char *words = import_keep(im);
    key_write(&range, 1, &im->scratch);
    chart_row row = {.key = {.text = import_keep(im)}, .number = open->items[0].number};
    (void)(ARENA_PUSH(&im->memory, &row.keys, range) && ARENA_PUSH(&im->memory, &row.answers, words) &&
           ARENA_PUSH(&im->memory, &chart->rows, row));
    return range.high;
}

static void close_results(foundry_results *open, int64_t roll) {
    size_t kept = 0;
    for (size_t i = 0; i < open->count; i++) {
        if (open->items[i].range.high >= roll) {
            open->items[kept++] = open->items[i];
        }
    }
    open->count = kept;
}

/* Where ranges overlap, Foundry gives all of their results. */
static bool add_rows(importer *im, import_chart *chart, foundry_results *results) {
    qsort(results->items, results->count, sizeof *results->items, by_low);
    const foundry_result *next = results->items;
    const foundry_result *end = next + results->count;
    foundry_results open = {0};
    size_t bytes = 0;
    bool warned = false;
    for (int64_t roll = 0; (next < end || open.count) && !im->memory.failed; close_results(&open, roll)) {
        for (roll = open.count ? roll : next->range.low; next < end && next->range.low == roll; next++) {
            if (!ARENA_PUSH(&im->memory, &open, *next)) {
                return false;
            }
        }
        if (open.count > 1 && !warned) {
            problem_warning(im->found, (span){0}, "results %zu and %zu overlap: a roll of %" PRId64 " gives them both",
                            open.items[0].number, open.items[1].number, roll);
            problem_detail(im->found, "Wherever ranges overlap, their words are joined in one row.");
            warned = true;
        }
        for (size_t i = 0; i < open.count; i++) {
            bytes += strlen(open.items[i].words);
        }
        if (bytes > MOST_FILE_BYTES) {
            problem_error(im->found, (span){0}, "so many ranges overlap that the chart would be over %d MiB",
                          MOST_FILE_BYTES >> 20);
            return false;
        }
        roll = add_row(im, chart, &open, (key_range){roll, next < end ? next->range.low - 1 : OPEN_END}) + 1;
    }
    return !im->memory.failed;
}

static bool read_table(importer *im, const json_t *table) {
    const json_t *listed = json_object_get(table, "results");
    if (!json_array_size(listed)) {
        problem_error(im->found, (span){0}, "\"%s\" is not a Foundry VTT roll table: it has no \"results\"",
                      im->file->name);
        problem_advice(im->found, "in Foundry, right-click the table and choose Export Data.");
        return false;
    }
    const char *name = words_of(im, table, "name");
    const char *description = words_of(im, table, "description");
    import_chart chart = {.title = *name ? name : NULL, .dice_heading = {.text = words_of(im, table, "formula")}};
    (void)(*description && ARENA_PUSH(&im->memory, &chart.notes, description));
    if (json_is_false(json_object_get(table, "replacement"))) {
        problem_warning(im->found, (span){0}, "\"%s\" is drawn without replacement, like a deck of cards",
                        import_excerpt(im, *name ? name : im->file->name));
        problem_detail(im->found, "The chart rolls afresh each time, so its odds are those of the first draw.");
    }
    foundry_results results = {0};
    bool good = true;
    for (size_t i = 0; i < json_array_size(listed); i++) {
        good &= read_result(im, json_array_get(listed, i), i + 1, &results);
    }
    return good && results.count && add_rows(im, &chart, &results) && ARENA_PUSH(&im->memory, &im->charts, chart);
}

/* When an allocation fails, Jansson may drop a letter or read past its buffer, and its allocator can be changed only
 * for the whole process. So it is called only once more memory than it can need has been had, and given back. */
static bool has_room_to_parse(const source_file *file) {
    enum { FOR_A_BYTE = 6, FOR_A_MEMBER = 192, FOR_A_CONTAINER = 384, TO_SPARE = 1 << 16 };
    uint64_t needed = TO_SPARE + (uint64_t)file->length * FOR_A_BYTE;
    for (const char *at = file->text; (at = strpbrk(at, "{[,:")); at++) {
        needed += *at == '{' || *at == '[' ? FOR_A_CONTAINER : FOR_A_MEMBER;
    }
    void *volatile room = needed < SIZE_MAX / 2 ? malloc((size_t)needed) : NULL;
    bool had = room != NULL;
    free(room);
    return had;
}

/* Jansson's own words name its flags and tokens. */
static const char *json_trouble(enum json_error_code code) {
    switch (code) {
    case json_error_premature_end_of_input:
        return "it stops before its end";
    case json_error_end_of_input_expected:
        return "more follows the table's end";
    case json_error_stack_overflow:
        return "its brackets are nested too deeply";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "it has the character \\u0000";
    case json_error_numeric_overflow:
        return "this number is too large";
    default:
        return "it cannot be read beyond this point";
    }
}

/* The position counts the bytes that were read, so the mistake is in the character that ends there. */
static void refuse_json(importer *im, const json_error_t *error) {
    enum json_error_code code = *error->text ? json_error_code(error) : json_error_out_of_memory;
    im->memory.failed |= code == json_error_out_of_memory;
    uint32_t end = error->position > 0 ? (uint32_t)error->position : 1;
    uint32_t start = end - 1;
    while (start && unicode_continues(im->file->text[start])) {
        start--;
    }
    problem_error(im->found, (span){im->file, start, end}, "this JSON is damaged or cut short: %s", json_trouble(code));
    problem_advice(im->found, "in Foundry, right-click one table and choose Export Data.");
}

bool read_foundry(importer *im) {
    if (!has_room_to_parse(im->file)) {
        im->memory.failed = true;
        return false;
    }
    json_error_t error;
    json_t *root = json_loadb(im->file->text, im->file->length, JSON_DECODE_INT_AS_REAL, &error);
    if (!root) {
        refuse_json(im, &error);
        return false;
    }
    bool good = json_array_size(root) || read_table(im, root);
    for (size_t i = 0; i < json_array_size(root); i++) {
        good &= read_table(im, json_array_get(root, i));
    }
    json_decref(root);
    return good;
}
