/* Chooses what in a trace is worth telling. A rule that only passes on a throw or a list of modifiers is folded into
 * the sum that uses it, so that an ordinary check reads as one column of figures. */
#include "interp/report/roll/step_text.h"
#include "interp/vm/setup.h"

enum { DEEPEST_TOLD = 24, DEEPEST_INDENT = 6 };

typedef struct {
    int depth;   /* Of indenting. */
    int nesting; /* Of calls. */
} level;

static void tell_rule(explainer *story, size_t call, level within);
static void tell_events(explainer *story, size_t from, size_t to, level within);

static level deeper(level within) {
    return (level){within.depth + (within.depth < DEEPEST_INDENT), within.nesting};
}

static size_t after(const explainer *story, size_t at) {
    return story->tree.links[at].next;
}

static size_t throws_in(const explainer *story, size_t from, size_t to) {
    return story->tree.links[to].throws_before - story->tree.links[from].throws_before;
}

static bool has_modifiers(const explainer *story, size_t from, size_t to) {
    return story->tree.links[to].modifiers_before > story->tree.links[from].modifiers_before;
}

static bool has_news(const explainer *story, size_t at) {
    return story->tree.links[after(story, at)].news_before > story->tree.links[at].news_before;
}

static bool has_choices(const explainer *story, size_t at) {
    return story->tree.links[after(story, at)].choices_before > story->tree.links[at].choices_before;
}

static bool is_answering_call(const explainer *story, size_t at) {
    const model_rule *rule = story->tree.entries[at].tag == TRACE_CALL ? rule_at(&story->tree, at) : NULL;
    return rule && rule_is(rule->tag, SORT_ANSWERS);
}

static bool worth_telling(const explainer *story, size_t at) {
    size_t end = after(story, at);
    bool told_elsewhere = story->tree.links[at].is_source;
    return !told_elsewhere && (throws_in(story, at, end) || has_choices(story, at) ||
                               (is_answering_call(story, at) && has_modifiers(story, at, end)));
}

/* NO_ENTRY unless there is exactly one. */
static size_t only_one_worth_telling(const explainer *story, size_t from, size_t to) {
    size_t found = NO_ENTRY;
    for (size_t at = from; at < to; at = after(story, at)) {
        if (worth_telling(story, at)) {
            if (found != NO_ENTRY) {
                return NO_ENTRY;
            }
            found = at;
        }
    }
    return found;
}

/* A rule that gives a roll is entered through a function that takes its total. */
static bool takes_total(const explainer *story, size_t call) {
    const program *code = story->vm->code;
    const model_rule *rule = rule_at(&story->tree, call);
    return rule->result.tag == TYPE_ROLL &&
           story->tree.entries[call].body - code->functions.items == code->entries.rules[rule->index].call;
}

static void word_result(explainer *story, size_t call) {
    word value;
    if (value_at(&story->tree, call, &value)) {
        model_type type = rule_at(&story->tree, call)->result;
        word_value(story, takes_total(story, call) ? type_as_outcome(type) : type, value);
    }
}

/* A throw, or a rule that threw or had modifiers, on lines of its own. Gives the entry after what it told. */
static size_t tell_aside(explainer *story, size_t at, size_t to, level within) {
    const model_rule *rule = is_answering_call(story, at) ? rule_at(&story->tree, at) : NULL;
    size_t end = after(story, at);
    bool is_choice = story->tree.entries[at].tag == TRACE_CHOICE || (rule && rule->tag == RULE_CHOICE);
    tell_choices(story, is_choice ? end : at, within.depth);
    if (is_choice) {
        return end;
    }
    if (story->tree.entries[at].tag == TRACE_THROW) {
        while (end < to && story->tree.entries[end].tag == TRACE_THROW && worth_telling(story, end) &&
               story->tree.entries[end].where.start == story->tree.entries[at].where.start) {
            end++;
        }
        word_purpose(story, at);
        word_throws(story, at, end);
        tell(story, STEP_THROW, within.depth, NULL);
    } else if (!rule) {
        tell_events(story, at + 1, end, within);
    } else if (has_modifiers(story, at, end) || has_news(story, at) || has_choices(story, at)) {
        word_rule(story, at);
        tell(story, STEP_HEADING, within.depth, rule->ref);
        tell_rule(story, at, deeper(within));
    } else {
        word_rule(story, at);
        buffer_put(&story->label, ": ");
        word_throws(story, at, end);
        buffer_put(&story->label, story->tree.links[at].returned ? ", giving " : "");
        word_result(story, at);
        tell(story, STEP_THROW, within.depth, rule->ref);
    }
    return end;
}

