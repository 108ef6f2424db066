/* What the files that implement games, rolls and conversations share. */
#ifndef MUSTER_API_GAME_H
#define MUSTER_API_GAME_H

#include "interp/api/api.h"
#include "interp/game/game.h"
#include "interp/report/roll/explanation.h"

struct muster_game {
    game state;
    record_list given_out; /* By muster_game_save. */
};

/* Takes `made`, which may be NULL. Unless it gives MUSTER_OK, it has freed it and *out is NULL. */
muster_status api_hand_over_game(muster_game *made, status ended, const muster_problems *found, muster_game **out);

status api_take_records(const muster_saved *saved, record_store *out);
const char *api_name_of(const muster_saved *saved);

/* ---- game_conversation.c ---- */

struct muster_conversation {
    dialogue talk;
    explanation so_far;
    bool shown;      /* Those steps have been written as text. */
    bool wants_json; /* The command itself asked for that. */
};

dialogue *api_resume(muster_conversation *conversation); /* Forgets its prompt. NULL gives NULL. */

static inline bool api_is_asking(const muster_conversation *conversation, status ended) {
    return ended == STATUS_CANCELLED && conversation && conversation->talk.latest.told.kind;
}

/* Keeps the steps so far of a run that has stopped to ask. Gives MUSTER_ASKING, unless memory runs out. */
muster_status api_pause(muster_conversation *conversation, const machine *vm, const trace *record,
                        const model_rule *asked);
void api_skip_what_was_shown(const muster_conversation *conversation, explanation *told); /* Accepts NULL. */

/* ---- game_start.c ---- */

typedef struct starting_position starting_position;

/* Close *out however this ends. What `start` points to must outlive it. */
status api_start_open(const muster_start *start, problems *found, starting_position **out);
run_status api_start_position(void *user, machine *vm, const given_input *given, size_t count); /* A position_maker */
void api_start_close(starting_position *start);                                                 /* Accepts NULL. */

/* A whole game, from a question's `start` and its inputs. *out starts zeroed, and is for game_clear however this ends.
 */
status api_start_game(const program *code, const muster_question *question, problems *found, game *out);

#endif
