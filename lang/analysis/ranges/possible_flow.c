/* The values that a rule can give, following its statements and what its conditions say about its variables. */
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/ranges/possible.h"

/* In intervals made. Past either, a forecast is "anything of that type". */
enum { WORK_FOR_ONE_KEY = 1000000, WORK_FOR_ALL = 8000000, MOST_CALLS_FOLLOWED = 6, MOST_PASSES = 3 };

static const interval everything = {{0, CUT_LOWEST}, {0, CUT_HIGHEST}};

static const struct {
    expr_tag opposite, mirror; /* a < b fails when a >= b, and holds when b > a. */
} comparisons[] = {
    [EXPR_EQUAL] = {EXPR_NOT_EQUAL, EXPR_EQUAL},      [EXPR_NOT_EQUAL] = {EXPR_EQUAL, EXPR_NOT_EQUAL},
    [EXPR_LESS] = {EXPR_GREATER_EQUAL, EXPR_GREATER}, [EXPR_LESS_EQUAL] = {EXPR_GREATER, EXPR_GREATER_EQUAL},
    [EXPR_GREATER] = {EXPR_LESS_EQUAL, EXPR_LESS},    [EXPR_GREATER_EQUAL] = {EXPR_LESS, EXPR_LESS_EQUAL},
};

expr_tag opposite_comparison(expr_tag comparison) {
    return comparisons[comparison].opposite;
}

value_set values_that_pass(set_space *space, expr_tag comparison, value_set other) {
    value_set all = set_of_interval(space, other.fractions, everything);
    word only;
    if (comparison == EXPR_EQUAL || !other.parts.count) {
        return other;
    }
    if (comparison == EXPR_NOT_EQUAL) {
        return set_single(other, &only) ? set_without(space, all, other) : all;
    }
    interval hull = set_hull(other);
    if (comparison == EXPR_LESS && cut_is_finite(hull.to)) {
        hull.to = (cut){last_value(other.fractions, hull), CUT_BELOW};
    } else if (comparison == EXPR_GREATER && cut_is_finite(hull.from)) {
        hull.from = cut_above(other.fractions, hull.from.value);
    }
    bool is_upper = comparison == EXPR_LESS || comparison == EXPR_LESS_EQUAL;
    return set_of_interval(space, other.fractions,
                           is_upper ? (interval){everything.from, hull.to} : (interval){hull.from, everything.to});
}

static forecast_frame copy_frame(forecaster *f, const forecast_frame *frame) {
    size_t count = frame->rule->locals.count + 1;
    f->sets.work += count * 3;
    return (forecast_frame){
        frame->rule, frame->locals ? arena_copy(&f->sets.memory, frame->locals, count * sizeof(possible)) : NULL};
}

static void narrow_side(forecaster *f, forecast_frame *frame, const model_expr *side, expr_tag comparison,
                        const model_expr *other) {
    side = side->tag == EXPR_TOTAL ? side->operands[0] : side;
    if (side->tag == EXPR_LOCAL) {
        value_set passing = values_that_pass(&f->sets, comparison, forecast_expr(f, frame, other).values);
        value_set *values = &frame->locals[side->local].values;
        *values = set_common(&f->sets, *values, passing);
    }
}

static void narrow(forecaster *f, forecast_frame *frame, const model_expr *condition, bool holds) {
    expr_tag tag = condition->tag;
    if (tag == EXPR_NOT) {
        narrow(f, frame, condition->operands[0], !holds);
    } else if (tag == (holds ? EXPR_AND : EXPR_OR)) {
        narrow(f, frame, condition->operands[0], holds);
        narrow(f, frame, condition->operands[1], holds);
    } else if (tag_compares(tag)) {
        tag = holds ? tag : opposite_comparison(tag);
        narrow_side(f, frame, condition->operands[0], tag, condition->operands[1]);
        narrow_side(f, frame, condition->operands[1], comparisons[tag].mirror, condition->operands[0]);
    }
}

forecast_frame assuming(forecaster *f, const forecast_frame *frame, const model_expr *condition, bool holds) {
    if (is_exhausted(f)) {
        return *frame;
    }
    forecast_frame narrowed = copy_frame(f, frame);
    if (narrowed.locals) {
        narrow(f, &narrowed, condition, holds);
    }
    return narrowed;
}

static void merge_into(forecaster *f, forecast_frame *frame, forecast_frame other) {
    for (size_t i = 0; frame->locals && other.locals && i < frame->rule->locals.count; i++) {
        frame->locals[i] = either_of(f, frame->locals[i], other.locals[i]);
    }
    frame->locals = frame->locals ? frame->locals : other.locals;
}

