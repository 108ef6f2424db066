#include "interp/odds/dice/terms/executor.h"

#include "interp/odds/dice/pool.h"
#include "lang/base/roll.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_NESTING = 200, MOST_EXECUTED = 1 << 20 };

static bool is_unread(term value) {
    return !value.node && !is_known(value.offset);
}

term frame_peek(const executor *run, const frame *here, int32_t reg) {
    term value = here->registers[reg];
    for (size_t i = 0; is_unread(value) && i < run->sources.count; i++) {
        value = run->origins[i] == reg ? run->sources.items[i].roll : value;
    }
    return value;
}

/* Its parts take turns to keep a die, until it has half of them or PILOT_DICE, and a few kinds have one each. */
static word few_of(executor *run, word roll) {
    odds_engine *engine = run->engine;
    pool dice;
    if (!pool_open(engine, roll, &dice)) {
        return 0;
    }
    word room = (pool_size(&dice) + 1) / 2;
    room = room < PILOT_DICE ? room : PILOT_DICE;
    room = room < (word)dice.count && dice.count <= PILOT_KINDS ? (word)dice.count : room;
    run->scale = fmin(run->scale, (double)room / (double)pool_size(&dice));
    pool few = dice;
    few.keep = (word)copysign(ceil(fabs((double)dice.keep) * run->scale), (double)dice.keep);
    few.count = 0;
    for (size_t i = 0; i < dice.count && room > 0; i++) {
        word parts = (word)(dice.count - i);
        word share = (room + parts - 1) / parts;
        dice.parts[i].count = share < dice.parts[i].count ? share : dice.parts[i].count;
        room -= dice.parts[few.count++].count;
    }
    roll = pool_word(engine, &few);
    give_back(engine, dice.space);
    return roll;
}

bool frame_add_source(executor *run, frame *here, word roll, int32_t origin) {
    if (!source_of_pool(&run->sources, run->is_pilot ? few_of(run, roll) : roll)) {
        return false;
    }
    run->origins[run->sources.count - 1] = origin;
    frame_add_fault(run, here, run->sources.fault);
    run->sources.fault = term_of(0);
    return true;
}

static bool open_pool(executor *run, frame *here, int32_t reg) {
    word roll = here->registers[reg].offset;
    pool dice = {0};
    if (!run->dice_live || is_tail(roll) || roll == WORD_UNKNOWN ||
        (is_pool(roll) && !pool_open(run->engine, roll, &dice))) {
        return false;
    }
    bool divided = is_group(roll) || dice.counts;
    run->ordered = run->ordered || (dice.count && dice.parts[0].batch);
    run->wanting = divided ? reg : run->wanting;
    give_back(run->engine, dice.space);
    return !divided && frame_add_source(run, here, roll, reg);
}

bool frame_read(executor *run, frame *here, int32_t operand, term *out) {
    *out = operand < 0 ? term_of(run->engine->code->constants.items[~operand]) : frame_peek(run, here, operand);
    if (!is_unread(*out)) {
        return true;
    }
    bool opened = open_pool(run, here, operand);
    *out = frame_peek(run, here, operand);
    return opened;
}

void frame_add_fault(executor *run, frame *here, term fault) {
    if (!term_same(fault, term_of(0))) {
        here->fault = first_fault(run->engine, here->fault,
                                  term_if(run->engine, TERM_IF_ZERO, here->returned, fault, term_of(0)));
    }
}

/* ---- Instructions that give a value ---- */

bool execute_plainly(executor *run, frame *here, int32_t at, const term *size, term *value, term *fault) {
    odds_engine *engine = run->engine;
    const instruction *step = &here->map->body->code[at];
    register_list reads = here->map->steps[at].reads;
    scratch *space = borrow(engine, 2 * reads.count);
    term *operands = space ? (term *)space->words.items : NULL;
    bool done = space != NULL;
    for (size_t i = 0; done && i < reads.count; i++) {
        done = frame_read(run, here, reads.items[i], &operands[i]) &&
               (here->map->steps[at].role != ROLE_WORLD || !operands[i].node);
        operands[i] = size && reads.items[i] == step->b ? term_roll(engine, 0, *size, term_of(0)) : operands[i];
    }
    if (done && step->op == OP_PART && term_is(operands[0], TERM_PARTS) && !operands[0].offset && value) {
        *value = operands[0].node->operands[step->c];
    } else if (done && value) {
        *value = term_instruction(engine, TERM_RESULT, instruction_label(here->map, at), operands, reads.count);
    }
    /* A text is too long only if it is wanted, which spares every text in the making from being carried twice. */
    bool waits = value && value->node && (step->op == OP_JOIN || step->op == OP_TO_TEXT);
    *fault = done && !waits
                 ? term_instruction(engine, TERM_FAULT, instruction_label(here->map, at), operands, reads.count)
                 : term_of(0);
    give_back(engine, space);
    return done;
}

