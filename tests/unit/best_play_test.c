/* Best play, against trying every strategy on small random games; and the table that says what to choose. */
#include "interp/odds/decision/best.h"
#include "interp/vm/generator.h"
#include "tests/support/machine_bed.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { GAMES = 100, SQUARES = 5, PLANS = 1 << SQUARES, MOST_RULES = 64, WORST = -1000000 };

static machine_bed bed;
static best_answer best;

static void use_options(odds_options options) {
    best_answer_free(&best);
    odds_engine_free(bed.engine);
    bed.engine = odds_engine_new(bed.vm, &options);
    REQUIRE(bed.engine);
}

/* The choices called "ours" and "theirs" are made for the best and the worst. */
static status play_best(odds_options options, word argument) {
    choice_aim aims[MOST_RULES] = {0};
    REQUIRE(bed.rules->rules.count <= MOST_RULES);
    for (size_t i = 0; i < bed.rules->rules.count; i++) {
        const char *name = bed.rules->rules.items[i]->name ? bed.rules->rules.items[i]->name : "";
        aims[i] = !strcmp(name, "ours") ? CHOOSE_BEST : !strcmp(name, "theirs") ? CHOOSE_WORST : CHOOSE_AS_USUAL;
    }
    use_options(options);
    return odds_of_best(bed.engine, bed_entries(&bed, "q")->call, &argument, aims, &best);
}

static void close_game(void) {
    best_answer_free(&best);
    bed_close(&bed);
}

/* The chance of yes; or the mean, if play that never ends gives 0. */
static void score_of(const odds_answer *odds, mpq_t out) {
    mpq_set_ui(out, 0, 1);
    for (size_t i = 0; i < odds->count; i++) {
        mpz_t term;
        mpz_init(term);
        mpz_mul_si(term, odds->weights[i], (long)odds->values[i]);
        mpz_add(mpq_numref(out), mpq_numref(out), term);
        mpz_clear(term);
    }
    mpz_set(mpq_denref(out), odds->denominator);
    mpq_canonicalize(out);
}

typedef struct {
    uint64_t random;
    bool in_world, scores; /* The square is a field; the answer is a number, and every game ends. */
    bool counts, pays;     /* A total runs on through the game; or we play alone, and each move costs. */
    bool unscored;         /* Exact odds do not know the mean of some plan. */
    unsigned theirs;       /* A bit for each square on which they choose. */
    buffer text;
} invention;

static int draw(invention *game, int bound) {
    return (int)generator_below(&game->random, (uint64_t)bound);
}

/* Squares beyond the last end the game. Any square may lead to itself. */
static void invent_move(invention *game) {
    static const char *const tests[] = {"d2 = 1", "d3 = 1", "count(d in 3d4 where d > 2) > 1", "2d3kh1 = 3"};
    int sort = draw(game, 3);
    if (sort == 0) {
        buffer_format(&game->text, "%d", draw(game, SQUARES + 2));
    } else {
        const char *test = tests[draw(game, COUNT_OF(tests))];
        int first = draw(game, SQUARES + 3);
        buffer_format(&game->text, "(if %s { %d } else { %d })", test, first, draw(game, SQUARES + 3));
    }
}

/* The usual answer on each square is one bit of `plan`, so each plan is a pair of strategies. */
static void invent(invention *game) {
    static const char *const costs[] = {"-1", "-d2", "-square - 1"};
    static const char *const gains[] = {"0", "1", "-2", "square", "d2"};
    buffer *text = &game->text;
    buffer_put(text, "check bit(plan, at: number) = if at = 0 { remainder(plan, 2) = 1 } else { bit(round_down(plan / "
                     "2), at - 1) }\n"
                     "choice ours \"?\" (plan, at: number) usually bit(plan, at)\n"
                     "choice theirs \"?\" (plan, at: number) usually bit(plan, at)\n");
    buffer_put(text, game->in_world ? "game { square: number }\nscenario q(plan: number) {\n"
                                    : "check q(plan: number) {\n let square = 0\n");
    buffer_format(text, " let total = 0\n while square < %d {\n  ", SQUARES);
    for (int square = 0; square < SQUARES; square++) {
        buffer_format(text, "%sif square = %d {\n   square = if %s(plan, %d) { ", square ? " else " : "", square,
                      game->theirs >> square & 1 ? "theirs" : "ours", square);
        if (game->pays) {
            buffer_format(text, "if d3 = 1 { %d } else { %d }", square + 1, draw(game, SQUARES));
        } else {
            invent_move(game);
        }
        buffer_put(text, " } else { ");
        invent_move(game);
        buffer_format(text, " }\n   total += %s\n  }",
                      game->pays ? costs[draw(game, COUNT_OF(costs))]
                                 : gains[game->counts ? draw(game, COUNT_OF(gains)) : 0]);
    }
    if (game->counts || game->pays) {
        int times = game->pays || draw(game, 2) ? 2 : -1;
        buffer_format(text, "\n  if %s { return %d * total }\n }\n return square + total * %d\n}\n",
                      game->pays ? "square = 0 and d2 = 1" : "d2 = 1", times, times);
        return;
    }
    buffer_put(text, game->scores ? "\n  if d4 = 1 { return square * 3 - 7 }\n }\n return 9 - square * square\n}\n"
                                  : "\n }\n return square != 6\n}\n");
}

