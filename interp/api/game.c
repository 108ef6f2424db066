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
    status ended = made ? game_start(&made->state, rules->code, setup, NULL, &own) : STATUS_NO_MEMORY;
    problems_move(&found->list, &own);
    return api_hand_over_game(made, ended, found, out);
}

void muster_game_free(muster_game *played) {
    if (played) {
        game_clear(&played->state);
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
    chosen.form = move->line.form ? move->line.form : output->form;
    if (api_report_open(&chosen, play_forms(move), out)) {
        return STATUS_DONE;
    }
    problem_error(move->found, NOWHERE, "that command can answer only in text%s",
                  move->shows == SHOW_REPORT                ? ", JSON, Markdown or HTML"
                  : play_forms(move) & FORM_BIT(MUSTER_CSV) ? ", JSON or CSV"
                                                            : " or JSON");
    problem_advice(move->found, "%s",
                   chosen.form == MUSTER_CSV ? "export, for the roster as CSV"
                                             : "report, for the story as Markdown or a page");
    return STATUS_FAULT;
}

static status explain_and_keep(play *move, explanation *told) {
    buffer said = {0};
    PASS(allocated(move->shows != SHOW_ACTION || explain(move->now->vm, &move->record, NULL, told)));
    status ended = write_for_journal(move, told, &said);
    ended = ended == STATUS_DONE ? play_keep(move, buffer_text(&said)) : ended;
    buffer_free(&said);
    return ended;
}

muster_status muster_game_converse(muster_game *played, const char *command, muster_conversation *conversation,
                                   const muster_output *output, muster_problems *found) {
    play move;
    explanation told = {0};
    report out = {0};
    problems own = {0};
    status ended = carry_out_line(&move, &played->state, command, api_resume(conversation), &own);
    ended = ended == STATUS_DONE && output ? open_report(&move, output, &out) : ended;
    ended = ended == STATUS_DONE ? explain_and_keep(&move, &told) : ended;
    muster_status result = MUSTER_OK;
    if (api_is_asking(conversation, ended)) {
        conversation->wants_json = move.line.form == MUSTER_JSON;
        result = api_pause(conversation, move.now->vm, &move.record, NULL);
    } else if (ended == STATUS_DONE && output) {
        api_skip_what_was_shown(conversation, &told);
        report_play(&move, &told, &out);
        result = api_report_close(&out);
    }
    problems_move(&found->list, &own);
    result = result == MUSTER_OK && found->list.memory.failed ? MUSTER_NO_MEMORY : result;
    /* Once a command stands, MUSTER_NO_MEMORY would wrongly say that nothing has changed. */
    result = move.host_failed || (result != MUSTER_OK && move.kept) ? MUSTER_WRITE_FAILED : result;
    ended = ended != STATUS_DONE && move.memory.failed ? STATUS_NO_MEMORY : ended;
    arena_free(&told.memory);
    play_finish(&move);
    return result != MUSTER_OK || ended == STATUS_DONE ? result : api_status(ended, found);
}

/* The host's `ask` gets the prompt's text, after the steps so far have gone to the command's output. */
static muster_status ask_host(const muster_host *host, muster_conversation *conversation, const muster_output *output) {
    report out;
    if (host->attended && output && !conversation->wants_json && api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        report_steps(&conversation->so_far, &out);
        conversation->shown = api_report_close(&out) == MUSTER_OK;
    }
    muster_prompt asked = muster_conversation_prompt(conversation);
    const char *answer = host->ask(host->user, asked.text, asked.complaint);
    return answer ? muster_conversation_answer(conversation, answer) : MUSTER_CANCELLED;
}

muster_status muster_game_play(muster_game *played, const char *command, const muster_output *output,
                               muster_problems *found) {
    const muster_host *host = &played->state.host;
    muster_conversation *conversation =
        host->ask ? muster_conversation_new(host->attended ? MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS : 0) : NULL;
    if (!conversation) {
        return host->ask ? MUSTER_NO_MEMORY : muster_game_converse(played, command, NULL, output, found);
    }
    muster_status result;
    do {
        result = muster_game_converse(played, command, conversation, output, found);
    } while (result == MUSTER_ASKING && (result = ask_host(host, conversation, output)) == MUSTER_OK);
    muster_conversation_free(conversation);
    return result;
}

void muster_game_complete(const muster_game *played, const char *before, void (*offer)(void *user, const char *text),
                          void *user) {
    complete_command(&played->state, before, offer, user);
}

void muster_game_clock(const muster_game *played, int64_t *battle, int64_t *turn) {
    const position *now = played->state.now;
    *battle = stored_value(now, 0, now->book->rules->battle);
    *turn = stored_value(now, 0, now->book->rules->turn);
}
