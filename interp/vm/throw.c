/* THROW and THROW_TOTAL: takes each die from the player's faces, the player's answer or the seed. */
#include "interp/vm/faces.h"
#include "interp/vm/generator.h"
#include "interp/vm/setup.h"
#include "interp/vm/workings.h"
#include "lang/base/roll.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const execution *now;
    machine *vm;
    die_sort die;
    word count, thrown;
    word cards; /* How many there were to draw from. */
    size_t answers_used;
    bool left_to_seed; /* The player would rather not throw these. */
    bool only_total;   /* The player gave the total, and no faces. */
    word total;
    buffer complaint;
} throwing;

static word seeded_declared(throwing *dice) {
    const model_die *die = dice->die.form->die;
    word *drawn = dice->die.drawn;
    word place =
        (word)generator_below(&dice->vm->dice.generator, (uint64_t)(drawn ? dice->cards - dice->thrown : die->sides));
    for (size_t i = 0;; i++) {
        place -= die->faces.items[i].copies - (drawn ? drawn[i] : 0);
        if (place < 0) {
            if (drawn) {
                drawn[i]++;
            }
            dice->vm->steps += i / WORDS_PER_STEP;
            return die->faces.items[i].value;
        }
    }
}

static word seeded_face(throwing *dice) {
    uint64_t *generator = &dice->vm->dice.generator;
    if (dice->die.form->die) {
        return seeded_declared(dice);
    }
    if (dice->die.form->style == THROW_D66) {
        word tens = (word)generator_below(generator, D66_FACES) + 1;
        return tens * D66_TENS + (word)generator_below(generator, D66_FACES) + 1;
    }
    return (word)generator_below(generator, (uint64_t)dice->die.faces) + 1;
}

static bool accept_total(throwing *dice, const char *text) {
    word most = dice->count * dice->die.faces;
    dice->only_total = whole_number_read(text, &dice->total) && dice->total >= dice->count && dice->total <= most;
    if (!dice->only_total) {
        dice_describe(&dice->die, dice->count, &dice->complaint);
        buffer_format(&dice->complaint, " cannot total %s: it gives %" PRId64 " to %" PRId64, text, dice->count, most);
    }
    return dice->only_total;
}

/* False, with a complaint, unless the line holds just the dice that were asked for. */
static bool accept_answer(throwing *dice, typed_faces *typed, word wanted, bool takes_total) {
    struct machine_workings *work = dice->vm->workings;
    if (takes_total && typed->all.count == 1) {
        return accept_total(dice, typed->all.items[0]);
    }
    bool may_fit = typed->all.count == (size_t)wanted || dice->die.form->style == THROW_D66;
    while (may_fit && faces_left(typed) && work->answered.count < (size_t)wanted) {
        if (!faces_read(typed, &dice->die, &work->answered.items[work->answered.count++], &dice->complaint)) {
            return false;
        }
    }
    if (faces_left(typed) || work->answered.count < (size_t)wanted) {
        buffer_format(&dice->complaint, "that is %zu %s, and the throw needs %" PRId64 " %s", typed->all.count,
                      typed->all.count == 1 ? "answer" : "answers", wanted, wanted == 1 ? "die" : "dice");
        return false;
    }
    return true;
}

static run_status ask_until_right(throwing *dice, dice_request *request, word wanted, arena *memory) {
    machine *vm = dice->vm;
    for (;;) {
        vm->workings->answered.count = 0;
        const char *line = vm->dice.ask(vm->dice.user, request);
        if (!line) {
            return RUN_CANCELLED;
        }
        typed_faces typed = {0};
        TRY(enough_memory(faces_split(memory, line, &typed)));
        dice->left_to_seed = !typed.all.count;
        dice->complaint.length = 0;
        if (dice->left_to_seed || accept_answer(dice, &typed, wanted, request->takes_total)) {
            return RUN_DONE;
        }
        TRY(enough_memory(!dice->complaint.failed));
        request->complaint = buffer_text(&dice->complaint);
    }
}

