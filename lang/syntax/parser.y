/* The grammar. It sees the tokens that brackets.c leaves: one line end between items, and none before a closing brace.
 * An error inside a block costs the rest of its item. Any other ends the parse, and parse.c starts another. */
%require "3.8"
%define api.prefix {rules_}
%define api.pure full
%define api.token.prefix {T_}
%define api.token.raw
%define api.value.type union
%define api.location.type {span}
%define lr.type ielr
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {parser *p}

%code requires {
#include "lang/syntax/ast.h"

typedef struct parser parser;

/* Something said about a field or a row, in any order after it. */
typedef struct {
    enum { NOTE_LABEL, NOTE_REF, NOTE_EACH, NOTE_ASKED, NOTE_SHOWN, NOTE_ONCE, NOTE_NOW } kind;
    ast_label text; /* For every kind, `where` is the note's place. */
} note;
}

%code provides {
int rules_lex(RULES_STYPE *value, span *where, parser *p);
void rules_error(const span *where, parser *p, const char *message);
}

%code {
#include "lang/base/limits.h"
#include "lang/syntax/build.h"

/* This runs before every action, so none of them meets a node that could not be made. */
#define YYLLOC_DEFAULT(whole, parts, count)                                                                            \
    do {                                                                                                               \
        if (p->memory->failed) {                                                                                       \
            YYNOMEM;                                                                                                   \
        }                                                                                                              \
        (whole) = (parts)[count];                                                                                      \
        (whole).start = (count) ? (parts)[1].start : (whole).end;                                                      \
    } while (0)

/* The stack never grows, so it is full only when the nesting is. A level takes at most eight places on it. */
#define YYINITDEPTH (10 * MOST_NESTING)
#define YYMAXDEPTH YYINITDEPTH
#define YYMALLOC(size) ((void *)0)
#define YYFREE(stack) ((void)(stack))

#define EXPR(where_, ...) build_expr(p, &(ast_expr){.where = where_, .kind = __VA_ARGS__})
#define UNARY(where_, kind_, a) EXPR(where_, kind_, .left = a)
#define BINARY(where_, kind_, a, b) EXPR(where_, kind_, .left = a, .right = b)
#define STATEMENT(where_, ...) build_statement(p, &(ast_statement){.where = where_, .kind = __VA_ARGS__})
#define ROW(where_, ...) NEW_NODE(ast_row, .where = where_, .kind = __VA_ARGS__)
#define HEAD(...) NEW_NODE(ast_declaration, __VA_ARGS__)
#define ADD(list, item) (void)ARENA_PUSH(p->memory, &(list), item)
#define JOIN(list, more) for (size_t i = 0; i < (more).count; i++) ADD(list, (more).items[i])
#define START(list, item) (memset(&(list), 0, sizeof(list)), ADD(list, item))
#define RECOVER                                                                                                        \
    do {                                                                                                               \
        if (!parser_skip_item(p)) {                                                                                    \
            YYABORT;                                                                                                   \
        }                                                                                                              \
        yyclearin;                                                                                                     \
        yyerrok;                                                                                                       \
    } while (0)
}

%initial-action { @$ = (span){.file = p->tokens->source}; (void)yynerrs; }

%token END 0
%token LONE_EXPRESSION NEWLINE COMMENT FLAW UNCLOSED ROW RULED_LINE INDEXED

