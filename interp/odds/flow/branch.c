#include "interp/odds/flow/branch.h"

#include "interp/odds/flow/advance.h"

enum { ARMS = 2 };

typedef struct {
    const change *given; /* NULL if the arm cannot be taken. */
    mpz_t mass;
} arm;

/* A part's denominator is its own mass, which stays in every weight until that is reduced. So large weights, which
 * are not, would only grow. */
bool branch_suits(const flow *run, const group *joint, const weight *share) {
    opcode op = instruction_at(&run->now)->op;
    return joint->spread->width > 1 && (op == OP_JUMP_IF || op == OP_JUMP_UNLESS) &&
           !outlives(&run->now, instruction_at(&run->now)->a) &&
           !is_live(&run->now.map->live, instruction_at(&run->now)->b, instruction_at(&run->now)->a) &&
           is_worth_keeping(run->engine, (double)joint->spread->rows) && big_is_short(share->count);
}

static bool find_arm(odds_engine *engine, const group *joint, size_t column, bool truth, arm *out) {
    const distribution *spread = joint->spread;
    scratch *mass = borrow(engine, 0);
    tally *rows = tally_take(engine);
    if (!mass || !rows) {
        return false;
    }
    for (size_t i = 0; i < spread->rows; i++) {
        const word *row = spread->cells + i * spread->width;
        if ((row[column] != 0) == truth) {

            tally_add(engine, rows, row, spread->width, spread->weights[i], DENOMINATOR_ONE);
        }
    }
    if (tally_count(rows) == 0) {
        tally_return(engine, rows);
    } else {
        tally_normalise(engine, rows, mass->share.count);
        allocated(engine, big_freeze(&engine->memory, out->mass, mass->share.count));
        out->given = change_from(engine, distribution_from(engine, rows, spread->width), joint->registers);
    }
    give_back(engine, mass);
    return engine_ok(engine);
}

static const arm *arms_of(odds_engine *engine, const group *joint, size_t column) {
    const word key[] = {KEY_BRANCH, joint->name, (word)column};
    const arm *known = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    arm *arms = known ? NULL : engine_array(engine, ARMS, sizeof *arms);
    if (arms && find_arm(engine, joint, column, false, &arms[0]) && find_arm(engine, joint, column, true, &arms[1])) {
        return memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), arms);
    }
    return known;
}

bool branch_divide(flow *run, const group *joint, const weight *share) {
    odds_engine *engine = run->engine;
    const instruction *branch = instruction_at(&run->now);
    size_t column = register_position((register_list){joint->registers, joint->spread->width}, branch->a);
    run->now.map->splits_groups = true;
    const arm *arms = arms_of(engine, joint, column);
    scratch *part = arms ? borrow(engine, 0) : NULL;
    for (size_t i = 0; part && i < ARMS && engine_ok(engine); i++) {
        if (arms[i].given) {
            change_apply(arms[i].given, run->now.registers);
            weight_multiply(engine, &part->share, share, arms[i].mass, joint->spread->denominator);
            weight_reduce_if_small(engine, &part->share);
            bool jumps = (i != 0) == (branch->op == OP_JUMP_IF);
            flow_arrive(run, jumps ? branch->b : run->now.at + 1, &part->share);
        }
    }
    give_back(engine, part);
    return engine_ok(engine);
}
