#include "interp/odds/decision/throws.h"

#include "interp/odds/graph/linear.h"
#include "lang/bytecode/effects.h"
#include "lang/bytecode/reads.h"

#include "interp/odds/question.h"
#include <string.h>

enum { WORK_TO_ASK = 200, WORK_TO_RECALL = 3 };

/* The instructions from a throw up to `to`. Each row of its tables is where it ended, and then the value returned or
 * each register that it changed. */
typedef struct throw_site {
    int32_t to;
    LIST(int32_t) read, changed;
    LIST(int32_t) game_slots, unit_slots; /* Those that it can read. */
} throw_site;

/* Whether it gives what the engine would rather not spell out: a roll, or a total that has no limit. */
static bool gives_dice(const program *code, const instruction *op, const bool *dice) {
    switch (op->op) {
    case OP_THROW:
    case OP_THROW_TOTAL:
        return op->op == OP_THROW || code->throws.items[op->d].style == THROW_EXPLODING;
    case OP_CALL:
        return code->functions.items[op->b].rule && code->functions.items[op->b].rule->result.tag == TYPE_ROLL;
    case OP_FOLD_ROLL:
    case OP_FOLD_RANGE:
        return op->d == FOLD_THOSE || op->d == FOLD_GATHER;
    case OP_MOVE:
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
        return op->b >= 0 && dice[op->b];
    case OP_TOGETHER:
    case OP_ADD:
    case OP_SUBTRACT:
        return (op->b >= 0 && dice[op->b]) || (op->c >= 0 && dice[op->c]);
    default:
        return false;
    }
}

static bool must_stop_before(position_cursor *here, const instruction *op, int32_t from) {
    return op->op == OP_CHOOSE || op->op == OP_TAIL_CALL || (op->op == OP_REPEAT && op->b <= from) ||
           effects_of_instruction(here->game->code, op) & EFFECT_WRITES ||
           (op->op == OP_CALL && can_steer(here, op->b));
}

/* The first place that every path from the throw comes to, and at which its dice are dead; or else just after it. */
static int32_t end_of_dice(position_cursor *here, const function *body, const liveness *live, int32_t from) {
    bool *dice = process_array(here->game, (size_t)body->register_count, sizeof *dice);
    int32_t meeting = 0;
    for (int32_t at = from; dice && at < body->length && !must_stop_before(here, &body->code[at], from);) {
        const instruction *op = &body->code[at];
        const operand_kind *kinds = instruction_form_of(op->op)->operands;
        meeting = kinds[1] == OPERAND_TARGET && op->b > meeting ? op->b : meeting;
        meeting = kinds[2] == OPERAND_JOIN && op->c > meeting ? op->c : meeting;
        if (instruction_writes(op, op->a)) {
            dice[op->a] = gives_dice(here->game->code, op, dice);
        }
        at = next_run(body, at, false);
        bool wanted = at < meeting;
        for (int32_t reg = 0; reg < body->register_count; reg++) {
            wanted |= dice[reg] && is_live(live, at, reg);
        }
        if (!wanted) {
            return at;
        }
    }
    return from + 1;
}

static bool add_slots_read(process *game, const function *body, int32_t from, throw_site *site) {
    const world_layout *layout = &game->code->layout;
    bool done = ARENA_PUSH(&game->memory, &site->game_slots, GAME_HELD);
    for (int32_t at = from; done && at < site->to; at = next_run(body, at, false)) {
        const instruction *op = &body->code[at];
        reachable found;
        if (op->op == OP_LOAD) {
            done = ARENA_PUSH(&game->memory, &site->unit_slots, op->c);
        } else if (op->op == OP_LOAD_GAME) {
            done = ARENA_PUSH(&game->memory, &site->game_slots, op->c);
        } else if (runs_a_function(op) && game->code->functions.items[op->b].effects & EFFECT_READS) {
            done = program_reach(game->code, op->b, false, &game->memory, &found);
            for (size_t i = 0; done && i < layout->game.count; i++) {
                done = !found.game[i] || ARENA_PUSH(&game->memory, &site->game_slots, (int32_t)i);
            }
            for (size_t i = 0; done && i < layout->unit.count; i++) {
                done = !found.unit[i] || ARENA_PUSH(&game->memory, &site->unit_slots, (int32_t)i);
            }
        }
    }
    return done;
}

/* A register that it only sometimes writes counts as read, because its old value may be what comes out. */
static bool add_registers(process *game, const function *body, const liveness *live, int32_t from, throw_site *site) {
    bool done = true;
    for (int32_t reg = 0; done && reg < body->register_count; reg++) {
        bool read = false;
        bool written = false;
        for (int32_t at = from; at < site->to; at = next_run(body, at, false)) {
            read |= instruction_reads(game->code, &body->code[at], reg);
            written |= instruction_writes(&body->code[at], reg);
        }
        done = (!(read || written) || !is_live(live, from, reg) || ARENA_PUSH(&game->memory, &site->read, reg)) &&
               (!written || !is_live(live, site->to, reg) || ARENA_PUSH(&game->memory, &site->changed, reg));
    }
    return done;
}

static const throw_site *site_at(position_cursor *here) {
    process *game = here->game;
    const position_frame *call = position_top(here);
    const function_facts *facts = &here->facts[call->function_index];
    const function *body = body_of(here, call);
    throw_site *site = facts->sites[call->at];
    if (!site && (site = process_array(game, 1, sizeof *site))) {
        site->to = end_of_dice(here, body, &facts->live, call->at);
        process_has(game, add_registers(game, body, &facts->live, call->at, site) &&
                              add_slots_read(game, body, call->at, site));
        facts->sites[call->at] = site;
    }
    return process_ok(game) ? site : NULL;
}