static bool is_within(forecaster *f, possible a, possible b) {
    set_space *space = &f->sets;
    for (size_t i = 0; i < a.parts.count; i++) {
        if (i >= b.parts.count || set_without(space, a.parts.sets[i], b.parts.sets[i]).parts.count) {
            return false;
        }
    }
    return !set_without(space, a.values, b.values).parts.count && !set_without(space, a.faces, b.faces).parts.count &&
           !set_without(space, a.counts, b.counts).parts.count;
}

static void run_block(forecaster *f, forecast_frame *frame, const model_block *block, possible *result);

static forecast_frame taking(forecaster *f, forecast_frame *frame, const model_expr *condition, bool holds) {
    bool can = set_has(&f->sets, forecast_expr(f, frame, condition).values, holds);
    return can ? assuming(f, frame, condition, holds) : (forecast_frame){frame->rule, NULL};
}

static value_set widened_set(forecaster *f, value_set before, value_set after, value_set all) {
    if (!before.parts.count || !after.parts.count) {
        return all;
    }
    interval old = set_hull(before);
    interval now = set_hull(after);
    old.from = cut_compare(&f->sets, all.fractions, now.from, old.from) < 0 ? everything.from : old.from;
    old.to = cut_compare(&f->sets, all.fractions, now.to, old.to) > 0 ? everything.to : old.to;
    return set_within(&f->sets, all, old);
}

/* Widening, which makes a loop's forecast end: a variable that is still growing after a few passes is given up as
 * anything on the side where it grows. 0, then 0..1, then 0..2 becomes "0 or more". */
static possible widened(forecaster *f, possible before, possible after, model_type type) {
    possible all = anything_of(f, type);
    if (type.tag != TYPE_ROLL) {
        all.values = widened_set(f, before.values, after.values, all.values);
    }
    for (size_t i = 0; i < all.parts.count && i < before.parts.count && i < after.parts.count; i++) {
        all.parts.sets[i] = widened_set(f, before.parts.sets[i], after.parts.sets[i], all.parts.sets[i]);
    }
    return all;
}

static bool run_pass(forecaster *f, forecast_frame *frame, const model_statement *loop, possible each, bool widens,
                     possible *result) {
    forecast_frame pass = loop->loop ? copy_frame(f, frame) : taking(f, frame, loop->value, true);
    if (pass.locals && loop->loop) {
        pass.locals[loop->loop->local] = each;
    }
    run_block(f, &pass, &loop->body, result);
    bool grew = false;
    for (size_t i = 0; pass.locals && i < frame->rule->locals.count; i++) {
        if (!is_within(f, pass.locals[i], frame->locals[i])) {
            grew = true;
            frame->locals[i] = widens ? widened(f, frame->locals[i], pass.locals[i], frame->rule->locals.items[i].type)
                                      : either_of(f, frame->locals[i], pass.locals[i]);
        }
    }
    return grew;
}

static void run_loop(forecaster *f, forecast_frame *frame, const model_statement *loop, possible *result) {
    enum { MOST_COUNTED_PASSES = 64 };
    possible source = loop->loop ? forecast_loop(f, frame, loop->loop) : (possible){0};
    interval counts = source.counts.parts.count ? set_hull(source.counts) : everything;
    bool counted = loop->loop && cut_is_finite(counts.to) && last_value(false, counts) <= MOST_COUNTED_PASSES;
    word sure = counted && !loop->loop->filter ? counts.from.value : 0;
    for (word passes = 0; frame->locals && !is_exhausted(f) && (!counted || passes < last_value(false, counts));
         passes++) {
        if (passes < sure) {
            frame->locals[loop->loop->local] = one_die_of(source);
            run_block(f, frame, &loop->body, result);
        } else if (!run_pass(f, frame, loop, one_die_of(source), !counted && passes >= MOST_PASSES, result)) {
            break;
        }
    }
    if (!loop->loop && frame->locals) {
        *frame = taking(f, frame, loop->value, false);
    }
}

static void run_statement(forecaster *f, forecast_frame *frame, const model_statement *statement, possible *result) {
    if (statement->tag == STATEMENT_SET_LOCAL && statement->value) {
        possible value = forecast_expr(f, frame, statement->value);
        model_type type = frame->rule->locals.items[statement->local].type;
        value.values = type.ranged ? set_common(&f->sets, value.values, set_of_type(&f->sets, type)) : value.values;
        frame->locals[statement->local] = value;
    } else if (statement->tag == STATEMENT_RETURN) {
        *result = statement->value ? either_of(f, *result, forecast_expr(f, frame, statement->value)) : *result;
        frame->locals = NULL;
    } else if (statement->tag == STATEMENT_CHOOSE) {
        *result = one_die_of(forecast_loop(f, frame, statement->loop));
        frame->locals = NULL;
    } else if (statement->tag == STATEMENT_IF) {
        forecast_frame otherwise = taking(f, frame, statement->value, false);
        *frame = taking(f, frame, statement->value, true);
        run_block(f, frame, &statement->body, result);
        run_block(f, &otherwise, &statement->otherwise, result);
        merge_into(f, frame, otherwise);
    } else if (statement->tag == STATEMENT_WHILE || (statement->tag == STATEMENT_FOR && statement->loop)) {
        run_loop(f, frame, statement, result);
    }
}

