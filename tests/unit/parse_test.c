/* The shape of the tree, shown in brackets, for all that could be read in two ways. */
#include "lang/base/buffer.h"
#include "lang/base/limits.h"
#include "lang/syntax/parse.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    arena memory;
    interner names;
    problems found;
    buffer shown;
} bench;

static parse_setting setting_of(bench *b) {
    return (parse_setting){.memory = &b->memory, .names = &b->names, .found = &b->found};
}

static void bench_free(bench *b) {
    arena_free(&b->memory);
    intern_free(&b->names);
    problems_free(&b->found);
    buffer_free(&b->shown);
}

static void show(buffer *out, const ast_expr *node);

static void show_after(buffer *out, const char *lead, const ast_expr *node) {
    if (node) {
        buffer_put(out, lead);
        show(out, node);
    }
}

static void show_parts(buffer *out, const ast_expr *node) {
    show_after(out, " ", node->kind == AST_IF ? node->condition : NULL);
    show_after(out, " ", node->left);
    show_after(out, " ", node->right);
    bool has_items = node->kind == AST_CHAIN || node->kind == AST_LIST || node->kind == AST_TEMPLATE;
    for (size_t i = 0; has_items && i < node->items.count; i++) {
        show_after(out, node->items.items[i]->after_and ? " &" : " ", node->items.items[i]);
    }
    for (size_t i = 0; (node->kind == AST_CALL || node->kind == AST_PARTS) && i < node->arguments.count; i++) {
        show_after(out, " ", node->arguments.items[i].value);
        show_after(out, " where ", node->arguments.items[i].filter);
        show_after(out, ":", node->arguments.items[i].body);
    }
    if (node->kind == AST_DICE) {
        show_after(out, " ", node->dice->count);
        show_after(out, node->dice->tens_and_units ? " digits" : " d", node->dice->faces);
        show_after(out, node->dice->keep == KEEP_HIGHEST ? " high" : " low", node->dice->kept);
        buffer_put(out, node->dice->drops ? " dropped" : "");
        buffer_put(out, node->dice->explodes ? " !" : "");
        buffer_put(out, (const char *[]){"", " fudge", " average"}[node->dice->marking]);
    }
}

static void show(buffer *out, const ast_expr *node) {
    static const char *const words[] = {[AST_TEMPLATE] = "text", [AST_CALL] = "call",
                                        [AST_PARTS] = "parts",   [AST_DICE] = "dice",
                                        [AST_IF] = "if",         [AST_PLUS] = "+",
                                        [AST_NEGATE] = "-",      [AST_NOT] = "not",
                                        [AST_ADD] = "+",         [AST_SUBTRACT] = "-",
                                        [AST_MULTIPLY] = "*",    [AST_DIVIDE] = "/",
                                        [AST_EQUAL] = "=",       [AST_NOT_EQUAL] = "!=",
                                        [AST_LESS] = "<",        [AST_LESS_OR_EQUAL] = "<=",
                                        [AST_GREATER] = ">",     [AST_GREATER_OR_EQUAL] = ">=",
                                        [AST_IS] = "is",         [AST_IS_NOT] = "isnt",
                                        [AST_IN] = "in",         [AST_RANGE] = "..",
                                        [AST_CHAIN] = "chain",   [AST_AT_LEAST] = "least",
                                        [AST_AT_MOST] = "most",  [AST_UNDER] = "under",
                                        [AST_OVER] = "over",     [AST_RATIO] = "ratio",
                                        [AST_LIST] = "list",     [AST_NATURAL] = "natural",
                                        [AST_BLANK] = "blank"};
    if (node->kind == AST_NUMBER || node->kind == AST_FLAG) {
        buffer_format(out, "%" PRId64, node->number);
    } else if (node->kind == AST_FRACTION) {
        buffer_format(out, "%" PRId64 "/%" PRId64, node->number, node->denominator);
    } else if (node->kind == AST_TEXT || node->kind == AST_BECAUSE) {
        buffer_format(out, node->kind == AST_TEXT ? "'%s'" : "because'%s'", node->text);
    } else if (node->kind == AST_NAME || node->kind == AST_MEMBER) {
        show_after(out, "", node->left);
        buffer_format(out, "%s%s", node->left ? "." : "", node->name.text);
    } else {
        buffer_format(out, "(%s", words[node->kind]);
        show_parts(out, node);
        buffer_put(out, ")");
    }
}

