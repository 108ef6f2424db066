/* The table of types: how a value of each is named, compared, written, typed in, saved and loaded. */
#include "lang/model/parse_value.h"

#include "lang/base/parts.h"
#include "lang/base/roll.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_PERCENT_PLACES = 4, DECIMAL = 10 };

/* False, having written nothing, if a few decimal places cannot say it exactly. */
static bool percent_write(const value_store *store, word fraction, buffer *out) {
    mpq_t exact;
    mpz_t scaled;
    mpq_init(exact);
    mpz_init(scaled);
    fraction_to_big(store, fraction, exact);
    bool written = false;
    word unit = 1;
    for (int places = 0; places <= MOST_PERCENT_PLACES && !written; places++, unit *= 10) {
        word digits;
        mpz_mul_ui(scaled, mpq_numref(exact), (unsigned long)(100 * unit));
        if (!mpz_divisible_p(scaled, mpq_denref(exact))) {
            continue;
        }
        mpz_divexact(scaled, scaled, mpq_denref(exact));
        written = big_to_word(scaled, &digits);
        if (written) {
            word size = digits < 0 ? -digits : digits;
            buffer_format(out, "%s%" PRId64, digits < 0 ? "-" : "", size / unit);
            if (places) {
                buffer_format(out, ".%0*" PRId64, places, size % unit);
            }
            buffer_put(out, "%");
        }
    }
    mpz_clear(scaled);
    mpq_clear(exact);
    return written;
}

/* ---- Writing ---- */

typedef struct {
    const value_store *store;
    model_type type;
    value_style style;
    buffer *out;
} writing;

static const char unit_prefix[] = "unit ";

static void write_number(const writing *w, word value) {
    buffer_format(w->out, "%" PRId64, value);
}

static void write_fraction(const writing *w, word value) {
    bool for_people = w->style == AS_TYPED || w->style == AS_LABEL;
    if (!w->type.percent || !for_people || !percent_write(w->store, value, w->out)) {
        fraction_write(w->store, value, w->out);
    }
}

static void write_flag(const writing *w, word value) {
    buffer_put(w->out, w->style == AS_LABEL ? value ? "Yes" : "No" : value ? "yes" : "no");
}

static void write_scale_value(const writing *w, word value) {
    const model_scale_value *named = &w->type.scale->values.items[value];
    buffer_put(w->out, w->style == AS_LABEL ? named->label : named->name);
}

static void write_text(const writing *w, word value) {
    size_t length;
    const char *text = store_bytes(w->store, value, &length);
    for (size_t plain; w->style == AS_SAVED && (plain = strcspn(text, "\t\n\\")) < length; text += plain + 1) {
        buffer_add(w->out, text, plain);
        buffer_put(w->out, text[plain] == '\t' ? "\\t" : text[plain] == '\n' ? "\\n" : "\\\\");
        length -= plain + 1;
    }
    buffer_add(w->out, text, length);
}

static void write_unit(const writing *w, word value) {
    buffer_put(w->out, w->style == AS_SAVED ? unit_prefix : "");
    write_number(w, value);
}

static void write_roll(const writing *w, word value) {
    for (size_t i = 0; i < roll_size(w->store, value); i++) {
        buffer_put(w->out, i ? "+" : "");
        face_write(w->store, type_as_outcome(w->type), roll_fallen(w->store, value, i), w->out);
    }
}

static void write_parts(const writing *w, word value) {
    for (size_t i = 0; i < w->type.shape->parts.count; i++) {
        const model_part *part = &w->type.shape->parts.items[i];
        if (w->style == AS_SAVED) {
            buffer_put(w->out, i ? "/" : "");
        } else if (w->style == AS_LABEL) {
            buffer_format(w->out, "%s%s: ", i ? ", " : "", part->label);
        } else {
            buffer_format(w->out, "%s%s=", i ? " " : "", part->name);
        }
        value_write_as(w->store, part->type, parts_get(w->store, value, i), w->style, w->out);
    }
}

