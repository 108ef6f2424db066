/* Chooses what in a trace is worth telling. A rule that only passes on a throw or a list of modifiers is folded into
 * the sum that uses it, so that an ordinary check reads as one column of figures. */
#include "interp/question/cases.h"
#include "interp/report/roll/step_text.h"
#include "interp/vm/setup.h"

enum { DEEPEST_TOLD = 24, DEEPEST_INDENT = 6 };

typedef struct {
    int depth;   /* Of indenting. */
    int nesting; /* Of calls. */
} level;

static void tell_rule(explainer *ex, size_t call, level within);
static void tell_events(explainer *ex, size_t from, size_t to, level within);

static level deeper(level within) {
    return (level){within.depth + (within.depth < DEEPEST_INDENT), within.nesting};
}

static size_t after(const explainer *ex, size_t at) {
    return ex->tree.links[at].next;
}

static size_t throws_in(const explainer *ex, size_t from, size_t to) {
    return ex->tree.links[to].throws_before - ex->tree.links[from].throws_before;
}

static bool has_modifiers(const explainer *ex, size_t from, size_t to) {
    return ex->tree.links[to].modifiers_before > ex->tree.links[from].modifiers_before;
}

static bool has_news(const explainer *ex, size_t at) {
    return ex->tree.links[after(ex, at)].news_before > ex->tree.links[at].news_before;
}

static bool has_choices(const explainer *ex, size_t at) {
    return ex->tree.links[after(ex, at)].choices_before > ex->tree.links[at].choices_before;
}

static bool is_answering_call(const explainer *ex, size_t at) {
    const model_rule *rule = ex->tree.entries[at].tag == TRACE_CALL ? rule_at(&ex->tree, at) : NULL;
    return rule && rule_is(rule->tag, SORT_ANSWERS);
}

static bool worth_telling(const explainer *ex, size_t at) {
    size_t end = after(ex, at);
    bool told_elsewhere = ex->tree.links[at].is_source;
    return !told_elsewhere &&
           (throws_in(ex, at, end) || has_choices(ex, at) || (is_answering_call(ex, at) && has_modifiers(ex, at, end)));
}

/* NO_ENTRY unless there is exactly one. */
static size_t only_one_worth_telling(const explainer *ex, size_t from, size_t to) {
    size_t found = NO_ENTRY;
    for (size_t at = from; at < to; at = after(ex, at)) {
        if (worth_telling(ex, at)) {
            if (found != NO_ENTRY) {
                return NO_ENTRY;
            }
            found = at;
        }
    }
    return found;
}

/* A rule that gives a roll is entered through a function that takes its total. */
static bool takes_total(const explainer *ex, size_t call) {
    const program *code = ex->vm->code;
    const model_rule *rule = rule_at(&ex->tree, call);
    return rule->result.tag == TYPE_ROLL &&
           ex->tree.entries[call].body - code->functions.items == code->entries.rules[rule->index].call;
}

static void word_result(explainer *ex, size_t call) {
    word value;
    if (value_at(&ex->tree, call, &value)) {
        model_type type = rule_at(&ex->tree, call)->result;
        word_value(ex, takes_total(ex, call) ? type_as_outcome(type) : type, value);
    }
}

/* A throw, or a rule that threw or had modifiers, on lines of its own. Gives the entry after what it told. */
static size_t tell_aside(explainer *ex, size_t at, size_t to, level within) {
    const model_rule *rule = is_answering_call(ex, at) ? rule_at(&ex->tree, at) : NULL;
    size_t end = after(ex, at);
    bool is_choice = ex->tree.entries[at].tag == TRACE_CHOICE || (rule && rule->tag == RULE_CHOICE);
    tell_choices(ex, is_choice ? end : at, within.depth);
    if (is_choice) {
        return end;
    }
    if (ex->tree.entries[at].tag == TRACE_THROW) {
        while (end < to && ex->tree.entries[end].tag == TRACE_THROW && worth_telling(ex, end) &&
               ex->tree.entries[end].where.start == ex->tree.entries[at].where.start) {
            end++;
        }
        word_purpose(ex, at);
        word_throws(ex, at, end);
        tell(ex, STEP_THROW, within.depth, NULL);
    } else if (!rule) {
        tell_events(ex, at + 1, end, within);
    } else if (has_modifiers(ex, at, end) || has_news(ex, at) || has_choices(ex, at)) {
        word_rule(ex, at);
        tell(ex, STEP_HEADING, within.depth, rule->ref);
        tell_rule(ex, at, deeper(within));
    } else {
        word_rule(ex, at);
        buffer_put(&ex->label, ": ");
        word_throws(ex, at, end);
        buffer_put(&ex->label, ex->tree.links[at].returned ? ", giving " : "");
        word_result(ex, at);
        tell(ex, STEP_THROW, within.depth, rule->ref);
    }
    return end;
}

