#include "interp/odds/tails/form.h"

#include "lang/base/fraction.h"

#include <stddef.h>
#include <string.h>

word fraction_of_whole(odds_engine *engine, word number) {
    word fraction = 0;
    value_made(engine, fraction_make(&engine->vm->values, number, 1, &fraction));
    return fraction;
}

linear_form form_of(odds_engine *engine, word value, bool is_fraction) {
    linear_form says = {0};
    if (!is_tail(value)) {
        says.kind = FORM_EXACT;
        says.constant = is_fraction ? value : fraction_of_whole(engine, value);
    } else if (tail_form(value)) {
        int32_t number = (int32_t)tail_form(value) - 1;
        memcpy(&says, intern_key(&engine->forms, number), intern_length(&engine->forms, number));
    }
    return says;
}

linear_form form_of_variable(odds_engine *engine, word variable) {
    return (linear_form){.kind = FORM_EXACT, .count = 1, .terms = {{variable, fraction_of_whole(engine, 1)}}};
}

word tail_with_form(odds_engine *engine, word tail, const linear_form *says) {
    word plain = tail - tail_form(tail);
    if (says->kind == FORM_NOTHING && says->count == 0) {
        return plain;
    }
    size_t length = offsetof(linear_form, terms) + (size_t)says->count * sizeof(form_term);
    int32_t number = intern(&engine->forms, says, length, NULL);
    allocated(engine, number != NOT_INTERNED);
    engine_fail(engine, number + 1 < TAIL_FORMS ? RUN_DONE : RUN_OVER_BUDGET);
    return spend(engine, 20) ? plain + number + 1 : plain;
}

linear_form form_sum(odds_engine *engine, linear_form a, const linear_form *b) {
    value_store *store = &engine->vm->values;
    a.kind = a.kind < b->kind ? a.kind : b->kind;
    value_made(engine, fraction_add(store, a.constant, b->constant, &a.constant));
    a.constant = a.kind > FORM_INFINITE ? a.constant : 0;
    for (word i = 0; i < b->count && engine_ok(engine); i++) {
        word place = 0;
        while (place < a.count && a.terms[place].variable != b->terms[i].variable) {
            place++;
        }
        if (place < a.count) {
            value_made(engine, fraction_add(store, a.terms[place].factor, b->terms[i].factor, &a.terms[place].factor));
        } else if (engine_fail(engine, place < MOST_TERMS ? RUN_DONE : RUN_OVER_BUDGET)) {
            a.terms[a.count++] = b->terms[i];
        }
    }
    return a;
}

linear_form form_scaled(odds_engine *engine, linear_form a, word factor) {
    value_store *store = &engine->vm->values;
    a.kind = a.kind == FORM_INFINITE && fraction_compare(store, factor, 0) < 0 ? FORM_NOTHING : a.kind;
    value_made(engine, fraction_multiply(store, a.constant, factor, &a.constant));
    for (word i = 0; i < a.count; i++) {
        value_made(engine, fraction_multiply(store, a.terms[i].factor, factor, &a.terms[i].factor));
    }
    return a;
}

linear_form form_take(linear_form *whole, word first, word last) {
    linear_form taken = {.kind = whole->kind, .constant = whole->constant};
    linear_form left = {.kind = FORM_EXACT};
    for (word i = 0; i < whole->count; i++) {
        linear_form *into = whole->terms[i].variable >= first && whole->terms[i].variable <= last ? &taken : &left;
        into->terms[into->count++] = whole->terms[i];
    }
    *whole = left;
    return taken;
}
