#include "interp/api/question.h"

#include "interp/api/game.h"
#include "lang/base/suggest.h"

#include <string.h>

enum { MOST_KINDS_TRIED = 32, MOST_CHECKS_NAMED = 12, LONGEST_KIND = 200 };

const model_family *find_named_rule(const model *rules, const char *typed, const model_kind **kind) {
    const model_family *family = model_find_family(rules, typed);
    size_t length = strcspn(typed, ".");
    char kind_name[LONGEST_KIND] = "";
    *kind = NULL;
    if (family || !typed[length] || length >= sizeof kind_name) {
        return family;
    }
    memcpy(kind_name, typed, length);
    *kind = model_find_kind(rules, kind_name);
    family = *kind ? model_find_family(rules, typed + length + 1) : NULL;
    return family && family_version(family, *kind) ? family : NULL;
}

static bool takes_every_input(const model *rules, const model_rule *rule, const model_kind *kind,
                              const muster_question *question, arena *memory) {
    input_list offered = {0};
    size_t count;
    const char **words = join_ranges(memory, question->inputs, question->input_count, &count);
    return words && inputs_for_words(memory, rules, rule, kind, words, count, &offered) &&
           words_name_inputs(&offered, words, count);
}

/* Of several versions, the first that has all the inputs that were typed. */
static void choose_version(const model *rules, const model_family *family, const muster_question *question,
                           sweep *cases) {
    if (cases->kind) {
        cases->rule = family_version(family, cases->kind);
        return;
    }
    cases->rule = family->general ? family->general : family->members.items[0];
    cases->kind = cases->rule->owner;
    if (!question->input_count || takes_every_input(rules, cases->rule, cases->kind, question, &cases->memory)) {
        return;
    }
    for (size_t i = 0; family->versions && i < rules->kinds.count && i < MOST_KINDS_TRIED; i++) {
        const model_rule *version = family->versions[i];
        if (version && takes_every_input(rules, version, rules->kinds.items[i], question, &cases->memory)) {
            cases->rule = version;
            cases->kind = rules->kinds.items[i];
            return;
        }
    }
}

static bool looks_like_a_name(const char *typed) {
    return !strpbrk(typed, "+*/()<>=!%\"{},") && (*typed < '0' || *typed > '9') && *typed != '-' &&
           !((*typed == 'd' || *typed == 'D') && typed[1] >= '0' && typed[1] <= '9');
}

static const char *nearest_check(const muster_ruleset *compiled, const char *typed) {
    return muster_nearest(typed, compiled->check_names.items, compiled->check_names.count);
}

static bool meant_a_check(const muster_ruleset *compiled, const char *typed) {
    return compiled->rules->files.count && looks_like_a_name(typed) &&
           (!strchr(typed, ' ') || nearest_check(compiled, typed));
}

static void say_no_such_check(const muster_ruleset *compiled, const char *typed, problems *found) {
    const char *meant = nearest_check(compiled, typed);
    buffer names = {0};
    for (size_t i = 0; i < compiled->check_names.count && i < MOST_CHECKS_NAMED; i++) {
        buffer_format(&names, "%s%s", i ? ", " : "", compiled->check_names.items[i]);
    }
    problems_free(found);
    problem_error(found, (span){0}, "there is no check called \"%s\" in %s", typed,
                  compiled->rules->files.items[0]->source.name);
    if (meant) {
        problem_advice(found, "%s", meant);
    } else if (names.length) {
        problem_advice(found, "one of %s%s", buffer_text(&names),
                       compiled->check_names.count > MOST_CHECKS_NAMED ? ", or another that \"muster show\" lists"
                                                                       : "");
    } else {
        problem_detail(found, "It has no chart or check at all. An import that fails leaves its file empty.");
    }
    found->memory.failed |= names.failed;
    buffer_free(&names);
}

/* An expression may use a unit's fields and rules by their bare names, so each kind is tried in turn. The mistakes
 * that are shown are those of the attempt that read furthest. */
static status compile_expression(const model *rules, analysis_request *request, open_question *out) {
    status ended = api_compile(request, WITHOUT_EXAMPLES, &out->found, &out->extended);
    for (size_t i = 0; ended == STATUS_FAULT && i < rules->kinds.count && i < MOST_KINDS_TRIED; i++) {
        problems attempt = {0};
        api_ruleset_release(&out->extended);
        request->expression_kind = rules->kinds.items[i]->name;
        ended = api_compile(request, WITHOUT_EXAMPLES, &attempt, &out->extended);
        if (ended != STATUS_FAULT || (attempt.found.count && out->found.found.count &&
                                      (attempt.found.items[0].column > out->found.found.items[0].column ||
                                       attempt.errors < out->found.errors))) {
            problems_free(&out->found);
            problems_move(&out->found, &attempt);
        }
        problems_free(&attempt);
    }
    return ended;
}

