/* The commands that read the journal: undo, redo and log. Nothing is played again: records are put back as they were.
 */
#include "interp/game/commands/commands.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMED = 5, MOST_DIGITS = 15, DECIMAL = 10 };

status recall_step(play *move, uint64_t number, bool with_changes, muster_step *out) {
    const game *played = move->played;
    if (!played->host.recall) {
        *out = journal_at(&played->steps, number);
        return STATUS_DONE;
    }
    *out = (muster_step){0};
    move->host_failed = !played->host.recall(played->host.user, number, with_changes, out);
    out->dice = out->dice ? out->dice : "";
    out->said = out->said ? out->said : "";
    return move->host_failed ? STATUS_FAULT : STATUS_DONE;
}

uint64_t unknown_steps(const game *played) {
    return played->host.recall ? 0 : played->steps.earlier;
}

static status refuse_journal(play *move, uint64_t number) {
    problem_error(move->found, NOWHERE, "the game \"%s\" is damaged, and has been left as it was",
                  buffer_text(&move->played->name));
    problem_detail(move->found, "Step %" PRIu64 " of its journal is missing, or does not fit the rest.", number);
    return STATUS_FAULT;
}

/* `all` gives UINT64_MAX. */
static status read_count(play *move, uint64_t *out) {
    const command_word *typed = next_word(&move->line);
    if (typed) {
        size_t digits = strspn(typed->text, "0123456789");
        *out = word_is(typed, "all")                         ? UINT64_MAX
               : typed->text[digits] || digits > MOST_DIGITS ? 0
                                                             : strtoull(typed->text, NULL, DECIMAL);
    }
    return *out ? expect_end(move) : refuse_usage(move, "how many commands? Give a number from 1, or \"all\"");
}

static status apply(play *move, const muster_step *step, bool forwards, record_store *records) {
    for (size_t i = 0; i < step->change_count; i++) {
        const muster_record *change = &step->changes[i];
        if (!same_text(records_get(records, change->name), forwards ? change->before : change->text)) {
            return refuse_journal(move, move->done + forwards);
        }
        PASS(allocated(records_put(records, change->name, forwards ? change->text : change->before)));
    }
    return STATUS_DONE;
}

static status refuse_count(play *move, bool forwards, uint64_t wanted, uint64_t possible) {
    const char *verb = forwards ? "redo" : "undo";
    if (possible) {
        problem_error(move->found, NOWHERE, "there %s only %" PRIu64 " to %s, not %" PRIu64,
                      possible == 1 ? "is" : "are", possible, verb, wanted);
        problem_advice(move->found, "%s all", verb);
    } else {
        problem_error(move->found, NOWHERE, "there is nothing to %s", verb);
    }
    return STATUS_FAULT;
}

static status walk(play *move, bool forwards, uint64_t wanted, record_store *records) {
    uint64_t taken = 0;
    for (; taken < wanted && (forwards || move->done > unknown_steps(move->played)); taken++) {
        muster_step step;
        PASS(recall_step(move, move->done + forwards, true, &step));
        if (!step.command && forwards) {
            break;
        }
        PASS(step.command ? apply(move, &step, forwards, records) : refuse_journal(move, move->done));
        move->done = forwards ? move->done + 1 : move->done - 1;
        if (taken < MOST_NAMED) {
            buffer_format(&move->remark, "%s: %s\n", forwards ? "Redone" : "Undone", step.command);
        }
        if (forwards && wanted == 1) {
            buffer_put(&move->remark, step.said);
        }
    }
    if (taken > MOST_NAMED) {
        buffer_format(&move->remark, "And %" PRIu64 " more.\n", taken - MOST_NAMED);
    }
    return taken == wanted || (taken && wanted == UINT64_MAX) ? STATUS_DONE
                                                              : refuse_count(move, forwards, wanted, taken);
}

static status travel(play *move, bool forwards) {
    uint64_t wanted = 1;
    record_store records = {0};
    PASS(read_count(move, &wanted));
    status result = allocated(records_copy(&move->now->records, &records));
    result = result == STATUS_DONE ? walk(move, forwards, wanted, &records) : result;
    if (result != STATUS_DONE) {
        records_free(&records);
        return result;
    }
    move->shows = SHOW_ACTION;
    move->changes_game = true;
    rulebook *known = same_rules(&move->now->records, &records) ? move->now->book : NULL;
    return position_open(&records, known, buffer_text(&move->played->name), move->found, &move->next);
}

status undo_steps(play *move) {
    return travel(move, false);
}

status redo_steps(play *move) {
    return travel(move, true);
}

status show_log(play *move) {
    uint64_t wanted = UINT64_MAX;
    uint64_t known = move->done - unknown_steps(move->played);
    PASS(read_count(move, &wanted));
    move->shows = SHOW_LOG;
    for (uint64_t number = move->done - (wanted < known ? wanted : known) + 1; number <= move->done; number++) {
        muster_step step;
        PASS(recall_step(move, number, false, &step));
        if (!step.command) {
            return refuse_journal(move, number);
        }
        step.command = arena_string(&move->memory, step.command);
        step.dice = arena_string(&move->memory, step.dice);
        step.said = arena_string(&move->memory, step.said);
        step.answers = arena_string(&move->memory, step.answers ? step.answers : "");
        PASS(allocated(!move->memory.failed && ARENA_PUSH(&move->memory, &move->steps, step)));
    }
    return STATUS_DONE;
}
