/* Answers an expression at the end of each turn of a scenario, by adding a few rules to the ruleset and asking them.
 * For `lost` in `scenario battle(turns: 1..9)` they are, in outline:
 *
 *   game { wanted: number   ended: number   seen: number }
 *   triggers look { "Look" on turn_ends }                     a check of the game's is taken after every unit's
 *   after look { ended += 1   if ended = wanted { seen = lost } }
 *   scenario at_turn(turns: 1..9) { battle(turns)   if ended < wanted { seen = lost }   return seen }
 *
 * So each turn is an ordinary question, exact or simulated, and a game that is over keeps its last value.
 * The scenario's own loops are also made to return once that turn has ended, as later turns would only cost work. */
#include "interp/api/question.h"
#include "interp/question/series.h"
#include "lang/syntax/parse.h"

#include <string.h>

static size_t part_count(model_type type) {
    return type.tag == TYPE_PARTS ? type.shape->parts.count : 1;
}

static void put_recording(buffer *out, model_type type) {
    buffer_put(out, " {\nlet each_turn_now = each_turn_value\n");
    for (size_t i = 0; i < part_count(type); i++) {
        buffer_format(out, "each_turn_seen_%zu = each_turn_now%s%s\n", i, type.shape ? "." : "",
                      type.shape ? type.shape->parts.items[i].name : "");
    }
    buffer_put(out, "}\n");
}

static void put_scenario_opening(buffer *out, const char *name, const model *rules, const model_rule *scenario) {
    buffer_format(out, "scenario %s", name);
    for (size_t i = 0; i < scenario->parameter_count; i++) {
        buffer_format(out, "%seach_turn_input_%zu: ", i ? ", " : "(", i);
        type_write(rules, scenario->locals.items[i].type, out);
    }
    buffer_format(out, "%s {\nlet each_turn_result = %s", scenario->parameter_count ? ")" : "", scenario->name);
    for (size_t i = 0; i < scenario->parameter_count; i++) {
        buffer_format(out, "%seach_turn_input_%zu", i ? ", " : "(", i);
    }
    buffer_put(out, scenario->parameter_count ? ")\n" : "\n");
}

static void put_added_rules(buffer *out, const model *rules, const model_rule *scenario, const char *expression) {
    model_type type = type_as_outcome(rules->expression->result);
    buffer_format(out, "\ncheck each_turn_value = (%s\n)\n", expression);
    buffer_format(out, "game {\neach_turn_wanted: number = %d\neach_turn_ended: number\n", MOST_TURNS_SHOWN);
    for (size_t i = 0; i < part_count(type); i++) {
        model_type field = type.shape ? type.shape->parts.items[i].type : type;
        buffer_format(out, "each_turn_seen_%zu: ", i);
        field.ranged = false;
        type_write(rules, field, out);
        buffer_put(out, "\n");
    }
    buffer_put(out, "}\ncheck each_turn_look = yes\ntriggers each_turn_look { \"The turn is over\" on turn_ends }\n"
                    "after each_turn_look {\neach_turn_ended += 1\nif each_turn_ended = each_turn_wanted");
    put_recording(out, type);
    buffer_put(out, "}\n");
    put_scenario_opening(out, "each_turn_length", rules, scenario);
    buffer_put(out, "return each_turn_ended\n}\n");
    put_scenario_opening(out, "each_turn_answer", rules, scenario);
    buffer_put(out, "if each_turn_ended < each_turn_wanted");
    put_recording(out, type);
    buffer_put(out, "return (");
    for (size_t i = 0; i < part_count(type); i++) {
        buffer_format(out, "%s%s%seach_turn_seen_%zu", i ? ", " : "", type.shape ? type.shape->parts.items[i].name : "",
                      type.shape ? ": " : "", i);
    }
    buffer_put(out, ")\n}\n");
}

static void put_any_value(buffer *out, model_type type) {
    if (type.tag == TYPE_SCALE) {
        buffer_format(out, "%s.%s", type.scale->name, type.scale->values.items[0].name);
    } else if (type.tag != TYPE_PARTS) {
        buffer_put(out, type.tag == TYPE_FLAG ? "no" : type.tag == TYPE_TEXT ? "\"\"" : "0");
    }
    for (size_t i = 0; type.tag == TYPE_PARTS && i < part_count(type); i++) {
        buffer_format(out, "%s%s: ", i ? ", " : "(", type.shape->parts.items[i].name);
        put_any_value(out, type.shape->parts.items[i].type);
        buffer_put(out, i + 1 < part_count(type) ? "" : ")");
    }
}

/* A copy of the scenario's file that is being made. It gains no line, so messages still give the right ones. */
typedef struct {
    const model_rule *scenario;
    size_t copied;
    buffer text;
} edited_file;

static void copy_up_to(edited_file *edit, size_t end) {
    buffer_add(&edit->text, edit->scenario->whole.file->text + edit->copied, end - edit->copied);
    edit->copied = end;
}

