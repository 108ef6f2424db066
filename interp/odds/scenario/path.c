#include "interp/odds/scenario/path.h"

#include "interp/odds/flow/overlay.h"

#include <string.h>

/* Makes a list at least this long, with zeros. */
#define LIST_EXTEND(list, wanted)                                                                                      \
    ((list)->count >= (wanted) ||                                                                                      \
     (LIST_RESERVE(list, wanted) &&                                                                                    \
      memset((list)->items + (list)->count, 0, ((wanted) - (list)->count) * sizeof *(list)->items) &&                  \
      ((list)->count = (wanted))))

#define LIST_COPY(list, from)                                                                                          \
    (((list)->count = 0) == (from)->count ||                                                                           \
     (LIST_RESERVE(list, (from)->count) &&                                                                             \
      memcpy((list)->items, (from)->items, (from)->count * sizeof *(list)->items) && ((list)->count = (from)->count)))

word place_holds(const scenario_path *path, word place) {
    const world *state = &path->engine->vm->state;
    if (place < 0) {
        return (size_t)~place < path->stack.count ? path->stack.items[~place] : 0;
    }
    if (path->waits) {
        return (size_t)place < path->cells.count ? path->cells.items[place] : 0;
    }
    return (size_t)place < state->cells.count ? state->cells.items[place] : 0;
}

bool place_set(scenario_path *path, word place, word value) {
    if (place >= 0 && !path->waits) {
        return allocated(path->engine, world_write(&path->engine->vm->state, (size_t)place, value));
    }
    if (place >= 0 && !allocated(path->engine, LIST_EXTEND(&path->cells, (size_t)place + 1))) {
        return false;
    }
    *(place < 0 ? &path->stack.items[~place] : &path->cells.items[place]) = value;
    return true;
}

bool place_is_live(const scenario_path *path, word place) {
    size_t index = (size_t)~place;
    if (place >= 0 || index >= path->stack.count) {
        return place >= 0;
    }
    const activation *within = top_call(path);
    while (within->base > index) {
        within--;
    }
    int32_t reg = (int32_t)(index - within->base);
    bool awaited = within != top_call(path) && within->at > 0 && within->map->steps[within->at - 1].writes == reg;
    return !awaited && is_live(&within->map->live, within->at, reg);
}

word place_unit(const scenario_path *path, word place) {
    const world *state = &path->engine->vm->state;
    if (place < (word)state->game_size) {
        return place < 0 ? -1 : 0;
    }
    return 1 + (place - (word)state->game_size) / (word)state->unit_size;
}

place_home place_find(const scenario_path *path, word place) {
    const place_homes *homes = place < 0 ? &path->register_homes : &path->cell_homes;
    size_t index = (size_t)(place < 0 ? ~place : place);
    return index < homes->count && place_holds(path, place) == WORD_UNKNOWN ? homes->items[index] : (place_home){0};
}

bool place_set_home(scenario_path *path, word place, place_home home) {
    place_homes *homes = place < 0 ? &path->register_homes : &path->cell_homes;
    size_t index = (size_t)(place < 0 ? ~place : place);
    if (!allocated(path->engine, LIST_EXTEND(homes, index + 1))) {
        return false;
    }
    homes->items[index] = home;
    return true;
}

bool column_holds(const scenario_path *path, const place_column *column, size_t offset) {
    return place_find(path, column->places[offset]).column == column && place_is_live(path, column->places[offset]);
}

bool column_settle(scenario_path *path, const place_column *column) {
    for (size_t offset = 0; offset < column->count && spend(path->engine, 2); offset++) {
        place_set(path, column->places[offset], WORD_UNKNOWN);
        place_set_home(path, column->places[offset], (place_home){column, offset});
    }
    return engine_ok(path->engine);
}

void column_leave(scenario_path *path, const place_column *column) {
    for (size_t offset = 0; offset < column->count; offset++) {
        if (place_find(path, column->places[offset]).column == column) {
            place_set_home(path, column->places[offset], (place_home){0});
        }
    }
}

const layer *column_layer(scenario_path *path, const place_column *column) {
    return path->odds.layers.items[diagram_find(&path->odds, column)];
}

bool path_weigh(scenario_path *path, weight *chance) {
    tally *sums = diagram_weigh(&path->odds, 0, AXIS_TO);
    if (sums) {
        mpz_swap(chance->count, sums->weights.items->count);
        chance->denominator = sums->weights.items->denominator;
        tally_return(path->engine, sums);
    }
    return sums;
}

scenario_path *path_new(scenario *run) {
    scenario_path *path = calloc(1, sizeof *path);
    if (allocated(run->engine, path != NULL)) {
        *path = (scenario_path){.run = run, .engine = run->engine};
        diagram_init(&path->odds, run->engine, &run->labels);
    }
    return path;
}

