/* What the files that implement muster.h share. */
#ifndef MUSTER_API_API_H
#define MUSTER_API_API_H

#include "interp/muster.h"
#include "interp/report/report.h"
#include "lang/analysis/analyse.h"
#include "lang/compile/compile.h"

struct muster_problems {
    problems list;
};

struct muster_ruleset {
    model *rules;
    program *code;
    LIST(const char *) check_names;
};

/* Analyses and compiles into *out, which starts zeroed and which the caller releases however it ends. */
status api_compile(const analysis_request *request, compile_scope scope, problems *found, muster_ruleset *out);
void api_ruleset_release(muster_ruleset *compiled);

/* The public status for how work ended. It is MUSTER_NO_MEMORY if a problem could not be recorded. */
muster_status api_status(status ended, const muster_problems *found);

/* False, for MUSTER_FAULT, if the output's form is not among `forms`. Otherwise write to *out, then close it. */
bool api_report_open(const muster_output *output, unsigned forms, report *out);
muster_status api_report_close(report *out);

/* ---- Answers. Each kind has one of these. ---- */

typedef struct {
    unsigned forms; /* FORM_BITs */
    void (*write)(const void *data, report *out);
    void (*free)(void *data);
} answer_kind;

struct muster_answer {
    const answer_kind *kind;
    void *data;
};

extern const answer_kind cases_answer; /* Its data is a case_table: odds, or a simulation. */
extern const answer_kind roll_answer;

/* Takes `data`, which may be NULL. Unless it gives MUSTER_OK, it has freed the data and *out is NULL. */
muster_status api_answer(const answer_kind *kind, void *data, status ended, const muster_problems *found,
                         muster_answer **out);

#endif
