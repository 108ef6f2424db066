#include "interp/odds/scenario/scenario.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/scenario/step.h"

enum {
    LOOK_AHEAD = 3,
    LEAVES_BEFORE_ENTERING = 2048,
    PASSES_OF_A_LOOP = 200,
    PASSES_FOR_EACH_UNIT = 8,
    LONGEST_TAIL_CALLS = 1000,
};

typedef struct {
    size_t depth;
    int32_t head;
    word passes;
} open_loop;

typedef struct {
    spine path;
    LIST(open_loop) loops;
    size_t tail_calls;
} runner;

static cursor moment_of(const spine *path) {
    const frame *top = top_frame(path);
    return (cursor){top->map, top->at, path->stack.items + top->base};
}

static bool enter(spine *path, int32_t function_index, const word *arguments) {
    odds_engine *engine = path->engine;
    frame within = {.map = plan_of(engine, function_index), .base = path->stack.count};
    if (!within.map) {
        return false;
    }
    const function *body = within.map->body;
    if (path->frames.count >= MOST_CALL_DEPTH) {
        return call_too_deep(engine, body);
    }
    if (!allocated(engine, LIST_RESERVE(&path->stack, within.base + (size_t)body->register_count + 1) &&
                               LIST_PUSH(&path->frames, within))) {
        return false;
    }
    for (int32_t i = 0; i < body->register_count; i++) {
        path->stack.items[path->stack.count++] = i < body->parameter_count ? arguments[i] : 0;
    }
    return spend(engine, 4 + (uint64_t)body->register_count / 2);
}

static void leave(spine *path) {
    path->stack.count = top_frame(path)->base;
    path->frames.count--;
}

static bool enter_call(spine *path) {
    cursor now = moment_of(path);
    const instruction *call = instruction_at(&now);
    scratch *arguments = arguments_at(path->engine, &now, call->c);
    if (!arguments) {
        return false;
    }
    top_frame(path)->at++;
    if (call->op == OP_TAIL_CALL) {
        leave(path);
    }
    give_back(path->engine, arguments);
    return enter(path, call->b, arguments->words.items);
}

static bool reads_from(const plan *map, int32_t at, int32_t first, int32_t end) {
    register_list reads = map->steps[at].reads;
    for (int32_t earlier = end - 1; earlier >= first && earlier >= end - 64; earlier--) {
        for (size_t i = 0; i < reads.count; i++) {
            if (map->steps[earlier].writes == reads.items[i]) {
                return true;
            }
        }
    }
    return false;
}

static int32_t past(const plan *map, int32_t at) {
    const instruction *at_hand = &map->body->code[at];
    return instruction_form_of(at_hand->op)->operands[2] == OPERAND_JOIN ? at_hand->c : at + 1;
}

/* A step takes in what goes on to use its results, so that they need never be columns. */
static int32_t step_end(const plan *map, int32_t first) {
    int32_t end = past(map, first);
    for (int32_t at = end; at < map->body->length && at <= end + LOOK_AHEAD && !map->steps[at].merges;) {
        opcode op = map->body->code[at].op;
        instruction_role role = map->steps[at].role;
        if (role != ROLE_SILENT && reads_from(map, at, first, end)) {
            at = end = past(map, at);
        } else if (role == ROLE_PLAIN || role == ROLE_SILENT || op == OP_LOAD || op == OP_LOAD_GAME) {
            at++;
        } else {
            break;
        }
    }
    return end;
}

static bool operands_known(const cursor *now) {
    register_list reads = now->map->steps[now->at].reads;
    for (size_t i = 0; i < reads.count; i++) {
        if (!is_known(now->registers[reads.items[i]])) {
            return false;
        }
    }
    return true;
}

/* The head of the loop whose test this stretch holds, or -1. */
static int32_t loop_left(const runner *run, int32_t to) {
    const frame *top = top_frame(&run->path);
    const open_loop *loop = run->loops.count ? &run->loops.items[run->loops.count - 1] : NULL;
    bool inside = loop && loop->depth == run->path.frames.count && loop->head < top->at &&
                  top->map->body->code[loop->head].op == OP_WHILE && top->at < top->map->body->code[loop->head].c;
    return inside && loop->passes > 0 && to == top->map->body->code[loop->head].c ? loop->head : -1;
}

