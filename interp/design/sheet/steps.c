/* Statements in words. Those that only keep the books are no part of a rulebook, and is_shown leaves them out. */
#include "interp/design/sheet/writer.h"

#include <string.h>

typedef struct {
    sheet_writer *w;
    sheet_part line; /* The one that is being written. */
} step_writer;

static const model_rule *event_raised(const model_expr *raised) {
    while (raised->tag == EXPR_LET) {
        raised = raised->operands[1];
    }
    return raised->rule;
}

static bool event_speaks(const sheet_writer *w, const model_expr *raised) {
    const model_rule *event = event_raised(raised);
    for (size_t i = 0; i < event->family->members.count; i++) {
        if (w->facts[event->family->members.items[i]->index].speaks) {
            return true;
        }
    }
    return false;
}

static bool speaks(const void *w, const model_statement *statement) {
    return statement->tag == STATEMENT_SAY || (statement->tag == STATEMENT_DO && event_speaks(w, statement->value));
}

bool sheet_block_speaks(const sheet_writer *w, const model_block *block) {
    return any_statement(block, speaks, w);
}

static size_t count_shown(const step_writer *s, const model_block *block);

/* A result that speaks need not add `state = halt`. In a file with notes, its author has seen the sheet, and what it
 * says stands for all that it records. */
static bool only_records_result(const sheet_writer *w, const model_statement *assignment) {
    const model_rule *rule = w->rule;
    const model_expr *value = assignment->value;
    if (rule->tag != RULE_RESULT || !w->facts[rule->index].speaks || assignment->turns || sheet_throws(value)) {
        return false;
    }
    return w->facts[rule->index].left_off || (value->tag == EXPR_CONSTANT && value->type.scale &&
                                              type_same(value->type, rule->value_type) && value->value == rule->value);
}

static bool is_shown(const step_writer *s, const model_statement *statement) {
    const sheet_writer *w = s->w;
    switch (statement->tag) {
    case STATEMENT_SET_LOCAL:
        return !w->held || !w->held[statement->local];
    case STATEMENT_SET_FIELD:
        return !only_records_result(w, statement);
    case STATEMENT_IF:
    case STATEMENT_WHILE:
    case STATEMENT_FOR:
        return count_shown(s, &statement->body) || count_shown(s, &statement->otherwise);
    case STATEMENT_REFUSE: /* An event's is for a command that makes no sense. */
        return w->rule->tag != RULE_EVENT;
    case STATEMENT_DO: {
        const sheet_facts *event = &w->facts[event_raised(statement->value)->index];
        return !event->left_off || event->labelled;
    }
    default:
        return true;
    }
}

static size_t count_shown(const step_writer *s, const model_block *block) {
    size_t count = 0;
    for (size_t i = 0; i < block->count; i++) {
        count += is_shown(s, block->items[i]);
    }
    return count;
}

static bool has_branches(const step_writer *s, const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        if ((block->items[i]->body.count || block->items[i]->otherwise.count) && is_shown(s, block->items[i])) {
            return true;
        }
    }
    return false;
}

static void end_step(step_writer *s, int next_depth) {
    if (s->w->text.length || s->line.lead) {
        sheet_add(s->w, s->line);
        s->line = (sheet_part){.tag = SHEET_STEP};
    }
    s->line.depth = next_depth;
}

static const model_expr *table_call_in(const model_expr *expr) {
    expr = expr->tag == EXPR_TOTAL || expr->tag == EXPR_FACE ? expr->operands[0] : expr;
    return expr->tag == EXPR_CALL && expr->rule->table ? expr : NULL;
}

static void write_look_up(sheet_writer *w, const model_expr *expr) {
    const model_expr *call = table_call_in(expr);
    sheet_put(w, !call ? "" : call->rule->throws ? "roll on " : "look up ");
    prose_value(w, expr);
}

static bool is_same_place(const model_expr *a, const model_expr *b) {
    if (a == b || !a || !b || a->tag != b->tag) {
        return a == b;
    }
    return a->tag == EXPR_SELF || (a->tag == EXPR_LOCAL && a->local == b->local) ||
           (a->tag == EXPR_FIELD && a->field == b->field && is_same_place(a->unit, b->unit)) ||
           (a->tag == EXPR_PICK && is_same_place(a->operands[0], b->operands[0]) &&
            is_same_place(a->operands[1], b->operands[1]));
}

