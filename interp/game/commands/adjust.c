/* Inputs that add to a field or take from it: `hits+=1`, `hand-=red`. */
#include "interp/game/commands/commands.h"

#include "interp/game/typed.h"
#include "lang/base/roll.h"

#include <string.h>

char adjustment_in(const char *typed) {
    const char *equals = strchr(typed, '=');
    return (char)(equals && equals > typed && strchr("+-", equals[-1]) ? equals[-1] : 0);
}

size_t name_length(const char *typed) {
    return strcspn(typed, "=") - (adjustment_in(typed) != 0);
}

static status refuse_value(play *move, const input *what, value_status made) {
    if (made == VALUE_OK || made == VALUE_NO_MEMORY) {
        return allocated(made == VALUE_OK);
    }
    problem_error(move->found, NOWHERE, "\"%s\" would be too large", what->name);
    return STATUS_FAULT;
}

static status adjust_pile(play *move, const input *what, word pile, char sign, word *value) {
    value_store *values = &move->now->vm->values;
    size_t held = roll_size(values, pile);
    size_t moved = roll_size(values, *value);
    word *cards = arena_array(&move->memory, held + moved + 1, sizeof *cards);
    PASS(allocated(cards));
    roll_open(values, pile, cards);
    roll_open(values, *value, cards + held);
    size_t count = held + (sign == '+' ? moved : 0);
    for (size_t i = 0; sign == '-' && i < moved; i++) {
        size_t place = 0;
        while (place < count && cards[place] != cards[held + i]) {
            place++;
        }
        if (place == count) {
            problem_error(move->found, NOWHERE, "\"%s\" has no more of %s to take out", what->name,
                          view_face(&move->memory, move->now->vm, type_of_face(what->type.die), cards[held + i]).name);
            return STATUS_FAULT;
        }
        cards[place] = cards[--count];
    }
    return refuse_value(move, what, count > MOST_CARDS ? VALUE_TOO_LARGE : roll_make(values, cards, count, value));
}

static status adjust(play *move, const input *what, word old, char sign, word *value) {
    value_store *values = &move->now->vm->values;
    if (what->type.tag == TYPE_PILE) {
        return adjust_pile(move, what, old, sign, value);
    }
    if (what->type.tag == TYPE_FRACTION) {
        return refuse_value(move, what, (sign == '+' ? fraction_add : fraction_subtract)(values, old, *value, value));
    }
    return refuse_value(move, what,
                        number_add(old, sign == '+' ? *value : -*value, value) ? VALUE_OK : VALUE_TOO_LARGE);
}

status read_adjustment(play *move, const input_list *offered, const char *typed, const char *whose, given_input *out) {
    const char *amount = strchr(typed, '=') + 1;
    char sign = adjustment_in(typed);
    const input *what = input_find(offered, typed, name_length(typed), whose, move->found);
    if (!what) {
        return STATUS_FAULT;
    }
    type_tag tag = what->type.tag;
    word unit = what->field && field_is_the_games(what->field) ? 0 : move->unit;
    bool has_value = what->field && !what->holder && (unit || field_is_the_games(what->field));
    if (!has_value || (tag != TYPE_NUMBER && tag != TYPE_FRACTION && tag != TYPE_PILE)) {
        problem_error(move->found, NOWHERE, "\"%s\" %s, so it cannot go %s", what->name,
                      has_value ? "is not a number" : "has no value yet", sign == '+' ? "up" : "down");
        problem_advice(move->found, "%s=VALUE", what->name);
        return STATUS_FAULT;
    }
    PASS(check_settable(what->field, move->found));
    model_type any_amount = what->type;
    any_amount.ranged = false;
    value_reader reader = {.values = &move->now->vm->values, .found = move->found};
    *out = (given_input){.what = *what};
    PASS(value_parse(&reader, what->name, any_amount, amount, &out->value));
    if (!unit && move->game_is_set) {
        return STATUS_DONE; /* It was adjusted for the first of several units, and is not set again. */
    }
    PASS(adjust(move, what, stored_value(move->now, unit, what->field), sign, &out->value));
    const char *name =
        unit ? arena_format(&move->memory, "%s: %s", unit_name(move->now->vm, unit), what->name) : what->name;
    return name ? value_check_range(reader.values, name, what->type, out->value, move->found) : STATUS_NO_MEMORY;
}

void explain_signed_value(play *move, const char *typed, const input *what, status read) {
    const char *value = strchr(typed, '=');
    if (!value || !what || !what->field || (what->type.tag != TYPE_NUMBER && what->type.tag != TYPE_FRACTION)) {
        return;
    }
    if (read == STATUS_DONE && value[1] == '+' && move->unit == (move->units.count ? move->units.items[0] : 0)) {
        buffer_format(&move->remark, "%s is set to %s. To add to it instead: %s+=%s\n", what->name, value + 2,
                      what->name, value + 2);
    } else if (read == STATUS_FAULT && value[1] == '-') {
        problem_advice(move->found, "to take from it: %s-=%s", what->name, value + 2);
    }
}