/* keywords.c gives the traits of each. These can end a value: */
%token NAME NUMBER FRACTION TEXT TEXT_LAST YES "yes" NO "no" FACES KEEP KEEP_SOME BANG "!" RIGHT ")" CLOSE_BRANCH
%token AND_UP AND_DOWN OR_MORE OR_LESS
/* A line runs on after these: */
%token AND "and" OR "or" NOT "not" IS "is" IN "in" TO "to" ELSE "else" PLUS "+" MINUS "-" TIMES "*" DIVIDE "/"
%token EQUAL "=" NOT_EQUAL "!=" LESS "<" LESS_OR_EQUAL "<=" GREATER ">" GREATER_OR_EQUAL ">="
%token INCREASE "+=" DECREASE "-=" DOTS ".." COLON ":" COMMA ","
/* These begin a declaration: */
%token RULESET "ruleset" SOURCE "source" USE "use" SCALE "scale" DIE "die" GAME "game" OPTION "option" UNIT "unit"
%token TABLE "table" CHART "chart" MODIFIERS "modifiers" CHECK "check" EVENT "event" TRIGGERS "triggers"
%token BEFORE "before" AFTER "after" RESULT "result" EXAMPLE "example" SCENARIO "scenario" AMEND "amend"
%token CHOICE "choice" REPLACE "replace" PRIVATE "private"
/* These begin a statement: */
%token SAY "say" REFUSE "refuse" DO "do" TAKE "take" BECOME "become" CANCEL "cancel" RESOLVE "resolve" FINISH "end"
%token EXPECT "expect"
/* These follow a value: */
%token ACROSS "across" ASKED "asked" EACH "each" NOW "now" OF "of" ON "on" ONCE "once" PER "per" REF "ref"
%token WHEN "when" WHERE "where" WITH "with" AMONG "among" SHOWN "shown" USUALLY "usually"

%token IF "if" FOR "for" WHILE "while" LET "let" RETURN "return"
%token ADD "add" BECAUSE "because" DICE "dice" FIRST "first" NATURAL "natural" OVER "over" REMOVE "remove"
%token REFUSED "refused" SUBORDINATE "subordinate" UNDER "under" CHOICES "choices" PILE "pile" REQUIRE "require" OR_BOUND
%token LEFT "(" OPEN "{" CLOSE "}" OPEN_BRANCH DOT "." BAR "|" D TEXT_FIRST TEXT_MIDDLE

%left "and" "or"
%precedence "not"
%left "+" "-"
%left "*" "/"
%precedence SIGN
%precedence "."

%type <ast_name> name outcome module
%type <ast_names> names outcomes with
%type <ast_label> label maybe_label ref
%type <note> remark derived_note field_note trigger_note
%type <ast_declaration *> declaration definition head heads table_head keyed_head result_head spoken_head event
%type <ast_field *> typed defaulted stored derived
%type <ast_fields> field_group fields
%type <ast_row *> value face table_row modifier trigger trigger_start cause change requirement
%type <ast_rows> value_block values value_line face_block faces face_line field_block field_lines field_line
%type <ast_rows> table_block table_rows modifier_block modifiers trigger_block triggers
%type <ast_rows> amend_block amendments amendment
%type <ast_statement *> statement simple action if_statement
%type <ast_statements> block statements
%type <ast_expr *> expr extent sum callee group conditional usually
%type <ast_expr *> branch text dice die named call target filter condition per cell key bound
%type <ast_exprs> cells keys exprs pieces
%type <expr_kind> comparer
%type <ast_argument> argument part among
%type <ast_arguments> arguments parts

%%

start: file | LONE_EXPRESSION expr { p->expression = $2; };

file: %empty | file line NEWLINE;

line
    : declaration                           { add_declaration(p, $1, @1); }
    | uses
    ;

uses
    : "use" module                          { add_declaration(p, HEAD(.kind = DECLARE_USE, .name = $2), @$); }
    | uses "," module                       { add_declaration(p, HEAD(.kind = DECLARE_USE, .name = $3), @3); }
    ;

module: name | TEXT                         { $$ = build_quoted_name(p, @1); };

/* ---- Declarations ---- */

declaration
    : "ruleset" label                       { $$ = HEAD(.kind = DECLARE_RULESET, .label = $2); }
    | "source" label                        { $$ = HEAD(.kind = DECLARE_SOURCE, .label = $2); }
    | "example" label ref block             { $$ = HEAD(.kind = DECLARE_EXAMPLE, .label = $2, .ref = $3, .body = $4); }
    | "amend" head with amend_block         { $$ = with_rows($2, DECLARE_AMEND, $4); $$->with = $3; }
    | "amend" head with                     { $$ = with_rows($2, DECLARE_AMEND, (ast_rows){0}); $$->with = $3; }
    | "amend" spoken_head amend_block       { $$ = with_rows($2, DECLARE_AMEND, $3); }
    | definition
    | "replace" definition                  { $$ = $2; $$->replaces = true; }
    ;

