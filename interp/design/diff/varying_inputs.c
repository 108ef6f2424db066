/* Boundary value analysis: an input that has too many values to try is tried on each side of every landmark. */
#include "interp/design/diff/varying_inputs.h"

#include "interp/design/diff/landmarks.h"
#include "lang/bytecode/reads.h"

#include <math.h>
#include <string.h>

enum { MOST_CANDIDATES = 1000, WIDEST_WHOLE = 128, NEAR = 8, USUAL_COUNT = 3, STEPS = 20 };

typedef struct {
    arena *memory;
    sweep *const *cases;
    landmark_list landmarks;
    interner offered;
    varying_input *made;
    diff_side side; /* Whose declaration suggests the values. */
    double usual;
} chooser;

static const model_default *initial_of(const sweep *cases, const input *what) {
    return what->field ? &what->field->initial : &cases->rule->locals.items[what->parameter].initial;
}

static bool loops_over_units(const void *unused, const model_expr *expr) {
    (void)unused;
    return tag_loops(expr->tag) && (expr->loop->over == OVER_SUBORDINATES || expr->loop->over == OVER_KIND);
}

/* A derived field follows the fields that it comes from, unless those belong to other units: a question has none. */
static bool can_be_varied(const input *what) {
    type_tag type = what->type.tag;

    return (tag_is_numeric(type) || type == TYPE_FLAG || type == TYPE_SCALE ||
            (type == TYPE_TEXT && (!what->field || what->field->role != FIELD_NAME))) &&
           (!what->field || !what->field->rule || rule_find(what->field->rule, loops_over_units, NULL));
}

/* A value is kept only if each ruleset that has the input accepts it. */
static void offer_typed(chooser *c, candidate next) {
    varying_input *made = c->made;
    bool accepted = false;
    c->memory->failed |= !next.typed || intern(&c->offered, next.typed, strlen(next.typed), &accepted) == NOT_INTERNED;
    problems ignored = {0};
    for (diff_side side = BEFORE; accepted && side < SIDES; side++) {
        value_reader reader = {.values = &c->cases[side]->vm->values, .found = &ignored};
        status read =
            made->what[side] ? input_parse(&reader, made->what[side], next.typed, &next.value[side]) : STATUS_DONE;
        accepted = read == STATUS_DONE;
        c->memory->failed |= read == STATUS_NO_MEMORY;
    }
    problems_free(&ignored);
    (void)(accepted && ARENA_PUSH(c->memory, &made->candidates, next));
}

static void offer(chooser *c, word numerator, word denominator, priority rank) {
    value_store *store = &c->cases[c->side]->vm->values;
    model_type type = c->made->what[c->side]->type;
    word value = numerator / denominator;
    if ((type.tag != TYPE_FRACTION || fraction_make(store, numerator, denominator, &value) == VALUE_OK) &&
        type_admits(store, &type, value) && (c->made->whole || c->made->candidates.count < MOST_CANDIDATES)) {
        double oddness = 100 % denominator ? 1 : 0; /* 33% reads better than 34/103. */
        offer_typed(c, (candidate){.typed = name_value(c->memory, store, type, value).name,
                                   .distance = fabs((double)numerator / (double)denominator - c->usual) + oddness,
                                   .rank = rank});
    }
}

static void offer_around(chooser *c, word centre, word reach, priority rank) {
    for (word away = -reach; away <= reach; away++) {
        offer(c, centre + away, 1, rank);
    }
}

/* A fraction has no next value, so it takes the mediant of two landmarks, which lies between them: 2/7 for 1/4, 1/3. */
static void offer_beside(chooser *c, size_t index, priority rank) {
    const landmark *spot = &c->landmarks.items[index];
    if (c->made->what[c->side]->type.tag == TYPE_NUMBER) {
        offer_around(c, spot->numerator / spot->denominator, 1, rank);
        return;
    }
    landmark below = index ? spot[-1] : (landmark){.numerator = -1};
    landmark above = index + 1 < c->landmarks.count && !spot[1].text ? spot[1] : (landmark){.numerator = 1};
    offer(c, spot->numerator, spot->denominator, rank);
    offer(c, spot->numerator + below.numerator, spot->denominator + below.denominator, rank);
    offer(c, spot->numerator + above.numerator, spot->denominator + above.denominator, rank);
}

static void offer_landmarks(chooser *c, priority rank) {
    type_tag type = c->made->what[c->side]->type.tag;
    for (size_t i = 0; i < c->landmarks.count && c->made->candidates.count < MOST_CANDIDATES; i++) {
        const landmark *spot = &c->landmarks.items[i];
        if ((spot->surplus != 0) != (rank == PRIORITY_CHANGED) || (spot->text != NULL) != (type == TYPE_TEXT)) {
            continue;
        }
        if (spot->text) {
            offer_typed(c, (candidate){.typed = spot->text, .rank = rank});
        } else {
            offer_beside(c, i, rank);
        }
    }
}

