#include "interp/odds/scenario/scenario.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/question.h"
#include "interp/odds/scenario/join.h"
#include "interp/odds/scenario/meet.h"

#include <math.h>

enum {
    LOOK_AHEAD = 3,
    PASSES_OF_A_LOOP = 200,
    PASSES_FOR_EACH_UNIT = 8,
    LONGEST_TAIL_CALLS = 1000,
    SHARE_FOR_GUESSES = 32, /* Of the budget. */
};

static bool run_instruction(scenario_path *path);

static cursor cursor_of(const scenario_path *path) {
    const activation *top = top_call(path);
    return (cursor){top->map, top->at, path->stack.items + top->base};
}

static bool enter(scenario_path *path, int32_t function_index, const word *arguments) {
    odds_engine *engine = path->engine;
    activation within = {.map = plan_of(engine, function_index), .base = path->stack.count};
    if (!within.map) {
        return false;
    }
    const function *body = within.map->body;
    if (path->calls.count >= MOST_CALL_DEPTH) {
        return call_too_deep(engine, body);
    }
    if (!allocated(engine, LIST_RESERVE(&path->stack, within.base + (size_t)body->register_count + 1) &&
                               LIST_PUSH(&path->calls, within))) {
        return false;
    }
    for (int32_t i = 0; i < body->register_count; i++) {
        path->stack.items[path->stack.count++] = i < body->parameter_count ? arguments[i] : 0;
    }
    return spend(engine, 4 + (uint64_t)body->register_count / 2);
}

static void leave(scenario_path *path) {
    path->stack.count = top_call(path)->base;
    path->calls.count--;
}

