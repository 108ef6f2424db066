/* States that wait at an instruction: how they get there, and how they are made ready to go on. */
#include "interp/odds/flow/flow.h"

#include "interp/odds/flow/overlay.h"

#include <string.h>

enum { FEW_STATES = 16, MOST_REGROUPED = 4096 };

typedef struct {
    flow *run;
    cursor place;
    tally *into;
    const word *kept; /* By register, the group that may stay one. If NULL, any may. */
} deposit;

/* Where bounds will do, in a loop, a row of `spread` whose weight has fewer bits than this makes too light a path. */
static size_t fewest_bits(const flow *run, const distribution *spread, const weight *share) {
    odds_engine *engine = run->engine;
    bool is_rough = flow_is_rough(run);
    if (engine->aim != AIM_BOUNDS || !(is_rough || run->now.map->steps[run->now.at].in_loop)) {
        return 0;
    }
    size_t below = mpz_sizeinbase(denominator_value(engine, spread->denominator), 2) +
                   mpz_sizeinbase(denominator_value(engine, share->denominator), 2);
    size_t above = mpz_sizeinbase(share->count, 2) + 2 + (is_rough ? engine->rough_bits : rounding_bits(engine));
    return below > above ? below - above : 0;
}

static bool put(void *user, const weight *share) {
    deposit *work = user;
    odds_engine *engine = work->run->engine;
    word *registers = work->place.registers;
    register_list live = plan_live(engine, work->place.map, work->place.at);
    for (size_t i = 0; work->kept && i < live.count; i++) {
        word value = registers[live.items[i]];
        if (is_group(value) && value != work->kept[live.items[i]]) {
            const group *joint = group_of(engine, value);
            return each_heavy_row(engine, joint->spread, fewest_bits(work->run, joint->spread, share), joint->registers,
                                  registers, share, put, work);
        }
    }
    word *row = work->run->row;
    row[STATE_WHERE] = work->place.at;
    row[STATE_OVERLAY] = overlay_current(engine);
    for (size_t i = 0; i < live.count; i++) {
        row[STATE_REGISTERS + i] = registers[live.items[i]];
    }
    return tally_add_weight(engine, work->into, row, STATE_REGISTERS + live.count, share);
}

static tally *waiting_at(flow *run, int32_t at) {
    tally **link = &run->waiting;
    while (*link && (*link)->at < at) {
        link = &(*link)->next;
        run->engine->work++;
    }
    if (!*link || (*link)->at != at) {
        tally *states = tally_take(run->engine);
        if (!states) {
            return NULL;
        }
        states->at = at;
        states->next = *link;
        *link = states;
    }
    return *link;
}

static bool deposit_start(flow *run, int32_t at, bool ends, deposit *out) {
    *out = (deposit){.run = run, .place = {run->now.map, at, run->now.registers}};
    out->into = ends ? run->ends : waiting_at(run, at);
    out->kept = ends && !(flow_is_rough(run) && at >= run->from && at < run->to) ? run->inherited : NULL;
    register_list live = plan_live(run->engine, run->now.map, at);
    for (size_t i = 0; i < live.count; i++) {
        if (is_group(run->now.registers[live.items[i]]) && !group_trim(run->engine, &out->place, live.items[i])) {
            return false;
        }
    }
    return engine_ok(run->engine);
}

static bool is_outside(const flow *run, int32_t at) {
    return at <= run->from || at >= run->to;
}

bool flow_arrive(flow *run, int32_t at, const weight *share) {
    deposit work;
    return deposit_start(run, at, is_outside(run, at), &work) && put(&work, share);
}

bool flow_pause(flow *run, const weight *share) {
    deposit work;
    return deposit_start(run, run->now.at, true, &work) && put(&work, share);
}

bool flow_divide(flow *run, const distribution *spread, const int32_t *columns, int32_t at, bool moved,
                 const weight *share) {
    for (size_t i = 0; i < spread->width; i++) {
        run->now.registers[columns[i]] = 0;
    }
    run->divided = at;
    tally_carry_endless(run->engine, run->ends, share, spread);
    deposit work;
    return deposit_start(run, at, moved && is_outside(run, at), &work) &&
           each_heavy_row(run->engine, spread, fewest_bits(run, spread, share), columns, run->now.registers, share, put,
                          &work);
}

