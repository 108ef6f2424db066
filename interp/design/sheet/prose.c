/* Values in words. */
#include "interp/design/sheet/writer.h"

#include <string.h>

static bool note_held(void *user, const model_expr *expr) {
    sheet_writer *w = user;
    if (expr->tag == EXPR_LET) {
        w->held[expr->local] = expr->operands[0];
    }
    return true;
}

/* A variable that analysis made has no name in the text, so its place is that of its value. */
static void note_set(void *user, const model_statement *statement) {
    sheet_writer *w = user;
    if (statement->tag == STATEMENT_SET_LOCAL &&
        sheet_same_place(w->rule->locals.items[statement->local].where, statement->value->where)) {
        w->held[statement->local] = statement->value;
    }
}

void sheet_enter(sheet_writer *w, const model_rule *rule) {
    w->rule = rule;
    w->held = arena_array(&w->out->memory, rule->locals.count + 1, sizeof *w->held);
    if (w->held) {
        rule_walk(rule, note_held, w);
        statements_walk(&rule->body, note_set, w);
    }
}

const model_expr *prose_plain(const sheet_writer *w, const model_expr *expr) {
    for (;;) {
        if (expr->tag == EXPR_KEEP || expr_is(expr->tag, TRAIT_CONVERTS)) {
            expr = expr->operands[0];
        } else if (expr->tag == EXPR_LET) {
            expr = expr->operands[expr->operands[1]->tag != EXPR_PARTS]; /* Parts are only put in another order. */
        } else if (expr->tag == EXPR_LOCAL && w->held && w->held[expr->local]) {
            expr = w->held[expr->local];
        } else {
            return expr;
        }
    }
}

/* The wording of each expression that is only its operands among fixed words. Each % stands for the next operand. */
static const struct {
    const char *pattern;
    binding binds;
} phrases[EXPR_VARIANCE + 1] = {
    [EXPR_NEGATE] = {"−%", BINDS_NAME},
    [EXPR_ABS] = {"%, ignoring its sign", BINDS_PHRASE},
    [EXPR_REMAINDER] = {"the remainder of % ÷ %", BINDS_PHRASE},
    [EXPR_MIN] = {"the lesser of % and %", BINDS_PHRASE},
    [EXPR_MAX] = {"the greater of % and %", BINDS_PHRASE},
    [EXPR_ROUND_DOWN] = {"%, rounded down", BINDS_PHRASE},
    [EXPR_ROUND_UP] = {"%, rounded up", BINDS_PHRASE},
    [EXPR_ROUND] = {"%, rounded", BINDS_PHRASE},
    [EXPR_STEP] = {"%, moved % along its scale", BINDS_PHRASE},
    [EXPR_KEEP_HIGHEST] = {"%, keeping the highest %", BINDS_PHRASE},
    [EXPR_KEEP_LOWEST] = {"%, keeping the lowest %", BINDS_PHRASE},
    [EXPR_TOGETHER] = {"% with %", BINDS_NAME},
    [EXPR_WITHOUT] = {"%, less those that match %", BINDS_PHRASE},
    [EXPR_PUT_IN] = {"% with %", BINDS_PHRASE},
    [EXPR_TAKE_OUT] = {"% without %", BINDS_PHRASE},
    [EXPR_DICE_COUNT] = {"the number in %", BINDS_NAME},
    [EXPR_HIGHEST_DIE] = {"the highest die of %", BINDS_NAME},
    [EXPR_LOWEST_DIE] = {"the lowest die of %", BINDS_NAME},
    [EXPR_SORTED] = {"from %, die number % from the top", BINDS_PHRASE},
    [EXPR_CHANCE] = {"the chance that %", BINDS_PHRASE},
    [EXPR_MEAN] = {"the average of %", BINDS_PHRASE},
    [EXPR_VARIANCE] = {"the variance of %", BINDS_PHRASE},
};

static const char *pattern_of(expr_tag tag) {
    return (size_t)tag < COUNT_OF(phrases) ? phrases[tag].pattern : NULL;
}

