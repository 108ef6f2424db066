/* The shapes of code that the odds engine and the simulator count on, and the verifier. */
#include "interp/api/bundled.h"
#include "lang/analysis/analyse.h"
#include "lang/bytecode/disassemble.h"
#include "lang/bytecode/liveness.h"
#include "lang/bytecode/reads.h"
#include "lang/compile/compile.h"
#include "tests/support/suite.h"
#include "tests/support/verify.h"

#include <stdio.h>
#include <string.h>

static model *rules;
static program *code;

static void load(analysis_request request) {
    problems found = {0};
    buffer why = {0};
    program_free(code);
    model_free(rules);
    code = NULL;
    request.bundled = bundled_files;
    if (analyse(&request, &found, &rules) != STATUS_DONE) {
        printf("%s\n", found.found.items[0].message);
    }
    REQUIRE(rules && compile(rules, WITH_EXAMPLES, &code) == STATUS_DONE);
    if (!program_verify(code, &why)) {
        printf("%s: %s\n", request.name, buffer_text(&why));
        CU_FAIL("the program is not sound");
    }
    buffer_free(&why);
    problems_free(&found);
}

static void load_text(const char *text) {
    load((analysis_request){.name = "test", .text = text, .length = strlen(text)});
}

static const function *function_named(const char *name) {
    const model_family *family = model_find_family(rules, name);
    REQUIRE(family);
    return &code->functions.items[code->entries.rules[family->members.items[0]->index].call];
}

static int count_of(const char *name, opcode op) {
    const function *body = function_named(name);
    int count = 0;
    for (int32_t at = 0; at < body->length; at++) {
        count += body->code[at].op == op;
    }
    return count;
}

static instruction *first_of(const char *name, opcode op) {
    REQUIRE(count_of(name, op));
    const instruction *step = function_named(name)->code;
    while (step->op != op) {
        step++;
    }
    return (instruction *)step;
}

static bool is_only_kept(const char *key) {
    size_t i = 0;
    while (i < code->layout.unit.count && strcmp(code->layout.unit.items[i].key, key) != 0) {
        i++;
    }
    REQUIRE(i < code->layout.unit.count);
    return code->layout.unit.items[i].only_kept;
}

static void every_bundled_file_is_sound_and_can_be_listed(void) {
    for (const bundled_file *file = bundled_files; file->name; file++) {
        buffer listing = {0};
        load((analysis_request){.name = file->name});
        program_disassemble(code, &listing);
        CU_ASSERT(strstr(buffer_text(&listing), "RETURN") != NULL);
        buffer_free(&listing);
    }
}

static void a_throw_that_is_only_totalled_is_never_a_roll(void) {
    load_text("check pair = 2d6\n"
              "check kept { let r = 3d6\n if r > 10 { return r + pair }\n return 0 }\n"
              "check looked_at { let r = 3d6\n return r + r.highest }\n");
    CU_ASSERT_EQUAL(count_of("pair", OP_THROW_TOTAL), 1);
    CU_ASSERT_EQUAL(count_of("kept", OP_THROW) + count_of("kept", OP_TOTAL) + count_of("kept", OP_MOVE), 0);
    CU_ASSERT_EQUAL(count_of("looked_at", OP_THROW), 1);
    CU_ASSERT_EQUAL(count_of("looked_at", OP_MOVE), 0);
}

static void constants_are_folded(void) {
    load_text("check five = 2 * 3 - 1\n");
    CU_ASSERT_EQUAL(function_named("five")->length, 1);
    int32_t returned = first_of("five", OP_RETURN)->a;
    REQUIRE(returned < 0);
    CU_ASSERT_EQUAL(code->constants.items[~returned], 5);
}

static void a_fold_is_passed_only_what_it_reads(void) {
    load_text("unit U { skill: number }\n"
              "check hits for U (need, spare: number) = count(d in (skill)d6 where d >= need) + spare\n");
    CU_ASSERT_EQUAL(code->functions.items[first_of("hits", OP_FOLD_ROLL)->b].parameter_count, 2);
}

