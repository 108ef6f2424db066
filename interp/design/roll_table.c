#include "interp/design/roll_table.h"

#include "lang/base/limits.h"
#include "lang/model/values.h"

#include <inttypes.h>

enum { MOST_TERMS = 8, MOST_TERM_DICE = 16, MOST_THROWS = 50000, LARGEST_FACTOR = 1000 };

/* Some dice, of which `kept` are added up, times a factor. It keeps the highest, or if `kept` is below 0 the lowest. */
typedef struct {
    word factor, count, faces, kept;
} dice_term;

typedef struct {
    dice_term terms[MOST_TERMS];
    size_t count;
    word constant;
    double throws; /* All the ways in which the dice can fall. */
} dice_sum;

static bool is_small(const model_expr *expr) {
    return expr->tag == EXPR_CONSTANT && expr->type.tag == TYPE_NUMBER && llabs(expr->value) <= MOST_THROWS;
}

static bool add_term(dice_sum *sum, dice_term term) {
    for (word i = 0; i < term.count && sum->throws <= MOST_THROWS; i++) {
        sum->throws *= (double)term.faces;
    }
    bool fits = sum->count < MOST_TERMS && term.count >= 1 && term.count <= MOST_TERM_DICE && term.faces >= 1 &&
                term.kept && llabs(term.kept) <= term.count && llabs(term.factor) <= LARGEST_FACTOR &&
                sum->throws <= MOST_THROWS;
    if (fits) {
        sum->terms[sum->count++] = term;
    }
    return fits;
}

/* Passes over what is not plain dice, such as modifiers. Throwing the dice shows whether that was safe. */
static bool add_dice(dice_sum *sum, const model_expr *expr, word factor) {
    model_expr *const *operands = expr->operands;
    if (is_small(expr)) {
        sum->constant += factor * expr->value;
    } else if (expr->tag == EXPR_TOTAL || expr->tag == EXPR_KEEP) {
        return add_dice(sum, operands[0], factor);
    } else if (expr->tag == EXPR_ADD || expr->tag == EXPR_SUBTRACT) {
        return add_dice(sum, operands[0], factor) &&
               add_dice(sum, operands[1], expr->tag == EXPR_ADD ? factor : -factor);
    } else if (expr->tag == EXPR_MULTIPLY && (is_small(operands[0]) || is_small(operands[1]))) {
        bool first = is_small(operands[0]);
        return llabs(factor) <= LARGEST_FACTOR && add_dice(sum, operands[first], factor * operands[!first]->value);
    } else if (expr->tag == EXPR_D66) {
        return add_term(sum, (dice_term){factor * 10, 1, 6, 1}) && add_term(sum, (dice_term){factor, 1, 6, 1});
    } else if (expr->tag == EXPR_DICE || expr->tag == EXPR_KEEP_HIGHEST || expr->tag == EXPR_KEEP_LOWEST) {
        const model_expr *dice = expr->tag == EXPR_DICE ? expr : operands[0];
        const model_expr *kept = operands[expr->tag != EXPR_DICE];
        return dice->tag == EXPR_DICE && !dice->explode && is_small(kept) && is_small(dice->operands[0]) &&
               is_small(dice->operands[1]) &&
               add_term(sum, (dice_term){factor, dice->operands[0]->value, dice->operands[1]->value,
                                         expr->tag == EXPR_KEEP_LOWEST ? -kept->value : kept->value});
    }
    return true;
}

static const char *formula_of(arena *memory, const dice_sum *sum) {
    buffer text = {0};
    for (const dice_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        buffer_put(&text, term->factor < 0 ? (text.length ? " - " : "0 - ") : text.length ? " + " : "");
        buffer_format(&text, "%" PRId64 "d%" PRId64, term->count, term->faces);
        if (llabs(term->kept) < term->count) {
            buffer_format(&text, "k%c%lld", term->kept < 0 ? 'l' : 'h', llabs(term->kept));
        }
        if (llabs(term->factor) != 1) {
            buffer_format(&text, " * %lld", llabs(term->factor));
        }
    }
    if (sum->constant) {
        buffer_format(&text, " %c %lld", sum->constant < 0 ? '-' : '+', llabs(sum->constant));
    }
    return buffer_keep(&text, memory);
}

/* Writes the faces of throw number `index`, as a player would type them, and gives their total. */
static word nth_throw(const dice_sum *sum, word index, buffer *faces) {
    word total = sum->constant;
    for (const dice_term *term = sum->terms; term < sum->terms + sum->count; term++) {
        word sorted[MOST_TERM_DICE] = {0};
        for (word die = 0; die < term->count; die++, index /= term->faces) {
            word face = 1 + index % term->faces;
            word place = die;
            for (; place && sorted[place - 1] > face; place--) {
                sorted[place] = sorted[place - 1];
            }
            sorted[place] = face;
            buffer_format(faces, "%s%" PRId64, faces->length ? "," : "", face);
        }
        for (word i = 0; i < llabs(term->kept); i++) {
            total += term->factor * sorted[term->kept < 0 ? i : term->count - 1 - i];
        }
    }
    return total;
}

typedef struct {
    word total, value;
} thrown;

static int by_total(const void *first, const void *second) {
    return ORDER_OF(((const thrown *)first)->total, ((const thrown *)second)->total);
}