binding prose_binding(const model_expr *expr) {
    switch (expr->tag) {
    case EXPR_OR:
    case EXPR_ANY:
    case EXPR_ALL:
        return BINDS_OR;
    case EXPR_AND:
        return BINDS_AND;
    case EXPR_ADD:
    case EXPR_SUBTRACT:
        return BINDS_SUM;
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
        return BINDS_PRODUCT;
    default:
        break;
    }
    if (expr->tag == EXPR_IF || expr->tag == EXPR_PARTS || tag_loops(expr->tag)) {
        return BINDS_PHRASE;
    }
    return pattern_of(expr->tag) ? phrases[expr->tag].binds : expr->type.tag == TYPE_FLAG ? BINDS_TEST : BINDS_NAME;
}

void prose_within(sheet_writer *w, const model_expr *expr, binding needed) {
    bool bracketed = prose_binding(prose_plain(w, expr)) < needed;
    sheet_put(w, bracketed ? "(" : "");
    prose_value(w, expr);
    sheet_put(w, bracketed ? ")" : "");
}

static void prose_pattern(sheet_writer *w, const model_expr *expr, const char *pattern, binding needed) {
    for (size_t operand = 0; *pattern; pattern++) {
        if (*pattern == '%') {
            prose_within(w, expr->operands[operand++], needed);
        } else {
            buffer_add(&w->text, pattern, 1);
        }
    }
}

const model_expr *prose_owner_of(const model_expr *named) {
    const model_expr *owner = named->tag == EXPR_PART ? named->operands[0] : place_at(named, 0)->unit;
    return owner && owner->tag != EXPR_SELF ? owner : NULL;
}

static void prose_owner(sheet_writer *w, const model_expr *named) {
    if (prose_owner_of(named) && prose_owner_of(named) != w->unspoken) {
        prose_within(w, prose_owner_of(named), BINDS_NAME);
        sheet_put(w, "’s ");
    }
}

const char *prose_label(sheet_writer *w, const model_expr *expr) {
    switch (expr->tag) {
    case EXPR_LOCAL:
        return w->rule->locals.items[expr->local].label;
    case EXPR_CALL:
        sheet_mention(w, expr->rule);
        return expr->rule->label;
    case EXPR_PART:
        return expr->operands[0]->type.shape->parts.items[expr->part].label;
    default:
        for (size_t i = 0; expr->field->rule && i < place_count(expr); i++) {
            sheet_mention(w, place_at(expr, i)->field->rule);
        }
        return expr->field->group ? expr->field->group->label : expr->field->label;
    }
}

/* An argument goes without saying if it is the default, or is called what its parameter is. */
static bool goes_without_saying(const sheet_writer *w, const model_local *parameter, const model_expr *plain) {
    if (plain->tag == EXPR_LOCAL || (plain->tag == EXPR_FIELD && (!plain->unit || plain->unit->tag == EXPR_SELF))) {
        return !strcmp(parameter->name,
                       plain->tag == EXPR_FIELD ? plain->field->name : w->rule->locals.items[plain->local].name);
    }
    return parameter->initial.exists &&
           (parameter->initial.rule ? plain->tag == EXPR_CALL && plain->rule == parameter->initial.rule
                                    : plain->tag == EXPR_CONSTANT && plain->value == parameter->initial.value);
}

void prose_arguments(sheet_writer *w, const model_expr *call) {
    bool any = call->tag == EXPR_PICK || (call->tag == EXPR_FIELD && call->field->group);
    sheet_put(w, any ? " (" : "");
    if (call->tag == EXPR_PICK) {
        prose_value(w, call->operands[0]);
    } else if (any) {
        sheet_put_text(w, call->field->group->scale->values.items[call->field->position].label);
    }
    for (size_t i = 0; call->tag == EXPR_CALL && i < call->count; i++) {
        const model_local *parameter = &call->rule->locals.items[i];
        const model_expr *argument = prose_plain(w, call->operands[i]);
        if (goes_without_saying(w, parameter, argument)) {
            continue;
        }
        sheet_put(w, any ? ", " : " (");
        if (argument->type.tag == TYPE_FLAG && argument->tag == EXPR_CONSTANT) {
            sheet_put_flag(w, parameter->label, argument->value, false);
        } else {
            sheet_put_lowered(w, parameter->label);
            sheet_put(w, ": ");
            prose_value(w, argument);
        }
        any = true;
    }
    sheet_put(w, any ? ")" : "");
}

