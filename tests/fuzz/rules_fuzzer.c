/* A rules file, through every question that can be asked of it and a turn of play. */
#include "tests/fuzz/probe.h"
#include "tests/support/verify.h"

#include <string.h>

enum { MOST_ASKED = 3, MOST_PLAYED = 4, MOST_INPUTS = 8, TRIALS = 24, MOST_PROMPTS = 6 };

/* Whatever was rolled or simulated must be among the exact outcomes, unless they leave something over. */
static void compare(const muster_answer *exact, const muster_answer *sampled) {
    double total = 0;
    size_t count = exact && sampled ? muster_outcome_count(exact, 0) : 0;
    for (size_t i = 0; i < count; i++) {
        total += muster_outcome_at(exact, 0, i).chance;
    }
    if (total > 1 + 1e-6) {
        broken("chances add up to no more than 1", "");
    }
    for (size_t i = 0; total > 1 - 1e-9 && i < muster_outcome_count(sampled, 0); i++) {
        const char *value = muster_outcome_at(sampled, 0, i).value;
        size_t at = 0;
        while (at < count && strcmp(muster_outcome_at(exact, 0, at).value, value) != 0) {
            at++;
        }
        if (at == count) {
            broken("what happens has a chance of happening", value);
        }
    }
}

/* Each prompt gets the last answer that it allows, or else the usual one. */
static void converse(const muster_ruleset *rules, muster_question question, muster_problems *found) {
    question.conversation = muster_conversation_new(MUSTER_ASK_THROWS | MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS);
    muster_answer *rolled = NULL;
    muster_status ended = MUSTER_ASKING;
    for (int i = 0; i < MOST_PROMPTS && (ended = muster_roll(rules, &question, found, &rolled)) == MUSTER_ASKING; i++) {
        muster_prompt prompt = muster_conversation_prompt(question.conversation);
        muster_conversation_answer(question.conversation,
                                   prompt.allowed_count && i % 2 ? prompt.allowed[prompt.allowed_count - 1] : "");
    }
    inspect_status(ended == MUSTER_ASKING ? MUSTER_OK : ended, found);
    inspect_answer(rolled);
    muster_conversation_free(question.conversation);
}

static void ask(const muster_ruleset *rules, muster_question question, muster_problems *found) {
    int reports = 0;
    muster_answer *exact;
    muster_answer *sampled;
    question.progress = keep_going;
    question.user = &reports;
    inspect_status(muster_odds(rules, &question, found, &exact), found);
    inspect_status(muster_roll(rules, &question, found, &sampled), found);
    compare(question.given ? NULL : exact, sampled);
    inspect_answer(sampled);
    for (int plain = 0; plain < 2; plain++) {
        reports = 0;
        muster_simulation simulation = {.trials = TRIALS, .threads = 1, .plain = plain};
        inspect_status(muster_simulate(rules, &question, &simulation, found, &sampled), found);
        compare(exact, sampled);
        inspect_answer(sampled);
    }
    inspect_answer(exact);
    converse(rules, question, found);
}

static void ask_by_method(const muster_ruleset *rules, muster_question question, muster_method method,
                          muster_problems *found) {
    int reports = 0;
    muster_answer *answer;
    question.progress = keep_going;
    question.user = &reports;
    question.method = &method;
    inspect_status(muster_odds(rules, &question, found, &answer), found);
    inspect_answer(answer);
    muster_simulation simulation = {.trials = TRIALS, .threads = 1};
    inspect_status(muster_simulate(rules, &question, &simulation, found, &answer), found);
    inspect_answer(answer);
}

static char *take_word(char **line) {
    *line += strspn(*line, " ");
    bool quoted = **line == '\'';
    char *start = *line + quoted;
    char *end = start + strcspn(start, quoted ? "'" : " ");
    *line = end + (*end != '\0');
    *end = '\0';
    return start;
}

/* The files in tests/rules carry questions with inputs: "# run: odds morale bonus=1". */
static void ask_as_written(const muster_ruleset *rules, char *line, muster_problems *found) {
    const char *inputs[MOST_INPUTS];
    take_word(&line);
    muster_question question = {.check = take_word(&line), .inputs = inputs};
    muster_method method = {0};
    const char *ignored;
    const struct {
        const char *name, **value;
    } options[] = {{"--given", &question.given},      {"--dice", &question.dice}, {"--choices", &question.choices},
                   {"--best", &method.best},          {"--worst", &method.worst}, {"--vs", &method.versus},
                   {"--each-turn", &method.each_turn}};
    while (*line && question.input_count < MOST_INPUTS) {
        const char *typed = take_word(&line);
        const char **value = &ignored;
        for (size_t i = 0; i < COUNT_OF(options); i++) {
            value = strcmp(typed, options[i].name) ? value : options[i].value;
        }
        if (*typed == '-') {
            *value = take_word(&line);
        } else {
            inputs[question.input_count++] = typed;
        }
    }
    if (method.best || method.worst || method.versus || method.each_turn) {
        ask_by_method(rules, question, method, found);
    } else {
        ask(rules, question, found);
    }
}

