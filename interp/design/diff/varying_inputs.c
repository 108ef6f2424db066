#include "interp/design/diff/varying_inputs.h"

#include "lang/base/fraction.h"

#include <string.h>

enum { NEAR_STOPS = 8, USUAL_COUNT = 3, FRACTION_STEPS = 20, FAR_STEPS = 10, MOST_HALVES = 20 };

typedef struct {
    arena *memory;
    sweep *const *cases;
    dial *made;
    diff_side side; /* Whose declaration suggests the values. */
} dial_maker;

static const model_default *initial_of(const sweep *cases, const input *what) {
    return what->field ? &what->field->initial : &cases->rule->locals.items[what->parameter].initial;
}

/* A value is kept only if each ruleset that has the input accepts it. */
static void add_stop(dial_maker *m, word value) {
    dial *made = m->made;
    const value_store *store = &m->cases[m->side]->vm->values;
    dial_stop stop = {.typed = name_value(m->memory, store, made->what[m->side]->type, value).name};
    problems ignored = {0};
    bool accepted = stop.typed != NULL;
    for (diff_side side = BEFORE; accepted && side < SIDES; side++) {
        input_reader reader = {.values = &m->cases[side]->vm->values, .found = &ignored};
        status read =
            made->what[side] ? input_parse(&reader, made->what[side], stop.typed, &stop.value[side]) : STATUS_DONE;
        accepted = read == STATUS_DONE;
        m->memory->failed |= read == STATUS_NO_MEMORY;
    }
    problems_free(&ignored);
    m->memory->failed |= !stop.typed;
    for (size_t i = 0; accepted && stop.typed && i < made->stop_count; i++) {
        accepted = !made->stops[i].typed || strcmp(made->stops[i].typed, stop.typed) != 0;
    }
    if (accepted && made->stop_count < MOST_STOPS) {
        made->stops[made->stop_count++] = stop;
    }
}

static void add_stops_around(dial_maker *m, word centre, word low, word high, bool bounded) {
    m->made->whole = bounded && (double)high - (double)low < MOST_STOPS - 1;
    word reach = m->made->whole ? MOST_STOPS : NEAR_STOPS;
    for (word away = 0; away <= reach; away++) {
        if (centre + away <= high) {
            add_stop(m, centre + away);
        }
        if (centre - away >= low) {
            add_stop(m, centre - away);
        }
    }
    for (word step = 0; !m->made->whole && bounded && step <= FAR_STEPS; step++) {
        add_stop(m, step == FAR_STEPS ? high : low + (high / FAR_STEPS - low / FAR_STEPS) * step);
    }
}

static void add_fraction_stops(dial_maker *m, model_type type) {
    value_store *store = &m->cases[m->side]->vm->values;
    for (word step = 0; step <= FRACTION_STEPS; step++) {
        word value;
        word width;
        /* The middle comes first. */
        value_status made =
            fraction_make(store, (step + FRACTION_STEPS / 2) % (FRACTION_STEPS + 1), FRACTION_STEPS, &value);
        if (type.ranged && made == VALUE_OK &&
            (made = fraction_subtract(store, type.high, type.low, &width)) == VALUE_OK &&
            (made = fraction_multiply(store, value, width, &value)) == VALUE_OK) {
            made = fraction_add(store, value, type.low, &value);
        }
        if (made == VALUE_OK) {
            add_stop(m, value);
        }
    }
    /* Without a range it may be a ratio, such as 3 to 1. */
    for (word halves = 3; !type.ranged && halves <= MOST_HALVES; halves += halves < 4 ? 1 : 2) {
        word value;
        if (fraction_make(store, halves, 2, &value) == VALUE_OK) {
            add_stop(m, value);
        }
    }
}

static void add_stops(dial_maker *m) {
    const input *what = m->made->what[m->side];
    const model_default *initial = initial_of(m->cases[m->side], what);
    model_type type = what->type;
    bool required = false;
    for (diff_side side = BEFORE; side < SIDES; side++) {
        const input *same = m->made->what[side];
        required |= same && !same->field && !initial_of(m->cases[side], same)->exists;
    }
    m->made->stop_count = !required;
    if (type.tag == TYPE_FRACTION) {
        add_fraction_stops(m, type);
    } else if (type.tag == TYPE_FLAG || type.tag == TYPE_SCALE) {
        word last = type.scale ? (word)type.scale->values.count - 1 : 1;
        add_stops_around(m, initial->exists ? initial->value : last / 2, 0, last, true);
    } else if (type.ranged) {
        word middle = type.low / 2 + type.high / 2 + (type.low & type.high & 1);
        word usual = middle > type.low + NEAR_STOPS && type.low >= 0 ? type.low + USUAL_COUNT : middle;
        add_stops_around(m, initial->exists && !initial->rule ? initial->value : usual, type.low, type.high, true);
    } else {
        word centre = initial->exists ? initial->value : what->field ? 0 : USUAL_COUNT;
        add_stops_around(m, centre, centre < 0 ? -LARGEST_NUMBER : 0, LARGEST_NUMBER, false);
    }
}

static bool see_units(void *found, const model_expr *expr) {
    bool loops = tag_loops(expr->tag);
    *(bool *)found |= loops && (expr->loop->over == OVER_SUBORDINATES || expr->loop->over == OVER_KIND);
    return true;
}

/* A derived field follows the fields that it comes from, unless those are other units', which a question has none of.
 */
static bool can_be_varied(const input *what) {
    type_tag type = what->type.tag;
    bool from_others = false;
    if (what->field && what->field->rule) {
        rule_walk(what->field->rule, see_units, &from_others);
    }
    return (type == TYPE_NUMBER || type == TYPE_FRACTION || type == TYPE_FLAG || type == TYPE_SCALE) &&
           (!what->field || !what->field->rule || from_others);
}

static bool has_dial(const dial_list *dials, const char *name) {
    for (size_t i = 0; i < dials->count; i++) {
        if (typed_same(name, strlen(name), dials->items[i].name)) {
            return true;
        }
    }
    return false;
}

bool find_dials(arena *memory, sweep *const cases[SIDES], dial_list *out) {
    input_list offered[SIDES] = {{0}, {0}};
    input_list read[SIDES] = {{0}, {0}};
    for (diff_side side = BEFORE; side < SIDES; side++) {
        const program *code = cases[side]->vm->code;
        if (!inputs_of_question(memory, code->rules, cases[side]->rule, cases[side]->kind, &offered[side]) ||
            !inputs_read(memory, code, cases[side]->rule, cases[side]->kind, &read[side])) {
            return false;
        }
    }
    for (int side = AFTER; side >= BEFORE; side--) {
        for (size_t i = 0; i < read[side].count && out->count < MOST_DIALS; i++) {
            const input *what = &read[side].items[i];
            if (!can_be_varied(what) || has_dial(out, what->name)) {
                continue;
            }
            const model_table *table = cases[side]->rule->table;
            dial made = {.name = what->name,
                         .is_shift =
                             table && table->across.value && !what->field && what->parameter == table->shift_local};
            made.what[side] = what;
            made.what[!side] = input_find(&offered[!side], what->name, strlen(what->name), "", NULL);
            add_stops(&(dial_maker){memory, cases, &made, (diff_side)side});
            if (made.stop_count && !ARENA_PUSH(memory, out, made)) {
                return false;
            }
        }
    }
    return !memory->failed;
}
