/* The instruction list, stated once. The enum, the disassembler, the verifier and liveness all come from it.
 *
 * An instruction reads all its operands before it writes, so it may write a register that it reads.
 * A list such as types[c] is a member of the program. */
#ifndef MUSTER_BYTECODE_INSTRUCTIONS_H
#define MUSTER_BYTECODE_INSTRUCTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    OPERAND_NONE,
    OPERAND_WRITE,    /* A register. */
    OPERAND_READ,     /* A register, or if negative the constant number ~operand. */
    OPERAND_SHOWN,    /* The same, but read only for an explanation: it keeps nothing alive. */
    OPERAND_LIST,     /* A place in program.lists: a count, and then that many READ operands. */
    OPERAND_TARGET,   /* An instruction of this function. */
    OPERAND_TARGETS,  /* A place in program.lists: a count, and then that many targets. */
    OPERAND_JOIN,     /* The later instruction where a branch's arms meet again, unless they return. */
    OPERAND_FUNCTION, /* A place in program.functions. */
    OPERAND_SLOT,     /* A cell of a unit, or of the game. */
    OPERAND_INDEX     /* A place in another list, or a value of an enum. */
} operand_kind;

/* What an instruction does beyond its registers. Effects, the odds engine's plan and the simulator's shortcuts follow
 * from this, so only the machine need know a new instruction that is plain. */
typedef enum {
    NATURE_PLAIN, /* Nothing: its result or its error depends on its operands alone. */
    NATURE_THROW,
    NATURE_READS, /* The world. */
    NATURE_WRITES,
    NATURE_UPDATES, /* It both reads and writes the world. */
    NATURE_TELLS,   /* It is only for a listener. */
    NATURE_EXAMPLE, /* Only an example has it, so only the machine meets it. */
    NATURE_FOLD,    /* From here on they steer: they run other code, or choose what runs next. */
    NATURE_CALL,
    NATURE_ODDS,
    NATURE_CONTROL
} instruction_nature;