/* A label in place of a name. Analysis says whose it is. */
spoken_head
    : TEXT                                  { $$ = HEAD(.name = build_quoted_name(p, @1)); }
    | several_words                         { $$ = HEAD(.name = build_spoken_name(p, @1)); }
    ;

several_words: NAME NAME | several_words NAME;

definition
    : "scale" head value_block              { $$ = with_rows($2, DECLARE_SCALE, $3); }
    | "die" head face_block                 { $$ = with_rows($2, DECLARE_DIE, $3); }
    | "game" field_block                    { $$ = HEAD(.kind = DECLARE_GAME, .rows = $2); }
    | "option" fields                       { $$ = HEAD(.kind = DECLARE_OPTION, .rows = build_field_rows(p, $2)); }
    | "unit" head with field_block          { $$ = with_rows($2, DECLARE_UNIT, $4); $$->with = $3; }
    | "table" table_head table_block        { $$ = with_rows($2, DECLARE_TABLE, $3); }
    | "chart" table_head table_block        { $$ = with_rows($2, DECLARE_CHART, $3); }
    | "modifiers" head modifier_block       { $$ = with_rows($2, DECLARE_MODIFIERS, $3); }
    | "triggers" heads trigger_block        { $$ = with_rows($2, DECLARE_TRIGGERS, $3); }
    | "check" head block                    { $$ = with_body($2, DECLARE_CHECK, $3); }
    | "check" head "=" expr ref             { $$ = with_answer(p, $2, $4, $5); }
    | "choice" head among usually           { $$ = $2; $$->kind = DECLARE_CHOICE; $$->among = $3; $$->usually = $4; }
    | "before" heads block                  { $$ = with_body($2, DECLARE_BEFORE, $3); }
    | "after" heads block                   { $$ = with_body($2, DECLARE_AFTER, $3); }
    | "result" result_head block            { $$ = with_body($2, DECLARE_RESULT, $3); }
    | "scenario" head block                 { $$ = with_body($2, DECLARE_SCENARIO, $3); }
    | event
    | "private" event                       { $$ = $2; $$->is_private = true; }
    ;

event
    : "event" head                          { $$ = with_body($2, DECLARE_EVENT, (ast_statements){0}); }
    | "event" head block                    { $$ = with_body($2, DECLARE_EVENT, $3); }
    ;

among
    : %empty                                { $$ = (ast_argument){0}; }
    | "among" expr filter                   { $$ = (ast_argument){$2, $3, NULL}; }
    | "among" sum through sum               { $$ = (ast_argument){.value = BINARY(span_join(@2, @4), AST_RANGE, $2, $4)}; }
    ;

usually: %empty { $$ = NULL; } | "usually" expr { $$ = $2; };

head
    : name                                  { $$ = HEAD(.name = $1); }
    | head remark                           { $$ = $1; note_remark(p, &$$->label, &$$->ref, $2); }
    | head "for" name                       { $$ = $1; set_name_once(p, &$$->owner, $3, "for"); }
    | head "(" ")"
    | head "(" fields ")"                   { $$ = $1; set_parameters(p, $$, $3); }
    ;

heads: head | head "," heads                { $$ = $1; $$->next_heading = $3; };
table_head: head | keyed_head;

keyed_head
    : head "on" expr                        { $$ = $1; $$->on = $3; }
    | head "across" name                    { $$ = $1; $$->across = $3; }
    | keyed_head "across" name              { $$ = $1; set_name_once(p, &$$->across, $3, "across"); }
    | keyed_head "for" name                 { $$ = $1; set_name_once(p, &$$->owner, $3, "for"); }
    | keyed_head remark                     { $$ = $1; note_remark(p, &$$->label, &$$->ref, $2); }
    ;

result_head
    : outcomes                              { $$ = HEAD(.name = $1.items[0], .values = $1); }
    | result_head remark                    { $$ = $1; note_remark(p, &$$->label, &$$->ref, $2); }
    | result_head "for" name                { $$ = $1; set_name_once(p, &$$->owner, $3, "for"); }
    | result_head "of" name                 { $$ = $1; set_name_once(p, &$$->of_check, $3, "of"); }
    ;

with: %empty { $$ = (ast_names){0}; } | "with" names { $$ = $2; };

name: NAME                                  { $$ = build_name(p, @1); };
names: name { START($$, $1); } | names "," name { $$ = $1; ADD($$, $3); };

