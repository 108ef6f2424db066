#include "interp/import/formats/pasted.h"

#include <string.h>

enum { MOST_KEY_WORDS = 12, LEAST_LEADER = 4, MOST_STRAYS = 6, MOST_HEADING_LINES = 3 };

typedef LIST(pasted_line) pasted_lines;

const char *pasted_skip_spaces(const char *at, const char *end) {
    while (at < end && pasted_word_end(at, at + 1) == at) {
        at += *at == '\xC2' ? 2 : 1;
    }
    return at;
}

const char *pasted_word_end(const char *at, const char *end) {
    while (at < end && *at != ' ' && *at != '\t' && strncmp(at, "\xC2\xA0", 2) != 0) {
        at++;
    }
    return at;
}

static bool is_only_sign(const char *word, const char *end) {
    return (end - word == 1 && strchr("-+:|.=", *word)) ||
           (end - word == 3 && (*word == '\xE2' || !strncmp(word, "...", 3)));
}

/* The longest run of words that is a key. A dash that stands alone after it leads to the result. */
size_t pasted_key_length(const char *line, const char *end, row_key *key) {
    size_t best = 0;
    const char *word = line;
    for (int words = 0; word < end && words < MOST_KEY_WORDS; words++) {
        const char *stop = pasted_word_end(word, end);
        size_t length = (size_t)(stop - line) - (stop > word && strchr(".:)", stop[-1]));
        key_reading reading = is_only_sign(word, stop) ? KEY_NONE : key_read(line, length, key);
        if (reading == KEY_GOOD || (!words && reading == KEY_BACKWARDS)) {
            best = length;
        }
        word = pasted_skip_spaces(stop, end);
        end = word - stop > 1 && best && *stop != '\xC2' ? word : end; /* A wide gap ends it. */
    }
    if (best && key_read(line, best, key) != KEY_GOOD) {
        *key = (row_key){.count = 1, .parts = {{-OPEN_END, OPEN_END}}};
    }
    return best;
}

/* Prose has commas too, but there a row's first cell holds words after its key, or stops in the middle of "2,000". */
bool is_pasted(const delimited_rows *rows) {
    size_t as_cells = 0;
    size_t as_prose = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const delimited_row *row = &rows->items[i];
        const char *first = row->cells.items[0].text;
        const char *leader = strstr(first, "....");
        row_key key;
        key_reading reading = key_read(first, strlen(first), &key);
        bool cut_number = reading == KEY_DATE && row->cells.count > 1 && strspn(row->cells.items[1].text, DIGITS) == 3;
        bool is_key = reading != KEY_NONE && !cut_number;
        as_cells += is_key && row->cells.count > 1;
        as_prose += is_key ? row->cells.count == 1
                           : pasted_key_length(first, leader ? leader : first + strlen(first), &key) > 0;
    }
    return as_prose > as_cells;
}

void pasted_add_cell(importer *im, delimited_row *row, const char *start, const char *end) {
    delimited_trim(&start, &end);
    delimited_cell cell = {arena_text(&im->memory, start, (size_t)(end - start)), import_span(im, start, end)};
    (void)(cell.text && ARENA_PUSH(&im->memory, &row->cells, cell));
}

/* ---- Lines ---- */

/* The dots that lead the eye from a roll to its result become spaces. */
static void blank_leaders(char *text) {
    for (char *at = text; (at = strpbrk(at, ".\xE2\xC2")); at++) {
        const char *end = at;
        size_t dots = 0;
        for (bool wide; (wide = take(&end, "…")) || TAKE_ANY(&end, ".", "·");) {
            dots += wide ? 3 : 1;
        }
        const char *next = end + strspn(end, " ");
        if (dots >= LEAST_LEADER && *next && *next != '\n') {
            memset(at, ' ', (size_t)(end - at));
        }
        at = dots ? (char *)end - 1 : at;
    }
}

/* The key ends at or before `limit`. */
static void find_key(pasted_line *line, const char *limit) {
    row_key key;
    line->key_length = pasted_key_length(line->start, limit, &key);
    if (line->key_length) {
        line->range = (key_range){key.parts[0].low, key.parts[key.count - 1].high};
        const char *words = pasted_skip_spaces(pasted_word_end(line->start + line->key_length, line->end), line->end);
        const char *stop = pasted_word_end(words, line->end);
        bool leads = stop < line->end && is_only_sign(words, stop);
        line->words = leads ? pasted_skip_spaces(stop, line->end) : words;
    }
}

