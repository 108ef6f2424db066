/* A column is dropped if the others still settle the answer (backward elimination, from the least readable up). The
 * rest make a decision tree: the first column's values are cut into runs that are played alike, and each run is cut by
 * the next column likewise. So "throw on 0, 1, ... 19" is "19 or less". The order of the columns decides how many rows
 * that takes, and a short table is sought by hill climbing. */
#include "interp/odds/decision/strategy/table.h"

#include "interp/odds/decision/strategy/features.h"
#include "interp/odds/weights/distribution.h"
#include "lang/base/roll.h"

#include <math.h>
#include <string.h>

enum { WORK_TO_COMPARE = 6, WORK_TO_SHORTEN = 30000000 };

static const char any_value[] = "any";

typedef struct {
    word value, number;
} sorted_case;

typedef struct {
    position_cursor *here;
    process *game;
    case_list cases;
    word *answers; /* By case. */
    LIST(const feature *) columns;
    size_t rows;
    bool *cuts;   /* By column: some row has other than "any" there. */
    bool writing; /* Otherwise the rows are only counted. */
    sorted_case *order;

    const char **cells; /* Of the row that is being made. */
    word *key;
    interner seen;
    LIST(word) seen_answers;
    int32_t alike; /* Which of those the latest case was like. */
    strategy_table *table;
} tabling;

/* Adds a case to those seen. False if one that is alike in the columns from `first` on, but for the one to `skip`, has
 * another answer. */
static bool agrees(tabling *work, word number, size_t first, size_t skip) {
    size_t length = 0;
    for (size_t i = first; i < work->columns.count; i++) {
        work->key[length] = work->columns.items[i]->values[number];
        length += i != skip;
    }
    bool added = false;
    word answer = work->answers[number];
    work->alike = intern(&work->seen, work->key, length * sizeof(word), &added);
    return process_has(work->game, work->alike != NOT_INTERNED && (!added || LIST_PUSH(&work->seen_answers, answer))) &&
           spend(work->game->engine, WORK_TO_COMPARE + length) && work->seen_answers.items[work->alike] == answer;
}

static void forget_seen(tabling *work) {
    intern_clear(&work->seen);
    work->seen_answers.count = 0;
}

