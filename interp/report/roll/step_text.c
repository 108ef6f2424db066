#include "interp/report/roll/step_text.h"

#include "interp/game/conversation/input_view.h"
#include "lang/base/roll.h"

#include <string.h>

enum { MOST_STEPS_TOLD = 2000, MOST_FACES_TOLD = 100, MOST_LETS_SEEN = 50, SHORTEST_TELLING_NAME = 3 };

static void add_step(explanation *out, step_kind kind, int depth, const char *amount, const char *label,
                     const char *ref) {
    arena *memory = &out->memory;
    explained_step made = {kind, depth, arena_text(memory, amount, strlen(amount)),
                           arena_text(memory, label, strlen(label)), arena_text(memory, ref, strlen(ref))};
    memory->failed |= memory->failed || !ARENA_PUSH(memory, &out->steps, made);
}

static void cut_short(explainer *story) {
    if (!story->cut_short) {
        story->cut_short = true;
        add_step(story->out, STEP_REMARK, 0, "", "The rest of the working is too long to show", "");
    }
}

void tell(explainer *story, step_kind kind, int depth, const char *ref) {
    explanation *out = story->out;
    if (kind == STEP_CHECK && !story->is_question) {
        story->cut_short &= out->steps.count - story->first_step < MOST_STEPS_TOLD;
        story->first_step = out->steps.count;
    }
    bool has_room = kind == STEP_SAID || out->steps.count - story->first_step < MOST_STEPS_TOLD;
    if (!has_room) {
        cut_short(story);
    }
    /* However long the working, it ends with the answer: the last of the outermost results. */
    bool may_be_answer = !has_room && story->is_question && kind == STEP_RESULT && !depth;
    out->steps.count -= may_be_answer && out->steps.items[out->steps.count - 1].kind == STEP_RESULT;
    if (has_room || may_be_answer) {
        add_step(out, kind, depth, buffer_text(&story->amount), buffer_text(&story->label), ref ? ref : "");
    }
    story->amount.length = story->label.length = 0;
    story->in_sum = kind == STEP_AMOUNT;
}

void tell_outcome(explainer *story, const trace_entry *outcome, int depth) {
    const explanation *out = story->out;
    bool untraced = outcome - story->record->entries.items >= MOST_TRACE_ENTRIES;
    if (story->is_question || (!untraced && out->steps.count - story->first_step <= MOST_STEPS_TOLD)) {
        return;
    }
    const explained_step *last = out->steps.count ? &out->steps.items[out->steps.count - 1] : NULL;
    bool told = last && last->kind == STEP_RESULT && last->depth == depth;
    story->cut_short &= untraced;
    if (untraced) {
        cut_short(story);
    }
    if (told) {
        return;
    }
    story->first_step = out->steps.count;
    word_value(story, outcome->noted->type, outcome->b);
    tell(story, STEP_RESULT, depth, NULL);
}

void tell_choices(explainer *story, size_t before, int depth) {
    for (; story->choices_told < before; story->choices_told++) {
        const trace_entry *entry = &story->tree.entries[story->choices_told];
        if (entry->tag == TRACE_CHOICE) {
            const model_rule *choice = entry->body->rule;
            bool in_sum = story->in_sum;
            size_t length = strlen(choice->label);
            buffer_format(&story->label, "%s%s ", choice->label,
                          length && strchr("?:.!", choice->label[length - 1]) ? "" : ":");
            word_value(story, choice->result, entry->a);
            buffer_put(&story->label, entry->b == CHOSEN_AS_USUAL   ? " (the usual choice)"
                                      : entry->b == CHOSEN_BY_FORCE ? " (the only choice)"
                                                                    : "");
            tell(story, STEP_CHOICE, depth, choice->ref);
            story->in_sum = in_sum;
        }
    }
}

static word as_outcome(const value_store *store, model_type *type, word value) {
    if (type->tag != TYPE_ROLL) {
        return value;
    }
    if (type->shape) {
        return value;
    }
    uint64_t total = 0;
    for (size_t i = 0; i < roll_size(store, value) && (!i || !type->scale); i++) {
        total += (uint64_t)roll_face(store, value, i);
    }
    *type = type_as_outcome(*type);
    return (word)total;
}

