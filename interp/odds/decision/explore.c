#include "interp/odds/decision/explore.h"

#include "interp/odds/decision/throws.h"
#include "interp/vm/faults.h"
#include "lang/base/roll.h"

#include <string.h>

/* A loop with no dice and no choices makes a position after so many passes, so that one without end is a cycle. */
enum {
    PASSES_BETWEEN_POSITIONS = 256,
    GOING_ON = -1,
    ARRIVED = -2,
    MOST_WAITING = 32,
    WORK_TO_OFFER = 25,
    WORK_IN_A_STEP = 4
};

typedef struct {
    position_cursor *here;
    process *game;
    throw_memo throws;
    LIST(word) arguments;
    LIST(position_frame) saved_frames; /* Of the position whose edges are being followed. */
    LIST(word) saved_registers;
    size_t passes;
    word *fixed_answers; /* By choice: the roll of its answers if they are the same everywhere, or WORD_UNKNOWN. */

    /* Edges whose positions are yet to be looked up. That waits for memory, so several are started together. */
    struct {
        size_t edge, length;
    } waiting[MOST_WAITING];
    size_t waiting_count;
    buffer waiting_keys;
} explorer;

static word *registers_of(const position_cursor *here) {
    return here->registers.items + position_top(here)->base;
}

static const instruction *instruction_in_hand(const position_cursor *here) {
    return &body_of(here, position_top(here))->code[position_top(here)->at];
}

/* Each of these gives the node that it has come to, or GOING_ON, or ARRIVED at the position in hand. */

static int32_t return_value(position_cursor *here, word value) {
    if (!--here->frames.count) {
        return ending_number(here, value);
    }
    registers_of(here)[instruction_in_hand(here)->a] = value;
    position_top(here)->at++;
    return GOING_ON;
}

static int32_t fall(position_cursor *here, const throw_table *table, size_t way) {
    word value = 0;
    if (way == table->listed) {
        return table->rest;
    }
    return throw_falls(here, table, way, &value) ? return_value(here, value) : GOING_ON;
}

static int32_t meet_dice(explorer *search) {
    int32_t number = throw_at(search->here, &search->throws);
    const throw_table *table = &search->game->throws.items[number];
    return number != NO_THROW && table->count == 1 ? fall(search->here, table, 0) : ARRIVED;
}

static int32_t end_pass(explorer *search) {
    return ++search->passes < PASSES_BETWEEN_POSITIONS ? GOING_ON : ARRIVED;
}

static const word *arguments_of(explorer *search, const instruction *op) {
    int32_t count = 0;
    const int32_t *list = operand_list(search->game->code, op->c, &count);
    if (!process_has(search->game, LIST_RESERVE(&search->arguments, (size_t)count + 1))) {
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        search->arguments.items[i] = operand_value(search->game->code, registers_of(search->here), list[i]);
    }
    return search->arguments.items;
}

static bool is_entered(explorer *search, const instruction *op) {
    unsigned both = EFFECT_THROWS | EFFECT_WRITES;
    return op->op == OP_TAIL_CALL || can_steer(search->here, op->b) ||
           (search->game->code->functions.items[op->b].effects & both) == both;
}

/* Whether the odds engine takes over at this instruction. */
static bool is_left_to_engine(explorer *search, const instruction *op) {
    instruction_nature nature = instruction_form_of(op->op)->nature;
    return nature == NATURE_THROW || nature == NATURE_FOLD ||
           (op->op == OP_CALL && search->game->code->functions.items[op->b].effects & EFFECT_THROWS &&
            !is_entered(search, op));
}

static bool has_aim(const process *game, const instruction *op) {
    return op->op == OP_CHOOSE && game->aims[game->code->choices.items[op->d].rule->index] != CHOOSE_AS_USUAL;
}

static int32_t call_function(explorer *search, const instruction *op) {
    position_cursor *here = search->here;
    machine *vm = search->game->vm;
    position_frame *call = position_top(here);
    const word *arguments = arguments_of(search, op);
    bool asks_odds = op->op == OP_CHANCE || op->op == OP_MEAN;
    if (!arguments) {
        return NODE_UNKNOWN;
    }
    if (asks_odds || !is_entered(search, op)) {
        uint64_t steps = vm->steps;
        word *out = &registers_of(here)[op->a];
        engine_fail(search->game->engine, asks_odds
                                              ? machine_ask_odds(vm, body_of(here, call), call->at, arguments, out)
                                              : machine_call(vm, op->b, arguments, out));
        search->game->engine->work += (vm->steps - steps) * 2 * WORK_IN_A_STEP;
        call->at++;
    } else if (here->frames.count > MOST_CALL_DEPTH) {
        engine_fail(search->game->engine, fault_too_deep(vm, body_of(here, call), call->at));
    } else {
        here->frames.count -= op->op == OP_TAIL_CALL;
        return position_call(here, op->b, arguments) && op->op == OP_TAIL_CALL ? end_pass(search) : GOING_ON;
    }
    return GOING_ON;
}