static bool as_machine(executor *run, frame *here, int32_t at, term *out) {
    term fault;
    bool done = execute_plainly(run, here, at, NULL, here->map->steps[at].writes >= 0 ? out : NULL, &fault);
    frame_add_fault(run, here, fault);
    return done;
}

static term calculate(odds_engine *engine, opcode op, term a, term b) {
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return term_add(engine, a, b, op == OP_ADD ? 1 : -1);
    case OP_MULTIPLY:
        return term_multiply(engine, a, b);
    case OP_MIN:
    case OP_MAX:
        return term_extreme(engine, op == OP_MIN ? TERM_MIN : TERM_MAX, a, b);
    case OP_EQUAL:
    case OP_UNEQUAL:
        return term_if(engine, TERM_IF_ZERO, term_add(engine, a, b, -1), term_of(op == OP_EQUAL),
                       term_of(op != OP_EQUAL));
    case OP_LESS:
        return term_if(engine, TERM_IF_NEGATIVE, term_add(engine, a, b, -1), term_of(1), term_of(0));
    default:
        return term_if(engine, TERM_IF_NEGATIVE, term_add(engine, b, a, -1), term_of(0), term_of(1));
    }
}

/* Whether arithmetic on it is far from overflowing, which only the machine would notice. */
static bool is_far_from_overflow(term value) {
    const double far = 0x1p31;
    return term_is_inexact(value) || (term_low(value) > -far && term_high(value) < far);
}

static bool arithmetic(executor *run, frame *here, int32_t at, term *out) {
    const instruction *step = &here->map->body->code[at];
    term a;
    term b;
    if (!frame_read(run, here, step->b, &a) || !frame_read(run, here, step->c, &b)) {
        return false;
    }
    bool adds = (step->op == OP_ADD || step->op == OP_SUBTRACT) && (term_is(a, TERM_RESULT) || term_is(b, TERM_RESULT));
    if (!adds && (!is_far_from_overflow(a) || !is_far_from_overflow(b))) {
        return as_machine(run, here, at, out);
    }
    *out = calculate(run->engine, step->op, a, b);
    return true;
}

static bool read_list(executor *run, frame *here, int32_t list, scratch *into) {
    int32_t count = 0;
    const int32_t *operands = operand_list(run->engine->code, list, &count);
    bool done = into && allocated(run->engine, LIST_RESERVE(&into->words, 2 * (size_t)count));
    for (int32_t i = 0; done && i < count; i++) {
        done = frame_read(run, here, operands[i], (term *)into->words.items + into->words.count++);
    }
    return done;
}

static bool from_list(executor *run, frame *here, const instruction *step, term *out) {
    scratch *space = borrow(run->engine, 0);
    bool done = read_list(run, here, step->op == OP_PARTS ? step->b : step->c, space);
    if (done && step->op == OP_PARTS) {
        *out = term_parts(run->engine, (term *)space->words.items, space->words.count);
    } else if (done) {
        term fault = term_of(0);
        done = execute_call(run, step->b, (term *)space->words.items, out, &fault);
        frame_add_fault(run, here, fault);
    }
    give_back(run->engine, space);
    return done;
}

static bool reads_terms(executor *run, frame *here, int32_t at) {
    register_list reads = here->map->steps[at].reads;
    for (size_t i = 0; i < reads.count; i++) {
        term value = frame_peek(run, here, reads.items[i]);
        if (value.node || is_unread(value)) {
            return true;
        }
    }
    return false;
}

