/* How types relate to one another. */
#include "lang/model/types.h"

bool type_same(model_type a, model_type b) {
    return a.tag == b.tag && a.scale == b.scale && a.kind == b.kind && a.shape == b.shape && a.die == b.die;
}

model_type type_as_outcome(model_type type) {
    if (type.tag == TYPE_ROLL) {
        type.tag = type.scale ? TYPE_SCALE : type.shape ? TYPE_PARTS : TYPE_NUMBER;
    }
    return type;
}

model_type type_of_face(const model_die *die) {
    return type_as_outcome((model_type){TYPE_ROLL, .scale = die->scale, .shape = die->shape});
}

bool type_adds_up(model_type type) {
    type = type_as_outcome(type);
    return tag_is_numeric(type.tag) || (type.shape && type.shape->adds_up);
}

const char *type_declared_name(model_type type) {
    return type.scale ? type.scale->name : type.kind ? type.kind->name : type.die ? type.die->name : NULL;
}

size_t die_face_place(const model_die *die, word face) {
    size_t low = 0;
    for (size_t high = die->faces.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (die->faces.items[middle].value < face) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < die->faces.count && die->faces.items[low].value == face ? low : die->faces.count;
}