static bool step_once(runner *run, step *move) {
    spine *path = &run->path;
    if (!step_explore(move)) {
        return false;
    }
    /* A loop that has become uncertain is solved once from its start, and not again for each way it has gone. */
    int32_t head = move->leaves > 1 && top_frame(path)->map->body->rule ? loop_left(run, move->to) : -1;
    if (head >= 0 && !spine_has_learnt(path, loop_lesson(top_frame(path)->map, head))) {
        return spine_learn(path, loop_lesson(top_frame(path)->map, head));
    }
    if (move->continuing && move->where == WHERE_RETURNED) {
        leave(path);
    } else if (move->continuing) {
        top_frame(path)->at = (int32_t)move->where;
    }
    return step_join(move);
}

static bool take_step(runner *run) {
    spine *path = &run->path;
    cursor now = moment_of(path);
    const instruction *first = instruction_at(&now);
    bool can_enter = first->op == OP_CALL && operands_known(&now) &&
                     !(path->engine->code->functions.items[first->b].effects & EFFECT_RECURS);
    for (int32_t to = step_end(now.map, now.at);;) {
        step move = {.path = path, .to = to, .most_leaves = can_enter ? LEAVES_BEFORE_ENTERING : 0};
        bool taken = step_once(run, &move);
        step_free(&move);
        if (!move.scattered) {
            return move.too_many ? enter_call(path) : taken;
        }
        to = move.to;
    }
}

/* Whether the machine did it. If it met an unknown cell, nothing has changed. */
static bool machine_did(odds_engine *engine, size_t log_count) {
    if (engine->state == RUN_NEEDS_CELL) {
        engine->state = RUN_DONE;
        world_roll_back(&engine->vm->state, log_count);
        return false;
    }
    return true;
}

static bool run_call(runner *run, const cursor *now) {
    odds_engine *engine = run->path.engine;
    const instruction *call = instruction_at(now);
    scratch *arguments = arguments_at(engine, now, call->c);
    if (!arguments) {
        return false;
    }
    give_back(engine, arguments);
    if (call_is_diceless(engine, call->b, arguments->words.items)) {
        size_t log_count = engine->vm->state.log.count;
        word value = 0;
        call_machine(engine, call->b, arguments->words.items, &value);
        if (machine_did(engine, log_count)) {
            now->registers[call->a] = value;
            top_frame(&run->path)->at++;
            return engine_ok(engine);
        }
    }
    return now->map->steps[now->at].role == ROLE_CHANGER ? enter_call(&run->path) : take_step(run);
}

/* A loop that goes on and on may be a cycle, which only a chain can solve. */
static bool run_while(runner *run, const cursor *now) {
    spine *path = &run->path;
    word lesson = loop_lesson(now->map, now->at);
    if (spine_has_learnt(path, lesson)) {
        return take_step(run);
    }
    while (run->loops.count && (run->loops.items[run->loops.count - 1].depth > path->frames.count ||
                                (run->loops.items[run->loops.count - 1].depth == path->frames.count &&
                                 run->loops.items[run->loops.count - 1].head >= now->at))) {
        run->loops.count--;
    }
    top_frame(path)->at++;
    return allocated(path->engine, LIST_PUSH(&run->loops, (open_loop){path->frames.count, now->at, 0}));
}

