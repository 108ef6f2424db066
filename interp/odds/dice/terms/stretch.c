/* Where a stretch ends, and the order in which its dice are dealt. */
#include "interp/odds/dice/terms/dealer.h"
#include "interp/odds/dice/terms/executor.h"

#include <string.h>

/* The order of dealing never changes the answer, but it can change the work a thousandfold. These are its bits. */
enum { ORDER_UPWARDS = 1, ORDER_AS_READ = 2, ORDERS = 4 };

/* The work that an order is given, at its first try and in a pilot run. */
enum { WORK_TO_TRY = 1000000 };

/* What has been learnt of the stretches that start at one instruction. */
struct stretch_notes {
    int order;           /* Of the latest. */
    bool has_piloted;    /* One was slow to deal, and so that order is now kept. */
    int32_t first, last; /* None has tried an instruction outside these, */
    int32_t *inputs;     /* so only these registers can make a difference to them, */
    size_t input_count;
    bool reads_world; /* and perhaps the world. */
};

/* The latest place at which the stretch could end, and the terms that are wanted there: first its fault. */
typedef struct {
    int32_t at;
    size_t sources, count;
    term *wanted;
    int32_t *registers;
} ending;

/* Notes this as a place to end, if it is one, and says whether there is anything to gain by going on. */
static bool consider(executor *run, const frame *here, int32_t at, const cursor *start, ending *end) {
    if (has_returned(here)) {
        if (!run->ordered || !term_is(here->value, TERM_ROLL)) {
            *end = (ending){STRETCH_RETURNED, run->sources.count, 2, end->wanted, end->registers};
            end->wanted[0] = here->fault;
            end->wanted[1] = here->value;
            end->registers[0] = 0;
        }
        return false;
    }
    register_list live = plan_live(run->engine, here->map, at);
    size_t values = 0;
    bool loses_order = false;
    run->dice_live = false;
    for (size_t i = 0; i < live.count; i++) {
        term value = frame_peek(run, here, live.items[i]);
        run->dice_live = run->dice_live || (term_is(value, TERM_ROLL) && term_sources(value));
        loses_order = loses_order || (run->ordered && term_is(value, TERM_ROLL));
        values += term_sources(value) != 0;
    }
    bool counting = run->counting_down != NO_REGISTER && is_live(&here->map->live, at, run->counting_down);
    run->counting_down = counting ? run->counting_down : NO_REGISTER;
    if (here->returned.node || counting || loses_order) {
        return at > run->from && at < run->to;
    }
    *end = (ending){at, run->sources.count, 1, end->wanted, end->registers};
    end->wanted[0] = here->fault;
    for (size_t i = 0; i < live.count; i++) {
        term value = frame_peek(run, here, live.items[i]);
        if (!is_live(&start->map->live, start->at, live.items[i]) ||
            !term_same(value, term_of(start->registers[live.items[i]]))) {
            end->registers[end->count - 1] = live.items[i];
            end->wanted[end->count++] = value;
        }
    }
    return (run->dice_live || values > 1) && at > run->from && at < run->to && spend(run->engine, live.count);
}

typedef struct {
    odds_engine *engine;
    const cursor *now;
    int32_t from, to;
    term *registers;
    executor run;
    ending end;
} attempt;

/* Leaves the wanted terms in `end`, and says whether there are any to deal. */
static bool execute_stretch(attempt *work, int order, bool is_pilot) {
    const cursor *now = work->now;
    executor *run = &work->run;
    *run = (executor){
        .engine = work->engine,
        .sources = {.engine = work->engine, .upwards = order & ORDER_UPWARDS, .as_read = order & ORDER_AS_READ},
        .from = work->from,
        .to = work->to,
        .first = now->at,
        .last = now->at,
        .is_pilot = is_pilot,
        .scale = 1,
        .dice_live = true,
        .wanting = NO_REGISTER,
        .counting_down = NO_REGISTER,
        .last_face = WORD_UNKNOWN};
    frame here = {.map = now->map, .outermost = true, .registers = work->registers};
    for (int32_t i = 0; i < now->map->body->register_count; i++) {
        here.registers[i] = term_of(is_live(&now->map->live, now->at, i) ? now->registers[i] : 0);
    }
    work->end.count = 0;
    int32_t at = now->at;
    do {
        at = execute_one(run, &here, at);
    } while (at != BLOCKED && consider(run, &here, at, now, &work->end));
    run->sources.count = work->end.sources;
    return work->end.count && run->wanting == NO_REGISTER && engine_ok(work->engine);
}

/* Deals the same stretch with only a few dice in each pool, in each order, and gives the one that was clearly least
 * work. Pairs that add up to 21 on d20s are best dealt as the rule reads them: 1, 20, 2, 19 and so on. */
static int best_order_by_pilots(attempt *work, int guess) {
    uint64_t work_allowed = WORK_TO_TRY;
    int best = guess;
    for (int i = 0; i < ORDERS; i++) {
        bool ready = execute_stretch(work, guess ^ i, true);
        if (i == 0 && !ready) {
            return guess;
        }
        if (ready) {
            uint64_t before = work->engine->work;
            work->run.sources.work_allowed = work_allowed;
            if (deal_pilot(&work->run.sources, work->end.wanted, work->end.count)) {
                best = guess ^ i;
                work_allowed = 1 + (work->engine->work - before) / 2;
            }
        }
    }
    return best;
}

