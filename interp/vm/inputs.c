/* Which inputs there are, and finding one by name. */
#include "interp/vm/inputs.h"

#include "lang/base/suggest.h"
#include "lang/base/unicode.h"
#include "lang/bytecode/reads.h"

#include <string.h>

enum { MOST_INPUTS_LISTED = 12 };

bool inputs_add_parameters(arena *memory, const model_rule *rule, input_list *out) {
    for (size_t i = 0; i < rule->parameter_count; i++) {
        const model_local *local = &rule->locals.items[i];
        if (!ARENA_PUSH(memory, out, (input){local->name, local->label, local->type, NULL, i, NULL})) {
            return false;
        }
    }
    return true;
}

bool inputs_add_fields(arena *memory, const model *rules, const model_kind *kind, input_list *out) {
    const field_list *fields = kind ? &kind->fields : &rules->game_fields;
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->role != FIELD_SUBORDINATES &&
            !ARENA_PUSH(memory, out, (input){field->name, field->label, field->type, field, 0, NULL})) {
            return false;
        }
    }
    return true;
}

bool inputs_add_held(arena *memory, input_list *out) {
    for (size_t i = 0, own = out->count; i < own; i++) {
        const input *holder = &out->items[i]; /* A list that grows in an arena leaves its old items there. */
        bool holds = holder->type.tag == TYPE_UNIT && (!holder->field || field_is_stored(holder->field));
        for (size_t at = 0; holds && at < holder->type.kind->fields.count; at++) {
            const model_field *field = holder->type.kind->fields.items[at];
            if (field->type.tag == TYPE_UNIT) {
                continue;
            }
            input held = {arena_format(memory, "%s.%s", holder->name, field->name),
                          arena_format(memory, "%s: %s", holder->label, field->label),
                          field->type,
                          field,
                          0,
                          holder};
            if (memory->failed || !ARENA_PUSH(memory, out, held)) {
                return false;
            }
        }
    }
    return true;
}

bool inputs_add_own(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind,
                    input_list *out) {
    return inputs_add_parameters(memory, rule, out) && (!kind || inputs_add_fields(memory, rules, kind, out)) &&
           inputs_add_fields(memory, rules, NULL, out);
}

bool inputs_of_question(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind,
                        input_list *out) {
    return inputs_add_own(memory, rules, rule, kind, out) && inputs_add_held(memory, out);
}

/* A default that reads other fields makes them matter too. `setup` lists each field after those that it reads. */
static bool add_read_by_defaults(const program *code, const field_list *setup, bool *read) {
    for (size_t i = setup->count; i--;) {
        const model_field *field = setup->items[i];
        int32_t reset = code->entries.fields[field->index].reset;
        if (read[field->first->index] && reset != NO_FUNCTION && !program_fields_read(code, reset, false, read)) {
            return false;
        }
    }
    return true;
}

static bool find_read(const program *code, const model_rule *rule, const model_kind *kind, bool *read) {
    for (size_t i = 0; i < rule->parameter_count; i++) {
        const model_rule *initial = rule->locals.items[i].initial.rule;
        if (initial && !program_fields_read(code, code->entries.rules[initial->index].call, false, read)) {
            return false;
        }
    }
    return program_fields_read(code, code->entries.rules[rule->index].call, false, read) &&
           (!kind || add_read_by_defaults(code, &kind->setup, read)) &&
           add_read_by_defaults(code, &code->rules->game_setup, read);
}

bool inputs_read(arena *memory, const program *code, const model_rule *rule, const model_kind *kind, input_list *out) {
    size_t kept = out->count;
    bool *read = arena_array(memory, code->rules->fields.count, sizeof *read);
    if (!read || !find_read(code, rule, kind, read) || !inputs_add_own(memory, code->rules, rule, kind, out)) {
        return false;
    }
    for (size_t i = kept; i < out->count; i++) {
        if (!out->items[i].field || read[out->items[i].field->first->index]) {
            out->items[kept++] = out->items[i];
        }
    }
    out->count = kept;
    return true;
}