/* Only the loop reads its copy of a roll, so the dice that it has been through are forgotten. */
static void take_next_die(explorer *search, const instruction *op) {
    process *game = search->game;
    value_store *values = &game->vm->values;
    word *registers = registers_of(search->here);
    size_t size = roll_size(values, registers[op->b]);
    size_t left = (size_t)operand_value(game->code, registers, op->c) - 1;
    if (process_has(game, LIST_RESERVE(&search->arguments, size)) && spend(game->engine, size)) {
        word *faces = search->arguments.items + (size - left);
        roll_open(values, registers[op->b], search->arguments.items);
        registers[op->a] = faces[-1];
        process_has(game, roll_make_in_order(values, faces, left, &registers[op->b]) == VALUE_OK);
    }
    position_top(search->here)->at++;
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers needs a case below");

/* Runs the function in hand until it throws, calls, returns or goes round again. */
static int32_t carry_out(explorer *search) {
    position_cursor *here = search->here;
    process *game = search->game;
    odds_engine *engine = game->engine;
    const program *code = game->code;
    position_frame *call = position_top(here);
    const function *body = body_of(here, call);
    word *registers = registers_of(here);
    for (; engine_ok(engine); engine->work++) {
        const instruction *op = &body->code[call->at];
        switch (op->op) {
        case OP_WHILE:
        case OP_JUMP:
        case OP_JUMP_IF_QUIET:
        case OP_JUMP_IF:
        case OP_JUMP_UNLESS:
        case OP_SWITCH:
            call->at = jump_target(code, op, call->at, registers);
            break;
        case OP_REPEAT:
            call->at = op->b;
            return end_pass(search);
        case OP_RETURN:
            return return_value(here, operand_value(code, registers, op->a));
        case OP_FAIL:
        case OP_REFUSE:
            engine_fail(engine, machine_fail(game->vm, body, call->at, operand_value(code, registers, op->a)));
            return NODE_UNKNOWN;
        case OP_NEXT_DIE:
            take_next_die(search, op);
            break;
        case OP_THROW:
        case OP_THROW_TOTAL:
        case OP_FOLD_ROLL:
        case OP_FOLD_RANGE:
        case OP_CALL:
        case OP_TAIL_CALL:
        case OP_CHANCE:
        case OP_MEAN:
            return is_left_to_engine(search, op) ? meet_dice(search) : call_function(search, op);
        default:
            if (has_aim(game, op)) {
                return ARRIVED;
            }
            engine_fail(engine, machine_step(game->vm, body, call->at++, registers));
        }
    }
    return NODE_UNKNOWN;
}

static void finish_edges(explorer *search) {
    process *game = search->game;
    const uint8_t *key = (const uint8_t *)search->waiting_keys.bytes;
    for (size_t i = 0, at = 0; i < search->waiting_count && !search->waiting_keys.failed; i++) {
        intern_prefetch(&game->positions, key + at, search->waiting[i].length);
        at += search->waiting[i].length;
    }
    for (size_t i = 0; i < search->waiting_count && process_has(game, !search->waiting_keys.failed); i++) {
        game->edges.items[search->waiting[i].edge] = position_number(game, key, search->waiting[i].length);
        key += search->waiting[i].length;
    }
    search->waiting_count = search->waiting_keys.length = 0;
    process_charge(game, 0);
}

static void add_edge(explorer *search, int32_t reached) {
    process *game = search->game;
    position_cursor *here = search->here;
    search->passes = 0;
    while (reached == GOING_ON && spend(game->engine, 1)) {
        reached = carry_out(search);
    }
    game->incomplete |= reached == NODE_UNKNOWN;
    if (process_has(game, LIST_PUSH(&game->edges, reached)) && reached == ARRIVED && position_write_key(here)) {
        buffer_add(&search->waiting_keys, (const char *)here->key.items, here->key.count);
        search->waiting[search->waiting_count].edge = game->edges.count - 1;
        search->waiting[search->waiting_count++].length = here->key.count;
    }
    if (search->waiting_count == MOST_WAITING) {
        finish_edges(search);
    }
}

/* Keeps the position in hand, or with `back` goes back to it. That is quicker than loading it for each edge. */
static bool save(explorer *search, bool back) {
    position_cursor *here = search->here;
    if (back) {
        world_roll_back(&search->game->vm->state, here->world_log);
        here->frames.count = search->saved_frames.count;
        memcpy(here->frames.items, search->saved_frames.items, here->frames.count * sizeof(position_frame));
        memcpy(here->registers.items, search->saved_registers.items, search->saved_registers.count * sizeof(word));
        return process_ok(search->game);
    }
    size_t count = position_top(here)->base + (size_t)body_of(here, position_top(here))->register_count;
    if (!process_has(search->game, LIST_RESERVE(&search->saved_frames, here->frames.count) &&
                                       LIST_RESERVE(&search->saved_registers, count + 1))) {
        return false;
    }
    search->saved_frames.count = here->frames.count;
    search->saved_registers.count = count;
    memcpy(search->saved_frames.items, here->frames.items, here->frames.count * sizeof(position_frame));
    memcpy(search->saved_registers.items, here->registers.items, count * sizeof(word));
    return true;
}

/* Whether a choice's answers depend on neither its arguments nor the world. */
static bool has_fixed_answers(position_cursor *here, const choice_form *choice) {
    const function *body = &here->game->code->functions.items[choice->allowed];
    const function_facts *facts = facts_of(here, choice->allowed);
    bool fixed = facts && !body->effects;
    for (int32_t reg = 0; fixed && reg < body->parameter_count; reg++) {
        fixed = !is_live(&facts->live, 0, reg);
    }
    return fixed;
}

static word allowed_answers(explorer *search, const instruction *op) {
    position_cursor *here = search->here;
    process *game = search->game;
    const position_frame *call = position_top(here);
    word *known = &search->fixed_answers[op->d];
    word allowed = *known;
    if (allowed == WORD_UNKNOWN) {
        uint64_t steps = game->vm->steps;
        engine_fail(game->engine,
                    machine_allowed_answers(game->vm, body_of(here, call), call->at, registers_of(here), &allowed));
        spend(game->engine, WORK_TO_OFFER + WORK_IN_A_STEP * (game->vm->steps - steps));
        *known = has_fixed_answers(here, &game->code->choices.items[op->d]) ? allowed : WORD_UNKNOWN;
    }
    return allowed;
}

static void follow_answers(explorer *search, const instruction *op, node *made) {
    position_cursor *here = search->here;
    process *game = search->game;
    const value_store *values = &game->vm->values;
    word usual = operand_value(game->code, registers_of(here), op->b);
    offer offered = {op->d, allowed_answers(search, op), 0};
    for (size_t i = 0; process_ok(game) && i < roll_size(values, offered.allowed) && (!i || save(search, true)); i++) {
        word answer = roll_fallen(values, offered.allowed, i);
        offered.usual = answer == usual ? (word)i : offered.usual;
        registers_of(here)[op->a] = answer;
        position_top(here)->at++;
        add_edge(search, GOING_ON);
    }
    bool best = game->aims[game->code->choices.items[op->d].rule->index] == CHOOSE_BEST;
    made->kind = best != game->reversed ? NODE_MAX : NODE_MIN;
    made->about = intern(&game->offers, &offered, sizeof offered, NULL);
    process_has(game, made->about != NOT_INTERNED);
}

static void follow(explorer *search, int32_t number, node *made) {
    position_cursor *here = search->here;
    process *game = search->game;
    word reward = position_reward(here, number);
    if (reward) {
        int32_t next = position_number(game, here->key.items, here->key.count);
        *made = (node){NODE_REWARD, (int32_t)game->rewards.count, made->first};
        process_has(game, LIST_PUSH(&game->rewards, reward) && LIST_PUSH(&game->edges, next));
        return;
    }
    if (!position_load(here, number) || !save(search, false)) {
        return;
    }
    const instruction *op = instruction_in_hand(here);
    if (has_aim(search->game, op)) {
        follow_answers(search, op, made);
    } else if (is_left_to_engine(search, op)) {
        made->about = throw_at(here, &search->throws);
        throw_table table = game->throws.items[made->about];
        for (size_t way = 0; way < table.count && save(search, true); way++) {
            add_edge(search, fall(here, &table, way));
        }
    } else {
        add_edge(search, GOING_ON);
    }
}

bool explore(position_cursor *here, int32_t function_index, const word *arguments, uint64_t most_work) {
    process *game = here->game;
    explorer search = {here, game, .passes = 0};
    size_t endings = 0;
    search.fixed_answers = process_array(game, game->code->choices.count, sizeof(word));
    for (size_t i = 0; search.fixed_answers && i < game->code->choices.count; i++) {
        search.fixed_answers[i] = WORD_UNKNOWN;
    }
    if (throws_begin(game, &search.throws) && position_call(here, function_index, arguments)) {
        position_write_key(here);
        position_number(game, here->key.items, here->key.count);
    }
    for (int32_t number = 0; (size_t)number < intern_count(&game->positions) && spend(game->engine, 1); number++) {
        node made = {NODE_CHANCE, NO_THROW, (uint32_t)game->edges.count};
        if (number < NODE_START) {
            made = (node){NODE_END, -1, 0};
        } else if (endings < game->endings.count && game->endings.items[endings].position == number) {
            made = (node){NODE_END, (int32_t)endings++, made.first};
        } else if (game->engine->work < most_work) {
            follow(&search, number, &made);
        } else {
            add_edge(&search, NODE_UNKNOWN);
        }
        process_has(game, LIST_PUSH(&game->nodes, made));
        if (game->nodes.count == intern_count(&game->positions)) {
            finish_edges(&search);
        }
    }
    game->is_explored = process_ok(game) && game->engine->work < most_work;
    throws_end(&search.throws);
    buffer_free(&search.waiting_keys);
    LIST_FREE(&search.arguments);
    LIST_FREE(&search.saved_frames);
    LIST_FREE(&search.saved_registers);
    return process_has(game, LIST_PUSH(&game->nodes, (node){.first = (uint32_t)game->edges.count}));
}
