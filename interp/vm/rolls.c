/* The instructions that look at a roll, or make one roll from others. */
#include "interp/vm/workings.h"
#include "lang/base/roll.h"

#include <inttypes.h>
#include <string.h>

static run_status total_of(const execution *now, word roll, size_t size, word *out) {
    word total = 0;
    for (size_t i = 0; i < size; i++) {
        word face = roll_face(&now->vm->values, roll, i);
        word before = total;
        if (!number_add(before, face, &total)) {
            return fault_overflow(now->vm, now->body, now->at, before, '+', face);
        }
    }
    now->vm->steps += size / WORDS_PER_STEP;
    *out = total;
    return RUN_DONE;
}

static bool has_doubles(machine *vm, word roll, size_t size) {
    for (size_t i = 1; i < size; i++) {
        vm->steps += i % WORDS_PER_STEP == 0;
        if (roll_face(&vm->values, roll, i) == roll_face(&vm->values, roll, i - 1)) {
            return true;
        }
    }
    return false;
}

/* The place, from 1, of the one die that the instruction wants. */
static run_status place_wanted(const execution *now, size_t size, word *place) {
    opcode op = now->op->op;
    *place = op == OP_SORTED ? operand_of(now, now->op->c) : op == OP_LOWEST ? (word)size : 1;
    if (op == OP_FACE && size != 1) {
        return fault(now->vm, now->body, now->at, "needs the face of one die, but the roll has %zu dice", size);
    }
    if (*place >= 1 && *place <= (word)size) {
        return RUN_DONE;
    }
    if (op == OP_SORTED) {
        return fault(now->vm, now->body, now->at, "asked for die %" PRId64 " of a roll that has %zu", *place, size);
    }
    return fault(now->vm, now->body, now->at, "asked for the %s die of a roll that has no dice",
                 op == OP_LOWEST ? "lowest" : "highest");
}

run_status execute_read_roll(const execution *now) {
    word roll = operand_of(now, now->op->b);
    size_t size = roll_size(&now->vm->values, roll);
    word *out = &now->registers[now->op->a];
    if (now->op->op == OP_TOTAL) {
        return total_of(now, roll, size, out);
    }
    if (now->op->op == OP_SIZE || now->op->op == OP_DOUBLES) {
        *out = now->op->op == OP_SIZE ? (word)size : has_doubles(now->vm, roll, size);
        return RUN_DONE;
    }
    if (now->op->op == OP_NEXT_DIE) {
        *out = roll_fallen(&now->vm->values, roll, size - (size_t)operand_of(now, now->op->c));
        return RUN_DONE;
    }
    word place = 0;
    TRY(place_wanted(now, size, &place));
    *out = roll_face(&now->vm->values, roll, (size_t)place - 1);
    return RUN_DONE;
}

run_status keep_roll(machine *vm, const function *body, int32_t at, word *faces, size_t count, bool ordered,
                     word *out) {
    if (count > MOST_DICE) {
        return fault(vm, body, at, "put too many dice together: %zu, and the most is %d", count, MOST_DICE);
    }
    vm->steps += count / WORDS_PER_STEP;
    value_store *values = &vm->values;
    return fault_of_value(
        vm, body, at, ordered ? roll_make_in_order(values, faces, count, out) : roll_make(values, faces, count, out));
}

/* Adds the dice of a roll, as they fell, to the faces of the one that is being made. */
static run_status gather(machine *vm, word roll) {
    struct machine_workings *work = vm->workings;
    size_t size = roll_size(&vm->values, roll);
    TRY(enough_memory(LIST_RESERVE(&work->faces, work->faces.count + size + 1)));
    roll_open(&vm->values, roll, work->faces.items + work->faces.count);
    work->faces.count += size;
    return RUN_DONE;
}

