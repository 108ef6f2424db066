/* Reads standard input a line at a time: on a terminal, with a prompt, editing, history and completion. */
#ifndef MUSTER_CLI_LINES_H
#define MUSTER_CLI_LINES_H

#include "interp/muster.h"

typedef struct line_reader line_reader;
typedef enum { LINE_READ, LINE_INTERRUPTED, LINE_ENDED, LINE_FAILED /* It has said why. */ } line_result;

/* Called at Tab, with the line up to the start of the word being typed. It offers everything that could stand there,
 * and the reader keeps what matches. A word starts after a space, an operator or the "=" of "name=". */
typedef void line_completer(void *user, const char *before, line_reader *reader);
void offer_completion(line_reader *reader, const char *candidate); /* Copies it. Quotes are added if it has spaces. */

line_reader *line_reader_open(line_completer *complete, void *user); /* `complete` may be NULL. NULL without memory. */
bool line_reader_is_interactive(const line_reader *reader);

/* The line has no ending, and lasts until the next read. Ctrl-C at a terminal gives LINE_INTERRUPTED. */
line_result read_line(line_reader *reader, const char *prompt, const char **line);
line_result read_answer(line_reader *reader, const muster_prompt *asked, const char **line); /* Not for the history. */
void remember_line(line_reader *reader, const char *line); /* Puts it in the history. */
bool line_is_ready(const line_reader *reader);             /* A script's next line can be read without waiting. */
void line_reader_close(line_reader *reader);

#endif
