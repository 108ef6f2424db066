/* Lays rules out in one way. Only spaces and blank lines change, and the length of a table's ruled line. */
#ifndef MUSTER_FORMAT_FORMAT_H
#define MUSTER_FORMAT_FORMAT_H

#include "lang/base/buffer.h"
#include "lang/base/problems.h"

/* Adds the rules to `out` in UTF-8, keeping a byte-order mark and CRLF. With a syntax error, it adds nothing. */
status format_rules(const char *name, const char *text, size_t length, problems *found, buffer *out);

#endif
