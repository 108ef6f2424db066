#include "interp/design/diff/landmarks.h"

#include "lang/bytecode/reads.h"

#include <string.h>

/* Two such numbers can be added, or one stepped past, and still be exact as a double. */
#define LARGEST_LANDMARK INT64_C(4000000000000000)

typedef struct {
    arena *memory;
    const value_store *constants;
    int surplus;
    landmark_list *out;
} collector;

static void add_landmark(const collector *c, type_tag type, word value) {
    landmark made = {.numerator = value, .denominator = 1, .surplus = c->surplus};
    bool fits = type == TYPE_NUMBER || type == TYPE_TEXT;
    if (type == TYPE_TEXT) {
        made.text = store_bytes(c->constants, value, NULL);
    } else if (type == TYPE_FRACTION) {
        mpq_t big;
        mpq_init(big);
        fraction_to_big(c->constants, value, big);
        fits = big_to_word(mpq_numref(big), &made.numerator) && big_to_word(mpq_denref(big), &made.denominator);
        mpq_clear(big);
    }
    if (fits && llabs(made.numerator) <= LARGEST_LANDMARK && made.denominator <= LARGEST_LANDMARK) {
        (void)ARENA_PUSH(c->memory, c->out, made);
    }
}

static bool see_constant(void *user, const model_expr *expr) {
    if (expr->tag == EXPR_CONSTANT) {
        add_landmark(user, expr->type.tag, expr->value);
    }
    return true;
}

static void add_boundaries(const collector *c, type_tag type, const model_key *key) {
    for (size_t i = 0; i < key->ranges.count; i++) {
        if (!key->ranges.items[i].no_low) {
            add_landmark(c, type, key->ranges.items[i].low);
        }
        if (!key->ranges.items[i].no_high) {
            add_landmark(c, type, key->ranges.items[i].high);
        }
    }
}

static void add_rule(collector *c, const model_rule *rule) {
    rule_walk(rule, see_constant, c);
    const model_table *table = rule->table;
    for (size_t row = 0; table && row < table->rows.count; row++) {
        for (size_t key = 0; key < table->keys.count; key++) {
            add_boundaries(c, table->keys.items[key].value->type.tag, &table->rows.items[row].keys[key]);
        }
    }
    for (size_t column = 0; table && column < table->columns.count; column++) {
        add_boundaries(c, table->across.value->type.tag, &table->columns.items[column]);
    }
}

static int numbers_then_texts(const void *first, const void *second) {
    const landmark *a = first;
    const landmark *b = second;
    if (a->text || b->text) {
        return a->text && b->text ? strcmp(a->text, b->text) : a->text ? 1 : -1;
    }
    return ORDER_OF(landmark_value(a), landmark_value(b));
}

bool find_landmarks(arena *memory, sweep *const cases[SIDES], landmark_list *out) {
    for (diff_side side = BEFORE; side < SIDES; side++) {
        const program *code = cases[side]->vm->code;
        const rule_list *rules = &code->rules->rules;
        collector c = {memory, &code->rules->values, side == AFTER ? 1 : -1, out};
        bool *reached = arena_array(memory, rules->count, sizeof *reached);
        if (!reached || !program_rules_reached(code, sweep_function(cases[side]), reached)) {
            return false;
        }
        for (size_t i = 0; i < rules->count; i++) {
            if (reached[i] || rules->items[i]->tag == RULE_DEFAULT) {
                add_rule(&c, rules->items[i]);
            }
        }
    }
    if (out->count) {
        qsort(out->items, out->count, sizeof *out->items, numbers_then_texts);
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        if (kept && !numbers_then_texts(&out->items[kept - 1], &out->items[i])) {
            out->items[kept - 1].surplus += out->items[i].surplus;
        } else {
            out->items[kept++] = out->items[i];
        }
    }
    out->count = kept;
    return !memory->failed;
}
