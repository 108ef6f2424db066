#include "interp/question/cases.h"

#include "lang/base/parts.h"
#include "lang/model/values.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LEAST_TRIALS_FOR_A_MEAN = 30 };     /* With fewer, the mean is too far from a normal distribution. */
static const double Z = 1.959963984540054; /* 95% of a normal distribution is within Z deviations of its mean. */

case_table *cases_new(const char *name, const char *label, model_type type) {
    case_table *table = calloc(1, sizeof *table);
    if (!table) {
        return NULL;
    }
    table->name = arena_string(&table->memory, name);
    table->label = arena_string(&table->memory, label);
    table->type = type;
    size_t parts = type.tag == TYPE_PARTS ? type.shape->parts.count : 0;
    bool made = !table->memory.failed && ARENA_RESERVE(&table->memory, &table->parts, parts);
    for (size_t i = 0; made && i < parts; i++) {
        const model_part *part = &type.shape->parts.items[i];
        table->parts.items[table->parts.count++] = cases_new(part->name, part->label, part->type);
        made = table->parts.items[i];
    }
    if (!made) {
        cases_free(table);
    }
    return made ? table : NULL;
}

void cases_free(case_table *table) {
    if (table) {
        for (size_t i = 0; i < table->parts.count; i++) {
            cases_free(table->parts.items[i]);
        }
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

/* Gives `usual` if it would be the same text, which may be a long one. */
static const char *written(arena *memory, const value_store *store, model_type type, word value, value_style style,
                           const char *usual) {
    buffer text = SHORT_BUFFER;
    value_write_as(store, type, value, style, &text);
    if (usual && !text.failed && !strcmp(buffer_text(&text), usual)) {
        buffer_free(&text);
        return usual;
    }
    return buffer_keep(&text, memory);
}

named_value name_value(arena *memory, const value_store *store, model_type type, word value) {
    named_value named = {.name = written(memory, store, type, value, AS_TYPED, NULL)};
    bool plain = tag_is_numeric(type.tag) && !type.percent;
    named.label = plain ? named.name : written(memory, store, type, value, AS_LABEL, named.name);
    named.figure = plain ? named.name : written(memory, store, type, value, AS_PLAIN, named.name);
    return memory->failed ? (named_value){0} : named;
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
    *column = (case_column){.value = value, .number = (double)value};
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
        column->number = mpq_get_d(big);
        mpq_clear(big);
    }
    return kept == VALUE_OK;
}

/* Adds the column if it is new. A value with parts is known by the column of each. */
static bool find_column(case_table *table, const value_store *store, word value, size_t *out) {
    case_column column;
    size_t parts[MOST_VALUE_PARTS];
    size_t parts_size = table->parts.count * sizeof *parts;
    bool found = adopt_value(table, store, value, &column);
    for (size_t i = 0; found && i < table->parts.count; i++) {
        found = find_column(table->parts.items[i], store, parts_get(store, value, i), &parts[i]);
    }
    bool added = false;
    int32_t place = !found       ? NOT_INTERNED
                    : parts_size ? intern(&table->column_of_value, parts, parts_size, &added)
                                 : intern(&table->column_of_value, &column.value, sizeof column.value, &added);
    *out = (size_t)place;
    if (place == NOT_INTERNED || !added) {
        return place != NOT_INTERNED;
    }
    named_value named = name_value(&table->memory, store, table->type, value);
    column.name = named.name;
    column.label = named.label;
    column.figure = named.figure;
    column.parts = parts_size ? arena_copy(&table->memory, parts, parts_size) : NULL;
    return !table->memory.failed && LIST_PUSH(&table->columns, column);
}

/* A case that is being added. */
typedef struct {
    odds_engine *engine; /* Or NULL. */
    bool counted;        /* The weights are counts of a simulation's trials. */
    const value_store *store;
    odds_answer answer;
    uint64_t trials;
    mpq_ptr scratch;
} weighed_case;

static bool keep_share(case_table *table, const weighed_case *from, mpz_srcptr weight, exact *out) {
    if (from->engine) {
        odds_reduce(from->engine, weight, from->scratch);
    } else {
        mpq_set_num(from->scratch, weight);
        mpq_set_den(from->scratch, from->answer.denominator);
        mpq_canonicalize(from->scratch);
    }
    return keep_exact(table, from->scratch, out);
}

static bool keep_any_share(case_table *table, const weighed_case *from, mpz_srcptr weight, bool *any, exact *out) {
    *any = weight && mpz_sgn(weight);
    return !*any || keep_share(table, from, weight, out);
}

static bool keep_trials_mean(case_table *table, const weighed_case *from, exact *out) {
    mpq_t sum;
    mpq_init(sum);
    mpq_ptr term = from->scratch;
    for (size_t i = 0; i < from->answer.count; i++) {
        if (table->type.tag == TYPE_NUMBER) {
            big_set_word(mpq_numref(term), from->answer.values[i]);
            mpz_addmul(mpq_numref(sum), mpq_numref(term), from->answer.weights[i]);
        } else {
            fraction_to_big(from->store, from->answer.values[i], term);
            mpz_mul(mpq_numref(term), mpq_numref(term), from->answer.weights[i]);
            mpq_canonicalize(term);
            mpq_add(sum, sum, term);
        }
    }
    mpz_mul(mpq_denref(sum), mpq_denref(sum), from->answer.denominator);
    mpq_canonicalize(sum);
    bool kept = keep_exact(table, sum, out);
    mpq_clear(sum);
    return kept;
}

/* Whole numbers are measured from the first of them, so that a large constant added to a die loses nothing. */
static double distance_from_first(const case_table *table, const case_outcome *outcomes, size_t index) {
    const case_column *first = &table->columns.items[outcomes[0].column];
    const case_column *column = &table->columns.items[outcomes[index].column];
    word gap;
    bool whole = table->type.tag == TYPE_NUMBER && number_add(column->value, -first->value, &gap);
    return whole ? (double)gap : column->number - first->number;
}

static double trials_sd(const case_table *table, const case_odds *odds) {
    const case_outcome *outcomes = table->outcomes.items + odds->first;
    double mean = 0;
    double variance = 0;
    for (size_t i = 0; i < odds->count; i++) {
        mean += outcomes[i].chance.decimal * distance_from_first(table, outcomes, i);
    }
    for (size_t i = 0; i < odds->count; i++) {
        double gap = distance_from_first(table, outcomes, i) - mean;
        variance += outcomes[i].chance.decimal * gap * gap;
    }
    return sqrt(variance);
}

/* The first two moments: the mean, and the variance as a standard deviation. */
static bool keep_true_moments(case_table *table, const odds_answer *answer, case_odds *odds) {
    odds->has_mean = answer->mean.value;
    odds->infinite_mean = answer->mean.kind == FIGURE_INFINITE;
    odds->sd = answer->variance.value ? sqrt(mpq_get_d(answer->variance.value)) : 0;
    odds->has_sd = answer->variance.value && isfinite(odds->sd);
    return !odds->has_mean || keep_exact(table, answer->mean.value, &odds->mean);
}

static bool keep_moments(case_table *table, const weighed_case *from, case_odds *odds) {
    if (!cases_are_numeric(table)) {
        return true;
    }
    if (from->counted) {
        odds->has_mean = true;
        odds->sd = trials_sd(table, odds);
        odds->has_sd = isfinite(odds->sd);
    }
    bool kept =
        from->counted ? keep_trials_mean(table, from, &odds->mean) : keep_true_moments(table, &from->answer, odds);
    odds->has_mean_interval = odds->trials >= LEAST_TRIALS_FOR_A_MEAN && odds->has_sd && odds->count > 1;
    double margin = odds->has_mean_interval ? Z * odds->sd / sqrt((double)odds->trials - 1) : 0;
    odds->mean_low = odds->mean.decimal - margin;
    odds->mean_high = odds->mean.decimal + margin;
    return kept;
}

static bool add_case(case_table *table, const weighed_case *from);

/* Adds a part's marginal distribution: each of its values, with the trials of all the outcomes that have it. */
static bool add_counted_part(case_table *table, const weighed_case *whole, size_t part) {
    interner seen = {0};
    word *values = calloc(whole->answer.count + 1, sizeof *values);
    mpz_t *weights = calloc(whole->answer.count + 1, sizeof *weights);
    weighed_case from = *whole;
    from.answer.count = 0;
    from.answer.values = values;
    from.answer.weights = (const mpz_t *)weights;
    bool kept = values && weights;
    for (size_t i = 0; kept && i < whole->answer.count; i++) {
        word value = parts_get(whole->store, whole->answer.values[i], part);
        bool added;
        int32_t place = intern(&seen, &value, sizeof value, &added);
        kept = place != NOT_INTERNED;
        if (kept && added) {
            values[from.answer.count++] = value;
            mpz_init_set(weights[place], whole->answer.weights[i]);
        } else if (kept) {
            mpz_add(weights[place], weights[place], whole->answer.weights[i]);
        }
    }
    kept = kept && add_case(table, &from);
    for (size_t i = 0; i < from.answer.count; i++) {
        mpz_clear(weights[i]);
    }
    free(weights);
    free(values);
    intern_free(&seen);
    return kept;
}

static bool add_case(case_table *table, const weighed_case *from) {
    const odds_answer *answer = &from->answer;
    case_odds odds = {.first = table->outcomes.count, .trials = from->trials, .rest = answer->rest};
    bool kept = true;
    for (size_t i = 0; kept && i < answer->count; i++) {
        case_outcome outcome = {0};
        if (mpz_sgn(answer->weights[i])) {
            kept = find_column(table, from->store, answer->values[i], &outcome.column) &&
                   keep_share(table, from, answer->weights[i], &outcome.chance);
            outcome.count = (uint64_t)(outcome.chance.decimal * (double)odds.trials + 0.5);
            kept = kept && LIST_PUSH(&table->outcomes, outcome);
            odds.count++;
        }
    }
    kept = kept && keep_any_share(table, from, answer->left_over, &odds.has_left_over, &odds.left_over) &&
           keep_any_share(table, from, answer->never_ends, &odds.has_never_ends, &odds.never_ends) &&
           keep_moments(table, from, &odds);
    odds.within = answer->bounded ? fmax(odds.left_over.decimal, DBL_MIN) : 0;
    for (size_t i = 0; kept && i < table->parts.count; i++) {
        weighed_case part = *from;
        part.answer = from->counted ? *answer : answer->parts[i];
        kept =
            from->counted ? add_counted_part(table->parts.items[i], from, i) : add_case(table->parts.items[i], &part);
    }
    return kept && LIST_PUSH(&table->cases, odds);
}

static bool add_weighed(case_table *table, weighed_case from) {
    mpq_t scratch;
    mpq_init(scratch);
    from.scratch = scratch;
    bool kept = add_case(table, &from);
    mpq_clear(scratch);
    return kept;
}

bool cases_add_exact(case_table *table, odds_engine *engine, const value_store *store, const odds_answer *answer) {
    return add_weighed(table, (weighed_case){.engine = engine, .store = store, .answer = *answer});
}

bool cases_add_counts(case_table *table, const value_store *store, const word *values, const uint64_t *counts,
                      size_t count) {
    mpz_t *weights = calloc(count + 1, sizeof *weights); /* The last is their sum. */
    if (!weights) {
        return false;
    }
    uint64_t trials = 0;
    for (size_t i = 0; i <= count; i++) {
        mpz_init(weights[i]);
        big_set_word(weights[i], (word)(i < count ? counts[i] : trials));
        trials += i < count ? counts[i] : 0;
    }
    odds_answer answer = {
        .count = count, .values = values, .weights = (const mpz_t *)weights, .denominator = weights[count]};
    table->simulated = true;
    bool kept = add_weighed(table, (weighed_case){.counted = true, .store = store, .answer = answer, .trials = trials});
    for (size_t i = 0; i <= count; i++) {
        mpz_clear(weights[i]);
    }
    free(weights);
    return kept;
}

bool cases_add_failure(case_table *table, const char *reason) {
    case_odds odds = {.first = table->outcomes.count, .failure = arena_string(&table->memory, reason)};
    bool kept = odds.failure;
    for (size_t i = 0; kept && i < table->parts.count; i++) {
        kept = cases_add_failure(table->parts.items[i], reason);
    }
    return kept && LIST_PUSH(&table->cases, odds);
}

bool cases_bound_mean(case_table *table, case_odds *odds, double low, double high) {
    mpq_t middle;
    mpq_init(middle);
    mpq_set_d(middle, low / 2 + high / 2);
    odds->has_mean = odds->has_mean_interval = true;
    odds->mean_low = low;
    odds->mean_high = high;
    bool kept = keep_exact(table, middle, &odds->mean);
    mpq_clear(middle);
    return kept;
}

size_t cases_bytes(const case_table *table) {
    size_t bytes = table->memory.bytes + intern_memory(&table->numbers) + intern_memory(&table->values.kept) +
                   table->outcomes.count * sizeof(case_outcome);
    for (size_t i = 0; i < table->parts.count; i++) {
        bytes += cases_bytes(table->parts.items[i]);
    }
    return bytes;
}

size_t swept_inputs(const case_table *table) {
    size_t count = 0;
    for (size_t i = 0; i < table->inputs.count; i++) {
        count += table->inputs.items[i].swept;
    }
    return count;
}

void trial_interval(uint64_t count, uint64_t trials, double *low, double *high) {
    double n = (double)trials;
    double hits = (double)count;
    double centre = (hits + Z * Z / 2) / (n + Z * Z);
    double margin = Z * sqrt(hits * (n - hits) / n + Z * Z / 4) / (n + Z * Z);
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
