/* What the fuzz targets share. Each broken promise ends the process, so that libFuzzer keeps the input. */
#ifndef MUSTER_TESTS_PROBE_H
#define MUSTER_TESTS_PROBE_H

#include "interp/api/api.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void broken(const char *promise, const char *evidence);

/* An output that adds to `text`. */
muster_output output_into(buffer *text, muster_form form);

/* Output is UTF-8 that cannot steer a terminal, and JSON is well formed. It frees the text. */
void inspect_output(buffer *text, muster_form form);

/* A refusal gives a reason, and success gives no error. It clears the problems, and is true for MUSTER_OK. */
bool inspect_status(muster_status status, muster_problems *found);

/* Writes an answer in each form, and frees it. It may be NULL. */
void inspect_answer(muster_answer *answer);

/* A progress function that soon cancels, since sweeps of many cases are slow by request. `reports` is an int. */
bool keep_going(void *reports, double done);

/* Plays a command. One that fails must change nothing. */
bool inspect_command(muster_game *played, const char *command, muster_problems *found);

/* Undoing all and redoing all restore the two ends of a game, and what is saved can be opened. */
void inspect_history(muster_game *played, buffer *first_state, muster_problems *found);
void write_state(muster_game *played, buffer *out);

/* The rest of the text up to a line's end, which the caller frees; NULL when there is no more. */
char *take_line(const uint8_t **data, size_t *size);

/* The bundled ruleset that a line names, compiled once; NULL if there is none. */
const muster_ruleset *bundled_ruleset(const char *name);

#endif