/* Play that costs for ever is as bad as can be. */
static void score_plan(invention *game, word plan, mpq_t score) {
    odds_answer odds;
    mpq_set_si(score, game->pays ? WORST : 0, 1);
    if (odds_of(bed.engine, bed_entries(&bed, "q")->call, &plan, NO_FUNCTION, &odds) != STATUS_DONE) {
        REQUIRE(bed_complained(&bed, "never ends"));
        problems_free(&bed.found);
    } else if (!game->counts && !game->pays) {
        REQUIRE(odds.rest == REST_NONE);
        score_of(&odds, score);
    } else if (odds.mean.kind == FIGURE_EXACT) {
        mpq_set(score, odds.mean.value);
    } else {
        game->unscored |= !mpz_sgn(odds.never_ends);
    }
}

/* The most that we can be sure of, whatever they do. Such games need no strategy that looks beyond the square. */
static void try_every_strategy(invention *game, mpq_t most) {
    mpq_t least;
    mpq_t score;
    mpq_inits(least, score, NULL);
    mpq_set_si(most, WORST, 1);
    for (unsigned our_plan = 0; our_plan < PLANS; our_plan++) {
        mpq_set_si(least, -WORST, 1);
        for (unsigned their_plan = 0; !(our_plan & game->theirs) && their_plan < PLANS; their_plan++) {
            if (!(their_plan & ~game->theirs)) {
                score_plan(game, our_plan | their_plan, score);
                mpq_set(least, mpq_cmp(score, least) < 0 ? score : least);
            }
        }
        mpq_set(most, !(our_plan & game->theirs) && mpq_cmp(least, most) > 0 ? least : most);
    }
    mpq_clears(least, score, NULL);
}

static bool bounds_hold(bool scores, const mpq_t truth, double width) {
    double low = best.mean_low;
    double high = best.mean_high;
    size_t last = best.odds.count - 1;
    if (!scores) {
        odds_bounds(&best.odds, best.odds.count && best.odds.values[last] ? best.odds.weights[last] : NULL, &low,
                    &high);
    } else if (!best.has_mean_bounds) {
        return mpq_equal(best.odds.mean.value, truth);
    }
    return low <= mpq_get_d(truth) && mpq_get_d(truth) <= high && high - low <= width * (scores ? PLANS * 2 : 1.001);
}

/* The chances that are listed must give the same mean, but for what is left over. */
static bool plays_as_well(const invention *game, word plan, const mpq_t truth) {
    if (play_best((odds_options){.exact = true}, plan) != STATUS_DONE) {
        return bed_complained(&bed, "never ends") && !mpq_sgn(truth);
    }
    bool is_number = game->scores || game->counts || game->pays;
    mpq_t score;
    mpq_init(score);
    score_of(&best.odds, score);
    bool right =
        best.odds.rest == REST_NONE ? mpq_equal(score, truth) : fabs(mpq_get_d(score) - mpq_get_d(truth)) < 0.01;
    right &= !best.odds.bounded && (!is_number || mpq_equal(best.odds.mean.value, truth));
    mpq_clear(score);
    return right && play_best((odds_options){.within = 1e-9}, plan) == STATUS_DONE &&
           bounds_hold(is_number, truth, 1e-9);
}

