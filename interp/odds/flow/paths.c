#include "interp/odds/flow/paths.h"

#include "interp/odds/flow/flow.h"

#include <string.h>

typedef struct {
    odds_engine *engine;
    int32_t end;
    register_list columns;
    size_t spare; /* How many more paths there may be. */
    tally *rows;
    int32_t sides; /* As a denominator. */
} path_finder;

typedef struct {
    cursor now;
    bool thrown;
    int32_t die;     /* The register that still holds it, or NO_REGISTER. */
    word face, last; /* The faces from `face` to `last` have all come this way. */
} path;

static word cut_at(const path *way, word last, word face) {
    return face >= way->face && face < last ? face : last;
}

/* The last face for which the instruction, which reads the die, does what it does for the first. */
static word last_alike(const odds_engine *engine, const path *way) {
    const instruction *step = instruction_at(&way->now);
    bool orders = step->op == OP_LESS || step->op == OP_AT_MOST;
    if ((!orders && step->op != OP_EQUAL && step->op != OP_UNEQUAL) || step->b == step->c) {
        return way->face;
    }
    word other = operand_at(engine, &way->now, step->b == way->die ? step->c : step->b);
    bool with_lower = (step->b == way->die) == (step->op == OP_AT_MOST); /* Where a face equal to `other` goes. */
    word last = !orders || with_lower ? cut_at(way, way->last, other) : way->last;
    return !orders || !with_lower ? cut_at(way, last, other - 1) : last;
}

static bool throw_die(path_finder *work, path *way) {
    odds_engine *engine = work->engine;
    const instruction *step = instruction_at(&way->now);
    word sides = operand_at(engine, &way->now, step->c);
    if (way->thrown || engine->code->throws.items[step->d].style != THROW_PLAIN ||
        operand_at(engine, &way->now, step->b) != 1 ||
        !engine_fail(engine, machine_check_throw(engine->vm, way->now.map->body, way->now.at, 1, sides))) {
        return false;
    }
    scratch *space = borrow(engine, 0);
    if (space) {
        big_set_word(space->share.count, sides);
        work->sides = denominator_of(engine, space->share.count);
        give_back(engine, space);
    }
    *way = (path){way->now, true, step->a, 1, sides};
    way->now.registers[step->a] = 1;
    return space != NULL;
}

static bool take_step(path_finder *work, path *way, const instruction_plan *about) {
    cursor *now = &way->now;
    if (about->role == ROLE_PLAIN) {
        way->die = about->writes == way->die ? NO_REGISTER : way->die;
        run_status ran = machine_step(work->engine->vm, now->map->body, now->at++, now->registers);
        return ran == RUN_DONE || engine_fail(work->engine, ran);
    }
    opcode op = instruction_at(now)->op;
    if (op == OP_JUMP || op == OP_JUMP_IF || op == OP_JUMP_UNLESS || op == OP_SWITCH) {
        int32_t from = now->at;
        now->at = branch_target(work->engine->code, now);
        return now->at > from && now->at <= work->end;
    }
    bool done = about->role == ROLE_SILENT || (op == OP_THROW_TOTAL && throw_die(work, way));
    now->at++;
    return done;
}

static bool has_register(register_list list, int32_t reg) {
    size_t i = 0;
    while (i < list.count && list.items[i] != reg) {
        i++;
    }
    return i < list.count;
}

/* `space` has room for the registers, and for a row. */
static bool follow(path_finder *work, path way, scratch *space);

/* Sends the faces up to `last` on by themselves. */
static bool part_ways(path_finder *work, path *way, word last) {
    size_t count = (size_t)way->now.map->body->register_count;
    scratch *space = work->spare && spend(work->engine, 4 + count / 4) ? borrow(work->engine, 2 * count) : NULL;
    if (!space) {
        return false;
    }
    work->spare--;
    path lower = *way;
    lower.last = last;
    lower.now.registers = memcpy(space->words.items, way->now.registers, count * sizeof(word));
    bool done = follow(work, lower, space);
    give_back(work->engine, space);
    way->now.registers[way->die] = way->face = last + 1;
    return done;
}

static bool follow(path_finder *work, path way, scratch *space) {
    bool going = spend(work->engine, (uint64_t)(work->end - way.now.at) / 2);
    while (going && way.now.at < work->end) {
        const instruction_plan *about = &way.now.map->steps[way.now.at];
        bool reads = about->role != ROLE_SILENT && has_register(about->reads, way.die);
        word last = reads ? last_alike(work->engine, &way) : way.last;
        going = last < way.last ? part_ways(work, &way, last) : take_step(work, &way, about);
    }
    while (going && way.face < way.last && has_register(work->columns, way.die)) {
        going = part_ways(work, &way, way.face);
    }
    word *row = space->words.items + way.now.map->body->register_count;
    for (size_t i = 0; i < work->columns.count; i++) {
        row[i] = way.now.registers[work->columns.items[i]];
    }
    big_set_word(space->share.count, way.last - way.face + 1);
    return going && tally_add(work->engine, work->rows, row, work->columns.count, space->share.count, work->sides);
}

bool follow_paths(odds_engine *engine, const cursor *start, int32_t end, register_list columns, size_t most,
                  tally *rows) {
    size_t count = (size_t)start->map->body->register_count;
    scratch *space = borrow(engine, 2 * count);
    if (!space) {
        return false;
    }
    path_finder work = {engine, end, columns, most, rows, DENOMINATOR_ONE};
    cursor now = {start->map, start->at, memcpy(space->words.items, start->registers, count * sizeof(word))};
    bool done = follow(&work, (path){now, false, NO_REGISTER, 1, 1}, space);
    give_back(engine, space);
    return done;
}
