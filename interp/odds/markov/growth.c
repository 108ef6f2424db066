#include "interp/odds/markov/growth.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/tail.h"

enum { HIGHEST_LIMIT = 1000 };

typedef struct {
    const program *code;
    const plan *map;
    int32_t first, end;
    bool *decides, *summed; /* By register. */
    bool changed;
} survey;

static bool only_carries(opcode op) {
    return op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_MOVE || op == OP_MAX;
}

static void mark_deciding(survey *loop, int32_t reg) {
    if (reg >= 0 && !loop->decides[reg]) {
        loop->decides[reg] = true;
        loop->changed = loop->changed || is_live(&loop->map->live, loop->first, reg);
    }
}

static void survey_step(survey *loop, int32_t at) {
    const instruction *step = &loop->map->body->code[at];
    const instruction_plan *about = &loop->map->steps[at];
    if (step->op == OP_TAIL_CALL && step->b == loop->map->index) {
        int32_t count = 0;
        const int32_t *arguments = operand_list(loop->code, step->c, &count);
        for (int32_t i = 0; i < count; i++) {
            loop->summed[i] = loop->summed[i] || (arguments[i] >= 0 && loop->summed[arguments[i]]);
            mark_deciding(loop, loop->decides[i] ? arguments[i] : -1);
        }
        return;
    }
    bool matters = step->op != OP_RETURN && (!only_carries(step->op) || loop->decides[about->writes]);
    if (about->writes >= 0 && !is_live(&loop->map->live, loop->first, about->writes)) {
        loop->decides[about->writes] = false;
    }
    for (size_t i = 0; matters && i < about->reads.count; i++) {
        mark_deciding(loop, about->reads.items[i]);
    }
}

/* A wrong guess here costs only time or a stated left-over, so it need not follow the branches. */
static void survey_loop(survey *loop) {
    for (int32_t at = loop->first; at < loop->end; at++) {
        const instruction *step = &loop->map->body->code[at];
        if (step->op == OP_ADD || step->op == OP_SUBTRACT || step->op == OP_MULTIPLY) {
            loop->summed[step->a] = true;
        }
    }
    do {
        loop->changed = false;
        for (int32_t at = loop->end; at-- > loop->first;) {
            survey_step(loop, at);
        }
    } while (loop->changed);
}

static word operand_at_start(const survey *loop, register_list live, const word *start, int32_t operand) {
    for (size_t i = 0; i < live.count; i++) {
        if (live.items[i] == operand) {
            return start[STATE_REGISTERS + i];
        }
    }
    return operand < 0 ? operand_value(loop->code, NULL, operand) : 0;
}

/* "While turn <= 60" ends by itself, though for 60 passes it looks like any loop in which only the turn changes. */
static size_t find_limit(const survey *loop, register_list live, const word *start) {
    word limit = 0;
    for (int32_t at = loop->first; at + 1 < loop->end; at++) {
        const instruction *load = &loop->map->body->code[at];
        const instruction *test = load + 1;
        bool compares = test->op == OP_LESS || test->op == OP_AT_MOST || test->op == OP_EQUAL || test->op == OP_UNEQUAL;
        if ((load->op == OP_LOAD_GAME || load->op == OP_LOAD) && compares &&
            (test->b == load->a || test->c == load->a)) {
            word other = operand_at_start(loop, live, start, test->b == load->a ? test->c : test->b);
            limit = other > limit && other <= HIGHEST_LIMIT ? other : limit;
        }
    }
    return (size_t)limit;
}

static bool find_totals(odds_engine *engine, growth *bounds, const word *start) {
    plan *map = bounds->rule->map;
    bool calls = bounds->rule->where == WHERE_TAIL_CALL;
    survey loop = {.code = engine->code, .map = map, .first = calls ? 0 : (int32_t)bounds->rule->where};
    loop.end = calls ? map->body->length : map->body->code[loop.first].c;
    register_list live = plan_live(engine, map, loop.first);
    size_t first = STATE_REGISTERS + calls;
    size_t count = calls ? (size_t)map->body->parameter_count : live.count;
    bounds->width = first + count;
    loop.decides = engine_array(engine, (size_t)map->body->register_count, sizeof(bool));
    loop.summed = engine_array(engine, (size_t)map->body->register_count, sizeof(bool));
    bounds->totals = engine_array(engine, bounds->width, sizeof(bool));
    bounds->caps = engine_array(engine, bounds->width, sizeof(word));
    if (!spend(engine, 4 * (uint64_t)(loop.end - loop.first))) {
        return false;
    }
    survey_loop(&loop);
    bounds->limit = find_limit(&loop, calls ? (register_list){0} : live, start);
    for (size_t i = 0; i < count; i++) {
        size_t reg = calls ? i : (size_t)live.items[i];
        bounds->totals[first + i] = loop.summed[reg] && !loop.decides[reg];
    }
    return true;
}

