// Moves text in and out of the WebAssembly memory.

export type Pointer = number;

export interface Allocator {
  memory: WebAssembly.Memory;
  allocate(size: number): Pointer;
  release(block: Pointer): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Heap {
  private lent: Pointer[] = [];

  constructor(private readonly allocator: Allocator) {}

  /** A view is good only until the next call into the library, which may move the memory. */
  bytes(start: Pointer, length?: number): Uint8Array {
    return new Uint8Array(this.allocator.memory.buffer, start >>> 0, length);
  }

  words(start: Pointer, count: number): Uint32Array {
    return new Uint32Array(this.allocator.memory.buffer, start >>> 0, count);
  }

  /** Without a length, reads to the NUL. NULL reads as "". */
  read(start: Pointer, length?: number): string {
    return start === 0 ? "" : decoder.decode(this.bytes(start, length ?? this.bytes(start).indexOf(0)));
  }

  lendText(text: string): [start: Pointer, length: number] {
    return this.lendBytes([encoder.encode(text)]);
  }

  /** Joins the pieces, and ends them with a NUL that the length leaves out. */
  lendBytes(pieces: Uint8Array[]): [start: Pointer, length: number] {
    const start = this.lend(pieces.reduce((sum, { length }) => sum + length, 1));
    let length = 0;
    for (const piece of pieces) {
      this.bytes(start).set(piece, length);
      length += piece.length;
    }
    this.bytes(start)[length] = 0;
    return [start, length];
  }

  releaseAll(): void {
    for (const block of this.lent.splice(0)) this.allocator.release(block);
  }

  private lend(size: number): Pointer {
    const block = this.allocator.allocate(size);
    if (block === 0) throw new RangeError("out of memory");
    this.lent.push(block);
    return block;
  }
}