/* At first the faces are dealt in the direction in which the rule seems to go through them. Only if that proves slow is
 * a better order sought, and then it is kept for the instruction. */
static const distribution *deal_in_best_order(attempt *work, struct stretch_notes *notes) {
    uint64_t work_allowed = threshold(work->engine, WORK_TO_TRY) + 1;
    if (!notes->has_piloted) {
        bool ready = execute_stretch(work, notes->order, false);
        int guess = ready && work->run.rising > 0 && !work->run.sources.nested ? ORDER_UPWARDS : 0;
        if (!ready || (guess != notes->order && !execute_stretch(work, guess, false))) {
            return NULL;
        }
        notes->order = guess;
        work->run.sources.work_allowed = work_allowed;
        const distribution *values = deal_terms(&work->run.sources, work->end.wanted, work->end.count);
        if (values || !engine_ok(work->engine)) {
            return values;
        }
        notes->order = best_order_by_pilots(work, guess);
        notes->has_piloted = true;
    }
    return execute_stretch(work, notes->order, false)
               ? deal_terms(&work->run.sources, work->end.wanted, work->end.count)
               : NULL;
}

static void widen_notes(odds_engine *engine, const cursor *now, struct stretch_notes *notes, const executor *run) {
    if (notes->inputs && run->first >= notes->first && run->last <= notes->last) {
        return;
    }
    notes->first = run->first < notes->first ? run->first : notes->first;
    notes->last = run->last > notes->last ? run->last : notes->last;
    register_list live = plan_live(engine, now->map, now->at);
    notes->inputs = engine_array(engine, live.count + 1, sizeof *notes->inputs);
    notes->input_count = 0;
    for (size_t i = 0; notes->inputs && i < live.count && spend(engine, (uint64_t)(notes->last - notes->first)); i++) {
        notes->inputs[notes->input_count] = live.items[i];
        notes->input_count += register_use_in(now->map, notes->first, notes->last + 1, live.items[i]) != USE_NONE;
    }
    for (int32_t at = notes->first; at <= notes->last; at++) {
        const instruction_plan *about = &now->map->steps[at];
        notes->reads_world = notes->reads_world || about->reads_world || about->role == ROLE_WORLD;
    }
}

enum { KEY_HEADER = 4 };

/* A round of a fight is then executed once for each number of dice, and not for each size of army. */
static size_t make_key(const attempt *work, const struct stretch_notes *notes, word *key) {
    key[0] = (word)1 << 32 | KEY_DEALT;
    key[1] = instruction_label(work->now->map, work->now->at);
    key[2] = (word)notes->first << 32 | notes->last;
    key[3] = (word)work->to << 32 | (uint32_t)work->from;
    for (size_t i = 0; i < notes->input_count; i++) {
        key[KEY_HEADER + i] = work->now->registers[notes->inputs[i]];
    }
    return KEY_HEADER + notes->input_count;
}

static void remember(const attempt *work, const struct stretch_notes *notes, stretch found, word *key) {
    odds_engine *engine = work->engine;
    size_t size = found.values->width * sizeof *found.registers;
    stretch *kept = engine_array(engine, 1, sizeof *kept + size);
    if (kept) {
        *kept = found;
        kept->registers = memcpy(kept + 1, found.registers, size);
        memo_keep(engine, &engine->pure_memo, key, make_key(work, notes, key), kept);
    }
}

stretch deal_stretch(odds_engine *engine, const cursor *now, int32_t from, int32_t to, scratch *space) {
    size_t count = (size_t)now->map->body->register_count + KEY_HEADER;
    struct stretch_notes **notes = &now->map->steps[now->at].stretch;
    if (!*notes && (*notes = engine_array(engine, 1, sizeof **notes))) {
        **notes = (struct stretch_notes){.first = now->at, .last = now->at};
    }
    if (!spend(engine, 10 + count) || !allocated(engine, LIST_RESERVE(&space->words, 6 * count)) || !*notes) {
        return (stretch){.wanting = NO_REGISTER};
    }
    word *key = space->words.items;
    attempt work = {.engine = engine, .now = now, .from = from, .to = to, .registers = (term *)(key + count)};
    const stretch *known = memo_find(&engine->pure_memo, key, make_key(&work, *notes, key));
    if (known) {
        return *known;
    }
    work.end = (ending){.wanted = work.registers + count, .registers = (int32_t *)(work.registers + 2 * count)};
    const distribution *values = deal_in_best_order(&work, *notes);
    stretch found = {work.end.at, values, work.end.registers, work.run.wanting};
    if (values) {
        widen_notes(engine, now, *notes, &work.run);
    }
    if (values && engine_ok(engine) && !(*notes)->reads_world) {
        remember(&work, *notes, found, key);
    }
    return found;
}