/* clang-format off */
#define INSTRUCTIONS(X) /* name, nature, and what operands a, b, c and d are */ \
    X(MOVE,              PLAIN,   WRITE, READ,     NONE,  NONE) /* a = b */ \
    X(ADD,               PLAIN,   WRITE, READ,     READ,  NONE) /* a = b + c; overflow is an error */ \
    X(SUBTRACT,          PLAIN,   WRITE, READ,     READ,  NONE) /* a = b - c */ \
    X(MULTIPLY,          PLAIN,   WRITE, READ,     READ,  NONE) /* a = b * c */ \
    X(REMAINDER,         PLAIN,   WRITE, READ,     READ,  NONE) /* a = what b / c leaves, with the sign of c */ \
    X(MIN,               PLAIN,   WRITE, READ,     READ,  NONE) /* a = the lesser of b and c */ \
    X(MAX,               PLAIN,   WRITE, READ,     READ,  NONE) /* a = the greater */ \
    X(EQUAL,             PLAIN,   WRITE, READ,     READ,  NONE) /* a = whether b = c, for any type but a roll */ \
    X(UNEQUAL,           PLAIN,   WRITE, READ,     READ,  NONE) /* a = whether they differ */ \
    X(LESS,              PLAIN,   WRITE, READ,     READ,  NONE) /* a = whether b < c */ \
    X(AT_MOST,           PLAIN,   WRITE, READ,     READ,  NONE) /* a = whether b <= c */ \
    X(TO_FRACTION,       PLAIN,   WRITE, READ,     NONE,  NONE) /* a = the number b as a fraction */ \
    X(FRACTION_ADD,      PLAIN,   WRITE, READ,     READ,  NONE) /* a = b + c */ \
    X(FRACTION_SUBTRACT, PLAIN,   WRITE, READ,     READ,  NONE) /* a = b - c */ \
    X(FRACTION_MULTIPLY, PLAIN,   WRITE, READ,     READ,  NONE) /* a = b * c */ \
    X(FRACTION_DIVIDE,   PLAIN,   WRITE, READ,     READ,  NONE) /* a = b / c */ \
    X(FRACTION_COMPARE,  PLAIN,   WRITE, READ,     READ,  NONE) /* a = -1, 0 or 1, as b is below, at or above c */ \
    X(ROUND,             PLAIN,   WRITE, READ,     INDEX, NONE) /* a = the fraction b made whole, by `rounding` c */ \
    X(TO_TEXT,           PLAIN,   WRITE, READ,     INDEX, NONE) /* a = b, of types[c], as a text; not a unit */ \
    X(JOIN,              PLAIN,   WRITE, LIST,     NONE,  NONE) /* a = the texts b, one after another */ \
    X(CHECK_RANGE,       PLAIN,   READ,  INDEX,    NONE,  NONE) /* an error unless a is within ranges[b] */ \
    X(LOOKUP,            PLAIN,   WRITE, READ,     INDEX, NONE) /* a = what lookups[c] gives for b */ \
    X(PARTS,             PLAIN,   WRITE, LIST,     NONE,  NONE) /* a = the value whose parts are b */ \
    X(PART,              PLAIN,   WRITE, READ,     INDEX, NONE) /* a = part number c of b */ \
    X(CHOOSE,            PLAIN,   WRITE, READ,     LIST,  INDEX) /* a = b, unless someone answers choices[d] of c */ \
    \
    X(THROW,             THROW,   WRITE, READ,     READ,  INDEX) /* a = b dice of c faces, as throws[d] */ \
    X(THROW_TOTAL,       THROW,   WRITE, READ,     READ,  INDEX) /* a = the total of such a roll */ \
    X(KEEP_HIGHEST,      PLAIN,   WRITE, READ,     READ,  NONE) /* a = the c highest dice of b; c < 0 is an error */ \
    X(KEEP_LOWEST,       PLAIN,   WRITE, READ,     READ,  NONE) /* a = the c lowest */ \
    X(TOGETHER,          PLAIN,   WRITE, READ,     READ,  INDEX) /* a = the dice of b, then c; d: in that order */ \
    X(WITHOUT,           PLAIN,   WRITE, READ,     READ,  NONE) /* a = b, less its first match for each die of c */ \
    X(TO_ROLL,           PLAIN,   WRITE, READ,     NONE,  NONE) /* a = a roll of one die, which shows b */ \
    X(TO_PILE,           PLAIN,   WRITE, READ,     INDEX, NONE) /* a = b as a pile of model.dice[c]; or an error */ \
    X(LAY_OUT,           PLAIN,   WRITE, READ,     INDEX, NONE) /* a = that pile, ordered as its die is declared */ \
    X(NEXT_DIE,          PLAIN,   WRITE, READ,     READ,  NONE) /* a = the first to fall of the last c dice of b */ \
    X(TOTAL,             PLAIN,   WRITE, READ,     NONE,  NONE) /* a = the total of the roll b */ \
    X(SIZE,              PLAIN,   WRITE, READ,     NONE,  NONE) /* a = how many dice b has */ \
    X(FACE,              PLAIN,   WRITE, READ,     NONE,  NONE) /* a = the one die of b; or an error */ \
    X(HIGHEST,           PLAIN,   WRITE, READ,     NONE,  NONE) /* a = the highest die of b; no dice is an error */ \
    X(LOWEST,            PLAIN,   WRITE, READ,     NONE,  NONE) /* a = the lowest */ \
    X(SORTED,            PLAIN,   WRITE, READ,     READ,  NONE) /* a = die c of b, from 1 at the top; or an error */ \
    X(DOUBLES,           PLAIN,   WRITE, READ,     NONE,  NONE) /* a = whether any two dice of b are alike */ \
    \
    X(FOLD_ROLL,         FOLD,    WRITE, FUNCTION, LIST,  INDEX) /* c is roll, more: a = `fold` d of b(die, more) */ \
    X(FOLD_RANGE,        FOLD,    WRITE, FUNCTION, LIST,  INDEX) /* c is low, high, more: the same for each number */ \
    X(CALL,              CALL,    WRITE, FUNCTION, LIST,  NONE) /* a = b(c) */ \
    X(TAIL_CALL,         CONTROL, NONE,  FUNCTION, LIST,  NONE) /* returns b(c), in this function's place */ \
    X(CHANCE,            ODDS,    WRITE, FUNCTION, LIST,  NONE) /* a = the exact chance that b(c) gives yes */ \
    X(MEAN,              ODDS,    WRITE, FUNCTION, LIST,  INDEX) /* a = the exact mean of b(c), as `mean_form` d */ \
    X(RETURN,            CONTROL, READ,  NONE,     NONE,  NONE) /* a function that gives nothing returns 0 */ \
    X(FAIL,              CONTROL, READ,  INDEX,    NONE,  NONE) /* the error failures[b], which may show a */ \
    X(REFUSE,            CONTROL, READ,  NONE,     NONE,  NONE) /* the rules refuse the command, with the text a */ \
    \
    X(JUMP,              CONTROL, NONE,  TARGET,   NONE,  NONE) /* forwards to b */ \
    X(JUMP_IF,           CONTROL, READ,  TARGET,   JOIN,  NONE) /* forwards to b unless a is 0 */ \
    X(JUMP_UNLESS,       CONTROL, READ,  TARGET,   JOIN,  NONE) /* forwards to b if a is 0 */ \
    X(SWITCH,            CONTROL, READ,  TARGETS,  JOIN,  NONE) /* forwards to target number a, from 0 */ \
    X(JUMP_IF_QUIET,     CONTROL, NONE,  TARGET,   NONE,  NONE) /* forwards to b, past a `say`, if nobody listens */ \
    X(WHILE,             CONTROL, NONE,  NONE,     JOIN,  NONE) /* heads a loop that may cycle, left only for c */ \
    X(REPEAT,            CONTROL, NONE,  TARGET,   NONE,  NONE) /* back to b: the one, last, jump back of a loop */ \
    \
    X(LOAD,              READS,   WRITE, READ,     SLOT,  NONE) /* a = slot c of unit b; no unit is an error */ \
    X(STORE,             WRITES,  READ,  READ,     SLOT,  NONE) /* slot c of unit b = a */ \
    X(LOAD_GAME,         READS,   WRITE, NONE,     SLOT,  NONE) /* a = slot c of the game */ \
    X(STORE_GAME,        WRITES,  READ,  NONE,     SLOT,  NONE) /* slot c of the game = a */ \
    X(NEW_UNIT,          UPDATES, WRITE, INDEX,    NONE,  NONE) /* a = a new unit of kind b, its other slots all 0 */ \
    X(SET_PARENT,        UPDATES, READ,  READ,     NONE,  NONE) /* puts unit b under a, or none; a loop is an error */ \
    X(REMOVE_UNIT,       UPDATES, READ,  NONE,     NONE,  NONE) /* takes unit a out of the game */ \
    X(NEXT_MARKED,       READS,   WRITE, INDEX,    NONE,  NONE) /* a = the first unit with `mark` b, or 0 */ \
    X(MARKED_SLOT,       READS,   WRITE, READ,     INDEX, NONE) /* a = the first slot of unit b that has `mark` c */ \
    X(HOLD,              UPDATES, NONE,  INDEX,    NONE,  NONE) /* CHANCE and MEAN stay in this world, unless b */ \
    X(RELEASE,           UPDATES, NONE,  NONE,     NONE,  NONE) /* ends the latest HOLD */ \
    \
    X(FIX_DICE,          EXAMPLE, NONE,  INDEX,    NONE,  NONE) /* throws now take the faces of fixed_dice[b] */ \
    X(FREE_DICE,         EXAMPLE, NONE,  INDEX,    NONE,  NONE) /* ends that; any faces left over are an error */ \
    X(FIX_CHOICES,       EXAMPLE, NONE,  LIST,     INDEX, NONE) /* choices now take the answers b, of fixed_dice[c] */ \
    X(FREE_CHOICES,      EXAMPLE, NONE,  NONE,     NONE,  NONE) /* ends that; any answers left over are an error */ \
    X(TRY,               EXAMPLE, WRITE, FUNCTION, LIST,  NONE) /* a = whether b(c) is refused, and so undone */ \
    \
    X(SAY,               TELLS,   READ,  NONE,     NONE,  NONE) /* tells the player the text a */ \
    X(OFFER,             TELLS,   READ,  NONE,     NONE,  NONE) /* a is an answer, if a choice's are being listed */ \
    X(ASK,               TELLS,   SHOWN, NONE,     INDEX, NONE) /* may ask for model.fields[c] of unit a, or of 0 */ \
    X(ASK_LATER,         TELLS,   SHOWN, NONE,     INDEX, NONE) /* puts the same on the checklist */ \
    X(CHECKLIST,         TELLS,   NONE,  NONE,     INDEX, NONE) /* may ask for all of that, before model.rules[c] */ \
    X(NOTE,              TELLS,   SHOWN, SHOWN,    INDEX, NONE) /* notes[c], about a and b, for an explanation */
