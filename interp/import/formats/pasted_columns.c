/* Finds the columns of a pasted table. Each way of cutting a line is tried in turn, and one is believed only if it
 * gives every row as many cells as the heading has. */
#include "interp/import/formats/pasted.h"

#include <string.h>

enum { WIDEST_PAGE = 320 };

typedef enum { AT_WIDE_GAPS, AT_EACH_WORD, AT_CAPITALS } cutting;

static void add_pieces(importer *im, delimited_row *row, const char *at, const char *end, cutting way) {
    for (const char *start = at; at < end;) {
        const char *stop = pasted_word_end(at, end);
        at = pasted_skip_spaces(stop, end);
        bool wide = *stop == '\t' || (at - stop > 1 && (*stop != '\xC2' || at - stop > 2));
        if (at == end || wide || way == AT_EACH_WORD || (way == AT_CAPITALS && *at >= 'A' && *at <= 'Z')) {
            pasted_add_cell(im, row, start, stop);
            start = at;
        }
    }
}

static size_t count_odds(const delimited_row *words) {
    size_t count = 0;
    column_ratio ratio;
    while (count < words->cells.count && ratio_read(words->cells.items[words->cells.count - 1 - count].text, &ratio)) {
        count++;
    }
    return count;
}

bool heads_odds(importer *im, const pasted_line *line) {
    delimited_row words = {0};
    add_pieces(im, &words, line->start, line->end, AT_EACH_WORD);
    return count_odds(&words) >= 2 && (!line->words || memchr(line->words, ':', (size_t)(line->end - line->words)));
}

/* Its last `count` pieces head the results, and all before them heads the rolls. It is empty if they are too few. */
static delimited_row cut_heading(importer *im, const pasted_line *line, size_t count, cutting way) {
    delimited_row pieces = {0};
    delimited_row row = {.number = line->number};
    add_pieces(im, &pieces, line->start, line->end, way);
    if (pieces.cells.count < count || !pieces.cells.items) {
        return row;
    }
    const delimited_cell *first = pieces.cells.items + pieces.cells.count - count;
    pasted_add_cell(im, &row, line->start, im->file->text + first->where.start);
    for (size_t i = 0; i < count; i++) {
        (void)ARENA_PUSH(&im->memory, &row.cells, first[i]);
    }
    return row;
}

static size_t indent_of(const importer *im, const delimited_cell *cell) {
    size_t indent = 0;
    while (indent < cell->where.start && indent < WIDEST_PAGE &&
           im->file->text[cell->where.start - indent - 1] != '\n') {
        indent++;
    }
    return indent;
}

/* Where spaces keep the columns in line, words that run on belong to the cell that they are under. */
static void continue_cells(importer *im, delimited_row *row, const pasted_line *line) {
    delimited_row pieces = {0};
    add_pieces(im, &pieces, line->start, line->end, AT_WIDE_GAPS);
    for (size_t i = 0; i < pieces.cells.count && row->cells.count > 1; i++) {
        delimited_cell *cell = &row->cells.items[row->cells.count - 1];
        size_t indent = indent_of(im, &pieces.cells.items[i]);
        while (indent && cell > row->cells.items + 1 && indent_of(im, cell) > indent + 2) {
            cell--;
        }
        buffer_format(&im->scratch, "%s %s", cell->text, pieces.cells.items[i].text);
        cell->text = import_keep(im);
    }
}

/* Gives how many results each row has, or 0 if they differ. */
static size_t cut_rows(importer *im, pasted_table table, cutting way, delimited_rows *out) {
    *out = (delimited_rows){0};
    bool even = true;
    for (const pasted_line *line = table.first; line < table.end && !im->memory.failed; line++) {
        delimited_row row = {.number = line->number};
        if (line->words) {
            pasted_add_cell(im, &row, line->start, line->start + line->key_length);
            add_pieces(im, &row, line->words, line->end, way);
            even &= !out->count || row.cells.count == out->items[0].cells.count;
            (void)ARENA_PUSH(&im->memory, out, row);
        } else if (out->count) {
            even &= way == AT_WIDE_GAPS;
            continue_cells(im, &out->items[out->count - 1], line);
        }
    }
    return even && out->count && !im->memory.failed ? out->items[0].cells.count - 1 : 0;
}

/* "Heavy Rain" is two words, and "Rout Retire" is two columns: those are known by results that recur across them. */
static bool recur_across(importer *im, const delimited_rows *rows, size_t count) {
    grid cells = grid_of_rows(&im->memory, rows, count + 1, GAPS_MEAN_NOTHING);
    size_t *columns = arena_array(&im->memory, count, sizeof *columns);
    for (size_t i = 0; columns && i < count; i++) {
        columns[i] = i + 1;
    }
    return columns &&
           columns_share_results(im, (const grid_cell *const *)cells.rows.items, cells.rows.count, columns, count);
}

