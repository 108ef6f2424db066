/* Makes one cluster from a step and all the clusters that it involves. */
#include "interp/odds/scenario/step.h"

#include <string.h>

enum { CROWDED_ROWS = 512 };
#define NO_COLUMN_HERE SIZE_MAX

typedef struct {
    step *move;
    bool crowded;
    cluster *made;
    word *joined;  /* A row of each involved cluster, side by side. */
    word *sources; /* For each column that is made: where it is in `joined`, or -1 if its place is known. */
    word *before, *after;
} joining;

static step_target *target_at(const step *move, word place) {
    int32_t number = intern_find(&move->target_places, &place, sizeof place);
    return number == NOT_INTERNED ? NULL : &move->targets.items[number];
}

static bool always_written(const step *move, const step_target *target) {
    return target && target->writers == move->continuing;
}

/* An unknown place that only some endings write keeps its old value in the others. */
static bool involve_targets(step *move) {
    for (size_t i = 0; i < move->targets.count; i++) {
        step_target *target = &move->targets.items[i];
        const place_note *about = place_note_of(move->path, target->place);
        target->column = NO_COLUMN_HERE;
        if (!about || (!always_written(move, target) && place_holds(move->path, target->place) == WORD_UNKNOWN &&
                       about->owner && !step_involve(move, about->owner))) {
            return false;
        }
    }
    return true;
}

static double joined_rows(const step *move) {
    double rows = 1;
    for (size_t i = 0; i < move->involved.count; i++) {
        rows *= (double)tally_count(&move->involved.items[i]->rows);
    }
    return rows * (double)move->endings.count / (double)move->leaves;
}

/* Whether a column's old value is wanted after the step. It may be forgotten here and now. */
static bool outlasts(joining *work, const cluster *joint, size_t column) {
    spine *path = work->move->path;
    word place = joint->places[column];
    if (!cluster_owns(path, joint, column) || !place_is_live(path, place) ||
        always_written(work->move, target_at(work->move, place))) {
        return false;
    }
    if (work->crowded && place_can_be_forgotten(path, place)) {
        place_forget(path, place);
        return false;
    }
    return true;
}

static bool is_needed(spine *path, const cluster *joint, size_t column) {
    const place_note *about = place_note_of(path, joint->places[column]);
    return about->owner == joint && about->needed == path->steps;
}

/* Merges the rows that differ only in columns which nothing will read. */
static bool narrow(joining *work, cluster *joint) {
    spine *path = work->move->path;
    odds_engine *engine = path->engine;
    scratch *space = borrow(engine, 2 * joint->width);
    if (!space) {
        return false;
    }
    word *kept = space->words.items;
    word *row = kept + joint->width;
    size_t width = 0;
    for (size_t column = 0; column < joint->width; column++) {
        place_note *about = place_note_of(path, joint->places[column]);
        if (is_needed(path, joint, column) || outlasts(work, joint, column)) {
            kept[width++] = (word)column;
        } else if (about->owner == joint) {
            about->owner = NULL;
        }
    }
    if (width < joint->width) {
        tally rows = {0};
        for (size_t i = 0; i < tally_count(&joint->rows) && engine_ok(engine); i++) {
            for (size_t j = 0; j < width; j++) {
                row[j] = tally_row(&joint->rows, i)[kept[j]];
            }
            tally_add(engine, &rows, row, width, joint->rows.weights.items[i].count,
                      joint->rows.weights.items[i].denominator);
        }
        tally_free(engine, &joint->rows);
        joint->rows = rows;
        for (size_t j = 0; j < width; j++) {
            joint->places[j] = joint->places[kept[j]];
            place_note_of(path, joint->places[j])->column = j;
        }
        joint->width = width;
    }
    give_back(engine, space);
    return engine_ok(engine);
}

/* From here on, a node's place is where to find its value in the joined row. */
static size_t lay_side_by_side(step *move) {
    size_t width = 0;
    for (size_t i = 0; i < move->involved.count; i++) {
        move->involved.items[i]->offset = width;
        width += move->involved.items[i]->width;
    }
    for (size_t i = 0; i < move->nodes.count; i++) {
        step_node *node = &move->nodes.items[i];
        if (!node->is_leaf) {
            place_note *about = place_note_of(move->path, node->place);
            about->read = true;
            node->place = (word)(about->owner->offset + about->column);
        }
    }
    return width;
}

static void add_column(joining *work, word place, word source) {
    step_target *target = target_at(work->move, place);
    if (target) {
        target->column = work->made->width;
        place_note_of(work->move->path, place)->read = false;
    }
    work->sources[work->made->width] = source;
    work->before[work->made->width] = place_holds(work->move->path, place);
    work->made->places[work->made->width++] = place;
}

static void choose_columns(joining *work) {
    step *move = work->move;
    for (size_t i = 0; i < move->involved.count; i++) {
        const cluster *joint = move->involved.items[i];
        for (size_t column = 0; column < joint->width; column++) {
            if (outlasts(work, joint, column)) {
                add_column(work, joint->places[column], (word)(joint->offset + column));
            }
        }
    }
    for (size_t i = 0; i < move->targets.count; i++) {
        const step_target *target = &move->targets.items[i];
        if (target->column == NO_COLUMN_HERE && place_is_live(move->path, target->place) &&
            (always_written(move, target) || place_holds(move->path, target->place) != WORD_UNKNOWN)) {
            add_column(work, target->place, -1);
        }
    }
}

