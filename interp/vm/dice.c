#include "interp/vm/dice.h"

#include "interp/vm/faces.h"

void dice_forget(dice_source *dice) {
    arena_free(&dice->memory);
    dice->given = (typed_faces){0};
    dice->fixed = false;
    dice->where = (span){0};
}

status dice_fix(dice_source *dice, const char *typed, dice_ending ending, problems *found) {
    dice_forget(dice);
    if (!faces_split(&dice->memory, typed, &dice->given)) {
        return STATUS_NO_MEMORY;
    }
    if (!dice->given.all.count) {
        problem_error(found, (span){0}, "no dice were given");
        problem_advice(found, "give the faces in the order in which they are thrown, such as 3,5");
        return STATUS_FAULT;
    }
    dice->fixed = true;
    dice->ending = ending;
    return STATUS_DONE;
}

status dice_fix_example(dice_source *dice, const value_store *values, const model_statement *with_dice) {
    dice_forget(dice);
    for (size_t i = 0; i < with_dice->dice.count; i++) {
        const model_fixed_die *die = &with_dice->dice.items[i];
        model_type type = {die->shape   ? TYPE_PARTS
                           : die->scale ? TYPE_SCALE
                                        : TYPE_NUMBER,
                           .scale = die->scale, .shape = die->shape};
        buffer name = SHORT_BUFFER;
        face_write(values, type, die->value, &name);
        const char *face = name.failed ? NULL : arena_text(&dice->memory, buffer_text(&name), name.length);
        buffer_free(&name);
        if (!face || !ARENA_PUSH(&dice->memory, &dice->given.all, face)) {
            return STATUS_NO_MEMORY;
        }
    }
    dice->fixed = true;
    dice->ending = DICE_EXACTLY;
    dice->where = with_dice->where;
    return STATUS_DONE;
}

status dice_finish(dice_source *dice, problems *found) {
    const typed_faces *given = &dice->given;
    bool left_over = faces_left(given);
    if (left_over) {
        problem_error(found, dice->where, "too many dice: %zu %s given, but the rules threw %s%zu", given->all.count,
                      given->all.count == 1 ? "was" : "were", given->used ? "only " : "", given->used);
        problem_detail(found, "The first that was not needed is the %s.", given->all.items[given->used]);
    }
    dice_forget(dice);
    return left_over ? STATUS_FAULT : STATUS_DONE;
}
