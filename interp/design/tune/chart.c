/* Tunes a chart: reads its rows as bands of numbers, and writes the best layouts of them as amendments. */
#include "interp/design/quote.h"
#include "interp/design/tune/layouts.h"
#include "lang/bytecode/reads.h"

#include <string.h>

static int by_start(const void *first, const void *second) {
    const key_range *a = &((const row_band *)first)->range;
    const key_range *b = &((const row_band *)second)->range;
    return a->no_low != b->no_low ? b->no_low - a->no_low : ORDER_OF(a->low, b->low);
}

static status refuse_chart(const chart_search *s, const char *reason) {
    problem_error(s->cases->vm->found, s->chart->where, "the rows of \"%s\" cannot be tuned: %s", s->chart->name,
                  reason);
    problem_advice(s->cases->vm->found, "leave out --chart and search an input, as in name=1..6");
    return STATUS_FAULT;
}

static status find_bands(chart_search *s) {
    const model_table *table = s->chart->table;
    if (table->keys.count != 1 || table->keys.items[0].value->type.tag != TYPE_NUMBER) {
        return refuse_chart(s, "each row must be found by one whole number");
    }
    for (size_t row = 0; row < table->rows.count; row++) {
        const model_key *key = &table->rows.items[row].keys[0];
        for (size_t i = 0; i < key->ranges.count; i++) {
            key_range range = key->ranges.items[i];
            if (s->count == MOST_BANDS) {
                return refuse_chart(s, "there are more than 100 of them");
            }
            if ((!range.no_low && llabs(range.low) > LARGEST_KEY) ||
                (!range.no_high && llabs(range.high) > LARGEST_KEY)) {
                return refuse_chart(s, "its numbers are too large");
            }
            s->bands[s->count++] = (row_band){range, row};
        }
    }
    if (s->count < 2) {
        return refuse_chart(s, "there is only one");
    }
    qsort(s->bands, s->count, sizeof *s->bands, by_start);
    return STATUS_DONE;
}

static key_range range_in_layout(const chart_search *s, const word *starts, size_t band) {
    key_range range = s->bands[band].range;
    range.low = band ? starts[band] : range.low;
    range.high =
        band + 1 < s->count && starts[band + 1] != s->bands[band + 1].range.low ? starts[band + 1] - 1 : range.high;
    range.high = !range.no_high && range.high < range.low ? range.low : range.high;
    return range;
}

static void add_row(const chart_search *s, key_range range, const model_row *row, tuning *kept) {
    const model_table *table = s->chart->table;
    buffer key = {0};
    buffer cells = {0};
    key_ranges_write(&s->rules->values, table->keys.items[0].value->type, &range, 1, &key);
    for (size_t i = 0; i < table->cell_count; i++) {
        buffer_put(&cells, i ? " | " : "");
        quote_source(row->cells[i]->where, QUOTE_ONE_LINE, &cells);
    }
    amended_row made = {buffer_keep(&key, &s->out->memory), buffer_keep(&cells, &s->out->memory)};
    (void)ARENA_PUSH(&s->out->memory, &kept->rows, made);
}

static void write_amendment(const chart_search *s, const word *starts, tuning *kept) {
    for (size_t band = 0; band < s->count; band++) {
        key_range range = range_in_layout(s, starts, band);
        if (range.low != s->bands[band].range.low || range.high != s->bands[band].range.high) {
            add_row(s, range, &s->chart->table->rows.items[s->bands[band].row], kept);
        }
    }
}

static bool is_same(estimate a, estimate b) {
    return a.exact && b.exact ? !strcmp(a.exact, b.exact) : a.decimal == b.decimal;
}

static bool is_already_offered(const tuned *out, const tuning *measured) {
    for (size_t i = 0; i < out->nearest_count; i++) {
        size_t same = 0;
        while (same < out->want_count && is_same(out->nearest[i].gives[same], measured->gives[same])) {
            same++;
        }
        if (same == out->want_count) {
            return true;
        }
    }
    return false;
}

/* Of the layouts that give the same odds, only the one that changes least is offered. */
static void offer_layouts(chart_search *s) {
    for (size_t i = 0; i < s->layouts.count && s->out->nearest_count < MOST_SUGGESTIONS; i++) {
        const layout *found = &s->layouts.items[i];
        tuning *kept = is_already_offered(s->out, &found->measured) ? NULL : tune_offer(s->out, &found->measured);
        if (kept) {
            write_amendment(s, intern_key(&s->starts, found->number), kept);
        }
    }
}

static status check_question(const chart_search *s) {
    problems *found = s->cases->vm->found;
    if (s->cases->case_count > 1) {
        problem_error(found, (span){0}, "a chart is tuned for one set of inputs, and these make %zu",
                      s->cases->case_count);
        problem_advice(found, "give each input one value, or leave out --chart to search the inputs");
        return STATUS_FAULT;
    }
    bool *reached = arena_array(&s->cases->memory, s->rules->rules.count, sizeof *reached);
    if (!reached || !program_rules_reached(s->cases->vm->code, sweep_function(s->cases), reached)) {
        return STATUS_NO_MEMORY;
    }
    for (size_t i = 0; i < s->rules->rules.count; i++) {
        if (reached[i] && s->rules->rules.items[i]->table == s->chart->table) {
            return STATUS_DONE;
        }
    }
    problem_error(found, (span){0}, "\"%s\" never looks at \"%s\", so moving its rows changes nothing", s->cases->name,
                  s->chart->name);
    return STATUS_FAULT;
}

status tune_chart(model *rules, sweep *cases, const char *const *words, const model_rule *chart, const solving *how,
                  tuned *out) {
    chart_search s = {.rules = rules, .cases = cases, .words = words, .chart = chart, .asked = *how, .out = out};
    bool several = chart->owner && chart->family->members.count > 1;
    out->chart =
        arena_format(&out->memory, "%s%s%s", chart->name, several ? " for " : "", several ? chart->owner->name : "");
    status ended = check_question(&s);
    ended = ended == STATUS_DONE ? find_bands(&s) : ended;
    ended = ended == STATUS_DONE ? search_layouts(&s) : ended;
    if (ended == STATUS_DONE) {
        offer_layouts(&s);
    }
    intern_free(&s.starts);
    LIST_FREE(&s.layouts);
    return out->memory.failed ? STATUS_NO_MEMORY : ended;
}
