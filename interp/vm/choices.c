/* CHOOSE, and the lists of answers that a command or an example gives it. */
#include "interp/vm/setup.h"
#include "interp/vm/workings.h"
#include "lang/base/roll.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { MOST_ANSWERS_LISTED = 12 };

void choices_forget(choice_source *choices) {
    arena_free(&choices->memory);
    *choices = (choice_source){.ask = choices->ask, .user = choices->user};
}

/* The answer that starts at *line, without its quotes or the spaces round it. Moves *line on to its end. */
static const char *next_answer(arena *memory, const char **line, const char *ends) {
    const char *start = *line + strspn(*line, " \t");
    const char *quote = *start == '"' ? strchr(start + 1, '"') : NULL;
    const char *end = quote ? quote + strcspn(quote, ends) : start + strcspn(start, ends);
    *line = end;
    while (end > start && strchr(" \t\r\n", end[-1])) {
        end--;
    }
    bool quoted = quote && quote + 1 == end;
    return arena_text(memory, start + quoted, (size_t)(end - start) - (quoted ? 2 : 0));
}

status choices_fix(choice_source *choices, const char *typed, problems *found) {
    choices_forget(choices);
    for (; *typed; typed += *typed == ',') {
        const char *text = next_answer(&choices->memory, &typed, ",");
        if (!text || (*text && !ARENA_PUSH(&choices->memory, &choices->given, (listed_answer){.text = text}))) {
            return STATUS_NO_MEMORY;
        }
    }
    choices->fixed = choices->given.count > 0;
    if (!choices->fixed) {
        problem_error(found, (span){0}, "no answers were given");
        problem_advice(found, "give one for each choice, in the order in which they are made, such as yes,no");
    }
    return choices->fixed ? STATUS_DONE : STATUS_FAULT;
}

status choices_finish(choice_source *choices, problems *found) {
    size_t given = choices->given.count;
    bool left_over = choices->used < given;
    if (left_over) {
        problem_error(found, choices->where, "too many answers: %zu %s given, but the rules asked for %s%zu", given,
                      given == 1 ? "was" : "were", choices->used ? "only " : "", choices->used);
        problem_detail(found, "The first that was not needed is \"%s\". A choice with one allowed answer takes none.",
                       choices->given.items[choices->used].text);
    }
    choices_forget(choices);
    return left_over ? STATUS_FAULT : STATUS_DONE;
}

static const char *answer_text(const machine *vm, arena *memory, model_type type, word value, value_style style) {
    buffer text = SHORT_BUFFER;
    if (type.tag == TYPE_UNIT && value) {
        unit_write_name(vm, value, &text);
    } else {
        value_write_as(&vm->values, type, value, type.tag == TYPE_PARTS && style == AS_TYPED ? AS_SAVED : style, &text);
    }
    const char *kept = text.failed ? NULL : arena_text(memory, buffer_text(&text), text.length);
    buffer_free(&text);
    return kept;
}

run_status execute_fix_choices(const execution *now) {
    machine *vm = now->vm;
    choice_source *choices = &vm->choices;
    if (now->op->op == OP_FREE_CHOICES) {
        return status_as_run(choices_finish(choices, vm->found));
    }
    if (choices->fixed) {
        return fault(vm, now->body, now->at, "has one \"with choices\" inside another");
    }
    const model_statement *statement = vm->code->fixed_dice.items[now->op->c];
    int32_t count = 0;
    const int32_t *values = operand_list(vm->code, now->op->b, &count);
    for (int32_t i = 0; i < count; i++) {
        listed_answer given = {NULL, &statement->answers.items[i]->type, operand_of(now, values[i])};
        given.text = answer_text(vm, &choices->memory, *given.type, given.value, AS_TYPED);
        TRY(enough_memory(given.text && ARENA_PUSH(&choices->memory, &choices->given, given)));
    }
    choices->fixed = true;
    choices->where = statement->where;
    return RUN_DONE;
}

/* Makes a roll of what was offered, with each answer once, lowest first. */
static run_status list_each_once(machine *vm, const function *body, int32_t at, word *roll) {
    struct machine_workings *work = vm->workings;
    TRY(keep_roll(vm, body, at, work->offered.items, work->offered.count, false, roll));
    work->faces.count = 0;
    for (size_t i = work->offered.count; i--;) {
        word answer = work->offered.items[i];
        bool repeated = work->faces.count && work->faces.items[work->faces.count - 1] == answer;
        TRY(enough_memory(repeated || LIST_PUSH(&work->faces, answer)));
    }
    if (work->faces.count > MOST_ANSWERS) {
        return fault(vm, body, at, "offers %zu answers, and the most is %d", work->faces.count, MOST_ANSWERS);
    }
    return keep_roll(vm, body, at, work->faces.items, work->faces.count, true, roll);
}

