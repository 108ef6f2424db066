/* Asks for every entry point, and compiles each function that is asked for until none is left. */
#include "lang/compile/compile.h"

#include "lang/bytecode/effects.h"
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/fields.h"
#include "lang/compile/kinds.h"
#include "lang/compile/play/asked.h"
#include "lang/compile/play/dirty.h"
#include "lang/compile/play/taking.h"
#include "lang/compile/play/triggers.h"
#include "lang/compile/play/turns.h"
#include "lang/compile/statements.h"

typedef struct {
    uintptr_t subject;
    uintptr_t what, variant; /* As wide as a pointer, so that the key has no padding. */
} request_key;

static int32_t add_function(compiler *c, request_key key, request wanted) {
    bool added = false;
    int32_t index = c->failed ? NOT_INTERNED : intern(&c->requested, &key, sizeof key, &added);
    c->failed |= index == NOT_INTERNED;
    if (added && APPEND(c, &c->requests, wanted)) {
        APPEND(c, &c->code->functions, (function){0});
    }
    return index;
}

int32_t function_of(compiler *c, request wanted) {
    if (wanted.what == FUNCTION_OUTCOME && ((const model_rule *)wanted.subject)->result.tag != TYPE_ROLL) {
        wanted.what = FUNCTION_RULE;
    }
    uintptr_t what = 2 * (uintptr_t)wanted.what + wanted.by_kind;
    return add_function(c, (request_key){(uintptr_t)wanted.subject, what, wanted.variant}, wanted);
}

int32_t function_for(compiler *c, function_sort what, const void *subject) {
    return function_of(c, (request){.what = what, .subject = subject});
}

/* Nothing asks for a closure again, and it is compiled where it stands. */
int32_t closure_function(compiler *c) {
    return add_function(c, (request_key){.subject = c->requests.count, .what = UINTPTR_MAX}, (request){0});
}

/* How each sort of function is compiled. One member says what its subject is, and `own` how many parameters it has
 * besides those of a rule that is its subject. */
static const struct {
    const char *name; /* For the disassembler. */
    size_t own;
    enum { TAKES_NO_MORE, TAKES_ARGUMENTS, TAKES_PARAMETERS } takes; /* Arguments include `self`. */
    void (*of_rule)(compiler *, const model_rule *);
    void (*of_field)(compiler *, const model_field *);
    void (*of_kind)(compiler *, const model_kind *);
    void (*of_type)(compiler *, const model_type *);
    void (*of_nothing)(compiler *);
} sorts[] = {
    [FUNCTION_RULE] = {"rule", 0, TAKES_ARGUMENTS, .of_rule = compile_rule},
    [FUNCTION_OUTCOME] = {"outcome", 0, TAKES_ARGUMENTS, .of_rule = compile_rule},
    [FUNCTION_ALLOWED] = {"allowed", 0, TAKES_ARGUMENTS, .of_rule = compile_allowed},
    [FUNCTION_CHECKLIST] = {"checklist", 0, TAKES_ARGUMENTS, .of_rule = compile_checklist},
    [FUNCTION_RAISE] = {"raise", 1, TAKES_PARAMETERS, .of_rule = compile_raise},
    [FUNCTION_ROLL] = {"roll", 1, TAKES_PARAMETERS, .of_rule = compile_roll},
    [FUNCTION_TAKE] = {"take", 1, TAKES_PARAMETERS, .of_rule = compile_take},
    [FUNCTION_TAKING] = {"taking", 1, TAKES_PARAMETERS, .of_rule = compile_taking},
    [FUNCTION_TAKE_DUE] = {"take due", 1, .of_rule = compile_take_due},
    [FUNCTION_ACT] = {"act", 2, .of_rule = compile_act},
    [FUNCTION_REPORT] = {"report", 2, .of_type = compile_report},
    [FUNCTION_SET] = {"set", 2, .of_field = compile_setter},
    [FUNCTION_RESET_FIELD] = {"reset", 1, .of_field = compile_field_reset},
    [FUNCTION_CREATE] = {"create", .of_kind = compile_create},
    [FUNCTION_RESET] = {"reset fields", 1, .of_kind = compile_reset},
    [FUNCTION_MARK_DIRTY] = {"mark dirty", 1, .of_nothing = compile_mark_dirty},
    [FUNCTION_MARK_ALL_DIRTY] = {"mark all dirty", .of_nothing = compile_mark_all_dirty},
    [FUNCTION_NAME] = {"name", 1, .of_nothing = compile_name},
    [FUNCTION_BEGIN] = {"begin", .of_nothing = compile_begin},
    [FUNCTION_POLL_UNIT] = {"poll unit", 2, .of_nothing = compile_poll_unit},
    [FUNCTION_POLL] = {"poll", 1, .of_nothing = compile_poll},
    [FUNCTION_SETTLE] = {"settle", .of_nothing = compile_settle},
    [FUNCTION_AFTER_EDIT] = {"after edit", .of_nothing = compile_after_edit},
    [FUNCTION_TAKE_URGENT] = {"take urgent", .of_nothing = compile_take_urgent},
    [FUNCTION_RESOLVE] = {"resolve", .of_nothing = compile_resolve},
    [FUNCTION_REMOVE_LEAVING] = {"remove", .of_nothing = compile_remove_leaving},
    [FUNCTION_FINISH] = {"finish", .of_nothing = compile_finish},
    [FUNCTION_END_TURN] = {"end turn", .of_nothing = compile_end_turn},
    [FUNCTION_END_BATTLE] = {"end battle", .of_nothing = compile_end_battle},
};

