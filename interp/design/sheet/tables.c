/* Tables, charts and lists of modifiers, as rows of cells. */
#include "interp/design/sheet/writer.h"
#include "interp/vm/inputs.h"

#include <string.h>

enum { MOST_LABELS_LISTED = 12 };

/* A name with spaces for its underscores, or a key with a true minus sign and a dash in its range. */
static void put_as_written(sheet_writer *w, const char *text) {
    for (const char *at = text; *at; at++) {
        size_t plain = strcspn(at, "_-");
        const char *piece = arena_text(&w->out->memory, at, plain);
        sheet_put_text(w, piece ? piece : "");
        at += plain;
        if (!*at) {
            return;
        }
        bool after_digit = at > text && at[-1] >= '0' && at[-1] <= '9';
        sheet_put(w, *at == '_' ? " " : after_digit && at[1] ? "–" : after_digit ? " or less" : "−");
    }
}

static void put_key(sheet_writer *w, const model_key *key, model_type type) {
    size_t listed = 0;
    if (key->otherwise) {
        sheet_put(w, "any other");
    } else if (type.tag != TYPE_SCALE || !strcmp(key->text, "any")) {
        put_as_written(w, key->text);
        return;
    }
    for (size_t i = 0; !key->otherwise && i < key->ranges.count; i++) {
        key_range range = key->ranges.items[i];
        word low = range.no_low ? 0 : range.low;
        word high = range.no_high ? (word)type.scale->values.count - 1 : range.high;
        bool as_run = high - low >= MOST_LABELS_LISTED;
        for (word value = low; value <= high; value += as_run ? high - low : 1) {
            sheet_put(w, !listed++ ? "" : as_run && value == high ? " to " : ", ");
            sheet_put_value(w, type, value);
        }
    }
}

static void put_amount(sheet_writer *w, const model_expr *amount, bool with_sign) {
    bool is_number = tag_is_numeric(amount->type.tag);
    sheet_put(w, with_sign && is_number && amount->tag == EXPR_CONSTANT && amount->value > 0 ? "+" : "");
    prose_value(w, amount);
}

static bool is_written_with_plus(const model_expr *cell) {
    const char *text = cell->where.file ? cell->where.file->text : NULL;
    return text && (text[cell->where.start] == '+' || (cell->where.start && text[cell->where.start - 1] == '+'));
}

static void put_cell(sheet_writer *w, const model_expr *cell) {
    const model_expr *plain = cell->tag == EXPR_TOTAL || cell->tag == EXPR_FACE ? cell->operands[0] : cell;
    if (plain->tag == EXPR_CALL && plain->rule->tag == RULE_CHART) {
        sheet_put(w, "roll on ");
    }
    put_amount(w, cell, is_written_with_plus(cell));
}

/* A chart of two rows on `target - d6`, split at 0, only asks whether the die beats the target, and is worded so. Gives
 * which operand is the dice, or -1 for any other chart. */
static int dice_against_target(const model_rule *rule) {
    const model_table *table = rule->table;
    const model_expr *key = table->keys.count == 1 ? table->keys.items[0].value : NULL;
    if (rule->tag != RULE_CHART || !key || key->tag != EXPR_SUBTRACT || key->type.tag != TYPE_NUMBER ||
        table->rows.count != 2 || table->naturals.count ||
        sheet_throws(key->operands[0]) == sheet_throws(key->operands[1])) {
        return -1;
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        const model_key *row = table->rows.items[i].keys;
        key_range range = row->ranges.count == 1 ? row->ranges.items[0] : (key_range){0};
        if (range.no_low == range.no_high || (range.no_high ? range.low : range.high + 1) < 0 ||
            (range.no_high ? range.low : range.high + 1) > 1) {
            return -1;
        }
    }
    return sheet_throws(key->operands[1]);
}

static void put_against_target(sheet_writer *w, key_range range, bool dice_are_taken_off) {
    bool may_be_equal = (range.no_high ? range.low : range.high) == 0;
    sheet_put(w, may_be_equal ? "equal or " : "");
    sheet_put(w, range.no_high == dice_are_taken_off ? "lower" : "higher");
}

static double chance_of_row(const sheet_facts *facts, size_t row, size_t *next) {
    while (*next < facts->chances.count && facts->chances.items[*next].value < (word)row) {
        ++*next;
    }
    return *next < facts->chances.count && facts->chances.items[*next].value == (word)row
               ? facts->chances.items[*next].chance
               : 0;
}

static void write_rows(sheet_writer *w, const model_rule *rule, bool natural) {
    const model_table *table = rule->table;
    const sheet_facts *facts = &w->facts[rule->index];
    size_t count = natural ? table->naturals.count : table->rows.count;
    size_t next_chance = 0;
    int dice = dice_against_target(rule);
    for (size_t i = 0; i < count; i++) {
        const model_row *row = natural ? &table->naturals.items[i] : &table->rows.items[i];
        sheet_part made = {.tag = SHEET_ROW, .ref = row->ref, .house_rule = row->amended || row->narrowed};
        for (size_t key = 0; key < table->keys.count; key++) {
            if (dice >= 0) {
                put_against_target(w, row->keys->ranges.items[0], dice);
            } else if (!natural) {
                put_key(w, &row->keys[key], table->keys.items[key].value->type);
            } else if (!key) {
                sheet_put(w, strncmp(row->keys->text, "natural", strlen("natural")) != 0 ? "natural " : "");
                put_as_written(w, row->keys->text);
            }
            sheet_end_cell(w, &made, CELL_KEY);
        }
        for (size_t cell = 0; cell < table->cell_count; cell++) {
            put_cell(w, row->cells[cell]);
            sheet_end_cell(w, &made, CELL_TEXT);
        }
        if (facts->chances.count) {
            sheet_put_chance(w, chance_of_row(facts, natural ? table->rows.count + i : i, &next_chance));
            sheet_end_cell(w, &made, CELL_CHANCE);
        }
        sheet_add(w, made);
    }
}

