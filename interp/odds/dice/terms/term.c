#include "interp/odds/dice/terms/term.h"

#include "interp/odds/dice/pool.h"
#include "interp/odds/tails/tail.h"

#include <math.h>
#include <string.h>

static void add_total(term_node *node, int32_t total) {
    for (int i = 0; i < node->total_count && i < MOST_TOTALS; i++) {
        if (node->totals[i] == total) {
            return;
        }
    }
    if (node->total_count < MOST_TOTALS) {
        node->totals[node->total_count] = total;
    }
    node->total_count += node->total_count <= MOST_TOTALS;
}

static void take_in(term_node *node, const term_node *operand) {
    node->sources |= operand->sources;
    node->first_face = operand->first_face < node->first_face ? operand->first_face : node->first_face;
    node->last_face = operand->last_face > node->last_face ? operand->last_face : node->last_face;
    node->depth = operand->depth < node->depth ? node->depth : operand->depth + 1;
    node->inexact = node->inexact || operand->inexact;
    node->is_total = node->is_total && operand->kind == TERM_COUNT;
    node->total_count = operand->total_count > MOST_TOTALS ? operand->total_count : node->total_count;
    for (int i = 0; i < operand->total_count && node->total_count <= MOST_TOTALS; i++) {
        add_total(node, operand->totals[i]);
    }
}

static void summarise(term_node *node) {
    bool counts = node->kind == TERM_COUNT;
    node->sources = counts ? 1U << count_detail(node, COUNT_SOURCE) : 0;
    node->first_face = counts ? node->label : INT64_MAX;
    node->last_face = counts ? node->label : INT64_MIN;
    node->inexact = node->kind == TERM_RANGE || (node->kind == TERM_ROLL && is_tail(node->label));
    node->is_total = counts || node->kind == TERM_SUM;
    for (size_t i = 0; i < node->count; i++) {
        if (node->operands[i].node) {
            take_in(node, node->operands[i].node);
        }
    }
    if (node->is_total) {
        node->total_count = 1;
        node->totals[0] = node->id;
    }
}

static const term_node *add_node(odds_engine *engine, const term_node *draft, int32_t id) {
    term_node *node = engine_array(engine, 1, sizeof *node + draft->count * sizeof(term));
    if (node) {
        *node = *draft;
        node->id = id;
        node->operands = memcpy(node + 1, draft->operands, draft->count * sizeof(term));
        summarise(node);
    }
    return node;
}

static uint64_t hash_node(const term_node *node) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (uint64_t)node->label * odd + node->kind;
    for (size_t i = 0; i < node->count; i++) {
        hash = (hash ^ hash >> 29) * odd + (uint64_t)term_id(node->operands[i]);
        hash = (hash ^ hash >> 29) * odd + (uint64_t)node->operands[i].offset;
    }
    return hash * odd;
}

static bool are_alike(const term_node *a, const term_node *b) {
    bool alike = a->kind == b->kind && a->label == b->label && a->count == b->count;
    for (size_t i = 0; alike && i < a->count; i++) {
        alike = term_same(a->operands[i], b->operands[i]);
    }
    return alike;
}

/* Nodes are many, so the memo's key is only a hash. If that is another node's, the next one is tried. */
static const term_node *find_node(odds_engine *engine, const term_node *draft) {
    memo *known = &engine->pure_memo;
    for (uint64_t hash = hash_node(draft) >> 8; spend(engine, 6 + draft->count); hash++) {
        const uint64_t key = hash << 8 | KEY_MIXED;
        bool added = false;
        bool room = LIST_RESERVE(&known->values, known->values.count + 1);
        int32_t id = room ? intern(&known->keys, &key, sizeof key, &added) : NOT_INTERNED;
        if (added) {
            known->values.items[known->values.count++] = spend(engine, 12) ? add_node(engine, draft, id) : NULL;
        }
        const term_node *node = allocated(engine, id != NOT_INTERNED) ? known->values.items[id] : NULL;
        if (added || !node || are_alike(node, draft)) {
            return node;
        }
    }
    return NULL;
}

term term_range(odds_engine *engine, double low, double high) {
    low = as_lower_bound(low);
    high = -as_lower_bound(-high);
    if (low == high) {
        return term_of((word)low);
    }
    const term ends[] = {term_of(isinf(low) ? INT64_MIN : (word)low), term_of(isinf(high) ? INT64_MAX : (word)high)};
    term_node draft = {.kind = TERM_RANGE, .operands = ends, .count = COUNT_OF(ends), .low = low, .high = high};
    return (term){.node = find_node(engine, &draft)};
}

term term_unknown(odds_engine *engine) {
    return term_range(engine, -INFINITY, INFINITY);
}

term term_make(odds_engine *engine, term_kind kind, word label, const term *operands, size_t count, double low,
               double high) {
    term_node draft = {.kind = kind, .label = label, .operands = operands, .count = count};
    draft.low = as_lower_bound(low);
    draft.high = -as_lower_bound(-high);
    bool counts = kind == TERM_COUNT;
    bool inexact = false;
    for (size_t i = 0; i < count; i++) {
        counts = counts || term_sources(operands[i]);
        inexact = inexact || term_is_inexact(operands[i]);
    }
    if (kind != TERM_ROLL && (draft.low == draft.high || (!counts && (inexact || kind != TERM_FAULT)))) {
        return term_range(engine, low, high);
    }
    return (term){.node = find_node(engine, &draft)};
}

term term_of_face(odds_engine *engine, word face) {
    if (!is_tail(face)) {
        return term_of(face);
    }
    double end = (double)tail_end(face);
    if (is_unbounded(face) || fabs(end) >= (double)FARTHEST_END) {
        return term_unknown(engine);
    }
    return is_at_least(face) ? term_range(engine, end, INFINITY) : term_range(engine, -INFINITY, end);
}

static bool roll_to_word(odds_engine *engine, term roll, word *out) {
    pool dice;
    if (!pool_start(engine, &dice)) {
        return false;
    }
    for (; roll.node && !roll.node->operands[0].node; roll = roll.node->operands[1]) {
        word count = roll.node->operands[0].offset;
        pool_add(engine, &dice, distribution_certain(engine, roll.node->label), count > 0 ? count : 0);
    }
    *out = pool_word(engine, &dice);
    give_back(engine, dice.space);
    return !roll.node;
}

bool term_to_word(odds_engine *engine, term value, word *out) {
    *out = value.offset;
    if (!value.node || value.node->kind == TERM_ROLL) {
        return !value.node || roll_to_word(engine, value, out);
    }
    bool rises = isinf(term_high(value));
    double end = rises ? term_low(value) : term_high(value);
    if (fabs(end) >= (double)FARTHEST_END || (!rises && !isinf(term_low(value)))) {
        return false;
    }
    *out = rises ? tail_at_least((word)end) : tail_at_most((word)end);
    return true;
}