static void compare(bench *b, const char *text, const char *expected) {
    bool same = !strcmp(buffer_text(&b->shown), expected);
    if (!same) {
        printf("\n%s\n  gave %s\n  not  %s\n", text, buffer_text(&b->shown), expected);
    }
    CU_ASSERT(same);
    bench_free(b);
}

static void expression_is(const char *text, const char *expected) {
    bench b = {0};
    ast_expr *parsed;
    if (parse_expression(setting_of(&b), "test", text, strlen(text), 0, &parsed) == STATUS_DONE) {
        show(&b.shown, parsed);
    }
    compare(&b, text, expected);
}

static const ast_file *parsed_file(bench *b, const char *text) {
    ast_file *file;
    REQUIRE(parse_file(setting_of(b), "test", text, strlen(text), 0, &file) == STATUS_DONE);
    return file;
}

static void table_is(const char *rows, const char *expected) {
    bench b = {0};
    const ast_rows *parsed =
        &parsed_file(&b, arena_format(&b.memory, "table t {\n%s\n}", rows))->declarations.items[0]->rows;
    for (size_t i = 0; i < parsed->count; i++) {
        for (size_t column = 0; column < parsed->items[i]->cells.count; column++) {
            show_after(&b.shown, column ? "|" : i ? "; " : "", parsed->items[i]->cells.items[column]);
        }
        buffer_put(&b.shown, parsed->items[i]->above_line ? " heading" : "");
    }
    compare(&b, rows, expected);
}

static void signs_bind_as_in_arithmetic(void) {
    expression_is("1 + 2 * -3 - 4 / 5", "(- (+ 1 (* 2 (- 3))) (/ 4 5))");
    expression_is("-r.total * 2", "(* (- r.total) 2)");
    expression_is("a + 1 in 2..n - 1", "(in (+ a 1) (.. 2 (- n 1)))");
    expression_is("x not in 1 to 3", "(not (in x (.. 1 3)))");
    expression_is("if a { 1 } else if b { 2 } else { 3 } + 4", "(+ (if a 1 (if b 2 3)) 4)");
}

static void and_and_or_stay_flat(void) {
    expression_is("not x is a or b and c", "(chain (not (is x a)) b &c)");
    expression_is("(a or b) and x is not c", "(chain (chain a b) &(isnt x c))");
    expression_is("yes or because \"Hit\" or because", "(chain 1 because'Hit' because)");
}

static void arguments_have_one_shape(void) {
    expression_is("sum(d in 3d6 where d > 1: d, shift: -1,)",
                  "(call sum (in d (dice 3 d6)) where (> d 1):d shift:(- 1))");
    expression_is("Squad().morale(2).needs", "(call (call Squad).morale 2).needs");
}

static void dice_are_read_as_players_type_them(void) {
    expression_is("4D6KH3", "(dice 4 d6 high3)");
    expression_is("2d20kl + d%", "(+ (dice 2 d20 low1) (dice d100))");
    expression_is("(n)d(s)!kh(k)", "(dice n ds highk !)");
    expression_is("d66 + d(66)", "(+ (dice digits66) (dice d66))");
    expression_is("d6!=3", "(!= (dice d6) 3)");
    expression_is("d6!>=d6_bonus", "(>= (dice d6 !) d6_bonus)");
    expression_is("3d6.highest + kh3", "(+ (dice 3 d6).highest kh3)");
}

static void other_spellings_of_dice_need_a_count(void) {
    expression_is("4d6dl1 + 4D6DH1", "(+ (dice 4 d6 high3) (dice 4 d6 low3))");
    expression_is("4d6k3 + 2d6dl5", "(+ (dice 4 d6 high3) (dice 2 d6 high0))");
    expression_is("(n)d6dl1 + 4d6!dh(n)", "(+ (dice n d6 high1 dropped) (dice 4 d6 lown dropped !))");
    expression_is("4dF + 2dAvkh1", "(+ (dice 4 d0 fudge) (dice 2 d0 high1 average))");
    expression_is("2W6 + (n)w20kl1", "(+ (dice 2 d6) (dice n d20 low1))");
    expression_is("f(df, dav, w6, d6dl1, d6k3, k3)", "(call f df dav w6 d6dl1 d6k3 k3)");
}

