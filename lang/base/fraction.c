#include "lang/base/fraction.h"

#include <inttypes.h>
#include <string.h>

/* A small fraction has its numerator in bits 31 to 62, as a signed number, and its denominator less one in bits 1 to
 * 30. Bit 0 marks a large one, kept in the store as hexadecimal text. No fraction goes beyond LARGEST_NUMBER as a word.
 */
enum { NUMERATOR_AT = 31, SMALL = 1 << 30, KEPT_BASE = 16 };

typedef struct {
    word numerator, denominator;
} small_fraction;

static bool is_large(word fraction) {
    return fraction & 1;
}

static small_fraction unpack(word fraction) {
    return (small_fraction){fraction >> NUMERATOR_AT, ((fraction >> 1) & (SMALL - 1)) + 1};
}

static bool pack(word numerator, word denominator, word *out) {
    if (numerator <= -SMALL || numerator >= SMALL || denominator > SMALL) {
        return false;
    }
    *out = numerator * ((word)1 << NUMERATOR_AT) + (denominator - 1) * 2;
    return true;
}

/* A long may be narrower than a word, but where it is enough it is many times quicker. */
void big_set_word(mpz_t big, word number) {
    if ((long)number == number) {
        mpz_set_si(big, (long)number);
        return;
    }
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    mpz_import(big, 1, 1, sizeof size, 0, 0, &size);
    if (number < 0) {
        mpz_neg(big, big);
    }
}

bool big_to_word(const mpz_t big, word *out) {
    if (mpz_fits_slong_p(big)) {
        *out = mpz_get_si(big);
        return number_fits(*out);
    }
    uint64_t size = 0;
    if (mpz_sizeinbase(big, 2) > 63) {
        return false;
    }
    mpz_export(&size, NULL, 1, sizeof size, 0, 0, big);
    *out = mpz_sgn(big) < 0 ? -(word)size : (word)size;
    return number_fits(*out);
}

/* The room is judged from the bits, because mini-gmp counts decimal digits by dividing once for each. */
void big_write(const mpz_t big, int base, buffer *out) {
    char *room = buffer_room(out, mpz_sizeinbase(big, 2) / 3 + sizeof "-00");
    if (room) {
        out->length += strlen(mpz_get_str(room, base, big));
    }
}

static void write_big(const mpq_t exact, int base, buffer *out) {
    big_write(mpq_numref(exact), base, out);
    if (mpz_cmp_ui(mpq_denref(exact), 1) != 0) {
        buffer_put(out, "/");
        big_write(mpq_denref(exact), base, out);
    }
}

value_status fraction_from_big(value_store *store, const mpq_t exact, word *out) {
    word numerator;
    word denominator;
    if (big_to_word(mpq_numref(exact), &numerator) && big_to_word(mpq_denref(exact), &denominator) &&
        pack(numerator, denominator, out)) {
        return VALUE_OK;
    }
    if (mpz_sizeinbase(mpq_numref(exact), 2) + mpz_sizeinbase(mpq_denref(exact), 2) > MOST_FRACTION_BITS) {
        return VALUE_TOO_LARGE;
    }
    buffer text = {0};
    write_big(exact, KEPT_BASE, &text);
    value_status result = text.failed ? VALUE_NO_MEMORY : store_keep(store, text.bytes, text.length, out);
    buffer_free(&text);
    if (result == VALUE_OK) {
        *out = *out * 2 + 1;
    }
    return result;
}

void fraction_to_big(const value_store *store, word fraction, mpq_t out) {
    if (is_large(fraction)) {
        mpq_set_str(out, store_bytes(store, fraction >> 1, NULL), KEPT_BASE);
    } else {
        small_fraction small = unpack(fraction);
        mpq_set_si(out, (long)small.numerator, (unsigned long)small.denominator);
    }
}

value_status fraction_make(value_store *store, word numerator, word denominator, word *out) {
    if (!denominator) {
        return VALUE_DIVIDED_BY_ZERO;
    }
    if (denominator != 1) {
        word divisor = common_divisor(numerator, denominator) * (denominator < 0 ? -1 : 1);
        numerator /= divisor;
        denominator /= divisor;
    }
    if (pack(numerator, denominator, out)) {
        return VALUE_OK;
    }
    mpq_t exact;
    mpq_init(exact);
    big_set_word(mpq_numref(exact), numerator);
    big_set_word(mpq_denref(exact), denominator);
    value_status result = fraction_from_big(store, exact, out);
    mpq_clear(exact);
    return result;
}

