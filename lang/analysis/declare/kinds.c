/* Kinds of unit, their fields, and the fields of the game. */
#include "lang/analysis/analysis.h"
#include "lang/base/fraction.h"

#include <string.h>

typedef struct {
    model_kind kind;
    const declared *declaration;
    enum { KIND_WAITING, KIND_BUILDING, KIND_BUILT } state;
} kind_work;

typedef struct {
    model_field field;
    int32_t id;
    size_t visit, place; /* For a `first`: the last kind to list it, and where. */
} field_work;

static field_work *new_field(analysis *an, ast_name name, field_role role, const model_kind *owner) {
    field_work *work = ARENA_NEW(an->memory, field_work);
    if (!work || !ARENA_PUSH(an->memory, &an->rules->fields, &work->field)) {
        return NULL;
    }
    work->id = name.id;
    work->field = (model_field){.name = name.text, .where = name.where, .role = role, .owner = owner};
    work->field.index = an->rules->fields.count - 1;
    work->field.first = &work->field;
    name_uses *uses = uses_of(an, name.id);
    PUSH(an, &uses->fields, &work->field);
    return work;
}

static model_field *builtin_field(analysis *an, const char *name, const char *label, field_role role) {
    field_work *work = new_field(an, make_name(an, name), role, NULL);
    if (!work) {
        return NULL;
    }
    model_field *field = &work->field;
    field->label = label;
    field->type = plain_type(role == FIELD_NAME ? TYPE_TEXT : TYPE_NUMBER);
    field->initial = (model_default){.exists = true, .value = role != FIELD_NAME};
    if (role != FIELD_NAME) {
        PUSH(an, &an->rules->game_fields, field);
    }
    return field;
}

static field_role role_of(analysis *an, const ast_field *ast, const model_kind *owner) {
    if (owner && name_is(an, ast->name, "parent")) {
        return FIELD_PARENT;
    }
    if (owner && name_is(an, ast->name, "subordinates")) {
        return FIELD_SUBORDINATES;
    }
    return !ast->type ? FIELD_DERIVED : !owner && uses_of(an, ast->name.id)->is_option ? FIELD_OPTION : FIELD_STORED;
}

static word nearest_to_zero(const analysis *an, model_type type) {
    if (type_admits(&an->rules->values, &type, 0)) {
        return 0;
    }
    return type_compare(&an->rules->values, &type, type.low, 0) > 0 ? type.low : type.high;
}

static void check_marks(analysis *an, model_field *field, const ast_field *ast) {
    bool in_army = field->role == FIELD_PARENT || field->role == FIELD_SUBORDINATES;
    type_tag tag = field->type.tag;
    if (in_army && (!ast->type || (tag != TYPE_UNIT && tag != TYPE_UNKNOWN) || ast->value || field->reset)) {
        problem_error(an->found, ast->where,
                      "\"%s\" gives a unit its place in an army, so it takes only a kind of unit", field->name);
        problem_advice(an->found, "write %s: %s, or choose another name.", field->name, field->owner->name);
        field->type = plain_type(TYPE_UNKNOWN);
    } else if (tag == TYPE_ROLL) {
        problem_error(an->found, ast->type->where, "a field cannot hold a roll");
        problem_advice(an->found, "make \"%s\" a number, to hold the total.", field->name);
        field->type = plain_type(TYPE_UNKNOWN);
    } else if (field->asked && (field->role != FIELD_STORED || (tag != TYPE_FLAG && tag != TYPE_UNKNOWN))) {
        problem_error(an->found, ast->where, "only a stored flag can be \"asked\", and \"%s\" is not one", field->name);
    } else if (field->reset && field->role != FIELD_STORED) {
        problem_error(an->found, ast->where, "\"%s\" is %s, so it has no default to go back to each turn or battle",
                      field->name, field->role == FIELD_OPTION ? "an option, fixed for the game" : "worked out");
    }
}

static void declare_formula(analysis *an, model_field *field, const ast_field *ast) {
    rule_work *work = new_named_rule(an, RULE_DERIVED, field->owner, ast->name);
    if (work) {
        work->formula = ast->value;
        field->rule = &work->rule;
        field->rule->field = field;
        field->rule->label = field->label;
        field->rule->ref = field->ref;
        field->rule->whole = ast->where;
        field->rule->amended = field->amended;
    }
}

