#include "lang/bytecode/disassemble.h"

#include <inttypes.h>

static void write_value(const program *code, int32_t operand, buffer *out) {
    if (operand >= 0) {
        buffer_format(out, " r%d", (int)operand);
    } else {
        buffer_format(out, " %" PRId64, code->constants.items[~operand]);
    }
}

static void write_list(const program *code, int32_t operand, bool targets, buffer *out) {
    int32_t count;
    const int32_t *items = operand_list(code, operand, &count);
    buffer_put(out, " (");
    for (int32_t i = 0; i < count; i++) {
        if (targets) {
            buffer_format(out, " ->%d", (int)items[i]);
        } else {
            write_value(code, items[i], out);
        }
    }
    buffer_put(out, " )");
}

static void write_lookup(const lookup *table, buffer *out) {
    buffer_put(out, " {");
    for (size_t i = 0; i < table->count; i++) {
        const lookup_arm *arm = &table->arms[i];
        if (i) {
            buffer_format(out, ", %s %" PRId64 ":", arm->above ? "above" : "from", arm->from);
        }
        if (arm->missing) {
            buffer_put(out, " missing");
        } else {
            buffer_format(out, " %" PRId64, arm->gives);
        }
    }
    buffer_put(out, " }");
}

static void write_function_name(const program *code, int32_t index, buffer *out) {
    const function *body = &code->functions.items[index];
    buffer_format(out, "f%d <%s", (int)index, body->name);
    if (body->rule && body->rule->name) {
        buffer_format(out, " %s", body->rule->name);
    }
    buffer_put(out, ">");
}

static void write_operand(const program *code, opcode op, operand_kind kind, int32_t operand, buffer *out) {
    switch (kind) {
    case OPERAND_NONE:
        break;
    case OPERAND_WRITE:
    case OPERAND_READ:
    case OPERAND_SHOWN:
        write_value(code, operand, out);
        break;
    case OPERAND_LIST:
    case OPERAND_TARGETS:
        write_list(code, operand, kind == OPERAND_TARGETS, out);
        break;
    case OPERAND_TARGET:
    case OPERAND_JOIN:
        buffer_format(out, kind == OPERAND_JOIN ? " join %d" : " ->%d", (int)operand);
        break;
    case OPERAND_FUNCTION:
        buffer_put(out, " ");
        write_function_name(code, operand, out);
        break;
    case OPERAND_SLOT: {
        const slot *held =
            op == OP_LOAD || op == OP_STORE ? &code->layout.unit.items[operand] : &code->layout.game.items[operand];
        buffer_format(out, " [%s%s]", held->key, held->only_kept ? ", only kept" : "");
        break;
    }
    case OPERAND_INDEX:
        if (op == OP_LOOKUP) {
            write_lookup(&code->lookups.items[operand], out);
        } else {
            buffer_format(out, " #%d", (int)operand);
        }
        break;
    }
}

static void write_heading(const program *code, int32_t index, buffer *out) {
    static const char *const effects[] = {"throws", "odds", "reads", "writes", "recurs", "chooses", "nests"};
    const function *body = &code->functions.items[index];
    write_function_name(code, index, out);
    buffer_format(out, ": %d of %d registers given", (int)body->parameter_count, (int)body->register_count);
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        if (body->effects >> i & 1) {
            buffer_format(out, ", %s", effects[i]);
        }
    }
    buffer_put(out, "\n");
}

void function_disassemble(const program *code, int32_t index, buffer *out) {
    const function *body = &code->functions.items[index];
    write_heading(code, index, out);
    for (int32_t at = 0; at < body->length; at++) {
        const instruction *step = &body->code[at];
        const instruction_form *form = instruction_form_of(step->op);
        const int32_t operands[OPERAND_COUNT] = {step->a, step->b, step->c, step->d};
        buffer_format(out, "%5d  %s", (int)at, form->name);
        for (size_t i = 0; i < OPERAND_COUNT; i++) {
            write_operand(code, step->op, form->operands[i], operands[i], out);
        }
        buffer_put(out, "\n");
    }
}

void program_disassemble(const program *code, buffer *out) {
    for (size_t index = 0; index < code->functions.count; index++) {
        function_disassemble(code, (int32_t)index, out);
    }
}
