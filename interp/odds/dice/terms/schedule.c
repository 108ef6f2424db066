#include "interp/odds/dice/terms/schedule.h"

#include "interp/odds/dice/pool_enumerate.h"

#include <string.h>

typedef struct {
    word order; /* Of dealing. It comes first, for by_first_word. */
    const term_node *node;
    int32_t class, roll;
    int32_t reader; /* The id of the earliest of the narrowest nodes that read it, */
    size_t breadth; /* and how many counts that adds up. A pack is so dealt rank by rank, and not suit by suit. */
    bool read;
} count_facts;

typedef struct {
    odds_engine *engine;
    schedule *order;
    LIST(count_facts) counts;
    LIST(const term_node *) totals;
    interner classes, visited;
    bool as_read;
} sorter;

/* Gives the count a class that only those share which were in its class and have the same reason. */
static void refine(sorter *sort, const term_node *count, word reason, word detail) {
    count_facts *facts = &sort->counts.items[count_number(sort->order, count)];
    const word key[] = {facts->class, reason, detail};
    facts->class = intern(&sort->classes, key, sizeof key, NULL);
    facts->read = true;
    allocated(sort->engine, facts->class != NOT_INTERNED);
}

static void note_reader(sorter *sort, const term_node *count, int32_t reader, size_t breadth) {
    count_facts *facts = &sort->counts.items[count_number(sort->order, count)];
    bool better = breadth < facts->breadth || (breadth == facts->breadth && reader < facts->reader);
    if (reader != INT32_MAX && better) {
        facts->reader = reader;
        facts->breadth = breadth;
    }
}

/* A roll only holds its counts, for the `reader` that has it. */
static void visit(sorter *sort, const term_node *node, int32_t reader) {
    bool added = false;
    if (node && node->kind == TERM_COUNT) {
        note_reader(sort, node, reader, 1);
    }
    if (!node || !node->sources || !spend(sort->engine, 4 + 4 * node->count) ||
        !allocated(sort->engine, intern(&sort->visited, &node->id, sizeof node->id, &added) != NOT_INTERNED) ||
        !added) {
        return;
    }
    if (node->kind == TERM_COUNT) {
        refine(sort, node, node->id, 0);
    }
    if (node->kind == TERM_SUM && node->is_total) {
        allocated(sort->engine, ARENA_PUSH(&sort->order->memory, &sort->totals, node));
    }
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == TERM_SUM && node->is_total) {
            refine(sort, node->operands[i].node, node->id, node->operands[i].offset);
            note_reader(sort, node->operands[i].node, node->id, node->count);
        } else {
            visit(sort, node->operands[i].node, node->kind == TERM_ROLL ? reader : node->id);
        }
    }
}

/* Whether the count's dice can stay hidden in this roll. They can be in only one. */
static bool claim(sorter *sort, const term_node *count, int32_t roll) {
    count_facts *facts = &sort->counts.items[count_number(sort->order, count)];
    bool free = facts->roll == NO_ROLL && sort->order->sources->items[count_detail(count, COUNT_SOURCE)].pool;
    facts->roll = free ? roll : facts->roll;
    return free;
}

static term without_hidden(sorter *sort, term roll, int32_t number) {
    if (!roll.node) {
        return roll;
    }
    term count = roll_count(roll);
    const term_node *total = count.node && count.node->is_total ? count.node : NULL;
    for (size_t i = 0; total && i < (total->kind == TERM_COUNT ? 1 : total->count); i++) {
        term addend = total->kind == TERM_COUNT ? (term){total, 1} : total->operands[i];
        if (addend.offset == 1 && addend.node->label == roll.node->label && total->first_face == total->last_face &&
            total->low >= 0 && count.offset >= 0 && claim(sort, addend.node, number)) {
            count = term_add(sort->engine, count, (term){addend.node, 0}, -1);
        }
    }
    return term_roll(sort->engine, roll.node->label, count, without_hidden(sort, roll_rest(roll), number));
}

static bool list_counts(sorter *sort) {
    schedule *order = sort->order;
    for (size_t i = 0; i < order->sources->count; i++) {
        order->by_source[i].first_count = sort->counts.count;
        for (term rest = order->sources->items[i].counts; rest.node; rest = roll_rest(rest)) {
            const term_node *count = roll_count(rest).node;
            count_facts facts = {.node = count, .class = -1, .roll = NO_ROLL, .reader = INT32_MAX, .breadth = SIZE_MAX};
            facts.order = order->sources->upwards ? rest.node->label : -rest.node->label;
            if (count && !ARENA_PUSH(&order->memory, &sort->counts, facts)) {
                return allocated(sort->engine, false);
            }
        }
    }
    return spend(sort->engine, 20 + 20 * sort->counts.count);
}

