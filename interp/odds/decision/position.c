#include "interp/odds/decision/position.h"

#include "interp/odds/decision/factors.h"
#include "lang/bytecode/reads.h"

#include <string.h>

enum {
    LOW_BITS = 7,
    MORE = 1 << LOW_BITS,
    LONGEST_NUMBER = 10,
    REWARDED = -1, /* A key begins with one of these, or with the number of a world. */
    ENDED = -2,
    CELLS_PER_OPERATION = 8,
    WORK_TO_FIND = 12
};

/* Zigzag LEB128: small numbers of either sign take one byte. There is room for it. */
static void put_number(position_cursor *here, word number) {
    uint64_t bits = (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
    size_t count = here->key.count;
    uint8_t *key = here->key.items;
    for (; bits >= MORE; bits >>= LOW_BITS) {
        key[count++] = (uint8_t)(bits | MORE);
    }
    key[count] = (uint8_t)bits;
    here->key.count = count + 1;
}

static word get_number(const uint8_t **key) {
    uint64_t bits = 0;
    for (unsigned shift = 0, more = MORE; more; shift += LOW_BITS) {
        bits |= (uint64_t)(**key & (MORE - 1)) << shift;
        more = *(*key)++ & MORE;
    }
    return (word)(bits >> 1 ^ -(bits & 1));
}

static bool begin_key(position_cursor *here, size_t numbers) {
    here->key.count = 0;
    return process_has(here->game, LIST_RESERVE(&here->key, numbers * LONGEST_NUMBER + 1));
}

static int32_t keep_key(process *game, interner *keys, const uint8_t *key, size_t length) {
    int32_t number = intern(keys, key, length, NULL);
    spend(game->engine, WORK_TO_FIND + length / CELLS_PER_OPERATION);
    return process_has(game, number != NOT_INTERNED) ? number : NODE_UNKNOWN;
}

static int32_t world_number(position_cursor *here) {
    const world *state = &here->game->vm->state;
    if (!begin_key(here, 2 * state->cells.count)) {
        return 0;
    }
    for (size_t cell = 0, last = 0; cell < state->cells.count; cell++) {
        if (state->cells.items[cell] != (cell < here->start_count ? here->start_cells[cell] : 0)) {
            put_number(here, (word)(cell - last));
            put_number(here, state->cells.items[cell]);
            last = cell;
        }
    }
    spend(here->game->engine, state->cells.count / CELLS_PER_OPERATION);
    return keep_key(here->game, &here->game->worlds, here->key.items, here->key.count);
}

static void load_world(position_cursor *here, int32_t number) {
    process *game = here->game;
    world *state = &game->vm->state;
    world_roll_back(state, number == here->world ? here->world_log : here->start_log);
    const uint8_t *key = intern_key(&game->worlds, number);
    const uint8_t *end = number == here->world ? key : key + intern_length(&game->worlds, number);
    for (size_t cell = 0; key < end && spend(game->engine, 2);) {
        cell += (size_t)get_number(&key);
        process_has(game, world_write(state, cell, get_number(&key)));
    }
    here->world = process_ok(game) ? number : -1;
    here->world_log = state->log.count;
}

bool position_begin(position_cursor *here, process *game) {
    const world *state = &game->vm->state;
    *here = (position_cursor){game, .start_count = state->cells.count, .start_log = state->log.count,
                              .world_log = state->log.count};
    here->facts = process_array(game, game->code->functions.count, sizeof *here->facts);
    here->start_cells = process_array(game, state->cells.count, sizeof(word));
    if (here->facts && here->start_cells) {
        memcpy(here->start_cells, state->cells.items, state->cells.count * sizeof(word));
        world_number(here);
    }
    for (word first = 0; first < NODE_START && begin_key(here, 1); first++) {
        put_number(here, ENDED - 1 - first);
        position_number(game, here->key.items, here->key.count);
    }
    return process_ok(game);
}

void position_end(position_cursor *here) {
    world_roll_back(&here->game->vm->state, here->start_log);
    LIST_FREE(&here->frames);
    LIST_FREE(&here->registers);
    LIST_FREE(&here->key);
}

const function_facts *facts_of(position_cursor *here, int32_t function_index) {
    process *game = here->game;
    function_facts *facts = &here->facts[function_index];
    const function *body = &game->code->functions.items[function_index];
    if (!facts->sites && process_has(game, liveness_find(&game->memory, game->code, body, &facts->live))) {
        facts->held = process_array(game, 2 * (size_t)body->length, sizeof(int32_t *));
        facts->names = process_array(game, (size_t)body->length, sizeof(const named_register **));
        facts->sites = process_array(game, (size_t)body->length, sizeof(struct throw_site *));
        size_t cells = ((size_t)body->length + 1) * (size_t)body->register_count;
        facts->factors = process_array(game, cells, sizeof *facts->factors);
        if (facts->factors) {
            process_has(game, find_factors(game->code, body, &facts->live, facts->factors));
        }
    }
    return process_ok(game) ? facts : NULL;
}

bool can_steer(position_cursor *here, int32_t function_index) {
    process *game = here->game;
    const program *code = game->code;
    function_facts *facts = &here->facts[function_index];
    reachable found;
    if (facts->steering == STEERING_UNKNOWN && code->functions.items[function_index].effects & EFFECT_CHOOSES &&
        process_has(game, program_reach(code, function_index, false, &game->memory, &found))) {
        facts->steering = STEERING_NONE;
        for (size_t i = 0; i < code->functions.count; i++) {
            const model_rule *rule = code->functions.items[i].rule;
            facts->steering = found.functions[i] && rule && game->aims[rule->index] ? STEERING_SOME : facts->steering;
        }
    }
    return facts->steering == STEERING_SOME;
}

/* `arguments` may be NULL, and may not lie among the registers. */
bool position_call(position_cursor *here, int32_t function_index, const word *arguments) {
    const function *body = &here->game->code->functions.items[function_index];
    size_t base = 0;
    if (here->frames.count) {
        base = position_top(here)->base + (size_t)body_of(here, position_top(here))->register_count;
    }
    size_t end = base + (size_t)body->register_count;
    if (!facts_of(here, function_index) ||
        !process_has(here->game, LIST_RESERVE(&here->registers, end + 1) &&
                                     LIST_PUSH(&here->frames, (position_frame){function_index, 0, base}))) {
        return false;
    }
    for (int32_t i = 0; i < body->register_count; i++) {
        here->registers.items[base + (size_t)i] = arguments && i < body->parameter_count ? arguments[i] : 0;
    }
    return true;
}

/* For the top frame, before its instruction; for a caller, after its call. */
static const int32_t *factors_at(const position_cursor *here, const position_frame *call) {
    size_t at = (size_t)call->at + (call != position_top(here));
    return here->facts[call->function_index].factors + at * (size_t)body_of(here, call)->register_count;
}

const int32_t *registers_held(position_cursor *here, const position_frame *call) {
    static const int32_t none = -1;
    const function *body = body_of(here, call);
    const function_facts *facts = &here->facts[call->function_index];
    bool is_caller = call != position_top(here);
    int32_t **held = &facts->held[2 * call->at + is_caller];
    if (!*held && (*held = process_array(here->game, (size_t)body->register_count + 1, sizeof(int32_t)))) {
        int32_t *next = *held;
        for (int32_t reg = 0; reg < body->register_count; reg++) {
            *next = reg;
            next += factors_at(here, call)[reg] && !(is_caller && reg == body->code[call->at].a);
        }
        *next = none;
    }
    return *held ? *held : &none;
}

int32_t position_number(process *game, const uint8_t *key, size_t length) {
    return keep_key(game, &game->positions, key, length);
}

/* Empties the registers that are only added into the outcome, and gives what they would have added. A call's answer
 * counts as often as the register that waits for it. */
static word take_rewards(position_cursor *here) {
    word reward = 0;
    word times = 1;
    for (const position_frame *call = here->frames.items; times && call <= position_top(here); call++) {
        const function *body = body_of(here, call);
        bool is_caller = call != position_top(here);
        const int32_t *factors = factors_at(here, call);
        for (const int32_t *reg = registers_held(here, call); *reg >= 0; reg++) {
            word *value = &here->registers.items[call->base + (size_t)*reg];
            word sum = 0;
            if (factors[*reg] != NO_FACTOR && number_multiply(*value, factors[*reg], &sum) &&
                number_multiply(sum, times, &sum) && number_add(reward, sum, &sum)) {
                reward = sum;
                *value = 0;
            }
        }
        int32_t awaited = is_caller ? factors[body->code[call->at].a] : NO_FACTOR;
        times = awaited != NO_FACTOR && number_multiply(times, awaited, &times) ? times : 0;
    }
    return reward;
}

word position_reward(position_cursor *here, int32_t number) {
    const uint8_t *key = intern_key(&here->game->positions, number);
    const uint8_t *end = key + intern_length(&here->game->positions, number);
    if (get_number(&key) != REWARDED || !begin_key(here, (size_t)(end - key))) {
        return 0;
    }
    word reward = get_number(&key);
    here->key.count = (size_t)(end - key);
    memcpy(here->key.items, key, here->key.count);
    return reward;
}

bool position_write_key(position_cursor *here) {
    int32_t world_now = here->game->vm->state.log.count == here->world_log ? here->world : world_number(here);
    const position_frame *top = position_top(here);
    if (!begin_key(here, 4 + 2 * here->frames.count + top->base + (size_t)body_of(here, top)->register_count)) {
        return false;
    }
    word reward = here->game->takes_rewards ? take_rewards(here) : 0;
    if (reward) {
        put_number(here, REWARDED);
        put_number(here, reward);
    }
    put_number(here, world_now);
    put_number(here, (word)here->frames.count);
    for (const position_frame *call = here->frames.items; call <= top; call++) {
        put_number(here, call->function_index);
        put_number(here, call->at);
    }
    for (const position_frame *call = here->frames.items; call <= top; call++) {
        for (const int32_t *reg = registers_held(here, call); *reg >= 0; reg++) {
            put_number(here, here->registers.items[call->base + (size_t)*reg]);
        }
    }
    return process_ok(here->game);
}

int32_t ending_number(position_cursor *here, word outcome) {
    process *game = here->game;
    size_t known = intern_count(&game->positions);
    if (!begin_key(here, 2)) {
        return NODE_UNKNOWN;
    }
    put_number(here, ENDED);
    put_number(here, outcome);
    int32_t number = position_number(game, here->key.items, here->key.count);
    process_has(game, (size_t)number < known || LIST_PUSH(&game->endings, (ending){number, outcome, NULL}));
    return number;
}

bool position_load(position_cursor *here, int32_t number) {
    const uint8_t *key = intern_key(&here->game->positions, number);
    load_world(here, (int32_t)get_number(&key));
    here->frames.count = 0;
    for (word depth = get_number(&key); depth > 0; depth--) {
        if (!position_call(here, (int32_t)get_number(&key), NULL)) {
            return false;
        }
        position_top(here)->at = (int32_t)get_number(&key);
    }
    for (const position_frame *call = here->frames.items; call <= position_top(here); call++) {
        for (const int32_t *reg = registers_held(here, call); *reg >= 0; reg++) {
            here->registers.items[call->base + (size_t)*reg] = get_number(&key);
        }
    }
    return spend(here->game->engine, 2 + here->frames.count);
}
