/* Records and steps, on their way between a game and whoever saves it. */
#include "interp/api/bundled.h"
#include "interp/api/game.h"

static bool keep_step(void *user, const journal_step *step) {
    muster_game *played = user;
    played->given_out.count = 0;
    for (size_t i = 0; i < step->change_count; i++) {
        const record *change = &step->changes[i];
        if (!LIST_PUSH(&played->given_out, (muster_record){change->name, change->text, change->before})) {
            return false;
        }
    }
    muster_step given = {step->number, step->command,           step->dice,         step->said, step->battle,
                         step->turn,   played->given_out.items, step->change_count, NULL,       NULL};
    return played->host.keep(played->host.user, &given);
}

static bool recall_step(void *user, uint64_t number, bool with_changes, journal_step *out) {
    muster_game *played = user;
    muster_step step = {0};
    bool recalled = played->host.recall(played->host.user, number, with_changes, &step);
    played->taken_in.count = 0;
    for (size_t i = 0; recalled && with_changes && i < step.change_count; i++) {
        const muster_record *change = &step.changes[i];
        recalled = LIST_PUSH(&played->taken_in, (record){change->name, change->text, change->before});
    }
    *out = (journal_step){number,      step.command, step.dice ? step.dice : "", step.said ? step.said : "",
                          step.battle, step.turn,    played->taken_in.items,     played->taken_in.count};
    return recalled;
}

static const char *ask_host(void *user, const char *question, const char *complaint) {
    const muster_host *host = &((muster_game *)user)->host;
    if (host->attended) {
        api_tell_so_far(user);
    }
    return host->ask(host->user, question, complaint);
}

static loaded_file load_through_host(void *user, const char *path) {
    const muster_host *host = &((muster_game *)user)->host;
    muster_file file = host->load(host->user, path);
    return (loaded_file){file.text, file.length, file.failure};
}

void muster_game_set_host(muster_game *played, const muster_host *host) {
    bool keeps_journal = host->keep && host->recall;
    played->host = *host;
    played->table.host = (game_host){
        .keep = keeps_journal ? keep_step : NULL,
        .recall = keeps_journal ? recall_step : NULL,
        .ask = host->ask ? ask_host : NULL,
        .attended = host->attended,
        .load = host->load ? load_through_host : NULL,
        .user = played,
        .bundled = bundled_files,
    };
}

muster_status muster_game_save(muster_game *played, muster_saved *out) {
    const shelf *records = &played->table.now->records;
    *out = (muster_saved){0};
    played->given_out.count = 0;
    for (size_t i = 0; i < records->texts.count; i++) {
        muster_record next = {intern_key(&records->names, (int32_t)i), records->texts.items[i], NULL};
        if (next.text && !LIST_PUSH(&played->given_out, next)) {
            return MUSTER_NO_MEMORY;
        }
    }
    *out = (muster_saved){
        .records = played->given_out.items, .record_count = played->given_out.count, .done = played->table.done};
    return MUSTER_OK;
}

static status restore(muster_game *played, const muster_saved *saved, problems *found) {
    shelf records = {0};
    for (size_t i = 0; i < saved->record_count; i++) {
        if (!shelf_put(&records, saved->records[i].name, saved->records[i].text)) {
            shelf_free(&records);
            return STATUS_NO_MEMORY;
        }
    }
    return game_restore(&played->table, &records, saved->done, saved->name ? saved->name : "that was saved", found);
}

muster_status muster_game_restore(muster_game *played, const muster_saved *saved, muster_problems *found) {
    return api_status(restore(played, saved, &found->list), found);
}

muster_status muster_game_open(const muster_saved *saved, muster_problems *found, muster_game **out) {
    muster_game *made = calloc(1, sizeof *made);
    return api_hand_over_game(made, made ? restore(made, saved, &found->list) : STATUS_NO_MEMORY, found, out);
}
