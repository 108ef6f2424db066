/* A statement's `ref` is only in the syntax tree, so each file is parsed again. */
#include "interp/report/show/section.h"

#include "interp/report/json.h"
#include "interp/vm/inputs.h"
#include "lang/syntax/parse.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *section;
    arena memory;
    buffer passage;
    size_t copied; /* How far through the file the passage has got. */
    size_t passages;
} section_search;

/* A `ref` may list several sections, as "16.4.5, 16.8" does. */
static bool cites(const section_search *search, ast_label ref) {
    size_t length = strlen(search->section);
    for (const char *at = ref.text; at && *at && length; at += strcspn(at, ",;"), at += strspn(at, ",; ")) {
        if (strlen(at) >= length && typed_same(at, length, search->section)) {
            int (*continues)(int) = isdigit((unsigned char)at[length - 1]) ? isdigit : isalnum;
            if (!continues((unsigned char)at[length])) {
                return true;
            }
        }
    }
    return false;
}

static bool any_statement_cites(const section_search *search, const ast_statements *block) {
    bool any = false;
    for (size_t i = 0; i < block->count && !any; i++) {
        const ast_statement *statement = block->items[i];
        any = cites(search, statement->ref) || any_statement_cites(search, &statement->body) ||
              any_statement_cites(search, &statement->otherwise);
    }
    return any;
}

static bool row_cites(const section_search *search, const ast_row *row) {
    bool any = cites(search, row->ref) || (row->kind == ROW_FIELD && cites(search, row->field->ref));
    for (size_t i = 0; row->kind == ROW_FIRST_OF && i < row->rows.count; i++) {
        any |= row_cites(search, row->rows.items[i]);
    }
    return any;
}

static size_t line_start(const char *text, size_t at) {
    while (at && text[at - 1] != '\n') {
        at--;
    }
    return at;
}

/* The comments directly above a line belong to it. */
static size_t start_with_comments(const char *text, size_t at) {
    at = line_start(text, at);
    for (size_t above; at; at = above) {
        above = line_start(text, at - 1);
        if (text[above + strspn(text + above, " \t")] != '#') {
            break;
        }
    }
    return at;
}

/* Adds the whole lines that `where` touches, after a mark for any that are passed over. */
static void copy_lines(section_search *search, span where) {
    const char *text = where.file->text;
    size_t start = start_with_comments(text, where.start);
    size_t end = where.end - 1 + strcspn(text + where.end - 1, "\n");
    buffer_put(&search->passage, search->passage.length && start > search->copied ? "  ...\n" : "");
    for (size_t at = search->passage.length && start < search->copied ? search->copied : start; at < end;) {
        size_t length = strcspn(text + at, "\n");
        buffer_add(&search->passage, text + at, length);
        buffer_put(&search->passage, "\n");
        search->copied = at += length + 1;
    }
}

/* Of a list it takes only the rows that cite the section. Statements would make no sense alone. */
static void gather_passage(section_search *search, const ast_declaration *declared) {
    span whole = declared->where;
    search->passage.length = 0;
    if (cites(search, declared->ref) || any_statement_cites(search, &declared->body)) {
        copy_lines(search, whole);
        return;
    }
    for (size_t i = 0; i < declared->rows.count; i++) {
        if (row_cites(search, declared->rows.items[i])) {
            if (!search->passage.length) {
                copy_lines(search, (span){whole.file, whole.start, whole.start + 1});
            }
            copy_lines(search, declared->rows.items[i]->where);
        }
    }
    if (search->passage.length) {
        copy_lines(search, (span){whole.file, whole.end - 1, whole.end});
    }
}

static void write_opening(const model *rules, const char *section, report *out) {
    if (out->form == MUSTER_JSON) {
        json_begin(out);
        json_text(out, "section", section);
        json_open_rows(out, "passages");
    } else if (out->form == MUSTER_CSV) {
        buffer_put(&out->text, "file,line,text\n");
    } else {
        report_line(out, STYLE_BOLD, "%s, section %s", model_title(rules), section);
    }
}

static void write_passage(section_search *search, span where, report *out) {
    const char *text = buffer_text(&search->passage);
    int line = span_place(where).line;
    if (out->form == MUSTER_JSON) {
        json_open_object(out, NULL);
        json_text(out, "file", where.file->name);
        json_whole(out, "line", line);
        json_text(out, "text", text);
        json_close(out);
    } else if (out->form == MUSTER_CSV) {
        put_csv_line(&out->text, (const char *[]){where.file->name, arena_format(&search->memory, "%d", line), text},
                     3);
    } else {
        report_end_line(out);
        report_line(out, STYLE_DIM, "%s, line %d", where.file->name, line);
        report_text(out, text);
    }
}

ast_file *parse_again(arena *memory, const model_file *file) {
    interner names = {0};
    problems unheard = {0};
    ast_file *tree;
    parse_setting setting = {.memory = memory, .names = &names, .found = &unheard, .skip_examples = file->bundled};
    parse_file(setting, file->source.name, file->source.text, file->source.length, 0, &tree);
    problems_free(&unheard);
    intern_free(&names);
    return tree;
}

static void search_file(section_search *search, const model *rules, const model_file *file, report *out) {
    ast_file *tree = parse_again(&search->memory, file);
    for (size_t i = 0; tree && i < tree->declarations.count; i++) {
        const ast_declaration *declared = tree->declarations.items[i];
        bool shares_a_body = i && tree->declarations.items[i - 1]->next_heading == declared;
        gather_passage(search, declared);
        if (search->passage.length && !shares_a_body) {
            if (!search->passages++) {
                write_opening(rules, search->section, out);
            }
            write_passage(search, declared->where, out);
        }
    }
    out->text.failed |= !tree;
}

bool report_section(const model *rules, const char *section, report *out) {
    section_search search = {.section = section};
    for (size_t i = rules->files.count; i-- > 0;) {
        search_file(&search, rules, rules->files.items[i], out);
    }
    if (search.passages && out->form == MUSTER_JSON) {
        json_end(out);
    }
    out->text.failed |= search.memory.failed;
    buffer_free_scratch(&search.passage, &out->text);
    arena_free(&search.memory);
    return search.passages || out->text.failed;
}
