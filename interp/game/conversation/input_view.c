#include "interp/game/conversation/input_view.h"

#include <string.h>

void put_value_as(const machine *vm, model_type type, word value, value_style style, buffer *out) {
    if (type.tag != TYPE_UNIT) {
        value_write_as(&vm->values, type, value, style, out);
    } else if (value) {
        unit_write_name(vm, value, out);
    } else {
        buffer_put(out, "none");
    }
}

static const char *value_text(arena *memory, const machine *vm, model_type type, word value, value_style style) {
    buffer text = SHORT_BUFFER;
    put_value_as(vm, type, value, style, &text);
    return buffer_keep(&text, memory);
}

const char *view_unit(arena *memory, const machine *vm, word unit) {
    return unit ? value_text(memory, vm, (model_type){.tag = TYPE_UNIT}, unit, AS_TYPED) : NULL;
}

offered_value view_value(arena *memory, const machine *vm, model_type type, word value) {
    return (offered_value){.name = value_text(memory, vm, type, value, AS_TYPED),
                           .label = value_text(memory, vm, type, value, AS_LABEL)};
}

offered_value view_face(arena *memory, const machine *vm, model_type type, word face) {
    buffer text = SHORT_BUFFER;
    face_write(&vm->values, type, face, &text);
    return (offered_value){.name = buffer_keep(&text, memory), .label = value_text(memory, vm, type, face, AS_LABEL)};
}

static void list_allowed(arena *memory, const machine *vm, model_type type, offered_list *out) {
    const model *rules = vm->code->rules;
    size_t values = type.tag == TYPE_FLAG ? 2 : type.tag == TYPE_SCALE ? type.scale->values.count : 0;
    for (size_t i = 0; i < values; i++) {
        memory->failed |= !ARENA_PUSH(memory, out, view_value(memory, vm, type, (word)i));
    }
    for (size_t i = 0; type.tag == TYPE_PILE && i < type.die->faces.count; i++) {
        offered_value card = view_face(memory, vm, type_of_face(type.die), type.die->faces.items[i].value);
        card.copies = type.die->faces.items[i].copies;
        memory->failed |= !ARENA_PUSH(memory, out, card);
    }
    for (size_t i = 0; type.tag == TYPE_UNIT && i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        if (kind_takes_on(kind, type.kind)) {
            offered_value named = {.name = arena_string(memory, kind->name),
                                   .label = arena_string(memory, kind->label)};
            memory->failed |= !ARENA_PUSH(memory, out, named);
        }
    }
}

input_view view_input(arena *memory, const machine *vm, const input *what, const word *value) {
    input_view view = {
        .name = arena_string(memory, what->name), .label = arena_string(memory, what->label), .type = what->type.tag};
    if (value) {
        view.value = view_value(memory, vm, what->type, *value);
    }
    if (what->type.ranged) {
        view.low = value_text(memory, vm, what->type, what->type.low, AS_TYPED);
        view.high = value_text(memory, vm, what->type, what->type.high, AS_TYPED);
    }
    list_allowed(memory, vm, what->type, &view.allowed);
    return view;
}
