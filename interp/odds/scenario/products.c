#include "interp/odds/scenario/products.h"

#include "interp/odds/weights/distribution.h"

#include <string.h>

static bool always_written(const decision_tree *tree, size_t target) {
    return target != NO_SOURCE && tree->targets.items[target].writers == tree->continuing;
}

static bool add_origin(product_table *table, word place, size_t source, size_t offset) {
    decision_tree *tree = table->tree;
    int32_t target = intern_find(&tree->target_places, &place, sizeof place);
    place_origin origin = {place, place_unit(tree->path, place), source, offset,
                           target == NOT_INTERNED ? NO_SOURCE : (size_t)target};
    return (source != NO_SOURCE && always_written(tree, origin.target)) ||
           allocated(tree->path->engine, LIST_PUSH(&table->origins, origin));
}

/* An unknown place that only some endings write keeps its old value in the others, or else stays forgotten. */
static bool find_origins(product_table *table) {
    decision_tree *tree = table->tree;
    scenario_path *path = tree->path;
    for (size_t i = 0; i < tree->targets.count && engine_ok(path->engine); i++) {
        word place = tree->targets.items[i].place;
        place_home home = place_find(path, place);
        if (tree->targets.items[i].writers) {
            cell_note_read(path, place, false);
        }
        if (!place_is_live(path, place)) {
            continue;
        }
        if (always_written(tree, i) || place_holds(path, place) != WORD_UNKNOWN) {
            add_origin(table, place, NO_SOURCE, 0);
        } else if (home.column) {
            tree_source_at(tree, home.column);
        }
    }
    for (size_t i = 0; i < tree->sources.count && engine_ok(path->engine); i++) {
        const place_column *column = tree->sources.items[i].column;
        allocated(path->engine,
                  LIST_PUSH(&table->hands, (entries_in_hand){.unit = place_unit(path, column->places[0])}));
        for (size_t offset = 0; offset < column->count; offset++) {
            if (column_holds(path, column, offset)) {
                add_origin(table, column->places[offset], i, offset);
            }
        }
    }
    return engine_ok(path->engine);
}

bool products_start(product_table *table) {
    decision_tree *tree = table->tree;
    odds_engine *engine = tree->path->engine;
    size_t count = find_origins(table) ? table->origins.count : 0;
    word *places = arena_array(&tree->path->run->labels.memory, count + 1, sizeof *places);
    if (!allocated(engine, places && LIST_RESERVE(&table->values, 1 + count + tree->targets.count) &&
                               LIST_PUSH(&table->first_product, 0))) {
        return false;
    }
    if (count) {
        qsort(table->origins.items, count, sizeof(place_origin), by_first_word);
    }
    size_t most_changes = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t changes = 0;
        for (; end < count && table->origins.items[end].unit == table->origins.items[first].unit; end++) {
            const place_origin *origin = &table->origins.items[end];
            places[end] = origin->place;
            changes += origin->target == NO_SOURCE ? 1 : 1 + tree->targets.items[origin->target].writers;
        }
        table->main_column = changes >= most_changes ? table->columns.count : table->main_column;
        most_changes = changes > most_changes ? changes : most_changes;
        allocated(engine, LIST_PUSH(&table->columns, (place_column){end - first, places + first}));
    }
    return spend(engine, 20 + 6 * count);
}

/* One new column at one ending. */
typedef struct {
    product_table *table;
    const place_origin *origins;
    size_t count;
    tally *vectors;
} column_maker;

/* Adds a vector for each way of taking one entry from each of the unit's sources, from `source` on. */
static bool add_vectors(column_maker *maker, size_t source, const weight *share) {
    product_table *table = maker->table;
    scenario_path *path = table->tree->path;
    odds_engine *engine = path->engine;
    word *values = table->values.items;
    const word *written = values + table->origins.count;
    while (source < table->hands.count && table->hands.items[source].unit != maker->origins->unit) {
        source++;
    }
    if (source == table->hands.count) {
        for (size_t i = 0; i < maker->count; i++) {
            const place_origin *origin = &maker->origins[i];
            if (origin->target != NO_SOURCE && written[origin->target] != WORD_UNKNOWN) {
                values[i] = written[origin->target];
            } else if (origin->source == NO_SOURCE) {
                values[i] = place_holds(path, origin->place);
            }
        }
        word vector = vector_of(engine, &path->run->labels, values, maker->count);
        return tally_add_weight(engine, maker->vectors, &vector, 1, share);
    }
    const entries_in_hand *hand = &table->hands.items[source];
    scratch *part = borrow(engine, 0);
    for (size_t entry = hand->low; part && entry < hand->high && engine_ok(engine); entry++) {
        const word *old = vector_values(&path->run->labels, hand->entries[entry].vector);
        for (size_t i = 0; i < maker->count; i++) {
            values[i] = maker->origins[i].source == source ? old[maker->origins[i].offset] : values[i];
        }
        weight_multiply(engine, &part->share, share, hand->entries[entry].weight, DENOMINATOR_ONE);
        add_vectors(maker, source + 1, &part->share);
    }
    give_back(engine, part);
    return engine_ok(engine);
}

