/* What could come next in a command, for the Tab key. */
#include "interp/game/commands/commands.h"

#include "interp/game/typed.h"

#include <string.h>

typedef struct {
    play move; /* Reads the words so far. Nothing is run. */
    const model *rules;
    const model_kind *kind;
    const model_rule *rule;
    word_offer *offer;
    void *user;
} completion;

static void offer_units(const completion *next, const model_kind *kind) {
    const position *now = next->move.now;
    for (word unit = 1; unit <= unit_count(now); unit++) {
        if (!is_removed(now, unit) && (!kind || kind_takes_on(kind_of(now, unit), kind))) {
            next->offer(next->user, unit_name(now->vm, unit));
        }
    }
}

static void offer_rules(const completion *next, const model_kind *kind, bool events) {
    for (size_t i = 0; i < next->rules->families.count; i++) {
        const model_rule *rule = rule_called(next->rules, kind, next->rules->families.items[i]->name, events);
        if (rule && !rule->owner == !kind && rule->tag != RULE_DERIVED) {
            next->offer(next->user, rule->name);
        }
    }
}

static void offer_values(const completion *next, model_type type) {
    for (size_t i = 0; type.tag == TYPE_SCALE && i < type.scale->values.count; i++) {
        next->offer(next->user, type.scale->values.items[i].name);
    }
    if (type.tag == TYPE_FLAG) {
        next->offer(next->user, "yes");
        next->offer(next->user, "no");
    } else if (type.tag == TYPE_UNIT) {
        offer_units(next, type.kind);
    }
}

/* After an event's name only its parameters are offered, though fields would be accepted. */
static void offer_inputs(completion *next, const char *unfinished) {
    arena *memory = &next->move.memory;
    input_list inputs = {0};
    bool event = next->rule && next->rule->tag == RULE_EVENT;
    if ((next->rule && !inputs_add_parameters(memory, next->rule, &inputs)) ||
        ((unfinished || !event) && !inputs_add_fields(memory, next->rules, next->kind, &inputs))) {
        return;
    }
    const input *named = unfinished ? input_find(&inputs, unfinished, name_length(unfinished), "", NULL) : NULL;
    if (named) {
        offer_values(next, named->type);
    }
    for (size_t i = 0; !unfinished && i < inputs.count; i++) {
        const input *each = &inputs.items[i];
        const char *word_typed = arena_format(memory, "%s%s", each->name, each->type.tag == TYPE_FLAG ? "" : "=");
        bool settable = !each->field || each->field->role == FIELD_STORED || each->field->role == FIELD_PARENT;
        if (word_typed && settable) {
            next->offer(next->user, word_typed);
        }
    }
}

static void offer_list(completion *next, const char *list) {
    while (*list) {
        size_t length = strcspn(list, " ");
        const char *choice = arena_text(&next->move.memory, list, length);
        if (choice) {
            next->offer(next->user, choice);
        }
        list += length + (list[length] == ' ');
    }
}

static void offer_part(completion *next, char part, const game_command *named) {
    for (size_t i = 0; i < next->rules->kinds.count; i++) {
        const model_kind *kind = next->rules->kinds.items[i];
        if (part == 'K' && kind_is_fielded(next->rules, kind)) {
            next->offer(next->user, kind->name);
        } else if (part == 'E' && named) {
            offer_rules(next, kind, true);
        }
    }
    if (part == 'U') {
        offer_units(next, NULL);
    } else if (part == 'C' || part == 'E') {
        offer_rules(next, next->kind, part == 'E');
    }
    if (part == 'C' && named && named->run == show_odds) {
        offer_rules(next, next->kind, true);
    }
    if (part == 'U' && named && named->run == set_fields) {
        offer_inputs(next, NULL);
    }
}

/* False if the words are not this part, which may be one that can be left out. */
static bool read_part(completion *next, char part) {
    play *move = &next->move;
    size_t start = move->line.next;
    bool read = true;
    if (part == 'U') {
        read = read_units(move) == STATUS_DONE;
        move->unit = read ? move->unit : 0;
        next->kind = read ? kind_of(move->now, move->unit) : NULL;
    } else if (part == 'C' || part == 'E') {
        read = read_rule(move, move->unit, part == 'E', &next->rule) == STATUS_DONE;
    } else if (part == 'K') {
        read = find_kind(next->rules, next_word(&move->line)->text, move->found, &next->kind) == STATUS_DONE;
    } else {
        next_word(&move->line);
    }
    move->line.next = read ? move->line.next : start;
    return read || part == 'U';
}

static void offer_next(completion *next, bool in_value) {
    command_line *line = &next->move.line;
    const char *unfinished = in_value ? line->words.items[line->words.count - 1].text : NULL;
    const game_command *named = find_command(peek_word(line));
    const char *parts = named ? named->follows : "UEI";
    if (!line->words.count) {
        for (const game_command *each = game_commands; each->name; each++) {
            next->offer(next->user, each->name);
        }
        offer_rules(next, NULL, true);
    }
    line->next += named != NULL;
    if (*parts == '=') {
        offer_list(next, peek_word(line) ? "" : parts + 1);
        return;
    }
    for (; *parts && *parts != 'I' && peek_word(line); parts++) {
        if (!read_part(next, *parts)) {
            return;
        }
    }
    if (*parts == 'I') {
        offer_inputs(next, unfinished);
    } else {
        offer_part(next, *parts, named);
    }
}

void complete_command(const game *played, const char *before, word_offer *offer, void *user) {
    problems unheard = {0};
    completion next = {
        {.now = played->now, .found = &unheard}, .rules = played->now->book->rules, .offer = offer, .user = user};
    command_line *line = &next.move.line;
    if (split_command(&next.move.memory, before, &unheard, line) == STATUS_DONE &&
        split_off_endings(&next.move.memory, line, false) == STATUS_DONE && !line->dice) {
        char last = (char)(line->words.count ? before[strlen(before) - 1] : 0);
        if (last == ',') {
            offer_units(&next, NULL);
        } else {
            offer_next(&next, last == '=');
        }
    }
    arena_free(&next.move.memory);
    problems_free(&unheard);
}
