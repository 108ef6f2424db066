#include "interp/odds/decision/features.h"

#include "interp/vm/setup.h"
#include "lang/base/roll.h"

typedef struct {
    position_cursor *here;
    process *game;
    case_list *cases;
    size_t at;     /* The case in hand. */
    interner keys; /* A key's number is its feature's. */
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
    int32_t number = intern(&work->keys, key, 3 * sizeof *key, &added);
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
    return process_spend(game, 3) && added ? about : NULL;
}

static const named_register *name_of(const function *body, int32_t at, int32_t reg) {
    const named_register *found = NULL;
    for (size_t i = 0; i < body->name_count && body->names[i].from <= at; i++) {
        found = body->names[i].reg == reg ? &body->names[i] : found;
    }
    return found && found->name ? found : NULL;
}

static void see_frame(gathering *work, const position_frame *call) {
    position_cursor *here = work->here;
    const function *body = body_of(here, call);
    bool is_choice = call == position_top(here);
    word depth = body->effects & EFFECT_RECURS ? call - here->frames.items : 0;
    word frame = depth << 32 | call->function_index;
    feature *made = is_choice ? NULL : note_value(work, (word[]){frame, -1, 0}, call->at, ABSENT);
    if (made) {
        made->name = body->rule && body->rule->name ? arena_format(&work->game->memory, "where in %s", body->rule->name)
                                                    : "where";
        made->rank = body->rule ? RANK_PLACE : RANK_HIDDEN;
        made->place_in = body;
    }
    for (const int32_t *reg = registers_held(here, call); *reg >= 0 && (!is_choice || *reg < body->parameter_count);
         reg++) {
        const named_register *named = name_of(body, call->at, *reg);
        word key[] = {frame, *reg, named ? named - body->names : -1};
        made = note_value(work, key, here->registers.items[call->base + (size_t)*reg], ABSENT);
        if (made) {
            made->name = named ? named->name : "a running value";
            made->rank = !named               ? RANK_HIDDEN
                         : is_choice          ? RANK_PARAMETER
                         : named->is_variable ? RANK_VARIABLE
                                              : RANK_WORKING;
            made->type = named ? named->type : (model_type){.tag = TYPE_NUMBER};
        }
    }
}

static void name_cell(gathering *work, size_t cell, feature *made) {
    const machine *vm = work->game->vm;
    const world *state = &vm->state;
    bool of_game = cell < state->game_size;
    size_t beyond = cell - state->game_size;
    const slot *place =
        of_game ? &vm->code->layout.game.items[cell] : &vm->code->layout.unit.items[beyond % state->unit_size];
    bool is_field = place->role == SLOT_FIELD || place->role == SLOT_GIVEN_VALUE;
    buffer name = SHORT_BUFFER;
    if (!of_game) {
        unit_write_name(vm, (word)(beyond / state->unit_size) + 1, &name);
    }
    buffer_format(&name, "%s%s", of_game ? "" : ".", is_field ? place->field->name : place->key);
    made->name = buffer_keep(&name, &work->game->memory);
    made->rank = is_field ? RANK_FIELD : RANK_HIDDEN;
    made->type = is_field ? place->field->type : (model_type){.tag = TYPE_NUMBER};
}

static void see_world(gathering *work) {
    const position_cursor *here = work->here;
    const world *state = &work->game->vm->state;
    for (size_t i = here->start_log; i < state->log.count; i++) {
        size_t cell = state->log.items[i].cell;
        feature *made =
            note_value(work, (word[]){-1, (word)cell, 0}, state->cells.items[cell], state->log.items[i].before);
        if (made) {
            name_cell(work, cell, made);
        }
    }
}

bool find_features(position_cursor *here, case_list *cases) {
    process *game = here->game;
    gathering work = {here, game, cases, .at = 0};
    cases->answers = process_array(game, cases->nodes.count, sizeof *cases->answers);
    for (; work.at < cases->nodes.count && process_ok(game) && position_load(here, cases->nodes.items[work.at]);
         work.at++) {
        int32_t at = cases->nodes.items[work.at];
        cases->answers[work.at] = roll_fallen(&game->vm->values, offer_of(game, at)->allowed, (size_t)game->pick[at]);
        for (size_t i = 0; i < here->frames.count; i++) {
            see_frame(&work, &here->frames.items[i]);
        }
        see_world(&work);
    }
    intern_free(&work.keys);
    return process_has(game, !game->memory.failed);
}
