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
    FUNCTION_RULE,    /* From here, the subject is a rule. */
    FUNCTION_OUTCOME, /* The same as FUNCTION_RULE, but a roll is given as its total or its face. */
    FUNCTION_ALLOWED, /* The answers that a choice allows. */
    FUNCTION_CHECKLIST,
    FUNCTION_RAISE,
    FUNCTION_ROLL,
    FUNCTION_TAKE,
    FUNCTION_TAKING, /* Leaves what falls due `now` to its caller, and gives whether anything did. */
    FUNCTION_TAKE_DUE,
    FUNCTION_ACT,
    FUNCTION_REPORT, /* The type of an outcome. */
    FUNCTION_SET,    /* A field. */
    FUNCTION_RESET_FIELD,
    FUNCTION_CREATE,     /* A kind, or NULL for the game. */
    FUNCTION_RESET,      /* The same, and its variant is a field_reset. */
    FUNCTION_MARK_DIRTY, /* From here, there is no subject. The variant of this one is a set of watchers. */
    FUNCTION_MARK_ALL_DIRTY,
    FUNCTION_NAME,
    FUNCTION_BEGIN,
    FUNCTION_POLL_UNIT,
    FUNCTION_POLL,
    FUNCTION_SETTLE,
    FUNCTION_AFTER_EDIT,
    FUNCTION_TAKE_URGENT,
    FUNCTION_RESOLVE,
    FUNCTION_REMOVE_LEAVING,
    FUNCTION_FINISH,
    FUNCTION_END_TURN,
    FUNCTION_END_BATTLE
} function_sort;

typedef struct {
    function_sort what;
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
    int32_t dirty;                      /* A unit's. The rest are the game's. */
    int32_t game_dirty, everyone_dirty; /* As a unit's mark, for the game's own conditions and for all units'. */
    int32_t only_rolling;               /* No further check is taken. */
    int32_t watching;                   /* A `when` is being polled, so `asked` fields are not asked for. */
    int32_t acting, any_leaving,
        leaving; /* An event or a check is running; it has removed a unit; and a unit's own mark. */
    int32_t turn_is_ending;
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

/* The function that is being written. A closure has one of its own, and shares its rule's locals. */
typedef struct {
    const model_rule *rule;
    size_t first_name;
    size_t base; /* Its first instruction in `pending`. */
    int32_t parameter_count, top, most;
    int32_t self;
    int32_t answer_note;
    bool as_outcome, reachable;
} function_state;

typedef struct {
    model *rules;
    program *code;
    arena scratch;
    bool failed;

    interner constants, requested;
    interner ordered;       /* See order.c. */
    LIST(request) requests; /* One for each function. */

    request compiling;
    function_state now;
    span where;
    LIST(instruction) pending;
    LIST(span) places;
    LIST(named_register) names;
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

#define APPEND(c, list, ...) succeeded(c, LIST_PUSH(list, __VA_ARGS__))

int32_t function_of(compiler *c, request wanted);
int32_t function_for(compiler *c, function_sort what, const void *subject);
int32_t closure_function(compiler *c);

#endif
