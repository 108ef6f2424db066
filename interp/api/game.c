/* Playing a game. game_host.c joins it to whoever saves it. */
#include "interp/api/game.h"

#include "interp/report/game/play.h"

enum { JOURNAL_WIDTH = 72 };

muster_status api_hand_over_game(muster_game *made, status ended, const muster_problems *found, muster_game **out) {
    muster_status result = api_status(ended, found);
    *out = result == MUSTER_OK ? made : NULL;
    if (*out) {
        muster_game_set_host(made, &(muster_host){0});
    } else {
        muster_game_free(made);
    }
    return result;
}

muster_status muster_game_new(const muster_ruleset *rules, const muster_setup *setup, muster_problems *found,
                              muster_game **out) {
    muster_game *made = calloc(1, sizeof *made);
    problems own = {0};
    status ended = made ? game_start(&made->table, rules->code, setup, &own) : STATUS_NO_MEMORY;
    problems_move(&found->list, &own);
    return api_hand_over_game(made, ended, found, out);
}

void muster_game_free(muster_game *played) {
    if (played) {
        game_clear(&played->table);
        LIST_FREE(&played->given_out);
        free(played);
    }
}

static bool add_to_buffer(void *text, const char *bytes, size_t length) {
    buffer_add(text, bytes, length);
    return !((buffer *)text)->failed;
}

static status write_for_journal(const play *move, const explanation *told, buffer *said) {
    report plain = {.width = JOURNAL_WIDTH, .write = add_to_buffer, .user = said};
    if (move->journalled) {
        report_action(move, told, &plain);
    }
    report_finish(&plain);
    return allocated(!said->failed && !plain.text.failed);
}

static status open_report(const play *move, const muster_output *output, report *out) {
    muster_output chosen = *output;
    chosen.form = move->line.wants_json ? MUSTER_JSON : move->line.wants_csv ? MUSTER_CSV : output->form;
    if (api_report_open(&chosen, play_forms(move), out)) {
        return STATUS_DONE;
    }
    problem_error(move->found, NOWHERE, "that command can answer only in text or JSON");
    problem_advice(move->found, "export, for the roster as CSV");
    return STATUS_FAULT;
}

void api_tell_so_far(game *table) {
    muster_game *played = (muster_game *)table;
    const play *move = played->playing;
    const trace_entry *entries = move->record.entries.items;
    size_t latest = played->told;
    for (size_t i = latest; i < move->record.entries.count; i++) {
        latest = entries[i].tag == TRACE_NOTE && entries[i].noted->tag == NOTE_TAKING ? i : latest;
    }
    explanation told = {0};
    report out;
    if (played->output && !move->line.wants_json && api_report_open(played->output, FORM_BIT(MUSTER_TEXT), &out) &&
        explain(move->now->vm, &move->record, played->told, latest, NULL, &told)) {
        report_steps(&told, &out);
        buffer_put(&out.text, told.steps.count ? "\n" : "");
        played->told = api_report_close(&out) == MUSTER_OK ? latest : played->told;
    }
    arena_free(&told.memory);
}

static status explain_from(const play *move, size_t from, explanation *out) {
    arena_free(&out->memory);
    *out = (explanation){0};
    return allocated(move->shows != SHOW_ACTION ||
                     explain(move->now->vm, &move->record, from, move->record.entries.count, NULL, out));
}

/* The journal gets the whole story, and `told` what the player has yet to hear. */
static status carry_out(const muster_game *played, play *move, explanation *told, report *out) {
    buffer said = {0};
    PASS(played->output ? open_report(move, played->output, out) : STATUS_DONE);
    PASS(explain_from(move, 0, told));
    status ended = write_for_journal(move, told, &said);
    ended = ended == STATUS_DONE && played->told ? explain_from(move, played->told, told) : ended;
    ended = ended == STATUS_DONE ? play_keep(move, buffer_text(&said)) : ended;
    buffer_free(&said);
    return ended;
}

muster_status muster_game_play(muster_game *played, const char *command, const muster_output *output,
                               muster_problems *found) {
    play move;
    explanation told = {0};
    report out = {0};
    problems own = {0};
    played->playing = &move;
    played->output = output;
    played->told = 0;
    status ended = carry_out_line(&move, &played->table, command, &own);
    ended = ended == STATUS_DONE ? carry_out(played, &move, &told, &out) : ended;
    muster_status written = MUSTER_OK;
    if (ended == STATUS_DONE && output) {
        report_play(&move, &told, &out);
        written = api_report_close(&out);
    }
    /* Once a command stands, MUSTER_NO_MEMORY would wrongly say that nothing has changed. */
    written = written != MUSTER_OK && move.kept ? MUSTER_WRITE_FAILED : written;
    ended = ended != STATUS_DONE && move.memory.failed ? STATUS_NO_MEMORY : ended;
    bool host_failed = move.host_failed;
    arena_free(&told.memory);
    play_finish(&move);
    played->playing = NULL;
    problems_move(&found->list, &own);
    return host_failed ? MUSTER_WRITE_FAILED : ended == STATUS_DONE ? written : api_status(ended, found);
}

void muster_game_complete(const muster_game *played, const char *before, void (*offer)(void *user, const char *text),
                          void *user) {
    complete_command(&played->table, before, offer, user);
}

void muster_game_clock(const muster_game *played, int64_t *battle, int64_t *turn) {
    const position *now = played->table.now;
    *battle = stored_value(now, 0, now->book->rules->battle);
    *turn = stored_value(now, 0, now->book->rules->turn);
}
