/* Modifiers, triggers and amended rows that will not do what they say. */
#include "lang/analysis/lint/lint.h"
#include "lang/analysis/names.h"

#include <string.h>

/* Whether the text begins with the name of a field or a rule, perhaps after "not". */
static bool starts_with_name(analysis *an, const model_kind *owner, const char *text) {
    text += strncmp(text, "not ", strlen("not ")) ? 0 : strlen("not ");
    const char *name = message_text(an, "%.*s", (int)strcspn(text, " .(<>=!"), text);
    return model_find_field(an->rules, owner, name) || model_find_field(an->rules, NULL, name) ||
           model_find_family(an->rules, name);
}

/* +1 "Steady if quality is veteran", in a row with no condition. With a fixed amount, any "if" is a broken promise. */
static void check_label(analysis *an, const model_kind *owner, span row, const char *label, bool is_fixed) {
    const char *joint = strstr(label, " if ");
    joint = joint || !is_fixed ? joint : strstr(label, " per ");
    bool is_code = joint && starts_with_name(an, owner, strchr(joint + 1, ' ') + 1);
    if (!is_code && !(joint && is_fixed && joint[1] == 'i')) {
        return;
    }
    const char *text = span_text(row, an->memory);
    const char *written = strstr(text, joint);
    problem_warning(an->found, row, "\"%s\" is only a part of this label, so it has no effect", joint + 1);
    if (*text == '"') {
        problem_advice(an->found, "put it at the end of the row, as in: \"Heavy fire\" on hit if casualties > 2");
    } else if (is_code && written && written[strlen(joint)] == '"') {
        row.start += (uint32_t)(written - text);
        row.end = row.start + (uint32_t)strlen(joint) + 1;
        advise_line(an->found, row, "\"%s", joint);
    } else {
        problem_advice(an->found, "put a condition after the label, as in: +1 \"In cover\" if in_cover");
    }
}

/* Whether the earlier row of a `first of` applies whenever the later one would. */
static bool hides(forecaster *f, const model_modifier *earlier, const model_modifier *later) {
    if (!earlier->amount || earlier->per || !earlier->condition) {
        return earlier->amount && !earlier->per;
    }
    if (!later->condition || first_throw(earlier->condition)) {
        return false;
    }
    value_set wide;
    value_set narrow;
    const model_expr *first = simple_test(&f->sets, earlier->condition, &wide);
    const model_expr *second = simple_test(&f->sets, later->condition, &narrow);
    return same_wording(earlier->condition->where, later->condition->where) ||
           (first && second && type_same(first->type, second->type) && same_wording(first->where, second->where) &&
            !set_without(&f->sets, narrow, wide).parts.count);
}

static bool is_always_zero(forecaster *f, const model_rule *rule, const model_expr *expr) {
    word only;
    return expr && set_single(possible_values(f, rule, expr), &only) && only == 0;
}

static void lint_modifiers(forecaster *f, const model_rule *rule, const modifier_list *rows, bool first_of) {
    analysis *an = f->sets.an;
    for (size_t i = 0; i < rows->count; i++) {
        const model_modifier *row = &rows->items[i];
        lint_modifiers(f, rule, &row->first_of, true);
        if (!row->amount || !wants_warning(an, row->where)) {
            continue;
        }
        if (!row->condition && !row->per) {
            check_label(an, rule->owner, row->where, row->label, row->amount->tag == EXPR_CONSTANT);
        }
        const char *why = NULL;
        /* A row of 0 in a `first of` keeps out the rows below it. */
        if (is_always_zero(f, rule, row->per) ||
            (!(first_of && i + 1 < rows->count) && is_always_zero(f, rule, row->amount))) {
            why = "It always comes to 0.";
        } else if (row->condition && is_always_zero(f, rule, row->condition)) {
            why = message_text(an, "Nothing can make %s hold.", excerpt(an, row->condition->where));
        }
        for (size_t j = 0; first_of && !why && j < i && j < MOST_COMPARED; j++) {
            if (hides(f, &rows->items[j], row)) {
                why = message_text(
                    an, "Whenever it applies, so does \"%s\", which comes first. Put the stricter row above.",
                    rows->items[j].label);
            }
        }
        if (why) {
            problem_warning(an->found, row->where, "the modifier \"%s\" can never change a result", row->label);
            problem_detail(an->found, "%s", why);
        }
    }
}

/* Whether a row of the chart, other than an amendment's, has this value as its answer. */
static bool had_answer(const model_table *chart, const model_expr *answer) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        const model_expr *cell = chart->rows.items[i].cells[0];
        if (!chart->rows.items[i].amended && cell->tag == EXPR_CONSTANT && cell->value == answer->value &&
            type_same(cell->type, answer->type)) {
            return true;
        }
    }
    return false;
}