static void a_table_of_constants_has_no_switch(void) {
    load_text("table plain(n: 1..3) {\n 1 | -5\n 2+ | 7\n}\ntable mixed(n: 1..3) {\n 1 | d6\n 2+ | 7\n}\n");
    CU_ASSERT_EQUAL(count_of("plain", OP_SWITCH), 0);
    CU_ASSERT_EQUAL(count_of("mixed", OP_SWITCH), 1);
}

static void a_last_call_that_can_recur_is_a_tail_call(void) {
    load_text("chart weather on d6 {\n 1-5 | 1\n 6 | weather\n}\n"
              "check lucky = d6 = 6 or (d6 > 1 and lucky)\n"
              "check climbs = if d6 = 6 { 1 + climbs } else { weather }\n");
    CU_ASSERT_EQUAL(count_of("weather", OP_TAIL_CALL), 1);
    CU_ASSERT_EQUAL(count_of("lucky", OP_TAIL_CALL), 1);
    CU_ASSERT_EQUAL(count_of("climbs", OP_TAIL_CALL), 0);
}

static void effects_pass_to_callers_but_not_out_of_chance(void) {
    load_text("game { night: flag }\n"
              "check sees = d6 > 3 and not night\n"
              "check shoots = sees and d6 > 4\n"
              "check likely = chance(shoots) > 10%\n"
              "check ping(n: number) = if n > 0 { pong(n - 1) } else { 0 }\n"
              "check pong(n: number) = ping(n)\n"
              "check serve = ping(3)\n"
              "scenario dusk { night = yes\n say \"{d6}\"\n return 1 }\n");
    CU_ASSERT_EQUAL(function_named("shoots")->effects, EFFECT_THROWS | EFFECT_READS);
    CU_ASSERT_EQUAL(function_named("likely")->effects, EFFECT_ODDS | EFFECT_READS);
    CU_ASSERT_EQUAL(function_named("pong")->effects, EFFECT_RECURS);
    CU_ASSERT_EQUAL(function_named("serve")->effects, 0);
    CU_ASSERT_EQUAL(function_named("dusk")->effects, EFFECT_WRITES);
}

static void what_no_rule_reads_is_only_kept(void) {
    load_text("unit U { tally: number\n capped: 0..3\n tested: number }\n"
              "check nerve for U = d6 > tested\n"
              "event hit for U { tally += 1\n capped += 1\n say \"{name} {tally}\" }\n"
              "triggers nerve for U {\n \"Hit\" on hit\n \"Hard\" on hit if tested = 6\n}\n"
              "after nerve for U { if because \"Hard\" { tested = 1 } }\n"
              "example \"e\" { let u = U()\n expect u.tally = 0 }\n");
    CU_ASSERT(is_only_kept("U.tally") && is_only_kept("name") && is_only_kept("reason nerve: Hit"));
    CU_ASSERT(!is_only_kept("U.capped") && !is_only_kept("U.tested") && !is_only_kept("reason nerve: Hard"));
}

static void fields_are_read_through_calls_and_derived_fields(void) {
    load_text("unit U { a, b, c: number\n both is a + b }\ncheck inner for U = both\ncheck outer for U = inner + d6\n");
    bool read[16] = {0};
    REQUIRE(rules->fields.count <= COUNT_OF(read));
    REQUIRE(program_fields_read(code, (int32_t)(function_named("outer") - code->functions.items), false, read));
    const model_kind *kind = model_find_kind(rules, "U");
    CU_ASSERT(read[model_find_field(rules, kind, "b")->index] && read[model_find_field(rules, kind, "both")->index]);
    CU_ASSERT(!read[model_find_field(rules, kind, "c")->index]);
}

static void a_register_lives_round_a_loop_but_not_for_a_say(void) {
    load_text(
        "scenario s(step, shown: number) {\n let n = 0\n while n < 9 { n += step }\n say \"{shown}\"\n return n }\n");
    arena memory = {0};
    liveness live;
    const function *body = function_named("s");
    REQUIRE(liveness_find(&memory, code, body, &live));
    int32_t repeat = (int32_t)(first_of("s", OP_REPEAT) - body->code);
    CU_ASSERT(is_live(&live, repeat, 0) && !is_live(&live, repeat + 1, 0) && !is_live(&live, 0, 1));
    arena_free(&memory);
}

