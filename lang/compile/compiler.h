/* What the parts of the compiler share. When memory runs out `failed` is set, and all of them carry on harmlessly. */
#ifndef MUSTER_COMPILE_COMPILER_H
#define MUSTER_COMPILE_COMPILER_H

#include "lang/base/problems.h"
#include "lang/bytecode/program.h"

/* An operand is a register or a constant. These are the first constants, and two things that are neither. */
enum { ZERO = ~0, ONE = ~1, ANY_REGISTER = INT32_MAX, THE_GAME = INT32_MAX - 1, NO_NOTE = -1 };

typedef int32_t label;

/* The sorts of function. Each is compiled when it is first asked for, once for each subject. */
typedef enum {
    PART_RULE,    /* From here, the subject is a rule. */
    PART_OUTCOME, /* The same as PART_RULE, but a roll is given as its total or its face. */
    PART_ALLOWED, /* The answers that a choice allows. */
    PART_CHECKLIST,
    PART_RAISE,
    PART_ROLL,
    PART_TAKE,
    PART_TAKING, /* Leaves what falls due `now` to its caller, and gives whether anything did. */
    PART_TAKE_DUE,
    PART_ACT,
    PART_REPORT, /* The type of an outcome. */
    PART_SET,    /* A field. */
    PART_RESET_FIELD,
    PART_CREATE, /* A kind, or NULL for the game. */
    PART_RESET,  /* The same, and its variant is a field_reset. */
    PART_STIR,   /* From here, there is no subject. The variant of this one is a set of watchers. */
    PART_STIR_ALL,
    PART_NAME,
    PART_BEGIN,
    PART_LOOK_AT,
    PART_LOOK,
    PART_SETTLE,
    PART_AFTER_EDIT,
    PART_TAKE_URGENT,
    PART_RESOLVE,
    PART_REMOVE_LEAVING,
    PART_FINISH,
    PART_END_TURN,
    PART_END_BATTLE
} part;

typedef struct {
    part what;
    bool by_kind;     /* It only goes on to the version of the subject that the unit has. */
    unsigned variant; /* Of a rule, whether its roll is wanted in order. Some other sorts have their own. */
    const void *subject;
} request;

/* Whose `when` conditions read a field: the unit's own, its parent's, and so on. */
typedef enum {
    WATCHER_SELF,
    WATCHER_PARENT,
    WATCHER_ANCESTORS,
    WATCHER_CHILDREN,
    WATCHER_DESCENDANTS,
    WATCHER_SIBLINGS,
    WATCHER_EVERYONE,
    WATCHER_GAME
} watcher;

typedef struct {
    size_t reason;
    int32_t slot;
} reason_slot;

/* The slots of a check that triggers make due, for units or for the game. */
typedef struct {
    const model_family *family;
    bool of_game;
    int32_t due, urgent;
    LIST(reason_slot) reasons;
} due_check;

typedef struct {
    const due_check *check;
    int32_t reason, once, when;
} trigger_slots;

/* Slots that the order of play keeps for itself. Each is NO_SLOT if these rules have no need of it. */
typedef struct {
    int32_t stirred;                        /* A unit's. The rest are the game's. */
    int32_t game_stirred, everyone_stirred; /* As a unit's mark, for the game's own conditions and for all units'. */
    int32_t only_rolling;                   /* No further check is taken. */
    int32_t watching;                       /* A `when` is being looked at, so `asked` fields are not asked for. */
    int32_t acting, any_leaving,
        leaving;       /* An event or a check is running; it has removed a unit; and a unit's own mark. */
    int32_t turn_over; /* An event has asked to end the turn. */
    int32_t *because;  /* By reason: whether the check is being taken for it. */
} passing_slots;

enum { NO_PLACE = INT32_MAX };

typedef struct {
    int32_t place; /* Its register. */
    size_t reads, outcome_reads;
    bool scoped; /* A loop gives it its register. */
    bool captured, dealt_from, may_be_none;
    bool reduced; /* It is a roll, of which only the total or the face is kept. */
} local_state;

