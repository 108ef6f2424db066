/* Starting and playing a game. It lives in a game file in memory, whose bytes go to the page after each change. */
#include "interp/web/bridge/bridge.h"

#include <stdlib.h>
#include <string.h>

static void complain(void *user, const char *message, const char *advice) {
    (void)user;
    take_problem(true, NULL, 0, 0, 0, message, NULL, advice);
}

static const game_file_owner OWNER = {.complain = complain};

static muster_status hand_over(game_file *file) {
    size_t length;
    const void *bytes = game_file_bytes(file, &length);
    if (bytes) {
        take_game(bytes, length);
    }
    return bytes ? MUSTER_OK : MUSTER_NO_MEMORY;
}

muster_status start_game(page *self) {
    muster_source roster = file_from(json_object_get(self->request, "roster"));
    muster_setup setup = {.seed = whole_in(self->request, "seed"),
                          .roster = roster.text,
                          .roster_length = roster.length,
                          .roster_name = roster.name};
    if (!read_inputs_of(self, self->request, &setup.input_count)) {
        return MUSTER_NO_MEMORY;
    }
    setup.inputs = self->inputs;
    muster_game *game;
    muster_saved saved;
    muster_status ended = muster_game_new(self->rules[RULES], &setup, self->problems, &game);
    ended = ended == MUSTER_OK ? muster_game_save(game, &saved) : ended;
    game_file *file = ended == MUSTER_OK ? game_file_new("the new game", &saved, &OWNER) : NULL;
    ended = file ? hand_over(file) : ended == MUSTER_OK ? MUSTER_FAULT : ended;
    game_file_close(file);
    muster_game_free(game);
    return ended;
}

/* A rehearsal is a command whose step is refused, so that it changes nothing. */
static bool keep_step(void *user, const muster_step *step) {
    page *self = user;
    self->rehearsed = flag_in(self->request, "rehearsal");
    self->changed = !self->rehearsed && game_file_keep(self->file, step);
    return self->changed;
}

static bool recall_step(void *user, uint64_t number, bool with_changes, muster_step *out) {
    return game_file_recall(((page *)user)->file, number, with_changes, out);
}

muster_status open_game(page *self) {
    muster_source given = file_from(json_object_get(self->request, "file"));
    muster_saved saved;
    muster_game_free(self->game);
    game_file_close(self->file);
    free(self->game_name);
    self->game = NULL;
    self->game_name = strdup(given.name ? given.name : "");
    self->file = self->game_name ? game_file_from_bytes(self->game_name, given.text, given.length,
                                                        flag_in(self->request, "thorough"), &OWNER)
                                 : NULL;
    if (!self->file || !game_file_load(self->file, &saved)) {
        return MUSTER_FAULT;
    }
    muster_status ended = muster_game_open(&saved, self->problems, &self->game);
    if (ended == MUSTER_OK) {
        muster_host host = {.keep = keep_step, .recall = recall_step, .load = load_file, .user = self};
        muster_game_set_host(self->game, &host);
    }
    return ended;
}

muster_status play_game(page *self) {
    const char *command = text_in(self->request, "command");
    if (self->game && flag_in(self->request, "checkRules")) {
        return muster_game_check_rules(self->game, self->problems);
    }
    if (!self->game || !command) {
        return MUSTER_FAULT;
    }
    if (!read_conversation_of(self, self->request)) {
        return MUSTER_NO_MEMORY;
    }
    muster_output output = output_in(form_called(text_in(self->request, "form")));
    self->rehearsed = self->changed = false;
    muster_status ended = muster_game_converse(self->game, command, self->conversation, &output, self->problems);
    muster_status handed = self->changed ? hand_over(self->file) : MUSTER_OK;
    return self->rehearsed ? MUSTER_OK : handed == MUSTER_OK ? write_any_prompt(self, ended) : handed;
}
