/* Tables, charts and lists of modifiers, with the notes by which a roll explains itself. */
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/statements.h"

static const model_expr *without_conversions(const model_expr *expr) {
    while (expr->tag == EXPR_TOTAL || expr->tag == EXPR_FACE || expr->tag == EXPR_TO_FRACTION ||
           expr->tag == EXPR_KEEP) {
        expr = expr->operands[0];
    }
    return expr;
}

static note term_note(compiler *c, const model_expr *term) {
    const model_expr *expr = without_conversions(term);
    note made = {.tag = NOTE_TERM, .rule = c->now.rule, .expr = expr, .type = term->type};
    if (expr->tag == EXPR_FIELD) {
        made.label = expr->field->label;
        made.ref = expr->field->ref;
    } else if (expr->tag == EXPR_CALL) {
        made.label = expr->rule->label;
        made.ref = expr->rule->ref;
    } else {
        made.label = expr->tag == EXPR_LOCAL ? c->now.rule->locals.items[expr->local].label
                                             : span_text(expr->where, &c->code->memory);
    }
    return made;
}

static void note_term(compiler *c, const model_expr *term, int32_t value, bool subtracted) {
    label end = subtracted ? open_if_listening(c) : new_label(c);
    if (subtracted) {
        value = emit_arithmetic(c, EXPR_SUBTRACT, term->type, ANY_REGISTER, ZERO, value);
    }
    emit_note(c, term_note(c, term), value, ZERO);
    place_label(c, end);
}

static int32_t evaluate_terms(compiler *c, const model_expr *expr, int32_t to) {
    if (expr->tag != EXPR_ADD && expr->tag != EXPR_SUBTRACT) {
        int32_t value = evaluate_expr(c, expr, to);
        note_term(c, expr, value, false);
        return value;
    }
    int32_t left = value_by(c, evaluate_terms, expr->operands[0]);
    int32_t right = value_of(c, expr->operands[1]);
    note_term(c, expr->operands[1], right, expr->tag == EXPR_SUBTRACT);
    c->where = expr->where;
    return emit_arithmetic(c, expr->tag, expr->type, to, left, right);
}

static int32_t evaluate_axis(compiler *c, const model_axis *axis, bool by_terms) {
    model_type type = axis->value->type;
    by_terms &= tag_is_numeric(type.tag);
    int32_t key = value_by(c, by_terms ? evaluate_terms : evaluate_expr, axis->value);
    emit_note(c, (note){.tag = NOTE_KEY, .label = axis->name, .rule = c->now.rule, .expr = axis->value, .type = type},
              key, ZERO);
    return key;
}

/* The arms have been added. */
static int32_t look_up(compiler *c, const model_axis *axis, int32_t to, int32_t key) {
    const model_rule *rule = c->now.rule;
    lookup form = {.fractions = axis->value->type.tag == TYPE_FRACTION};
    bool can_miss = false;
    for (size_t i = 0; i < c->arms.count; i++) {
        can_miss |= c->arms.items[i].missing;
    }
    if (can_miss) {
        const char *before =
            arena_format(&c->code->memory, "the %s \"%s\" has no %s for ", rule->tag == RULE_CHART ? "chart" : "table",
                         rule->name, axis == &rule->table->across ? "column" : "row");
        form.failure = add_failure(c, (failure){before, "", axis->value->type});
    }
    c->where = axis->value->where.file ? axis->value->where : rule->where;
    return emit_lookup(c, to, key, form);
}

/* Each choice gives its own number, or that one of `values`. */
static int32_t choose(compiler *c, const model_branch *last, const model_axis *axis, int32_t to, int32_t key,
                      const word *values) {
    for (size_t i = 0; i < last->arms.count; i++) {
        const model_arm *arm = &last->arms.items[i];
        bool missing = arm->choice == NO_CHOICE;
        add_arm(c, (lookup_arm){arm->from, arm->above, missing,
                                missing  ? 0
                                : values ? values[arm->choice]
                                         : arm->choice});
    }
    return look_up(c, axis, to, key);
}

typedef struct {
    const model_branch *branch;
    size_t depth;
} branch_key;

