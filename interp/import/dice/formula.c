/* Reads dice as rulebooks and Foundry write them, by recursive descent, and works out what they can roll. An operator
 * that leads to nothing is left unread, so "2d6 + morale" gives 2d6 and stops at the plus. */
#include "interp/import/importer.h"
#include "lang/base/limits.h"

#include <inttypes.h>
#include <string.h>

enum { WIDEST_LISTED = 20000, MOST_PAIRS = 1000000, MOST_FORMULA_BYTES = 200, MOST_BRACKETS = 6, EXPLOSIONS = 20 };
#define LARGEST_ROLL INT64_C(2000000000)

typedef struct {
    importer *im;
    import_chart *chart;
    const char *start, *at;
    bool as_foundry;
    int depth;
} formula_reader;

typedef struct {
    dice_formula is;
    bool is_sum;     /* It needs brackets to be multiplied. */
    int64_t divisor; /* It is still to be divided by this, and rounded; or 0. */
} term;

static bool read_sum(formula_reader *r, term *out);

static bool can_roll(const dice_formula *dice, int64_t roll) {
    return !dice->possible || dice->possible[roll - dice->range.low];
}

static int64_t width_of(key_range range) {
    return range.high - range.low + 1;
}

static void list_values(formula_reader *r, dice_formula *dice) {
    size_t width = (size_t)width_of(dice->range);
    dice->possible = width_of(dice->range) <= WIDEST_LISTED ? arena_array(&r->im->memory, width, sizeof(bool)) : NULL;
}

static int64_t apply(char sign, int64_t a, int64_t b) {
    return sign == '+' ? a + b : sign == '-' ? a - b : a * b;
}

static bool is_bounded(key_range range) {
    return range.low >= -LARGEST_ROLL && range.high <= LARGEST_ROLL;
}

static void put_operand(buffer *out, const term *operand, bool tight) {
    buffer_format(out, tight && operand->is_sum ? "(%s)" : "%s", operand->is.text);
}

/* Makes `left` the result. */
static bool combine(formula_reader *r, char sign, term *left, const term *right) {
    const dice_formula *a = &left->is;
    const dice_formula *b = &right->is;
    if (left->divisor || right->divisor || !is_bounded(a->range) || !is_bounded(b->range) ||
        (b->endless && sign == '-')) {
        return false;
    }
    put_operand(&r->im->scratch, left, sign == '*');
    buffer_format(&r->im->scratch, " %c ", sign);
    put_operand(&r->im->scratch, right, sign != '+');
    dice_formula made = {
        import_keep(r->im), {INT64_MAX, INT64_MIN}, NULL, a->endless || b->endless, a->uncertain || b->uncertain};
    for (int corner = 0; corner < 4; corner++) {
        int64_t roll =
            apply(sign, corner / 2 ? a->range.high : a->range.low, corner % 2 ? b->range.high : b->range.low);
        made.range.low = roll < made.range.low ? roll : made.range.low;
        made.range.high = roll > made.range.high ? roll : made.range.high;
    }
    if ((sign == '*' || a->possible || b->possible) && width_of(a->range) <= MOST_PAIRS / width_of(b->range)) {
        list_values(r, &made);
    }
    for (int64_t x = a->range.low; made.possible && x <= a->range.high; x++) {
        for (int64_t y = b->range.low; can_roll(a, x) && y <= b->range.high; y++) {
            made.possible[apply(sign, x, y) - made.range.low] |= can_roll(b, y);
        }
    }
    *left = (term){made, sign != '*', 0};
    return is_bounded(made.range);
}

static int64_t divided(int64_t roll, int64_t divisor, const char *rounding) {
    int64_t size = llabs(roll);
    if (!strcmp(rounding, "round")) {
        return (2 * size + divisor) / (2 * divisor) * (roll < 0 ? -1 : 1);
    }
    bool outwards = (roll < 0) == !strcmp(rounding, "round_down");
    return (size + (outwards ? divisor - 1 : 0)) / divisor * (roll < 0 ? -1 : 1);
}

static void round_term(formula_reader *r, term *made, const char *rounding) {
    if (made->divisor) {
        key_range range = made->is.range;
        buffer_format(&r->im->scratch, made->is_sum ? "%s((%s) / %" PRId64 ")" : "%s(%s / %" PRId64 ")", rounding,
                      made->is.text, made->divisor);
        made->is.text = import_keep(r->im);
        made->is.range.low = divided(range.low, made->divisor, rounding);
        made->is.range.high = divided(range.high, made->divisor, rounding);
        made->is.possible = NULL;
        *made = (term){.is = made->is};
    }
}

static bool take_count(const char **at, int64_t most, int64_t *out) {
    return is_digit(**at) && take_number(at, out) && *out >= 1 && *out <= most;
}

static int64_t take_few(const char **at) {
    int64_t few = 1;
    const char *next = *at + strspn(*at, " ");
    if (take_count(&next, MOST_DICE, &few)) {
        *at = next;
    }
    return take(at, "two") ? 2 : take(at, "three") ? 3 : (take(at, "one"), few);
}

