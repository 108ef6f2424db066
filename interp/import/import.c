#include "interp/import/importer.h"
#include "lang/base/decode.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"
#include "lang/format/format.h"

#include <string.h>

enum { EXCERPT_BYTES = 40, MOST_TABLES = 1000, MOST_IMPORT_BYTES = 1 << 30 };

const char *import_keep(importer *im) {
    const char *text = buffer_text(&im->scratch);
    bool has_room = !im->scratch.failed && im->memory.bytes < MOST_IMPORT_BYTES;
    const char *kept = has_room ? arena_text(&im->memory, text, im->scratch.length) : NULL;
    im->memory.failed |= !kept;
    im->scratch.length = 0;
    return kept ? kept : "";
}

const char *import_place(importer *im, const grid_cell *cell) {
    if (im->source == SOURCE_SPREADSHEET) {
        buffer_format(&im->scratch, "cell %s", delimited_cell_name(cell->line, cell->column).text);
    } else {
        buffer_format(&im->scratch, "%s %zu", im->source == SOURCE_FOUNDRY ? "result" : "line", (size_t)cell->line);
    }
    return import_keep(im);
}

const char *import_excerpt(importer *im, const char *text) {
    size_t length = unicode_excerpt(text, strlen(text), EXCERPT_BYTES);
    buffer_add(&im->scratch, text, length);
    buffer_put(&im->scratch, text[length] ? "..." : "");
    return import_keep(im);
}

const char *import_plain(importer *im, const char *text) {
    char *plain = arena_alloc(&im->memory, strlen(text) + 1);
    if (plain) {
        make_plain(text, strlen(text), plain);
    }
    return plain ? plain : "";
}

span import_span(const importer *im, const char *start, const char *end) {
    return (span){im->file, (uint32_t)(start - im->file->text), (uint32_t)(end - im->file->text)};
}

bool import_has_room(importer *im, uint64_t bytes) {
    enum { TO_SPARE = 1 << 16 };
    void *volatile room = bytes < SIZE_MAX / 2 ? malloc((size_t)bytes + TO_SPARE) : NULL;
    im->memory.failed |= !room;
    free(room);
    return !im->memory.failed;
}

import_chart *import_begin_chart(importer *im, span where) {
    import_chart *chart = im->charts.count <= MOST_TABLES ? ARENA_NEW(&im->memory, import_chart) : NULL;
    im->above = NULL;
    if (!chart || !ARENA_PUSH(&im->memory, &im->charts, chart)) {
        return NULL;
    }
    *chart = (import_chart){.source = im->source, .where = where, .title = im->title, .lead = im->lead};
    chart->label = im->title;
    chart->stem = im->stem;
    im->found = &chart->found;
    return chart;
}

/* An odd quote is a fault only if this proves to be a spreadsheet. */
static void read_spreadsheet_or_prose(importer *im) {
    problems held = {0};
    delimited_rows rows;
    status read = delimited_read(&im->memory, im->file, delimited_separator(im->file), &held, &rows);
    im->memory.failed |= read == STATUS_NO_MEMORY;
    if (!im->memory.failed && is_pasted(&rows)) {
        read_pasted(im);
    } else if (read == STATUS_DONE) {
        im->source = SOURCE_SPREADSHEET;
        read_cells(im, &rows, GAPS_ARE_BLANK_ROWS);
    } else if (import_begin_chart(im, (span){0})) {
        problems_move(im->found, &held);
    }
    problems_free(&held);
}

static const char *stem_of(importer *im, const char *path) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    buffer_add(&im->scratch, name, dot ? (size_t)(dot - name) : strlen(name));
    return import_keep(im);
}

/* A file that cannot be read stands in the list as a chart with an error. */
static void read_file_of_tables(importer *im, const source_file *saved) {
    size_t before = im->charts.count;
    problems held = {0};
    source_file *file;
    status decoded = decode_table(&im->memory, saved->name, saved->text, saved->length, &held, &file);
    im->memory.failed |= decoded == STATUS_NO_MEMORY;
    im->file = file;
    im->stem = stem_of(im, saved->name);
    im->title = im->lead = NULL;
    im->above = NULL;
    im->source = file && is_foundry(file) ? SOURCE_FOUNDRY : SOURCE_LINES;
    if (!file) {
        if (import_begin_chart(im, (span){0})) {
            problems_move(im->found, &held);
        }
    } else if (im->source == SOURCE_FOUNDRY) {
        read_foundry(im);
    } else if (is_html(file)) {
        read_html(im, file->text, file->text + file->length, 1);
    } else if (is_markdown(file)) {
        read_markdown(im);
    } else {
        read_spreadsheet_or_prose(im);
    }
    if (file && im->charts.count == before && import_begin_chart(im, (span){0})) {
        problem_error(im->found, (span){0},
                      file->text[strspn(file->text, " \t\n")] ? "\"%s\" has no table" : "\"%s\" is empty", saved->name);
        problem_advice(im->found, "give each row a roll such as 2-4, and its result beside that.");
    }
    problems_free(&held);
}