static bool narrows(const model_field *field, const model_field *base) {
    return (field->role == FIELD_PARENT || field->role == FIELD_SUBORDINATES) && field->type.tag == TYPE_UNIT &&
           base->type.tag == TYPE_UNIT && kind_takes_on(field->type.kind, base->type.kind);
}

static void check_redeclared(analysis *an, const model_field *field, const model_field *base) {
    model_type now = field->type;
    model_type before = base->type;
    bool same_range = now.ranged == before.ranged && now.low == before.low && now.high == before.high;
    if (field->role != base->role) {
        problem_error(an->found, field->where, "\"%s\" is %s in %s, so it must be in %s too", field->name,
                      base->role == FIELD_DERIVED ? "worked out with \"is\"" : "stored", base->owner->name,
                      field->owner->name);
    } else if (now.tag && before.tag && !(type_same(now, before) && same_range) && !narrows(field, base)) {
        buffer text = {0};
        type_write(an->rules, before, &text);
        problem_error(an->found, field->where, "\"%s\" has another type in %s, which %s takes on", field->name,
                      base->owner->name, field->owner->name);
        problem_advice(an->found, "write %s: %s, or choose another name.", field->name, buffer_keep(&text, an->memory));
    } else if (field->reset != base->reset) {
        problem_error(an->found, field->where, "\"%s\" must be reset at the same times as in %s, which %s takes on",
                      field->name, base->owner->name, field->owner->name);
    }
}

static field_work *declare_field(analysis *an, listed_row listed, const model_kind *owner) {
    const ast_field *ast = listed.row->field;
    const model_field *base = field_among(uses_of(an, ast->name.id), owner);
    if (base && (base->owner == owner || !base->where.file)) {
        report_twice(an, ast->name, base->where);
        return NULL;
    }
    field_work *work = new_field(an, ast->name, role_of(an, ast, owner), owner);
    if (!work) {
        return NULL;
    }
    model_field *field = &work->field;
    field->label = base && !ast->label.text ? base->label : label_for(an, ast->name, ast->label);
    field->ref = ast->ref.text ? ast->ref.text : listed.row->ref.text;
    field->amended = listed.amended;
    field->asked = ast->asked || (base && base->asked);
    field->reset = ast->reset == AST_RESET_EACH_TURN     ? RESET_EACH_TURN
                   : ast->reset == AST_RESET_EACH_BATTLE ? RESET_EACH_BATTLE
                   : base && ast->type                   ? base->reset
                                                         : RESET_NEVER;
    field->type = ast->type ? written_type(an, ast->type) : plain_type(TYPE_UNKNOWN);
    check_marks(an, field, ast);
    if (field->role == FIELD_DERIVED) {
        declare_formula(an, field, ast);
    } else if (ast->value) {
        field->initial = written_default(an, ast, field->type, owner);
    } else {
        field->initial = (model_default){.exists = true, .value = nearest_to_zero(an, field->type)};
    }
    if (base) {
        check_redeclared(an, field, base);
        field->first = base->first;
    }
    return work;
}

/* Lists a field among a kind's, in the place of any other version of it. */
static void list_field(analysis *an, model_kind *kind, model_field *field) {
    field_work *first = (field_work *)field->first;
    if (first->visit == kind->index + 1) {
        kind->fields.items[first->place] = field;
    } else if (ARENA_PUSH(an->memory, &kind->fields, field)) {
        first->visit = kind->index + 1;
        first->place = kind->fields.count - 1;
    }
    kind->parent = field->role == FIELD_PARENT ? field : kind->parent;
    kind->subordinates = field->role == FIELD_SUBORDINATES ? field : kind->subordinates;
}

static void take_on_fields(analysis *an, model_kind *kind, const model_kind *base) {
    for (size_t i = 0; i < base->fields.count; i++) {
        const model_field *field = base->fields.items[i];
        model_field *winner = field_among(uses_of(an, ((const field_work *)field)->id), kind);
        if (winner && winner->first != field->first) {
            problem_error(an->found, kind->where, "%s takes on two fields called \"%s\", from %s and from %s",
                          kind->name, field->name, field->owner->name, winner->owner->name);
            problem_advice(an->found, "rename one, or move it into a kind that both take on.");
        } else if (winner) {
            list_field(an, kind, winner);
        }
    }
}