static bool enter_call(scenario_path *path) {
    cursor now = cursor_of(path);
    const instruction *call = instruction_at(&now);
    scratch *arguments = arguments_at(path->engine, &now, call->c);
    if (!arguments) {
        return false;
    }
    top_call(path)->at++;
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

/* A stretch takes in what goes on to use its results, so that they need never be columns. */
static int32_t stretch_end(const plan *map, int32_t first) {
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

/* A loop that only a chain can solve is solved once from its start, and not again for each way it has gone. */
static bool start_again_at_loop(scenario_path *path, int32_t head) {
    path->run->again = hint_add_for_code(path->run, HINT_WHOLE_LOOP, top_call(path)->map, head);
    return false;
}

/* The head of the loop whose test this stretch holds, or -1. */
static int32_t loop_left(const scenario_path *path, int32_t to) {
    const activation *top = top_call(path);
    const open_loop *loop = path->loops.count ? &path->loops.items[path->loops.count - 1] : NULL;
    bool inside = loop && loop->depth == path->calls.count && loop->head < top->at &&
                  top->map->body->code[loop->head].op == OP_WHILE && top->at < top->map->body->code[loop->head].c;
    return inside && loop->passes > 0 && to == top->map->body->code[loop->head].c ? loop->head : -1;
}

static bool solve_tree(decision_tree *tree) {
    scenario_path *path = tree->path;
    const plan *map = top_call(path)->map;
    int32_t head = map->body->rule ? loop_left(path, tree->to) : -1;
    tree->one_leaf = head >= 0 && !hint_for_code(path->run, HINT_WHOLE_LOOP, map, head);
    if (!tree_explore(tree)) {
        return tree->forks && start_again_at_loop(path, head);
    }
    if (tree->continuing && tree->where == WHERE_RETURNED) {
        leave(path);
    } else if (tree->continuing) {
        top_call(path)->at = (int32_t)tree->where;
    }
    return join_tree(tree);
}

/* False with `too_large` set, if it may give up and does. */
static bool solve_stretch(scenario_path *path, int32_t to, bool *too_large) {
    for (;;) {
        decision_tree tree = {.path = path, .to = to, .may_give_up = too_large != NULL};
        bool solved = solve_tree(&tree);
        tree_free(&tree);
        if (too_large) {
            *too_large = tree.too_large;
        }
        if (!tree.scattered) {
            return solved;
        }
        to = tree.to;
    }
}

/* Gives way to one path for each value of the place. Each does what could not be done without that, and then waits. */
static bool split(scenario_path *path, word place, bool (*go_on)(scenario_path *)) {
    odds_engine *engine = path->engine;
    place_home home = place_find(path, place);
    if (!home.column) {
        return place_was_needed(path, place);
    }
    vector_list values = {0};
    bool going = layer_vectors(engine, &path->run->labels, column_layer(path, home.column), &values) &&
                 entries_sort(engine, &path->run->labels, values.items, values.count, home.offset) &&
                 path_suspend(path);
    for (size_t i = 0; going && i < values.count; i++) {
        word value = values.items[i].value;
        scenario_path *branch = i == 0 || value != values.items[i - 1].value ? path_copy(path) : NULL;
        if (branch && path_resume(branch) && join_condition(branch, place, value)) {
            go_on(branch);
        }
        going = branch ? path_wait(branch) : engine_ok(engine);
    }
    LIST_FREE(&values);
    path->ended = true;
    return going;
}

static bool enter_loop(scenario_path *path) {
    int32_t head = top_call(path)->at++;
    while (path->loops.count && (path->loops.items[path->loops.count - 1].depth > path->calls.count ||
                                 (path->loops.items[path->loops.count - 1].depth == path->calls.count &&
                                  path->loops.items[path->loops.count - 1].head >= head))) {
        path->loops.count--;
    }
    return allocated(path->engine, LIST_PUSH(&path->loops, (open_loop){path->calls.count, head, 0}));
}

static bool steers(const plan *map, int32_t at) {
    return map->steps[at].role == ROLE_CONTROL || map->body->code[at].op == OP_CALL;
}

/* Goes as far as the next call or branch; or into this call or loop; or each way from this branch. */
static bool take_first_piece(scenario_path *path) {
    cursor now = cursor_of(path);
    const instruction *first = instruction_at(&now);
    int32_t to = now.at + 1;
    if (!steers(now.map, now.at)) {
        for (int32_t end = stretch_end(now.map, now.at); to < end && !steers(now.map, to);) {
            to++;
        }
        return solve_stretch(path, to, NULL);
    }
    register_list reads = now.map->steps[now.at].reads;
    for (size_t i = 0; i < reads.count && first->op != OP_RETURN; i++) {
        if (now.registers[reads.items[i]] == WORD_UNKNOWN) {
            return split(path, register_place(top_call(path), reads.items[i]), run_instruction);
        }
    }
    if (first->op == OP_WHILE) {
        return enter_loop(path);
    }
    bool can_enter =
        first->op == OP_CALL && operands_known(&now) &&
        (path->engine->code->functions.items[first->b].effects & (EFFECT_RECURS | EFFECT_WRITES)) != EFFECT_RECURS;
    return can_enter ? enter_call(path) : solve_stretch(path, past(now.map, now.at), NULL);
}

static bool run_uncertain(scenario_path *path) {
    cursor now = cursor_of(path);
    if (!hint_for_code(path->run, HINT_IN_PIECES, now.map, now.at)) {
        bool too_large = false;
        bool solved = solve_stretch(path, stretch_end(now.map, now.at), &too_large);
        if (!too_large || !hint_add_for_code(path->run, HINT_IN_PIECES, now.map, now.at)) {
            return solved;
        }
    }
    return take_first_piece(path);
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

static bool run_call(scenario_path *path, const cursor *now) {
    odds_engine *engine = path->engine;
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
            top_call(path)->at++;
            return engine_ok(engine);
        }
    }
    /* What is done to one unit is one stretch. Any other change may well be done to several, which must stay apart. */
    const model_rule *rule = engine->code->functions.items[call->b].rule;
    bool of_one = rule ? rule->owner != NULL : arguments->words.count > 0;
    return now->map->steps[now->at].role == ROLE_CHANGER && !of_one ? enter_call(path) : run_uncertain(path);
}

/* Where paths leave a loop one by one, the last is cut off once it has almost no chance. */
static bool cut_if_slight(scenario_path *path) {
    odds_engine *engine = path->engine;
    scratch *chance = borrow(engine, 0);
    if (chance) {
        path->ended =
            path_weigh(path, &chance->share) && weight_at_least(engine, &chance->share) < ldexp(1, -engine->reach);
        engine_cut(engine, path->ended ? CUT_ALWAYS : CUT_NONE);
        give_back(engine, chance);
    }
    return engine_ok(engine);
}

/* A loop that goes on and on may be a cycle, which only a chain can solve. */
static bool run_repeat(scenario_path *path, const cursor *now) {
    int32_t head = instruction_at(now)->b;
    top_call(path)->at = head;
    for (size_t i = path->loops.count; now->map->body->code[head].op == OP_WHILE && i-- > 0;) {
        open_loop *loop = &path->loops.items[i];
        if (loop->depth == path->calls.count && loop->head == head) {
            word units = path->engine->vm->state.cells.items[GAME_UNIT_COUNT];
            word most = now->map->body->rule ? PASSES_OF_A_LOOP : PASSES_FOR_EACH_UNIT * 2;
            bool tried = hint_for_code(path->run, HINT_WHOLE_LOOP, now->map, head);
            path->loops.count = i + 1;
            top_call(path)->at++;
            if (!tried && ++loop->passes > most + (is_known(units) ? units * PASSES_FOR_EACH_UNIT : 0)) {
                return start_again_at_loop(path, head);
            }
            return !now->map->body->rule || !(tried || path->run->waiting.count) || cut_if_slight(path);
        }
    }
    return true;
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers may need a case below");

static bool run_control(scenario_path *path, const cursor *now) {
    const instruction *jump = instruction_at(now);
    switch (jump->op) {
    case OP_WHILE:
        return hint_for_code(path->run, HINT_WHOLE_LOOP, now->map, now->at) ? run_uncertain(path) : enter_loop(path);
    case OP_REPEAT:
        return run_repeat(path, now);
    case OP_TAIL_CALL:
        return ++path->tail_calls <= LONGEST_TAIL_CALLS && path->calls.count > 1 ? enter_call(path)
                                                                                 : run_uncertain(path);
    case OP_RETURN:
        if (path->calls.count > 1 && top_call(path)[-1].at > 0) {
            word value = operand_at(path->engine, now, jump->a);
            leave(path);
            const activation *caller = top_call(path);
            return place_set(path, register_place(caller, caller->map->steps[caller->at - 1].writes), value);
        }
        return run_uncertain(path);
    case OP_FAIL:
    case OP_REFUSE:
        return run_uncertain(path);
    default:
        top_call(path)->at = branch_target(path->engine->code, now);
        return true;
    }
}

enum { MOST_JOINT_SPLITS = 200 }; /* Beyond this, cells vary too freely to be asked about together. */

/* The question is about its cells, now that all its functions have returned; or about which fields may have changed. */
static bool finish_watching(scenario_path *path) {
    odds_engine *engine = path->engine;
    cell_watch *watch = engine->asked->watch;
    word value = 0;
    for (size_t i = 0; i < watch->cell_count; i++) {
        value = watch->values[i] = place_holds(path, (word)watch->cells[i]);
        if (value == WORD_UNKNOWN) {
            engine_fail(engine, ++watch->splits > MOST_JOINT_SPLITS && watch->worlds ? RUN_OVER_BUDGET : RUN_DONE);
            return spend(engine, i) && split(path, (word)watch->cells[i], finish_watching);
        }
    }
    if (watch->worlds) {
        value = intern(watch->worlds, watch->values, watch->cell_count * sizeof value, NULL);
        if (!allocated(engine, value != NOT_INTERNED) || !spend(engine, watch->cell_count)) {
            return false;
        }
    }
    for (size_t cell = 0; watch->listing && cell < watch->before.count; cell++) {
        watch->changed[cell] = watch->changed[cell] || place_holds(path, (word)cell) != watch->before.items[cell];
    }
    scratch *chance = borrow(engine, 0);
    if (chance && path_weigh(path, &chance->share)) {
        tally_add_weight(engine, &path->run->outcomes, &value, 1, &chance->share);
        give_back(engine, chance);
    }
    path->ended = true;
    return engine_ok(engine);
}

static bool run_instruction(scenario_path *path) {
    odds_engine *engine = path->engine;
    if (path->calls.count == 0) {
        return finish_watching(path);
    }
    cursor now = cursor_of(path);
    instruction_role role = now.map->steps[now.at].role;
    engine->place = now.map->body->places[now.at];
    if (role != ROLE_SILENT && !operands_known(&now)) {
        return run_uncertain(path);
    }
    if (role == ROLE_CONTROL) {
        return run_control(path, &now);
    }
    if (instruction_at(&now)->op == OP_CALL) {
        return run_call(path, &now);
    }
    size_t log_count = engine->vm->state.log.count;
    if (role == ROLE_PLAIN || role == ROLE_WORLD) {
        engine_fail(engine, machine_step(engine->vm, now.map->body, now.at, now.registers));
    }
    if (role == ROLE_CHANCY || !machine_did(engine, log_count)) {
        return run_uncertain(path);
    }
    top_call(path)->at++;
    return true;
}

static void run_paths(scenario *run) {
    odds_engine *engine = run->engine;
    const question *asked = engine->asked;
    scenario_path *path = path_new(run);
    for (size_t i = asked->watch ? asked->watch->after_count : 0; path && i-- > 0;) {
        enter(path, asked->watch->after[i], asked->arguments);
    }
    bool going = path && engine_ok(engine) && enter(path, asked->function_index, asked->arguments);
    while (path) {
        while (going && !path->ended &&
               (!run->waiting.count || path_is_behind(path, run->waiting.items[run->waiting.count - 1]))) {
            const activation *script = path->calls.items;
            if (path->calls.count) {
                engine->largest.step =
                    script->map->body->places[script->at - (path->calls.count > 1 && script->at > 0)];
            }
            going = run_instruction(path) && spend(engine, 3);
        }
        going = path_wait(path);
        path = run->waiting.count ? run->waiting.items[--run->waiting.count] : NULL;
        going = going && path && path_resume(path);
    }
}

const distribution *scenario_odds(odds_engine *engine) {
    scenario run = {.engine = engine};
    size_t log_count = engine->vm->state.log.count;
    do {
        tally_free(engine, &run.outcomes);
        run.again = false;
        run.cautious = engine->work > engine->work_limit / SHARE_FOR_GUESSES;
        run.read.count = 0;
        run_paths(&run);
        label_store_free(engine, &run.labels);
        world_roll_back(&engine->vm->state, log_count);
    } while (run.again && engine_ok(engine));
    engine_new_world(engine);
    tally *rows = engine_ok(engine) ? tally_take(engine) : NULL;
    tally_free(engine, rows ? rows : &run.outcomes);
    if (rows) {
        *rows = run.outcomes;
    }
    LIST_FREE(&run.waiting);
    LIST_FREE(&run.read);
    LIST_FREE(&run.meetings);
    intern_free(&run.hints);
    return distribution_from(engine, rows, 1);
}
