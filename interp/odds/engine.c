#include "interp/odds/engine.h"

#include "interp/odds/weights/tally.h"

#include <math.h>

enum {
    USUAL_BYTES = 600 << 20,
    KEPT_BETWEEN_QUESTIONS = 24 << 20,
    REVIEW_EVERY = 1 << 16,
};

/* GMP aborts on a number of 2^31 words, whatever memory there is. Making one is charged at over 32 bytes a word. */
static const double MOST_BYTES = 0x1p36;

bool engine_error(odds_engine *engine, const char *format, ...) {
    if (engine_ok(engine)) {
        va_list arguments;
        va_start(arguments, format);
        problem_add(engine->vm->found, SEVERITY_ERROR, engine->place, format, arguments);
        va_end(arguments);
    }
    return engine_fail(engine, RUN_FAULT);
}

bool engine_hint(odds_engine *engine, int32_t about, int32_t hint) {
    const int32_t key[] = {about, hint};
    bool added = false;
    if (engine_ok(engine) && allocated(engine, intern(&engine->hints, key, sizeof key, &added) != NOT_INTERNED) &&
        added) {
        engine->again = true;
        engine_fail(engine, RUN_OVER_BUDGET);
    }
    return added;
}

static size_t memo_memory(const memo *known) {
    return intern_memory(&known->keys) + known->values.capacity * sizeof(void *);
}

static size_t remembered_bytes(const odds_engine *engine) {
    return engine->memory.bytes + memo_memory(&engine->pure_memo) + memo_memory(&engine->world_memo) +
           intern_memory(&engine->pools) + intern_memory(&engine->overlays) + intern_memory(&engine->forms) +
           denominators_memory(&engine->denominators);
}

static size_t bytes_in_use(const odds_engine *engine) {
    return engine->bytes + remembered_bytes(engine) + intern_memory(&engine->vm->values.kept);
}

bool engine_review(odds_engine *engine) {
    engine_allow(engine, engine->work_limit);
    if (engine->work >= engine->work_limit || bytes_in_use(engine) > engine->byte_limit) {
        return engine_fail(engine, RUN_OVER_BUDGET);
    }
    const odds_options *options = &engine->options;
    if (engine_ok(engine) && options->progress &&
        !options->progress(options->user, (double)engine->work / (double)engine->work_limit)) {
        return engine_fail(engine, RUN_CANCELLED);
    }
    return engine_ok(engine);
}

bool afford(odds_engine *engine, double operations, double bytes) {
    if (operations + (double)engine->work >= (double)engine->work_limit ||
        bytes + (double)bytes_in_use(engine) > (double)engine->byte_limit) {
        return engine_fail(engine, RUN_OVER_BUDGET);
    }
    return spend(engine, (uint64_t)operations);
}

void *engine_array(odds_engine *engine, size_t count, size_t size) {
    void *array = arena_array(&engine->memory, count ? count : 1, size);
    return allocated(engine, array != NULL) ? array : NULL;
}

void engine_cut(odds_engine *engine, cut_kind kind) {
    if (kind > engine->cut) {
        engine->cut = kind;
    }
}

static bool add_scratch(odds_engine *engine) {
    scratch *space = calloc(1, sizeof *space);
    if (!space || !LIST_PUSH(&engine->scratches, space)) {
        free(space);
        return false;
    }
    mpz_init(space->share.count);
    space->position = engine->scratches.count - 1;
    return true;
}

scratch *borrow(odds_engine *engine, size_t words) {
    if (engine->borrowed == engine->scratches.count && !add_scratch(engine)) {
        engine_fail(engine, RUN_NO_MEMORY);
        return NULL;
    }
    scratch *space = engine->scratches.items[engine->borrowed++];
    space->words.count = 0;
    space->share.denominator = DENOMINATOR_ONE;
    return allocated(engine, LIST_RESERVE(&space->words, words + 1)) && engine_ok(engine) ? space : NULL;
}

const void *memo_find(const memo *known, const word *key, size_t length) {
    int32_t number = intern_find(&known->keys, key, length * sizeof *key);
    return number == NOT_INTERNED ? NULL : known->values.items[number];
}

const void *memo_keep(odds_engine *engine, memo *known, const word *key, size_t length, const void *value) {
    if (!value || !spend(engine, 8 + length) ||
        !allocated(engine, LIST_RESERVE(&known->values, known->values.count + 1))) {
        return NULL;
    }
    int32_t number = intern(&known->keys, key, length * sizeof *key, NULL);
    if (!allocated(engine, number != NOT_INTERNED)) {
        return NULL;
    }
    known->values.count = intern_count(&known->keys);
    known->values.items[number] = value;
    return value;
}

static void memo_free(memo *known) {
    intern_free(&known->keys);
    LIST_FREE(&known->values);
}

void engine_new_world(odds_engine *engine) {
    intern_clear(&engine->world_memo.keys);
    engine->world_memo.values.count = 0;
    intern_clear(&engine->overlays);
    engine->overlay = 0;
    engine->log_base = engine->log_seen = engine->vm->state.log.count;
}

void engine_recover(odds_engine *engine) {
    engine->state = RUN_DONE;
    engine->borrowed = 0;
    engine->depth = engine->loops = engine->unrolled = engine->deferring = 0;
    engine->probing = engine->again = false;
    engine->rough_ends = NULL;
    tallies_reclaim(engine);
}

void engine_forget(odds_engine *engine) {
    arena_free(&engine->memory);
    denominators_free(&engine->denominators);
    LIST_FREE(&engine->distributions);
    LIST_FREE(&engine->groups);
    intern_free(&engine->pools);
    intern_free(&engine->overlays);
    memo_free(&engine->pure_memo);
    memo_free(&engine->world_memo);
    engine->plans = NULL;
    intern_free(&engine->forms);
    intern_free(&engine->deferred);
    engine->has_tails = engine->counts_passes = engine->tails_in_cells = false;
    engine->cut = CUT_NONE;
    engine->generation = engine->vm->generation;
}

void engine_allow(odds_engine *engine, uint64_t work_limit) {
    engine->work_limit = work_limit;
    engine->next_report = engine->work + REVIEW_EVERY < work_limit ? engine->work + REVIEW_EVERY : work_limit;
}

void engine_begin(odds_engine *engine, uint64_t work_limit) {
    bool stale = (!engine_ok(engine) && engine->state != RUN_NEEDS_CELL) || engine->cut != CUT_NONE ||
                 engine->generation != engine->vm->generation || remembered_bytes(engine) > KEPT_BETWEEN_QUESTIONS;
    if (!engine_ok(engine)) {
        engine_recover(engine);
    }
    if (stale) {
        engine_forget(engine);
    }
    double bytes = USUAL_BYTES * (engine->options.budget > 1 ? engine->options.budget : 1);
    engine->byte_limit = (size_t)fmin(bytes, fmin(MOST_BYTES, (double)(SIZE_MAX / 2)));
    engine->work = 0;
    engine_allow(engine, work_limit);
    engine_new_world(engine);
    denominators_start(engine);
}

void engine_release(odds_engine *engine) {
    engine_forget(engine);
    intern_free(&engine->hints);
    tallies_free(engine);
    for (size_t i = 0; i < engine->scratches.count; i++) {
        scratch *space = engine->scratches.items[i];
        LIST_FREE(&space->words);
        mpz_clear(space->share.count);
        free(space);
    }
    LIST_FREE(&engine->scratches);
}
