#include "lang/bytecode/reads.h"

#include "lang/bytecode/effects.h"

typedef struct {
    const program *code;
    bool listening;
    reachable found;
    int32_t *stack;
    size_t waiting;
} reach;

static bool reach_open(reach *search, arena *memory, const program *code, bool listening) {
    *search = (reach){
        .code = code,
        .listening = listening,
        .found.functions = arena_array(memory, code->functions.count, sizeof(bool)),
        .stack = arena_array(memory, code->functions.count, sizeof(int32_t)),
        .found.game = arena_array(memory, code->layout.game.count, sizeof(bool)),
        .found.unit = arena_array(memory, code->layout.unit.count, sizeof(bool)),
    };
    return !memory->failed;
}

static void reach_later(reach *search, int32_t index) {
    if (index != NO_FUNCTION && !search->found.functions[index]) {
        search->found.functions[index] = true;
        search->stack[search->waiting++] = index;
    }
}

static void reach_all(reach *search) {
    while (search->waiting) {
        const function *body = &search->code->functions.items[search->stack[--search->waiting]];
        for (int32_t at = 0; at < body->length; at = next_run(body, at, search->listening)) {
            const instruction *step = &body->code[at];
            if (step->op == OP_LOAD || step->op == OP_LOAD_GAME) {
                (step->op == OP_LOAD ? search->found.unit : search->found.game)[step->c] |= step->d != ONLY_TO_COUNT;
            } else if (runs_a_function(step)) {
                reach_later(search, step->b);
            }
        }
    }
}

static void reach_entries(reach *search) {
    const model *rules = search->code->rules;
    const entry_points *entries = &search->code->entries;
    for (size_t i = 0; i < rules->rules.count; i++) {
        const rule_entries *rule = &entries->rules[i];
        int32_t ways_in[] = {rule->call, rule->roll, rule->take, rule->raise};
        for (size_t way = 0; way < COUNT_OF(ways_in) && rules->rules.items[i]->tag != RULE_EXAMPLE; way++) {
            reach_later(search, ways_in[way]);
        }
    }
    reach_later(search, entries->after_edit);
    reach_later(search, entries->end_battle);
    reach_all(search);
}

bool find_only_kept(program *code, arena *memory) {
    reach search;
    if (!reach_open(&search, memory, code, false)) {
        return false;
    }
    reach_entries(&search);
    for (size_t i = GAME_BUILT_IN; i < code->layout.game.count; i++) {
        code->layout.game.items[i].only_kept = !search.found.game[i];
    }
    for (size_t i = UNIT_BUILT_IN; i < code->layout.unit.count; i++) {
        code->layout.unit.items[i].only_kept = !search.found.unit[i];
    }
    return true;
}

static size_t mark_spare(const slot *slots, size_t count, const bool *read, bool *spare) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        spare[i] = slots[i].role == SLOT_FIELD && slots[i].marks == MARK_NONE && !slots[i].only_kept && !read[i];
        found += spare[i];
    }
    return found;
}

bool program_spare_slots(const program *code, int32_t question, int32_t given, arena *memory, spare_slots *out) {
    const world_layout *layout = &code->layout;
    reach search;
    bool *game = arena_array(memory, layout->game.count, sizeof *game);
    bool *unit = arena_array(memory, layout->unit.count, sizeof *unit);
    if (!reach_open(&search, memory, code, false)) {
        return false;
    }
    reach_later(&search, question);
    reach_later(&search, given);
    reach_all(&search);
    size_t found = mark_spare(layout->game.items, layout->game.count, search.found.game, game) +
                   mark_spare(layout->unit.items, layout->unit.count, search.found.unit, unit);
    *out = found ? (spare_slots){game, unit} : (spare_slots){0};
    return true;
}

static void mark_fields(const slot *slots, size_t count, const bool *slot_read, bool *read) {
    for (size_t i = 0; i < count; i++) {
        if (slot_read[i] && slots[i].field) {
            read[slots[i].field->index] = true;
        }
    }
}

bool program_reach(const program *code, int32_t function_index, bool listening, arena *memory, reachable *out) {
    reach search;
    if (!reach_open(&search, memory, code, listening)) {
        return false;
    }
    reach_later(&search, function_index);
    reach_all(&search);
    *out = search.found;
    return true;
}

bool program_fields_read(const program *code, int32_t function_index, bool listening, bool *read) {
    arena memory = {0};
    reachable found;
    bool done = program_reach(code, function_index, listening, &memory, &found);
    if (done) {
        mark_fields(code->layout.game.items, code->layout.game.count, found.game, read);
        mark_fields(code->layout.unit.items, code->layout.unit.count, found.unit, read);
        for (size_t i = 0; found.unit[UNIT_PARENT] && i < code->rules->fields.count; i++) {
            read[i] |= code->rules->fields.items[i]->role == FIELD_PARENT;
        }
    }
    arena_free(&memory);
    return done;
}

bool program_rules_reached(const program *code, int32_t function_index, bool *rules) {
    arena memory = {0};
    reachable found;
    bool done = program_reach(code, function_index, false, &memory, &found);
    for (size_t i = 0; done && i < code->functions.count; i++) {
        if (found.functions[i] && code->functions.items[i].rule) {
            rules[code->functions.items[i].rule->index] = true;
        }
    }
    arena_free(&memory);
    return done;
}
