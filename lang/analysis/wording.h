/* Pieces of messages, in a hobbyist's words. */
#ifndef MUSTER_ANALYSIS_WORDING_H
#define MUSTER_ANALYSIS_WORDING_H

#include "lang/analysis/analysis.h"

/* Texts are never NULL. */
const char *excerpt(analysis *an, span where); /* Short enough for a message. */
const char *place_words(analysis *an, span where, span seen_from);
const char *type_words(analysis *an, model_type type);
const char *value_words(analysis *an, model_type type, word value);
const char *message_text(analysis *an, const char *format, ...) PRINTF_LIKE(2, 3);
const char *with_article(analysis *an, const char *noun); /* "an event" */
bool same_wording(span a, span b);                        /* But for spaces and letter case. */
bool worth_guessing(const analysis *an); /* Whether to look for what the latest error may have meant. */
void advise_guess(analysis *an, const suggestion *guess);
void advise_new_value(analysis *an, const model_scale *scale, const char *name, span where);
void report_twice(analysis *an, ast_name name, span first);
void report_not_a_value(analysis *an, ast_name name, const model_scale *scale);

#endif
