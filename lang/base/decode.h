/* Files as people save them, made into UTF-8. */
#ifndef MUSTER_BASE_DECODE_H
#define MUSTER_BASE_DECODE_H

#include "lang/base/problems.h"

/* Reads UTF-16 if there is a byte-order mark for it, else UTF-8 if it is valid, else Windows-1252. The file and a copy
 * of `name` lie in `memory`. Its text has no byte-order mark and no NUL, ends its lines with \n alone, and is followed
 * by two NULs. What is not text, or is larger than MOST_FILE_BYTES, gives STATUS_FAULT and a problem that says so. */
status decode_file(arena *memory, const char *name, const char *bytes, size_t length, problems *found,
                   source_file **out);

/* Takes out the codes with which a terminal colours and links text, and gives the new length. NULs fill the rest. */
size_t drop_terminal_codes(char *text, size_t length);

/* decode_file for a table, without what came along when it was copied: a terminal's codes, or a chat's ``` lines. */
status decode_table(arena *memory, const char *name, const char *bytes, size_t length, problems *found,
                    source_file **out);

#endif
