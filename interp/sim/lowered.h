/* Bytecode, lowered for running many times with nobody listening.
 *
 * Every register of every function has a fixed place in one array, and constants lie below it, so an operand is only
 * an index. A function that can reach itself saves its registers across its calls. The bodies of folds are inlined.
 * Whatever is rare or goes wrong is handed to machine_step, so the meaning and the messages are the machine's. */
#ifndef MUSTER_SIM_LOWERED_H
#define MUSTER_SIM_LOWERED_H

#include "interp/sim/shortcut.h"

typedef enum {
    QUICK_STEP, /* The machine carries out its origin. */
    QUICK_NOTHING,
    QUICK_MOVE, /* From here to QUICK_LOAD_GAME, as the instruction of the same name. */
    QUICK_ADD,
    QUICK_SUBTRACT,
    QUICK_MULTIPLY,
    QUICK_MIN,
    QUICK_MAX,
    QUICK_EQUAL,
    QUICK_UNEQUAL,
    QUICK_LESS,
    QUICK_AT_MOST,
    QUICK_THROW,
    QUICK_THROW_TOTAL,
    QUICK_KEEP_HIGHEST,
    QUICK_TOTAL,
    QUICK_SORTED,
    QUICK_LOAD,
    QUICK_STORE,
    QUICK_LOAD_GAME,
    QUICK_CHECK_RANGE, /* a is from b to c */
    QUICK_LOOKUP,      /* a = for the key b, a row of the constants at c: the lowest key, the highest, each answer */
    QUICK_SCORE_DICE,  /* a = over b dice of c faces, the sum of the constants at d, one for each face */
    QUICK_JUMP,        /* to d */
    QUICK_JUMP_EQUAL,  /* to d, if b = c */
    QUICK_JUMP_UNEQUAL,
    QUICK_JUMP_LESS,
    QUICK_JUMP_AT_MOST,
    QUICK_SWITCH,     /* takes jump number b of those that follow */
    QUICK_REPEAT,     /* back to d */
    QUICK_FOLD_BEGIN, /* folds[c] */
    QUICK_FOLD_NEXT,  /* folds[c] takes b */
    QUICK_CALL,       /* a = routines[b] of the list c, called by routines[d] */
    QUICK_TAIL_CALL,
    QUICK_RETURN,   /* b */
    QUICK_CASCADE,  /* a scenario is about to start something */
    QUICK_NOTE,     /* the machine counts notes[d], about b and c, in the cascade */
    QUICK_FAIL,     /* its origin, showing b */
    QUICK_ODDS,     /* a = its origin's CHANCE or MEAN of the list c */
    QUICK_COUNT,    /* shortcuts[c] notes its key */
    QUICK_SHORTCUT, /* shortcuts[c] draws how its stretch ends, if it knows this key */
} quick_code;

typedef struct {
    quick_code code;
    int32_t a, b, c, d;
} quick_op;

typedef struct {
    const function *body;
    int32_t at;
    int32_t base; /* Where that function's registers begin. */
} quick_origin;

typedef struct {
    int32_t function_index;
    int32_t entry, base, size;
    bool recurs, is_fold_body;
} quick_routine;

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
    quick_origin origin;
} quick_fold;

typedef struct {
    arena memory;
    const program *code;
    LIST(quick_op) ops;
    LIST(quick_origin) origins; /* One for each op. */
    LIST(quick_routine) routines;
    LIST(quick_fold) folds;
    LIST(shortcut) shortcuts;
    LIST(int32_t) lists;  /* Each is a count, and then that many operands. */
    LIST(word) constants; /* Constant number n is at the place ~n. */
    int32_t register_count, longest_list;
    int32_t given; /* A routine, or NO_FUNCTION. The rule that was asked about is routine 0. */
} quick_program;

/* Start *out from zero, and free its `memory` however this ends. `vm` is used to work out constants.
 * With `shortcuts`, each stretch that might become a draw has a QUICK_COUNT. False when memory runs out. */
bool quick_lower(machine *vm, int32_t function_index, int32_t given, bool shortcuts, quick_program *out);

#endif