/* A chart sends failures on to a second, and a row that has the second's keys and answer is given to the first. */
static void check_amended_chart(forecaster *f, const model_rule *chart, const model_row *row) {
    analysis *an = f->sets.an;
    const model_expr *answer = row->cells[0];
    const model_key *key = row->keys;
    if (answer->tag != EXPR_CONSTANT || !answer->type.scale || key->ranges.count != 1 ||
        had_answer(chart->table, answer)) {
        return;
    }
    for (size_t i = 0; i < chart->calls.count; i++) {
        const model_rule *next = chart->calls.items[i];
        if (next->tag != RULE_CHART || next->table->keys.items[0].value->type.tag != TYPE_NUMBER ||
            !had_answer(next->table, answer)) {
            continue;
        }
        value_set domain = possible_values(f, next, next->table->keys.items[0].value);
        key_range reach = domain.parts.count ? interval_as_range(false, set_hull(domain)) : (key_range){.no_low = true};
        key_range keys = key->ranges.items[0];
        if (!keys.no_low && !keys.no_high && !reach.no_low && !reach.no_high && keys.low >= reach.low &&
            keys.high <= reach.high) {
            problem_warning(an->found, key->where, "this looks like a row of \"%s\", and not of \"%s\"", next->name,
                            chart->name);
            problem_detail(an->found, "It applies only when %s comes to %s. It is \"%s\" that gives %s.",
                           chart->table->keys.items[0].name, key->text, next->name, excerpt(an, answer->where));
            problem_advice(an->found, "give it to that chart instead: amend %s { %s }", next->name,
                           excerpt(an, row->where));
            return;
        }
    }
}

void lint_rows(forecaster *f, const model_rule *rule) {
    const model_table *chart = rule->tag == RULE_CHART ? rule->table : NULL;
    lint_modifiers(f, rule, &rule->modifiers, false);
    for (size_t i = 0, amended = 0; chart && i < chart->rows.count && amended < MOST_COMPARED; i++) {
        const model_row *row = &chart->rows.items[i];
        if (row->amended && chart->keys.items[0].value->type.tag == TYPE_NUMBER && is_linted(f->sets.an, row->where)) {
            check_amended_chart(f, rule, row);
            amended++;
        }
    }
}

/* A check that a trigger sets off has its defaults, whatever the event was given. */
static void check_parameters(analysis *an, const model_trigger *trigger) {
    const model_rule *check = trigger->check;
    const model_rule *event = trigger->event;
    for (size_t i = 0; i < check->parameter_count; i++) {
        const model_local *lost = &check->locals.items[i];
        if (!lost->initial.rule &&
            parameter_named(event, work_of(check)->parameter_names[i]) < event->parameter_count) {
            problem_warning(an->found, trigger->where,
                            "the \"%s\" of the event \"%s\" is not passed to the check \"%s\"", lost->name, event->name,
                            check->name);
            problem_detail(an->found, "A check that a trigger sets off always has its default, which is %s.",
                           value_words(an, lost->type, lost->initial.value));
            problem_advice(an->found, "in place of this trigger, write: after %s%s%s { take %s(%s: %s) }", event->name,
                           trigger->owner ? " for " : "", trigger->owner ? trigger->owner->name : "", check->name,
                           lost->name, lost->name);
            return;
        }
    }
}

static void check_watched(forecaster *f, const model_trigger *trigger) {
    analysis *an = f->sets.an;
    const model_expr *watched = trigger->watched->body.items[0]->value;
    word always;
    if (set_single(possible_values(f, trigger->watched, watched), &always)) {
        problem_warning(an->found, watched->where, "the trigger \"%s\" can never fire", trigger->label);
        problem_detail(an->found, "It fires when %s turns from no to yes, and that is always %s.",
                       excerpt(an, watched->where), always ? "yes" : "no");
    } else if (watched->tag == EXPR_EQUAL && watched->operands[1]->tag == EXPR_CONSTANT &&
               watched->operands[1]->type.percent && watched->operands[1]->value &&
               strcmp(excerpt(an, watched->operands[1]->where), "100%") != 0) {
        span sign = {watched->where.file, watched->operands[0]->where.end, watched->operands[1]->where.start};
        problem_warning(an->found, watched->where, "a share can go past %s without ever being exactly that",
                        excerpt(an, watched->operands[1]->where));
        problem_detail(an->found, "Use >= for a share that grows, and <= for one that falls.");
        advise_line(an->found, sign, " >= ");
    }
}

void lint_triggers(forecaster *f) {
    analysis *an = f->sets.an;
    for (size_t i = 0; i < an->rules->triggers.count; i++) {
        const model_trigger *trigger = an->rules->triggers.items[i];
        if (!is_linted(an, trigger->where)) {
            continue;
        }
        if (!trigger->condition && trigger->tag != TRIGGER_WHEN) {
            check_label(an, trigger->owner, trigger->where, trigger->label, false);
        }
        if (trigger->tag == TRIGGER_ON_EVENT) {
            check_parameters(an, trigger);
        } else if (trigger->tag == TRIGGER_WHEN) {
            check_watched(f, trigger);
        }
    }
}