static void finish_chart(importer *im, import_chart *chart) {
    im->found = &chart->found;
    im->source = chart->source;
    if (chart->rows.count >= MOST_ROWS) {
        problem_error(im->found, chart->where, "this table has %zu rows, and must have fewer than %d",
                      chart->rows.count, MOST_ROWS);
    }
    if (!chart->found.errors && !im->memory.failed) {
        settle_zeros(chart);
        (void)(check_overlaps(im, chart) && settle_chart_dice(im, chart) && check_gaps(im, chart));
    }
}

static void mention_left_out(importer *im, const import_chart *chart, problems *found) {
    const problem *reason = chart->found.found.items;
    while (reason->level != SEVERITY_ERROR) {
        reason++;
    }
    const char *label = chart->label ? chart->label : chart->title;
    if (label) {
        problem_warning(found, chart->where, "the table \"%s\" is left out: %s", import_excerpt(im, label),
                        reason->message);
    } else {
        problem_warning(found, chart->where, "a table is left out: %s", reason->message);
    }
    if (reason->advice) {
        problem_advice(found, "%s", reason->advice);
    }
}

/* One bad table does not lose the others. Those that are left out are mentioned first, as only so many warnings are
 * shown. Gives how many charts are sound. */
static size_t gather_problems(importer *im, problems *found) {
    size_t sound = 0;
    for (size_t i = 0; i < im->charts.count; i++) {
        sound += !im->charts.items[i]->found.errors;
        im->memory.failed |= im->charts.items[i]->found.memory.failed;
    }
    for (size_t i = 0; i < im->charts.count && sound && !im->memory.failed; i++) {
        if (im->charts.items[i]->found.errors) {
            mention_left_out(im, im->charts.items[i], found);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < im->charts.count; i++) {
        import_chart *chart = im->charts.items[i];
        im->charts.items[kept] = chart;
        kept += !chart->found.errors;
        if (!sound || !chart->found.errors) {
            problems_move(found, &chart->found);
        }
        problems_free(&chart->found);
    }
    return im->charts.count = kept;
}

static status write_rules(importer *im, const char *file_name, problems *found, buffer *out) {
    buffer rough = {0};
    write_charts(im, file_name, &rough);
    status result = STATUS_NO_MEMORY;
    if (rough.length > MOST_FILE_BYTES) {
        problem_error(found, (span){0}, "the rules would be over %d MiB: import fewer tables", MOST_FILE_BYTES >> 20);
        result = STATUS_FAULT;
    } else if (!rough.failed && !im->memory.failed) {
        result = format_rules("the imported rules", rough.bytes, rough.length, found, out);
    }
    buffer_free(&rough);
    return result;
}

status import_rules(const source_file *files, size_t count, import_options options, problems *found, buffer *out) {
    importer im = {.asked = options};
    for (size_t i = 0; i < count && !im.memory.failed; i++) {
        read_file_of_tables(&im, &files[i]);
    }
    bool too_many = im.charts.count > MOST_TABLES;
    for (size_t i = 0; i < im.charts.count && !too_many; i++) {
        finish_chart(&im, im.charts.items[i]);
    }
    if (too_many || !count) {
        problem_error(found, (span){0}, "an import needs a table, and can have at most %d", MOST_TABLES);
    } else if (!im.memory.failed) {
        follow_links(&im);
    }
    status result = STATUS_FAULT;
    if (gather_problems(&im, found) && !too_many && !im.memory.failed) {
        result = write_rules(&im, count == 1 ? files->name : NULL, found, out);
    }
    result = im.memory.failed || im.scratch.failed ? STATUS_NO_MEMORY : result;
    buffer_free(&im.scratch);
    arena_free(&im.memory);
    return result;
}