static void link_bases(analysis *an, kind_work *work, int depth) {
    model_kind *kind = &work->kind;
    work->state = KIND_BUILDING;
    for (size_t i = 0; i < work->declaration->with.count; i++) {
        ast_name name = work->declaration->with.items[i];
        kind_work *base = (kind_work *)kind_named(an, name);
        if (base && base->state == KIND_BUILDING) {
            problem_error(an->found, name.where, "%s would take on itself, by way of \"with %s\"", kind->name,
                          name.text);
        } else if (base && base->state == KIND_WAITING && depth >= MOST_NESTING) {
            problem_error(an->found, name.where, "kinds take on one another more than %d deep", MOST_NESTING);
        } else if (base) {
            if (base->state == KIND_WAITING) {
                link_bases(an, base, depth + 1);
            }
            PUSH(an, &kind->with, &base->kind);
            for (size_t other = 0; other < an->rules->kinds.count; other++) {
                kind->takes_on[other] |= base->kind.takes_on[other];
            }
        }
    }
    work->state = KIND_BUILT;
}

/* No chain of bases is longer than MOST_KINDS. */
static void build_fields(analysis *an, model_kind *kind) {
    if (kind->fields.count || an->memory->failed) {
        return;
    }
    for (size_t i = 0; i < kind->with.count; i++) {
        build_fields(an, kind->with.items[i]);
    }
    list_field(an, kind, (model_field *)an->rules->name_field);
    for (size_t i = 0; i < kind->with.count; i++) {
        take_on_fields(an, kind, kind->with.items[i]);
    }
    const declared *declaration = ((kind_work *)kind)->declaration;
    listed_rows rows = amended_rows(an, declaration);
    for (size_t i = 0; i < rows.count; i++) {
        rows.items[i].amended |= declaration->replaced;
        field_work *work = declare_field(an, rows.items[i], kind);
        if (work) {
            list_field(an, kind, &work->field);
        }
    }
}

static void name_kind(analysis *an, const declared *declaration) {
    ast_name name = declaration->name;
    if (an->rules->kinds.count == MOST_KINDS) {
        problem_error(an->found, name.where, "a ruleset can have at most %d kinds of unit", MOST_KINDS);
        return;
    }
    kind_work *work = ARENA_NEW(an->memory, kind_work);
    if (work) {
        work->kind = (model_kind){name.text, label_for(an, name, declaration->ast->label), declaration->ast->ref.text,
                                  name.where, .index = an->rules->kinds.count};
        work->declaration = declaration;
        PUSH(an, &an->rules->kinds, &work->kind);
        uses_of(an, name.id)->kind = &work->kind;
    }
}

void declare_kinds(analysis *an) {
    model *rules = an->rules;
    rules->turn = builtin_field(an, "turn", "Turn", FIELD_TURN);
    rules->battle = builtin_field(an, "battle", "Battle", FIELD_BATTLE);
    rules->name_field = builtin_field(an, "name", "Name", FIELD_NAME);
    for (size_t i = 0; i < an->declarations.count; i++) {
        if (an->declarations.items[i]->ast->kind == DECLARE_UNIT) {
            name_kind(an, an->declarations.items[i]);
        }
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        bool *takes_on = rules->kinds.items[i]->takes_on = arena_array(an->memory, rules->kinds.count, sizeof(bool));
        if (!takes_on) {
            return;
        }
        takes_on[i] = true;
    }
    for (size_t i = 0; i < rules->kinds.count && !an->memory->failed; i++) {
        kind_work *work = (kind_work *)rules->kinds.items[i];
        if (work->state == KIND_WAITING) {
            link_bases(an, work, 0);
        }
    }
    listed_rows rows = amended_rows(an, &an->game);
    for (size_t i = 0; i < rows.count && !an->memory->failed; i++) {
        field_work *work = declare_field(an, rows.items[i], NULL);
        if (work) {
            PUSH(an, &rules->game_fields, &work->field);
        }
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        build_fields(an, rules->kinds.items[i]);
    }
}
