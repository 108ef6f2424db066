/* Rules that are legal, and probably not what was meant. Those about a table's rows come from coverage. */
#include "lang/analysis/ranges/possible.h"

#include <string.h>

enum { MOST_COMPARED = 50 };

typedef struct {
    analysis *an;
    const model_expr *mentions[MOST_COMPARED];
    size_t count;
} mention_search;

static bool is_throwing_mention(const model_expr *expr) {
    for (size_t i = 0; i < expr->count; i++) {
        if (first_throw(expr->operands[i])) {
            return false; /* Dice that are written out twice are plainly two throws. */
        }
    }
    return call_throws(expr) && expr->rule->tag != RULE_SCENARIO;
}

static bool seek_mentions(void *user, const model_expr *expr) {
    mention_search *search = user;
    if (expr->tag == EXPR_IF) {
        expr_walk(expr->operands[0], seek_mentions, user);
        size_t before = search->count;
        expr_walk(expr->operands[1], seek_mentions, user);
        search->count = before;
        expr_walk(expr->operands[2], seek_mentions, user);
        return false;
    }
    if (expr->tag == EXPR_CHANCE || expr->tag == EXPR_MEAN) {
        mention_search inner = {.an = search->an};
        expr_walk(expr->operands[0], seek_mentions, &inner);
        return false;
    }
    if (expr->tag != EXPR_CALL || !is_throwing_mention(expr)) {
        return true;
    }
    for (size_t i = 0; i < search->count; i++) {
        if (search->mentions[i]->rule == expr->rule && same_wording(search->mentions[i]->where, expr->where)) {
            const char *text = excerpt(search->an, expr->where);
            problem_warning(search->an->found, expr->where, "%s is named twice here, and throws afresh each time",
                            text);
            problem_advice(search->an->found,
                           "keep one throw with \"let x = %s\"; if two are meant, give each its own \"let\".", text);
            return false;
        }
    }
    if (search->count < MOST_COMPARED) {
        search->mentions[search->count++] = expr;
    }
    return true;
}

/* In `lost >= 50%` and `move - 25%`, the share was meant to be of something. */
static bool seek_bare_shares(void *user, const model_expr *expr) {
    analysis *an = user;
    if (!tag_compares(expr->tag) && expr->tag != EXPR_ADD && expr->tag != EXPR_SUBTRACT) {
        return true;
    }
    const model_expr *whole = expr->operands[0];
    const model_expr *share = expr->operands[1];
    const char *text = share->tag == EXPR_CONSTANT && share->value ? excerpt(an, share->where) : "";
    if (whole->tag == EXPR_TO_FRACTION && strchr(text, '%')) {
        problem_warning(an->found, share->where, "%s is a whole number, and %s here is only a share of 1",
                        excerpt(an, whole->where), text);
        problem_advice(an->found, "say what it is a share of, as in %s * figures.", text);
    }
    return true;
}

static bool check_expression(void *user, const model_expr *whole) {
    mention_search search = {.an = user};
    if (wants_warning(user, whole->where)) {
        expr_walk(whole, seek_mentions, &search);
        expr_walk(whole, seek_bare_shares, user);
    }
    return false;
}

/* For `losses >= 50%`, gives what is tested and the values that pass. */
static const model_expr *simple_test(forecaster *f, const model_rule *rule, const model_expr *condition,
                                     value_set *passing) {
    if (!tag_compares(condition->tag) || condition->operands[1]->tag != EXPR_CONSTANT) {
        return NULL;
    }
    *passing = values_that_pass(&f->sets, condition->tag, possible_values(f, rule, condition->operands[1]));
    return condition->operands[0];
}

/* Whether the earlier row of a `first of` applies whenever the later one would. */
static bool hides(forecaster *f, const model_rule *rule, const model_modifier *earlier, const model_modifier *later) {
    if (!earlier->amount || earlier->per || !earlier->condition) {
        return earlier->amount && !earlier->per;
    }
    if (!later->condition || first_throw(earlier->condition)) {
        return false;
    }
    value_set wide;
    value_set narrow;
    const model_expr *first = simple_test(f, rule, earlier->condition, &wide);
    const model_expr *second = simple_test(f, rule, later->condition, &narrow);
    return same_wording(earlier->condition->where, later->condition->where) ||
           (first && second && type_same(first->type, second->type) && same_wording(first->where, second->where) &&
            !set_without(&f->sets, narrow, wide).parts.count);
}

static bool is_always_zero(forecaster *f, const model_rule *rule, const model_expr *expr) {
    word only;
    return expr && set_single(possible_values(f, rule, expr), &only) && only == 0;
}

static void check_modifiers(forecaster *f, const model_rule *rule, const modifier_list *rows, bool first_of) {
    analysis *an = f->sets.an;
    for (size_t i = 0; i < rows->count; i++) {
        const model_modifier *row = &rows->items[i];
        check_modifiers(f, rule, &row->first_of, true);
        if (!row->amount || !wants_warning(an, row->where)) {
            continue;
        }
        const char *why = NULL;
        /* A row of 0 in a `first of` keeps out the rows below it. */
        if (is_always_zero(f, rule, row->per) ||
            (!(first_of && i + 1 < rows->count) && is_always_zero(f, rule, row->amount))) {
            why = "It always comes to 0.";
        } else if (is_always_zero(f, rule, row->condition)) {
            why = words(an, "Nothing can make %s hold.", excerpt(an, row->condition->where));
        }
        for (size_t j = 0; first_of && !why && j < i && j < MOST_COMPARED; j++) {
            if (hides(f, rule, &rows->items[j], row)) {
                why = words(an, "Whenever it applies, so does \"%s\", which comes first. Put the stricter row above.",
                            rows->items[j].label);
            }
        }
        if (why) {
            problem_warning(an->found, row->where, "the modifier \"%s\" can never change a result", row->label);
            problem_detail(an->found, "%s", why);
        }
    }
}

