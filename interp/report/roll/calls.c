#include "interp/report/roll/calls.h"

enum { MOST_TERMS_FOLLOWED = 500, MOST_HOPS = 8, MOST_LOOKED_BACK = 2000 };

bool value_at(const call_tree *tree, size_t at, word *out) {
    bool thrown = tree->entries[at].tag == TRACE_THROW;
    *out = tree->entries[thrown ? at : tree->links[at].next - 1].a;
    return thrown || tree->links[at].returned;
}

static const model_expr *without_sign_or_total(const model_expr *expr) {
    while (expr->tag == EXPR_TOTAL || expr->tag == EXPR_KEEP || expr->tag == EXPR_NEGATE) {
        expr = expr->operands[0];
    }
    return expr;
}

static bool calls_family(const void *family, const model_expr *expr) {
    return expr->tag == EXPR_CALL && expr->rule->family == family;
}

/* What a variable was set from: a `let` of the same rule, or an argument in the caller, to which *call then moves. */
static const model_expr *setting_of(const call_tree *tree, size_t *call, size_t local) {
    const model_rule *rule = rule_at(tree, *call);
    if (local >= rule->parameter_count) {
        for (size_t i = 0; i < rule->body.count; i++) {
            if (rule->body.items[i]->tag == STATEMENT_SET_LOCAL && rule->body.items[i]->local == local) {
                return rule->body.items[i]->value;
            }
        }
        return NULL;
    }
    *call = tree->links[*call].caller;
    const model_rule *caller = *call == NO_ENTRY ? NULL : rule_at(tree, *call);
    const model_expr *made = caller ? rule_find(caller, calls_family, rule->family) : NULL;
    return made && local < made->count ? made->operands[local] : NULL;
}

static bool comes_from(const call_tree *tree, size_t at, const model_expr *origin) {
    const trace_entry *entry = &tree->entries[at];
    if (origin->tag == EXPR_CALL) {
        return entry->tag == TRACE_CALL && rule_at(tree, at) && rule_at(tree, at)->family == origin->rule->family;
    }
    return entry->tag == TRACE_THROW && entry->where.file == origin->where.file &&
           entry->where.start >= origin->where.start && entry->where.end <= origin->where.end;
}

static size_t find_source(const call_tree *tree, size_t term) {
    size_t call = tree->links[term].caller;
    const model_expr *origin = tree->entries[term].noted->expr;
    origin = origin ? without_sign_or_total(origin) : NULL;
    if (call == NO_ENTRY || !rule_at(tree, call) || !origin || origin->tag != EXPR_LOCAL) {
        return NO_ENTRY;
    }
    for (int hops = 0; origin && origin->tag == EXPR_LOCAL; hops++) {
        origin = hops < MOST_HOPS ? setting_of(tree, &call, origin->local) : NULL;
        origin = origin ? without_sign_or_total(origin) : NULL;
    }
    word amount = tree->entries[term].a;
    for (size_t at = term; origin && at > call && term - at < MOST_LOOKED_BACK; at--) {
        word value;
        if (tree->links[at].caller == call && comes_from(tree, at, origin)) {
            bool unchanged = value_at(tree, at, &value) && (value == amount || value == -amount);
            return unchanged && tree->links[at].next <= term ? at : NO_ENTRY;
        }
    }
    return NO_ENTRY;
}

static void follow_terms(call_tree *tree) {
    for (size_t at = 0, followed = 0; at < tree->count && followed < MOST_TERMS_FOLLOWED; at++) {
        if (is_note(&tree->entries[at], NOTE_TERM)) {
            size_t source = find_source(tree, at);
            followed++;
            if (source != NO_ENTRY && !tree->links[source].is_source) {
                tree->links[at].source = source;
                tree->links[source].is_source = true;
            }
        }
    }
}

static bool gives_call(const model_expr *expr, const model_family *family) {
    if (expr->tag == EXPR_IF) {
        return gives_call(expr->operands[1], family) || gives_call(expr->operands[2], family);
    }
    if (expr->tag == EXPR_LET || expr->tag == EXPR_KEEP || expr_is(expr->tag, TRAIT_CONVERTS)) {
        return gives_call(expr->operands[expr->count - 1], family);
    }
    return calls_family(family, expr);
}

bool returns_call(const void *family, const model_statement *statement) {
    return statement->tag == STATEMENT_RETURN && statement->value && gives_call(statement->value, family);
}

bool link_calls(const trace_entry *entries, size_t count, call_tree *out) {
    call_links *links = calloc(count + 1, sizeof *links);
    *out = (call_tree){entries, count, links};
    if (!links) {
        return false;
    }
    size_t open = NO_ENTRY;
    for (size_t at = 0; at < count; at++) {
        const trace_entry *entry = &entries[at];
        links[at].caller = open;
        links[at].next = entry->tag == TRACE_CALL ? count : at + 1;
        links[at].source = NO_ENTRY;
        links[at + 1].throws_before = links[at].throws_before + (entry->tag == TRACE_THROW);
        links[at + 1].modifiers_before = links[at].modifiers_before + is_note(entry, NOTE_MODIFIER);
        links[at + 1].news_before = links[at].news_before + (entry->tag == TRACE_SAY || is_note(entry, NOTE_TAKING));
        links[at + 1].choices_before = links[at].choices_before + (entry->tag == TRACE_CHOICE);
        if (entry->tag == TRACE_CALL) {
            open = at;
        } else if (entry->tag == TRACE_RETURN && open != NO_ENTRY) {
            links[open].next = at + 1;
            links[open].returned = true;
            open = links[open].caller;
        }
    }
    follow_terms(out);
    return true;
}
