/* Asking for `asked` fields: one alone, a check's checklist, or a few fields for a whole formation. */
#include "interp/game/conversation/interview.h"

#include "interp/game/commands/command_line.h"
#include "interp/game/saved/rulebook.h"
#include "interp/vm/faces.h"

#include <string.h>

enum { LONGEST_MIXED_LIST = 16 }; /* It then fits a small terminal, with its headings. */

typedef enum { LIST_OF_FIELDS, LIST_OF_UNITS, LIST_OF_UNITS_BY_FIELD } list_layout;

typedef struct {
    interview *asking;
    arena memory;
    word unit;               /* Whose question it is. */
    const model_rule *check; /* Of a checklist. */
    list_layout layout;
    fact_list facts;
    word *values;
    problems complaints;
} fact_question;

static word value_of(const machine *vm, asked_fact fact) {
    return vm->state.cells.items[cell_of_fact(vm, fact)];
}

status settle_fact(interview *asking, word unit, const model_field *field) {
    size_t cell = cell_of_fact(asking->vm, (asked_fact){unit, field});
    return allocated(intern(&asking->settled, &cell, sizeof cell, NULL) != NOT_INTERNED);
}

/* Nobody is asked for what this command has set. What lasts a turn is settled once it has left its default. */
bool is_settled(const interview *asking, asked_fact fact) {
    const world *state = &asking->vm->state;
    const model_default *initial = &fact.field->initial;
    size_t cell = cell_of_fact(asking->vm, fact);
    bool settled =
        intern_find(&asking->settled, &cell, sizeof cell) != NOT_INTERNED ||
        (fact.field->reset == RESET_EACH_TURN && !initial->rule && state->cells.items[cell] != initial->value);
    for (size_t i = 0; !settled && fact.field->reset != RESET_EACH_TURN && i < state->log.count; i++) {
        settled = state->log.items[i].cell == cell;
    }
    return settled;
}

/* Adds the unit's own version of the field, if it has one that is still to be asked. */
static status add_fact(fact_question *question, word unit, const model_field *field) {
    const machine *vm = question->asking->vm;
    asked_fact fact = {unit, model_find_field(vm->code->rules, unit ? unit_kind(vm, unit) : NULL, field->name)};
    bool open =
        fact.field && fact.field->first == field->first && fact.field->asked && !is_settled(question->asking, fact);
    return allocated(!open || ARENA_PUSH(&question->memory, &question->facts, fact));
}

/* ---- Reading an answer ---- */

static status read_value(fact_question *question, size_t place, const char *typed) {
    const model_field *field = question->facts.items[place].field;
    value_reader reader = {.values = &question->asking->vm->values, .found = &question->complaints};
    return value_parse(&reader, field->label, field->type, typed, &question->values[place]);
}

/* An item goes by its number; or by the name of its field or its unit, if the list has only that to tell them apart. */
static status find_item(fact_question *question, const char *typed, size_t length, size_t *out) {
    const char *name = arena_text(&question->memory, typed, length);
    word number = 0;
    PASS(allocated(name));
    for (*out = 0; *out < question->facts.count; ++*out) {
        asked_fact fact = question->facts.items[*out];
        const char *own = question->layout == LIST_OF_UNITS    ? unit_name(question->asking->vm, fact.unit)
                          : question->layout == LIST_OF_FIELDS ? fact.field->name
                                                               : NULL;
        if (whole_number_read(name, &number) ? number == (word)*out + 1 : own && typed_same(name, length, own)) {
            return STATUS_DONE;
        }
    }
    problem_error(&question->complaints, NOWHERE, "\"%s\" is not in the list, which goes from 1 to %zu", name,
                  question->facts.count);
    return STATUS_FAULT;
}

static void tick_all(fact_question *question, bool ticked) {
    for (size_t i = 0; i < question->facts.count; i++) {
        question->values[i] = question->facts.items[i].field->type.tag == TYPE_FLAG ? ticked : question->values[i];
    }
}

/* Reads "2", "+2", "-2" or "2=VALUE", and moves past it. The first bare number unticks all the others. */
static status read_item(fact_question *question, const char **typed, bool *listing) {
    char sign = (char)(**typed == '+' || **typed == '-' ? *(*typed)++ : 0);
    size_t length = strcspn(*typed, ",=");
    size_t place;
    PASS(find_item(question, *typed, length, &place));
    *typed += length;
    if (**typed == '=') {
        length = strcspn(++*typed, question->facts.items[place].field->type.tag == TYPE_TEXT ? "" : ",");
        const char *value = arena_text(&question->memory, *typed, length);
        *typed += length;
        return value ? read_value(question, place, value) : STATUS_NO_MEMORY;
    }
    if (question->facts.items[place].field->type.tag != TYPE_FLAG) {
        problem_error(&question->complaints, NOWHERE, "number %zu needs a value, as in %zu=VALUE", place + 1,
                      place + 1);
        return STATUS_FAULT;
    }
    if (!sign && !*listing) {
        tick_all(question, false);
        *listing = true;
    }
    question->values[place] = sign != '-';
    return STATUS_DONE;
}

