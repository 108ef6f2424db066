// Someone with one thumb, in any browser. Each tap is a real one, on a part of the screen that can be seen.

import assert from "node:assert/strict";
import { DOUBLE_TAP_PIXELS } from "../../../interp/web/conversation/double_tap";
import { eventually } from "../user";
import type { Point, Tab } from "./tab";

/** A CSS selector, and the label or text that picks one of its matches. */
export type Part = [selector: string, name?: string];

// The functions from here to the class are sent to the page as text, so each stands alone.

function find([selector, name]: Part): HTMLElement | undefined {
  const isNamed = (each: Element): boolean => (each.getAttribute("aria-label") ?? each.textContent.trim()) === name;
  return [...document.querySelectorAll<HTMLElement>(selector)].find(
    (each) => each.getClientRects().length > 0 && !each.closest("[inert]") && (!name || isNamed(each)),
  );
}

/** A point of the element that is not covered, and is too far from the last tap to be taken for a double one. */
function aimAt(element: HTMLElement | undefined, last: Point, apart: number): Point | undefined {
  if (!element || element.matches(":disabled")) return undefined;
  element.scrollIntoView({ block: "center" });
  const { left, top, width, height } = element.getBoundingClientRect();
  const shares = [0.5, 0.15, 0.85];
  return shares
    .flatMap((down) => shares.map((across) => ({ x: left + width * across, y: top + height * down })))
    .map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }))
    .filter(({ x, y }) => element.contains(document.elementFromPoint(x, y)))
    .find(({ x, y }) => Math.hypot(x - last.x, y - last.y) >= apart);
}

/** Odds may still be on their way: nobody has to wait for them. */
function isAtRest(): boolean {
  return document.querySelector("main") !== null && !document.querySelector("[aria-busy]:not(.work)");
}

interface Watched {
  clicks: number;
  errors: string[];
  saved?: Blob;
}

/** Counts clicks, notes errors, and catches a file that is saved, which each browser would put in its own place. */
function watch(): Watched {
  const page = window as { watched?: Watched };
  if (page.watched) return page.watched;
  const watched: Watched = (page.watched = { clicks: 0, errors: [] });
  addEventListener("click", () => watched.clicks++, { capture: true });
  addEventListener("error", ({ message }) => watched.errors.push(message));
  addEventListener("unhandledrejection", ({ reason }) => watched.errors.push(String(reason)));
  addEventListener("securitypolicyviolation", ({ violatedDirective }) => watched.errors.push(violatedDirective));
  const addressOf = URL.createObjectURL.bind(URL);
  URL.createObjectURL = (blob: Blob): string => addressOf((watched.saved = blob));
  HTMLAnchorElement.prototype.click = (): void => undefined;
  return watched;
}

async function savedBytes(watched: Watched): Promise<string> {
  const bytes = new Uint8Array((await watched.saved?.arrayBuffer()) ?? []);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** A browser draws a list's options outside the page, where a driver cannot tap them. */
function pick(list: HTMLSelectElement, start: string): boolean {
  const option = [...list.options].find(({ value }) => value.toLowerCase().startsWith(start.toLowerCase()));
  if (option) list.value = option.value;
  return option !== undefined && list.dispatchEvent(new Event("change", { bubbles: true }));
}

function call(code: (...values: never[]) => unknown, ...values: string[]): string {
  return `(${code.toString()})(${values.join(", ")})`;
}

function element(part: Part): string {
  return call(find, JSON.stringify(part));
}

export class Thumb {
  private last: Point = { x: -1000, y: -1000 };

  constructor(readonly tab: Tab) {}

  /** Waits for the page to have done all that it was asked, and for a tap to have reached it. */
  async rest(clicks = 0): Promise<void> {
    let errors: string[] = [];
    await eventually(async () => {
      const [isDone, watched] = (await this.tab.evaluate(`[${call(isAtRest)}, ${call(watch)}]`)) as [boolean, Watched];
      errors = watched.errors;
      assert.ok(errors.length > 0 || (isDone && watched.clicks >= clicks), "the page is still busy");
    });
    assert.deepEqual(errors, []);
  }

  async visit(url: string): Promise<void> {
    await this.tab.goTo(url);
    await this.rest();
  }

  async reload(): Promise<void> {
    await this.tab.reload();
    await this.rest();
  }

  async has(...part: Part): Promise<boolean> {
    return (await this.tab.evaluate(`!!${element(part)}`)) as boolean;
  }

  async read(...part: Part): Promise<string> {
    return (await this.tab.evaluate(`${element(part)}?.innerText ?? ""`)) as string;
  }

  async sees(words: RegExp): Promise<void> {
    await eventually(async () => assert.match(await this.read("body"), words));
  }

  /** A tap that waits for nothing, since it may load another page. Gives the number of clicks before it. */
  async touch(...part: Part): Promise<number> {
    let clicks = 0;
    await eventually(async () => {
      const aim = call(aimAt, element(part), JSON.stringify(this.last), String(DOUBLE_TAP_PIXELS));
      const seen = (await this.tab.evaluate(`[${aim} ?? null, ${call(watch)}.clicks]`)) as [Point | null, number];
      assert.ok(seen[0], `${part.join(" ")} cannot be tapped in:\n${await this.read("body")}`);
      [this.last, clicks] = [seen[0], seen[1]];
    });
    await this.tab.tap(this.last);
    return clicks;
  }

  async tap(...part: Part): Promise<void> {
    await this.rest((await this.touch(...part)) + 1);
  }

  press(name: string): Promise<void> {
    return this.tap("button", name);
  }

  /** Sets a switch to "yes" or "no", picks from a list by the start of a value, or types in a box. */
  async enter(selector: string, value: string): Promise<void> {
    const control = element([selector]);
    if (await this.has(`select${selector}`)) {
      assert.ok(await this.tab.evaluate(call(pick, control, JSON.stringify(value))), `${selector} has no ${value}`);
    } else if (await this.has(`[type=checkbox]${selector}`)) {
      if ((await this.has(`${selector}:checked`)) !== (value === "yes")) await this.tap(selector);
    } else {
      await this.tap(selector);
      await this.tab.evaluate(`${control}.select()`);
      await this.tab.type(value);
      await eventually(async () => assert.equal(await this.tab.evaluate(`${control}.value`), value));
    }
    await this.rest();
  }

  /** Presses a button that saves a file, and gives the file. */
  async save(name: string): Promise<Buffer> {
    await this.press(name);
    return Buffer.from((await this.tab.evaluate(call(savedBytes, call(watch)))) as string, "base64");
  }
}