outcome
    : name
    | "yes"                                 { $$ = build_name(p, @1); }
    | "no"                                  { $$ = build_name(p, @1); }
    | NUMBER                                { $$ = build_number_outcome(p, build_number(p, @1), 1, @$); }
    | "-" NUMBER                            { $$ = build_number_outcome(p, build_number(p, @2), -1, @$); }
    | TEXT                                  { $$ = build_text_outcome(p, @1); }
    ;

outcomes: outcome { START($$, $1); } | outcomes either outcome { $$ = $1; ADD($$, $3); };
either: "," | "or";

label: TEXT                                 { $$ = build_label(p, @1); };
maybe_label: %empty { $$ = (ast_label){0}; } | label;
ref: %empty { $$ = (ast_label){0}; } | "ref" label { $$ = $2; };

remark
    : label                                 { $$ = (note){NOTE_LABEL, $1}; }
    | "ref" label                           { $$ = (note){NOTE_REF, $2}; }
    ;

/* ---- Scales and dice ---- */

value_block: "{" "}" { $$ = (ast_rows){0}; } | "{" values "}" { $$ = $2; };
values: value_line | values NEWLINE value_line { $$ = $1; JOIN($$, $3); };

value_line
    : value                                 { START($$, $1); }
    | value_line "," value                  { $$ = $1; ADD($$, $3); }
    | error                                 { $$ = (ast_rows){0}; RECOVER; }
    ;

value: name maybe_label ref                 { $$ = ROW(@$, ROW_VALUE, .name = $1, .label = $2, .ref = $3); };

face_block: "{" "}" { $$ = (ast_rows){0}; } | "{" faces "}" { $$ = $2; };
faces: face_line | faces NEWLINE face_line  { $$ = $1; JOIN($$, $3); };

face_line
    : face                                  { START($$, $1); }
    | face_line "," face                    { $$ = $1; ADD($$, $3); }
    | error                                 { $$ = (ast_rows){0}; RECOVER; }
    ;

face
    : sum                                   { $$ = ROW(@$, ROW_FACE, .face = $1); }
    | sum "of" sum                          { $$ = ROW(@$, ROW_FACE, .amount = $1, .face = $3); }
    ;

/* ---- Fields and parameters ---- */

field_block: "{" "}" { $$ = (ast_rows){0}; } | "{" field_lines "}" { $$ = $2; };
field_lines: field_line | field_lines NEWLINE field_line { $$ = $1; JOIN($$, $3); };

field_line
    : fields                                { $$ = build_field_rows(p, $1); }
    | requirement                           { START($$, $1); }
    | error                                 { $$ = (ast_rows){0}; RECOVER; }
    ;

requirement: "require" expr label ref       { $$ = ROW(@$, ROW_REQUIRE, .condition = $2, .label = $3, .ref = $4); };

fields: field_group | fields "," field_group { $$ = $1; JOIN($$, $3); };

field_group
    : names ":" stored                      { $$ = build_fields(p, $1, $3, @$); }
    | INDEXED "(" fields ")" ":" stored     { set_index(p, $6, @1, $3); $6->where = @$; START($$, $6); }
    | name derived                          { $2->name = $1; $2->where = @$; START($$, $2); }
    | INDEXED "(" fields ")" derived        { set_index(p, $5, @1, $3); $5->where = @$; START($$, $5); }
    ;

stored: typed | defaulted;

typed
    : extent                                { $$ = build_field(p, &(ast_field){.type = $1}); }
    | "pile" "of" NAME                      { $$ = build_field(p, &(ast_field){.is_pile = true,
                                                        .type = EXPR(@3, AST_NAME, .name = build_name(p, @3))}); }
    | typed field_note                      { $$ = $1; note_field(p, $$, $2); }
    ;

defaulted
    : typed "=" expr                        { $$ = $1; $$->value = $3; }
    | defaulted field_note                  { $$ = $1; note_field(p, $$, $2); }
    ;

derived
    : "is" expr                             { $$ = build_field(p, &(ast_field){.value = $2}); }
    | derived derived_note                  { $$ = $1; note_field(p, $$, $2); }
    ;

