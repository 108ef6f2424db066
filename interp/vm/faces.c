#include "interp/vm/faces.h"

#include "interp/vm/inputs.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FACES_LISTED = 12 };

bool faces_split(arena *memory, const char *line, typed_faces *out) {
    static const char between[] = ",; \t\r\n";
    for (line += strspn(line, between); *line; line += strspn(line, between)) {
        size_t length = strcspn(line, between);
        const char *face = arena_text(memory, line, length);
        if (!face || !ARENA_PUSH(memory, &out->all, face)) {
            return false;
        }
        line += length;
    }
    return true;
}

void dice_describe(const die_sort *die, word count, buffer *out) {
    const throw_form *form = die->form;
    if (form->style == THROW_DRAWN) {
        buffer_format(out, "%" PRId64 " from %s", count, form->die->name);
    } else if (form->style == THROW_CUSTOM && count == 1) {
        buffer_format(out, "%s die", form->die->name);
    } else if (form->style == THROW_CUSTOM) {
        buffer_format(out, "%" PRId64 " %s dice", count, form->die->name);
    } else {
        if (count != 1) {
            buffer_format(out, "%" PRId64, count);
        }
        if (form->style == THROW_D66) {
            buffer_put(out, "d66");
        } else {
            buffer_format(out, die->faces == 66 ? "d(%" PRId64 ")" : "d%" PRId64, die->faces);
            buffer_put(out, form->style == THROW_EXPLODING ? "!" : "");
        }
    }
}

static bool read_numbered(const char *text, word faces, word *out, buffer *complaint) {
    bool is_number = whole_number_read(text, out);
    if (is_number && *out == 0 && (faces == 10 || faces == 100 || faces == 1000)) {
        *out = faces;
    }
    if (is_number && *out >= 1 && *out <= faces) {
        return true;
    }
    buffer_format(complaint, "a d%" PRId64 " cannot show %s: its faces are 1 to %" PRId64, faces, text, faces);
    return false;
}

static bool is_d6_face(word face) {
    return face >= 1 && face <= D66_FACES;
}

/* Either as one number, or as its tens and then its units. */
static bool read_d66(typed_faces *typed, const char *text, word *out, buffer *complaint) {
    word number = 0;
    bool is_number = whole_number_read(text, &number);
    if (is_number && is_d6_face(number / D66_TENS) && is_d6_face(number % D66_TENS)) {
        *out = number;
        return true;
    }
    if (!is_number || !is_d6_face(number)) {
        buffer_format(complaint, "a d66 cannot show %s: it is two d6, for tens and units, such as 35 or 3,5", text);
        return false;
    }
    if (!faces_left(typed)) {
        buffer_format(complaint, "a d66 is two d6, for tens and units, and only the %s was given", text);
        return false;
    }
    bool good = read_numbered(typed->all.items[typed->used++], D66_FACES, out, complaint);
    *out = good ? number * D66_TENS + *out : 0;
    return good;
}

static bool face_is(const die_sort *sort, word value, const char *text) {
    const model_die *die = sort->form->die;
    word number = 0;
    if (!die->scale && !die->shape) {
        return whole_number_read(text, &number) && number == value;
    }
    buffer name = SHORT_BUFFER;
    face_write(sort->values, type_of_face(die), value, &name);
    bool same = typed_same(text, strlen(text), buffer_text(&name)) ||
                (die->scale && typed_same(text, strlen(text), die->scale->values.items[value].label));
    buffer_free(&name);
    return same;
}

static void list_faces(const value_store *values, const model_die *die, buffer *out) {
    for (size_t i = 0; i < die->faces.count && i < MOST_FACES_LISTED; i++) {
        buffer_put(out, i ? ", " : "");
        face_write(values, type_of_face(die), die->faces.items[i].value, out);
    }
    buffer_put(out, die->faces.count > MOST_FACES_LISTED ? " and so on" : "");
}

static bool read_declared(const die_sort *sort, const char *text, word *out, buffer *complaint) {
    const model_die *die = sort->form->die;
    for (size_t i = 0; i < die->faces.count; i++) {
        if (!face_is(sort, die->faces.items[i].value, text)) {
            continue;
        }
        if (sort->drawn && sort->drawn[i] == die->faces.items[i].copies) {
            buffer_format(complaint, "%s has no more of %s to draw",
                          sort->form->from_pile ? sort->form->name : die->name, text);
            return false;
        }
        if (sort->drawn) {
            sort->drawn[i]++;
        }
        *out = die->faces.items[i].value;
        return true;
    }
    buffer_format(complaint, "the die %s cannot show %s: its faces are ", die->name, text);
    list_faces(sort->values, die, complaint);
    return false;
}

bool faces_read(typed_faces *typed, const die_sort *die, word *out, buffer *complaint) {
    const char *text = typed->all.items[typed->used++];
    switch (die->form->style) {
    case THROW_D66:
        return read_d66(typed, text, out, complaint);
    case THROW_CUSTOM:
    case THROW_DRAWN:
        return read_declared(die, text, out, complaint);
    case THROW_PLAIN:
    case THROW_EXPLODING:
        break;
    }
    return read_numbered(text, die->faces, out, complaint);
}