static tally *vectors_of(product_table *table, size_t column, const weight *share) {
    const place_column *own = &table->columns.items[column];
    column_maker maker = {table, table->origins.items + (own->places - table->columns.items[0].places), own->count,
                          tally_take(table->tree->path->engine)};
    return maker.vectors && add_vectors(&maker, 0, share) ? maker.vectors : NULL;
}

/* The sources of units that have no new column count only for their weight. So do all, if the scenario finishes. */
static void weigh_the_rest(product_table *table, bool all, weight *share, mpz_t mass) {
    for (size_t source = 0; source < table->hands.count; source++) {
        const entries_in_hand *hand = &table->hands.items[source];
        bool kept = false;
        for (size_t column = 0; !all && column < table->columns.count; column++) {
            kept = kept || place_unit(table->tree->path, table->columns.items[column].places[0]) == hand->unit;
        }
        mpz_set_ui(mass, kept);
        for (size_t entry = hand->low; !kept && entry < hand->high; entry++) {
            mpz_add(mass, mass, hand->entries[entry].weight);
        }
        weight_multiply(table->tree->path->engine, share, share, mass, DENOMINATOR_ONE);
    }
}

/* Adds to `found` rows like those of `labels`, but with a vector in place of the main column's label. */
static bool add_ending(product_table *table, const tree_ending *ending) {
    decision_tree *tree = table->tree;
    odds_engine *engine = tree->path->engine;
    size_t width = product_width(table);
    scratch *space = borrow(engine, width);
    scratch *mass = borrow(engine, 0);
    if (!space || !mass || !spend(engine, 6 + tree->targets.count / 2)) {
        return false;
    }
    word *row = memset(space->words.items, 0, width * sizeof *row);
    weight *share = &space->share;
    row[0] = ending->kind;
    row[1] = ending->outcome;
    mpz_set(share->count, ending->chance.count);
    share->denominator = ending->chance.denominator;
    weigh_the_rest(table, ending->kind != ENDING_GOES_ON, share, mass->share.count);
    word *written = table->values.items + table->origins.count;
    for (size_t i = 0; i < tree->targets.count; i++) {
        written[i] = WORD_UNKNOWN;
    }
    for (size_t i = 0; i < ending->write_count; i++) {
        written[tree->writes.items[ending->first_write + i].target] = tree->writes.items[ending->first_write + i].value;
    }
    size_t columns = ending->kind == ENDING_GOES_ON ? table->columns.count : 0;
    for (size_t column = 0; column < columns; column++) {
        tally *vectors = column == table->main_column ? NULL : vectors_of(table, column, weight_one());
        if (vectors) {
            row[1 + column] = label_of(engine, &tree->path->run->labels, vectors, share);
            tally_return(engine, vectors);
        }
    }
    tally *vectors = columns && engine_ok(engine) ? vectors_of(table, table->main_column, share) : NULL;
    for (size_t i = 0; vectors && i < tally_count(vectors); i++) {
        row[1 + table->main_column] = tally_row(vectors, i)[0];
        tally_add_weight(engine, table->found, row, width, &vectors->weights.items[i]);
    }
    if (!vectors) {
        tally_add_weight(engine, table->found, row, width, share);
    }
    tally_return(engine, vectors);
    give_back(engine, space);
    return engine_ok(engine);
}

/* Hands each child of the node the entries that have its value. */
static bool walk(product_table *table, const tree_node *node) {
    decision_tree *tree = table->tree;
    odds_engine *engine = tree->path->engine;
    for (size_t i = 0; node->is_leaf && i < node->count && engine_ok(engine); i++) {
        add_ending(table, &tree->endings.items[node->first + i]);
    }
    if (node->is_leaf) {
        return engine_ok(engine);
    }
    entries_in_hand *hand = &table->hands.items[node->source];
    entries_in_hand all = *hand;
    const tree_node *child = &tree->nodes.items[node->first];
    const tree_node *last = child + node->count - 1;
    bool going =
        entries_sort(engine, &tree->path->run->labels, all.entries + all.low, all.high - all.low, node->offset);
    for (hand->high = all.low; going && hand->high < all.high;) {
        word value = all.entries[hand->high].value;
        hand->low = hand->high;
        while (hand->high < all.high && all.entries[hand->high].value == value) {
            hand->high++;
        }
        for (const tree_node *end = last; child < end;) {
            const tree_node *middle = child + (end - child) / 2;
            *(middle->value < value ? &child : &end) = middle + (middle->value < value);
        }
        going = child->value != value || walk(table, child);
    }
    *hand = all;
    return going;
}

