#include "interp/odds/scenario/layer.h"

#include <string.h>

/* A counting sort of edges, which is stable. Edge i has keys[i * stride], which is below `size`. `given` may be NULL
 * for the order in which they are. */
static inline void sort_by_key(const int32_t *keys, size_t stride, size_t count, size_t size, const word *given,
                               word *starts, word *sorted) {
    memset(starts, 0, (size + 2) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        starts[keys[i * stride] + 2]++;
    }
    for (size_t i = 2; i < size + 2; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < count; i++) {
        size_t edge = given ? (size_t)given[i] : i;
        sorted[starts[keys[edge * stride] + 1]++] = (word)edge;
    }
}

bool layer_slices(odds_engine *engine, const layer *own, axis along, slices *out) {
    out->space = spend(engine, 4 + own->count / 2) ? borrow(engine, own->count + own->sizes[along] + 2) : NULL;
    if (out->space) {
        word *words = out->space->words.items;
        sort_by_key(own->edges->at + along, sizeof(layer_edge) / sizeof(int32_t), own->count, own->sizes[along], NULL,
                    words + own->count, words);
        out->order = words;
        out->starts = words + own->count;
    }
    return out->space;
}

/* The edges, the labels and the weights' digits follow the layer in one block. */
static layer *freeze(odds_engine *engine, const layer *draft, const edge_draft *edges, const tally *labels,
                     const word *order) {
    size_t limbs = 0;
    for (size_t i = 0; i < draft->count; i++) {
        limbs += mpz_size(edges[i].weight);
    }
    size_t label_count = draft->sizes[AXIS_LABEL];
    size_t bytes =
        sizeof(layer) + label_count * sizeof(word) + draft->count * sizeof(layer_edge) + limbs * sizeof(mp_limb_t);
    layer *made = spend(engine, 20 + 4 * draft->count + limbs / 8) ? malloc(bytes) : NULL;
    if (!allocated(engine, made != NULL)) {
        return NULL;
    }
    *made = *draft;
    made->bytes = bytes;
    engine->bytes += bytes;
    made->labels = (word *)(made + 1);
    made->edges = (layer_edge *)(made->labels + label_count);
    for (size_t i = 0; i < label_count; i++) {
        made->labels[i] = tally_row(labels, i)[0];
    }
    mp_limb_t *digits = (mp_limb_t *)(made->edges + made->count);
    for (size_t i = 0; i < made->count; i++) {
        const edge_draft *edge = &edges[order[i]];
        size_t size = mpz_size(edge->weight);
        memcpy(made->edges[i].at, edge->at, sizeof edge->at);
        mpz_roinit_n(made->edges[i].weight, memcpy(digits, mpz_limbs_read(edge->weight), size * sizeof *digits),
                     (mp_size_t)size);
        digits += size;
    }
    return made;
}

layer *layer_make(odds_engine *engine, const place_column *column, edge_draft *edges, size_t count, size_t before,
                  size_t after, int32_t denominator) {
    tally *labels = tally_take(engine);
    scratch *space = borrow(engine, 3 * count + before + after + 2);
    for (size_t i = 0; i < count && engine_ok(engine); i++) {
        edges[i].at[AXIS_LABEL] = tally_number(engine, labels, &(word){edges[i].at[AXIS_LABEL]}, 1, NULL);
    }
    if (!space || !engine_ok(engine)) {
        return NULL;
    }
    layer draft = {column, {before, tally_count(labels), after}, count, .denominator = denominator, .holders = 1};
    word *order = space->words.items;
    word *other = order + count;
    word *starts = other + count;
    size_t stride = sizeof *edges / sizeof(int32_t);
    sort_by_key(edges->at + AXIS_TO, stride, count, after, NULL, starts, order);
    sort_by_key(edges->at + AXIS_LABEL, stride, count, tally_count(labels), order, starts, other);
    sort_by_key(edges->at + AXIS_FROM, stride, count, before, other, starts, order);
    layer *made = freeze(engine, &draft, edges, labels, order);
    give_back(engine, space);
    tally_return(engine, labels);
    return made;
}

layer *layer_from(odds_engine *engine, tally *edges, const place_column *column, size_t before, size_t after) {
    size_t count = tally_count(edges);
    int32_t denominator = tally_level(engine, edges);
    scratch *space = borrow(engine, count * WORDS_FOR(edge_draft));
    if (!space) {
        return NULL;
    }
    edge_draft *drafts = (edge_draft *)space->words.items;
    for (size_t i = 0; i < count; i++) {
        const word *row = tally_row(edges, i);
        drafts[i] = (edge_draft){{(int32_t)row[0], (int32_t)row[1], (int32_t)row[2]}, edges->weights.items[i].count};
    }
    layer *made = layer_make(engine, column, drafts, count, before, after, denominator);
    give_back(engine, space);
    tally_return(engine, edges);
    return made;
}

void layer_release(odds_engine *engine, layer *old) {
    if (old && --old->holders == 0) {
        engine->bytes -= old->bytes;
        free(old);
    }
}

bool layer_vectors(odds_engine *engine, const label_store *store, const layer *own, vector_list *out) {
    tally *seen = tally_take(engine);
    for (size_t i = 0; seen && i < own->sizes[AXIS_LABEL]; i++) {
        const label *ways = store->labels.items[own->labels[i]];
        for (size_t j = 0; j < ways->count && spend(engine, 2); j++) {
            bool added = own->sizes[AXIS_LABEL] == 1;
            if (!added) {
                tally_number(engine, seen, &(word){ways->entries[j].vector}, 1, &added);
            }
            allocated(engine, !added || LIST_PUSH(out, (label_entry){.vector = ways->entries[j].vector}));
        }
    }
    tally_return(engine, seen);
    return engine_ok(engine);
}