/* In "range + 5 <= 30" and "range * 2 <= 30", the edge is a changed constant with another undone. */
static void offer_combined(chooser *c) {
    size_t count = c->landmarks.count < WIDEST_WHOLE ? c->landmarks.count : WIDEST_WHOLE;
    for (const landmark *a = c->landmarks.items; count && a < c->landmarks.items + count; a++) {
        for (size_t i = 0; a->surplus && !a->text && i < count && !c->landmarks.items[i].text; i++) {
            double x = landmark_value(a);
            double y = landmark_value(&c->landmarks.items[i]);
            const double edges[] = {x - y, x + y, y - x, x * y, y != 0 ? x / y : 0};
            for (size_t edge = 0; edge < COUNT_OF(edges); edge++) {
                offer_around(c, fabs(edges[edge]) < (double)LARGEST_NUMBER ? (word)edges[edge] : 0, 1, PRIORITY_OTHER);
            }
        }
    }
}

static void offer_numbers(chooser *c, model_type type) {
    offer(c, (word)c->usual, 1, PRIORITY_CHANGED);
    offer_landmarks(c, PRIORITY_CHANGED);
    offer_around(c, (word)c->usual, 1, PRIORITY_LANDMARK);
    offer_landmarks(c, PRIORITY_LANDMARK);
    for (word value = type.low; c->made->whole && value <= type.high; value++) {
        offer(c, value, 1, PRIORITY_OTHER);
    }
    if (!c->made->whole) {
        offer_around(c, (word)c->usual, NEAR, PRIORITY_OTHER);
        for (word step = 0; type.ranged && step <= STEPS; step++) {
            offer(c, step == STEPS ? type.high : type.low + (type.high / STEPS - type.low / STEPS) * step, 1,
                  PRIORITY_OTHER);
        }
        offer_combined(c);
    }
}

static double as_decimal(const chooser *c, word fraction) {
    mpq_t big;
    mpq_init(big);
    fraction_to_big(&c->cases[c->side]->vm->values, fraction, big);
    double decimal = mpq_get_d(big);
    mpq_clear(big);
    return fmax(-MOST_FACES, fmin(decimal, MOST_FACES));
}

/* Without a range, a fraction may be a share or a ratio such as 3 to 1. */
static void offer_fractions(chooser *c, model_type type) {
    const double parts = 1000;
    double low = type.ranged ? as_decimal(c, type.low) : 0;
    double high = type.ranged ? as_decimal(c, type.high) : 1;
    c->usual = (low + high) / 2;
    offer(c, llround(c->usual * parts), (word)parts, PRIORITY_CHANGED);
    offer_landmarks(c, PRIORITY_CHANGED);
    offer_landmarks(c, PRIORITY_LANDMARK);
    for (word step = 0; step <= STEPS; step++) {
        offer(c, llround((low + (high - low) * (double)step / STEPS) * parts), (word)parts, PRIORITY_OTHER);
        offer(c, step, 2, PRIORITY_OTHER);
    }
}

/* A rule's parameter with no default is often a count, for which 3 is likelier than the middle of 0..1000. */
static word usual_number(const input *what, const model_default *initial) {
    model_type type = what->type;
    word middle = type.low / 2 + type.high / 2 + (type.low & type.high & 1);
    if (initial->exists && !initial->rule) {
        return initial->value;
    }
    if (!type.ranged) {
        return what->field ? 0 : USUAL_COUNT;
    }
    return middle > type.low + NEAR && type.low >= 0 ? type.low + USUAL_COUNT : middle;
}

static double value_count(model_type type) {
    return type.tag == TYPE_FLAG                    ? 2
           : type.tag == TYPE_SCALE                 ? (double)type.scale->values.count
           : type.tag == TYPE_NUMBER && type.ranged ? (double)type.high - (double)type.low + 1
                                                    : HUGE_VAL;
}

/* Where the rulesets have the same constant default, that value need not be tried again by name. */
static void offer_default(chooser *c) {
    const char *shared = NULL;
    bool alike = true;
    for (diff_side side = BEFORE; side < SIDES; side++) {
        const input *what = c->made->what[side];
        const model_default *initial = what ? initial_of(c->cases[side], what) : NULL;
        if (initial && !initial->exists && !what->field) {
            return;
        }
        if (initial) {
            const char *name = initial->exists && !initial->rule && can_be_varied(what)
                                   ? name_value(c->memory, &c->cases[side]->vm->values, what->type, initial->value).name
                                   : NULL;
            alike &= name && !what->holder && (!shared || !strcmp(shared, name));
            shared = name;
        }
    }
    c->memory->failed |= alike && shared && intern(&c->offered, shared, strlen(shared), NULL) == NOT_INTERNED;
    (void)ARENA_PUSH(c->memory, &c->made->candidates, (candidate){.rank = PRIORITY_CHANGED});
}

