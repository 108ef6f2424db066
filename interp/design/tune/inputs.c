/* Keeps the nearest answers, and finds them among the cases of a sweep. */
#include "interp/design/tune/tune.h"

#include <string.h>

static bool is_nearer(const tuning *a, const tuning *b) {
    const double rounding_error = 1e-14;
    return a->on_target != b->on_target ? a->on_target : a->distance < b->distance * (1 - rounding_error);
}

tuning *tune_offer(tuned *out, const tuning *measured) {
    size_t place = out->nearest_count;
    while (place && is_nearer(measured, &out->nearest[place - 1])) {
        place--;
    }
    if (place == MOST_SUGGESTIONS) {
        return NULL;
    }
    out->nearest_count += out->nearest_count < MOST_SUGGESTIONS;
    memmove(&out->nearest[place + 1], &out->nearest[place], (out->nearest_count - place - 1) * sizeof *measured);
    out->nearest[place] = *measured;
    return &out->nearest[place];
}

const char *tune_inputs_text(tuned *out, const case_table *table, size_t index, bool swept) {
    buffer text = {0};
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        if (axis->swept == swept && !(out->each.name && !strcmp(axis->name, out->each.name))) {
            buffer_format(&text, "%s%s=%s", text.length ? " " : "", axis->name, input_in_case(axis, index).name);
        }
    }
    if (!swept && table->given) {
        buffer_format(&text, "%sgiven %s", text.length ? ", " : "", table->given);
    }
    return buffer_keep(&text, &out->memory);
}

static void keep_inputs(tuned *out, const case_table *table, size_t index, tuning *kept) {
    kept->inputs = tune_inputs_text(out, table, index, true);
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        if (axis->swept) {
            setting one = {arena_string(&out->memory, axis->name),
                           arena_string(&out->memory, input_in_case(axis, index).name)};
            (void)ARENA_PUSH(&out->memory, &kept->settings, one);
        }
    }
}

status tune_inputs(sweep *cases, const solving *how, tuned *out) {
    problems *found = cases->vm->found;
    bool any_swept = false;
    for (size_t i = 0; i < cases->inputs.count; i++) {
        any_swept |= cases->inputs.items[i].swept;
    }
    if (!any_swept) {
        problem_error(found, (span){0}, "there is nothing to search");
        problem_advice(found, "move a chart's rows, with --chart %s; or give an input several values, as in name=1..6",
                       cases->rule->table ? cases->rule->name : "NAME");
        return STATUS_FAULT;
    }
    case_table *table;
    status ended = solve_whole(cases, *how, &table);
    if (ended == STATUS_DONE) {
        out->circumstances = tune_inputs_text(out, table, 0, false);
        ended = tune_check_texts(cases, table, out);
    }
    for (size_t i = 0; ended == STATUS_DONE && i < table->cases.count; i++) {
        tuning measured;
        tuning *kept = tune_measure(out, table, i, &measured) ? tune_offer(out, &measured) : NULL;
        if (kept) {
            keep_inputs(out, table, i, kept);
        }
    }
    cases_free(table);
    ended = ended == STATUS_DONE && !out->tried ? tune_refuse_mean(out, found) : ended;
    return out->memory.failed ? STATUS_NO_MEMORY : ended;
}

void tuned_free(tuned *found) {
    for (tuned *next; found; found = next) {
        next = found->next;
        arena_free(&found->memory);
        free(found);
    }
}