typedef struct {
    bool becomes, has_odds;
    bool asks; /* It can come to read an `asked` field. */
} rule_facts;

/* The function that is being written. A closure has a frame of its own, and shares its rule's locals. */
typedef struct {
    const model_rule *rule;
    size_t base; /* Its first instruction in `pending`. */
    int32_t parameter_count, top, most;
    int32_t self;
    int32_t answer_note;
    bool as_outcome, reachable;
} frame;

typedef struct {
    model *rules;
    program *code;
    arena scratch;
    bool failed;

    interner constants, requested;
    interner ordered;       /* See order.c. */
    LIST(request) requests; /* One for each function. */

    request compiling;
    frame now;
    span where;
    LIST(instruction) pending;
    LIST(span) places;
    LIST(int32_t) labels;
    LIST(int32_t) operands; /* A stack of lists that are being gathered. */
    LIST(lookup_arm) arms;
    LIST(local_state) locals;

    rule_facts *facts; /* By rule index. Rules are compiled before the order of play, which reads these. */
    bool has_odds, has_urgent, has_when, has_removal;
    unsigned *watchers; /* By field index, a bit for each watcher. */
    unsigned parent_watchers, unit_watchers;
    LIST(due_check *) dues;
    due_check **unit_dues, **game_dues; /* By family index. */
    trigger_slots *triggers;
    passing_slots passing;
} compiler;

static inline bool succeeded(compiler *c, bool done) {
    c->failed |= !done;
    return done;
}

/* Add to a list of the program's, and to one on the heap. */
#define KEEP(c, list, ...) succeeded(c, ARENA_PUSH(&(c)->code->memory, list, __VA_ARGS__))
#define STACK(c, list, ...) succeeded(c, LIST_PUSH(list, __VA_ARGS__))

/* ---- compile.c ---- */

int32_t function_of(compiler *c, request wanted);
int32_t function_for(compiler *c, part what, const void *subject);
int32_t closure_function(compiler *c);

/* ---- emit.c ---- */

frame open_function(compiler *c, const model_rule *rule, size_t parameter_count); /* Gives the frame outside it. */
void close_function(compiler *c, int32_t index, const char *name, frame outside);
void emit_step(compiler *c, instruction made);
int32_t new_register(compiler *c);
int32_t constant(compiler *c, word value);
word constant_value(const compiler *c, int32_t operand);
int32_t text_constant(compiler *c, const char *text);
void move(compiler *c, int32_t to, int32_t from);
int32_t copy_of(compiler *c, int32_t from);
int32_t operate(compiler *c, opcode op, int32_t to, int32_t left, int32_t right); /* May give a constant instead. */
int32_t load(compiler *c, int32_t to, int32_t unit, int32_t at);                  /* `unit` may be THE_GAME. */
void store(compiler *c, int32_t unit, int32_t at, int32_t value);
void return_value(compiler *c, int32_t value);
int32_t add_note(compiler *c, note made);
void emit_note(compiler *c, note made, int32_t first, int32_t second);
int32_t add_failure(compiler *c, failure made);
void emit_failure(compiler *c, const char *message);

label new_label(compiler *c);
void place_label(compiler *c, label here);
void jump(compiler *c, label to);
void jump_when(compiler *c, int32_t test, bool truth, label to, label join);
label open_if(compiler *c, int32_t test, bool truth); /* Place the label where the branch ends. */
label open_aside(compiler *c);                        /* The same, for what is done only when someone listens. */
label open_switch(compiler *c, int32_t test, size_t count, label *join); /* Gives the first of `count` labels. */
void open_arm(compiler *c, label first, size_t arm, label join);         /* Ends the one before. */

typedef struct {
    label head, end;
} loop_labels;

