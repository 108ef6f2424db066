/* A program as text. It shows no places, so rules that differ only in their layout read the same. */
#ifndef MUSTER_BYTECODE_DISASSEMBLE_H
#define MUSTER_BYTECODE_DISASSEMBLE_H

#include "lang/bytecode/program.h"

void function_disassemble(const program *code, int32_t index, buffer *out);
void program_disassemble(const program *code, buffer *out);

#endif