static const char *noun_for(const char *local_label) {
    return strlen(local_label) > 2 && strcmp(local_label, "Other") != 0 ? local_label : "unit";
}

void prose_decision(sheet_writer *w, const model_expr *call) {
    sheet_put(w, "the answer to “");
    sheet_put_text(w, call->rule->label);
    sheet_put(w, "”");
}

static void prose_named(sheet_writer *w, const model_expr *expr) {
    if (expr->tag == EXPR_FIELD && expr->field->role == FIELD_NAME && expr->unit) {
        prose_value(w, expr->unit);
    } else if (expr->tag == EXPR_FIELD && expr->field->role == FIELD_PARENT) {
        sheet_put(w, prose_owner_of(expr) ? "" : "its ");
        prose_owner(w, expr);
        sheet_put_lowered(w, expr->type.kind->label);
    } else if (expr->tag == EXPR_LOCAL && &w->rule->locals.items[expr->local] == w->die) {
        sheet_put(w, expr == w->unspoken ? "" : w->die_is_card ? "the card" : "the die");
    } else if (expr->tag == EXPR_LOCAL && expr->type.tag == TYPE_UNIT) {
        const char *label = prose_label(w, expr);
        sheet_put(w, noun_for(label) == label ? "the " : "that ");
        sheet_put_lowered(w, noun_for(label));
    } else if (expr->tag == EXPR_CALL && expr->rule->tag == RULE_CHOICE) {
        prose_decision(w, expr);
    } else {
        prose_owner(w, expr);
        sheet_put_term(w, prose_label(w, expr));
        prose_arguments(w, expr);
    }
}

static void prose_dice(sheet_writer *w, const model_expr *expr) {
    const model_expr *count = expr->operands[0];
    bool one = count->tag == EXPR_CONSTANT && count->value == 1;
    if (expr->tag == EXPR_DEAL || expr->tag == EXPR_PEEK) {
        prose_within(w, count, BINDS_NAME);
        sheet_put(w, one ? " card " : " cards ");
        sheet_put(w, expr->tag == EXPR_DEAL ? "dealt from " : "seen and left in ");
        prose_within(w, expr->operands[1], BINDS_NAME);
        return;
    }
    if (expr->tag == EXPR_ROLL || expr->tag == EXPR_DRAW) {
        w->dice_named[expr->die->index] = true;
    }
    if (!one || expr->tag == EXPR_DRAW) {
        prose_within(w, count, BINDS_NAME);
        sheet_put(w, count->tag == EXPR_CONSTANT && (expr->tag == EXPR_DICE || expr->tag == EXPR_D66) ? ""
                     : expr->tag == EXPR_DRAW                                                         ? " drawn from "
                                                                                                      : " ");
    }
    if (expr->tag == EXPR_DICE) {
        const char *dice = one ? "a die with " : count->tag == EXPR_CONSTANT ? " dice with " : "dice with ";
        sheet_put(w, expr->operands[1]->tag == EXPR_CONSTANT ? "d" : dice);
        prose_within(w, expr->operands[1], BINDS_NAME);
        sheet_put(w, expr->operands[1]->tag == EXPR_CONSTANT ? "" : " faces");
        sheet_put(w, expr->explode ? " (throw a top face again, and add it)" : "");
    } else {
        sheet_put_text(w, expr->tag == EXPR_D66 ? "d66" : expr->die->name);
        sheet_put(w, expr->tag != EXPR_ROLL ? "" : one ? " die" : " dice");
    }
}