/* Gives the number of the next branch, among those for the next key, of which the first is number `first`. */
static int32_t narrow(compiler *c, interner *branches, branch_key from, size_t first, int32_t to, int32_t key) {
    for (size_t i = 0; i < from.branch->arms.count; i++) {
        const model_arm *arm = &from.branch->arms.items[i];
        branch_key next = {arm->next, from.depth + 1};
        int32_t number = arm->next ? intern(branches, &next, sizeof next, NULL) : (int32_t)first;
        c->failed |= number == NOT_INTERNED;
        add_arm(c, (lookup_arm){arm->from, arm->above, !arm->next, number - (word)first});
    }
    return look_up(c, &c->now.rule->table->keys.items[from.depth], to, key);
}

/* Branches may be shared, so each key's are written side by side, once each, and a register says which is next. */
static int32_t find_row(compiler *c, const model_table *table, const int32_t *keys) {
    interner branches = {0};
    branch_key root = {table->lookup, 0};
    int32_t found = table->keys.count ? new_register(c) : ZERO;
    c->failed |= intern(&branches, &root, sizeof root, NULL) == NOT_INTERNED;
    for (size_t depth = 0, first = 0; depth < table->keys.count && !c->failed; depth++) {
        size_t count = intern_count(&branches) - first;
        label end;
        label arm = open_switch(c, found, count, &end);
        for (size_t i = 0; i < count && !c->failed; i++) {
            branch_key from = *(const branch_key *)intern_key(&branches, (int32_t)(first + i));
            open_arm(c, arm, i, end);
            emit_move(c, found,
                      depth + 1 < table->keys.count
                          ? narrow(c, &branches, from, first + count, found, keys[depth])
                          : choose(c, from.branch, &table->keys.items[depth], found, keys[depth], NULL));
        }
        place_label(c, end);
        first += count;
    }
    intern_free(&branches);
    return found;
}

/* The cells that a rule can give, row by row. */
typedef struct {
    const model_row *rows;
    size_t first_column, width, count;
    const word *constants; /* NULL unless every cell is one. */
} grid;

static const model_expr *cell_at(const grid *cells, size_t index) {
    const model_row *row = &cells->rows[index / cells->width];
    return cells->first_column == (size_t)NO_COLUMN ? row->whole
                                                    : row->cells[cells->first_column + index % cells->width];
}

static grid grid_of(compiler *c, const model_row *rows, size_t row_count) {
    const model_rule *rule = c->now.rule;
    bool across = rule->table->across.value != NULL;
    grid cells = {rows, across ? 0 : (size_t)rule->column, across ? rule->table->cell_count : 1, 0, NULL};
    cells.count = row_count * cells.width;
    word *constants = arena_array(&c->scratch, cells.count, sizeof *constants);
    for (size_t i = 0; constants && i < cells.count; i++) {
        if (!is_constant(c, cell_at(&cells, i), &constants[i])) {
            return cells;
        }
    }
    cells.constants = constants;
    return cells;
}

static void note_row(compiler *c, note_tag tag, int32_t row, int32_t column) {
    const model_rule *rule = c->now.rule;
    emit_note(c, (note){.tag = tag, .label = rule->label, .ref = rule->ref, .rule = rule, .type = rule->result}, row,
              column);
}

static void return_cell(compiler *c, const grid *cells, int32_t row, int32_t column) {
    int32_t index = row;
    if (cells->width > 1) {
        index = emit_operation(c, OP_MULTIPLY, ANY_REGISTER, row, constant(c, (word)cells->width));
        index = emit_operation(c, OP_ADD, ANY_REGISTER, index, column);
    }
    if (cells->constants) {
        for (size_t i = 0; i < cells->count; i++) {
            add_arm(c, (lookup_arm){.from = (word)i, .gives = cells->constants[i]});
        }
        emit_return(c, emit_lookup(c, ANY_REGISTER, index, (lookup){0}));
        return;
    }
    label end;
    label arm = open_switch(c, index, cells->count, &end);
    for (size_t i = 0; i < cells->count; i++) {
        place_label(c, arm++);
        emit_return_of(c, cell_at(cells, i));
    }
    place_label(c, end);
}

