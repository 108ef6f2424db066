// Opens the built page in Chromium, from a file and with the network off.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";

const BUILD = resolve(process.env.BUILD ?? "build");
export const MUSTER = join(BUILD, "muster");
export const PAGE_FILE = join(BUILD, "muster.html");
export const PAGE_URL = pathToFileURL(PAGE_FILE).href;

export const PHONE: BrowserContextOptions = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
export const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };

function findChromium(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("There is no chromium on PATH. Run scripts/setup test, or set CHROMIUM.");
  return found;
}

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    // Chromium cannot use its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/** What the command line answers, as JSON. */
export function muster(...words: string[]): unknown {
  return JSON.parse(execFileSync(MUSTER, [...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 28 }));
}
