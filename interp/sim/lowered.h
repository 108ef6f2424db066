/* Bytecode, lowered for running many times with nobody listening: static frames, and superinstructions, such as one
 * op for a comparison and its jump.
 *
 * Every register of every function has a fixed place in one array, and constants lie below it, so an operand is only
 * an index. A function that can reach itself saves its registers across its calls. The bodies of folds are inlined.
 * Whatever is rare or goes wrong is handed to machine_step, so the meaning and the messages are the machine's. */
#ifndef MUSTER_SIM_LOWERED_H
#define MUSTER_SIM_LOWERED_H

#include "interp/sim/memo.h"
#include "interp/sim/shortcut.h"

typedef enum {
    LOW_BY_MACHINE, /* The machine carries out its origin. */
    LOW_NOTHING,
    LOW_MOVE, /* From here to LOW_LOAD_GAME, as the instruction of the same name. */
    LOW_ADD,
    LOW_SUBTRACT,
    LOW_MULTIPLY,
    LOW_MIN,
    LOW_MAX,
    LOW_EQUAL,
    LOW_UNEQUAL,
    LOW_LESS,
    LOW_AT_MOST,
    LOW_THROW,
    LOW_THROW_TOTAL,
    LOW_KEEP_HIGHEST,
    LOW_TOTAL,
    LOW_SORTED,
    LOW_LOAD,
    LOW_STORE,
    LOW_STORE_GAME,
    LOW_LOAD_GAME,
    LOW_CHECK_RANGE, /* a is from b to c */
    LOW_LOOKUP,      /* a = for the key b, a row of the constants at c: the lowest key, the highest, each answer */
    LOW_SCORE_DICE,  /* a = over b dice of c faces, the sum of the constants at d, one for each face */
    LOW_JUMP,        /* to d */
    LOW_JUMP_EQUAL,  /* to d, if b = c */
    LOW_JUMP_UNEQUAL,
    LOW_JUMP_LESS,
    LOW_JUMP_AT_MOST,
    LOW_SWITCH,     /* takes jump number b of those that follow */
    LOW_REPEAT,     /* back to d */
    LOW_FOLD_BEGIN, /* folds[c] */
    LOW_FOLD_NEXT,  /* folds[c] takes b */
    LOW_CALL,       /* a = routines[b] of the list c, called by routines[d] */
    LOW_TAIL_CALL,
    LOW_RETURN,   /* b */
    LOW_RECALL,   /* returns what memo c has for the d arguments from b on, if it has them */
    LOW_REMEMBER, /* returns b, and memo c keeps it */
    LOW_FORGET,   /* the set of memos b is stale */
    LOW_CASCADE,  /* a scenario is about to start something */
    LOW_NOTE,     /* the machine counts notes[d], about b and c, in the cascade */
    LOW_FAIL,     /* its origin, showing b */
    LOW_ODDS,     /* a = its origin's CHANCE or MEAN of the list c */
    LOW_COUNT,    /* shortcuts[c] notes its key */
    LOW_SHORTCUT, /* shortcuts[c] draws how its region ends, if it knows this key */
} lowered_code;

typedef struct {
    lowered_code code;
    int32_t a, b, c, d;
} lowered_op;

typedef struct {
    const function *body;
    int32_t at;
    int32_t base; /* Where that function's registers begin. */
} lowered_origin;

typedef struct {
    int32_t function_index;
    int32_t entry, base, size;
    bool recurs, is_fold_body;
} lowered_routine;

typedef enum { OVER_NUMBERS, OVER_KEPT_DICE, OVER_FRESH_DICE } fold_source;
enum { FOLD_NEXT, FOLD_LAST, FOLD_SO_FAR, FOLD_OF, FOLD_STATE_SIZE };

typedef struct {
    fold kind;
    fold_source source;
    int32_t first, second; /* The lowest and highest number; a roll; or a count of dice and their faces. */
    int32_t state, result;
    int32_t item; /* The body's first register. The values of the list `more` follow it. */
    int32_t more;
    bool spoils; /* The body writes to its parameters. */
    int32_t top, end;
    lowered_origin origin;
} lowered_fold;

typedef struct {
    arena memory;
    const program *code;
    LIST(lowered_op) ops;
    LIST(lowered_origin) origins; /* One for each op. */
    LIST(lowered_routine) routines;
    LIST(lowered_fold) folds;
    LIST(shortcut) shortcuts;
    LIST(int32_t) lists;  /* Each is a count, and then that many operands. */
    LIST(word) constants; /* Constant number n is at the place ~n. */
    memo_plan memos;
    int32_t register_count, longest_list;
    int32_t given; /* A routine, or NO_FUNCTION. The rule that was asked about is routine 0. */
} lowered_program;

/* Start *out from zero, and free its `memory` however this ends. `vm` is used to work out constants.
 * With `shortcuts`, each region that might become a draw has a LOW_COUNT. False when memory runs out. */
bool lower_program(machine *vm, int32_t function_index, int32_t given, bool shortcuts, lowered_program *out);

#endif