static status read_answer(fact_question *question, const char *answer) {
    command_line line;
    bool listing = false;
    if (question->facts.count == 1) {
        return answer[strspn(answer, " \t")] ? read_value(question, 0, answer) : STATUS_DONE;
    }
    PASS(split_command(&question->memory, answer, &question->complaints, &line));
    for (const command_word *next; (next = next_word(&line));) {
        bool all = word_is(next, "all");
        if (all || word_is(next, "none") || word_is(next, "no") || word_is(next, "n")) {
            tick_all(question, all);
            listing = true;
            continue;
        }
        for (const char *at = next->text; *(at += strspn(at, ","));) {
            PASS(read_item(question, &at, &listing));
        }
    }
    return STATUS_DONE;
}

/* ---- Wording the prompt ---- */

static void put_range(const input_view *view, buffer *out) {
    if (view->low) {
        buffer_format(out, "%s to %s", view->low, view->high);
    } else {
        buffer_put(out, type_name(view->type));
    }
}

static void word_one(prompt *made, buffer *text) {
    const input_view *view = &made->facts.items[0];
    made->allowed = view->allowed;
    made->told.usual = view->value.name;
    buffer_format(text, "%s?", view->label);
    made->title = arena_string(&made->memory, buffer_text(text));
    buffer_put(text, " (");
    if (view->allowed.count) {
        put_alternatives(made, text);
    } else {
        put_range(view, text);
    }
    buffer_format(text, "; Enter for %s)", *view->value.name ? view->value.name : "nothing");
}

static void word_item(const fact_question *question, const input_view *view, size_t place, buffer *text) {
    const asked_fact *fact = &question->facts.items[place];
    bool is_flag = view->type == TYPE_FLAG;
    if (question->layout == LIST_OF_UNITS_BY_FIELD && (!place || fact->field->first != fact[-1].field->first)) {
        buffer_format(text, "\n  %s:", view->label);
    }
    buffer_format(text, "\n%4zu %s ", place + 1,
                  !is_flag                                ? "   "
                  : value_of(question->asking->vm, *fact) ? "[x]"
                                                          : "[ ]");
    if (question->layout != LIST_OF_FIELDS) {
        buffer_put(text, view->unit);
    } else if (view->unit && fact->unit != question->unit) {
        buffer_format(text, "%s: %s", view->unit, view->label);
    } else {
        buffer_put(text, view->label);
    }
    if (!is_flag) {
        buffer_format(text, " = %s", view->value.name);
    }
}

static void word_list(const fact_question *question, prompt *made, buffer *text) {
    bool any_flag = false;
    bool any_other = false;
    bool any_text = false;
    if (question->layout == LIST_OF_UNITS) {
        buffer_format(text, "%s, for which of these?", made->facts.items[0].label);
    } else {
        buffer_format(text, "%shich of these apply%s%s?", text->length ? "w" : "W", question->check ? " to " : "",
                      question->check ? question->check->label : "");
    }
    made->title = arena_string(&made->memory, buffer_text(text));
    made->told.usual = "";
    for (size_t i = 0; i < made->facts.count; i++) {
        word_item(question, &made->facts.items[i], i, text);
        any_flag |= made->facts.items[i].type == TYPE_FLAG;
        any_other |= made->facts.items[i].type != TYPE_FLAG;
        any_text |= made->facts.items[i].type == TYPE_TEXT;
    }
    buffer_format(text, "\n%s%sEnter keeps them.",
                  any_flag ? "List all that do (1 2, or none), or change one (+2, -2). " : "",
                  any_text    ? "Give a value as NUMBER=VALUE, with quotes around a text. "
                  : any_other ? "Give a value as NUMBER=VALUE. "
                              : "");
}

static void word_prompt(const fact_question *question, const char *complaint) {
    const machine *vm = question->asking->vm;
    bool alone = question->facts.count == 1;
    buffer text = {0};
    prompt *made = open_prompt(question->asking, alone ? MUSTER_FACT : MUSTER_CHECKLIST,
                               alone ? question->facts.items[0].unit : question->unit, question->check, &text);
    for (size_t i = 0; i < question->facts.count; i++) {
        asked_fact fact = question->facts.items[i];
        input what = input_of_field(fact.field);
        input_view view = view_input(&made->memory, vm, &what, &(word){value_of(vm, fact)});
        view.unit = view_unit(&made->memory, vm, fact.unit);
        made->memory.failed |= !ARENA_PUSH(&made->memory, &made->facts, view);
    }
    if (!made->memory.failed && alone) {
        word_one(made, &text);
    } else if (!made->memory.failed) {
        word_list(question, made, &text);
    }
    close_prompt(made, &text, complaint);
}

/* ---- Putting it ---- */