/* Adds `wanted` faces to those that have been answered, unless the player gives a total or leaves it to the seed. */
static run_status ask_player(throwing *dice, word wanted) {
    machine *vm = dice->vm;
    TRY(enough_memory(LIST_RESERVE(&vm->workings->answered, (size_t)wanted)));
    buffer name = {0};
    arena memory = {0};
    dice_describe(&dice->die, wanted, &name);
    dice_request request = {
        .dice = buffer_text(&name),
        .rule = dice->now->body->rule,
        .check = vm->workings->taking,
        .takes_total = dice->now->op->op == OP_THROW_TOTAL && dice->die.form->style == THROW_PLAIN &&
                       wanted == dice->count && wanted > 1,
        .unit_number = current_unit(vm),
        .unit = current_unit(vm) ? unit_name(vm, current_unit(vm)) : NULL,
        .form = dice->die.form,
        .count = wanted,
        .faces = dice->die.faces,
        .gone = dice->die.drawn,
    };
    dice->answers_used = 0;
    run_status result = name.failed ? RUN_NO_MEMORY : ask_until_right(dice, &request, wanted, &memory);
    arena_free(&memory);
    buffer_free(&name);
    return result;
}

static run_status refuse_given(throwing *dice, bool too_few) {
    machine *vm = dice->vm;
    size_t used = vm->dice.given.used;
    buffer wanted = {0};
    rule_describe(vm->code, dice->now->body->rule, &wanted);
    buffer_put(&wanted, " throws ");
    dice_describe(&dice->die, dice->count, &wanted);
    bool failed = wanted.failed || dice->complaint.failed;
    if (!failed && too_few) {
        problem_error(vm->found, vm->dice.where, "too few dice: %zu %s given, and more are needed when %s", used,
                      used == 1 ? "was" : "were", buffer_text(&wanted));
        problem_advice(vm->found, "give a face for every die, in the order in which they are thrown.");
    } else if (!failed) {
        problem_error(vm->found, vm->dice.where, "%s", buffer_text(&dice->complaint));
        problem_detail(vm->found, "That was number %zu of the dice given, used when %s.", used, buffer_text(&wanted));
        if (dice->count > 1 && !dice->die.form->die) {
            problem_advice(vm->found, "give the face of each die, and not their total.");
        }
    }
    buffer_free(&wanted);
    return failed ? RUN_NO_MEMORY : RUN_FAULT;
}

static run_status record_face(throwing *dice, word face) {
    trace *record = dice->vm->record;
    if (dice->die.form->style == THROW_D66) {
        return enough_memory(LIST_PUSH(&record->faces, face / D66_TENS) && LIST_PUSH(&record->faces, face % D66_TENS));
    }
    return enough_memory(LIST_PUSH(&record->faces, face));
}

static run_status next_face(throwing *dice, word *out) {
    machine *vm = dice->vm;
    dice_source *source = &vm->dice;
    vm->steps++;
    if (faces_left(&source->given)) {
        TRY(faces_read(&source->given, &dice->die, out, &dice->complaint) ? RUN_DONE : refuse_given(dice, false));
    } else if (source->fixed && source->ending != DICE_THEN_ANY) {
        return refuse_given(dice, true);
    } else {
        if (source->ask && !dice->left_to_seed && dice->answers_used == vm->workings->answered.count) {
            /* A die that explodes, or a card, depends on the one before, so those are asked for singly. */
            bool singly = dice->die.form->style == THROW_EXPLODING || dice->die.form->style == THROW_DRAWN;
            TRY(ask_player(dice, singly ? 1 : dice->count - dice->thrown));
        }
        if (dice->only_total) {
            return RUN_DONE;
        }
        bool answered = dice->answers_used < vm->workings->answered.count;
        *out = answered ? vm->workings->answered.items[dice->answers_used++] : seeded_face(dice);
    }
    return is_tracing(vm) ? record_face(dice, *out) : RUN_DONE;
}

