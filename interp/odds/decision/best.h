/* Best play: the odds when some choices are made for the highest answer, and others for the lowest. */
#ifndef MUSTER_ODDS_DECISION_BEST_H
#define MUSTER_ODDS_DECISION_BEST_H

#include "interp/odds/odds.h"

typedef enum { CHOOSE_AS_USUAL, CHOOSE_BEST, CHOOSE_WORST } choice_aim;

typedef struct {
    const char **cells; /* One for each heading: "3", "2-5", "20 or more", "any". */
    const char *answer; /* As it is typed. */
    bool usual;         /* It is the usual answer throughout this row. */
} strategy_row;

/* What to answer to one choice. With no headings its one row holds always. With no rows, it is never put. */
typedef struct {
    const model_rule *choice;
    choice_aim aim;
    LIST(const char *) headings; /* The values that turn out to matter: "held", "Hero.luck". */
    LIST(strategy_row) rows;
    bool too_large; /* It would have taken too long to make, so it has no rows. */
} strategy_table;

typedef struct {
    odds_answer odds;     /* Under the strategy. If it is `bounded` and a flag, it also bounds truly best play. */
    bool has_mean_bounds; /* A bounded number has no exact mean, but that of truly best play is within these. */
    double mean_low, mean_high;
    LIST(strategy_table) tables; /* One for each choice that has an aim, in the order of the rules. */
    bool sees_cards;             /* Cards are dealt, and every choice is taken to have seen them all. */
    size_t positions;
    struct process *game; /* It holds the tables. */
} best_answer;

/* As odds_of, for a function that gives a flag, a number or a fraction. `aims` is by rule index, and only choices have
 * one. The odds last until the engine's next question. Start *out from zero, and free it however
 * this ends. Over budget, the problem has no advice. */
status odds_of_best(odds_engine *engine, int32_t function_index, const word *arguments, const choice_aim *aims,
                    best_answer *out);
void best_answer_free(best_answer *answer);

#endif
