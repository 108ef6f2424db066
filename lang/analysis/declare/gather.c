/* Collecting the declarations of every file, and pointing each `replace` and `amend` at what it changes. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

typedef enum { SPACE_TYPE, SPACE_RULE, SPACE_TRIGGERS, SPACE_BEFORE, SPACE_AFTER, SPACE_RESULT } name_space;

enum { NO_NAME = -1, ANY_OWNER = -2 };

typedef struct {
    int32_t space, name, owner, of_check;
} declaration_key;

typedef LIST(declared *) declared_list;

typedef struct {
    analysis *an;
    interner keys;
    LIST(declared_list) by_key;
} gathering;

static int32_t id_of(ast_name name) {
    return name.text ? name.id : NO_NAME;
}

static name_space space_of(declaration_kind kind) {
    switch (kind) {
    case DECLARE_SCALE:
    case DECLARE_DIE:
    case DECLARE_UNIT:
        return SPACE_TYPE;
    case DECLARE_TRIGGERS:
        return SPACE_TRIGGERS;
    case DECLARE_BEFORE:
        return SPACE_BEFORE;
    case DECLARE_AFTER:
        return SPACE_AFTER;
    case DECLARE_RESULT:
        return SPACE_RESULT;
    default:
        return SPACE_RULE;
    }
}

static declared_list find(const gathering *all, name_space space, int32_t name, int32_t owner, int32_t of_check) {
    declaration_key key = {(int32_t)space, name, owner, of_check};
    int32_t number = intern_find(&all->keys, &key, sizeof key);
    return number >= 0 && (size_t)number < all->by_key.count ? all->by_key.items[number] : (declared_list){0};
}

static declared_list find_like(const gathering *all, const ast_declaration *ast, ast_name name) {
    return find(all, space_of(ast->kind), name.id, id_of(ast->owner), id_of(ast->of_check));
}

static void file_under(gathering *all, declaration_key key, declared *declaration) {
    bool added;
    int32_t number = intern(&all->keys, &key, sizeof key, &added);
    if (added) {
        PUSH(all->an, &all->by_key, (declared_list){0});
    }
    if (number < 0 || !all->by_key.items || all->an->memory->failed) {
        all->an->memory->failed = true;
        return;
    }
    PUSH(all->an, &all->by_key.items[number], declaration);
}

static void add_rows(analysis *an, ast_rows *to, const ast_rows *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        PUSH(an, to, rows->items[i]);
    }
}

static declared *record(gathering *all, const ast_declaration *ast, ast_name name) {
    declared *fresh = ARENA_NEW(all->an->memory, declared);
    if (fresh) {
        *fresh = (declared){.ast = ast, .name = name, .rows = ast->rows, .with = ast->with};
        PUSH(all->an, &all->an->declarations, fresh);
    }
    if (fresh && ast->kind != DECLARE_EXAMPLE) {
        int32_t space = (int32_t)space_of(ast->kind);
        file_under(all, (declaration_key){space, name.id, id_of(ast->owner), id_of(ast->of_check)}, fresh);
        file_under(all, (declaration_key){space, name.id, ANY_OWNER, NO_NAME}, fresh);
    }
    return fresh;
}

static void declare(gathering *all, const ast_declaration *ast, ast_name name) {
    declared_list earlier = find_like(all, ast, name);
    if (!earlier.count || ast->kind == DECLARE_BEFORE || ast->kind == DECLARE_AFTER) {
        record(all, ast, name);
    } else if (ast->kind == DECLARE_TRIGGERS) {
        add_rows(all->an, &earlier.items[0]->rows, &ast->rows);
    } else {
        span first = earlier.items[0]->name.where;
        size_t clashes = all->an->clashes.count;
        report_twice(all->an, name, first);
        if (ast->kind == DECLARE_RESULT) {
            all->an->clashes.count = clashes; /* Both mean the same value, so renaming would not part them. */
        }
        bool has_rows = ast->rows.count && ast->kind != DECLARE_DIE && first.file != name.where.file;
        problem_advice(all->an->found, "begin this with \"replace\" to swap the other out, or choose another name.%s",
                       has_rows ? message_text(all->an, " To change a part of it: amend %s { ... }", name.text) : "");
    }
}

