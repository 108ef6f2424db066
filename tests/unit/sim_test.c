/* The simulator against the exact engine, one shape of rule at a time; and its dice and tables against arithmetic. */
#include "interp/sim/alias.h"
#include "interp/sim/draws.h"
#include "interp/sim/sim.h"
#include "tests/support/machine_bed.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

enum { TRIALS = 40000, MOST_OUTCOMES = 1000 };

static machine_bed bed;

static sim_request request_for(int32_t function_index) {
    return (sim_request){.function_index = function_index, .given = NO_FUNCTION, .trials = TRIALS, .seed = 7};
}

static uint64_t count_of(const sim_counts *counted, word value) {
    for (size_t i = 0; i < counted->values.count; i++) {
        if (counted->values.items[i] == value) {
            return counted->counts.items[i];
        }
    }
    return 0;
}

static bool fits_exact(const sim_counts *counted, const odds_answer *exact) {
    uint64_t counts[MOST_OUTCOMES];
    double shares[MOST_OUTCOMES];
    uint64_t total = 0;
    mpq_t share;
    mpq_init(share);
    REQUIRE(exact->count <= MOST_OUTCOMES);
    for (size_t i = 0; i < exact->count; i++) {
        odds_reduce(bed.engine, exact->weights[i], share);
        shares[i] = mpq_get_d(share);
        counts[i] = count_of(counted, exact->values[i]);
        total += counts[i];
    }
    mpq_clear(share);
    return total == TRIALS && counts_fit(counts, shares, exact->count);
}

static bool same_counts(const sim_counts *a, const sim_counts *b) {
    bool same = a->values.count == b->values.count;
    for (size_t i = 0; same && i < a->values.count; i++) {
        same = count_of(b, a->values.items[i]) == a->counts.items[i];
    }
    return same;
}

/* Both kinds of simulation of the rule `q` fit its odds, on one thread or three. Gives the shortcuts that were taken.
 */
static size_t agrees(const char *text) {
    size_t shortcuts = 0;
    odds_answer exact;
    bed_open(&bed, text);
    bed.vm->quiet = true;
    sim_request request = request_for(bed_entries(&bed, "q")->call);
    REQUIRE(odds_of(bed.engine, request.function_index, NULL, NO_FUNCTION, &exact) == STATUS_DONE);
    for (int plain = 0; plain < 2; plain++) {
        sim_counts alone = {0};
        sim_counts shared = {0};
        request.plain = plain;
        request.threads = 1;
        REQUIRE(simulate(bed.vm, &request, &alone) == STATUS_DONE);
        request.threads = 3;
        REQUIRE(simulate(bed.vm, &request, &shared) == STATUS_DONE);
        if (!fits_exact(&alone, &exact) || !same_counts(&alone, &shared) || (plain && alone.shortcuts)) {
            printf("%s simulation is wrong for:\n%s\n", plain ? "plain" : "quick", text);
            CU_FAIL("a simulation is wrong");
        }
        shortcuts += alone.shortcuts;
        sim_counts_free(&alone);
        sim_counts_free(&shared);
    }
    bed_close(&bed);
    return shortcuts;
}

static void dice_and_arithmetic(void) {
    agrees("check q = 3d6 * d4 - min(d8, max(d3, 2)) + remainder(d20, 3)");
    agrees("check q = 40d6 + 2d200");
    agrees("check q = 4d6kh3 + 3d6kl1 + 9d4kh2 + 2d300kh1");
    agrees("check q {\n let r = 3d6\n return r.highest * 100 + r.sorted(2) * 10 + r.lowest + r.total\n}");
    agrees("die Bag { 1, 2, 2 of 4 }\ncheck q = draw(Bag, 2) + roll(Bag) + d66 + min(d4!, 9)");
    agrees("check q {\n let a = d6 = d6\n let b = d6 != 2\n let c = d6 < d6\n let e = d6 <= d6\n"
           " return (a = b) = (c = e)\n}");
    agrees("chart q on 2d6 {\n 4 or less | -5000\n 5-6 | d3\n 7+ | 5000\n}");
    agrees("chart q on d1000 {\n 1-9 | 1\n 10-600 | 2\n 601+ | 3\n}");
}

static void texts_and_fractions(void) {
    agrees("check q = d4 / d4");
    agrees("check q = d3 / 10000000000000");
    agrees("check q = \"{d3} and {d2}\"");
    agrees("check word = \"{d3}!\"\ncheck q = if d2 = 1 { word } else { \"{word} {word}\" }");
    agrees("check q {\n let need = d4\n return chance(d6 > need)\n}");
}