static status set_fact(interview *asking, asked_fact fact, word value) {
    machine *vm = asking->vm;
    trace *record = vm->record;
    buffer text = SHORT_BUFFER;
    value_write(&vm->values, fact.field->type, value, &text);
    journal_answer(asking, "fact", fact.unit, fact.field->name, buffer_text(&text));
    buffer_free_scratch(&text, &asking->answers);
    PASS(settle_fact(asking, fact.unit, fact.field));
    if (value == value_of(vm, fact)) {
        return STATUS_DONE;
    }
    asking->changed_a_fact = true;
    vm->record = NULL;
    run_status result =
        machine_call(vm, vm->code->entries.fields[fact.field->index].set, (word[]){fact.unit, value}, NULL);
    vm->record = record;
    return run_as_status(result);
}

static status put_question(fact_question *question) {
    interview *asking = question->asking;
    PASS(allocated((question->values = arena_array(&question->memory, question->facts.count, sizeof(word)))));
    for (size_t i = 0; i < question->facts.count; i++) {
        question->values[i] = value_of(asking->vm, question->facts.items[i]);
    }
    const char *answer = next_answer(asking, NULL);
    status read = answer ? read_answer(question, answer) : STATUS_FAULT;
    if (read == STATUS_FAULT) {
        PASS(allocated(!answer || question->complaints.found.count));
        const char *complaint = answer ? question->complaints.found.items[0].message : NULL;
        next_answer(asking, complaint);
        word_prompt(question, complaint);
        return STATUS_CANCELLED;
    }
    for (size_t i = 0; read == STATUS_DONE && i < question->facts.count; i++) {
        read = set_fact(asking, question->facts.items[i], question->values[i]);
    }
    return read;
}

static run_status ask_and_free(fact_question *question, status gathered) {
    status result = gathered == STATUS_DONE && question->facts.count ? put_question(question) : gathered;
    problems_free(&question->complaints);
    arena_free(&question->memory);
    return status_as_run(result);
}

static status add_facts(fact_question *question, const asked_fact *facts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        PASS(add_fact(question, facts[i].unit, facts[i].field));
    }
    return STATUS_DONE;
}

static int compare_by_unit(const void *a, const void *b) {
    word first = ((const asked_fact *)a)->unit;
    word second = ((const asked_fact *)b)->unit;
    return ORDER_OF(first, second);
}

static size_t count_of_field(const asked_fact *facts, size_t count, const model_field *field) {
    size_t same = 0;
    for (size_t i = 0; i < count; i++) {
        same += facts[i].field->first == field->first;
    }
    return same;
}

static status add_for_each_unit(fact_question *question, const fact_list *soon, const model_field *field) {
    size_t start = question->facts.count;
    for (size_t i = 0; i < soon->count; i++) {
        PASS(allocated(soon->items[i].field->first != field->first ||
                       ARENA_PUSH(&question->memory, &question->facts, soon->items[i])));
    }
    if (question->facts.count > start) {
        qsort(question->facts.items + start, question->facts.count - start, sizeof *soon->items, compare_by_unit);
    }
    return STATUS_DONE;
}

/* The first field of every unit that will need it, and then each later field in the same way, while there is room. */
static status gather_for_units(fact_question *question, const fact_list *soon) {
    question->layout = LIST_OF_UNITS;
    PASS(add_for_each_unit(question, soon, soon->items[0].field));
    for (size_t i = 1; i < soon->count && question->facts.count < LONGEST_MIXED_LIST; i++) {
        const model_field *field = soon->items[i].field;
        if (!soon->items[i].unit || count_of_field(question->facts.items, question->facts.count, field)) {
            continue;
        }
        if (question->facts.count + count_of_field(soon->items, soon->count, field) > LONGEST_MIXED_LIST) {
            break;
        }
        question->layout = LIST_OF_UNITS_BY_FIELD;
        PASS(add_for_each_unit(question, soon, field));
    }
    return STATUS_DONE;
}

/* If no other unit will need this field, the question is all that this unit will need. */
static status gather_with(fact_question *question, asked_fact read) {
    fact_list soon = {0};
    PASS(foresee_facts(&question->memory, question->asking, read, &question->unit, &soon));
    if (count_of_field(soon.items, soon.count, read.field) > 1) {
        return gather_for_units(question, &soon);
    }
    question->unit = read.unit;
    for (size_t i = 0; i < soon.count; i++) {
        PASS(allocated(soon.items[i].unit != read.unit ||
                       ARENA_PUSH(&question->memory, &question->facts, soon.items[i])));
    }
    return STATUS_DONE;
}

run_status ask_for_fact(void *user, word unit, const model_field *field) {
    fact_question question = {.asking = user};
    return ask_and_free(&question, gather_with(&question, (asked_fact){unit, field}));
}

run_status ask_checklist(void *user, const model_rule *check, const asked_fact *facts, size_t count) {
    fact_question question = {.asking = user, .check = check};
    const trace_entry *taking = latest_note(question.asking->vm->record, NOTE_TAKING);
    fact_list relevant = {0};
    question.unit = taking && taking->noted->rule->family == check->family ? taking->a : facts[0].unit;
    status found = list_checklist(&question.memory, question.asking->vm, user, check, question.unit, &relevant);
    return ask_and_free(&question, found == STATUS_DONE    ? add_facts(&question, relevant.items, relevant.count)
                                   : found == STATUS_FAULT ? add_facts(&question, facts, count)
                                                           : found);
}