static bool has_field_row(const declared *holder, ast_name name) {
    for (size_t i = 0; i < holder->rows.count; i++) {
        if (holder->rows.items[i]->kind == ROW_FIELD && holder->rows.items[i]->field->name.id == name.id) {
            return true;
        }
    }
    return false;
}

static void report_nothing_to_change(const gathering *all, const ast_declaration *ast, ast_name name,
                                     const char *verb) {
    analysis *an = all->an;
    suggestion guess = {.typed = name.text};
    const declared *namesake = NULL;
    const declared *labelled = NULL;
    const char *holder = has_field_row(&an->game, name) ? "game" : NULL;
    for (size_t i = 0; i < an->declarations.count && an->found->errors < MOST_PROBLEMS; i++) {
        const declared *other = an->declarations.items[i];
        holder = other->ast->kind == DECLARE_UNIT && has_field_row(other, name) ? other->name.text : holder;
        if (other->name.text && other->name.id == name.id && id_of(other->ast->owner) != id_of(ast->owner)) {
            namesake = other;
        }
        if (other->name.text && other->ast->label.text && space_of(other->ast->kind) != SPACE_RESULT &&
            is_typed_as(an, name.text, other->ast->label.text)) {
            labelled = other;
        }
    }
    problem_error(an->found, name.where, "there is no \"%s\"%s%s to %s", name.text, ast->owner.text ? " for " : "",
                  ast->owner.text ? ast->owner.text : "", verb);
    for (size_t i = 0; i < an->declarations.count && worth_guessing(an); i++) {
        ast_name other = an->declarations.items[i]->name;
        if (other.text && other.id != name.id) {
            suggest_offer(&guess, other.text);
        }
    }
    problem_advice(an->found,
                   an->files.count > 1
                       ? "see the names with \"muster show\", or declare it without \"%s\"."
                       : "put a \"use\" line above for the ruleset that has it, or declare it without \"%s\".",
                   verb);
    advise_guess(an, &guess);
    if (labelled && labelled->name.id != name.id) {
        problem_detail(an->found, "\"%s\" is the label that players see. Its name is %s.", labelled->ast->label.text,
                       labelled->name.text);
        advise_line(an->found, name.where, "%s", labelled->name.text);
    } else if (holder) {
        problem_advice(an->found, "it is a field, so write it again inside: amend %s { ... }", holder);
    } else if (namesake && namesake->ast->owner.text) {
        problem_advice(an->found, "write \"%s for %s\".", name.text, namesake->ast->owner.text);
    } else if (namesake) {
        problem_advice(an->found, "leave out \"for %s\".", ast->owner.text);
    }
}

/* Reports a change from a file that knows nothing of the last file to change the same thing. */
static void check_rivals(analysis *an, const declared *target, ast_name name, bool with_amendments) {
    span last = target->replaced ? target->name.where : (span){0};
    if (with_amendments && target->changes.count) {
        last = target->changes.items[target->changes.count - 1]->where;
    }
    if (last.file && !file_builds_on(an, name.where.file, last.file)) {
        report_rival_amendments(an, name.where, last, message_text(an, "\"%s\"", name.text));
    }
}

static void replace(gathering *all, const ast_declaration *ast, ast_name name) {
    declared_list earlier = find_like(all, ast, name);
    if (!earlier.count) {
        report_nothing_to_change(all, ast, name, "replace");
        return;
    }
    declared *target = earlier.items[0];
    if (target->replaced && target->name.where.file == name.where.file && wants_warning(all->an, name.where)) {
        problem_warning(all->an->found, target->name.where, "this is never used: \"%s\" is replaced again %s",
                        name.text, place_words(all->an, name.where, target->name.where));
        problem_advice(all->an->found, "remove one of the two.");
    }
    check_rivals(all->an, target, name, true);
    if (wants_warning(all->an, name.where) && !target->changes.count && earlier.count == 1 && !target->replaced &&
        ast->kind != DECLARE_TRIGGERS &&
        same_wording((span){name.where.file, name.where.start, ast->where.end},
                     (span){target->name.where.file, target->name.where.start, target->ast->where.end})) {
        problem_warning(all->an->found, name.where, "this replacement of \"%s\" changes nothing", name.text);
    }
    if (ast->kind == DECLARE_TRIGGERS && !ast->rows.count) {
        PUSH(all->an, &all->an->rules->removals, (model_removal){NULL, name.text, ast->owner.text, name.where});
    }
    *target = (declared){.ast = ast, .name = name, .replaced = true, .rows = ast->rows, .with = ast->with};
    for (size_t i = 1; i < earlier.count; i++) {
        /* Blocks that this file adds beside its replacement stay. */
        earlier.items[i]->dropped |= earlier.items[i]->name.where.file != name.where.file;
    }
}

