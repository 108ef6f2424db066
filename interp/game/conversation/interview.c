/* The life of an interview, and its prompts for throws and choices. facts.c has the others. */
#include "interp/game/conversation/interview.h"

#include "interp/game/saved/rulebook.h"
#include "interp/vm/faces.h"

#include <string.h>

enum { MOST_FACES_OFFERED = 100, MOST_ALTERNATIVES = 12 };

const char *next_answer(interview *asking, const char *complaint) {
    dialogue *talk = asking->talk;
    if (complaint) {
        talk->answers.count = --asking->used;
    }
    return asking->used < talk->answers.count ? talk->answers.items[asking->used++] : NULL;
}

const trace_entry *latest_note(const trace *record, note_tag tag) {
    for (size_t i = record->entries.count; i > 0; i--) {
        const trace_entry *entry = &record->entries.items[i - 1];
        if (entry->tag == TRACE_NOTE && (entry->noted->tag == tag || entry->noted->tag == NOTE_TAKING)) {
            return entry->noted->tag == tag ? entry : NULL;
        }
    }
    return NULL;
}

const trace_entry *open_call(const trace *record, const trace_entry *inner) {
    if (!record->entries.count || record->full) {
        return NULL;
    }
    const trace_entry *at = inner ? inner : &record->entries.items[record->entries.count - 1];
    int depth = at->depth + (!inner && at->tag == TRACE_CALL);
    for (at += !inner; at > record->entries.items;) {
        if ((--at)->tag == TRACE_CALL && at->depth < depth) {
            return at;
        }
    }
    return NULL;
}

void journal_answer(interview *asking, const char *sort, word unit, const char *name, const char *value) {
    buffer whose = SHORT_BUFFER;
    if (unit) {
        unit_write_name(asking->vm, unit, &whose);
    }
    put_tabbed(&asking->answers, (const char *[]){sort, buffer_text(&whose), name, value, NULL});
    buffer_free_scratch(&whose, &asking->answers);
}

/* ---- Wording a prompt ---- */

/* The outcome that a `result` or `after` block is acting on, if it has a label. */
static const trace_entry *latest_result(const trace *record) {
    const trace_entry *call = open_call(record, NULL);
    while (call &&
           !(call->body->rule && (call->body->rule->tag == RULE_RESULT || call->body->rule->tag == RULE_AFTER))) {
        call = open_call(record, call);
    }
    const model_rule *block = call ? call->body->rule : NULL;
    if (!block || (block->tag == RULE_AFTER && block->subject->tag == RULE_EVENT)) {
        return NULL;
    }
    while (call > record->entries.items &&
           !(call->tag == TRACE_NOTE && (call->noted->tag == NOTE_OUTCOME || call->noted->tag == NOTE_BECOME))) {
        call--;
    }
    return call->tag == TRACE_NOTE && call->noted->type.tag == TYPE_SCALE ? call : NULL;
}

/* The check that has been announced, and has neither been rolled nor called off. */
static const model_rule *check_in_hand(const trace *record) {
    const trace_entry *taking = latest_note(record, NOTE_TAKING);
    return taking && !latest_note(record, NOTE_OUTCOME) && !latest_note(record, NOTE_CANCELLED) ? taking->noted->rule
                                                                                                : NULL;
}

prompt *open_prompt(interview *asking, muster_prompt_kind kind, word unit, const model_rule *rule, buffer *title) {
    prompt *made = &asking->talk->latest;
    const model_rule *check = check_in_hand(asking->vm->record);
    const trace_entry *result = kind == MUSTER_CHECKLIST && rule ? NULL : latest_result(asking->vm->record);
    made->told = (muster_prompt){.kind = kind,
                                 .unit = view_unit(&made->memory, asking->vm, unit),
                                 .rule = arena_string(&made->memory, rule ? rule->name : NULL)};
    made->label = arena_string(&made->memory, rule ? rule->label : NULL);
    made->check = arena_string(&made->memory, check ? check->name : NULL);
    buffer_put(title, unit ? made->told.unit : "");
    if (result) {
        const char *whose = result->a && result->a != unit ? view_unit(&made->memory, asking->vm, result->a) : NULL;
        buffer_format(title, "%s %s%s result of \"%s\"", unit ? ", on" : "On", whose ? whose : "a", whose ? "'s" : "",
                      result->noted->type.scale->values.items[result->b].label);
    }
    buffer_put(title, title->length ? ": " : "");
    return made;
}

