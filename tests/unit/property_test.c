/* On random rulesets, the exact engine equals the every-path walker, and both kinds of simulation agree with it.
 * Its bounds hold its exact answer.
 * MUSTER_SEEDS=FIRST,COUNT tries other seeds, or more. */
#include "interp/odds/odds.h"
#include "interp/sim/sim.h"
#include "interp/vm/setup.h"
#include "lang/analysis/analyse.h"
#include "lang/base/limits.h"
#include "lang/compile/compile.h"
#include "tests/support/invent.h"
#include "tests/support/suite.h"
#include "tests/support/walker.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { USUAL_SEEDS = 80, MOST_PATHS = 6000, TRIALS = 2000 };

/* Some of these rules never end, and this finds that out sooner than the usual limit. */
const uint32_t MOST_STEPS = 200000;
static const double BUDGET = 5;

typedef struct {
    size_t tried, equal, bounded, failed, refused, rounded;
} score;

typedef struct {
    machine *vm;
    int32_t question;
    odds_answer answer;
    mpq_t chance, slack;
} trial;

static void chance_of(trial *test, word value) {
    mpq_set_ui(test->chance, 0, 1);
    for (size_t i = 0; i < test->answer.count; i++) {
        if (test->answer.values[i] == value) {
            mpz_set(mpq_numref(test->chance), test->answer.weights[i]);
            mpz_set(mpq_denref(test->chance), test->answer.denominator);
            mpq_canonicalize(test->chance);
        }
    }
}

static bool adds_up(const odds_answer *answer) {
    mpz_t total;
    mpz_init(total);
    mpz_add(total, answer->left_over, answer->never_ends);
    bool positive = true;
    for (size_t i = 0; i < answer->count; i++) {
        mpz_add(total, total, answer->weights[i]);
        positive = positive && mpz_sgn(answer->weights[i]) > 0;
    }
    bool whole = mpz_cmp(total, answer->denominator) == 0;
    mpz_clear(total);
    return whole && positive;
}

/* Where the walker saw every path, this leaves no room for any difference. */
static bool agrees_with_walker(trial *test, const walked *paths) {
    bool agrees = adds_up(&test->answer) && (mpq_sgn(paths->unseen) || mpz_sgn(test->answer.left_over) == 0);
    for (size_t i = 0; i < paths->outcomes.count; i++) {
        chance_of(test, paths->outcomes.items[i].value);
        mpq_sub(test->chance, test->chance, paths->outcomes.items[i].chance);
        agrees = agrees && mpq_cmp(test->chance, paths->unseen) <= 0;
        mpq_add(test->chance, test->chance, test->slack);
        agrees = agrees && mpq_sgn(test->chance) >= 0;
    }
    return agrees;
}

/* Six standard deviations, and a little for rare outcomes. */
static bool agrees_with_simulation(trial *test, const sim_counts *counts) {
    uint64_t total = 0;
    bool agrees = true;
    for (size_t i = 0; i < counts->values.count; i++) {
        chance_of(test, counts->values.items[i]);
        double expected = mpq_get_d(test->chance) * TRIALS;
        double room = expected > 0 || mpq_sgn(test->slack) ? 6 * sqrt(expected) + 5 : 0;
        agrees = agrees && fabs((double)counts->counts.items[i] - expected) <= room;
        total += counts->counts.items[i];
    }
    return agrees && total == TRIALS;
}

static const char *simulations_differ(trial *test, uint64_t seed) {
    for (int plain = 0; plain < 2 && mpz_sgn(test->answer.never_ends) == 0; plain++) {
        sim_counts counts = {0};
        sim_request request = {.function_index = test->question,
                               .arguments = &(word){0},
                               .given = NO_FUNCTION,
                               .trials = TRIALS,
                               .seed = seed,
                               .threads = 1,
                               .plain = plain};
        status done = simulate(test->vm, &request, &counts);
        /* Paths that were cut off may hold a fault, or a loop without end, that the exact answer never met. */
        bool agrees = done == STATUS_DONE ? agrees_with_simulation(test, &counts) : mpq_sgn(test->slack) > 0;
        sim_counts_free(&counts);
        if (!agrees) {
            return plain ? "plain simulation differs" : "simulation differs";
        }
    }
    return NULL;
}

/* The exact chance is itself known only to within the slack, so the two ranges must overlap. */
static bool lies_within(trial *test, word value, const odds_answer *rough, mpz_srcptr weight, double within) {
    double low = 0;
    double high = 0;
    odds_bounds(rough, weight, &low, &high);
    chance_of(test, value);
    mpq_t bound;
    mpq_init(bound);
    mpq_set_d(bound, high);
    bool holds = mpq_cmp(test->chance, bound) <= 0 && high - low <= within + 4 * DBL_EPSILON;
    mpq_set_d(bound, low);
    mpq_add(test->chance, test->chance, test->slack);
    holds = holds && mpq_cmp(test->chance, bound) >= 0;
    mpq_clear(bound);
    return holds;
}

static bool holds_exact_answer(trial *test, const odds_answer *rough, double within) {
    bool holds = adds_up(rough);
    for (size_t i = 0; i < rough->count; i++) {
        holds = holds && lies_within(test, rough->values[i], rough, rough->weights[i], within);
    }
    for (size_t i = 0; i < test->answer.count; i++) {
        size_t listed = 0;
        while (listed < rough->count && rough->values[listed] != test->answer.values[i]) {
            listed++;
        }
        holds = holds && (listed < rough->count || lies_within(test, test->answer.values[i], rough, NULL, within));
    }
    return holds;
}

