#include "interp/odds/markov/reward.h"

#include "interp/odds/graph/linear.h"
#include "interp/odds/markov/absorb.h"
#include "interp/odds/markov/counter.h"
#include "lang/base/fraction.h"

/* An unknown of the system: at one state, the weighted sum of x(i) * x(j), where x(0) is 1 and j <= i. */
typedef struct {
    __mpq_struct sum;
    word kind; /* FORM_EXACT, FORM_INFINITE or FORM_NOTHING. */
} unknown;

typedef struct {
    int32_t from, to;
    __mpq_struct factor;
} link;

typedef struct {
    chain *loop;
    odds_engine *engine;
    interner keys;
    LIST(unknown) unknowns;
    LIST(link) links; /* In the order of `graph`'s edges, once they are sorted. */
    digraph graph;
    linear_system cycle;
    mpq_t spare;
    tally *exits;
    size_t leaving; /* The state in hand. */
} rewards;

static int32_t unknown_at(rewards *all, int32_t state, size_t i, size_t j) {
    const word key[] = {state, (word)(i > j ? i : j), (word)(i > j ? j : i)};
    bool added = false;
    if (!spend(all->engine, 10) || !allocated(all->engine, LIST_RESERVE(&all->unknowns, all->unknowns.count + 1))) {
        return NOT_INTERNED;
    }
    int32_t number = intern(&all->keys, key, sizeof key, &added);
    if (allocated(all->engine, number != NOT_INTERNED) && added) {
        all->unknowns.items[number].kind = FORM_EXACT;
        mpq_init(&all->unknowns.items[all->unknowns.count++].sum);
    }
    return number;
}

static void spoil(unknown *sum, word kind) {
    sum->kind = kind < sum->kind ? kind : sum->kind;
}

/* Term -1 of a form is its constant, which multiplies x(0). */
static size_t term_of(rewards *all, const linear_form *says, word term, mpq_t factor) {
    fraction_to_big(&all->engine->vm->values, term < 0 ? says->constant : says->terms[term].factor, factor);
    return term < 0 ? 0 : (size_t)(says->terms[term].variable - all->loop->first_variable) + 1;
}

/* Multiplies out a * b, and links the sum of each product at the edge's start to the unknown `to`. */
static bool link_product(rewards *all, int32_t state, size_t edge, const linear_form *a, const linear_form *b,
                         int32_t to) {
    odds_engine *engine = all->engine;
    for (word i = -1; i < a->count; i++) {
        for (word j = -1; j < b->count; j++) {
            if (!spend(engine, 40) || !allocated(engine, LIST_RESERVE(&all->links, all->links.count + 1))) {
                return false;
            }
            link *made = &all->links.items[all->links.count++];
            charge(all->loop->engine, &all->loop->bytes, 2 * sizeof *made + 64);
            mpq_init(&made->factor);
            size_t first = term_of(all, a, i, &made->factor);
            made->from = unknown_at(all, state, first, term_of(all, b, j, all->spare));
            made->to = to;
            mpq_mul(&made->factor, &made->factor, all->spare);
            weight_to_fraction(engine, &all->loop->chances.items[edge], all->spare);
            mpq_mul(&made->factor, &made->factor, all->spare);
            if (mpq_sgn(&made->factor) == 0) {
                mpq_clear(&all->links.items[--all->links.count].factor);
            }
        }
    }
    return engine_ok(engine);
}

static bool link_edge(rewards *all, int32_t state, size_t edge) {
    const word *reward = all->loop->rewards.items[edge];
    linear_form values[1 + MOST_COUNTERS] = {form_of(all->engine, 1, false)};
    for (size_t i = 0; i <= (reward ? MOST_COUNTERS : 0); i++) {
        if (i > 0 && reward[i - 1] == WORD_UNKNOWN) {
            continue;
        }
        values[i] = i ? form_of(all->engine, reward[i - 1], false) : values[0];
        for (size_t j = 0; j <= i; j++) {
            if (j > 0 && reward[j - 1] == WORD_UNKNOWN) {
                continue;
            }
            int32_t to = unknown_at(all, all->loop->graph.targets.items[edge], i, j);
            if (to == NOT_INTERNED || !link_product(all, state, edge, &values[i], &values[j], to)) {
                return false;
            }
            if (j ? values[i].kind < FORM_MOMENTS || values[j].kind < FORM_MOMENTS : values[i].kind < FORM_MEAN) {
                spoil(&all->unknowns.items[to], j ? FORM_NOTHING : values[i].kind);
            }
        }
    }
    return true;
}

static int by_source(const void *a, const void *b) {
    const link *left = a;
    const link *right = b;
    return left->from != right->from ? left->from - right->from : left->to - right->to;
}

static bool build(rewards *all) {
    chain *loop = all->loop;
    for (int32_t state = 0; (size_t)state < tally_count(loop->states); state++) {
        int32_t visits = unknown_at(all, state, 0, 0);
        if (visits == NOT_INTERNED) {
            return false;
        }
        weight_to_fraction(all->engine, &loop->states->weights.items[state], &all->unknowns.items[visits].sum);
        for (size_t edge = loop->graph.nodes.items[state].first; edge < loop->graph.nodes.items[state].end; edge++) {
            if (!link_edge(all, state, edge)) {
                return false;
            }
        }
    }
    if (all->links.count) {
        qsort(all->links.items, all->links.count, sizeof(link), by_source);
    }
    bool room = digraph_grow(all->engine, &all->graph, all->unknowns.count);
    for (size_t i = 0; room && i < all->links.count; i++) {
        edge_range *edges = &all->graph.nodes.items[all->links.items[i].from];
        *edges = (edge_range){edges->end ? edges->first : i, i + 1};
        room = allocated(all->engine, LIST_PUSH(&all->graph.targets, all->links.items[i].to));
    }
    return room;
}

