#include "interp/game/saved/journal.h"

#include <string.h>

static size_t size_of(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *move_text(char **room, const char *text) {
    size_t size = size_of(text);
    *room += size;
    return text ? memcpy(*room - size, text, size) : NULL;
}

/* The step, its changes and all their texts make one block. */
static muster_step *copy_step(const muster_step *step) {
    size_t size = sizeof *step + size_of(step->command) + size_of(step->dice) + size_of(step->said) +
                  size_of(step->answers) + size_of(step->ledger);
    for (size_t i = 0; i < step->change_count; i++) {
        const muster_record *change = &step->changes[i];
        size += sizeof *change + size_of(change->name) + size_of(change->text) + size_of(change->before);
    }
    muster_step *copy = malloc(size);
    if (!copy) {
        return NULL;
    }
    muster_record *changes = (muster_record *)(copy + 1);
    char *room = (char *)(changes + step->change_count);
    *copy = *step;
    copy->command = move_text(&room, step->command);
    copy->dice = move_text(&room, step->dice);
    copy->said = move_text(&room, step->said);
    copy->answers = move_text(&room, step->answers);
    copy->ledger = move_text(&room, step->ledger);
    copy->changes = changes;
    for (size_t i = 0; i < step->change_count; i++) {
        changes[i].name = move_text(&room, step->changes[i].name);
        changes[i].text = move_text(&room, step->changes[i].text);
        changes[i].before = move_text(&room, step->changes[i].before);
    }
    return copy;
}

static void keep_first(journal *steps, size_t count) {
    while (steps->steps.count > count) {
        free(steps->steps.items[--steps->steps.count]);
    }
}

bool journal_add(journal *steps, const muster_step *step) {
    muster_step *copy = LIST_RESERVE(&steps->steps, steps->steps.count + 1) ? copy_step(step) : NULL;
    if (copy) {
        keep_first(steps, (size_t)(step->number - steps->earlier - 1));
        steps->steps.items[steps->steps.count++] = copy;
    }
    return copy;
}

muster_step journal_at(const journal *steps, uint64_t number) {
    bool known = number > steps->earlier && number - steps->earlier <= steps->steps.count;
    return known ? *steps->steps.items[number - steps->earlier - 1] : (muster_step){0};
}

void journal_free(journal *steps) {
    keep_first(steps, 0);
    LIST_FREE(&steps->steps);
}
