#include "interp/odds/scenario/step.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/loop.h"

enum { DEEPEST_TREE = 4000 };

static bool add_write(step *move, word place, word value) {
    bool added = false;
    int32_t target = intern(&move->target_places, &place, sizeof place, &added);
    if (!allocated(move->path->engine, target != NOT_INTERNED &&
                                           (!added || LIST_PUSH(&move->targets, (step_target){.place = place})) &&
                                           LIST_PUSH(&move->writes, (step_write){(size_t)target, value}))) {
        return false;
    }
    move->targets.items[target].writers++;
    return true;
}

static bool add_writes(step *move, const word *state) {
    spine *path = move->path;
    const frame *top = top_frame(path);
    if (state[STATE_WHERE] == WHERE_RETURNED) {
        const frame *caller = top - 1;
        add_write(move, register_place(caller, caller->map->steps[caller->at - 1].writes), state[STATE_REGISTERS]);
    } else {
        register_list live = plan_live(path->engine, top->map, (int32_t)state[STATE_WHERE]);
        for (size_t i = 0; i < live.count; i++) {
            word place = register_place(top, live.items[i]);
            word value = state[STATE_REGISTERS + i];
            if (value != place_holds(path, place) || !is_live(&top->map->live, top->at, live.items[i])) {
                add_write(move, place, value);
            }
        }
    }
    size_t count = 0;
    const word *pairs = overlay_pairs(path->engine, state[STATE_OVERLAY], &count);
    for (size_t i = 0; i < count; i++) {
        add_write(move, pairs[2 * i], pairs[2 * i + 1]);
    }
    return engine_ok(path->engine);
}

static bool meets_the_others(step *move, word where) {
    if (move->continuing++ == 0 || where == move->where) {
        move->where = where;
        return true;
    }
    bool returns = where == WHERE_RETURNED || move->where == WHERE_RETURNED;
    word furthest = where > move->where ? where : move->where;
    move->to = returns ? top_frame(move->path)->map->body->length : (int32_t)furthest;
    move->scattered = true;
    return false;
}

static bool add_leaf(step *move, size_t node, const tally *ends) {
    odds_engine *engine = move->path->engine;
    move->nodes.items[node].is_leaf = true;
    move->nodes.items[node].first = move->endings.count;
    move->nodes.items[node].count = tally_count(ends);
    for (size_t i = 0; i < tally_count(ends); i++) {
        const word *state = tally_row(ends, i);
        const weight *chance = &ends->weights.items[i];
        step_ending ending = {.chance.denominator = chance->denominator, .first_write = move->writes.count};
        ending.endless = state[STATE_WHERE] == WHERE_NEVER;
        ending.finishes = ending.endless || (state[STATE_WHERE] == WHERE_RETURNED && move->path->frames.count == 1);
        ending.outcome = ending.finishes && !ending.endless ? state[STATE_REGISTERS] : 0;
        if (!ending.finishes && (!meets_the_others(move, state[STATE_WHERE]) || !add_writes(move, state))) {
            return false;
        }
        ending.write_count = move->writes.count - ending.first_write;
        size_t bytes = 2 * (sizeof ending + sizeof(step_node) + ending.write_count * sizeof(step_write));
        move->bytes += bytes;
        engine->bytes += bytes;
        if (!allocated(engine, big_freeze(&move->memory, ending.chance.count, chance->count) &&
                                   LIST_PUSH(&move->endings, ending)) ||
            !spend(engine, 6 + 3 * ending.write_count)) {
            return false;
        }
    }
    move->too_many = ++move->leaves == move->most_leaves;
    return !move->too_many;
}

/* Either makes the node a leaf, or sets the place that it needs. */
static bool attempt(step *move, size_t node) {
    odds_engine *engine = move->path->engine;
    const frame *top = top_frame(move->path);
    engine_new_world(engine);
    size_t log_count = engine->log_base;
    cursor start = {top->map, top->at, move->path->stack.items + top->base};
    tally *ends = tally_take(engine);
    engine->needed = -1;
    if (ends && spend(engine, 20) && flow_run(engine, &start, BEFORE_ALL, move->to, ends)) {
        ends = loop_tail_calls(engine, ends);
    }
    world_roll_back(&engine->vm->state, log_count);
    if (engine->state == RUN_NEEDS_CELL) {
        move->nodes.items[node].place =
            engine->needed >= 0 ? register_place(top, engine->needed) : (word)engine->vm->needed_cell;
        engine_recover(engine);
        return true;
    }
    if (!ends || !engine_ok(engine)) {
        return false;
    }
    state_add_never(engine, ends);
    bool added = add_leaf(move, node, ends);
    tally_return(engine, ends);
    return added;
}

