/* The passages of a ruleset that cite one section of its rulebook. */
#ifndef MUSTER_REPORT_SHOW_SECTION_H
#define MUSTER_REPORT_SHOW_SECTION_H

#include "interp/report/report.h"
#include "lang/model/model.h"
#include "lang/syntax/ast.h"

ast_file *parse_again(arena *memory, const model_file *file); /* NULL when memory runs out. */

/* "16.4" takes in "16.4.5" and "16.4a". False, having written nothing, if no passage cites it. Text, JSON, CSV. */
bool report_section(const model *rules, const char *section, report *out);

#endif