/* clang-format on */

#define AS_ENUM(name, nature, a, b, c, d) OP_##name,
typedef enum { INSTRUCTIONS(AS_ENUM) } opcode;
#undef AS_ENUM

/* Each engine steers for itself, and asserts this count so that a new way to steer cannot pass it by. */
#define AS_COUNT(name, nature, a, b, c, d) +(NATURE_##nature >= NATURE_FOLD) /* NOLINT(bugprone-macro-parentheses) */
enum { STEERING_INSTRUCTIONS = INSTRUCTIONS(AS_COUNT), OPERAND_COUNT = 4 };
#undef AS_COUNT

/* What a function may do, itself or through what it calls, leaving out what JUMP_IF_QUIET skips. */
typedef enum {
    EFFECT_THROWS = 1, /* Outside CHANCE and MEAN. */
    EFFECT_ODDS = 2,   /* It has a CHANCE or a MEAN. */
    EFFECT_READS = 4,  /* The world, also within CHANCE and MEAN. */
    EFFECT_WRITES = 8,
    EFFECT_RECURS = 16,  /* It can reach itself. This one is not passed on to callers. */
    EFFECT_CHOOSES = 32, /* Outside CHANCE and MEAN. */
    EFFECT_NESTS = 64    /* One run of it can come round to it several times, not all by tail calls. */
} effect;