static void folds(void) {
    agrees("check q = count(d in 30d6 where d >= 5)");
    agrees("check q {\n let need = d6\n return count(d in 5d6 where d >= need)\n}");
    agrees("check q = highest(d in 3d6: remainder(d, 4)) * 10 + lowest(i in 1..3: i * d4)");
    agrees("check q = any(d in 3d6 where d = 6) = all(i in 1..d3 - 1: d6 > 1)");
    agrees("check q {\n let r = 9d4\n let kept = those(d in r where d > 1)\n return together(kept, 2d4).total\n}");
    agrees("check q = sum(a in 1..d2: sum(b in 1..d2: sum(c in 1..d2: sum(e in 1..2: sum(f in 1..b: a * d2)))))");
    agrees("check shot = if d6 > 3 { d3 } else { 0 }\ncheck q = sum(i in 1..6: shot)");
}

static void rules_that_recur(void) {
    agrees("check tree(n: number) = if n = 0 { d2 } else { tree(n - 1) + n * tree(n - 1) }\ncheck q = tree(3)");
    agrees("check swap(a, b, n: number) = if n = 0 { a * 10 + b } else { swap(b, a + d2, n - 1) }\n"
           "check q = swap(1, 0, 3)");
    agrees("check wide(n: number) = if n = 0 { d2 } else { sum(i in 1..d2: wide(n - 1)) }\ncheck q = wide(3) + d2");
}

static void a_pass_of_a_loop_is_one_draw(void) {
    CU_ASSERT_EQUAL(agrees("check q {\n let left = 9\n let passes = 0\n while left > 0 {\n  left -= 2d3\n"
                           "  passes += 1\n }\n return passes\n}"),
                    1);
    CU_ASSERT_EQUAL(agrees("check q {\n let lucky = no\n let bonus = d3\n for i in 1..4 {\n"
                           "  if d6 + bonus > 7 { lucky = yes }\n  if d20 = 1 { return 0 }\n }\n"
                           " return if lucky { bonus } else { 9 }\n}"),
                    1);
}

static void a_throw_and_its_count_are_one_draw(void) {
    CU_ASSERT(agrees("check q {\n let hits = count(d in 40d6 where d > 3)\n"
                     " return count(d in (hits)d6 where d > 4)\n}") == 2);
}

static void a_throw_is_not_followed_into_a_loop(void) {
    agrees("check q {\n let left = 2d2 + 0\n let unused = 4d2\n unused = unused\n"
           " while left > 0 and left < 4 { left -= d2 }\n return left\n}");
}

/* There are too many values of `a` and `b` for a table each, but only up to 3 of either matter. */
static void a_value_that_is_only_capped_counts_as_its_cap(void) {
    CU_ASSERT(agrees("check q {\n let a = d3 * d3 * d12 - 1\n let b = d3 * d30\n let ours = (min(a, 3))d6\n"
                     " let theirs = (min(b, 2))d6\n let pairs = min(2, min(a, b))\n"
                     " return count(i in 1..pairs where ours.sorted(i) > theirs.sorted(i))\n}") > 0);
}

static void the_rule_that_was_asked_is_never_one_draw(void) {
    CU_ASSERT_EQUAL(agrees("check q = count(d in 40d6 where d > 3)"), 0);
    CU_ASSERT_EQUAL(agrees("check inner = 20d6\ncheck q = inner + 1"), 0);
    CU_ASSERT_EQUAL(agrees("check q = if d2 = 1 { 1 } else { min(q, 1) + d2 }"), 0);
}

static void scenarios_start_afresh(void) {
    agrees("scale Mood { calm, shaken }\ngame { weather: number = 0 }\n"
           "unit Squad {\n lost: 0..30 = 0\n mood: Mood = calm\n tests: number = 0\n odds: fraction = 0\n}\n"
           "chart nerve for Squad on 2d6 - lost - weather {\n 4 or less | shaken\n 5+ | calm\n}\n"
           "event hit for Squad (n: 0..3) { lost += n }\ntriggers nerve for Squad { \"Hit\" on hit }\n"
           "after nerve for Squad {\n lost += 1\n odds = chance(nerve is calm)\n}\n"
           "result shaken for Squad {\n mood = shaken\n tests += 1\n say \"{name} {d6}\"\n}\n"
           "scenario q {\n let a = Squad()\n for t in 1..2 {\n  do a.hit(count(d in 3d6 where d > 4))\n"
           "  weather += 1\n  end turn\n }\n return if a.mood is calm { a.odds } else { 2 }\n}");
}

static void values_that_pile_up_are_cleared(void) {
    agrees("check q {\n let r = 40d1000\n return \"{r.count > d50}\"\n}");
}

