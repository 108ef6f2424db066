/* The reasons to take each check. */
#include "interp/design/sheet/writer.h"

#include <string.h>

enum { FEWEST_SHARED = 3, MOST_EXCEPTIONS = 2 };

typedef LIST(const model_trigger *) trigger_list;

static bool is_same_list(const model_trigger *a, const model_trigger *b) {
    return a->check->family == b->check->family && a->owner == b->owner;
}

/* A check that a `before` always cancels is only a way to have something done when a condition turns. */
bool sheet_is_never_rolled(const model_trigger *trigger) {
    const rule_list *blocks = &trigger->check->family->before;
    for (size_t i = 0; i < blocks->count; i++) {
        const model_rule *block = blocks->items[i];
        if (block->body.count && block->body.items[block->body.count - 1]->tag == STATEMENT_CANCEL &&
            block->where.file == trigger->where.file && hook_applies(block, trigger->check, trigger->owner)) {
            return true;
        }
    }
    return false;
}

/* A house rule may keep the label and change what it stands for, so its cause is spelt out. */
static void put_cause(sheet_writer *w, const model_trigger *trigger) {
    const model_rule *tests[] = {trigger->watched, trigger->condition};
    for (size_t i = 0; trigger->amended && i < COUNT_OF(tests); i++) {
        if (tests[i]) {
            sheet_enter(w, tests[i]);
            sheet_put(w, tests[i] == trigger->watched ? ": when " : trigger->watched ? ", if " : ": if ");
            prose_condition(w, tests[i]->body.items[0]->value, true);
        }
    }
}

static void write_trigger(sheet_writer *w, const model_trigger *trigger, const char *heading_ref) {
    sheet_put_text(w, trigger->label);
    put_cause(w, trigger);
    if (trigger->once || trigger->now) {
        sheet_put(w, !trigger->now ? " (" : trigger->once ? " (at once; " : " (at once");
        sheet_put(w, !trigger->once ? ")" : trigger->each_turn ? "once a turn)" : "once a battle)");
    }
    bool own_ref = trigger->ref && (!heading_ref || strcmp(trigger->ref, heading_ref) != 0);
    sheet_add(w, (sheet_part){.tag = SHEET_BULLET,
                              .ref = own_ref ? trigger->ref : NULL,
                              .house_rule = sheet_is_house_rule(w, trigger->amended, trigger->where)});
}

/* One row for each reason, and each trigger is marked as listed. */
static trigger_list gather_list(sheet_writer *w, size_t first, bool *listed) {
    trigger_list rows = {0};
    for (size_t i = first; i < w->rules->triggers.count; i++) {
        const model_trigger *trigger = w->rules->triggers.items[i];
        if (is_same_list(w->rules->triggers.items[first], trigger)) {
            listed[i] = true;
            if (!rows.count || rows.items[rows.count - 1]->reason != trigger->reason) {
                (void)ARENA_PUSH(&w->out->memory, &rows, trigger);
            }
        }
    }
    return rows;
}

/* The `ref` of the first row, if most have it. */
static const char *common_ref(const trigger_list *rows) {
    const char *ref = rows->count ? rows->items[0]->ref : NULL;
    size_t same = 0;
    for (size_t i = 0; ref && i < rows->count; i++) {
        same += rows->items[i]->ref && !strcmp(rows->items[i]->ref, ref);
    }
    return same * 2 > rows->count ? ref : NULL;
}

/* It is the very same row; or it reads the same, and no house rule has touched either. */
static bool has_row(const sheet_writer *w, const trigger_list *rows, const model_trigger *a) {
    for (size_t i = 0; i < rows->count; i++) {
        const model_trigger *b = rows->items[i];
        if (a->reason == b->reason &&
            (sheet_same_place(a->where, b->where) ||
             (a->once == b->once && a->each_turn == b->each_turn && a->now == b->now &&
              !sheet_is_house_rule(w, a->amended, a->where) && !sheet_is_house_rule(w, b->amended, b->where)))) {
            return true;
        }
    }
    return false;
}

static void put_list_title(sheet_writer *w, const model_trigger *first) {
    sheet_put_title(w, first->check->label, first->owner,
                    first->check->family->members.count > 1 || first->owner != first->check->owner);
}

/* Writes "Every reason given for ...", if that is true but for an exception or two. */
static bool refers_back(sheet_writer *w, const trigger_list *rows, const trigger_list *earlier) {
    size_t lacking = 0;
    for (size_t i = 0; i < earlier->count; i++) {
        lacking += !has_row(w, rows, earlier->items[i]);
    }
    if (lacking > MOST_EXCEPTIONS || earlier->count - lacking < FEWEST_SHARED + lacking) {
        return false;
    }
    sheet_put(w, "Every reason given for ");
    put_list_title(w, earlier->items[0]);
    for (size_t i = 0, named = 0; i < earlier->count; i++) {
        if (!has_row(w, rows, earlier->items[i])) {
            sheet_put(w, named++ ? " and “" : ", except “");
            sheet_put_text(w, earlier->items[i]->label);
            sheet_put(w, "”");
        }
    }
    sheet_add(w, (sheet_part){.tag = SHEET_BULLET});
    return true;
}

/* Whether this block was written once for both checks. */
static bool is_shared(const model_rule *block, const model_trigger *earlier) {
    const rule_list *blocks = &earlier->check->family->before;
    for (size_t i = 0; i < blocks->count; i++) {
        if (sheet_same_place(blocks->items[i]->whole, block->whole)) {
            return true;
        }
    }
    return false;
}

static void write_before_blocks(sheet_writer *w, const model_trigger *trigger, const model_trigger *earlier) {
    const rule_list *blocks = &trigger->check->family->before;
    for (size_t i = 0; i < blocks->count; i++) {
        const model_rule *block = blocks->items[i];
        sheet_facts *facts = &w->facts[block->index];
        if (facts->written || facts->left_off || !hook_applies(block, trigger->check, trigger->owner)) {
            continue;
        }
        facts->written = true;
        if (earlier && earlier->check->family != trigger->check->family && is_shared(block, earlier)) {
            sheet_put(w, "As for ");
            put_list_title(w, earlier);
            sheet_put(w, ".");
            sheet_add(w, (sheet_part){.tag = SHEET_STEP, .lead = "First"});
        } else {
            sheet_write_steps(w, block, "First");
        }
    }
}

void sheet_write_triggers(sheet_writer *w) {
    bool *listed = arena_array(&w->out->memory, w->rules->triggers.count + 1, sizeof *listed);
    trigger_list earlier = {0};
    for (size_t first = 0; listed && first < w->rules->triggers.count; first++) {
        const model_trigger *leader = w->rules->triggers.items[first];
        if (listed[first] || sheet_is_never_rolled(leader) || w->facts[leader->check->index].struck) {
            continue;
        }
        trigger_list rows = gather_list(w, first, listed);
        put_list_title(w, leader);
        const char *ref = common_ref(&rows);
        sheet_add(w, (sheet_part){.tag = SHEET_HEADING, .ref = ref});
        bool refers = refers_back(w, &rows, &earlier);
        for (size_t i = 0; i < rows.count; i++) {
            if (!refers || !has_row(w, &earlier, rows.items[i])) {
                write_trigger(w, rows.items[i], ref);
            }
        }
        write_before_blocks(w, leader, earlier.count ? earlier.items[0] : NULL);
        earlier = rows;
    }
}
