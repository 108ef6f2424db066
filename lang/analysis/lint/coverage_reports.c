/* Messages about gaps, overlaps and rows that do nothing, each with a value that shows it. */
#include "lang/analysis/lint/coverage.h"
#include "lang/base/fraction.h"

static value_set occurring(coverage *cover, size_t axis) {
    return set_within(cover->sets, cover->axes[axis].domain, cover->path[axis]);
}

/* A fraction inside an interval that has no closed end. */
static word fraction_inside(set_space *space, interval part) {
    word one = 0;
    word two = 0;
    word value = 0;
    bool fits = !fraction_make(space->store, 1, 1, &one) && !fraction_make(space->store, 2, 1, &two);
    if (fits && cut_is_finite(part.from) && cut_is_finite(part.to)) {
        fits = !fraction_add(space->store, part.from.value, part.to.value, &value) &&
               !fraction_divide(space->store, value, two, &value);
    } else if (fits && cut_is_finite(part.from)) {
        fits = !fraction_add(space->store, part.from.value, one, &value);
    } else if (fits && cut_is_finite(part.to)) {
        fits = !fraction_subtract(space->store, part.to.value, one, &value);
    }
    return fits ? value : 0;
}

/* The value that is nearest to the rows. */
static word sample_value(coverage *cover, size_t axis) {
    value_set set = occurring(cover, axis);
    if (!set.parts.count) {
        return 0;
    }
    bool from_top = !cut_is_finite(cover->path[axis].from) && cut_is_finite(cover->path[axis].to);
    interval part = set.parts.items[from_top ? set.parts.count - 1 : 0];
    if (!set.fractions) {
        return from_top || !cut_is_finite(part.from) ? cut_is_finite(part.to) ? last_value(false, part) : 0
                                                     : part.from.value;
    }
    return part.from.side == CUT_BELOW ? part.from.value
           : part.to.side == CUT_ABOVE ? part.to.value
                                       : fraction_inside(cover->sets, part);
}

static bool is_open_text(const coverage *cover, size_t axis) {
    const key_axis *key = &cover->axes[axis];
    interval piece = cover->path[axis];
    bool is_named = cut_is_finite(piece.from) && cut_is_finite(piece.to) && cover->overlapping;
    return key->type.tag == TYPE_TEXT && !is_named && key->domain.parts.count &&
           !cut_is_finite(set_hull(key->domain).to);
}

static const char *place_in_table(coverage *cover) {
    analysis *an = cover->sets->an;
    buffer text = {0};
    for (size_t i = 0; i < cover->axis_count; i++) {
        const key_axis *axis = &cover->axes[i];
        const char *value =
            is_open_text(cover, i) ? "some other text" : value_words(an, axis->type, sample_value(cover, i));
        if (axis->is_roll) {
            buffer_format(&text, "a roll of %s", value);
        } else {
            buffer_format(&text, "%s%s = %s", i ? " and " : "", axis->name, value);
        }
    }
    return buffer_keep(&text, an->memory);
}

static void describe_domain(coverage *cover) {
    analysis *an = cover->sets->an;
    const key_axis *axis = &cover->axes[0];
    if (cover->axis_count > 1 || !axis->domain.parts.count ||
        (axis->type.tag != TYPE_NUMBER && axis->type.tag != TYPE_FRACTION)) {
        return;
    }
    interval hull = set_hull(axis->domain);
    key_range range = interval_as_range(axis->domain.fractions, hull);
    if (range.no_low || range.no_high) {
        problem_detail(an->found, "Nothing says how %s %s can be.",
                       range.no_low && range.no_high ? "low or high"
                       : range.no_low                ? "low"
                                                     : "high",
                       axis->name);
    } else {
        problem_detail(an->found, "%s can come to as little as %s and as much as %s.", axis->name,
                       value_words(an, axis->type, range.low), value_words(an, axis->type, range.high));
    }
}