static void tell_asides(explainer *ex, size_t from, size_t to, level within) {
    for (size_t at = from; at < to;) {
        at = worth_telling(ex, at) ? tell_aside(ex, at, to, within) : after(ex, at);
    }
}

/* A lone row that is taken away, rather than added, is told with the amount of its `term`. */
static void tell_modifiers(explainer *ex, size_t call, const trace_entry *term, level within) {
    size_t row_start = call + 1;
    for (size_t at = row_start; at < after(ex, call); at = after(ex, at)) {
        const trace_entry *entry = &ex->tree.entries[at];
        if (!is_note(entry, NOTE_MODIFIER)) {
            continue;
        }
        tell_choices(ex, at, within.depth);
        word_amount(ex, (term ? term : entry)->noted->type, (term ? term : entry)->a, true);
        buffer_put(&ex->label, entry->noted->label);
        if (entry->noted->type.tag == TYPE_NUMBER && entry->b > 1 && entry->b != entry->a) {
            buffer_format(&ex->label, " ×%lld", (long long)entry->b);
        }
        if (throws_in(ex, row_start, at)) {
            buffer_put(&ex->label, ": ");
            word_throws(ex, row_start, at);
        }
        const char *ref = entry->noted->ref;
        tell(ex, STEP_AMOUNT, within.depth, ref ? ref : rule_at(&ex->tree, call)->ref);
        row_start = at + 1;
    }
}

/* For a term that is a look-up in a table: "Nerve: Veteran". */
static void word_keys(explainer *ex, size_t from, size_t to) {
    for (size_t call = from; call < to; call = after(ex, call)) {
        if (after(ex, call) != to || !is_answering_call(ex, call) || !rule_at(&ex->tree, call)->table) {
            continue;
        }
        const char *separator = ": ";
        for (size_t at = call + 1; at < to; at = after(ex, at)) {
            if (is_note(&ex->tree.entries[at], NOTE_KEY)) {
                buffer_put(&ex->label, separator);
                word_value(ex, ex->tree.entries[at].noted->type, ex->tree.entries[at].a);
                separator = ", ";
            }
        }
    }
}

/* The term is at `term`, and what led to it is from `from` up to `to`. */
static void tell_term(explainer *ex, size_t term, size_t from, size_t to, level within) {
    const trace_entry *entry = &ex->tree.entries[term];
    size_t last = from;
    while (last < to && after(ex, last) < to) {
        last = after(ex, last);
    }
    word value = 0;
    bool whole = last < to && !throws_in(ex, from, last) && value_at(&ex->tree, last, &value);
    const model_rule *rule = whole && is_answering_call(ex, last) ? rule_at(&ex->tree, last) : NULL;
    bool lone_row = ex->tree.links[to].modifiers_before == ex->tree.links[from].modifiers_before + 1;
    if (rule && rule->tag == RULE_MODIFIERS && (value == entry->a || (value == -entry->a && lone_row))) {
        tell_modifiers(ex, last, value == entry->a ? NULL : entry, within);
        return;
    }
    tell_choices(ex, to, within.depth);
    bool nested = has_modifiers(ex, from, to);
    bool thrown = !nested && throws_in(ex, from, to);
    bool bare = thrown && whole && (value == entry->a || value == -entry->a) && (!rule || rule->tag == RULE_CHART);
    word_amount(ex, entry->noted->type, entry->a, ex->in_sum);
    if (!bare) {
        buffer_format(&ex->label, "%s%s", entry->noted->label, thrown ? ": " : "");
    }
    (thrown ? word_throws : word_keys)(ex, from, to);
    tell(ex, STEP_AMOUNT, within.depth, entry->noted->ref || !rule ? entry->noted->ref : rule->ref);
    if (nested && rule && rule->tag == RULE_MODIFIERS) {
        tell_modifiers(ex, last, NULL, deeper(within));
    } else if (nested && rule) {
        tell_rule(ex, last, deeper(within));
    } else if (nested) {
        tell_asides(ex, from, to, deeper(within));
    }
    ex->in_sum = true;
}

/* How many calls from `from` to `to` are of the same rule as the one at `like`. */
static size_t calls_in(const explainer *ex, size_t from, size_t to, size_t like) {
    size_t count = 0;
    for (size_t at = from; at < to; at = after(ex, at)) {
        count += is_answering_call(ex, at) && rule_at(&ex->tree, at) == rule_at(&ex->tree, like);
    }
    return count;
}

