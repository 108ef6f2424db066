/* The rows that only one of two rulesets has. Layout, comments and the order of declarations make no difference. */
#include "interp/design/diff/diff.h"
#include "interp/design/diff/outline.h"
#include "interp/design/quote.h"

#include <string.h>

typedef struct {
    size_t count[SIDES];
    size_t matched[SIDES];
} row_counts;

typedef struct {
    size_t rows[SIDES];
    int32_t last_in_order[SIDES];
    bool reordered;
} section_counts;

typedef struct {
    int32_t section, content;
    diff_side side;
    const outline_row *row;
} numbered_row;

typedef struct {
    outline outlines[SIDES];
    interner section_names, contents;
    LIST(section_counts) sections;
    LIST(row_counts) counts;
    LIST(numbered_row) rows, differing;
    buffer key;
} row_match;

static bool number_row(row_match *m, const outline_row *row, diff_side side) {
    bool new_section;
    bool new_content;
    int32_t section = intern(&m->section_names, row->section, strlen(row->section), &new_section);
    m->key.length = 0;
    buffer_add(&m->key, (const char *)&section, sizeof section);
    quote_text(row->text, strlen(row->text), QUOTE_BARE, &m->key);
    int32_t content = m->key.failed ? NOT_INTERNED : intern(&m->contents, m->key.bytes, m->key.length, &new_content);
    if (section == NOT_INTERNED || content == NOT_INTERNED ||
        (new_section && !LIST_PUSH(&m->sections, (section_counts){.reordered = false})) ||
        (new_content && !LIST_PUSH(&m->counts, (row_counts){{0}, {0}}))) {
        return false;
    }
    m->sections.items[section].rows[side]++;
    m->counts.items[content].count[side]++;
    return LIST_PUSH(&m->rows, (numbered_row){section, content, side, row});
}

/* Contents are numbered in the order of the rules before, so those that are kept must still rise in the rules after. */
static void find_reordering(row_match *m) {
    for (size_t i = 0; i < m->rows.count; i++) {
        const numbered_row *row = &m->rows.items[i];
        const row_counts *counts = &m->counts.items[row->content];
        section_counts *section = &m->sections.items[row->section];
        if (row->row->in_order && counts->count[BEFORE] == 1 && counts->count[AFTER] == 1) {
            section->reordered |= row->content < section->last_in_order[row->side];
            section->last_in_order[row->side] = row->content;
        }
    }
}

static bool find_differing(row_match *m) {
    for (size_t i = 0; i < m->rows.count; i++) {
        const numbered_row *row = &m->rows.items[i];
        const section_counts *section = &m->sections.items[row->section];
        row_counts *counts = &m->counts.items[row->content];
        bool shared = counts->matched[row->side]++ < counts->count[!row->side];
        bool only_used = row->row->of_module && !section->rows[!row->side];
        if ((!shared || (section->reordered && row->row->in_order)) && !only_used) {
            *row->row->changed = true;
            if (!LIST_PUSH(&m->differing, *row)) {
                return false;
            }
        }
    }
    return true;
}

static int by_section(const void *first, const void *second) {
    const numbered_row *a = first;
    const numbered_row *b = second;
    if (a->section != b->section || a->side != b->side) {
        return a->section != b->section ? a->section - b->section : (int)a->side - (int)b->side;
    }
    return ORDER_OF(a->row, b->row);
}

static bool number_side(row_match *m, const model *rules, diff_side side, difference *out, changed_parts *parts) {
    *parts = (changed_parts){.rules = arena_array(&out->memory, rules->rules.count + 1, sizeof(bool)),
                             .fields = arena_array(&out->memory, rules->fields.count + 1, sizeof(bool))};
    outline *made = &m->outlines[side];
    *made = (outline){.rules = rules,
                      .changed_rules = parts->rules,
                      .changed_fields = parts->fields,
                      .changed_triggers = &parts->triggers,
                      .changed_values = &parts->values};
    bool done = !out->memory.failed && outline_fill(made);
    for (size_t i = 0; done && i < made->rows.count; i++) {
        done = number_row(m, &made->rows.items[i], side);
    }
    return done;
}

/* A row stands for each column of its table, and for each field of a field by scale. */
static void spread_changes(const model *rules, const changed_parts *parts) {
    bool *changed = parts->rules;
    for (size_t i = 0; i < rules->fields.count; i++) {
        const model_field *field = rules->fields.items[i];
        if (field->group && field->rule) {
            parts->fields[field->first->index] |= parts->fields[field->group->fields.items[0]->first->index];
        }
        if (field->rule) {
            changed[field->rule->index] |= parts->fields[field->first->index];
        }
    }
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_table *table = rules->rules.items[i]->table;
        for (size_t answer = 0; table && changed[i] && answer < table->answers.count; answer++) {
            changed[table->answers.items[answer]->index] = true;
        }
    }
}

bool diff_rows(const model *const rules[SIDES], difference *out, changed_parts parts[SIDES]) {
    row_match m = {0};
    bool done = number_side(&m, rules[BEFORE], BEFORE, out, &parts[BEFORE]) &&
                number_side(&m, rules[AFTER], AFTER, out, &parts[AFTER]);
    if (done) {
        find_reordering(&m);
        done = find_differing(&m);
        spread_changes(rules[BEFORE], &parts[BEFORE]);
        spread_changes(rules[AFTER], &parts[AFTER]);
    }
    if (m.differing.count) {
        qsort(m.differing.items, m.differing.count, sizeof *m.differing.items, by_section);
    }
    for (size_t i = 0; done && i < m.differing.count; i++) {
        const numbered_row *row = &m.differing.items[i];
        changed_row kept = {diff_text(out, row->row->section), diff_text(out, row->row->text), row->side};
        done = ARENA_PUSH(&out->memory, &out->rows, kept);
    }
    arena_free(&m.outlines[BEFORE].memory);
    arena_free(&m.outlines[AFTER].memory);
    intern_free(&m.section_names);
    intern_free(&m.contents);
    LIST_FREE(&m.sections);
    LIST_FREE(&m.counts);
    LIST_FREE(&m.rows);
    LIST_FREE(&m.differing);
    buffer_free(&m.key);
    return done && !out->memory.failed;
}