bool step_involve(step *move, cluster *joint) {
    if (joint->order) {
        return true;
    }
    size_t rows = tally_count(&joint->rows);
    if (!allocated(move->path->engine, LIST_PUSH(&move->involved, joint))) {
        return false;
    }
    joint->order = calloc(rows, sizeof *joint->order);
    for (size_t i = 0; joint->order && i < rows; i++) {
        joint->order[i].row = i;
    }
    joint->low = 0;
    joint->high = rows;
    return allocated(move->path->engine, joint->order != NULL);
}

static int by_value(const void *a, const void *b) {
    const ranked_row *left = a;
    const ranked_row *right = b;
    if (left->value != right->value) {
        return left->value < right->value ? -1 : 1;
    }
    return left->row < right->row ? -1 : 1;
}

/* Sorts the rows in hand by one column, and adds a child for each value. */
static bool add_children(step *move, size_t node, cluster *joint, size_t column) {
    odds_engine *engine = move->path->engine;
    size_t count = joint->high - joint->low;
    ranked_row *rows = joint->order + joint->low;
    for (size_t i = 0; i < count; i++) {
        rows[i].value = tally_row(&joint->rows, rows[i].row)[column];
    }
    qsort(rows, count, sizeof *rows, by_value);
    move->nodes.items[node].first = move->nodes.count;
    for (size_t i = 0; i < count; i++) {
        if ((i == 0 || rows[i].value != rows[i - 1].value) &&
            !allocated(engine, LIST_PUSH(&move->nodes, (step_node){.value = rows[i].value}))) {
            return false;
        }
    }
    move->nodes.items[node].count = move->nodes.count - move->nodes.items[node].first;
    return spend(engine, 4 + count * (count > 256 ? 12 : 4));
}

/* Puts in its place every column that has one value in the rows in hand. */
static bool assume(step *move, const cluster *joint) {
    spine *path = move->path;
    for (size_t column = 0; column < joint->width; column++) {
        if (!cluster_owns(path, joint, column)) {
            continue;
        }
        word place = joint->places[column];
        word value = tally_row(&joint->rows, joint->order[joint->low].row)[column];
        size_t alike = joint->low + 1;
        while (alike < joint->high && tally_row(&joint->rows, joint->order[alike].row)[column] == value) {
            alike++;
        }
        spend(path->engine, 1 + alike - joint->low);
        if (alike == joint->high && (place >= 0 || allocated(path->engine, LIST_PUSH(&move->assumed, place)))) {
            place_set(path, place, value);
        }
    }
    return engine_ok(path->engine);
}

static bool explore(step *move, size_t node, int depth) {
    spine *path = move->path;
    if (depth > DEEPEST_TREE) {
        return engine_fail(path->engine, RUN_OVER_BUDGET);
    }
    if (!attempt(move, node) || move->nodes.items[node].is_leaf) {
        return move->nodes.items[node].is_leaf && engine_ok(path->engine) && !move->scattered && !move->too_many;
    }
    place_note *about = place_note_of(path, move->nodes.items[node].place);
    if (!about || !about->owner) {
        return about && spine_learn(path, about->lesson);
    }
    about->needed = path->steps;
    cluster *joint = about->owner;
    if (!step_involve(move, joint) || !add_children(move, node, joint, about->column)) {
        return false;
    }
    size_t low = joint->low;
    size_t high = joint->high;
    size_t log_count = path->engine->vm->state.log.count;
    size_t assumed = move->assumed.count;
    bool going = true;
    joint->high = low;
    for (size_t child = move->nodes.items[node].first; going && joint->high < high; child++) {
        joint->low = joint->high;
        while (joint->high < high && joint->order[joint->high].value == move->nodes.items[child].value) {
            joint->high++;
        }
        going = assume(move, joint) && explore(move, child, depth + 1);
        world_roll_back(&path->engine->vm->state, log_count);
        while (move->assumed.count > assumed) {
            place_set(path, move->assumed.items[--move->assumed.count], WORD_UNKNOWN);
        }
    }
    joint->low = low;
    joint->high = high;
    return going;
}

bool step_explore(step *move) {
    move->path->steps++;
    return allocated(move->path->engine, LIST_PUSH(&move->nodes, (step_node){0})) && explore(move, 0, 0);
}

void step_free(step *move) {
    for (size_t i = 0; i < move->involved.count; i++) {
        free(move->involved.items[i]->order);
        move->involved.items[i]->order = NULL;
    }
    LIST_FREE(&move->nodes);
    LIST_FREE(&move->endings);
    LIST_FREE(&move->writes);
    LIST_FREE(&move->targets);
    LIST_FREE(&move->involved);
    LIST_FREE(&move->assumed);
    intern_free(&move->target_places);
    arena_free(&move->memory);
    move->path->engine->bytes -= move->bytes;
}
