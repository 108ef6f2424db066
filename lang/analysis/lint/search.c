/* Cutting each key's values wherever a row starts or stops, and deciding which row has each piece. */
#include "lang/analysis/lint/coverage.h"

/* The unit of work is one look at a row. */
enum { MOST_WORK = 20000000, WORK_OF_A_BRANCH = 20, MOST_REPORTED = 5 };

typedef LIST(int) place_list;

/* Piece i lies between cuts i and i + 1. */
typedef struct {
    value_set cuts; /* Each is where a part starts. */
    size_t count;
} pieces;

static bool is_stopped(const contest *table) {
    return table->work > MOST_WORK || table->reported >= (table->axis_count > 1 ? 1 : MOST_REPORTED) ||
           table->sets->memory.failed;
}

static void add_cut(contest *table, value_set *cuts, cut at) {
    if (cut_is_finite(at)) {
        set_add(table->sets, cuts, (interval){at, {0, CUT_HIGHEST}});
    }
}

static pieces cut_up(contest *table, size_t axis, place_list rows) {
    value_set cuts =
        set_of_type(table->sets, plain_type(table->axes[axis].type.tag == TYPE_FRACTION ? TYPE_FRACTION : TYPE_NUMBER));
    for (size_t i = 0; i < rows.count; i++) {
        value_set keys = table->all[rows.items[i]].sets[axis];
        table->work += keys.parts.count * 4;
        for (size_t part = 0; part < keys.parts.count; part++) {
            add_cut(table, &cuts, keys.parts.items[part].from);
            add_cut(table, &cuts, keys.parts.items[part].to);
        }
    }
    sort_intervals(table->sets, &cuts);
    size_t kept = 0;
    for (size_t i = 0; i < cuts.parts.count; i++) {
        if (!kept ||
            cut_compare(table->sets, cuts.fractions, cuts.parts.items[kept - 1].from, cuts.parts.items[i].from)) {
            cuts.parts.items[kept++] = cuts.parts.items[i];
        }
    }
    return (pieces){cuts, kept};
}

static interval piece_at(const pieces *all, size_t at) {
    const interval *parts = all->cuts.parts.items;
    return (interval){parts[at].from, at + 1 < all->count ? parts[at + 1].from : (cut){0, CUT_HIGHEST}};
}