static void name_die(sheet_writer *w, const model_loop *loop) {
    if (loop->over == OVER_ROLL || loop->over == OVER_PILE) {
        w->die = &w->rule->locals.items[loop->local];
        w->die_is_card = loop->over == OVER_PILE || loop->from->tag == EXPR_DEAL || loop->from->tag == EXPR_PEEK;
    }
}

/* The `u` of `u.lost`, if the loop names it. */
static const model_expr *owner_in_loop(const sheet_writer *w, const model_expr *expr, const model_loop *loop) {
    expr = prose_plain(w, expr);
    const model_expr *owner = prose_is_named(expr) && expr->type.tag != TYPE_FLAG ? prose_owner_of(expr) : NULL;
    return owner && owner->tag == EXPR_LOCAL && owner->local == loop->local ? owner : NULL;
}

/* What a loop adds up or compares. */
static void prose_measure(sheet_writer *w, const model_expr *gathering) {
    w->unspoken = owner_in_loop(w, gathering->operands[0], gathering->loop);
    prose_within(w, gathering->operands[0], BINDS_SUM);
}

static void prose_filter(sheet_writer *w, const model_loop *loop) {
    const model_expr *test = loop->filter;
    bool simple = tag_matches(test->tag);
    const model_expr *subject = simple ? prose_plain(w, test->operands[0]) : test;
    bool of_the_die = subject->tag == EXPR_LOCAL && simple && &w->rule->locals.items[subject->local] == w->die &&
                      subject->local == loop->local;
    const model_expr *owner = simple ? owner_in_loop(w, subject, loop) : NULL;
    w->unspoken = of_the_die ? subject : owner;
    sheet_put(w, of_the_die ? " that" : owner ? " whose " : " where ");
    prose_condition(w, test, true);
}

void prose_loop(sheet_writer *w, const model_loop *loop) {
    name_die(w, loop);
    if (loop->over == OVER_ROLL || loop->over == OVER_PILE) {
        sheet_put(w, w->die_is_card ? "card of " : "die of ");
        prose_within(w, loop->from, BINDS_NAME);
    } else if (loop->over == OVER_RANGE) {
        sheet_put_term(w, w->rule->locals.items[loop->local].label);
        sheet_put(w, " from ");
        prose_value(w, loop->from);
        sheet_put(w, " to ");
        prose_value(w, loop->to);
    } else {
        sheet_put_lowered(w, noun_for(w->rule->locals.items[loop->local].label));
    }
    if (loop->over == OVER_SUBORDINATES && loop->from->tag == EXPR_SELF) {
        sheet_put(w, " under it");
    } else if (loop->over == OVER_SUBORDINATES) {
        sheet_put(w, " under ");
        prose_value(w, loop->from);
    }
    name_die(w, loop);
    if (loop->filter) {
        prose_filter(w, loop);
    }
}

static void prose_over_loop(sheet_writer *w, const model_expr *expr) {
    expr_tag tag = expr->tag;
    name_die(w, expr->loop);
    if (tag == EXPR_ROLL_OF) {
        prose_within(w, expr->loop->to, BINDS_NAME);
        sheet_put(w, " throws of ");
        prose_within(w, expr->operands[0], BINDS_NAME);
    } else if (tag == EXPR_SUM || tag == EXPR_HIGHEST || tag == EXPR_LOWEST) {
        sheet_put(w, tag == EXPR_SUM ? "the total of " : tag == EXPR_HIGHEST ? "the highest " : "the lowest ");
        prose_measure(w, expr);
        sheet_put(w, ", over each ");
        prose_loop(w, expr->loop);
    } else {
        sheet_put(w, tag == EXPR_COUNT   ? "1 for each "
                     : tag == EXPR_THOSE ? "each "
                     : tag == EXPR_FIRST ? "the first "
                                         : "the ");
        prose_loop(w, expr->loop);
    }
    if (tag == EXPR_WITH_HIGHEST || tag == EXPR_WITH_LOWEST) {
        sheet_put(w, expr->loop->filter ? "," : "");
        sheet_put(w, tag == EXPR_WITH_HIGHEST ? " with the highest " : " with the lowest ");
        prose_measure(w, expr);
    }
}

