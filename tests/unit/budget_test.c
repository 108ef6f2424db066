/* Each kind of question, with the budget running out at each of its steps in turn. */
#include "interp/odds/engine.h"
#include "lang/base/fraction.h"
#include "tests/support/machine_bed.h"
#include "tests/support/suite.h"

#include <stdio.h>

static const char rules[] =
    "die Cards { 2 of 0, 2 of 1, 3 }\n"
    "check totals = 9d6 + 4d4kh2 - (d3)d2 + draw(Cards, 2)\n"
    "check branches {\n let a = d4.total\n let b = d4 + 0\n if a + b > 5 { a += d2 }\n return a * b\n}\n"
    "check widest(r: roll) = highest(f in 1..3: count(d in r where d = f))\n"
    "check faces {\n let r = together(3d3, 2d4)\n return widest(r) + r.sorted(2) + round_down(r.total / 2)\n}\n"
    "check rerolls {\n let r = 9d3\n let kept = those(d in r where d > 1)\n"
    " let both = together(kept, (9 - kept.count)d3)\n return both.total - count(d in both where d = 3)\n}\n"
    "check walks {\n let a = 2\n while a in 1..3 { a += d3 - 2 }\n return a\n}\n"
    "check waits {\n let n = 0\n while d20 = 1 { n += 1 }\n return n\n}\n"
    "check explodes = d12! > 14\n"
    "check supposes = round(10 * chance(d3 > d2)) + d2\n"
    "check counts {\n let n = 0\n let t = 0\n while n < 3 {\n t += d3\n n += 1\n }\n return t\n}\n"
    "unit Squad { lost: 0..3 }\n"
    "event hit for Squad { lost = min(3, lost + d2 - 1) }\n"
    "scenario fight {\n let a = Squad()\n let b = Squad()\n"
    " for t in 1..2 {\n do a.hit\n if a.lost > 0 { do b.hit }\n }\n return a.lost + b.lost\n}\n"
    "scenario weather {\n for i in 1..3 { Squad() }\n let wet = d2 = 1\n"
    " if wet { for s in Squad { do s.hit } }\n return count(s in Squad where s.lost > 0)\n}\n";

/* A number that stands for the whole answer. */
static void digest(const odds_answer *answer, mpq_t out) {
    mpz_t value;
    mpz_init(value);
    mpq_set_ui(out, 0, 1);
    for (size_t i = 0; i < answer->count; i++) {
        big_set_word(value, answer->values[i] + 100);
        mpz_pow_ui(value, value, 5);
        mpz_addmul(mpq_numref(out), value, answer->weights[i]);
    }
    mpz_set(mpq_denref(out), answer->denominator);
    mpq_canonicalize(out);
    mpz_clear(value);
}

/* The engine starts afresh, but its working space still holds whatever the last question left there. */
static status ask(machine_bed *bed, const char *name, double budget, mpq_t out) {
    odds_answer answer;
    bed->engine->options.budget = budget;
    bed->engine->options.exact = true;
    engine_forget(bed->engine);
    problems_free(&bed->found);
    status ended = odds_of(bed->engine, bed_entries(bed, name)->call, &(word){0}, NO_FUNCTION, &answer);
    if (ended == STATUS_DONE) {
        digest(&answer, out);
    }
    return ended;
}

static void run_out_at_each_step(machine_bed *bed, const char *name) {
    mpq_t wanted;
    mpq_t found;
    mpq_inits(wanted, found, NULL);
    REQUIRE(ask(bed, name, 1, wanted) == STATUS_DONE);
    double operation = odds_spent(bed->engine) / (double)bed->engine->work;
    uint64_t needed = bed->engine->work;
    size_t refusals = 0;
    for (uint64_t allowed = 1; allowed < needed; allowed++) {
        status ended = ask(bed, name, (double)allowed * operation, found);
        bool safe = ended == STATUS_OVER_BUDGET ? bed->found.found.count == 1
                                                : ended == STATUS_DONE && mpq_equal(found, wanted);
        refusals += ended == STATUS_OVER_BUDGET;
        allowed = bed->engine->work > allowed ? bed->engine->work : allowed;
        if (!safe || ask(bed, name, 1, found) != STATUS_DONE || !mpq_equal(found, wanted)) {
            printf("%s goes wrong with %llu operations\n", name, (unsigned long long)allowed);
            CU_FAIL("running out of budget is not safe");
            break;
        }
    }
    CU_ASSERT(refusals > 10);
    mpq_clears(wanted, found, NULL);
}

static void a_refusal_is_clean_and_harms_no_later_answer(void) {
    static const char *const names[] = {"totals",   "branches", "faces", "rerolls", "walks",  "waits",
                                        "explodes", "supposes", "fight", "counts",  "weather"};
    machine_bed bed;
    bed_open(&bed, rules);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        run_out_at_each_step(&bed, names[i]);
    }
    bed_close(&bed);
}

SUITE(TEST(a_refusal_is_clean_and_harms_no_later_answer))
