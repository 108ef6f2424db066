/* Settling each table's keys: its natural rows, its rows and its columns. */
#include "lang/analysis/lint/coverage.h"

#include "lang/analysis/effects/effects.h"
#include "lang/analysis/passes.h"

#include <string.h>

bool is_amendment(const model_rule *rule, span where) {
    return where.file != rule->whole.file || where.start < rule->whole.start || where.start >= rule->whole.end;
}

static bool start_coverage(coverage *cover, forecaster *f, const model_rule *rule, size_t axis_count, size_t count) {
    arena *scratch = &f->sets.memory;
    *cover = (coverage){f, &f->sets, rule, "row", .axis_count = axis_count, .count = count};
    cover->axes = arena_array(scratch, axis_count, sizeof *cover->axes);
    cover->all = arena_array(scratch, count + 1, sizeof *cover->all);
    value_set *sets = arena_array(scratch, count * axis_count + 1, sizeof *sets);
    model_key *keys = arena_array(f->sets.an->memory, count * axis_count + 1, sizeof *keys);
    if (scratch->failed || !keys) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cover->all[i] = (keyed_row){.keys = keys + i * axis_count, .sets = sets + i * axis_count};
    }
    return true;
}

static void enter_rows(coverage *cover, const written_rows *written, const model_row *rows) {
    for (size_t i = 0; i < cover->count; i++) {
        keyed_row *row = &cover->all[i];
        row->where = written->items[i]->where;
        row->written = (const ast_expr *const *)written->items[i]->cells.items;
        row->row = &rows[i];
        row->layer = written->items[i]->amendment;
    }
}

static bool same_keys(const coverage *cover, const keyed_row *a, const keyed_row *b) {
    for (size_t i = 0; i < cover->axis_count; i++) {
        if (!same_wording(a->keys[i].where, b->keys[i].where)) {
            return false;
        }
    }
    return true;
}

/* An amendment's `otherwise` row takes the place of the one that was there. */
static void replace_otherwise(coverage *cover) {
    LIST(keyed_row *) earlier = {0};
    size_t kept = 0;
    for (size_t i = 0; i < cover->count; i++) {
        keyed_row row = cover->all[i];
        keyed_row *old = NULL;
        for (size_t j = 0; row.otherwise && row.layer && j < earlier.count && cover->work++ < MOST_ROWS; j++) {
            old = earlier.items[j]->layer != row.layer && same_keys(cover, earlier.items[j], &row) ? earlier.items[j]
                                                                                                   : old;
        }
        if (!old) {
            cover->all[kept++] = row;
            if (row.otherwise) {
                (void)ARENA_PUSH(&cover->sets->memory, &earlier, &cover->all[kept - 1]);
            }
            continue;
        }
        if (is_amendment(cover->rule, old->where) &&
            !file_builds_on(cover->sets->an, row.where.file, old->where.file)) {
            report_rival_amendments(cover->sets->an, row.where, old->where, "this row");
        }
        row.layer = old->layer;
        *old = row;
    }
    cover->count = kept;
}

/* With one key, a row's ranges are exactly those that lead to it. */
static void note_ranges(coverage *cover, const model_branch *root) {
    analysis *an = cover->sets->an;
    for (size_t at = 0; cover->axis_count == 1 && at < root->arms.count; at++) {
        const model_arm *arm = &root->arms.items[at];
        interval part = {{0, CUT_LOWEST}, {0, CUT_HIGHEST}};
        if (at) {
            part.from = (cut){arm->from, arm->above ? CUT_ABOVE : CUT_BELOW};
        }
        if (at + 1 < root->arms.count) {
            part.to = (cut){arm[1].from, arm[1].above ? CUT_ABOVE : CUT_BELOW};
        }
        if (arm->choice != NO_CHOICE) {
            keyed_row *row = &cover->all[arm->choice];
            row->number = row->keys[0].ranges.count ? row->number : (int)at;
            PUSH(an, &row->keys[0].ranges, interval_as_range(cover->axes[0].type.tag == TYPE_FRACTION, part));
        }
    }
    for (size_t i = 0; i < cover->count; i++) {
        keyed_row *row = &cover->all[i];
        for (size_t axis = 0; cover->axis_count > 1 && axis < cover->axis_count; axis++) {
            for (size_t part = 0; part < row->sets[axis].parts.count; part++) {
                PUSH(an, &row->keys[axis].ranges,
                     interval_as_range(row->sets[axis].fractions, row->sets[axis].parts.items[part]));
            }
        }
        bool names_every_text = cover->axes[0].type.tag == TYPE_TEXT && row->sets[0].parts.count &&
                                !cut_is_finite(set_hull(row->sets[0]).to);
        if (cover->axis_count == 1 && row->narrowed && !row->otherwise && !names_every_text) {
            buffer text = {0};
            key_ranges_write(cover->sets->store, cover->axes[0].type, row->keys[0].ranges.items,
                             row->keys[0].ranges.count, &text);
            row->keys[0].text = buffer_keep(&text, an->memory);
        }
    }
}