typedef void big_operation(mpq_t out, const mpq_t a, const mpq_t b);

static value_status operate_on_large(value_store *store, big_operation *operation, word a, word b, word *out) {
    mpq_t left;
    mpq_t right;
    mpq_init(left);
    mpq_init(right);
    fraction_to_big(store, a, left);
    fraction_to_big(store, b, right);
    operation(left, left, right);
    value_status result = fraction_from_big(store, left, out);
    mpq_clear(left);
    mpq_clear(right);
    return result;
}

static value_status add_small(value_store *store, small_fraction a, small_fraction b, word sign, word *out) {
    return fraction_make(store, a.numerator * b.denominator + sign * b.numerator * a.denominator,
                         a.denominator * b.denominator, out);
}

value_status fraction_add(value_store *store, word a, word b, word *out) {
    return is_large(a | b) ? operate_on_large(store, mpq_add, a, b, out)
                           : add_small(store, unpack(a), unpack(b), 1, out);
}

value_status fraction_subtract(value_store *store, word a, word b, word *out) {
    return is_large(a | b) ? operate_on_large(store, mpq_sub, a, b, out)
                           : add_small(store, unpack(a), unpack(b), -1, out);
}

value_status fraction_multiply(value_store *store, word a, word b, word *out) {
    if (is_large(a | b)) {
        return operate_on_large(store, mpq_mul, a, b, out);
    }
    return fraction_make(store, unpack(a).numerator * unpack(b).numerator,
                         unpack(a).denominator * unpack(b).denominator, out);
}

value_status fraction_divide(value_store *store, word a, word b, word *out) {
    if (!b) {
        return VALUE_DIVIDED_BY_ZERO;
    }
    if (is_large(a | b)) {
        return operate_on_large(store, mpq_div, a, b, out);
    }
    return fraction_make(store, unpack(a).numerator * unpack(b).denominator,
                         unpack(a).denominator * unpack(b).numerator, out);
}

int fraction_compare(const value_store *store, word a, word b) {
    if (!is_large(a | b)) {
        word left = unpack(a).numerator * unpack(b).denominator;
        word right = unpack(b).numerator * unpack(a).denominator;
        return ORDER_OF(left, right);
    }
    mpq_t left;
    mpq_t right;
    mpq_init(left);
    mpq_init(right);
    fraction_to_big(store, a, left);
    fraction_to_big(store, b, right);
    int order = mpq_cmp(left, right);
    mpq_clear(left);
    mpq_clear(right);
    return ORDER_OF(order, 0);
}

/* Whether a quotient that was cut towards zero moves one away from it. */
static bool rounds_away(rounding way, int sign, bool half_or_more) {
    return way == ROUND_NEAREST ? half_or_more : (way == ROUND_UP) == (sign > 0);
}

static value_status round_large(const value_store *store, word fraction, rounding way, word *out) {
    mpq_t exact;
    mpz_t rest;
    mpq_init(exact);
    mpz_init(rest);
    fraction_to_big(store, fraction, exact);
    mpz_tdiv_qr(mpq_numref(exact), rest, mpq_numref(exact), mpq_denref(exact));
    mpz_mul_2exp(rest, rest, 1);
    int sign = mpz_sgn(rest);
    bool away = rounds_away(way, sign, mpz_cmpabs(rest, mpq_denref(exact)) >= 0);
    bool fits = big_to_word(mpq_numref(exact), out) && number_add(*out, away ? sign : 0, out);
    mpq_clear(exact);
    mpz_clear(rest);
    return fits ? VALUE_OK : VALUE_TOO_LARGE;
}

value_status fraction_round(const value_store *store, word fraction, rounding way, word *out) {
    if (is_large(fraction)) {
        return round_large(store, fraction, way, out);
    }
    small_fraction small = unpack(fraction);
    word rest = small.numerator % small.denominator;
    int sign = ORDER_OF(rest, 0);
    *out =
        small.numerator / small.denominator + (rounds_away(way, sign, 2 * rest * sign >= small.denominator) ? sign : 0);
    return VALUE_OK;
}

void fraction_write(const value_store *store, word fraction, buffer *out) {
    if (is_large(fraction)) {
        mpq_t exact;
        mpq_init(exact);
        fraction_to_big(store, fraction, exact);
        write_big(exact, 10, out);
        mpq_clear(exact);
        return;
    }
    small_fraction small = unpack(fraction);
    buffer_format(out, "%" PRId64, small.numerator);
    if (small.denominator != 1) {
        buffer_format(out, "/%" PRId64, small.denominator);
    }
}