static bool matters(tabling *work, size_t column) {
    forget_seen(work);
    for (size_t i = 0; i < work->cases.nodes.count; i++) {
        if (!agrees(work, (word)i, 0, column)) {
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

static void move_column(tabling *work, size_t from, size_t to) {
    const feature **columns = work->columns.items;
    const feature *moved = columns[from];
    memmove(columns + from, columns + from + 1, (work->columns.count - from - 1) * sizeof(const feature *));
    memmove(columns + to + 1, columns + to, (work->columns.count - to - 1) * sizeof(const feature *));
    columns[to] = moved;
}

/* Gives how many there were before any was dropped. Those that are dropped lie just beyond the list. */
static size_t choose_columns(tabling *work) {
    process *game = work->game;
    const case_list *cases = &work->cases;
    for (feature_rank rank = RANK_HIDDEN; rank <= RANK_PARAMETER; rank++) {
        for (size_t i = 0; i < cases->features.count; i++) {
            const feature *about = &cases->features.items[i];
            process_has(game, about->rank != rank || !varies(cases, about) ||
                                  ARENA_PUSH(&game->memory, &work->columns, about));
        }
    }
    size_t all = work->columns.count;
    work->key = process_array(game, all, sizeof *work->key);
    work->cells = process_array(game, all, sizeof *work->cells);
    work->cuts = process_array(game, all, sizeof *work->cuts);
    for (size_t column = 0; column < work->columns.count && process_ok(game);) {
        if (matters(work, column)) {
            column++;
        } else {
            move_column(work, column, work->columns.count - 1);
            work->columns.count--;
        }
    }
    return all;
}

static bool has_ranges(const feature *about) {
    return !about->place_in && (about->type.tag == TYPE_NUMBER || about->type.tag == TYPE_SCALE);
}

static size_t end_of_value(const tabling *work, size_t from, size_t to) {
    size_t end = from + 1;
    while (end < to && work->order[end].value == work->order[from].value) {
        end++;
    }
    return end;
}

/* Where the cases that have the same answer as the first come to an end. */
static size_t end_of_answer(const tabling *work, size_t from, size_t to) {
    size_t end = from + 1;
    while (end < to && work->answers[work->order[end].number] == work->answers[work->order[from].number]) {
        end++;
    }
    return end;
}

/* Where the run that starts at `from` ends. A value joins it if it has the same one answer; or if it has cases that
 * are alike in the later columns to some of the run's, and all such have the same answers. */
static size_t end_of_run(tabling *work, size_t column, size_t from, size_t to) {
    size_t same = end_of_answer(work, from, to);
    size_t end = from;
    forget_seen(work);
    for (bool joins = true; joins && end < to;) {
        size_t next = end_of_value(work, end, to);
        size_t known = intern_count(&work->seen);
        bool meets = end == from || next <= same;
        for (size_t i = end; joins && i < next; i++) {
            joins = agrees(work, work->order[i].number, column + 1, SIZE_MAX);
            meets |= (size_t)work->alike < known;
        }
        joins = end == from || (joins && meets);
        end = joins ? next : end;
    }
    return end;
}

static const char *run_text(tabling *work, const feature *about, word low, word high, bool first, bool last) {
    if (first && last) {
        return any_value;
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
    word first = work->order[from].number;
    strategy_row row = {arena_copy(&game->memory, work->cells, (work->columns.count + 1) * sizeof *work->cells),
                        .usual = true};
    for (size_t i = from; i < to; i++) {
        int32_t at = work->cases.nodes.items[work->order[i].number];
        row.usual &= game->pick[at] == offer_of(game, at)->usual;
    }
    if (position_load(work->here, work->cases.nodes.items[first])) {
        row.answer = feature_text(work->here, &(feature){.type = work->table->choice->result}, work->answers[first]);
        process_has(game, ARENA_PUSH(&game->memory, &work->table->rows, row) && !game->memory.failed);
    }
}

/* Its depth is that of the columns that matter. */
static void add_rows(tabling *work, size_t column, size_t from, size_t to) {
    if (end_of_answer(work, from, to) == to || column == work->columns.count ||
        !engine_fail(work->game->engine, column < MOST_NESTING ? RUN_DONE : RUN_OVER_BUDGET)) {
        for (size_t later = column; later < work->columns.count; later++) {
            work->cells[later] = any_value;
        }
        work->rows++;
        if (work->writing) {
            add_row(work, from, to);
        }
        return;
    }
    const feature *about = work->columns.items[column];
    sorted_case *order = work->order;
    for (size_t i = from; i < to; i++) {
        order[i].value = about->values[order[i].number];
    }
    qsort(order + from, to - from, sizeof *order, by_two_words);
    spend(work->game->engine, WORK_TO_COMPARE * (to - from));
    for (size_t start = from, end; start < to && process_ok(work->game); start = end) {
        bool alone = !has_ranges(about) || order[start].value == ABSENT;
        end = alone && start > from ? start : end_of_run(work, column, start, to);
        end = end == start || (alone && end < to) ? end_of_value(work, start, to) : end;
        work->cuts[column] |= end < to;
        if (work->writing && position_load(work->here, work->cases.nodes.items[order[start].number])) {
            work->cells[column] =
                run_text(work, about, order[start].value, order[end - 1].value, start == from, end == to);
        }
        add_rows(work, column + 1, start, end);
    }
}

static size_t count_rows(tabling *work) {
    work->rows = 0;
    memset(work->cuts, 0, work->columns.count * sizeof *work->cuts);
    add_rows(work, 0, 0, work->cases.nodes.count);
    return work->rows;
}

/* Tries each column at the front, the most readable first. One that was dropped may earn its place again: the cards
 * that are left settle a hand's total, but to say "11 or less" saves listing them. */
static void shorten(tabling *work, size_t all) {
    process *game = work->game;
    uint64_t until = game->engine->work + WORK_TO_SHORTEN;
    bool affordable = work->cases.nodes.count * work->columns.count * WORK_TO_COMPARE * 8 < WORK_TO_SHORTEN;
    size_t fewest = affordable ? count_rows(work) : 0;
    for (size_t before = SIZE_MAX; fewest && fewest < before;) {
        before = fewest;
        for (size_t tried = all; tried-- > 0 && game->engine->work < until && process_ok(game);) {
            size_t kept = work->columns.count;
            bool is_back = tried >= kept;
            if (!tried || (is_back && work->columns.items[tried]->rank < RANK_VARIABLE)) {
                continue;
            }
            work->columns.count = all;
            move_column(work, tried, 0);
            work->columns.count = kept + is_back;
            size_t rows = count_rows(work);
            if (rows + rows / 8 + is_back < fewest) {
                fewest = rows;
            } else {
                work->columns.count = all;
                move_column(work, 0, tried);
                work->columns.count = kept;
            }
        }
    }
}

/* A column that has come back may leave another with nothing to say. */
static void drop_idle_columns(tabling *work) {
    count_rows(work);
    for (size_t column = work->columns.count; column-- > 0;) {
        if (!work->cuts[column]) {
            move_column(work, column, work->columns.count - 1);
            work->columns.count--;
        }
    }
}

static void find_cases(tabling *work, double widest) {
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
    work->order = process_array(game, count, sizeof *work->order);

    work->answers = process_array(game, count, sizeof *work->answers);
    for (size_t i = 0; work->order && work->answers && i < count; i++) {
        int32_t at = work->cases.nodes.items[i];
        work->order[i].number = (word)i;
        work->answers[i] = roll_fallen(&game->vm->values, offer_of(game, at)->allowed, (size_t)game->pick[at]);
    }
}

static void make_table(tabling *work, double widest) {
    process *game = work->game;
    find_cases(work, widest);
    if (!work->cases.nodes.count || !process_ok(game) || !find_features(work->here, &work->cases)) {
        return;
    }
    size_t all = choose_columns(work);
    size_t needed = work->columns.count;
    if (process_ok(game)) {
        shorten(work, all);
    }
    if (work->columns.count > needed) {
        drop_idle_columns(work);
    }
    for (size_t i = 0; i < work->columns.count; i++) {
        process_has(game, ARENA_PUSH(&game->memory, &work->table->headings, work->columns.items[i]->name));
    }
    work->writing = true;
    if (process_ok(game)) {
        count_rows(work);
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
            if (game->engine->state == RUN_OVER_BUDGET) {
                table = (strategy_table){table.choice, table.aim, .too_large = true};
                game->engine->state = RUN_DONE;
            }
            intern_free(&work.seen);
            LIST_FREE(&work.seen_answers);
            process_has(game, ARENA_PUSH(&game->memory, &out->tables, table));
        }
    }
    return process_ok(game);
}
