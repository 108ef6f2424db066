/* Reads a second question to set beside the first: "d12", "morale night", or only "stands=5" for the same check. */
#include "interp/api/question.h"
#include "interp/question/series.h"

#include <string.h>

typedef LIST(const char *) word_list;

typedef struct {
    const char *check; /* NULL when only inputs were typed. */
    word_list inputs;
} rival_question;

static const input *find_input(const input_list *offered, const char *typed) {
    return input_find(offered, typed, strcspn(typed, "="), NULL, NULL);
}

static bool split_words(arena *memory, char *text, word_list *out) {
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        if (!ARENA_PUSH(memory, out, text)) {
            return false;
        }
        text += strcspn(text, " ");
        if (*text) {
            *text++ = '\0';
        }
    }
    return true;
}

/* The inputs are the last words. After an expression each needs its "=", because a bare name could be part of it. */
static bool read_rival(const model *rules, const char *typed, sweep *first, rival_question *out) {
    arena *memory = &first->memory;
    char *copy = arena_string(memory, typed);
    word_list words = {0};
    input_list offered = {0};
    if (!copy || !split_words(memory, copy, &words) ||
        !inputs_of_question(memory, first->vm->code->rules, first->rule, first->kind, &offered)) {
        return false;
    }
    const model_kind *kind;
    bool named = words.count && find_named_rule(rules, words.items[0], &kind);
    size_t head = words.count;
    size_t head_with_signs = words.count;
    for (; head > named; head--) {
        const char *last = words.items[head - 1];
        bool has_sign = strchr(last + 1, '=') && !strpbrk(last, "<>!()");
        if (!find_input(&offered, last) && !(named && has_sign)) {
            break;
        }
        head_with_signs -= has_sign && head_with_signs == head;
    }
    head = head == named ? head : head_with_signs;
    size_t length = head ? (size_t)(words.items[head - 1] - copy) + strlen(words.items[head - 1]) : 0;
    out->check = head || !words.count ? arena_text(memory, typed, length) : NULL;
    for (size_t i = head; i < words.count && ARENA_PUSH(memory, &out->inputs, words.items[i]);) {
        i++;
    }
    return !memory->failed;
}

/* It also takes those of the first question's inputs that it has, and was not given itself. */
static bool inherit_inputs(const model *rules, const muster_question *first, sweep *cases, word_list *inputs) {
    input_list offered = {0};
    size_t own = inputs->count;
    word_list earlier = {0};
    bool kept = inputs_of_question(&cases->memory, rules, cases->rule, cases->kind, &offered) &&
                (earlier.items = join_ranges(&cases->memory, first->inputs, first->input_count, &earlier.count));
    for (size_t i = 0; kept && i < earlier.count; i++) {
        const input *what = find_input(&offered, earlier.items[i]);
        for (size_t at = 0; at < own; at++) {
            what = find_input(&offered, inputs->items[at]) == what ? NULL : what;
        }
        kept = !what || ARENA_PUSH(&cases->memory, inputs, earlier.items[i]);
    }
    return kept;
}

/* The second may also be the same in every case, as 2d6 is beside a sweep. */
static bool sweeps_agree(const sweep *first, const sweep *second, size_t own_inputs) {
    bool agree = second->case_count == 1 || second->case_count == first->case_count;
    for (size_t i = 0; i < own_inputs && i < second->inputs.count; i++) {
        agree &= !second->inputs.items[i].swept;
    }
    if (!agree) {
        problem_error(first->vm->found, (span){0}, "the two questions must sweep the same inputs");
        problem_advice(first->vm->found, "give the sweep to the first, and only single values to the second");
    }
    return agree;
}

/* Marks the first question's fixed inputs that the second gives anew, and gives them as they would be typed. */
static const char *find_differing(sweep *first, const sweep *second, size_t own_inputs, bool *differs) {
    const char *typed = "";
    for (size_t i = 0; typed && i < first->inputs.count; i++) {
        const sweep_input *own = &first->inputs.items[i];
        for (size_t at = 0; at < own_inputs && at < second->inputs.count; at++) {
            differs[i] |= !own->swept && !strcmp(own->what.name, second->inputs.items[at].what.name);
        }
        if (differs[i]) {
            const char *value =
                name_value(&first->memory, &first->vm->values, own->what.type, own->values.items[0]).name;
            typed = value ? arena_format(&first->memory, "%s%s%s=%s", typed, *typed ? " " : "", own->what.name, value)
                          : NULL;
        }
    }
    return typed;
}

/* Two askings of one check are told apart by their inputs alone, since a long label would crowd those out. */
static named_value name_side(arena *memory, const sweep *side, const char *inputs, bool same_check) {
    if (!*inputs) {
        return (named_value){.name = side->name, .label = same_check ? "As asked" : side->label};
    }
    return (named_value){.name = arena_format(memory, "%s %s", side->name, inputs),
                         .label = same_check ? inputs : arena_format(memory, "%s with %s", side->label, inputs)};
}

static status compare(const muster_question *question, sweep *first, sweep *second, const rival_question *rival,
                      const solving *how, case_table **out) {
    arena *memory = &first->memory;
    bool *differs = arena_array(memory, first->inputs.count + 1, sizeof *differs);
    const char *inputs = differs ? find_differing(first, second, rival->inputs.count, differs) : NULL;
    if (!inputs) {
        return STATUS_NO_MEMORY;
    }
    const char *others = question->method->versus + (rival->check ? strlen(rival->check) : 0);
    others += strspn(others, " ");
    bool same_check = !strcmp(first->name, second->name) && *others;
    question_pair pair = {{first, second},
                          {name_side(memory, first, inputs, same_check), name_side(memory, second, others, same_check)},
                          first->label,
                          differs};
    if (!same_check && !memory->failed) {
        pair.label = arena_format(memory, "%s against %s", pair.names[0].label, pair.names[1].label);
    }
    return memory->failed ? STATUS_NO_MEMORY : solve_side_by_side(&pair, how, out);
}

status answer_versus(const muster_ruleset *rules, const muster_question *question, open_question *first,
                     const solving *how, case_table **out) {
    rival_question rival = {0};
    if (!read_rival(rules->rules, question->method->versus, &first->cases, &rival)) {
        return STATUS_NO_MEMORY;
    }
    muster_question other = *question;
    other.check = rival.check ? rival.check : question->check;
    other.inputs = rival.check ? rival.inputs.items : question->inputs; /* They choose among a rule's versions. */
    other.input_count = rival.check ? rival.inputs.count : question->input_count;
    word_list inputs = {0};
    for (size_t i = 0; i < rival.inputs.count && ARENA_PUSH(&first->cases.memory, &inputs, rival.inputs.items[i]);) {
        i++;
    }
    open_question second;
    status ended = question_find(rules, &other, &second);
    if (ended == STATUS_DONE) {
        const muster_ruleset *used = second.extended.code ? &second.extended : rules;
        bool kept = !first->cases.memory.failed && inherit_inputs(used->rules, question, &second.cases, &inputs);
        ended =
            kept ? sweep_open(&second.cases, used->code, inputs.items, inputs.count, &second.found) : STATUS_NO_MEMORY;
    }
    if (ended == STATUS_DONE) {
        ended = sweeps_agree(&first->cases, &second.cases, rival.inputs.count)
                    ? compare(question, &first->cases, &second.cases, &rival, how, out)
                    : STATUS_FAULT;
    }
    question_release(&second, &first->found);
    return ended;
}