/* `lost += n`, or `lost = min(9, lost + n)`. False, with nothing written, for any other assignment. */
static bool writes_adjustment(sheet_writer *w, const model_expr *target, const model_expr *value) {
    const model_expr *limit = NULL;
    expr_tag bounded = value->tag == EXPR_MIN ? EXPR_ADD : EXPR_SUBTRACT;
    if (value->tag == EXPR_MIN || value->tag == EXPR_MAX) {
        bool comes_second = value->operands[1]->tag == bounded;
        limit = value->operands[!comes_second];
        value = value->operands[comes_second];
    }
    bool adds = value->tag == EXPR_ADD || value->tag == EXPR_PUT_IN;
    if (!(adds || value->tag == EXPR_SUBTRACT || value->tag == EXPR_TAKE_OUT) || (limit && value->tag != bounded) ||
        !is_same_place(value->operands[0], target)) {
        return false;
    }
    sheet_put(w, adds ? "add " : "take ");
    prose_within(w, value->operands[1], limit ? BINDS_OR : BINDS_PHRASE);
    sheet_put(w, adds ? " to " : " from ");
    prose_value(w, target);
    if (limit) {
        sheet_put(w, adds ? ", up to " : ", down to ");
        prose_value(w, limit);
    }
    return true;
}

static void write_assignment(sheet_writer *w, const model_expr *target, const model_expr *value) {
    if (writes_adjustment(w, target, value)) {
        return;
    }
    if (table_call_in(value) && value->type.tag != TYPE_FLAG) {
        write_look_up(w, value);
        sheet_put(w, ", for ");
        prose_value(w, target);
    } else if (value->type.tag == TYPE_FLAG && value->tag == EXPR_CONSTANT) {
        sheet_put(w, "now ");
        prose_condition(w, target, value->value);
    } else if (value->type.tag == TYPE_FLAG && target->tag != EXPR_LOCAL) {
        sheet_put(w, "now ");
        prose_condition(w, target, true);
        sheet_put(w, ", but only if ");
        prose_condition(w, value, true);
    } else {
        prose_value(w, target);
        sheet_put(w, value->type.tag == TYPE_FLAG ? " means " : target->tag == EXPR_LOCAL ? " is " : " becomes ");
        prose_value(w, value);
    }
}

/* An event of the unit's own that only says one thing is quicker told than looked up. */
static const model_expr *only_words_of(const model_expr *call) {
    const model_rule *event = call->rule;
    bool plain = event->tag == RULE_EVENT && !event->overridden && !event->locals.count && !prose_owner_of(call) &&
                 event->body.count == 1 && event->body.items[0]->tag == STATEMENT_SAY;
    return plain ? event->body.items[0]->value : NULL;
}

static void write_call(sheet_writer *w, const model_statement *statement) {
    const model_expr *call = prose_plain(w, statement->value);
    if (only_words_of(call)) {
        prose_text(w, only_words_of(call));
        return;
    }
    const model_rule *rule = call->rule;
    if (rule->is_private && w->facts[rule->index].labelled && call->count == 1 && rule->locals.items[0].type.scale) {
        sheet_put_term(w, prose_label(w, call)); /* "Action: Go to cover" */
        sheet_put(w, ": ");
        prose_value(w, call->operands[0]);
    } else {
        sheet_put(w, statement->tag == STATEMENT_TAKE ? "take " : "see ");
        sheet_put_term(w, prose_label(w, call));
        if (!w->facts[rule->index].note || !rule->is_private) {
            prose_arguments(w, call);
        }
    }
    if (prose_owner_of(call)) {
        sheet_put(w, ", for ");
        prose_value(w, call->unit);
    }
}

static void write_sentence(sheet_writer *w, const model_statement *statement) {
    const model_expr *value = statement->value;
    switch (statement->tag) {
    case STATEMENT_SET_LOCAL:
        write_assignment(w, &(model_expr){.tag = EXPR_LOCAL, .local = statement->local, .type = value->type}, value);
        break;
    case STATEMENT_SET_FIELD:
        write_assignment(w, statement->target, value);
        if (statement->turns) {
            sheet_put(w, ", for ");
            prose_value(w, statement->turns);
            sheet_put(w, statement->turns->tag == EXPR_CONSTANT && statement->turns->value == 1 ? " turn" : " turns");
        }
        break;
    case STATEMENT_EVALUATE:
        sheet_put(w, value->type.tag == TYPE_UNIT ? "bring on " : "discard ");
        prose_value(w, value);
        break;
    case STATEMENT_REMOVE:
        sheet_put(w, "take ");
        prose_value(w, value);
        sheet_put(w, " off the table");
        break;
    case STATEMENT_END_TURN:
        sheet_put(w, "the turn ends");
        break;
    case STATEMENT_SAY:
    case STATEMENT_REFUSE:
        prose_text(w, value);
        break;
    case STATEMENT_DO:
    case STATEMENT_TAKE:
        write_call(w, statement);
        break;
    case STATEMENT_BECOME:
        sheet_put(w, "treat it as ");
        prose_value(w, value);
        break;
    case STATEMENT_CANCEL:
        sheet_put(w, "no test");
        break;
    default:
        if (value) {
            write_look_up(w, value);
        } else {
            sheet_put(w, "nothing more happens");
        }
    }
}

static void add_sentence(sheet_writer *w, const model_statement *statement) {
    sheet_put(w, w->text.length ? " " : "");
    size_t start = w->text.length;
    write_sentence(w, statement);
    sheet_capitalise(w, start);
    if (w->text.length > start && !strchr(".!?", w->text.bytes[w->text.length - 1])) {
        sheet_put(w, ".");
    }
}