void close_prompt(prompt *made, buffer *text, const char *complaint) {
    const char **names = arena_array(&made->memory, made->allowed.count + 1, sizeof *names);
    for (size_t i = 0; names && i < made->allowed.count; i++) {
        names[i] = made->allowed.items[i].name;
    }
    made->told.allowed = names;
    made->told.allowed_count = made->allowed.count;
    made->told.text = buffer_keep(text, &made->memory);
    made->told.complaint = arena_string(&made->memory, complaint);
}

static bool counts_upwards(const offered_list *allowed) {
    word first = 0;
    word next = 0;
    bool counts = allowed->count > 3 && whole_number_read(allowed->items[0].name, &first);
    for (size_t i = 1; counts && i < allowed->count; i++) {
        counts = whole_number_read(allowed->items[i].name, &next) && next - (word)i == first;
    }
    return counts;
}

void put_alternatives(const prompt *made, buffer *out) {
    const offered_value *all = made->allowed.items;
    size_t count = made->memory.failed ? 0 : made->allowed.count;
    if (count == 2 && !strcmp(all[0].name, "no") && !strcmp(all[1].name, "yes")) {
        buffer_put(out, "yes or no");
    } else if (count && counts_upwards(&made->allowed)) {
        buffer_format(out, "%s to %s", all[0].name, all[count - 1].name);
    } else {
        for (size_t i = 0; i < count && i <= MOST_ALTERNATIVES; i++) {
            bool last = i + 1 == count || i == MOST_ALTERNATIVES;
            buffer_format(out, "%s%s", !i ? "" : last ? " or " : ", ", last && i + 1 < count ? "another" : all[i].name);
        }
    }
}

static void offer(prompt *made, offered_value value) {
    made->memory.failed |= !ARENA_PUSH(&made->memory, &made->allowed, value);
}

/* ---- Throws ---- */

static void offer_faces(prompt *made, const machine *vm, const dice_request *request) {
    const model_die *die = request->form->die;
    bool is_d66 = request->form->style == THROW_D66;
    made->sides = die || is_d66 ? 0 : request->faces;
    for (size_t i = 0; die && i < die->faces.count; i++) {
        offered_value face = view_face(&made->memory, vm, type_of_face(die), die->faces.items[i].value);
        face.copies = request->form->style == THROW_DRAWN ? cards_left(request, i) : 0;
        if (cards_left(request, i)) {
            offer(made, face);
        }
    }
    word numbers = is_d66 ? (word)D66_FACES * D66_FACES : made->sides <= MOST_FACES_OFFERED ? made->sides : 0;
    for (word i = 0; i < numbers; i++) {
        word face = is_d66 ? (i / D66_FACES + 1) * D66_TENS + i % D66_FACES + 1 : i + 1;
        offer(made, view_face(&made->memory, vm, (model_type){.tag = TYPE_NUMBER}, face));
    }
}

static void word_throw(interview *asking, const dice_request *request) {
    const model_rule *part = request->rule && request->rule->family ? request->rule : NULL;
    const model_rule *purpose = check_in_hand(asking->vm->record) ? check_in_hand(asking->vm->record) : part;
    bool is_card = request->form->style == THROW_DRAWN;
    buffer text = {0};
    prompt *made = open_prompt(asking, MUSTER_THROW, request->unit_number, purpose, &text);
    made->dice = arena_string(&made->memory, request->dice);
    made->count = request->count;
    made->takes_total = request->takes_total;
    offer_faces(made, asking->vm, request);
    static const char *const verbs[2][2] = {{"Throw", "Draw"}, {"throw", "draw"}};
    buffer_format(&text, "%s %s", verbs[text.length > 0][is_card], request->dice);
    if (purpose && purpose->tag != RULE_EVENT) {
        buffer_format(&text, " for %s", purpose->label);
    }
    if (part && part != purpose && part->tag != RULE_EVENT) {
        buffer_format(&text, " (%s)", part->label);
    }
    buffer_put(&text, ".");
    made->title = arena_string(&made->memory, buffer_text(&text));
    buffer_put(&text, request->count == 1    ? ""
                      : request->takes_total ? " Give the total, or each die."
                                             : " Give each die.");
    if (request->form->die && type_of_face(request->form->die).tag != TYPE_NUMBER) {
        buffer_put(&text, " (");
        put_alternatives(made, &text);
        buffer_put(&text, ")");
    }
    close_prompt(made, &text, request->complaint);
}

