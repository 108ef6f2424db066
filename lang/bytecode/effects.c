/* Effects spread from callees to callers by a worklist. Recursion is found as the strongly connected components of the
 * call graph, by Kosaraju's algorithm: if a calls b and b calls a, they are one component, and both recur. */
#include "lang/bytecode/effects.h"

#include "lang/bytecode/reads.h"

typedef struct {
    int32_t caller, callee;
    int32_t next_out, next_in; /* The next call with the same caller, and with the same callee; or -1. */
    unsigned passes;           /* The effects that the caller takes on. */
} call;

typedef struct {
    int32_t first_out, first_in;
    int32_t component;
    bool seen;
    bool asked; /* It is the question of a CHANCE or a MEAN. */
} node;

typedef struct {
    program *code;
    node *nodes;
    LIST(call) calls;
    int32_t *stack, *finished; /* Each has room for every function. */
} call_graph;

static bool add_calls(call_graph *graph, int32_t caller) {
    function *body = &graph->code->functions.items[caller];
    for (int32_t at = 0; at < body->length; at = next_run(body, at, false)) {
        const instruction *step = &body->code[at];
        unsigned own = instruction_effects(step->op);
        body->effects |= own;
        if (runs_a_function(step)) {
            unsigned passes = own == EFFECT_ODDS ? EFFECT_READS : ~(unsigned)EFFECT_RECURS;
            call made = {caller, step->b, graph->nodes[caller].first_out, graph->nodes[step->b].first_in, passes};
            graph->nodes[step->b].asked = graph->nodes[step->b].asked || own == EFFECT_ODDS;
            graph->nodes[caller].first_out = graph->nodes[step->b].first_in = (int32_t)graph->calls.count;
            if (!LIST_PUSH(&graph->calls, made)) {
                return false;
            }
        }
    }
    return true;
}

static void pass_effects_up(call_graph *graph) {
    if (!graph->calls.items) {
        return;
    }
    function *functions = graph->code->functions.items;
    size_t waiting = 0;
    for (size_t i = 0; i < graph->code->functions.count; i++) {
        graph->stack[waiting++] = (int32_t)i;
        graph->nodes[i].seen = true;
    }
    while (waiting) {
        int32_t callee = graph->stack[--waiting];
        graph->nodes[callee].seen = false;
        for (int32_t i = graph->nodes[callee].first_in; i >= 0; i = graph->calls.items[i].next_in) {
            const call *made = &graph->calls.items[i];
            unsigned gained = functions[callee].effects & made->passes & ~functions[made->caller].effects;
            functions[made->caller].effects |= gained;
            if (gained && !graph->nodes[made->caller].seen) {
                graph->nodes[made->caller].seen = true;
                graph->stack[waiting++] = made->caller;
            }
        }
    }
}

/* Kosaraju's first pass: adds what `root` reaches to `finished`, callees first. It uses up `first_out`. */
static size_t finish_from(call_graph *graph, int32_t root, size_t count) {
    size_t depth = 0;
    graph->stack[depth++] = root;
    graph->nodes[root].seen = true;
    while (depth) {
        node *top = &graph->nodes[graph->stack[depth - 1]];
        if (top->first_out < 0) {
            graph->finished[count++] = graph->stack[--depth];
            continue;
        }
        const call *made = &graph->calls.items[top->first_out];
        top->first_out = made->next_out;
        if (!graph->nodes[made->callee].seen) {
            graph->nodes[made->callee].seen = true;
            graph->stack[depth++] = made->callee;
        }
    }
    return count;
}

static void gather_component(call_graph *graph, int32_t root) {
    size_t waiting = 0;
    graph->stack[waiting++] = graph->nodes[root].component = root;
    while (waiting) {
        for (int32_t i = graph->nodes[graph->stack[--waiting]].first_in; i >= 0; i = graph->calls.items[i].next_in) {
            int32_t caller = graph->calls.items[i].caller;
            if (graph->nodes[caller].component < 0) {
                graph->nodes[caller].component = root;
                graph->stack[waiting++] = caller;
            }
            if (graph->nodes[caller].component == root) {
                graph->code->functions.items[caller].effects |= EFFECT_RECURS;
            }
        }
    }
}

