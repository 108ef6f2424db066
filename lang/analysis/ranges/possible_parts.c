/* The values that each part can take. Parts are followed one by one, so how they vary together is lost: of
 * (hits: 0, pins: 0) or (hits: 1, pins: 2), it is known only that hits is 0 or 1, and pins 0 or 2. */
#include "lang/analysis/ranges/possible.h"
#include "lang/base/parts.h"

part_sets new_part_sets(forecaster *f, size_t count) {
    value_set *sets = count ? arena_array(&f->sets.memory, count, sizeof *sets) : NULL;
    f->sets.work += count;
    return (part_sets){sets, sets ? count : 0};
}

part_sets either_parts(forecaster *f, part_sets a, part_sets b) {
    if (!a.count || !b.count || a.sets == b.sets) {
        return a.count ? a : b;
    }
    part_sets both = new_part_sets(f, a.count < b.count ? a.count : b.count);
    for (size_t i = 0; i < both.count; i++) {
        both.sets[i] = set_union(&f->sets, a.sets[i], b.sets[i]);
    }
    return both;
}

part_sets parts_of_faces(forecaster *f, const model_shape *shape, const model_face *faces, size_t count) {
    part_sets all = new_part_sets(f, shape ? shape->parts.count : 0);
    for (size_t i = 0; i < all.count; i++) {
        value_set *set = &all.sets[i];
        set->fractions = shape->parts.items[i].type.tag == TYPE_FRACTION;
        for (size_t face = 0; face < count; face++) {
            word value = parts_get(f->sets.store, faces[face].value, i);
            set_add(&f->sets, set, (interval){{value, CUT_BELOW}, cut_above(set->fractions, value)});
        }
        set_tidy(&f->sets, set);
    }
    return all;
}

part_sets sums_of_parts(forecaster *f, part_sets each, value_set counts) {
    part_sets sums = new_part_sets(f, each.count);
    for (size_t i = 0; i < sums.count; i++) {
        sums.sets[i] = set_of_sums(&f->sets, each.sets[i], counts);
    }
    return sums;
}

part_sets forecast_parts(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    if (expr->tag == EXPR_PARTS) {
        part_sets made = new_part_sets(f, expr->count);
        for (size_t i = 0; i < made.count; i++) {
            made.sets[i] = forecast_expr(f, frame, expr->operands[i]).values;
        }
        return made;
    }
    part_sets a = forecast_expr(f, frame, expr->operands[0]).parts;
    part_sets b = forecast_expr(f, frame, expr->operands[1]).parts;
    part_sets result = new_part_sets(f, a.count < b.count ? a.count : b.count);
    for (size_t i = 0; i < result.count; i++) {
        result.sets[i] = set_calculate(&f->sets, expr->tag, a.sets[i], b.sets[i]);
    }
    return result;
}