static void tell_asides(explainer *story, size_t from, size_t to, level within) {
    for (size_t at = from; at < to;) {
        at = worth_telling(story, at) ? tell_aside(story, at, to, within) : after(story, at);
    }
}

/* A lone row that is taken away, rather than added, is told with the amount of its `term`. */
static void tell_modifiers(explainer *story, size_t call, const trace_entry *term, level within) {
    size_t row_start = call + 1;
    for (size_t at = row_start; at < after(story, call); at = after(story, at)) {
        const trace_entry *entry = &story->tree.entries[at];
        if (!is_note(entry, NOTE_MODIFIER)) {
            continue;
        }
        tell_choices(story, at, within.depth);
        word_amount(story, (term ? term : entry)->noted->type, (term ? term : entry)->a, true);
        buffer_put(&story->label, entry->noted->label);
        if (entry->noted->type.tag == TYPE_NUMBER && entry->b > 1 && entry->b != entry->a) {
            buffer_format(&story->label, " ×%lld", (long long)entry->b);
        }
        if (throws_in(story, row_start, at)) {
            buffer_put(&story->label, ": ");
            word_throws(story, row_start, at);
        }
        const char *ref = entry->noted->ref;
        tell(story, STEP_AMOUNT, within.depth, ref ? ref : rule_at(&story->tree, call)->ref);
        row_start = at + 1;
    }
}

/* For a term that is a look-up in a table: "Nerve: Veteran". */
static void word_keys(explainer *story, size_t from, size_t to) {
    for (size_t call = from; call < to; call = after(story, call)) {
        if (after(story, call) != to || !is_answering_call(story, call) || !rule_at(&story->tree, call)->table) {
            continue;
        }
        const char *separator = ": ";
        for (size_t at = call + 1; at < to; at = after(story, at)) {
            if (is_note(&story->tree.entries[at], NOTE_KEY)) {
                buffer_put(&story->label, separator);
                word_value(story, story->tree.entries[at].noted->type, story->tree.entries[at].a);
                separator = ", ";
            }
        }
    }
}

/* The term is at `term`, and what led to it is from `from` up to `to`. */
static void tell_term(explainer *story, size_t term, size_t from, size_t to, level within) {
    const trace_entry *entry = &story->tree.entries[term];
    size_t last = from;
    while (last < to && after(story, last) < to) {
        last = after(story, last);
    }
    word value = 0;
    bool whole = last < to && !throws_in(story, from, last) && value_at(&story->tree, last, &value);
    const model_rule *rule = whole && is_answering_call(story, last) ? rule_at(&story->tree, last) : NULL;
    bool lone_row = story->tree.links[to].modifiers_before == story->tree.links[from].modifiers_before + 1;
    if (rule && rule->tag == RULE_MODIFIERS && (value == entry->a || (value == -entry->a && lone_row))) {
        tell_modifiers(story, last, value == entry->a ? NULL : entry, within);
        return;
    }
    tell_choices(story, to, within.depth);
    bool nested = has_modifiers(story, from, to);
    bool thrown = !nested && throws_in(story, from, to);
    bool bare = thrown && whole && (value == entry->a || value == -entry->a) && (!rule || rule->tag == RULE_CHART);
    word_amount(story, entry->noted->type, entry->a, story->in_sum);
    if (!bare) {
        buffer_format(&story->label, "%s%s", entry->noted->label, thrown ? ": " : "");
    }
    (thrown ? word_throws : word_keys)(story, from, to);
    tell(story, STEP_AMOUNT, within.depth, entry->noted->ref || !rule ? entry->noted->ref : rule->ref);
    if (nested && rule && rule->tag == RULE_MODIFIERS) {
        tell_modifiers(story, last, NULL, deeper(within));
    } else if (nested && rule) {
        tell_rule(story, last, deeper(within));
    } else if (nested) {
        tell_asides(story, from, to, deeper(within));
    }
    story->in_sum = true;
}

/* How many calls in a stretch are of the same rule as the one at `like`. */
static size_t calls_in(const explainer *story, size_t from, size_t to, size_t like) {
    size_t count = 0;
    for (size_t at = from; at < to; at = after(story, at)) {
        count += is_answering_call(story, at) && rule_at(&story->tree, at) == rule_at(&story->tree, like);
    }
    return count;
}

