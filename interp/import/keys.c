#include "interp/import/keys.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_DATE_NUMBERS = 7 };

static bool make_short_plain(const char *text, size_t length, char out[MOST_KEY_BYTES + 1]) {
    make_plain(text, length <= MOST_KEY_BYTES ? length : 0, out);
    return length <= MOST_KEY_BYTES;
}

static bool take_bound_first(const char **at, key_range *out) {
    int64_t number;
    if (TAKE_ANY(at, "<=", "=<", "up to", "at most")) {
        return take_number(at, &out->high);
    }
    if (TAKE_ANY(at, ">=", "=>", "at least")) {
        return take_number(at, &out->low);
    }
    bool below = TAKE_ANY(at, "<", "under", "below", "less than");
    if ((!below && !TAKE_ANY(at, ">", "over", "above", "more than")) || !take_number(at, &number)) {
        return false;
    }
    *(below ? &out->high : &out->low) = below ? number - 1 : number + 1;
    return true;
}

static void take_rest_of_range(const char **at, key_range *out) {
    const char *start = *at;
    int digits = TAKE_ANY(at, "-", "to", "..", "~", "through", "thru", "bis", "à") ? take_number(at, &out->high) : 0;
    if (digits) {
        /* `96-00` and `9-0` end at the top face of the die. */
        if (out->high == 0 && out->low > 0 && digits <= 3) {
            out->high = digits == 1 ? 10 : digits == 2 ? 100 : 1000;
        }
        return;
    }
    *at = start;
    if (TAKE_ANY(at, "+", "or more", "or higher", "or above", "or over", "or greater", "and up", "and over",
                 "and above", "and higher", "and more")) {
        out->high = OPEN_END;
    } else if (TAKE_ANY(at, "-", "or less", "or lower", "or below", "or under", "or fewer", "and under", "and below",
                        "and lower", "and less")) {
        out->low = -OPEN_END;
    }
}

/* "3,500" is one number. "99,100" and "111,112" are lists. */
static void take_thousands(const char **at, int64_t *number) {
    const char *rest = *at + 1;
    int64_t units = 0;
    if (**at == ',' && strspn(rest, DIGITS) == 3 && take_number(&rest, &units) &&
        (units < 100 || (*number > 0 && *number < 100 && (units > 100 || *number < 50)))) {
        *number = *number * 1000 + units;
        *at = rest;
    }
}

static bool take_part(const char **at, row_key *key) {
    key_range range = {-OPEN_END, OPEN_END};
    int digits = take_number(at, &range.low);
    if (digits) {
        take_thousands(at, &range.low);
        range.high = range.low;
        if (**at == '.' && !(*at)[1 + strspn(*at + 1, "0")]) {
            *at += strlen(*at);
        }
        take_rest_of_range(at, &range);
        key->zeros = !key->count && !range.low && !range.high && !**at ? digits : 0;
    } else if (!take_bound_first(at, &range)) {
        return false;
    }
    key->parts[key->count++] = range;
    return true;
}

/* As spreadsheets write them in English, German, French, Spanish, Italian, Dutch, Portuguese, Chinese and Japanese. */
static bool is_month(const char *word, size_t length) {
    static const char months[] = " jan feb mar apr may jun jul aug sep sept oct nov dec january february march april"
                                 " june july august september october november december mär mrz mai okt dez janv févr"
                                 " mars avr juin juil août déc ene abr ago dic gen mag giu lug set ott mrt mei fev out"
                                 " 月 ";
    for (const char *month = months + 1; *month; month += strcspn(month, " ") + 1) {
        if (strcspn(month, " ") == length && !memcmp(word, month, length)) {
            return true;
        }
    }
    return false;
}

/* `06-May`, `May 6`, `5/6`, `5/6/2026`, `2026-05-06`, or a time such as `2:01:00`. */
static bool looks_like_date(const char *plain) {
    static const char between[] = "-/.:, ";
    size_t numbers = 0;
    size_t words = 0;
    bool has_month = false;
    for (const char *at = plain; *at; at += strspn(at, between)) {
        size_t length = strspn(at, DIGITS);
        numbers += length > 0;
        if (!length) {
            length = strcspn(at, "0123456789-/.:, ");
            has_month |= is_month(at, length);
            words += length > 0;
        }
        at += length;
    }
    if (numbers > MOST_DATE_NUMBERS) {
        return false;
    }
    if (has_month) {
        return numbers && words <= 2;
    }
    return words <= (numbers > 2) && (numbers > 2 || (numbers == 2 && (strchr(plain, '/') || strstr(plain, ":0"))));
}

