#include "interp/odds/scenario/reduce.h"

#include <string.h>

enum { NO_CLASS = -1, PRIME = 1000000007, SAMPLES = 6 };

/* A layer's slices along one axis, sorted into classes of those that are in proportion. */
typedef struct {
    odds_engine *engine;
    const layer *own;
    axis along;
    slices parts;
    word *classes;   /* By slice. An empty one has none. */
    word *leaders;   /* By class, its first slice. */
    tally *factors;  /* What divides a slice's weights to give those of its class, unless it is alone in that. */
    word *factor_of; /* By slice, its row there, or NO_CLASS. */
    size_t count;
} slice_classes;

static size_t slice_size(const slice_classes *alike, size_t slice) {
    return (size_t)(alike->parts.starts[slice + 1] - alike->parts.starts[slice]);
}

static const layer_edge *slice_edge(const slice_classes *alike, size_t slice, size_t i) {
    return &alike->own->edges[alike->parts.order[(size_t)alike->parts.starts[slice] + i]];
}

static const weight *slice_factor(const slice_classes *alike, size_t slice) {
    return alike->factor_of[slice] == NO_CLASS ? weight_one() : &alike->factors->weights.items[alike->factor_of[slice]];
}

static word key_of(const layer_edge *edge, axis along) {
    return (word)edge->at[along == AXIS_FROM ? AXIS_LABEL : AXIS_FROM] << 32 |
           edge->at[along == AXIS_TO ? AXIS_LABEL : AXIS_TO];
}

static int64_t residue(const slice_classes *alike, size_t slice, size_t i) {
    return (int64_t)mpz_fdiv_ui(slice_edge(alike, slice, i)->weight, PRIME);
}

/* By Euclid's method. That of 0 is 0. */
static int64_t inverse(int64_t value) {
    int32_t remainders[] = {PRIME, (int32_t)value};
    int32_t factors[] = {0, 1};
    for (int turn = 0; remainders[!turn] > 1; turn = !turn) {
        factors[turn] -= remainders[turn] / remainders[!turn] * factors[!turn];
        remainders[turn] %= remainders[!turn];
    }
    return value ? factors[remainders[1] == 1] + PRIME : 0;
}

/* A ratio of some of the slice's weights, modulo a prime, which is the same for slices that are in proportion. */
static word fingerprint(const slice_classes *alike, size_t slice) {
    size_t size = slice_size(alike, slice);
    int64_t above = 0;
    for (size_t i = 1; i <= SAMPLES; i++) {
        above = (3 * above + residue(alike, slice, i * (size - 1) / SAMPLES)) % PRIME;
    }
    alike->engine->work += 12;
    return above * inverse(residue(alike, slice, 0)) % PRIME;
}

/* Numbers the slice by where its edges lie and, if they are many, by its fingerprint. */
static word number_pattern(const slice_classes *alike, size_t slice, tally *patterns, scratch *key) {
    size_t size = slice_size(alike, slice);
    for (size_t i = 0; i < size; i++) {
        key->words.items[i] = key_of(slice_edge(alike, slice, i), alike->along);
    }
    key->words.items[size] = size > threshold(alike->engine, SAMPLES) ? fingerprint(alike, slice) : 0;
    return spend(alike->engine, 3 + size / 2) ? tally_number(alike->engine, patterns, key->words.items, size + 1, NULL)
                                              : 0;
}