/* The call whose answer a rule passes on as its own, or NO_ENTRY. */
static size_t handed_to(const explainer *story, size_t call, size_t from) {
    size_t end = after(story, call) - story->tree.links[call].returned;
    end -= end > from && is_note(&story->tree.entries[end - 1], NOTE_ANSWER);
    size_t last = from;
    while (last < end && after(story, last) < end) {
        last = after(story, last);
    }
    word own;
    word its;
    bool same = last < end && is_answering_call(story, last) && value_at(&story->tree, call, &own) &&
                value_at(&story->tree, last, &its) && (own == its || takes_total(story, call)) &&
                type_same(rule_at(&story->tree, call)->result, rule_at(&story->tree, last)->result);
    const model_rule *rule = rule_at(&story->tree, call);
    bool unfinished = last < end && is_answering_call(story, last) && !story->tree.links[last].returned;
    bool passes_on = (same || unfinished) && rule_at(&story->tree, last)->tag != RULE_CHOICE &&
                     (rule->table ? calls_in(story, from, end, last) == 1
                                  : returns_call(&rule->body, rule_at(&story->tree, last)->family));
    bool shows_working = passes_on && (rule_at(&story->tree, last)->table || worth_telling(story, last));
    return shows_working ? last : NO_ENTRY;
}

static bool is_numeric(model_type type) {
    return type.tag == TYPE_NUMBER || type.tag == TYPE_FRACTION;
}

/* The row is found. `key` is the sum that found it, or NULL, and the cell's own working starts at `from`. */
static void tell_cell(explainer *story, size_t call, const trace_entry *key, size_t from, level within) {
    const model_rule *rule = rule_at(&story->tree, call);
    size_t end = after(story, call);
    size_t next = handed_to(story, call, from);
    bool goes_on = next != NO_ENTRY && only_one_worth_telling(story, from, end) == next;
    if (!goes_on) {
        tell_asides(story, from, end, within);
    }
    if (!goes_on && !story->tree.links[call].returned && !story->record->full) {
        return;
    }
    if (key) {
        word_amount(story, key->noted->type, key->a, false);
    }
    if (goes_on) {
        buffer_put(&story->label, rule_at(&story->tree, next)->label);
        tell(story, STEP_HEADING, within.depth, rule_at(&story->tree, next)->ref);
        tell_rule(story, next, deeper(within));
        return;
    }
    buffer_put(&story->label, key && is_numeric(type_as_outcome(rule->result)) ? "gives " : "");
    word_result(story, call);
    tell(story, STEP_RESULT, within.depth, NULL);
}

static void tell_key(explainer *story, const trace_entry *key, level within) {
    const model_expr *expr = key->noted->expr;
    bool parameter = expr && expr->tag == EXPR_LOCAL;
    buffer_format(&story->label,
                  "%s: ", parameter ? key->noted->rule->locals.items[expr->local].label : key->noted->label);
    word_value(story, key->noted->type, key->a);
    tell(story, STEP_REMARK, within.depth, NULL);
}

static void tell_table(explainer *story, size_t call, level within) {
    const trace_entry *total = NULL;
    bool summed = false;
    size_t untold = call + 1;
    for (size_t at = untold; at < after(story, call); at = after(story, at)) {
        const trace_entry *entry = &story->tree.entries[at];
        size_t source = story->tree.links[at].source;
        if (is_note(entry, NOTE_TERM)) {
            bool kept = source != NO_ENTRY;
            tell_term(story, at, kept ? source : untold, kept ? after(story, source) : at, within);
            summed = true;
        } else if (is_note(entry, NOTE_KEY)) {
            bool thrown = throws_in(story, untold, at);
            tell_asides(story, untold, at, within);
            if (!total && (summed || thrown) && is_numeric(entry->noted->type)) {
                total = entry;
            } else {
                tell_key(story, entry, within);
            }
            summed = false;
        } else if (is_note(entry, NOTE_NATURAL)) {
            buffer_put(&story->label, "A natural roll decides it, whatever the modifiers");
            tell(story, STEP_REMARK, within.depth, entry->noted->ref);
        } else if (!is_note(entry, NOTE_ROW)) {
            continue;
        }
        untold = at + 1;
    }
    tell_cell(story, call, total, untold, within);
}

static void tell_result(explainer *story, size_t call, level within) {
    if (story->tree.links[call].returned) {
        word_result(story, call);
        tell(story, STEP_RESULT, within.depth, NULL);
    }
}

