/* The readers of typed values, for the table of types. */
#ifndef MUSTER_MODEL_PARSE_VALUE_H
#define MUSTER_MODEL_PARSE_VALUE_H

#include "lang/model/values.h"

/* One value that is being read. */
typedef struct {
    const value_reader *reader;
    const char *name;
    model_type type;
    const char *text; /* Trimmed. */
    arena *memory;    /* Lasts while it is read. */
} typed_value;

typedef status value_parser(const typed_value *value, word *out);

value_parser parse_number, parse_fraction, parse_flag, parse_scale_value, parse_text, parse_unit, parse_roll,
    parse_parts, parse_pile;

value_parser *parser_of(type_tag tag);

#endif
