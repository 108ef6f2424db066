#include "interp/odds/dice/terms/alike.h"

#include "interp/odds/dice/terms/executor.h"

#include <string.h>

enum { DEAL_LENGTH = 4 }; /* It copies the pile, throws, makes a roll of the card, and takes that out. */

static bool deals_one(const odds_engine *engine, const plan *map, int32_t at) {
    const instruction *step = &map->body->code[at];
    return at + DEAL_LENGTH < map->body->length && step[0].op == OP_MOVE && step[1].op == OP_THROW_TOTAL &&
           step[1].b < 0 && engine->code->constants.items[~step[1].b] == 1 && step[1].c == step[0].a &&
           step[2].op == OP_TO_ROLL && step[2].b == step[1].a && step[3].op == OP_WITHOUT && step[3].a == step[0].b &&
           step[3].b == step[0].a && step[3].c == step[2].a && !is_live(&map->live, at + DEAL_LENGTH, step[0].a) &&
           !is_live(&map->live, at + DEAL_LENGTH, step[2].a);
}

/* Whether the instruction takes a pile's size, or makes a copy that serves only for that. */
static bool only_counts(plan *map, int32_t at) {
    const instruction *step = &map->body->code[at];
    if (step->op != OP_MOVE) {
        return step->op == OP_SIZE;
    }
    cursor next = {map, step[1].op == OP_JUMP_IF_QUIET ? step[1].b : at + 1, NULL};
    return mentions(&next, step->a) && !outlives(&next, step->a) && only_counts(map, next.at);
}

/* Where a card has just been turned up, and the register that has it. */
enum { TURNING_AT, TURNING_CARD, TURNING_WIDTH };

/* Lists the turnings from `first` on. False if anything else reads more of the pile than its size. */
static bool find_turnings(odds_engine *engine, plan *map, int32_t first, int32_t pile, scratch *turnings) {
    bool only = spend(engine, (uint64_t)map->body->length);
    for (cursor later = {map, first, NULL}; only && later.at < map->body->length; later.at++) {
        const instruction *step = instruction_at(&later);
        if (map->steps[later.at].role == ROLE_SILENT || !mentions(&later, pile) || only_counts(map, later.at)) {
            continue;
        }
        bool deals = deals_one(engine, map, later.at);
        later.at += deals ? DEAL_LENGTH - 1 : 0;
        only =
            (deals || (step->op == OP_NEXT_DIE && step->b == pile)) &&
            allocated(engine, LIST_PUSH(&turnings->words, later.at + 1) && LIST_PUSH(&turnings->words, step[deals].a));
    }
    return only;
}

/* In a frame that follows a card, what depends on anything else is this. */
static const term elsewhere = {.offset = WORD_UNKNOWN};

static bool holds_card(const frame *here, register_list registers) {
    size_t i = 0;
    while (i < registers.count && term_same(here->registers[registers.items[i]], elsewhere)) {
        i++;
    }
    return i < registers.count;
}

static void leave_mark(odds_engine *engine, const frame *here, int32_t at, register_list registers, scratch *trail) {
    bool room = LIST_PUSH(&trail->words, at);
    for (size_t i = 0; room && i < registers.count; i++) {
        room = LIST_PUSH(&trail->words, here->registers[registers.items[i]].offset);
    }
    allocated(engine, room);
}

/* Does the instruction, if it needs nothing but the card and cannot fail. */
static int32_t step_by_card(odds_engine *engine, frame *here, int32_t at) {
    const instruction_plan *about = &here->map->steps[at];
    opcode op = here->map->body->code[at].op;
    bool suits =
        about->role == ROLE_CONTROL
            ? op == OP_JUMP || op == OP_JUMP_IF || op == OP_JUMP_UNLESS || op == OP_SWITCH || op == OP_JUMP_IF_QUIET
            : about->is_calculation && !about->reads_world && about->role != ROLE_WORLD;
    for (size_t i = 0; suits && i < about->reads.count; i++) {
        suits = !term_same(here->registers[about->reads.items[i]], elsewhere);
    }
    term before = about->writes >= 0 ? here->registers[about->writes] : elsewhere;
    executor run = {.engine = engine, .sources = {.engine = engine}, .dice_live = true};
    here->fault = term_of(0);
    int32_t next = suits ? execute_one(&run, here, at) : BLOCKED;
    if (about->writes >= 0 && next != BLOCKED &&
        (!term_same(here->fault, term_of(0)) || here->registers[about->writes].node)) {
        here->registers[about->writes] = before;
        return BLOCKED;
    }
    return term_same(here->fault, term_of(0)) ? next : BLOCKED;
}

