// A share link is rules and a question in one word that is safe in a link or a page: "1." and then JSON, gzipped, in
// base64url. Gzip's checksum shows up a link that was cut short or altered.

import { MOST_BYTES, Refusal } from "./files";
import type { Files } from "./file_store";

export interface Asking {
  /** With no check, the question is the expression. */
  check: string;
  expression: string;
  inputs: [name: string, value: string][];
  given: string;
  seed: string;
}

export interface ShareLink extends Asking {
  /** A bundled ruleset's name, or the name of one of `files`. */
  rules: string;
  files: Files;
}

const VERSION = "1";
const MOST_FILES = 64;
const MOST_INPUTS = 1000;
const DAMAGED = "This link is damaged: part of it was probably lost on the way. Ask for it again.";
const TOO_LARGE = `These rules come to more than ${MOST_BYTES / 1e6} MB, which is more than a link or a page can carry.`;

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

function toBase64(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function isPairs(value: unknown, most: number): value is [string, string][] {
  const isPair = (pair: unknown): boolean =>
    Array.isArray(pair) && pair.length === 2 && pair.every((part) => typeof part === "string");
  return Array.isArray(value) && value.length <= most && value.every(isPair);
}

export function isFileName(name: string): boolean {
  return /^[^/\\\p{C}]{1,200}\.rules$/u.test(name);
}

export function isShareLink(value: unknown): value is ShareLink {
  const { rules, files, check, expression, inputs, given, seed } = (value ?? {}) as Record<string, unknown>;
  return (
    [rules, check, expression, given, seed].every((text) => typeof text === "string") &&
    isPairs(inputs, MOST_INPUTS) &&
    isPairs(files, MOST_FILES) &&
    files.every(([name]) => isFileName(name)) &&
    new Map(files).size === files.length
  );
}

/** Stops at the limit, since a short link can unpack to gigabytes. */
async function unzip(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw new Refusal(TOO_LARGE);
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

export async function wrap(shareLink: ShareLink): Promise<string> {
  const json = new Blob([JSON.stringify(shareLink)]);
  if (json.size > MOST_BYTES) throw new Refusal(TOO_LARGE);
  if (shareLink.files.length > MOST_FILES) throw new Refusal(`A link or a page can carry at most ${MOST_FILES} files.`);
  const zipped = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  return `${VERSION}.${toBase64(new Uint8Array(zipped))}`;
}

export async function unwrap(word: string): Promise<ShareLink> {
  const [, version, body = ""] = /^(\d+)\.([\w-]+)/.exec(word) ?? [];
  if (version && version !== VERSION) throw new Refusal("This link was made by a newer Muster page than this one.");
  try {
    const shareLink: unknown = JSON.parse(await unzip(fromBase64(body)));
    if (isShareLink(shareLink)) return shareLink;
  } catch (error) {
    if (error instanceof Refusal) throw error;
  }
  throw new Refusal(DAMAGED);
}
