/* Moves the boundaries between a chart's rows. Rows keep their order, and each keeps at least one number.
 *
 * The search is best first. From a layout it tries each boundary and each row in each place, pushing the neighbours
 * along, and goes on from the nearest layout that it has not yet left. If that finds nothing exact and the layouts are
 * few, it tries them all. Each is compiled and answered afresh. */
#include "interp/design/tune/layouts.h"

#include "lang/compile/compile.h"

#include <math.h>
#include <string.h>

enum { MOST_LAYOUTS = 6000, MOST_SIMULATED = 200, PATIENCE = 10, PLACES_TRIED = 100, THINNING = 10 };

static const double BUDGETS_IN_A_SEARCH = 2;

static bool count_work(void *user, double spent) {
    chart_search *s = user;
    s->spent_now = spent;
    double done = fmax((double)s->layouts.count / MOST_LAYOUTS, s->spent / BUDGETS_IN_A_SEARCH);
    return !s->asked.odds.progress || s->asked.odds.progress(s->asked.odds.user, fmin(done, 1));
}

static void make_arms(const chart_search *s, const word *starts, model_arm *arms) {
    for (size_t i = 0; i < s->count; i++) {
        arms[i] = (model_arm){.from = starts[i], .choice = (int)s->bands[i].row};
    }
}

static status odds_with(chart_search *s, model_arm *arms, size_t count, problems *found, case_table **table) {
    const model_branch *original = s->chart->table->lookup;
    model_branch moved = {.arms = {arms, count, count}};
    s->chart->table->lookup = &moved;
    program *code;
    status ended = compile(s->rules, WITHOUT_EXAMPLES, &code);
    s->chart->table->lookup = original;

    const sweep *like = s->cases;
    sweep cases = {.rule = like->rule,
                   .kind = like->kind,
                   .given = like->given,
                   .name = like->name,
                   .label = like->label,
                   .given_text = like->given_text,
                   .start = like->start,
                   .start_user = like->start_user};
    ended = ended == STATUS_DONE ? sweep_open(&cases, code, s->words, like->inputs.count, found) : ended;
    solving how = s->asked;
    how.odds.progress = count_work;
    how.odds.user = s;
    s->spent_now = 0;
    ended = ended == STATUS_DONE ? solve_whole(&cases, how, table) : ended;
    s->spent += how.trials ? BUDGETS_IN_A_SEARCH / MOST_SIMULATED : s->spent_now;
    sweep_close(&cases);
    program_free(code);
    return ended == STATUS_DONE && !count_work(s, 0) ? STATUS_CANCELLED : ended;
}

static bool can_go_on(const chart_search *s) {
    return s->layouts.count < MOST_LAYOUTS && s->spent < BUDGETS_IN_A_SEARCH;
}

