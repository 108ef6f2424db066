/* A column is dropped if the others still settle the answer (backward elimination, from the least readable up). The
 * rest make a decision tree: the first column's values are cut into the longest runs within which the later columns
 * settle the answer, and each run is cut by the next column likewise. So "throw on 0, 1, ... 19" is "19 or less". */
#include "interp/odds/decision/strategy.h"

#include "interp/odds/decision/features.h"

#include <math.h>

enum { WORK_TO_COMPARE = 6 };

typedef struct {
    word value;
    size_t number;
} sorted_case;

typedef struct {
    position_cursor *here;
    process *game;
    case_list cases;
    LIST(const feature *) columns;
    sorted_case *order;
    const char **cells; /* Of the row that is being made. */
    word *key;
    interner seen;
    LIST(word) seen_answers;
    strategy_table *table;
} tabling;

/* Adds a case to those seen. False if one that is alike in the columns from `first` on, but for the one to `skip`, has
 * another answer. */
static bool agrees(tabling *work, size_t number, size_t first, size_t skip) {
    size_t length = 0;
    for (size_t i = first; i < work->columns.count; i++) {
        work->key[length] = work->columns.items[i]->values[number];
        length += i != skip;
    }
    bool added = false;
    word answer = work->cases.answers[number];
    int32_t alike = intern(&work->seen, work->key, length * sizeof(word), &added);
    return process_has(work->game, alike != NOT_INTERNED && (!added || LIST_PUSH(&work->seen_answers, answer))) &&
           process_spend(work->game, WORK_TO_COMPARE + length) && work->seen_answers.items[alike] == answer;
}

static void forget_seen(tabling *work) {
    intern_clear(&work->seen);
    work->seen_answers.count = 0;
}

static bool matters(tabling *work, size_t column) {
    forget_seen(work);
    for (size_t i = 0; i < work->cases.nodes.count; i++) {
        if (!agrees(work, i, 0, column)) {
            return true;
        }
    }
    return false;
}

static bool varies(const case_list *cases, const feature *about) {
    for (size_t i = 1; about->values && i < cases->nodes.count; i++) {
        if (about->values[i] != about->values[0]) {
            return true;
        }
    }
    return false;
}

static bool choose_columns(tabling *work) {
    process *game = work->game;
    const case_list *cases = &work->cases;
    for (feature_rank rank = RANK_HIDDEN; rank <= RANK_PARAMETER; rank++) {
        for (size_t i = 0; i < cases->features.count; i++) {
            const feature *about = &cases->features.items[i];
            process_has(game, about->rank != rank || !varies(cases, about) ||
                                  ARENA_PUSH(&game->memory, &work->columns, about));
        }
    }
    work->key = process_array(game, work->columns.count, sizeof *work->key);
    for (size_t column = 0; column < work->columns.count && process_ok(game);) {
        if (matters(work, column)) {
            process_has(game, ARENA_PUSH(&game->memory, &work->table->headings, work->columns.items[column++]->name));
            continue;
        }
        work->columns.count--;
        for (size_t i = column; i < work->columns.count; i++) {
            work->columns.items[i] = work->columns.items[i + 1];
        }
    }
    return process_ok(game);
}

static int by_value(const void *first, const void *second) {
    const sorted_case *a = first;
    const sorted_case *b = second;
    return a->value != b->value ? (a->value > b->value ? 1 : -1) : (a->number > b->number) - (a->number < b->number);
}

static bool has_ranges(const feature *about) {
    return !about->place_in && (about->type.tag == TYPE_NUMBER || about->type.tag == TYPE_SCALE);
}

/* Where the run that starts at `from` ends: before the first value that would unsettle the answer. */
static size_t end_of_run(tabling *work, size_t column, size_t from, size_t to) {
    const sorted_case *order = work->order;
    size_t end = from;
    forget_seen(work);
    while (end < to && agrees(work, order[end].number, column + 1, SIZE_MAX)) {
        end++;
    }
    while (end < to && end > from && order[end - 1].value == order[end].value) {
        end--;
    }
    return end;
}

static size_t end_of_value(const tabling *work, size_t from, size_t to) {
    size_t end = from + 1;
    while (end < to && work->order[end].value == work->order[from].value) {
        end++;
    }
    return end;
}