static bool value_of(executor *run, frame *here, int32_t at, term *out) {
    const instruction *step = &here->map->body->code[at];
    instruction_nature nature = instruction_form_of(step->op)->nature;
    switch (step->op) {
    case OP_MOVE:
    case OP_CHOOSE:
        return frame_read(run, here, step->b, out) && step->op == OP_MOVE;
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
        return arithmetic(run, here, at, out);
    case OP_CALL:
    case OP_PARTS:
        return from_list(run, here, step, out);
    default:
        if (instruction_compares(step->op)) {
            return arithmetic(run, here, at, out);
        }
        if (nature == NATURE_THROW || (instruction_reads_roll(step->op) && reads_terms(run, here, at))) {
            return execute_roll(run, here, at, out);
        }
        return nature == NATURE_FOLD
                   ? execute_fold(run, here, at, out)
                   : (nature == NATURE_PLAIN || nature == NATURE_READS) && as_machine(run, here, at, out);
    }
}

/* ---- Control ---- */

static bool execute_until(executor *run, frame *here, int32_t at, int32_t end) {
    bool going = ++run->nesting < DEEPEST_NESTING;
    while (going && at != end && !has_returned(here)) {
        bool leaves = here->outermost && (at <= run->from || at >= run->to);
        at = leaves || at > end ? BLOCKED : execute_one(run, here, at);
        going = at != BLOCKED;
    }
    run->nesting--;
    return going;
}

static bool choose(executor *run, term test, term if_zero, term otherwise, term *out) {
    if (!term_is(if_zero, TERM_ROLL) && !term_is(otherwise, TERM_ROLL)) {
        *out = term_if(run->engine, TERM_IF_ZERO, test, if_zero, otherwise);
        return true;
    }
    term known = if_zero.node ? otherwise : if_zero;
    if ((!known.node && roll_is_ordered(&run->engine->vm->values, known.offset)) ||
        !roll_as_term(&run->sources, if_zero, &if_zero) || !roll_as_term(&run->sources, otherwise, &otherwise)) {
        return false;
    }
    *out = roll_if_zero(&run->sources, test, if_zero, otherwise);
    return true;
}

/* Makes `here`, which is the arm where the test is 0, stand for both. */
static bool join_arms(executor *run, frame *here, frame *other, term test, int32_t at) {
    bool done = true;
    register_list live = plan_live(run->engine, here->map, at);
    for (size_t i = 0; done && i < live.count && !has_returned(other); i++) {
        int32_t reg = live.items[i];
        term ours;
        term theirs;
        if (has_returned(here)) {
            here->registers[reg] = other->registers[reg];
        } else if (!term_same(here->registers[reg], other->registers[reg])) {
            done = frame_read(run, here, reg, &ours) && frame_read(run, other, reg, &theirs) &&
                   choose(run, test, ours, theirs, &here->registers[reg]);
        }
    }
    if (term_same(here->returned, term_of(0))) {
        here->value = other->value;
    } else if (!term_same(other->returned, term_of(0))) {
        done = done && choose(run, test, here->value, other->value, &here->value);
    }
    here->returned = term_if(run->engine, TERM_IF_ZERO, test, here->returned, other->returned);
    here->fault = term_if(run->engine, TERM_IF_ZERO, test, here->fault, other->fault);
    return done;
}

/* Goes to targets[n] where the test is n, and to the last of them if it is anything else. */
static bool branch(executor *run, frame *here, term test, const int32_t *targets, int32_t count, int32_t join) {
    term nonzero = term_if(run->engine, TERM_IF_ZERO, test, term_of(0), term_of(1));
    if (count == 1 || (!nonzero.node && !nonzero.offset)) {
        return execute_until(run, here, targets[0], join);
    }
    term less = term_add(run->engine, test, term_of(1), -1);
    if (!nonzero.node) {
        return branch(run, here, less, targets + 1, count - 1, join);
    }
    size_t registers = (size_t)here->map->body->register_count;
    scratch *space = spend(run->engine, registers / 4) ? borrow(run->engine, 2 * registers) : NULL;
    if (!space) {
        return false;
    }
    frame other = *here;
    other.registers = memcpy(space->words.items, here->registers, registers * sizeof(term));
    bool done = count < DEEPEST_NESTING && execute_until(run, here, targets[0], join) &&
                branch(run, &other, less, targets + 1, count - 1, join) && join_arms(run, here, &other, test, join);
    give_back(run->engine, space);
    return done;
}