static bool is_total(const growth *bounds, const word *state, size_t place) {
    bool same_rule = state[STATE_WHERE] != WHERE_TAIL_CALL || state[STATE_REGISTERS] == bounds->rule->map->index;
    return same_rule && place < bounds->width && bounds->totals[place] &&
           (is_known(state[place]) || is_at_least(state[place]));
}

static bool cell_has_no_limit(const odds_engine *engine, word cell) {
    const world *state = &engine->vm->state;
    const world_layout *layout = &engine->code->layout;
    const slot *about = (size_t)cell < state->game_size
                            ? &layout->game.items[cell]
                            : &layout->unit.items[((size_t)cell - state->game_size) % state->unit_size];
    return about->role == SLOT_FIELD && about->field->type.tag == TYPE_NUMBER &&
           (!about->field->type.ranged || about->field->role == FIELD_TURN || about->field->role == FIELD_BATTLE);
}

static int32_t find_shape(odds_engine *engine, growth *bounds, const word *state, size_t width) {
    size_t cells = 0;
    const word *pairs = overlay_pairs(engine, state[STATE_OVERLAY], &cells);
    scratch *shape = borrow(engine, width + 2 * cells);
    if (!shape) {
        return NOT_INTERNED;
    }
    word *words = shape->words.items;
    size_t length = 0;
    for (size_t i = STATE_REGISTERS; i < width; i++) {
        bool total = is_total(bounds, state, i);
        words[length++] = total ? 0 : state[i];
        if (total && !bounds->capped_at && tail_end(state[i]) >= bounds->caps[i]) {
            bounds->caps[i] = tail_end(state[i]) + 1;
        }
    }
    for (size_t i = 0; i < cells; i++) {
        if (!cell_has_no_limit(engine, pairs[2 * i])) {
            words[length++] = pairs[2 * i];
            words[length++] = pairs[2 * i + 1];
        }
    }
    bool added = false;
    int32_t number = intern(&bounds->shapes, words, length * sizeof *words, &added);
    allocated(engine, number != NOT_INTERNED && (!added || LIST_PUSH(&bounds->traced_by, NO_STATE)));
    give_back(engine, shape);
    spend(engine, 6 + length);
    return number;
}

/* Whether the path that first led to this state has some shape twice. */
static bool comes_back(odds_engine *engine, growth *bounds, const chain *graph, int32_t last) {
    for (int32_t state = last; state != NO_STATE && spend(engine, 1); state = graph->found_from.items[state]) {
        int32_t *traced = &bounds->traced_by.items[bounds->shape_of.items[state]];
        if (*traced == last) {
            return true;
        }
        *traced = last;
    }
    return false;
}

bool growth_watch(odds_engine *engine, growth *bounds, const chain *graph, size_t passes) {
    size_t patience = (size_t)engine->reach / 2;
    const tally *states = graph->states;
    if (passes < patience || (!bounds->totals && !find_totals(engine, bounds, tally_row(states, 0)))) {
        return engine_ok(engine);
    }
    size_t shapes = intern_count(&bounds->shapes);
    int32_t first = NO_STATE;
    int32_t last = NO_STATE;
    for (size_t i = bounds->shape_of.count; i < tally_count(states) && engine_ok(engine); i++) {
        int32_t shape = NOT_INTERNED;
        if (tally_row(states, i)[STATE_WHERE] == bounds->rule->where) {
            shape = find_shape(engine, bounds, tally_row(states, i), tally_width(states, i));
            last = (int32_t)i;
            first = first == NO_STATE ? last : first;
        }
        allocated(engine, LIST_PUSH(&bounds->shape_of, shape));
    }
    bounds->newest = intern_count(&bounds->shapes) > shapes ? passes : bounds->newest;
    if (engine_ok(engine) && !bounds->capped_at && passes >= bounds->newest + patience && passes > bounds->limit &&
        (comes_back(engine, bounds, graph, first) || (last != first && comes_back(engine, bounds, graph, last)))) {
        bounds->capped_at = passes;
    }
    bounds->closed =
        bounds->capped_at && passes >= bounds->capped_at + patience && passes >= bounds->newest + 2 * patience;
    return engine_ok(engine);
}

bool growth_admit(odds_engine *engine, growth *bounds, const tally *states, word *state, size_t width) {
    for (size_t i = STATE_REGISTERS; bounds->capped_at && i < width; i++) {
        if (is_total(bounds, state, i) && tail_end(state[i]) >= bounds->caps[i]) {
            state[i] = tail_at_least(bounds->caps[i]);
        }
    }
    if (bounds->closed && intern_find(&states->rows, state, width * sizeof *state) == NOT_INTERNED) {
        engine_cut(engine, CUT_ALWAYS);
        return false;
    }
    return true;
}

void growth_free(growth *bounds) {
    intern_free(&bounds->shapes);
    LIST_FREE(&bounds->shape_of);
    LIST_FREE(&bounds->traced_by);
}
