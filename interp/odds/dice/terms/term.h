/* A term is what a rule makes of dice that are still hidden: an expression over counts, such as "how many dice of the
 * first pool show 6". Terms are hash-consed and simplified as they are made, so two that are alike are one pointer.
 *
 * Dealing a face puts a number in place of its count. With two sixes, max(sixes, fives) + 1 becomes max(fives, 2) + 1,
 * and all the ways of dealing that leave the same term are from then on one state. */
#ifndef MUSTER_ODDS_DICE_TERMS_TERM_H
#define MUSTER_ODDS_DICE_TERMS_TERM_H

#include "interp/odds/flow/plan.h"

#include <math.h>

enum {
    MOST_SOURCES = 12,   /* Pools that are dealt together. */
    MOST_TOTALS = 4,     /* That a node keeps track of. */
    DEEPEST_TERM = 2048, /* Substitution is recursive, and a roll is as deep as it has faces. */
};

typedef struct term_node term_node;

/* A node plus a number. With no node it is just that word, which may be any known value. */
typedef struct {
    const term_node *node;
    word offset;
} term;

typedef enum {
    TERM_COUNT,       /* Of the dice of one source that show the face `label`. See count_operand. */
    TERM_RANGE,       /* Some number between two ends, which is all that is known of a tail. */
    TERM_SUM,         /* Of its operands' nodes, each times its `offset`. */
    TERM_PRODUCT,     /* a * b */
    TERM_MIN,         /* The lesser of a and b. */
    TERM_MAX,         /* The greater. */
    TERM_IF_ZERO,     /* b if a is 0, otherwise c */
    TERM_IF_NEGATIVE, /* b if a is below 0, otherwise c */
    TERM_ROLL,        /* a dice that show the face `label`, and then the roll b. Faces are in the order of dealing. */
    TERM_RANKED,      /* Die number b of the roll a, in that order. */
    TERM_PARTS,       /* The value that has these parts. */
    TERM_RESULT,      /* What the machine makes of the instruction `label`, from the registers that it reads. */
    TERM_FAULT,       /* 0 if that succeeds, and otherwise a number for term_report_fault. */
} term_kind;

/* A COUNT's operands are numbers: which source, which of its faces, the most it can be, and the source's size. */
typedef enum { COUNT_SOURCE, COUNT_PLACE, COUNT_MOST, COUNT_DICE, COUNT_FACES, COUNT_OPERANDS } count_operand;

struct term_node {
    term_kind kind;
    int32_t id; /* Its place in the engine's pure_memo, which is never 0: the dice came first. */
    word label;
    size_t count;
    const term *operands;
    double low, high; /* Bounds, which may be infinite. A ROLL's are those of its faces. */

    term size; /* Of a ROLL, if how it was made says more simply than its counts do; otherwise 0. */

    word first_face, last_face; /* The faces of its counts lie between these, */
    uint32_t sources;           /* and this has a bit for each of their sources. */
    int depth;
    bool inexact;  /* It holds a RANGE, so it may differ from itself. */
    bool is_total; /* It is a COUNT, or a SUM of nothing but COUNTs. */

    int total_count; /* It reads the dice only through these totals, unless this is over MOST_TOTALS. */
    int32_t totals[MOST_TOTALS];
};

static inline term term_of(word value) {
    return (term){.offset = value};
}

static inline bool term_is(term value, term_kind kind) {
    return value.node && value.node->kind == kind;
}

static inline bool term_is_inexact(term value) {
    return value.node && value.node->inexact;
}

static inline bool term_same(term a, term b) {
    return a.node == b.node && a.offset == b.offset;
}

static inline word term_id(term value) {
    return value.node ? value.node->id : 0;
}

static inline uint32_t term_sources(term value) {
    return value.node ? value.node->sources : 0;
}

static inline word count_detail(const term_node *count, count_operand which) {
    return count->operands[which].offset;
}

static inline bool term_passes(term_kind kind, word test) {
    return kind == TERM_IF_ZERO ? test == 0 : test < 0;
}

/* Bounds are doubles, which are exact well beyond 2^50. Any that lies further out is moved so that it stays true. */
static inline double as_lower_bound(double bound) {
    return bound > 0x1p50 ? 0x1p50 : bound >= -0x1p50 ? bound : -INFINITY;
}

static inline double term_low(term value) {
    return as_lower_bound(as_lower_bound((double)value.offset) + (value.node ? value.node->low : 0));
}

static inline double term_high(term value) {
    return -as_lower_bound(as_lower_bound(-(double)value.offset) - (value.node ? value.node->high : 0));
}

/* Finds or makes the node, unless its bounds leave it one value. Only a ROLL is kept without any count in it. */
term term_make(odds_engine *engine, term_kind kind, word label, const term *operands, size_t count, double low,
               double high);

static inline const term_node *term_node_of(const odds_engine *engine, word id) {
    return id ? engine->pure_memo.values.items[id] : NULL;
}

/* A term in a row is two words: its node's id, and its offset. */
static inline void term_pack(term value, word *cells) {
    cells[0] = term_id(value);
    cells[1] = value.offset;
}

static inline term term_unpack(const odds_engine *engine, const word *cells) {
    return (term){term_node_of(engine, cells[0]), cells[1]};
}

term term_range(odds_engine *engine, double low, double high);
term term_unknown(odds_engine *engine);
term term_of_face(odds_engine *engine, word face); /* It may be a tail. */

/* A term with no counts left in it, as a word, which may be a tail. False if nothing useful is known of it. */
bool term_to_word(odds_engine *engine, term value, word *out);

/* ---- arithmetic.c ---- */

/* A sum that is being gathered. It borrows until it is finished. */
typedef struct {
    odds_engine *engine;
    scratch *space;
    word offset;
    double low, high; /* Of the RANGEs in it. */
} term_sum;

term_sum sum_start(odds_engine *engine);
void sum_add(term_sum *sum, term value, word factor);
term sum_finish(term_sum *sum);

term term_add(odds_engine *engine, term a, term b, word factor); /* a + b * factor */
term term_multiply(odds_engine *engine, term a, term b);
term term_extreme(odds_engine *engine, term_kind kind, term a, term b);
term term_if(odds_engine *engine, term_kind kind, term test, term then, term otherwise); /* Neither is a ROLL. */

/* ---- instructions.c ---- */

/* RESULT or FAULT of an instruction that runs no other code. Its operands are in the order of its plan's `reads`. */
term term_instruction(odds_engine *engine, term_kind kind, word label, const term *operands, size_t count);
term term_parts(odds_engine *engine, const term *parts, size_t count);
void term_report_fault(odds_engine *engine, word fault); /* Fails, with the machine's own error. */

#endif