loop_labels open_while(compiler *c);
loop_labels open_counted(compiler *c);
void close_loop(compiler *c, loop_labels loop);

void push_operand(compiler *c, int32_t operand);
int32_t pop_list(compiler *c, size_t base); /* The operands pushed since there were `base`. */
int32_t call_pushed(compiler *c, int32_t to, int32_t callee, size_t base);
int32_t call_with(compiler *c, int32_t callee, size_t count, const int32_t *arguments);
void emit_run(compiler *c, part what); /* Calls one that has no subject and no parameters. */

void add_arm(compiler *c, lookup_arm arm);
int32_t emit_lookup(compiler *c, int32_t to, int32_t key, lookup form); /* With the arms added since the last. */

/* ---- expressions.c ---- */

/* Works an expression out, and gives where its value is: `to`, a constant, or a local's own register. */
typedef int32_t evaluator(compiler *c, const model_expr *expr, int32_t to);

int32_t evaluate_expr(compiler *c, const model_expr *expr, int32_t to);
int32_t value_by(compiler *c, evaluator *how, const model_expr *expr); /* In a new register, if it needs one. */
void into_by(compiler *c, evaluator *how, const model_expr *expr, int32_t to);
int32_t value_of(compiler *c, const model_expr *expr);
int32_t evaluate_if(compiler *c, evaluator *how, const model_expr *expr, int32_t to);
int32_t arithmetic(compiler *c, expr_tag tag, model_type type, int32_t to, int32_t left, int32_t right);
int32_t extreme(compiler *c, bool highest, model_type type, int32_t to, int32_t left, int32_t right);
bool has_fractions(model_type type); /* Itself, or among its parts. */
int32_t clamp(compiler *c, int32_t to, int32_t value, word last);
int32_t text_of(compiler *c, int32_t to, int32_t value, model_type type);
bool is_constant(compiler *c, const model_expr *expr, word *out);
void return_expr(compiler *c, const model_expr *expr);

/* ---- conditions.c ---- */

enum { MOST_SIDES = 3 };

size_t sides_of(const model_expr *expr); /* How many operands a comparison works out; 0 if it is not one. */
int32_t compare_sides(compiler *c, const model_expr *expr, int32_t to, const int32_t *sides);
int32_t in_order(compiler *c, opcode op, model_type type, int32_t to, int32_t low, int32_t high); /* LESS or AT_MOST */
int32_t evaluate_condition(compiler *c, const model_expr *expr, int32_t to);
void branch(compiler *c, const model_expr *condition, bool truth, label to, label join);

/* ---- dice.c ---- */

