/* An explanation's steps as text, JSON or CSV. */
#include "interp/report/roll/explanation.h"

#include <string.h>

enum { LEAST_AMOUNT_COLUMNS = 2, INDENT = 4, REF_GAP = 4 };

static const char *kind_name(step_kind kind) {
    static const char *const names[] = {
        [STEP_CHECK] = "check", [STEP_REASON] = "reason", [STEP_HEADING] = "heading", [STEP_AMOUNT] = "amount",
        [STEP_THROW] = "throw", [STEP_RESULT] = "result", [STEP_REMARK] = "remark",   [STEP_SAID] = "said",
    };
    return names[kind];
}

typedef struct {
    size_t amount, ref; /* Where each ends, and starts. */
} step_columns;

static bool is_figured(const step *shown) {
    return shown->kind != STEP_CHECK && shown->kind != STEP_SAID && shown->kind != STEP_REASON;
}

static size_t label_start(const step *shown, step_columns columns) {
    return 2 + INDENT * (size_t)shown->depth + columns.amount + 2;
}

/* Each check has its own columns. */
static step_columns measure(const step *first, const step *end, size_t width) {
    step_columns columns = {LEAST_AMOUNT_COLUMNS, 0};
    const step *last = first + 1;
    while (last < end && last->kind != STEP_CHECK) {
        last++;
    }
    for (const step *shown = first; shown < last; shown++) {
        size_t amount = text_width(shown->amount);
        columns.amount = amount > columns.amount ? amount : columns.amount;
    }
    for (const step *shown = first; shown < last; shown++) {
        size_t start = label_start(shown, columns) + text_width(shown->label) + REF_GAP;
        if (is_figured(shown) && *shown->ref && start > columns.ref && start + text_width(shown->ref) <= width) {
            columns.ref = start;
        }
    }
    return columns;
}

static void write_figured(const step *shown, step_columns columns, report *out) {
    size_t start = label_start(shown, columns);
    size_t end = start + text_width(shown->label);
    if (end > out->width && !*shown->amount && !*shown->ref && shown->kind != STEP_RESULT) {
        report_wrapped(out, shown->label, start);
        return;
    }
    if (shown->kind == STEP_RESULT) {
        report_style(out, STYLE_BOLD);
    }
    report_right(out, shown->kind == STEP_RESULT && !*shown->amount ? "=" : shown->amount, start - 2);
    buffer_put(&out->text, "  ");
    report_text(out, shown->label);
    if (shown->kind == STEP_RESULT) {
        report_style(out, STYLE_PLAIN);
    }
    buffer_repeat(&out->text, ' ', columns.ref > end + 2 ? columns.ref - end : 2);
    report_styled(out, STYLE_DIM, shown->ref);
    report_end_line(out);
}

static void write_unfigured(const step *shown, report *out) {
    if (shown->kind == STEP_SAID) {
        report_wrapped(out, shown->label, 0);
        return;
    }
    buffer_put(&out->text, shown->kind == STEP_REASON ? "  Because: " : "");
    if (shown->kind == STEP_CHECK) {
        report_styled(out, STYLE_BOLD, shown->label);
    } else {
        report_text(out, shown->label);
    }
    buffer_put(&out->text, "  ");
    report_styled(out, STYLE_DIM, shown->ref);
    report_end_line(out);
}

static void write_text(const step *first, const step *end, report *out) {
    step_columns columns = {0};
    for (const step *shown = first; shown < end && report_flush(out); shown++) {
        if (shown == first || shown->kind == STEP_CHECK) {
            columns = measure(shown, end, out->width);
        }
        bool new_paragraph =
            shown > first && (shown->kind == STEP_CHECK || (shown->kind == STEP_SAID) != (shown[-1].kind == STEP_SAID));
        if (new_paragraph) {
            report_end_line(out);
        }
        if (is_figured(shown)) {
            write_figured(shown, columns, out);
        } else {
            write_unfigured(shown, out);
        }
    }
}

static void write_json(const step *shown, buffer *out) {
    buffer_format(out, "{\"kind\": \"%s\", \"depth\": %d, \"amount\": ", kind_name(shown->kind), shown->depth);
    put_json(out, shown->amount);
    put_json_after(out, ", \"label\": ", shown->label);
    put_json_after(out, ", \"ref\": ", shown->ref);
    buffer_put(out, "}");
}

static void write_csv(const step *shown, buffer *out) {
    buffer_format(out, "%s,%d,", kind_name(shown->kind), shown->depth);
    put_csv(out, shown->amount);
    buffer_put(out, ",");
    put_csv(out, shown->label);
    buffer_put(out, ",");
    put_csv(out, shown->ref);
    buffer_put(out, "\n");
}

void report_steps(const explanation *told, report *out) {
    if (out->form == FORM_TEXT && told->steps.count) {
        write_text(told->steps.items, told->steps.items + told->steps.count, out);
    }
    buffer_put(&out->text, out->form == FORM_JSON ? "[" : "");
    for (size_t i = 0; out->form != FORM_TEXT && i < told->steps.count && report_flush(out); i++) {
        if (out->form == FORM_JSON) {
            buffer_put(&out->text, i ? ",\n  " : "\n  ");
            write_json(&told->steps.items[i], &out->text);
        } else {
            write_csv(&told->steps.items[i], &out->text);
        }
    }
    buffer_put(&out->text, out->form == FORM_JSON ? "]" : "");
}
