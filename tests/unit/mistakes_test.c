/* Each mistake of syntax earns one message, at its place, in words that say what is wrong. */
#include "lang/base/buffer.h"
#include "lang/syntax/parse.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

/* A `^` in `marked` stands before each place where an error is due, and `words` are in what those errors say. */
static void says(const char *marked, const char *words) {
    arena memory = {0};
    interner names = {0};
    problems found = {0};
    buffer text = {0};
    buffer due = {0};
    buffer places = {0};
    buffer said = {0};
    int line = 1;
    int column = 1;
    for (const char *at = marked; *at; at++) {
        if (*at == '^') {
            buffer_format(&due, "%d:%d ", line, column);
            continue;
        }
        buffer_add(&text, at, 1);
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    ast_file *file;
    parse_setting setting = {.memory = &memory, .names = &names, .found = &found};
    CU_ASSERT_EQUAL(parse_file(setting, "test", text.bytes, text.length, 0, &file), STATUS_FAULT);
    for (size_t i = 0; i < found.found.count; i++) {
        const problem *one = &found.found.items[i];
        buffer_format(&places, "%d:%d ", one->line, one->column);
        buffer_format(&said, "%s %s %s\n", one->message, one->detail ? one->detail : "",
                      one->advice ? one->advice : "");
    }
    bool right = !strcmp(buffer_text(&due), buffer_text(&places)) && strstr(buffer_text(&said), words);
    if (!right) {
        printf("\n%s\n  gave %s%s", marked, buffer_text(&places), buffer_text(&said));
    }
    CU_ASSERT(right);
    buffer_free(&text);
    buffer_free(&due);
    buffer_free(&places);
    buffer_free(&said);
    problems_free(&found);
    intern_free(&names);
    arena_free(&memory);
}

static void signs_from_other_languages_are_translated(void) {
    says("check a = x ^== 3", "write one \"=\"");
    says("check a = x ^&& y", "write \"and\"");
    says("check a = ^!x", "write \"not\"");
    says("check a = 1^;", "a line of its own");
    says("^// note\ncheck a = 1", "begin a comment with \"#\"");
    says("check a = ^'x'", "double quotes");
    says("check a = ^7 % 2", "remainder(a, b)");
    says("check é = 1 ^€ 2", "\"€\" has no meaning");
    says("check a = 1 ^\x01", "invisible character here (U+0001)");
    says("check a^🎲 = 1", "U+1F3B2");
}

static void an_unclosed_bracket_is_shown_where_it_opens(void) {
    says("chart a on d6 ^{\n  1 | 2", "begins on line 1");
    says("check a {\n  if b ^{\n    return 1\n  return 2\n}\ncheck c = 1", "begins on line 2");
    says("unit A ^{\n  b: flag\n\nunit C {\n  d: flag\n}", "never closed");
    says("check a {\n  let b = min^(1, 2\n  return b\n}", "\"(\" is never closed");
    says("check a = ^(1 + 2\ncheck b = 1", "\"(\" is never closed");
    says("^) check a = 1", "closes nothing");
    says("check a = 1^)", "closes nothing");
    says("check a = 1\n^}", "closes nothing");
    says("chart a on ^d6\n  1 | 2\n  2 | 3\n}", "a \"{\" is missing after \"d6\"");
    says("check a {\n  ^check b = 1\n}", "cannot be inside another block");
}

static void an_unclosed_text_spoils_only_its_line(void) {
    says("event a { say ^\"Run }\nevent b { }", "no closing quote");
    says("example ^\"Title {\n  resolve\n}", "no closing quote");
    says("check a = ^\"", "no closing quote");
    says("check a = ^\"{b\"", "\"{\" or a quote that is never closed");
    says("check a = ^\"{b + 1", "never closed");
    says("check a = \"Move 6^\" back\"", "\"Move 6\\\" back\"");
    says("check a = \"Move {d6}^\" back\"", "inch mark");
    says("check a = \"{^}\"", "nothing between");
    says("ruleset ^\"{a}\"", "a label cannot work anything out");
}

static void statements_are_put_right(void) {
    says("check a {\n  if b ^then return 1\n}", "there is no \"then\"");
    says("check a {\n  if b { } ^elif c { }\n}", "else if");
    says("check a {\n  b = 1\n  ^else { }\n}", "has no \"if\"");
    says("check a {\n  if b { } ^else return 1\n}", "missing after \"else\"");
    says("check a {\n  ^retrun 1\n}", "write \"return\"");
    says("check a {\n  ^2d6\n}", "begin with \"return\"");
    says("check a {\n  let b^: number = 1\n}", "takes its type");
    says("check a {\n  b = 1\n  ^+ 2\n}", "end of the line above");
    says("check a {\n  let ^to = 1\n}", "cannot be a name");
    says("check a {\n  end ^day\n}", "\"end turn\"");
    says("check a {\n  do ^3\n}", "the name of an event");
    says("check a {\n  for i ^= 1 to 6 { }\n}", "for i in 1..6");
}

static void expressions_are_put_right(void) {
    says("check a = 1 < b ^< 3", "two comparisons");
    says("check a = b ^is > 3", "remove \"is\"");
    says("check a = b is 2^..4", "x in 2..4");
    says("check a = if b { 1 ^}", "needs an \"else\"");
    says("check a = b ^d6", "(attacks)d6");
    says("check a = ^4d6z3", "4d6kh3");
    says("check a = d6 in ^[1, 2, 3]", "d6 is 1 or 3 or 5");
    says("check a = d6 in ^(1, 2, 3)", "no lists in brackets");
    says("check a = ^[1 + 2] * 3", "use ( ) to group");
    says("check a = 2 ^d 6", "without spaces");
    says("check a = 4d6 ^drop lowest", "4d6dl1");
    says("check a = 4dF^!", "numbered from 1");
    says("check a = 3 ^x 2", "does not multiply");
    says("check a = d6!^!", "already explode");
    says("check a = 1 ^+\ncheck b = 1", "a value is missing after \"+\"");
    says("check a = ^9000000000000000001", "too many digits");
}

static void rows_and_fields_are_put_right(void) {
    says("chart a on d6 {\n  1-6 ^flees\n}", "no \"|\"");
    says("chart a on d6 {\n  ^6\n}", "no \"|\"");
    says("chart a on d6 {\n  ^1-6 |\n}", "both a key and an answer");
    says("chart a on d6 {\n  1-6 | ^falls back\n}", "in quotes");
    says("chart a on d6 {\n  1-6 | ^1KIA\n}", "in quotes");
    says("chart a on d6 {\n  ^else | 1\n}", "otherwise");
    says("scale A { half ^move }", "half_move");
    says("scale A { ^D2 }", "is a die");
    says("scale A { ^1KIA }", "cannot begin with a digit");
    says("unit A { ^lost = 0 }", "needs a type");
    says("unit A { lost: ^1-6 }", "lost: 1..6 }");
    says("unit A { lost: ^0 }", "number = 0");
    says("unit A { b: flag \"B\" ^\"C\" }", "already has the label");
    says("unit A { b: flag each turn each ^battle }", "already says");
    says("modifiers a {\n  +1 ^if b\n}", "a label in quotes is missing");
    says("triggers a {\n  \"B\" ^if b\n}", "\"when\" or \"on\"");
}

static void headers_are_held_to_their_kind(void) {
    says("^chrat a on d6 {\n  1 | 2\n}", "write \"chart\"");
    says("^Morale is rolled on 2d6.", "does not begin a declaration");
    says("chart ^a { 1 | 2 }", "does not say what is rolled");
    says("table a on ^d6 { 1 | 2 }", "write \"chart a\"");
    says("unit A for ^B { }", "unit A with B");
    says("after a(^b: flag) { }", "cannot have parameters");
    says("check a for B for ^C = 1", "only one \"for\"");
    says("check a(^b is 1) = 1", "needs a type");
    says("check a(b: flag)(^c: flag) = 1", "second list");
}

static void every_declaration_shows_its_form(void) {
    static const char *const words[] = {"ruleset", "source", "use",     "scale",    "die",       "game",    "option",
                                        "unit",    "table",  "chart",   "check",    "modifiers", "event",   "triggers",
                                        "after",   "result", "example", "scenario", "amend",     "replace", "choice"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        arena memory = {0};
        says(arena_format(&memory, "%s ^3", words[i]), arena_format(&memory, ": %s ", words[i]));
        arena_free(&memory);
    }
}

static void the_grammar_stops_before_it_judges_half_a_thing(void) {
    says("unit A { stands: 0^:99 }", "\":\" cannot come after \"0\"");
    says("event a(lost: 0 ^99) { }", "a comma or a \")\" is missing before \"99\"");
    says("check a {\n  return ^or b\n}", "a value is missing before \"or\"");
    says("chart a on d6 {\n  1-6 | ^.b\n}", "a value is missing before \".\"");
    says("check a = if b { c ^else { d } }", "a \"}\" is missing before \"else\"");
}

/* If the scanner went to the end of the line for each piece, these would take hours. */
static void a_long_line_is_scanned_once(void) {
    static const char *const lines[][3] = {
        {"check a = ^\"{", "#", "never closed"},
        {"check a = ^", "\\\"”", "with a plain \""},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        buffer line = {0};
        buffer_put(&line, lines[i][0]);
        for (int piece = 0; piece < 1000000; piece++) {
            buffer_put(&line, lines[i][1]);
        }
        says(buffer_text(&line), lines[i][2]);
        buffer_free(&line);
    }
}

static void english_is_turned_into_signs(void) {
    says("check a = b is ^greater than 3", "lost > 3");
    says("check a = b ^Less than 3", "words \"Less than\"");
    says("check a = b is ^at least 3", "lost >= 3");
    says("check a {\n  if b ^at most 3 { return 1 }\n}", "lost <= 3");
    says("check a = b is ^between 2 and 4", "in 2..4");
    says("check a = 50% ^of b", "50% * figures");
    says("check a = b / 2 ^rounded up", "round_up");
    says("check a = 2d6 ^reroll 1s", "use rerolls");
    says("check a = ^roll 2d6", "the dice alone");
    says("check a {\n  ^roll d6\n}", "let score = 2d6");
    says("check a = d6 ^3+", "d6 >= 3");
    says("check a = count(d in 3d6 where d is ^4+)", "d6 >= 4");
    says("check a = count(d in 3d6 ^if d > 4)", "write \"where\"");
    says("check a = d3 + ^3\"", "no inch mark");
    says("chart a on d6 {\n  ^less than 3 | 0\n  ^at least 3 | 1\n}", "under 3");
    says("chart a on d6 {\n  any | ^fall over\n}", "more than one word");
    says("event a { say Nothing ^but smoke }", "put the words in quotes");
    says("modifiers a {\n  +1 \"B\" if ^enemy higher\n}", "write enemy_higher");
    says("check a = half ^of b", "figures / 2");
    says("event a { state ^is pinned }", "write \"=\" to change it");
    says("event a { parent.lost ^+ 1 }", "\"+\" does not change parent.lost");
}

static void rows_as_a_rulebook_prints_them_are_put_right(void) {
    says("chart a on d6 {\n  1-2 ^b\n  # next\n  3-4 c\n  5 d\n  6 | e\n  7 ^f\n}", "1-2 | b");
    says("modifiers a {\n  ^\"Cover\" +1 if b\n}", "begins with its amount");
    says("modifiers a {\n  +1 \"B\" ^when b\n}", "write \"if\"");
    says("modifiers a {\n  +1 \"B\" ^unless b\n}", "write \"if not\"");
    says("amend a {\n  +1 \"B\" ^for each b\n}", "write \"per\"");
    says("amend A { ^elite after veteran }", "begin with \"add\"");
    says("amend a { ^remove 5-6 }", "another answer");
    says("amend a ^on 3d6 { 5 | b }", "replace chart");
    says("scale A { green ^= 1 }", "in a table");
    says("unit A {\n  quality: ^green, regular, veteran\n}", "scale Quality");
    says("unit A { gun: ^\"75mm\" }", "text = \"75mm\"");
    says("unit A { damage: ^2d6 }", "check damage = 2d6");
    says("unit ^Rifle Squad { }", "write Rifle_Squad");
    says("chart ^morale test on d6 { any | 1 }", "write morale_test");
    says("check a for B^: c > 3", "write \"=\"");
}

static void parts_piles_choices_and_timers_are_put_right(void) {
    says("check a = (1^, 2)", "(hits: 2, pins: 1)");
    says("check a = (hits = 1^, pins = 2)", "(hits: 2, pins: 1)");
    says("check a = (hits: 1, ^2)", "(hits: 2, pins: 1)");
    says("check a {\n  return b^, c\n}", "(hits: 2, pins: 1)");
    says("check a {\n  return hits^: 1, pins: 2\n}", "(hits: 2, pins: 1)");
    says("check a = ^{ hits: 1, pins: 2 }", "(hits: 2, pins: 1)");
    says("game { pack: pile ^Pack }", "pack: pile of Pack");
    says("game { pack: ^deck of Pack }", "pack: pile of Pack");
    says("game { pack: ^pile(Pack) }", "pile of Pack");
    says("unit A { armour(Spot^): 0..9 }", "armour(spot: Spot)");
    says("unit A { armour(a: S, ^b: S): 0..9 }", "only one scale");
    says("unit A { armour(^a: S = head): 0..9 }", "only a name and a scale");
    says("unit A { armour^[head]: 0..9 }", "armour(spot: Spot)");
    says("unit A { require points < ^9 }", "what is wrong when it fails");
    says("unit A { require \"Too many\" ^points < 9 }", "what is wrong when it fails");
    says("event a { ^require b > 1 }", "refuse");
    says("check a(^b: flag shown) = 1", "only a field");
    says("choice a usually b ^among S", "\"among\" comes before");
    says("choice a among b^, c", "scale");
    says("choice a among S ^\"Which?\"", "come before");
    says("choice a ^{ return yes }", "usually");
    says("choice a ^= yes", "usually");
    says("choice a among S ^default b", "write \"usually\"");
    says("event a { b = yes for 2 ^rounds }", "for 2 turns");
    says("event a { b = yes ^for 2 }", "for 2 turns");
    says("event a { b = yes ^until the end of the turn }", "for 2 turns");
    says("event a { b += 1 ^for 2 turns }", "only \"=\"");
    says("triggers a { \"B\" once ^per turn on b }", "once each turn");
    says("triggers a { \"B\" ^each turn on b }", "once each turn");
    says("example \"A\" { do b with ^choice yes }", "\"choices\"");
    says("example \"A\" { do b with dice 1 with ^dice 2 }", "already says");
}

static void each_of_several_mistakes_is_found(void) {
    says("check a {\n  if b ^== 1 {\n    c == 2\n  }\n  if b { c = ^* 2 }\n  return ^1 2\n}\n"
         "^tabel b {\n  1 | 2\n}\nchart c on d6 {\n  1 ^2\n  3 | 4\n  5 | ^$\n}\nscale D ^{ e",
         "never closed");
}

SUITE(TEST(signs_from_other_languages_are_translated), TEST(an_unclosed_bracket_is_shown_where_it_opens),
      TEST(an_unclosed_text_spoils_only_its_line), TEST(statements_are_put_right), TEST(expressions_are_put_right),
      TEST(rows_and_fields_are_put_right), TEST(headers_are_held_to_their_kind), TEST(every_declaration_shows_its_form),
      TEST(the_grammar_stops_before_it_judges_half_a_thing), TEST(a_long_line_is_scanned_once),
      TEST(english_is_turned_into_signs), TEST(rows_as_a_rulebook_prints_them_are_put_right),
      TEST(parts_piles_choices_and_timers_are_put_right), TEST(each_of_several_mistakes_is_found))
