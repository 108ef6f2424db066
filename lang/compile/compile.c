/* Asks for every entry point, and compiles each function that is asked for until none is left. */
#include "lang/compile/compile.h"

#include "lang/compile/compiler.h"

typedef struct {
    uintptr_t subject;
    uintptr_t what, variant; /* As wide as a pointer, so that the key has no padding. */
} request_key;

static int32_t add_function(compiler *c, request_key key, request wanted) {
    bool added = false;
    int32_t index = c->failed ? NOT_INTERNED : intern(&c->requested, &key, sizeof key, &added);
    c->failed |= index == NOT_INTERNED;
    if (added && STACK(c, &c->requests, wanted)) {
        STACK(c, &c->code->functions, (function){0});
    }
    return index;
}

int32_t function_of(compiler *c, request wanted) {
    if (wanted.what == PART_OUTCOME && ((const model_rule *)wanted.subject)->result.tag != TYPE_ROLL) {
        wanted.what = PART_RULE;
    }
    uintptr_t what = 2 * (uintptr_t)wanted.what + wanted.by_kind;
    return add_function(c, (request_key){(uintptr_t)wanted.subject, what, wanted.variant}, wanted);
}

int32_t function_for(compiler *c, part what, const void *subject) {
    return function_of(c, (request){.what = what, .subject = subject});
}

/* Nothing asks for a closure again, and it is compiled where it stands. */
int32_t closure_function(compiler *c) {
    return add_function(c, (request_key){.subject = c->requests.count, .what = UINTPTR_MAX}, (request){0});
}

static size_t parameters_of(request wanted) {
    switch (wanted.what) {
    case PART_RULE:
    case PART_OUTCOME:
    case PART_ALLOWED:
    case PART_CHECKLIST:
        return argument_count(wanted.subject);
    case PART_RAISE:
    case PART_ROLL:
    case PART_TAKE:
    case PART_TAKING:
        return 1 + ((const model_rule *)wanted.subject)->parameter_count;
    case PART_ACT:
    case PART_REPORT:
    case PART_SET:
    case PART_LOOK_AT:
        return 2;
    case PART_TAKE_DUE:
    case PART_RESET_FIELD:
    case PART_RESET_TURN:
    case PART_RESET_BATTLE:
    case PART_STIR:
    case PART_NAME:
    case PART_LOOK:
        return 1;
    default:
        return 0;
    }
}

/* Gives a name for the disassembler. */
static const char *compile_part(compiler *c, request wanted) {
    const void *subject = wanted.subject;
    switch (wanted.what) {
    case PART_RULE:
    case PART_OUTCOME:
        c->now.as_outcome = wanted.what == PART_OUTCOME;
        compile_rule(c, subject);
        return c->now.as_outcome ? "outcome" : "rule";
    case PART_ALLOWED:
        compile_allowed(c, subject);
        return "allowed";
    case PART_CHECKLIST:
        compile_checklist(c, subject, wanted.variant);
        return "checklist";
    case PART_REMOVE_LEAVING:
        compile_remove_leaving(c);
        return "remove";
    case PART_FINISH:
        compile_finish(c);
        return "finish";
    case PART_RAISE:
        compile_raise(c, subject);
        return "raise";
    case PART_ROLL:
        compile_roll(c, subject);
        return "roll";
    case PART_TAKE:
        compile_take(c, subject);
        return "take";
    case PART_TAKING:
        compile_taking(c, subject);
        return "taking";
    case PART_TAKE_DUE:
        compile_take_due(c, subject);
        return "take due";
    case PART_ACT:
        compile_act(c, subject);
        return "act";
    case PART_REPORT:
        compile_report(c, subject);
        return "report";
    case PART_SET:
        compile_setter(c, subject);
        return "set";
    case PART_RESET_FIELD:
        compile_field_reset(c, subject);
        return "reset";
    case PART_CREATE:
        compile_create(c, subject);
        return "create";
    case PART_RESET_TURN:
    case PART_RESET_BATTLE:
        compile_reset(c, subject, wanted.what == PART_RESET_TURN ? RESET_EACH_TURN : RESET_EACH_BATTLE);
        return "reset fields";
    case PART_STIR:
        compile_stir(c, wanted.variant);
        return "stir";
    case PART_STIR_ALL:
        compile_stir_all(c);
        return "stir all";
    case PART_NAME:
        compile_name(c);
        return "name";
    case PART_BEGIN:
        compile_begin(c);
        return "begin";
    case PART_LOOK_AT:
        compile_look_at(c);
        return "look at";
    case PART_LOOK:
        compile_look(c);
        return "look";
    case PART_SETTLE:
        compile_settle(c);
        return "settle";
    case PART_AFTER_EDIT:
        compile_after_edit(c);
        return "after edit";
    case PART_TAKE_URGENT:
        compile_take_urgent(c);
        return "take urgent";
    case PART_RESOLVE:
        compile_resolve(c);
        return "resolve";
    case PART_END_TURN:
        compile_end_turn(c);
        return "end turn";
    case PART_END_BATTLE:
        compile_end_battle(c);
        return "end battle";
    }
    return "";
}