/* The call whose answer a rule passes on as its own, or NO_ENTRY. */
static size_t handed_to(const explainer *ex, size_t call, size_t from) {
    size_t end = after(ex, call) - ex->tree.links[call].returned;
    end -= end > from && is_note(&ex->tree.entries[end - 1], NOTE_ANSWER);
    size_t last = from;
    while (last < end && after(ex, last) < end) {
        last = after(ex, last);
    }
    word own;
    word its;
    bool same = last < end && is_answering_call(ex, last) && value_at(&ex->tree, call, &own) &&
                value_at(&ex->tree, last, &its) && (own == its || takes_total(ex, call)) &&
                type_same(rule_at(&ex->tree, call)->result, rule_at(&ex->tree, last)->result);
    const model_rule *rule = rule_at(&ex->tree, call);
    bool unfinished = last < end && is_answering_call(ex, last) && !ex->tree.links[last].returned;
    bool passes_on = (same || unfinished) && rule_at(&ex->tree, last)->tag != RULE_CHOICE &&
                     (rule->table ? calls_in(ex, from, end, last) == 1
                                  : any_statement(&rule->body, returns_call, rule_at(&ex->tree, last)->family));
    bool shows_working = passes_on && (rule_at(&ex->tree, last)->table || worth_telling(ex, last));
    return shows_working ? last : NO_ENTRY;
}

/* The row is found. `key` is the sum that found it, or NULL, and the cell's own working starts at `from`. */
static void tell_cell(explainer *ex, size_t call, const trace_entry *key, size_t from, level within) {
    const model_rule *rule = rule_at(&ex->tree, call);
    size_t end = after(ex, call);
    size_t next = handed_to(ex, call, from);
    bool goes_on = next != NO_ENTRY && only_one_worth_telling(ex, from, end) == next;
    if (!goes_on) {
        tell_asides(ex, from, end, within);
    }
    if (!goes_on && !ex->tree.links[call].returned && !ex->record->full) {
        return;
    }
    if (key) {
        word_amount(ex, key->noted->type, key->a, false);
    }
    if (goes_on) {
        buffer_put(&ex->label, rule_at(&ex->tree, next)->label);
        tell(ex, STEP_HEADING, within.depth, rule_at(&ex->tree, next)->ref);
        tell_rule(ex, next, deeper(within));
        return;
    }
    buffer_put(&ex->label, key && tag_is_numeric(type_as_outcome(rule->result).tag) ? "gives " : "");
    word_result(ex, call);
    tell(ex, STEP_RESULT, within.depth, NULL);
}

static void tell_key(explainer *ex, const trace_entry *key, level within) {
    const model_expr *expr = key->noted->expr;
    bool parameter = expr && expr->tag == EXPR_LOCAL;
    buffer_format(&ex->label,
                  "%s: ", parameter ? key->noted->rule->locals.items[expr->local].label : key->noted->label);
    word_value(ex, key->noted->type, key->a);
    tell(ex, STEP_REMARK, within.depth, NULL);
}

static void tell_table(explainer *ex, size_t call, level within) {
    const trace_entry *total = NULL;
    bool summed = false;
    size_t untold = call + 1;
    for (size_t at = untold; at < after(ex, call); at = after(ex, at)) {
        const trace_entry *entry = &ex->tree.entries[at];
        size_t source = ex->tree.links[at].source;
        if (is_note(entry, NOTE_TERM)) {
            bool kept = source != NO_ENTRY;
            tell_term(ex, at, kept ? source : untold, kept ? after(ex, source) : at, within);
            summed = true;
        } else if (is_note(entry, NOTE_KEY)) {
            bool thrown = throws_in(ex, untold, at);
            tell_asides(ex, untold, at, within);
            if (!total && (summed || thrown) && tag_is_numeric(entry->noted->type.tag)) {
                total = entry;
            } else {
                tell_key(ex, entry, within);
            }
            summed = false;
        } else if (is_note(entry, NOTE_NATURAL)) {
            buffer_put(&ex->label, "A natural roll decides it, whatever the modifiers");
            tell(ex, STEP_REMARK, within.depth, entry->noted->ref);
        } else if (!is_note(entry, NOTE_ROW)) {
            continue;
        }
        untold = at + 1;
    }
    tell_cell(ex, call, total, untold, within);
}

static void tell_result(explainer *ex, size_t call, level within) {
    if (ex->tree.links[call].returned) {
        word_result(ex, call);
        tell(ex, STEP_RESULT, within.depth, NULL);
    }
}