static void tell_check(explainer *story, size_t call, level within) {
    size_t next = handed_to(story, call, call + 1);
    size_t told = story->out->steps.count;
    tell_asides(story, call + 1, next == NO_ENTRY ? after(story, call) : next, within);
    if (next == NO_ENTRY) {
        tell_result(story, call, within);
    } else if (story->out->steps.count == told) {
        tell_rule(story, next, within);
    } else {
        buffer_put(&story->label, rule_at(&story->tree, next)->label);
        tell(story, STEP_HEADING, within.depth, rule_at(&story->tree, next)->ref);
        tell_rule(story, next, within.nesting > 2 ? within : deeper(within));
    }
}

static void tell_rule(explainer *story, size_t call, level within) {
    const model_rule *rule = rule_at(&story->tree, call);
    story->in_sum = false;
    if (rule->tag == RULE_SCENARIO) {
        tell_events(story, call + 1, after(story, call), within);
        if (story->tree.links[call].returned || story->record->full) {
            buffer_put(&story->label, "In the end");
            tell(story, STEP_CHECK, within.depth, NULL);
        }
        tell_result(story, call, within);
    } else if (++within.nesting > DEEPEST_TOLD) {
        word_throws(story, call, after(story, call));
        tell(story, STEP_THROW, within.depth, NULL);
        tell_result(story, call, within);
    } else if (rule->table) {
        tell_table(story, call, within);
    } else if (rule->tag == RULE_MODIFIERS) {
        tell_modifiers(story, call, NULL, within);
        tell_result(story, call, within);
    } else {
        tell_check(story, call, within);
    }
}

static void tell_note(explainer *story, const trace_entry *entry, int depth) {
    const note *noted = entry->noted;
    if (noted->tag == NOTE_TAKING) {
        story->taking = noted->rule->family;
        if (!story->asked || story->asked->family != story->taking) {
            if (entry->a) {
                unit_write_name(story->vm, entry->a, &story->label);
            }
            buffer_format(&story->label, "%s%s", entry->a ? ": " : "", noted->rule->label);
            tell(story, STEP_CHECK, depth, noted->rule->ref);
        }
    } else if (noted->tag == NOTE_REASON) {
        buffer_put(&story->label, noted->label);
        tell(story, STEP_REASON, depth, noted->ref);
    } else if (noted->tag == NOTE_CANCELLED) {
        buffer_put(&story->label, "It is not taken");
        tell(story, STEP_REMARK, depth, NULL);
    } else if (noted->tag == NOTE_OUTCOME) {
        tell_outcome(story, entry, depth);
    } else if (noted->tag == NOTE_BECOME) {
        buffer_put(&story->label, "Becomes ");
        word_value(story, noted->type, entry->b);
        tell(story, STEP_REMARK, depth, NULL);
    }
}

/* Events, results and the order of play have no working of their own, so their calls are looked through. */
static void tell_events(explainer *story, size_t from, size_t to, level within) {
    for (size_t at = from; at < to;) {
        const trace_entry *entry = &story->tree.entries[at];
        const model_rule *rule = is_answering_call(story, at) ? rule_at(&story->tree, at) : NULL;
        size_t next = rule ? after(story, at) : at + 1;
        if (rule && within.nesting == 0 && (rule == story->asked || (story->taking && rule->family == story->taking))) {
            story->taking = NULL;
            story->asked = NULL;
            tell_rule(story, at, within);
        } else if (rule && has_news(story, at)) {
            next = at + 1;
        } else if ((rule || entry->tag != TRACE_CALL) && (throws_in(story, at, next) || has_choices(story, at))) {
            next = tell_aside(story, at, to, within);
        } else if (entry->tag == TRACE_SAY) {
            buffer_put(&story->label, entry->text);
            tell(story, STEP_SAID, within.depth, NULL);
        } else if (entry->tag == TRACE_REMOVE) {
            unit_write_name(story->vm, entry->a, &story->label);
            buffer_put(&story->label, " leaves the game.");
            tell(story, STEP_SAID, within.depth, NULL);
        } else if (entry->tag == TRACE_NOTE) {
            tell_note(story, entry, within.depth);
        }
        at = next;
    }
}

bool explain(const machine *vm, const trace *record, const model_rule *asked, explanation *out) {
    explainer story = {.vm = vm, .record = record, .asked = asked, .out = out, .is_question = asked};
    bool linked = !record->entries.count || link_calls(record->entries.items, record->entries.count, &story.tree);
    if (linked) {
        tell_events(&story, 0, story.tree.count, (level){0});
    }
    bool told = linked && !story.amount.failed && !story.label.failed && !out->memory.failed;
    buffer_free(&story.amount);
    buffer_free(&story.label);
    free(story.tree.links);
    return told;
}
