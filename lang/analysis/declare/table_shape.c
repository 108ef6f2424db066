/* Which of a table's rows is its heading, and which of its columns are keys. */
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/wording.h"

#include <string.h>

static const ast_row *heading_among(const rule_work *work, const ast_row *first) {
    const ast_expr *corner = first->cells.items[0];
    bool names_key =
        corner->kind == AST_NAME && parameter_named(&work->rule, corner->name.id) < work->rule.parameter_count;
    return first->above_line || names_key ? first : NULL;
}

static void add_axes(analysis *an, rule_work *work) {
    const ast_declaration *ast = work->declaration->ast;
    model_table *table = work->rule.table;
    bool across_is_parameter = false;
    for (size_t i = 0; i < work->rule.parameter_count; i++) {
        if (ast->across.text && work->parameter_names[i] == ast->across.id) {
            across_is_parameter = true;
        } else if (!ast->on) {
            PUSH(an, &table->keys, (model_axis){.name = work->rule.locals.items[i].name});
        }
    }
    if (ast->on) {
        PUSH(an, &table->keys, (model_axis){.name = span_text(ast->on->where, an->memory)});
    }
    table->across.name = ast->across.text;
    if (!table->keys.count && !an->memory->failed) {
        problem_error(an->found, work->rule.where, "the %s \"%s\" has nothing to look up its rows by",
                      rule_words(&work->rule), work->rule.name);
        problem_advice(
            an->found, "%s",
            across_is_parameter
                ? "leave out \"across\", and write a row for each key."
                : "write \"chart\" and \"on 2d6\" for a throw, or give it a parameter such as (quality: Quality).");
        work->broken = true;
    }
}

static void add_shift(analysis *an, rule_work *work) {
    ast_name name = make_name(an, "shift");
    size_t own = parameter_named(&work->rule, name.id);
    if (own < work->rule.parameter_count) {
        problem_error(an->found, work->rule.locals.items[own].where,
                      "a table with \"across\" already has a \"shift\", which moves along its columns");
        problem_advice(an->found, "leave this parameter out, or rename it.");
        work->broken = true;
    }
    work->rule.table->shift_local = work->rule.parameter_count;
    add_parameter(an, work, name,
                  (model_local){"shift", "Column shift", .type = plain_type(TYPE_NUMBER), .initial.exists = true});
}

static bool is_natural(const ast_row *row) {
    return row->cells.items[0]->kind == AST_NATURAL;
}

static void add_row(analysis *an, rule_work *work, const ast_row *row) {
    const model_table *table = work->rule.table;
    size_t wanted = table->keys.count + table->cell_count;
    bool spans_columns = is_natural(row) && table->across.name && row->cells.count == 2;
    if (is_natural(row) && work->rule.tag != RULE_CHART) {
        problem_error(an->found, row->where, "a \"natural\" row looks at the dice, and only a chart has dice");
    } else if (row->cells.count != wanted && !spans_columns) {
        problem_error(an->found, row->where, "this row has %zu cell%s, but the rows of \"%s\" have %zu",
                      row->cells.count, row->cells.count == 1 ? "" : "s", work->rule.name, wanted);
        problem_detail(an->found, "Each has %zu for its key%s and %zu for its answer%s, with | between them.",
                       table->keys.count, table->keys.count == 1 ? "" : "s", table->cell_count,
                       table->cell_count == 1 ? "" : "s");
        if (is_comparison(row->cells.items[0])) {
            problem_advice(an->found,
                           "a key is a value or a range. To choose by a condition, write a check with \"if\".");
        } else if (!work->heading && row->cells.count > wanted) {
            problem_advice(an->found,
                           "for several answers, name the columns in a heading with a line of ---|--- beneath it; for "
                           "a second key, %s.",
                           work->rule.tag == RULE_CHART ? "add \"across\"" : "add a parameter");
        }
    } else if (work->rows.count + work->naturals.count == MOST_ROWS) {
        problem_error(an->found, row->where, "a table can have at most %d rows", MOST_ROWS);
    } else {
        PUSH(an, is_natural(row) ? &work->naturals : &work->rows, row);
        return;
    }
    work->broken = true;
}

static void check_same_heading(analysis *an, rule_work *work, const ast_row *heading) {
    bool same = work->heading && heading->cells.count == work->heading->cells.count;
    for (size_t i = work->rule.table->keys.count; same && i < heading->cells.count; i++) {
        same = same_wording(heading->cells.items[i]->where, work->heading->cells.items[i]->where);
    }
    if (!same && (work->rule.table->across.name || work->rule.table->cell_count > 1)) {
        problem_error(an->found, heading->where, "an amendment cannot change the columns of \"%s\"", work->rule.name);
        problem_advice(an->found,
                       "keep its heading as it is, or write the whole table again with \"replace\" in front.");
        work->broken = true;
    }
}

