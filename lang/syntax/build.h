/* The state of one parse, and what the grammar's actions call to build the tree.
 * When memory runs out, the arena is marked as failed, and the parser stops before its next action. */
#ifndef MUSTER_SYNTAX_BUILD_H
#define MUSTER_SYNTAX_BUILD_H

#include "lang/base/buffer.h"
#include "lang/base/intern.h"
#include "lang/base/problems.h"
#include "lang/syntax/tokens.h"

#include <string.h>

enum { RECENT_NAMES = 256 };

typedef struct {
    const char *text;
    uint32_t length;
    int32_t id;
} recent_name;

struct parser {
    arena *memory, *texts;
    interner *names;
    problems *found;
    const token_list *tokens;
    const token *current, *next; /* The token that the grammar was given last, and where to seek another. */
    bool row_announced;          /* T_ROW has been given for `next`. */
    bool lone, lone_announced;   /* The text is one expression. */
    bool skip_examples, failed;
    bool spoilt;   /* This declaration has had a message, so what goes wrong later may be its echo. */
    bool too_deep; /* The same, for its depth. */
    uint32_t quiet_from, quiet_until; /* The last line that had a message. */
    buffer folded;
    recent_name recent[RECENT_NAMES]; /* Most names are spelt as before, and need not be copied or folded again. */
    ast_file *file;
    ast_expr *expression;
};

#define NEW_NODE(type, ...) ((type *)arena_copy(p->memory, &(type){__VA_ARGS__}, sizeof(type)))

/* parse.c */
bool parser_skip_item(parser *p); /* To the end of the item that has a mistake. False if its block has no end. */

/* errors/mistakes.c */
void report_mistake(parser *p, const bool *expected); /* At `current`. `expected` is indexed by kind of token. */
void report_too_deep(parser *p, span where);

/* Adds no message if this line has had one. True if it was kept, and then a detail and advice may follow. */
bool parse_error(parser *p, span where, const char *format, ...) PRINTF_LIKE(3, 4);

/* literals.c */
ast_name build_name(parser *p, span where);
ast_name build_quoted_name(parser *p, span where);
ast_name build_spoken_name(parser *p, span where);
ast_name build_number_outcome(parser *p, const ast_expr *number, int sign, span where);
ast_name build_text_outcome(parser *p, span where);
ast_label build_label(parser *p, span where);
void add_words(parser *p, ast_exprs *pieces, span where);
ast_expr *build_number(parser *p, span where);
ast_expr *build_fraction(parser *p, span where);
ast_expr *build_die(parser *p, span where, ast_expr *faces); /* Without `faces`, they are read from the text. */
void keep_dice(parser *p, ast_dice *dice, span where, ast_expr *kept);
void explode_dice(parser *p, ast_dice *dice, span where);
void read_turns(parser *p, span where);
ast_reset read_period(parser *p, span where, const char *after);

/* nodes.c */
ast_expr *build_expr(parser *p, const ast_expr *draft);
ast_expr *finish_dice(parser *p, ast_expr *dice, span where);
ast_expr *build_chain(parser *p, ast_expr *left, ast_expr *item, bool after_and);
ast_statement *build_statement(parser *p, const ast_statement *draft);
void set_list_once(parser *p, ast_exprs *slot, ast_exprs list, span word);

/* declarations.c */
void set_name_once(parser *p, ast_name *slot, ast_name name, const char *word);
void set_parameters(parser *p, ast_declaration *head, ast_fields parameters);
ast_declaration *with_rows(ast_declaration *head, declaration_kind kind, ast_rows rows);
ast_declaration *with_body(ast_declaration *head, declaration_kind kind, ast_statements body);
ast_declaration *with_answer(parser *p, ast_declaration *head, ast_expr *answer, ast_label ref);
void add_declaration(parser *p, ast_declaration *declaration, span where);

/* rows.c */
void place_value(ast_row *value, ast_name neighbour, bool goes_before, span where);
void tidy_table(parser *p, ast_rows *rows);
ast_field *build_field(parser *p, const ast_field *draft);
ast_fields build_fields(parser *p, ast_names names, const ast_field *shared, span where);
void set_index(parser *p, ast_field *field, span name, ast_fields index);
ast_rows build_field_rows(parser *p, ast_fields fields);
void note_remark(parser *p, ast_label *label, ast_label *ref, note remark);
void note_field(parser *p, ast_field *field, note remark);
void note_trigger(parser *p, ast_row *trigger, note remark);

/* For "%.*s": the words at a place, cut short if they are many. */
int quoted_length(span where);
#define QUOTED(where) quoted_length(where), (where).file->text + (where).start

#endif
