/* What a ruleset offers: its checks, events and inputs. */
#ifndef MUSTER_REPORT_SHOW_SUMMARY_H
#define MUSTER_REPORT_SHOW_SUMMARY_H

#include "interp/report/report.h"
#include "interp/vm/inputs.h"

/* One of `family`, `kind`, `scale` and `die`, or none for the whole ruleset.
 * With a family, `kind` is the unit that takes it. */
typedef struct {
    const model *rules;
    const program *code;
    const model_family *family;
    const model_kind *kind;
    const model_scale *scale;
    const model_die *die;
    arena memory;
    bool *is_main; /* By family index. */
} summary;

void report_summary(summary *about, report *out); /* Text, JSON, CSV. It frees the summary's memory. */

/* Whether a user would count it among the ruleset's own: not built in, private, or from a module that it uses. */
bool rule_is_listed(const model *rules, const model_rule *rule);

/* The author's own words, from the lines above `where` that begin with ##. With none, it writes nothing. */
void json_meaning(span where, bool must_lead_line, report *out);

bool *main_checks(arena *memory, const model *rules); /* As `is_main`. NULL when memory runs out. */

/* ---- What the forms share ---- */

void report_summary_text(summary *about, report *out);
void report_summary_json(summary *about, report *out);
void report_summary_csv(summary *about, report *out);

static inline bool summary_is_whole(const summary *about) {
    return !about->family && !about->kind && !about->scale && !about->die;
}

bool summary_has_rule(const summary *about, const model_rule *rule);
bool summary_has_die(const summary *about, const model_die *die);

/* These are empty, and set `memory.failed`, when memory runs out. */
input_list summary_rule_inputs(summary *about, const model_rule *rule); /* Those that it reads. */
input_list summary_fields(summary *about, const model_kind *kind);      /* NULL: the game's. */
const char *summary_value(summary *about, model_type type, word value);
const char *summary_face(summary *about, const model_die *die, word face); /* As it is typed after "dice". */
const char *summary_type(summary *about, model_type type);

/* NULL if it has none, or it is worked out from others. `rule` is needed for a parameter. */
const char *summary_default(summary *about, const model_rule *rule, const input *what);
bool input_is_required(const model_rule *rule, const input *what);

#endif