static bool adds_modifiers(const model_rule *chart) {
    for (size_t i = 0; i < chart->calls.count; i++) {
        if (chart->calls.items[i]->tag == RULE_MODIFIERS) {
            return true;
        }
    }
    return false;
}

/* Modifiers that stand alone are there to be asked about. Beside a chart that adds none, they have been forgotten. */
static void check_modifiers_are_added(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    const model_rule *bare = NULL;
    for (size_t i = 0; i < rules->count && !bare; i++) {
        const model_rule *rule = rules->items[i];
        bare = rule->tag == RULE_CHART && rule->where.file->order == 0 && !adds_modifiers(rule) ? rule : NULL;
    }
    for (size_t i = 0; bare && i < rules->count; i++) {
        const model_rule *rule = rules->items[i];
        if (rule->tag == RULE_MODIFIERS && rule->where.file->order == 0 && !work_of(rule)->callers.count) {
            problem_warning(an->found, rule->where, "nothing adds the modifiers \"%s\" to a roll", rule->name);
            problem_advice(an->found, "put \"+ %s\" after the dice of a chart, such as \"%s\".", rule->name,
                           bare->name);
        }
    }
}

static void note_changed(const model_block *block, bool *used) {
    for (size_t i = 0; i < block->count; i++) {
        if (block->items[i]->tag == STATEMENT_SET_FIELD) {
            used[block->items[i]->target->field->index] = true;
        }
        note_changed(&block->items[i]->body, used);
        note_changed(&block->items[i]->otherwise, used);
    }
}

/* What the rules write or work out is there for the player to read. */
static void check_fields(analysis *an) {
    const model *rules = an->rules;
    bool *used = arena_array(an->memory, rules->fields.count, sizeof *used);
    for (size_t i = 0; used && i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        for (size_t read = 0; read < rule->reads.count; read++) {
            used[rule->reads.items[read]->index] = true;
        }
        note_changed(&rule->body, used);
    }
    for (size_t i = 0; used && i < rules->fields.count; i++) {
        const model_field *field = rules->fields.items[i];
        if (!used[i] && field->first == field && (field->role == FIELD_STORED || field->role == FIELD_OPTION) &&
            field->where.file->order == 0) {
            problem_warning(an->found, field->where, "nothing reads the %s \"%s\"",
                            field->role == FIELD_OPTION ? "option" : "field", field->name);
            problem_advice(an->found, "use it in a rule, or remove it.");
        }
    }
}

static void check_results_of(forecaster *f, const model_rule *check, const model_kind *kind) {
    analysis *an = f->sets.an;
    const model_scale *scale = check->result.scale;
    value_set given = possible_outcomes(f, check);
    const model_rule *fellow = NULL;
    for (size_t i = 0; i < scale->values.count && !fellow; i++) {
        fellow = set_has(&f->sets, given, (word)i) ? model_result_for(an->rules, check, kind, (word)i) : NULL;
    }
    for (size_t i = 0; fellow && i < scale->values.count; i++) {
        const model_scale_value *value = &scale->values.items[i];
        if (set_has(&f->sets, given, (word)i) && wants_warning(an, value->where) &&
            !model_result_for(an->rules, check, kind, (word)i)) {
            problem_warning(an->found, value->where, "the result \"%s\" has no action, though \"%s\" has one",
                            value->name, fellow->name);
            problem_detail(an->found, "\"%s\" can give it, and then nothing will be said or done.", check->name);
            problem_advice(an->found, "add result %s%s%s { }, even if it stays empty.", value->name,
                           fellow->owner ? " for " : "", fellow->owner ? fellow->owner->name : "");
        }
    }
}

/* A check that only helps another, and that nothing takes, is not looked at. */
static void check_results(forecaster *f) {
    const model *rules = f->sets.an->rules;
    for (size_t i = 0; i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (trigger->check->result.scale && (!i || rules->triggers.items[i - 1]->check != trigger->check)) {
            check_results_of(f, trigger->check, trigger->owner);
        }
    }
    for (size_t i = 0; rules->results.count && i < rules->rules.count; i++) {
        const model_rule *check = rules->rules.items[i];
        const rule_list *callers = &work_of(check)->callers;
        bool helps = false;
        for (size_t j = 0; j < callers->count; j++) {
            helps |= callers->items[j] != check && callers->items[j]->tag <= RULE_CHECK;
        }
        if (check->tag <= RULE_CHECK && check->throws && check->result.scale && !helps) {
            check_results_of(f, check, check->owner);
        }
    }
}

void find_warnings(analysis *an) {
    if (!an->request->warnings || an->request->earlier) {
        return;
    }
    forecaster f;
    if (forecaster_start(&f, an)) {
        for (size_t i = 0; i < an->rules->rules.count; i++) {
            const model_rule *rule = an->rules->rules.items[i];
            if (work_of(rule)->checker == work_of(rule)) {
                rule_walk(rule, check_expression, an);
                check_modifiers(&f, rule, &rule->modifiers, false);
            }
        }
        check_results(&f);
        check_fields(an);
        check_modifiers_are_added(an);
    }
    forecaster_end(&f);
}
