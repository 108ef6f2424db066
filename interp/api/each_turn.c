/* Answers an expression at the end of each turn of a scenario, by adding a few rules to the ruleset and asking them.
 * For `lost` in `scenario battle { while fighting { ... } return won }` they are, in outline:
 *
 *   game { wanted: number   ended: number   seen: number }
 *   triggers look { "Look" on turn_ends }                     a check of the game's is taken after every unit's
 *   after look { ended += 1   if ended = wanted { seen = lost } }
 *   check answer = if ended < wanted { lost } else { seen }   so a game that is over keeps its last value
 *   scenario copy { while fighting { if ended < wanted { ... } else { return answer } } return answer }
 *
 * Each turn is then an ordinary question, exact or simulated. Another copy returns the number of turns played. */
#include "interp/api/question.h"
#include "interp/question/series.h"
#include "interp/report/show/section.h"

#include <string.h>

static void put_added_rules(buffer *out, const model *rules, const char *expression) {
    model_type type = type_as_outcome(rules->expression->result);
    const model_part *parts = type.tag == TYPE_PARTS ? type.shape->parts.items : NULL;
    size_t count = parts ? type.shape->parts.count : 1;
    buffer_format(out, "\ncheck each_turn_value = (%s\n)\n", expression);
    buffer_format(out, "game {\neach_turn_wanted: number = %d\neach_turn_ended: number\n", MOST_TURNS_SHOWN);
    for (size_t i = 0; i < count; i++) {
        model_type field = parts ? parts[i].type : type;
        field.ranged = false;
        buffer_format(out, "each_turn_seen_%zu: ", i);
        type_write(rules, field, out);
        buffer_put(out, "\n");
    }
    buffer_put(out, "}\ncheck each_turn_look = yes\ntriggers each_turn_look { \"The turn is over\" on turn_ends }\n"
                    "after each_turn_look {\neach_turn_ended += 1\nif each_turn_ended = each_turn_wanted {\n"
                    "let each_turn_now = each_turn_value\n");
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "each_turn_seen_%zu = each_turn_now%s%s\n", i, parts ? "." : "", parts ? parts[i].name : "");
    }
    buffer_put(out,
               "}\n}\ncheck each_turn_answer = if each_turn_ended < each_turn_wanted { each_turn_value } else { (");
    for (size_t i = 0; i < count; i++) {
        buffer_format(out, "%s%s%seach_turn_seen_%zu", i ? ", " : "", parts ? parts[i].name : "", parts ? ": " : "", i);
    }
    buffer_put(out, ") }\n");
}

typedef struct {
    const char *source;
    size_t copied;
    const char *answer; /* What the copy returns. */
    bool stops_early;
    buffer *text;
} scenario_copy;

static void copy_up_to(scenario_copy *copy, size_t end) {
    buffer_add(copy->text, copy->source + copy->copied, end - copy->copied);
    copy->copied = end;
}

/* For exact odds its loops stop once the turn has ended, because later turns would only cost work. A simulation plays
 * on, so that the next trial has the same dice whichever turn is wanted, and every turn shows the same games. */
static void copy_block(scenario_copy *copy, const ast_statements *block) {
    for (size_t i = 0; i < block->count; i++) {
        const ast_statement *statement = block->items[i];
        bool loops = (statement->kind == AST_FOR || statement->kind == AST_WHILE) && statement->body.count;
        if (statement->kind == AST_RETURN && statement->value) {
            copy_up_to(copy, statement->value->where.start);
            buffer_format(copy->text, " %s", copy->answer);
            copy->copied = statement->value->where.end;
        } else if (loops) {
            copy_up_to(copy, statement->body.items[0]->where.start);
            if (copy->stops_early) {
                buffer_put(copy->text, "if each_turn_ended < each_turn_wanted {\n");
            } else {
                buffer_format(copy->text, "if each_turn_ended < %d {\n", MOST_TURNS_SHOWN);
            }
        }
        copy_block(copy, &statement->body);
        copy_block(copy, &statement->otherwise);
        if (loops) {
            copy_up_to(copy, statement->where.end);
            buffer_format(copy->text, " else { return %s } }", copy->answer);
        }
    }
}

static void put_copy(buffer *out, const ast_declaration *scenario, const char *answer, bool stops_early) {
    scenario_copy copy = {scenario->where.file->text, scenario->name.where.end, answer, stops_early, out};
    buffer_format(out, "\nscenario %s_played", answer);
    copy_block(&copy, &scenario->body);
    copy_up_to(&copy, scenario->where.end);
    buffer_put(out, "\n");
}

/* The copies go in the scenario's own file, whose private events they may raise. */
static void put_file_with_copies(buffer *out, const model_file *file, const model_rule *scenario, const solving *how) {
    arena memory = {0};
    ast_file *tree = parse_again(&memory, file);
    buffer_add(out, file->source.text, file->source.length);
    for (size_t i = 0; tree && i < tree->declarations.count; i++) {
        if (tree->declarations.items[i]->where.end == scenario->whole.end) {
            put_copy(out, tree->declarations.items[i], "each_turn_answer", !how->trials);
            put_copy(out, tree->declarations.items[i], "each_turn_ended", !how->trials);
        }
    }
    out->failed |= !tree;
    arena_free(&memory);
}

