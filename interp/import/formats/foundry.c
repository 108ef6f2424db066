/* Foundry VTT's roll tables, read as Foundry rolls them. Files mix the fields of its versions, so this goes by the
 * fields that are there. */
#include "interp/import/formats/documents.h"
#include "lang/base/decode.h"
#include "lang/base/limits.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    key_range range;
    const char *words;
    size_t number;
    chart_link link; /* Its id is NULL if there is none. */
} foundry_result;

typedef LIST(foundry_result) foundry_results;

/* A name is plain text, and the rest is HTML. */
static const char *words_of(importer *im, const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    char *copy = text ? arena_string(&im->memory, text) : NULL;
    size_t length = copy ? drop_terminal_codes(copy, strlen(copy)) : 0;
    if (length && !strcmp(field, "name")) {
        const char *start = copy;
        const char *end = copy + length;
        delimited_trim(&start, &end);
        copy[end - copy] = 0;
        return start;
    }
    return length ? html_words(im, copy, length) : "";
}

static const char *text_of(const json_t *object, const char *field) {
    const json_t *text = json_object_get(object, field);
    return json_string_length(text) ? json_string_value(text) : NULL;
}

/* The last part of `Compendium.club.tables.RollTable.ID`, or NULL for NULL. */
static const char *id_in(importer *im, const char *uuid) {
    const char *dot = uuid ? strrchr(uuid, '.') : NULL;
    return uuid ? arena_string(&im->memory, dot ? dot + 1 : uuid) : NULL;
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

static bool read_whole(const json_t *json, int64_t *out) {
    if (json_is_string(json)) {
        const char *at = json_string_value(json);
        return take_number(&at, out) && !*at && llabs(*out) <= MOST_FACES;
    }
    double number = json_number_value(json);
    *out = number >= -MOST_FACES && number <= MOST_FACES ? (int64_t)number : 0;
    return json_is_number(json) && (double)*out == number;
}

static chart_link link_of(importer *im, const json_t *json, const foundry_result *result) {
    const json_t *type = json_object_get(json, "type");
    const char *named = json_is_string(type) ? json_string_value(type) : "";
    const char *uuid = text_of(json, "documentUuid");
    const char *collection = text_of(json, text_of(json, "collection") ? "collection" : "documentCollection");
    const char *id = uuid ? uuid : text_of(json, text_of(json, "resultId") ? "resultId" : "documentId");
    bool is_text = is_among(named, " text 0 ") || (json_is_number(type) && json_number_value(type) == 0);
    return (chart_link){.id = is_text ? NULL : id_in(im, id),
                        .words = result->words,
                        .to_a_table = strstr(uuid         ? uuid
                                             : collection ? collection
                                                          : "",
                                             "RollTable") != NULL,
                        .number = result->number};
}

/* With no formula, Foundry gives each result as many faces of one die as its weight. `faces` counts them. */
static bool read_range(const json_t *json, int64_t *faces, key_range *out) {
    if (!faces) {
        const json_t *range = json_object_get(json, "range");
        return read_whole(json_array_get(range, 0), &out->low) && read_whole(json_array_get(range, 1), &out->high) &&
               out->low <= out->high;
    }
    const json_t *given = json_object_get(json, "weight");
    int64_t weight = 1;
    bool good = !given || json_is_null(given) || (read_whole(given, &weight) && weight >= 0);
    *out = (key_range){*faces + 1, *faces + (good ? weight : 0)};
    *faces = out->high;
    return good;
}

static void read_result(importer *im, const import_chart *chart, const json_t *json, foundry_result result,
                        int64_t *faces, foundry_results *results) {
    const char *title = import_excerpt(im, chart->title);
    const char *words = import_excerpt(im, result.words = result_words(im, json));
    if (!read_range(json, faces, &result.range)) {
        problem_error(im->found, chart->where, "result %zu of \"%s\" (\"%s\") has no %s", result.number, title, words,
                      faces ? "whole number for its weight" : "range from a lower whole number to a higher");
        problem_advice(im->found, "set it in Foundry, and export the table again.");
        return;
    }
    bool drawn = json_is_true(json_object_get(json, "drawn"));
    if (drawn || result.range.low > result.range.high) {
        problem_warning(im->found, chart->where, "result %zu of \"%s\" (\"%s\") %s, so it is left out, as in Foundry",
                        result.number, title, words, drawn ? "is marked as drawn" : "has a weight of 0");
        return;
    }
    if (!*result.words) {
        problem_warning(im->found, chart->where, "result %zu of \"%s\" has no words, and is written as \"-\"",
                        result.number, title);
        result.words = "-";
    }
    result.link = link_of(im, json, &result);
    (void)ARENA_PUSH(&im->memory, results, result);
}

static int by_low(const void *first, const void *second) {
    const foundry_result *a = first;
    const foundry_result *b = second;
    return a->range.low != b->range.low ? ORDER_OF(a->range.low, b->range.low) : ORDER_OF(a->number, b->number);
}

/* The row that begins at `range.low` has the words of all the open results. Gives the roll at which it ends. */
static int64_t add_row(importer *im, import_chart *chart, const foundry_results *open, key_range range) {
    chart_row row = {0};
    for (size_t i = 0; i < open->count; i++) {
        const foundry_result *result = &open->items[i];
        row.key.line = (uint32_t)open->items[0].number;
        range.high = result->range.high < range.high ? result->range.high : range.high;
        if (result->link.id) {
            (void)ARENA_PUSH(&im->memory, &row.links, result->link);
        } else {
            buffer_format(&im->scratch, "%s%s", im->scratch.length ? "; " : "", result->words);
        }
    }
    const char *words = import_keep(im);
    key_write(&range, 1, &im->scratch);
    row.key.text = import_keep(im);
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
static void add_rows(importer *im, import_chart *chart, foundry_results *results) {
    qsort(results->items, results->count, sizeof *results->items, by_low);
    const foundry_result *next = results->items;
    const foundry_result *end = next + results->count;
    foundry_results open = {0};
    size_t bytes = 0;
    bool warned = false;
    for (int64_t roll = 0; (next < end || open.count) && !im->memory.failed; close_results(&open, roll)) {
        for (roll = open.count ? roll : next->range.low; next < end && next->range.low == roll; next++) {
            if (!ARENA_PUSH(&im->memory, &open, *next)) {
                return;
            }
        }
        if (open.count > 1 && !warned) {
            problem_warning(im->found, (span){0},
                            "results %zu and %zu of \"%s\" overlap: a roll of %" PRId64 " gives them both",
                            open.items[0].number, open.items[1].number, import_excerpt(im, chart->title), roll);
            problem_detail(im->found, "Wherever ranges overlap, their words are joined in one row.");
            warned = true;
        }
        for (size_t i = 0; i < open.count; i++) {
            bytes += strlen(open.items[i].words);
        }
        if (bytes > MOST_FILE_BYTES) {
            problem_error(im->found, (span){0}, "so many ranges overlap that the chart would be over %d MiB",
                          MOST_FILE_BYTES >> 20);
            return;
        }
        roll = add_row(im, chart, &open, (key_range){roll, next < end ? next->range.low - 1 : OPEN_END}) + 1;
    }
}

/* An export has no id of its own, but says which it had. */
static const char *table_id(importer *im, const json_t *table) {
    const json_t *stats = json_object_get(table, "_stats");
    const char *ids[] = {text_of(table, "_id"), text_of(json_object_get(stats, "exportSource"), "uuid"),
                         text_of(stats, "compendiumSource"),
                         text_of(json_object_get(json_object_get(table, "flags"), "core"), "sourceId")};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (ids[i]) {
            return id_in(im, ids[i]);
        }
    }
    return NULL;
}

static bool has_results(importer *im, const import_chart *chart, const json_t *listed) {
    if (json_is_string(json_array_get(listed, 0))) {
        problem_error(im->found, chart->where, "\"%s\" only lists the ids of its results, which are in other files",
                      import_excerpt(im, chart->title));
    } else if (!json_array_size(listed)) {
        problem_error(im->found, chart->where, "\"%s\" is not a Foundry VTT roll table: it has no \"results\"",
                      import_excerpt(im, chart->title));
    }
    if (im->found->errors) {
        problem_advice(im->found, "in Foundry, right-click the table and choose Export Data.");
    }
    return !im->found->errors;
}

static void read_roll_table(importer *im, const json_t *table) {
    const char *name = words_of(im, table, "name");
    const json_t *listed = json_object_get(table, "results");
    import_chart *chart = import_begin_chart(im, (span){0});
    if (!chart) {
        return;
    }
    chart->label = *name ? name : NULL;
    chart->title = *name ? name : im->file->name;
    chart->id = table_id(im, table);
    chart->dice_heading.text = words_of(im, table, "formula");
    const char *description = words_of(im, table, "description");
    (void)(*description && ARENA_PUSH(&im->memory, &chart->notes, description));
    if (!has_results(im, chart, listed)) {
        return;
    }
    if (json_is_false(json_object_get(table, "replacement"))) {
        problem_warning(im->found, chart->where, "\"%s\" is drawn without replacement, like a deck of cards",
                        import_excerpt(im, chart->title));
        problem_detail(im->found, "The chart rolls afresh each time, so its odds are those of the first draw.");
    }
    bool by_weight = !*chart->dice_heading.text && !im->asked.dice;
    int64_t faces = 0;
    foundry_results results = {0};
    for (size_t i = 0; i < json_array_size(listed) && !im->memory.failed; i++) {
        read_result(im, chart, json_array_get(listed, i), (foundry_result){.number = i + 1}, by_weight ? &faces : NULL,
                    &results);
    }
    if (by_weight) {
        buffer_format(&im->scratch, "d%" PRId64, faces);
        chart->dice_heading.text = import_keep(im);
        problem_warning(im->found, chart->where, "\"%s\" has no formula, so its weights make it a %s, as in Foundry",
                        import_excerpt(im, chart->title), chart->dice_heading.text);
    }
    if (results.count) {
        add_rows(im, chart, &results);
    } else if (!im->found->errors) {
        problem_error(im->found, chart->where, "\"%s\" has no result left to draw", import_excerpt(im, chart->title));
        problem_advice(im->found, "reset the table in Foundry, and export it again.");
    }
}

/* A compendium is a log: a later line with the same id replaces an earlier one, or deletes it. */
static void drop_replaced(importer *im, json_t *documents) {
    interner seen = {0};
    for (size_t i = json_array_size(documents); i--;) {
        const json_t *document = json_array_get(documents, i);
        const char *id = text_of(document, "_id");
        bool latest = true;
        im->memory.failed |= id && intern(&seen, id, strlen(id), &latest) == NOT_INTERNED;
        if (!latest || json_object_get(document, "$$deleted") || json_object_get(document, "$$indexCreated")) {
            json_array_set_new(documents, i, json_null());
        }
    }
    intern_free(&seen);
}

/* Tables may come alone, in a list, or in an adventure or a bundle that has a list of them. */
static void read_document(importer *im, const json_t *document) {
    static const char *const lists[] = {"tables", "items", "entries"};
    const json_t *list = document;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const json_t *inner = json_object_get(document, lists[i]);
        list = json_object_get(json_array_get(inner, 0), "results") ? inner : list;
    }
    if (json_is_object(list)) {
        read_roll_table(im, list);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        read_roll_table(im, json_array_get(list, i));
    }
}

