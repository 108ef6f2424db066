#include "interp/sim/threads.h"

#include <stdatomic.h>

#ifndef __wasm__
#include <pthread.h>
#endif

enum { BLOCKS_WANTED = 512, LARGEST_BLOCK = 1 << 16, STEPS_BETWEEN_LOOKS = 1 << 19, THREAD_STACK_BYTES = 8 << 20 };

typedef struct {
    const sim_request *request;
    const machine *start;
    const lowered_program *lowered;
    uint64_t trials, block_size, blocks;
    _Atomic uint64_t next_block, finished;
    _Atomic uint64_t stop_from; /* Blocks from this one on are not wanted. */
    bool cancelled;             /* Only the caller's thread uses this. */
} thread_pool;

typedef struct {
    thread_pool *all;
    worker *own;
    bool is_caller;
    run_status ended;
    uint64_t block;
#ifndef __wasm__
    pthread_t thread;
#endif
} participant;

static void stop_from(thread_pool *all, uint64_t block) {
    uint64_t was = atomic_load(&all->stop_from);
    while (block < was && !atomic_compare_exchange_weak(&all->stop_from, &was, block)) {
    }
}

static void report_progress(thread_pool *all) {
    const sim_request *request = all->request;
    double done = (double)atomic_load(&all->finished) / (double)request->trials;
    if (request->progress && !request->progress(request->user, done)) {
        all->cancelled = true;
        stop_from(all, 0);
    }
}

static void run_block(participant *one) {
    thread_pool *all = one->all;
    uint64_t left = one->block + 1 < all->blocks ? all->block_size : all->trials - one->block * all->block_size;
    worker_seed(one->own, one->block + 1);
    while (left && one->ended == RUN_DONE && one->block < atomic_load(&all->stop_from)) {
        uint64_t before = left;
        one->ended = worker_run(one->own, &left, STEPS_BETWEEN_LOOKS);
        atomic_fetch_add(&all->finished, before - left);
        if (one->is_caller) {
            report_progress(all);
        }
    }
}

/* Each thread makes its own worker, so that no two write to neighbouring memory. */
static void *work(void *user) {
    participant *one = user;
    thread_pool *all = one->all;
    one->own = worker_new(all->request, all->start, all->lowered);
    one->ended = one->own ? RUN_DONE : RUN_NO_MEMORY;
    while (one->ended == RUN_DONE) {
        one->block = atomic_fetch_add(&all->next_block, 1);
        if (one->block >= atomic_load(&all->stop_from)) {
            return NULL;
        }
        run_block(one);
    }
    stop_from(all, one->block);
    return NULL;
}

#ifdef __wasm__

static size_t work_together(participant *participants, size_t wanted) {
    (void)wanted;
    work(&participants[0]);
    return 1;
}

#else

/* Gives how many took part. If a thread cannot be started, the others do its share. */
static size_t work_together(participant *participants, size_t wanted) {
    size_t started = 1;
    pthread_attr_t setting;
    if (wanted > 1 && !pthread_attr_init(&setting)) {
        bool roomy = !pthread_attr_setstacksize(&setting, THREAD_STACK_BYTES);
        while (roomy && started < wanted &&
               !pthread_create(&participants[started].thread, &setting, work, &participants[started])) {
            started++;
        }
        pthread_attr_destroy(&setting);
    }
    work(&participants[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(participants[i].thread, NULL);
    }
    return started;
}

#endif

static run_status gather(const participant *participants, size_t count, histogram *counted, problems *found) {
    const participant *first = NULL;
    for (size_t i = 0; i < count; i++) {
        if (participants[i].ended != RUN_DONE && (!first || participants[i].block < first->block)) {
            first = &participants[i];
        }
    }
    if (first) {
        if (first->own) {
            problems_move(found, &first->own->found);
        }
        return first->ended;
    }
    for (size_t i = 0; i < count; i++) {
        if (!histogram_merge(counted, &participants[i].own->counted)) {
            return RUN_NO_MEMORY;
        }
    }
    return histogram_is_full(counted) ? too_many_outcomes(found) : RUN_DONE;
}

run_status threads_run(const sim_request *request, const machine *start, const lowered_program *lowered, uint64_t done,
                       histogram *counted, problems *found) {
    thread_pool all = {
        .request = request, .start = start, .lowered = lowered, .trials = request->trials - done, .finished = done};
    all.block_size = all.trials / BLOCKS_WANTED < LARGEST_BLOCK ? all.trials / BLOCKS_WANTED + 1 : LARGEST_BLOCK;
    all.blocks = (all.trials + all.block_size - 1) / all.block_size;
    atomic_store(&all.stop_from, all.blocks);
    size_t wanted = request->threads < 1 ? 1 : (size_t)request->threads;
    participant *participants = calloc(wanted, sizeof *participants);
    if (!participants) {
        return RUN_NO_MEMORY;
    }
    for (size_t i = 0; i < wanted; i++) {
        participants[i] = (participant){.all = &all, .is_caller = i == 0};
    }
    size_t count = work_together(participants, wanted);
    run_status result = gather(participants, count, counted, found);
    for (size_t i = 0; i < count; i++) {
        worker_free(participants[i].own);
    }
    free(participants);
    bool cut_short = all.cancelled && atomic_load(&all.finished) < request->trials;
    return result == RUN_DONE && cut_short ? RUN_CANCELLED : result;
}
