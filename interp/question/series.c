/* Two questions side by side, and one question for each turn. */
#include "interp/question/series.h"

#include "interp/question/solver.h"
#include "lang/model/values.h"

#include <string.h>

static const double NEARLY_ALL_OVER = 0.001; /* Turns are shown until no more than this share plays on. */

/* Each side may have been compiled apart, so their scales and parts are matched by name. */
static bool same_outcomes(model_type a, model_type b) {
    if (a.tag != b.tag || (a.tag == TYPE_PARTS && a.shape->parts.count != b.shape->parts.count)) {
        return false;
    }
    bool same = a.tag != TYPE_SCALE || !strcmp(a.scale->name, b.scale->name);
    for (size_t i = 0; a.tag == TYPE_PARTS && i < a.shape->parts.count; i++) {
        const model_part *part = &a.shape->parts.items[i];
        same &= !strcmp(part->name, b.shape->parts.items[i].name) &&
                same_outcomes(part->type, b.shape->parts.items[i].type);
    }
    return same;
}

static status refuse_unlike(sweep *const sides[2], model_type first, model_type second) {
    problems *found = sides[0]->vm->found;
    buffer text = {0};
    buffer_format(&text, "\"%s\" gives ", sides[0]->name);
    type_describe(first, &text);
    buffer_format(&text, ", but \"%s\" gives ", sides[1]->name);
    type_describe(second, &text);
    problem_error(found, (span){0}, "%s", buffer_keep(&text, &found->memory));
    problem_detail(found, "Only answers of the same kind can be set side by side.");

    return STATUS_FAULT;
}

status solve_side_by_side(const question_pair *pair, const solving *how, case_table **out) {
    sweep *const *sides = pair->sides;
    const named_value *names = pair->names;
    model_type first = type_as_outcome(sides[0]->rule->result);
    model_type second = type_as_outcome(sides[1]->rule->result);
    *out = NULL;
    if (!same_outcomes(first, second) && !(tag_is_numeric(first.tag) && tag_is_numeric(second.tag))) {
        return refuse_unlike(sides, first, second);
    }
    solver run;
    status ended = solver_open(&run, how, sides[0], sides[1]);
    if (ended == STATUS_DONE) {
        case_table *table = run.table;
        table->type = second.tag == TYPE_FRACTION && first.tag == TYPE_NUMBER ? second : first;
        table->label = arena_string(&table->memory, pair->label);
        size_t shared = 0;
        for (size_t i = 0; i < table->inputs.count; i++) {
            table->inputs.items[i].stride *= 2;
            table->inputs.items[shared] = table->inputs.items[i];
            shared += !pair->differs[i];
        }
        table->inputs.count = shared;
        run.count *= 2;
        bool named = solver_add_series(&run, BY_QUESTION, "question", "Question") &&
                     solver_name_case(&run, names[0].name, names[0].label) &&
                     solver_name_case(&run, names[1].name, names[1].label);
        ended = named ? ended : STATUS_NO_MEMORY;
    }
    for (size_t i = 0; ended == STATUS_DONE && i < run.count; i++) {
        sweep_choose(sides[i % 2], i / 2);
        ended = solver_add(&run, i % 2);
    }
    return solver_close(&run, ended, out);
}

static double chance_of_playing(const case_table *lengths, word turn) {
    double chance = 0;
    bool all = !lengths->cases.items[0].has_left_over;
    for (size_t i = 0; i < lengths->outcomes.count; i++) {
        bool reaches = lengths->columns.items[lengths->outcomes.items[i].column].value >= turn;
        chance += reaches ? lengths->outcomes.items[i].chance.decimal : 0;
        all &= reaches;
    }
    return all && !lengths->cases.items[0].has_never_ends ? 1 : chance;
}

static status add_turns(sweep *cases, const case_table *lengths, const input *turn, solver *run) {
    for (run->count = 1;
         run->count < MOST_TURNS_SHOWN && chance_of_playing(lengths, (word)run->count + 1) > NEARLY_ALL_OVER;) {
        run->count++;
    }
    status ended = solver_add_series(run, BY_TURN, "turn", "Turn") ? STATUS_DONE : STATUS_NO_MEMORY;
    for (size_t i = 0; ended == STATUS_DONE && i < run->count; i++) {
        const char *name = arena_format(&cases->memory, "%zu", i + 1);
        sweep_choose(cases, 0);
        cases->chosen[cases->chosen_count++] = (given_input){*turn, (word)i + 1};
        ended = solver_name_case(run, name, name) ? solver_add(run, 0) : STATUS_NO_MEMORY;
    }
    for (size_t i = 0; i < run->table->cases.count; i++) {
        double playing = run->table->cases.items[i].playing = chance_of_playing(lengths, (word)i + 1);
        for (size_t part = 0; ended == STATUS_DONE && part < run->table->parts.count; part++) {
            run->table->parts.items[part]->cases.items[i].playing = playing;
        }
    }
    return ended;
}

status solve_each_turn(sweep *cases, const model_rule *length, const input *turn, const solving *how,
                       case_table **out) {
    const model_rule *wanted = cases->rule;
    case_table *lengths;
    *out = NULL;
    cases->rule = length;
    status ended = sweep_solve(cases, how, &lengths);
    cases->rule = wanted;
    if (ended == STATUS_DONE && !(chance_of_playing(lengths, 1) > 0)) {
        problem_error(cases->vm->found, (span){0}, "this scenario never ends a turn, so it has no turns to show");
        problem_advice(cases->vm->found, "write \"end turn\" in it, where each turn is over");
        ended = STATUS_FAULT;
    } else if (ended == STATUS_DONE) {
        solver run;
        ended = solver_open(&run, how, cases, NULL);
        ended = solver_close(&run, ended == STATUS_DONE ? add_turns(cases, lengths, turn, &run) : ended, out);
    }
    cases_free(lengths);
    return ended;
}
