/* Builds a table's decision tree, by coordinate compression. A key's values are cut wherever a row starts or stops, so
 * each piece lies wholly inside a row or wholly outside it: the rows 2-6 and 6-12 make the pieces 2-5, 6 and 7-12. A
 * piece that can occur is a gap if no row has it, and an overlap if two do. With several keys, the rows that share a
 * piece are cut up again by the next key, which can take exponential time, so the work is bounded. */
#include "lang/analysis/lint/coverage.h"

/* The unit of work is one look at a row. */
enum { MOST_WORK = 20000000, WORK_OF_A_BRANCH = 20, MOST_REPORTED = 5 };

typedef LIST(int) place_list;

/* Piece i lies between cuts i and i + 1. */
typedef struct {
    value_set cuts; /* Each is where a part starts. */
    size_t count;
} pieces;

static bool is_stopped(const coverage *cover) {
    return cover->work > MOST_WORK || cover->reported >= (cover->axis_count > 1 ? 1 : MOST_REPORTED) ||
           cover->sets->memory.failed;
}

static void add_cut(coverage *cover, value_set *cuts, cut at) {
    if (cut_is_finite(at)) {
        set_add(cover->sets, cuts, (interval){at, {0, CUT_HIGHEST}});
    }
}

static pieces cut_up(coverage *cover, size_t axis, place_list rows) {
    value_set cuts =
        set_of_type(cover->sets, plain_type(cover->axes[axis].type.tag == TYPE_FRACTION ? TYPE_FRACTION : TYPE_NUMBER));
    for (size_t i = 0; i < rows.count; i++) {
        value_set keys = cover->all[rows.items[i]].sets[axis];
        cover->work += keys.parts.count * 4;
        for (size_t part = 0; part < keys.parts.count; part++) {
            add_cut(cover, &cuts, keys.parts.items[part].from);
            add_cut(cover, &cuts, keys.parts.items[part].to);
        }
    }
    sort_intervals(cover->sets, &cuts);
    size_t kept = 0;
    for (size_t i = 0; i < cuts.parts.count; i++) {
        if (!kept ||
            cut_compare(cover->sets, cuts.fractions, cuts.parts.items[kept - 1].from, cuts.parts.items[i].from)) {
            cuts.parts.items[kept++] = cuts.parts.items[i];
        }
    }
    return (pieces){cuts, kept};
}

static interval piece_at(const pieces *all, size_t at) {
    const interval *parts = all->cuts.parts.items;
    return (interval){parts[at].from, at + 1 < all->count ? parts[at + 1].from : (cut){0, CUT_HIGHEST}};
}

