/* Types, values and keys, as a rules file would have them. */
#include "lang/base/fraction.h"
#include "lang/model/model.h"

#include <inttypes.h>

enum { MOST_PERCENT_PLACES = 4 };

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

void value_write(const value_store *store, model_type type, word value, buffer *out) {
    if (type.tag == TYPE_FRACTION) {
        if (!type.percent || !percent_write(store, value, out)) {
            fraction_write(store, value, out);
        }
    } else if (type.tag == TYPE_FLAG) {
        buffer_put(out, value ? "yes" : "no");
    } else if (type.tag == TYPE_SCALE) {
        buffer_put(out, type.scale->values.items[value].name);
    } else if (type.tag == TYPE_TEXT) {
        size_t length;
        const char *text = store_bytes(store, value, &length);
        buffer_add(out, text, length);
    } else {
        buffer_format(out, "%" PRId64, value);
    }
}

void type_write(const model *rules, model_type type, buffer *out) {
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "nothing", [TYPE_NOTHING] = "nothing", [TYPE_NUMBER] = "number", [TYPE_FRACTION] = "fraction",
        [TYPE_FLAG] = "flag",       [TYPE_ROLL] = "roll",       [TYPE_TEXT] = "text",
    };
    if (type.ranged) {
        value_write(&rules->values, type, type.low, out);
        buffer_put(out, "..");
        value_write(&rules->values, type, type.high, out);
    } else {
        buffer_put(out, type.tag == TYPE_SCALE  ? type.scale->name
                        : type.tag == TYPE_UNIT ? type.kind->name
                                                : names[type.tag]);
    }
}

static void key_write(const value_store *store, model_type type, const char *before, word value, const char *after,
                      buffer *out) {
    const char *quote = type.tag == TYPE_TEXT ? "\"" : "";
    buffer_format(out, "%s%s", before, quote);
    value_write(store, type, value, out);
    buffer_format(out, "%s%s", quote, after);
}

static void named_range_write(const value_store *store, model_type type, key_range range, buffer *out) {
    word low = range.no_low ? 0 : range.low;
    word high = !range.no_high ? range.high : type.tag == TYPE_FLAG ? 1 : (word)type.scale->values.count - 1;
    for (word value = low; value <= high; value++) {
        key_write(store, type, value > low ? ", " : "", value, "", out);
    }
}

static void range_write(const value_store *store, model_type type, key_range range, buffer *out) {
    if (range.no_low && range.no_high) {
        buffer_put(out, "any");
    } else if (type.tag == TYPE_SCALE || type.tag == TYPE_FLAG) {
        named_range_write(store, type, range, out);
    } else if (range.no_low) {
        key_write(store, type, range.high_open ? "under " : "", range.high, range.high_open ? "" : " or less", out);
    } else if (range.no_high) {
        key_write(store, type, range.low_open ? "over " : "", range.low, range.low_open ? "" : "+", out);
    } else {
        key_write(store, type, range.low_open ? "over " : "", range.low, "", out);
        if (range.high != range.low) {
            bool dashed = type.tag == TYPE_NUMBER && range.low >= 0;
            key_write(store, type, dashed ? "-" : range.high_open ? " to under " : " to ", range.high, "", out);
        }
    }
}

void key_ranges_write(const value_store *store, model_type type, const key_range *ranges, size_t count, buffer *out) {
    for (size_t i = 0; i < count; i++) {
        buffer_put(out, i ? ", " : "");
        range_write(store, type, ranges[i], out);
    }
}