/* Sets each word of `common` that all the states share, and the others to WORD_UNKNOWN. */
static void find_common(const tally *states, word *common, bool *groups_differ, bool *unknowns_differ) {
    size_t width = tally_width(states, 0);
    const word *first = tally_row(states, 0);
    memcpy(common, first, width * sizeof *common);
    for (size_t i = 1; i < tally_count(states); i++) {
        const word *state = tally_row(states, i);
        for (size_t j = 0; j < width; j++) {
            if (state[j] != first[j]) {
                common[j] = WORD_UNKNOWN;
                *groups_differ = *groups_differ || is_group(state[j]) || is_group(first[j]);
                *unknowns_differ = *unknowns_differ || state[j] == WORD_UNKNOWN || first[j] == WORD_UNKNOWN;
            }
        }
    }
}

/* States with different groups would never merge, and would double at each branch. */
static tally *divide_differing(flow *run, tally *states, const word *common) {
    odds_engine *engine = run->engine;
    scratch *kept = borrow(engine, (size_t)run->now.map->body->register_count);
    deposit work = {.run = run, .place = {run->now.map, states->at, run->now.registers}, .into = tally_take(engine)};
    if (!kept || !work.into) {
        return NULL;
    }
    register_list live = plan_live(engine, run->now.map, states->at);
    for (size_t i = 0; i < live.count; i++) {
        kept->words.items[live.items[i]] = common[STATE_REGISTERS + i];
    }
    work.kept = kept->words.items;
    work.into->at = states->at;
    for (size_t i = 0; i < tally_count(states); i++) {
        if (!state_unpack(engine, run->now.map, tally_row(states, i), run->now.registers) ||
            !put(&work, &states->weights.items[i])) {
            return NULL;
        }
    }
    give_back(engine, kept);
    tally_return(engine, states);
    return work.into;
}

/* Makes the states one again, with a group of the registers in which they differ, apart from what is thrown next. */
static tally *regroup(flow *run, tally *states, word *common) {
    odds_engine *engine = run->engine;
    register_list live = plan_live(engine, run->now.map, states->at);
    size_t places[WIDEST_GROUP];
    int32_t columns[WIDEST_GROUP];
    size_t width = 0;
    for (size_t i = 0; i < live.count; i++) {
        if (common[STATE_REGISTERS + i] != tally_row(states, 0)[STATE_REGISTERS + i]) {
            if (width == WIDEST_GROUP) {
                return states;
            }
            places[width] = STATE_REGISTERS + i;
            columns[width++] = live.items[i];
        }
    }
    scratch *mass = borrow(engine, width);
    if (!mass) {
        return NULL;
    }
    int32_t denominator = tally_level(engine, states);
    tally_mass(states, mass->share.count);
    bool whole = mpz_cmp(mass->share.count, denominator_value(engine, denominator)) == 0;
    tally *rows = whole || big_is_short(mass->share.count) ? tally_take(engine) : NULL;
    if (rows) {
        int32_t total = denominator_of(engine, mass->share.count);
        for (size_t i = 0; i < tally_count(states); i++) {
            for (size_t j = 0; j < width; j++) {
                mass->words.items[j] = tally_row(states, i)[places[j]];
            }
            tally_add(engine, rows, mass->words.items, width, states->weights.items[i].count, total);
        }
        const group *joint = group_make(engine, distribution_from(engine, rows, width), columns);
        for (size_t j = 0; joint && j < width; j++) {
            common[places[j]] = joint->name;
        }
        intern_clear(&states->rows);
        tally_add(engine, states, common, STATE_REGISTERS + live.count, whole ? weight_one()->count : mass->share.count,
                  whole ? DENOMINATOR_ONE : denominator);
    }
    give_back(engine, mass);
    return engine_ok(engine) ? states : NULL;
}

/* Where the state's counter is, if these states wait at the head of a loop that counts down; otherwise 0. */
static size_t counter_place(const flow *run, int32_t at) {
    plan *map = run->now.map;
    const instruction *test = &map->body->code[at];
    if (test->op != OP_JUMP_UNLESS || test->b < at + 3) {
        return 0;
    }
    const instruction *last = &map->body->code[test->b - 1];
    const instruction *count = last - 1;
    if (last->op != OP_REPEAT || last->b != at || count->op != OP_ADD || count->a != test->a || count->c >= 0) {
        return 0;
    }
    register_list live = plan_live(run->engine, map, at);
    size_t place = register_position(live, test->a);
    return place < live.count ? STATE_REGISTERS + place : 0;
}

/* Only those with the most passes to go set out. The others wait for them just behind the loop's last jump, so that
 * each pass is made once, by all the states that have that many to go. */