void read_foundry(importer *im) {
    json_t *documents = read_documents(im);
    drop_replaced(im, documents);
    for (size_t i = 0; i < json_array_size(documents) && !im->memory.failed; i++) {
        read_document(im, json_array_get(documents, i));
    }
    json_decref(documents);
}

/* ---- Links ---- */

static import_chart *find_target(const importer *im, const chart_link *link) {
    import_chart *by_name = NULL;
    for (size_t i = 0; i < im->charts.count; i++) {
        import_chart *chart = im->charts.items[i];
        if (chart->source == SOURCE_FOUNDRY && !chart->found.errors) {
            if (chart->id && !strcmp(chart->id, link->id)) {
                return chart;
            }
            by_name = link->to_a_table && !strcmp(chart->title, link->words) ? chart : by_name;
        }
    }
    return by_name;
}

/* Links to things, such as a sword, are many and are mentioned once. Each link to a table that is missing matters. */
static void follow_link(importer *im, import_chart *chart, chart_link *link, bool *mentioned) {
    import_chart *target = find_target(im, link);
    link->target = target;
    if (target) {
        chart->linked = target->linked = true;
    } else if (link->to_a_table || !*mentioned) {
        problem_warning(&chart->found, chart->where, "result %zu of \"%s\" links to \"%s\"; only its words are kept",
                        link->number, import_excerpt(im, chart->title), import_excerpt(im, link->words));
        if (link->to_a_table) {
            problem_advice(&chart->found, "export that table too, and import both files with one command.");
        } else {
            problem_detail(&chart->found, "So it is with each such link in this table.");
            *mentioned = true;
        }
    }
}

void follow_links(importer *im) {
    for (size_t i = 0; i < im->charts.count; i++) {
        import_chart *chart = im->charts.items[i];
        bool mentioned = false;
        for (size_t row = 0; row < chart->rows.count && !chart->found.errors; row++) {
            for (size_t link = 0; link < chart->rows.items[row].links.count; link++) {
                follow_link(im, chart, &chart->rows.items[row].links.items[link], &mentioned);
            }
        }
    }
}