/* "kh3", "dl", ", drop the lowest", "(keep best 3)". Gives 'h' or 'l' for those that are kept, or 0. */
static char take_keeping(const char **from, int64_t count, int64_t *kept) {
    const char *at = *from;
    bool terse = *at == 'k' || (*at == 'd' && (at[1] == 'l' || at[1] == 'h'));
    bool bracketed = !terse && (take(&at, ","), take(&at, "("));
    bool drops = terse ? *at++ == 'd' : TAKE_ANY(&at, "dropping", "drop", "discarding", "discard", "minus", "less");
    bool high = terse && *at != 'l';
    int64_t few = 1;
    if (terse) {
        at += *at == 'h' || *at == 'l';
        take_count(&at, MOST_DICE, &few);
    } else {
        TAKE_ANY(&at, "keeping", "keep", "taking", "take", "use");
        take(&at, "the");
        few = take_few(&at);
        high = TAKE_ANY(&at, "highest", "higher", "best");
        if (!high && !TAKE_ANY(&at, "lowest", "lower", "worst")) {
            return 0;
        }
        few = few > 1 ? few : take_few(&at);
        (void)(bracketed && take(&at, ")"));
    }
    *from = at;
    *kept = drops ? count - few : few < count ? few : count;
    return high != drops ? 'h' : 'l';
}

/* d66 and d666 are six-sided dice that are read as digits. */
static void list_digit_dice(formula_reader *r, int64_t faces, term *out) {
    *out = (term){.is = {.text = faces == 66 ? "d66" : "d6 * 100 + d66", .range = {faces / 6, faces}},
                  .is_sum = faces != 66};
    list_values(r, &out->is);
    for (int64_t roll = faces / 6; out->is.possible && roll <= faces; roll++) {
        out->is.possible[roll - faces / 6] = (roll + 9) % 10 < 6 && (roll / 10 + 9) % 10 < 6;
    }
}

static void list_explosions(formula_reader *r, int64_t count, int64_t faces, dice_formula *dice) {
    dice->endless = true;
    if (count == 1) {
        dice->range.high = faces * EXPLOSIONS - 1;
        list_values(r, dice);
    }
    for (int64_t roll = 1; dice->possible && roll <= dice->range.high; roll++) {
        dice->possible[roll - 1] = roll % faces != 0;
    }
}

/* What follows the "d". `keep` is from "best of". */
static bool read_dice(formula_reader *r, const term *many, char keep, bool explodes, term *out) {
    int64_t count = many->is.uncertain ? 1 : many->is.range.low;
    int64_t faces = 0;
    int64_t kept = keep ? 1 : count;
    bool as_digits = !r->as_foundry && *r->at != '(';
    const char *marking = take(&r->at, "f") ? "F" : take(&r->at, "av") ? "Av" : NULL;
    if (!marking && TAKE_ANY(&r->at, "%", "00")) {
        faces = 100;
    } else if (!marking && !(take(&r->at, "(") ? take_count(&r->at, MOST_FACES, &faces) && take(&r->at, ")")
                                               : take_count(&r->at, MOST_FACES, &faces))) {
        return false;
    }
    if (as_digits && (faces == 66 || faces == 666)) {
        list_digit_dice(r, faces, out);
        return count == 1 && !explodes;
    }
    keep = (char)(keep ? keep : take_keeping(&r->at, count, &kept));
    explodes |= r->as_foundry ? take(&r->at, "x") : TAKE_ANY(&r->at, "!", "exploding", "(exploding)", ", exploding");
    buffer *text = &r->im->scratch;
    buffer_format(text, many->is.uncertain ? "(%s)" : "%s",
                  count > 1 || marking || many->is.uncertain ? many->is.text : "");
    if (marking) {
        buffer_format(text, "d%s", marking);
    } else {
        buffer_format(text, faces == 66 ? "d(%" PRId64 ")" : "d%" PRId64, faces);
    }
    if (keep) {
        buffer_format(text, "k%c%" PRId64, keep, kept);
    }
    buffer_put(text, explodes ? "!" : "");
    key_range one = !marking ? (key_range){1, faces} : *marking == 'F' ? (key_range){-1, 1} : (key_range){2, 5};
    *out = (term){.is = {import_keep(r->im), {kept * one.low, kept * one.high}, .uncertain = many->is.uncertain}};
    if (explodes && faces > 1) {
        list_explosions(r, count, faces, &out->is);
    }
    return count >= 1 && count <= MOST_DICE && kept >= 1 && is_bounded(out->is.range) &&
           !(explodes && (faces < 2 || keep)) && !(keep && (marking || many->is.uncertain));
}

/* Foundry's `@abilities.str.mod` */
static bool read_input(formula_reader *r, term *out) {
    size_t length = strspn(r->at, LETTERS DIGITS "_.");
    for (size_t i = 0; i < length; i++) {
        buffer_add(&r->im->scratch, r->at[i] == '.' ? "_" : r->at + i, 1);
    }
    r->at += length;
    *out = (term){.is = {.text = name_from(r->im, import_keep(r->im), "input"), .uncertain = true}};
    import_texts *inputs = &r->chart->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        if (!strcmp(inputs->items[i], out->is.text)) {
            return true;
        }
    }
    return length && ARENA_PUSH(&r->im->memory, inputs, out->is.text);
}

