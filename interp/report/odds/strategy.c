/* What to choose, under best play. */
#include "interp/report/json.h"
#include "interp/report/odds/layouts.h"
#include "interp/report/table.h"

enum { MOST_ROWS_SHOWN = 60 };

void put_play(buffer *out, const case_odds *odds) {
    for (size_t i = 0; i < odds->strategy_count; i++) {
        const case_strategy *strategy = &odds->strategies[i];
        buffer_format(out, "%s%s chosen for the %s", out->length ? "; " : "", strategy->name,
                      strategy->aim == CHOOSE_BEST ? "best" : "worst");
    }
}

static void write_rows(const case_strategy *strategy, report *out) {
    text_table text = {0};
    for (size_t i = 0; i < strategy->width; i++) {
        table_left(&text, strategy->headings[i]);
    }
    table_left(&text, "answer");
    for (size_t row = 0; row < strategy->row_count && row < MOST_ROWS_SHOWN; row++) {
        for (size_t i = 0; i < strategy->width; i++) {
            table_text(&text, strategy->rows[row].cells[i]);
        }
        table_text(&text, strategy->rows[row].answer);
        buffer_put(&text.text, strategy->rows[row].usual ? ", as usual" : "");
    }
    text.keys = strategy->width; /* A row that was split over two blocks could not be read. */
    report_table(&text, out);
    if (strategy->row_count > MOST_ROWS_SHOWN) {
        buffer_format(&out->text, "  ... and %zu more rows, which --json lists.\n",
                      strategy->row_count - MOST_ROWS_SHOWN);
    }
}

static void write_strategy(const case_strategy *strategy, report *out) {
    report_end_line(out);
    report_styled(out, STYLE_BOLD, strategy->label);
    report_line(out, STYLE_PLAIN, " (%s%s%s)", strategy->name, strategy->unit ? ", for " : "",
                strategy->unit ? strategy->unit : "");
    if (strategy->too_large) {
        buffer_put(&out->text, "  What to choose depends on too much to be listed. A larger --budget may allow it.\n");
    } else if (!strategy->row_count) {
        buffer_put(&out->text, "  This choice never comes up.\n");
    } else if (!strategy->width) {
        report_line(out, STYLE_PLAIN, "  Always answer %s%s.", strategy->rows[0].answer,
                    strategy->rows[0].usual ? ", as usual" : "");
    } else {
        write_rows(strategy, out);
    }
}

void report_strategies(const case_table *table, report *out) {
    bool any = false;
    bool sees_cards = false;
    for (size_t i = 0; i < table->cases.count; i++) {
        any |= table->cases.items[i].strategy_count > 0;
        sees_cards |= table->cases.items[i].sees_cards;
    }
    for (size_t i = 0; table->cases.count == 1 && i < table->cases.items[0].strategy_count; i++) {
        write_strategy(&table->cases.items[0].strategies[i], out);
    }
    buffer_put(&out->text,
               any && table->cases.count > 1 ? "\nTo see what to choose, ask about one case, or use --json.\n" : "");
    buffer_put(&out->text, sees_cards ? "\nBoth sides see every card that is dealt.\n" : "");
}

void report_strategies_json(const case_odds *odds, report *out) {
    json_flag(out, "sees_cards", odds->sees_cards);
    json_open_rows(out, "strategy");
    for (size_t i = 0; i < odds->strategy_count; i++) {
        const case_strategy *strategy = &odds->strategies[i];
        json_open_labelled(out, "choice", strategy->name, strategy->label);
        json_text(out, "unit", strategy->unit);
        json_text(out, "aim", strategy->aim == CHOOSE_BEST ? "best" : "worst");
        json_flag(out, "too_large", strategy->too_large);
        json_texts(out, "headings", strategy->headings, strategy->width);
        json_open_rows(out, "rows");
        for (size_t row = 0; row < strategy->row_count; row++) {
            json_open_object(out, NULL);
            json_texts(out, "when", strategy->rows[row].cells, strategy->width);
            json_text(out, "answer", strategy->rows[row].answer);
            json_flag(out, "usual", strategy->rows[row].usual);
            json_close(out);
        }
        json_close(out);
        json_close(out);
    }
    json_close(out);
}
