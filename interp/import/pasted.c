/* Text copied from a PDF: only spaces part a key from its words, which may run on over several lines. */
#include "interp/import/chart.h"

#include <string.h>

enum { MOST_KEY_WORDS = 12 };

typedef struct {
    const char *start, *end;
    const char *words; /* After the key. NULL if it begins with none, or goes on from the line above. */
    size_t key_length;
    key_range range;
    size_t number;
} pasted_line;

typedef LIST(pasted_line) pasted_lines;

static const char *skip_spaces(const char *at, const char *end) {
    const char *stop = end - at > MOST_KEY_BYTES ? at + MOST_KEY_BYTES : end;
    delimited_trim(&at, &stop);
    return at;
}

static const char *word_end(const char *at, const char *end) {
    while (at < end && *at != ' ' && *at != '\t' && strncmp(at, "\xC2\xA0", 2) != 0) {
        at++;
    }
    return at;
}

static bool is_only_sign(const char *word, const char *end) {
    return (end - word == 1 && strchr("-+:|.=", *word)) || (end - word == 3 && *word == '\xE2');
}

/* The longest run of words that is a key. A dash that stands alone after it leads to the result. */
size_t pasted_key_length(const char *line, const char *end, row_key *key) {
    size_t best = 0;
    const char *word = line;
    for (int words = 0; word < end && words < MOST_KEY_WORDS; words++) {
        const char *stop = word_end(word, end);
        size_t length = (size_t)(stop - line) - (stop > word && strchr(".:)", stop[-1]));
        key_reading reading = is_only_sign(word, stop) ? KEY_NONE : key_read(line, length, key);
        if (reading == KEY_GOOD || (!words && reading == KEY_BACKWARDS)) {
            best = length;
        }
        word = skip_spaces(stop, end);
    }
    if (best && key_read(line, best, key) != KEY_GOOD) {
        *key = (row_key){.count = 1, .parts = {{-OPEN_END, OPEN_END}}};
    }
    return best;
}

static void find_key(pasted_line *line) {
    row_key key;
    line->key_length = pasted_key_length(line->start, line->end, &key);
    if (line->key_length) {
        line->range = (key_range){key.parts[0].low, key.parts[key.count - 1].high};
        const char *words = skip_spaces(word_end(line->start + line->key_length, line->end), line->end);
        const char *stop = word_end(words, line->end);
        bool leads = stop < line->end && is_only_sign(words, stop);
        line->words = leads ? skip_spaces(stop, line->end) : words;
    }
}

static bool split_lines(importer *im, pasted_lines *lines) {
    size_t number = 1;
    for (const char *at = im->file->text; *at; number++) {
        pasted_line line = {.start = at, .end = at + strcspn(at, "\n"), .number = number};
        at = line.end + (*line.end == '\n');
        delimited_trim(&line.start, &line.end);
        find_key(&line);
        if (line.start < line.end && !ARENA_PUSH(&im->memory, lines, line)) {
            return false;
        }
    }
    return true;
}

static span span_of(const importer *im, const char *start, const char *end) {
    return (span){im->file, (uint32_t)(start - im->file->text), (uint32_t)(end - im->file->text)};
}

static bool comes_next(const pasted_line *above, const pasted_line *line) {
    bool next_ten = above->range.high % 10 == 6 && line->range.low == above->range.high + 5;
    return line->range.low == above->range.high + 1 || line->range.high == above->range.low - 1 || next_ten ||
           (!line->range.high && (above->range.high == 9 || above->range.high == 99));
}

/* In "Fall back / 6 inches", the 6 is out of turn, or the next row has a better claim to it. */
static bool runs_on(const pasted_line *above, const pasted_line *line, const pasted_line *end) {
    if (line->range.low != line->range.high) {
        return false;
    }
    const pasted_line *below = line + 1;
    while (below < end && !below->words) {
        below++;
    }
    bool lower_case = *line->words >= 'a' && *line->words <= 'z';
    if (comes_next(above, line)) {
        return lower_case && below < end && comes_next(above, below);
    }
    return lower_case || line->words == line->end;
}

static void find_run_on_lines(importer *im, pasted_lines *lines) {
    const pasted_line *above = NULL;
    for (size_t i = 0; i < lines->count; i++) {
        pasted_line *line = &lines->items[i];
        if (line->words && above && runs_on(above, line, lines->items + lines->count)) {
            problem_warning(im->found, span_of(im, line->start, line->end),
                            "line %zu begins with a number, but is read as the rest of the row above", line->number);
            line->words = NULL;
        }
        above = line->words ? line : above;
    }
}

static void add_cell(importer *im, delimited_row *row, const char *start, const char *end) {
    delimited_cell cell = {arena_text(&im->memory, start, (size_t)(end - start)), span_of(im, start, end)};
    if (cell.text) {
        (void)ARENA_PUSH(&im->memory, &row->cells, cell);
    }
}