derived_note: remark | "shown"              { $$ = (note){NOTE_SHOWN, {.where = @1}}; };

field_note
    : derived_note
    | "each" NAME                           { $$ = (note){NOTE_EACH, {.where = @2}}; }
    | "asked"                               { $$ = (note){NOTE_ASKED, {.where = @1}}; }
    ;

/* ---- Tables ---- */

table_block: "{" "}" { $$ = (ast_rows){0}; } | "{" table_rows "}" { $$ = $2; };
table_rows: table_row { START($$, $1); } | table_rows NEWLINE table_row { $$ = $1; ADD($$, $3); };

table_row
    : ROW cells ref                         { $$ = ROW(@$, ROW_CELLS, .cells = $2, .ref = $3); }
    | RULED_LINE                            { $$ = ROW(@$, ROW_CELLS); }
    | error                                 { $$ = NULL; RECOVER; }
    ;

cells
    : cell "|" cell                         { START($$, $1); ADD($$, $3); }
    | cells "|" cell                        { $$ = $1; ADD($$, $3); }
    ;

cell
    : %empty                                { $$ = EXPR(@$, AST_BLANK); }
    | key
    | keys                                  { $$ = EXPR(@$, AST_LIST, .items = $1); }
    | "natural" key                         { $$ = UNARY(@$, AST_NATURAL, $2); }
    | "natural" keys                        { $$ = UNARY(@$, AST_NATURAL, EXPR(@2, AST_LIST, .items = $2)); }
    ;

keys
    : key "," key                           { START($$, $1); ADD($$, $3); }
    | keys "," key                          { $$ = $1; ADD($$, $3); }
    ;

key
    : expr
    | sum through bound                     { $$ = BINARY(@$, AST_RANGE, $1, $3); }
    | sum ":" sum                           { $$ = BINARY(@$, AST_RATIO, $1, $3); }
    | sum ":" sum and_up                    { $$ = UNARY(@$, AST_AT_LEAST, BINARY(span_join(@1, @3), AST_RATIO, $1, $3)); }
    | sum ":" sum and_down                  { $$ = UNARY(@$, AST_AT_MOST, BINARY(span_join(@1, @3), AST_RATIO, $1, $3)); }
    | sum and_up                            { $$ = UNARY(@$, AST_AT_LEAST, $1); }
    | sum and_down                          { $$ = UNARY(@$, AST_AT_MOST, $1); }
    | ">=" sum                              { $$ = UNARY(@$, AST_AT_LEAST, $2); }
    | "<=" sum                              { $$ = UNARY(@$, AST_AT_MOST, $2); }
    | under sum                             { $$ = UNARY(@$, AST_UNDER, $2); }
    | over sum                              { $$ = UNARY(@$, AST_OVER, $2); }
    | over sum through bound                { $$ = BINARY(@$, AST_RANGE, UNARY(span_join(@1, @2), AST_OVER, $2), $4); }
    ;

bound: sum | under sum                      { $$ = UNARY(@$, AST_UNDER, $2); };

through: ".." | "to";
and_up: AND_UP | OR_BOUND OR_MORE;
and_down: AND_DOWN | OR_BOUND OR_LESS;
under: "under" | "<";
over: "over" | ">";

/* ---- Modifiers ---- */

modifier_block: "{" "}" { $$ = (ast_rows){0}; } | "{" modifiers "}" { $$ = $2; };

modifiers
    : modifier                              { START($$, $1); }
    | modifiers NEWLINE modifier            { $$ = $1; ADD($$, $3); }
    | error                                 { $$ = (ast_rows){0}; RECOVER; }
    ;

modifier
    : sum label per condition ref           { $$ = ROW(@$, ROW_MODIFIER, .amount = $1, .label = $2, .per = $3,
                                                       .condition = $4, .ref = $5); }
    | "first" "of" maybe_label ref modifier_block { $$ = ROW(@$, ROW_FIRST_OF, .label = $3, .ref = $4, .rows = $5); }
    ;

per: %empty { $$ = NULL; } | "per" expr { $$ = $2; };
condition: %empty { $$ = NULL; } | "if" expr { $$ = $2; };

/* ---- Triggers ---- */

trigger_block: "{" "}" { $$ = (ast_rows){0}; } | "{" triggers "}" { $$ = $2; };

