/* What is known where the grammar could not go on, for the files that put it into a hobbyist's words. */
#ifndef MUSTER_SYNTAX_ERRORS_MISTAKES_H
#define MUSTER_SYNTAX_ERRORS_MISTAKES_H

#include "lang/syntax/build.h"
#include "lang/syntax/errors/advice.h"

typedef struct {
    parser *p;
    const token *here;
    const token *previous; /* The last that the grammar took. At the start of a file, a line's end. */
    const token *first;    /* Of the statement, row or header. */
    const bool *expected;
    span where, before; /* Of `here` and `previous`. */
} mistake;

/* Each gives true if it knows this kind of mistake, and has then reported it. */
bool explain_flaw(const mistake *m);
bool explain_open_text(const mistake *m, const token *flaw);
bool explain_bracket(const mistake *m);
bool explain_habit(const mistake *m);
bool explain_english(const mistake *m);
bool explain_game_form(const mistake *m);
bool explain_row(const mistake *m);

/* Reports the mistake with something to type instead. Always true. */
bool advise_on(const mistake *m, span where, const char *advice, const char *format, ...) PRINTF_LIKE(4, 5);

bool did_you_mean(const mistake *m, const token *word, const char *meant); /* Always true. */

static inline span span_of(const mistake *m, const token *here) {
    return token_span(m->p->tokens, here);
}

static inline bool spells(const mistake *m, const token *word, const char *text) {
    return token_spells(m->p->tokens, word, text);
}

const char *nearest_declaration_word(const mistake *m, const token *word); /* NULL if none is near. */

#endif