/* Without `for`, an amendment is for the one that has none, or else the only one. */
static declared *amendable(gathering *all, name_space space, const ast_declaration *ast, bool *reported) {
    declared_list found = find(all, space, ast->name.id, id_of(ast->owner), NO_NAME);
    if (!found.count && !ast->owner.text) {
        found = find(all, space, ast->name.id, ANY_OWNER, NO_NAME);
    }
    if (found.count > 1 && reported) {
        problem_error(all->an->found, ast->name.where, "several kinds of unit have \"%s\", so say which to amend",
                      ast->name.text);
        problem_advice(all->an->found, "amend %s for %s", ast->name.text, found.items[0]->ast->owner.text);
        *reported = true;
    }
    return found.count == 1 ? found.items[0] : NULL;
}

static bool is_trigger_row(const ast_row *row) {
    return row->kind == ROW_WHEN || row->kind == ROW_ON_EVENT || row->kind == ROW_ON_SUBORDINATE;
}

static bool takes_row(declaration_kind kind, const ast_row *row) {
    bool removes = row->kind == ROW_REMOVE;
    switch (kind) {
    case DECLARE_TABLE:
    case DECLARE_CHART:
        return row->kind == ROW_CELLS;
    case DECLARE_MODIFIERS:
        return row->kind == ROW_MODIFIER || row->kind == ROW_FIRST_OF || removes;
    case DECLARE_TRIGGERS:
        return is_trigger_row(row) || (removes && row->label.text);
    case DECLARE_SCALE:
        return row->kind == ROW_ADD || row->kind == ROW_VALUE || removes;
    case DECLARE_UNIT:
    case DECLARE_GAME:
        return row->kind == ROW_FIELD || row->kind == ROW_REQUIRE || removes;
    default:
        return false;
    }
}

static void report_misfit(analysis *an, const ast_row *row, const declared *target) {
    static const char *const samples[] = {
        [DECLARE_SCALE] = "add elite after veteran",
        [DECLARE_UNIT] = "officer_near: flag",
        [DECLARE_TABLE] = "5-7 | pinned",
        [DECLARE_CHART] = "5-7 | pinned",
        [DECLARE_MODIFIERS] = "+1 \"In cover\" if in_cover",
        [DECLARE_TRIGGERS] = "\"Charged\" on charged",
        [DECLARE_AMEND] = NULL,
    };
    const char *sample = samples[target->ast->kind];
    if (sample) {
        problem_error(an->found, row->where, "\"%s\" does not have rows like this one", target->name.text);
        problem_advice(an->found, "write a row such as: %s", sample);
    } else {
        problem_error(an->found, row->where, "\"%s\" has no rows that can be amended", target->name.text);
        problem_advice(an->found, "write all of it again, with \"replace\" in front.");
    }
}

/* A check that had no triggers gets an empty list, to be amended. */
static declared *start_triggers(gathering *all, const ast_declaration *amendment, const declared *check) {
    ast_declaration *empty = ARENA_NEW(all->an->memory, ast_declaration);
    if (!empty) {
        return NULL;
    }
    *empty = (ast_declaration){.kind = DECLARE_TRIGGERS, .where = amendment->where, .name = amendment->name};
    empty->owner = amendment->owner.text ? amendment->owner : check->ast->owner;
    return record(all, empty, empty->name);
}

