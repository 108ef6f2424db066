#ifndef MUSTER_API_GAME_H
#define MUSTER_API_GAME_H

#include "interp/api/api.h"
#include "interp/game/game.h"

struct muster_game {
    game table;
    const play *playing;         /* The command that is under way, */
    const muster_output *output; /* where it writes, */
    size_t told;                 /* and how much of its trace has been told already. */
    record_list given_out;       /* By muster_game_save. */
};

/* Tells the checks that the command has finished, for a player who is about to be asked about the next. */
void api_tell_so_far(game *table);

/* Takes `made`, which may be NULL. Unless it gives MUSTER_OK, it has freed it and *out is NULL. */
muster_status api_hand_over_game(muster_game *made, status ended, const muster_problems *found, muster_game **out);

#endif