/* "stands=3" is a true expression, but whoever typed it has left out the check. */
static bool is_really_an_input(const model_rule *expression, const char *typed) {
    return !expression->throws && expression->reads.count && !expression->calls.count && strchr(typed, '=') &&
           !strpbrk(typed, " <>!(");
}

static status open_expression(const muster_ruleset *compiled, const muster_question *question, open_question *out) {
    analysis_request request = {
        .earlier = compiled->rules, .expression = question->check, .given = question->given, .warnings = true};
    status ended = compile_expression(compiled->rules, &request, out);
    if (ended == STATUS_DONE && is_really_an_input(out->extended.rules->expression, question->check)) {
        problem_error(&out->found, (span){0}, "the name of a check is missing before \"%s\"", question->check);
        problem_advice(&out->found, "\"muster show\", which lists the checks");
        return STATUS_FAULT;
    }
    if (ended == STATUS_DONE) {
        out->cases.rule = out->extended.rules->expression;
        out->cases.kind = out->cases.rule->owner;
        out->cases.name = out->cases.label = question->check;
    } else if (ended == STATUS_FAULT && meant_a_check(compiled, question->check)) {
        say_no_such_check(compiled, question->check, &out->found);
    }
    return ended;
}

static status add_condition(const muster_ruleset *compiled, const char *given, open_question *out) {
    sweep *cases = &out->cases;
    analysis_request request = {
        .earlier = compiled->rules, .given = given, .given_check = cases->rule, .warnings = true};
    status ended = api_compile(&request, WITHOUT_EXAMPLES, &out->found, &out->extended);
    if (ended == STATUS_DONE) {
        cases->rule = out->extended.rules->rules.items[cases->rule->index];
        cases->kind = cases->kind ? out->extended.rules->kinds.items[cases->kind->index] : NULL;
    }
    return ended;
}

status refuse_unless_askable(const model_rule *rule, const char *typed, problems *found) {
    if (rule->tag == RULE_EVENT) {
        problem_error(found, (span){0}, "\"%s\" is an event, which changes the game and gives no answer", typed);
        problem_advice(found, "report it in \"muster play\", or write a scenario that does it and returns a value");
    } else if (rule->result.tag == TYPE_UNIT || rule->result.tag == TYPE_NOTHING || rule->result.tag == TYPE_PILE) {
        problem_error(found, (span){0}, "\"%s\" does not give a number, a flag, a text or a scale's value", typed);
    } else {
        return STATUS_DONE;
    }
    return STATUS_FAULT;
}

/* "fatigue.needs" */
static const model_rule *find_table_answer(const model *rules, const char *typed) {
    for (size_t i = 0; strchr(typed, '.') && i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        if (rule->table && rule->table->answers.count && same_name(typed, rule->name)) {
            return rule;
        }
    }
    return NULL;
}

static status find_subject(const muster_ruleset *compiled, const muster_question *question, open_question *out) {
    sweep *cases = &out->cases;
    const model_family *family = find_named_rule(compiled->rules, question->check, &cases->kind);
    if (family) {
        choose_version(compiled->rules, family, question, cases);
    } else if ((cases->rule = find_table_answer(compiled->rules, question->check))) {
        cases->kind = cases->rule->owner;
    } else {
        status ended = open_expression(compiled, question, out);
        return ended == STATUS_DONE ? refuse_unless_askable(cases->rule, question->check, &out->found) : ended;
    }
    status ended = refuse_unless_askable(cases->rule, question->check, &out->found);
    return ended == STATUS_DONE && question->given ? add_condition(compiled, question->given, out) : ended;
}

status question_find(const muster_ruleset *compiled, const muster_question *question, open_question *out) {
    *out = (open_question){0};
    if (!question->check || !question->check[strspn(question->check, " ")]) {
        problem_error(&out->found, (span){0}, "the question names no check, and has no expression such as 2d6");
        return STATUS_FAULT;
    }
    status ended = find_subject(compiled, question, out);
    out->cases.given = ended == STATUS_DONE && question->given ? out->extended.rules->given : NULL;
    out->cases.given_text = question->given;
    if (ended == STATUS_DONE && question->start) {
        ended = api_start_open(question->start, &out->found, &out->start);
        out->cases.start = api_start_position;
        out->cases.start_user = out->start;
    }
    return ended;
}

status question_open(const muster_ruleset *compiled, const muster_question *question, open_question *out) {
    status ended = question_find(compiled, question, out);
    const program *code = out->extended.code ? out->extended.code : compiled->code;
    return ended == STATUS_DONE ? sweep_open(&out->cases, code, question->inputs, question->input_count, &out->found)
                                : ended;
}

void question_release(open_question *asked, problems *found) {
    sweep_close(&asked->cases);
    api_start_close(asked->start);
    api_ruleset_release(&asked->extended);
    problems_move(found, &asked->found);
}

void question_close(open_question *asked, muster_problems *found) {
    question_release(asked, &found->list);
}