static void run_block(forecaster *f, forecast_frame *frame, const model_block *block, possible *result) {
    f->depth++;
    f->cut_short |= is_exhausted(f);
    for (size_t i = 0; i < block->count && frame->locals && !f->cut_short; i++) {
        run_statement(f, frame, block->items[i], result);
        f->cut_short |= is_exhausted(f);
    }
    f->depth--;
}

static value_set row_amounts(forecaster *f, forecast_frame *frame, const model_modifier *row, bool *may_pass) {
    set_space *space = &f->sets;
    value_set amounts = {.fractions = frame->rule->result.tag == TYPE_FRACTION};
    value_set holds = row->condition ? forecast_expr(f, frame, row->condition).values : set_between(space, false, 1, 1);
    *may_pass = set_has(space, holds, 0) || !row->amount;
    for (size_t i = 0; i < row->first_of.count && *may_pass; i++) {
        amounts = set_union(space, amounts, row_amounts(f, frame, &row->first_of.items[i], may_pass));
    }
    if (row->amount && set_has(space, holds, 1)) {
        amounts = forecast_expr(f, frame, row->amount).values;
    }
    if (row->per) {
        value_set times = forecast_expr(f, frame, row->per).values;
        *may_pass |= set_has(space, times, 0);
        amounts = set_calculate(space, EXPR_MULTIPLY, amounts, times);
    }
    return amounts;
}

static value_set sum_of_rows(forecaster *f, forecast_frame *frame) {
    value_set zero = set_between(&f->sets, frame->rule->result.tag == TYPE_FRACTION, 0, 0);
    value_set sum = zero;
    for (size_t i = 0; i < frame->rule->modifiers.count && !is_exhausted(f); i++) {
        bool may_pass;
        value_set amounts = row_amounts(f, frame, &frame->rule->modifiers.items[i], &may_pass);
        sum = set_calculate(&f->sets, EXPR_ADD, sum, may_pass ? set_union(&f->sets, amounts, zero) : amounts);
    }
    return sum;
}

static possible any_cell(forecaster *f, forecast_frame *frame) {
    const model_table *table = frame->rule->table;
    possible all = {.values.fractions = frame->rule->result.tag == TYPE_FRACTION};
    for (size_t i = 0; i < table->rows.count + table->naturals.count; i++) {
        const model_row *row =
            i < table->rows.count ? &table->rows.items[i] : &table->naturals.items[i - table->rows.count];
        for (size_t cell = 0; cell < table->cell_count; cell++) {
            const model_expr *given = table->across.name || cell == (size_t)frame->rule->column ? row->cells[cell]
                                      : !cell && frame->rule->column == NO_COLUMN               ? row->whole
                                                                                                : NULL;
            possible one = given ? forecast_expr(f, frame, given) : (possible){0};
            all.parts = either_parts(f, all.parts, one.parts);
            set_add_all(&f->sets, &all.values, one.values);
            set_add_all(&f->sets, &all.faces, one.faces);
            set_add_all(&f->sets, &all.counts, one.counts);
        }
    }
    set_tidy(&f->sets, &all.values);
    set_tidy(&f->sets, &all.faces);
    set_tidy(&f->sets, &all.counts);
    return all;
}

static forecast_frame open_frame(forecaster *f, const model_rule *rule) {
    forecast_frame frame = {rule, arena_array(&f->sets.memory, rule->locals.count + 1, sizeof(possible))};
    f->sets.work += rule->locals.count * 3;
    for (size_t i = 0; frame.locals && i < rule->locals.count; i++) {
        model_type type = rule->locals.items[i].type;
        frame.locals[i] = i < rule->parameter_count ? anything_of(f, type)
                                                    : (possible){.values.fractions = type.tag == TYPE_FRACTION};
    }
    return frame;
}

