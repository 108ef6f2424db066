#include "interp/odds/decision/strategy/features.h"

#include "interp/odds/flow/overlay.h"
#include "interp/vm/setup.h"
#include "lang/base/roll.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 256, DICE_SHOWN_ALONE = 5 };

typedef struct {
    position_cursor *here;
    process *game;
    case_list *cases;
    size_t at;     /* The case in hand. */
    interner keys; /* A key's number is its feature's. */
    int32_t next;  /* The feature after the last one noted. Most cases have the same ones, in the same order. */
} gathering;

const char *feature_text(position_cursor *here, const feature *about, word value) {
    const machine *vm = here->game->vm;
    buffer text = SHORT_BUFFER;
    if (value == ABSENT) {
        buffer_put(&text, "-");
    } else if (about->place_in && about->place_in->places[value].file) {
        buffer_format(&text, "line %d", span_place(about->place_in->places[value]).line);
    } else if (about->type.tag == TYPE_UNIT && value > 0 && value <= vm->state.cells.items[GAME_UNIT_COUNT]) {
        unit_write_name(vm, value, &text);
    } else {
        value_write(&vm->values, about->type, value, &text);
    }
    return buffer_keep(&text, &here->game->memory);
}

/* Gives the feature if it is new, for its name and type to be filled in. It has `otherwise` wherever it is not given.
 */
static feature *note_value(gathering *work, const word key[3], word value, word otherwise) {
    process *game = work->game;
    bool added = false;
    bool is_next = (size_t)work->next < intern_count(&work->keys) &&
                   !memcmp(intern_key(&work->keys, work->next), key, 3 * sizeof *key);
    int32_t number = is_next ? work->next : intern(&work->keys, key, 3 * sizeof *key, &added);
    work->next = number + 1;
    if (!process_has(game, number != NOT_INTERNED && (!added || ARENA_PUSH(&game->memory, &work->cases->features,
                                                                           (feature){.first = otherwise})))) {
        return NULL;
    }
    feature *about = &work->cases->features.items[number];
    if (!about->values && value != about->first &&
        (about->values = process_array(game, work->cases->nodes.count, sizeof(word)))) {
        for (size_t i = 0; i < work->cases->nodes.count; i++) {
            about->values[i] = about->first;
        }
    }
    if (about->values) {
        about->values[work->at] = value;
    }
    return spend(game->engine, 3) && added ? about : NULL;
}

/* Notes one aspect of a value, such as a count of cards. */
static feature *note_aspect(gathering *work, const word key[3], size_t aspect, word value, word otherwise) {
    feature *made = note_value(work, (word[]){key[0], key[1], key[2] + ((word)(aspect + 1) << 32)}, value, otherwise);
    if (made) {
        made->rank = RANK_VARIABLE;
        made->type = (model_type){.tag = TYPE_NUMBER};
    }
    return made;
}

/* Its highest dice and its total often settle the answer in fewer rows than the whole roll does. */
static void see_roll(gathering *work, const word key[3], const named_register *named, word roll) {
    const value_store *values = &work->game->vm->values;
    arena *memory = &work->game->memory;
    size_t size = roll_size(values, roll);
    word total = 0;
    for (size_t i = 0; i < size; i++) {
        total = number_add(total, roll_face(values, roll, i), &total) ? total : 0;
    }
    feature *made = named->type.scale ? NULL : note_aspect(work, key, DICE_SHOWN_ALONE, total, ABSENT);
    if (made) {
        made->name = arena_format(memory, "%s.total", named->name);
    }
    for (size_t i = 0; i < DICE_SHOWN_ALONE; i++) {
        made = note_aspect(work, key, i, i < size ? roll_face(values, roll, i) : ABSENT, ABSENT);
        if (made) {
            made->name = i ? arena_format(memory, "%s.sorted(%zu)", named->name, i + 1)
                           : arena_format(memory, "%s.highest", named->name);
            made->type = type_as_outcome(named->type);
        }
    }
}

static void see_pile(gathering *work, const word key[3], const char *name, const model_die *die, word cards,
                     word otherwise) {
    const value_store *values = &work->game->vm->values;
    for (size_t i = 0; i < die->declared.count; i++) {
        word card = die->faces.items[die->declared.items[i]].value;
        feature *made = note_aspect(work, key, i, roll_copies(values, cards, card),
                                    otherwise == ABSENT ? ABSENT : roll_copies(values, otherwise, card));
        if (made) {
            const char *face = feature_text(work->here, &(feature){.type = type_of_face(die)}, card);
            made->name = arena_format(&work->game->memory, "%s in %s", face ? face : "", name);
            made->rank = RANK_WORKING;
        }
    }
}

/* By register; or NULL after a failure. */
static const named_register *const *names_at(position_cursor *here, const position_frame *call) {
    const function *body = body_of(here, call);
    const named_register ***names = &here->facts[call->function_index].names[call->at];
    if (!*names && (*names = process_array(here->game, (size_t)body->register_count, sizeof(const named_register *)))) {
        for (size_t i = 0; i < body->name_count && body->names[i].from <= call->at; i++) {
            if (body->names[i].reg >= 0 && body->names[i].reg < body->register_count) {
                (*names)[body->names[i].reg] = body->names[i].name ? &body->names[i] : NULL;
            }
        }
    }
    return *names;
}