static bool add_product(product_table *table, const word *row, weight *chance) {
    decision_tree *tree = table->tree;
    odds_engine *engine = tree->path->engine;
    size_t width = product_width(table);
    weight_reduce_if_small(engine, chance);
    weight frozen = {.denominator = chance->denominator};
    charge(engine, &tree->bytes, 2 * (sizeof frozen + (width + big_size(chance->count)) * sizeof(word)));
    if (!allocated(engine, big_freeze(&tree->memory, frozen.count, chance->count) &&
                               LIST_PUSH(&table->chances, frozen) &&
                               LIST_RESERVE(&table->labels, table->labels.count + width))) {
        return false;
    }
    memcpy(table->labels.items + table->labels.count, row, width * sizeof *row);
    table->labels.count += width;
    return engine_ok(engine);
}

/* Makes one product of each set of rows in `found` that differ only in the main column. */
static bool gather(product_table *table) {
    odds_engine *engine = table->tree->path->engine;
    tally *found = table->found;
    size_t count = tally_count(found);
    size_t width = product_width(table);
    size_t main = 1 + table->main_column;
    scratch *space = borrow(engine, width + 2 * count);
    tally *rests = tally_take(engine);
    if (!space || !rests) {
        return false;
    }
    word *row = space->words.items;
    word *order = row + width; /* Pairs of a set and a row. */
    for (size_t i = 0; i < count; i++) {
        memcpy(row, tally_row(found, i), width * sizeof *row);
        row[main] = row[0] != ENDING_GOES_ON ? row[main] : 0;
        order[2 * i] = tally_find(engine, rests, row, width);
        order[2 * i + 1] = (word)i;
    }
    qsort(order, count, 2 * sizeof *order, by_first_word);
    for (size_t first = 0, end = 0; first < count && engine_ok(engine); first = end) {
        memcpy(row, tally_row(found, (size_t)order[2 * first + 1]), width * sizeof *row);
        tally *vectors = row[0] == ENDING_GOES_ON && table->columns.count ? tally_take(engine) : NULL;
        weight *chance = vectors ? &space->share : &found->weights.items[order[2 * first + 1]];
        for (; end < count && order[2 * end] == order[2 * first]; end++) {
            const weight *share = &found->weights.items[order[2 * end + 1]];
            if (vectors) {
                tally_add_weight(engine, vectors, tally_row(found, (size_t)order[2 * end + 1]) + main, 1, share);
            }
        }
        if (vectors && engine_ok(engine)) {
            weight_set_one(chance);
            row[main] = label_of(engine, &table->tree->path->run->labels, vectors, chance);
            tally_return(engine, vectors);
        }
        add_product(table, row, chance);
    }
    tally_return(engine, rests);
    give_back(engine, space);
    return engine_ok(engine);
}

size_t products_for(product_table *table, const word *labels) {
    odds_engine *engine = table->tree->path->engine;
    bool added = false;
    int32_t number = intern(&table->asked, labels, table->hands.count * sizeof *labels, &added);
    if (!allocated(engine, number != NOT_INTERNED) || !spend(engine, 2) || !added) {
        return (size_t)number;
    }
    table->found = tally_take(engine);
    scratch *first = borrow(engine, 0);
    for (size_t source = 0; source < table->hands.count; source++) {
        const label *ways = table->tree->path->run->labels.labels.items[labels[source]];
        scratch *space = borrow(engine, ways->count * WORDS_FOR(label_entry));
        entries_in_hand *hand = &table->hands.items[source];
        hand->entries = space ? memcpy(space->words.items, ways->entries, ways->count * sizeof(label_entry)) : NULL;
        hand->low = 0;
        hand->high = space ? ways->count : 0;
    }
    if (engine_ok(engine) && walk(table, table->tree->nodes.items) && gather(table)) {
        allocated(engine, LIST_PUSH(&table->first_product, table->chances.count));
        tally_return(engine, table->found);
        give_back(engine, first);
    }
    return (size_t)number;
}

void products_free(product_table *table) {
    LIST_FREE(&table->origins);
    LIST_FREE(&table->columns);
    LIST_FREE(&table->first_product);
    LIST_FREE(&table->labels);
    LIST_FREE(&table->chances);
    LIST_FREE(&table->hands);
    LIST_FREE(&table->values);
    intern_free(&table->asked);
}
