#include "interp/odds/flow/group.h"

#include <string.h>

static const group *group_new(odds_engine *engine, const distribution *spread, const int32_t *registers) {
    group *made = engine_array(engine, 1, sizeof *made);
    int32_t *columns = engine_array(engine, spread->width, sizeof *columns);
    if (!made || !columns || !spend(engine, 8) || !allocated(engine, LIST_PUSH(&engine->groups, made))) {
        return NULL;
    }
    memcpy(columns, registers, spread->width * sizeof *columns);
    *made = (group){FIRST_GROUP - (word)engine->groups.count + 1, spread, columns, false};
    /* One column is in rising order, and pools are less than any number. */
    for (size_t i = 0; i < spread->rows * spread->width && (spread->width > 1 || spread->cells[i] <= FIRST_POOL); i++) {
        made->has_pools = made->has_pools || is_pool(spread->cells[i]);
    }
    return made;
}

const group *group_make(odds_engine *engine, const distribution *spread, const int32_t *registers) {
    scratch *key = spread ? borrow(engine, 2 + spread->width) : NULL;
    if (!key) {
        return NULL;
    }
    word *words = key->words.items;
    words[0] = KEY_GROUP;
    words[1] = spread->id;
    for (size_t i = 0; i < spread->width; i++) {
        words[2 + i] = registers[i];
    }
    const group *known = memo_find(&engine->pure_memo, words, 2 + spread->width);
    if (!known) {
        known = memo_keep(engine, &engine->pure_memo, words, 2 + spread->width, group_new(engine, spread, registers));
    }
    give_back(engine, key);
    return known;
}

static bool varies(const distribution *spread, size_t column) {
    for (size_t i = 1; i < spread->rows; i++) {
        if (spread->cells[i * spread->width + column] != spread->cells[column]) {
            return true;
        }
    }
    return spread->rows == 0;
}

const change *change_from(odds_engine *engine, const distribution *spread, const int32_t *registers) {
    if (!spread) {
        return NULL;
    }
    scratch *varying = borrow(engine, spread->width);
    change *made = engine_array(engine, 1, sizeof *made);
    int32_t *targets = engine_array(engine, spread->width, sizeof *targets);
    word *values = engine_array(engine, spread->width, sizeof *values);
    if (!varying || !made || !targets || !values) {
        return NULL;
    }
    *made = (change){spread->width, targets, values, NULL};
    size_t width = 0;
    size_t fixed = spread->width;
    for (size_t column = 0; column < spread->width; column++) {
        if (varies(spread, column)) {
            varying->words.items[width] = (word)column;
            targets[width++] = registers[column];
        } else {
            values[--fixed] = spread->cells[column];
            targets[fixed] = registers[column];
        }
    }
    if (width > 0 || !spread->whole) {
        const group *rest =
            group_make(engine, distribution_project(engine, spread, varying->words.items, width), targets);
        if (!rest) {
            return NULL;
        }
        for (size_t i = 0; i < width; i++) {
            values[i] = rest->name;
        }
        made->unsettled = !spread->whole || width > WIDEST_GROUP ? rest : NULL;
    }
    give_back(engine, varying);
    return made;
}

bool group_trim(odds_engine *engine, const cursor *now, int32_t reg) {
    const group *joint = group_of(engine, now->registers[reg]);
    if (joint->spread->width == 1) {
        return true;
    }
    word columns[WIDEST_GROUP] = {0};
    int32_t registers[WIDEST_GROUP] = {0};
    word key[] = {KEY_TRIMMED, joint->name, 0};
    size_t width = 0;
    for (size_t i = 0; i < joint->spread->width; i++) {
        int32_t holder = joint->registers[i];
        if (now->registers[holder] == joint->name && is_live(&now->map->live, now->at, holder)) {
            key[2] |= (word)1 << i;
            columns[width] = (word)i;
            registers[width++] = holder;
        }
    }
    if (width == joint->spread->width) {
        return true;
    }
    const change *trimmed = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    if (!trimmed) {
        trimmed = change_from(engine, distribution_project(engine, joint->spread, columns, width), registers);
        if (!trimmed || !memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), trimmed)) {
            return false;
        }
    }
    change_apply(trimmed, now->registers);
    return spend(engine, 5);
}

bool each_row(odds_engine *engine, const distribution *spread, const int32_t *columns, word *registers,
              const weight *share, row_visitor *visit, void *user) {
    return each_heavy_row(engine, spread, 0, columns, registers, share, visit, user);
}

bool each_heavy_row(odds_engine *engine, const distribution *spread, size_t fewest_bits, const int32_t *columns,
                    word *registers, const weight *share, row_visitor *visit, void *user) {
    scratch *saved = borrow(engine, spread->width);
    if (!saved) {
        return false;
    }
    for (size_t j = 0; j < spread->width; j++) {
        saved->words.items[j] = registers[columns[j]];
    }
    for (size_t i = 0; i < spread->rows; i++) {
        if (fewest_bits && mpz_sizeinbase(spread->weights[i], 2) < fewest_bits) {
            engine_cut(engine, CUT_ROUNDED);
            engine->work += i % 2;
            continue;
        }
        for (size_t j = 0; j < spread->width; j++) {
            registers[columns[j]] = spread->cells[i * spread->width + j];
        }
        weight_multiply(engine, &saved->share, share, spread->weights[i], spread->denominator);
        if (!engine_ok(engine) || !visit(user, &saved->share)) {
            return false;
        }
    }
    for (size_t j = 0; j < spread->width; j++) {
        registers[columns[j]] = saved->words.items[j];
    }
    give_back(engine, saved);
    return true;
}