static void ask_questions(const muster_ruleset *rules, const uint8_t *data, size_t size, muster_problems *found) {
    static const char mark[] = "# run: ";
    size_t count = rules->check_names.count;
    for (size_t i = 0; i < count && i < MOST_ASKED; i++) {
        size_t chosen = i ? (size + i) % count : count - 1;
        ask(rules, (muster_question){.check = muster_check_name(rules, chosen), .seed = size}, found);
    }
    const muster_method methods[] = {{.vary = true}, {.within = 0.01}, {.versus = "2d6"}, {.each_turn = "turn"}};
    if (count) {
        muster_question last = {.check = muster_check_name(rules, count - 1)};
        ask_by_method(rules, last, methods[size % COUNT_OF(methods)], found);
    }
    size_t asked = 0;
    for (char *line; asked < MOST_ASKED && (line = take_line(&data, &size)); free(line)) {
        if (!strncmp(line, mark, strlen(mark))) {
            ask_as_written(rules, line + strlen(mark), found);
            asked++;
        }
    }
}

static void describe(const muster_ruleset *rules, muster_problems *found) {
    buffer text = {0};
    for (muster_form form = MUSTER_TEXT; form <= MUSTER_CSV; form++) {
        muster_output output = output_into(&text, form);
        inspect_status(muster_show(rules, NULL, MUSTER_SUMMARY, &output, found), found);
        inspect_output(&text, form);
        inspect_status(muster_show(rules, muster_check_name(rules, 0), MUSTER_SUMMARY, &output, found), found);
        inspect_output(&text, form);
    }
    for (muster_form form = MUSTER_HTML; form <= MUSTER_MARKDOWN; form++) {
        muster_output output = output_into(&text, form);
        inspect_status(muster_sheet(rules, &output, found), found);
        inspect_output(&text, form);
    }
}

static void play_a_turn(const muster_ruleset *rules, muster_problems *found) {
    const model *all = rules->rules;
    muster_game *played;
    if (!all->kinds.count || !inspect_status(muster_game_new(rules, &(muster_setup){0}, found, &played), found)) {
        return;
    }
    arena memory = {0};
    buffer first_state = {0};
    write_state(played, &first_state);
    for (size_t i = 0; i < all->kinds.count && i < MOST_PLAYED; i++) {
        const char *add = arena_format(&memory, "add %s U%zu", all->kinds.items[i]->name, i);
        inspect_command(played, i ? arena_format(&memory, "%s parent=U0", add) : add, found);
        inspect_command(played, add, found);
    }
    for (size_t i = 0, tried = 0; i < all->rules.count && tried < MOST_PLAYED; i++) {
        const model_rule *rule = all->rules.items[i];
        if (rule->owner && (rule->tag == RULE_EVENT || rule->tag == RULE_CHART)) {
            const char *verb = rule->tag == RULE_EVENT ? "" : "take ";
            inspect_command(played, arena_format(&memory, "%sU%zu %s", verb, rule->owner->index, rule->name), found);
            tried++;
        }
    }
    inspect_command(played, "end turn", found);
    inspect_command(played, "status", found);
    inspect_command(played, "end battle", found);
    inspect_command(played, "report", found);
    inspect_command(played, "export", found);
    inspect_history(played, &first_state, found);
    muster_game_free(played);
    buffer_free(&first_state);
    arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    muster_problems *found = muster_problems_new();
    muster_source source = {.name = "fuzzed.rules", .text = (const char *)data, .length = size, .warnings = true};
    muster_ruleset *rules;
    if (inspect_status(muster_compile(&source, found, &rules), found)) {
        buffer why = {0};
        if (!program_verify(rules->code, &why)) {
            broken("compiled rules pass the verifier", buffer_text(&why));
        }
        size_t passed = 0;
        size_t failed = 0;
        muster_status tested = muster_test(rules, found, &passed, &failed);
        inspect_status(failed ? MUSTER_FAULT : tested, found);
        describe(rules, found);
        ask_questions(rules, data, size, found);
        play_a_turn(rules, found);
        buffer_free(&why);
    }
    muster_ruleset_free(rules);
    muster_problems_free(found);
    return 0;
}