static bool starts_with_digit(const ast_row *row) {
    const ast_expr *corner = row->cells.items[0];
    return corner->kind != AST_BLANK && strchr("0123456789-", corner->where.file->text[corner->where.start]);
}

/* `Roll | Result` or `2d6 | Result`, above rows of numbers. */
static void check_unmarked_heading(analysis *an, rule_work *work, const ast_rows *rows) {
    const ast_expr *corner = rows->items[0]->cells.items[0];
    bool is_title = corner->kind == AST_DICE || (corner->kind == AST_NAME && !name_is(an, corner->name, "any") &&
                                                 !name_is(an, corner->name, "otherwise"));
    if (is_title && starts_with_digit(rows->items[1])) {
        problem_error(an->found, rows->items[0]->where, "this row looks like a heading, but nothing marks it as one");
        problem_advice(an->found, "put a line of ---|--- beneath it, or # before it.");
        work->broken = true;
    }
}

static void add_rows(analysis *an, rule_work *work) {
    const declared *declaration = work->declaration;
    for (size_t i = work->heading != NULL; i < declaration->rows.count && !work->broken; i++) {
        add_row(an, work, declaration->rows.items[i]);
    }
    for (size_t i = 0; i < declaration->changes.count && !work->broken; i++) {
        const ast_row *row = declaration->changes.items[i];
        if (heading_among(work, row) || (work->heading && same_wording(row->where, work->heading->where))) {
            check_same_heading(an, work, row);
        } else {
            add_row(an, work, row);
        }
    }
}

static void add_answers(analysis *an, rule_work *work) {
    model_rule *rule = &work->rule;
    model_table *table = rule->table;
    rule->column = NO_COLUMN;
    for (size_t i = 0; i < table->cell_count && !work->broken; i++) {
        const ast_expr *cell = work->heading->cells.items[table->keys.count + i];
        if (cell->kind != AST_NAME) {
            problem_error(an->found, cell->where, "each column of answers needs a name of one word, and this has %s",
                          cell->kind == AST_BLANK ? "none" : excerpt(an, cell->where));
            problem_advice(
                an->found,
                "if these headings are keys, add \"across\" and a parameter's name to the table's first line.");
            work->broken = true;
            return;
        }
        ast_name name = dotted_name(an, rule->name, cell->name.text, cell->where);
        rule_work *answer = new_named_rule(an, rule->tag, rule->owner, name);
        if (!answer || answer->broken) {
            work->broken = true;
            return;
        }
        answer->checker = work;
        answer->rule.label = message_text(an, "%s: %s", rule->label, label_for(an, cell->name, (ast_label){0}));
        answer->rule.ref = rule->ref;
        answer->rule.whole = rule->whole;
        answer->rule.amended = rule->amended;
        answer->rule.table = table;
        answer->rule.column = (int)i;
        copy_parameters(an, answer, rule);
        PUSH(an, &table->answers, &answer->rule);
    }
}

void declare_table(analysis *an, rule_work *work) {
    const ast_rows *rows = &work->declaration->rows;
    model_table *table = work->rule.table = ARENA_NEW(an->memory, model_table);
    if (!table) {
        return;
    }
    add_axes(an, work);
    if (rows->count) {
        work->heading = table->across.name ? rows->items[0] : heading_among(work, rows->items[0]);
    }
    size_t width = work->heading ? work->heading->cells.count : table->keys.count + 1;
    if (!work->broken && (rows->count <= (work->heading != NULL) || width <= table->keys.count)) {
        problem_error(an->found, work->rule.where, "the %s \"%s\" has no %s", rule_words(&work->rule), work->rule.name,
                      width > table->keys.count ? "rows" : "column for its answers");
        problem_advice(an->found, "write rows such as: 4 or less | flees");
        work->broken = true;
    }
    if (!work->broken && !table->across.name && !work->heading && rows->count > 1) {
        check_unmarked_heading(an, work, rows);
    }
    if (work->broken) {
        return;
    }
    table->cell_count = width - table->keys.count;
    for (size_t i = 0; work->heading && i < width; i++) {
        const ast_expr *cell = work->heading->cells.items[i];
        PUSH(an, &table->headings,
             cell->kind == AST_TEXT    ? cell->text
             : cell->kind == AST_BLANK ? ""
                                       : span_text(cell->where, an->memory));
    }
    add_rows(an, work);
    if (table->across.name) {
        add_shift(an, work);
    } else if (table->cell_count > 1) {
        add_answers(an, work);
    }
}