static bool run_repeat(runner *run, const cursor *now) {
    spine *path = &run->path;
    int32_t head = instruction_at(now)->b;
    top_frame(path)->at = head;
    for (size_t i = run->loops.count; now->map->body->code[head].op == OP_WHILE && i-- > 0;) {
        open_loop *loop = &run->loops.items[i];
        if (loop->depth == path->frames.count && loop->head == head) {
            word units = path->engine->vm->state.cells.items[GAME_UNIT_COUNT];
            word most = now->map->body->rule ? PASSES_OF_A_LOOP : PASSES_FOR_EACH_UNIT * 2;
            run->loops.count = i + 1;
            top_frame(path)->at++;
            return ++loop->passes <= most + (is_known(units) ? units * PASSES_FOR_EACH_UNIT : 0) ||
                   spine_learn(path, loop_lesson(now->map, head));
        }
    }
    return true;
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers may need a case below");

static bool run_control(runner *run, const cursor *now) {
    spine *path = &run->path;
    const instruction *jump = instruction_at(now);
    switch (jump->op) {
    case OP_WHILE:
        return run_while(run, now);
    case OP_REPEAT:
        return run_repeat(run, now);
    case OP_TAIL_CALL:
        return ++run->tail_calls <= LONGEST_TAIL_CALLS && path->frames.count > 1 ? enter_call(path) : take_step(run);
    case OP_RETURN:
        if (path->frames.count > 1) {
            word value = operand_at(path->engine, now, jump->a);
            leave(path);
            const frame *caller = top_frame(path);
            return place_set(path, register_place(caller, caller->map->steps[caller->at - 1].writes), value);
        }
        return take_step(run);
    case OP_FAIL:
    case OP_REFUSE:
        return take_step(run);
    default:
        top_frame(path)->at = branch_target(path->engine->code, now);
        return true;
    }
}

static bool run_instruction(runner *run) {
    odds_engine *engine = run->path.engine;
    cursor now = moment_of(&run->path);
    instruction_role role = now.map->steps[now.at].role;
    engine->place = now.map->body->places[now.at];
    if (role != ROLE_SILENT && !operands_known(&now)) {
        return take_step(run);
    }
    if (role == ROLE_CONTROL) {
        return run_control(run, &now);
    }
    if (instruction_at(&now)->op == OP_CALL) {
        return run_call(run, &now);
    }
    size_t log_count = engine->vm->state.log.count;
    if (role == ROLE_PLAIN || role == ROLE_WORLD) {
        engine_fail(engine, machine_step(engine->vm, now.map->body, now.at, now.registers));
    }
    if (role == ROLE_CHANCY || !machine_did(engine, log_count)) {
        return take_step(run);
    }
    top_frame(&run->path)->at++;
    return true;
}

static void clear(runner *run) {
    spine *path = &run->path;
    while (path->clusters.count) {
        cluster_free(path, path->clusters.items[path->clusters.count - 1]);
    }
    path->stack.count = path->frames.count = path->cell_notes.count = path->register_notes.count = 0;
    run->loops.count = run->tail_calls = 0;
    tally_free(path->engine, &path->outcomes);
    weight_set_one(&path->alive);
    path->again = false;
}

const distribution *scenario_odds(odds_engine *engine, int32_t function_index, const word *arguments) {
    runner run = {.path.engine = engine};
    spine *path = &run.path;
    mpz_init(path->alive.count);
    size_t log_count = engine->vm->state.log.count;
    do {
        clear(&run);
        bool going = enter(path, function_index, arguments);
        while (going && mpz_sgn(path->alive.count)) {
            going = run_instruction(&run) && spend(engine, 3);
        }
        world_roll_back(&engine->vm->state, log_count);
    } while (path->again && engine_ok(engine));
    engine_new_world(engine);
    tally *rows = engine_ok(engine) ? tally_take(engine) : NULL;
    for (size_t i = 0; rows && i < tally_count(&path->outcomes); i++) {
        const weight *chance = &path->outcomes.weights.items[i];
        tally_add(engine, rows, tally_row(&path->outcomes, i), 1, chance->count, chance->denominator);
    }
    tally_move_endless(engine, rows, &path->outcomes);
    clear(&run);
    mpz_clear(path->alive.count);
    LIST_FREE(&path->stack);
    LIST_FREE(&path->frames);
    LIST_FREE(&path->cell_notes);
    LIST_FREE(&path->register_notes);
    LIST_FREE(&path->clusters);
    LIST_FREE(&run.loops);
    intern_free(&path->lessons);
    return rows ? distribution_from(engine, rows, 1) : NULL;
}
