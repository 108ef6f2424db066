/* A rule and the inputs that were typed for it, as a run of cases: one for each combination of swept values. */
#ifndef MUSTER_QUESTION_SWEEP_H
#define MUSTER_QUESTION_SWEEP_H

#include "interp/question/cases.h"
#include "interp/vm/setup.h"

typedef struct {
    input what;
    LIST(word) values; /* In the machine's store. */
    bool swept;        /* It was typed as a range, a list or `all`, even if that is one value. */
} sweep_input;

/* Empties the world, and fills it with a game whose own fields are as `given`. */
typedef run_status position_maker(void *user, machine *vm, const given_input *given, size_t count);

/* Start from zero, with `rule`, `kind` (of the unit that takes it, or NULL) and `given` (or NULL). */
typedef struct {
    const model_rule *rule;
    const model_kind *kind;
    const model_rule *given;
    const char *name, *label, *given_text; /* For the answer's heading. */
    position_maker *start;                 /* NULL for a new game with no units. */
    void *start_user;

    arena memory;
    machine *vm; /* It is quiet. */
    LIST(sweep_input) inputs;
    size_t case_count;
    given_input *chosen; /* One for each input, in the case that is set up; then room for one that overrides them. */
    size_t chosen_count;
    word *arguments;
} sweep;

/* Makes the machine, and reads words such as "night", "stands=1..5" and "quality=all". Close it however this ends. */
status sweep_open(sweep *cases, const program *code, const char *const *words, size_t count, problems *found);
void sweep_close(sweep *cases);

/* What a question about `rule` accepts. The fields of held units, such as `foe.skill`, can run to hundreds, so they are
 * left out if the words need none. False when memory runs out. */
bool inputs_for_words(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind,
                      const char *const *words, size_t count, input_list *out);
bool words_name_inputs(const input_list *offered, const char *const *words, size_t count); /* Every one of them. */

int32_t sweep_function(const sweep *cases); /* To call with `arguments`. */
int32_t sweep_given_function(const sweep *cases);

void sweep_choose(sweep *cases, size_t index);     /* Fills `chosen`. The last input changes fastest. */
status sweep_set_up(sweep *cases);                 /* The world and the arguments, for what is chosen. */
status sweep_set_case(sweep *cases, size_t index); /* Both. */

case_table *sweep_new_table(const sweep *cases); /* With its inputs, and no case yet. NULL when memory runs out. */

/* Whether the latest problem marks just this name in the rules. */
bool latest_points_at(const problems *found, const char *name);

/* If the rules have failed for want of a unit that the question could have given, says how to give one. */
void advise_on_missing_unit(const sweep *cases);

/* ---- solver.c ---- */

typedef struct {
    odds_options odds; /* A simulation takes its budget and its progress function too. */
    uint64_t trials;   /* To simulate each case; or 0, to work it out. */
    uint64_t seed;
    int threads;
    bool plain;
    const char *best, *worst; /* As in muster_method. */
    bool keep_going; /* A case that fails is marked, and only the first adds its error. If all fail, so does the sweep.
                      */
} solving;

/* The odds of every case. *out is NULL unless it is STATUS_DONE. Progress is through the sweep, if it is one. */
status sweep_solve(sweep *cases, const solving *how, case_table **out);

/* ---- sweep_values.c ---- */

/* The words, with "stands=0", "to" and "4" as one. NULL when memory runs out. */
const char **join_ranges(arena *memory, const char *const *words, size_t count, size_t *joined_count);

/* Reads what follows "name=" into out->values, and adds their number to *count. More than a sweep may have are counted
 * and not kept. */
status read_sweep_values(sweep *cases, const char *typed, sweep_input *out, double *count);

#endif