static bool make_key(position_cursor *here, const throw_site *site, throw_memo *known) {
    const position_frame *call = position_top(here);
    const world *state = &here->game->vm->state;
    size_t units = (size_t)state->cells.items[GAME_UNIT_COUNT];
    size_t length = 1 + site->read.count + site->game_slots.count + units * site->unit_slots.count;
    if (!process_has(here->game, LIST_RESERVE(&known->key, length))) {
        return false;
    }
    word *key = known->key.items;
    *key++ = (word)call->function_index << 32 | call->at;
    for (size_t i = 0; i < site->read.count; i++) {
        *key++ = here->registers.items[call->base + (size_t)site->read.items[i]];
    }
    for (size_t i = 0; i < site->game_slots.count; i++) {
        *key++ = state->cells.items[site->game_slots.items[i]];
    }
    for (size_t i = 0; i < units * site->unit_slots.count; i++) {
        *key++ = state->cells.items[world_cell(state, (word)(i % units) + 1, site->unit_slots.items[i / units])];
    }
    known->key.count = length;
    return spend(here->game->engine, WORK_TO_RECALL + length / 2);
}

static size_t row_width(const throw_site *site) {
    return 2 + site->changed.count;
}

static bool make_room(process *game, throw_table *table, size_t width) {
    table->chances = process_fractions(game, table->listed + 1);
    table->shares = process_array(game, table->listed + 1, sizeof *table->shares);
    table->rows = process_array(game, table->listed, width * sizeof *table->rows);
    return table->chances && table->shares && table->rows;
}

static void fill_table(process *game, const throw_site *site, const odds_region *odds, throw_table *table) {
    mpq_ptr rest = table->chances[odds->count];
    mpz_set(mpq_numref(rest), odds->denominator);
    for (size_t i = 0; i < odds->count; i++) {
        const word *end = odds->ends + i * odds->width;
        word *row = memcpy(table->rows + i * row_width(site), end, 2 * sizeof *end);
        for (size_t j = 0; j < site->changed.count; j++) {
            row[2 + j] = end[1 + site->changed.items[j]];
        }
        mpz_set(mpq_numref(table->chances[i]), odds->weights[i]);
        mpz_sub(mpq_numref(rest), mpq_numref(rest), odds->weights[i]);
    }
    table->count = odds->count + (mpz_sgn(mpq_numref(rest)) != 0);
    table->rest = odds->cut ? NODE_UNKNOWN : NODE_NEVER;
    for (size_t i = 0; i < table->count && process_ok(game); i++) {
        mpz_set(mpq_denref(table->chances[i]), odds->denominator);
        process_charge(game, 2 * mpz_size(odds->denominator) * sizeof(mp_limb_t));
        spend_on_fraction(game->engine, table->chances[i]);
        mpq_canonicalize(table->chances[i]);
        table->shares[i] = mpq_get_d(table->chances[i]);
    }
}

static int32_t keep_table(process *game, throw_memo *known, throw_table table) {
    size_t bytes = known->key.count * sizeof(word);
    process_charge(game, 2 * (bytes + sizeof table));
    bool kept =
        process_ok(game) && process_has(game, intern(&known->keys, known->key.items, bytes, NULL) != NOT_INTERNED &&
                                                  LIST_PUSH(&game->throws, table));
    return kept ? (int32_t)game->throws.count - 1 : NO_THROW;
}

int32_t throw_at(position_cursor *here, throw_memo *known) {
    process *game = here->game;
    const throw_site *site = site_at(here);
    if (!site || !make_key(here, site, known)) {
        return NO_THROW;
    }
    int32_t number = intern_find(&known->keys, known->key.items, known->key.count * sizeof(word));
    if (number != NOT_INTERNED) {
        return number;
    }
    const position_frame *call = position_top(here);
    odds_region odds = {0};
    odds_engine *engine = game->engine;
    status ended = odds_of_region(engine->inner, call->function_index, call->at, site->to,
                                  here->registers.items + call->base, engine->work_limit - engine->work, &odds);
    span where = body_of(here, call)->places[call->at];
    game->unlimited = odds.cut && !odds.whole ? where : game->unlimited;
    game->costly = ended == STATUS_OVER_BUDGET && engine->work < usual_work(engine) / 2 ? where : game->costly;
    engine_fail(engine, status_as_run(ended));
    throw_table table = {.listed = odds.count};
    if (spend(engine, WORK_TO_ASK + engine->inner->work) && make_room(game, &table, row_width(site))) {
        fill_table(game, site, &odds, &table);
    }
    return keep_table(game, known, table);
}

bool throw_falls(position_cursor *here, const throw_table *table, size_t way, word *value) {
    position_frame *call = position_top(here);
    const throw_site *site = here->facts[call->function_index].sites[call->at];
    const word *row = table->rows + way * row_width(site);
    *value = row[1];
    if (row[0] == REGION_RETURNED) {
        return true;
    }
    call->at = (int32_t)row[0];
    for (size_t i = 0; i < site->changed.count; i++) {
        here->registers.items[call->base + (size_t)site->changed.items[i]] = row[2 + i];
    }
    return false;
}

bool throws_begin(process *game, throw_memo *known) {
    throw_table nothing = {.count = 1};
    if (make_room(game, &nothing, 1)) {
        mpq_set_ui(nothing.chances[0], 1, 1);
        nothing.shares[0] = 1;
        keep_table(game, known, nothing);
    }
    return process_ok(game);
}

void throws_end(throw_memo *known) {
    intern_free(&known->keys);
    LIST_FREE(&known->key);
}