static const char *ask_for_throw(void *user, const dice_request *request) {
    const char *answer = next_answer(user, request->complaint);
    if (!answer) {
        word_throw(user, request);
    }
    return answer;
}

/* ---- Choices ---- */

static void word_choice(interview *asking, const choice_request *request) {
    const model_rule *rule = request->rule;
    buffer text = {0};
    prompt *made = open_prompt(asking, MUSTER_CHOICE, request->unit, rule, &text);
    for (size_t i = 0; i < request->count; i++) {
        offer(made, (offered_value){arena_string(&made->memory, request->allowed[i].name),
                                    arena_string(&made->memory, request->allowed[i].label), 0});
    }
    made->told.usual = arena_string(&made->memory, request->allowed[request->usual].name);
    buffer_put(&text, rule->label);
    for (size_t i = 0; i < rule->parameter_count; i++) {
        buffer_format(&text, "%s%s: ", i ? ", " : " (", rule->locals.items[i].label);
        put_value_as(asking->vm, rule->locals.items[i].type, request->arguments[i], AS_LABEL, &text);
        buffer_put(&text, i + 1 == rule->parameter_count ? ")" : "");
    }
    made->title = arena_string(&made->memory, buffer_text(&text));
    buffer_put(&text, rule->parameter_count ? "\n(" : " (");
    put_alternatives(made, &text);
    buffer_format(&text, "; Enter for %s)", request->allowed[request->usual].name);
    close_prompt(made, &text, request->complaint);
}

static const char *ask_for_choice(void *user, const choice_request *request) {
    const char *answer = next_answer(user, request->complaint);
    if (!answer) {
        word_choice(user, request);
    }
    return answer;
}

/* ---- Beginning and ending ---- */

void interview_begin(interview *asking, machine *vm, dialogue *talk, bool player_throws) {
    unsigned asks = talk ? talk->asks | (player_throws ? MUSTER_ASK_THROWS : 0) : 0;
    *asking = (interview){.vm = vm, .talk = talk};
    vm->dice.ask = asks & MUSTER_ASK_THROWS ? ask_for_throw : NULL;
    vm->choices.ask = asks & MUSTER_ASK_CHOICES ? ask_for_choice : NULL;
    vm->ask = asks & MUSTER_ASK_FACTS ? ask_for_fact : NULL;
    vm->checklist = asks & MUSTER_ASK_FACTS ? ask_checklist : NULL;
    vm->dice.user = vm->choices.user = vm->ask_user = asking;
}

void interview_stop(interview *asking) {
    machine *vm = asking->vm;
    if (vm) {
        vm->dice.ask = NULL;
        vm->choices.ask = NULL;
        vm->ask = NULL;
        vm->checklist = NULL;
    }
}

status interview_finish(interview *asking, status ran) {
    const dialogue *talk = asking->talk;
    machine *vm = asking->vm;
    interview_stop(asking);
    PASS(talk && talk->latest.memory.failed ? STATUS_NO_MEMORY : ran);
    PASS(vm->dice.fixed ? dice_finish(&vm->dice, vm->found) : STATUS_DONE);
    PASS(vm->choices.fixed ? choices_finish(&vm->choices, vm->found) : STATUS_DONE);
    if (talk && asking->used < talk->answers.count) {
        problem_error(vm->found, NOWHERE, "too many answers: nothing was asked to which \"%s\" could be one",
                      talk->answers.items[asking->used]);
        return STATUS_FAULT;
    }
    for (size_t i = 0; i < vm->record->entries.count; i++) {
        const trace_entry *entry = &vm->record->entries.items[i];
        if (entry->tag == TRACE_CHOICE && entry->b != CHOSEN_BY_FORCE) {
            journal_answer(asking, "choice", entry->unit, entry->body->rule->name, entry->text);
        }
    }
    return allocated(!asking->answers.failed);
}

void interview_free(interview *asking) {
    interview_stop(asking);
    if (asking->vm) {
        dice_forget(&asking->vm->dice);
        choices_forget(&asking->vm->choices);
    }
    intern_free(&asking->settled);
    buffer_free(&asking->answers);
}
