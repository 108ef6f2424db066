/* Puts a table's outcomes in their natural order, once every case has been added. */
#include "interp/question/cases.h"

#include <ctype.h>
#include <string.h>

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
    for (size_t i = 0; i < table->parts.count; i++) {
        if (a->parts[i] != b->parts[i] || i + 1 == table->parts.count) {
            return ORDER_OF(a->parts[i], b->parts[i]);
        }
    }
    if (table->type.tag == TYPE_TEXT) {
        return a->order != b->order ? ORDER_OF(a->order, b->order) : compare_texts(a->name, b->name);
    }
    return type_compare(&table->values, &table->type, a->value, b->value);
}

static int compare_outcomes(const void *first, const void *second) {
    size_t a = ((const case_outcome *)first)->column;
    size_t b = ((const case_outcome *)second)->column;
    return ORDER_OF(a, b);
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

/* If the table is part number `part` of `whole`, that table's columns follow it. */
static bool sort_columns(case_table *table, case_table *whole, size_t part) {
    size_t count = table->columns.count;
    sorted_column *sorted = calloc(count + 1, sizeof *sorted);
    size_t *new_places = calloc(count + 1, sizeof *new_places);
    bool ready = sorted && new_places;
    if (ready && count) {
        for (size_t i = 0; i < count; i++) {
            sorted[i] = (sorted_column){table, table->columns.items[i], i};
        }
        qsort(sorted, count, sizeof *sorted, compare_columns);
        for (size_t i = 0; i < count; i++) {
            table->columns.items[i] = sorted[i].column;
            table->columns.items[i].value = table->parts.count ? (word)i : sorted[i].column.value;
            new_places[sorted[i].was] = i;
        }
        for (size_t i = 0; i < table->cases.count; i++) {
            renumber_outcomes(table, &table->cases.items[i], new_places);
        }
        for (size_t i = 0; whole && i < whole->columns.count; i++) {
            whole->columns.items[i].parts[part] = new_places[whole->columns.items[i].parts[part]];
        }
    }
    free(new_places);
    free(sorted);
    table->type.scale = NULL;
    table->type.shape = NULL;
    return ready;
}

bool cases_finish(case_table *table) {
    for (size_t i = 0; i < table->parts.count; i++) {
        case_table *part = table->parts.items[i];
        part->inputs = table->inputs;
        part->series = table->series;
        part->given = table->given;
        part->seed = table->seed;
        part->simulated = table->simulated;
        part->stopped_early = table->stopped_early;
        if (!sort_columns(part, table, i)) {
            return false;
        }
    }
    return sort_columns(table, NULL, 0) && !table->memory.failed;
}
