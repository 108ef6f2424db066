#include "interp/api/question.h"

#include "interp/api/game.h"
#include "interp/game/army.h"
#include "interp/game/rehearsal.h"
#include "interp/report/odds/cases.h"
#include "interp/report/roll/calls.h"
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
    rolled_die die = {.is_number = thrown->face_type.tag == TYPE_NUMBER, .thrown = arena_string(memory, thrown->text)};
    for (size_t i = 0; i < thrown->face_count; i++) {
        die.face = view_face(memory, vm, thrown->face_type, record->faces.items[thrown->first_face + i]).name;
        if (!die.face || !ARENA_PUSH(memory, &rolled->dice, die)) {
            return false;
        }
    }
    return true;
}

static bool keep_record(const sweep *cases, const trace *record, word outcome, roll_report *rolled) {
    arena *memory = &rolled->told.memory;
    rolled->outcome = name_value(memory, &cases->vm->values, type_as_outcome(cases->rule->result), outcome);
    bool kept = rolled->outcome.name && explain(cases->vm, record, cases->rule, &rolled->told);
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

/* One roll, as it is being taken. */
typedef struct {
    sweep *cases;
    const muster_question *question;
    roll_report *rolled;
    const rule_entries *entries;
    word unit;
    bool asking;
    bool departed; /* The player chose or said something other than what the odds would assume. */
} rolling;

static status excuse(roll_report *rolled, const char *words) {
    const char *copy = arena_string(&rolled->told.memory, words);
    return allocated(copy && ARENA_PUSH(&rolled->told.memory, &rolled->excused, copy));
}

/* A roll leaves out `before` blocks. This rehearses them, in case they would call the check off. */
static status try_before_blocks(const rolling *roll) {
    machine *vm = roll->cases->vm;
    trace record = {0};
    rehearsal trial;
    rehearsal_begin(&trial, vm);
    vm->record = &record;
    run_status ran = machine_call(vm, roll->entries->take, roll->cases->arguments, NULL);
    size_t end = 0;
    while (end < record.entries.count && !is_note(&record.entries.items[end], NOTE_OUTCOME) &&
           !is_note(&record.entries.items[end], NOTE_CANCELLED)) {
        end++;
    }
    status result = allocated(ran != RUN_NO_MEMORY);
    if (end == record.entries.count && ran == RUN_FAULT && refusal_in(&trial.found)) {
        result = excuse(roll->rolled, refusal_in(&trial.found));
    } else if (end < record.entries.count && is_note(&record.entries.items[end], NOTE_CANCELLED)) {
        size_t others = roll->rolled->excused.count;
        for (size_t i = 0; result == STATUS_DONE && i < end; i++) {
            result =
                record.entries.items[i].tag == TRACE_SAY ? excuse(roll->rolled, record.entries.items[i].text) : result;
        }
        result = result == STATUS_DONE && roll->rolled->excused.count == others
                     ? excuse(roll->rolled, "The rules call it off.")
                     : result;
    }
    rehearsal_end(&trial);
    trace_free(&record);
    return result;
}

static status find_excuses(const rolling *roll) {
    const model_family *family = roll->cases->rule->family;
    text_list broken = {0};
    PASS(roll->unit ? list_broken(&roll->rolled->told.memory, roll->cases->vm, roll->unit, &broken) : STATUS_DONE);
    for (size_t i = 0; i < broken.count; i++) {
        PASS(excuse(roll->rolled, broken.items[i]));
    }
    bool has_before =
        family && family->before.count && roll->entries->take != NO_FUNCTION && roll->entries->roll != NO_FUNCTION;
    return has_before ? try_before_blocks(roll) : STATUS_DONE;
}

/* A check that a unit can take also acts on its result, and its function always has the unit first. */
static status set_up(rolling *roll) {
    sweep *cases = roll->cases;
    PASS(sweep_set_case(cases, 0));
    word last = cases->start ? cases->vm->state.cells.items[GAME_UNIT_COUNT] : 1;
    roll->unit = cases->rule->owner ? cases->arguments[0] : cases->kind ? last : 0;
    if (roll->entries->roll != NO_FUNCTION && !cases->rule->owner) {
        memmove(cases->arguments + 1, cases->arguments, cases->rule->parameter_count * sizeof *cases->arguments);
        cases->arguments[0] = roll->unit;
    }
    return find_excuses(roll);
}

static status run_check(const rolling *roll, interview *asking, word *outcome) {
    const sweep *cases = roll->cases;
    const muster_question *question = roll->question;
    machine *vm = cases->vm;
    dice_ending ending = vm->dice.ask                        ? DICE_THEN_ANY
                         : cases->rule->tag == RULE_SCENARIO ? DICE_EXACTLY
                                                             : DICE_UNTIL_OUTCOME;
    PASS(question->dice ? dice_fix(&vm->dice, question->dice, ending, vm->found) : STATUS_DONE);
    PASS(question->choices ? choices_fix(&vm->choices, question->choices, vm->found) : STATUS_DONE);
    for (size_t i = 0; i < cases->chosen_count; i++) {
        const input *what = &cases->chosen[i].what;
        bool is_fact = what->field && what->field->asked && !what->holder;
        PASS(is_fact ? settle_fact(asking, field_is_the_games(what->field) ? 0 : roll->unit, what->field)
                     : STATUS_DONE);
    }
    int32_t entry = roll->entries->roll == NO_FUNCTION ? sweep_function(cases) : roll->entries->roll;
    return run_as_status(machine_call(vm, entry, cases->arguments, outcome));
}

static status take_once(rolling *roll) {
    const muster_question *question = roll->question;
    machine *vm = roll->cases->vm;
    trace record = {0};
    interview asking;
    word outcome = 0;
    vm->dice.generator = question->seed;
    PASS(set_up(roll));
    vm->record = &record;
    interview_begin(&asking, vm, api_resume(question->conversation), false);
    status ended = interview_finish(&asking, run_check(roll, &asking, &outcome));
    if (api_is_asking(question->conversation, ended)) {
        roll->asking = api_pause(question->conversation, vm, &record, roll->cases->rule) == MUSTER_ASKING;
        ended = roll->asking ? ended : STATUS_NO_MEMORY;
    } else if (ended == STATUS_DONE) {
        roll->rolled->answers = buffer_keep(&asking.answers, &roll->rolled->told.memory);
        ended = allocated(keep_record(roll->cases, &record, outcome, roll->rolled));
        api_skip_what_was_shown(question->conversation, &roll->rolled->told);
    }
    if (ended == STATUS_FAULT) {
        advise_on_missing_unit(roll->cases);
    }
    roll->departed = asking.changed_a_fact;
    for (size_t i = 0; i < record.entries.count; i++) {
        const trace_entry *entry = &record.entries.items[i];
        roll->departed |= entry->tag == TRACE_CHOICE && (entry->b == CHOSEN_BY_LIST || entry->b == CHOSEN_BY_PLAYER);
    }
    vm->record = NULL;
    interview_free(&asking);
    trace_free(&record);
    return ended;
}

static status find_chance(sweep *cases, roll_report *rolled) {
    problems *heard = cases->vm->found;
    problems unheard = {0};
    case_table *odds;
    buffer text = {0};
    cases->vm->found = &unheard;
    status ended = sweep_solve(cases, &(solving){.odds = {.budget = COURTESY_BUDGET, .exact = true}}, &odds);
    cases->vm->found = heard;
    for (size_t i = 0; odds && (!odds->cases.items[0].has_left_over || odds->cases.items[0].rest != REST_ANYWHERE) &&
                       i < odds->outcomes.count;
         i++) {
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

static status roll_case(rolling *roll) {
    sweep *cases = roll->cases;
    const muster_question *question = roll->question;
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (cases->inputs.items[i].swept) {
            problem_error(cases->vm->found, (span){0}, "a roll needs one value of \"%s\", and not several",
                          cases->inputs.items[i].what.name);
            problem_advice(cases->vm->found, "choose one, or ask \"muster odds\" to compare them");
            return STATUS_FAULT;
        }
    }
    roll->entries = &cases->vm->code->entries.rules[cases->rule->index];
    roll->rolled->seed = question->seed;
    roll->rolled->question = sweep_new_table(cases);
    odds_options options = {.budget = question->budget, .progress = question->progress, .user = question->user};
    odds_engine *engine = roll->rolled->question ? odds_engine_new(cases->vm, &options) : NULL;
    cases->vm->quiet = false;
    status ended = engine ? take_once(roll) : STATUS_NO_MEMORY;
    cases->vm->quiet = true;
    odds_engine_free(engine);
    return ended == STATUS_DONE && !roll->departed ? find_chance(cases, roll->rolled) : ended;
}

muster_status muster_roll(const muster_ruleset *rules, const muster_question *question, muster_problems *found,
                          muster_answer **out) {
    muster_question unconditional = *question;
    unconditional.given = NULL;
    open_question asked;
    rolling roll = {.cases = &asked.cases, .question = question, .rolled = calloc(1, sizeof *roll.rolled)};
    status ended = question_open(rules, &unconditional, &asked);
    if (ended == STATUS_DONE) {
        ended = roll.rolled ? roll_case(&roll) : STATUS_NO_MEMORY;
    }
    question_close(&asked, found);
    muster_status result = api_answer(&roll_answer, roll.rolled, ended, found, out);
    return roll.asking && result == MUSTER_CANCELLED ? MUSTER_ASKING : result;
}
