/* The passes of analysis, in order. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/syntax/parse.h"

#include <string.h>

typedef void pass(analysis *an);

static void run(analysis *an, pass *const *passes, size_t count) {
    for (size_t i = 0; i < count && !an->memory->failed; i++) {
        passes[i](an);
    }
}

static model_rule *add_extra(analysis *an, rule_tag tag, const model_kind *owner, const char *title, const char *text) {
    ast_expr *formula = NULL;
    parse_setting setting = {&an->trees, &an->rules->names, an->found, .texts = an->memory};
    an->memory->failed |=
        parse_expression(setting, title, text, strlen(text), MOST_FILES, &formula) == STATUS_NO_MEMORY;
    rule_work *work = formula ? new_rule(an, tag, owner, span_text(formula->where, an->memory), formula->where) : NULL;
    if (!work) {
        return NULL;
    }
    work->formula = formula;
    work->wanted = plain_type(tag == RULE_GIVEN ? TYPE_FLAG : TYPE_UNKNOWN);
    return &work->rule;
}

static void add_expression(analysis *an) {
    const analysis_request *request = an->request;
    const model_kind *kind = request->expression_kind ? kind_named(an, make_name(an, request->expression_kind)) : NULL;
    if (request->expression && !has_errors(an)) {
        an->rules->expression = add_extra(an, RULE_CHECK, kind, "expression", request->expression);
    }
}

static void add_given(analysis *an) {
    const analysis_request *request = an->request;
    if (!request->given || has_errors(an)) {
        return;
    }
    const model_rule *check =
        request->given_check ? an->rules->rules.items[request->given_check->index] : an->rules->expression;
    model_rule *given = check ? add_extra(an, RULE_GIVEN, check->owner, "--given", request->given) : NULL;
    if (given) {
        given->subject = check;
        copy_parameters(an, work_of(given), check);
        add_outcome(an, work_of(given), check);
        an->rules->given = given;
    }
}

static void run_passes(analysis *an) {
    static pass *const reading[] = {gather_declarations, declare_scales_and_dice,
                                    declare_kinds,       declare_fields,
                                    declare_rules,       link_overrides,
                                    infer_rules,         declare_triggers,
                                    declare_hooks,       infer_rules,
                                    trace_effects,       refuse_misleading_rules,
                                    order_defaults,      cover_tables};
    static pass *const extras[] = {add_expression,          infer_rules,  add_given, infer_rules, trace_effects,
                                   refuse_misleading_rules, find_warnings};
    load_files(an);
    if (!has_errors(an)) {
        run(an, reading, COUNT_OF(reading));
    }
    if (!has_errors(an)) {
        run(an, extras, COUNT_OF(extras));
    }
}

/* One attempt. Gives NULL when memory runs out, and otherwise a model, which is finished unless there are errors. */
static model *attempt(const analysis_request *request, const model *earlier, problems *found, problems *of_clashes,
                      bool *again) {
    model *rules = calloc(1, sizeof *rules);
    if (rules) {
        analysis an = {request, rules, &rules->memory, found, .earlier = earlier};
        run_passes(&an);
        *again = *again && has_errors(&an) && rename_clashes(&an, of_clashes);
        arena_free(&an.trees);
        intern_free(&an.reasons);
        intern_free(&an.shapes);
    }
    return rules;
}

status analyse(const analysis_request *request, problems *found, model **out) {
    enum { MOST_ATTEMPTS = 4 };
    problems own = {0};
    problems of_clashes = {0};
    model *rules = NULL;
    bool again = true;
    for (int attempts = 1; again; attempts++) {
        model *failed = rules;
        problems_free(&own);
        again = attempts < MOST_ATTEMPTS;
        rules = attempt(request, failed ? failed : request->earlier, &own, &of_clashes, &again);
        again &= rules != NULL;
        model_free(failed);
    }
    problems_move(&own, &of_clashes);
    problems_sort(&own);
    bool faulty = own.errors > 0;
    problems_move(found, &own);
    status result = !rules || rules->memory.failed || found->memory.failed ? STATUS_NO_MEMORY
                    : faulty                                               ? STATUS_FAULT
                                                                           : STATUS_DONE;
    *out = result == STATUS_DONE ? rules : NULL;
    if (!*out) {
        model_free(rules);
    }
    return result;
}
