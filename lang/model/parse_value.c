/* Reads a value as a player types it or a spreadsheet saves it. */
#include "lang/model/parse_value.h"

#include "lang/base/parts.h"
#include "lang/base/roll.h"
#include "lang/base/suggest.h"
#include "lang/base/unicode.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_VALUES_LISTED = 20, MOST_DIGITS = 18, PER_CENT = 100 };

/* Reads a piece of a value, such as one die of a roll. */
static status parse_piece(const typed_value *whole, model_type type, const char *text, size_t length, word *out) {
    for (; length && (*text == ' ' || *text == '\t'); length--) {
        text++;
    }
    while (length && (text[length - 1] == ' ' || text[length - 1] == '\t')) {
        length--;
    }
    typed_value piece = {whole->reader, whole->name, type, arena_text(whole->memory, text, length), whole->memory};
    return piece.text ? parser_of(type.tag)(&piece, out) : STATUS_NO_MEMORY;
}

static status advise_example(const typed_value *value) {
    buffer example = SHORT_BUFFER;
    value_example(value->reader->values, value->type, &example);
    problem_advice(value->reader->found, "%s=%s", value->name, buffer_text(&example));
    buffer_free(&example);
    return STATUS_FAULT;
}

static status refuse(const typed_value *value, const char *wanted) {
    problem_error(value->reader->found, (span){0}, "\"%s\" is %s, but was given \"%s\"", value->name, wanted,
                  value->text);
    return advise_example(value);
}

