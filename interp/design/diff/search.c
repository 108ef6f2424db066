/* Looks for the inputs at which two rulesets differ most. It tries every combination of the likeliest values, and then
 * of the less likely, while those are few enough. Beyond that it uses hill climbing with random restarts: it changes
 * one input at a time, and keeps what moves the odds further. The seed is fixed, so the answer is always the same. */
#include "interp/design/diff/varying_inputs.h"
#include "interp/vm/generator.h"

#include <math.h>
#include <string.h>

enum { RANDOM_STARTS = 1200, MOST_INPUTS_CHANGED = 16 };

static const double NO_SHIFT = 1e-12;
static const double BUDGETS_IN_A_SEARCH = 0.1;

typedef struct {
    uint16_t choice[MOST_VARYING_INPUTS]; /* Of each input's candidates. */
} position;

typedef struct {
    sweep *const *cases;
    odds_options asked;
    odds_engine *engines[SIDES];
    arena memory;
    varying_inputs inputs;
    interner outcome_names, visited;
    LIST(double) gains; /* By outcome. */
    double unknown;     /* What the two answers have left over. */
    buffer name;
    size_t tried;
    double spent;
    bool exhaustive; /* It is going through every combination that there is. */
    status ended;
    position best;
    double best_shift;
} search;

static bool show_progress(void *user, double spent) {
    (void)spent;
    const search *s = user;
    return !s->asked.progress || s->asked.progress(s->asked.user, fmin(1, (double)s->tried / MOST_TRIES));
}

static const candidate *chosen(const search *s, const position *at, size_t i) {
    return &s->inputs.items[i].candidates.items[at->choice[i]];
}

static status odds_at(search *s, diff_side side, const position *at, odds_answer *answer) {
    sweep *cases = s->cases[side];
    cases->chosen_count = 0;
    for (size_t i = 0; i < s->inputs.count; i++) {
        const input *what = s->inputs.items[i].what[side];
        if (what && chosen(s, at, i)->typed) {
            cases->chosen[cases->chosen_count++] = (given_input){*what, chosen(s, at, i)->value[side]};
        }
    }
    status ended = sweep_set_up(cases);
    if (ended == STATUS_DONE) {
        ended = odds_of(s->engines[side], sweep_function(cases), cases->arguments, sweep_given_function(cases), answer);
        s->spent += odds_spent(s->engines[side]);
    }
    return ended;
}

static status add_gains(search *s, diff_side side, const odds_answer *answer) {
    const sweep *cases = s->cases[side];
    bool done = true;
    mpq_t chance;
    mpq_init(chance);
    mpz_set(mpq_denref(chance), answer->denominator);
    mpz_set(mpq_numref(chance), answer->left_over);
    s->unknown += mpq_get_d(chance);
    for (size_t i = 0; done && i <= answer->count; i++) {
        bool added;
        s->name.length = 0;
        if (i < answer->count) {
            value_write(&cases->vm->values, type_as_outcome(cases->rule->result), answer->values[i], &s->name);
        } else {
            buffer_put(&s->name, "\nnever ends");
        }
        int32_t place = intern(&s->outcome_names, buffer_text(&s->name), s->name.length, &added);
        done = !s->name.failed && place != NOT_INTERNED && (!added || LIST_PUSH(&s->gains, 0));
        if (done) {
            mpz_set(mpq_numref(chance), i < answer->count ? answer->weights[i] : answer->never_ends);
            s->gains.items[place] += side == AFTER ? mpq_get_d(chance) : -mpq_get_d(chance);
        }
    }
    mpq_clear(chance);
    return done ? STATUS_DONE : STATUS_NO_MEMORY;
}

/* The least that the shift can be. Below 0 if either ruleset cannot answer: inputs that were tried blindly may make no
 * sense. */
static double shift_at(search *s, const position *at) {
    intern_clear(&s->outcome_names);
    s->gains.count = 0;
    s->unknown = 0;
    for (diff_side side = BEFORE; side < SIDES; side++) {
        odds_answer answer;
        status ended = odds_at(s, side, at, &answer);
        ended = ended == STATUS_DONE ? add_gains(s, side, &answer) : ended;
        if (ended != STATUS_DONE) {
            s->ended = ended == STATUS_NO_MEMORY || ended == STATUS_CANCELLED ? ended : s->ended;
            problems_free(s->cases[side]->vm->found);
            return -1;
        }
    }
    double shift = 0;
    for (size_t i = 0; i < s->gains.count; i++) {
        shift += fabs(s->gains.items[i]) / 2;
    }
    return fmax(0, shift - s->unknown);
}