run_status machine_allowed_answers(machine *vm, const function *body, int32_t at, const word *registers, word *out) {
    const instruction *op = &body->code[at];
    word arguments[MOST_PARAMETERS + 1];
    int32_t count = 0;
    const int32_t *list = operand_list(vm->code, op->c, &count);
    for (int32_t i = 0; i < count; i++) {
        arguments[i] = operand_value(vm->code, registers, list[i]);
    }
    trace *record = vm->record;
    vm->record = NULL;
    vm->workings->offered.count = 0;
    run_status result = machine_call(vm, vm->code->choices.items[op->d].allowed, arguments, NULL);
    vm->record = record;
    return result == RUN_DONE ? list_each_once(vm, body, at, out) : result;
}

typedef struct {
    const execution *now;
    choice_request request;
    arena memory;
    buffer complaint;
    size_t chosen;
} choosing;

static run_status list_answers(choosing *choice) {
    const execution *now = choice->now;
    machine *vm = now->vm;
    choice_request *request = &choice->request;
    word roll = 0;
    TRY(machine_allowed_answers(vm, now->body, now->at, now->registers, &roll));
    request->count = roll_size(&vm->values, roll);
    choice_answer *allowed = arena_array(&choice->memory, request->count, sizeof *allowed);
    TRY(enough_memory(allowed));
    for (size_t i = 0; i < request->count; i++) {
        word value = roll_fallen(&vm->values, roll, i);
        allowed[i] = (choice_answer){value, answer_text(vm, &choice->memory, request->rule->result, value, AS_TYPED),
                                     answer_text(vm, &choice->memory, request->rule->result, value, AS_LABEL)};
        TRY(enough_memory(allowed[i].name && allowed[i].label));
        request->usual = value == operand_of(now, now->op->b) ? i : request->usual;
    }
    request->allowed = allowed;
    return RUN_DONE;
}

/* A simple value can be typed in several ways, such as "y" for yes. */
static bool is_meant(machine *vm, model_type type, listed_answer given, const choice_answer *answer) {
    if (given.type) {
        return given.type->tag == type.tag && given.type->scale == type.scale && given.value == answer->value;
    }
    size_t length = strlen(given.text);
    if (typed_same(given.text, length, answer->name) || typed_same(given.text, length, answer->label)) {
        return true;
    }
    problems ignored = {0};
    value_reader reader = {.values = &vm->values, .found = &ignored};
    bool same = type.tag == TYPE_FLAG && value_parse(&reader, "", type, given.text, &given.value) == STATUS_DONE &&
                given.value == answer->value;
    problems_free(&ignored);
    return same;
}

static bool is_a_whole_name(choosing *choice, const char *typed) {
    const machine *vm = choice->now->vm;
    for (word unit = 1; unit <= vm->state.cells.items[GAME_UNIT_COUNT]; unit++) {
        const char *name =
            unit_kind(vm, unit) ? answer_text(vm, &choice->memory, choice->request.rule->result, unit, AS_TYPED) : "";
        choice->complaint.failed |= !name;
        if (name && typed_same(typed, strlen(typed), name)) {
            return true;
        }
    }
    return false;
}

/* As in a command, the start of a unit's name is enough, unless it is the whole name of one that is not allowed. */
static bool accept_start_of_name(choosing *choice, const char *typed) {
    buffer start = SHORT_BUFFER;
    buffer name = SHORT_BUFFER;
    size_t matches = 0;
    unicode_fold_typed(&start, typed, strlen(typed));
    for (size_t i = 0; i < choice->request.count; i++) {
        const choice_answer *answer = &choice->request.allowed[i];
        name.length = 0;
        unicode_fold_typed(&name, answer->name, strlen(answer->name));
        if (answer->value && !strncmp(buffer_text(&name), buffer_text(&start), start.length)) {
            choice->chosen = i;
            matches++;
        }
    }
    buffer_free_scratch(&start, &choice->complaint);
    buffer_free_scratch(&name, &choice->complaint);
    return matches == 1 && !is_a_whole_name(choice, typed) && !choice->complaint.failed;
}

