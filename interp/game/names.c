/* Finding a unit by its name, or by the start of it. */
#include "interp/game/position.h"

#include "lang/base/delimited.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { MOST_LISTED = 6, LONGEST_NAME = 200 };

static word holder_of(const position *now, int32_t name) {
    word unit = now->holders.items[name];
    bool holds = unit && unit <= unit_count(now) && !is_removed(now, unit) &&
                 typed_same(intern_key(&now->names, name), intern_length(&now->names, name), unit_name(now->vm, unit));
    return holds ? unit : 0;
}

bool index_name(position *now, word unit) {
    const char *name = unit_name(now->vm, unit);
    buffer folded = {0};
    bool added = false;
    unicode_fold_typed(&folded, name, strlen(name));
    bool room = !folded.failed && LIST_RESERVE(&now->holders, now->holders.count + 1);
    int32_t number = room ? intern(&now->names, buffer_text(&folded), folded.length, &added) : NOT_INTERNED;
    buffer_free(&folded);
    if (number != NOT_INTERNED) {
        now->holders.count += added;
        now->holders.items[number] = unit;
    }
    return number != NOT_INTERNED;
}

status unit_called(const position *now, const char *name, word *out) {
    buffer folded = {0};
    unicode_fold_typed(&folded, name, strlen(name));
    int32_t number = intern_find(&now->names, buffer_text(&folded), folded.length);
    bool failed = folded.failed;
    buffer_free(&folded);
    *out = number == NOT_INTERNED ? 0 : holder_of(now, number);
    return allocated(!failed);
}

const char *own_name(const position *now, word unit) {
    const char *name = unit_name(now->vm, unit);
    word parent = value_in(now, unit, UNIT_PARENT);
    for (const char *above = parent && strchr(name, '/') ? unit_name(now->vm, parent) : NULL; above;) {
        size_t length = strlen(above);
        if (!strncmp(name, above, length) && name[length] == '/' && name[length + 1]) {
            return name + length + 1;
        }
        above = strchr(above, '/') ? strchr(above, '/') + 1 : NULL;
    }
    return name;
}

/* Whether `step`, which is folded, is all or else the start of the name's last part. */
static bool fits_step(const position *now, word unit, const char *step, size_t length, bool wholly) {
    const char *name = unit_name(now->vm, unit);
    buffer folded = SHORT_BUFFER;
    name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    unicode_fold_typed(&folded, name, strlen(name));
    bool fits = length && (wholly ? folded.length == length : folded.length >= length) &&
                !memcmp(buffer_text(&folded), step, length);
    buffer_free(&folded);
    return fits;
}

/* The ways to read a path, in the order in which they are tried. */
enum { PATH_WITH_GAPS = 1, PATH_IN_PART = 2, PATH_READINGS = 4 };

/* The last step is the unit, and each before it is its parent, or with gaps some unit further up. */
static bool fits_path(const position *now, word unit, const char *path, unsigned reading) {
    bool must_fit = true;
    for (const char *end = path + strlen(path); unit; unit = value_in(now, unit, UNIT_PARENT)) {
        const char *step = end;
        while (step > path && step[-1] != '/') {
            step--;
        }
        bool fits = fits_step(now, unit, step, (size_t)(end - step), !(reading & PATH_IN_PART));
        if (fits ? step == path : must_fit) {
            return fits;
        }
        must_fit = !(reading & PATH_WITH_GAPS);
        end = fits ? step - 1 : end;
    }
    return false;
}

static size_t units_on_path(const position *now, const char *path, unsigned reading, word *matches, size_t most) {
    size_t count = 0;
    for (word unit = 1; count < most && unit <= unit_count(now); unit++) {
        matches[count] = unit;
        count += !is_removed(now, unit) && (strchr(path, '/') || strchr(unit_name(now->vm, unit), '/')) &&
                 fits_path(now, unit, path, reading);
    }
    return count;
}