triggers
    : trigger                               { START($$, $1); }
    | triggers NEWLINE trigger              { $$ = $1; ADD($$, $3); }
    | error                                 { $$ = (ast_rows){0}; RECOVER; }
    ;

trigger_start
    : label                                 { $$ = ROW(@$, ROW_WHEN, .label = $1); }
    | trigger_start trigger_note            { $$ = $1; note_trigger(p, $$, $2); }
    ;

cause
    : trigger_start "on" name               { $$ = $1; $$->kind = ROW_ON_EVENT; $$->name = $3; }
    | trigger_start "on" "subordinate" outcomes { $$ = $1; $$->kind = ROW_ON_SUBORDINATE; $$->names = $4; }
    ;

trigger
    : trigger_start "when" expr condition   { $$ = $1; $$->watched = $3; $$->condition = $4; $$->where = @$; }
    | cause condition                       { $$ = $1; $$->condition = $2; $$->where = @$; }
    | trigger trigger_note                  { $$ = $1; note_trigger(p, $$, $2); $$->where = @$; }
    ;

trigger_note
    : "once"                                { $$ = (note){NOTE_ONCE, {.where = @1}}; }
    | "once" "each" NAME                    { $$ = (note){NOTE_EACH, {.where = @3}}; }
    | "now"                                 { $$ = (note){NOTE_NOW, {.where = @1}}; }
    | "ref" label                           { $$ = (note){NOTE_REF, $2}; }
    ;

/* ---- Amendments ---- */

amend_block: "{" "}" { $$ = (ast_rows){0}; } | "{" amendments "}" { $$ = $2; };
amendments: amendment | amendments NEWLINE amendment { $$ = $1; JOIN($$, $3); };

amendment
    : fields                                { $$ = build_field_rows(p, $1); }
    | change                                { START($$, $1); }
    ;

change
    : table_row
    | modifier
    | trigger
    | requirement
    | "add" value                           { $$ = $2; place_value($$, (ast_name){0}, false, @$); }
    | "add" value "after" name              { $$ = $2; place_value($$, $4, false, @$); }
    | "add" value "before" name             { $$ = $2; place_value($$, $4, true, @$); }
    | "remove" label                        { $$ = ROW(@$, ROW_REMOVE, .label = $2); }
    | "remove" name                         { $$ = ROW(@$, ROW_REMOVE, .name = $2); }
    ;

/* ---- Statements ---- */

block: "{" "}" { $$ = (ast_statements){0}; } | "{" statements "}" { $$ = $2; };
statements: statement { START($$, $1); } | statements NEWLINE statement { $$ = $1; ADD($$, $3); };

statement
    : simple ref                            { $$ = $1; $$->ref = $2; }
    | if_statement
    | "for" name "in" extent filter block   { $$ = STATEMENT(@$, AST_FOR, .name = $2, .value = $4, .filter = $5,
                                                             .body = $6); }
    | "while" expr block                    { $$ = STATEMENT(@$, AST_WHILE, .value = $2, .body = $3); }
    | error                                 { $$ = NULL; RECOVER; }
    ;

if_statement
    : "if" expr block                       { $$ = STATEMENT(@$, AST_IF_STATEMENT, .value = $2, .body = $3); }
    | "if" expr block "else" block          { $$ = STATEMENT(@$, AST_IF_STATEMENT, .value = $2, .body = $3,
                                                             .otherwise = $5); }
    | "if" expr block "else" if_statement   { ast_statements rest;
                                              START(rest, $5);
                                              $$ = STATEMENT(@$, AST_IF_STATEMENT, .value = $2, .body = $3,
                                                             .otherwise = rest); }
    ;

simple
    : action
    | simple "with" "dice" exprs            { $$ = $1; set_list_once(p, &$$->dice, $4, @3); $$->where = @$; }
    | simple "with" "choices" exprs         { $$ = $1; set_list_once(p, &$$->choices, $4, @3); $$->where = @$; }
    ;

exprs: sum { START($$, $1); } | exprs "," sum { $$ = $1; ADD($$, $3); };

