/* Compiled rules. A program never changes once it is made, so threads may share it.
 *
 * Control flow is structured: every jump goes forwards but REPEAT, which ends its loop. A counted loop has no head.
 * A loop that may cycle is `WHILE ->end; test; JUMP_UNLESS ->end; body; REPEAT; end:`. The test of either has the
 * loop's end as its join. A register is written before it is read. */
#ifndef MUSTER_BYTECODE_PROGRAM_H
#define MUSTER_BYTECODE_PROGRAM_H

#include "lang/bytecode/entries.h"
#include "lang/bytecode/instructions.h"
#include "lang/bytecode/slots.h"
#include "lang/model/model.h"

/* What a register holds from instruction `from` on, until a later one of these is about it. */
typedef struct {
    int32_t reg, from;
    const char *name; /* A variable's, or the text of an expression; or NULL for nothing that a player would know. */
    bool is_variable;
    model_type type;
} named_register;

typedef struct {
    const model_rule *rule; /* The rule that messages name; NULL for the order of play. */
    const char *name;       /* For the disassembler. */
    const instruction *code;
    const span *places; /* One for each instruction. */
    int32_t length;
    int32_t parameter_count, register_count; /* Parameters are the first registers: `self`, if any, then the rule's. */
    unsigned effects;
    const named_register *names; /* For the table of a strategy, so only where the rule can come to a choice. */
    size_t name_count;
    int32_t cycle; /* The same for functions that can reach one another, and otherwise different. */
} function;

typedef enum { THROW_PLAIN, THROW_EXPLODING, THROW_D66, THROW_CUSTOM, THROW_DRAWN } throw_style;

typedef struct {
    throw_style style;
    const model_die *die; /* Of CUSTOM and DRAWN. They, and D66, ignore the operand for faces, */
    bool from_pile;       /* unless it is the pile that these are DRAWN from, in place of all the die's faces. */
    bool ordered;         /* The order in which they fall can change an answer, so it is kept even if nobody listens. */
    const char *name;     /* What the rules call that pile. */
} throw_form;

/* A CHOOSE has already checked that the usual answer is allowed, so only a player or best play needs the others. */
typedef struct {
    const model_rule *rule;
    int32_t allowed; /* A function of the CHOOSE's list, which OFFERs each answer. It only reads. */
} choice_form;

typedef struct {
    model_type type;  /* With a range. */
    const char *name; /* Of the field or parameter. */
} range_check;

typedef struct {
    word from;
    bool above;   /* It starts just above the fraction `from`. */
    bool missing; /* It gives nothing: the LOOKUP fails as a FAIL of the key would, with the lookup's `failure`. */
    word gives;
} lookup_arm;

/* Arms are in rising order, each reaches up to the next, and the first has no lower end. */
typedef struct {
    const lookup_arm *arms;
    size_t count;
    bool fractions;
    int32_t failure;
} lookup;

typedef struct {
    const char *before, *after; /* The message. If `after` is not NULL, the value is shown between them. */
    model_type type;
} failure;

/* What a NOTE's a and b hold. */
typedef enum {
    NOTE_TERM,     /* One term of a chart's key: a is what it adds. */
    NOTE_MODIFIER, /* A row that applies: a is what it adds, and b its `per`. */
    NOTE_KEY,      /* a is the value looked up. */
    NOTE_ROW,      /* a is the number of the row that was found, and b that of the column. */
    NOTE_NATURAL,  /* The same, for a natural row. */
    NOTE_ANSWER,   /* The table, chart or list of modifiers gives a. It is missing after a TAIL_CALL. */
    NOTE_TAKING,   /* Unit a, or 0, is about to take `rule`. The machine counts these to end an endless cascade. */
    NOTE_REASON,   /* `label` is a reason why. */
    NOTE_CANCELLED,
    NOTE_OUTCOME, /* The check that unit a is taking gave b. */
    NOTE_BECOME   /* For unit a, the result became b. */
} note_tag;

typedef struct {
    note_tag tag;
    const char *label, *ref;
    const model_rule *rule; /* The table, list of modifiers or check that it is about. */
    const model_expr *expr; /* Of a term or a key. */
    model_type type;        /* Of the value. */
} note;

typedef struct {
    arena memory;
    const model *rules; /* It outlives the program. Constants that are not packed are in `rules->values`. */
    LIST(function) functions;
    LIST(word) constants;
    LIST(int32_t) lists;
    LIST(model_type) types;
    LIST(range_check) ranges;
    LIST(lookup) lookups;
    LIST(throw_form) throws;
    LIST(choice_form) choices;
    LIST(failure) failures;
    LIST(note) notes;
    LIST(const model_statement *) fixed_dice; /* Each is a `with dice` or a `with choices`. */
    world_layout layout;
    entry_points entries;
} program;

static inline word operand_value(const program *code, const word *registers, int32_t operand) {
    return operand >= 0 ? registers[operand] : code->constants.items[~operand];
}

/* The operands of a LIST or TARGETS. */
static inline const int32_t *operand_list(const program *code, int32_t operand, int32_t *count) {
    *count = code->lists.items[operand];
    return code->lists.items + operand + 1;
}

/* Where the jump, REPEAT or WHILE at `at` leads, if nobody listens. */
static inline int32_t jump_target(const program *code, const instruction *op, int32_t at, const word *registers) {
    int32_t count = 0;
    switch (op->op) {
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        return !operand_value(code, registers, op->a) == (op->op == OP_JUMP_UNLESS) ? op->b : at + 1;
    case OP_SWITCH:
        return operand_list(code, op->b, &count)[operand_value(code, registers, op->a)];
    default:
        return op->op == OP_WHILE ? at + 1 : op->b;
    }
}

#endif