static void tell_check(explainer *ex, size_t call, level within) {
    size_t next = handed_to(ex, call, call + 1);
    size_t told = ex->out->steps.count;
    tell_asides(ex, call + 1, next == NO_ENTRY ? after(ex, call) : next, within);
    if (next == NO_ENTRY) {
        tell_result(ex, call, within);
    } else if (ex->out->steps.count == told) {
        tell_rule(ex, next, within);
    } else {
        buffer_put(&ex->label, rule_at(&ex->tree, next)->label);
        tell(ex, STEP_HEADING, within.depth, rule_at(&ex->tree, next)->ref);
        tell_rule(ex, next, within.nesting > 2 ? within : deeper(within));
    }
}

static void tell_rule(explainer *ex, size_t call, level within) {
    const model_rule *rule = rule_at(&ex->tree, call);
    ex->in_sum = false;
    if (rule->tag == RULE_SCENARIO) {
        tell_events(ex, call + 1, after(ex, call), within);
        if (ex->tree.links[call].returned || ex->record->full) {
            buffer_put(&ex->label, "In the end");
            tell(ex, STEP_CHECK, within.depth, NULL);
        }
        tell_result(ex, call, within);
    } else if (++within.nesting > DEEPEST_TOLD) {
        word_throws(ex, call, after(ex, call));
        tell(ex, STEP_THROW, within.depth, NULL);
        tell_result(ex, call, within);
    } else if (rule->table) {
        tell_table(ex, call, within);
    } else if (rule->tag == RULE_MODIFIERS) {
        tell_modifiers(ex, call, NULL, within);
        tell_result(ex, call, within);
    } else {
        tell_check(ex, call, within);
    }
}

static void tell_note(explainer *ex, const trace_entry *entry, int depth) {
    const note *noted = entry->noted;
    if (noted->tag == NOTE_TAKING) {
        ex->taking = noted->rule->family;
        if (!ex->asked || ex->asked->family != ex->taking) {
            if (entry->a) {
                unit_write_name(ex->vm, entry->a, &ex->label);
            }
            buffer_format(&ex->label, "%s%s", entry->a ? ": " : "", noted->rule->label);
            tell(ex, STEP_CHECK, depth, noted->rule->ref);
        }
    } else if (noted->tag == NOTE_REASON) {
        buffer_put(&ex->label, noted->label);
        tell(ex, STEP_REASON, depth, noted->ref);
    } else if (noted->tag == NOTE_CANCELLED) {
        buffer_put(&ex->label, "It is not taken");
        tell(ex, STEP_REMARK, depth, NULL);
    } else if (noted->tag == NOTE_OUTCOME) {
        tell_outcome(ex, entry, depth);
    } else if (noted->tag == NOTE_BECOME) {
        buffer_put(&ex->label, "Becomes ");
        word_value(ex, noted->type, entry->b);
        tell(ex, STEP_REMARK, depth, NULL);
    }
}

/* Events, results and the order of play have no working of their own, so their calls are looked through. */
static void tell_events(explainer *ex, size_t from, size_t to, level within) {
    for (size_t at = from; at < to;) {
        const trace_entry *entry = &ex->tree.entries[at];
        const model_rule *rule = is_answering_call(ex, at) ? rule_at(&ex->tree, at) : NULL;
        size_t next = rule ? after(ex, at) : at + 1;
        if (rule && within.nesting == 0 && (rule == ex->asked || (ex->taking && rule->family == ex->taking))) {
            ex->taking = NULL;
            ex->asked = NULL;
            tell_rule(ex, at, within);
        } else if (rule && has_news(ex, at)) {
            next = at + 1;
        } else if ((rule || entry->tag != TRACE_CALL) && (throws_in(ex, at, next) || has_choices(ex, at))) {
            next = tell_aside(ex, at, to, within);
        } else if (entry->tag == TRACE_SAY) {
            buffer_put(&ex->label, entry->text);
            tell(ex, STEP_SAID, within.depth, NULL);
        } else if (entry->tag == TRACE_REMOVE) {
            unit_write_name(ex->vm, entry->a, &ex->label);
            buffer_put(&ex->label, " leaves the game.");
            tell(ex, STEP_SAID, within.depth, NULL);
        } else if (entry->tag == TRACE_NOTE) {
            tell_note(ex, entry, within.depth);
        }
        at = next;
    }
}

bool explain(const machine *vm, const trace *record, const model_rule *asked, explanation *out) {
    explainer ex = {.vm = vm, .record = record, .asked = asked, .out = out, .is_question = asked};
    bool linked = !record->entries.count || link_calls(record->entries.items, record->entries.count, &ex.tree);
    if (linked) {
        tell_events(&ex, 0, ex.tree.count, (level){0});
    }
    bool told = linked && !ex.amount.failed && !ex.label.failed && !out->memory.failed;
    buffer_free(&ex.amount);
    buffer_free(&ex.label);
    free(ex.tree.links);
    return told;
}
