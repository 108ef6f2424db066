/* Labels and values as they read in a sentence. */
#include "interp/design/sheet/writer.h"
#include "lang/base/unicode.h"

#include <math.h>
#include <string.h>

static bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool is_small(char letter) {
    return letter >= 'a' && letter <= 'z';
}

void sheet_put(sheet_writer *w, const char *own_words) {
    buffer_put(&w->text, own_words);
}

void sheet_put_text(sheet_writer *w, const char *users_text) {
    unicode_put_printable(&w->text, users_text, strlen(users_text));
}

/* "In cover" loses its capital, and "AFV" keeps it. */
void sheet_put_lowered(sheet_writer *w, const char *label) {
    bool lowers = is_capital(label[0]) && (is_small(label[1]) || label[1] == ' ' || !label[1]);
    buffer_repeat(&w->text, (char)(label[0] - 'A' + 'a'), lowers);
    size_t start = w->text.length;
    sheet_put_text(w, label + lowers);
    for (size_t at = start; at < w->text.length; at++) {
        if (w->text.bytes[at] == '_') {
            w->text.bytes[at] = ' ';
        }
    }
}

void sheet_put_term(sheet_writer *w, const char *label) {
    sheet_put(w, TERM_OPEN);
    sheet_put_lowered(w, label);
    sheet_put(w, TERM_CLOSE);
}

static bool starts_with_a_participle(const char *text) {
    size_t length = strcspn(text, " ");
    static const char *const endings[] = {"ed", "en", "made", "won", "lost", "already"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (length >= strlen(endings[i]) &&
            !strncmp(text + length - strlen(endings[i]), endings[i], strlen(endings[i]))) {
            return true;
        }
    }
    return false;
}

void sheet_put_flag(sheet_writer *w, const char *label, bool truth, bool after_subject) {
    static const struct {
        const char *verb, *denied;
    } verbs[] = {{"Is ", "is not "},       {"Has ", "has not "},         {"Can ", "cannot "}, {"May ", "may not "},
                 {"Could ", "could not "}, {"Needs ", "does not need "}, {"Cannot ", "can "}};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (strncmp(label, verbs[i].verb, strlen(verbs[i].verb)) != 0) {
            continue;
        }
        const char *rest = label + strlen(verbs[i].verb);
        sheet_put(w, after_subject ? " " TERM_OPEN : "it " TERM_OPEN);
        if (truth) {
            sheet_put_lowered(w, label);
        } else {
            sheet_put(w, *label == 'H' && !starts_with_a_participle(rest) ? "does not have " : verbs[i].denied);
            sheet_put_text(w, rest);
        }
        sheet_put(w, TERM_CLOSE);
        return;
    }
    bool is_clause = !strncmp(label, "Its ", strlen("Its ")) || !strncmp(label, "The ", strlen("The "));
    sheet_put(w, !after_subject ? "" : is_clause ? ": " : " is ");
    sheet_put(w, truth ? "" : "not ");
    sheet_put_term(w, label);
}

void sheet_put_value(sheet_writer *w, model_type type, word value) {
    if (type.tag == TYPE_UNIT || type.tag == TYPE_ROLL) {
        sheet_put(w, "none");
    } else if (type.tag == TYPE_PILE) {
        sheet_put(w, value ? "all of " : "empty");
        sheet_put_text(w, value ? type.die->name : "");
    } else {
        buffer written = {0};
        value_write_as(&w->rules->values, type, value, type.tag == TYPE_FLAG ? AS_TYPED : AS_LABEL, &written);
        bool negative = type.tag != TYPE_TEXT && *buffer_text(&written) == '-';
        sheet_put(w, negative ? "−" : type.tag == TYPE_PARTS ? "(" : "");
        sheet_put_text(w, buffer_text(&written) + negative);
        sheet_put(w, type.tag == TYPE_PARTS ? ")" : "");
        buffer_free_scratch(&written, &w->text);
    }
}

void sheet_put_chance(sheet_writer *w, double chance) {
    long percent = lround(chance * 100);
    if (chance <= 0) {
        sheet_put(w, "–");
    } else if (percent == 0 || (percent == 100 && chance < 1)) {
        sheet_put(w, percent ? ">99%" : "<1%");
    } else {
        buffer_format(&w->text, "%ld%%", percent);
    }
}

/* Dice stay as they are written. */
void sheet_capitalise(sheet_writer *w, size_t from) {
    from += from < w->text.length && w->text.bytes[from] == *TERM_OPEN;
    if (from + 1 < w->text.length && is_small(w->text.bytes[from]) &&
        !strchr("0123456789%(", w->text.bytes[from + 1])) {
        w->text.bytes[from] = (char)(w->text.bytes[from] - 'a' + 'A');
    }
}

const char *sheet_take_text(sheet_writer *w) {
    const char *text = arena_text(&w->out->memory, buffer_text(&w->text), w->text.length);
    w->text.length = 0;
    return text ? text : "";
}

void sheet_add(sheet_writer *w, sheet_part part) {
    part.text = sheet_take_text(w);
    sheet_put_text(w, part.ref ? part.ref : "");
    part.ref = sheet_take_text(w);
    w->out->has_house_rules |= part.house_rule;
    (void)ARENA_PUSH(&w->out->memory, &w->out->parts, part);
}

void sheet_end_cell(sheet_writer *w, sheet_part *row, cell_role role) {
    sheet_capitalise(w, 0);
    (void)ARENA_PUSH(&w->out->memory, &row->cells, (sheet_cell){sheet_take_text(w), role});
}

bool sheet_same_place(span a, span b) {
    return a.file && a.file == b.file && a.start == b.start;
}

static bool is_throw(const void *unused, const model_expr *expr) {
    (void)unused;
    return tag_throws(expr->tag) || (expr->tag == EXPR_CALL && expr->rule->throws);
}

bool sheet_throws(const model_expr *expr) {
    return expr_find(expr, is_throw, NULL);
}

bool sheet_is_one_column(const model_rule *rule) {
    return rule->table && rule->table->answers.count && rule->column != NO_COLUMN;
}

/* A table comes before the rules for its columns. */
const model_rule *sheet_whole_table(const sheet_writer *w, const model_rule *rule) {
    const model_table *table = rule->table;
    for (size_t i = rule->index; i > 0 && (sheet_is_one_column(rule) || rule->table != table);) {
        rule = w->rules->rules.items[--i];
    }
    return rule;
}

/* Whatever the sheet names, it also explains, in every version. */
void sheet_mention(sheet_writer *w, const model_rule *rule) {
    rule = sheet_whole_table(w, rule);
    for (size_t i = 0; rule->family && i < rule->family->members.count; i++) {
        model_rule *version = rule->family->members.items[i];
        if (!w->facts[version->index].mentioned) {
            w->facts[version->index].mentioned = true;
            (void)ARENA_PUSH(&w->out->memory, &w->mentioned, version);
        }
    }
}

bool sheet_is_house_rule(const sheet_writer *w, bool amended, span where) {
    return amended || (w->builds_on_others && where.file && where.file->text == w->rules->files.items[0]->source.text);
}

void sheet_put_title(sheet_writer *w, const char *label, const model_kind *owner, bool of_several) {
    sheet_put_text(w, label);
    if (owner && of_several) {
        sheet_put(w, " (");
        sheet_put_lowered(w, owner->label);
        sheet_put(w, ")");
    }
}