void forecast_keys(coverage *cover) {
    for (size_t i = 0; i < cover->axis_count; i++) {
        key_axis *axis = &cover->axes[i];
        if (axis->unforecast) {
            axis->domain = possible_values(cover->forecasts, cover->rule, axis->unforecast);
            axis->unforecast = NULL;
        }
    }
}

static bool wants_forecast(const coverage *cover) {
    const analysis *an = cover->sets->an;
    for (size_t i = 0; i < cover->count; i++) {
        if (wants_warning(an, cover->all[i].where)) {
            return true;
        }
    }
    return an->request->find_reach;
}

static const model_branch *settle_keys(coverage *cover) {
    if (wants_forecast(cover)) {
        forecast_keys(cover);
    }
    bool readable = true;
    for (size_t axis = 0; axis < cover->axis_count; axis++) {
        readable &= cover->axes[axis].type.tag != TYPE_UNKNOWN && read_keys(cover, axis);
    }
    if (!readable) {
        return NULL;
    }
    replace_otherwise(cover);
    const model_branch *root = build_search(cover);
    if (!root || cover->reported || cover->sets->memory.failed || cover->sets->an->memory->failed) {
        return NULL;
    }
    if (!has_errors(cover->sets->an)) {
        warn_of_idle_rows(cover);
    }
    note_ranges(cover, root);
    return root;
}

static int by_number(const void *a, const void *b) {
    const keyed_row *left = *(keyed_row *const *)a;
    const keyed_row *right = *(keyed_row *const *)b;
    return left->number != right->number ? ORDER_OF(left->number, right->number) : ORDER_OF(left, right);
}

/* An amended table with one key is put back in order, running the way that it did. */
static void sort_rows(coverage *cover, keyed_row **order, size_t count) {
    const keyed_row *first = &cover->all[0];
    const keyed_row *last = first;
    for (size_t i = 0; i < cover->count; i++) {
        last = cover->all[i].layer || cover->all[i].otherwise ? last : &cover->all[i];
    }
    bool falls = first->sets[0].parts.count && last->sets[0].parts.count &&
                 cut_compare(cover->sets, first->sets[0].fractions, set_hull(first->sets[0]).from,
                             set_hull(last->sets[0]).from) > 0;
    for (size_t i = 0; i < count; i++) {
        order[i]->number = order[i]->otherwise ? INT32_MAX : falls ? -order[i]->number : order[i]->number;
    }
    qsort(order, count, sizeof *order, by_number);
}

/* Gives the rows that are left, and has the search lead to their new places. */
static size_t keep_rows(coverage *cover, model_row *rows) {
    keyed_row **order = arena_array(&cover->sets->memory, cover->count + 1, sizeof *order);
    model_row *kept = arena_array(&cover->sets->memory, cover->count + 1, sizeof *kept);
    size_t count = 0;
    if (!order || !kept) {
        return 0;
    }
    for (size_t i = 0; i < cover->count; i++) {
        if (cover->all[i].wins || !cover->all[i].narrowed) {
            order[count++] = &cover->all[i];
        }
    }
    if (cover->axis_count == 1 && cover->all[cover->count - 1].layer) {
        sort_rows(cover, order, count);
    }
    for (size_t i = 0; i < count; i++) {
        kept[i] = *order[i]->row;
        kept[i].keys = order[i]->keys;
        kept[i].narrowed = order[i]->narrowed;
        order[i]->number = (int)i;
    }
    memcpy(rows, kept, count * sizeof *rows);
    for (size_t i = 0; i < cover->leaves.count; i++) {
        const model_branch *leaf = cover->leaves.items[i];
        for (size_t at = 0; at < leaf->arms.count; at++) {
            int *choice = &leaf->arms.items[at].choice;
            *choice = *choice == NO_CHOICE ? NO_CHOICE : cover->all[*choice].number;
        }
    }
    return count;
}

