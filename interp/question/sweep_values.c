/* The values that one input is given: "3", "1..5", "1 to 5", "0..100:10", "a,c,e" or "all". */
#include "interp/question/sweep.h"

#include "lang/base/fraction.h"

#include <string.h>

enum { STEPS_IN_A_SHARE = 20 };

typedef struct {
    sweep *cases;
    sweep_input *out;
    value_reader reader;
    double *count;
} list_reader;

static status keep(const list_reader *read, word value) {
    return ARENA_PUSH(&read->cases->memory, &read->out->values, value) ? STATUS_DONE : STATUS_NO_MEMORY;
}

static status add_one(const list_reader *read, const char *typed) {
    word value;
    status ended = input_parse(&read->reader, &read->out->what, typed, &value);
    *read->count += 1;
    return ended == STATUS_DONE ? keep(read, value) : ended;
}

static status add_whole_range(const list_reader *read, word low, word high, word step) {
    uint64_t steps = ((uint64_t)high - (uint64_t)low) / (uint64_t)step;
    status ended = STATUS_DONE;
    *read->count += (double)steps + 1;
    for (uint64_t i = 0; ended == STATUS_DONE && i <= steps && *read->count <= MOST_SWEEP_CASES; i++) {
        ended = keep(read, (word)((uint64_t)low + i * (uint64_t)step));
    }
    return ended;
}

/* Without a step, shares go up by 5%, and larger fractions by 1. */
static status add_fraction_range(const list_reader *read, word low, word high, word step) {
    value_store *store = read->reader.values;
    word reach = 0;
    word one = 0;
    word steps = LARGEST_NUMBER;
    bool made =
        !fraction_subtract(store, high, low, &reach) && !fraction_make(store, 1, 1, &one) &&
        (step || !fraction_make(store, 1, fraction_compare(store, reach, one) > 0 ? 1 : STEPS_IN_A_SHARE, &step)) &&
        !fraction_divide(store, reach, step, &reach) &&
        fraction_round(store, reach, ROUND_DOWN, &steps) != VALUE_NO_MEMORY;
    *read->count += (double)steps + 1;
    for (word i = 0; made && i <= steps && *read->count <= MOST_SWEEP_CASES; i++) {
        made = keep(read, low) == STATUS_DONE && !fraction_add(store, low, step, &low);
    }
    return made ? STATUS_DONE : STATUS_NO_MEMORY;
}

static status add_range(const list_reader *read, word low, word high, word step) {
    if (read->out->what.type.tag == TYPE_FRACTION) {
        return add_fraction_range(read, low, high, step);
    }
    return add_whole_range(read, low, high, step ? step : 1);
}

static int compare(const list_reader *read, word a, word b) {
    return type_compare(read->reader.values, &read->out->what.type, a, b);
}

static status read_step(const list_reader *read, const char *typed, word *out) {
    input step = read->out->what;
    step.type = (model_type){.tag = step.type.tag == TYPE_FRACTION ? TYPE_FRACTION : TYPE_NUMBER};
    status ended = input_parse(&read->reader, &step, typed, out);
    if (ended == STATUS_DONE && compare(read, *out, 0) <= 0) {
        problem_error(read->reader.found, (span){0}, "the step of \"%s\" must be more than 0, but is %s", step.name,
                      typed);
        return STATUS_FAULT;
    }
    return ended;
}

/* Finds the ".." or the " to " of a range, or the dash of "1-5" as a chart's row would have it. Gives its length. */
static size_t range_mark(const input *what, const char *item, size_t *at) {
    static const char *const marks[] = {"..", " to ", "–", "-"};
    size_t figures = strspn(item, "0123456789.%/ ");
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *found = strstr(item, marks[i]);
        if (found && (i < 2 || (tag_is_numeric(what->type.tag) && figures && found == item + figures))) {
            *at = (size_t)(found - item);
            return strlen(marks[i]);
        }
    }
    return 0;
}

const char **join_ranges(arena *memory, const char *const *words, size_t count, size_t *joined_count) {
    const char **joined = arena_array(memory, count + 1, sizeof *joined);
    size_t kept = 0;
    for (size_t i = 0; joined && i < count; i++) {
        bool range =
            i + 2 < count && strchr(words[i], '=') && !strcmp(words[i + 1], "to") && !strchr(words[i + 2], '=');
        joined[kept++] = range ? arena_format(memory, "%s to %s", words[i], words[i + 2]) : words[i];
        i += range ? 2 : 0;
    }
    *joined_count = kept;
    return memory->failed ? NULL : joined;
}

static status add_item(const list_reader *read, char *item) {
    const input *what = &read->out->what;
    size_t at;
    size_t mark_length = range_mark(what, item, &at);
    if (!mark_length) {
        return add_one(read, item);
    }
    char *top = item + at + mark_length;
    char *colon = strchr(top, ':');
    word low = 0;
    word high = 0;
    word step = 0;
    item[at] = '\0';
    status ended = STATUS_DONE;
    if (colon) {
        *colon = '\0';
        ended = read_step(read, colon + 1, &step);
    }
    ended = ended == STATUS_DONE ? input_parse(&read->reader, what, item, &low) : ended;
    ended = ended == STATUS_DONE ? input_parse(&read->reader, what, top, &high) : ended;
    if (ended == STATUS_DONE && compare(read, low, high) > 0) {
        problem_error(read->reader.found, (span){0}, "the range %s..%s of \"%s\" runs backwards", item, top,
                      what->name);
        problem_advice(read->reader.found, "%s=%s..%s", what->name, top, item);
        return STATUS_FAULT;
    }
    return ended == STATUS_DONE ? add_range(read, low, high, step) : ended;
}

static status add_all(const list_reader *read) {
    const input *what = &read->out->what;
    if (what->type.tag == TYPE_FLAG || what->type.tag == TYPE_SCALE) {
        return add_range(read, 0, what->type.scale ? (word)what->type.scale->values.count - 1 : 1, 0);
    }
    if (what->type.ranged) {
        return add_range(read, what->type.low, what->type.high, 0);
    }
    problem_error(read->reader.found, (span){0}, "\"%s\" has no range, so there is no end to all its values",
                  what->name);
    problem_advice(read->reader.found, "%s=1..10", what->name);
    return STATUS_FAULT;
}

/* A scale may have a value called "all", or a label with a comma in it. */
static bool is_one_value(const input *what, const char *typed) {
    if (!typed || what->type.tag == TYPE_TEXT || !type_is_simple(what->type)) {
        return true;
    }
    for (size_t i = 0; what->type.scale && i < what->type.scale->values.count; i++) {
        const model_scale_value *value = &what->type.scale->values.items[i];
        if (same_name(typed, value->name) || same_name(typed, value->label)) {
            return true;
        }
    }
    size_t at;
    return !strchr(typed, ',') && !range_mark(what, typed, &at) && !same_name(typed, "all");
}

status read_sweep_values(sweep *cases, const char *typed, sweep_input *out, double *count) {
    list_reader read = {cases, out, {.values = &cases->vm->values, .found = cases->vm->found}, count};
    if (is_one_value(&out->what, typed)) {
        return add_one(&read, typed);
    }
    out->swept = true;
    if (same_name(typed, "all")) {
        return add_all(&read);
    }
    char *item = arena_string(&cases->memory, typed);
    status ended = item ? STATUS_DONE : STATUS_NO_MEMORY;
    while (ended == STATUS_DONE && item) {
        char *comma = strchr(item, ',');
        if (comma) {
            *comma = '\0';
        }
        ended = add_item(&read, item);
        item = comma ? comma + 1 : NULL;
    }
    return ended;
}
