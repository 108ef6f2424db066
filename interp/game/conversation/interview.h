/* Asking the player for throws, choices and facts, by stop and replay. A run takes the answers that have been given so
 * far, in order. When it needs one more it words a prompt and is cancelled; the caller rolls it back, gets the answer,
 * and runs it again from the start. So nothing ever waits, and Muster's own dice fall the same each time. */
#ifndef MUSTER_GAME_INTERVIEW_H
#define MUSTER_GAME_INTERVIEW_H

#include "interp/game/conversation/input_view.h"
#include "interp/muster.h"

/* It holds its own texts, so it outlives the machine. */
typedef struct {
    arena memory;
    muster_prompt told;   /* What a program is told. The rest is for JSON. */
    const char *title;    /* The question alone, without how to answer it. */
    const char *label;    /* Of the rule, or NULL. */
    const char *check;    /* The name of the check that is being taken, or NULL. */
    offered_list allowed; /* As `told` has them, with their labels. */
    LIST(input_view) facts;

    const char *dice; /* Of a throw: "2d6". */
    word count;
    word sides; /* Of a die that is numbered from 1, or else 0. */
    bool takes_total;
} prompt;

typedef struct {
    unsigned asks; /* MUSTER_ASK_... */
    arena memory;
    LIST(const char *) answers;
    prompt latest;
} dialogue;

/* One run. A zeroed one asks nothing. */
typedef struct {
    machine *vm;
    dialogue *talk;
    size_t used;      /* Of its answers. */
    interner settled; /* The cells of the facts that are not to be asked. */
    bool changed_a_fact;
    const model_rule *event; /* That the command raises, or NULL. Its `arguments` have the unit first. */
    const word *arguments;
    buffer answers; /* For the journal. Each line is "fact" or "choice", a unit, a name and a value, between tabs. */
} interview;

/* Gives the machine its hooks, until interview_stop. Its `record` must be set. `talk` may be NULL. */
void interview_begin(interview *asking, machine *vm, dialogue *talk, bool player_throws);
void interview_stop(interview *asking);

/* Stops, and adds the run's choices to `answers`. STATUS_CANCELLED with a prompt in `latest` is a question. */
status interview_finish(interview *asking, status ran);
void interview_free(interview *asking);

status settle_fact(interview *asking, word unit, const model_field *field); /* The player has spoken for it. */
bool is_settled(const interview *asking, asked_fact fact);

/* ---- checklist.c ---- */

typedef LIST(asked_fact) fact_list;

/* Collects the facts that a rehearsal reads and that are still to be asked, each once. */
typedef struct {
    arena *memory;
    machine *vm;
    const interview *asking; /* NULL to count none as settled. */
    fact_list *facts;
    interner cells;
} fact_watch;

run_status note_fact(void *user, word unit, const model_field *field); /* An ask_hook, whose user is a fact_watch. */

/* The `asked` fields that can matter when `unit` takes `check` as things stand. STATUS_FAULT, with no problem added, if
 * that cannot be worked out. What is settled is left as it is, unless `asking` is NULL. */
status list_checklist(arena *memory, machine *vm, const interview *asking, const model_rule *check, word unit,
                      fact_list *out);

/* ---- grouping.c ---- */

/* Lists `read`, and then what the rules are likely to read soon after; or nothing, if `read` is settled. *whose is the
 * unit that is acting, or 0. */
status foresee_facts(arena *memory, const interview *asking, asked_fact read, word *whose, fact_list *out);

static inline size_t cell_of_fact(const machine *vm, asked_fact fact) {
    int32_t place = vm->code->entries.fields[fact.field->index].slot;
    return fact.unit ? world_cell(&vm->state, fact.unit, place) : (size_t)place;
}

/* ---- What the hooks share ---- */

/* NULL if there is none. With a complaint, the last answer was wrong, and is forgotten with any that follow it. */
const char *next_answer(interview *asking, const char *complaint);

/* Starts a prompt, and its title in `title`: `Red Troop, on a result of "Runs": ` */
prompt *open_prompt(interview *asking, muster_prompt_kind kind, word unit, const model_rule *rule, buffer *title);
void close_prompt(prompt *made, buffer *text, const char *complaint); /* Takes the text. Set `title` first. */
void put_alternatives(const prompt *made, buffer *out);               /* "stand or evade" */

const trace_entry *latest_note(const trace *record, note_tag tag); /* About the check that is being taken, or NULL. */
const trace_entry *open_call(const trace *record,
                             const trace_entry *inner); /* The call around it, or with NULL the innermost. */
void journal_answer(interview *asking, const char *sort, word unit, const char *name, const char *value);

run_status ask_for_fact(void *user, word unit, const model_field *field); /* facts.c */
run_status ask_checklist(void *user, const model_rule *check, const asked_fact *facts, size_t count);

#endif
