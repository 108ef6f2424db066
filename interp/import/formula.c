/* Reads a formula of dice, works out what it can roll, and writes it afresh, so that none of its text becomes code. */
#include "interp/import/chart.h"
#include "lang/base/limits.h"
#include "lang/syntax/parse.h"

#include <inttypes.h>

enum { WIDEST_LISTED = 2000, MOST_FORMULA_BYTES = 200 };
#define LARGEST_ROLL INT64_C(2000000000)

static bool is_number(const ast_expr *part, int64_t most) {
    return part->kind == AST_NUMBER && part->number >= 1 && part->number <= most;
}

static bool can_roll(const dice_values *values, int64_t roll) {
    return !values->possible || values->possible[roll - values->range.low];
}

static bool is_narrow(key_range range) {
    return range.high - range.low <= WIDEST_LISTED;
}

static void list_values(importer *im, dice_values *values) {
    values->possible = arena_array(&im->memory, (size_t)(values->range.high - values->range.low + 1), sizeof(bool));
}

static bool read_dice(importer *im, const ast_dice *dice, dice_values *out) {
    if ((dice->count && !is_number(dice->count, MOST_DICE)) || !is_number(dice->faces, MOST_FACES) ||
        (dice->kept && !is_number(dice->kept, MOST_DICE)) || (dice->explodes && dice->faces->number == 1)) {
        return false;
    }
    int64_t count = dice->count ? dice->count->number : 1;
    int64_t faces = dice->faces->number;
    if (count > 1) {
        buffer_format(&im->scratch, "%" PRId64, count);
    }
    buffer_format(&im->scratch, faces == 66 && !dice->tens_and_units ? "d(%" PRId64 ")" : "d%" PRId64, faces);
    if (dice->kept) {
        buffer_format(&im->scratch, "k%c%" PRId64, dice->keep == KEEP_HIGHEST ? 'h' : 'l', dice->kept->number);
        count = dice->kept->number < count ? dice->kept->number : count;
    }
    buffer_put(&im->scratch, dice->explodes ? "!" : "");
    *out = (dice_values){.range = {count * (dice->tens_and_units ? 11 : 1), dice->explodes ? OPEN_END : count * faces}};
    if (dice->tens_and_units && count == 1 && !dice->explodes) {
        list_values(im, out);
        for (int64_t roll = out->range.low; out->possible && roll <= out->range.high; roll++) {
            out->possible[roll - out->range.low] = roll % 10 >= 1 && roll % 10 <= 6;
        }
    }
    return true;
}

static int64_t apply(expr_kind sign, int64_t a, int64_t b) {
    return sign == AST_ADD ? a + b : sign == AST_SUBTRACT ? a - b : a * b;
}

static bool is_bounded(key_range range) {
    return range.low >= -LARGEST_ROLL && range.high <= LARGEST_ROLL;
}

static bool combine(importer *im, expr_kind sign, const dice_values *a, const dice_values *b, dice_values *out) {
    if (!is_bounded(a->range) || !is_bounded(b->range)) {
        return false;
    }
    *out = (dice_values){.range = {INT64_MAX, INT64_MIN}};
    for (int corner = 0; corner < 4; corner++) {
        int64_t roll =
            apply(sign, corner / 2 ? a->range.high : a->range.low, corner % 2 ? b->range.high : b->range.low);
        out->range.low = roll < out->range.low ? roll : out->range.low;
        out->range.high = roll > out->range.high ? roll : out->range.high;
    }
    if (!is_bounded(out->range)) {
        return false;
    }
    if ((sign == AST_MULTIPLY || a->possible || b->possible) && is_narrow(out->range) && is_narrow(a->range) &&
        is_narrow(b->range)) {
        list_values(im, out);
    }
    for (int64_t x = a->range.low; out->possible && x <= a->range.high; x++) {
        for (int64_t y = b->range.low; can_roll(a, x) && y <= b->range.high; y++) {
            out->possible[apply(sign, x, y) - out->range.low] |= can_roll(b, y);
        }
    }
    return true;
}

static bool read_part(importer *im, const ast_expr *part, dice_values *out) {
    if (part->kind == AST_NUMBER) {
        buffer_format(&im->scratch, "%" PRId64, part->number);
        *out = (dice_values){.range = {part->number, part->number}};
        return is_bounded(out->range);
    }
    if (part->kind == AST_DICE) {
        return read_dice(im, part->dice, out);
    }
    if (part->kind != AST_ADD && part->kind != AST_SUBTRACT && part->kind != AST_MULTIPLY) {
        return false;
    }
    dice_values left;
    dice_values right;
    buffer_put(&im->scratch, part->bracketed ? "(" : "");
    bool good = read_part(im, part->left, &left);
    buffer_put(&im->scratch, part->kind == AST_ADD ? " + " : part->kind == AST_SUBTRACT ? " - " : " * ");
    good = good && read_part(im, part->right, &right);
    buffer_put(&im->scratch, part->bracketed ? ")" : "");
    return good && combine(im, part->kind, &left, &right, out);
}

bool formula_read(importer *im, const char *text, size_t length, const char **written, dice_values *out) {
    if (length > MOST_FORMULA_BYTES) {
        return false;
    }
    interner names = {0};
    problems ignored = {0};
    ast_expr *formula;
    parse_setting setting = {.memory = &im->memory, .names = &names, .found = &ignored};
    status parsed = parse_expression(setting, "the dice", text, length, 0, &formula);
    im->memory.failed |= parsed == STATUS_NO_MEMORY;
    intern_free(&names);
    problems_free(&ignored);
    bool good = parsed == STATUS_DONE && read_part(im, formula, out);
    *written = import_keep(im);
    return good;
}
