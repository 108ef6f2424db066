#include "interp/api/question.h"

#include "interp/report/odds/cases.h"
#include "interp/report/roll/roll.h"

#include <string.h>

/* The chance of the result is a courtesy, and must not hold up the roll. */
static const double COURTESY_BUDGET = 0.004;

static void write_roll(const void *rolled, report *out) {
    report_roll(rolled, out);
}

static void free_roll(void *data) {
    roll_report *rolled = data;
    cases_free(rolled->question);
    arena_free(&rolled->told.memory);
    free(rolled);
}

const answer_kind roll_answer = {USUAL_FORMS, write_roll, free_roll};

static bool keep_dice(const machine *vm, const trace *record, const trace_entry *thrown, roll_report *rolled) {
    arena *memory = &rolled->told.memory;
    model_type type = {.tag = thrown->scale ? TYPE_SCALE : TYPE_NUMBER, .scale = thrown->scale};
    rolled_die die = {.is_number = !thrown->scale, .thrown = arena_text(memory, thrown->text, strlen(thrown->text))};
    for (size_t i = 0; i < thrown->face_count; i++) {
        die.face = name_value(memory, &vm->values, type, record->faces.items[thrown->first_face + i]);
        if (!die.face.name || !ARENA_PUSH(memory, &rolled->dice, die)) {
            return false;
        }
    }
    return true;
}

static bool keep_record(const sweep *cases, const trace *record, word outcome, roll_report *rolled) {
    arena *memory = &rolled->told.memory;
    rolled->outcome = name_value(memory, &cases->vm->values, type_as_outcome(cases->rule->result), outcome);
    bool kept =
        rolled->outcome.name && explain(cases->vm, record, 0, record->entries.count, cases->rule, &rolled->told);
    for (size_t i = 0; kept && i < record->entries.count; i++) {
        kept = record->entries.items[i].tag != TRACE_THROW ||
               keep_dice(cases->vm, record, record->entries.items + i, rolled);
    }
    if (kept && record->full) {
        kept = ARENA_PUSH(memory, &rolled->told.steps, (explained_step){STEP_RESULT, 0, "", rolled->outcome.label, ""});
    }
    for (size_t i = 0; kept && i < rolled->told.steps.count; i++) {
        const explained_step *told = &rolled->told.steps.items[i];
        kept = told->kind != STEP_SAID || ARENA_PUSH(memory, &rolled->said, told->label);
    }
    return kept && !memory->failed;
}

/* A check that a unit can take also acts on its result. */
static status call_check(sweep *cases, word *outcome) {
    int32_t whole = cases->vm->code->entries.rules[cases->rule->index].roll;
    if (whole == NO_FUNCTION) {
        return run_as_status(machine_call(cases->vm, sweep_function(cases), cases->arguments, outcome));
    }
    if (!cases->rule->owner) {
        memmove(cases->arguments + 1, cases->arguments, cases->rule->parameter_count * sizeof *cases->arguments);
        cases->arguments[0] = cases->kind ? 1 : 0;
    }
    return run_as_status(machine_call(cases->vm, whole, cases->arguments, outcome));
}

static status take_once(sweep *cases, const muster_question *question, roll_report *rolled) {
    machine *vm = cases->vm;
    odds_engine *engine = odds_engine_new(
        vm, &(odds_options){.budget = question->budget, .progress = question->progress, .user = question->user});
    trace record = {0};
    word outcome = 0;
    vm->quiet = false;
    vm->dice.generator = question->seed;
    status ended = engine ? sweep_set_case(cases, 0) : STATUS_NO_MEMORY;
    if (ended == STATUS_DONE && question->dice) {
        bool scenario = cases->rule->tag == RULE_SCENARIO;
        ended = dice_fix(&vm->dice, question->dice, scenario ? DICE_EXACTLY : DICE_UNTIL_OUTCOME, vm->found);
    }
    vm->record = &record;
    ended = ended == STATUS_DONE ? call_check(cases, &outcome) : ended;
    ended = ended == STATUS_DONE && question->dice ? dice_finish(&vm->dice, vm->found) : ended;
    ended = ended == STATUS_DONE && !keep_record(cases, &record, outcome, rolled) ? STATUS_NO_MEMORY : ended;
    vm->record = NULL;
    vm->quiet = true;
    trace_free(&record);
    odds_engine_free(engine);
    return ended;
}

static status find_chance(sweep *cases, roll_report *rolled) {
    problems *heard = cases->vm->found;
    problems unheard = {0};
    case_table *odds;
    buffer text = {0};
    cases->vm->found = &unheard;
    status ended = sweep_odds(cases, (odds_options){.budget = COURTESY_BUDGET}, &odds);
    cases->vm->found = heard;
    for (size_t i = 0; odds && i < odds->outcomes.count; i++) {
        const case_outcome *outcome = &odds->outcomes.items[i];
        if (!strcmp(odds->columns.items[outcome->column].name, rolled->outcome.name)) {
            put_exact(&text, odds, outcome->chance);
            rolled->exact_chance = arena_text(&rolled->told.memory, buffer_text(&text), text.length);
            rolled->chance = outcome->chance.decimal;
        }
    }
    bool short_of_memory = ended == STATUS_NO_MEMORY || text.failed || rolled->told.memory.failed;
    buffer_free(&text);
    cases_free(odds);
    problems_free(&unheard);
    return short_of_memory ? STATUS_NO_MEMORY : STATUS_DONE;
}

static status roll_case(sweep *cases, const muster_question *question, roll_report *rolled) {
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (cases->inputs.items[i].swept) {
            problem_error(cases->vm->found, (span){0}, "a roll needs one value of \"%s\", and not several",
                          cases->inputs.items[i].what.name);
            problem_advice(cases->vm->found, "choose one, or ask \"muster odds\" to compare them");
            return STATUS_FAULT;
        }
    }
    rolled->seed = question->seed;
    rolled->question = sweep_new_table(cases);
    status ended = rolled->question ? take_once(cases, question, rolled) : STATUS_NO_MEMORY;
    return ended == STATUS_DONE ? find_chance(cases, rolled) : ended;
}

muster_status muster_roll(const muster_ruleset *rules, const muster_question *question, muster_problems *found,
                          muster_answer **out) {
    muster_question unconditional = *question;
    unconditional.given = NULL;
    open_question asked;
    roll_report *rolled = calloc(1, sizeof *rolled);
    status ended = question_open(rules, &unconditional, &asked);
    if (ended == STATUS_DONE) {
        ended = rolled ? roll_case(&asked.cases, question, rolled) : STATUS_NO_MEMORY;
    }
    question_close(&asked, found);
    return api_answer(&roll_answer, rolled, ended, found, out);
}
