/* Settles what is rolled on a chart: what was asked for, or what its heading or title says, or what its keys imply. */
#include "interp/import/chart.h"

#include <inttypes.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool is_in_word(char character) {
    return ((character | ' ') >= 'a' && (character | ' ') <= 'z') || (character >= '0' && character <= '9');
}

/* `2d6`, `D20`, `d%`, `2d20kh1`, or `2W6` as German has it. 0 if it is none of them. */
static size_t die_length(const char *text) {
    size_t length = strspn(text, DIGITS);
    if (!text[length] || !strchr("dDwW", text[length])) {
        return 0;
    }
    size_t faces = text[length + 1] == '%' ? 1 : strspn(text + length + 1, DIGITS);
    length += 1 + faces;
    if (text[length] == 'k' && (text[length + 1] == 'h' || text[length + 1] == 'l')) {
        length += 2 + strspn(text + length + 2, DIGITS);
    }
    return faces && !is_in_word(text[length]) ? length : 0;
}

/* A sign with a die or a number after it. */
static size_t term_length(const char *text) {
    static const char *const signs[] = {"+", "-", "*", "×", "–", "−"};
    size_t length = strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!strncmp(text + length, signs[i], strlen(signs[i]))) {
            length += strlen(signs[i]);
            length += strspn(text + length, " ");
            size_t term = die_length(text + length) ? die_length(text + length) : strspn(text + length, DIGITS);
            return term && !is_in_word(text[length + term]) ? length + term : 0;
        }
    }
    return 0;
}

bool mentions_dice(const char *text, size_t *start, size_t *length) {
    for (*start = 0; text[*start]; ++*start) {
        *length = *start && is_in_word(text[*start - 1]) ? 0 : die_length(text + *start);
        if (*length) {
            while (term_length(text + *start + *length)) {
                *length += term_length(text + *start + *length);
            }
            return true;
        }
    }
    return false;
}

static bool take_mentioned(importer *im, import_chart *chart, const char *text, dice_values *out) {
    size_t start;
    size_t length;
    char *dice = text && mentions_dice(text, &start, &length) ? arena_text(&im->memory, text + start, length) : NULL;
    for (char *at = dice; at && (at = strpbrk(at, "wW"));) {
        *at = 'd';
    }
    return dice && formula_read(im, dice, length, &chart->dice, out);
}

/* Keys from 11 to 66 that leave out 17 to 20. */
static bool is_tens_and_units(const import_chart *chart, key_range keys) {
    bool fits = keys.low == 11 && keys.high == 66;
    for (size_t i = 0; fits && i < chart->rows.count; i++) {
        for (size_t part = 0; part < chart->rows.items[i].keys.count; part++) {
            key_range range = chart->rows.items[i].keys.items[part];
            fits &= range.low % 10 >= 1 && range.low % 10 <= 6 && range.high % 10 >= 1 && range.high % 10 <= 6;
        }
    }
    return fits;
}

/* NULL unless they are the totals of some dice that people own. Foundry's dice can have any number of faces. */
static const char *dice_for_keys(importer *im, const import_chart *chart, key_range keys) {
    static const int usual_faces[] = {2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000};
    enum { MOST_INFERRED_DICE = 5 };
    if (is_tens_and_units(chart, keys)) {
        return "d66";
    }
    if (keys.low < 1 || keys.low > MOST_INFERRED_DICE || keys.high == OPEN_END || keys.high % keys.low) {
        return NULL;
    }
    bool usual = keys.low == 1 && im->source == SOURCE_FOUNDRY;
    for (size_t i = 0; i < COUNT_OF(usual_faces); i++) {
        usual |= keys.high / keys.low == usual_faces[i];
    }
    return usual ? arena_format(&im->memory, "%" PRId64 "d(%" PRId64 ")", keys.low, keys.high / keys.low) : NULL;
}

static bool infer_dice(importer *im, import_chart *chart, dice_values *out) {
    key_range keys = key_extent(chart);
    span where = chart->rows.items[0].key.where;
    const char *dice = dice_for_keys(im, chart, keys);
    if (dice && formula_read(im, dice, strlen(dice), &chart->dice, out)) {
        problem_warning(im->found, where, "no dice are named, so %s is inferred from rolls of %" PRId64 " to %" PRId64,
                        chart->dice, keys.low, keys.high);
        problem_advice(im->found, "if that is wrong, name the dice with --dice.");
        return true;
    }
    problem_error(im->found, where, "no dice are named, and they cannot be inferred from the rolls");
    if (keys.low == -OPEN_END || keys.high == OPEN_END) {
        problem_detail(im->found, "A row with an open end, such as 9+, could belong to any dice.");
    } else {
        problem_detail(im->found, "The rows run from %" PRId64 " to %" PRId64 ", and no usual dice do.", keys.low,
                       keys.high);
    }
    problem_advice(im->found, "name them, as in --dice 2d6, or put them in the heading above the rolls.");
    return false;
}

static bool take_formula(importer *im, import_chart *chart, const char *text, const char *whose, dice_values *out) {
    if (formula_read(im, text, strlen(text), &chart->dice, out)) {
        return true;
    }
    problem_error(im->found, (span){0}, "%s \"%s\" is not made of dice and whole numbers alone", whose,
                  import_excerpt(im, text));
    problem_advice(im->found, "name the dice as in --dice 2d6, or --dice 'd6 * 10 + d6'.");
    return false;
}

bool settle_chart_dice(importer *im, import_chart *chart, const char *asked, dice_values *out) {
    const char *heading = chart->dice_heading.text;
    if (asked) {
        return take_formula(im, chart, asked, "--dice", out);
    }
    if (im->source == SOURCE_FOUNDRY) {
        return heading && *heading ? take_formula(im, chart, heading, "the formula", out) : infer_dice(im, chart, out);
    }
    return take_mentioned(im, chart, heading, out) || take_mentioned(im, chart, chart->title, out) ||
           infer_dice(im, chart, out);
}
