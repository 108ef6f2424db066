/* Lines that wrap between their items, and never within one. */
#include "interp/report/game/play.h"

#include <string.h>

void wrap_item(wrapped_line *line, text_style style, report *out) {
    size_t width = text_width(buffer_text(&line->item));
    if (line->any && line->column + 1 + width > out->width) {
        report_end_line(out);
        buffer_repeat(&out->text, ' ', line->indent);
        line->column = line->indent;
        line->any = false;
    }
    buffer_add(&out->text, " ", line->any);
    line->column += line->any + width;
    line->any = true;
    out->text.failed |= line->item.failed;
    report_styled(out, style, buffer_text(&line->item));
    line->item.length = 0;
}

void wrap_end(wrapped_line *line, report *out) {
    buffer_free(&line->item);
    report_end_line(out);
}
