/* The fields of each kind of unit and of the game, and what they require. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"

enum { MOST_FIELDS_BY_SCALE = 200 };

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
    name_meanings *meanings = meanings_of(an, name.id);
    PUSH(an, &meanings->fields, &work->field);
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
    return !ast->type                                                         ? FIELD_DERIVED
           : !owner && work_of_name(meanings_of(an, ast->name.id))->is_option ? FIELD_OPTION
                                                                              : FIELD_STORED;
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
    if (in_army &&
        (!ast->type || (tag != TYPE_UNIT && tag != TYPE_UNKNOWN) || ast->value || field->reset || ast->index)) {
        problem_error(an->found, ast->where,
                      "\"%s\" gives a unit its place in an army, so it takes only a kind of unit", ast->name.text);
        problem_advice(an->found, "write %s: %s, or choose another name.", ast->name.text, field->owner->name);
        field->type = plain_type(TYPE_UNKNOWN);
    } else if (tag == TYPE_ROLL) {
        problem_error(an->found, ast->type->where, "a field cannot hold a roll");
        problem_advice(an->found, "make \"%s\" a number, to hold the total%s.", ast->name.text,
                       meanings_of(an, ast->type->name.id)->die
                           ? message_text(an, "; or for cards, write \"pile of %s\"", ast->type->name.text)
                           : "");
        field->type = plain_type(TYPE_UNKNOWN);
    } else if (field->asked && (field->role != FIELD_STORED || (!type_is_simple(field->type) && tag != TYPE_UNKNOWN))) {
        problem_error(an->found, ast->where, "\"%s\" is %s, so it cannot be \"asked\"", ast->name.text,
                      field->role == FIELD_OPTION    ? "an option"
                      : field->role == FIELD_DERIVED ? "worked out"
                                                     : type_words(an, field->type));
        problem_detail(an->found,
                       "The players can be asked for a stored flag, number, fraction, text or value of a scale.");
    } else if (field->reset && field->role != FIELD_STORED) {
        problem_error(an->found, ast->where, "\"%s\" is %s, so it has no default to go back to each turn or battle",
                      ast->name.text, field->role == FIELD_OPTION ? "an option, fixed for the game" : "worked out");
    }
}

static void declare_formula(analysis *an, model_field *field, const ast_field *ast, ast_name name) {
    rule_work *work = new_named_rule(an, RULE_DERIVED, field->owner, name);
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
    size_t errors = an->found->errors;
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
    if (an->found->errors > errors) {
        note_clash(an, field->where, base->where, true);
    }
}

static model_field *declare_field(analysis *an, listed_row listed, ast_name name, const model_kind *owner) {
    const ast_field *ast = listed.row->field;
    const model_field *base = field_among(meanings_of(an, name.id), owner);
    field_work *work = new_field(an, name, role_of(an, ast, owner), owner);
    if (!work) {
        return NULL;
    }
    model_field *field = &work->field;
    field->label = base && !ast->label.text ? base->label : label_for(an, ast->name, ast->label);
    field->ref = ast->ref.text ? ast->ref.text : listed.row->ref.text;
    field->amended = listed.amended;
    field->asked = ast->asked || (base && base->asked);
    field->shown = ast->shown || (base && base->shown);
    field->reset = ast->reset == AST_RESET_EACH_TURN     ? RESET_EACH_TURN
                   : ast->reset == AST_RESET_EACH_BATTLE ? RESET_EACH_BATTLE
                   : base && ast->type                   ? base->reset
                                                         : RESET_NEVER;
    field->type = ast->type ? written_type(an, ast) : plain_type(TYPE_UNKNOWN);
    check_marks(an, field, ast);
    if (field->role == FIELD_DERIVED) {
        declare_formula(an, field, ast, name);
    } else if (ast->value || ast->is_pile) {
        field->initial = written_default(an, ast, field->type, owner);
    } else {
        field->initial = (model_default){.exists = true, .value = nearest_to_zero(an, field->type)};
    }
    if (base) {
        check_redeclared(an, field, base);
        field->first = base->first;
    }
    return field;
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

static void add_field(analysis *an, model_kind *owner, model_field *field) {
    if (field && owner) {
        list_field(an, owner, field);
    } else if (field) {
        PUSH(an, &an->rules->game_fields, field);
    }
}

static const model_scale *index_scale(analysis *an, const ast_field *ast, const model_field *base) {
    model_type type = written_type(an, ast->index);
    if (type.tag != TYPE_SCALE && type.tag != TYPE_UNKNOWN) {
        problem_error(an->found, ast->index->type->where,
                      "there can be a field for each value of a scale, but %s is not a scale",
                      excerpt(an, ast->index->type->where));
        problem_advice(an->found,
                       ast->type ? "name the values, as in: scale Spot { head, body, legs }"
                                 : "make \"%s\" a \"check\", which can have any parameters.",
                       ast->name.text);
    } else if (type.scale && type.scale->values.count > MOST_FIELDS_BY_SCALE) {
        problem_error(an->found, ast->index->type->where,
                      "there can be a field for each of at most %d values, but %s has %zu", MOST_FIELDS_BY_SCALE,
                      type.scale->name, type.scale->values.count);
    } else if (type.scale && base && base->group->scale != type.scale) {
        problem_error(an->found, ast->index->type->where,
                      "the kind that this takes on has one \"%s\" for each value of %s, so this must too",
                      base->group->name, base->group->scale->name);
        note_clash(an, ast->name.where, base->where, true);
    } else {
        return type.scale;
    }
    return NULL;
}

/* Each is declared as a plain field would be, and its formula or default is checked with its own value of the scale. */
static void declare_field_by_scale(analysis *an, listed_row listed, model_kind *owner, const model_field *base) {
    const ast_field *ast = listed.row->field;
    const model_scale *scale = index_scale(an, ast, base);
    model_field_group *group = scale ? ARENA_NEW(an->memory, model_field_group) : NULL;
    if (!group) {
        work_of_name(meanings_of(an, ast->name.id))->is_broken = true;
        return;
    }
    *group = (model_field_group){ast->name.text,
                                 base && !ast->label.text ? base->group->label : label_for(an, ast->name, ast->label),
                                 ast->index->name.text, ast->index->name.where, .scale = scale};
    for (size_t i = 0; i < scale->values.count; i++) {
        const model_scale_value *value = &scale->values.items[i];
        model_field *field =
            declare_field(an, listed, dotted_name(an, group->name, value->name, ast->name.where), owner);
        if (!field || !ARENA_PUSH(an->memory, &group->fields, field)) {
            return;
        }
        field->label = message_text(an, "%s: %s", group->label, value->label);
        field->group = group;
        field->position = (word)i;
        model_rule *rule = field->rule ? field->rule : field->initial.rule;
        if (rule) {
            rule->label = field->label;
            work_of(rule)->index_name = ast->index->name.id;
            work_of(rule)->index = (scale_member){scale, (word)i};
        }
        if (field->rule) {
            share_result(field->rule, group->fields.items[0]->rule);
        }
        if (!i) {
            name_meanings *meanings = meanings_of(an, ast->name.id);
            PUSH(an, &meanings->groups, field);
        }
        add_field(an, owner, field);
    }
}

