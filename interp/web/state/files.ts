// Reading the user's files, and handing files back.

export const MOST_BYTES = 2_000_000;

/** A failure whose message is written for the user. */
export class Refusal extends Error {}

function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export async function readText(file: File): Promise<string> {
  if (file.size > MOST_BYTES) {
    const size = (Math.ceil(file.size / 1e5) / 10).toFixed(1);
    throw new Refusal(`“${file.name}” is ${size} MB, and this page opens files of up to ${MOST_BYTES / 1e6} MB.`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal(`“${file.name}” could not be read.`);
  });
  const text = decode(new Uint8Array(bytes));
  if (text.includes("\0"))
    throw new Refusal(`“${file.name}” is not plain text. Save it as text or CSV, and try again.`);
  return text.replace(/\r\n?/g, "\n");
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