action
    : "let" name "=" expr                   { $$ = STATEMENT(@$, AST_LET, .name = $2, .value = $4); }
    | target "=" expr                       { $$ = STATEMENT(@$, AST_ASSIGN, .target = $1, .value = $3); }
    | target "=" expr "for" sum NAME        { read_turns(p, @6);
                                              $$ = STATEMENT(@$, AST_ASSIGN, .target = $1, .value = $3, .turns = $5); }
    | target "+=" expr                      { $$ = STATEMENT(@$, AST_INCREASE, .target = $1, .value = $3); }
    | target "-=" expr                      { $$ = STATEMENT(@$, AST_DECREASE, .target = $1, .value = $3); }
    | call                                  { $$ = STATEMENT(@$, AST_CREATE, .value = $1); }
    | "remove" sum                          { $$ = STATEMENT(@$, AST_REMOVE, .value = $2); }
    | "return"                              { $$ = STATEMENT(@$, AST_RETURN); }
    | "return" expr                         { $$ = STATEMENT(@$, AST_RETURN, .value = $2); }
    | "say" expr                            { $$ = STATEMENT(@$, AST_SAY, .value = $2); }
    | "refuse" expr                         { $$ = STATEMENT(@$, AST_REFUSE, .value = $2); }
    | "do" sum                              { $$ = STATEMENT(@$, AST_DO, .value = $2); }
    | "take" sum                            { $$ = STATEMENT(@$, AST_TAKE, .value = $2); }
    | "become" expr                         { $$ = STATEMENT(@$, AST_BECOME, .value = $2); }
    | "expect" expr                         { $$ = STATEMENT(@$, AST_EXPECT, .value = $2); }
    | "expect" "refused" action             { ast_statements body;
                                              START(body, $3);
                                              $$ = STATEMENT(@$, AST_EXPECT, .body = body); }
    | "cancel"                              { $$ = STATEMENT(@$, AST_CANCEL); }
    | "resolve"                             { $$ = STATEMENT(@$, AST_RESOLVE); }
    | "end" NAME                            { $$ = STATEMENT(@$, read_period(p, @2, "end") == AST_RESET_EACH_TURN
                                                                     ? AST_END_TURN : AST_END_BATTLE); }
    ;

target: named | call;

call
    : named "(" ")"                         { $$ = UNARY(@$, AST_CALL, $1); }
    | named "(" arguments ")"               { $$ = EXPR(@$, AST_CALL, .left = $1, .arguments = $3); }
    ;

named
    : name                                  { $$ = EXPR(@$, AST_NAME, .name = $1); }
    | target "." name                       { $$ = EXPR(@$, AST_MEMBER, .left = $1, .name = $3); }
    ;

/* ---- Expressions ---- */

/* Signs are ranked by precedence and not by a rule for each rank, which would reduce every plain value nine times. */
expr
    : sum
    | sum comparer sum                      { $$ = BINARY(@$, $2, $1, $3); }
    | sum "in" extent                       { $$ = BINARY(@$, AST_IN, $1, $3); }
    | sum "not" "in" extent                 { $$ = UNARY(@$, AST_NOT, BINARY(@$, AST_IN, $1, $4)); }
    | "not" expr                            { $$ = UNARY(@$, AST_NOT, $2); }
    | expr "and" expr                       { $$ = build_chain(p, $1, $3, true); }
    | expr "or" expr                        { $$ = build_chain(p, $1, $3, false); }
    ;

comparer
    : "="                                   { $$ = AST_EQUAL; }
    | "!="                                  { $$ = AST_NOT_EQUAL; }
    | "<"                                   { $$ = AST_LESS; }
    | "<="                                  { $$ = AST_LESS_OR_EQUAL; }
    | ">"                                   { $$ = AST_GREATER; }
    | ">="                                  { $$ = AST_GREATER_OR_EQUAL; }
    | "is"                                  { $$ = AST_IS; }
    | "is" "not"                            { $$ = AST_IS_NOT; }
    ;

extent: sum | sum through sum               { $$ = BINARY(@$, AST_RANGE, $1, $3); };

