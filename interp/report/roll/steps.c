/* An explanation's steps as text, JSON or CSV. */
#include "interp/report/roll/explanation.h"

#include "interp/report/json.h"

#include <string.h>

enum { LEAST_AMOUNT_COLUMNS = 2, INDENT = 4, REF_GAP = 4 };

static const char *kind_name(step_kind kind) {
    static const char *const names[] = {
        [STEP_CHECK] = "check",   [STEP_REASON] = "reason", [STEP_HEADING] = "heading",
        [STEP_AMOUNT] = "amount", [STEP_THROW] = "throw",   [STEP_RESULT] = "result",
        [STEP_REMARK] = "remark", [STEP_SAID] = "said",     [STEP_CHOICE] = "choice",
    };
    return names[kind];
}

typedef struct {
    size_t amount, ref; /* Where each ends, and starts. */
} step_columns;

static bool is_figured(const explained_step *shown) {
    return shown->kind != STEP_CHECK && shown->kind != STEP_SAID && shown->kind != STEP_REASON;
}

static size_t label_start(const explained_step *shown, step_columns columns) {
    return 2 + INDENT * (size_t)shown->depth + columns.amount + 2;
}

/* Each check has its own columns. */
static step_columns measure(const explained_step *first, const explained_step *end, size_t width) {
    step_columns columns = {LEAST_AMOUNT_COLUMNS, 0};
    const explained_step *last = first + 1;
    while (last < end && last->kind != STEP_CHECK) {
        last++;
    }
    for (const explained_step *shown = first; shown < last; shown++) {
        columns.amount = columns_to_fit(columns.amount, shown->amount);
    }
    for (const explained_step *shown = first; shown < last; shown++) {
        size_t start = label_start(shown, columns) + text_width(shown->label) + REF_GAP;
        if (is_figured(shown) && *shown->ref && start > columns.ref && start + text_width(shown->ref) <= width) {
            columns.ref = start;
        }
    }
    return columns;
}

static void write_figured(const explained_step *shown, step_columns columns, report *out) {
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
    report_line(out, STYLE_DIM, "%s", shown->ref);
}

static void write_unfigured(const explained_step *shown, report *out) {
    if (shown->kind == STEP_SAID) {
        report_wrapped(out, shown->label, 0);
        return;
    }
    buffer_put(&out->text, shown->kind == STEP_REASON ? "  Because: " : "");
    report_styled(out, shown->kind == STEP_CHECK ? STYLE_BOLD : STYLE_PLAIN, shown->label);
    buffer_put(&out->text, "  ");
    report_line(out, STYLE_DIM, "%s", shown->ref);
}

static void write_text(const explained_step *first, const explained_step *end, report *out) {
    step_columns columns = {0};
    for (const explained_step *shown = first; shown < end && report_flush(out); shown++) {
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

static void write_json(const explained_step *first, const explained_step *end, report *out) {
    json_open_rows(out, "steps");
    for (const explained_step *shown = first; shown < end; shown++) {
        json_open_object(out, NULL);
        json_text(out, "kind", kind_name(shown->kind));
        json_whole(out, "depth", shown->depth);
        json_text(out, "amount", shown->amount);
        json_text(out, "label", shown->label);
        json_text(out, "ref", shown->ref);
        json_close(out);
    }
    json_close(out);
    json_open_array(out, "said");
    for (const explained_step *shown = first; shown < end; shown++) {
        if (shown->kind == STEP_SAID) {
            json_text(out, NULL, shown->label);
        }
    }
    json_close(out);
}

static void write_csv(const explained_step *first, const explained_step *end, report *out) {
    for (const explained_step *shown = first; shown < end && report_flush(out); shown++) {
        buffer_format(&out->text, "%s,%d,", kind_name(shown->kind), shown->depth);
        put_csv_line(&out->text, (const char *[]){shown->amount, shown->label, shown->ref}, 3);
    }
}

void report_steps(const explanation *told, report *out) {
    const explained_step *first = told->steps.items;
    const explained_step *end = first ? first + told->steps.count : NULL;
    first = first && out->form == MUSTER_TEXT ? first + told->shown : first;
    (out->form == MUSTER_TEXT ? write_text : out->form == MUSTER_JSON ? write_json : write_csv)(first, end, out);
}