/* "1 -2 to hit" is no range if the line below has the roll of 2. */
static void part_signed_result(pasted_line *line, const pasted_line *below) {
    const char *stop = pasted_word_end(line->start, line->end);
    const char *sign = pasted_skip_spaces(stop, line->end);
    if (line->words && below->words && sign < line->start + line->key_length && has_sign(sign) &&
        !is_only_sign(sign, pasted_word_end(sign, line->end)) && below->range.low == line->range.low + 1) {
        find_key(line, stop);
    }
}

static bool is_page_number(const pasted_line *line) {
    const char *at = line->start;
    int64_t number;
    return TAKE_ANY(&at, "Page", "page", "PAGE", "p.", "Seite", "- ") && take_number(&at, &number) &&
           (!TAKE_ANY(&at, "of", "/") || take_number(&at, &number)) &&
           at + (*at == ' ' && at[1] == '-' ? 2 : 0) == line->end;
}

static void split_lines(importer *im, pasted_lines *lines, problems *found) {
    size_t number = 1;
    blank_leaders((char *)im->file->text);
    for (const char *at = im->file->text; *at && !im->memory.failed; number++) {
        pasted_line line = {.start = at, .end = at + strcspn(at, "\n"), .number = number};
        at = line.end + (*line.end == '\n');
        delimited_trim(&line.start, &line.end);
        find_key(&line, line.end);
        if (line.start < line.end && is_page_number(&line)) {
            problem_warning(found, import_span(im, line.start, line.end), "line %zu is a page number, and is left out",
                            number);
        } else if (line.start + strspn(line.start, "-=_ ") < line.end) {
            (void)ARENA_PUSH(&im->memory, lines, line);
        }
    }
}

static const char *line_text(importer *im, const pasted_line *line) {
    buffer_add(&im->scratch, line->start, (size_t)(line->end - line->start));
    return import_keep(im);
}

static bool follows_blank_line(const pasted_line *line) {
    return line->number > line[-1].number + 1;
}

/* Whether one of the next few rolls, before any blank line, goes on from `above`. */
static bool rows_resume(const pasted_line *above, const pasted_line *line, const pasted_line *end) {
    for (int tried = 0; ++line < end && tried < MOST_STRAYS && !follows_blank_line(line);
         tried += line->words != NULL) {
        if (line->words && line->range.low > above->range.high && keys_adjoin(above->range, line->range)) {
            return true;
        }
    }
    return false;
}

/* In "Fall back / 6 inches", the 6 is out of turn, or the next row has a better claim to it. */
static bool runs_on(const pasted_line *first, const pasted_line *above, const pasted_line *line,
                    const pasted_line *end) {
    if (follows_blank_line(line)) {
        return false;
    }
    bool single = line->range.low == line->range.high;
    const pasted_line *below = line + 1;
    while (below < end && !below->words) {
        below++;
    }
    bool turns_back = first->range.low < above->range.low && line->range.low && line->range.low < above->range.low;
    if (keys_adjoin(above->range, line->range) && !turns_back) {
        return single && is_lower_case(*line->words) && below < end && keys_adjoin(above->range, below->range);
    }
    bool starts_a_table = below < end && line->range.low < above->range.low && line->range.low <= first->range.high &&
                          keys_adjoin(line->range, below->range);
    bool unlike_a_row = is_lower_case(*line->words) || line->words == line->end;
    return !starts_a_table &&
           ((single && unlike_a_row) ||
            ((unlike_a_row || line > above + 1) && line->range.high != OPEN_END && rows_resume(above, line, end)));
}

/* "+1 Veteran" is a note, unless it is the next row, or the rows go on after it. */
static bool is_modifier_line(importer *im, const pasted_line *above, const pasted_line *line) {
    chart_modifier ignored;
    return (!line->words || !keys_adjoin(above->range, line->range)) &&
           modifier_read(im, line_text(im, line), &ignored);
}

/* Gives the line after the last row's first, and takes the keys from lines that only seem to have them. It stops at a
 * roll that starts another table. */