static status kept(const typed_value *value, value_status result) {
    if (result == VALUE_OK || result == VALUE_NO_MEMORY) {
        return result == VALUE_OK ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    problem_error(value->reader->found, (span){0}, "the value given for \"%s\" %s", value->name,
                  result == VALUE_TOO_LARGE ? "is too large" : "divides by zero");
    return STATUS_FAULT;
}

status value_check_range(const value_store *values, const char *name, model_type type, word value, problems *found) {
    if (type_admits(values, &type, value)) {
        return STATUS_DONE;
    }
    buffer message = {0};
    value_complain_of_range(values, name, type, value, &message);
    problem_error(found, (span){0}, "%s", buffer_text(&message));
    if (type.percent && fraction_compare(values, value, type.high) > 0) {
        problem_detail(found, "A percentage needs its %% sign.");
    }
    bool failed = message.failed;
    buffer_free(&message);
    return failed ? STATUS_NO_MEMORY : STATUS_FAULT;
}

void value_complain_of_range(const value_store *values, const char *name, model_type type, word value, buffer *out) {
    buffer_format(out, "\"%s\" can be from ", name);
    value_write(values, type, type.low, out);
    buffer_put(out, " to ");
    value_write(values, type, type.high, out);
    buffer_put(out, ", but was given ");
    value_write(values, type, value, out);
}

status parse_flag(const typed_value *value, word *out) {
    static const char *const yes[] = {"yes", "y", "true", "on", "1", "x", NULL};
    static const char *const no[] = {"no", "n", "false", "off", "0", NULL};
    *out = name_is_among(value->text, yes);
    return *out || name_is_among(value->text, no) ? STATUS_DONE : refuse(value, "yes or no");
}

/* "12", "-1.5" or ".5", as a whole number over a power of ten. It changes `text`. */
static bool read_decimal(char *text, word *numerator, word *denominator) {
    *denominator = 1;
    char *point = strchr(text, '.');
    if (point) {
        size_t places = strlen(point + 1);
        if (places > MOST_DIGITS || strspn(point + 1, "0123456789") != places) {
            return false;
        }
        memmove(point, point + 1, places + 1);
        while (places--) {
            *denominator *= 10;
        }
    }
    return whole_number_read(text, numerator);
}

status parse_number(const typed_value *value, word *out) {
    char *text = arena_string(value->memory, value->text);
    word denominator = 1;
    if (!text) {
        return STATUS_NO_MEMORY;
    }
    if (read_decimal(text, out, &denominator)) {
        bool is_whole = *out % denominator == 0;
        *out /= denominator;
        if (is_whole) {
            return STATUS_DONE;
        }
        problem_error(value->reader->found, (span){0}, "\"%s\" must be a whole number, but was given %s", value->name,
                      value->text);
        if (!type_admits(value->reader->values, &value->type, *out)) {
            return advise_example(value);
        }
        problem_advice(value->reader->found, "%s=%" PRId64, value->name, *out);
        return STATUS_FAULT;
    }
    const char *digits = value->text + (*value->text == '-' || *value->text == '+');
    bool too_long = *digits && !digits[strspn(digits, "0123456789")];
    return too_long ? kept(value, VALUE_TOO_LARGE) : refuse(value, "a whole number");
}

status parse_fraction(const typed_value *value, word *out) {
    size_t length = strlen(value->text);
    bool percent = length && value->text[length - 1] == '%';
    length -= percent;
    while (length && value->text[length - 1] == ' ') {
        length--;
    }
    char *text = arena_text(value->memory, value->text, length);
    if (!text) {
        return STATUS_NO_MEMORY;
    }
    char *slash = strpbrk(text, "/:"); /* A ratio, 3:2, is its quotient. */
    word numerator = 0;
    word denominator = 1;
    word divisor = 1;
    if (slash) {
        *slash = 0;
    }
    if (!read_decimal(text, &numerator, &denominator) || (slash && !whole_number_read(slash + 1, &divisor)) ||
        !number_multiply(denominator, divisor, &denominator) ||
        !number_multiply(denominator, percent ? PER_CENT : 1, &denominator)) {
        return refuse(value, "a fraction, such as 25%, 1/3 or 1.5");
    }
    return kept(value, fraction_make(value->reader->values, numerator, denominator, out));
}

static status refuse_scale_value(const typed_value *value, const model_scale *scale, const char *text) {
    problems *found = value->reader->found;
    buffer names = {0};
    suggestion guess = {.typed = text};
    for (size_t i = 0; i < scale->values.count; i++) {
        suggest_offer(&guess, scale->values.items[i].name);
        if (i < MOST_VALUES_LISTED) {
            buffer_format(&names, "%s%s", list_separator(i, scale->values.count, " or "), scale->values.items[i].name);
        }
    }
    problem_error(found, (span){0}, "\"%s\" cannot be \"%s\"", value->name, text);
    problem_detail(found, "It can be %s%s.", buffer_text(&names),
                   scale->values.count > MOST_VALUES_LISTED ? " and so on" : "");
    if (guess.best) {
        problem_advice(found, "%s=%s", value->name, guess.best);
    }
    buffer_free(&names);
    return STATUS_FAULT;
}

status parse_scale_value(const typed_value *value, word *out) {
    const char *text = value->text;
    const model_scale *scale = value->type.scale;
    for (int by_label = 0; by_label < 2; by_label++) {
        for (size_t i = 0; i < scale->values.count; i++) {
            const model_scale_value *named = &scale->values.items[i];
            if (same_name(text, by_label ? named->label : named->name)) {
                *out = (word)i;
                return STATUS_DONE;
            }
        }
    }
    return refuse_scale_value(value, scale, text);
}

/* Its faces, with + or a space between them. */
status parse_roll(const typed_value *value, word *out) {
    static const char between[] = "+,; \t\r\n";
    LIST(word) faces = {0};
    for (const char *at = value->text; *(at += strspn(at, between)); at += strcspn(at, between)) {
        word face = 0;
        if (!value->type.scale && !value->type.shape && isalpha((unsigned char)*at)) {
            return refuse(value, "the faces of a roll");
        }
        status read = parse_piece(value, type_as_outcome(value->type), at, strcspn(at, between), &face);
        if (read != STATUS_DONE) {
            return read;
        }
        if (!ARENA_PUSH(value->memory, &faces, face)) {
            return STATUS_NO_MEMORY;
        }
    }
    *out = 0;
    return faces.count ? kept(value, roll_make_in_order(value->reader->values, faces.items, faces.count, out))
                       : STATUS_DONE;
}

/* A card such as cups/2. */
status parse_parts(const typed_value *value, word *out) {
    const model_shape *shape = value->type.shape;
    word parts[MOST_VALUE_PARTS];
    const char *at = value->text;
    for (size_t i = 0; i < shape->parts.count; i++) {
        bool is_last = i + 1 == shape->parts.count;
        size_t length = strcspn(at, is_last ? "" : "/");
        if (!is_last && !at[length]) {
            problem_error(value->reader->found, (span){0}, "\"%s\" does not say what its %s is", value->text,
                          shape->parts.items[i + 1].name);
            problem_detail(value->reader->found, "Write each part in turn, with / between them.");
            return STATUS_FAULT;
        }
        status read = parse_piece(value, shape->parts.items[i].type, at, length, &parts[i]);
        if (read != STATUS_DONE) {
            return read;
        }
        at += length + !is_last;
    }
    return kept(value, parts_make(value->reader->values, parts, shape->parts.count, out));
}

/* "3 of blue", or just "red". */
static status parse_cards(const typed_value *pile, const char *text, size_t length, word *copies, word *face) {
    const model_die *die = pile->type.die;
    size_t digits = strspn(text, "0123456789");
    const char *of = text + digits + strspn(text + digits, " ");
    *copies = 1;
    if (digits && (of[0] | ' ') == 'o' && (of[1] | ' ') == 'f' && of[2] == ' ') {
        status read = parse_piece(pile, (model_type){.tag = TYPE_NUMBER}, text, digits, copies);
        if (read != STATUS_DONE) {
            return read;
        }
        length -= (size_t)(of + strlen("of") - text);
        text = of + strlen("of");
    }
    status read = parse_piece(pile, type_of_face(die), text, length, face);
    if (read == STATUS_DONE && die_face_place(die, *face) == die->faces.count) {
        size_t spaces = strspn(text, " ");
        problem_error(pile->reader->found, (span){0}, "\"%s\" is a pile of %s, which has no card \"%.*s\"", pile->name,
                      die->name, (int)(length - spaces), text + spaces);
        return advise_example(pile);
    }
    return read;
}

status parse_pile(const typed_value *value, word *out) {
    static const char between[] = ",;+ \t";
    bool is_empty = same_name(value->text, "none");
    LIST(word) cards = {0};
    for (const char *at = value->text; !is_empty && *(at += strspn(at, between)); at += strcspn(at, ",;+")) {
        word copies;
        word face = 0;
        status read = parse_cards(value, at, strcspn(at, ",;+"), &copies, &face);
        if (read != STATUS_DONE) {
            return read;
        }
        if (copies > MOST_CARDS - (word)cards.count) {
            problem_error(value->reader->found, (span){0}, "a pile can hold at most %d cards", MOST_CARDS);
            return STATUS_FAULT;
        }
        while (copies--) {
            if (!ARENA_PUSH(value->memory, &cards, face)) {
                return STATUS_NO_MEMORY;
            }
        }
    }
    *out = 0;
    return cards.count ? kept(value, roll_make(value->reader->values, cards.items, cards.count, out)) : STATUS_DONE;
}

status parse_unit(const typed_value *value, word *out) {
    const value_reader *reader = value->reader;
    *out = 0;
    if (!*value->text || same_name(value->text, "none")) {
        return STATUS_DONE;
    }
    if (!reader->find_unit) {
        problem_error(reader->found, (span){0}, "\"%s\" holds a unit, and only a game has units to name", value->name);
        problem_advice(reader->found, "ask this in a game, or write a scenario that makes both units.");
        return STATUS_FAULT;
    }
    *out = reader->find_unit(reader->user, value->text, value->type.kind, reader->found);
    return *out ? STATUS_DONE : STATUS_FAULT;
}

status parse_text(const typed_value *value, word *out) {
    size_t length = strlen(value->text);
    if (!unicode_valid(value->text, length)) {
        problem_error(value->reader->found, (span){0}, "the text given for \"%s\" is not UTF-8", value->name);
        return STATUS_FAULT;
    }
    return kept(value, length > MOST_TEXT_BYTES ? VALUE_TOO_LARGE
                                                : store_keep(value->reader->values, value->text, length, out));
}

status value_parse(const value_reader *reader, const char *name, model_type type, const char *typed, word *out) {
    arena memory = {0};
    typed_value value = {reader, name, type, typed, &memory};
    if (!typed) {
        *out = 1;
        if (type.tag == TYPE_FLAG) {
            return STATUS_DONE;
        }
        problem_error(reader->found, (span){0}, "\"%s\" needs a value", name);
        return advise_example(&value);
    }
    status result = parse_piece(&value, type, typed, strlen(typed), out);
    arena_free(&memory);
    return result == STATUS_DONE ? value_check_range(reader->values, name, type, *out, reader->found) : result;
}
