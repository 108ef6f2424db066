#include "interp/odds/flow/advance.h"

#include "interp/odds/dice/mixture.h"
#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/dice/pool_reveal.h"
#include "interp/odds/flow/evaluate.h"

enum { MISSES_ALLOWED = 48, MOST_JOINED = 1 << 16 };

typedef struct {
    odds_engine *engine;
    const cursor *now;
    int32_t *columns; /* The registers that may change and are wanted afterwards. The one written comes last. */
    size_t width;
    bool written;
    word *row;
    tally *rows;
} expansion;

/* The rows that row_by_row would go through for the groups alone. */
static double rows_joined(const odds_engine *engine, const cursor *now) {
    register_list reads = now->map->steps[now->at].reads;
    double rows = 1;
    for (size_t i = 0; i < reads.count; i++) {
        word value = now->registers[reads.items[i]];
        bool is_new = is_group(value) && (i == 0 || value != now->registers[reads.items[i - 1]]);
        rows *= is_new ? (double)group_of(engine, value)->spread->rows : 1;
    }
    return rows;
}

bool advance_is_too_wide(const odds_engine *engine, const cursor *now) {
    return now->map->steps[now->at].in_loop && rows_joined(engine, now) > (double)threshold(engine, MOST_JOINED) &&
           rows_if_alone(engine, now) == 0;
}

bool advance_pays(const odds_engine *engine, const cursor *now) {
    const instruction_plan *about = &now->map->steps[now->at];
    return about->misses <= threshold(engine, MISSES_ALLOWED) + about->hits;
}

/* A fold's roll is listed first and looked at last, since how it is sorted depends on the rest. */
static const distribution *next_division(odds_engine *engine, const cursor *now, const int32_t **columns) {
    register_list reads = now->map->steps[now->at].reads;
    for (size_t i = 0; i < reads.count; i++) {
        if (is_group(now->registers[reads.items[i]])) {
            const group *joint = group_of(engine, now->registers[reads.items[i]]);
            *columns = joint->registers;
            return joint->spread;
        }
    }
    for (size_t i = reads.count; i-- > 0;) {
        const distribution *rolls =
            is_pool(now->registers[reads.items[i]]) ? pool_reveal(engine, now, reads.items[i]) : NULL;
        if (rolls) {
            *columns = &reads.items[i];
            return rolls;
        }
    }
    return NULL;
}

static bool add_row(void *user, const weight *share) {
    expansion *work = user;
    return tally_add_weight(work->engine, work->rows, work->row, work->width, share);
}

static bool add_registers(void *user, const weight *share) {
    expansion *work = user;
    for (size_t i = 0; i < work->width; i++) {
        work->row[i] = work->now->registers[work->columns[i]];
    }
    return add_row(work, share);
}

/* A loop takes a pool's dice out of it one by one, so that those which it has read are forgotten. */
static bool takes_die(const odds_engine *engine, const cursor *now) {
    return instruction_at(now)->op == OP_NEXT_DIE && is_pool(operand_at(engine, now, instruction_at(now)->b));
}

static bool expand(void *user, const weight *share) {
    expansion *work = user;
    odds_engine *engine = work->engine;
    const int32_t *columns = NULL;
    const distribution *division = next_division(engine, work->now, &columns);
    if (division) {
        return each_row(engine, division, columns, work->now->registers, share, expand, work);
    }
    if (takes_die(engine, work->now)) {
        const int32_t both[] = {instruction_at(work->now)->b, instruction_at(work->now)->a};
        division = enumerate_first(engine, work->now->registers[both[0]]);
        return division && each_row(engine, division, both, work->now->registers, share, add_registers, work);
    }
    result found = engine_ok(engine) ? evaluate(engine, work->now) : (result){0};
    size_t kept = work->width - work->written;
    for (size_t i = 0; i < kept; i++) {
        work->row[i] = work->now->registers[work->columns[i]];
    }
    work->row[kept] = found.value;
    if (!found.spread || (!work->written && found.spread->whole)) {
        return add_row(work, share);
    }
    const int32_t last = (int32_t)kept;
    tally_carry_endless(engine, work->rows, share, found.spread);
    return each_row(engine, found.spread, &last, work->row, share, add_row, work);
}

