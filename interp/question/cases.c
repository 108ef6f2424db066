#include "interp/question/cases.h"

#include "lang/base/fraction.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

void cases_free(case_table *table) {
    if (table) {
        LIST_FREE(&table->cases);
        LIST_FREE(&table->outcomes);
        LIST_FREE(&table->columns);
        intern_free(&table->numbers);
        intern_free(&table->column_of_value);
        store_free(&table->values);
        arena_free(&table->memory);
        free(table);
    }
}

static const char *written(arena *memory, const value_store *store, model_type type, word value) {
    buffer text = {0};
    value_write(store, type, value, &text);
    const char *name = text.failed ? NULL : arena_text(memory, buffer_text(&text), text.length);
    buffer_free(&text);
    return name;
}

named_value name_value(arena *memory, const value_store *store, model_type type, word value) {
    const char *name = written(memory, store, type, value);
    const char *label = name;
    const char *figure = type.percent ? written(memory, store, (model_type){.tag = type.tag}, value) : name;
    if (type.tag == TYPE_SCALE) {
        label = arena_format(memory, "%s", type.scale->values.items[value].label);
    } else if (type.tag == TYPE_FLAG) {
        label = value ? "Yes" : "No";
    }
    return name && label && figure ? (named_value){name, label, figure} : (named_value){0};
}

static int32_t keep_number(case_table *table, mpz_srcptr number) {
    return intern(&table->numbers, mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t), NULL);
}

mpz_srcptr cases_number(const case_table *table, int32_t place, mpz_t view) {
    size_t limbs = intern_length(&table->numbers, place) / sizeof(mp_limb_t);
    return mpz_roinit_n(view, intern_key(&table->numbers, place), (mp_size_t)limbs);
}

static bool keep_exact(case_table *table, const mpq_t fraction, exact *out) {
    mpz_srcptr above = mpq_numref(fraction);
    mpz_srcptr below = mpq_denref(fraction);
    /* In bytes and not limbs, so that a 32-bit build rounds the same fractions in the same way. */
    bool small =
        (mpz_size(above) > mpz_size(below) ? mpz_size(above) : mpz_size(below)) * sizeof(mp_limb_t) <= sizeof(word);
    double size = fabs(small ? mpz_get_d(above) / mpz_get_d(below) : mpq_get_d(fraction));
    if (size == 1 && mpz_cmpabs(above, below) < 0) {
        size -= DBL_EPSILON; /* Only what is certain may be shown as 100%. */
    }
    *out = (exact){keep_number(table, above), keep_number(table, below), mpz_sgn(above) < 0 ? -size : size};
    return out->numerator != NOT_INTERNED && out->denominator != NOT_INTERNED;
}

/* Texts and large fractions lie in the machine's store, which does not last. */
static bool adopt_value(case_table *table, const value_store *store, word value, case_column *column) {
    value_status kept = VALUE_OK;
    *column = (case_column){.value = value};
    if (table->type.tag == TYPE_TEXT) {
        size_t length;
        const void *text = store_bytes(store, value, &length);
        kept = store_keep(&table->values, text, length, &column->value);
        column->order = store->base && (size_t)value <= intern_count(&store->base->kept) ? value : INT64_MAX;
    } else if (table->type.tag == TYPE_FRACTION) {
        mpq_t big;
        mpq_init(big);
        fraction_to_big(store, value, big);
        kept = fraction_from_big(&table->values, big, &column->value);
        mpq_clear(big);
    }
    return kept == VALUE_OK;
}

static bool add_outcome(case_table *table, const value_store *store, word value, const mpq_t chance, uint64_t count) {
    case_column column;
    bool added;
    if (!adopt_value(table, store, value, &column)) {
        return false;
    }
    int32_t place = intern(&table->column_of_value, &column.value, sizeof column.value, &added);
    if (place == NOT_INTERNED) {
        return false;
    }
    if (added) {
        named_value named = name_value(&table->memory, store, table->type, value);
        column.name = named.name;
        column.label = named.label;
        column.figure = named.figure;
        if (!named.name || !LIST_PUSH(&table->columns, column)) {
            return false;
        }
    }
    case_outcome outcome = {.column = (size_t)place, .count = count};
    return keep_exact(table, chance, &outcome.chance) && LIST_PUSH(&table->outcomes, outcome);
}

