#include "interp/report/roll/step_text.h"

#include "interp/game/conversation/input_view.h"
#include "lang/base/roll.h"

#include <string.h>

enum { MOST_STEPS_TOLD = 2000, MOST_FACES_TOLD = 100, MOST_LETS_SEEN = 50, SHORTEST_TELLING_NAME = 3 };

static void add_step(explanation *out, step_kind kind, int depth, const char *amount, const char *label,
                     const char *ref) {
    arena *memory = &out->memory;
    explained_step made = {kind, depth, arena_string(memory, amount), arena_string(memory, label),
                           arena_string(memory, ref)};
    memory->failed |= memory->failed || !ARENA_PUSH(memory, &out->steps, made);
}

static void cut_short(explainer *ex) {
    if (!ex->cut_short) {
        ex->cut_short = true;
        add_step(ex->out, STEP_REMARK, 0, "", "The rest of the working is too long to show", "");
    }
}

void tell(explainer *ex, step_kind kind, int depth, const char *ref) {
    explanation *out = ex->out;
    if (kind == STEP_CHECK && !ex->is_question) {
        ex->cut_short &= out->steps.count - ex->first_step < MOST_STEPS_TOLD;
        ex->first_step = out->steps.count;
    }
    bool has_room = kind == STEP_SAID || out->steps.count - ex->first_step < MOST_STEPS_TOLD;
    if (!has_room) {
        cut_short(ex);
    }
    /* However long the working, it ends with the answer: the last of the outermost results. */
    bool may_be_answer = !has_room && ex->is_question && kind == STEP_RESULT && !depth;
    out->steps.count -= may_be_answer && out->steps.items[out->steps.count - 1].kind == STEP_RESULT;
    if (has_room || may_be_answer) {
        add_step(out, kind, depth, buffer_text(&ex->amount), buffer_text(&ex->label), ref ? ref : "");
    }
    ex->amount.length = ex->label.length = 0;
    ex->in_sum = kind == STEP_AMOUNT;
}

void tell_outcome(explainer *ex, const trace_entry *outcome, int depth) {
    const explanation *out = ex->out;
    bool untraced = outcome - ex->record->entries.items >= MOST_TRACE_ENTRIES;
    if (ex->is_question || (!untraced && out->steps.count - ex->first_step <= MOST_STEPS_TOLD)) {
        return;
    }
    const explained_step *last = out->steps.count ? &out->steps.items[out->steps.count - 1] : NULL;
    bool told = last && last->kind == STEP_RESULT && last->depth == depth;
    ex->cut_short &= untraced;
    if (untraced) {
        cut_short(ex);
    }
    if (told) {
        return;
    }
    ex->first_step = out->steps.count;
    word_value(ex, outcome->noted->type, outcome->b);
    tell(ex, STEP_RESULT, depth, NULL);
}

void tell_choices(explainer *ex, size_t before, int depth) {
    for (; ex->choices_told < before; ex->choices_told++) {
        const trace_entry *entry = &ex->tree.entries[ex->choices_told];
        if (entry->tag == TRACE_CHOICE) {
            const model_rule *choice = entry->body->rule;
            bool in_sum = ex->in_sum;
            size_t length = strlen(choice->label);
            buffer_format(&ex->label, "%s%s ", choice->label,
                          length && strchr("?:.!", choice->label[length - 1]) ? "" : ":");
            word_value(ex, choice->result, entry->a);
            buffer_put(&ex->label, entry->b == CHOSEN_AS_USUAL   ? " (the usual choice)"
                                   : entry->b == CHOSEN_BY_FORCE ? " (the only choice)"
                                                                 : "");
            tell(ex, STEP_CHOICE, depth, choice->ref);
            ex->in_sum = in_sum;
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

void word_amount(explainer *ex, model_type type, word value, bool with_sign) {
    value = as_outcome(&ex->vm->values, &type, value);
    buffer_put(&ex->amount, with_sign ? "+" : "");
    value_write(&ex->vm->values, type, value, &ex->amount);
    if (!strncmp(buffer_text(&ex->amount), "+-", 2)) {
        memmove(ex->amount.bytes, ex->amount.bytes + 1, --ex->amount.length);
    }
}

void word_value(explainer *ex, model_type type, word value) {
    value = as_outcome(&ex->vm->values, &type, value);
    put_value_as(ex->vm, type, value, AS_LABEL, &ex->label);
}

void word_rule(explainer *ex, size_t call) {
    word unit = ex->tree.entries[call].unit;
    size_t caller = ex->tree.links[call].caller;
    while (caller != NO_ENTRY && !ex->tree.entries[caller].unit) {
        caller = ex->tree.links[caller].caller;
    }
    bool among_others = ex->vm->state.cells.items[GAME_UNIT_COUNT] > 1;
    if (unit && among_others && rule_at(&ex->tree, call)->owner &&
        (caller == NO_ENTRY || ex->tree.entries[caller].unit != unit)) {
        unit_write_name(ex->vm, unit, &ex->label);
        buffer_put(&ex->label, ", ");
    }
    buffer_put(&ex->label, rule_at(&ex->tree, call)->label);
}

void word_purpose(explainer *ex, size_t thrown) {
    const model_rule *rule = rule_at(&ex->tree, thrown);
    span where = ex->tree.entries[thrown].where;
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
        buffer_add(&ex->label, &letter, 1);
    }
    buffer_put(&ex->label, purpose ? ": " : "");
}

static void word_face(explainer *ex, const trace_entry *thrown, word face) {
    bool has_parts = thrown->face_type.tag == TYPE_PARTS;
    buffer_put(&ex->label, has_parts ? "(" : "");
    word_value(ex, thrown->face_type, face);
    buffer_put(&ex->label, has_parts ? ")" : "");
}

/* The same die thrown again and again reads as one throw. */
void word_throws(explainer *ex, size_t from, size_t to) {
    const trace_entry *last = NULL;
    size_t faces = 0;
    for (const trace_entry *thrown = ex->tree.entries + from; thrown < ex->tree.entries + to; thrown++) {
        if (thrown->tag != TRACE_THROW) {
            continue;
        }
        size_t count = thrown->face_count ? thrown->face_count : 1;
        if (faces < MOST_FACES_TOLD && last && last->face_count == 1 && !strcmp(last->text, thrown->text)) {
            buffer_put(&ex->label, ", then ");
        } else if (faces < MOST_FACES_TOLD) {
            bool drawn = thrown->form->style == THROW_DRAWN;
            buffer_format(&ex->label, "%s%s %s ", last ? "; " : "", drawn ? thrown->form->die->name : thrown->text,
                          drawn ? "gave" : "rolled");
        }
        for (size_t i = 0; i < count && faces + i < MOST_FACES_TOLD; i++) {
            buffer_put(&ex->label, i ? ", " : "");
            word_face(ex, thrown, thrown->face_count ? ex->record->faces.items[thrown->first_face + i] : thrown->a);
        }
        faces += count;
        last = thrown;
    }
    if (faces > MOST_FACES_TOLD) {
        buffer_format(&ex->label, " and %zu more", faces - MOST_FACES_TOLD);
    }
}
