/* Numbers as text. printf is too slow for a large sweep, and an embedding program's locale may give it commas. */
#include "interp/report/report.h"

#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 24, SMALLEST_PLAIN_EXPONENT = -5, LARGEST_PLAIN_EXPONENT = 15 };

static const double powers[] = {1,    1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

/* Writes backwards from `end`, with a point before the last `places` digits, and gives the start. */
static char *digits_before(char *end, unsigned long long number, int places) {
    for (int written = 0; number || written <= places; written++) {
        if (places && written == places) {
            *--end = '.';
        }
        *--end = (char)('0' + number % 10);
        number /= 10;
    }
    return end;
}

static void put_scaled(buffer *out, bool negative, unsigned long long number, int places) {
    char text[MOST_DIGITS];
    for (; places && number % 10 == 0; places--) {
        number /= 10;
    }
    char *start = digits_before(text + sizeof text, number, places);
    if (negative && number) {
        *--start = '-';
    }
    buffer_add(out, start, (size_t)(text + sizeof text - start));
}

void put_whole(buffer *out, long long number) {
    put_scaled(out, number < 0, number < 0 ? 0 - (unsigned long long)number : (unsigned long long)number, 0);
}

void put_grouped(buffer *out, unsigned long long number) {
    char text[MOST_DIGITS];
    char *end = text + sizeof text;
    for (char *at = digits_before(end, number, 0); at < end; at++) {
        buffer_add(out, at, 1);
        if (end - at > 1 && (end - at) % 3 == 1) {
            buffer_add(out, ",", 1);
        }
    }
}

/* `nudge` is added to the last figure before what follows it is dropped. */
static void put_significant(buffer *out, double number, int figures, double nudge) {
    if (number == 0 || !isfinite(number)) {
        buffer_put(out, number == 0 ? "0" : "null");
        return;
    }
    int exponent = (int)floor(log10(fabs(number)));
    bool plain = exponent >= SMALLEST_PLAIN_EXPONENT && exponent <= LARGEST_PLAIN_EXPONENT;
    int places = !plain ? figures - 1 : exponent < figures ? figures - 1 - exponent : 0;
    /* In two steps, because ten to the whole power may be beyond a double. */
    int half = exponent / 2;
    double size = plain ? fabs(number) : fabs(number) / pow(10, half) / pow(10, exponent - half);
    unsigned long long scaled = (unsigned long long)(size * powers[places] + nudge);
    bool carries = !plain && scaled >= 10 * (unsigned long long)powers[places];
    put_scaled(out, number < 0, scaled, places + carries);
    if (!plain) {
        buffer_add(out, "e", 1);
        put_whole(out, exponent + carries);
    }
}

void put_fixed(buffer *out, double number, int places) {
    double scaled = fabs(number) * powers[places];
    if (scaled < 1e18) {
        put_scaled(out, number < 0, (unsigned long long)(scaled + 0.5), places);
    } else if (isinf(number)) {
        buffer_put(out, number < 0 ? "-1e308 or less" : "1e308 or more");
    } else {
        put_decimal(out, number);
    }
}

void put_to_figures(buffer *out, double number, int figures) {
    put_significant(out, number, figures, 0.5);
}

void put_decimal(buffer *out, double number) {
    put_to_figures(out, number, FIGURES);
}

/* At the most figures, a double's own rounding can reach the last of them, so that moves by a little more. */
void put_bound(buffer *out, double number, int figures, bool upper) {
    double slack = figures == MOST_FIGURES ? 1 : 0;
    put_significant(out, number, figures, number == 1 && upper ? 0 : upper == (number > 0) ? 1 + slack : -slack);
}

const char *percent_text(char text[PERCENT_BYTES], double chance, int places) {
    unsigned long long whole = (unsigned long long)(100 * powers[places]);
    unsigned long long scaled = (unsigned long long)(fmin(fmax(chance, 0), 1) * (double)whole + 0.5);
    bool tiny = scaled == 0 && chance > 0;
    bool nearly_all = scaled == whole && chance < 1;
    char *end = text + PERCENT_BYTES - 2;
    memcpy(end, "%", 2);
    char *start = digits_before(end, scaled + tiny - nearly_all, places);
    if (tiny || nearly_all) {
        *--start = tiny ? '<' : '>';
    }
    return start;
}