static void parts_are_named(void) {
    expression_is("(hits: 1 + 2,\npins: (a: b),).pins", "(parts hits:(+ 1 2) pins:(parts a:b)).pins");
    table_is("1:2 | (a: 1)", "(ratio 1 2)|(parts a:1)");
}

static void pasted_characters_are_understood(void) {
    expression_is("2\xC2\xA0× 1½ − ¾ ≥ 12.5 % ÷ 1.25", "(>= (- (* 2 3/2) 3/4) (/ 125/1000 125/100))");
    expression_is("“Jäger” ≠ „士気“", "(!= 'Jäger' '士気')");
    expression_is("\"He said “run”\" = \"mixed”", "(= 'He said “run”' 'mixed')");
}

static void text_holds_values_and_escapes(void) {
    expression_is("\"{name} runs {2d6}\\\" \\{far} \\\\ a\\b\"", "(text name ' runs ' (dice 2 d6) '\" {far} \\ a\\b')");
    expression_is("\"a{if b { \"c{d}\" } else { \"#\" }}\"", "(text 'a' (if b (text 'c' d) '#'))");
}

static void keys_share_the_grammar_of_answers(void) {
    table_is("4- | 5-6 | 9+\n4 or less | -3 to -1 | 9 or more",
             "(most 4)|(- 5 6)|(least 9); (most 4)|(.. (- 3) (- 1))|(least 9)");
    table_is("under 25% | 25% to under 50% | over 1 to 2", "(under 25/100)|(.. 25/100 (under 50/100))|(.. (over 1) 2)");
    table_is("≤4 | >5 | 3:2 | 2 or higher | a or higher", "(most 4)|(over 5)|(ratio 3 2)|(least 2)|(chain a higher)");
    table_is("natural 2, 11+ | under -1 | under - 1 | over",
             "(natural (list 2 (least 11)))|(under (- 1))|(- under 1)|over");
}

static void bars_and_lines_are_for_the_eye(void) {
    table_is("| a | b |\n|:-:|---|\n| 1 | 2 |\n+---+---+", "a|b heading; 1|2");
    table_is("  | 1 | 2\na | 3 | 4", "(blank)|1|2; a|3|4");
    table_is("| 1 | 2\n| 3 | 4", "1|2; 3|4");
    table_is("| 1 | 2 |\n3 | 4", "1|2; 3|4");
}

static void keywords_serve_as_names(void) {
    static const char *const words[] = {"result", "check",   "table", "die",   "count", "first",   "none",    "flag",
                                        "d",      "end",     "turn",  "take",  "say",   "on",      "of",      "per",
                                        "ref",    "each",    "once",  "now",   "when",  "where",   "with",    "do",
                                        "add",    "over",    "dice",  "use",   "after", "asked",   "refused", "because",
                                        "choice", "choices", "pile",  "shown", "among", "usually", "require", "remove"};
    static const char shape[] = "scale @ { @ }\nunit @ with @ { @: @ = @ each turn }\n"
                                "check @ for @ (@: flag) {\nlet @ = @\n@ += @.@\nif @ { return @ }\nexpect @\n}\n"
                                "chart @ on @ across @ {\n@ | @\n}\nmodifiers @ {\n+1 \"x\" per @ if @\n}\n"
                                "triggers @ {\n\"x\" on @ if @ now\n}\nresult @ of @ { say @ }\namend @ {\n@: flag\n}";
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        bench b = {0};
        for (const char *at = shape; *at; at++) {
            buffer_add(&b.shown, *at == '@' ? words[i] : at, *at == '@' ? strlen(words[i]) : 1);
        }
        CU_ASSERT_EQUAL(parsed_file(&b, buffer_text(&b.shown))->declarations.count, 8);
        bench_free(&b);
    }
}

static void names_keep_their_spelling_and_share_an_id(void) {
    bench b = {0};
    const ast_file *file = parsed_file(&b, "SCALE S { Jäger, JÄGER, jager } # note\r\nuse a, \"b c\"");
    ast_row **values = file->declarations.items[0]->rows.items;
    CU_ASSERT_STRING_EQUAL(values[1]->name.text, "JÄGER");
    CU_ASSERT_EQUAL(values[0]->name.id, values[1]->name.id);
    CU_ASSERT_NOT_EQUAL(values[0]->name.id, values[2]->name.id);
    CU_ASSERT_EQUAL(span_place(values[2]->where).column, 25);
    CU_ASSERT_STRING_EQUAL(file->declarations.items[2]->name.text, "b c");
    bench_free(&b);
}