static bool find_classes(sorter *sort, const term *wanted, size_t count) {
    schedule *order = sort->order;
    if (!allocated(sort->engine, ARENA_RESERVE(&order->memory, &order->terms, count + MOST_SOURCES))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        order->terms.items[order->terms.count++] =
            term_is(wanted[i], TERM_ROLL) ? without_hidden(sort, wanted[i], (int32_t)i) : wanted[i];
    }
    for (size_t i = 0; i < order->sources->count; i++) {
        const source *hand = &order->sources->items[i];
        if (!hand->pool) {
            order->by_source[i].pile_term = order->terms.count;
            order->terms.items[order->terms.count++] = hand->pile;
            sort->as_read = false; /* Each face must be dealt to the earlier hands first. */
        }
    }
    for (size_t i = 0; i < order->sources->count; i++) {
        if (!order->sources->items[i].pool) {
            visit(sort, order->sources->items[i].counts.node, INT32_MAX);
        }
    }
    for (size_t i = 0; i < order->terms.count; i++) {
        visit(sort, order->terms.items[i].node, INT32_MAX);
    }
    return engine_ok(sort->engine);
}

/* Face by face, and for one face source by source. What no term reads comes last, and is seldom dealt at all. */
static int by_dealing(const void *a, const void *b) {
    const count_facts *left = a;
    const count_facts *right = b;
    if (left->read != right->read) {
        return right->read - left->read;
    }
    return left->order != right->order ? by_first_word(a, b) : (left->node->sources > right->node->sources ? 1 : -1);
}

static int by_reading(const void *a, const void *b) {
    const count_facts *left = a;
    const count_facts *right = b;
    return left->reader == right->reader ? by_dealing(a, b) : left->reader < right->reader ? -1 : 1;
}

/* Sorts the counts, and gives the most totals that are then part dealt at once. A state has to remember each. */
static word sort_counts(sorter *sort, bool as_read) {
    schedule *order = sort->order;
    size_t count = sort->counts.count;
    scratch *space = count && spend(sort->engine, 10 * count) ? borrow(sort->engine, count) : NULL;
    if (!space) {
        return 0;
    }
    qsort(sort->counts.items, count, sizeof *sort->counts.items, as_read ? by_reading : by_dealing);
    word *opened = memset(space->words.items, 0, count * sizeof(word));
    for (size_t i = 0; i < count; i++) {
        order->round_of[count_number(order, sort->counts.items[i].node)] = (int32_t)i;
    }
    for (size_t i = 0; i < sort->totals.count; i++) {
        int32_t first = INT32_MAX;
        int32_t last = 0;
        for (size_t j = 0; j < sort->totals.items[i]->count; j++) {
            int32_t place = order->round_of[count_number(order, sort->totals.items[i]->operands[j].node)];
            first = place < first ? place : first;
            last = place > last ? place : last;
        }
        opened[first < last ? first : last]++;
        opened[last]--;
    }
    word most = 0;
    word open = 0;
    for (size_t i = 0; i < count; i++) {
        open += opened[i];
        most = open > most ? open : most;
    }
    give_back(sort->engine, space);
    return most;
}

/* A hand that is read by suit and by rank has 14 totals open if it is dealt suit by suit, but 5 if rank by rank. */
static void choose_order(sorter *sort) {
    bool may_cross = sort->order->sources->count == 1 && sort->totals.count > 2;
    word as_read = sort->as_read || may_cross ? sort_counts(sort, true) : 0;
    if (!sort->as_read && sort_counts(sort, false) > 2 * as_read && may_cross) {
        sort_counts(sort, true);
    }
}

static bool make_rounds(sorter *sort) {
    schedule *order = sort->order;
    order->round_of = arena_array(&order->memory, sort->counts.count + 1, sizeof *order->round_of);
    if (!allocated(sort->engine,
                   order->round_of && ARENA_RESERVE(&order->memory, &order->rounds, sort->counts.count + 1))) {
        return false;
    }
    choose_order(sort);
    intern_clear(&sort->classes);
    for (size_t i = 0; i < sort->counts.count; i++) {
        const count_facts *facts = &sort->counts.items[i];
        word face = facts->node->label;
        const word key[] = {count_detail(facts->node, COUNT_SOURCE), facts->class, facts->roll};
        bool added = false;
        int32_t number = intern(&sort->classes, key, sizeof key, &added);
        if (!allocated(sort->engine, number != NOT_INTERNED)) {
            return false;
        }
        deal_round *round = &order->rounds.items[number];
        if (added) {
            scheduled_source *from = &order->by_source[key[0]];
            *round = (deal_round){(size_t)key[0], facts->node, face, face, facts->roll};
            from->alike_from = from->last_roll == facts->roll ? from->alike_from : order->rounds.count;
            from->last_roll = facts->roll;
            order->rounds.count++;
            from->rolls_until = facts->roll == NO_ROLL ? from->rolls_until : order->rounds.count;
        }
        round->first_face = face < round->first_face ? face : round->first_face;
        round->last_face = face > round->last_face ? face : round->last_face;
        order->round_of[count_number(order, facts->node)] = number;
    }
    return true;
}

