/* The units that a command is for: one, a list such as `Iowa,Ohio`, `all`, or `all of "A Company"`. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "interp/game/rehearsal.h"

#include <string.h>

bool names_unit(play *move) {
    const command_word *next = peek_word(&move->line);
    word unit = 0;
    move->memory.failed |= next && unit_called(move->now, next->text, &unit) != STATUS_DONE;
    return unit;
}

bool names_all(play *move) {
    return word_is(peek_word(&move->line), "all") && !names_unit(move);
}

bool means_something(const model *rules, const char *typed) {
    bool known = model_find_family(rules, typed) || model_find_field(rules, NULL, typed);
    for (size_t i = 0; !known && i < rules->kinds.count; i++) {
        known = model_find_field(rules, rules->kinds.items[i], typed);
    }
    return known;
}

static status insert_word(play *move, size_t place, const char *text, size_t length, bool quoted) {
    command_line *line = &move->line;
    command_word made = {.text = arena_text(&move->memory, text, length), .quoted = quoted};
    PASS(allocated(made.text && ARENA_PUSH(&move->memory, &line->words, made)));
    memmove(line->words.items + place + 1, line->words.items + place, (line->words.count - 1 - place) * sizeof made);
    line->words.items[place] = made;
    return STATUS_DONE;
}

status split_at_comma(play *move, const char *name_so_far) {
    const command_word *next = peek_word(&move->line);
    const char *text = next && strcmp(next->text, ",") != 0 ? next->text : "";
    const char *comma = text + strcspn(text, next && next->quoted ? "," : ",=");
    for (size_t count = 1; count && *comma == ',';) {
        word match;
        const char *start = arena_format(&move->memory, "%s%s%.*s", name_so_far, *name_so_far ? " " : "",
                                         (int)(comma + 1 - text), text);
        PASS(start ? units_starting(move->now, start, &match, 1, &count) : STATUS_NO_MEMORY);
        comma += count ? 1 + strcspn(comma + 1, ",") : 0;
    }
    if (!next || *comma != ',') {
        return STATUS_DONE;
    }
    size_t place = move->line.next;
    bool quoted = next->quoted;
    const char *rest = comma + 1 + strspn(comma + 1, " ");
    PASS(*rest ? insert_word(move, place + 1, rest, strlen(rest), quoted) : STATUS_DONE);
    move->line.words.items[place].text = ",";
    move->line.words.items[place].quoted = false;
    return comma > text ? insert_word(move, place, text, (size_t)(comma - text), quoted) : STATUS_DONE;
}

/* Quotes can be left off a name with spaces, wherever the next word can only be more of it. */
static status name_goes_on(play *move, const char *name, const char **longer) {
    const command_word *next = peek_word(&move->line);
    *longer = NULL;
    if (!next || next->quoted || strchr(next->text, '=')) {
        return STATUS_DONE;
    }
    const char *joined = arena_format(&move->memory, "%s %s", name, next->text);
    word whole;
    word whole_before;
    size_t count;
    PASS(allocated(joined));
    PASS(unit_called(move->now, joined, &whole));
    PASS(unit_called(move->now, name, &whole_before));
    if ((whole && !whole_before) || !means_something(move->now->book->rules, next->text)) {
        PASS(units_starting(move->now, joined, &whole, 1, &count));
        *longer = count ? joined : NULL;
    }
    return STATUS_DONE;
}

status read_name(play *move, const char *name, bool quoted, bool in_list, word *out) {
    for (const char *longer = name; longer && !quoted;) {
        PASS(in_list ? split_at_comma(move, name) : STATUS_DONE);
        PASS(name_goes_on(move, name, &longer));
        name = longer ? longer : name;
        move->line.next += longer != NULL;
    }
    return find_unit(move->now, name, move->found, out);
}

static status read_list(play *move, unit_list *out) {
    for (bool more = true; more;) {
        word unit = 0;
        PASS(split_at_comma(move, ""));
        const command_word *first = next_word(&move->line);
        PASS(first ? read_name(move, first->text, first->quoted, true, &unit) : refuse_usage(move, "which unit?"));
        for (size_t i = 0; i < out->count; i++) {
            if (out->items[i] == unit) {
                problem_error(move->found, NOWHERE, "%s is named twice", unit_name(move->now->vm, unit));
                return STATUS_FAULT;
            }
        }
        PASS(allocated(ARENA_PUSH(&move->memory, out, unit)));
        const command_word *next = peek_word(&move->line);
        PASS(next && *next->text == ',' ? split_at_comma(move, "") : STATUS_DONE);
        more = word_is(peek_word(&move->line), ",");
        move->line.next += more;
    }
    return STATUS_DONE;
}

static status read_all(play *move) {
    unit_list tops = {0};
    next_word(&move->line);
    if (word_is(peek_word(&move->line), "of")) {
        next_word(&move->line);
        PASS(read_list(move, &tops));
    }
    for (word unit = 1; unit <= unit_count(move->now); unit++) {
        bool covered = !tops.count && !is_removed(move->now, unit);
        for (size_t i = 0; !covered && i < tops.count; i++) {
            covered = unit == tops.items[i] || unit_is_under(move->now->vm, unit, tops.items[i]);
        }
        PASS(allocated(!covered || ARENA_PUSH(&move->memory, &move->units, unit)));
    }
    if (!move->units.count) {
        problem_error(move->found, NOWHERE, "there are no units yet");
        problem_advice(move->found, "add KIND NAME");
        return STATUS_FAULT;
    }
    return STATUS_DONE;
}

status read_units(play *move) {
    move->is_all = names_all(move);
    PASS(move->is_all ? read_all(move) : read_list(move, &move->units));
    move->unit = move->units.items[0];
    return STATUS_DONE;
}

/* ---- Acting for each ---- */

/* `all` passes over a unit that the rules refuse outright, before any die or question. */
static status act_unless_refused(play *move, unit_action *act, size_t *acted) {
    machine *vm = move->now->vm;
    size_t writes = vm->state.log.count;
    size_t entries = move->record.entries.count;
    size_t faces = move->record.faces.count;
    size_t answers = move->asking.used + vm->choices.used;
    status result = act(move);
    const char *refusal = result == STATUS_FAULT && move->is_all && move->running ? refusal_in(move->found) : NULL;
    *acted += result == STATUS_DONE;
    if (!refusal || move->record.faces.count > faces || move->asking.used + vm->choices.used > answers) {
        return result;
    }
    buffer_format(&move->remark, "Not %s: %s\n", unit_name(vm, move->unit), refusal);
    world_roll_back(&vm->state, writes);
    move->record.entries.count = entries;
    problems_free(move->found);
    return STATUS_DONE;
}

status for_each_unit(play *move, unit_action *act, bool (*applies)(play *move)) {
    size_t start = move->line.next;
    size_t acted = 0;
    word first = 0;
    for (size_t i = 0; i < move->units.count; i++) {
        move->unit = move->units.items[i];
        move->line.next = start;
        move->running = false;
        if (!is_removed(move->now, move->unit) && (!move->is_all || !applies || applies(move))) {
            first = first ? first : move->unit;
            PASS(act_unless_refused(move, act, &acted));
        }
    }
    if (acted) {
        return STATUS_DONE;
    }
    /* It is for none of them. One is tried alone, which gives the reason. */
    move->unit = first ? first : move->units.count ? move->units.items[0] : 0;
    move->line.next = start;
    return act(move);
}