static void put_axis_name(sheet_writer *w, const model_rule *rule, const model_axis *axis) {
    if (axis->value->tag == EXPR_LOCAL) {
        sheet_put_text(w, rule->locals.items[axis->value->local].label);
    } else if (axis != &rule->table->across && dice_against_target(rule) >= 0) {
        prose_value(w, axis->value->operands[dice_against_target(rule)]);
    } else if (rule->table->keys.count > 1 || axis == &rule->table->across || axis->value->tag == EXPR_TOTAL) {
        prose_value(w, axis->value);
    } else {
        sheet_put(w, axis->value->type.tag == TYPE_NUMBER ? "total" : "roll");
    }
}

static void write_columns(sheet_writer *w, const model_rule *rule) {
    const model_table *table = rule->table;
    sheet_part made = {.tag = SHEET_COLUMNS};
    for (size_t key = 0; key < table->keys.count; key++) {
        put_axis_name(w, rule, &table->keys.items[key]);
        sheet_end_cell(w, &made, CELL_KEY);
    }
    for (size_t cell = 0; cell < table->cell_count; cell++) {
        if (table->across.value) {
            put_key(w, &table->columns.items[cell], table->across.value->type);
        } else if (table->headings.count == table->keys.count + table->cell_count) {
            put_as_written(w, table->headings.items[table->keys.count + cell]);
        } else {
            sheet_put(w, "result");
        }
        sheet_end_cell(w, &made, CELL_TEXT);
    }
    if (w->facts[rule->index].chances.count) {
        sheet_put(w, "chance");
        sheet_end_cell(w, &made, CELL_CHANCE);
    }
    sheet_add(w, made);
}

static void write_how_to_read(sheet_writer *w, const model_rule *rule) {
    const model_table *table = rule->table;
    const model_expr *key = table->keys.count == 1 ? table->keys.items[0].value : NULL;
    bool dice_alone = key && key->tag == EXPR_TOTAL && key->operands[0]->tag == EXPR_DICE;
    int dice = key ? dice_against_target(rule) : -1;
    if (dice >= 0) {
        sheet_put(w, "Roll ");
        prose_within(w, key->operands[dice], BINDS_SUM);
        sheet_put(w, " against ");
        prose_within(w, key->operands[!dice], BINDS_SUM);
        sheet_put(w, table->across.value ? ". " : ".");
    } else if (rule->tag == RULE_CHART && key && !dice_alone) {
        sheet_put(w, key->type.tag == TYPE_NUMBER ? "Total: " : "Roll: ");
        prose_value(w, key);
        sheet_put(w, table->across.value ? ". " : ".");
    }
    if (table->across.value) {
        sheet_put(w, "Across the top: ");
        put_axis_name(w, rule, &table->across);
        sheet_put(w, ".");
    }
    if (w->text.length) {
        sheet_add(w, (sheet_part){.tag = SHEET_STEP});
    }
}

void sheet_write_assumed(sheet_writer *w, const model_rule *rule) {
    const sheet_facts *facts = &w->facts[rule->index];
    if (facts->chances.count && facts->assumed) {
        sheet_put(w, *facts->assumed ? "Chances are for " : "Chances are with no modifiers");
        sheet_put(w, facts->assumed);
        sheet_put(w, *facts->assumed ? ", and no other modifiers." : ".");
        sheet_add(w, (sheet_part){.tag = SHEET_CAPTION});
    }
}

static void write_introduction(sheet_writer *w, const model_rule *rule) {
    if (w->facts[rule->index].note) {
        sheet_write_note(w, w->facts[rule->index].note, rule->owner, (sheet_part){.tag = SHEET_STEP});
    }
}

void sheet_write_table(sheet_writer *w, const model_rule *rule) {
    sheet_enter(w, rule);
    write_introduction(w, rule);
    write_how_to_read(w, rule);
    write_columns(w, rule);
    write_rows(w, rule, true);
    write_rows(w, rule, false);
    sheet_write_assumed(w, rule);
}

static bool says_each(const char *label) {
    static const char *const openings[] = {"each ", "every ", "per ", "for each ", "for every "};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (strlen(label) > strlen(openings[i]) && typed_same(label, strlen(openings[i]), openings[i])) {
            return true;
        }
    }
    return false;
}

static void write_modifier_rows(sheet_writer *w, const modifier_list *rows, int depth) {
    for (size_t i = 0; i < rows->count; i++) {
        const model_modifier *row = &rows->items[i];
        sheet_part made = {.tag = SHEET_ROW, .ref = row->ref, .depth = depth, .house_rule = row->amended};
        if (row->amount) {
            put_amount(w, row->amount, true);
        }
        sheet_end_cell(w, &made, CELL_KEY);
        sheet_put_text(w, row->amount ? row->label : "Only the first of these that applies:");
        sheet_put(w, row->per && !says_each(row->label) ? ", each" : "");
        if (row->amended && row->condition && row->condition->tag != EXPR_FIELD) {
            sheet_put(w, ": if "); /* A house rule may keep the label, and change what it stands for. */
            prose_condition(w, row->condition, true);
        }
        sheet_end_cell(w, &made, CELL_TEXT);
        sheet_add(w, made);
        write_modifier_rows(w, &row->first_of, depth + 1);
    }
}

void sheet_write_modifiers(sheet_writer *w, const model_rule *rule) {
    sheet_enter(w, rule);
    write_introduction(w, rule);
    write_modifier_rows(w, &rule->modifiers, 0);
}
