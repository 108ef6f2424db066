/* Makes what lies between a declaration's braces: rows and fields. */
#include "lang/base/limits.h"
#include "lang/syntax/build.h"
#include "lang/syntax/errors/advice.h"

void place_value(ast_row *value, ast_name neighbour, bool goes_before, span where) {
    value->kind = ROW_ADD;
    value->neighbour = neighbour;
    value->goes_before = goes_before;
    value->where = where;
}

static bool is_ruled_line(const ast_row *row) {
    return row->kind == ROW_CELLS && !row->cells.count;
}

static bool starts_with_bar(const ast_row *row) {
    return row->kind == ROW_CELLS && row->cells.items[0]->kind == AST_BLANK;
}

static void drop_outer_bars(parser *p, ast_row *row, bool corner_is_blank) {
    ast_exprs *cells = &row->cells;
    cells->count -= cells->items[cells->count - 1]->kind == AST_BLANK;
    if (starts_with_bar(row) && !corner_is_blank) {
        *cells = (ast_exprs){cells->items + 1, cells->count - 1, cells->count - 1};
    }
    if (cells->count < 2 && parse_error(p, row->where, "this row needs both a key and an answer")) {
        problem_advice(p->found, "write them with a bar between, as in: 5-6 | pinned");
    }
}

/* Drops the lines that are only for the eye. A heading that alone starts with a bar has an empty corner instead. */
void tidy_table(parser *p, ast_rows *rows) {
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (!is_ruled_line(rows->items[i])) {
            rows->items[kept++] = rows->items[i];
        } else if (kept == 1) {
            rows->items[0]->above_line = true;
        }
    }
    rows->count = kept;
    if (kept > MOST_ROWS) {
        parse_error(p, rows->items[MOST_ROWS]->where, "there are %zu rows here, and there can be at most %d", kept,
                    MOST_ROWS);
    }
    for (size_t i = 0; i < kept; i++) {
        if (rows->items[i]->kind == ROW_CELLS) {
            drop_outer_bars(p, rows->items[i],
                            i == 0 && kept > 1 && !starts_with_bar(rows->items[1]) &&
                                rows->items[0]->cells.count == rows->items[1]->cells.count);
        }
    }
}

ast_field *build_field(parser *p, const ast_field *draft) {
    const ast_expr *type = draft->type;
    if (type && type->kind != AST_NAME && type->kind != AST_RANGE &&
        parse_error(p, type->where, "%.*s is not a type", QUOTED(type->where))) {
        problem_detail(p->found,
                       "A type is number, fraction, flag, text, a range such as 0..20, a scale, a unit or a pile.");
        if (type->kind == AST_SUBTRACT) {
            advise_line(p->found, type->where, "%.*s..%.*s", QUOTED(type->left->where), QUOTED(type->right->where));
        } else if (type->kind == AST_DIVIDE && type->left->kind == AST_FLAG) {
            advise_line(p->found, type->where, "flag");
        } else if (type->kind == AST_CALL && type->arguments.count == 1) {
            problem_advice(p->found, "declare a pile of cards like this: pack: pile of Pack");
        } else if (type->kind == AST_PARTS) {
            problem_advice(p->found, "give each part a field of its own, as in: hits, pins: 0..20");
        } else if (type->kind == AST_DICE) {
            problem_advice(p->found, "a field cannot hold dice. Write a rule, as in: check damage = %.*s",
                           QUOTED(type->where));
        } else {
            advise_line(p->found, type->where, "%s = %.*s",
                        type->kind == AST_FLAG       ? "flag"
                        : type->kind == AST_TEXT     ? "text"
                        : type->kind == AST_FRACTION ? "fraction"
                                                     : "number",
                        QUOTED(type->where));
        }
    }
    return arena_copy(p->memory, draft, sizeof *draft);
}

ast_fields build_fields(parser *p, ast_names names, const ast_field *shared, span where) {
    ast_fields fields = {0};
    for (size_t i = 0; i < names.count; i++) {
        ast_field *field = arena_copy(p->memory, shared, sizeof *shared);
        if (field && ARENA_PUSH(p->memory, &fields, field)) {
            field->name = names.items[i];
            field->where = span_join(field->name.where, where);
        }
    }
    return fields;
}

void set_index(parser *p, ast_field *field, span name, ast_fields index) {
    const ast_field *first = index.items[0];
    field->name = build_name(p, name);
    field->index = index.items[0];
    if (index.count > 1 && parse_error(p, index.items[1]->where, "a field can go by only one scale")) {
        problem_advice(p->found, "make one scale of the pairs, such as left_arm and right_arm.");
    }
    if ((first->value || first->is_pile || first->asked || first->shown || first->reset) &&
        parse_error(p, first->where, "these parentheses hold only a name and a scale")) {
        problem_advice(p->found, "put the rest after them, as in: armour(spot: Spot): 0..40 = 8");
    }
}

ast_rows build_field_rows(parser *p, ast_fields fields) {
    ast_rows rows = {0};
    for (size_t i = 0; i < fields.count; i++) {
        ast_field *field = fields.items[i];
        ast_row *row = NEW_NODE(ast_row, .kind = ROW_FIELD, .where = field->where, .field = field);
        (void)ARENA_PUSH(p->memory, &rows, row);
    }
    return rows;
}

void note_remark(parser *p, ast_label *label, ast_label *ref, note remark) {
    ast_label *slot = remark.kind == NOTE_REF ? ref : label;
    if (slot->text) {
        parse_error(p, remark.text.where, "this already has the %s \"%s\", and can have only one",
                    remark.kind == NOTE_REF ? "ref" : "label", slot->text);
    }
    *slot = remark.text;
}

void note_field(parser *p, ast_field *field, note remark) {
    if (remark.kind == NOTE_ASKED) {
        field->asked = true;
    } else if (remark.kind == NOTE_SHOWN) {
        field->shown = true;
    } else if (remark.kind != NOTE_EACH) {
        note_remark(p, &field->label, &field->ref, remark);
    } else if (field->reset == AST_RESET_NEVER) {
        field->reset = read_period(p, remark.text.where, "each");
    } else {
        parse_error(p, remark.text.where, "this already says when it goes back to its default");
    }
}

void note_trigger(parser *p, ast_row *trigger, note remark) {
    trigger->once |= remark.kind == NOTE_ONCE || remark.kind == NOTE_EACH;
    trigger->each_turn |= remark.kind == NOTE_EACH && read_period(p, remark.text.where, "each") == AST_RESET_EACH_TURN;
    trigger->now |= remark.kind == NOTE_NOW;
    if (remark.kind == NOTE_REF) {
        note_remark(p, &trigger->label, &trigger->ref, remark);
    }
}
