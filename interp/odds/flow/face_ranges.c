#include "interp/odds/flow/face_ranges.h"

#include "interp/odds/flow/flow.h"
#include "lang/base/fraction.h"

#include <string.h>

typedef struct {
    odds_engine *engine;
    int32_t end;
    register_list columns;
    size_t spare;  /* How many more paths there may be. */
    scratch *rows; /* Each has the columns, and then how many faces lead there. They are too few to need a tally. */
    word sides;
} range_splitter;

typedef struct {
    cursor now;
    bool thrown;
    int32_t die;     /* The register that still holds it, or NO_REGISTER. */
    word face, last; /* The faces from `face` to `last` have all come this way. */
} face_range;

static word cut_at(const face_range *way, word last, word face) {
    return face >= way->face && face < last ? face : last;
}

/* The last face for which the instruction, which reads the die, does what it does for the first. */
static word last_alike(const odds_engine *engine, const face_range *way) {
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

static bool throw_die(range_splitter *work, face_range *way) {
    odds_engine *engine = work->engine;
    const instruction *step = instruction_at(&way->now);
    word sides = operand_at(engine, &way->now, step->c);
    if (way->thrown || engine->code->throws.items[step->d].style != THROW_PLAIN ||
        operand_at(engine, &way->now, step->b) != 1 ||
        !engine_fail(engine, machine_check_throw(engine->vm, way->now.map->body, way->now.at, 1, sides))) {
        return false;
    }
    work->sides = sides;
    *way = (face_range){way->now, true, step->a, 1, sides};
    way->now.registers[step->a] = 1;
    return true;
}

static bool take_step(range_splitter *work, face_range *way, const instruction_plan *about) {
    cursor *now = &way->now;
    if (about->role == ROLE_PLAIN) {
        way->die = about->writes == way->die ? NO_REGISTER : way->die;
        return engine_fail(work->engine, machine_step(work->engine->vm, now->map->body, now->at++, now->registers));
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
    return register_position(list, reg) < list.count;
}

static bool add_row(range_splitter *work, const face_range *way) {
    size_t width = work->columns.count;
    size_t end = work->rows->words.count;
    if (!allocated(work->engine, LIST_RESERVE(&work->rows->words, end + width + 1)) ||
        !spend(work->engine, 2 + end / 8)) {
        return false;
    }
    word *rows = work->rows->words.items;
    for (size_t i = 0; i < width; i++) {
        rows[end + i] = way->now.registers[work->columns.items[i]];
    }
    rows[end + width] = 0;
    size_t same = 0;
    while (memcmp(rows + same, rows + end, width * sizeof *rows) != 0) {
        same += width + 1;
    }
    rows[same + width] += way->last - way->face + 1;
    work->rows->words.count += same == end ? width + 1 : 0;
    return true;
}

static bool follow(range_splitter *work, face_range way);

/* Sends the faces up to `last` on by themselves. */
static bool part_ways(range_splitter *work, face_range *way, word last) {
    size_t count = (size_t)way->now.map->body->register_count;
    scratch *space = work->spare && spend(work->engine, 4 + count / 4) ? borrow(work->engine, count) : NULL;
    if (!space) {
        return false;
    }
    work->spare--;
    face_range lower = *way;
    lower.last = last;
    lower.now.registers = memcpy(space->words.items, way->now.registers, count * sizeof(word));
    bool done = follow(work, lower);
    give_back(work->engine, space);
    way->now.registers[way->die] = way->face = last + 1;
    return done;
}

static bool follow(range_splitter *work, face_range way) {
    bool going = spend(work->engine, (uint64_t)(work->end - way.now.at) / 2);
    while (going && way.now.at < work->end) {
        const instruction_plan *about = &way.now.map->steps[way.now.at];
        bool reads = way.face < way.last && about->role != ROLE_SILENT && has_register(about->reads, way.die);
        word last = reads ? last_alike(work->engine, &way) : way.last;
        going = last < way.last ? part_ways(work, &way, last) : take_step(work, &way, about);
    }
    while (going && way.face < way.last && has_register(work->columns, way.die)) {
        going = part_ways(work, &way, way.face);
    }
    return going && add_row(work, &way);
}

static const distribution *gather_rows(const range_splitter *work) {
    odds_engine *engine = work->engine;
    size_t width = work->columns.count;
    size_t count = work->rows->words.count / (width + 1);
    word *rows = work->rows->words.items;
    mpz_ptr faces = work->rows->share.count;
    if (width == 1) {
        qsort(rows, count, 2 * sizeof *rows, by_first_word);
    }
    word divisor = work->sides;
    for (size_t i = 0; i < count && divisor > 1; i++) {
        divisor = common_divisor(divisor, rows[i * (width + 1) + width]);
    }
    big_set_word(faces, work->sides / divisor);
    distribution *made = distribution_start(engine, count, width, denominator_of(engine, faces));
    for (size_t i = 0; made && i < count; i++, rows += width + 1) {
        memcpy(made->cells + i * width, rows, width * sizeof *rows);
        big_set_word(faces, rows[width] / divisor);
        distribution_set_weight(engine, made, i, faces);
    }
    return made && engine_ok(engine) ? distribution_finish(engine, made) : NULL;
}

const distribution *follow_face_ranges(odds_engine *engine, const cursor *start, int32_t end, register_list columns,
                                       size_t most) {
    size_t count = (size_t)start->map->body->register_count;
    scratch *space = borrow(engine, count);
    range_splitter work = {engine, end, columns, most, borrow(engine, 0), 1};
    if (!space || !work.rows) {
        return NULL;
    }
    cursor now = {start->map, start->at, memcpy(space->words.items, start->registers, count * sizeof(word))};
    const distribution *ways = follow(&work, (face_range){now, false, NO_REGISTER, 1, 1}) ? gather_rows(&work) : NULL;
    give_back(engine, space);
    return ways;
}