/* Sets the slice's factor to its weights' greatest common divisor, and adds to `key` what that leaves of them. */
static bool add_proportions(slice_classes *alike, size_t slice, scratch *key) {
    odds_engine *engine = alike->engine;
    alike->factor_of[slice] = tally_find(engine, alike->factors, &(word){(word)slice}, 1);
    if (!engine_ok(engine)) {
        return false;
    }
    mpz_ptr factor = alike->factors->weights.items[alike->factor_of[slice]].count;
    for (size_t i = 0; i < slice_size(alike, slice) && engine_ok(engine); i++) {
        big_take_divisor(engine, factor, slice_edge(alike, slice, i)->weight);
    }
    for (size_t i = 0; i < slice_size(alike, slice) && engine_ok(engine); i++) {
        mpz_divexact(key->share.count, slice_edge(alike, slice, i)->weight, factor);
        size_t size = big_size(key->share.count);
        if (spend(engine, 3 + size) && allocated(engine, LIST_RESERVE(&key->words, key->words.count + size + 1))) {
            word *words = key->words.items + key->words.count;
            words[0] = (word)size;
            words[size] = 0;
            memcpy(words + 1, mpz_limbs_read(key->share.count), mpz_size(key->share.count) * sizeof(mp_limb_t));
            key->words.count += size + 1;
        }
    }
    return engine_ok(engine);
}

/* Only slices with the same pattern can be in proportion, so no others need be divided. */
static bool classify(slice_classes *alike, tally *seen, scratch *key, word *sharers) {
    odds_engine *engine = alike->engine;
    size_t size = alike->own->sizes[alike->along];
    memset(sharers, 0, size * sizeof *sharers);
    for (size_t slice = 0; slice < size; slice++) {
        alike->classes[slice] = number_pattern(alike, slice, seen, key);
        sharers[alike->classes[slice]]++;
    }
    intern_clear(&seen->rows);
    word *class_of = sharers + size; /* By number in `seen`. */
    for (size_t slice = 0; slice < size && engine_ok(engine); slice++) {
        word pattern = key->words.items[0] = alike->classes[slice];
        key->words.count = 1;
        alike->classes[slice] = alike->factor_of[slice] = NO_CLASS;
        bool is_new = slice_size(alike, slice) > 0;
        if (is_new && sharers[pattern] > 1 && add_proportions(alike, slice, key)) {
            word *class = &class_of[tally_number(engine, seen, key->words.items, key->words.count, &is_new)];
            alike->classes[slice] = *class = is_new ? (word)alike->count : *class;
        }
        if (is_new) {
            alike->classes[slice] = (word)alike->count;
            alike->leaders[alike->count++] = (word)slice;
        }
    }
    return engine_ok(engine);
}

static bool classes_find(odds_engine *engine, const layer *own, axis along, slice_classes *out) {
    *out = (slice_classes){engine, own, along, .factors = tally_take(engine)};
    size_t size = own->sizes[along];
    scratch *space = layer_slices(engine, own, along, &out->parts) ? borrow(engine, 5 * size) : NULL;
    scratch *key = borrow(engine, own->count + 1);
    tally *seen = tally_take(engine);
    if (!out->factors || !space || !key || !seen) {
        return false;
    }
    out->classes = space->words.items;
    out->leaders = out->classes + size;
    out->factor_of = out->leaders + size;
    bool found = classify(out, seen, key, out->factor_of + size);
    tally_return(engine, seen);
    return found;
}

static bool classes_free(slice_classes *alike) {
    tally_return(alike->engine, alike->factors);
    give_back(alike->engine, alike->parts.space);
    return engine_ok(alike->engine);
}

static void edge_row(const layer *own, const layer_edge *edge, word *row) {
    row[AXIS_FROM] = edge->at[AXIS_FROM];
    row[AXIS_LABEL] = own->labels[edge->at[AXIS_LABEL]];
    row[AXIS_TO] = edge->at[AXIS_TO];
}

/* Adds the edges of a class, scaled, with `name` in place of their slice. */
static void add_class(const slice_classes *alike, size_t class, word name, const weight *times, tally *edges) {
    odds_engine *engine = alike->engine;
    size_t leader = (size_t)alike->leaders[class];
    scratch *part = borrow(engine, AXES);
    for (size_t i = 0; part && i < slice_size(alike, leader); i++) {
        edge_row(alike->own, slice_edge(alike, leader, i), part->words.items);
        part->words.items[alike->along] = name;
        mpz_divexact(part->share.count, slice_edge(alike, leader, i)->weight, slice_factor(alike, leader)->count);
        tally_add_product(engine, edges, part->words.items, AXES, times, part->share.count, alike->own->denominator);
    }
    give_back(engine, part);
}