static muster_file load_again(void *user, const char *path) {
    for (const bundled_file *file = user; file->name; file++) {
        if (!strcmp(file->path, path)) {
            return (muster_file){.text = file->text, .length = file->length};
        }
    }
    return (muster_file){0};
}

/* Compiles the same files, with the copies of the scenario, and with `added` at the end of the first. */
static status compile_again(const model *rules, const model_rule *scenario, const char *added, const solving *how,
                            problems *found, muster_ruleset *out) {
    bundled_file own[MOST_FILES + 1] = {0};
    bundled_file bundled[MOST_FILES + 1] = {0};
    buffer edited = {0};
    buffer first = {0};
    for (size_t i = 0, owns = 0, bundles = 0; i < rules->files.count; i++) {
        const model_file *file = rules->files.items[i];
        bundled_file copy = {file->source.name, file->source.name, file->source.text, file->source.length};
        if (file->source.order == scenario->whole.file->order) {
            put_file_with_copies(&edited, file, scenario, how);
            copy.text = buffer_text(&edited);
            copy.length = edited.length;
        }
        if (i) {
            *(file->bundled ? &bundled[bundles++] : &own[owns++]) = copy;
        } else {
            buffer_add(&first, copy.text, copy.length);
        }
    }
    buffer_put(&first, added);
    analysis_request request = {.name = rules->files.items[0]->source.name,
                                .text = buffer_text(&first),
                                .length = first.length,
                                .load = load_again,
                                .user = own,
                                .bundled = bundled};
    status ended =
        first.failed || edited.failed ? STATUS_NO_MEMORY : api_compile(&request, WITHOUT_EXAMPLES, found, out);
    buffer_free(&first);
    buffer_free(&edited);
    return ended;
}

static status compile_with_added_rules(const muster_ruleset *compiled, const model_rule *scenario,
                                       const char *expression, const solving *how, problems *found,
                                       muster_ruleset *out) {
    muster_ruleset alone = {0};
    analysis_request request = {.earlier = compiled->rules, .expression = expression, .warnings = true};
    status ended = api_compile(&request, WITHOUT_EXAMPLES, found, &alone);
    ended = ended == STATUS_DONE ? refuse_unless_askable(alone.rules->expression, expression, found) : ended;
    if (ended == STATUS_DONE) {
        buffer added = {0};
        put_added_rules(&added, alone.rules, expression);
        ended = added.failed ? STATUS_NO_MEMORY
                             : compile_again(compiled->rules, scenario, buffer_text(&added), how, found, out);
        buffer_free(&added);
    }
    api_ruleset_release(&alone);
    return ended;
}

static status ask_added_rules(const muster_ruleset *extended, const muster_question *question, const char *name,
                              const solving *how, problems *found, case_table **out) {
    muster_question changed = *question;
    changed.check = "each_turn_answer_played";
    open_question asked;
    sweep *cases = &asked.cases;
    status ended = question_open(extended, &changed, &asked);
    if (ended == STATUS_DONE) {
        const model_rule *length = model_find_family(extended->rules, "each_turn_ended_played")->members.items[0];
        const model_field *field = model_find_field(extended->rules, NULL, "each_turn_wanted");
        input turn = {.name = field->name, .label = field->label, .type = field->type, .field = field};
        cases->name = question->method->each_turn;
        cases->label = arena_format(&cases->memory, "%s, in each turn of %s", cases->name, name);
        ended = cases->label ? solve_each_turn(cases, length, &turn, how, out) : STATUS_NO_MEMORY;
    }
    question_release(&asked, found);
    return ended;
}

/* A fault that the scenario has by itself is better shown in its own lines than in a copy's. */
static status prefer_own_fault(sweep *cases, const solving *how, problems *of_copy) {
    case_table *table;
    status ended = sweep_solve(cases, how, &table);
    cases_free(table);
    problems_free(ended == STATUS_FAULT ? of_copy : cases->vm->found);
    return ended == STATUS_NO_MEMORY ? ended : STATUS_FAULT;
}

status answer_each_turn(const muster_ruleset *rules, const muster_question *question, open_question *asked,
                        const solving *how, case_table **out) {
    sweep *cases = &asked->cases;
    if (cases->rule->tag != RULE_SCENARIO || cases->rule->owner) {
        problem_error(&asked->found, (span){0}, "\"%s\" is not a scenario, so it has no turns", cases->name);
        problem_advice(&asked->found, "name a scenario. \"muster show\" lists them");
        return STATUS_FAULT;
    }
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (cases->inputs.items[i].swept) {
            problem_error(&asked->found, (span){0},
                          "an answer for each turn needs one value of \"%s\", and not several",
                          cases->inputs.items[i].what.name);
            return STATUS_FAULT;
        }
    }
    muster_ruleset extended = {0};
    status ended =
        compile_with_added_rules(rules, cases->rule, question->method->each_turn, how, &asked->found, &extended);
    if (ended == STATUS_DONE) {
        problems of_copy = {0};
        ended = ask_added_rules(&extended, question, cases->name, how, &of_copy, out);
        ended = ended == STATUS_FAULT ? prefer_own_fault(cases, how, &of_copy) : ended;
        if (ended == STATUS_OVER_BUDGET) { /* Its problem would point into a copy. */
            problems_free(&of_copy);
            problem_error(&of_copy, cases->rule->where,
                          "the exact odds for each turn would take more work than the budget allows");
        }
        problems_move(&asked->found, &of_copy);
    }
    api_ruleset_release(&extended);
    return ended;
}