static key_axis axis_of(forecaster *f, model_axis axis) {
    return (key_axis){axis.name, axis.value->type, set_of_type(&f->sets, axis.value->type),
                      first_throw(axis.value) != NULL, axis.value};
}

static bool cover_naturals(forecaster *f, const model_rule *rule) {
    model_table *chart = rule->table;
    coverage cover;
    f->natural_dice = (value_set){0};
    possible_values(f, rule, chart->keys.items[0].value);
    if (!f->natural_dice.parts.count || !start_coverage(&cover, f, rule, 1, chart->naturals.count)) {
        return false;
    }
    const model_local *dice = &rule->locals.items[chart->natural_local];
    cover.may_have_gaps = true;
    cover.axes[0] = (key_axis){span_text(dice->where, f->sets.an->memory), dice->type, f->natural_dice, true, NULL};
    enter_rows(&cover, &work_of(rule)->naturals, chart->naturals.items);
    chart->natural_lookup = settle_keys(&cover);
    if (!chart->natural_lookup) {
        return false;
    }
    for (size_t i = 0; i < cover.count; i++) {
        set_add_all(&f->sets, &f->natural_keys, cover.all[i].sets[0]);
    }
    set_tidy(&f->sets, &f->natural_keys);
    chart->naturals.count = keep_rows(&cover, chart->naturals.items);
    return true;
}

static void cover_rows(forecaster *f, const model_rule *rule) {
    model_table *chart = rule->table;
    coverage cover;
    if (!start_coverage(&cover, f, rule, chart->keys.count, chart->rows.count)) {
        return;
    }
    for (size_t i = 0; i < chart->keys.count; i++) {
        cover.axes[i] = axis_of(f, chart->keys.items[i]);
    }
    enter_rows(&cover, &work_of(rule)->rows, chart->rows.items);
    chart->lookup = settle_keys(&cover);
    if (chart->lookup && cover.count) {
        chart->rows.count = keep_rows(&cover, chart->rows.items);
        value_set domain = cover.axes[0].domain;
        chart->reach = domain.parts.count ? interval_as_range(domain.fractions, set_hull(domain))
                                          : (key_range){.no_low = true, .no_high = true};
    }
    for (size_t i = 0; chart->lookup && i < chart->keys.count; i++) {
        chart->keys.items[i].value->type.percent = cover.axes[i].type.percent;
    }
}

static void cover_columns(forecaster *f, const model_rule *rule) {
    model_table *chart = rule->table;
    coverage cover;
    if (!start_coverage(&cover, f, rule, 1, chart->cell_count)) {
        return;
    }
    cover.noun = "column";
    cover.axes[0] = axis_of(f, chart->across);
    for (size_t i = 0; i < cover.count; i++) {
        cover.all[i].written = (const ast_expr *const *)work_of(rule)->heading->cells.items + chart->keys.count + i;
        cover.all[i].where = cover.all[i].written[0]->where;
    }
    chart->column_lookup = settle_keys(&cover);
    for (size_t i = 0; i < cover.count; i++) {
        PUSH(f->sets.an, &chart->columns, cover.all[i].keys[0]);
    }
}

void cover_tables(analysis *an) {
    forecaster f;
    bool started = forecaster_start(&f, an);
    for (size_t i = 0; started && i < an->rules->rules.count && !f.sets.memory.failed && !an->memory->failed; i++) {
        const model_rule *rule = an->rules->rules.items[i];
        const rule_work *work = work_of(rule);
        if (!rule->table || work->checker != work || work->broken) {
            continue;
        }
        f.natural_keys = (value_set){0};
        if (!rule->table->naturals.count || cover_naturals(&f, rule)) {
            cover_rows(&f, rule);
        }
        if (rule->table->across.value) {
            cover_columns(&f, rule);
        }
    }
    forecaster_end(&f);
}