/* Only with scrambled thresholds are rules as small as these ever rounded. */
static const char *bounds_differ(trial *test, uint64_t seed, score *kept) {
    static const double widths[] = {1e-3, 1e-6, 1e-9};
    odds_options options = {.budget = BUDGET, .scramble = seed * 7, .within = widths[seed % COUNT_OF(widths)]};
    odds_engine *engine = odds_engine_new(test->vm, &options);
    REQUIRE(engine);
    odds_answer rough;
    status done = odds_of(engine, test->question, &(word){0}, NO_FUNCTION, &rough);
    kept->rounded += done == STATUS_DONE && rough.bounded;
    bool holds = done == STATUS_DONE ? holds_exact_answer(test, &rough, options.within)
                                     : done == STATUS_OVER_BUDGET || mpq_sgn(test->slack) > 0;
    odds_engine_free(engine);
    return holds ? NULL : "the bounds miss the exact answer";
}

static const char *find_difference(trial *test, odds_engine *engine, uint64_t seed, score *kept) {
    walked paths;
    walk_every_path(test->vm, test->question, &(word){0}, MOST_PATHS, &paths);
    status done = odds_of(engine, test->question, &(word){0}, NO_FUNCTION, &test->answer);
    bool all_seen = mpq_sgn(paths.unseen) == 0;
    const char *difference = NULL;
    if (done == STATUS_OVER_BUDGET) {
        kept->refused++;
        difference = all_seen ? "the engine refused what the walker could do" : NULL;
    } else if (done != STATUS_DONE) {
        kept->failed++;
        difference = all_seen ? "only the engine found a fault" : NULL;
    } else if (paths.failed && mpz_sgn(test->answer.left_over) == 0 && mpz_sgn(test->answer.never_ends) == 0) {
        difference = "only the walker found a fault";
    } else {
        mpz_set(mpq_numref(test->slack), test->answer.left_over);
        mpz_set(mpq_denref(test->slack), test->answer.denominator);
        mpq_canonicalize(test->slack);
        *(all_seen ? &kept->equal : &kept->bounded) += 1;
        difference = agrees_with_walker(test, &paths) ? simulations_differ(test, seed) : "the walker differs";
        difference = difference ? difference : bounds_differ(test, seed, kept);
    }
    walked_free(&paths);
    return difference;
}

static void try_ruleset(const char *text, size_t length, uint64_t seed, score *kept) {
    problems found = {0};
    model *rules = NULL;
    program *code = NULL;
    const char *difference = "it does not compile";
    if (analyse(&(analysis_request){.name = "random", .text = text, .length = length}, &found, &rules) == STATUS_DONE &&
        compile(rules, WITHOUT_EXAMPLES, &code) == STATUS_DONE) {
        const model_rule *question = model_find_family(rules, "question")->general;
        trial test = {.vm = machine_new(code, &found), .question = code->entries.rules[question->index].call};
        REQUIRE(test.vm && setup_game(test.vm, NULL, 0) == RUN_DONE);
        odds_engine *engine =
            odds_engine_new(test.vm, &(odds_options){.budget = BUDGET, .scramble = seed % 2 ? seed : 0});
        REQUIRE(engine);
        mpq_inits(test.chance, test.slack, NULL);
        difference = find_difference(&test, engine, seed, kept);
        mpq_clears(test.chance, test.slack, NULL);
        odds_engine_free(engine);
        machine_free(test.vm);
    }
    if (difference) {
        printf("\nSeed %llu: %s. %s\n%s\n", (unsigned long long)seed, difference,
               found.found.count ? found.found.items[0].message : "", text);
    }
    CU_ASSERT_PTR_NULL(difference);
    kept->tried++;
    program_free(code);
    model_free(rules);
    problems_free(&found);
}

static score try_many(void (*invent)(uint64_t, buffer *)) {
    char *seeds = getenv("MUSTER_SEEDS");
    uint64_t first = seeds ? strtoull(seeds, &seeds, 10) : 1;
    uint64_t count = seeds && *seeds == ',' ? strtoull(seeds + 1, NULL, 10) : USUAL_SEEDS;
    score kept = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        buffer text = {0};
        invent(seed, &text);
        try_ruleset(buffer_text(&text), text.length, seed, &kept);
        buffer_free(&text);
    }
    printf("%zu rulesets: %zu equal, %zu within the walker's bounds, %zu faults, %zu over budget, %zu rounded\n",
           kept.tried, kept.equal, kept.bounded, kept.failed, kept.refused, kept.rounded);
    return kept;
}

static void try_mostly_finite(void (*invent)(uint64_t, buffer *)) {
    score kept = try_many(invent);
    CU_ASSERT(kept.tried < USUAL_SEEDS || kept.equal > kept.tried / 3);
}

static void random_checks_agree(void) {
    try_mostly_finite(invent_checks);
}

static void random_pools_agree(void) {
    try_mostly_finite(invent_pools);
}

static void random_cards_agree(void) {
    try_mostly_finite(invent_cards);
}

static void random_battles_agree(void) {
    try_mostly_finite(invent_battle);
}

static void random_armies_agree(void) {
    try_mostly_finite(invent_army);
}

static void random_fights_are_bounded_truly(void) {
    score kept = try_many(invent_fight);
    CU_ASSERT(kept.tried < USUAL_SEEDS || kept.rounded > kept.tried / 4);
}

SUITE(TEST(random_checks_agree), TEST(random_pools_agree), TEST(random_cards_agree), TEST(random_battles_agree),
      TEST(random_armies_agree), TEST(random_fights_are_bounded_truly))