static span place_of(request wanted) {
    if (wanted.what <= PART_ACT) {
        return ((const model_rule *)wanted.subject)->where;
    }
    return wanted.what == PART_RESET_FIELD ? ((const model_field *)wanted.subject)->where : (span){0};
}

static void compile_request(compiler *c, int32_t index) {
    request wanted = c->requests.items[index];
    frame outside = open_function(c, wanted.what <= PART_ALLOWED ? wanted.subject : NULL, parameters_of(wanted));
    c->labels.count = 0;
    c->wants_order = wanted.what == PART_RULE && wanted.variant;
    c->where = place_of(wanted);
    if (wanted.by_kind) {
        compile_dispatch(c, wanted);
    }
    close_function(c, index, wanted.by_kind ? "by kind" : compile_part(c, wanted), outside);
}

static bool has_failed(const compiler *c) {
    return c->failed || c->scratch.failed || c->code->memory.failed;
}

static void compile_requests(compiler *c) {
    for (size_t next = 0; next < c->requests.count && !has_failed(c); next++) {
        if (!c->code->functions.items[next].code) {
            compile_request(c, (int32_t)next);
        }
    }
}

static void ask_for_rules(compiler *c, compile_scope scope) {
    for (size_t i = 0; i < c->rules->rules.count; i++) {
        const model_rule *rule = c->rules->rules.items[i];
        bool left_out =
            rule->tag == RULE_EXAMPLE ? scope != WITH_EXAMPLES : rule->table && rule->result.tag == TYPE_NOTHING;
        int32_t call = left_out ? NO_FUNCTION : function_for(c, PART_OUTCOME, rule);
        c->code->entries.rules[i] = (rule_entries){call, NO_FUNCTION, NO_FUNCTION, NO_FUNCTION};
    }
}

static void ask_for_checks_and_events(compiler *c) {
    for (size_t i = 0; i < c->rules->rules.count; i++) {
        const model_rule *rule = c->rules->rules.items[i];
        rule_entries *entries = &c->code->entries.rules[i];
        if (rule->tag == RULE_EVENT) {
            entries->raise = function_for(c, PART_RAISE, rule);
        } else if (rule_gives_answer(rule)) {
            bool plain = is_only_rolled(c, rule);
            entries->roll = function_for(c, PART_ROLL, rule);
            entries->take = plain ? entries->roll : function_for(c, PART_TAKE, rule);
        }
    }
}