/* To say that nothing changes is worth the whole budget, if that can settle it. */
static bool can_go_on(const search *s) {
    double allowed = s->exhaustive && s->best_shift < NO_SHIFT ? 1 : BUDGETS_IN_A_SEARCH;
    return s->ended == STATUS_DONE && s->tried < (size_t)2 * MOST_TRIES && s->spent < allowed;
}

/* Each input that is set counts 1, and less than 1 more for how far it has gone. */
static double distance_from_usual(const search *s, const position *at) {
    double distance = 0;
    for (size_t i = 0; i < s->inputs.count; i++) {
        double away = chosen(s, at, i)->distance;
        distance += at->choice[i] ? 1 + s->inputs.items[i].is_shift + away / (away + MOST_VARYING_INPUTS) : 0;
    }
    return distance;
}

/* Of equal shifts, the one with the fewest and plainest inputs is kept. */
static bool try_position(search *s, position at) {
    bool added = false;
    if (can_go_on(s) && intern(&s->visited, &at, sizeof at, &added) == NOT_INTERNED) {
        s->ended = STATUS_NO_MEMORY;
    }
    if (!added) {
        return false;
    }
    s->tried++;
    double shift = shift_at(s, &at);
    bool better = shift > s->best_shift + NO_SHIFT ||
                  (shift > s->best_shift - NO_SHIFT && distance_from_usual(s, &at) < distance_from_usual(s, &s->best));
    if (better) {
        s->best = at;
        s->best_shift = shift;
    }
    return better;
}

static void climb(search *s, priority rank) {
    for (bool better = true; better;) {
        better = false;
        for (size_t i = 0; i < s->inputs.count; i++) {
            for (size_t choice = 0; choice < s->inputs.items[i].up_to[rank]; choice++) {
                position next = s->best;
                next.choice[i] = (uint16_t)choice;
                better |= try_position(s, next);
            }
        }
    }
}

/* A change may show only when several inputs are set together, and climbing from the defaults never finds that. */
static void try_at_random(search *s) {
    uint64_t source = 0;
    for (size_t start = 0; start < RANDOM_STARTS; start++) {
        position at = {{0}};
        for (size_t changed = 0; changed < 2 + start % MOST_INPUTS_CHANGED; changed++) {
            size_t i = (size_t)generator_below(&source, s->inputs.count);
            size_t reach = s->inputs.items[i].up_to[generator_below(&source, PRIORITIES)];
            at.choice[i] = reach > 1 ? (uint16_t)generator_below(&source, reach) : 0;
        }
        try_position(s, at);
    }
}

static bool next_position(const search *s, priority rank, position *at) {
    for (size_t i = 0; i < s->inputs.count; i++) {
        if (++at->choice[i] < s->inputs.items[i].up_to[rank]) {
            return true;
        }
        at->choice[i] = 0;
    }
    return false;
}

static double count_positions(const search *s, priority rank) {
    double positions = 1;
    for (size_t i = 0; i < s->inputs.count; i++) {
        positions *= (double)s->inputs.items[i].up_to[rank];
    }
    return positions;
}

/* Gives whether it tried every set of inputs that there is. */
static bool explore(search *s) {
    double positions = count_positions(s, PRIORITY_OTHER);
    s->exhaustive = positions <= MOST_TRIES;
    bool whole = s->inputs.count < MOST_VARYING_INPUTS;
    for (size_t i = 0; i < s->inputs.count; i++) {
        whole &= s->inputs.items[i].whole;
    }
    position at = {{0}};
    try_position(s, at);
    climb(s, PRIORITY_CHANGED);
    for (priority rank = PRIORITY_CHANGED; rank < PRIORITIES && count_positions(s, rank) <= MOST_TRIES; rank++) {
        while (next_position(s, rank, &at)) {
            try_position(s, at);
        }
    }
    if (!s->exhaustive) {
        climb(s, PRIORITY_OTHER);
        try_at_random(s);
        climb(s, PRIORITY_OTHER);
    }
    return whole && (double)s->tried == positions;
}