/* Gives what the sums of a cycle are good for. With a factor below 0, elimination cannot tell whether they converge. */
static word solve_cycle(rewards *all, const int32_t *members, size_t count, const int32_t *places) {
    word kind = FORM_EXACT;
    bool gains = false;
    bool loses = false;
    bool going = linear_begin(&all->cycle, count);
    for (size_t row = 0; going && row < count; row++) {
        const unknown *own = &all->unknowns.items[members[row]];
        edge_range edges = all->graph.nodes.items[members[row]];
        for (size_t i = edges.first; going && i < edges.end; i++) {
            const link *out = &all->links.items[i];
            kind = places[out->to] >= 0 && mpq_sgn(&out->factor) < 0 ? FORM_NOTHING : kind;
            going = places[out->to] < 0 || linear_add(&all->cycle, (size_t)places[out->to], row,
                                                      mpq_numref(&out->factor), mpq_denref(&out->factor));
        }
        kind = own->kind < kind ? own->kind : kind;
        gains = gains || mpq_sgn(&own->sum) > 0;
        loses = loses || mpq_sgn(&own->sum) < 0;
        mpq_set(linear_value(&all->cycle, row), &own->sum);
    }
    if (!going || kind == FORM_NOTHING || !linear_solve(&all->cycle)) {
        kind = kind != FORM_NOTHING && gains && !loses ? FORM_INFINITE : FORM_NOTHING;
    }
    for (size_t i = 0; i < count; i++) {

        mpq_ptr own = &all->unknowns.items[members[i]].sum;
        kind == FORM_EXACT ? mpq_swap(own, linear_value(&all->cycle, i)) : mpq_set_ui(own, 0, 1);
    }
    return kind;
}

static void push_component(void *user, const int32_t *members, size_t count, const int32_t *places) {
    rewards *all = user;
    word kind = solve_cycle(all, members, count, places);
    for (size_t member = 0; member < count; member++) {
        unknown *own = &all->unknowns.items[members[member]];
        edge_range edges = all->graph.nodes.items[members[member]];
        own->kind = kind;
        for (size_t i = edges.first; i < edges.end; i++) {
            const link *out = &all->links.items[i];
            unknown *next = &all->unknowns.items[out->to];
            if (places[out->to] < 0) {
                spoil(next, kind == FORM_INFINITE && mpq_sgn(&out->factor) < 0 ? FORM_NOTHING : kind);
                fraction_add_product(all->engine, &next->sum, &own->sum, &out->factor, all->spare);
            }
        }
    }
}

static bool add_exit(void *user, const linear_form *stand_ins, const weight *share) {
    rewards *all = user;
    odds_engine *engine = all->engine;
    word first = all->loop->first_variable;
    size_t width = tally_width(all->loop->states, all->leaving);
    scratch *open = state_open(engine, tally_row(all->loop->states, all->leaving), width);
    if (!open) {
        return false;
    }
    for (word *value = open->words.items; value < open->words.items + open->words.count; value++) {
        linear_form outer = form_of(engine, is_tail(*value) ? *value : ANY_NUMBER, false);
        linear_form own = form_take(&outer, first, first + MOST_COUNTERS - 1);
        if (own.count) {
            linear_form says = form_sum(engine, stand_ins[own.terms[0].variable - first], &outer);
            *value = tail_with_form(engine, *value, &says);
        }
    }
    state_close(engine, open, open->words.items, width);
    exit_add(engine, all->exits, open->words.items, width, share);
    give_back(engine, open);
    return engine_ok(engine);
}

static const unknown *found_at(const rewards *all, size_t i, size_t j) {
    const word key[] = {(word)all->leaving, (word)i, (word)j};
    int32_t number = intern_find(&all->keys, key, sizeof key);
    return number == NOT_INTERNED ? NULL : &all->unknowns.items[number];
}

static bool leave(rewards *all) {
    size_t count = 0;
    while (found_at(all, count + 1, 0)) {
        count++;
    }
    moments of;
    moments_init(&of, count);
    for (size_t i = 0; i <= count; i++) {
        for (size_t j = 0; j <= i; j++) {
            const unknown *sum = found_at(all, i, j);
            mpq_set(of.sums[i][j], &sum->sum);
            if (sum->kind != FORM_EXACT && of.kinds[i] > FORM_INFINITE) {
                of.kinds[i] = j ? FORM_MEAN : sum->kind;
            }
        }
    }
    moments_centre(&of);
    bool going = each_stand_in(all->engine, &of, add_exit, all);
    moments_clear(&of);
    return going;
}

bool reward_exits(chain *loop, tally *exits) {
    rewards all = {.loop = loop, .engine = loop->engine, .cycle.engine = loop->engine, .exits = exits};
    mpq_init(all.spare);
    bool going = build(&all) && each_component(loop->engine, &all.graph, push_component, &all);
    for (; going && all.leaving < tally_count(loop->states); all.leaving++) {
        going = chain_goes_on(loop, all.leaving) || leave(&all);
    }
    for (size_t i = 0; i < all.unknowns.count; i++) {
        mpq_clear(&all.unknowns.items[i].sum);
    }
    for (size_t i = 0; i < all.links.count; i++) {
        mpq_clear(&all.links.items[i].factor);
    }
    mpq_clear(all.spare);
    intern_free(&all.keys);
    LIST_FREE(&all.unknowns);
    LIST_FREE(&all.links);
    digraph_free(&all.graph);
    linear_free(&all.cycle);
    return going;
}
