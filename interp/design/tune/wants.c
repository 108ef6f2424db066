/* Reads what is wanted, such as "rout=10%, hold or carry_on=1/3", and measures odds against it. */
#include "interp/design/tune/tune.h"

#include "lang/base/fraction.h"

#include <math.h>
#include <string.h>

enum { MOST_TEXTS_LISTED = 12 };

static char *trimmed(char *text) {
    text += strspn(text, " ");
    for (size_t end = strlen(text); end && text[end - 1] == ' ';) {
        text[--end] = '\0';
    }
    return text;
}

/* Ends the text at `divider`, and gives what follows that; or NULL if there is none. */
static char *split_at(char *text, const char *divider) {
    char *found = strstr(text, divider);
    if (found) {
        *found = '\0';
    }
    return found ? found + strlen(divider) : NULL;
}

static bool drop_ending(char *text, const char *ending) {
    size_t length = strlen(text);
    bool ends = length > strlen(ending) && !strcmp(text + length - strlen(ending), ending);
    if (ends) {
        text[length - strlen(ending)] = '\0';
    }
    return ends;
}

static status parse_as(const sweep *cases, const char *name, model_type type, char *typed, word *out) {
    value_reader reader = {.values = &cases->vm->values, .found = cases->vm->found};
    return input_parse(&reader, &(input){.name = name, .label = name, .type = type}, trimmed(typed), out);
}

/* "7", "7+", "4 or less", "2..4", "2-4" */
static status read_numbers(const sweep *cases, char *typed, want *made) {
    const model_type number = {.tag = TYPE_NUMBER};
    bool or_more = drop_ending(typed, "+") || drop_ending(typed, " or more");
    bool or_less = !or_more && (drop_ending(typed, "-") || drop_ending(typed, " or less"));
    char *last = NULL;
    static const char *const marks[] = {"..", " to ", "-"};
    for (size_t i = 0; !last && *typed && i < COUNT_OF(marks); i++) {
        last = split_at(typed + 1, marks[i]);
    }
    status ended = parse_as(cases, "outcome", number, typed, &made->low);
    made->high = or_more ? LARGEST_NUMBER : made->low;
    made->low = or_less ? -LARGEST_NUMBER : made->low;
    return ended == STATUS_DONE && last ? parse_as(cases, "outcome", number, last, &made->high) : ended;
}

static bool is_written(const value_store *constants, const char *typed, size_t length) {
    for (word kept = 1; (size_t)kept <= intern_count(&constants->kept); kept++) {
        if (typed_same(typed, length, store_bytes(constants, kept, NULL))) {
            return true;
        }
    }
    return false;
}

/* An outcome may have an "or" of its own, so the longest text that the rules have is taken first. */
static char *split_texts(const value_store *constants, char *typed) {
    char *end = NULL;
    for (char *at = strstr(typed, " or "); at; at = strstr(at + 1, " or ")) {
        end = !end || is_written(constants, typed, (size_t)(at - typed)) ? at : end;
    }
    return end && !is_written(constants, typed, strlen(typed)) ? split_at(end, " or ") : NULL;
}

static status read_names(const sweep *cases, char *typed, tuned *out, want *made) {
    model_type type = made->type;
    type.ranged = false;
    while (typed) {
        char *rest = type.tag == TYPE_TEXT ? split_texts(cases->vm->values.base, typed) : split_at(typed, " or ");
        word value;
        status ended = parse_as(cases, "outcome", type, typed, &value);
        if (ended != STATUS_DONE) {
            return ended;
        }
        const char *name = name_value(&out->memory, &cases->vm->values, type, value).name;
        if (!name || !ARENA_PUSH(&out->memory, &made->names, name)) {
            return STATUS_NO_MEMORY;
        }
        typed = rest;
    }
    return STATUS_DONE;
}

static status read_target(const sweep *cases, char *typed, tuned *out, want *made) {
    const char *out_of = split_at(typed, " in ");
    char *written = out_of ? arena_format(&out->memory, "%s/%s", trimmed(typed), out_of) : typed;
    word value = 0;
    model_type fraction = {.tag = TYPE_FRACTION, .percent = !made->is_mean};
    status ended = written ? parse_as(cases, made->typed, fraction, written, &value) : STATUS_NO_MEMORY;
    mpq_t target;
    mpq_init(target);
    fraction_to_big(&cases->vm->values, ended == STATUS_DONE ? value : 0, target);
    made->target = exact_estimate(&out->memory, target);
    mpq_clear(target);
    if (!made->is_mean && (made->target.decimal < 0 || made->target.decimal > 1)) {
        problem_error(cases->vm->found, (span){0}, "a chance is from 0%% to 100%%, and %s is not", trimmed(written));
        problem_advice(cases->vm->found, "--want '%s=10%%'", made->typed);
        return STATUS_FAULT;
    }
    return ended;
}

