// Reading the user's files, and handing files back.

import { type Engine, Lane } from "../engine/lane";
import type { RawFile } from "../engine/protocol";

/** Of rules, and of all that a link holds. */
export const MOST_BYTES = 2_000_000;
/** Of a file that holds more than the page will keep: a compendium, a workbook, or a saved page. */
export const MOST_BYTES_READ = 16_000_000;

/** A failure whose message is written for the user. */
export class Refusal extends Error {}

function checkSize(name: string, bytes: number, most: number): void {
  if (bytes <= most) return;
  const size = (Math.ceil(bytes / 1e5) / 10).toFixed(1);
  throw new Refusal(`“${name}” is ${size} MB, and this page opens such files of up to ${most / 1e6} MB.`);
}

export async function readRaw(file: File, most = MOST_BYTES_READ): Promise<RawFile> {
  checkSize(file.name, file.size, most);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal(`“${file.name}” could not be read.`);
  });
  return { name: file.name, bytes: new Uint8Array(bytes) };
}

/** The library works out the encoding, so a file reads here as it does on the command line. */
export async function readText(engine: Engine, file: RawFile): Promise<string> {
  checkSize(file.name, file.bytes.length, MOST_BYTES);
  const lane = new Lane(engine);
  const reply = await lane.run({ kind: "decode", file });
  lane.cancel();
  if (reply?.status === "ok") return (reply.output.text ?? "").replace(/\r\n?/g, "\n");
  const { message = "it is not plain text", advice = "" } = reply?.problems.find(({ isError }) => isError) ?? {};
  throw new Refusal(`“${file.name}” could not be opened: ${message}. ${advice && `Try: ${advice}`}`);
}

export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}