static const char *run_text(tabling *work, const feature *about, word low, word high, bool first, bool last) {
    if (first && last) {
        return "any";
    }
    const char *from = feature_text(work->here, about, low);
    const char *to = feature_text(work->here, about, high);
    bool open = about->type.tag == TYPE_NUMBER;
    arena *memory = &work->game->memory;
    return low == high     ? from
           : first && open ? arena_format(memory, "%s or less", to)
           : last && open  ? arena_format(memory, "%s or more", from)
                           : arena_format(memory, "%s to %s", from, to);
}

static void add_row(tabling *work, size_t from, size_t to) {
    process *game = work->game;
    size_t first = work->order[from].number;
    strategy_row row = {arena_copy(&game->memory, work->cells, (work->columns.count + 1) * sizeof *work->cells),
                        .usual = true};
    for (size_t i = from; i < to; i++) {
        int32_t at = work->cases.nodes.items[work->order[i].number];
        row.usual &= game->pick[at] == offer_of(game, at)->usual;
    }
    if (position_load(work->here, work->cases.nodes.items[first])) {
        row.answer =
            feature_text(work->here, &(feature){.type = work->table->choice->result}, work->cases.answers[first]);
        process_has(game, ARENA_PUSH(&game->memory, &work->table->rows, row) && !game->memory.failed);
    }
}

/* Its depth is that of the columns that matter. */
static void add_rows(tabling *work, size_t column, size_t from, size_t to) {
    if (column == work->columns.count ||
        !process_fail(work->game, column < MOST_NESTING ? RUN_DONE : RUN_OVER_BUDGET)) {
        add_row(work, from, to);
        return;
    }
    const feature *about = work->columns.items[column];
    sorted_case *order = work->order;
    for (size_t i = from; i < to; i++) {
        order[i].value = about->values[order[i].number];
    }
    qsort(order + from, to - from, sizeof *order, by_value);
    for (size_t start = from, end; start < to && process_ok(work->game); start = end) {
        bool alone = !has_ranges(about) || order[start].value == ABSENT;
        end = alone && start > from ? start : end_of_run(work, column, start, to);
        end = end == start || (alone && end < to) ? end_of_value(work, start, to) : end;
        position_load(work->here, work->cases.nodes.items[order[start].number]);
        work->cells[column] = run_text(work, about, order[start].value, order[end - 1].value, start == from, end == to);
        add_rows(work, column + 1, start, end);
    }
}

static void make_table(tabling *work, double widest) {
    process *game = work->game;
    for (int32_t at = 0; (size_t)at < node_count(game); at++) {
        size_t answers = 0;
        edges_of(game, at, &answers);
        bool wanted = is_decision(game, at) && answers > 1 &&
                      (!game->incomplete || game->bounds[at].high - game->bounds[at].low <= widest) &&
                      game->code->choices.items[offer_of(game, at)->choice].rule == work->table->choice;
        process_has(game, !wanted || ARENA_PUSH(&game->memory, &work->cases.nodes, at));
    }
    size_t count = work->cases.nodes.count;
    if (count && find_features(work->here, &work->cases) && choose_columns(work)) {
        work->order = process_array(game, count, sizeof *work->order);
        work->cells = process_array(game, work->columns.count, sizeof *work->cells);
    }
    for (size_t i = 0; work->order && work->cells && i < count; i++) {
        work->order[i].number = i;
    }
    if (work->order && work->cells) {
        add_rows(work, 0, 0, count);
    }
}

bool describe_strategy(position_cursor *here, double tolerance, best_answer *out) {
    process *game = here->game;
    const rule_list *rules = &game->code->rules->rules;
    for (size_t i = 0; i < rules->count && process_ok(game); i++) {
        strategy_table table = {.choice = rules->items[i], .aim = game->aims[i]};
        if (table.aim != CHOOSE_AS_USUAL) {
            tabling work = {here, game, .table = &table};
            make_table(&work, sqrt(tolerance));
            intern_free(&work.seen);
            LIST_FREE(&work.seen_answers);
            process_has(game, ARENA_PUSH(&game->memory, &out->tables, table));
        }
    }
    return process_ok(game);
}