status units_starting(const position *now, const char *start, word *matches, size_t most, size_t *count) {
    PASS(unit_called(now, start, matches));
    *count = *matches != 0;
    if (*count || !*start) {
        return STATUS_DONE;
    }
    buffer folded = {0};
    unicode_fold_typed(&folded, start, strlen(start));
    const char *wanted = buffer_text(&folded);
    for (int32_t name = 0; *count < most && (size_t)name < now->holders.count; name++) {
        word unit = strncmp(intern_key(&now->names, name), wanted, folded.length) ? 0 : holder_of(now, name);
        matches[*count] = unit;
        *count += unit && (strchr(start, '/') || own_name(now, unit) == unit_name(now->vm, unit));
    }
    for (unsigned reading = 0; !*count && reading < PATH_READINGS; reading++) {
        *count = units_on_path(now, wanted, reading, matches, most);
    }
    bool failed = folded.failed;
    buffer_free(&folded);
    return allocated(!failed);
}

suggestion nearest_unit(const position *now, const char *typed) {
    suggestion guess = {.typed = typed};
    for (word unit = 1; unit <= unit_count(now); unit++) {
        if (!is_removed(now, unit)) {
            suggest_offer(&guess, unit_name(now->vm, unit));
        }
    }
    return guess;
}

void put_typed(buffer *out, const char *name) {
    bool quoted = strpbrk(name, " \"'=#,");
    buffer_add(out, "\"", quoted);
    for (; *name; name++) {
        buffer_add(out, "\\", quoted && (*name == '"' || *name == '\\'));
        buffer_add(out, name, 1);
    }
    buffer_add(out, "\"", quoted);
}

static status refuse_name(const position *now, const char *start, const word *matches, size_t count, problems *found) {
    buffer names = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_put(&names, list_separator(i, count, " or "));
        put_typed(&names, i == MOST_LISTED - 1 ? "another" : unit_name(now->vm, matches[i]));
    }
    if (count) {
        problem_error(found, NOWHERE, "\"%s\" could be %s", start, buffer_text(&names));
        problem_advice(found, "more of the name");
    } else {
        suggestion guess = nearest_unit(now, start);
        put_typed(&names, guess.best ? guess.best : guess.nearest ? "status" : "add");
        problem_error(found, NOWHERE, "there is no unit called \"%s\"", start);
        problem_advice(found, "%s%s", buffer_text(&names),
                       guess.best      ? ""
                       : guess.nearest ? ", which lists the units"
                                       : " KIND NAME, as there are no units yet");
    }
    bool failed = names.failed;
    buffer_free(&names);
    return failed ? STATUS_NO_MEMORY : STATUS_FAULT;
}

status find_unit(const position *now, const char *start, problems *found, word *out) {
    word matches[MOST_LISTED] = {0};
    size_t count;
    PASS(units_starting(now, start, matches, MOST_LISTED, &count));
    *out = count == 1 ? matches[0] : 0;
    return *out ? STATUS_DONE : refuse_name(now, start, matches, count, found);
}

status tidy_name(arena *memory, const char *typed, span where, problems *found, const char **out) {
    const char *end = typed + strlen(typed);
    buffer name = {0};
    for (delimited_trim(&typed, &end); typed < end;) {
        const char *next = typed;
        delimited_trim(&next, &end);
        buffer_add(&name, next > typed ? " " : typed, 1);
        typed = next > typed ? next : typed + 1;
    }
    *out = name.failed ? NULL : arena_text(memory, buffer_text(&name), name.length);
    size_t length = name.length;
    name.length = 0;
    unicode_put_printable(&name, *out ? *out : "", *out ? length : 0);
    bool failed = !*out || name.failed;
    bool printable = !failed && !strcmp(buffer_text(&name), *out);
    buffer_free(&name);
    PASS(allocated(!failed));
    if (!length) {
        problem_error(found, where, "a unit needs a name");
    } else if (unicode_length(*out, length) > LONGEST_NAME) {
        problem_error(found, where, "a name can have at most %d letters, and this has %zu", LONGEST_NAME,
                      unicode_length(*out, length));
    } else if (!printable) {
        problem_error(found, where, "the name \"%s\" has something in it that cannot be shown", *out);
    } else {
        return STATUS_DONE;
    }
    return STATUS_FAULT;
}