static void an_amendment_holds_rows_of_every_kind(void) {
    static const row_kind kinds[] = {ROW_CELLS, ROW_MODIFIER, ROW_FIRST_OF, ROW_ON_SUBORDINATE, ROW_FIELD,
                                     ROW_FIELD, ROW_FIELD,    ROW_ADD,      ROW_REMOVE};
    bench b = {0};
    const ast_rows *rows = &parsed_file(&b, "amend x with y {\na, b | c\n-1 \"m\" if a\nfirst of { +1 \"n\" }\n"
                                            "\"t\" once on subordinate a or b now\na, b: flag\nc is a\n"
                                            "add v \"V\" before w\nremove \"m\"\n}")
                                ->declarations.items[0]
                                ->rows;
    REQUIRE(rows->count == COUNT_OF(kinds));
    for (size_t i = 0; i < rows->count; i++) {
        CU_ASSERT_EQUAL(rows->items[i]->kind, kinds[i]);
    }
    CU_ASSERT(rows->items[3]->once && rows->items[3]->now && rows->items[3]->names.count == 2);
    CU_ASSERT(rows->items[7]->goes_before);
    bench_free(&b);
}

static void a_field_by_scale_is_told_from_a_modifier(void) {
    static const row_kind kinds[] = {ROW_FIELD,    ROW_FIELD,    ROW_MODIFIER, ROW_REQUIRE, ROW_REQUIRE,
                                     ROW_MODIFIER, ROW_MODIFIER, ROW_FIELD,    ROW_FIELD};
    bench b = {0};
    const ast_rows *rows = &parsed_file(&b, "amend x {\na(s: S): 0..9 = f(s) shown\nb(s: S) is a(s) = 0\n"
                                            "a(shift: 1) \"m\"\nrequire a < 3 \"r\"\nrequire (a + 1) is 3 \"s\"\n"
                                            "require(2) \"n\"\nrequire \"o\"\nrequire is 3\np: pile of P = none\n}")
                                ->declarations.items[0]
                                ->rows;
    REQUIRE(rows->count == COUNT_OF(kinds));
    for (size_t i = 0; i < rows->count; i++) {
        CU_ASSERT_EQUAL(rows->items[i]->kind, kinds[i]);
    }
    CU_ASSERT(rows->items[0]->field->shown && rows->items[0]->field->index && rows->items[1]->field->index);
    CU_ASSERT_STRING_EQUAL(rows->items[1]->field->name.text, "b");
    CU_ASSERT(rows->items[8]->field->is_pile);
    bench_free(&b);
}

static void a_choice_runs_over_several_lines(void) {
    bench b = {0};
    const ast_file *file = parsed_file(&b, "choice a \"Whom?\" for U\n among t in U where t.x\n usually first(t in U)\n"
                                           "replace choice b among 0..n usually 1\nchoice c");
    REQUIRE(file->declarations.count == 3);
    for (size_t i = 0; i < file->declarations.count; i++) {
        const ast_declaration *choice = file->declarations.items[i];
        show_after(&b.shown, "; ", choice->among.value);
        show_after(&b.shown, " where ", choice->among.filter);
        show_after(&b.shown, " usually ", choice->usually);
    }
    compare(&b, "choices", "; (in t U) where t.x usually (call first (in t U)); (.. 0 n) usually 1");
}

static void statements_take_timers_and_answers(void) {
    bench b = {0};
    const ast_file *file = parsed_file(&b, "example \"x\" {\nu.a(head) = yes for d3 turns\nremove first(u in U)\n"
                                           "resolve with choices yes, evade with dice 1\n}");
    ast_statement **body = file->declarations.items[0]->body.items;
    CU_ASSERT(body[0]->target->kind == AST_CALL && body[0]->turns->kind == AST_DICE);
    CU_ASSERT_EQUAL(body[1]->kind, AST_REMOVE);
    CU_ASSERT(body[2]->choices.count == 2 && body[2]->dice.count == 1);
    bench_free(&b);
}

