/* Records and steps, on their way between a game and whoever saves it. */
#include "interp/api/bundled.h"
#include "interp/api/game.h"

void muster_game_set_host(muster_game *played, const muster_host *host) {
    played->state.host = *host;
    played->state.host.keep = host->recall ? host->keep : NULL;
    played->state.host.recall = host->keep ? host->recall : NULL;
    played->state.bundled = bundled_files;
}

muster_status muster_game_save(muster_game *played, muster_saved *out) {
    const record_store *records = &played->state.now->records;
    *out = (muster_saved){0};
    played->given_out.count = 0;
    for (size_t i = 0; i < records->texts.count; i++) {
        muster_record next = {intern_key(&records->names, (int32_t)i), records->texts.items[i], NULL};
        if (next.text && !LIST_PUSH(&played->given_out, next)) {
            return MUSTER_NO_MEMORY;
        }
    }
    *out = (muster_saved){
        .records = played->given_out.items, .record_count = played->given_out.count, .done = played->state.done};
    return MUSTER_OK;
}

status api_take_records(const muster_saved *saved, record_store *out) {
    for (size_t i = 0; i < saved->record_count; i++) {
        if (!records_put(out, saved->records[i].name, saved->records[i].text)) {
            records_free(out);
            return STATUS_NO_MEMORY;
        }
    }
    return STATUS_DONE;
}

const char *api_name_of(const muster_saved *saved) {
    return saved->name ? saved->name : "that was saved";
}

static status restore(muster_game *played, const muster_saved *saved, problems *found) {
    record_store records = {0};
    PASS(api_take_records(saved, &records));
    return game_restore(&played->state, &records, saved->done, api_name_of(saved), found);
}

muster_status muster_game_restore(muster_game *played, const muster_saved *saved, muster_problems *found) {
    return api_status(restore(played, saved, &found->list), found);
}

muster_status muster_game_open(const muster_saved *saved, muster_problems *found, muster_game **out) {
    muster_game *made = calloc(1, sizeof *made);
    return api_hand_over_game(made, made ? restore(made, saved, &found->list) : STATUS_NO_MEMORY, found, out);
}

muster_status muster_game_check_rules(const muster_game *played, muster_problems *found) {
    return api_status(rulebook_vet(played->state.now->book, &found->list), found);
}