/* "none" alone is the empty pile, so a card of that name is always counted. */
static void write_pile(const writing *w, word value) {
    const model_die *die = w->type.die;
    const char *comma = "";
    for (size_t i = 0; i < die->declared.count; i++) {
        word face = die->faces.items[die->declared.items[i]].value;
        word copies = (word)roll_copies(w->store, value, face);
        if (copies) {
            buffer_put(w->out, comma);
            if (copies > 1 || (die->scale && !strcmp(die->scale->values.items[face].name, "none"))) {
                buffer_format(w->out, "%" PRId64 " of ", copies);
            }
            value_write_as(w->store, type_of_face(die), face, die->shape ? AS_SAVED : w->style, w->out);
            comma = ", ";
        }
    }
    buffer_put(w->out, value ? "" : "none");
}

/* ---- Loading ---- */

typedef struct {
    value_store *store;
    model_type type;
    const char *text;
    size_t length;
} saved_value;

static status loaded(value_status result) {
    return result == VALUE_OK ? STATUS_DONE : result == VALUE_NO_MEMORY ? STATUS_NO_MEMORY : STATUS_FAULT;
}

static bool says(const saved_value *saved, const char *text) {
    return strlen(text) == saved->length && !memcmp(saved->text, text, saved->length);
}

static status load_number(const saved_value *saved, word *out) {
    size_t first = saved->length && *saved->text == '-';
    *out = 0;
    for (size_t i = first; i < saved->length; i++) {
        int digit = saved->text[i] - '0';
        if (digit < 0 || digit >= DECIMAL || !number_multiply(*out, DECIMAL, out) ||
            !number_add(*out, first ? -digit : digit, out)) {
            return STATUS_FAULT;
        }
    }
    return saved->length > first ? STATUS_DONE : STATUS_FAULT;
}

static status load_fraction(const saved_value *saved, word *out) {
    buffer text = SHORT_BUFFER;
    buffer_add(&text, saved->text, saved->length);
    mpq_t exact;
    mpq_init(exact);
    status result = text.failed ? STATUS_NO_MEMORY : STATUS_FAULT;
    if (!text.failed && saved->length <= MOST_FRACTION_BITS &&
        strspn(buffer_text(&text), "-/0123456789") == saved->length &&
        mpq_set_str(exact, buffer_text(&text), DECIMAL) == 0 && mpz_sgn(mpq_denref(exact)) > 0) {
        mpq_canonicalize(exact);
        result = loaded(fraction_from_big(saved->store, exact, out));
    }
    mpq_clear(exact);
    buffer_free(&text);
    return result;
}

static status load_flag(const saved_value *saved, word *out) {
    *out = says(saved, "yes");
    return *out || says(saved, "no") ? STATUS_DONE : STATUS_FAULT;
}

static status load_scale_value(const saved_value *saved, word *out) {
    for (*out = 0; *out < (word)saved->type.scale->values.count; ++*out) {
        if (says(saved, saved->type.scale->values.items[*out].name)) {
            return STATUS_DONE;
        }
    }
    return STATUS_FAULT;
}

static status load_text(const saved_value *saved, word *out) {
    buffer text = SHORT_BUFFER;
    const char *at = saved->text;
    const char *end = at + saved->length;
    bool sound = true;
    for (const char *escape; sound && (escape = memchr(at, '\\', (size_t)(end - at)));) {
        sound = escape + 1 < end && (escape[1] == 't' || escape[1] == 'n' || escape[1] == '\\');
        if (sound) {
            buffer_add(&text, at, (size_t)(escape - at));
            buffer_put(&text, escape[1] == 't' ? "\t" : escape[1] == 'n' ? "\n" : "\\");
            at = escape + 2;
        }
    }
    buffer_add(&text, at, (size_t)(end - at));
    status result = text.failed ? STATUS_NO_MEMORY
                    : sound     ? loaded(store_keep(saved->store, buffer_text(&text), text.length, out))
                                : STATUS_FAULT;
    buffer_free(&text);
    return result;
}