static int32_t jump(executor *run, frame *here, int32_t at) {
    const instruction *step = &here->map->body->code[at];
    int32_t count = 2;
    const int32_t pair[] = {step->op == OP_JUMP_IF ? at + 1 : step->b, step->op == OP_JUMP_IF ? step->b : at + 1};
    const int32_t *targets = step->op == OP_SWITCH ? operand_list(run->engine->code, step->b, &count) : pair;
    term test;
    if (!frame_read(run, here, step->a, &test)) {
        return BLOCKED;
    }
    if (!test.node) {
        return targets[test.offset >= 0 && test.offset < count ? test.offset : count - 1];
    }
    return branch(run, here, test, targets, count, step->c) ? step->c : BLOCKED;
}

static bool give(executor *run, frame *here, term value) {
    bool done = term_same(here->returned, term_of(0)) || choose(run, here->returned, value, here->value, &value);
    here->value = value;
    here->returned = term_of(1);
    return done;
}

static int32_t control(executor *run, frame *here, int32_t at) {
    const instruction *step = &here->map->body->code[at];
    term value = term_of(0);
    switch (step->op) {
    case OP_RETURN:
        return frame_read(run, here, step->a, &value) && give(run, here, value) ? at : BLOCKED;
    case OP_TAIL_CALL:
        return from_list(run, here, step, &value) && give(run, here, value) ? at : BLOCKED;
    case OP_FAIL:
        return as_machine(run, here, at, NULL) && give(run, here, value) ? at : BLOCKED;
    case OP_WHILE:
        if (here->outermost && !run->nesting) {
            return run->dice_live && execute_until(run, here, at + 1, step->c) ? step->c : BLOCKED;
        }
        return at + 1;
    case OP_REPEAT:
        run->repeated = run->repeated || here->outermost;
        return run->dice_live || !run->nesting ? step->b : BLOCKED;
    case OP_JUMP:
    case OP_JUMP_IF_QUIET:
        return step->b;
    case OP_REFUSE:
        return BLOCKED;
    default:
        return jump(run, here, at);
    }
}

int32_t execute_one(executor *run, frame *here, int32_t at) {
    const instruction_plan *about = &here->map->steps[at];
    if (!spend(run->engine, 3) || ++run->steps > MOST_EXECUTED) {
        return BLOCKED;
    }
    if (here->outermost) {
        run->first = at < run->first ? at : run->first;
        run->last = at > run->last ? at : run->last;
    }
    if (about->role == ROLE_SILENT || about->role == ROLE_CONTROL) {
        return about->role == ROLE_SILENT ? at + 1 : control(run, here, at);
    }
    term value = term_of(0);
    if (!value_of(run, here, at, &value) || (value.node && value.node->depth > DEEPEST_TERM) ||
        (here->fault.node && here->fault.node->depth > DEEPEST_TERM)) {
        return BLOCKED;
    }
    if (about->writes >= 0) {
        here->registers[about->writes] = value;
    }
    return at + 1;
}

static bool can_follow(const odds_engine *engine, int32_t function_index) {
    return !(engine->code->functions.items[function_index].effects & (EFFECT_THROWS | EFFECT_ODDS | EFFECT_WRITES));
}

bool execute_call(executor *run, int32_t function_index, const term *arguments, term *out, term *fault) {
    odds_engine *engine = run->engine;
    frame callee = {.map = can_follow(engine, function_index) ? plan_of(engine, function_index) : NULL};
    size_t count = callee.map ? (size_t)callee.map->body->register_count : 0;
    scratch *space = callee.map ? borrow(engine, 2 * count) : NULL;
    if (!space) {
        return false;
    }
    callee.registers = memset(space->words.items, 0, count * sizeof(term));
    memcpy(callee.registers, arguments, (size_t)callee.map->body->parameter_count * sizeof(term));
    bool done = execute_until(run, &callee, 0, callee.map->body->length);
    give_back(engine, space);
    *fault = callee.fault;
    *out = callee.value;
    return done && (!out->node || out->node->depth <= DEEPEST_TERM);
}