static status refuse_want(const sweep *cases, const char *typed) {
    model_type type = type_as_outcome(cases->rule->result);
    const model_part *part = type.tag == TYPE_PARTS ? type.shape->parts.items : NULL;
    type = part ? part->type : type;
    const char *example = type.scale ? type.scale->values.items[0].name : type.tag == TYPE_FLAG ? "yes" : "3";
    problem_error(cases->vm->found, (span){0}, "\"%s\" does not say which %soutcome is wanted, and how often", typed,
                  part ? "part and which " : "");
    problem_advice(cases->vm->found, "--want '%s%s%s=10%%'", part ? part->name : "", part ? " " : "", example);
    return STATUS_FAULT;
}

/* "hits 3+", "hits.mean", "mean hits", or for a flag just "won". Gives what is said of the part, or NULL. */
static char *take_part(const model_shape *shape, char *typed, tuned *out, want *made) {
    bool of_mean = !strncmp(typed, "mean ", strlen("mean "));
    typed += of_mean ? strlen(!strncmp(typed, "mean of ", strlen("mean of ")) ? "mean of " : "mean ") : 0;
    size_t length = strcspn(typed, " .:=");
    for (const model_part *part = shape->parts.items; part < shape->parts.items + shape->parts.count; part++) {
        if (typed_same(typed, length, part->name)) {
            const char *rest = typed + length + strspn(typed + length, " .:=");
            made->part = arena_string(&out->memory, part->name);
            made->type = part->type;
            return *rest || of_mean || part->type.tag == TYPE_FLAG ? arena_string(&out->memory, *rest     ? rest
                                                                                                : of_mean ? "mean"
                                                                                                          : "yes")
                                                                   : NULL;
        }
    }
    return NULL;
}

static status read_want(const sweep *cases, char *typed, tuned *out, want *made) {
    char *sign = strrchr(typed, '=');
    if (!sign || sign == typed || !sign[1]) {
        return refuse_want(cases, typed);
    }
    *sign = '\0';
    typed = trimmed(typed);
    made->typed = arena_string(&out->memory, typed);
    made->type = type_as_outcome(cases->rule->result);
    if (made->type.tag == TYPE_PARTS && !(typed = take_part(made->type.shape, typed, out, made))) {
        return out->memory.failed ? STATUS_NO_MEMORY : refuse_want(cases, made->typed);
    }
    type_tag type = made->type.tag;
    made->is_mean = tag_is_numeric(type) && same_name(typed, "mean");
    status ended = out->memory.failed    ? STATUS_NO_MEMORY
                   : made->is_mean       ? STATUS_DONE
                   : type == TYPE_NUMBER ? read_numbers(cases, typed, made)
                                         : read_names(cases, typed, out, made);
    return ended == STATUS_DONE ? read_target(cases, sign + 1, out, made) : ended;
}

status tune_read_wants(const sweep *cases, const char *typed, tuned *out) {
    char *rest = arena_string(&out->memory, typed);
    out->name = arena_string(&out->memory, cases->name);
    out->label = arena_string(&out->memory, cases->label);
    status ended = out->memory.failed ? STATUS_NO_MEMORY : STATUS_DONE;
    while (ended == STATUS_DONE && rest) {
        if (out->want_count == MOST_WANTS) {
            problem_error(cases->vm->found, (span){0}, "at most %d things can be wanted at once", MOST_WANTS);
            return STATUS_FAULT;
        }
        char *one = rest;
        char *sign = strchr(one, '='); /* An outcome's label may have a comma in it. */
        rest = sign ? split_at(sign, ",") : NULL;
        ended = read_want(cases, trimmed(one), out, &out->wants[out->want_count++]);
    }
    return ended;
}

static bool is_outcome(const case_table *table, const char *name) {
    for (size_t i = 0; i < table->columns.count; i++) {
        if (same_name(name, table->columns.items[i].name)) {
            return true;
        }
    }
    return false;
}