scenario_path *path_copy(const scenario_path *path) {
    scenario_path *copy = spend(path->engine, 40 + path->cells.count / 4) ? path_new(path->run) : NULL;
    if (copy &&
        allocated(path->engine, LIST_COPY(&copy->stack, &path->stack) && LIST_COPY(&copy->calls, &path->calls) &&
                                    LIST_COPY(&copy->loops, &path->loops) && LIST_COPY(&copy->cells, &path->cells) &&
                                    LIST_COPY(&copy->cell_homes, &path->cell_homes) &&
                                    LIST_COPY(&copy->register_homes, &path->register_homes) &&
                                    diagram_copy(&copy->odds, &path->odds))) {
        copy->tail_calls = path->tail_calls;
        copy->waits = true;
        return copy;
    }
    path_free(copy);
    return NULL;
}

void path_free(scenario_path *path) {
    if (path) {
        diagram_free(&path->odds);
        LIST_FREE(&path->stack);
        LIST_FREE(&path->calls);
        LIST_FREE(&path->loops);
        LIST_FREE(&path->cells);
        LIST_FREE(&path->cell_homes);
        LIST_FREE(&path->register_homes);
        free(path);
    }
}

bool path_suspend(scenario_path *path) {
    const world *state = &path->engine->vm->state;
    path->waits = allocated(path->engine, LIST_COPY(&path->cells, &state->cells));
    return spend(path->engine, 4 + state->cells.count / 16);
}

bool path_resume(scenario_path *path) {
    world *state = &path->engine->vm->state;
    for (size_t cell = 0; cell < state->cells.count || cell < path->cells.count; cell++) {
        word value = place_holds(path, (word)cell);
        if (cell >= state->cells.count || state->cells.items[cell] != value) {
            allocated(path->engine, world_write(state, cell, value));
        }
    }
    path->waits = false;
    return spend(path->engine, 4 + state->cells.count / 4);
}

static bool has_hint(const scenario *run, hint_kind kind, word about) {
    const word key[] = {kind, about};
    return intern_find(&run->hints, key, sizeof key) != NOT_INTERNED;
}

static bool add_hint(scenario *run, hint_kind kind, word about) {
    const word key[] = {kind, about};
    return allocated(run->engine, intern(&run->hints, key, sizeof key, NULL) != NOT_INTERNED);
}

bool hint_for_code(const scenario *run, hint_kind kind, const plan *map, int32_t at) {
    return has_hint(run, kind, instruction_label(map, at));
}

bool hint_add_for_code(scenario *run, hint_kind kind, const plan *map, int32_t at) {
    return add_hint(run, kind, instruction_label(map, at));
}

/* Cells are alike if they are the same slot of the same kind. */
static word cell_sort(const scenario_path *path, word cell) {
    word unit = place_unit(path, cell);
    word first = unit ? (word)world_cell(&path->engine->vm->state, unit, 0) : 0;
    word kind = unit ? place_holds(path, first + UNIT_KIND) : -1;
    return (kind == WORD_UNKNOWN ? 1 : kind + 1) << 32 | (cell - first);
}

static bool was_read(const scenario *run, word cell) {
    return (size_t)cell < run->read.count && run->read.items[cell];
}

size_t unit_meetings(scenario *run, word unit, size_t more) {
    if (unit <= 0 || !allocated(run->engine, LIST_EXTEND(&run->meetings, (size_t)unit + 1))) {
        return SIZE_MAX - (unit == 0);
    }
    return run->meetings.items[unit] += more;
}

void cell_note_read(const scenario_path *path, word place, bool read) {
    scenario *run = path->run;
    if (place >= 0 && read) {
        add_hint(run, HINT_EVER_READ, cell_sort(path, place));
    }
    if (place >= 0 && allocated(run->engine, LIST_EXTEND(&run->read, (size_t)place + 1))) {
        run->read.items[place] = read;
    }
}

bool place_can_be_forgotten(const scenario_path *path, word place) {
    return place >= 0 && slot_of_cell(path->engine, (size_t)place)->role != SLOT_BUILT_IN &&
           !has_hint(path->run, HINT_READ_CELL, cell_sort(path, place)) &&
           !(path->run->cautious && has_hint(path->run, HINT_EVER_READ, cell_sort(path, place))) &&
           (was_read(path->run, place) || !has_hint(path->run, HINT_UNREAD_CELL, cell_sort(path, place)));
}

bool place_was_needed(scenario_path *path, word place) {
    scenario *run = path->run;
    word sort = cell_sort(path, place);
    bool read = was_read(run, place) || has_hint(run, HINT_UNREAD_CELL, sort);
    /* The unit's kind may have become uncertain since, and then the hint is no news. */
    bool news = !has_hint(run, HINT_READ_CELL, sort);
    run->again = add_hint(run, read ? HINT_READ_CELL : HINT_UNREAD_CELL, sort);
    run->forgets_nothing = run->forgets_nothing || !news;
    return false;
}
