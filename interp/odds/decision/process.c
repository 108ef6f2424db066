/* The budget and the memory of best play. */
#include "interp/odds/decision/process.h"

#include "interp/odds/question.h"

enum { REVIEW_EVERY = 1 << 16, FRACTION_BYTES = 64 };

size_t process_bytes(const process *game) {
    return game->bytes + game->memory.bytes + intern_memory(&game->positions) + intern_memory(&game->worlds) +
           intern_memory(&game->vm->values.kept) + game->gains.capacity * sizeof(word) +
           game->nodes.capacity * sizeof(node) + game->edges.capacity * sizeof(int32_t);
}

void process_begin(process *game, odds_engine *engine, model_type type, uint64_t work) {
    *game = (process){engine,
                      engine->vm,
                      engine->code,
                      .type = type,
                      .work = work,
                      .allowance = usual_work(engine),
                      .byte_limit = engine->byte_limit};
    process_allow(game, game->allowance);
}

void process_allow(process *game, uint64_t work_limit) {
    game->work_limit = work_limit;
    game->next_review = game->work;
}

void process_free(process *game) {
    for (size_t i = 0; i < game->numbers.count; i++) {
        for (size_t j = 0; j < game->numbers.items[i].count; j++) {
            mpq_clear(game->numbers.items[i].items[j]);
        }
    }
    LIST_FREE(&game->numbers);
    LIST_FREE(&game->nodes);
    LIST_FREE(&game->edges);
    LIST_FREE(&game->endings);
    LIST_FREE(&game->throws);
    LIST_FREE(&game->gains);
    LIST_FREE(&game->components);
    intern_free(&game->positions);
    intern_free(&game->worlds);
    intern_free(&game->offers);
    arena_free(&game->memory);
    *game = (process){0};
}

bool process_review(process *game) {
    const odds_options *options = &game->engine->options;
    uint64_t next = game->work + REVIEW_EVERY;
    game->next_review = next < game->work_limit ? next : game->work_limit;
    if (game->work >= game->work_limit || process_bytes(game) > game->byte_limit) {
        return process_fail(game, RUN_OVER_BUDGET);
    }
    bool going = !options->progress || options->progress(options->user, (double)game->work / (double)game->allowance);
    return process_fail(game, going ? RUN_DONE : RUN_CANCELLED);
}

void *process_array(process *game, size_t count, size_t size) {
    bool fits = (double)process_bytes(game) + (double)count * (double)size <= (double)game->byte_limit;
    void *made =
        process_fail(game, fits ? RUN_DONE : RUN_OVER_BUDGET) ? arena_array(&game->memory, count + 1, size) : NULL;
    return process_has(game, made) ? made : NULL;
}

mpq_t *process_fractions(process *game, size_t count) {
    mpq_t *made = process_spend(game, 4 * count) ? process_array(game, count, sizeof *made) : NULL;
    if (!made || !process_has(game, LIST_PUSH(&game->numbers, (fractions){made, count}))) {
        return NULL;
    }
    game->bytes += count * FRACTION_BYTES;
    for (size_t i = 0; i < count; i++) {
        mpq_init(made[i]);
    }
    return made;
}

/* Nearly all of it is finding a common divisor, which is quadratic at these sizes. */
bool process_spend_on(process *game, const mpq_t result) {
    uint64_t words = mpz_sizeinbase(mpq_denref(result), 2) / 64;
    return process_spend(game, 15 + 25 * words + words * words / 4);
}
