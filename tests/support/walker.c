#include "tests/support/walker.h"

#include "lang/base/fraction.h"
#include "lang/model/values.h"

enum { LONGEST_PATH = 28, MOST_PATHS_WITHIN = 40 };

typedef struct {
    machine *vm;
    long chosen[LONGEST_PATH], sides[LONGEST_PATH];
    size_t fixed, thrown; /* Dice that repeat the last path; dice in this one. */
    buffer line;
} walker;

static long count_sides(const dice_request *request) {
    const model_die *die = request->form->die;
    long sides = die ? 0 : (long)request->faces;
    for (size_t face = 0; die && face < die->faces.count; face++) {
        sides += (long)cards_left(request, face);
    }
    return sides;
}

static void write_side(walker *walk, const dice_request *request, long side) {
    const model_die *die = request->form->die;
    size_t face = 0;
    for (; die && side >= cards_left(request, face); face++) {
        side -= (long)cards_left(request, face);
    }
    if (die) {
        face_write(&walk->vm->values, type_of_face(die), die->faces.items[face].value, &walk->line);
    } else {
        buffer_format(&walk->line, "%ld", side + 1);
    }
}

static const char *throw_next(void *user, const dice_request *request) {
    walker *walk = user;
    long sides = count_sides(request);
    if (request->complaint || sides < 1) {
        abort();
    }
    walk->line.length = 0;
    for (word i = 0; i < request->count; i++, walk->thrown++) {
        if (walk->thrown == LONGEST_PATH) {
            return NULL;
        }
        long side = walk->thrown < walk->fixed ? walk->chosen[walk->thrown] : 0;
        walk->chosen[walk->thrown] = side;
        walk->sides[walk->thrown] = sides;
        buffer_put(&walk->line, i ? "," : "");
        write_side(walk, request, side);
    }
    return buffer_text(&walk->line);
}

static bool next_path(walker *walk) {
    for (walk->fixed = walk->thrown; walk->fixed > 0; walk->fixed--) {
        if (++walk->chosen[walk->fixed - 1] < walk->sides[walk->fixed - 1]) {
            return true;
        }
    }
    return false;
}

static void add_path(walked *paths, const walker *walk, word value) {
    size_t place = 0;
    while (place < paths->outcomes.count && paths->outcomes.items[place].value != value) {
        place++;
    }
    if (place == paths->outcomes.count) {
        if (!LIST_PUSH(&paths->outcomes, (walked_outcome){.value = value})) {
            abort();
        }
        mpq_init(paths->outcomes.items[place].chance);
    }
    mpq_t chance;
    mpq_init(chance);
    mpq_set_ui(chance, 1, 1);
    for (size_t i = 0; i < walk->thrown; i++) {
        mpz_mul_si(mpq_denref(chance), mpq_denref(chance), walk->sides[i]);
    }
    mpq_add(paths->outcomes.items[place].chance, paths->outcomes.items[place].chance, chance);
    mpq_sub(paths->unseen, paths->unseen, chance);
    mpq_clear(chance);
}

/* chance(), mean() and variance() are walked too. */
static run_status walk_within(void *user, const function *body, int32_t at, const word *arguments, word *out) {
    const walker *walk = user;
    const instruction *asked = &body->code[at];
    walked paths;
    walk_every_path(walk->vm, asked->b, arguments, MOST_PATHS_WITHIN, &paths);
    mpq_t total;
    mpq_t value;
    mpq_t squares;
    mpq_t share;
    mpq_inits(total, value, squares, share, NULL);
    for (size_t i = 0; i < paths.outcomes.count; i++) {
        mpq_set_si(value, (long)paths.outcomes.items[i].value, 1);
        if (asked->op == OP_MEAN && (asked->d & MEAN_OF_FRACTIONS)) {
            fraction_to_big(&walk->vm->values, paths.outcomes.items[i].value, value);
        }
        mpq_mul(share, value, paths.outcomes.items[i].chance);
        mpq_add(total, total, share);
        mpq_mul(share, share, value);
        mpq_add(squares, squares, share);
    }
    if (asked->op == OP_MEAN && (asked->d & MEAN_VARIANCE)) {
        mpq_mul(total, total, total);
        mpq_sub(total, squares, total);
    }
    bool exact = mpq_sgn(paths.unseen) == 0 && fraction_from_big(&walk->vm->values, total, out) == VALUE_OK;
    run_status result = paths.failed ? RUN_FAULT : (exact ? RUN_DONE : RUN_CANCELLED);
    mpq_clears(total, value, squares, share, NULL);
    walked_free(&paths);
    return result;
}

void walk_every_path(machine *vm, int32_t function_index, const word *arguments, size_t most_paths, walked *out) {
    walker walk = {.vm = vm};
    machine before = *vm;
    vm->dice.ask = throw_next;
    vm->odds = walk_within;
    vm->dice.user = vm->odds_user = &walk;
    vm->state.logging = true;
    *out = (walked){0};
    mpq_init(out->unseen);
    mpq_set_ui(out->unseen, 1, 1);
    size_t paths = 0;
    do {
        word value = 0;
        walk.thrown = 0;
        run_status result = machine_call(vm, function_index, arguments, &value);
        world_roll_back(&vm->state, before.state.log.count);
        out->failed = result == RUN_FAULT;
        if (result == RUN_DONE) {
            add_path(out, &walk, value);
        }
    } while (!out->failed && ++paths < most_paths && next_path(&walk));
    vm->dice.ask = before.dice.ask;
    vm->dice.user = before.dice.user;
    vm->odds = before.odds;
    vm->odds_user = before.odds_user;
    vm->state.logging = before.state.logging;
    buffer_free(&walk.line);
}

void walked_free(walked *paths) {
    for (size_t i = 0; i < paths->outcomes.count; i++) {
        mpq_clear(paths->outcomes.items[i].chance);
    }
    LIST_FREE(&paths->outcomes);
    mpq_clear(paths->unseen);
}
