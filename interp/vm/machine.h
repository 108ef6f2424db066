/* Runs bytecode along one path. */
#ifndef MUSTER_VM_MACHINE_H
#define MUSTER_VM_MACHINE_H

#include "interp/vm/choices.h"
#include "interp/vm/dice.h"
#include "interp/vm/trace.h"
#include "interp/vm/world.h"
#include "lang/base/problems.h"

typedef enum {
    RUN_DONE,
    RUN_FAULT, /* A problem has been added. */
    RUN_OVER_BUDGET,
    RUN_NO_MEMORY,
    RUN_CANCELLED,
    RUN_NEEDS_CELL /* It read WORD_UNKNOWN at `needed_cell`. What it wrote until then stands. */
} run_status;

typedef struct machine machine;

/* Answers a CHANCE or MEAN, at `body->code[at]`, for the values of its list. The machine has called machine_recall. */
typedef run_status odds_hook(void *user, const function *body, int32_t at, const word *arguments, word *out);

/* Is told each time that the rules are about to read an `asked` field of `unit`, or of the game with 0, unless it is
 * only to watch a `when`. It may set the field, through its `set` entry. */
typedef run_status ask_hook(void *user, word unit, const model_field *field);

typedef struct {
    word unit;
    const model_field *field;
} asked_fact;

/* Is told, before `check` throws anything, of the distinct `asked` fields that its modifiers may read: at least one.
 * It may set them. The ask_hook still hears of each when it is read. */
typedef run_status checklist_hook(void *user, const model_rule *check, const asked_fact *facts, size_t count);

struct machine {
    const program *code;
    world state;
    value_store values;  /* Laid over the model's. */
    uint64_t generation; /* Goes up whenever `values` is cleared. */
    problems *found;
    bool quiet;     /* Nobody listens: JUMP_IF_QUIET is taken, nothing is noted or asked, and no slot is `only_kept`. */
    bool keeps_all; /* Slots that are `only_kept` are stored, even so. */
    spare_slots spare; /* These are not stored either. */
    odds_hook *odds;
    void *odds_user;
    size_t needed_cell;
    uint64_t steps; /* Only ever goes up: by one for each loop pass, call and die, and more for long work. */

    dice_source dice;
    choice_source choices;
    trace *record;             /* Unless it is NULL or the machine is quiet, what happens is added to it. */
    bool at_table;             /* A refusal is an answer to the player, and so points at no line of the rules. */
    ask_hook *ask;             /* May be NULL. */
    checklist_hook *checklist; /* May be NULL. */
    void *ask_user;            /* For both. */
    struct machine_workings *workings;
};

machine *machine_new(const program *code, problems *found); /* Every cell is 0. NULL when memory runs out. */
void machine_free(machine *vm);                             /* Accepts NULL. */

void machine_clear_values(machine *vm); /* Nothing may still hold one of them. */
status run_as_status(run_status result);
run_status status_as_run(status result);

/* Runs a function to its end, within MOST_STEPS. A hook may call it while the machine is running.
 * `out` may be NULL. */
run_status machine_call(machine *vm, int32_t function_index, const word *arguments, word *out);

/* Has a case for every instruction. Callers use machine_step. */
run_status machine_step_in_full(machine *vm, const function *body, int32_t at, word *registers);

/* Carries out `body->code[at]` on the caller's registers. It is any instruction that goes on to the next one, but a
 * call, a fold, TRY, CHANCE or MEAN. Most of what is run is too small to be worth a call, and is done here. */
static inline run_status machine_step(machine *vm, const function *body, int32_t at, word *registers) {
    const instruction *op = &body->code[at];
    if (op->op != OP_MOVE && op->op != OP_ADD && !instruction_compares(op->op)) {
        return machine_step_in_full(vm, body, at, registers);
    }
    word value = operand_value(vm->code, registers, op->b);
    if (instruction_compares(op->op)) {
        value = instruction_compare(op->op, value, operand_value(vm->code, registers, op->c));
    } else if (op->op == OP_ADD && !number_add(value, operand_value(vm->code, registers, op->c), &value)) {
        return machine_step_in_full(vm, body, at, registers);
    }
    registers[op->a] = value;
    return RUN_DONE;
}

/* Answers a CHANCE or MEAN through the hook, for the values of its list, in the world that a HOLD recalls. */
run_status machine_ask_odds(machine *vm, const function *body, int32_t at, const word *arguments, word *out);

/* Gives the answers that the CHOOSE at `body->code[at]` allows, each once, as a roll to be read with roll_fallen. */
run_status machine_allowed_answers(machine *vm, const function *body, int32_t at, const word *registers, word *out);

/* Makes a roll for that instruction. It sorts `faces`, unless the roll is to be `ordered`. */
run_status keep_roll(machine *vm, const function *body, int32_t at, word *faces, size_t count, bool ordered, word *out);

/* Adds the error of a FAIL or REFUSE whose operand holds `value`. */
run_status machine_fail(machine *vm, const function *body, int32_t at, word value);

/* Adds the error, if any, of a THROW or THROW_TOTAL of `count` dice of `faces`. It throws nothing. */
run_status machine_check_throw(machine *vm, const function *body, int32_t at, word count, word faces);

/* Each call that a scenario or an example makes begins a cascade, and NOTEs then count its checks and results. */
void machine_begin_cascade(machine *vm);
run_status machine_count_note(machine *vm, const note *noted, word unit, word value); /* If it counts_in_cascade. */

static inline bool is_script(const function *body) {
    return body->rule && (body->rule->tag == RULE_SCENARIO || body->rule->tag == RULE_EXAMPLE);
}

static inline bool counts_in_cascade(const note *noted) {
    return noted->tag == NOTE_TAKING || noted->tag == NOTE_BECOME;
}

/* If there is a HOLD, writes the world as it then stood, with no HOLD. The caller logs this and rolls it back. */
run_status machine_recall(machine *vm);

#endif