static void find_recursion(call_graph *graph) {
    size_t count = 0;
    for (size_t i = 0; i < graph->code->functions.count; i++) {
        count = graph->nodes[i].seen ? count : finish_from(graph, (int32_t)i, count);
    }
    while (count) {
        int32_t root = graph->finished[--count];
        if (graph->nodes[root].component < 0) {
            gather_component(graph, root);
        }
    }
}

/* Only a call that can come round again becomes a tail call, because that costs an explanation its last note. Nor
 * does a question's, since exact odds remember what an ordinary call gives, for other questions that make it. */
static void make_tail_calls(const call_graph *graph, size_t caller) {
    const function *body = &graph->code->functions.items[caller];
    bool recurs = body->rule && (body->effects & EFFECT_RECURS) && !graph->nodes[caller].asked;
    for (int32_t at = 0; recurs && at < body->length; at++) {
        instruction *step = (instruction *)&body->code[at];
        if (step->op == OP_CALL && graph->nodes[step->b].component == graph->nodes[caller].component) {
            const instruction *next = step[1].op == OP_NOTE ? step + 2 : step + 1;
            if (next->op == OP_RETURN && next->a == step->a) {
                *step = (instruction){.op = OP_TAIL_CALL, .b = step->b, .c = step->c};
            }
        }
    }
}

/* A rule that comes round just once, as a countdown does, makes no call twice. The machine runs that with no C stack.
 */
static void find_nesting(const call_graph *graph, size_t caller) {
    function *body = &graph->code->functions.items[caller];
    body->cycle = graph->nodes[caller].component;
    bool nests = false;
    bool loops = false;
    size_t ways_round = 0;
    for (int32_t at = 0; body->effects & EFFECT_RECURS && at < body->length; at = next_run(body, at, false)) {
        const instruction *step = &body->code[at];
        const instruction_form *about = instruction_form_of(step->op);
        loops = loops || (about->operands[1] == OPERAND_TARGET && step->b <= at);
        if (runs_a_function(step) && graph->nodes[step->b].component == body->cycle) {
            nests = nests || about->nature == NATURE_CALL || about->nature == NATURE_FOLD;
            loops = loops || about->nature == NATURE_FOLD;
            ways_round++;
        }
    }
    if (nests && (loops || ways_round > 1)) {
        body->effects |= EFFECT_NESTS;
    }
}

bool find_effects(program *code) {
    arena memory = {0};
    size_t count = code->functions.count;
    call_graph graph = {.code = code,
                        .nodes = arena_array(&memory, count, sizeof(node)),
                        .stack = arena_array(&memory, count, sizeof(int32_t)),
                        .finished = arena_array(&memory, count, sizeof(int32_t))};
    bool done = !memory.failed;
    for (size_t i = 0; done && i < count; i++) {
        graph.nodes[i] = (node){-1, -1, -1, false, false};
    }
    for (size_t i = 0; done && i < count; i++) {
        done = add_calls(&graph, (int32_t)i);
    }
    if (done) {
        find_recursion(&graph);
        for (size_t i = 0; i < count; i++) {
            make_tail_calls(&graph, i);
            find_nesting(&graph, i);
        }
        pass_effects_up(&graph);
        done = find_only_kept(code, &memory);
    }
    LIST_FREE(&graph.calls);
    arena_free(&memory);
    return done;
}

const int32_t *operands_read(const program *code, const instruction *op, int32_t *room, int32_t *count) {
    const int32_t operands[] = {op->a, op->b, op->c, op->d};
    *count = 0;
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        operand_kind kind = instruction_form_of(op->op)->operands[i];
        if (kind == OPERAND_LIST && op->op != OP_CHOOSE) {
            return operand_list(code, operands[i], count);
        }
        if (kind == OPERAND_READ) {
            room[(*count)++] = operands[i];
        }
    }
    return room;
}

bool instruction_reads(const program *code, const instruction *op, int32_t reg) {
    int32_t room[OPERAND_COUNT];
    int32_t count = 0;
    const int32_t *read = operands_read(code, op, room, &count);
    for (int32_t i = 0; i < count; i++) {
        if (read[i] == reg) {
            return true;
        }
    }
    return false;
}

unsigned effects_of_instruction(const program *code, const instruction *op) {
    const instruction_form *form = instruction_form_of(op->op);
    if (form->operands[1] != OPERAND_FUNCTION) {
        return instruction_effects(op->op);
    }
    unsigned called = code->functions.items[op->b].effects;
    return form->nature == NATURE_ODDS ? called & ~(unsigned)EFFECT_THROWS : called;
}
