/* The exact chances that a sheet shows, with every input at its default. For a chart they are those of its rows, so
 * the model is given a copy of the chart whose cells are the numbers of their rows. */
#include "interp/design/sheet/writer.h"
#include "interp/odds/odds.h"
#include "interp/vm/setup.h"
#include "lang/compile/compile.h"

enum { MOST_OUTCOMES_SHOWN = 8, MOST_ROWS_WITH_CHANCES = 1000, MOST_REFUSALS = 10 };

static const double BUDGET_FOR_ONE_RULE = 0.02;

static model_row *numbered_rows(arena *memory, const model_row *rows, size_t count, size_t first) {
    model_row *copies = arena_array(memory, count + 1, sizeof *copies);
    for (size_t i = 0; copies && i < count; i++) {
        model_expr number = {.tag = EXPR_CONSTANT, .type.tag = TYPE_NUMBER, .value = (word)(first + i)};
        model_expr *cell = arena_copy(memory, &number, sizeof number);
        copies[i] = rows[i];
        copies[i].whole = NULL;
        copies[i].cells = arena_copy(memory, &cell, sizeof cell);
    }
    return copies;
}

static model_rule *add_row_finder(model *rules, const model_rule *chart) {
    arena *memory = &rules->memory;
    model_table table = *chart->table;
    table.rows.items = numbered_rows(memory, table.rows.items, table.rows.count, 0);
    table.naturals.items = numbered_rows(memory, table.naturals.items, table.naturals.count, table.rows.count);
    table.across.value = NULL;
    table.cell_count = 1;
    model_rule finder = *chart;
    finder.table = arena_copy(memory, &table, sizeof table);
    finder.index = rules->rules.count;
    finder.family = NULL;
    finder.overridden = false;
    finder.column = 0;
    finder.result = (model_type){.tag = TYPE_NUMBER};
    model_rule *kept = arena_copy(memory, &finder, sizeof finder);
    return !memory->failed && ARENA_PUSH(memory, &rules->rules, kept) ? kept : NULL;
}

static bool is_rolled_on(const model_rule *rule) {
    bool throws = false;
    for (size_t i = 0; rule->table && !sheet_is_one_column(rule) && i < rule->table->keys.count; i++) {
        throws |= sheet_throws(rule->table->keys.items[i].value);
    }
    return throws && rule->table->rows.count <= MOST_ROWS_WITH_CHANCES;
}

/* Gives NULL if the rule reads no input at all. */
static const char *find_assumed(sheet_writer *w, const machine *vm, const model_rule *rule, const word *arguments) {
    input_list read = {0};
    bool any = false;
    w->out->memory.failed |= !inputs_read(&w->out->memory, vm->code, rule, rule->owner, &read);
    for (size_t i = 0; i < read.count; i++) {
        const input *what = &read.items[i];
        bool is_read = what->field || rule_find(rule, expr_reads_local, &what->parameter);
        any |= is_read;
        if (!is_read || (what->field && what->field->rule) || !type_is_simple(what->type) ||
            what->type.tag == TYPE_TEXT) {
            continue;
        }
        int32_t at = what->field ? vm->code->entries.fields[what->field->index].slot : 0;
        word value = !what->field
                         ? arguments[what->parameter + (rule->owner != NULL)]
                         : vm->state.cells.items[what->field->owner ? world_cell(&vm->state, 1, at) : (size_t)at];
        if (value || what->type.tag == TYPE_SCALE) {
            sheet_put(w, w->text.length ? ", " : "");
            sheet_put_term(w, what->label);
            sheet_put(w, what->type.tag == TYPE_FLAG ? "" : " ");
            if (what->type.tag != TYPE_FLAG) {
                sheet_put_value(w, what->type, value);
            }
        }
    }
    return any ? sheet_take_text(w) : NULL;
}

