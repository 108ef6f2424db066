#include "interp/game/typed.h"

#include "lang/base/delimited.h"
#include "lang/base/suggest.h"

#include <string.h>

enum { MOST_KINDS_LISTED = 12, GROUP_DIGITS = 3, LONGEST_NUMBER = 60 };

bool kind_is_fielded(const model *rules, const model_kind *kind) {
    for (size_t i = 0; !kind->subordinates && i < rules->kinds.count; i++) {
        const model_kind *other = rules->kinds.items[i];
        if (other != kind && !other->subordinates && kind_takes_on(other, kind)) {
            return false;
        }
    }
    return true;
}

static void advise_kinds(const model *rules, const char *typed, problems *found) {
    suggestion guess = {.typed = typed};
    buffer kinds = {0};
    for (size_t i = 0, listed = 0; i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        suggest_offer(&guess, kind->name);
        if (listed < MOST_KINDS_LISTED && kind_is_fielded(rules, kind)) {
            buffer_format(&kinds, "%s%s", listed++ ? " or " : "", kind->name);
        }
    }
    if (rules->kinds.count) {
        problem_advice(found, "%s", guess.best ? guess.best : buffer_text(&kinds));
    } else {
        problem_detail(found, "These rules have no units at all.");
    }
    buffer_free(&kinds);
}

status find_kind(const model *rules, const char *typed, problems *found, const model_kind **out) {
    if (!*typed && rules->kinds.count == 1) {
        *out = rules->kinds.items[0];
        return STATUS_DONE;
    }
    *out = model_find_kind(rules, typed);
    for (size_t i = 0; *typed && !*out && i < rules->kinds.count; i++) {
        *out = same_name(typed, rules->kinds.items[i]->label) ? rules->kinds.items[i] : NULL;
    }
    if (*out) {
        return STATUS_DONE;
    }
    if (*typed) {
        problem_error(found, NOWHERE, "there is no kind of unit called \"%s\"", typed);
    } else {
        problem_error(found, NOWHERE, "the kind of unit is missing");
    }
    advise_kinds(rules, typed, found);
    return STATUS_FAULT;
}

status check_kind(const char *unit, const model_kind *kind, const model_kind *wanted, problems *found) {
    if (kind_takes_on(kind, wanted)) {
        return STATUS_DONE;
    }
    problem_error(found, NOWHERE, "\"%s\" is of the kind %s, and this must be of the kind %s", unit, kind->name,
                  wanted->name);
    return STATUS_FAULT;
}

status check_settable(const model_field *field, problems *found) {
    if (field->role == FIELD_TURN || field->role == FIELD_BATTLE) {
        problem_error(found, NOWHERE, "\"%s\" cannot be set: the game counts it", field->name);
        problem_advice(found, "end %s", field->name);
    } else if (!field_is_stored(field)) {
        problem_error(found, NOWHERE, "\"%s\" cannot be set: it is worked out from other fields", field->name);
        problem_advice(found, "set those instead");
    } else {
        return STATUS_DONE;
    }
    return STATUS_FAULT;
}

static const char DIGITS[] = "0123456789";

/* The size of a mark at `at` that could stand before a group of three digits, or 0. */
static size_t group_mark_at(const char *start, const char *at) {
    const char *next = at;
    const char *end = at + strlen(at);
    delimited_trim(&next, &end);
    next += next == at && strchr(",.'", *at);
    bool after_digit = at > start && strchr(DIGITS, at[-1]) && start[strspn(start, "+-")] != '0';
    return after_digit && strspn(next, DIGITS) == GROUP_DIGITS ? (size_t)(next - at) : 0;
}

/* The mark that is the decimal point, or NULL. */
static status find_point(const input *what, char separator, const char *text, problems *found, const char **out) {
    const char *comma = strrchr(text, ',');
    const char *dot = strrchr(text, '.');
    const char *last = !comma || (dot && dot > comma) ? dot : comma;
    *out = last && strchr(text, *last) == last ? last : NULL;
    if (!*out || (comma && dot) || !group_mark_at(text, last) || last - text - strspn(text, "+-") > GROUP_DIGITS) {
        return STATUS_DONE;
    }
    if (separator == ',' || (what->type.tag == TYPE_NUMBER && strncmp(last + 1, "000", GROUP_DIGITS) != 0)) {
        *out = separator == ',' && last == dot ? last : NULL;
        return STATUS_DONE;
    }
    problem_error(found, NOWHERE, "\"%s\" for \"%s\" could be thousands, or have a decimal point", text, what->name);
    problem_advice(found, "thousands with no mark between them, or a fraction with two or four places");
    return STATUS_FAULT;
}

status plain_number(arena *memory, const input *what, char separator, problems *found, const char **text) {
    const char *point;
    if (!(*text)[strspn(*text, DIGITS)] || strlen(*text) > LONGEST_NUMBER) {
        return STATUS_DONE;
    }
    PASS(find_point(what, separator, *text, found, &point));
    char *plain = arena_alloc(memory, strlen(*text) + 1);
    char *to = plain;
    PASS(allocated(plain));
    for (const char *at = *text; *at;) {
        size_t skipped = point && at >= point ? 0 : group_mark_at(*text, at);
        if (!skipped) {
            *to++ = (char)(at == point ? '.' : *at);
        }
        at += skipped ? skipped : 1;
    }
    *text = plain;
    return STATUS_DONE;
}