sum
    : sum "+" sum                           { $$ = BINARY(@$, AST_ADD, $1, $3); }
    | sum "-" sum                           { $$ = BINARY(@$, AST_SUBTRACT, $1, $3); }
    | sum "*" sum                           { $$ = BINARY(@$, AST_MULTIPLY, $1, $3); }
    | sum "/" sum                           { $$ = BINARY(@$, AST_DIVIDE, $1, $3); }
    | "+" sum %prec SIGN                    { $$ = UNARY(@$, AST_PLUS, $2); }
    | "-" sum %prec SIGN                    { $$ = UNARY(@$, AST_NEGATE, $2); }
    | callee
    | callee "(" ")"                        { $$ = UNARY(@$, AST_CALL, $1); }
    | callee "(" arguments ")"              { $$ = EXPR(@$, AST_CALL, .left = $1, .arguments = $3); }
    | NUMBER                                { $$ = build_number(p, @1); }
    | FRACTION                              { $$ = build_fraction(p, @1); }
    | "yes"                                 { $$ = EXPR(@$, AST_FLAG, .number = 1); }
    | "no"                                  { $$ = EXPR(@$, AST_FLAG, .number = 0); }
    | "because" label                       { $$ = EXPR(@$, AST_BECAUSE, .text = $2.text); }
    | dice                                  { $$ = finish_dice(p, $1, @1); }
    | text
    | group
    | "(" parts ")"                         { $$ = EXPR(@$, AST_PARTS, .arguments = $2); }
    | conditional
    ;

parts: part { START($$, $1); } | parts "," part { $$ = $1; ADD($$, $3); };
part: NAME ":" expr                         { $$ = (ast_argument){EXPR(@1, AST_NAME, .name = build_name(p, @1)), NULL, $3}; };

callee
    : NAME                                  { $$ = EXPR(@$, AST_NAME, .name = build_name(p, @1)); }
    | sum "." NAME                          { $$ = EXPR(@$, AST_MEMBER, .left = $1, .name = build_name(p, @3)); }
    ;

arguments: argument { START($$, $1); } | arguments "," argument { $$ = $1; ADD($$, $3); };

argument
    : expr filter                           { $$ = (ast_argument){$1, $2, NULL}; }
    | expr filter ":" expr                  { $$ = (ast_argument){$1, $2, $4}; }
    ;

filter: %empty { $$ = NULL; } | "where" expr { $$ = $2; };

group: "(" expr ")"                         { $$ = $2; $$->bracketed = true; $$->where = @$; };

conditional
    : "if" expr branch "else" branch        { $$ = EXPR(@$, AST_IF, .condition = $2, .left = $3, .right = $5); }
    | "if" expr branch "else" conditional   { $$ = EXPR(@$, AST_IF, .condition = $2, .left = $3, .right = $5); }
    ;

branch: OPEN_BRANCH expr CLOSE_BRANCH       { $$ = $2; };

text
    : TEXT                                  { $$ = EXPR(@$, AST_TEXT, .text = build_label(p, @1).text); }
    | pieces TEXT_LAST                      { add_words(p, &$1, @2); $$ = EXPR(@$, AST_TEMPLATE, .items = $1); }
    ;

pieces
    : TEXT_FIRST expr                       { $$ = (ast_exprs){0}; add_words(p, &$$, @1); ADD($$, $2); }
    | pieces TEXT_MIDDLE expr               { $$ = $1; add_words(p, &$$, @2); ADD($$, $3); }
    ;

dice
    : die
    | NUMBER die                            { $$ = $2; $$->dice->count = build_number(p, @1); }
    | group die                             { $$ = $2; $$->dice->count = $1; }
    | dice "!"                              { $$ = $1; explode_dice(p, $$->dice, @2); }
    | dice KEEP_SOME                        { $$ = $1; keep_dice(p, $$->dice, @2, NULL); }
    | dice KEEP                             { $$ = $1; keep_dice(p, $$->dice, @2, NULL); }
    | dice KEEP group                       { $$ = $1; keep_dice(p, $$->dice, @2, $3); }
    ;

die
    : FACES                                 { $$ = build_die(p, @$, NULL); }
    | D group                               { $$ = build_die(p, @$, $2); }
    ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, parser *p) {
    yysymbol_kind_t kinds[YYNTOKENS];
    bool expected[YYNTOKENS] = {false};
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++) {
        expected[kinds[i]] = true;
    }
    report_mistake(p, expected);
    return 0;
}
