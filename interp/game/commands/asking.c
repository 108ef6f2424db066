/* Asking the player: for a throw of their own dice, and for what must be measured on the table. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "lang/base/delimited.h"

#include <string.h>

static const char ASK_SETTING[] = "dice\task\n";

static bool player_throws(const game *played) {
    return played->host.attended ? same_text(records_get(&played->now->records, SETTINGS_RECORD), ASK_SETTING)
                                 : played->script_throws;
}

/* The setting is saved but is no step of the journal, so that undo never changes whose dice are thrown. */
static status save_setting(play *move, bool asks) {
    record_store records = {0};
    if (!records_copy(&move->now->records, &records) ||
        !records_put(&records, SETTINGS_RECORD, asks ? ASK_SETTING : NULL)) {
        records_free(&records);
        return STATUS_NO_MEMORY;
    }
    move->changes_game = true;
    return position_open(&records, move->now->book, buffer_text(&move->played->name), move->found, &move->next);
}

status choose_dice(play *move) {
    game *played = move->played;
    const command_word *choice = next_word(&move->line);
    bool asks = choice ? word_is(choice, "ask") : player_throws(played);
    if (choice && !asks && !word_is(choice, "auto")) {
        return refuse_usage(move, "dice go at the end of the command that throws them, as in: resolve dice 3,5");
    }
    if (asks && !played->host.ask) {
        return refuse_usage(
            move, "this program has no way to ask for dice; end a command with them, as in: resolve dice 3,5");
    }
    PASS(expect_end(move));
    move->shows = SHOW_REMARK;
    buffer_put(&move->remark,
               asks ? "You throw the dice, and are asked for each throw.\nEnter alone lets Muster make that one.\n"
                    : "Muster throws the dice, unless a command ends with yours: dice 3,5\n");
    buffer_put(&move->remark,
               asks && !played->host.attended ? "Away from a terminal, that lasts only for this run.\n" : "");
    if (asks == player_throws(played) || !played->host.attended) {
        played->script_throws = asks;
        return STATUS_DONE;
    }
    return save_setting(move, asks);
}

/* The latest note about the check that is being taken. */
static const trace_entry *latest_note(const trace *story, note_tag tag) {
    for (size_t i = story->entries.count; i > 0; i--) {
        const trace_entry *entry = &story->entries.items[i - 1];
        if (entry->tag == TRACE_NOTE && (entry->noted->tag == tag || entry->noted->tag == NOTE_TAKING)) {
            return entry->noted->tag == tag ? entry : NULL;
        }
    }
    return NULL;
}

/* The whole command is reported when it ends, so a question says how far it has got. */
static bool put_outcome(const play *move, const char *before, buffer *out) {
    const trace_entry *outcome = latest_note(&move->record, NOTE_BECOME);
    outcome = outcome ? outcome : latest_note(&move->record, NOTE_OUTCOME);
    bool known = outcome && outcome->noted->type.tag == TYPE_SCALE;
    if (known) {
        buffer_format(out, "%s\"%s\"", before, outcome->noted->type.scale->values.items[outcome->b].label);
    }
    return known;
}

static const char *put_question(play *move, buffer *question, const char *complaint) {
    const muster_host *host = &move->played->host;
    if (host->attended) {
        move->played->before_asking(move->played);
    }
    move->memory.failed |= question->failed;
    return question->failed ? NULL : host->ask(host->user, buffer_text(question), complaint);
}

static const char *ask_for_throw(void *user, const dice_request *request) {
    play *move = user;
    buffer question = {0};
    buffer_put(&question, request->unit ? request->unit : "");
    bool follows_result = put_outcome(move, request->unit ? ", on a result of " : "On a result of ", &question);
    buffer_format(&question, "%sthrow %s", question.length ? ": " : "Please ", request->dice);
    const model_rule *part = request->rule && request->rule->family ? request->rule : NULL;
    const model_rule *purpose = follows_result ? part : request->check ? request->check : request->rule;
    if (purpose) {
        buffer_format(&question, " for %s", purpose->label);
    }
    if (part && part != purpose) {
        buffer_format(&question, " (%s)", part->label);
    }
    bool several = request->dice[0] != 'd';
    buffer_put(&question, !several               ? "."
                          : request->takes_total ? ". Give the total, or each die."
                                                 : ". Give each die.");
    const char *answer = put_question(move, &question, request->complaint);
    buffer_free(&question);
    return answer;
}

status note_answered(play *move, word unit, const model_field *field, bool *is_new) {
    size_t cell = cell_of(move->now, unit, entries_of(move->now, field)->slot);
    return allocated(intern(&move->answered, &cell, sizeof cell, is_new) != NOT_INTERNED);
}

static bool read_yes_or_no(const char *answer, word *value) {
    const char *end = answer + strlen(answer);
    delimited_trim(&answer, &end);
    size_t length = (size_t)(end - answer);
    bool yes = typed_same(answer, length, "yes") || typed_same(answer, length, "y");
    bool no = typed_same(answer, length, "no") || typed_same(answer, length, "n");
    *value = length ? yes : *value;
    return yes || no || !length;
}

static run_status ask_for_flag(void *user, word unit, const model_field *asked) {
    play *move = user;
    position *now = move->now;
    bool is_new = false;
    if (note_answered(move, unit, asked, &is_new) != STATUS_DONE) {
        return RUN_NO_MEMORY;
    }
    if (!is_new) {
        return RUN_DONE;
    }
    const model_field *own = model_find_field(now->book->rules, kind_of(now, unit), asked->name);
    const model_field *field = own ? own : asked;
    word arguments[] = {unit, stored_value(now, unit, field)};
    buffer question = {0};
    buffer_put(&question, unit ? unit_name(now->vm, unit) : "The table");
    put_outcome(move, ", on a result of ", &question);
    buffer_format(&question, ": %s? (yes or no; Enter for %s)", field->label, arguments[1] ? "yes" : "no");
    const char *answer = put_question(move, &question, NULL);
    while (answer && !read_yes_or_no(answer, &arguments[1])) {
        answer = put_question(move, &question, "the answer is yes or no");
    }
    buffer_free(&question);
    if (!answer) {
        return RUN_CANCELLED;
    }
    word nothing;
    now->vm->record = NULL;
    run_status result = machine_call(now->vm, entries_of(now, field)->set, arguments, &nothing);
    now->vm->record = &move->record;
    return result;
}

status attach_player(play *move) {
    const game *played = move->played;
    machine *vm = move->now->vm;
    bool asks = played->host.ask && player_throws(played);
    vm->dice.ask = asks ? ask_for_throw : NULL;
    vm->ask = played->host.ask && played->host.attended ? ask_for_flag : NULL;
    vm->dice.user = vm->ask_user = move;
    return move->line.dice ? dice_fix(&vm->dice, move->line.dice, asks ? DICE_THEN_ANY : DICE_EXACTLY, move->found)
                           : STATUS_DONE;
}

void explain_wrong_dice(play *move) {
    const problems *found = move->found;
    const problem *latest = found->found.count ? &found->found.items[found->found.count - 1] : NULL;
    const trace_entry *taking = latest_note(&move->record, NOTE_TAKING);
    if (move->line.dice && taking && latest && latest->advice && !latest->detail && !latest->file) {
        problem_detail(move->found, "%s was taking %s. After \"dice ask\", you are asked for each throw as it comes.",
                       taking->a ? unit_name(move->now->vm, taking->a) : "The game", taking->noted->rule->label);
    }
}