static void prose_parts(sheet_writer *w, const model_expr *expr) {
    for (size_t i = 0; i < expr->count; i++) {
        sheet_put(w, i ? "; " : "");
        sheet_put_term(w, expr->type.shape->parts.items[i].label);
        sheet_put(w, ": ");
        prose_value(w, expr->operands[i]);
    }
}

static void prose_new_unit(sheet_writer *w, const model_expr *expr) {
    sheet_put(w, "a new ");
    sheet_put_lowered(w, expr->type.kind->label);
    for (size_t i = 0; i < expr->count; i++) {
        sheet_put(w, i ? ", " : " (");
        sheet_put_lowered(w, expr->fields[i]->label);
        sheet_put(w, ": ");
        prose_value(w, expr->operands[i]);
    }
    sheet_put(w, expr->count ? ")" : "");
}

void prose_text(sheet_writer *w, const model_expr *text) {
    const model_expr *plain = prose_plain(w, text);
    if (plain->tag == EXPR_JOIN) {
        for (size_t i = 0; i < plain->count; i++) {
            prose_text(w, plain->operands[i]);
        }
        return;
    }
    bool reads_plainly = plain->tag == EXPR_CONSTANT || plain->type.tag == TYPE_UNIT || plain->type.tag == TYPE_ROLL ||
                         (plain->tag == EXPR_FIELD && plain->field->role == FIELD_NAME);
    sheet_put(w, reads_plainly ? "" : "[");
    prose_value(w, plain);
    sheet_put(w, reads_plainly ? "" : "]");
}

void prose_conditional(sheet_writer *w, const model_expr *expr) {
    prose_within(w, expr->operands[1], BINDS_OR);
    sheet_put(w, " if ");
    prose_condition(w, expr->operands[0], true);
    sheet_put(w, ", otherwise ");
    prose_value(w, expr->operands[2]);
}

static void prose_arithmetic(sheet_writer *w, const model_expr *expr) {
    binding own = prose_binding(expr);
    prose_within(w, expr->operands[0], own);
    sheet_put(w, expr->tag == EXPR_ADD        ? " + "
                 : expr->tag == EXPR_SUBTRACT ? " − "
                 : expr->tag == EXPR_MULTIPLY ? " × "
                                              : " ÷ ");
    prose_within(w, expr->operands[1], (binding)(own + (expr->tag != EXPR_ADD)));
}

void prose_value(sheet_writer *w, const model_expr *expr) {
    expr = prose_plain(w, expr);
    if (expr->tag == EXPR_CONSTANT) {
        sheet_put_value(w, expr->type, expr->value);
    } else if (expr->tag == EXPR_IF) {
        prose_conditional(w, expr);
    } else if (expr->type.tag == TYPE_FLAG && (!tag_loops(expr->tag) || prose_binding(expr) == BINDS_OR)) {
        prose_condition(w, expr, true);
    } else if (expr->tag == EXPR_SELF) {
        sheet_put(w, "the unit");
    } else if (expr->tag == EXPR_NEW) {
        prose_new_unit(w, expr);
    } else if (expr->tag == EXPR_PARTS) {
        prose_parts(w, expr);
    } else if (prose_is_named(expr)) {
        prose_named(w, expr);
    } else if (expr->tag == EXPR_JOIN) {
        prose_text(w, expr);
    } else if (expr_is(expr->tag, TRAIT_OPERATOR)) {
        prose_arithmetic(w, expr);
    } else if (tag_throws(expr->tag)) {
        prose_dice(w, expr);
    } else if (tag_loops(expr->tag)) {
        prose_over_loop(w, expr);
    } else if (!pattern_of(expr->tag)) {
        sheet_put_text(w, span_text(expr->where, &w->out->memory));
    } else {
        bool has_sign = expr->tag == EXPR_NEGATE || expr->tag == EXPR_REMAINDER;
        prose_pattern(w, expr, pattern_of(expr->tag), has_sign ? BINDS_NAME : BINDS_TEST);
    }
}