/* Only the chart as it stands must have an answer. Another layout may, for one, make a --given impossible. */
static status try_layout(chart_search *s, const word *starts) {
    bool added;
    layout made = {.number = intern(&s->starts, starts, s->count * sizeof *starts, &added)};
    if (made.number == NOT_INTERNED || !added) {
        return made.number == NOT_INTERNED ? STATUS_NO_MEMORY : STATUS_DONE;
    }
    problems ignored = {0};
    problems *found = made.number ? &ignored : s->cases->vm->found;
    case_table *table = NULL;
    model_arm arms[MOST_BANDS];
    make_arms(s, starts, arms);
    status ended = odds_with(s, arms, s->count, found, &table);
    if (ended == STATUS_DONE && !tune_measure(s->out, table, 0, &made.measured)) {
        ended = tune_refuse_mean(s->out, found);
    }
    if (ended == STATUS_DONE && !made.number) {
        s->out->circumstances = tune_inputs_text(s->out, table, 0, false);
        memcpy(s->out->now, made.measured.gives, sizeof s->out->now);
        ended = tune_check_texts(s->cases, table, s->out);
    }
    for (size_t i = 1; i < s->count; i++) {
        made.moved += llabs(starts[i] - s->bands[i].range.low);
    }
    cases_free(table);
    problems_free(&ignored);
    if (ended == STATUS_DONE) {
        return LIST_PUSH(&s->layouts, made) ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    return made.number && (ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET) ? STATUS_DONE : ended;
}

/* Moves the starts of the bands from `first` to `last`. */
static status try_moving(chart_search *s, const word *from, size_t first, size_t last, word away) {
    word starts[MOST_BANDS] = {from[0]};
    for (size_t i = 1; i < s->count; i++) {
        size_t pusher = i < first ? first : i > last ? last : i;
        word pushed = from[pusher] + away + (word)i - (word)pusher;
        starts[i] = i == pusher || (i < pusher ? from[i] > pushed : from[i] < pushed) ? pushed : from[i];
    }
    bool fits = starts[1] > s->lowest && starts[s->count - 1] <= s->highest;
    return fits && can_go_on(s) ? try_layout(s, starts) : STATUS_DONE;
}

/* Small moves come first, in case the budget runs out. Far places are tried ever more thinly. */
static status try_neighbours(chart_search *s, int32_t number) {
    word from[MOST_BANDS] = {0};
    memcpy(from, intern_key(&s->starts, number), s->count * sizeof *from);
    status ended = STATUS_DONE;
    for (word away = 1; away <= s->highest - s->lowest; away += away < PLACES_TRIED ? 1 : away / THINNING) {
        for (size_t first = 1; first < s->count; first++) {
            for (size_t last = first; ended == STATUS_DONE && last <= first + 1 && last < s->count; last++) {
                ended = try_moving(s, from, first, last, -away);
                ended = ended == STATUS_DONE ? try_moving(s, from, first, last, away) : ended;
            }
        }
    }
    return ended;
}

/* Distances that differ only by rounding are equal, so that the layout that moves least comes first. */
static int nearest_first(const void *first, const void *second) {
    const double grain = 1e12;
    const layout *a = first;
    const layout *b = second;
    double apart = round(a->measured.distance * grain) - round(b->measured.distance * grain);
    if (apart != 0 || a->moved != b->moved) {
        return apart < 0 || (apart == 0 && a->moved < b->moved) ? -1 : 1;
    }
    return a->number - b->number;
}

static layout *nearest_not_left(chart_search *s) {
    layout *nearest = NULL;
    for (size_t i = 0; i < s->layouts.count; i++) {
        if (!s->layouts.items[i].left && (!nearest || nearest_first(&s->layouts.items[i], nearest) < 0)) {
            nearest = &s->layouts.items[i];
        }
    }
    return nearest;
}

/* Whether the question looks up any key that is `far` or more beyond the outermost boundary, on one side. With no row
 * there, it then fails. */
static status goes_beyond(chart_search *s, const word *starts, bool upwards, word far, bool *out) {
    model_arm arms[MOST_BANDS + 1];
    make_arms(s, starts, arms + !upwards);
    if (upwards) {
        arms[s->count] = (model_arm){.from = starts[s->count - 1] + far, .choice = NO_CHOICE};
    } else {
        arms[0] = (model_arm){.from = starts[0], .choice = NO_CHOICE};
        arms[1].from = starts[1] - far;
    }
    problems ignored = {0};
    case_table *table = NULL;
    status ended = odds_with(s, arms, s->count + 1, &ignored, &table);
    cases_free(table);
    problems_free(&ignored);
    *out = ended == STATUS_FAULT;
    return ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET ? STATUS_DONE : ended;
}

/* How many numbers the first or the last band must span to hold all the keys that come its way, up to `most`. */
static status find_span(chart_search *s, const word *starts, bool upwards, word most, word *out) {
    status ended = STATUS_DONE;
    word least = 1;
    for (word far = 1; ended == STATUS_DONE && least < most && s->spent < BUDGETS_IN_A_SEARCH / 2;) {
        bool beyond;
        ended = goes_beyond(s, starts, upwards, far, &beyond);
        least = beyond ? far + 1 : least;
        most = beyond ? most : far;
        far = far * 2 < most ? far * 2 : least + (most - least) / 2;
    }
    *out = least;
    return ended;
}

static word smaller(word a, word b) {
    return a < b ? a : b;
}

/* Boundaries go no further than it takes to clear this question's keys, and leave no row that nothing can reach. */
static status find_room(chart_search *s, const word *starts) {
    key_range reach = s->chart->table->reach;
    key_range first = s->bands[0].range;
    key_range last = s->bands[s->count - 1].range;
    word bottom = -smaller(reach.no_low ? LARGEST_KEY : -reach.low, first.no_low ? LARGEST_KEY : -first.low);
    word top = smaller(reach.no_high ? LARGEST_KEY : reach.high, last.no_high ? LARGEST_KEY : last.high);
    word below = 1;
    word above = 1;
    word most_below = bottom < starts[1] ? starts[1] - bottom : 1;
    word most_above = top > last.low ? top - last.low + 1 : 1;
    status ended = find_span(s, starts, false, most_below, &below);
    ended = ended == STATUS_DONE ? find_span(s, starts, true, most_above, &above) : ended;
    word spare = (word)s->count - 1;
    s->lowest = starts[1] - smaller(below + spare, most_below);
    s->highest = last.low - 1 + smaller(above + spare, most_above);
    return ended;
}

static bool has_few_layouts(const chart_search *s) {
    double layouts = 1;
    for (size_t i = 1; i < s->count; i++) {
        layouts *= (double)(s->highest - s->lowest + 1 - (word)i) / (double)i;
    }
    return layouts <= MOST_LAYOUTS;
}

static status try_every_layout(chart_search *s, word *starts, size_t band) {
    if (band == s->count) {
        return try_layout(s, starts);
    }
    status ended = STATUS_DONE;
    word latest = s->highest - (word)(s->count - 1 - band);
    for (starts[band] = (band > 1 ? starts[band - 1] : s->lowest) + 1;
         ended == STATUS_DONE && starts[band] <= latest && can_go_on(s); starts[band]++) {
        ended = try_every_layout(s, starts, band + 1);
    }
    return ended;
}

status search_layouts(chart_search *s) {
    word starts[MOST_BANDS] = {-LARGEST_NUMBER};
    for (size_t i = 1; i < s->count; i++) {
        starts[i] = s->bands[i].range.low;
    }
    status ended = try_layout(s, starts);
    ended = ended == STATUS_DONE ? find_room(s, starts) : ended;
    layout best = {.measured.distance = HUGE_VAL};
    layout *next;
    for (int idle = 0; ended == STATUS_DONE && idle < PATIENCE && can_go_on(s) && (next = nearest_not_left(s));
         idle++) {
        if (nearest_first(next, &best) < 0) {
            best = *next;
            idle = 0;
        }
        next->left = true;
        ended = try_neighbours(s, next->number);
    }
    if (ended == STATUS_DONE && !best.measured.on_target && has_few_layouts(s)) {
        ended = try_every_layout(s, starts, 1);
    }
    if (ended == STATUS_DONE) {
        qsort(s->layouts.items, s->layouts.count, sizeof *s->layouts.items, nearest_first);
    }
    return ended;
}