typedef struct {
    opcode op;
    int32_t a, b, c, d;
} instruction;

typedef struct {
    const char *name;
    instruction_nature nature;
    operand_kind operands[OPERAND_COUNT];
} instruction_form;

const instruction_form *instruction_form_of(opcode op);
bool instruction_goes_on(opcode op);     /* Whether the next instruction can follow it. */
unsigned instruction_effects(opcode op); /* Its own, without those of a function that it runs. */

/* Whether it takes its operand b as a roll, which the odds engine may then leave unthrown. */
static inline bool instruction_reads_roll(opcode op) {
    return op == OP_KEEP_HIGHEST || op == OP_KEEP_LOWEST || op == OP_TOGETHER || op == OP_WITHOUT || op == OP_TOTAL ||
           op == OP_SIZE || op == OP_FACE || op == OP_HIGHEST || op == OP_LOWEST || op == OP_SORTED ||
           op == OP_NEXT_DIE || op == OP_DOUBLES;
}

/* Whether its operands b and c are fractions. */
static inline bool instruction_reads_fractions(opcode op) {
    return op == OP_FRACTION_ADD || op == OP_FRACTION_SUBTRACT || op == OP_FRACTION_MULTIPLY ||
           op == OP_FRACTION_DIVIDE || op == OP_FRACTION_COMPARE;
}

/* Whether it only compares two words, and so cannot fail. */
static inline bool instruction_compares(opcode op) {
    return op == OP_MIN || op == OP_MAX || op == OP_EQUAL || op == OP_UNEQUAL || op == OP_LESS || op == OP_AT_MOST;
}

/* What such an instruction gives. */
static inline int64_t instruction_compare(opcode op, int64_t left, int64_t right) {
    if (op == OP_MIN || op == OP_MAX) {
        return (left < right) == (op == OP_MIN) ? left : right;
    }
    if (op == OP_EQUAL || op == OP_UNEQUAL) {
        return (left == right) == (op == OP_EQUAL);
    }
    return op == OP_LESS ? left < right : left <= right;
}

/* A fold's function changes nothing, and gives whole numbers, flags or a scale's values. ANY and ALL stop early.
 * HIGHEST and LOWEST of nothing are errors. THOSE, only for rolls, keeps the dice for which it gives yes, in their
 * order. PARTS is a sum, part by part. GATHER makes a roll whose dice are what the function gives. */
typedef enum { FOLD_SUM, FOLD_ANY, FOLD_ALL, FOLD_HIGHEST, FOLD_LOWEST, FOLD_THOSE, FOLD_PARTS, FOLD_GATHER } fold;

/* In the spare operand of a LOAD: the value only goes back into the same slot. */
enum { ONLY_TO_COUNT = 1 };

/* Bits. The function gives fractions and not whole numbers; the variance is wanted in place of the mean. */
typedef enum { MEAN_OF_FRACTIONS = 1, MEAN_VARIANCE = 2 } mean_form;

#endif