void word_amount(explainer *story, model_type type, word value, bool with_sign) {
    value = as_outcome(&story->vm->values, &type, value);
    buffer_put(&story->amount, with_sign ? "+" : "");
    value_write(&story->vm->values, type, value, &story->amount);
    if (!strncmp(buffer_text(&story->amount), "+-", 2)) {
        memmove(story->amount.bytes, story->amount.bytes + 1, --story->amount.length);
    }
}

void word_value(explainer *story, model_type type, word value) {
    value = as_outcome(&story->vm->values, &type, value);
    put_value_as(story->vm, type, value, AS_LABEL, &story->label);
}

void word_rule(explainer *story, size_t call) {
    word unit = story->tree.entries[call].unit;
    size_t caller = story->tree.links[call].caller;
    while (caller != NO_ENTRY && !story->tree.entries[caller].unit) {
        caller = story->tree.links[caller].caller;
    }
    bool among_others = story->vm->state.cells.items[GAME_UNIT_COUNT] > 1;
    if (unit && among_others && rule_at(&story->tree, call)->owner &&
        (caller == NO_ENTRY || story->tree.entries[caller].unit != unit)) {
        unit_write_name(story->vm, unit, &story->label);
        buffer_put(&story->label, ", ");
    }
    buffer_put(&story->label, rule_at(&story->tree, call)->label);
}

void word_purpose(explainer *story, size_t thrown) {
    const model_rule *rule = rule_at(&story->tree, thrown);
    span where = story->tree.entries[thrown].where;
    const char *purpose = rule && rule->tag == RULE_EVENT ? rule->label : NULL;
    for (size_t i = 0; rule && i < rule->body.count && i < MOST_LETS_SEEN; i++) {
        const model_statement *let = rule->body.items[i];
        if (let->tag == STATEMENT_SET_LOCAL && let->value->where.start <= where.start &&
            where.end <= let->value->where.end &&
            strlen(rule->locals.items[let->local].name) >= SHORTEST_TELLING_NAME) {
            purpose = rule->locals.items[let->local].label;
        }
    }
    for (const char *at = purpose; at && *at; at++) {
        char letter = (char)(*at == '_' ? ' ' : at == purpose && *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
        buffer_add(&story->label, &letter, 1);
    }
    buffer_put(&story->label, purpose ? ": " : "");
}

static void word_face(explainer *story, const trace_entry *thrown, word face) {
    bool has_parts = thrown->face_type.tag == TYPE_PARTS;
    buffer_put(&story->label, has_parts ? "(" : "");
    word_value(story, thrown->face_type, face);
    buffer_put(&story->label, has_parts ? ")" : "");
}

/* The same die thrown again and again reads as one throw. */
void word_throws(explainer *story, size_t from, size_t to) {
    const trace_entry *last = NULL;
    size_t faces = 0;
    for (const trace_entry *thrown = story->tree.entries + from; thrown < story->tree.entries + to; thrown++) {
        if (thrown->tag != TRACE_THROW) {
            continue;
        }
        size_t count = thrown->face_count ? thrown->face_count : 1;
        if (faces < MOST_FACES_TOLD && last && last->face_count == 1 && !strcmp(last->text, thrown->text)) {
            buffer_put(&story->label, ", then ");
        } else if (faces < MOST_FACES_TOLD) {
            bool drawn = thrown->form->style == THROW_DRAWN;
            buffer_format(&story->label, "%s%s %s ", last ? "; " : "", drawn ? thrown->form->die->name : thrown->text,
                          drawn ? "gave" : "rolled");
        }
        for (size_t i = 0; i < count && faces + i < MOST_FACES_TOLD; i++) {
            buffer_put(&story->label, i ? ", " : "");
            word_face(story, thrown,
                      thrown->face_count ? story->record->faces.items[thrown->first_face + i] : thrown->a);
        }
        faces += count;
        last = thrown;
    }
    if (faces > MOST_FACES_TOLD) {
        buffer_format(&story->label, " and %zu more", faces - MOST_FACES_TOLD);
    }
}
