// The page's speed. battle_timing.ts says how a battle is timed.
// Here it is how long each bundled check's odds take to follow a touch, against one frame at 60 Hz. The time runs from the click
// on a control to the new figures being in the page and laid out, the trip to the worker and back included.
// CPU time is that of the whole tab for each touch, with its painting and the sliding of the bars.

import type { Browser } from "playwright-core";
import { checksIn, type Listing, rulesetsIn, type Summary } from "../../interp/web/engine/answers";
import { cpuClock, timeBattle, type Timings } from "./battle_timing";
import { launch, muster, PAGE_URL, PHONE } from "./browser";

const FRAME_MS = 1000 / 60;
const TOUCHES = 60;

/** Runs in the page. Each control is touched, then touched back. */
async function timeTouches(touches: number): Promise<number[]> {
  const all = (selector: string): HTMLElement[] => [...document.querySelectorAll<HTMLElement>(`.at-table ${selector}`)];
  const [odds] = all(".odds .work");
  const round = [
    ...all("[role=switch]").flatMap((box) => [box, box]),
    ...all(".stepper").flatMap((stepper) =>
      [...stepper.querySelectorAll("button")].sort((a, b) => +a.disabled - +b.disabled),
    ),
  ];
  const times = [];
  for (let touch = 0; odds && round.length > 0 && touch < touches; touch++) {
    await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    const start = performance.now();
    round[touch % round.length]?.click();
    await new Promise<void>((answered) => {
      new MutationObserver((_, watcher) => {
        watcher.disconnect();
        answered();
      }).observe(odds, { attributeFilter: ["aria-busy"] });
    });
    odds.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  return times;
}

function row(...cells: string[]): void {
  console.log(cells.map((cell, index) => (index === 0 ? cell.padEnd(44) : cell.padStart(12))).join(""));
}

function medianOf(times: number[]): number {
  return [...times].sort((a, b) => a - b)[times.length >> 1] ?? NaN;
}

function printTimings(title: string, against: string, timings: Timings, peerMs: number): void {
  row(title, "median ms", against, "slowest ms", "CPU ms");
  for (const [name, all] of timings) {
    const times = all.map(({ elapsed }) => elapsed);
    const [median, cpu] = [medianOf(times), medianOf(all.map((each) => each.cpu))];
    row(name, median.toFixed(1), (median / peerMs).toFixed(2), Math.max(...times).toFixed(1), cpu.toFixed(1));
  }
}

async function benchBattle(browser: Browser): Promise<void> {
  const { taps, openings } = await timeBattle(browser);
  const emptyMs = medianOf(openings.get("an empty game")?.map(({ elapsed }) => elapsed) ?? []);
  printTimings("200 units, 2,000 commands: a tap on", "of 3 frames", taps, 3 * FRAME_MS);
  console.log();
  printTimings("From a reload to the board", "of empty", openings, emptyMs);
}

async function benchChecks(browser: Browser): Promise<void> {
  const page = await browser.newPage(PHONE);
  await page.goto(PAGE_URL);
  await page.getByRole("tab", { name: "One check" }).click();
  const cpuMs = await cpuClock(page);
  row("From a touch to the odds", "median ms", "of a frame", "slowest ms", "CPU ms");
  for (const { name } of rulesetsIn(muster("list") as Listing)) {
    await page.getByLabel("Ruleset").selectOption(name);
    for (const check of checksIn(muster("show", name) as Summary).filter(
      ({ main, kind }) => main && kind !== "scenario",
    )) {
      await page.locator(".at-table").getByLabel("Check", { exact: true }).selectOption(check.name);
      await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
      // A check that its unit may not take, as things stand, has no odds to time.
      if (!(await page.locator(".at-table .odds table").first().isVisible())) continue;
      const before = await cpuMs();
      const times = (await page.evaluate(timeTouches, TOUCHES)).sort((a, b) => a - b);
      const cpu = ((await cpuMs()) - before) / times.length;
      const [median, slowest] = [times[times.length >> 1], times.at(-1)];
      if (median === undefined || slowest === undefined) continue;
      row(
        `${name} ${check.name}`,
        median.toFixed(1),
        (median / FRAME_MS).toFixed(2),
        slowest.toFixed(1),
        cpu.toFixed(1),
      );
    }
  }
  await page.close();
}

async function main(): Promise<void> {
  const browser = await launch();
  try {
    await benchChecks(browser);
    console.log();
    await benchBattle(browser);
  } finally {
    await browser.close();
  }
}

void main();
