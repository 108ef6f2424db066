/* From the text of a ruleset to its model. */
#ifndef MUSTER_ANALYSIS_ANALYSE_H
#define MUSTER_ANALYSIS_ANALYSE_H

#include "interp/muster.h"
#include "lang/base/problems.h"
#include "lang/model/model.h"

typedef struct {
    const char *name; /* "ww2" */
    const char *path; /* "rulesets/ww2.rules" */
    const char *text;
    size_t length;
} bundled_file;

typedef struct {
    /* A path, or a bundled name; "club" also finds club.rules. With neither name nor text there are only dice. */
    const char *name;
    const char *text; /* If not NULL, the rules themselves, which messages call `name`. */
    size_t length;
    muster_loader *load; /* May be NULL. */
    void *user;
    const bundled_file *bundled; /* Ends with a NULL name. May be NULL. */
    bool warnings;
    bool find_reach;    /* Each table's `reach` is as narrow as can be told. */
    bool stored;        /* They are a saved game's, so what release 1 accepted must pass, and mean what it did. */
    bool skip_examples; /* Those of a bundled ruleset, which take as long to read as all the rest. */

    /* If not NULL, its files are analysed again in place of all the above, and nothing is loaded. Whatever it has
     * keeps its index, and the new model does not depend on it. */
    const model *earlier;
    bool restore_examples; /* Those that `earlier` skipped. Indexes may then differ. */

    const char *expression;        /* Becomes model.expression. */
    const char *expression_kind;   /* The name of a kind whose fields and rules it sees, or NULL. */
    const char *given;             /* Becomes model.given. */
    const model_rule *given_check; /* The rule of `earlier` that it is about; NULL for the expression. */
} analysis_request;

/* On STATUS_DONE the caller owns *out. Otherwise *out is NULL. Problems are added in source order. */
status analyse(const analysis_request *request, problems *found, model **out);

#endif