static void expect_fault(int32_t *operand, int32_t damaged, const char *fault) {
    buffer why = {0};
    int32_t sound = *operand;
    *operand = damaged;
    CU_ASSERT(!program_verify(code, &why) && strstr(buffer_text(&why), fault));
    *operand = sound;
    buffer_free(&why);
}

static void the_verifier_finds_damage(void) {
    load_text(
        "check one(n: number) = n\ncheck c(n: number) {\n while n < 9 { if d6 > 3 { n += one(n) } }\n return n }\n");
    expect_fault(&first_of("c", OP_ADD)->a, 99, "out of range");
    expect_fault(&first_of("c", OP_JUMP_UNLESS)->b, 0, "out of range");
    expect_fault(&first_of("c", OP_THROW_TOTAL)->d, 99, "out of range");
    expect_fault(&first_of("c", OP_CALL)->b, code->entries.start, "wrong number of arguments");
    expect_fault(&first_of("c", OP_REPEAT)->b, 1, "REPEAT");
    expect_fault(&first_of("c", OP_RETURN)->a, function_named("c")->register_count - 1, "before it is written");
}

static bool keeps_order(const char *name) {
    return code->throws.items[first_of(name, OP_THROW)->d].ordered;
}

static void a_roll_keeps_its_order_only_where_that_can_matter(void) {
    load_text(
        "check jam(r: roll) {\n let n = 0\n for d in r {\n if d = 1 { return n }\n n += 1\n }\n return n\n}\n"
        "check passed = jam(those(d in 9d6 where d < 6))\n"
        "check dropped = jam(without(d6, 9d6))\n"
        "check volley = 9d6\ncheck once = jam(volley)\ncheck top = volley.highest\n"
        "check picked = first(d in 9d6 where d > 0)\n"
        "check best {\n let top = 0\n let six = no\n for d in 9d6 {\n top = max(top, d)\n"
        " if d = 6 { six = yes }\n }\n return six and top > 1\n}\n"
        "check clean {\n for d in 9d6 { if d = 1 { return no } }\n return yes\n}\n"
        "check last {\n let seen = 0\n for d in 9d6 { if d > 3 { seen = 1 } else { seen = 2 } }\n return seen\n}\n");
    CU_ASSERT(keeps_order("passed") && keeps_order("dropped") && keeps_order("picked") && keeps_order("last"));
    CU_ASSERT(!keeps_order("best") && !keeps_order("clean"));
    const function *functions = code->functions.items;
    CU_ASSERT(code->throws.items[functions[first_of("once", OP_CALL)->b].code[0].d].ordered);
    CU_ASSERT(!code->throws.items[functions[first_of("top", OP_CALL)->b].code[0].d].ordered);
}

static void the_last_deal_leaves_no_pile_to_work_out(void) {
    load_text("die Pips { 1, 2, 3 }\ncheck q {\n let cards = pile(Pips)\n return deal(cards) * 10 + deal(cards)\n}\n");
    CU_ASSERT_EQUAL(count_of("q", OP_WITHOUT), 1);
}

/* Best play must see the total so far, which a fold would hide. */
static void a_loop_that_chooses_is_not_a_fold(void) {
    load_text("choice more \"More?\"\ncheck q = sum(i in 1..3 where more: d6)\n");
    CU_ASSERT(!count_of("q", OP_FOLD_RANGE) && function_named("q")->effects & EFFECT_CHOOSES);
}

SUITE(TEST(a_roll_keeps_its_order_only_where_that_can_matter), TEST(the_last_deal_leaves_no_pile_to_work_out),
      TEST(a_loop_that_chooses_is_not_a_fold), TEST(every_bundled_file_is_sound_and_can_be_listed),
      TEST(a_throw_that_is_only_totalled_is_never_a_roll), TEST(constants_are_folded),
      TEST(a_fold_is_passed_only_what_it_reads), TEST(a_table_of_constants_has_no_switch),
      TEST(a_last_call_that_can_recur_is_a_tail_call), TEST(effects_pass_to_callers_but_not_out_of_chance),
      TEST(what_no_rule_reads_is_only_kept), TEST(fields_are_read_through_calls_and_derived_fields),
      TEST(a_register_lives_round_a_loop_but_not_for_a_say), TEST(the_verifier_finds_damage))