static void return_natural(compiler *c, const model_table *table, int32_t column) {
    for (size_t i = 0; i < table->natural_lookup->arms.count; i++) {
        const model_arm *arm = &table->natural_lookup->arms.items[i];
        add_arm(c, (lookup_arm){.from = arm->from, .gives = arm->choice + 1});
    }
    int32_t found = emit_lookup(c, ANY_REGISTER, c->locals.items[table->natural_local].place, (lookup){0});
    label none = open_if(c, found, true);
    int32_t row = table->naturals.count > 1 ? emit_operation(c, OP_SUBTRACT, ANY_REGISTER, found, ONE) : ZERO;
    grid cells = grid_of(c, table->naturals.items, table->naturals.count);
    note_row(c, NOTE_NATURAL, row, column);
    return_cell(c, &cells, row, column);
    place_label(c, none);
}

static int32_t find_column(compiler *c, const model_table *table) {
    int32_t key = evaluate_axis(c, &table->across, false);
    int32_t column = choose(c, table->column_lookup, &table->across, ANY_REGISTER, key, NULL);
    column = emit_operation(c, OP_ADD, ANY_REGISTER, column, c->locals.items[table->shift_local].place);
    return emit_clamp(c, ANY_REGISTER, column, (word)table->cell_count - 1);
}

static void note_answers(compiler *c, const model_rule *rule) {
    model_type type = c->now.as_outcome ? type_as_outcome(rule->result) : rule->result;
    c->now.answer_note =
        add_note(c, (note){.tag = NOTE_ANSWER, .label = rule->label, .ref = rule->ref, .rule = rule, .type = type});
}

void compile_table(compiler *c, const model_rule *rule) {
    const model_table *table = rule->table;
    int32_t *keys = arena_array(&c->scratch, table->keys.count + 1, sizeof *keys);
    if (!keys) {
        c->failed = true;
        return;
    }
    note_answers(c, rule);
    for (size_t i = 0; i < table->keys.count; i++) {
        keys[i] = evaluate_axis(c, &table->keys.items[i], rule->tag == RULE_CHART);
    }
    int32_t column = table->across.value ? find_column(c, table) : constant(c, rule->column);
    if (table->naturals.count) {
        return_natural(c, table, column);
    }
    grid cells = grid_of(c, table->rows.items, table->rows.count);
    if (cells.constants && cells.width == 1 && table->keys.count == 1) {
        label heard = open_if_listening(c);
        note_row(c, NOTE_ROW, find_row(c, table, keys), column);
        place_label(c, heard);
        emit_return(c, choose(c, table->lookup, &table->keys.items[0], ANY_REGISTER, keys[0], cells.constants));
    } else {
        int32_t row = find_row(c, table, keys);
        note_row(c, NOTE_ROW, row, column);
        return_cell(c, &cells, row, column);
    }
}

static void add_rows(compiler *c, const modifier_list *rows, int32_t total, const label *applied);

/* Within `first of`, a row that applies goes on to *applied. */
static void add_row(compiler *c, const model_modifier *row, int32_t total, const label *applied) {
    model_type type = c->now.rule->result;
    label next = new_label(c);
    label join = applied ? *applied : next;
    if (row->condition) {
        emit_branch(c, row->condition, false, next, join);
    }
    if (!row->amount) {
        add_rows(c, &row->first_of, total, &join);
        place_label(c, next);
        return;
    }
    int32_t per = row->per ? value_of(c, row->per) : ONE;
    emit_jump_when(c, per, false, next, join);
    int32_t amount = value_of(c, row->amount);
    c->where = row->where;
    if (row->per) {
        amount = emit_arithmetic(c, EXPR_MULTIPLY, type, ANY_REGISTER, amount, per);
    }
    emit_arithmetic(c, EXPR_ADD, type, total, total, amount);
    note made = {.tag = NOTE_MODIFIER,
                 .label = row->label,
                 .ref = row->ref ? row->ref : c->now.rule->ref,
                 .rule = c->now.rule,
                 .expr = row->per,
                 .type = type};
    emit_note(c, made, amount, per);
    if (applied) {
        emit_jump(c, *applied);
    }
    place_label(c, next);
}

static void add_rows(compiler *c, const modifier_list *rows, int32_t total, const label *applied) {
    for (size_t i = 0; i < rows->count; i++) {
        int32_t top = c->now.top;
        add_row(c, &rows->items[i], total, applied);
        c->now.top = top;
    }
}

void compile_modifiers(compiler *c, const model_rule *rule) {
    int32_t total = copy_of(c, ZERO);
    note_answers(c, rule);
    add_rows(c, &rule->modifiers, total, NULL);
    emit_return(c, total);
}