/* A scale, a rule and its triggers may all have one name, so the row says which is meant. */
static bool amend_row(gathering *all, const ast_declaration *ast, ast_row *row) {
    static const name_space spaces[] = {SPACE_RULE, SPACE_TRIGGERS, SPACE_TYPE};
    declared *other = NULL;
    bool reported = false;
    for (size_t i = 0; i < COUNT_OF(spaces) && !reported; i++) {
        bool in_question = spaces[i] == SPACE_RULE ? !is_trigger_row(row) && row->kind != ROW_REMOVE : true;
        declared *target = amendable(all, spaces[i], ast, in_question ? &reported : NULL);
        if (!target && !reported && spaces[i] == SPACE_TRIGGERS && is_trigger_row(row) && (other || ast->owner.text)) {
            target = start_triggers(all, ast, other);
        }
        if (target && takes_row(target->ast->kind, row)) {
            check_rivals(all->an, target, ast->name, false);
            PUSH(all->an, &target->changes, row);
            return true;
        }
        other = other ? other : target;
    }
    if (reported) {
        return false;
    }
    if (name_is(all->an, ast->name, "game") && takes_row(DECLARE_GAME, row)) {
        PUSH(all->an, &all->an->game.changes, row);
        return true;
    }
    if (other) {
        report_misfit(all->an, row, other);
    } else {
        report_nothing_to_change(all, ast, ast->name, "amend");
    }
    return false;
}

static void amend(gathering *all, const ast_declaration *ast) {
    analysis *an = all->an;
    if (ast->with.count) {
        declared *target = amendable(all, SPACE_TYPE, ast, NULL);
        if (!target || target->ast->kind != DECLARE_UNIT) {
            problem_error(an->found, ast->name.where, "there is no kind of unit called \"%s\" to amend",
                          ast->name.text);
            return;
        }
        for (size_t i = 0; i < ast->with.count; i++) {
            PUSH(an, &target->with, ast->with.items[i]);
        }
    } else if (!ast->rows.count && wants_warning(an, ast->where)) {
        problem_warning(an->found, ast->name.where, "this amendment has no rows, so it changes nothing");
    }
    for (size_t i = 0; i < ast->rows.count && amend_row(all, ast, ast->rows.items[i]); i++) {
    }
}

static void gather_game(analysis *an, const ast_declaration *ast) {
    add_rows(an, ast->replaces ? &an->game.changes : &an->game.rows, &ast->rows);
    for (size_t i = 0; ast->kind == DECLARE_OPTION && i < ast->rows.count; i++) {
        if (ast->rows.items[i]->kind == ROW_FIELD) {
            work_of_name(meanings_of(an, ast->rows.items[i]->field->name.id))->is_option = true;
        }
    }
}

static void gather(gathering *all, const ast_declaration *ast) {
    void (*add)(gathering *, const ast_declaration *, ast_name) = ast->replaces ? replace : declare;
    switch (ast->kind) {
    case DECLARE_RULESET:
    case DECLARE_SOURCE:
    case DECLARE_USE:
        break;
    case DECLARE_AMEND:
        amend(all, ast);
        break;
    case DECLARE_GAME:
    case DECLARE_OPTION:
        gather_game(all->an, ast);
        break;
    case DECLARE_EXAMPLE:
        if (ast->where.file->order == 0) {
            record(all, ast, (ast_name){0});
        }
        break;
    case DECLARE_RESULT:
        for (size_t i = 0; i < ast->values.count; i++) {
            add(all, ast, ast->values.items[i]);
        }
        break;
    default:
        add(all, ast, ast->name);
    }
}

typedef enum { STAGE_DECLARE, STAGE_REPLACE, STAGE_AMEND } stage;

static void gather_stage(gathering *all, const ast_file *file, stage wanted) {
    for (size_t i = 0; i < file->declarations.count && !all->an->memory->failed; i++) {
        const ast_declaration *ast = file->declarations.items[i];
        if (wanted == (ast->kind == DECLARE_AMEND ? STAGE_AMEND : ast->replaces ? STAGE_REPLACE : STAGE_DECLARE)) {
            gather(all, ast);
        }
    }
}

void gather_declarations(analysis *an) {
    gathering all = {.an = an};
    for (size_t i = 0; i < an->files.count; i++) {
        gather_stage(&all, an->files.items[i]->ast, STAGE_DECLARE);
        gather_stage(&all, an->files.items[i]->ast, STAGE_REPLACE);
        gather_stage(&all, an->files.items[i]->ast, STAGE_AMEND);
    }
    intern_free(&all.keys);
}
