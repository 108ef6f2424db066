#include "lang/base/problems.h"

#include "lang/base/limits.h"

#include <string.h>

/* A rule that is examined once for each kind of unit would otherwise report one mistake several times. */
static bool already_found(const problems *list, const problem *fresh) {
    for (size_t i = 0; i < list->found.count; i++) {
        const problem *old = &list->found.items[i];
        if (fresh->file && old->file && old->line == fresh->line && old->column == fresh->column &&
            !strcmp(old->file, fresh->file) && !strcmp(old->message, fresh->message)) {
            return true;
        }
    }
    return false;
}

static void locate(problems *list, problem *fresh, span where) {
    source_place place = span_place(where);
    char *line = arena_text(&list->memory, place.text, place.length);
    for (size_t i = 0; line && i < place.length; i++) {
        if (!line[i]) {
            line[i] = ' ';
        }
    }
    fresh->file = arena_string(&list->memory, where.file->name);
    fresh->file_order = where.file->order;
    fresh->line = place.line;
    fresh->column = place.column;
    fresh->source_line = line;
    fresh->before = place.before;
    fresh->marked = place.marked;
}

void problem_add(problems *list, severity level, span where, const char *format, va_list arguments) {
    size_t *count = level == SEVERITY_ERROR ? &list->errors : &list->warnings;
    list->skipping = true;
    if (++*count > MOST_PROBLEMS) {
        list->left_out++;
        return;
    }
    problem fresh = {.level = level, .message = arena_vformat(&list->memory, format, arguments)};
    if (where.file) {
        locate(list, &fresh, where);
    }
    if (fresh.message && !list->memory.failed && !already_found(list, &fresh)) {
        list->skipping = !ARENA_PUSH(&list->memory, &list->found, fresh);
    }
}

void problem_error(problems *list, span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_add(list, SEVERITY_ERROR, where, format, arguments);
    va_end(arguments);
}

void problem_warning(problems *list, span where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    problem_add(list, SEVERITY_WARNING, where, format, arguments);
    va_end(arguments);
}

const problem *problem_latest(const problems *list) {
    return list->found.count ? &list->found.items[list->found.count - 1] : NULL;
}

static problem *latest(problems *list) {
    return list->skipping || !list->found.count ? NULL : &list->found.items[list->found.count - 1];
}

void problem_detail(problems *list, const char *format, ...) {
    problem *last = latest(list);
    if (last) {
        va_list arguments;
        va_start(arguments, format);
        last->detail = arena_vformat(&list->memory, format, arguments);
        va_end(arguments);
    }
}

void problem_more_detail(problems *list, const char *format, ...) {
    problem *last = latest(list);
    if (last) {
        va_list arguments;
        va_start(arguments, format);
        const char *more = arena_vformat(&list->memory, format, arguments);
        va_end(arguments);
        last->detail = more && last->detail ? arena_format(&list->memory, "%s %s", last->detail, more) : more;
    }
}

void problem_advice(problems *list, const char *format, ...) {
    problem *last = latest(list);
    if (last) {
        va_list arguments;
        va_start(arguments, format);
        last->advice = arena_vformat(&list->memory, format, arguments);
        va_end(arguments);
    }
}

static bool comes_before(const problem *a, const problem *b) {
    if (a->file_order != b->file_order) {
        return a->file_order < b->file_order;
    }
    return a->line != b->line ? a->line < b->line : a->column < b->column;
}

void problems_sort(problems *list) {
    problem *items = list->found.items;
    for (size_t i = 1; i < list->found.count; i++) {
        problem moving = items[i];
        size_t at = i;
        for (; at > 0 && comes_before(&moving, &items[at - 1]); at--) {
            items[at] = items[at - 1];
        }
        items[at] = moving;
    }
    list->skipping = true;
}

void problems_free(problems *list) {
    arena_free(&list->memory);
    *list = (problems){0};
}

void problems_move(problems *into, problems *from) {
    arena *memory = &into->memory;
    for (size_t i = 0; i < from->found.count; i++) {
        problem moved = from->found.items[i];
        if (moved.level == SEVERITY_WARNING && already_found(into, &moved)) {
            from->warnings--;
            continue;
        }
        moved.file = arena_string(memory, moved.file);
        moved.source_line = arena_string(memory, moved.source_line);
        moved.message = arena_string(memory, moved.message);
        moved.detail = arena_string(memory, moved.detail);
        moved.advice = arena_string(memory, moved.advice);
        into->skipping = memory->failed || !ARENA_PUSH(memory, &into->found, moved);
    }
    into->errors += from->errors;
    into->warnings += from->warnings;
    into->left_out += from->left_out;
    memory->failed |= from->memory.failed;
    problems_free(from);
}
