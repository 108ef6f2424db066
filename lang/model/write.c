/* Types and keys, as a rules file would have them. */
#include "lang/model/model.h"

void type_write(const model *rules, model_type type, buffer *out) {
    if (type.ranged) {
        value_write(&rules->values, type, type.low, out);
        buffer_put(out, "..");
        value_write(&rules->values, type, type.high, out);
    } else {
        const char *declared = type_declared_name(type);
        buffer_put(out, type.die ? "pile of " : "");
        buffer_put(out, declared && type.tag != TYPE_ROLL ? declared : type_name(type.tag));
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