/* Values times their weights, added up. */
typedef struct {
    mpq_t sum, term;
} weighted_sum;

static void add_weighted(weighted_sum *total, type_tag type, const value_store *store, word value, mpz_srcptr weight) {
    if (type == TYPE_NUMBER) {
        big_set_word(mpq_numref(total->term), value);
        mpz_addmul(mpq_numref(total->sum), mpq_numref(total->term), weight);
    } else if (type == TYPE_FRACTION) {
        fraction_to_big(store, value, total->term);
        mpz_mul(mpq_numref(total->term), mpq_numref(total->term), weight);
        mpq_canonicalize(total->term);
        mpq_add(total->sum, total->sum, total->term);
    }
}

static bool keep_mean(case_table *table, weighted_sum *total, mpz_srcptr denominator, case_odds *odds) {
    odds->has_mean = cases_are_numeric(table) && odds->count && !odds->has_never_ends;
    if (!odds->has_mean) {
        return true;
    }
    mpz_mul(mpq_denref(total->sum), mpq_denref(total->sum), denominator);
    mpq_canonicalize(total->sum);
    return keep_exact(table, total->sum, &odds->mean);
}

static bool keep_rest(case_table *table, odds_engine *engine, mpz_srcptr weight, mpq_t scratch, exact *out) {
    if (!mpz_sgn(weight)) {
        return true;
    }
    odds_reduce(engine, weight, scratch);
    return keep_exact(table, scratch, out);
}

bool cases_add_exact(case_table *table, odds_engine *engine, const value_store *store, const odds_answer *answer) {
    case_odds odds = {.first = table->outcomes.count,
                      .has_left_over = mpz_sgn(answer->left_over),
                      .has_never_ends = mpz_sgn(answer->never_ends)};
    weighted_sum total;
    mpq_t chance;
    mpq_init(total.sum);
    mpq_init(total.term);
    mpq_init(chance);
    bool kept = true;
    for (size_t i = 0; kept && i < answer->count; i++) {
        if (mpz_sgn(answer->weights[i])) {
            odds_reduce(engine, answer->weights[i], chance);
            add_weighted(&total, table->type.tag, store, answer->values[i], answer->weights[i]);
            kept = add_outcome(table, store, answer->values[i], chance, 0);
            odds.count++;
        }
    }
    kept = kept && keep_rest(table, engine, answer->left_over, chance, &odds.left_over) &&
           keep_rest(table, engine, answer->never_ends, chance, &odds.never_ends) &&
           keep_mean(table, &total, answer->denominator, &odds) && LIST_PUSH(&table->cases, odds);
    mpq_clear(chance);
    mpq_clear(total.term);
    mpq_clear(total.sum);
    return kept;
}

bool cases_add_counts(case_table *table, const value_store *store, const word *values, const uint64_t *counts,
                      size_t count) {
    case_odds odds = {.first = table->outcomes.count};
    for (size_t i = 0; i < count; i++) {
        odds.trials += counts[i];
    }
    weighted_sum total;
    mpq_t share;
    mpq_init(total.sum);
    mpq_init(total.term);
    mpq_init(share);
    bool kept = true;
    for (size_t i = 0; kept && i < count; i++) {
        if (counts[i]) {
            big_set_word(mpq_numref(share), (word)counts[i]);
            big_set_word(mpq_denref(share), (word)odds.trials);
            add_weighted(&total, table->type.tag, store, values[i], mpq_numref(share));
            mpq_canonicalize(share);
            kept = add_outcome(table, store, values[i], share, counts[i]);
            odds.count++;
        }
    }
    big_set_word(mpq_denref(share), (word)odds.trials);
    kept = kept && keep_mean(table, &total, mpq_denref(share), &odds) && LIST_PUSH(&table->cases, odds);
    table->simulated = true;
    mpq_clear(share);
    mpq_clear(total.term);
    mpq_clear(total.sum);
    return kept;
}

