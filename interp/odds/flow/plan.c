#include "interp/odds/flow/plan.h"

static instruction_role role_of(const program *code, const instruction *step) {
    switch (instruction_form_of(step->op)->nature) {
    case NATURE_THROW:
    case NATURE_FOLD:
    case NATURE_ODDS:
        return ROLE_CHANCY;
    case NATURE_CALL:
        return code->functions.items[step->b].effects & EFFECT_WRITES ? ROLE_CHANGER : ROLE_CHANCY;
    case NATURE_CONTROL:
        return ROLE_CONTROL;
    case NATURE_READS:
    case NATURE_WRITES:
    case NATURE_UPDATES:
        return ROLE_WORLD;
    case NATURE_TELLS:
        return ROLE_SILENT;
    case NATURE_PLAIN:
    case NATURE_EXAMPLE:
        break;
    }
    return ROLE_PLAIN;
}

/* Counts the registers that an instruction reads, and lists them if there is somewhere to. */
static size_t list_reads(const program *code, const instruction *step, int32_t *out) {
    const int32_t operands[] = {step->a, step->b, step->c, step->d};
    size_t found = 0;
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        operand_kind kind = instruction_form_of(step->op)->operands[i];
        int32_t count = kind == OPERAND_READ;
        const int32_t *items = kind == OPERAND_LIST ? operand_list(code, operands[i], &count) : &operands[i];
        for (int32_t j = 0; j < count; j++) {
            if (items[j] >= 0 && out) {
                out[found] = items[j];
            }
            found += items[j] >= 0;
        }
    }
    return found;
}

static bool plan_step(odds_engine *engine, plan *map, int32_t at) {
    const instruction *step = &map->body->code[at];
    const operand_kind *operands = instruction_form_of(step->op)->operands;
    instruction_plan *about = &map->steps[at];
    about->role = role_of(engine->code, step);
    about->writes = operands[0] == OPERAND_WRITE ? step->a : -1;
    unsigned effects = operands[1] == OPERAND_FUNCTION ? engine->code->functions.items[step->b].effects : 0;
    about->reads_world = effects & (EFFECT_READS | EFFECT_WRITES);
    about->is_calculation =
        !((effects | instruction_effects(step->op)) & (EFFECT_THROWS | EFFECT_ODDS | EFFECT_WRITES));
    if ((effects & EFFECT_THROWS) || step->op == OP_THROW || step->op == OP_THROW_TOTAL) {
        map->last_chancy = at;
    }
    if (operands[2] == OPERAND_JOIN) {
        map->steps[step->c].merges = true;
    }
    about->merges = about->merges || step->op == OP_WHILE;
    if (step->op == OP_REPEAT) {
        about->merges = map->steps[step->b].merges = true;
        bool tested = map->body->code[step->b].op == OP_WHILE;
        for (int32_t inside = step->b; inside <= at; inside++) {
            const instruction *test = &map->body->code[inside];
            map->steps[inside].in_loop = true;
            if (!tested && test->op == OP_JUMP_UNLESS && test->b == at + 1) {
                tested = true;
                map->steps[inside + 1].pass_end = at;
            }
        }
    }
    for (int32_t inside = 0; step->op == OP_TAIL_CALL && step->b == map->index && inside <= at; inside++) {
        map->steps[inside].in_loop = true;
    }
    size_t count = list_reads(engine->code, step, NULL);
    int32_t *reads = count ? engine_array(engine, count, sizeof *reads) : NULL;
    about->reads = (register_list){reads, reads ? list_reads(engine->code, step, reads) : 0};
    return engine_ok(engine);
}

plan *plan_of(odds_engine *engine, int32_t function_index) {
    if (!engine->plans) {
        engine->plans = engine_array(engine, engine->code->functions.count, sizeof(plan *));
    }
    if (!engine->plans || engine->plans[function_index]) {
        return engine->plans ? engine->plans[function_index] : NULL;
    }
    const function *body = &engine->code->functions.items[function_index];
    plan *map = engine_array(engine, 1, sizeof *map);
    instruction_plan *steps = engine_array(engine, (size_t)body->length + 1, sizeof *steps);
    if (!map || !steps || !allocated(engine, liveness_find(&engine->memory, engine->code, body, &map->live))) {
        return NULL;
    }
    map->body = body;
    map->index = function_index;
    map->steps = steps;
    for (int32_t at = 0; at < body->length; at++) {
        if (!plan_step(engine, map, at)) {
            return NULL;
        }
    }
    engine->plans[function_index] = map;
    return map;
}

register_list plan_find_live(odds_engine *engine, plan *map, int32_t at) {
    register_list *live = &map->steps[at].live;

    size_t count = 0;
    for (int32_t reg = 0; reg < map->body->register_count; reg++) {
        count += is_live(&map->live, at, reg);
    }
    int32_t *items = engine_array(engine, count, sizeof *items);
    for (int32_t reg = 0; items && reg < map->body->register_count; reg++) {
        if (is_live(&map->live, at, reg)) {
            items[live->count++] = reg;
        }
    }
    live->items = items;
    return *live;
}

size_t mentions(const cursor *now, int32_t reg) {
    register_list reads = now->map->steps[now->at].reads;
    size_t count = 0;
    for (size_t i = 0; i < reads.count; i++) {
        count += reads.items[i] == reg;
    }
    return count;
}

register_use register_use_in(plan *map, int32_t first, int32_t end, int32_t reg) {
    register_use found = USE_NONE;
    for (cursor now = {map, first, NULL}; now.at < end && found != USE_ANY; now.at++) {
        const instruction *step = instruction_at(&now);
        size_t reads = map->steps[now.at].role == ROLE_SILENT ? 0 : mentions(&now, reg);
        bool writes = map->steps[now.at].writes == reg;
        register_use use = !writes || reads != 1                                               ? USE_ANY
                           : step->op == OP_ADD || (step->op == OP_SUBTRACT && step->b == reg) ? USE_ADDED
                           : step->op == OP_MIN                                                ? USE_LEAST
                           : step->op == OP_MAX                                                ? USE_GREATEST
                                                                                               : USE_ANY;
        if (reads || writes) {
            found = found == USE_NONE || found == use ? use : USE_ANY;
        }
    }
    return found;
}

scratch *arguments_at(odds_engine *engine, const cursor *now, int32_t list) {
    int32_t count = 0;
    const int32_t *operands = operand_list(engine->code, list, &count);
    scratch *space = borrow(engine, (size_t)count);
    for (int32_t i = 0; space && i < count; i++) {
        space->words.items[space->words.count++] = operand_at(engine, now, operands[i]);
    }
    return space;
}