/* Of dice that tie for the last place, it keeps those that fell first. */
static run_status keep_some(const execution *now, word roll, word keep) {
    struct machine_workings *work = now->vm->workings;
    const value_store *values = &now->vm->values;
    size_t size = work->faces.count;
    if (keep < 0) {
        return fault(now->vm, now->body, now->at, "cannot keep a negative number of dice: %" PRId64, keep);
    }
    if (keep >= (word)size || !keep) {
        work->faces.count = keep ? size : 0;
        return RUN_DONE;
    }
    bool highest = now->op->op == OP_KEEP_HIGHEST;
    size_t first = highest ? 0 : size - (size_t)keep;
    word last = roll_face(values, roll, highest ? (size_t)keep - 1 : first);
    size_t ties = 0;
    for (size_t i = first; i < first + (size_t)keep; i++) {
        ties += roll_face(values, roll, i) == last;
    }
    work->faces.count = 0;
    for (size_t i = 0; i < size; i++) {
        word face = work->faces.items[i];
        if (face == last ? ties > 0 : (face > last) == highest) {
            ties -= face == last;
            work->faces.items[work->faces.count++] = face;
        }
    }
    return RUN_DONE;
}

static run_status leave_out(machine *vm, word unwanted) {
    struct machine_workings *work = vm->workings;
    size_t size = roll_size(&vm->values, unwanted);
    TRY(enough_memory(LIST_RESERVE(&work->drawn, size + 1)));
    word *matched = memset(work->drawn.items, 0, (size + 1) * sizeof(word)); /* By the first place of each face. */
    size_t kept = 0;
    for (size_t i = 0; i < work->faces.count; i++) {
        word face = work->faces.items[i];
        size_t first = roll_dice_above(&vm->values, unwanted, face);
        size_t next = first + (size_t)matched[first];
        if (next < size && roll_face(&vm->values, unwanted, next) == face) {
            matched[first]++;
        } else {
            work->faces.items[kept++] = face;
        }
    }
    work->faces.count = kept;
    return RUN_DONE;
}

run_status execute_make_roll(const execution *now) {
    machine *vm = now->vm;
    struct machine_workings *work = vm->workings;
    opcode op = now->op->op;
    word left = operand_of(now, now->op->b);
    word *out = &now->registers[now->op->a];
    if (op == OP_TO_ROLL) {
        return keep_roll(vm, now->body, now->at, &left, 1, false, out);
    }
    word right = operand_of(now, now->op->c);
    work->faces.count = 0;
    TRY(gather(vm, left));
    TRY(op == OP_TOGETHER ? gather(vm, right) : op == OP_WITHOUT ? leave_out(vm, right) : keep_some(now, left, right));
    bool ordered = op != OP_TOGETHER || now->op->d || !vm->quiet;
    return keep_roll(vm, now->body, now->at, work->faces.items, work->faces.count, ordered, out);
}

static run_status refuse_card(const execution *now, const model_die *die, word card) {
    buffer name = SHORT_BUFFER;
    face_write(&now->vm->values, type_of_face(die), card, &name);
    run_status result = fault(now->vm, now->body, now->at, "cannot put %s in a pile of %s, which has no such face",
                              buffer_text(&name), die->name);
    buffer_free(&name);
    return result;
}

static bool has_face(const model_die *die, word card) {
    for (size_t i = 0; i < die->faces.count; i++) {
        if (die->faces.items[i].value == card) {
            return true;
        }
    }
    return false;
}

run_status execute_pile(const execution *now) {
    machine *vm = now->vm;
    struct machine_workings *work = vm->workings;
    const model_die *die = vm->code->rules->dice.items[now->op->c];
    word cards = operand_of(now, now->op->b);
    size_t size = roll_size(&vm->values, cards);
    if (size > MOST_CARDS) {
        return fault(vm, now->body, now->at, "made a pile of %zu cards, and the most is %d", size, MOST_CARDS);
    }
    work->faces.count = 0;
    TRY(gather(vm, cards));
    word *faces = work->faces.items;
    bool laying_out = now->op->op == OP_LAY_OUT;
    for (size_t i = 0, laid = 0; laying_out && i < die->declared.count; i++) {
        word face = die->faces.items[die->declared.items[i]].value;
        for (word copies = roll_copies(&vm->values, cards, face); copies; copies--) {
            faces[laid++] = face;
        }
    }
    for (size_t i = 0; !laying_out && i < size; i++) {
        if ((!i || faces[i] != faces[i - 1]) && !has_face(die, faces[i])) {
            return refuse_card(now, die, faces[i]);
        }
    }
    vm->steps += die->faces.count / WORDS_PER_STEP;
    return keep_roll(vm, now->body, now->at, faces, size, laying_out, &now->registers[now->op->a]);
}
