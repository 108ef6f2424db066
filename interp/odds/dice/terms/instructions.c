/* Terms for what has no arithmetic of its own here: texts, fractions, tables and errors. Each waits until its operands
 * are known, and then the machine works it out. */
#include "interp/odds/dice/terms/term.h"

#include "lang/base/parts.h"

#include <math.h>

static cursor labelled(odds_engine *engine, word label) {
    return (cursor){.map = plan_of(engine, (int32_t)(label >> 32)), .at = (int32_t)(label & INT32_MAX)};
}

static bool are_known(const term *operands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (operands[i].node && (operands[i].node->sources || operands[i].node->inexact)) {
            return false;
        }
    }
    return true;
}

static run_status run_alone(odds_engine *engine, cursor now, const term *operands, word *out) {
    const instruction_plan *about = &now.map->steps[now.at];
    scratch *registers = spend(engine, 8) ? borrow(engine, (size_t)now.map->body->register_count) : NULL;
    if (!registers) {
        return engine->state;
    }
    now.registers = registers->words.items;
    for (size_t i = 0; i < about->reads.count; i++) {
        term_to_word(engine, operands[i], &now.registers[about->reads.items[i]]);
    }
    run_status ended = engine->state;
    if (ended == RUN_DONE && instruction_at(&now)->op == OP_FAIL) {
        ended = machine_fail(engine->vm, now.map->body, now.at, operand_at(engine, &now, instruction_at(&now)->a));
    } else if (ended == RUN_DONE) {
        engine->needed = -1;
        ended = machine_step(engine->vm, now.map->body, now.at, now.registers);
    }
    *out = ended == RUN_DONE && about->writes >= 0 ? now.registers[about->writes] : 0;
    give_back(engine, registers);
    return ended;
}

/* The dice may never fall so, and an error is therefore not yet one. */
static bool succeeds(odds_engine *engine, cursor now, const term *operands, word *out) {
    problems discarded = {0};
    problems *found = engine->vm->found;
    engine->vm->found = &discarded;
    run_status ended = run_alone(engine, now, operands, out);
    engine->vm->found = found;
    problems_free(&discarded);
    return ended != RUN_FAULT && engine_fail(engine, ended);
}

void term_report_fault(odds_engine *engine, word fault) {
    const term_node *node = term_node_of(engine, fault);
    word unused = 0;
    engine_fail(engine, run_alone(engine, labelled(engine, node->label), node->operands, &unused));
}

/* The bounds of what the rows give that a key can reach. False if it may reach none. */
static bool find_rows(const lookup *table, term key, double *low, double *high) {
    bool found = true;
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < table->count; i++) {
        const lookup_arm *arm = &table->arms[i];
        if (table->fractions || ((i == 0 || (double)arm->from <= term_high(key)) &&
                                 (i + 1 == table->count || (double)arm[1].from > term_low(key)))) {
            found = found && !arm->missing;
            *low = fmin(*low, term_low(term_of(arm->missing ? 0 : arm->gives)));
            *high = fmax(*high, term_high(term_of(arm->missing ? 0 : arm->gives)));
        }
    }
    return found;
}

/* Narrows the bounds of what it gives, and says whether it is sure to succeed. */
static bool bound_result(const program *code, const instruction *step, const term *operands, double *low,
                         double *high) {
    model_type type;
    switch (step->op) {
    case OP_LOOKUP:
        return find_rows(&code->lookups.items[step->c], operands[0], low, high);
    case OP_CHECK_RANGE:
        type = code->ranges.items[step->b].type;
        return type.tag == TYPE_NUMBER && term_low(operands[0]) >= (double)type.low &&
               term_high(operands[0]) <= (double)type.high;
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_FRACTION_COMPARE:
        *low = step->op == OP_FRACTION_COMPARE ? -1 : 0;
        *high = 1;
        return true;
    case OP_REMAINDER:
    case OP_FRACTION_DIVIDE:
        return step->c < 0 && code->constants.items[~step->c] != 0;
    default:
        return step->op == OP_TO_FRACTION || step->op == OP_PART;
    }
}

term term_instruction(odds_engine *engine, term_kind kind, word label, const term *operands, size_t count) {
    cursor now = labelled(engine, label);
    double low = -INFINITY;
    double high = INFINITY;
    word value = 0;
    if (!now.map) {
        return term_of(0);
    }
    if (are_known(operands, count)) {
        if (succeeds(engine, now, operands, &value) || kind == TERM_RESULT) {
            return term_of(kind == TERM_RESULT ? value : 0);
        }
        return term_of(term_id(term_make(engine, kind, label, operands, count, 0, INT32_MAX)));
    }
    bool safe = bound_result(engine->code, instruction_at(&now), operands, &low, &high);
    if (kind == TERM_FAULT) {
        return term_make(engine, kind, label, operands, count, 0, safe ? 0 : INT32_MAX);
    }
    return term_make(engine, kind, label, operands, count, low, high);
}

term term_parts(odds_engine *engine, const term *parts, size_t count) {
    if (!are_known(parts, count)) {
        return term_make(engine, TERM_PARTS, 0, parts, count, -INFINITY, INFINITY);
    }
    word words[MOST_VALUE_PARTS];
    for (size_t i = 0; i < count; i++) {
        words[i] = parts[i].offset;
    }
    word whole = 0;
    value_made(engine, parts_make(&engine->vm->values, words, count, &whole));
    return term_of(whole);
}