int32_t evaluate_dice(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_outcome(compiler *c, const model_expr *expr, int32_t to); /* A roll becomes its total or face. */
int32_t evaluate_as_roll(compiler *c, const model_expr *expr, int32_t to); /* A pile becomes a roll of its cards. */
int32_t evaluate_pile_change(compiler *c, const model_expr *expr, int32_t to);
int32_t join_rolls(compiler *c, int32_t to, int32_t first, int32_t second, bool in_order);

/* ---- order.c ---- */

void find_ordered_rolls(compiler *c);
bool keeps_order(const compiler *c, const model_expr *roll);

/* ---- choices.c ---- */

void compile_choose(compiler *c, const model_statement *statement);
void compile_allowed(compiler *c, const model_rule *choice);

/* ---- asked.c ---- */

void find_rules_that_ask(compiler *c);
void ask_if_asked(compiler *c, const model_expr *read, int32_t unit);
void set_watching(compiler *c, bool watching);
void emit_checklist(compiler *c, const model_rule *check);
void compile_checklist(compiler *c, const model_rule *rule);

/* ---- deferred.c ---- */

void compile_remove(compiler *c, const model_statement *statement);
int32_t begin_acting(compiler *c); /* Gives what end_acting needs. */
void end_acting(compiler *c, int32_t outer);
void compile_remove_leaving(compiler *c);
void compile_finish(compiler *c);

/* ---- locals.c ---- */

/* Whether it changes the game or a pile, or makes a choice: itself, or for the second, with all that is beneath it. */
bool is_effect(const model_expr *expr);
bool has_effects(const model_expr *expr);

typedef void statement_visitor(void *user, const model_statement *statement);

void statements_walk(const model_block *block, statement_visitor *visit, void *user);
void place_locals(compiler *c);

typedef struct {
    size_t local;
    int32_t place; /* The one that it had outside. */
    bool passed;   /* Otherwise a LET within the closure sets it. */
} captured_local;

/* A closure is a function that is passed the locals that it reads, which are left on the operand stack. */
typedef struct {
    int32_t function;
    frame outside;
    LIST(captured_local) locals;
    size_t passed;
    bool uses_self;
} closure;

void capture(compiler *c, closure *made, const model_expr *expr);
void capture_block(compiler *c, closure *made, const model_block *block);
void open_closure(compiler *c, closure *made, size_t own_parameters);
void close_closure(compiler *c, closure *made, const char *name);
void drop_closure(compiler *c, closure *made);

/* ---- loops.c, summing.c ---- */

typedef struct {
    loop_labels labels;
    label next;
    int32_t counter, step, following; /* It steps by `step`, or else along subordinates. */
} running_loop;

running_loop begin_loop(compiler *c, const model_loop *loop, int32_t going, bool may_change);
running_loop open_every_unit(compiler *c);
running_loop open_subordinates(compiler *c, int32_t unit);
running_loop open_dice(compiler *c, int32_t roll, int32_t each); /* Puts each die in that register, as they fell. */
bool is_over_units(const model_loop *over);
bool loop_has_effects(const model_expr *expr); /* In its filter, or in what it works out for each. */
bool picks_one(expr_tag tag);                  /* first, with_highest or with_lowest */
void find_first(compiler *c, const model_loop *over, int32_t found, int32_t missing, bool may_change);
bool commutes(const model_rule *rule, const model_statement *statement); /* A `for` whose passes may go in any order. */
void end_loop(compiler *c, running_loop loop);
opcode push_fold_source(compiler *c, const model_loop *over);
bool compile_as_sum(compiler *c, const model_statement *statement); /* False, with nothing done, if it is not one. */
int32_t evaluate_over_loop(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_chance_or_mean(compiler *c, const model_expr *expr, int32_t to);

/* ---- kinds.c ---- */

/* What is known of a unit before the rules run. */
typedef struct {
    int32_t unit;
    const model_kind *base;    /* It takes this on, unless it is NULL. */
    const model_rule *version; /* It has this version of a rule, unless it is NULL. */
    bool may_be_game, may_be_removed;
} unit_view;

typedef word kind_answer(const void *about, const model_kind *kind); /* `kind` is NULL for the game. */

int32_t by_kind(compiler *c, unit_view who, kind_answer *answer, const void *about);
bool open_for_kinds(compiler *c, unit_view who, kind_answer *answer, const void *about, label *end); /* False: none */
word answer_takes_on(const void *base, const model_kind *kind);
int32_t version_for(compiler *c, request wanted, const model_kind *kind); /* The version that such a unit has. */
void compile_dispatch(compiler *c, request wanted);

/* ---- calls.c ---- */

int32_t unit_of(compiler *c, const model_expr *expr); /* Fails when it runs, if that is no unit. */
void check_range(compiler *c, int32_t value, model_type type, const char *name);
int32_t evaluate_call(compiler *c, const model_expr *expr, int32_t to, part what);
int32_t emit_rule_call(compiler *c, const model_rule *rule, int32_t unit, int32_t first_argument);
int32_t call_like_rule(compiler *c, part what, const model_rule *rule, int32_t unit, int32_t first_argument);
int32_t pass_on(compiler *c, int32_t callee);
int32_t default_of(compiler *c, const model_default *initial, int32_t unit);

/* ---- layout.c ---- */

int32_t add_slot(compiler *c, bool of_game, slot made);
void lay_out(compiler *c);

/* ---- fields.c ---- */

int32_t evaluate_field(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_new(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_pick(compiler *c, const model_expr *expr, int32_t to);
void assign_place(compiler *c, const model_expr *place, int32_t value, int32_t turns); /* With ZERO, for good. */
bool field_resets(const model_field *field, field_reset when);
bool trigger_resets(const model_trigger *trigger, const model_kind *kind, field_reset when);
void assign_field(compiler *c, const model_statement *statement);
void return_if_given(compiler *c, const model_field *field);
void compile_setter(compiler *c, const model_field *field);
void compile_field_reset(compiler *c, const model_field *field);
void compile_create(compiler *c, const model_kind *kind);
void compile_reset(compiler *c, const model_kind *kind);
void compile_name(compiler *c);
void compile_begin(compiler *c);

/* ---- watchers.c, stirs.c ---- */

void find_watchers(compiler *c);
void stir(compiler *c, unsigned watchers, int32_t unit);
void compile_stir(compiler *c);
void compile_stir_all(compiler *c);

/* ---- statements.c, examples.c, tables.c ---- */

bool is_playing(const compiler *c); /* The rule stands in for a player. */
void compile_block(compiler *c, const model_block *block);
void compile_rule(compiler *c, const model_rule *rule);
void compile_expect(compiler *c, const model_statement *statement);
void compile_with_dice(compiler *c, const model_statement *statement);
void compile_with_choices(compiler *c, const model_statement *statement);
void compile_table(compiler *c, const model_rule *rule);
void compile_modifiers(compiler *c, const model_rule *rule);

/* ---- triggers.c ---- */

void look(compiler *c, int32_t urgent); /* Sets the register `urgent` if a check falls due `now`. */
void take_urgent_if(compiler *c, int32_t urgent);
void note_urgent(compiler *c, int32_t urgent, int32_t more);
void compile_raise(compiler *c, const model_rule *event);
void compile_report(compiler *c, const model_type *type);
void compile_look_at(compiler *c);
void compile_look(compiler *c);
void compile_settle(compiler *c);
void compile_after_edit(compiler *c);

/* ---- taking.c ---- */

typedef struct {
    const model_rule *rule, *subject;
} hook_of;

word answer_hook_applies(const void *hook, const model_kind *kind);
bool is_only_rolled(const compiler *c, const model_rule *check); /* Nothing makes it due or follows from it. */
int32_t set_aside(compiler *c, int32_t game_slot);               /* Clears a slot, and gives what it held. */
void put_back(compiler *c, int32_t game_slot, int32_t held);
void compile_roll(compiler *c, const model_rule *check);
void compile_take(compiler *c, const model_rule *check);
void compile_taking(compiler *c, const model_rule *check);
void compile_take_due(compiler *c, const model_rule *check);
void compile_act(compiler *c, const model_rule *check);

/* ---- turns.c ---- */

void compile_take_urgent(compiler *c);
void compile_resolve(compiler *c);
void compile_end_turn(compiler *c);
void compile_end_battle(compiler *c);

/* ---- effects.c ---- */

bool find_effects(program *code); /* Also makes tail calls, and finds the slots that are `only_kept`. */

/* The next instruction in order, passing over what only a listener needs unless there is one. */
static inline int32_t next_run(const function *body, int32_t at, bool listening) {
    return !listening && body->code[at].op == OP_JUMP_IF_QUIET ? body->code[at].b : at + 1;
}

static inline bool runs_a_function(const instruction *step) {
    return instruction_form_of(step->op)->operands[1] == OPERAND_FUNCTION;
}

/* ---- reads.c ---- */

/* In the spare operand of a LOAD: the value only goes back into the same slot. */
enum { ONLY_TO_COUNT = 1 };

bool find_only_kept(program *code, arena *memory);

#endif
