// The large things that the page carries, which build.ts has gzipped to keep it small.

import { fromBase64 } from "./share_link";

export function unpack(id: "library" | "notices"): Response {
  const gzipped = new Blob([fromBase64(document.getElementById(id)?.textContent ?? "")]);
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip")));
}