static void add_each_word(importer *im, delimited_row *row, const char *at, const char *end) {
    while (at < end) {
        const char *stop = word_end(at, end);
        add_cell(im, row, at, stop);
        at = stop;
        while (at < end && word_end(at, end) == at) {
            at += *at == '\xC2' ? 2 : 1;
        }
    }
}

/* Where the heading's odds begin, if it ends with two or more. */
static const char *find_odds(importer *im, const pasted_line *heading) {
    delimited_row words = {0};
    add_each_word(im, &words, heading->start, heading->end);
    size_t first = words.cells.count;
    column_ratio ratio;
    while (first && ratio_read(words.cells.items[first - 1].text, &ratio)) {
        first--;
    }
    return first + 2 <= words.cells.count ? im->file->text + words.cells.items[first].where.start : NULL;
}

static void add_heading(importer *im, delimited_row *row, const pasted_line *line, const char *odds) {
    if (odds) {
        add_cell(im, row, line->start, odds);
        add_each_word(im, row, odds, line->end);
        return;
    }
    add_cell(im, row, line->start, line->end);
    size_t start;
    size_t length;
    const char *text = row->cells.count ? row->cells.items[0].text : "";
    if ((mentions_dice(text, &start, &length) && !start) || !strncmp(text, "Roll ", 5) || !strncmp(text, "Die ", 4)) {
        add_cell(im, row, line->start, line->end);
    }
}

/* Gives the last line that it took. After the last row, a blank line ends the table. */
static const pasted_line *add_words(importer *im, delimited_row *row, const pasted_line *line, const pasted_line *end) {
    const pasted_line *next_row = line + 1;
    while (next_row < end && !next_row->words) {
        next_row++;
    }
    span where = span_of(im, line->words, line->end);
    buffer *words = &im->scratch;
    buffer_add(words, line->words, (size_t)(line->end - line->words));
    while (line + 1 < next_row && (next_row < end || !words->length || line[1].number == line->number + 1)) {
        bool hyphenated = words->length > 1 && line->end[-1] == '-' && line->end[-2] != ' ';
        buffer_put(words, words->length && !hyphenated ? " " : "");
        line++;
        buffer_add(words, line->start, (size_t)(line->end - line->start));
    }
    delimited_cell cell = {import_keep(im), where};
    (void)(*cell.text && ARENA_PUSH(&im->memory, &row->cells, cell));
    return line;
}

/* A section's number is no key: "16 Morale", above "2d6 Result" and rows that do not go on from 16. */
static bool is_numbered_title(const pasted_line *line, const pasted_line *end) {
    return end - line > 2 && line->range.low == line->range.high && !line[1].words && line[2].words &&
           !comes_next(line, line + 2) && line[2].range.low <= line->range.low;
}

static bool has_wide_gap(const pasted_line *line) {
    const char *at = line->words;
    while (at + 1 < line->end && (at[0] != ' ' || at[1] != ' ')) {
        at++;
    }
    return at + 1 < line->end;
}

/* Spaces cannot be trusted to part columns, but a wide gap in every row suggests that there were several. */
static void mention_columns(importer *im, const pasted_line *first, const pasted_line *end) {
    size_t rows = 0;
    for (const pasted_line *line = first; line < end; line++) {
        if (line->words && !has_wide_gap(line)) {
            return;
        }
        rows += line->words != NULL;
    }
    if (rows > 1) {
        problem_warning(im->found, span_of(im, first->words, first->end),
                        "each row seems to have several columns, but its words are read as one result");
        problem_advice(im->found, "to keep the columns apart, put a | between them, in the heading too.");
    }
}

bool read_pasted(importer *im) {
    pasted_lines lines = {0};
    if (!split_lines(im, &lines) || !lines.count) {
        return false;
    }
    const pasted_line *end = lines.items + lines.count;
    pasted_line *first = lines.items;
    while (first < end &&
           (!first->words || is_numbered_title(first, end) || (first + 1 < end && find_odds(im, first)))) {
        (first++)->words = NULL;
    }
    const char *odds = first > lines.items ? find_odds(im, first - 1) : NULL;
    find_run_on_lines(im, &lines);
    if (!odds) {
        mention_columns(im, first, end);
    }
    delimited_rows rows = {0};
    for (const pasted_line *line = lines.items; line < end && !im->memory.failed; line++) {
        delimited_row row = {.number = line->number};
        if (line + 1 == first) {
            add_heading(im, &row, line, odds);
        } else {
            add_cell(im, &row, line->start, line->words ? line->start + line->key_length : line->end);
        }
        if (line->words && odds) {
            add_each_word(im, &row, line->words, line->end);
        } else if (line->words) {
            line = add_words(im, &row, line, end);
        }
        (void)ARENA_PUSH(&im->memory, &rows, row);
    }
    return !im->memory.failed && read_sheet(im, &rows, NULL);
}