static void add_column(expansion *work, int32_t reg) {
    for (size_t i = 0; i < work->width; i++) {
        if (work->columns[i] == reg) {
            return;
        }
    }
    if (outlives(work->now, reg)) {
        work->columns[work->width++] = reg;
    }
}

static void find_columns(expansion *work) {
    const cursor *now = work->now;
    const instruction_plan *about = &now->map->steps[now->at];
    for (size_t i = 0; i < about->reads.count; i++) {
        word value = now->registers[about->reads.items[i]];
        const group *joint = is_group(value) ? group_of(work->engine, value) : NULL;
        for (size_t j = 0; joint && j < joint->spread->width; j++) {
            add_column(work, joint->registers[j]);
        }
        if (is_pool(value)) {
            add_column(work, about->reads.items[i]);
        }
    }
    work->written = about->writes >= 0 && is_live(&now->map->live, now->at + 1, about->writes);
    if (work->written) {
        work->columns[work->width++] = about->writes;
    }
}

static const change *row_by_row(odds_engine *engine, const cursor *now) {
    size_t most = (size_t)now->map->body->register_count + 1;
    scratch *row = borrow(engine, most);
    scratch *columns = borrow(engine, most);
    expansion work = {.engine = engine, .now = now, .rows = tally_take(engine)};
    if (!row || !columns || !work.rows) {
        return NULL;
    }
    work.row = row->words.items;
    work.columns = (int32_t *)columns->words.items;
    find_columns(&work);

    const change *made = NULL;
    if (expand(&work, weight_one())) {
        const distribution *ways = distribution_from(engine, work.rows, work.width);
        bool joined = instruction_at(now)->op == OP_TOGETHER && work.written;
        made = change_from(engine, joined ? as_mixture(engine, ways) : ways, work.columns);
    }
    give_back(engine, row);
    return made;
}

/* Looking at the ends alone leaves the group as it is, and so still known to be a power. */
static bool passes_range(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    if (step->op != OP_CHECK_RANGE || engine->code->ranges.items[step->b].type.tag != TYPE_NUMBER) {
        return false;
    }
    word value = now->registers[step->a];
    const distribution *spread = is_group(value) ? group_of(engine, value)->spread : NULL;
    model_type type = engine->code->ranges.items[step->b].type;
    return spread && spread->width == 1 && spread->cells[0] >= type.low && spread->cells[spread->rows - 1] <= type.high;
}

const change *advance_afresh(odds_engine *engine, const cursor *now) {
    static const change nothing = {0};
    engine->place = now->map->body->places[now->at];
    if (passes_range(engine, now)) {
        return &nothing;
    }
    const int32_t *columns = NULL;
    const int32_t *written = &now->map->steps[now->at].writes;
    const distribution *spread = NULL;
    if (*written >= 0 && !takes_die(engine, now)) {
        spread = next_division(engine, now, &columns) ? formula_for(engine, now)
                                                      : result_spread(engine, evaluate(engine, now));
    }
    if (!engine_ok(engine)) {
        return NULL;
    }
    return spread ? change_from(engine, spread, written) : row_by_row(engine, now);
}

const change *advance(odds_engine *engine, const cursor *now) {
    memo *known = NULL;
    scratch *key = instruction_key(engine, now, KEY_CHANGE, &known);
    if (!key) {
        return NULL;
    }
    instruction_plan *about = &now->map->steps[now->at];
    const change *made = memo_find(known, key->words.items, key->words.count);
    if (made) {
        about->hits++;
    } else {
        about->misses++;
        made = memo_keep(engine, known, key->words.items, key->words.count, advance_afresh(engine, now));
    }
    give_back(engine, key);
    return made;
}
