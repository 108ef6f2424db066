/* The list of expressions, stated once. The enum and every question about a tag come from it. */
#ifndef MUSTER_MODEL_EXPRESSIONS_H
#define MUSTER_MODEL_EXPRESSIONS_H

#include <stdbool.h>

typedef enum {
    TRAIT_NONE = 0,
    TRAIT_CONVERTS = 1 << 0,   /* Analysis put it in to change its operand's type. Nobody wrote it. */
    TRAIT_CALCULATES = 1 << 1, /* Arithmetic: it gives a quantity, or a scale's value, from others. */
    TRAIT_OPERATOR = 1 << 2,   /* One of + - * and /. */
    TRAIT_COMPARES = 1 << 3,   /* One of = != < <= > and >=. */
    TRAIT_TESTS = 1 << 4,      /* It gives a flag that code can branch on without making it. */
    TRAIT_THROWS = 1 << 5,     /* It gives a roll of fresh dice or cards, and a is how many. */
    TRAIT_OF_ROLL = 1 << 6,    /* It reads the roll a, or makes another from it. */
    TRAIT_ONE_NUMBER = 1 << 7, /* What it reads is the total, or one die: what a "natural" row looks at. */
    TRAIT_LOOPS = 1 << 8,      /* It runs over `loop`. */
    TRAIT_SUPPOSES = 1 << 9,   /* It weighs every way that a could go. Nothing is really thrown, dealt or asked. */
} expr_trait;