static void advise_on_gap(coverage *cover, const keyed_row *neighbour) {
    set_space *space = cover->sets;
    problems *found = space->an->found;
    const key_axis *axis = &cover->axes[0];
    if (cover->axis_count > 1 || axis->type.tag == TYPE_TEXT) {
        problem_advice(found, "add a %s for it, or a last one with \"otherwise\".", cover->noun);
        return;
    }
    value_set gap = occurring(cover, 0);
    const char *missing = gap.fractions ? set_words(space, axis->type, set_of_interval(space, true, cover->path[0]))
                                        : set_words(space, axis->type, gap);
    if (axis->type.scale &&
        axis->type.scale->values.items[sample_value(cover, 0)].where.file != cover->rule->where.file &&
        cover->all[0].row) {
        problem_advice(found, "give it a row: amend %s { %s | ... }", cover->rule->name, missing);
    } else if (neighbour && !axis->type.scale && axis->type.tag != TYPE_FLAG && !neighbour->narrowed) {
        value_set wider = set_union(space, neighbour->sets[0], set_of_interval(space, gap.fractions, cover->path[0]));
        problem_advice(found, "write %s here, or add a %s for %s.", set_words(space, axis->type, wider), cover->noun,
                       missing);
    } else {
        problem_advice(found, "add a %s for %s.", cover->noun, missing);
    }
}

void report_gap(coverage *cover, const keyed_row *below, const keyed_row *above) {
    const model_rule *rule = cover->rule;
    const keyed_row *neighbour = above ? above : below;
    cover->reported++;
    cover->overlapping = false;
    problem_error(cover->sets->an->found, neighbour ? neighbour->keys[cover->axis_count - 1].where : rule->where,
                  "the %s \"%s\" has no %s for %s", rule_words(rule), rule->name, cover->noun, place_in_table(cover));
    describe_domain(cover);
    advise_on_gap(cover, neighbour);
    if (cover->axes[0].is_roll && cover->axes[0].type.tag == TYPE_FRACTION && below && above) {
        problem_detail(cover->sets->an->found,
                       "Something in %s divides, so it can fall between whole numbers, unless round_down() or "
                       "round_up() is put around the division.",
                       cover->axes[0].name);
    }
}

void report_overlap(coverage *cover, const keyed_row *first, const keyed_row *second) {
    set_space *space = cover->sets;
    analysis *an = space->an;
    const model_rule *rule = cover->rule;
    span where = second->keys[0].where;
    cover->reported++;
    cover->overlapping = true;
    problem_error(an->found, where, "the %s \"%s\" has two %ss for %s", rule_words(rule), rule->name, cover->noun,
                  place_in_table(cover));
    problem_detail(an->found, "The other is %s, %s.", first->keys[0].text, place_words(an, first->where, where));
    value_set rest = set_without(space, second->sets[0], first->sets[0]);
    if (first->otherwise) {
        problem_advice(an->found, "move the %s with \"otherwise\" to the end.", cover->noun);
    } else if (cover->axis_count > 1) {
        problem_advice(an->found,
                       "put the more particular row first, and write \"otherwise\" in the more general one.");
    } else if (rest.parts.count && cover->axes[0].type.tag != TYPE_TEXT) {
        problem_advice(an->found, "write %s here, or shorten the other.", set_words(space, cover->axes[0].type, rest));
    } else {
        problem_advice(an->found, "remove one of them, or shorten the other.");
    }
}

/* To move the boundary between two rows, people write both, though only the one that grows is needed. */
static bool is_beside_a_change(const coverage *cover, size_t at) {
    const keyed_row *row = &cover->all[at];
    return (at && row[-1].layer == row->layer && row[-1].changes) ||
           (at + 1 < cover->count && row[1].layer == row->layer && row[1].changes);
}

void warn_of_idle_rows(coverage *cover) {
    analysis *an = cover->sets->an;
    const model_rule *rule = cover->rule;
    for (size_t i = 0; i < cover->count; i++) {
        const keyed_row *row = &cover->all[i];
        if (!wants_warning(an, row->where) || row->narrowed) {
            continue;
        }
        /* A column that no key reaches can still be shifted to. */
        if (!row->is_reached && row->row) {
            problem_warning(an->found, row->keys[0].where, "this row of \"%s\" can never be reached", rule->name);
            describe_domain(cover);
            if (row->otherwise) {
                problem_detail(an->found, "The rows above it leave nothing.");
            }
            problem_advice(an->found, "remove it, or check what the rows are looked up by.");
        } else if (row->layer && !row->changes && !is_beside_a_change(cover, i)) {
            problem_warning(an->found, row->where, "this amendment changes nothing: \"%s\" already says this",
                            rule->name);
        }
    }
}
