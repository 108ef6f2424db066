// A game file as a row of blocks. SQLite rewrites only a few of its pages for a command, so only a few blocks differ.

import type { Bytes, GameChange, GameImage } from "./protocol";

const BLOCK_BYTES = 16384;

export const NO_GAME: GameImage = { stamp: "", blocks: [] };

export function newStamp(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** It compares four bytes at a time, since it goes through the whole file at each command. */
function same(a: Uint8Array, b: Uint8Array | undefined): boolean {
  if (a.length !== b?.length || (a.length | a.byteOffset | b.byteOffset) % 4 !== 0) return false;
  const ours = new Int32Array(a.buffer, a.byteOffset, a.length / 4);
  const theirs = new Int32Array(b.buffer, b.byteOffset, b.length / 4);
  for (let index = 0; index < ours.length; index++) if (ours[index] !== theirs[index]) return false;
  return true;
}

export function changeFrom(before: GameImage, file: Uint8Array): GameChange {
  const blockCount = Math.ceil(file.length / BLOCK_BYTES);
  const blocks: [number, Bytes][] = [];
  for (let index = 0; index < blockCount; index++) {
    const block = file.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES);
    if (!same(block, before.blocks[index])) blocks.push([index, block.slice()]);
  }
  return { stamp: newStamp(), blockCount, blocks };
}

export function changed(before: GameImage, change: GameChange): GameImage {
  const blocks = before.blocks.slice(0, change.blockCount);
  for (const [index, block] of change.blocks) blocks[index] = block;
  return { stamp: change.stamp, blocks };
}
