/* Reads records into a machine. They may have been damaged, so every value is checked as the rules would check it. */
#include "interp/game/position.h"
#include "interp/game/saved/records.h"

#include <string.h>

enum { LONGEST_SHOWN = 60, DECIMAL = 10 };

typedef struct {
    position *now;
    problems *found;
    word unit;
    const char *at; /* The next line. */
    buffer text;
} loader;

static status damaged(const loader *from, const char *what, const char *line) {
    size_t length = strcspn(line, "\n");
    problem_error(from->found, NOWHERE, "the record \"%s\" %s%.*s", record_of(from->unit).text, what,
                  (int)(length < LONGEST_SHOWN ? length : LONGEST_SHOWN), line);
    return STATUS_FAULT;
}

static status bad_line(const loader *from) {
    return damaged(from, "has a line that makes no sense: ", from->at);
}

/* A number that runs to the end of its line. */
static bool read_digits(const char *text, uint64_t most, uint64_t *out) {
    const char *at = text;
    for (*out = 0; *at >= '0' && *at <= '9'; at++) {
        if (__builtin_mul_overflow(*out, DECIMAL, out) || __builtin_add_overflow(*out, *at - '0', out)) {
            return false;
        }
    }
    return at > text && *at == '\n' && *out <= most;
}

/* ---- Records ---- */

static status read_lines(loader *from) {
    const saved_form *form = form_of(from->now, from->unit);
    PASS(allocated(form));
    while (*from->at) {
        size_t length = strcspn(from->at, "\t\n");
        const char *end = from->at[length] == '\t' ? strchr(from->at + length, '\n') : NULL;
        int32_t place = end ? intern_find(&form->keys, from->at, length) : NOT_INTERNED;
        if (end && !strncmp(from->at, ORDERS_KEY, strlen(ORDERS_KEY))) {
            from->at = end + 1;
            continue;
        }
        if (place == NOT_INTERNED) {
            return bad_line(from);
        }
        const saved_slot *saved = &form->slots.items[place];
        const char *text = from->at + length + 1;
        word value = 0;
        status read = value_load(&from->now->vm->values, saved->type, text, (size_t)(end - text), &value);
        PASS(read == STATUS_FAULT ? bad_line(from) : read);
        PASS(put_value(from->now, from->unit, saved->slot, value));
        from->at = end + 1;
    }
    return STATUS_DONE;
}

static status read_heading(loader *from, const char *key, uint64_t most, uint64_t *out) {
    if (strncmp(from->at, key, strlen(key)) != 0 || !read_digits(from->at + strlen(key), most, out)) {
        return bad_line(from);
    }
    from->at = strchr(from->at, '\n') + 1;
    return STATUS_DONE;
}

static status read_game(loader *from) {
    uint64_t count = 0;
    uint64_t under_way = 0;
    PASS(read_heading(from, UNIT_COUNT_KEY, MOST_UNITS, &count));
    PASS(read_heading(from, DICE_KEY, UINT64_MAX, &from->now->vm->dice.generator));
    PASS(read_heading(from, UNDER_WAY_KEY, 1, &under_way));
    from->now->under_way = under_way;
    PASS(put_value(from->now, 0, GAME_UNIT_COUNT, (word)count));
    return read_lines(from);
}

static status read_unit(loader *from) {
    /* A removed unit is given a kind for a moment, because only a write makes room for its cells. */
    PASS(put_value(from->now, from->unit, UNIT_KIND, 1));
    if (!strcmp(from->at, REMOVED_RECORD)) {
        return put_value(from->now, from->unit, UNIT_KIND, 0);
    }
    const char *end = strchr(from->at, '\n');
    if (!end || strncmp(from->at, KIND_KEY, strlen(KIND_KEY)) != 0) {
        return bad_line(from);
    }
    from->text.length = 0;
    buffer_add(&from->text, from->at + strlen(KIND_KEY), (size_t)(end - from->at) - strlen(KIND_KEY));
    PASS(allocated(!from->text.failed));
    const model_kind *kind = model_find_kind(from->now->book->rules, buffer_text(&from->text));
    if (!kind) {
        return bad_line(from);
    }
    from->at = end + 1;
    PASS(put_value(from->now, from->unit, UNIT_KIND, (word)kind->index + 1));
    PASS(read_lines(from));
    return allocated(index_name(from->now, from->unit));
}

/* ---- What only the whole game can show ---- */

static bool is_possible(const position *now, const saved_slot *saved, word value) {
    const model_type *type = &saved->type;
    if (type->tag == TYPE_UNIT) {
        return !value || (value > 0 && value <= unit_count(now) && !is_removed(now, value) &&
                          kind_takes_on(kind_of(now, value), type->kind));
    }
    if (!saved->field) {
        return value >= 0;
    }
    if (saved->field->role == FIELD_TURN || saved->field->role == FIELD_BATTLE) {
        return value > 0;
    }
    return type_admits(&now->vm->values, type, value);
}

static status check_fields(const loader *from) {
    const saved_form *form = form_of(from->now, from->unit);
    for (size_t i = 0; !is_removed(from->now, from->unit) && i < form->slots.count; i++) {
        const saved_slot *saved = &form->slots.items[i];
        if (!is_possible(from->now, saved, value_in(from->now, from->unit, saved->slot))) {
            return damaged(from, "has a value that the rules do not allow for ", saved->key);
        }
    }
    return STATUS_DONE;
}

static status read_all(loader *from) {
    for (from->unit = 0; from->unit <= unit_count(from->now); from->unit++) {
        from->at = records_get(&from->now->records, record_of(from->unit).text);
        PASS(!from->at ? damaged(from, "is missing", "") : from->unit ? read_unit(from) : read_game(from));
    }
    for (from->unit = 0; from->unit <= unit_count(from->now); from->unit++) {
        PASS(check_fields(from));
    }
    unit_list rising = {0};
    status linked = link_army(from->now, &rising, &from->unit);
    LIST_FREE(&rising);
    return linked == STATUS_DONE && from->unit ? damaged(from, "is on a loop of parents", "") : linked;
}

static status open_records(record_store *records, rulebook *known, problems *found, position **out) {
    rulebook *compiled = NULL;
    PASS(known ? STATUS_DONE : rulebook_open(records, found, &compiled));
    status result = position_new(known ? known : compiled, found, out);
    rulebook_release(compiled);
    PASS(result);
    (*out)->records = *records;
    *records = (record_store){0};
    loader from = {.now = *out, .found = found};
    result = read_all(&from);
    buffer_free(&from.text);
    return result;
}

status position_open(record_store *records, rulebook *known, const char *game_name, problems *found, position **out) {
    problems causes = {0};
    *out = NULL;
    status result = open_records(records, known, &causes, out);
    records_free(records);
    if (result == STATUS_DONE) {
        (*out)->vm->found = found;
    } else {
        position_free(*out);
        *out = NULL;
    }
    if (result == STATUS_FAULT && causes.found.count) {
        const problem *first = &causes.found.items[0];
        problem_error(found, NOWHERE, "the game \"%s\" is damaged, and has been left as it was", game_name);
        problem_detail(found, "In %s, %s.", first->file ? "its rules" : "what is saved", first->message);
        problem_advice(found, "a copy of it from before the damage");
    }
    result = causes.memory.failed ? STATUS_NO_MEMORY : result;
    problems_free(&causes);
    return result;
}