static status table_at(search *s, diff_side side, const position *at, case_table **out) {
    odds_answer answer;
    status ended = odds_at(s, side, at, &answer);
    if (ended != STATUS_DONE) {
        return ended;
    }
    *out = sweep_new_table(s->cases[side]);
    bool made =
        *out && cases_add_exact(*out, s->engines[side], &s->cases[side]->vm->values, &answer) && cases_finish(*out);
    return made ? STATUS_DONE : STATUS_NO_MEMORY;
}

static status compare_at(search *s, const position *at, comparison made, difference *out) {
    for (size_t i = 0; i < s->inputs.count; i++) {
        const char *typed = chosen(s, at, i)->typed;
        if (typed && !ARENA_PUSH(&out->memory, &made.inputs,
                                 (setting){diff_text(out, s->inputs.items[i].name), diff_text(out, typed)})) {
            return STATUS_NO_MEMORY;
        }
    }
    case_table *tables[SIDES] = {0};
    status ended = table_at(s, BEFORE, at, &tables[BEFORE]);
    ended = ended == STATUS_DONE ? table_at(s, AFTER, at, &tables[AFTER]) : ended;
    if (ended == STATUS_DONE && !diff_compare(out, made, tables, (size_t[]){0, 0})) {
        ended = STATUS_NO_MEMORY;
    }
    cases_free(tables[BEFORE]);
    cases_free(tables[AFTER]);
    return ended;
}

/* The defaults are shown too if they make a difference, though a smaller one. */
static status report_search(search *s, bool tried_all, difference *out) {
    const position usual = {{0}};
    bool at_usual = distance_from_usual(s, &s->best) == 0;
    comparison made = {.chosen = s->tried > 1      ? INPUTS_LARGEST
                                 : s->inputs.count ? INPUTS_USUAL
                                                   : INPUTS_NONE,
                       .tried = s->tried,
                       .tried_all = tried_all};
    status ended = compare_at(s, &s->best, made, out);
    if (ended == STATUS_DONE && !at_usual && shift_at(s, &usual) > NO_SHIFT) {
        ended = compare_at(s, &usual, (comparison){.chosen = INPUTS_USUAL}, out);
        if (ended == STATUS_DONE) {
            comparison *last = &out->comparisons.items[out->comparisons.count - 1];
            last->ranking = last[-1].ranking;
        }
    }
    return ended == STATUS_DONE ? s->ended : ended;
}

static status run_search(search *s, difference *out) {
    if (!s->engines[BEFORE] || !s->engines[AFTER] || !find_varying_inputs(&s->memory, s->cases, &s->inputs)) {
        return STATUS_NO_MEMORY;
    }
    /* If even the defaults are over budget, say so without spending as much again. */
    for (diff_side side = BEFORE; side < SIDES; side++) {
        odds_answer answer;
        status ended = odds_at(s, side, &s->best, &answer);
        if (ended != STATUS_DONE && ended != STATUS_FAULT) {
            return ended;
        }
        problems_free(s->cases[side]->vm->found);
    }
    bool tried_all = explore(s);
    return s->ended == STATUS_DONE ? report_search(s, tried_all, out) : s->ended;
}

status diff_search(sweep *const cases[SIDES], odds_options options, difference *out) {
    search s = {.cases = cases, .asked = options, .best_shift = -1};
    options.progress = show_progress;
    options.user = &s;
    for (diff_side side = BEFORE; side < SIDES; side++) {
        cases[side]->chosen = arena_array(&cases[side]->memory, MOST_VARYING_INPUTS, sizeof *cases[side]->chosen);
        s.engines[side] = cases[side]->chosen ? odds_engine_new(cases[side]->vm, &options) : NULL;
    }
    status ended = run_search(&s, out);
    odds_engine_free(s.engines[BEFORE]);
    odds_engine_free(s.engines[AFTER]);
    arena_free(&s.memory);
    intern_free(&s.outcome_names);
    intern_free(&s.visited);
    LIST_FREE(&s.gains);
    buffer_free(&s.name);
    return ended;
}
