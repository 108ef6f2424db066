/* Finds whose `when` conditions can read each field, so that a change marks them dirty and nobody else.
 *
 * Each unit that a condition reaches is described by what the condition's own unit is to it: reading a field of a
 * subordinate makes that field's watcher its unit's PARENT. */
#include "lang/compile/locals.h"
#include "lang/compile/play/dirty.h"

typedef struct {
    const model_rule *rule;
    watcher self;
} visit;

typedef struct {
    compiler *c;
    unsigned *visited; /* By rule index, a bit for each watcher of `self`. */
    LIST(visit) waiting;
    watcher self, stranger;
    watcher *locals;
} search;

static watcher of_subordinate(watcher own) {
    switch (own) {
    case WATCHER_SELF:
        return WATCHER_PARENT;
    case WATCHER_PARENT:
    case WATCHER_ANCESTORS:
        return WATCHER_ANCESTORS;
    case WATCHER_CHILDREN:
        return WATCHER_SIBLINGS;
    default:
        return own == WATCHER_GAME ? own : WATCHER_EVERYONE;
    }
}

static watcher of_parent(watcher own) {
    switch (own) {
    case WATCHER_SELF:
    case WATCHER_SIBLINGS:
        return WATCHER_CHILDREN;
    case WATCHER_CHILDREN:
    case WATCHER_DESCENDANTS:
        return WATCHER_DESCENDANTS;
    case WATCHER_PARENT:
        return WATCHER_SELF;
    default:
        return own == WATCHER_GAME ? own : WATCHER_EVERYONE;
    }
}

static watcher watcher_of(const search *s, const model_expr *unit) {
    if (unit && unit->tag == EXPR_SELF) {
        return s->self;
    }
    if (unit && unit->tag == EXPR_LOCAL) {
        return s->locals[unit->local];
    }
    if (unit && unit->tag == EXPR_FIELD && unit->field->role == FIELD_PARENT) {
        return of_parent(watcher_of(s, unit->unit));
    }
    return s->stranger;
}

static void visit_later(search *s, const model_rule *rule, watcher self) {
    if (!(s->visited[rule->index] & 1U << self)) {
        s->visited[rule->index] |= 1U << self;
        APPEND(s->c, &s->waiting, (visit){rule, self});
    }
}

static void visit_versions(search *s, const model_rule *rule, watcher self) {
    visit_later(s, rule, self);
    for (size_t i = 0; rule->overridden && i < s->c->rules->kinds.count; i++) {
        const model_kind *kind = s->c->rules->kinds.items[i];
        if (kind_takes_on(kind, rule->owner)) {
            visit_later(s, family_version(rule->family, kind), self);
        }
    }
}

static void see_loop(search *s, const model_loop *loop) {
    if (loop->over == OVER_SUBORDINATES) {
        s->locals[loop->local] = of_subordinate(watcher_of(s, loop->from));
        s->c->parent_watchers |= 1U << s->locals[loop->local];
    } else if (loop->over == OVER_KIND) {
        s->c->unit_watchers |= 1U << s->stranger;
    }
}

static void see_statement(void *user, const model_statement *statement) {
    if (statement->loop) {
        see_loop(user, statement->loop);
    }
}

static bool see_expr(void *user, const model_expr *expr) {
    search *s = user;
    if (expr->tag == EXPR_FIELD) {
        watcher who = watcher_of(s, expr->unit);
        *(expr->field->role == FIELD_PARENT ? &s->c->parent_watchers : &s->c->watchers[expr->field->index]) |= 1U
                                                                                                               << who;
        if (expr->field->role == FIELD_DERIVED) {
            visit_versions(s, expr->field->rule, who);
        }
    } else if (expr->tag == EXPR_CALL) {
        visit_versions(s, expr->rule, watcher_of(s, expr->unit));
    } else if (tag_loops(expr->tag)) {
        see_loop(s, expr->loop);
    }
    return true;
}

static void see_rule(search *s, visit next) {
    s->self = next.self;
    s->stranger = next.self == WATCHER_GAME ? WATCHER_GAME : WATCHER_EVERYONE;
    s->locals = arena_array(&s->c->scratch, next.rule->locals.count + 1, sizeof *s->locals);
    if (!s->locals) {
        s->c->failed = true;
        return;
    }
    for (size_t i = 0; i < next.rule->locals.count; i++) {
        s->locals[i] = s->stranger;
    }
    statements_walk(&next.rule->body, see_statement, s);
    rule_walk(next.rule, see_expr, s);
}

void find_watchers(compiler *c) {
    search s = {.c = c, .visited = arena_array(&c->scratch, c->rules->rules.count, sizeof *s.visited)};
    c->failed |= !s.visited;
    for (size_t i = 0; s.visited && i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (trigger->tag == TRIGGER_WHEN) {
            visit_later(&s, trigger->watched, trigger->owner ? WATCHER_SELF : WATCHER_GAME);
        }
    }
    while (s.waiting.count && !c->failed) {
        see_rule(&s, s.waiting.items[--s.waiting.count]);
    }
    LIST_FREE(&s.waiting);
}