bool is_surely_date(const char *text) {
    char plain[MOST_KEY_BYTES + 1] = "";
    size_t first = strspn(text, DIGITS);
    if (!first || !text[first] || !strchr("-/.", text[first]) || !make_short_plain(text, strlen(text), plain)) {
        return false;
    }
    const char *rest = plain + first + strspn(plain + first, "-/. ");
    if (is_month(rest, strlen(rest))) {
        return true;
    }
    const char *last = rest + strspn(rest, DIGITS);
    size_t last_digits = last > rest && *last == text[first] ? strspn(last + 1, DIGITS) : 0;
    return last_digits && !last[1 + last_digits] && (first == strlen("2026") || last_digits == strlen("2026"));
}

key_reading key_read(const char *text, size_t length, row_key *out) {
    char plain[MOST_KEY_BYTES + 1] = "";
    out->count = 0;
    out->zeros = 0;
    if (!make_short_plain(text, length, plain)) {
        return KEY_NONE;
    }
    const char *at = plain;
    bool good;
    do {
        good = out->count < MOST_KEY_PARTS && take_part(&at, out);
    } while (good && TAKE_ANY(&at, ", or", ",", ";", "or", "and", "&"));
    while (good && take_footnote_mark(&at)) {
    }
    if (!good || at[strspn(at, " ")]) {
        return looks_like_date(plain) ? KEY_DATE : KEY_NONE;
    }
    for (size_t i = 0; i < out->count; i++) {
        if (out->parts[i].low > out->parts[i].high) {
            return KEY_BACKWARDS;
        }
    }
    return KEY_GOOD;
}

bool keys_adjoin(key_range above, key_range below) {
    int64_t next = above.high + 1;
    for (int64_t place = 1; place <= 10 && next / place % 10 == 7 && below.low != next; place *= 10) {
        next += 4 * place;
    }
    return below.low == next || below.high == above.low - 1 || (!below.high && (above.high == 9 || above.high == 99));
}

void key_write(const key_range *parts, size_t count, buffer *out) {
    for (size_t i = 0; i < count; i++) {
        key_range part = parts[i];
        buffer_put(out, i ? ", " : "");
        if (part.low == -OPEN_END) {
            buffer_format(out, "%" PRId64 " or less", part.high);
        } else if (part.high == OPEN_END) {
            buffer_format(out, "%" PRId64 " or more", part.low);
        } else if (part.low == part.high) {
            buffer_format(out, "%" PRId64, part.low);
        } else {
            buffer_format(out, "%" PRId64 "%s%" PRId64, part.low, part.low < 0 ? " to " : "-", part.high);
        }
    }
}

/* In tenths, since some tables have a column for 1.5 to 1. */
static bool take_term(const char **at, int64_t *out) {
    *at += strspn(*at, " ");
    if (**at < '1' || **at > '9' || take_number(at, out) > 3) {
        return false;
    }
    *out *= 10;
    if (**at == '.' && strspn(*at + 1, DIGITS) == 1) {
        *out += (*at)[1] - '0';
        *at += 2;
    }
    return *out > 0;
}

bool ratio_read(const char *text, column_ratio *out) {
    char plain[MOST_KEY_BYTES + 1] = "";
    const char *at = plain;
    *out = (column_ratio){0};
    if (!make_short_plain(text, strlen(text), plain)) {
        return false;
    }
    TAKE_ANY(&at, "<=", ">=");
    if (!take_term(&at, &out->attack)) {
        return false;
    }
    out->has_colon = take(&at, ":");
    if ((!out->has_colon && !TAKE_ANY(&at, "-", "to")) || !take_term(&at, &out->defence)) {
        return false;
    }
    TAKE_ANY(&at, "+", "or more", "or less", "or better", "or worse");
    int64_t common = out->attack % 10 || out->defence % 10 ? (out->attack % 5 || out->defence % 5 ? 1 : 5) : 10;
    out->attack /= common;
    out->defence /= common;
    return !*at;
}
