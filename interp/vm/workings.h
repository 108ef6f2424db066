/* What the parts of the machine share among themselves. */
#ifndef MUSTER_VM_WORKINGS_H
#define MUSTER_VM_WORKINGS_H

#include "interp/vm/faults.h"

enum {
    MOST_NESTED_RUNS = 64, /* A chance() within a chance(), and so on. */
    WORDS_PER_STEP = 8,    /* Work on a long roll, text or fraction counts as steps too, so that no step is slow. */
    STEPS_PER_SAY = 100
};

/* A fold that a function is in the middle of. */
typedef struct {
    bool running, empty;
    word roll, next, last; /* `next` and `last` are numbers, or positions in `roll`. */
    word so_far;
    size_t kept_from;
} folding;

typedef struct {
    const function *body;
    int32_t at;
    int32_t depth;     /* The calls beneath it that were made by functions that recur. */
    size_t base;       /* Its first register. */
    size_t open_calls; /* How many the trace had before it began. */
    uint64_t first_step;
    word unit;
    folding fold;
} call_frame;

/* One machine_call. A run that a hook starts has its own, so it moves nothing that the run beneath it holds. */
typedef struct {
    LIST(call_frame) frames;
    LIST(word) registers;
    LIST(word) kept; /* The dice that `those` has kept so far. */
} call_stack;

typedef struct {
    uint64_t cascade;
    uint32_t taken;
    uint32_t became; /* In the latest of those checks. */
} cascade_count;

struct machine_workings {
    call_stack *stacks[MOST_NESTED_RUNS];
    int running;
    LIST(word) faces;        /* Of the roll that is being made. */
    LIST(word) drawn;        /* For each face of a deck, the copies that are gone. */
    LIST(word) answered;     /* The faces that the player has just typed. */
    LIST(word) offered;      /* The answers of the choice that is being put. */
    LIST(size_t) open_calls; /* Entries of the trace. */
    LIST(asked_fact) checklist;
    buffer text;
    uint64_t cascade;             /* Goes up whenever a player or a scenario starts something. */
    LIST(cascade_count) cascades; /* For the game, and then each unit. */
    const model_rule *taking;
    bool trying, refused; /* Under a TRY, a refusal is not a problem. */
};

/* An instruction that is being carried out. */
typedef struct {
    machine *vm;
    const function *body;
    int32_t at;
    const instruction *op;
    word *registers;
} execution;

static inline word operand_of(const execution *now, int32_t operand) {
    return operand_value(now->vm->code, now->registers, operand);
}

static inline run_status enough_memory(bool enough) {
    return enough ? RUN_DONE : RUN_NO_MEMORY;
}

/* Reads a cell that the instruction depends on. */
static inline run_status read_cell(machine *vm, size_t cell, word *out) {
    word value = cell < vm->state.cells.count ? vm->state.cells.items[cell] : 0;
    if (value == WORD_UNKNOWN) {
        vm->needed_cell = cell;
        return RUN_NEEDS_CELL;
    }
    *out = value;
    return RUN_DONE;
}

static inline run_status read_slot(machine *vm, word unit, int32_t unit_slot, word *out) {
    return read_cell(vm, world_cell(&vm->state, unit, unit_slot), out);
}

/* Passes on any status but RUN_DONE. */
#define TRY(...)                                                                                                       \
    do {                                                                                                               \
        run_status tried = (__VA_ARGS__);                                                                              \
        if (tried != RUN_DONE) {                                                                                       \
            return tried;                                                                                              \
        }                                                                                                              \
    } while (0)

word current_unit(const machine *vm); /* The nearest `self` of the innermost run, or 0. */

/* notes.c */
run_status execute_note(const execution *now);
run_status execute_say(const execution *now);
run_status execute_ask(const execution *now);

/* choices.c */
run_status execute_choose(const execution *now);
run_status execute_fix_choices(const execution *now);

/* rolls.c */
run_status execute_pile(const execution *now);
run_status execute_read_roll(const execution *now);
run_status execute_make_roll(const execution *now);

/* throw.c */
run_status execute_throw(const execution *now);

/* hold.c. These write as an instruction does: a HOLD remembers what was there. */
run_status write_cell(machine *vm, size_t cell, word value);
run_status write_slot(machine *vm, word unit, int32_t unit_slot, word value);
run_status hold_begin(machine *vm, bool lifts);
run_status hold_release(machine *vm);

/* army.c */
run_status army_add(machine *vm, span where, size_t kind_index, word *out);
run_status army_set_parent(machine *vm, span where, word unit, word parent);
run_status army_next_marked(machine *vm, mark which, word *out);
run_status army_remove(machine *vm, word unit);
word army_marked_slot(const machine *vm, word unit, mark which);

/* trace.c. These do nothing unless there is a trace and the machine is not quiet. */
static inline bool is_tracing(const machine *vm) {
    return vm->record && !vm->quiet;
}
run_status trace_add(machine *vm, trace_entry entry); /* Fills in its depth and unit, and copies its text. */
run_status trace_call(machine *vm, const function *body, span where);
run_status trace_returns(machine *vm, size_t open_before, word value);

#endif
