/* Answers an expression at the end of each turn of a scenario, by adding a few rules to the ruleset and asking them.
 * For `lost` in `scenario battle(turns: 1..9)` they are, in outline:
 *
 *   game { wanted: number   ended: number   seen: number }
 *   triggers look { "Look" on turn_ends }                     a check of the game's is taken after every unit's
 *   after look { ended += 1   if ended = wanted { seen = lost } }
 *   scenario at_turn(turns: 1..9) { battle(turns)   if ended < wanted { seen = lost }   return seen }
 *
 * So each turn is an ordinary question, exact or simulated, and a game that is over keeps its last value. */
#include "interp/api/bundled.h"
#include "interp/api/question.h"
#include "interp/question/series.h"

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
    buffer_put(out, "game {\neach_turn_wanted: number\neach_turn_ended: number\n");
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

static muster_file load_again(void *user, const char *path) {
    const model *rules = user;
    for (size_t i = 1; i < rules->files.count; i++) {
        const model_file *file = rules->files.items[i];
        if (!file->bundled && !strcmp(file->source.name, path)) {
            return (muster_file){.text = file->source.text, .length = file->source.length};
        }
    }
    return (muster_file){0};
}

static status compile_with_added_rules(const muster_ruleset *compiled, const model_rule *scenario,
                                       const char *expression, problems *found, muster_ruleset *out) {
    muster_ruleset alone = {0};
    analysis_request request = {.earlier = compiled->rules, .expression = expression, .warnings = true};
    status ended = api_compile(&request, WITHOUT_EXAMPLES, found, &alone);
    ended = ended == STATUS_DONE ? refuse_unless_askable(alone.rules->expression, expression, found) : ended;
    buffer text = {0};
    if (ended == STATUS_DONE) {
        const source_file *own = &compiled->rules->files.items[0]->source;
        buffer_add(&text, own->text, own->length);
        put_added_rules(&text, alone.rules, alone.rules->rules.items[scenario->index], expression);
        request = (analysis_request){.name = own->name,
                                     .text = buffer_text(&text),
                                     .length = text.length,
                                     .load = load_again,
                                     .user = compiled->rules,
                                     .bundled = bundled_files,
                                     .skip_examples = true};
        ended = text.failed ? STATUS_NO_MEMORY : api_compile(&request, WITHOUT_EXAMPLES, found, out);
    }
    buffer_free(&text);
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