static void best_play_equals_the_best_of_all_strategies(void) {
    const char *more = getenv("MUSTER_GAMES");
    uint64_t games = more ? strtoull(more, NULL, 10) : GAMES;
    uint64_t unscored = 0;
    for (uint64_t seed = 0; seed < games; seed++) {
        invention game = {seed, .in_world = seed % 2, .scores = seed % 3 == 0, .counts = seed % 11 == 1,
                          .pays = seed % 11 == 2};
        game.theirs = seed % 4 < 3 && !game.pays ? (unsigned)draw(&game, PLANS) : 0;
        invent(&game);
        bed_open(&bed, buffer_text(&game.text));
        mpq_t truth;
        mpq_init(truth);
        try_every_strategy(&game, truth);
        unscored += game.unscored;
        if (!game.unscored && !plays_as_well(&game, draw(&game, PLANS), truth)) {
            gmp_printf("Game %d is worth %Qd:\n%s\n", (int)seed, truth, buffer_text(&game.text));
            CU_FAIL("best play differs");
        }
        mpq_clear(truth);
        buffer_free(&game.text);
        close_game();
    }
    CU_ASSERT(unscored < games / 8);
}

static void scores(const char *text, const char *wanted) {
    bed_open(&bed, text);
    mpq_t score;
    mpq_t truth;
    mpq_inits(score, truth, NULL);
    REQUIRE(play_best((odds_options){0}, 0) == STATUS_DONE && !mpq_set_str(truth, wanted, 10));
    score_of(&best.odds, score);
    if (!mpq_equal(score, truth) || mpz_sgn(best.odds.never_ends)) {
        gmp_printf("It scores %Qd, and never ends with weight %Zd:\n%s\n", score, best.odds.never_ends, text);
        CU_FAIL("the score is wrong");
    }
    mpq_clears(score, truth, NULL);
}

static void table_is(const char *wanted) {
    buffer text = {0};
    const strategy_table *table = &best.tables.items[0];
    for (size_t i = 0; i < table->rows.count; i++) {
        for (size_t column = 0; column < table->headings.count; column++) {
            buffer_format(&text, "%s %s, ", table->headings.items[column], table->rows.items[i].cells[column]);
        }
        buffer_format(&text, "%s%s; ", table->rows.items[i].answer, table->rows.items[i].usual ? "*" : "");
    }
    if (strcmp(buffer_text(&text), wanted) != 0) {
        printf("The table is: %s\n", buffer_text(&text));
        CU_FAIL("the table is wrong");
    }
    buffer_free(&text);
    close_game();
}

/* One more throw is worth 3.5, and two are worth 4.25. */
static void the_table_has_only_the_values_that_matter(void) {
    scores("choice ours \"Again?\"\ncheck q {\n let noise = d2.total\n let score = d6.total\n"
           " for attempt in 1..2 {\n  if not ours { return score + 0 * noise }\n  score = d6\n }\n return score\n}",
           "14/3");
    table_is("score 3 or less, attempt to go any, yes; score 4, attempt to go 1, no*; score 4, attempt to go 2, yes; "
             "score 5 or more, attempt to go any, no*; ");
    scores("unit Gun { shells: 0..2 }\nchoice ours \"Which?\" among gun in Gun\n"
           "scenario q {\n Gun(name: \"Left\", shells: 1)\n Gun(name: \"Right\", shells: 2 * d2 - 2)\n return "
           "ours.shells\n}",
           "3/2");
    table_is("Right.shells 0, Left*; Right.shells 2, Right; ");
}

static void a_choice_sees_what_has_been_thrown_and_nothing_to_come(void) {
    scores("choice ours \"Which?\" among 1..6\ncheck q {\n let thrown = d6\n return ours = thrown\n}", "1");
    close_game();
    scores("choice ours \"Which?\" among 1..6\ncheck q = ours = d6", "1/6");
    table_is("1*; ");
    scores("choice ours \"How many?\" (most: number) among 1..most\ncheck q = ours(d6)", "7/2");
    close_game();
    scores("choice ours \"Which?\" among 1..2\ncheck q = round(chance(ours = 1)) + ours", "3");
    close_game();
}