static status refuse_text(const sweep *cases, const case_table *table, const char *name) {
    buffer known = {0};
    for (size_t i = 0; i < table->columns.count && i < MOST_TEXTS_LISTED; i++) {
        buffer_format(&known, "%s\"%s\"", i ? ", " : "", table->columns.items[i].name);
    }
    problem_error(cases->vm->found, (span){0}, "\"%s\" has no outcome \"%s\"", cases->name, name);
    problem_advice(cases->vm->found, "one of %s%s", buffer_text(&known),
                   table->columns.count > MOST_TEXTS_LISTED ? "..." : "");
    status ended = known.failed ? STATUS_NO_MEMORY : STATUS_FAULT;
    buffer_free(&known);
    return ended;
}

static const case_table *table_for(const want *wanted, const case_table *whole) {
    return wanted->part ? find_part(whole, wanted->part) : whole;
}

status tune_check_texts(const sweep *cases, const case_table *whole, const tuned *out) {
    for (size_t i = 0; i < out->want_count; i++) {
        const case_table *table = table_for(&out->wants[i], whole);
        for (size_t at = 0; table->type.tag == TYPE_TEXT && at < out->wants[i].names.count; at++) {
            const char *name = out->wants[i].names.items[at];
            if (!is_outcome(table, name) && !is_written(cases->vm->values.base, name, strlen(name))) {
                return refuse_text(cases, table, name);
            }
        }
    }
    return STATUS_DONE;
}

static bool includes_outcome(const want *wanted, const case_column *column) {
    for (size_t i = 0; i < wanted->names.count; i++) {
        if (same_name(wanted->names.items[i], column->name)) {
            return true;
        }
    }
    return !wanted->names.count && column->value >= wanted->low && column->value <= wanted->high;
}

static estimate chance_for(tuned *out, const want *wanted, const case_table *table, size_t index) {
    mpq_t sum;
    mpq_t term;
    mpq_init(sum);
    mpq_init(term);
    for (size_t i = 0; i < table->cases.items[index].count; i++) {
        const case_outcome *outcome = &outcomes_of(table, index)[i];
        if (includes_outcome(wanted, &table->columns.items[outcome->column])) {
            cases_fraction(table, outcome->chance, term);
            mpq_add(sum, sum, term);
        }
    }
    double low = wanted->names.count ? NAN : wanted->low == -LARGEST_NUMBER ? -HUGE_VAL : (double)wanted->low;
    double high = wanted->names.count ? NAN : wanted->high == LARGEST_NUMBER ? HUGE_VAL : (double)wanted->high;
    estimate figure = chance_estimate(&out->memory, table, index, sum, low, high);
    mpq_clear(sum);
    mpq_clear(term);
    return figure;
}

bool tune_measure(tuned *out, const case_table *table, size_t index, tuning *measured) {
    *measured = (tuning){.on_target = true, .may_be_on_target = true};
    for (size_t i = 0; i < out->want_count; i++) {
        if (out->wants[i].is_mean && !table_for(&out->wants[i], table)->cases.items[index].has_mean) {
            out->without_mean++;
            return false;
        }
    }
    for (size_t i = 0; i < out->want_count; i++) {
        want *wanted = &out->wants[i];
        const case_table *own = table_for(wanted, table);
        estimate figure =
            wanted->is_mean ? mean_estimate(&out->memory, own, index) : chance_for(out, wanted, own, index);
        bool exactly = figure.exact && !strcmp(figure.exact, wanted->target.exact);
        double target = wanted->target.decimal;
        measured->gives[i] = figure;
        measured->distance += fabs(figure.decimal - target);
        measured->on_target &= exactly;
        measured->may_be_on_target &= exactly || (!figure.exact && figure.low <= target && target <= figure.high);
        wanted->least = !out->tried || figure.low < wanted->least.low ? figure : wanted->least;
        wanted->most = !out->tried || figure.high > wanted->most.high ? figure : wanted->most;
    }
    out->tried++;
    return true;
}

status tune_refuse_mean(const tuned *out, problems *found) {
    problem_error(found, (span){0}, "\"%s\" has no mean that is known: it may never end, or its mean may be infinite",
                  out->name);
    problem_advice(found, "ask for a chance, as in --want '3+=50%%'");
    return STATUS_FAULT;
}