static void declare_requirement(analysis *an, listed_row listed, const model_kind *owner) {
    const ast_row *row = listed.row;
    rule_work *work = new_rule(an, RULE_REQUIREMENT, owner, row->label.text, row->condition->where);
    if (work) {
        work->formula = row->condition;
        work->wanted = plain_type(TYPE_FLAG);
        work->rule.ref = row->ref.text;
        work->rule.whole = row->where;
        work->rule.amended = listed.amended;
        PUSH(an, &an->rules->requirements, &work->rule);
    }
}

static void declare_row(analysis *an, listed_row listed, model_kind *owner) {
    if (listed.row->kind == ROW_REQUIRE) {
        declare_requirement(an, listed, owner);
        return;
    }
    const ast_field *ast = listed.row->field;
    const name_meanings *meanings = meanings_of(an, ast->name.id);
    const model_field_group *group = group_among(meanings, owner);
    const model_field *base = group ? group->fields.items[0] : field_among(meanings, owner);
    if (base && (base->owner == owner || !base->where.file || !group != !ast->index)) {
        report_twice(an, ast->name, base->where);
    } else if (ast->index) {
        declare_field_by_scale(an, listed, owner, base);
    } else {
        add_field(an, owner, declare_field(an, listed, ast->name, owner));
    }
}

static void declare_rows(analysis *an, const declared *declaration, model_kind *owner) {
    listed_rows rows = amended_rows(an, declaration);
    for (size_t i = 0; i < rows.count && !an->memory->failed; i++) {
        rows.items[i].amended |= declaration->replaced;
        declare_row(an, rows.items[i], owner);
    }
}

static void take_on_fields(analysis *an, model_kind *kind, const model_kind *base) {
    for (size_t i = 0; i < base->fields.count; i++) {
        const model_field *field = base->fields.items[i];
        model_field *winner = field_among(meanings_of(an, ((const field_work *)field)->id), kind);
        if (winner && winner->first != field->first) {
            problem_error(an->found, kind->where, "%s takes on two fields called \"%s\", from %s and from %s",
                          kind->name, field->name, field->owner->name, winner->owner->name);
            problem_advice(an->found, "rename one, or move it into a kind that both take on.");
            note_clash(an, field->where, winner->where, true);
        } else if (winner) {
            list_field(an, kind, winner);
        }
    }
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
    declare_rows(an, declaration_of_kind(kind), kind);
}

void declare_fields(analysis *an) {
    model *rules = an->rules;
    rules->turn = builtin_field(an, "turn", "Turn", FIELD_TURN);
    rules->battle = builtin_field(an, "battle", "Battle", FIELD_BATTLE);
    rules->name_field = builtin_field(an, "name", "Name", FIELD_NAME);
    declare_rows(an, &an->game, NULL);
    for (size_t i = 0; i < rules->kinds.count; i++) {
        build_fields(an, rules->kinds.items[i]);
    }
}