static status load_unit(const saved_value *saved, word *out) {
    size_t skipped = strlen(unit_prefix);
    if (saved->length <= skipped || memcmp(saved->text, unit_prefix, skipped) != 0) {
        return STATUS_FAULT;
    }
    status result = load_number(&(saved_value){.text = saved->text + skipped, saved->length - skipped}, out);
    return *out > 0 ? result : STATUS_FAULT;
}

/* The length of the face that `rest` begins with, or 0. A text part may hold commas and strokes, so faces are matched
 * as they would be written. The search goes on from *next, which finds them at once in the order that they were saved.
 */
static size_t match_face(const saved_value *rest, size_t *next, word *face, buffer *scratch) {
    const model_die *die = rest->type.die;
    for (size_t tried = 0; tried < die->declared.count; tried++) {
        *face = die->faces.items[die->declared.items[(*next)++ % die->declared.count]].value;
        scratch->length = 0;
        value_write_as(rest->store, type_of_face(die), *face, AS_SAVED, scratch);
        size_t length = scratch->length;
        if (length <= rest->length && !memcmp(rest->text, buffer_text(scratch), length) &&
            (length == rest->length || rest->text[length] == ',')) {
            return length;
        }
    }
    return 0;
}

static void skip(saved_value *rest, size_t length) {
    length = length < rest->length ? length : rest->length;
    rest->text += length;
    rest->length -= length;
}

static word load_copies(saved_value *rest) {
    static const char of[] = " of ";
    const char *space = memchr(rest->text, ' ', rest->length);
    size_t digits = space ? (size_t)(space - rest->text) : 0;
    word copies;
    if (!space || rest->length - digits < strlen(of) || memcmp(space, of, strlen(of)) != 0 ||
        load_number(&(saved_value){.text = rest->text, digits}, &copies) != STATUS_DONE) {
        return 1;
    }
    skip(rest, digits + strlen(of));
    return copies;
}

static status load_pile(const saved_value *saved, word *out) {
    LIST(word) cards = {0};
    buffer scratch = SHORT_BUFFER;
    status result = STATUS_DONE;
    saved_value rest = *saved;
    word face = 0;
    size_t next = 0;
    rest.length = says(saved, "none") ? 0 : rest.length;
    while (rest.length && result == STATUS_DONE) {
        word copies = load_copies(&rest);
        size_t length = match_face(&rest, &next, &face, &scratch);
        result = length && copies > 0 && copies <= MOST_CARDS - (word)cards.count ? STATUS_DONE : STATUS_FAULT;
        while (result == STATUS_DONE && copies--) {
            result = LIST_PUSH(&cards, face) ? STATUS_DONE : STATUS_NO_MEMORY;
        }
        skip(&rest, length + strlen(", "));
    }
    *out = 0;
    result = scratch.failed ? STATUS_NO_MEMORY : result;
    if (result == STATUS_DONE && cards.count) {
        result = loaded(roll_make(saved->store, cards.items, cards.count, out));
    }
    buffer_free(&scratch);
    LIST_FREE(&cards);
    return result;
}

/* ---- Comparing ---- */

static int compare_parts(const value_store *store, const model_type *type, word a, word b) {
    int order = 0;
    for (size_t i = 0; a != b && !order && i < type->shape->parts.count; i++) {
        order = type_compare(store, &type->shape->parts.items[i].type, parts_get(store, a, i), parts_get(store, b, i));
    }
    return order;
}

static int compare_fractions(const value_store *store, const model_type *type, word a, word b) {
    (void)type;
    return fraction_compare(store, a, b);
}

/* ---- The table ---- */

enum { SIMPLE = 1, ORDERED = 2 };

