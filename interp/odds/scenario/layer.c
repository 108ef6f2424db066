#include "interp/odds/scenario/layer.h"

#include <string.h>

/* A counting sort, which is stable. `given` may be NULL for the order in which they are. */
static void sort_along(const layer *own, axis along, const word *given, word *starts, word *sorted) {
    memset(starts, 0, (own->sizes[along] + 2) * sizeof *starts);
    for (size_t i = 0; i < own->count; i++) {
        starts[own->edges[i].at[along] + 2]++;
    }
    for (size_t i = 2; i < own->sizes[along] + 2; i++) {
        starts[i] += starts[i - 1];
    }
    for (size_t i = 0; i < own->count; i++) {
        word edge = given ? given[i] : (word)i;
        sorted[starts[own->edges[edge].at[along] + 1]++] = edge;
    }
}

bool layer_slices(odds_engine *engine, const layer *own, axis along, slices *out) {
    out->space = spend(engine, 4 + own->count / 2) ? borrow(engine, own->count + own->sizes[along] + 2) : NULL;
    if (out->space) {
        word *words = out->space->words.items;
        sort_along(own, along, NULL, words + own->count, words);
        out->order = words;
        out->starts = words + own->count;
    }
    return out->space;
}

/* Sets the axes of the draft's edges from the rows, numbering their labels in `labels`. */
static bool place_edges(odds_engine *engine, const tally *rows, tally *labels, layer *draft) {
    for (size_t i = 0; i < draft->count; i++) {
        const word *row = tally_row(rows, i);
        int32_t *at = draft->edges[i].at;
        at[AXIS_FROM] = (int32_t)row[AXIS_FROM];
        at[AXIS_TO] = (int32_t)row[AXIS_TO];
        at[AXIS_LABEL] = intern(&labels->rows, row + AXIS_LABEL, sizeof *row, NULL);
        if (!allocated(engine, at[AXIS_LABEL] != NOT_INTERNED)) {
            return false;
        }
    }
    draft->sizes[AXIS_LABEL] = tally_count(labels);
    return true;
}

/* The edges, the labels and the weights' digits follow the layer in one block. */
static layer *freeze(odds_engine *engine, const layer *draft, const tally *rows, const tally *labels,
                     const word *order) {
    size_t limbs = 0;
    for (size_t i = 0; i < draft->count; i++) {
        limbs += mpz_size(rows->weights.items[i].count);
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
        mpz_srcptr count = rows->weights.items[order[i]].count;
        memcpy(made->edges[i].at, draft->edges[order[i]].at, sizeof made->edges[i].at);
        memcpy(digits, mpz_limbs_read(count), mpz_size(count) * sizeof *digits);
        mpz_roinit_n(made->edges[i].weight, digits, (mp_size_t)mpz_size(count));
        digits += mpz_size(count);
    }
    return made;
}

layer *layer_from(odds_engine *engine, tally *edges, const place_column *column, size_t before, size_t after) {
    size_t count = tally_count(edges);
    layer draft = {column, {before, 0, after}, count, .denominator = tally_level(engine, edges), .holders = 1};
    tally *labels = tally_take(engine);
    scratch *space = borrow(engine, count * (4 + sizeof(layer_edge) / sizeof(word)) + before + after + 2);
    if (!labels || !space) {
        return NULL;
    }
    word *order = space->words.items;
    word *other = order + count;
    word *starts = other + count;
    draft.edges = (layer_edge *)(starts + count + before + after + 2);
    if (!place_edges(engine, edges, labels, &draft)) {
        return NULL;
    }
    sort_along(&draft, AXIS_TO, NULL, starts, order);
    sort_along(&draft, AXIS_LABEL, order, starts, other);
    sort_along(&draft, AXIS_FROM, other, starts, order);
    layer *made = freeze(engine, &draft, edges, labels, order);
    give_back(engine, space);
    tally_return(engine, labels);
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
            label_entry entry = {.vector = ways->entries[j].vector};
            bool added = own->sizes[AXIS_LABEL] == 1;
            bool room = added || intern(&seen->rows, &entry.vector, sizeof entry.vector, &added) != NOT_INTERNED;
            allocated(engine, room && (!added || LIST_PUSH(out, entry)));
        }
    }
    if (seen) {
        tally_return(engine, seen);
    }
    return engine_ok(engine);
}