static void the_usual_answer_wins_a_tie_unless_the_game_would_never_end(void) {
    scores("choice ours \"Wait?\" usually yes\ncheck q {\n let turn = 0\n while turn < 3 and ours { turn += 1 }\n "
           "return d2 = 1\n}",
           "1/2");
    table_is("yes*; ");
    scores("choice ours \"Wait?\" usually yes\ncheck q {\n while ours { }\n return d2 = 1\n}", "1/2");
    table_is("no; ");
    scores("choice ours \"Wait?\" usually yes\ncheck q {\n while ours { }\n return no\n}", "0");
    table_is("no; ");
    scores("choice theirs \"Wait?\" usually yes\ncheck q {\n while theirs { }\n return d6.total\n}", "7/2");
    table_is("no; ");
}

/* Leading by 2 first, from level, with chance 2/3 a point, is 4/5. The count of points makes the positions endless. */
static void endless_positions_give_bounds_for_a_flag_and_no_mean(void) {
    static const char game[] =
        "choice ours \"Press?\"\n%s q {\n let won = 0\n let lost = 0\n while abs(won - lost) < 2 {\n"
        "  if d3 >= (if ours { 2 } else { 3 }) { won += 1 } else { lost += 1 }\n }\n return %s\n}";
    char text[sizeof game * 2];
    mpq_t truth;
    mpq_init(truth);
    mpq_set_ui(truth, 4, 5);
    snprintf(text, sizeof text, game, "check", "won > lost");
    bed_open(&bed, text);
    CU_ASSERT(play_best((odds_options){.budget = 0.01}, 0) == STATUS_DONE && best.odds.bounded &&
              bounds_hold(false, truth, 1e-6));
    CU_ASSERT_EQUAL(play_best((odds_options){.budget = 0.01, .exact = true}, 0), STATUS_OVER_BUDGET);
    close_game();
    snprintf(text, sizeof text, game, "check", "won");
    bed_open(&bed, text);
    CU_ASSERT(play_best((odds_options){.budget = 0.01}, 0) == STATUS_OVER_BUDGET && bed_complained(&bed, "best play"));
    close_game();
    mpq_clear(truth);
}

static void errors_on_any_path_are_reported(void) {
    bed_open(&bed, "choice ours \"How many?\" among 0..2 usually 1\ncheck q = d6 / ours");
    CU_ASSERT(play_best((odds_options){0}, 0) == STATUS_FAULT && bed_complained(&bed, "divide by zero"));
    close_game();
    bed_open(&bed,
             "choice ours \"Again?\"\ncheck q {\n let score = d6!.total\n return if ours { 3 } else { score }\n}");
    CU_ASSERT(play_best((odds_options){0}, 0) == STATUS_FAULT && bed_complained(&bed, "no limit"));
    close_game();
}

/* Each of three dice is worth 4.25 with one more throw. Of two, the higher is worth 161/36, and the lower,
 * which is 1 to 6 in 11, 9, 7, 5, 3 and 1 ways, is worth (27 x 3.5 + 20 + 15 + 6) / 36. */
static void dice_that_outlast_their_throw_are_seen(void) {
    scores("choice ours \"Keep?\" (face: number)\ncheck q {\n let kept = those(d in 3d6 where ours(d))\n"
           " return kept.total + (3 - kept.count)d6\n}",
           "51/4");
    table_is("face 3 or less, no*; face 4 or more, yes; ");
    scores("choice ours \"Again?\"\ncheck q {\n let r = 2d6\n if ours { r = together(r.best(1), d6) }\n"
           " return r.total\n}",
           "593/72");
    table_is("r.sorted(2) 3 or less, yes; r.sorted(2) 4 or more, no*; ");
}

/* With one card of each left, to go on is worth 1/2. So it is 2/3 from two of each, and one stops when ahead. */
static void a_pile_has_a_column_for_a_kind_of_card(void) {
    scores("die Pack { 2 of 1, 2 of -1 }\nchoice ours \"Deal?\"\ncheck q {\n let pack = pile(Pack)\n let won = 0\n"
           " while pack.count > 0 and ours { won += deal(pack) }\n return won\n}",
           "2/3");
    CU_ASSERT(best.sees_cards && best.tables.items[0].headings.count == 2 &&
              strstr(best.tables.items[0].headings.items[0], "1 in pack"));
    close_game();
}