/* Gives a layer new edges, and `nodes` along one axis, unless that is its labels. */
static layer *remake(diagram *odds, size_t at, tally *edges, axis along, size_t nodes) {
    const layer *old = odds->layers.items[at];
    layer *made = layer_from(odds->engine, edges, old->column, along == AXIS_FROM ? nodes : old->sizes[AXIS_FROM],
                             along == AXIS_TO ? nodes : old->sizes[AXIS_TO]);
    return diagram_put(odds, (layer_range){at, at + 1}, made) ? made : NULL;
}

/* ---- Labels ---- */

/* Makes one label of each class of slices, each of which stands for the label or the vector in `names`. Row i of the
 * tally is the label of class i, and has the weight that was taken out of it. */
static tally *class_labels(diagram *odds, const slice_classes *alike, const word *names, bool of_vectors) {
    odds_engine *engine = odds->engine;
    size_t size = alike->own->sizes[alike->along];
    scratch *space = borrow(engine, size + alike->count);
    tally *made = tally_take(engine);
    if (!space || !made) {
        return NULL;
    }
    word *next = space->words.items; /* Each class is a linked list. */
    word *latest = memset(next + size, -1, alike->count * sizeof *next);
    for (size_t slice = 0; slice < size; slice++) {
        next[slice] = latest[alike->classes[slice]];
        latest[alike->classes[slice]] = (word)slice;
    }
    for (size_t class = 0; class < alike->count && engine_ok(engine); class ++) {
        tally *vectors = tally_take(engine);
        for (word slice = latest[class]; vectors && slice >= 0; slice = next[slice]) {
            const weight *factor = slice_factor(alike, (size_t)slice);
            const label *ways = of_vectors ? NULL : odds->store->labels.items[names[slice]];
            for (size_t i = 0; i < (ways ? ways->count : 1); i++) {
                tally_add_product(engine, vectors, &(word){ways ? ways->entries[i].vector : names[slice]}, 1, factor,
                                  ways ? ways->entries[i].weight : weight_one()->count, DENOMINATOR_ONE);
            }
        }
        if (vectors && engine_ok(engine)) {
            weight_set_one(&space->share);
            const word row[] = {label_of(engine, odds->store, vectors, &space->share), (word) class};
            tally_add_weight(engine, made, row, COUNT_OF(row), &space->share);
            tally_return(engine, vectors);
        }
    }
    give_back(engine, space);
    return engine_ok(engine) ? made : NULL;
}

/* Labels that are on the same edges, in proportion, become their sum. */
static bool merge_labels(diagram *odds, size_t at) {
    odds_engine *engine = odds->engine;
    const layer *own = odds->layers.items[at];
    slice_classes alike;
    if (!classes_find(engine, own, AXIS_LABEL, &alike)) {
        return false;
    }
    tally *sums = alike.count < own->sizes[AXIS_LABEL] ? class_labels(odds, &alike, own->labels, false) : NULL;
    tally *edges = sums ? tally_take(engine) : NULL;
    for (size_t class = 0; edges && class < alike.count; class ++) {
        add_class(&alike, class, tally_row(sums, class)[0], &sums->weights.items[class], edges);
    }
    if (edges) {
        tally_return(engine, sums);
        remake(odds, at, edges, AXIS_LABEL, 0);
    }
    return classes_free(&alike) && edges;
}

/* The layer's labels written out, as a layer whose edges lead from each label's position, by way of its vectors. */
static layer *write_out_labels(diagram *odds, const layer *own) {
    tally *entries = tally_take(odds->engine);
    for (size_t i = 0; entries && i < own->sizes[AXIS_LABEL]; i++) {
        const label *ways = odds->store->labels.items[own->labels[i]];
        for (size_t j = 0; j < ways->count; j++) {
            const word row[] = {(word)i, ways->entries[j].vector, 0};
            tally_add(odds->engine, entries, row, AXES, ways->entries[j].weight, DENOMINATOR_ONE);
        }
    }
    return entries ? layer_from(odds->engine, entries, NULL, own->sizes[AXIS_LABEL], 1) : NULL;
}

