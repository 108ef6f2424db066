/* Every command, in the order in which help lists them, and those that only look at the game. */
#include "interp/game/commands/commands.h"

static status show_due(play *move) {
    move->shows = SHOW_DUE;
    return expect_end(move);
}

static status show_status(play *move) {
    muster_step next;
    PASS(recall_step(move, move->done + 1, false, &next));
    move->can_redo = next.command;
    move->shows = SHOW_STATUS;
    PASS(peek_word(&move->line) ? read_units(move) : STATUS_DONE);
    return expect_end(move);
}

static status show_roster(play *move) {
    move->shows = SHOW_ROSTER;
    if (peek_word(&move->line)) {
        problem_error(move->found, NOWHERE, "\"export\" shows the roster, and takes nothing after it");
        problem_advice(move->found,
                       "to put it in a file, leave the prompt and type: muster play GAME export > army.csv");
        return STATUS_FAULT;
    }
    return STATUS_DONE;
}

static void offer_commands(suggestion *guess) {
    for (const game_command *each = game_commands; each->name; each++) {
        suggest_offer(guess, each->name);
    }
}

static const model_rule *any_version(const model *rules, const char *name) {
    const model_family *family = model_find_family(rules, name);
    for (size_t i = 0; family && i < family->members.count; i++) {
        const model_rule *rule = family->members.items[i];
        if ((rule->tag == RULE_EVENT && !rule->is_private) || rule_gives_answer(rule)) {
            return rule;
        }
    }
    return NULL;
}

static status show_help(play *move) {
    const model *rules = move->now->book->rules;
    move->shows = SHOW_HELP;
    if (names_unit(move) && peek_word(&move->line)->quoted) {
        return read_units(move);
    }
    const command_word *topic = next_word(&move->line);
    move->topic = find_command(topic);
    move->rule = topic && !move->topic ? any_version(rules, topic->text) : NULL;
    move->kind = topic && !move->topic && !move->rule ? model_find_kind(rules, topic->text) : NULL;
    if (!topic || move->topic || move->rule || move->kind) {
        return STATUS_DONE;
    }
    word match;
    size_t count;
    move->line.next--;
    PASS(split_at_comma(move, ""));
    PASS(units_starting(move->now, peek_word(&move->line)->text, &match, 1, &count));
    if (count) {
        return read_units(move);
    }
    topic = peek_word(&move->line);
    suggestion guess = nearest_unit(move->now, topic->text);
    offer_commands(&guess);
    for (size_t i = 0; i < rules->families.count; i++) {
        if (any_version(rules, rules->families.items[i]->name)) {
            suggest_offer(&guess, rules->families.items[i]->name);
        }
    }
    problem_error(move->found, NOWHERE, "there is no command, event, check, unit or kind of unit called \"%s\"",
                  topic->text);
    problem_advice(move->found, "help %s", guess.best ? guess.best : "alone, which lists them");
    return STATUS_FAULT;
}

const game_command game_commands[] = {
    {"add", "add KIND NAME [FIELD=VALUE...]", "a new unit; parent=NAME places it in the army", "KNI", add_unit},
    {"set", "set [UNIT] FIELD=VALUE...", "change fields: night, lost=2, lost+=1", "UI", set_fields},
    {"due", "due", "the checks that are waiting, and why", "", show_due},
    {"odds", "odds UNIT CHECK", "its chances as things stand; or an event's", "UCI", show_odds},
    {"take", "take UNIT CHECK", "take one check, whether or not it is due", "UCI", take_check},
    {"resolve", "resolve", "take every check that is due", "", resolve_checks},
    {"end", "end turn, end battle", "resolve what is due, and move on", "=turn battle", end_period},
    {"status", "status [UNIT]", "the battle board, or all about one unit", "U", show_status},
    {"log", "log [N]", "what has happened, or the last N commands", "", show_log},
    {"report", "report [BATTLE]", "the story of the campaign, or of one battle", "", show_report},
    {"export", "export", "the roster, as CSV", "", show_roster},
    {"drop", "drop UNIT CHECK", "overrule a check that is due", "UC", drop_check},
    {"remove", "remove UNIT", "take a unit out of the game", "U", remove_unit},
    {"rules", "rules RULES", "between battles, adopt amended rules", "", adopt_rules},
    {"undo", "undo [N]", "take back the last command, or N of them", "=all", undo_steps},
    {"redo", "redo [N]", "put back what was undone", "=all", redo_steps},
    {"dice", "dice ask, dice auto", "throw your own dice, or let Muster", "=ask auto", choose_dice},
    {"help", "help [NAME]", "more about an event, a check, a unit or a kind", "E", show_help},
    {0},
};

const game_command *find_command(const command_word *typed) {
    for (const game_command *each = game_commands; each->name; each++) {
        if (word_is(typed, each->name) || (each->run == show_help && word_is(typed, "?"))) {
            return each;
        }
    }
    return NULL;
}

/* The first word is nothing that can start a command. */
static status refuse_start(play *move, const char *typed) {
    const model *rules = move->now->book->rules;
    const model_rule *rule = any_version(rules, typed);
    if (rule) {
        bool event = rule->tag == RULE_EVENT;
        problem_error(move->found, NOWHERE, "\"%s\" is %s", rule->name,
                      event ? "an event, so the unit that it happens to goes first" : "a check, not a command");
        problem_advice(move->found, "%s%s%s", event ? "" : "take ", rule->owner ? "UNIT " : "", rule->name);
        return STATUS_FAULT;
    }
    suggestion guess = nearest_unit(move->now, typed);
    offer_commands(&guess);
    for (size_t i = 0; i < rules->families.count; i++) {
        if (rule_called(rules, NULL, rules->families.items[i]->name, true)) {
            suggest_offer(&guess, rules->families.items[i]->name);
        }
    }
    buffer advice = {0};
    put_typed(&advice, guess.best ? guess.best : "help");
    problem_error(move->found, NOWHERE, "there is no command, unit or event called \"%s\"", typed);
    problem_advice(move->found, "%s%s", buffer_text(&advice), guess.best ? "" : ", which lists what you can say");
    buffer_free(&advice);
    return STATUS_FAULT;
}

status run_command(play *move) {
    PASS(split_at_comma(move, ""));
    const command_word *first = peek_word(&move->line);
    const game_command *named = find_command(first);
    bool is_event = rule_called(move->now->book->rules, NULL, first->text, true);
    /* Rules and rosters that are older than the command may have their own use for the word. */
    if (named && !(named->run == show_report && (is_event || (move->line.words.count > 1 && names_unit(move))))) {
        next_word(&move->line);
        return named->run(move);
    }
    word match;
    size_t count;
    PASS(units_starting(move->now, first->text, &match, 1, &count));
    return count || is_event || names_all(move) ? raise_event(move) : refuse_start(move, first->text);
}
