#include "lang/syntax/errors/advice.h"

#include "lang/base/buffer.h"

#include <string.h>

enum { MOST_LINE_BYTES = 240 };

void advise_line(problems *found, span replaced, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *put = arena_vformat(&found->memory, format, arguments);
    va_end(arguments);
    if (!put) {
        return;
    }
    source_place line = span_place(replaced);
    size_t indent = strspn(line.text, " \t");
    size_t rest = line.before + line.marked;
    indent = indent < line.before ? indent : line.before;
    if (line.length > MOST_LINE_BYTES || line.marked < replaced.end - replaced.start) {
        problem_advice(found, "write this part as: %s", put);
    } else {
        problem_advice(found, "write this line as: %.*s%s%.*s", (int)(line.before - indent), line.text + indent, put,
                       (int)(line.length - rest), line.text + rest);
    }
}