/* False, with a complaint, unless it is an allowed answer. */
static bool accept(choosing *choice, listed_answer given) {
    const choice_request *request = &choice->request;
    for (choice->chosen = 0; choice->chosen < request->count; choice->chosen++) {
        if (is_meant(choice->now->vm, request->rule->result, given, &request->allowed[choice->chosen])) {
            return true;
        }
    }
    if (!given.type && request->rule->result.tag == TYPE_UNIT && accept_start_of_name(choice, given.text)) {
        return true;
    }
    buffer *complaint = &choice->complaint;
    complaint->length = 0;
    buffer_format(complaint, "\"%s\" is not allowed here: the answer can be ", given.text);
    for (size_t i = 0; i < request->count && i < MOST_ANSWERS_LISTED; i++) {
        buffer_format(complaint, "%s%s", !i ? "" : i + 1 < request->count ? ", " : " or ", request->allowed[i].name);
    }
    buffer_put(complaint, request->count > MOST_ANSWERS_LISTED ? " and so on" : "");
    return false;
}

static run_status take_listed(choosing *choice) {
    machine *vm = choice->now->vm;
    choice_source *source = &vm->choices;
    const model_rule *rule = choice->request.rule;
    if (source->used == source->given.count) {
        problem_error(vm->found, source->where,
                      "too few answers: %zu %s given, and another is needed for the choice \"%s\"", source->used,
                      source->used == 1 ? "was" : "were", rule->name);
        problem_detail(vm->found, "It asks: %s", rule->label);
        problem_advice(vm->found, "give an answer for every choice, in the order in which they are made.");
        return RUN_FAULT;
    }
    if (accept(choice, source->given.items[source->used++])) {
        return RUN_DONE;
    }
    TRY(enough_memory(!choice->complaint.failed));
    problem_error(vm->found, source->where, "%s", buffer_text(&choice->complaint));
    problem_detail(vm->found, "That was number %zu of the answers given, used for the choice \"%s\", which asks: %s",
                   source->used, rule->name, rule->label);
    return RUN_FAULT;
}

static run_status ask_player(choosing *choice) {
    const choice_source *source = &choice->now->vm->choices;
    for (;;) {
        const char *line = source->ask(source->user, &choice->request);
        if (!line) {
            return RUN_CANCELLED;
        }
        const char *text = next_answer(&choice->memory, &line, "");
        TRY(enough_memory(text));
        choice->chosen = choice->request.usual;
        if (!*text || accept(choice, (listed_answer){.text = text})) {
            return RUN_DONE;
        }
        TRY(enough_memory(!choice->complaint.failed));
        choice->request.complaint = buffer_text(&choice->complaint);
    }
}

static run_status choose(choosing *choice) {
    const execution *now = choice->now;
    machine *vm = now->vm;
    TRY(list_answers(choice));
    choice->chosen = choice->request.usual;
    bool listed = vm->choices.used < vm->choices.given.count || (vm->choices.fixed && !vm->choices.then_any);
    chosen_by by = choice->request.count == 1 ? CHOSEN_BY_FORCE
                   : listed                   ? CHOSEN_BY_LIST
                   : vm->choices.ask          ? CHOSEN_BY_PLAYER
                                              : CHOSEN_AS_USUAL;
    TRY(by == CHOSEN_BY_LIST ? take_listed(choice) : by == CHOSEN_BY_PLAYER ? ask_player(choice) : RUN_DONE);
    const choice_answer *answer = &choice->request.allowed[choice->chosen];
    now->registers[now->op->a] = answer->value;
    vm->steps += choice->request.count;
    return trace_add(vm, (trace_entry){.tag = TRACE_CHOICE,
                                       .body = now->body,
                                       .where = now->body->places[now->at],
                                       .a = answer->value,
                                       .b = by,
                                       .text = answer->name});
}

run_status execute_choose(const execution *now) {
    machine *vm = now->vm;
    if (vm->quiet) {
        now->registers[now->op->a] = operand_of(now, now->op->b);
        return RUN_DONE;
    }
    const model_rule *rule = vm->code->choices.items[now->op->d].rule;
    choosing choice = {.now = now,
                       .request = {.rule = rule,
                                   .check = vm->workings->taking,
                                   .unit = current_unit(vm),
                                   .arguments = now->registers + (rule->owner != NULL)}};
    run_status result = choose(&choice);
    arena_free(&choice.memory);
    buffer_free(&choice.complaint);
    return result;
}