static void write_block(step_writer *s, const model_block *block, int depth);

/* The opening has been written. A body without branches stays on its line. */
static void write_body(step_writer *s, const model_block *body, int depth) {
    sheet_put(s->w, ":");
    if (has_branches(s, body)) {
        end_step(s, depth + 1);
    }
    write_block(s, body, depth + 1);
    end_step(s, depth);
}

static const model_statement *only_branch(const step_writer *s, const model_block *block) {
    bool alone = count_shown(s, block) == 1;
    for (size_t i = 0; alone && i < block->count; i++) {
        if (block->items[i]->tag == STATEMENT_IF && is_shown(s, block->items[i])) {
            return block->items[i];
        }
    }
    return NULL;
}

static void write_branches(step_writer *s, const model_statement *statement, int depth) {
    for (const char *opening = "If ";; opening = "Else if ") {
        bool turned = !count_shown(s, &statement->body);
        sheet_put(s->w, opening);
        const model_statement *inner =
            turned || count_shown(s, &statement->otherwise) ? NULL : only_branch(s, &statement->body);
        if (inner && !count_shown(s, &inner->otherwise)) {
            model_expr *both[] = {statement->value, inner->value};
            prose_condition(
                s->w, &(model_expr){.tag = EXPR_AND, .type = inner->value->type, .operands = both, .count = 2}, true);
            write_body(s, &inner->body, depth);
            return;
        }
        prose_condition(s->w, statement->value, !turned);
        write_body(s, turned ? &statement->otherwise : &statement->body, depth);
        if (turned || !count_shown(s, &statement->otherwise)) {
            return;
        }
        const model_statement *next = only_branch(s, &statement->otherwise);
        if (!next) {
            sheet_put(s->w, "Otherwise");
            write_body(s, &statement->otherwise, depth);
            return;
        }
        statement = next;
    }
}

static void write_block(step_writer *s, const model_block *block, int depth) {
    bool after_branch = false;
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        bool branches =
            statement->tag == STATEMENT_IF || statement->tag == STATEMENT_WHILE || statement->tag == STATEMENT_FOR;
        if (!is_shown(s, statement)) {
            continue;
        }
        if (branches) {
            end_step(s, depth);
        }
        if (statement->tag == STATEMENT_IF) {
            write_branches(s, statement, depth);
        } else if (statement->tag == STATEMENT_WHILE) {
            sheet_put(s->w, "Again and again, while ");
            prose_condition(s->w, statement->value, true);
            write_body(s, &statement->body, depth);
        } else if (statement->tag == STATEMENT_FOR) {
            sheet_put(s->w, "For each ");
            prose_loop(s->w, statement->loop);
            write_body(s, &statement->body, depth);
        } else {
            bool concludes = statement->tag == STATEMENT_RETURN && statement->value && i > 0;
            sheet_put(s->w, !concludes ? "" : after_branch ? "Otherwise:" : s->w->text.length ? " Result:" : "Result:");
            add_sentence(s->w, statement);
        }
        after_branch = statement->tag == STATEMENT_IF && statement->body.count &&
                       statement->body.items[statement->body.count - 1]->tag == STATEMENT_RETURN;
    }
}

/* A note was written for the rules as they stood, so it points to any house rule that has changed them beneath it. */
static void write_noted(sheet_writer *w, const model_rule *rule, sheet_part first) {
    const sheet_facts *facts = &w->facts[rule->index];
    sheet_write_note(w, facts->note, rule->owner, first);
    if (facts->change && !rule->amended && !w->facts[facts->change->index].quoted) {
        sheet_put(w, "A house rule changes this: see ");
        sheet_put_term(w, facts->change->label);
        sheet_put(w, ".");
        sheet_mention(w, facts->change);
        sheet_add(w, (sheet_part){.tag = SHEET_STEP, .depth = 1, .house_rule = true});
    }
    for (size_t i = 0; i < rule->calls.count; i++) {
        const model_rule *callee = sheet_whole_table(w, rule->calls.items[i]);
        if (rule_is(callee->tag, SORT_ROWS) && !w->facts[callee->index].unused) {
            sheet_mention(w, callee);
        }
    }
}

void sheet_write_steps(sheet_writer *w, const model_rule *rule, const char *lead) {
    step_writer s = {w, {.tag = SHEET_STEP, .lead = lead}};
    sheet_enter(w, rule);
    if (lead) {
        s.line.ref = rule->ref;
        s.line.house_rule = sheet_is_house_rule(w, rule->amended, rule->where);
    }
    if (w->facts[rule->index].note) {
        write_noted(w, rule, s.line);
    } else if (count_shown(&s, &rule->body)) {
        write_block(&s, &rule->body, lead != NULL);
        end_step(&s, 0);
    } else if (rule->amended) {
        sheet_put(w, "Nothing happens.");
        end_step(&s, 0);
    }
}