/* X(name, traits). a, b and c are operands 0, 1 and 2; names in `quotes` are members of the node. */
/* clang-format off */
#define EXPRESSIONS(X)                                                                                                 \
    X(CONSTANT, TRAIT_NONE) /* `value` */                                                                              \
    X(LOCAL, TRAIT_NONE)    /* `local` */                                                                              \
    X(SELF, TRAIT_NONE)                                                                                                \
    X(FIELD, TRAIT_NONE)    /* `field` of `unit`, or of the game if that is NULL. No unit is an error. */              \
    X(PICK, TRAIT_NONE)     /* armour(spot): operand 1 + a, and no other. Each is an EXPR_FIELD, and they share one */ \
                            /* unit: none, self or a local. `field` is that of the first. */                           \
    X(CALL, TRAIT_NONE)     /* `rule` for `unit` (NULL if it has no owner), with an operand for each parameter */      \
    X(NEW, TRAIT_NONE)      /* a unit of `type.kind`, whose `fields[i]` is operand i, even a derived one or `name` */  \
    X(HAS, TRAIT_TESTS)     /* whether a is a unit, and not none */                                                    \
    X(IS_KIND, TRAIT_TESTS) /* whether a is a unit that takes on `kind` */                                             \
    X(BECAUSE, TRAIT_NONE)  /* whether the check is being taken for reason number `value` */                           \
    X(TURN_IS_ENDING, TRAIT_NONE) /* whether `end turn` or `end battle` has begun, and the turn has yet to end */      \
    X(KEEP, TRAIT_NONE)     /* a, which is also put in `local` */                                                      \
    X(LET, TRAIT_NONE)      /* b, once a has been put in `local` */                                                    \
                                                                                                                       \
    X(TOTAL, TRAIT_CONVERTS | TRAIT_ONE_NUMBER) /* roll -> its total, if type_adds_up */                               \
    X(FACE, TRAIT_CONVERTS | TRAIT_ONE_NUMBER)  /* any other roll -> its one die. Any other count is an error. */      \
    X(TO_FRACTION, TRAIT_CONVERTS)              /* number -> fraction */                                               \
    X(TO_TEXT, TRAIT_CONVERTS)                  /* anything but a roll -> text: a scale's label, a unit's name */      \
    X(TO_ROLL, TRAIT_CONVERTS)                  /* a face -> a roll of that one; or a pile -> a roll of its cards */   \
    X(JOIN, TRAIT_NONE)                         /* any number of texts */                                              \
                                                                                                                       \
    X(PARTS, TRAIT_NONE) /* a value of `type.shape`, with an operand for each part */                                  \
    X(PART, TRAIT_NONE)  /* part number `part` of a */                                                                 \
                                                                                                                       \
    X(ADD, TRAIT_CALCULATES | TRAIT_OPERATOR) /* These have operands of their own type: a number or a fraction, */     \
    X(SUBTRACT, TRAIT_CALCULATES | TRAIT_OPERATOR) /* or for these two also parts that add up. */                      \
    X(MULTIPLY, TRAIT_CALCULATES | TRAIT_OPERATOR)                                                                     \
    X(DIVIDE, TRAIT_CALCULATES | TRAIT_OPERATOR) /* Always fractions. */                                               \
    X(NEGATE, TRAIT_CALCULATES)                                                                                        \
    X(ABS, TRAIT_CALCULATES)                                                                                           \
    X(REMAINDER, TRAIT_CALCULATES)  /* Always numbers. It has the sign of b: a - b * round_down(a / b). */             \
    X(MIN, TRAIT_CALCULATES)        /* Two operands, which may also be of one scale. */                                \
    X(MAX, TRAIT_CALCULATES)                                                                                           \
    X(ROUND_DOWN, TRAIT_CALCULATES) /* fraction -> number */                                                           \
    X(ROUND_UP, TRAIT_CALCULATES)                                                                                      \
    X(ROUND, TRAIT_CALCULATES)                                                                                         \
    X(STEP, TRAIT_CALCULATES)       /* a, moved b places along its scale, stopping at the ends */                      \
                                                                                                                       \
    X(EQUAL, TRAIT_TESTS | TRAIT_COMPARES) /* These have two operands of one type, which is never a roll. */           \
    X(NOT_EQUAL, TRAIT_TESTS | TRAIT_COMPARES)                                                                         \
    X(LESS, TRAIT_TESTS | TRAIT_COMPARES)  /* Numbers, fractions or scales. */                                         \
    X(LESS_EQUAL, TRAIT_TESTS | TRAIT_COMPARES)                                                                        \
    X(GREATER, TRAIT_TESTS | TRAIT_COMPARES)                                                                           \
    X(GREATER_EQUAL, TRAIT_TESTS | TRAIT_COMPARES)                                                                     \
    X(ONE_OF, TRAIT_TESTS)  /* whether a equals any later operand; those are constants */                              \
    X(BETWEEN, TRAIT_TESTS) /* b <= a and a <= c, with all three evaluated */                                          \
    X(AND, TRAIT_TESTS)     /* Two operands; stops early. */                                                           \
    X(OR, TRAIT_TESTS)                                                                                                 \
    X(NOT, TRAIT_TESTS)                                                                                                \
    X(IF, TRAIT_NONE)       /* if a then b, else c */                                                                  \
                                                                                                                       \
    X(DICE, TRAIT_THROWS) /* a dice of b faces, which may `explode` */                                                 \
    X(D66, TRAIT_THROWS)  /* a dice, each thrown as a d6 of tens and a d6 of units */                                  \
    X(ROLL, TRAIT_THROWS) /* a throws of `die` */                                                                      \
    X(DRAW, TRAIT_THROWS) /* the same, without putting back */                                                         \
    X(KEEP_HIGHEST, TRAIT_OF_ROLL) /* the b highest dice of roll a */                                                  \
    X(KEEP_LOWEST, TRAIT_OF_ROLL)                                                                                      \
    X(TOGETHER, TRAIT_OF_ROLL)     /* the dice of rolls a and b */                                                     \
    X(WITHOUT, TRAIT_OF_ROLL)      /* roll a, less one matching die for each of roll b that has a match */             \
    X(DICE_COUNT, TRAIT_OF_ROLL)                                                                                       \
    X(HIGHEST_DIE, TRAIT_OF_ROLL | TRAIT_ONE_NUMBER) /* No dice is an error. */                                        \
    X(LOWEST_DIE, TRAIT_OF_ROLL | TRAIT_ONE_NUMBER)                                                                    \
    X(DOUBLES, TRAIT_OF_ROLL)                                                                                          \
    X(SORTED, TRAIT_OF_ROLL | TRAIT_ONE_NUMBER)      /* die b of a, where 1 is the highest. Beyond is an error. */     \
                                                                                                                       \
    X(PEEK, TRAIT_THROWS)   /* a cards at random from pile b, of `die`. Too few is an error. */                        \
    X(DEAL, TRAIT_THROWS)   /* the same, and they leave b, which is a place (see place_count) */                       \
    X(PUT_IN, TRAIT_NONE)   /* pile a with the cards of roll b. One that its die lacks is an error. */                 \
    X(TAKE_OUT, TRAIT_NONE) /* pile a without them. One that is not there is an error. */                              \
                                                                                                                       \
    X(COUNT, TRAIT_LOOPS)        /* how many pass the loop's filter */                                                 \
    X(THOSE, TRAIT_LOOPS)        /* a roll of the dice or cards that pass */                                           \
    X(ROLL_OF, TRAIT_LOOPS)      /* a roll with one die, showing a, for each that passes: roll(score, 6) */            \
    X(ANY, TRAIT_LOOPS)          /* whether a holds for any that pass; stops early */                                  \
    X(ALL, TRAIT_LOOPS)          /* whether a holds for all that pass; stops early */                                  \
    X(SUM, TRAIT_LOOPS)          /* of a, for each that passes: numbers, fractions, or parts that add up */            \
    X(HIGHEST, TRAIT_LOOPS)      /* of a: numbers, fractions or a scale. Of nothing, it is an error. */                \
    X(LOWEST, TRAIT_LOOPS)                                                                                             \
    X(FIRST, TRAIT_LOOPS)        /* the first that passes. Of no units it is none; of nothing else, an error. */       \
    X(WITH_HIGHEST, TRAIT_LOOPS) /* likewise, the first of those for which a is highest */                             \
    X(WITH_LOWEST, TRAIT_LOOPS)                                                                                        \
                                                                                                                       \
    X(CHANCE, TRAIT_SUPPOSES) /* of the flag a, which may read locals */                                               \
    X(MEAN, TRAIT_SUPPOSES)   /* of the number or fraction a */                                                        \
    X(VARIANCE, TRAIT_SUPPOSES)
/* clang-format on */

#define EXPRESSION_TAG(name, traits) EXPR_##name,
typedef enum { EXPRESSIONS(EXPRESSION_TAG) } expr_tag;
#undef EXPRESSION_TAG

/* Whether it has any of these traits. */
static inline bool expr_is(expr_tag tag, unsigned traits) {
#define EXPRESSION_TRAITS(name, traits) (traits),
    static const unsigned short traits_of[] = {EXPRESSIONS(EXPRESSION_TRAITS)};
#undef EXPRESSION_TRAITS
    return (traits_of[tag] & traits) != 0;
}

static inline bool tag_throws(expr_tag tag) {
    return expr_is(tag, TRAIT_THROWS);
}

static inline bool tag_compares(expr_tag tag) {
    return expr_is(tag, TRAIT_COMPARES);
}

/* It compares its first operand with the others: = and its like, `is` with a list, or `in`. */
static inline bool tag_matches(expr_tag tag) {
    return tag_compares(tag) || tag == EXPR_BETWEEN || tag == EXPR_ONE_OF;
}

static inline bool tag_loops(expr_tag tag) {
    return expr_is(tag, TRAIT_LOOPS);
}

#endif