static void see_frame(gathering *work, const position_frame *call) {
    position_cursor *here = work->here;
    const function *body = body_of(here, call);
    bool is_choice = body->code[call->at].op == OP_CHOOSE;
    word depth = body->effects & EFFECT_RECURS ? call - here->frames.items : 0;
    word frame = depth << 32 | call->function_index;
    feature *made = is_choice ? NULL : note_value(work, (word[]){frame, -1, 0}, call->at, ABSENT);
    if (made) {
        made->name = body->rule && body->rule->name ? arena_format(&work->game->memory, "where in %s", body->rule->name)
                                                    : "where";
        made->rank = body->rule ? RANK_PLACE : RANK_HIDDEN;
        made->place_in = body;
    }
    const named_register *const *names = names_at(here, call);
    for (const int32_t *reg = registers_held(here, call);
         names && *reg >= 0 && (!is_choice || *reg < body->parameter_count); reg++) {
        const named_register *named = names[*reg];
        word key[] = {frame, *reg, named ? named - body->names : -1};
        word value = here->registers.items[call->base + (size_t)*reg];
        if (named && named->type.tag == TYPE_PILE) {
            see_pile(work, key, named->name, named->type.die, value, ABSENT);
        } else if ((made = note_value(work, key, value, ABSENT))) {
            made->name = named ? named->name : "a running value";
            made->rank = !named                         ? RANK_HIDDEN
                         : named->type.tag == TYPE_ROLL ? RANK_WORKING
                         : is_choice                    ? RANK_PARAMETER
                         : named->is_variable           ? RANK_VARIABLE
                                                        : RANK_WORKING;
            made->type = named ? named->type : (model_type){.tag = TYPE_NUMBER};
        }
        if (named && named->is_variable && named->type.tag == TYPE_ROLL && !named->type.shape) {
            see_roll(work, key, named, value);
        }
    }
}

static const char *cell_name(gathering *work, size_t cell, const char *name) {
    const machine *vm = work->game->vm;
    buffer text = SHORT_BUFFER;
    if (cell >= vm->state.game_size) {
        unit_write_name(vm, (word)((cell - vm->state.game_size) / vm->state.unit_size) + 1, &text);
        buffer_put(&text, ".");
    }
    buffer_put(&text, name);
    return buffer_keep(&text, &work->game->memory);
}

static void see_cell(gathering *work, size_t cell, word before) {
    const world *state = &work->game->vm->state;
    const slot *place = slot_of_cell(work->game->engine, cell);
    const model_field *field = place->role == SLOT_FIELD || place->role == SLOT_GIVEN_VALUE ? place->field : NULL;
    word key[] = {-1, (word)cell, 0};
    feature *made = NULL;
    if (field && field->type.tag == TYPE_PILE) {
        const char *name = cell < state->game_size ? field->name : cell_name(work, cell, field->name);
        see_pile(work, key, name ? name : "", field->type.die, state->cells.items[cell], before);
    } else if ((made = note_value(work, key, state->cells.items[cell], before))) {
        made->name = cell_name(work, cell, field ? field->name : place->key);
        made->rank = field ? RANK_FIELD : RANK_HIDDEN;
        made->type = field ? field->type : (model_type){.tag = TYPE_NUMBER};
    }
}

bool find_features(position_cursor *here, case_list *cases) {
    process *game = here->game;
    gathering work = {here, game, cases, .at = 0};
    const world *state = &game->vm->state;
    for (; work.at < cases->nodes.count && process_ok(game) && position_load(here, cases->nodes.items[work.at]);
         work.at++) {
        work.next = 0;
        for (size_t i = 0; i < here->frames.count; i++) {
            see_frame(&work, &here->frames.items[i]);
        }
        for (size_t i = here->start_log; i < state->log.count; i++) {
            see_cell(&work, state->log.items[i].cell, state->log.items[i].before);
        }
    }
    intern_free(&work.keys);
    return process_has(game, !game->memory.failed);
}

static interval range_of(const case_list *cases, const feature *about) {
    interval range = {INFINITY, -INFINITY};
    for (size_t i = 0; about->values && about->type.tag == TYPE_NUMBER && i < cases->nodes.count; i++) {
        double value = about->values[i] == ABSENT ? NAN : (double)about->values[i];
        range = (interval){fmin(range.low, value), fmax(range.high, value)};
    }
    return range;
}

const char *describe_widest(position_cursor *here) {
    process *game = here->game;
    case_list cases = {0};
    game->engine->state = RUN_DONE;
    game->engine->byte_limit = SIZE_MAX;
    for (size_t at = NODE_START; at + 1 < game->nodes.count; at += 1 + game->nodes.count / SAMPLES) {
        node_kind kind = game->nodes.items[at].kind;
        process_has(game,
                    kind == NODE_END || kind == NODE_REWARD || ARENA_PUSH(&game->memory, &cases.nodes, (int32_t)at));
    }
    const feature *most = NULL;
    double widest = 0;
    bool found = find_features(here, &cases);
    for (size_t i = 0; found && i < cases.features.count; i++) {
        interval range = range_of(&cases, &cases.features.items[i]);
        if (cases.features.items[i].rank > RANK_PLACE && range.high - range.low > widest) {
            most = &cases.features.items[i];
            widest = range.high - range.low;
        }
    }
    engine_fail(game->engine, RUN_OVER_BUDGET);
    return most ? arena_format(&game->memory, " In them, \"%s\" varies most, by %.0f or more.%s", most->name, widest,
                               most->type.ranged ? "" : " If it has no limit, give it one.")
                : NULL;
}