/* Which rows of a part belong to which round, and how much weight each round has. */
static bool weigh_part(odds_engine *engine, schedule *order, size_t number) {
    scheduled_part *part = &order->parts.items[number];
    const distribution *faces = faces_of(engine, part->dice);
    part->rounds = arena_array(&order->memory, faces->rows, sizeof *part->rounds);
    part->cut = arena_array(&order->memory, 2 * order->rounds.count, sizeof *part->cut);
    if (!allocated(engine, part->rounds && part->cut) || !spend(engine, 4 * (faces->rows + order->rounds.count))) {
        return false;
    }
    term rest = order->sources->items[part->source].counts;
    for (size_t i = 0; i < faces->rows; i++) {
        size_t row = order->sources->upwards ? i : faces->rows - 1 - i;
        while (rest.node->label != faces->cells[row]) {
            rest = roll_rest(rest);
        }
        part->rounds[row] = order->round_of[count_number(order, roll_count(rest).node)];
        mpz_ptr sum = weight_in(order, number, (size_t)part->rounds[row]);
        mpz_add(sum, sum, faces->weights[row]);
    }
    for (size_t round = order->rounds.count; round-- > 0;) {
        mpz_add(weight_from(order, number, round), weight_from(order, number, round + 1),
                weight_in(order, number, round));
    }
    return true;
}

/* Once 11 and 12 have been dealt, a d12 is a d10. */
static void find_twin(schedule *order, size_t number) {
    scheduled_part *part = &order->parts.items[number];
    const scheduled_source *from = &order->by_source[part->source];
    for (size_t other = from->first_part; other < number && !part->dice.drawn; other++) {
        size_t round = order->parts.items[other].dice.drawn ? SIZE_MAX : order->rounds.count;
        while (round <= order->rounds.count && round > from->rolls_until &&
               mpz_cmp(weight_in(order, number, round - 1), weight_in(order, other, round - 1)) == 0) {
            round--;
        }
        part->twin = round < part->twin_from ? other : part->twin;
        part->twin_from = round < part->twin_from ? round : part->twin_from;
    }
}

static bool list_parts(odds_engine *engine, schedule *order) {
    for (size_t i = 0; i < order->sources->count; i++) {
        const source *from = &order->sources->items[i];
        pool dice;
        if (!pool_open(engine, from->pool, &dice)) {
            return false;
        }
        order->by_source[i].first_part = order->parts.count;
        for (size_t j = 0; j < (from->pool ? dice.count : 1); j++) {
            pool_part part = from->pool ? dice.parts[j] : (pool_part){.count = from->size, .drawn = true};
            if (!from->pool || faces_of(engine, part)->rows > 1) {
                allocated(engine, ARENA_PUSH(&order->memory, &order->parts,
                                             (scheduled_part){.source = i, .dice = part, .twin_from = SIZE_MAX}));
            }
        }
        order->by_source[i].end_part = order->parts.count;
        give_back(engine, dice.space);
    }
    bool going = series_resize(engine, &order->weights, 2 * order->parts.count * (order->rounds.count + 1));
    for (size_t i = 0; going && i < order->parts.count; i++) {
        going = !order->sources->items[order->parts.items[i].source].pool || weigh_part(engine, order, i);
        find_twin(order, i);
    }
    return going;
}

bool schedule_make(schedule *order, const source_list *sources, const term *wanted, size_t count) {
    order->sources = sources;
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        order->by_source[i].last_roll = NO_ROLL;
    }
    sorter sort = {.engine = sources->engine, .order = order, .as_read = sources->as_read};
    bool made = list_counts(&sort) && find_classes(&sort, wanted, count) && make_rounds(&sort) &&
                list_parts(sources->engine, order);
    intern_free(&sort.classes);
    intern_free(&sort.visited);
    return made;
}

void schedule_free(schedule *order) {
    series_free(&order->weights);
    arena_free(&order->memory);
}

const distribution *schedule_faces(schedule *order, size_t part, size_t round, bool and_later) {
    odds_engine *engine = order->sources->engine;
    const scheduled_part *whole = &order->parts.items[part];
    const distribution **known = &whole->cut[2 * round + and_later];
    if (!*known) {
        *known = faces_among(engine, faces_of(engine, whole->dice), whole->rounds, (word)round,
                             and_later ? INT64_MAX : (word)round);
    }
    return *known;
}