static void mean_is(const char *text, const char *wanted) {
    bed_open(&bed, text);
    mpq_t truth;
    mpq_init(truth);
    REQUIRE(play_best((odds_options){0}, 0) == STATUS_DONE && !mpq_set_str(truth, wanted, 10));
    CU_ASSERT(best.odds.mean.kind == FIGURE_EXACT && mpq_equal(best.odds.mean.value, truth));
    mpq_clear(truth);
}

static void a_total_that_decides_nothing_may_have_no_limit(void) {
    /* Stopping at 15 takes 20/6 throws, of which the first is free, and gives 17.5. */
    mean_is("choice ours \"Pay to throw again?\"\ncheck q {\n let paid = 0\n let score = d20.total\n"
            " while ours {\n  paid += 1\n  score = d20\n }\n return score - paid\n}",
            "91/6");
    table_is("score 14 or less, yes; score 15 or more, no*; ");
    /* A careful hit takes 2 x 6/5 turns, and a hasty one 3. */
    mean_is("choice theirs \"Take care?\"\ncheck turns {\n let spent = 0\n while yes {\n  let care = theirs\n"
            "  spent += if care { 2 } else { 1 }\n  if d6 >= (if care { 2 } else { 5 }) { return spent }\n }\n}\n"
            "check q = sum(hit in 1..3: turns)",
            "36/5");
    table_is("yes; ");
    /* Each call's die waits for the calls beneath it. */
    mean_is("choice ours \"Again?\"\ncheck dice(n: number) {\n if n = 0 { return 0 }\n let score = d6.total\n"
            " return (if ours { d6 } else { score }) - -1 * dice(n - 1)\n}\ncheck q = dice(20)",
            "85");
    close_game();
    /* A count that is never used is no part of a position. */
    scores(
        "choice ours \"Again?\"\ncheck q {\n let throws = 0\n while d6 < 6 and ours { throws += 1 }\n return d2 = 1\n}",
        "1/2");
    CU_ASSERT_FALSE(best.odds.bounded);
    close_game();
    /* Waiting is free, so the total must stay in the positions. */
    scores(
        "choice ours \"Wait?\" usually yes\ncheck q {\n let score = d6.total\n while ours { }\n return score + d2\n}",
        "5");
    table_is("no; ");
}

/* Each budget gives a refusal, or an answer that holds, until one is enough for the exact answer. */
static void starve(const char *text, const char *wanted, bool is_number) {
    bed_open(&bed, text);
    mpq_t truth;
    mpq_init(truth);
    REQUIRE(!mpq_set_str(truth, wanted, 10));
    bool exact = false;
    for (int work = 1; !exact; work += 13) {
        problems_free(&bed.found);
        status ended = play_best((odds_options){.budget = work / 2e8}, 0);
        REQUIRE(ended == STATUS_OVER_BUDGET ? bed_complained(&bed, "budget")
                                            : ended == STATUS_DONE && bounds_hold(is_number, truth, 1e-6));
        exact = ended == STATUS_DONE && !best.odds.bounded;
    }
    mpq_clear(truth);
    close_game();
}

static void running_out_of_budget_anywhere_is_safe(void) {
    starve("choice ours \"Again?\"\ncheck q {\n let held = 0\n while held < 6 {\n"
           "  if ours { held = if d3 = 1 { 0 } else { held + d3 } } else { return d6 <= held }\n }\n return yes\n}",
           "1", false);
    starve("choice ours \"Again?\"\ncheck q {\n let paid = 0\n let r = 2d2\n"
           " while ours {\n  paid += 1\n  r = 2d2\n }\n return 4 * r.highest - paid\n}",
           "23/3", true);
}

SUITE(TEST(best_play_equals_the_best_of_all_strategies), TEST(the_table_has_only_the_values_that_matter),
      TEST(a_choice_sees_what_has_been_thrown_and_nothing_to_come), TEST(dice_that_outlast_their_throw_are_seen),
      TEST(a_pile_has_a_column_for_a_kind_of_card), TEST(a_total_that_decides_nothing_may_have_no_limit),
      TEST(the_usual_answer_wins_a_tie_unless_the_game_would_never_end),
      TEST(endless_positions_give_bounds_for_a_flag_and_no_mean), TEST(errors_on_any_path_are_reported),
      TEST(running_out_of_budget_anywhere_is_safe))