/* A parameter that has no default is taken as 0, or else as the least that it can be. */
static run_status set_up_defaults(sheet_writer *w, machine *vm, const model_rule *rule, word *arguments) {
    const field_list *fields = &w->rules->game_fields;
    given_input *given = arena_array(&w->out->memory, rule->parameter_count + fields->count, sizeof *given);
    size_t count = 0;
    for (size_t i = 0; given && w->options && i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->role == FIELD_OPTION) {
            given[count++] = (given_input){{.name = field->name, .type = field->type, .field = field}, w->options[i]};
        }
    }
    for (size_t i = 0; given && i < rule->parameter_count; i++) {
        const model_local *parameter = &rule->locals.items[i];
        model_type type = parameter->type;
        if (!parameter->initial.exists) {
            input what = {.name = parameter->name, .label = parameter->label, .type = type, .parameter = i};
            given[count++] = (given_input){what, type.ranged && (type.low > 0 || type.high < 0) ? type.low : 0};
        }
    }
    return given ? setup_question(vm, rule, rule->owner, given, count, arguments) : RUN_NO_MEMORY;
}

static status find_for_rule(sheet_writer *w, machine *vm, odds_engine *engine, const model_rule *asked,
                            sheet_facts *facts) {
    odds_answer answer;
    word *arguments = arena_array(&w->out->memory, asked->parameter_count + 2, sizeof *arguments);
    status ended = arguments ? run_as_status(set_up_defaults(w, vm, asked, arguments)) : STATUS_NO_MEMORY;
    if (ended == STATUS_DONE) {
        ended = odds_of(engine, vm->code->entries.rules[asked->index].call, arguments, NO_FUNCTION, &answer);
    }
    if (ended != STATUS_DONE || answer.count < 2 || (!asked->table && answer.count > MOST_OUTCOMES_SHOWN)) {
        return ended;
    }
    mpq_t chance;
    mpq_init(chance);
    for (size_t i = 0; i < answer.count; i++) {
        odds_reduce(engine, answer.weights[i], chance);
        (void)ARENA_PUSH(&w->out->memory, &facts->chances, (sheet_chance){answer.values[i], mpq_get_d(chance)});
    }
    mpq_clear(chance);
    facts->assumed = find_assumed(w, vm, asked, arguments);
    return STATUS_DONE;
}

/* A rule whose odds are out of reach, or are an error or a certainty at its defaults, is shown without them. */
static status find_all(sheet_writer *w, const program *code, const model_rule *const *asked) {
    problems ignored = {0};
    machine *vm = machine_new(code, &ignored);
    odds_engine *engine = vm ? odds_engine_new(vm, &(odds_options){.budget = BUDGET_FOR_ONE_RULE}) : NULL;
    status ended = engine ? STATUS_DONE : STATUS_NO_MEMORY;
    for (size_t i = 0, refusals = 0; ended != STATUS_NO_MEMORY && refusals < MOST_REFUSALS && i < w->rule_count; i++) {
        ended = asked[i] ? find_for_rule(w, vm, engine, asked[i], &w->facts[i]) : STATUS_DONE;
        refusals += ended == STATUS_OVER_BUDGET;
    }
    odds_engine_free(engine);
    machine_free(vm);
    problems_free(&ignored);
    return ended == STATUS_NO_MEMORY ? ended : STATUS_DONE;
}

static bool has_plain_outcomes(const model_rule *rule) {
    type_tag outcome = type_as_outcome(rule->result).tag;
    return rule->tag == RULE_CHECK && rule->throws &&
           (outcome == TYPE_NUMBER || outcome == TYPE_FLAG || outcome == TYPE_SCALE || outcome == TYPE_PARTS);
}

status sheet_find_chances(sheet_writer *w) {
    const model_rule **asked = arena_array(&w->out->memory, w->rule_count + 1, sizeof *asked);
    for (size_t i = 0; asked && i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        if (is_rolled_on(rule) && !(asked[i] = add_row_finder(w->rules, rule))) {
            return STATUS_NO_MEMORY;
        }
        asked[i] = has_plain_outcomes(rule) && !model_file_is_module(w->rules, rule->where.file) ? rule : asked[i];
    }
    program *code = NULL;
    status ended = asked ? compile(w->rules, WITHOUT_EXAMPLES, &code) : STATUS_NO_MEMORY;
    ended = ended == STATUS_DONE ? find_all(w, code, asked) : ended;
    program_free(code);
    return ended;
}
