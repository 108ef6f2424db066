// Usage: node build.cjs LIBRARY.wasm SOURCES PAGE.html, from the project's root.
// Puts the scripts, the style, the library and the licence notices into one file.

import { buildSync, type BuildOptions } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";

const HERE = "interp/web";
const BATTLES = "examples/battles";
const MOST_BYTES = 2_500_000;

function read(path: string): string {
  return readFileSync(path, "utf8");
}

function bundle(entry: string, options: BuildOptions = {}): { code: string; inputs: string[] } {
  const { outputFiles, metafile } = buildSync({
    ...options,
    entryPoints: [`${HERE}/${entry}`],
    target: ["chrome100", "firefox113", "safari16.4"],
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return { code: outputFiles.map((file) => file.text).join(""), inputs: Object.keys(metafile.inputs) };
}

function armies(): Record<string, string> {
  const rosters = readdirSync(BATTLES).filter((name) => name.endsWith(".csv"));
  return Object.fromEntries(rosters.map((name) => [basename(name, ".csv"), read(`${BATTLES}/${name}`)]));
}

function notices(sources: string, scripts: string[]): string {
  const packages = new Set(scripts.flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  const texts = [
    ...[...packages].sort().map((name) => [name, `${HERE}/node_modules/${name}/LICENSE`]),
    ["saxen, which read-excel-file has a copy of", `${HERE}/node_modules/saxen/LICENSE`],
    ["GMP (mini-gmp)", `${sources}/gmp/debian/copyright`],
    ["libcsv", `${sources}/libcsv/debian/copyright`],
    ["cmark-gfm", `${sources}/cmark-gfm/COPYING`],
    ["Jansson", `${sources}/jansson/LICENSE`],
    ["libxml2", `${sources}/libxml2/Copyright`],
    ["LibYAML", `${sources}/libyaml/License`],
    ["SQLite", `${sources}/sqlite3/LICENSE.md`],
    ["utf8proc", `${sources}/utf8proc/LICENSE.md`],
    ["wasi-libc", "/usr/share/doc/wasi-libc/copyright"],
    ["GNU Lesser General Public License 3, for GMP", `${sources}/gmp/COPYING.LESSERv3`],
    ["GNU General Public License 3, which that refers to", `${sources}/gmp/COPYINGv3`],
    ["GNU Lesser General Public License 2.1, for libcsv", `${sources}/libcsv/COPYING.LESSER`],
    ["Apache License 2.0, for wasi-libc", "/usr/share/common-licenses/Apache-2.0"],
  ];
  const text = texts.map(([name = "", path = ""]) => `==== ${name} ====\n\n${read(path).trim()}\n`).join("\n");
  return text.replaceAll("\f", "");
}

/** As `unpack` (state/packed.ts) reads it. */
function packed(content: Buffer | string): string {
  return gzipSync(content, { level: 9 }).toString("base64");
}

/** Only the page's own script may run, and nothing may be fetched or sent. */
function policyFor(script: string): string {
  return [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

function main([wasm = "", sources = "", target = ""]: string[]): void {
  const worker = bundle("engine/worker.ts");
  const script = bundle("main.ts", {
    define: { WORKER_SCRIPT: JSON.stringify(worker.code), ARMIES: JSON.stringify(armies()) },
  });
  if (/<!--|<\/script/i.test(script.code)) throw new Error("The script holds text that would end its element.");
  const parts: Record<string, string> = {
    policy: policyFor(script.code),
    style: bundle("style/page.css").code,
    script: script.code,
    library: packed(readFileSync(wasm)),
    notices: packed(notices(sources, [...script.inputs, ...worker.inputs])),
  };
  const page = read(`${HERE}/page.html`).replace(/\{\{(\w+)\}\}/g, (whole, name: string) => parts[name] ?? whole);
  if (Buffer.byteLength(page) >= MOST_BYTES) throw new Error(`The page has grown to ${Buffer.byteLength(page)} bytes.`);
  writeFileSync(target, page);
}

main(process.argv.slice(2));
