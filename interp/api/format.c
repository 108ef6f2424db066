#include "lang/format/format.h"
#include "interp/api/api.h"

muster_status muster_format(const char *name, const char *text, size_t length, const muster_output *output,
                            muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    muster_status result =
        api_status(format_rules(name ? name : "rules", text, length, &found->list, &out.text), found);
    if (result != MUSTER_OK) {
        buffer_free(&out.text);
        return result;
    }
    return api_report_close(&out);
}
