#include "lang/bytecode/instructions.h"

const instruction_form *instruction_form_of(opcode op) {
#define AS_FORM(name, nature, a, b, c, d)                                                                              \
    {#name, NATURE_##nature, {OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d}},
    static const instruction_form forms[] = {INSTRUCTIONS(AS_FORM)};
#undef AS_FORM
    return &forms[op];
}

bool instruction_goes_on(opcode op) {
    return op != OP_RETURN && op != OP_TAIL_CALL && op != OP_FAIL && op != OP_REFUSE && op != OP_JUMP &&
           op != OP_SWITCH && op != OP_REPEAT;
}

unsigned instruction_effects(opcode op) {
    switch (instruction_form_of(op)->nature) {
    case NATURE_THROW:
        return EFFECT_THROWS;
    case NATURE_ODDS:
        return EFFECT_ODDS;
    case NATURE_READS:
        return EFFECT_READS;
    case NATURE_WRITES:
        return EFFECT_WRITES;
    case NATURE_UPDATES:
        return EFFECT_READS | EFFECT_WRITES;
    case NATURE_PLAIN:
        return op == OP_CHOOSE ? EFFECT_CHOOSES : 0;
    case NATURE_TELLS:
    case NATURE_EXAMPLE:
    case NATURE_FOLD:
    case NATURE_CALL:
    case NATURE_CONTROL:
        break;
    }
    return 0;
}