static const step_node *leaf_for(const step *move, const word *joined) {
    const step_node *node = move->nodes.items;
    while (!node->is_leaf) {
        word value = joined[node->place];
        size_t low = node->first;
        for (size_t count = node->count; count > 1;) {
            size_t half = count / 2;
            low += move->nodes.items[low + half].value <= value ? half : 0;
            count -= half;
        }
        node = &move->nodes.items[low];
        move->path->engine->work++;
    }
    return node;
}

static bool add_endings(joining *work, const weight *share, weight *part) {
    step *move = work->move;
    odds_engine *engine = move->path->engine;
    size_t width = work->made->width;
    for (size_t i = 0; i < width; i++) {
        if (work->sources[i] >= 0) {
            work->before[i] = work->joined[work->sources[i]];
        }
    }
    const step_node *leaf = leaf_for(move, work->joined);
    for (size_t i = 0; i < leaf->count && engine_ok(engine); i++) {
        const step_ending *ending = &move->endings.items[leaf->first + i];
        weight_multiply(engine, part, share, ending->chance.count, ending->chance.denominator);
        if (ending->finishes) {
            weight_multiply(engine, part, part, move->path->alive.count, move->path->alive.denominator);
            if (ending->endless) {
                tally_add_endless(engine, &move->path->outcomes, NULL, part->count, part->denominator);
            } else {
                tally_add(engine, &move->path->outcomes, &ending->outcome, 1, part->count, part->denominator);
            }
            continue;
        }
        memcpy(work->after, work->before, width * sizeof(word));
        for (size_t j = 0; j < ending->write_count; j++) {
            step_write write = move->writes.items[ending->first_write + j];
            if (move->targets.items[write.target].column != NO_COLUMN_HERE) {
                work->after[move->targets.items[write.target].column] = write.value;
            }
        }
        tally_add(engine, &work->made->rows, work->after, width, part->count, part->denominator);
    }
    return spend(engine, 2 + width / 4);
}

static bool join_from(joining *work, size_t next, const weight *share) {
    odds_engine *engine = work->move->path->engine;
    scratch *part = borrow(engine, 0);
    if (!part) {
        return false;
    }
    if (next == work->move->involved.count) {
        add_endings(work, share, &part->share);
    } else {
        const cluster *joint = work->move->involved.items[next];
        for (size_t i = 0; i < tally_count(&joint->rows) && engine_ok(engine); i++) {
            memcpy(work->joined + joint->offset, tally_row(&joint->rows, i), joint->width * sizeof(word));
            const weight *chance = &joint->rows.weights.items[i];
            weight_multiply(engine, &part->share, share, chance->count, chance->denominator);
            join_from(work, next + 1, &part->share);
        }
    }
    give_back(engine, part);
    return engine_ok(engine);
}

/* What has finished or gone missing comes off the spine's own chance, and the cluster's weights add up to 1 again. */
static bool make_whole(spine *path, cluster *made, mpz_t mass) {
    odds_engine *engine = path->engine;
    int32_t denominator = tally_level(engine, &made->rows);
    tally_mass(&made->rows, mass);
    if (mpz_cmp(mass, denominator_value(engine, denominator)) == 0) {
        return engine_ok(engine);
    }
    weight_multiply(engine, &path->alive, &path->alive, mass, denominator);
    if (mpz_sgn(mass) == 0 || !spend(engine, (uint64_t)divisor_cost((double)big_size(path->alive.count)))) {
        return engine_ok(engine);
    }
    tally_set_denominator(&made->rows, denominator_of(engine, mass));
    mpz_gcd(mass, path->alive.count, denominator_value(engine, path->alive.denominator));
    mpz_divexact(path->alive.count, path->alive.count, mass);
    mpz_divexact(mass, denominator_value(engine, path->alive.denominator), mass);
    path->alive.denominator = denominator_of(engine, mass);
    return engine_ok(engine);
}

bool step_join(step *move) {
    spine *path = move->path;
    odds_engine *engine = path->engine;
    if (!involve_targets(move)) {
        return false;
    }
    joining work = {.move = move, .crowded = joined_rows(move) > CROWDED_ROWS};
    for (size_t i = 0; move->involved.count > 1 && i < move->involved.count; i++) {
        if (!narrow(&work, move->involved.items[i])) {
            return false;
        }
    }
    size_t joined = lay_side_by_side(move);
    size_t most = joined + move->targets.count;
    scratch *space = afford(engine, 20 + joined_rows(move) * 4, 0) ? borrow(engine, joined + 3 * most) : NULL;
    work.made = space ? cluster_new(path, most) : NULL;
    if (!work.made) {
        return false;
    }
    work.joined = space->words.items;
    work.sources = work.joined + joined;
    work.before = work.sources + most;
    work.after = work.before + most;
    choose_columns(&work);
    weight_set_one(&space->share);
    if (!join_from(&work, 0, &space->share) || !make_whole(path, work.made, space->share.count)) {
        return false;
    }
    give_back(engine, space);
    while (move->involved.count) {
        cluster_free(path, move->involved.items[--move->involved.count]);
    }
    return tally_count(&work.made->rows) == 0 || cluster_adopt(path, work.made);
}
