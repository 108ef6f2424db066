/* Hands tokens to the grammar, and finds the place to go on from after a mistake. */
#include "lang/syntax/parse.h"

#include "lang/base/decode.h"
#include "lang/syntax/build.h"
#include "lang/syntax/errors/advice.h"

int rules_lex(RULES_STYPE *value, span *where, parser *p) {
    (void)value;
    const token *here = p->next;
    while (here->ignored) {
        here++;
    }
    p->current = p->next = here;
    *where = token_span(p->tokens, here);
    if (p->lone && !p->lone_announced) {
        p->lone_announced = true;
        return T_LONE_EXPRESSION;
    }
    p->row_announced = here->starts_row && !p->row_announced;
    if (p->row_announced) {
        where->end = where->start;
        return T_ROW;
    }
    if (here->place == PLACE_TOP && token_is(here->kind, DECLARES)) {
        p->spoilt = p->too_deep = false;
    }
    p->next += here->kind != T_END;
    return here->kind;
}

/* Bison calls this only when its stack is full, or after YYNOMEM. */
void rules_error(const span *where, parser *p, const char *message) {
    (void)message;
    if (!p->memory->failed) {
        report_too_deep(p, *where);
    }
}

bool parser_skip_item(parser *p) {
    size_t depth = 0;
    for (const token *here = p->current; here->kind != T_END && here->kind != T_UNCLOSED; here++) {
        if (!depth && !here->ignored && (here->kind == T_NEWLINE || here->kind == T_CLOSE)) {
            p->next = here;
            p->row_announced = false;
            return here->place != PLACE_TOP || here->kind == T_CLOSE;
        }
        depth += here->kind == T_OPEN;
        depth -= here->kind == T_CLOSE;
    }
    return false;
}

static bool starts_declaration(const token *here) {
    return here[-1].kind == T_UNCLOSED ||
           (here->place == PLACE_TOP && token_is(here->kind, DECLARES) && here[-1].kind == T_NEWLINE);
}

static bool skip_declaration(parser *p) {
    const token *here = p->current;
    while (here->kind != T_END) {
        here++;
        if (here->kind != T_END && starts_declaration(here)) {
            p->next = here;
            p->row_announced = false;
            return true;
        }
    }
    return false;
}

/* To a chat bot, 6#4d6 is six throws. Here it would be 6 and a comment. */
static void check_comment(parser *p, const token *comment) {
    const char *rest = p->tokens->source->text + comment->start + 1;
    const char *letter = rest + strspn(rest, "0123456789");
    if (comment[-1].end != comment->start || (*letter != 'd' && *letter != 'D') || letter[1] < '0' || letter[1] > '9') {
        return;
    }
    span count = token_span(p->tokens, comment - 1);
    span whole = span_join(count, token_span(p->tokens, comment));
    if (parse_error(p, whole, "\"#\" begins a comment, and does not repeat a throw")) {
        advise_line(p->found, whole, "sum(i in 1..%.*s: %.*s)", QUOTED(count), (int)(whole.end - count.end - 1), rest);
    }
}

static status parse_tokens(parser *p) {
    p->next = p->tokens->all.items;
    while (rules_parse(p) != 0 && !p->lone && !p->memory->failed && skip_declaration(p)) {
    }
    if (p->lone && p->tokens->all.items[0].kind == T_NUMBER && p->tokens->all.items[1].kind == T_COMMENT) {
        check_comment(p, p->tokens->all.items + 1);
    }
    if (p->memory->failed) {
        return STATUS_NO_MEMORY;
    }
    return p->failed ? STATUS_FAULT : STATUS_DONE;
}

static parser new_parser(parse_setting setting) {
    return (parser){.memory = setting.memory,
                    .texts = setting.texts ? setting.texts : setting.memory,
                    .names = setting.names,
                    .found = setting.found,
                    .skip_examples = setting.skip_examples};
}

static status parse(parser *p, const char *name, const char *text, size_t length, int order) {
    source_file *source;
    status result = decode_file(p->texts, name, text, length, p->found, &source);
    if (result != STATUS_DONE) {
        return result;
    }
    source->order = order;
    p->file = arena_copy(p->memory, &(ast_file){.source = source}, sizeof *p->file);
    token_list tokens = {0};
    result = STATUS_NO_MEMORY;
    if (p->file && tokens_scan(source, p->skip_examples, &tokens)) {
        tokens_lay_out(&tokens, p->lone ? PLACE_PARENTHESES : PLACE_TOP);
        p->tokens = &tokens;
        result = parse_tokens(p);
        p->tokens = NULL;
    }
    LIST_FREE(&tokens.all);
    buffer_free(&p->folded);
    return result;
}

status parse_file(parse_setting setting, const char *name, const char *text, size_t length, int order, ast_file **out) {
    parser p = new_parser(setting);
    status result = parse(&p, name, text, length, order);
    *out = result == STATUS_DONE ? p.file : NULL;
    return result;
}

status parse_expression(parse_setting setting, const char *name, const char *text, size_t length, int order,
                        ast_expr **out) {
    parser p = new_parser(setting);
    p.lone = true;
    status result = parse(&p, name, text, length, order);
    *out = result == STATUS_DONE ? p.expression : NULL;
    return result;
}