static void guard_loops(edited_file *edit, const ast_statements *block) {
    for (size_t i = 0; i < block->count; i++) {
        const ast_statement *statement = block->items[i];
        bool loops = (statement->kind == AST_FOR || statement->kind == AST_WHILE) && statement->body.count;
        if (loops) {
            copy_up_to(edit, statement->body.items[0]->where.start);
            buffer_put(&edit->text, "if each_turn_ended < each_turn_wanted { ");
        }
        guard_loops(edit, &statement->body);
        guard_loops(edit, &statement->otherwise);
        if (loops) {
            copy_up_to(edit, statement->where.end);
            buffer_put(&edit->text, " else { return ");
            put_any_value(&edit->text, type_as_outcome(edit->scenario->result));
            buffer_put(&edit->text, " } }");
        }
    }
}

static void edit_scenario(edited_file *edit, bool bundled) {
    const source_file *file = edit->scenario->whole.file;
    arena memory = {0};
    interner names = {0};
    problems unheard = {0}; /* The file has been read once already. */
    ast_file *tree;
    parse_setting setting = {.memory = &memory, .names = &names, .found = &unheard, .skip_examples = bundled};
    edit->text.failed |= parse_file(setting, file->name, file->text, file->length, 0, &tree) != STATUS_DONE;
    for (size_t i = 0; tree && i < tree->declarations.count; i++) {
        if (tree->declarations.items[i]->where.end == edit->scenario->whole.end) {
            guard_loops(edit, &tree->declarations.items[i]->body);
        }
    }
    copy_up_to(edit, file->length);
    problems_free(&unheard);
    intern_free(&names);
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

/* Compiles the same files, with the scenario's edited, and with `added` at the end of the first. */
static status compile_again(const model *rules, const model_rule *scenario, const char *added, problems *found,
                            muster_ruleset *out) {
    bundled_file own[MOST_FILES + 1] = {0};
    bundled_file bundled[MOST_FILES + 1] = {0};
    edited_file edit = {.scenario = scenario};
    buffer first = {0};
    for (size_t i = 0, owns = 0, bundles = 0; i < rules->files.count; i++) {
        const model_file *file = rules->files.items[i];
        bundled_file copy = {file->source.name, file->source.name, file->source.text, file->source.length};
        if (file->source.order == scenario->whole.file->order) {
            edit_scenario(&edit, file->bundled);
            copy.text = buffer_text(&edit.text);
            copy.length = edit.text.length;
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
        first.failed || edit.text.failed ? STATUS_NO_MEMORY : api_compile(&request, WITHOUT_EXAMPLES, found, out);
    buffer_free(&first);
    buffer_free(&edit.text);
    return ended;
}

static status compile_with_added_rules(const muster_ruleset *compiled, const model_rule *scenario,
                                       const char *expression, problems *found, muster_ruleset *out) {
    muster_ruleset alone = {0};
    analysis_request request = {.earlier = compiled->rules, .expression = expression, .warnings = true};
    status ended = api_compile(&request, WITHOUT_EXAMPLES, found, &alone);
    ended = ended == STATUS_DONE ? refuse_unless_askable(alone.rules->expression, expression, found) : ended;
    if (ended == STATUS_DONE) {
        buffer added = {0};
        put_added_rules(&added, alone.rules, alone.rules->rules.items[scenario->index], expression);
        ended =
            added.failed ? STATUS_NO_MEMORY : compile_again(compiled->rules, scenario, buffer_text(&added), found, out);
        buffer_free(&added);
    }
    api_ruleset_release(&alone);
    return ended;
}

static const model_rule *rule_named(const muster_ruleset *compiled, const char *name) {
    return model_find_family(compiled->rules, name)->members.items[0];
}

static status ask_added_rules(const muster_ruleset *extended, const muster_question *question, const solving *how,
                              problems *found, case_table **out) {
    open_question asked;
    sweep *cases = &asked.cases;
    status ended = question_open(extended, question, &asked);
    if (ended == STATUS_DONE) {
        const model_field *field = model_find_field(extended->rules, NULL, "each_turn_wanted");
        input turn = {.name = field->name, .label = field->label, .type = field->type, .field = field};
        cases->name = question->method->each_turn;
        cases->label = arena_format(&cases->memory, "%s, turn by turn: %s", cases->label, cases->name);
        cases->set_up_as = cases->rule;
        cases->rule = rule_named(extended, "each_turn_answer");
        ended = cases->label ? solve_each_turn(cases, rule_named(extended, "each_turn_length"), &turn, how, out)
                             : STATUS_NO_MEMORY;
    }
    question_release(&asked, found);
    return ended;
}

status answer_each_turn(const muster_ruleset *rules, const muster_question *question, open_question *asked,
                        const solving *how, case_table **out) {
    const sweep *cases = &asked->cases;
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
    status ended = compile_with_added_rules(rules, cases->rule, question->method->each_turn, &asked->found, &extended);
    ended = ended == STATUS_DONE ? ask_added_rules(&extended, question, how, &asked->found, out) : ended;
    api_ruleset_release(&extended);
    return ended;
}