static bool cut_into_columns(importer *im, pasted_table table, delimited_row *heading, delimited_rows *rows) {
    const pasted_line *above = table.first > table.top ? table.first - 1 : NULL;
    if (above && heads_odds(im, above)) {
        delimited_row words = {0};
        add_pieces(im, &words, above->start, above->end, AT_EACH_WORD);
        *heading = cut_heading(im, above, count_odds(&words), AT_EACH_WORD);
        (void)(cut_rows(im, table, AT_CAPITALS, rows) == count_odds(&words) || cut_rows(im, table, AT_EACH_WORD, rows));
        return true;
    }
    for (cutting way = AT_WIDE_GAPS; above && way <= AT_CAPITALS; way++) {
        size_t count = cut_rows(im, table, way, rows);
        for (cutting heading_way = AT_WIDE_GAPS; count > 1 && heading_way <= AT_CAPITALS; heading_way++) {
            *heading = cut_heading(im, above, count, heading_way);
            const char *rolls = heading->cells.count ? heading->cells.items[0].text : "";
            if (heads_rolls(rolls) && (way == AT_WIDE_GAPS || recur_across(im, rows, count))) {
                return true;
            }
        }
    }
    *heading = (delimited_row){0};
    return cut_rows(im, table, AT_WIDE_GAPS, rows) > 1 && rows->count > 1 &&
           (!above || !begins_with_dice(above->start));
}

/* Where a word begins the roll that comes after `above`, or NULL. */
static const char *find_next_roll(const char *at, const char *end, key_range *above, size_t *length) {
    while ((at = pasted_skip_spaces(pasted_word_end(at, end), end)) < end) {
        row_key key;
        *length = is_digit(*at) ? pasted_key_length(at, end, &key) : 0;
        if (*length && key.parts[0].low > above->low && keys_adjoin(*above, key.parts[0]) &&
            pasted_word_end(at + *length, end) < end) {
            *above = key.parts[key.count - 1];
            return at;
        }
    }
    return NULL;
}

/* "1 Crows 4 Comet" is two blocks of one table, if the rolls go on down the second. Its last line may be blank. */
static bool cut_into_blocks(importer *im, pasted_table table, delimited_rows *out) {
    size_t height = (size_t)(table.end - table.first);
    const char **rest = arena_array(&im->memory, height, sizeof *rest);
    *out = (delimited_rows){0};
    for (size_t i = 0; rest && i < height && table.first[i].words; i++) {
        delimited_row row = {.number = table.first[i].number};
        pasted_add_cell(im, &row, table.first[i].start, table.first[i].start + table.first[i].key_length);
        rest[i] = table.first[i].words;
        (void)ARENA_PUSH(&im->memory, out, row);
    }
    if (out->count < height || height < 2) {
        return false;
    }
    key_range above = table.end[-1].range;
    size_t found = 0;
    for (size_t length = 0, i = 0;; i = ++found % height) {
        const char *roll = find_next_roll(rest[i], table.first[i].end, &above, &length);
        if (!roll) {
            break;
        }
        pasted_add_cell(im, &out->items[i], rest[i], roll);
        pasted_add_cell(im, &out->items[i], roll, roll + length);
        rest[i] = pasted_skip_spaces(pasted_word_end(roll + length, table.first[i].end), table.first[i].end);
        if (is_lower_case(*rest[i]) && !is_lower_case(*table.first[i].words)) {
            return false; /* "1 Lose 3 stands" */
        }
    }
    for (size_t i = 0; i < height; i++) {
        pasted_add_cell(im, &out->items[i], rest[i], table.first[i].end);
    }
    return found >= 2 && found + 1 >= height;
}

static bool has_wide_gaps(const delimited_rows *rows) {
    bool each = rows->count > 1;
    for (size_t i = 0; i < rows->count; i++) {
        each &= rows->items[i].cells.count > 2;
    }
    return each;
}

/* "D20 MONSTER LAIR WANDERING" has three names after its dice. */
static bool heads_several(importer *im, pasted_table table) {
    delimited_row names = {0};
    if (table.first > table.top && begins_with_dice(table.first[-1].start)) {
        add_pieces(im, &names, table.first[-1].start, table.first[-1].end, AT_CAPITALS);
    }
    return names.cells.count > 3;
}

bool read_pasted_columns(importer *im, pasted_table table, delimited_rows *out, problems *found) {
    delimited_row heading = {0};
    delimited_rows rows;
    span where = import_span(im, table.first->words, table.first->end);
    bool in_blocks = cut_into_blocks(im, table, &rows);
    if (!in_blocks && !cut_into_columns(im, table, &heading, &rows)) {
        if (has_wide_gaps(&rows) || heads_several(im, table)) {
            problem_warning(found, where,
                            "each row seems to have several columns, but its words are read as one result");
            problem_advice(found, "to keep the columns apart, put a | between them, in the heading too.");
        }
        return false;
    }
    if (table.first > table.top && !heading.cells.count) {
        const pasted_line *above = table.first - 1;
        heading.number = above->number;
        pasted_add_cell(im, &heading, above->start,
                        in_blocks && begins_with_dice(above->start) ? pasted_word_end(above->start, above->end)
                                                                    : above->end);
    }
    if (!count_odds(&heading)) {
        problem_warning(found, where, "line %zu and those below it are read as %s", table.first->number,
                        in_blocks ? "blocks of one table, side by side" : "several columns");
        problem_advice(found, "if that is wrong, put a | after each roll and between any columns.");
    }
    (void)(heading.cells.count && ARENA_PUSH(&im->memory, out, heading));
    for (size_t i = 0; i < rows.count && !im->memory.failed; i++) {
        (void)ARENA_PUSH(&im->memory, out, rows.items[i]);
    }
    return true;
}
