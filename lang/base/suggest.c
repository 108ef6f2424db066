#include "lang/base/suggest.h"

#include "lang/base/unicode.h"

#include <string.h>

enum { LONGEST_COMPARED = 63, SHORTEST_PART = 3 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The Damerau-Levenshtein distance: the fewest letters that must be added, dropped, changed or swapped with their
 * neighbour. "mroal" is 2 from "morale". Each cell of the table holds the distance between two prefixes. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char table[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j) {
                best = least(table[i - 1][j], table[i][j - 1]) + 1;
                best = least(best, (size_t)table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = least(best, (size_t)table[i - 2][j - 2] + 1);
            }
            table[i][j] = (unsigned char)best;
        }
    }
    return table[a_length][b_length];
}

void suggest_offer(suggestion *guess, const char *candidate) {
    buffer typed = SHORT_BUFFER;
    buffer offered = SHORT_BUFFER;
    unicode_fold_typed(&typed, guess->typed, strlen(guess->typed));
    unicode_fold_typed(&offered, candidate, strlen(candidate));
    size_t distance = edit_distance(buffer_text(&typed), least(typed.length, LONGEST_COMPARED), buffer_text(&offered),
                                    least(offered.length, LONGEST_COMPARED));
    bool is_near = distance <= (typed.length + 1) / 3;
    bool part = typed.length >= SHORTEST_PART && strstr(buffer_text(&offered), buffer_text(&typed));
    bool plausible = is_near || part;
    if (!guess->nearest || (plausible && !guess->best) ||
        (distance < guess->distance && plausible == (guess->best != NULL))) {
        guess->nearest = candidate;
        guess->best = plausible ? candidate : NULL;
        guess->distance = distance;
    }
    buffer_free(&typed);
    buffer_free(&offered);
}