bool inputs_of_action(arena *memory, const program *code, const model_rule *rule, const model_kind *kind,
                      input_list *out) {
    int32_t action = code->entries.rules[rule->index].roll;
    if (action == NO_FUNCTION) {
        return true;
    }
    size_t kept = out->count;
    bool *by_answer = arena_array(memory, code->rules->fields.count, sizeof *by_answer);
    bool *by_action = arena_array(memory, code->rules->fields.count, sizeof *by_action);
    if (!by_answer || !by_action || !find_read(code, rule, kind, by_answer) ||
        !program_fields_read(code, action, true, by_action) || !inputs_add_own(memory, code->rules, rule, kind, out)) {
        return false;
    }
    for (size_t i = kept; i < out->count; i++) {
        const model_field *field = out->items[i].field;
        if (field && by_action[field->first->index] && !by_answer[field->first->index]) {
            out->items[kept++] = out->items[i];
        }
    }
    out->count = kept;
    return true;
}

static void list_inputs(const input_list *offered, problems *found) {
    buffer names = {0};
    for (size_t i = 0; i < offered->count && i < MOST_INPUTS_LISTED; i++) {
        buffer_format(&names, "%s%s", i ? ", " : "", offered->items[i].name);
    }
    if (offered->count > MOST_INPUTS_LISTED) {
        buffer_format(&names, " and %zu more", offered->count - MOST_INPUTS_LISTED);
    }
    problem_detail(found, offered->count ? "What can be set: %s." : "Nothing can be set%s.", buffer_text(&names));
    buffer_free(&names);
}

static void refuse_name(const input_list *offered, const char *typed, size_t length, const char *whose,
                        problems *found) {
    buffer name = SHORT_BUFFER;
    unicode_fold_typed(&name, typed, length);
    suggestion guess = {.typed = buffer_text(&name)};
    for (size_t i = 0; i < offered->count; i++) {
        suggest_offer(&guess, offered->items[i].name);
    }
    problem_error(found, (span){0}, "there is no \"%.*s\" %s", (int)length, typed, whose);
    if (memchr(typed, ',', length)) {
        problem_advice(found, "put spaces between inputs, and no commas");
    } else if (guess.best) {
        problem_advice(found, "%s", guess.best);
    } else {
        list_inputs(offered, found);
    }
    if (!guess.best && guess.nearest && !memchr(typed, ',', length) && offered->count > MOST_INPUTS_LISTED) {
        problem_advice(found, "%s, which is the nearest.", guess.nearest);
    }
    buffer_free(&name);
}

const input *input_find(const input_list *offered, const char *typed, size_t length, const char *whose,
                        problems *found) {
    for (int by_label = 0; by_label < 2; by_label++) {
        for (size_t i = 0; i < offered->count; i++) {
            if (typed_same(typed, length, by_label ? offered->items[i].label : offered->items[i].name)) {
                return &offered->items[i];
            }
        }
    }
    if (found) {
        refuse_name(offered, typed, length, whose, found);
    }
    return NULL;
}

status input_parse(const value_reader *reader, const input *what, const char *typed, word *out) {
    return value_parse(reader, what->name, what->type, typed, out);
}

status input_parse_word(const value_reader *reader, const input_list *offered, const char *typed, const char *whose,
                        given_input *out) {
    const char *equals = strchr(typed, '=');
    size_t length = equals ? (size_t)(equals - typed) : strlen(typed);
    while (length && typed[length - 1] == ' ') {
        length--;
    }
    const input *what = input_find(offered, typed, length, whose, reader->found);
    if (!what) {
        return STATUS_FAULT;
    }
    out->what = *what;
    return input_parse(reader, what, equals ? equals + 1 : NULL, &out->value);
}