/* It is a fault if the check throws any other dice. */
static status throw_each_way(sweep *cases, const dice_sum *sum, thrown *out) {
    machine *vm = cases->vm;
    problems *heard = vm->found;
    problems ignored = {0};
    buffer faces = {0};
    vm->found = &ignored;
    status ended = sweep_set_case(cases, 0);
    for (word i = 0; ended == STATUS_DONE && i < (word)sum->throws; i++) {
        faces.length = 0;
        out[i].total = nth_throw(sum, i, &faces);
        ended = faces.failed ? STATUS_NO_MEMORY : dice_fix(&vm->dice, buffer_text(&faces), DICE_EXACTLY, &ignored);
        ended = ended == STATUS_DONE
                    ? run_as_status(machine_call(vm, sweep_function(cases), cases->arguments, &out[i].value))
                    : ended;
        ended = ended == STATUS_DONE ? dice_finish(&vm->dice, &ignored) : ended;
    }
    dice_forget(&vm->dice);
    vm->found = heard;
    buffer_free(&faces);
    problems_free(&ignored);
    return ended;
}

/* STATUS_FAULT, with no problem, unless the total of the chart's dice settles its result. */
static status rows_by_own_dice(sweep *cases, roll_table *out) {
    const model_table *chart = cases->rule->tag == RULE_CHART ? cases->rule->table : NULL;
    dice_sum sum = {.throws = 1};
    if (!chart || chart->keys.count != 1 || cases->rule->result.tag == TYPE_ROLL ||
        !add_dice(&sum, chart->keys.items[0].value, 1) || !sum.count) {
        return STATUS_FAULT;
    }
    size_t count = (size_t)sum.throws;
    thrown *throws = arena_array(&out->memory, count, sizeof *throws);
    status ended = throws ? throw_each_way(cases, &sum, throws) : STATUS_NO_MEMORY;
    if (ended != STATUS_DONE) {
        return ended;
    }
    qsort(throws, count, sizeof *throws, by_total);
    for (size_t i = 0, first = 0; i < count; i++) {
        if (i + 1 < count && throws[i + 1].value == throws[i].value) {
            continue;
        }
        if (i + 1 < count && throws[i + 1].total == throws[i].total) {
            return STATUS_FAULT;
        }
        const char *words = name_value(&out->memory, &cases->vm->values, cases->rule->result, throws[i].value).label;
        roll_table_row row = {throws[first].total, throws[i].total, (word)(i + 1 - first), words};
        (void)ARENA_PUSH(&out->memory, &out->rows, row);
        first = i + 1;
    }
    out->formula = formula_of(&out->memory, &sum);
    return STATUS_DONE;
}

/* Chances of 1/6, 1/3 and 1/2 are 1, 2-3 and 4-6 on a d6: their least common denominator. */
static status rows_by_chances(const case_table *table, problems *found, roll_table *out) {
    const case_odds *odds = &table->cases.items[0];
    mpz_t faces;
    mpz_t view;
    mpq_t chance;
    mpz_init_set_ui(faces, 1);
    mpq_init(chance);
    for (size_t i = 0; i < odds->count; i++) {
        mpz_lcm(faces, faces, cases_number(table, outcomes_of(table, 0)[i].chance.denominator, view));
    }
    bool fits = !odds->has_left_over && !odds->has_never_ends && mpz_cmp_ui(faces, MOST_FACES) <= 0;
    word last = 0;
    out->rows.count = 0;
    for (size_t i = 0; fits && i < odds->count; i++) {
        const case_outcome *outcome = &outcomes_of(table, 0)[i];
        cases_fraction(table, outcome->chance, chance);
        mpz_mul(mpq_numref(chance), mpq_numref(chance), faces);
        mpq_canonicalize(chance);
        word ways = (word)mpz_get_ui(mpq_numref(chance));
        roll_table_row row = {last + 1, last + ways, ways,
                              arena_string(&out->memory, table->columns.items[outcome->column].label)};
        (void)ARENA_PUSH(&out->memory, &out->rows, row);
        last += ways;
    }
    mpz_clear(faces);
    mpq_clear(chance);
    if (!fits) {
        problem_error(found, (span){0}, "no one die has the odds of \"%s\": %s", table->name,
                      odds->has_left_over || odds->has_never_ends ? "it has no end" : "it would need too many faces");
        problem_advice(found, "export a chart that it uses, or a check that gives fewer results.");
        return STATUS_FAULT;
    }
    out->formula = arena_format(&out->memory, "1d%" PRId64, last);
    problem_warning(found, (span){0},
                    "\"%s\" is more than one total of plain dice, so its table is rolled on 1d%" PRId64, table->name,
                    last);
    problem_detail(found, "Each result has exactly the same chance as before.");
    return STATUS_DONE;
}

status roll_table_make(sweep *cases, odds_options options, roll_table *out) {
    if (cases->case_count > 1 || cases->given) {
        problem_error(cases->vm->found, (span){0}, "a roll table is for one set of inputs, with no condition");
        problem_advice(cases->vm->found, "give each input one value, and export once for each.");
        return STATUS_FAULT;
    }
    case_table *table;
    options.exact = true;
    status ended = solve_whole(cases, (solving){.odds = options}, &table);
    if (ended != STATUS_DONE) {
        return ended;
    }
    out->title = arena_string(&out->memory, table->label);
    for (size_t i = 0; i < table->inputs.count; i++) {
        setting one = {arena_string(&out->memory, table->inputs.items[i].name),
                       arena_string(&out->memory, input_in_case(&table->inputs.items[i], 0).name)};
        (void)ARENA_PUSH(&out->memory, &out->inputs, one);
    }
    odds_engine *engine = odds_engine_new(cases->vm, &options); /* For any chance() in the chart. */
    ended = engine ? rows_by_own_dice(cases, out) : STATUS_NO_MEMORY;
    odds_engine_free(engine);
    ended = ended == STATUS_FAULT ? rows_by_chances(table, cases->vm->found, out) : ended;
    cases_free(table);
    return out->memory.failed ? STATUS_NO_MEMORY : ended;
}