static pasted_line *find_rows(importer *im, pasted_line *first, pasted_line *end, problems *found) {
    pasted_line *above = first;
    for (pasted_line *line = first + 1; line < end; line++) {
        if (!line->words) {
            continue;
        }
        if (is_modifier_line(im, above, line) ||
            (line->words == line->end && follows_blank_line(line) && line + 1 == end)) {
            line->words = NULL;
        } else if (runs_on(first, above, line, end)) {
            problem_warning(found, import_span(im, line->start, line->end),
                            "line %zu begins with a number, but is read as the rest of the row above", line->number);
            line->words = NULL;
        } else if (line->range.low <= first->range.high && first->range.low <= above->range.low &&
                   (line > above + 1 || follows_blank_line(line)) &&
                   ((first < above && line->range.low) || !keys_adjoin(above->range, line->range))) {
            break;
        } else {
            above = line;
        }
    }
    return above + 1;
}

/* A section's number is no key: "16 Morale", above "2d6 Result" and rows that do not go on from 16. */
static bool is_numbered_title(const pasted_line *line, const pasted_line *end) {
    return end - line > 2 && line->range.low == line->range.high && !line[1].words && line[2].words &&
           !keys_adjoin(line->range, line[2].range) && line[2].range.low <= line->range.low;
}

/* ---- Rows ---- */

static bool is_note(const pasted_line *line) {
    const char *at = line->start;
    return is_footnote(at) || TAKE_ANY(&at, "Note:", "Notes:", "Note ", "NOTE");
}

/* A typesetter's hyphen goes, as in "en-/emy". One that belongs to the word stays, as in "half-/turned". */
static void join_broken_word(importer *im, buffer *words, const pasted_line *line, problems *found) {
    const char *end = buffer_text(words) + words->length;
    const char *word = end - 1;
    while (word > words->bytes && is_letter(word[-1])) {
        word--;
    }
    buffer_add(&im->scratch, word, (size_t)(end - 1 - word));
    if (word + 1 < end && is_lower_case(*line->start) &&
        !is_among(import_plain(im, import_keep(im)), " half self non all one two three well ill semi anti counter ")) {
        problem_warning(found, import_span(im, line->start, pasted_word_end(line->start, line->end)),
                        "the hyphen at the end of line %zu is taken for a break in a word, and is left out",
                        line[-1].number);
        words->length--;
    }
    im->scratch.length = 0;
}

static void add_words(importer *im, delimited_row *row, const pasted_line *line, const pasted_line *end,
                      problems *found) {
    span where = import_span(im, line->words, line->end);
    buffer words = {0};
    buffer_add(&words, line->words, (size_t)(line->end - line->words));
    while (++line < end) {
        const char *stop = buffer_text(&words) + words.length;
        if (words.length > 1 && stop[-1] == '-' && stop[-2] != ' ') {
            join_broken_word(im, &words, line, found);
        } else if (words.length && !(words.length > 1 && !strcmp(stop - 2, "\xC2\xAD"))) {
            buffer_put(&words, " ");
        }
        buffer_add(&words, line->start, (size_t)(line->end - line->start));
    }
    delimited_cell cell = {buffer_keep(&words, &im->memory), where};
    (void)(*cell.text && ARENA_PUSH(&im->memory, &row->cells, cell));
}

static void add_line(importer *im, delimited_rows *rows, const pasted_line *line, bool as_heading) {
    delimited_row row = {.number = line->number};
    pasted_add_cell(im, &row, line->start, line->end);
    if (as_heading && row.cells.count) {
        (void)ARENA_PUSH(&im->memory, &row.cells, (delimited_cell){"Result", row.cells.items[0].where});
    }
    (void)(row.cells.count && ARENA_PUSH(&im->memory, rows, row));
}

static bool repeats_heading(pasted_table table, const pasted_line *line) {
    size_t length = (size_t)(line->end - line->start);
    for (ptrdiff_t up = 1; up <= table.first - table.top && up <= MOST_HEADING_LINES; up++) {
        const pasted_line *above = table.first - up;
        if (length == (size_t)(above->end - above->start) && !memcmp(line->start, above->start, length)) {
            return true;
        }
    }
    return false;
}