static tally *delay_shorter_loops(flow *run, tally *states, size_t counter) {
    odds_engine *engine = run->engine;
    word most = 0;
    word least = LARGEST_NUMBER;
    for (size_t i = 0; i < tally_count(states); i++) {
        word passes = tally_row(states, i)[counter];
        most = passes > most ? passes : most;
        least = passes < least ? passes : least;
    }
    if (most <= 1 || most == least || least < 0 || !is_known(most)) {
        return states;
    }
    int32_t repeat = run->now.map->body->code[states->at].b - 1;
    tally *going = tally_take(engine);
    tally *held = waiting_at(run, repeat);
    for (size_t i = 0; going && held && i < tally_count(states) && engine_ok(engine); i++) {
        bool goes = tally_row(states, i)[counter] == most;
        memcpy(run->row, tally_row(states, i), tally_width(states, i) * sizeof(word));
        run->row[STATE_WHERE] = goes ? states->at : repeat;
        tally_add_weight(engine, goes ? going : held, run->row, tally_width(states, i), &states->weights.items[i]);
    }
    if (!going || !engine_ok(engine)) {
        return NULL;
    }
    going->at = states->at;
    tally_return(engine, states);
    return going;
}

static bool should_regroup(const flow *run, const tally *states) {
    const plan *map = run->now.map;
    return !run->waiting && states->at > run->divided && states->at <= map->last_chancy &&
           !map->steps[states->at].in_loop && tally_count(states) > 1 &&
           tally_count(states) <= threshold(run->engine, MOST_REGROUPED);
}

static bool changes_three_units(odds_engine *engine, const tally *states) {
    const world *cells = &engine->vm->state;
    size_t units[3];
    size_t found = 0;
    for (size_t i = 0; i < tally_count(states) && found < COUNT_OF(units) && spend(engine, 2); i++) {
        size_t count = 0;
        const word *pairs = overlay_pairs(engine, tally_row(states, i)[STATE_OVERLAY], &count);
        for (size_t j = 0; j < count && found < COUNT_OF(units); j++) {
            size_t cell = (size_t)pairs[2 * j];
            if (cell >= cells->game_size) {
                size_t unit = units[found] = (cell - cells->game_size) / cells->unit_size;
                found += (found < 1 || unit != units[0]) && (found < 2 || unit != units[1]);
            }
        }
    }
    return found == COUNT_OF(units);
}

/* Two units that fight in a loop would not come apart if it were done in pieces. */
static bool too_many_worlds(odds_engine *engine, const tally *states) {
    if (engine->loops && !changes_three_units(engine, states)) {
        return false;
    }
    size_t changes = 0;
    for (size_t i = 1; i < tally_count(states); i++) {
        changes += tally_row(states, i)[STATE_OVERLAY] != tally_row(states, i - 1)[STATE_OVERLAY];
    }
    engine->needed = changes >= engine->most_worlds ? TOO_MANY_WORLDS : -1;
    return changes >= engine->most_worlds && !engine_fail(engine, RUN_NEEDS_CELL);
}

tally *flow_take(flow *run) {
    tally *states = run->waiting;
    run->waiting = states->next;
    tally_round(run->engine, states);
    if (tally_count(states) <= 1) {
        return states;
    }
    size_t width = tally_width(states, 0);
    scratch *common = borrow(run->engine, width);
    if (!common || !spend(run->engine, tally_count(states) * (1 + width / 8))) {
        return NULL;
    }
    bool groups_differ = false;
    bool unknowns_differ = false;
    find_common(states, common->words.items, &groups_differ, &unknowns_differ);
    if (run->engine->most_worlds && tally_count(states) >= run->engine->most_worlds &&
        too_many_worlds(run->engine, states)) {
        return NULL;
    }
    if (groups_differ && (tally_count(states) > threshold(run->engine, FEW_STATES) || should_regroup(run, states))) {
        states = divide_differing(run, states, common->words.items);
    }
    if (states && should_regroup(run, states)) {
        find_common(states, common->words.items, &groups_differ, &unknowns_differ);
        if (!unknowns_differ && common->words.items[STATE_OVERLAY] != WORD_UNKNOWN) {
            states = regroup(run, states, common->words.items);
        }
    }
    give_back(run->engine, common);
    size_t counter = states ? counter_place(run, states->at) : 0;
    return counter ? delay_shorter_loops(run, states, counter) : states;
}