static size_t piece_from(const coverage *cover, const pieces *all, cut from) {
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cut_compare(cover->sets, all->cuts.fractions, all->cuts.parts.items[middle].from, from) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool can_occur(coverage *cover, size_t axis, interval piece) {
    cover->path[axis] = piece;
    return set_meets(cover->sets, cover->axes[axis].domain, piece);
}

/* Asked before anything is reported. */
static bool truly_occurs(coverage *cover) {
    forecast_keys(cover);
    for (size_t i = 0; i < cover->axis_count; i++) {
        if (!set_meets(cover->sets, cover->axes[i].domain, cover->path[i])) {
            return false;
        }
    }
    return true;
}

static bool same_cells(const coverage *cover, const keyed_row *a, const keyed_row *b) {
    for (size_t i = 0; i < cover->rule->table->cell_count; i++) {
        if (!same_wording(a->row->cells[i]->where, b->row->cells[i]->where)) {
            return false;
        }
    }
    return true;
}

static void claim(coverage *cover, int *holder, int place, bool occurs) {
    keyed_row *row = &cover->all[place];
    keyed_row *old = *holder == NO_CHOICE ? NULL : &cover->all[*holder];
    if (!old) {
        row->changes = true;
        *holder = place;
    } else if (row->otherwise) {
        return;
    } else if (old->layer == row->layer) {
        if (occurs && truly_occurs(cover)) {
            report_overlap(cover, old, row);
        }
    } else {
        if (occurs && old->layer && !file_builds_on(cover->sets->an, row->where.file, old->layer->where.file) &&
            truly_occurs(cover)) {
            cover->reported++;
            report_rival_amendments(cover->sets->an, row->where, old->where,
                                    message_text(cover->sets->an, "this row of \"%s\"", cover->rule->name));
        }
        row->changes = row->changes || !same_cells(cover, old, row);
        old->narrowed = true;
        *holder = place;
    }
}

static void add_arm(coverage *cover, model_branch *branch, cut from, const model_branch *next, int choice) {
    size_t count = branch->arms.count;
    if (!count || branch->arms.items[count - 1].next != next || branch->arms.items[count - 1].choice != choice) {
        PUSH(cover->sets->an, &branch->arms, (model_arm){from.value, next, choice, from.side == CUT_ABOVE});
    }
}

static const keyed_row *holder_at(const coverage *cover, const int *holders, size_t at, size_t count) {
    return at < count && holders[at] != NO_CHOICE ? &cover->all[holders[at]] : NULL;
}

static void choose_rows(coverage *cover, model_branch *branch, place_list rows, bool occurs) {
    size_t axis = cover->axis_count - 1;
    pieces all = cut_up(cover, axis, rows);
    int *holders = arena_array(&cover->sets->memory, all.count + 1, sizeof *holders);
    for (size_t at = 0; holders && at < all.count; at++) {
        holders[at] = NO_CHOICE;
    }
    for (size_t i = 0; holders && i < rows.count; i++) {
        value_set keys = cover->all[rows.items[i]].sets[axis];
        size_t reported = cover->reported;
        for (size_t part = 0; part < keys.parts.count; part++) {
            size_t end = piece_from(cover, &all, keys.parts.items[part].to);
            for (size_t at = piece_from(cover, &all, keys.parts.items[part].from); at < end && !is_stopped(cover);
                 at++) {
                cover->work++;
                claim(cover, &holders[at], rows.items[i],
                      occurs && cover->reported == reported && can_occur(cover, axis, piece_at(&all, at)));
            }
        }
    }
    for (size_t at = 0; holders && at < all.count && !is_stopped(cover); at++) {
        bool reached = occurs && can_occur(cover, axis, piece_at(&all, at));
        if (holders[at] != NO_CHOICE) {
            cover->all[holders[at]].wins = true;
            cover->all[holders[at]].is_reached |= reached;
        } else if (reached && !cover->may_have_gaps && truly_occurs(cover)) {
            report_gap(cover, holder_at(cover, holders, at - 1, all.count),
                       holder_at(cover, holders, at + 1, all.count));
        }
        add_arm(cover, branch, piece_at(&all, at).from, NULL, holders[at]);
    }
    (void)ARENA_PUSH(&cover->sets->memory, &cover->leaves, branch);
}

static const model_branch *build_branch(coverage *cover, size_t axis, place_list rows, bool occurs);

static void divide_rows(coverage *cover, model_branch *branch, size_t axis, place_list rows, bool occurs) {
    pieces all = cut_up(cover, axis, rows);
    place_list *sharing = arena_array(&cover->sets->memory, all.count + 1, sizeof *sharing);
    for (size_t i = 0; sharing && i < rows.count; i++) {
        value_set keys = cover->all[rows.items[i]].sets[axis];
        for (size_t part = 0; part < keys.parts.count; part++) {
            size_t end = piece_from(cover, &all, keys.parts.items[part].to);
            for (size_t at = piece_from(cover, &all, keys.parts.items[part].from); at < end && !is_stopped(cover);
                 at++) {
                cover->work += 2;
                (void)ARENA_PUSH(&cover->sets->memory, &sharing[at], rows.items[i]);
            }
        }
    }
    for (size_t at = 0; sharing && at < all.count && !is_stopped(cover); at++) {
        bool reached = occurs && can_occur(cover, axis, piece_at(&all, at));
        const model_branch *next =
            sharing[at].count || reached ? build_branch(cover, axis + 1, sharing[at], reached) : NULL;
        add_arm(cover, branch, piece_at(&all, at).from, next, NO_CHOICE);
    }
}

static const model_branch *build_branch(coverage *cover, size_t axis, place_list rows, bool occurs) {
    model_branch *branch = ARENA_NEW(cover->sets->an->memory, model_branch);
    cover->work += WORK_OF_A_BRANCH;
    if (branch && axis + 1 == cover->axis_count) {
        choose_rows(cover, branch, rows, occurs);
    } else if (branch) {
        divide_rows(cover, branch, axis, rows, occurs);
    }
    return branch;
}

const model_branch *build_search(coverage *cover) {
    place_list rows = {0};
    for (size_t i = 0; i < cover->count; i++) {
        (void)ARENA_PUSH(&cover->sets->memory, &rows, (int)i);
    }
    cover->path = arena_array(&cover->sets->memory, cover->axis_count, sizeof *cover->path);
    const model_branch *root = cover->path ? build_branch(cover, 0, rows, true) : NULL;
    if (cover->work > MOST_WORK) {
        cover->reported++;
        problem_error(cover->sets->an->found, cover->rule->where,
                      "the rows of \"%s\" cut across one another in too many ways to check", cover->rule->name);
        problem_advice(cover->sets->an->found, "split it into tables with fewer keys.");
    }
    return root;
}
