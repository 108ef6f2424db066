/* A conversation: the answers so far, the latest prompt, and how much of the working the player has seen. */
#include "interp/api/game.h"

#include "interp/report/roll/prompt.h"

#include <string.h>

muster_conversation *muster_conversation_new(unsigned asks) {
    muster_conversation *made = calloc(1, sizeof *made);
    if (made) {
        made->talk.asks = asks;
    }
    return made;
}

void muster_conversation_free(muster_conversation *conversation) {
    if (conversation) {
        arena_free(&conversation->talk.latest.memory);
        arena_free(&conversation->talk.memory);
        arena_free(&conversation->so_far.memory);
        free(conversation);
    }
}

muster_status muster_conversation_answer(muster_conversation *conversation, const char *answer) {
    dialogue *talk = &conversation->talk;
    const char *copy = arena_string(&talk->memory, answer);
    return copy && ARENA_PUSH(&talk->memory, &talk->answers, copy) ? MUSTER_OK : MUSTER_NO_MEMORY;
}

muster_prompt muster_conversation_prompt(const muster_conversation *conversation) {
    return conversation->talk.latest.told;
}

muster_status muster_conversation_write(muster_conversation *conversation, const muster_output *output) {
    muster_output chosen = *output;
    report out;
    chosen.form = conversation->wants_json ? MUSTER_JSON : output->form;
    if (!conversation->talk.latest.told.kind ||
        !api_report_open(&chosen, FORM_BIT(MUSTER_TEXT) | FORM_BIT(MUSTER_JSON), &out)) {
        return MUSTER_FAULT;
    }
    report_prompt(&conversation->talk.latest, &conversation->so_far, &out);
    conversation->shown |= out.form == MUSTER_TEXT;
    return api_report_close(&out);
}

dialogue *api_resume(muster_conversation *conversation) {
    if (!conversation) {
        return NULL;
    }
    arena_free(&conversation->talk.latest.memory);
    conversation->talk.latest = (prompt){0};
    return &conversation->talk;
}

static bool same_step(const explained_step *a, const explained_step *b) {
    return a->kind == b->kind && a->depth == b->depth && !strcmp(a->amount, b->amount) && !strcmp(a->label, b->label);
}

void api_skip_what_was_shown(const muster_conversation *conversation, explanation *told) {
    const explanation *earlier = conversation ? &conversation->so_far : NULL;
    size_t most = !earlier ? 0 : conversation->shown ? earlier->steps.count : earlier->shown;
    for (told->shown = 0; told->shown < most && told->shown < told->steps.count &&
                          same_step(&earlier->steps.items[told->shown], &told->steps.items[told->shown]);) {
        told->shown++;
    }
}

muster_status api_pause(muster_conversation *conversation, const machine *vm, const trace *record,
                        const model_rule *asked) {
    explanation told = {0};
    if (!explain(vm, record, asked, &told)) {
        arena_free(&told.memory);
        return MUSTER_NO_MEMORY;
    }
    api_skip_what_was_shown(conversation, &told);
    arena_free(&conversation->so_far.memory);
    conversation->so_far = told;
    conversation->shown = false;
    return MUSTER_ASKING;
}