/* The trail has each instruction that needs more than the card, with what the card gives it. It ends where the card no
 * longer matters, or cannot say which way to go. */
static void follow_card(odds_engine *engine, frame *here, int32_t at, scratch *trail) {
    while (engine_ok(engine) && holds_card(here, plan_live(engine, here->map, at))) {
        const instruction_plan *about = &here->map->steps[at];
        int32_t next = about->role == ROLE_SILENT ? at + 1 : step_by_card(engine, here, at);
        if (next == BLOCKED && about->role == ROLE_CONTROL) {
            break;
        }
        if (next == BLOCKED) {
            leave_mark(engine, here, at, about->reads, trail);
        }
        if (next == BLOCKED && about->writes >= 0) {
            here->registers[about->writes] = elsewhere;
        }
        at = next == BLOCKED ? at + 1 : next;
    }
    leave_mark(engine, here, ~at, plan_live(engine, here->map, at), trail);
}

/* A number that only cards which are alike share. */
static word kind_of(odds_engine *engine, plan *map, const scratch *turnings, word card, tally *trails) {
    size_t count = (size_t)map->body->register_count;
    scratch *registers = borrow(engine, 2 * count);
    scratch *trail = borrow(engine, 0);
    if (!registers || !trail) {
        return 0;
    }
    frame here = {.map = map, .registers = (term *)registers->words.items};
    for (size_t i = 0; i < turnings->words.count && spend(engine, count); i += TURNING_WIDTH) {
        const word *turning = turnings->words.items + i;
        for (size_t reg = 0; reg < count; reg++) {
            here.registers[reg] = elsewhere;
        }
        here.registers[turning[TURNING_CARD]] = term_of(card);
        follow_card(engine, &here, (int32_t)turning[TURNING_AT], trail);
    }
    word kind = tally_find(engine, trails, trail->words.items, trail->words.count);
    give_back(engine, registers);
    return kind;
}

/* The weights are copies of cards, so they are not put in lowest terms. */
static const distribution *merge(odds_engine *engine, plan *map, const scratch *turnings, const distribution *cards) {
    tally *kinds = tally_take(engine);
    scratch *firsts = borrow(engine, cards->rows);
    for (size_t i = 0; i < cards->rows && engine_ok(engine); i++) {
        word kind = kind_of(engine, map, turnings, cards->cells[i], kinds);
        if (engine_ok(engine)) {
            mpz_ptr copies = kinds->weights.items[kind].count;
            firsts->words.items[kind] = mpz_sgn(copies) ? firsts->words.items[kind] : cards->cells[i];
            mpz_add(copies, copies, cards->weights[i]);
        }
    }
    distribution *merged =
        engine_ok(engine) ? distribution_start(engine, tally_count(kinds), 1, cards->denominator) : NULL;
    if (!merged) {
        return NULL;
    }
    for (size_t i = 0; i < merged->rows; i++) {
        merged->cells[i] = firsts->words.items[i];
        distribution_set_weight(engine, merged, i, kinds->weights.items[i].count);
    }
    tally_return(engine, kinds);
    give_back(engine, firsts);
    return distribution_finish(engine, merged);
}

const distribution *merge_alike_cards(odds_engine *engine, const cursor *now, const distribution *cards) {
    const instruction *step = instruction_at(now);
    instruction_plan *about = &now->map->steps[now->at];
    bool dealt = now->at > 0 && deals_one(engine, now->map, now->at - 1);
    bool shuffled = step->op == OP_THROW && step[1].op == OP_MOVE && step[1].b == step->a &&
                    !is_live(&now->map->live, now->at + 2, step->a); /* And handed to a loop. */
    /* A strategy of best play shows the cards themselves. */
    if (!cards || about->tells_cards_apart || (now->map->body->effects & EFFECT_CHOOSES) || (!dealt && !shuffled)) {
        return cards;
    }
    int32_t first = dealt ? now->at - 1 : now->at + 2;
    while (first > 0 && about->in_loop && now->map->steps[first - 1].in_loop) {
        first--;
    }
    scratch *turnings = borrow(engine, 0);
    if (!turnings) {
        return NULL;
    }
    bool only_turned = find_turnings(engine, now->map, first, dealt ? step[-1].b : step[1].a, turnings);
    const distribution *merged = only_turned ? merge(engine, now->map, turnings, cards) : cards;
    about->merges_cards = about->merges_cards || (merged && merged->rows < cards->rows);
    about->tells_cards_apart = merged && !about->merges_cards;
    give_back(engine, turnings);
    return merged;
}
