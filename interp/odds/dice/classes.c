#include "interp/odds/dice/classes.h"

#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/markov/call.h"

bool is_fold_source(const odds_engine *engine, const cursor *now, int32_t reg) {
    int32_t count = 0;
    const instruction *step = instruction_at(now);
    return step->op == OP_FOLD_ROLL && operand_list(engine->code, step->c, &count)[0] == reg && mentions(now, reg) == 1;
}

typedef struct {
    odds_engine *engine;
    const cursor *now;
    bool divided;
} sorting;

static const distribution *sort_part(void *user, pool_part part) {
    sorting *work = user;
    odds_engine *engine = work->engine;
    const distribution *faces = faces_of(engine, part);
    scratch *arguments = arguments_at(engine, work->now, instruction_at(work->now)->c);
    scratch *classes = borrow(engine, faces->rows);
    tally *pieces = tally_take(engine);
    for (size_t i = 0; arguments && classes && pieces && faces->rows > 1 && i < faces->rows && engine_ok(engine); i++) {
        arguments->words.items[0] = faces->cells[i];
        const distribution *piece =
            result_spread(engine, call_function(engine, instruction_at(work->now)->b, arguments->words.items));
        classes->words.items[i] = piece ? tally_find(engine, pieces, &piece->id, 1) : 0;
    }
    if (!arguments || !classes || !pieces || !engine_ok(engine)) {
        return NULL;
    }
    size_t count = tally_count(pieces);
    work->divided = work->divided || count > 1;
    part.batch = 0;
    const distribution *ways = count > 1 ? enumerate_classes(engine, part, classes->words.items, count)
                                         : distribution_certain(engine, pool_of_part(engine, part));
    tally_return(engine, pieces);
    give_back(engine, arguments);
    return ways;
}

const distribution *enumerate_fold_classes(odds_engine *engine, const cursor *now, const pool *dice) {
    sorting work = {.engine = engine, .now = now};
    const distribution *ways = enumerate_parts(engine, dice, sort_part, &work);
    return work.divided ? ways : NULL;
}