/* `recipes` leads from the position of each of the layer's labels, by way of the atoms that add up to it. */
static void rewrite_in_atoms(diagram *odds, size_t at, const layer *recipes) {
    odds_engine *engine = odds->engine;
    const layer *own = odds->layers.items[at];
    tally *edges = tally_take(engine);
    slices of_label;
    if (!edges || !layer_slices(engine, recipes, AXIS_FROM, &of_label)) {
        return;
    }
    for (const layer_edge *edge = own->edges; edge < own->edges + own->count && engine_ok(engine); edge++) {
        weight share = {{*edge->weight}, own->denominator};
        for (word i = of_label.starts[edge->at[AXIS_LABEL]]; i < of_label.starts[edge->at[AXIS_LABEL] + 1]; i++) {
            const layer_edge *part = &recipes->edges[i];
            const word row[] = {edge->at[AXIS_FROM], recipes->labels[part->at[AXIS_LABEL]], edge->at[AXIS_TO]};
            tally_add_product(engine, edges, row, AXES, &share, part->weight, recipes->denominator);
        }
    }
    give_back(engine, of_label.space);
    remake(odds, at, edges, AXIS_LABEL, 0);
}

/* An atom is a set of vectors that every label has in the same proportions, if at all, so each label is a sum of atoms.
 * Labels multiply with each turn's history, and atoms do not. They take over once they are the fewer. */
static bool use_atoms(diagram *odds, size_t at) {
    odds_engine *engine = odds->engine;
    size_t labels = odds->layers.items[at]->sizes[AXIS_LABEL];
    layer *entries = labels > 2 ? write_out_labels(odds, odds->layers.items[at]) : NULL;
    slice_classes alike;
    bool found = entries && classes_find(engine, entries, AXIS_LABEL, &alike);
    tally *atoms = found && alike.count < labels ? class_labels(odds, &alike, entries->labels, true) : NULL;
    tally *parts = atoms ? tally_take(engine) : NULL;
    for (size_t class = 0; parts && class < alike.count; class ++) {
        add_class(&alike, class, tally_row(atoms, class)[0], &atoms->weights.items[class], parts);
    }
    layer *recipes = parts ? layer_from(engine, parts, NULL, labels, 1) : NULL;
    if (recipes) {
        tally_return(engine, atoms);
        rewrite_in_atoms(odds, at, recipes);
    }
    layer_release(engine, recipes);
    layer_release(engine, entries);
    return found && classes_free(&alike) && parts;
}

/* ---- Nodes ---- */

static size_t beside(size_t at, axis side) {
    return side == AXIS_FROM ? at - 1 : at + 1;
}

/* Merges the nodes on one side of a layer that it cannot tell apart, and drops those that it has no edge for. */
static bool merge_nodes(diagram *odds, size_t at, axis side) {
    odds_engine *engine = odds->engine;
    slice_classes alike;
    if (!classes_find(engine, odds->layers.items[at], side, &alike)) {
        return false;
    }
    tally *near = alike.count < alike.own->sizes[side] ? tally_take(engine) : NULL;
    tally *far = near ? tally_take(engine) : NULL;
    if (far) {
        for (size_t class = 0; class < alike.count; class ++) {
            add_class(&alike, class, (word) class, weight_one(), near);
        }
        const layer *other = odds->layers.items[beside(at, side)];
        axis facing = AXIS_TO - side;
        for (const layer_edge *edge = other->edges; edge < other->edges + other->count; edge++) {
            word row[AXES];
            edge_row(other, edge, row);
            row[facing] = alike.classes[edge->at[facing]];
            if (row[facing] != NO_CLASS) {
                tally_add_product(engine, far, row, AXES, slice_factor(&alike, (size_t)edge->at[facing]), edge->weight,
                                  other->denominator);
            }
        }
        remake(odds, beside(at, side), far, facing, alike.count);
        layer *merged = remake(odds, at, near, side, alike.count);
        if (merged) {
            merged->reduced[side] = true;
        }
    }
    return classes_free(&alike) && far;
}

