/* Whose dice are thrown, and where a command's dice and choices come from. */
#include "interp/game/commands/commands.h"

static const char ASK_SETTING[] = "dice\task\n";

bool player_throws(const game *played) {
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
    if (asks && !move->asking.talk) {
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

status attach_player(play *move, dialogue *talk) {
    machine *vm = move->now->vm;
    const command_line *line = &move->line;
    interview_begin(&move->asking, vm, talk, player_throws(move->played));
    PASS(line->choices ? choices_fix(&vm->choices, line->choices, move->found) : STATUS_DONE);
    return line->dice ? dice_fix(&vm->dice, line->dice, vm->dice.ask ? DICE_THEN_ANY : DICE_EXACTLY, move->found)
                      : STATUS_DONE;
}

void explain_wrong_dice(play *move) {
    const problems *found = move->found;
    const problem *latest = problem_latest(found);
    const trace_entry *taking = latest_note(&move->record, NOTE_TAKING);
    if (move->line.dice && taking && latest && latest->advice && !latest->detail && !latest->file) {
        problem_detail(move->found, "%s was taking %s. After \"dice ask\", you are asked for each throw as it comes.",
                       taking->a ? unit_name(move->now->vm, taking->a) : "The game", taking->noted->rule->label);
    }
}
