// How a large, long game feels: each kind of tap against three frames at 60 Hz, and opening it against an empty game.
// A tap is timed from the click until its answer is in the page and laid out, so it includes storing the command.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { MUSTER, PAGE_URL, PHONE } from "./browser";

const COMPANIES = 40;
const PLATOONS_IN_EACH = 4;
const COMMANDS = 2000;
const ROUNDS = 20;
const OPENINGS = 9;

/** 200 units of ww2. Each platoon in turn is hit, tests and recovers, and a turn ends after every 48 commands. */
function makeGames(folder: string): void {
  const companies = Array.from({ length: COMPANIES }, (_, index) => `Company ${index + 1}`);
  const platoons = Array.from({ length: COMPANIES * PLATOONS_IN_EACH }, (_, index) => `Platoon ${index + 1}`);
  const rows = [
    "name,kind,parent,side,elements",
    ...companies.map((name, index) => `${name},Formation,,${index % 2 ? "red" : "blue"},2`),
    ...platoons.map((name, index) => `${name},Platoon,${companies[Math.floor(index / PLATOONS_IN_EACH)] ?? ""},,8`),
  ];
  const commands = Array.from({ length: COMMANDS }, (_, index) => {
    const platoon = `"${platoons[Math.floor(index / 4) % platoons.length] ?? ""}"`;
    const round = [`${platoon} hit dispersed=1`, `take ${platoon} platoon_test dice 10`, `set ${platoon} dispersed=0`];
    return (
      round[index % 4] ?? (index % 48 === 47 ? "end turn" : `set ${platoon} enemy_value=${((index >> 2) % 7) + 1}`)
    );
  });
  const muster = (words: string[], input = ""): unknown =>
    execFileSync(MUSTER, words, { cwd: folder, input, stdio: ["pipe", "ignore", "inherit"] });
  writeFileSync(join(folder, "army.csv"), rows.join("\n"));
  muster(["new", "empty.muster", "ww2"]);
  muster(["new", "large.muster", "ww2", "--seed", "1", "--roster", "army.csv"]);
  muster(["play", "large.muster"], commands.join("\n"));
}

/** Gives a clock of the CPU time of a whole tab, workers and all, in ms. A busy machine alters it little. */
export async function cpuClock(page: Page): Promise<() => Promise<number>> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  return async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN);
  };
}

/** Runs in the page, until nothing is being worked out or waiting to be drawn. */
async function settle(): Promise<void> {
  do await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
  while (document.querySelector(".battle [aria-busy]"));
}

/** Runs in the page. `target` is a selector, and then any words that the button must start with. */
async function timeTap([selector, words = ""]: string[]): Promise<number> {
  const isBusy = (): boolean => document.querySelector(".battle [aria-busy]:not(.live-odds)") !== null;
  const all = [...document.querySelectorAll<HTMLElement>(selector ?? "")];
  const target = all.find((each) => each.textContent.startsWith(words));
  if (!target) throw new Error(`There is no ${selector ?? ""} ${words} to tap.`);
  const start = performance.now();
  target.click();
  await new Promise<void>((answered) => {
    const watcher = new MutationObserver(look);
    function look(): void {
      if (isBusy()) return;
      watcher.disconnect();
      answered();
    }
    watcher.observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
    look();
  });
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

/** Runs in the page from its start, and notes when the board is first laid out. */
function noteOpening(): void {
  new MutationObserver((_, watcher) => {
    if (!document.querySelector(".board")?.getBoundingClientRect()) return;
    watcher.disconnect();
    document.body.dataset.opened = String(performance.now());
  }).observe(document, { subtree: true, childList: true });
}

async function openGame(browser: Browser, file: string): Promise<Page> {
  const page = await browser.newPage(PHONE);
  await page.addInitScript(noteOpening);
  await page.goto(PAGE_URL);
  await page.locator(".battle input[type=file]").setInputFiles(file);
  await page.locator(".board").waitFor();
  return page;
}

async function timeOpening(page: Page): Promise<number> {
  await page.reload();
  return Number(await page.locator("body[data-opened]").getAttribute("data-opened"));
}

export type Timings = Map<string, { elapsed: number; cpu: number }[]>;

async function timerOf(
  page: Page,
): Promise<(into: Timings, name: string, time: () => Promise<number>) => Promise<void>> {
  const cpuMs = await cpuClock(page);
  return async (into, name, time) => {
    await page.evaluate(settle);
    const before = await cpuMs();
    const elapsed = await time();
    into.set(name, [...(into.get(name) ?? []), { elapsed, cpu: (await cpuMs()) - before }]);
  };
}

export async function timeBattle(browser: Browser): Promise<{ taps: Timings; openings: Timings }> {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  makeGames(folder);
  const empty = await openGame(browser, join(folder, "empty.muster"));
  const large = await openGame(browser, join(folder, "large.muster"));
  rmSync(folder, { recursive: true });

  const [timeEmpty, timeLarge] = [await timerOf(empty), await timerOf(large)];
  const openings: Timings = new Map();
  for (let opening = 0; opening < OPENINGS; opening++) {
    await timeEmpty(openings, "an empty game", () => timeOpening(empty));
    await timeLarge(openings, "200 units, 2,000 commands", () => timeOpening(large));
  }
  await empty.close();

  const taps: Timings = new Map();
  const tap = (name: string, ...target: string[]): Promise<void> =>
    timeLarge(taps, name, () => large.evaluate(timeTap, target));
  for (let round = 1; round <= ROUNDS; round++) {
    await tap("a unit", `[data-unit="Platoon ${8 * round}"]`);
    await tap("an event", ".panel button", "Is defeated");
    await tap("Report it", ".panel button", "Report it");
    await tap("a die", ".panel .pad [data-value='10']");
    await tap("Undo", ".panel button", "Undo");
    await tap("Redo", ".board .thumb-bar button", "Redo");
    await tap("End turn", ".board .thumb-bar button", "End turn");
  }
  await large.close();
  return { taps, openings };
}
