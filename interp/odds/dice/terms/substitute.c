#include "interp/odds/dice/terms/substitute.h"

#include "interp/odds/dice/terms/rolls.h"

static term in_sum(substitution *change, const term_node *node) {
    term_sum sum = sum_start(change->engine);
    for (size_t i = 0; i < node->count; i++) {
        sum_add(&sum, substitute(change, (term){node->operands[i].node, 0}), node->operands[i].offset);
    }
    return sum_finish(&sum);
}

static term in_branch(substitution *change, const term_node *node) {
    term test = substitute(change, node->operands[0]);
    if (!test.node) {
        return substitute(change, node->operands[term_passes(node->kind, test.offset) ? 1 : 2]);
    }
    term then = substitute(change, node->operands[1]);
    return term_if(change->engine, node->kind, test, then, substitute(change, node->operands[2]));
}

static term in_instruction(substitution *change, const term_node *node) {
    odds_engine *engine = change->engine;
    scratch *space = borrow(engine, 2 * node->count);
    if (!space) {
        return term_of(0);
    }
    term *operands = (term *)space->words.items;
    for (size_t i = 0; i < node->count; i++) {
        operands[i] = substitute(change, node->operands[i]);
    }
    term made = node->kind == TERM_PARTS ? term_parts(engine, operands, node->count)
                                         : term_instruction(engine, node->kind, node->label, operands, node->count);
    give_back(engine, space);
    return made;
}

static term remake(substitution *change, const term_node *node) {
    if (node->kind == TERM_SUM) {
        return in_sum(change, node);
    }
    if (node->kind == TERM_IF_ZERO || node->kind == TERM_IF_NEGATIVE) {
        return in_branch(change, node);
    }
    if (node->kind == TERM_PARTS || node->kind == TERM_RESULT || node->kind == TERM_FAULT) {
        return in_instruction(change, node);
    }
    term a = substitute(change, node->operands[0]);
    term b = substitute(change, node->operands[1]);
    switch (node->kind) {
    case TERM_PRODUCT:
        return term_multiply(change->engine, a, b);
    case TERM_ROLL:
        return term_roll(change->engine, node->label, a, b);
    case TERM_RANKED:
        return term_ranked(change->engine, a, b);
    default:
        return term_extreme(change->engine, node->kind, a, b);
    }
}

static term image_of(substitution *change, const term_node *node) {
    odds_engine *engine = change->engine;
    word value = 0;
    if (node->is_total && change->value_of(change, node, &value)) {
        return term_of(value);
    }
    if (node->kind == TERM_COUNT || !spend(engine, 4)) {
        return (term){node, 0};
    }
    const int32_t key[] = {node->id, (int32_t)change->version};
    bool added = false;
    int32_t number = intern(&change->seen, key, sizeof key, &added);
    if (!allocated(engine, number != NOT_INTERNED && (!added || LIST_PUSH(&change->images, term_of(0))))) {
        return term_of(0);
    }
    if (added) {
        term image = remake(change, node);
        change->images.items[number] = image;
    }
    return change->images.items[number];
}

term substitute(substitution *change, term value) {
    const term_node *node = value.node;
    if (!node || !(node->sources & change->sources) || node->first_face > change->last_face ||
        node->last_face < change->first_face) {
        return value;
    }
    term image = image_of(change, node);
    return value.offset ? term_add(change->engine, image, term_of(value.offset), 1) : image;
}

void substitution_forget(substitution *change) {
    intern_clear(&change->seen);
    change->images.count = 0;
}

void substitution_free(substitution *change) {
    intern_free(&change->seen);
    LIST_FREE(&change->images);
}