static void choose_candidates(chooser *c, double widest_whole) {
    varying_input *made = c->made;
    const model_default *initial = initial_of(c->cases[c->side], made->what[c->side]);
    model_type type = made->what[c->side]->type;
    intern_clear(&c->offered);
    offer_default(c);
    made->whole = value_count(type) <= widest_whole || type.tag == TYPE_SCALE;
    if (type.tag == TYPE_NUMBER) {
        c->usual = (double)usual_number(made->what[c->side], initial);
        offer_numbers(c, type);
    } else if (type.tag == TYPE_FRACTION) {
        offer_fractions(c, type);
    } else if (type.tag == TYPE_TEXT) {
        offer_landmarks(c, PRIORITY_CHANGED);
        offer_landmarks(c, PRIORITY_LANDMARK);
    } else {
        word count = (word)value_count(type);
        word usual = initial->exists ? initial->value : (count - 1) / 2;
        c->usual = (double)usual;
        for (word i = 0; i < count; i++) {
            offer(c, (usual + i) % count, 1, PRIORITY_CHANGED);
        }
    }
    for (size_t i = 0; i < made->candidates.count; i++) {
        for (priority rank = i ? made->candidates.items[i].rank : PRIORITY_CHANGED; rank < PRIORITIES; rank++) {
            made->up_to[rank]++;
        }
    }
}

static bool is_listed(const varying_inputs *list, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        if (same_name(name, list->items[i].name)) {
            return true;
        }
    }
    return false;
}

/* Adds those such as `foe.skill`. */
static bool add_held_inputs(arena *memory, const sweep *cases, input_list *read) {
    size_t kept = read->count;
    bool *is_read = arena_array(memory, cases->vm->code->rules->fields.count, sizeof *is_read);
    input_list held = {0};
    if (!is_read || !program_fields_read(cases->vm->code, sweep_function(cases), false, is_read) ||
        !inputs_of_question(memory, cases->vm->code->rules, cases->rule, cases->kind, &held)) {
        return false;
    }
    for (const input *what = held.items; what && what < held.items + held.count; what++) {
        input_list own = {read->items, kept, kept};
        (void)(what->holder && is_read[what->field->first->index] &&
               input_find(&own, what->holder->name, strlen(what->holder->name), "", NULL) &&
               ARENA_PUSH(memory, read, *what));
    }
    return !memory->failed;
}

static bool list_inputs(arena *memory, sweep *const cases[SIDES], varying_inputs *out) {
    for (int side = AFTER; side >= BEFORE; side--) {
        const sweep *other = cases[!side];
        const model_table *table = cases[side]->rule->table;
        input_list read = {0};
        input_list offered = {0};
        if (!inputs_read(memory, cases[side]->vm->code, cases[side]->rule, cases[side]->kind, &read) ||
            !add_held_inputs(memory, cases[side], &read) ||
            !inputs_of_question(memory, other->vm->code->rules, other->rule, other->kind, &offered)) {
            return false;
        }
        for (size_t i = 0; i < read.count && out->count < MOST_VARYING_INPUTS; i++) {
            const input *what = &read.items[i];
            varying_input made = {.name = what->name};
            made.is_shift = table && table->across.value && !what->field && what->parameter == table->shift_local;
            made.what[side] = what;
            made.what[!side] = input_find(&offered, what->name, strlen(what->name), "", NULL);
            (void)(can_be_varied(what) && !is_listed(out, what->name) && ARENA_PUSH(memory, out, made));
        }
    }
    return !memory->failed;
}

static diff_side side_of(const varying_input *varied) {
    return varied->what[AFTER] && can_be_varied(varied->what[AFTER]) ? AFTER : BEFORE;
}

bool find_varying_inputs(arena *memory, sweep *const cases[SIDES], varying_inputs *out) {
    chooser c = {.memory = memory, .cases = cases};
    if (!list_inputs(memory, cases, out) || !find_landmarks(memory, cases, &c.landmarks)) {
        return false;
    }
    double combinations = 1;
    for (size_t i = 0; i < out->count; i++) {
        combinations *= value_count(out->items[i].what[side_of(&out->items[i])]->type);
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        c.made = &out->items[i];
        c.side = side_of(c.made);
        choose_candidates(&c, combinations <= MOST_TRIES ? MOST_TRIES : WIDEST_WHOLE);
        out->items[kept] = *c.made;
        kept += c.made->candidates.count > 0;
    }
    out->count = kept;
    intern_free(&c.offered);
    return !memory->failed;
}