/* ---- Layers ---- */

/* Adds a layer with one edge at the end. If it has no places, it counts only for its weight. */
static bool add_alone(diagram *odds, const place_column *column, word ways, const weight *share) {
    odds_engine *engine = odds->engine;
    tally *edges = column->count ? tally_take(engine) : NULL;
    if (edges) {
        tally_add_weight(engine, edges, (const word[]){0, ways, 0}, AXES, share);
        return diagram_put(odds, (layer_range){odds->layers.count, odds->layers.count},
                           layer_from(engine, edges, column, 1, 1));
    }
    if (spend(engine, (uint64_t)divisor_cost((double)big_size(share->count)))) {
        mpq_t mass;
        mpq_init(mass);
        weight_to_fraction(engine, share, mass);
        mpq_mul(odds->factor, odds->factor, mass);
        mpq_clear(mass);
    }
    return engine_ok(engine);
}

/* Takes out a layer with one label. Its neighbour takes over its edges. */
static bool take_out(diagram *odds, size_t at) {
    const layer *own = odds->layers.items[at];
    if (layer_is_alone(own)) {
        return add_alone(odds, own->column, own->labels[0], &(weight){{*own->edges->weight}, own->denominator}) &&
               diagram_put(odds, (layer_range){at, at + 1}, NULL);
    }
    size_t kept = own->sizes[AXIS_TO] >= own->sizes[AXIS_FROM]; /* The side with more nodes is the one to lose. */
    return add_alone(odds, own->column, own->labels[0], weight_one()) &&
           diagram_remake_pair(odds, at + kept - 1, &kept, 1);
}

typedef enum { CHANGED_NOTHING, CHANGED_ITSELF, CHANGED_NEIGHBOUR } reduction;

static reduction reduce_layer(diagram *odds, size_t at, bool in_place) {
    layer *own = odds->layers.items[at];
    if (!own->reduced[AXIS_LABEL] && own->sizes[AXIS_LABEL] > 1 && (merge_labels(odds, at) || use_atoms(odds, at))) {
        return CHANGED_ITSELF;
    }
    if (!engine_ok(odds->engine)) {
        return CHANGED_NOTHING;
    }
    own->reduced[AXIS_LABEL] = true;
    for (axis side = AXIS_FROM; side <= AXIS_TO; side += AXIS_TO) {
        if (!own->reduced[side] && own->sizes[side] > 1 && (merge_nodes(odds, at, side) || !engine_ok(odds->engine))) {
            return CHANGED_NEIGHBOUR;
        }
        own->reduced[side] = true;
    }
    bool spare = own->sizes[AXIS_LABEL] == 1 && (!layer_is_alone(own) || !own->column->count);
    return spare && !in_place && take_out(odds, at) ? CHANGED_NEIGHBOUR : CHANGED_NOTHING;
}

/* It steps back whenever it may have changed the layer before, as in a gnome sort. */
static bool reduce(diagram *odds, layer_range changed, bool in_place) {
    for (size_t at = changed.first; at < changed.end && at < odds->layers.count && spend(odds->engine, 1);) {
        reduction made = reduce_layer(odds, at, in_place);
        if (made == CHANGED_NEIGHBOUR) {
            changed.end = at + 2 > changed.end ? at + 2 : changed.end;
            at -= at > 0;
        }
        at += made == CHANGED_NOTHING;
    }
    return engine_ok(odds->engine);
}

bool diagram_reduce(diagram *odds, layer_range changed) {
    return reduce(odds, changed, false);
}

bool diagram_reduce_in_place(diagram *odds, layer_range changed) {
    return reduce(odds, changed, true);
}