/* Notes among the rows are kept for the end. */
static void add_plain_rows(importer *im, pasted_table table, delimited_rows *rows, problems *found) {
    delimited_rows notes = {0};
    if (table.first > table.top) {
        const char *heading = line_text(im, table.first - 1);
        add_line(im, rows, table.first - 1, begins_with_dice(heading) || TAKE_ANY(&heading, "Roll ", "Die "));
    }
    for (const pasted_line *line = table.first, *next; line < table.end; line = next) {
        for (next = line + 1; next < table.end && !next->words && !is_note(next) && !repeats_heading(table, next);) {
            next++;
        }
        delimited_row row = {.number = line->number};
        if (line->words) {
            pasted_add_cell(im, &row, line->start, line->start + line->key_length);
            add_words(im, &row, line, next, found);
            (void)(row.cells.count && ARENA_PUSH(&im->memory, rows, row));
        }
        for (const pasted_line *note = line; !line->words && note < next; note++) {
            if (!repeats_heading(table, note)) {
                add_line(im, &notes, note, false);
            }
        }
    }
    for (size_t i = 0; i < notes.count; i++) {
        (void)ARENA_PUSH(&im->memory, rows, notes.items[i]);
    }
}

/* The last row's words stop at a blank line, a note or a modifier. */
static pasted_line *end_of_last_row(importer *im, pasted_line *last, const pasted_line *end) {
    pasted_line *line = last + 1;
    while (line < end && !line->words && !is_note(line) && !is_modifier_line(im, last, line) &&
           !speaks_of_modifiers(im, line_text(im, line)) &&
           (!follows_blank_line(line) || (line == last + 1 && last->words == last->end))) {
        line++;
    }
    return line;
}

/* Of the lines between two tables, the next has those after the last blank line, or else its title and heading. */
static pasted_line *next_top(importer *im, pasted_line *from, pasted_line *end) {
    pasted_line *first = from;
    while (first < end && !first->words) {
        first++;
    }
    if (first == end || first == from) {
        return first;
    }
    pasted_line *top = first - 1;
    while (top > from && !follows_blank_line(top)) {
        top--;
    }
    bool has_heading = begins_with_dice(line_text(im, first - 1));
    if (!follows_blank_line(top)) {
        bool has_title = has_heading && first - 1 > from && !is_lower_case(*first[-2].start);
        return first - 1 - has_title;
    }
    bool title_stands_apart = has_heading && top + 1 == first && top > from && follows_blank_line(top - 1) &&
                              !is_modifier_line(im, from - 1, top - 1);
    return top - title_stands_apart;
}

/* Gives the top of the next table. */
static pasted_line *read_pasted_table(importer *im, pasted_line *top, pasted_line *end, problems *found) {
    pasted_line *first = top;
    while (first < end &&
           (!first->words || is_numbered_title(first, end) || (first + 1 < end && heads_odds(im, first)))) {
        (first++)->words = NULL;
    }
    pasted_line *after = first < end ? find_rows(im, first, end, found) : end;
    pasted_line *next = next_top(im, after, end);
    pasted_table table = {top, first, first < end ? end_of_last_row(im, after - 1, next) : end};
    delimited_rows rows = {0};
    for (const pasted_line *line = top; line + 1 < first; line++) {
        add_line(im, &rows, line, false);
    }
    if (first == end || !read_pasted_columns(im, table, &rows, found)) {
        add_plain_rows(im, table, &rows, found);
    }
    for (const pasted_line *line = table.end; line < next; line++) {
        row_key key;
        if (key_read(line->start, (size_t)(line->end - line->start), &key) == KEY_NONE) {
            add_line(im, &rows, line, false);
        } else {
            problem_warning(found, import_span(im, line->start, line->end),
                            "line %zu is only a number, as of a page, and is left out", line->number);
        }
    }
    size_t before = im->charts.count;
    read_cells(im, &rows, GAPS_ARE_BLANK_ROWS);
    if (im->charts.count > before) {
        problems_move(&im->charts.items[before]->found, found);
    }
    return next;
}

void read_pasted(importer *im) {
    pasted_lines lines = {0};
    problems found = {0};
    split_lines(im, &lines, &found);
    for (size_t i = 1; i < lines.count; i++) {
        part_signed_result(&lines.items[i - 1], &lines.items[i]);
    }
    for (pasted_line *top = lines.items; lines.count && top < lines.items + lines.count && !im->memory.failed;) {
        top = read_pasted_table(im, top, lines.items + lines.count, &found);
    }
    im->memory.failed |= found.memory.failed;
    problems_free(&found);
}