static const struct {
    const char *name;
    const char *described; /* It is followed by the name of the type's scale, kind or die. */
    const char *example;
    unsigned traits;
    void (*write)(const writing *w, word value);
    value_parser *parse;
    status (*load)(const saved_value *saved, word *out);                              /* NULL if no field holds one. */
    int (*compare)(const value_store *store, const model_type *type, word a, word b); /* NULL: as their words do. */
} types[] = {
    [TYPE_UNKNOWN] = {"nothing", "nothing", .example = "", .write = write_number},
    [TYPE_NOTHING] = {"nothing", "nothing", .example = "", .write = write_number},
    [TYPE_NUMBER] = {"number", "a whole number", "3", SIMPLE | ORDERED, write_number, parse_number,
                     .load = load_number},
    [TYPE_FRACTION] = {"fraction", "a fraction", "25%", SIMPLE | ORDERED, write_fraction, parse_fraction, load_fraction,
                       compare_fractions},
    [TYPE_FLAG] = {"flag", "yes or no", "yes", SIMPLE, write_flag, parse_flag, .load = load_flag},
    [TYPE_SCALE] = {"scale", "a value of ", NULL, SIMPLE | ORDERED, write_scale_value, parse_scale_value,
                    .load = load_scale_value},
    [TYPE_ROLL] = {"roll", "a roll of dice", "3+5", 0, write_roll, .parse = parse_roll},
    [TYPE_UNIT] = {"unit", "a unit of kind ", "Alpha", 0, write_unit, parse_unit, .load = load_unit},
    [TYPE_TEXT] = {"text", "text", "Alpha", SIMPLE, write_text, parse_text, .load = load_text},
    [TYPE_PARTS] = {"parts", "a value", NULL, 0, write_parts, parse_parts, .compare = compare_parts},
    [TYPE_PILE] = {"pile", "a pile of ", "none", 0, write_pile, parse_pile, .load = load_pile},
};

const char *type_name(type_tag tag) {
    return types[tag].name;
}

bool type_is_simple(model_type type) {
    return (types[type.tag].traits & SIMPLE) != 0;
}

bool type_is_ordered(model_type type) {
    return (types[type.tag].traits & ORDERED) != 0;
}

value_parser *parser_of(type_tag tag) {
    return types[tag].parse;
}

void type_describe(model_type type, buffer *out) {
    const char *declared = type_declared_name(type);
    if (type.tag == TYPE_ROLL && declared) {
        buffer_format(out, "a roll of %s dice", declared);
        return;
    }
    buffer_format(out, "%s%s", types[type.tag].described, declared ? declared : "");
    buffer_put(out, !type.shape ? "" : type.shape->parts.count > 1 ? " with the parts " : " with the part ");
    for (size_t i = 0; type.shape && i < type.shape->parts.count; i++) {
        buffer_put(out, list_separator(i, type.shape->parts.count, " and "));
        buffer_put(out, type.shape->parts.items[i].name);
    }
}

int value_compare(const value_store *store, const model_type *type, word a, word b) {
    return types[type->tag].compare ? types[type->tag].compare(store, type, a, b) : ORDER_OF(a, b);
}

void value_write_as(const value_store *store, model_type type, word value, value_style style, buffer *out) {
    types[type.tag].write(&(writing){store, type, style, out}, value);
}

void value_write(const value_store *store, model_type type, word value, buffer *out) {
    value_write_as(store, type, value, AS_TYPED, out);
}

void face_write(const value_store *store, model_type type, word face, buffer *out) {
    value_write_as(store, type, face, type.shape ? AS_SAVED : AS_TYPED, out);
}

void value_example(const value_store *store, model_type type, buffer *out) {
    enum { USUAL_EXAMPLE = 3 };
    if (type.ranged && (type.tag != TYPE_NUMBER || !type_admits(store, &type, USUAL_EXAMPLE))) {
        value_write(store, type, type.low > USUAL_EXAMPLE && type.tag == TYPE_NUMBER ? type.low : type.high, out);
    } else if (type.die && type.die->faces.count) {
        face_write(store, type_of_face(type.die), type.die->faces.items[type.die->declared.items[0]].value, out);
    } else if (type.scale || type.shape) {
        face_write(store, type_as_outcome(type), 0, out);
    } else {
        buffer_put(out, types[type.tag].example);
    }
}

status value_load(value_store *store, model_type type, const char *text, size_t length, word *out) {
    return types[type.tag].load ? types[type.tag].load(&(saved_value){store, type, text, length}, out) : STATUS_FAULT;
}
