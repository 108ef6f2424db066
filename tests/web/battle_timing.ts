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

/** Runs in the page. `target` is a selector, and then any words that the button must start with. */
async function timeTap([selector, words = ""]: string[]): Promise<number> {
  const isBusy = (): boolean => document.querySelector(".battle [aria-busy]:not(.live-odds)") !== null;
  const frame = (): Promise<unknown> => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
  do await frame();
  while (document.querySelector("[aria-busy]"));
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
    watcher.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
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

export interface BattleTimes {
  taps: Map<string, number[]>;
  openings: Map<string, number[]>;
}

export async function timeBattle(browser: Browser): Promise<BattleTimes> {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  makeGames(folder);
  const empty = await openGame(browser, join(folder, "empty.muster"));
  const large = await openGame(browser, join(folder, "large.muster"));
  rmSync(folder, { recursive: true });

  const times: BattleTimes = { taps: new Map(), openings: new Map() };
  const note = (list: Map<string, number[]>, name: string, time: number): unknown =>
    list.set(name, [...(list.get(name) ?? []), time]);
  for (let opening = 0; opening < OPENINGS; opening++) {
    note(times.openings, "an empty game", await timeOpening(empty));
    note(times.openings, "200 units, 2,000 commands", await timeOpening(large));
  }
  await empty.close();

  const tap = async (name: string, ...target: string[]): Promise<unknown> =>
    note(times.taps, name, await large.evaluate(timeTap, target));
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
  return times;
}
