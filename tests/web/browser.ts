// Opens the built page in Chromium, from a file and with the network off.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContextOptions, chromium, type LaunchOptions } from "playwright-core";

export const BUILD = resolve(process.env.BUILD ?? "build");
export const MUSTER = join(BUILD, "muster");
export const PAGE_FILE = join(BUILD, "muster.html");
export const PAGE_URL = pathToFileURL(PAGE_FILE).href;

/** Far beyond any step, so that a busy machine does not fail one. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

export const PHONE: BrowserContextOptions = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
export const NARROW: BrowserContextOptions = { ...PHONE, viewport: { width: 320, height: 568 } };
export const DESKTOP: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };

/** `setting` is a variable of the environment that may give its path. */
export function findProgram(name: string, setting: string): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = process.env[setting] ?? onPath.find(existsSync);
  if (!found) throw new Error(`There is no ${name} on PATH. Run scripts/setup test, or set ${setting}.`);
  return found;
}

export function launchOptions(executablePath = findProgram("chromium", "CHROMIUM")): LaunchOptions {
  return {
    executablePath,
    // Chromium cannot use its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  };
}

/** The shell is Chromium without its windows, each of which takes as long to make as a short test takes to run. */
export function launch(): Promise<Browser> {
  return chromium.launch(launchOptions(findProgram("chromium-headless-shell", "CHROMIUM")));
}

/** What the command line answers, as JSON. */
export function muster(...words: string[]): unknown {
  return JSON.parse(execFileSync(MUSTER, [...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 28 }));
}