static possible run_rule(forecaster *f, forecast_frame frame) {
    const model_rule *rule = frame.rule;
    possible result = {0};
    if (!frame.locals || work_of(rule)->checker->broken) {
        return result;
    }
    bool was_cut_short = f->cut_short;
    f->cut_short = false;
    f->calls++;
    if (rule->table) {
        result = any_cell(f, &frame);
    } else if (rule->tag == RULE_MODIFIERS) {
        result.values = sum_of_rows(f, &frame);
    } else {
        run_block(f, &frame, &rule->body, &result);
    }
    f->calls--;
    result = f->cut_short || is_exhausted(f) ? anything_of(f, rule->result) : result;
    f->cut_short = was_cut_short;
    return result;
}

/* A rule that leads back to itself starts from giving nothing, and is run again until it gives nothing new. */
static possible result_for_any_arguments(forecaster *f, const model_rule *rule) {
    known_result *known = &f->results[rule->index];
    if (known->state == RESULT_SOUGHT) {
        f->guesses += !known->recurs;
        known->recurs = true;
    }
    if (known->state != RESULT_UNSOUGHT) {
        return known->result;
    }
    *known = (known_result){.state = RESULT_SOUGHT};
    for (int passes = 0;; passes++) {
        possible result = run_rule(f, open_frame(f, rule));
        if (known->recurs && is_within(f, result, known->result)) {
            break;
        }
        known->result = passes < MOST_PASSES ? either_of(f, known->result, result)
                                             : widened(f, known->result, result, rule->result);
        if (!known->recurs || f->sets.memory.failed) {
            break;
        }
    }
    f->guesses -= known->recurs;
    known->state = f->guesses ? RESULT_UNSOUGHT : RESULT_KNOWN;
    return known->result;
}

static possible forecast_version(forecaster *f, const model_rule *rule, const possible *arguments) {
    if (!arguments || !rule->parameter_count) {
        return result_for_any_arguments(f, rule);
    }
    forecast_frame frame = open_frame(f, rule);
    for (size_t i = 0; frame.locals && i < rule->parameter_count; i++) {
        value_set allowed = frame.locals[i].values;
        frame.locals[i] = arguments[i];
        frame.locals[i].values = set_common(&f->sets, arguments[i].values, allowed);
    }
    return run_rule(f, frame);
}

possible forecast_call(forecaster *f, forecast_frame *frame, const model_rule *rule, const model_expr *call) {
    enum { MOST_ROWS_FOLLOWED = 100 };
    bool follows = call->count && f->calls < MOST_CALLS_FOLLOWED && rule != frame->rule &&
                   !(rule->table && rule->table->rows.count > MOST_ROWS_FOLLOWED);
    possible *arguments = follows ? arena_array(&f->sets.memory, call->count, sizeof *arguments) : NULL;
    for (size_t i = 0; arguments && i < call->count; i++) {
        arguments[i] = forecast_expr(f, frame, call->operands[i]);
    }
    if (rule->tag == RULE_SCENARIO) {
        return anything_of(f, rule->result);
    }
    const model_kind *kind = call->unit ? call->unit->type.kind : NULL;
    if (!rule->overridden || !kind) {
        return forecast_version(f, rule, arguments);
    }
    possible result = forecast_version(f, family_version(rule->family, kind), arguments);
    for (size_t i = 0; i < rule->family->members.count; i++) {
        const model_rule *other = rule->family->members.items[i];
        if (other != rule && other->owner && result_leader(other) == result_leader(rule) &&
            !kind_takes_on(kind, other->owner)) {
            result = either_of(f, result, forecast_version(f, other, arguments));
        }
    }
    return result;
}

bool forecaster_start(forecaster *f, analysis *an) {
    *f = (forecaster){.sets = {.an = an, .store = &an->rules->values}};
    f->results = arena_array(&f->sets.memory, an->rules->rules.count, sizeof *f->results);
    return f->results != NULL;
}

void forecaster_end(forecaster *f) {
    f->sets.an->memory->failed |= f->sets.memory.failed;
    arena_free(&f->sets.memory);
}

static void allow_work(forecaster *f) {
    enum { WORK_ALWAYS_ALLOWED = 200 };
    f->most_work = f->sets.work + (f->sets.work < WORK_FOR_ALL ? WORK_FOR_ONE_KEY : WORK_ALWAYS_ALLOWED);
}

value_set possible_values(forecaster *f, const model_rule *rule, const model_expr *expr) {
    allow_work(f);
    forecast_frame frame = open_frame(f, rule);
    return frame.locals ? forecast_expr(f, &frame, expr).values : (value_set){0};
}

value_set possible_outcomes(forecaster *f, const model_rule *rule) {
    allow_work(f);
    possible result = result_for_any_arguments(f, rule);
    return rule->result.tag == TYPE_ROLL && rule->result.scale ? result.faces : result.values;
}