static run_status add_up(const throwing *dice, word *total, word face) {
    word before = *total;
    const execution *now = dice->now;
    return number_add(before, face, total) ? RUN_DONE : fault_overflow(now->vm, now->body, now->at, before, '+', face);
}

static run_status throw_each(throwing *dice) {
    word *faces = dice->vm->workings->faces.items;
    bool explodes = dice->die.form->style == THROW_EXPLODING;
    bool has_parts = dice->die.form->die && dice->die.form->die->shape;
    for (; dice->thrown < dice->count; dice->thrown++) {
        word die = 0;
        word face = 0;
        do {
            TRY(next_face(dice, &face));
            TRY(add_up(dice, &die, face));
        } while (explodes && face == dice->die.faces);
        if (dice->only_total) {
            break;
        }
        faces[dice->thrown] = die;
        if (has_parts) {
            dice->total = die;
        } else {
            TRY(add_up(dice, &dice->total, die));
        }
    }
    return RUN_DONE;
}

static run_status record_throw(throwing *dice, size_t first_face) {
    machine *vm = dice->vm;
    const model_die *die = dice->die.form->die;
    buffer *name = &vm->workings->text;
    name->length = 0;
    dice_describe(&dice->die, dice->count, name);
    TRY(enough_memory(!name->failed));
    return trace_add(vm, (trace_entry){.tag = TRACE_THROW,
                                       .body = dice->now->body,
                                       .where = dice->now->body->places[dice->now->at],
                                       .a = dice->total,
                                       .b = dice->count,
                                       .text = buffer_text(name),
                                       .first_face = first_face,
                                       .face_count = vm->record->faces.count - first_face,
                                       .form = dice->die.form,
                                       .faces = dice->die.faces,
                                       .scale = die ? die->scale : NULL,
                                       .face_type = die ? type_of_face(die) : (model_type){.tag = TYPE_NUMBER}});
}

static run_status prepare(throwing *dice) {
    struct machine_workings *work = dice->vm->workings;
    work->answered.count = 0;
    if (dice->die.form->style == THROW_DRAWN && dice->count) {
        const model_die *die = dice->die.form->die;
        const value_store *values = &dice->vm->values;
        size_t faces = die->faces.count;
        TRY(enough_memory(LIST_RESERVE(&work->drawn, faces)));
        dice->die.drawn = memset(work->drawn.items, 0, faces * sizeof(word));
        dice->cards = dice->die.form->from_pile ? (word)roll_size(values, dice->die.faces) : die->sides;
        for (size_t i = 0; dice->die.form->from_pile && i < faces; i++) {
            dice->die.drawn[i] =
                die->faces.items[i].copies - roll_copies(values, dice->die.faces, die->faces.items[i].value);
        }
        dice->vm->steps += faces / WORDS_PER_STEP;
    }
    return enough_memory(LIST_RESERVE(&work->faces, (size_t)dice->count));
}

run_status execute_throw(const execution *now) {
    machine *vm = now->vm;
    throwing dice = {.now = now, .vm = vm, .count = operand_of(now, now->op->b)};
    dice.die = (die_sort){&vm->code->throws.items[now->op->d], operand_of(now, now->op->c), NULL, &vm->values};
    TRY(machine_check_throw(vm, now->body, now->at, dice.count, dice.die.faces));
    TRY(prepare(&dice));
    size_t first_face = is_tracing(vm) ? vm->record->faces.count : 0;
    run_status result = throw_each(&dice);
    buffer_free(&dice.complaint);
    TRY(result);
    if (is_tracing(vm) && dice.count) {
        TRY(record_throw(&dice, first_face));
    }
    word *out = &now->registers[now->op->a];
    if (now->op->op == OP_THROW_TOTAL) {
        *out = dice.total;
        return RUN_DONE;
    }
    bool ordered = dice.die.form->ordered || !vm->quiet;
    return keep_roll(vm, now->body, now->at, vm->workings->faces.items, (size_t)dice.count, ordered, out);
}