static bool read_bracketed(formula_reader *r, const char *rounding, term *out) {
    r->depth++;
    bool good = r->depth <= MOST_BRACKETS && read_sum(r, out) && take(&r->at, ")");
    r->depth--;
    if (good && rounding) {
        round_term(r, out, rounding);
    }
    return good;
}

static bool read_operand(formula_reader *r, term *out) {
    const char **at = &r->at;
    const char *rounding = TAKE_ANY(at, "floor(", "round_down(") ? "round_down"
                           : TAKE_ANY(at, "ceil(", "round_up(")  ? "round_up"
                           : take(at, "round(")                  ? "round"
                                                                 : NULL;
    char keep = (char)(TAKE_ANY(at, "highest of", "higher of", "best of")  ? 'h'
                       : TAKE_ANY(at, "lowest of", "lower of", "worst of") ? 'l'
                                                                           : 0);
    bool explodes = take(at, "exploding");
    *at += strspn(*at, " ");
    const char *start = *at;
    int64_t number = 1;
    if (*at - r->start > MOST_FORMULA_BYTES) {
        return false;
    }
    if (rounding || take(at, "(")) {
        if (!read_bracketed(r, rounding, out)) {
            return false;
        }
    } else if (r->as_foundry && take(at, "@")) {
        return read_input(r, out);
    } else {
        (void)(is_digit(**at) && take_number(at, &number));
        buffer_format(&r->im->scratch, "%" PRId64, number);
        *out = (term){.is = {.text = import_keep(r->im), .range = {number, number}}};
        *at += start == r->start && **at == ' ' && find_die(*at) == *at + 1;
    }
    if (**at != 'd' && **at != 'w') {
        return *at > start && !keep && !explodes;
    }
    ++*at;
    term many = *out;
    bool is_count = many.is.uncertain ? !find_die(many.is.text) : width_of(many.is.range) == 1 && !many.is_sum;
    return is_count && !many.divisor && read_dice(r, &many, keep, explodes, out);
}

/* Foundry lets a label follow: 1d6[fire]. */
static bool read_labelled(formula_reader *r, term *out) {
    bool good = read_operand(r, out);
    if (good && r->as_foundry && *r->at == '[' && strchr(r->at, ']')) {
        r->at = strchr(r->at, ']') + 1;
    }
    return good;
}

static bool read_division(formula_reader *r, term *out) {
    r->at += strspn(r->at, " ");
    if (out->divisor || !take_count(&r->at, MOST_FACES, &out->divisor)) {
        return false;
    }
    const char *at = r->at;
    take(&at, ",");
    bool bracketed = take(&at, "(");
    bool rounds = TAKE_ANY(&at, "rounded", "rounding", "round");
    const char *rounding = take(&at, "up") ? "round_up" : take(&at, "down") ? "round_down" : NULL;
    if (rounds && rounding && (!bracketed || take(&at, ")"))) {
        round_term(r, out, rounding);
        r->at = at;
    }
    return true;
}

static bool read_product(formula_reader *r, term *out) {
    if (!read_labelled(r, out)) {
        return false;
    }
    for (;;) {
        const char *before = r->at;
        term made = *out;
        term right;
        bool by_letter = !r->as_foundry && take(&r->at, "x");
        bool good = false;
        if (by_letter || TAKE_ANY(&r->at, "*", "times")) {
            /* To a wargamer, "2 x d6" is as likely to be two dice. */
            bool ambiguous = by_letter && width_of(made.is.range) == 1 && made.is.range.low < 10;
            good = !ambiguous && read_labelled(r, &right) && combine(r, '*', &made, &right);
        } else if (TAKE_ANY(&r->at, "/", "divided by")) {
            good = read_division(r, &made);
        }
        if (!good) {
            r->at = before;
            return true;
        }
        *out = made;
    }
}

static bool read_sum(formula_reader *r, term *out) {
    if (!read_product(r, out)) {
        return false;
    }
    for (;;) {
        const char *before = r->at;
        term made = *out;
        term right;
        char sign = (char)(TAKE_ANY(&r->at, "+", "plus") ? '+' : TAKE_ANY(&r->at, "-", "minus") ? '-' : 0);
        if (!sign || !read_product(r, &right) || !combine(r, sign, &made, &right)) {
            r->at = before;
            return true;
        }
        *out = made;
    }
}

bool formula_read(importer *im, import_chart *chart, const char **at, bool as_foundry, dice_formula *out) {
    formula_reader r = {im, chart, *at, *at, as_foundry, 0};
    term whole;
    if (!read_sum(&r, &whole) || whole.divisor || !is_bounded(whole.is.range)) {
        return false;
    }
    *at = r.at;
    *out = whole.is;
    return true;
}