static void compile_request(compiler *c, int32_t index) {
    request wanted = c->compiling = c->requests.items[index];
    const model_rule *rule = sorts[wanted.what].of_rule ? wanted.subject : NULL;
    size_t parameters = sorts[wanted.what].own;
    if (rule && sorts[wanted.what].takes != TAKES_NO_MORE) {
        parameters += rule->parameter_count + (sorts[wanted.what].takes == TAKES_ARGUMENTS && rule->owner);
    }
    bool runs_body = wanted.what == FUNCTION_RULE || wanted.what == FUNCTION_OUTCOME || wanted.what == FUNCTION_ALLOWED;
    function_state outside = open_function(c, runs_body ? rule : NULL, parameters);
    c->now.as_outcome = wanted.what == FUNCTION_OUTCOME;
    c->labels.count = 0;
    const model_field *field = wanted.what == FUNCTION_RESET_FIELD ? wanted.subject : NULL;
    c->where = rule ? rule->where : field ? field->where : (span){0};
    if (wanted.by_kind) {
        compile_dispatch(c, wanted);
    } else if (rule) {
        sorts[wanted.what].of_rule(c, rule);
    } else if (sorts[wanted.what].of_field) {
        sorts[wanted.what].of_field(c, wanted.subject);
    } else if (sorts[wanted.what].of_kind) {
        sorts[wanted.what].of_kind(c, wanted.subject);
    } else if (sorts[wanted.what].of_type) {
        sorts[wanted.what].of_type(c, wanted.subject);
    } else {
        sorts[wanted.what].of_nothing(c);
    }
    close_function(c, index, wanted.by_kind ? "by kind" : sorts[wanted.what].name, outside);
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
        int32_t call = left_out ? NO_FUNCTION : function_for(c, FUNCTION_OUTCOME, rule);
        c->code->entries.rules[i] = (rule_entries){call, NO_FUNCTION, NO_FUNCTION, NO_FUNCTION};
    }
}

static void ask_for_checks_and_events(compiler *c) {
    for (size_t i = 0; i < c->rules->rules.count; i++) {
        const model_rule *rule = c->rules->rules.items[i];
        rule_entries *entries = &c->code->entries.rules[i];
        if (rule->tag == RULE_EVENT) {
            entries->raise = function_for(c, FUNCTION_RAISE, rule);
        } else if (rule_gives_answer(rule)) {
            bool plain = is_only_rolled(c, rule);
            entries->roll = function_for(c, FUNCTION_ROLL, rule);
            entries->take = plain ? entries->roll : function_for(c, FUNCTION_TAKE, rule);
        }
    }
}

static void ask_for_fields(compiler *c) {
    for (size_t i = 0; i < c->rules->fields.count; i++) {
        const model_field *field = c->rules->fields.items[i];
        field_entries *entries = &c->code->entries.fields[i];
        if (field->role == FIELD_DERIVED) {
            entries->get = version_for(c, (request){.what = FUNCTION_RULE, .subject = field->rule}, field->owner);
        }
        if (field->role != FIELD_SUBORDINATES) {
            entries->set = function_for(c, FUNCTION_SET, field->first);
        }
        if (field->initial.rule) {
            entries->reset = function_for(c, FUNCTION_RESET_FIELD, field);
        }
    }
}

static void ask_for_play(compiler *c) {
    entry_points *entries = &c->code->entries;
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        entries->create[i] = function_for(c, FUNCTION_CREATE, c->rules->kinds.items[i]);
    }
    entries->start = function_for(c, FUNCTION_CREATE, NULL);
    entries->settle = function_for(c, FUNCTION_SETTLE, NULL);
    entries->after_edit = function_for(c, FUNCTION_AFTER_EDIT, NULL);
    entries->mark_all_dirty = function_for(c, FUNCTION_MARK_ALL_DIRTY, NULL);
    entries->resolve = function_for(c, FUNCTION_RESOLVE, NULL);
    entries->end_turn = function_for(c, FUNCTION_END_TURN, NULL);
    entries->finish = c->passing.turn_over == NO_SLOT ? NO_FUNCTION : function_for(c, FUNCTION_FINISH, NULL);
    entries->end_battle = function_for(c, FUNCTION_END_BATTLE, NULL);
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
    LIST_FREE(&c.names);
    LIST_FREE(&c.labels);
    LIST_FREE(&c.operands);
    LIST_FREE(&c.arms);
    LIST_FREE(&c.locals);
    return *out ? STATUS_DONE : STATUS_NO_MEMORY;
}

void program_free(program *code) {
    if (code) {
        LIST_FREE(&code->functions);
        LIST_FREE(&code->constants);
        LIST_FREE(&code->lists);
        LIST_FREE(&code->types);
        LIST_FREE(&code->ranges);
        LIST_FREE(&code->lookups);
        LIST_FREE(&code->throws);
        LIST_FREE(&code->choices);
        LIST_FREE(&code->failures);
        LIST_FREE(&code->notes);
        LIST_FREE(&code->fixed_dice);
        LIST_FREE(&code->layout.game);
        LIST_FREE(&code->layout.unit);
        arena_free(&code->memory);
        free(code);
    }
}