/* "9 hits" comes before "10 hits". */
static int compare_texts(const char *a, const char *b) {
    for (; *a && *b; a++, b++) {
        size_t a_digits = isdigit((unsigned char)*a) ? strspn(a, "0123456789") : 0;
        size_t b_digits = a_digits ? strspn(b, "0123456789") : 0;
        if (b_digits && a_digits != b_digits) {
            return a_digits < b_digits ? -1 : 1;
        }
        int digits_order = strncmp(a, b, b_digits);
        if (digits_order || *a != *b) {
            return digits_order ? digits_order : (unsigned char)*a - (unsigned char)*b;
        }
        a += b_digits ? b_digits - 1 : 0;
        b += b_digits ? b_digits - 1 : 0;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

typedef struct {
    const case_table *table;
    case_column column;
    size_t was;
} sorted_column;

static int compare_columns(const void *first, const void *second) {
    const case_table *table = ((const sorted_column *)first)->table;
    const case_column *a = &((const sorted_column *)first)->column;
    const case_column *b = &((const sorted_column *)second)->column;
    if (table->type.tag == TYPE_TEXT) {
        return a->order != b->order ? (a->order < b->order ? -1 : 1) : compare_texts(a->name, b->name);
    }
    return type_compare(&table->values, &table->type, a->value, b->value);
}

static int compare_outcomes(const void *first, const void *second) {
    size_t a = ((const case_outcome *)first)->column;
    size_t b = ((const case_outcome *)second)->column;
    return (a > b) - (a < b);
}

static void renumber_outcomes(case_table *table, const case_odds *odds, const size_t *new_places) {
    case_outcome *outcomes = table->outcomes.items + odds->first;
    bool in_order = true;
    for (size_t i = 0; i < odds->count; i++) {
        outcomes[i].column = new_places[outcomes[i].column];
        in_order &= !i || outcomes[i - 1].column < outcomes[i].column;
    }
    if (!in_order) {
        qsort(outcomes, odds->count, sizeof *outcomes, compare_outcomes);
    }
}

bool cases_finish(case_table *table) {
    size_t count = table->columns.count;
    table->type.scale = NULL;
    if (!count) {
        return true;
    }
    sorted_column *sorted = calloc(count, sizeof *sorted);
    size_t *new_places = calloc(count, sizeof *new_places);
    bool ready = sorted && new_places;
    if (ready) {
        for (size_t i = 0; i < count; i++) {
            sorted[i] = (sorted_column){table, table->columns.items[i], i};
        }
        qsort(sorted, count, sizeof *sorted, compare_columns);
        for (size_t i = 0; i < count; i++) {
            table->columns.items[i] = sorted[i].column;
            new_places[sorted[i].was] = i;
        }
        for (size_t i = 0; i < table->cases.count; i++) {
            renumber_outcomes(table, &table->cases.items[i], new_places);
        }
    }
    free(new_places);
    free(sorted);
    return ready;
}

size_t cases_bytes(const case_table *table) {
    return table->memory.bytes + intern_memory(&table->numbers) + intern_memory(&table->values.kept) +
           table->outcomes.count * sizeof(case_outcome);
}

size_t swept_inputs(const case_table *table) {
    size_t count = 0;
    for (size_t i = 0; i < table->inputs.count; i++) {
        count += table->inputs.items[i].swept;
    }
    return count;
}

void trial_interval(uint64_t count, uint64_t trials, double *low, double *high) {
    const double z = 1.959963984540054; /* 95% of a normal distribution is within z deviations of its mean. */
    double n = (double)trials;
    double hits = (double)count;
    double centre = (hits + z * z / 2) / (n + z * z);
    double margin = z * sqrt(hits * (n - hits) / n + z * z / 4) / (n + z * z);
    *low = count ? fmax(0, centre - margin) : 0;
    *high = count < trials ? fmin(1, centre + margin) : 1;
}

void cases_fraction(const case_table *table, exact fraction, mpq_t out) {
    mpz_t view;
    mpz_set(mpq_numref(out), cases_number(table, fraction.numerator, view));
    mpz_set(mpq_denref(out), cases_number(table, fraction.denominator, view));
    if (signbit(fraction.decimal)) {
        mpq_neg(out, out);
    }
}

const char *fraction_text(arena *memory, const mpq_t fraction) {
    char *text = arena_alloc(memory, mpz_sizeinbase(mpq_numref(fraction), 10) +
                                         mpz_sizeinbase(mpq_denref(fraction), 10) + sizeof "-/");
    return text ? mpq_get_str(text, 10, fraction) : "";
}