static void ask_for_fields(compiler *c) {
    for (size_t i = 0; i < c->rules->fields.count; i++) {
        const model_field *field = c->rules->fields.items[i];
        field_entries *entries = &c->code->entries.fields[i];
        if (field->role == FIELD_DERIVED) {
            entries->get = version_for(c, (request){.what = PART_RULE, .subject = field->rule}, field->owner);
        }
        if (field->role != FIELD_SUBORDINATES) {
            entries->set = function_for(c, PART_SET, field->first);
        }
        if (field->initial.rule) {
            entries->reset = function_for(c, PART_RESET_FIELD, field);
        }
    }
}

static void ask_for_play(compiler *c) {
    entry_points *entries = &c->code->entries;
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        entries->create[i] = function_for(c, PART_CREATE, c->rules->kinds.items[i]);
    }
    entries->start = function_for(c, PART_CREATE, NULL);
    entries->settle = function_for(c, PART_SETTLE, NULL);
    entries->look = function_for(c, PART_AFTER_EDIT, NULL);
    entries->stir_all = function_for(c, PART_STIR_ALL, NULL);
    entries->resolve = function_for(c, PART_RESOLVE, NULL);
    entries->end_turn = function_for(c, PART_END_TURN, NULL);
    entries->finish = c->passing.turn_over == NO_SLOT ? NO_FUNCTION : function_for(c, PART_FINISH, NULL);
    entries->end_battle = function_for(c, PART_END_BATTLE, NULL);
}

static bool make_tables(compiler *c) {
    const model *rules = c->rules;
    entry_points *entries = &c->code->entries;
    entries->rules = arena_array(&c->code->memory, rules->rules.count + 1, sizeof *entries->rules);
    entries->fields = arena_array(&c->code->memory, rules->fields.count + 1, sizeof *entries->fields);
    entries->create = arena_array(&c->code->memory, rules->kinds.count + 1, sizeof *entries->create);
    c->facts = arena_array(&c->scratch, rules->rules.count + 1, sizeof *c->facts);
    c->watchers = arena_array(&c->scratch, rules->fields.count + 1, sizeof *c->watchers);
    c->unit_dues = arena_array(&c->scratch, rules->families.count + 1, sizeof *c->unit_dues);
    c->game_dues = arena_array(&c->scratch, rules->families.count + 1, sizeof *c->game_dues);
    c->triggers = arena_array(&c->scratch, rules->triggers.count + 1, sizeof *c->triggers);
    c->passing.because = arena_array(&c->scratch, rules->reasons.count + 1, sizeof *c->passing.because);
    constant(c, 0);
    constant(c, 1);
    return !has_failed(c);
}

static bool compile_all(compiler *c, compile_scope scope) {
    if (!make_tables(c)) {
        return false;
    }
    lay_out(c);
    find_watchers(c);
    find_rules_that_ask(c);
    find_ordered_rolls(c);
    if (has_failed(c)) {
        return false;
    }
    ask_for_rules(c, scope);
    ask_for_checks_and_events(c);
    ask_for_fields(c);
    ask_for_play(c);
    compile_requests(c);
    return !has_failed(c) && find_effects(c->code);
}

status compile(model *rules, compile_scope scope, program **out) {
    compiler c = {.rules = rules, .code = calloc(1, sizeof(program))};
    *out = NULL;
    if (!c.code) {
        return STATUS_NO_MEMORY;
    }
    c.code->rules = rules;
    if (compile_all(&c, scope)) {
        *out = c.code;
    } else {
        program_free(c.code);
    }
    arena_free(&c.scratch);
    intern_free(&c.constants);
    intern_free(&c.requested);
    intern_free(&c.ordered);
    LIST_FREE(&c.requests);
    LIST_FREE(&c.pending);
    LIST_FREE(&c.places);
    LIST_FREE(&c.labels);
    LIST_FREE(&c.operands);
    LIST_FREE(&c.arms);
    LIST_FREE(&c.locals);
    return *out ? STATUS_DONE : STATUS_NO_MEMORY;
}

void program_free(program *code) {
    if (code) {
        LIST_FREE(&code->functions);
        arena_free(&code->memory);
        free(code);
    }
}