static void a_line_runs_on_only_when_it_must(void) {
    bench b = {0};
    const ast_file *file =
        parsed_file(&b, "check a\n{\nlet x = 1 + # why\n\n2\nif x > min(1\n, 2)\nand yes\n{ x = 1 }\n"
                        "else\n{ return }\nresolve with dice 1,\n2\n}");
    const ast_statements *body = &file->declarations.items[0]->body;
    REQUIRE(body->count == 3);
    CU_ASSERT_EQUAL(body->items[1]->otherwise.count, 1);
    CU_ASSERT_EQUAL(body->items[2]->dice.count, 2);
    CU_ASSERT_EQUAL(parsed_file(&b, "")->declarations.count, 0);
    bench_free(&b);
}

static void examples_can_be_left_unread(void) {
    static const char text[] = "check a = 1\nexample \"x\" {\n  ???\n}\nexample \"y\" { resolve }\ncheck b = 2";
    bench b = {0};
    parse_setting setting = setting_of(&b);
    setting.skip_examples = true;
    ast_file *file;
    REQUIRE(parse_file(setting, "test", text, strlen(text), 0, &file) == STATUS_DONE);
    CU_ASSERT_EQUAL(file->declarations.count, 3);
    CU_ASSERT_STRING_EQUAL(file->source->text, text);
    bench_free(&b);
}

/* Gives the number of errors in `lead`, then `open` so many times, `middle`, `close` as often, and `tail`. */
static size_t errors_when_nested(const char *const parts[5], int times) {
    bench b = {0};
    for (int part = 0; part < 5; part++) {
        for (int i = 0; i < (part % 2 ? times : 1); i++) {
            buffer_put(&b.shown, parts[part]);
        }
    }
    ast_file *file;
    status result = parse_file(setting_of(&b), "test", b.shown.bytes, b.shown.length, 0, &file);
    size_t errors = b.found.errors;
    CU_ASSERT_EQUAL(result, errors ? STATUS_FAULT : STATUS_DONE);
    CU_ASSERT(!errors || !strcmp(b.found.found.items[0].message, "this is nested too deeply"));
    bench_free(&b);
    return errors;
}

static void every_way_of_nesting_has_a_limit(void) {
    static const char *const ways[][5] = {
        {"check a = ", "(", "1", ")", ""},
        {"check a = ", "1 +\n", "1", "", ""},
        {"check a = ", "not ", "yes", "", ""},
        {"check a = a", ".b", "", "", ""},
        {"check a = ", "\"{", "1", "}\"", ""},
        {"check a {\n", "if yes {\n", "", "}\n", "}"},
        {"check a {\n", "cancel\nfor b in c where d {\n", "", "}\n", "}"},
        {"check a = ", "f(1, b where c: ", "1", ")", ""},
        {"check a {\n", "if yes { }\nelse ", "{ }", "", "}"},
        {"modifiers a {\n", "first of {\n", "", "}\n", "}"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        CU_ASSERT_EQUAL(errors_when_nested(ways[i], MOST_NESTING - 2), 0);
        CU_ASSERT_EQUAL(errors_when_nested(ways[i], MOST_NESTING + 1), 1);
        CU_ASSERT_EQUAL(errors_when_nested(ways[i], 50000), 1);
    }
    CU_ASSERT_EQUAL(errors_when_nested((const char *const[]){"check a = ", "yes or ", "no", "", ""}, 50000), 0);
}

SUITE(TEST(signs_bind_as_in_arithmetic), TEST(and_and_or_stay_flat), TEST(arguments_have_one_shape),
      TEST(dice_are_read_as_players_type_them), TEST(pasted_characters_are_understood),
      TEST(text_holds_values_and_escapes), TEST(keys_share_the_grammar_of_answers),
      TEST(bars_and_lines_are_for_the_eye), TEST(keywords_serve_as_names),
      TEST(names_keep_their_spelling_and_share_an_id), TEST(an_amendment_holds_rows_of_every_kind),
      TEST(other_spellings_of_dice_need_a_count), TEST(parts_are_named), TEST(a_field_by_scale_is_told_from_a_modifier),
      TEST(a_choice_runs_over_several_lines), TEST(statements_take_timers_and_answers),
      TEST(a_line_runs_on_only_when_it_must), TEST(examples_can_be_left_unread), TEST(every_way_of_nesting_has_a_limit))