static size_t piece_from(const contest *table, const pieces *all, cut from) {
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cut_compare(table->sets, all->cuts.fractions, all->cuts.parts.items[middle].from, from) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool can_occur(contest *table, size_t axis, interval piece) {
    table->path[axis] = piece;
    return set_meets(table->sets, table->axes[axis].domain, piece);
}

/* Asked before anything is reported. */
static bool truly_occurs(contest *table) {
    forecast_keys(table);
    for (size_t i = 0; i < table->axis_count; i++) {
        if (!set_meets(table->sets, table->axes[i].domain, table->path[i])) {
            return false;
        }
    }
    return true;
}

static bool same_cells(const contest *table, const contender *a, const contender *b) {
    for (size_t i = 0; i < table->rule->table->cell_count; i++) {
        if (!same_wording(a->row->cells[i]->where, b->row->cells[i]->where)) {
            return false;
        }
    }
    return true;
}

static void claim(contest *table, int *holder, int place, bool occurs) {
    contender *row = &table->all[place];
    contender *old = *holder == NO_CHOICE ? NULL : &table->all[*holder];
    if (!old) {
        row->changes = true;
        *holder = place;
    } else if (row->otherwise) {
        return;
    } else if (old->layer == row->layer) {
        if (occurs && truly_occurs(table)) {
            report_overlap(table, old, row);
        }
    } else {
        if (occurs && old->layer && !file_builds_on(table->sets->an, row->where.file, old->layer->where.file) &&
            truly_occurs(table)) {
            table->reported++;
            report_rival_amendments(table->sets->an, row->where, old->where,
                                    message_text(table->sets->an, "this row of \"%s\"", table->rule->name));
        }
        row->changes = row->changes || !same_cells(table, old, row);
        old->narrowed = true;
        *holder = place;
    }
}

static void add_arm(contest *table, model_branch *branch, cut from, const model_branch *next, int choice) {
    size_t count = branch->arms.count;
    if (!count || branch->arms.items[count - 1].next != next || branch->arms.items[count - 1].choice != choice) {
        PUSH(table->sets->an, &branch->arms, (model_arm){from.value, next, choice, from.side == CUT_ABOVE});
    }
}

static const contender *holder_at(const contest *table, const int *holders, size_t at, size_t count) {
    return at < count && holders[at] != NO_CHOICE ? &table->all[holders[at]] : NULL;
}

static void choose_rows(contest *table, model_branch *branch, place_list rows, bool occurs) {
    size_t axis = table->axis_count - 1;
    pieces all = cut_up(table, axis, rows);
    int *holders = arena_array(&table->sets->memory, all.count + 1, sizeof *holders);
    for (size_t at = 0; holders && at < all.count; at++) {
        holders[at] = NO_CHOICE;
    }
    for (size_t i = 0; holders && i < rows.count; i++) {
        value_set keys = table->all[rows.items[i]].sets[axis];
        size_t reported = table->reported;
        for (size_t part = 0; part < keys.parts.count; part++) {
            size_t end = piece_from(table, &all, keys.parts.items[part].to);
            for (size_t at = piece_from(table, &all, keys.parts.items[part].from); at < end && !is_stopped(table);
                 at++) {
                table->work++;
                claim(table, &holders[at], rows.items[i],
                      occurs && table->reported == reported && can_occur(table, axis, piece_at(&all, at)));
            }
        }
    }
    for (size_t at = 0; holders && at < all.count && !is_stopped(table); at++) {
        bool reached = occurs && can_occur(table, axis, piece_at(&all, at));
        if (holders[at] != NO_CHOICE) {
            table->all[holders[at]].wins = true;
            table->all[holders[at]].is_reached |= reached;
        } else if (reached && !table->may_have_gaps && truly_occurs(table)) {
            report_gap(table, holder_at(table, holders, at - 1, all.count),
                       holder_at(table, holders, at + 1, all.count));
        }
        add_arm(table, branch, piece_at(&all, at).from, NULL, holders[at]);
    }
    (void)ARENA_PUSH(&table->sets->memory, &table->leaves, branch);
}

static const model_branch *build_branch(contest *table, size_t axis, place_list rows, bool occurs);

static void divide_rows(contest *table, model_branch *branch, size_t axis, place_list rows, bool occurs) {
    pieces all = cut_up(table, axis, rows);
    place_list *sharing = arena_array(&table->sets->memory, all.count + 1, sizeof *sharing);
    for (size_t i = 0; sharing && i < rows.count; i++) {
        value_set keys = table->all[rows.items[i]].sets[axis];
        for (size_t part = 0; part < keys.parts.count; part++) {
            size_t end = piece_from(table, &all, keys.parts.items[part].to);
            for (size_t at = piece_from(table, &all, keys.parts.items[part].from); at < end && !is_stopped(table);
                 at++) {
                table->work += 2;
                (void)ARENA_PUSH(&table->sets->memory, &sharing[at], rows.items[i]);
            }
        }
    }
    for (size_t at = 0; sharing && at < all.count && !is_stopped(table); at++) {
        bool reached = occurs && can_occur(table, axis, piece_at(&all, at));
        const model_branch *next =
            sharing[at].count || reached ? build_branch(table, axis + 1, sharing[at], reached) : NULL;
        add_arm(table, branch, piece_at(&all, at).from, next, NO_CHOICE);
    }
}

static const model_branch *build_branch(contest *table, size_t axis, place_list rows, bool occurs) {
    model_branch *branch = ARENA_NEW(table->sets->an->memory, model_branch);
    table->work += WORK_OF_A_BRANCH;
    if (branch && axis + 1 == table->axis_count) {
        choose_rows(table, branch, rows, occurs);
    } else if (branch) {
        divide_rows(table, branch, axis, rows, occurs);
    }
    return branch;
}

const model_branch *build_search(contest *table) {
    place_list rows = {0};
    for (size_t i = 0; i < table->count; i++) {
        (void)ARENA_PUSH(&table->sets->memory, &rows, (int)i);
    }
    table->path = arena_array(&table->sets->memory, table->axis_count, sizeof *table->path);
    const model_branch *root = table->path ? build_branch(table, 0, rows, true) : NULL;
    if (table->work > MOST_WORK) {
        table->reported++;
        problem_error(table->sets->an->found, table->rule->where,
                      "the rows of \"%s\" cut across one another in too many ways to check", table->rule->name);
        problem_advice(table->sets->an->found, "split it into tables with fewer keys.");
    }
    return root;
}