static int reports;

static bool stop_at_third(void *user, double done) {
    (void)user;
    CU_ASSERT(done > 0 && done < 1);
    return ++reports < 3;
}

static void stopping_keeps_the_trials_that_finished(void) {
    sim_counts counted = {0};
    bed_open(&bed, "check q = d1");
    sim_request request = request_for(bed_entries(&bed, "q")->call);
    request.progress = stop_at_third;
    CU_ASSERT_EQUAL(simulate(bed.vm, &request, &counted), STATUS_DONE);
    CU_ASSERT(counted.stopped && count_of(&counted, 1) > 0 && count_of(&counted, 1) < TRIALS);
    sim_counts_free(&counted);
    bed_close(&bed);
}

static void a_table_gives_each_choice_exactly_its_mass(void) {
    uint64_t seed = 3;
    for (size_t count = 1; count <= 40; count++) {
        uint64_t masses[40];
        uint64_t wanted[40];
        uint64_t given[40] = {0};
        alias_link choices[40];
        uint64_t left = UINT64_C(1) << 63;
        for (size_t i = 0; i < count; i++) {
            masses[i] = wanted[i] = i + 1 < count ? generator_below(&seed, left / 4) : left;
            left -= masses[i];
            choices[i] = (alias_link)i << ALIAS_SHIFT_BITS;
        }
        alias_slots slots = {0};
        alias_link table = 0;
        REQUIRE(alias_build(&slots, choices, masses, count, &table) && alias_size(table) == slots.count);
        uint64_t share = (UINT64_C(1) << 63) / slots.count;
        for (size_t i = 0; i < slots.count; i++) {
            uint64_t first = slots.items[i].below ? slots.items[i].below / 2 - i * share : 0;
            given[alias_place(alias_draw(slots.items, table, 2 * i * share))] += first;
            given[alias_place(alias_draw(slots.items, table, 2 * (i * share + first)))] += share - first;
        }
        CU_ASSERT(!memcmp(given, wanted, count * sizeof *given));
        LIST_FREE(&slots);
    }
}

static void dice_that_share_a_word_are_fair_and_sorted(void) {
    static const word sizes[] = {2, 6, 20, MOST_BATCHED_FACES};
    uint64_t seed = 5;
    for (size_t size = 0; size < COUNT_OF(sizes); size++) {
        uint64_t counts[MOST_BATCHED_FACES + 1] = {0};
        double shares[MOST_BATCHED_FACES + 1] = {0};
        for (int i = 0; i < TRIALS; i++) {
            word roll = draw_roll(&seed, PACKED_DICE, sizes[size]);
            for (size_t at = 0; at < PACKED_DICE; at++) {
                word face = roll_face(NULL, roll, at);
                REQUIRE(face <= sizes[size] && (!at || face <= roll_face(NULL, roll, at - 1)));
                counts[face]++;
            }
        }
        for (word face = 1; face <= sizes[size]; face++) {
            shares[face] = 1 / (double)sizes[size];
        }
        CU_ASSERT(counts_fit(counts, shares, COUNT_OF(counts)));
    }
}

/* 2 to the power 32 is 4.3 times these faces: without the rejection, 3 faces in 10 would have 5 chances to 4. */
static void a_huge_die_is_fair(void) {
    uint64_t seed = 9;
    uint64_t counts[2] = {0};
    for (int i = 0; i < TRIALS; i++) {
        uint64_t face = (uint64_t)draw_die(&seed, MOST_FACES) - 1;
        uint64_t words =
            (((face + 1) << 32) + MOST_FACES - 1) / MOST_FACES - ((face << 32) + MOST_FACES - 1) / MOST_FACES;
        counts[words == 5]++;
    }
    CU_ASSERT(counts_fit(counts, (double[]){0.705032704, 0.294967296}, 2));
}

SUITE(TEST(dice_and_arithmetic), TEST(texts_and_fractions), TEST(folds), TEST(rules_that_recur),
      TEST(a_pass_of_a_loop_is_one_draw), TEST(a_throw_and_its_count_are_one_draw),
      TEST(the_rule_that_was_asked_is_never_one_draw), TEST(scenarios_start_afresh),
      TEST(a_throw_is_not_followed_into_a_loop), TEST(a_value_that_is_only_capped_counts_as_its_cap),
      TEST(values_that_pile_up_are_cleared), TEST(stopping_keeps_the_trials_that_finished),
      TEST(a_table_gives_each_choice_exactly_its_mass), TEST(dice_that_share_a_word_are_fair_and_sorted),
      TEST(a_huge_die_is_fair))
