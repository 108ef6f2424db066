/* Makes declarations. They share one grammar for their headers, so this is where each is held to its own parts. */
#include "lang/syntax/build.h"

void set_name_once(parser *p, ast_name *slot, ast_name name, const char *word) {
    if (slot->text) {
        parse_error(p, name.where, "this already says \"%s %s\", and can have only one \"%s\"", word, slot->text, word);
    }
    *slot = name;
}

void set_parameters(parser *p, ast_declaration *head, ast_fields parameters) {
    if (head->parameters.count && parse_error(p, parameters.items[0]->where, "this is a second list of parameters")) {
        problem_advice(p->found, "put them all in one pair of parentheses, with commas between.");
    }
    for (size_t i = 0; i < parameters.count; i++) {
        const ast_field *parameter = parameters.items[i];
        if (!parameter->type && parse_error(p, parameter->where, "the parameter \"%s\" needs a type, and not \"is\"",
                                            parameter->name.text)) {
            problem_advice(p->found, "write \"%s: number\", \"%s: flag\" or the like.", parameter->name.text,
                           parameter->name.text);
        }
        if (parameter->shown &&
            parse_error(p, parameter->where, "\"%s\" is a parameter, and only a field can be \"shown\"",
                        parameter->name.text)) {
            problem_advice(p->found, "remove \"shown\".");
        }
    }
    head->parameters = parameters;
}

static void mark_amending(const ast_declaration *amendment, ast_rows rows) {
    for (size_t i = 0; i < rows.count; i++) {
        ast_row *row = rows.items[i];
        if (row) {
            row->amendment = amendment;
            mark_amending(amendment, row->kind == ROW_FIRST_OF ? row->rows : (ast_rows){0});
        }
    }
}

ast_declaration *with_rows(ast_declaration *head, declaration_kind kind, ast_rows rows) {
    if (kind == DECLARE_AMEND) {
        mark_amending(head, rows);
    }
    head->kind = kind;
    head->rows = rows;
    return head;
}

ast_declaration *with_body(ast_declaration *head, declaration_kind kind, ast_statements body) {
    head->kind = kind;
    head->body = body;
    return head;
}

ast_declaration *with_answer(parser *p, ast_declaration *head, ast_expr *answer, ast_label ref) {
    ast_statement draft = {.kind = AST_RETURN, .where = answer->where, .value = answer};
    ast_statement *statement = build_statement(p, &draft);
    (void)ARENA_PUSH(p->memory, &head->body, statement);
    if (ref.text) {
        note_remark(p, &head->label, &head->ref, (note){NOTE_REF, ref});
    }
    head->kind = DECLARE_CHECK;
    return head;
}

static void check_header(parser *p, const ast_declaration *head) {
    declaration_kind kind = head->kind;
    const char *name = head->name.text;
    bool is_type = kind == DECLARE_SCALE || kind == DECLARE_DIE || kind == DECLARE_UNIT;
    bool adds_to_rule =
        kind == DECLARE_TRIGGERS || kind == DECLARE_BEFORE || kind == DECLARE_AFTER || kind == DECLARE_AMEND;
    if (is_type && head->owner.text) {
        if (parse_error(p, head->owner.where, "\"%s\" is not a rule, so it cannot be \"for\" a unit", name) &&
            kind == DECLARE_UNIT) {
            problem_advice(p->found, "write \"unit %s with %s\" to take on its fields.", name, head->owner.text);
        }
    } else if ((is_type || adds_to_rule) && head->parameters.count) {
        if (parse_error(p, head->parameters.items[0]->where, "\"%s\" cannot have parameters here", name) &&
            adds_to_rule) {
            problem_detail(p->found, "It has those that it was declared with.");
        }
    } else if (kind == DECLARE_TABLE && head->on) {
        if (parse_error(p, head->on->where, "a table is looked up by its parameters, so it has no \"on\"")) {
            problem_advice(p->found, "write \"chart %s\" in place of \"table %s\".", name, name);
        }
    } else if (kind == DECLARE_CHART && !head->on) {
        if (parse_error(p, head->name.where, "the chart \"%s\" does not say what is rolled on it", name)) {
            problem_advice(p->found, "add the dice before the brace, as in: chart %s on 2d6 {", name);
        }
    }
}

void add_declaration(parser *p, ast_declaration *declaration, span where) {
    if (declaration && !p->spoilt) {
        tidy_table(p, &declaration->rows);
    }
    const ast_declaration *last = declaration;
    while (last && last->next_heading) {
        last = last->next_heading;
    }
    for (ast_declaration *each = declaration; each; each = each->next_heading) {
        each->kind = declaration->kind;
        each->replaces = declaration->replaces;
        each->rows = declaration->rows;
        each->body = declaration->body;
        each->ref = each->ref.text ? each->ref : last->ref;
        each->where = where;
        check_header(p, each);
        (void)ARENA_PUSH(p->memory, &p->file->declarations, each);
    }
}
