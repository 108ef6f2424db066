// Usage: node build.cjs PAGE.html FOLDER, from the project's root.
// Makes the site: the page, with a manifest, icons and a service worker. Every address in it is relative, so that it
// works in any folder of any host.

import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { transformSync } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GREEN, iconPicture, IVORY } from "./icon";

const MANIFEST = "manifest.json";
const APPLE_ICON = "apple-touch-icon.png";

const ICONS = [
  { src: "icon-192.png", pixels: 192, purpose: "any" },
  { src: "icon-512.png", pixels: 512, purpose: "any" },
  { src: "icon-maskable-512.png", pixels: 512, purpose: "maskable" },
];

/** The single file, with links to the other files and a security policy that lets it fetch them. */
function pageOf(single: string, version: string): string {
  const links = [
    // Without `crossorigin`, a manifest is fetched with no password, which a members' area would refuse.
    `<link data-site rel="manifest" href="${MANIFEST}" crossorigin="use-credentials">`,
    `<link data-site rel="apple-touch-icon" href="${APPLE_ICON}">`,
    `<meta data-site name="theme-color" content="${GREEN}">`,
    `<meta data-site name="version" content="${version}">`,
  ];
  return single
    .replace("worker-src", "manifest-src 'self'; worker-src 'self'")
    .replace("img-src", "img-src 'self'")
    .replace("</title>", `</title>\n${links.join("\n")}`);
}

function manifest(): string {
  const icons = ICONS.map(({ src, pixels, purpose }) => ({
    src,
    sizes: `${pixels}x${pixels}`,
    type: "image/png",
    purpose,
  }));
  const description = "Umpires a tabletop wargame: who must test, the odds, and what each unit then does.";
  const look = { display: "standalone", theme_color: GREEN, background_color: IVORY, icons };
  const names = { name: "Muster", short_name: "Muster", description, lang: "en-GB" };
  return JSON.stringify({ ...names, start_url: "index.html", scope: "./", ...look }, null, 2) + "\n";
}

function png(pixels: number, isMaskable: boolean): Uint8Array {
  const picture = new Resvg(iconPicture(isMaskable ? "maskable" : "rounded"), {
    fitTo: { mode: "width", value: pixels },
  });
  return picture.render().asPng();
}

function serviceWorker(version: string, files: string[]): string {
  const define = { VERSION: JSON.stringify(version), FILES: JSON.stringify(files) };
  const source = readFileSync("interp/web/site/service_worker.ts", "utf8");
  return transformSync(source, { loader: "ts", format: "iife", define }).code;
}

async function main([page = "", folder = ""]: string[]): Promise<void> {
  await initWasm(readFileSync(require.resolve("@resvg/resvg-wasm/index_bg.wasm")));
  const single = readFileSync(page, "utf8");
  const files = new Map<string, string | Uint8Array>([
    ["index.html", pageOf(single, "")],
    [MANIFEST, manifest()],
    [APPLE_ICON, png(180, true)],
    ...ICONS.map(({ src, pixels, purpose }) => [src, png(pixels, purpose === "maskable")] as const),
  ]);
  // The version is a hash of all the files, so that any change to them is an update.
  const hash = createHash("sha256");
  for (const content of files.values()) hash.update(content);
  const version = hash.digest("hex").slice(0, 16);
  files.set("index.html", pageOf(single, version));
  files.set("service-worker.js", serviceWorker(version, [...files.keys()]));

  mkdirSync(folder, { recursive: true });
  for (const [name, content] of files) writeFileSync(join(folder, name), content);
}

void main(process.argv.slice(2));
