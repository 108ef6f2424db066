/* The files of a ruleset, and what each does to the others. */
#ifndef MUSTER_ANALYSIS_DECLARE_FILES_H
#define MUSTER_ANALYSIS_DECLARE_FILES_H

#include "lang/analysis/analysis.h"

/* load.c */
bool file_builds_on(const analysis *an, const source_file *later, const source_file *earlier);
bool wants_warning(const analysis *an, span where);

/* clashes.c */
bool is_bundled(const analysis *an, span where);
void note_clash(analysis *an, span a, span b, bool certain); /* Does nothing unless just one of the names is bundled. */
bool rename_clashes(analysis *an, problems *warnings);       /* In the model's files. False if there are none. */

/* kinds.c */
const declared *declaration_of_kind(const model_kind *kind);

/* amend.c */
listed_rows amended_rows(analysis *an, const declared *declaration);
void report_rival_amendments(analysis *an, span later, span earlier, const char *what);

#endif
