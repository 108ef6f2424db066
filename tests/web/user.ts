// Someone using the page: what they can do and see, found by role and label as a screen reader would.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS } from "../../interp/web/conversation/double_tap";
import type { ShareLink } from "../../interp/web/state/share_link";
import { DESKTOP, launch, PAGE_URL, PATIENCE_MS, PHONE } from "./browser";

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

export async function eventually(check: () => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

export function linkTo(shareLink: Partial<ShareLink>): string {
  const whole = { rules: "", files: [], check: "?", expression: "", inputs: [], given: "", seed: "", ...shareLink };
  return `${PAGE_URL}#1.${gzipSync(JSON.stringify(whole)).toString("base64url")}`;
}

export class User {
  taps = 0;
  private last = { x: 0, y: 0, time: 0 };

  constructor(
    readonly page: Page,
    /** Script errors, alerts and requests for the network. */
    readonly trouble: string[] = [],
  ) {}

  /** Waits until any link is opened and the rules are compiled. An answer may still be on its way. */
  async ready(): Promise<void> {
    await eventually(async () => {
      assert.ok(await this.page.evaluate(() => !location.hash && !document.querySelector("[aria-busy]:not(.work)")));
    });
  }

  async arrive(url = PAGE_URL): Promise<void> {
    await this.page.goto(url);
    await this.page.getByRole("tab", { name: "Design" }).waitFor();
    await this.ready();
  }

  /** The same, for someone who has not come for a battle. */
  async visit(url = PAGE_URL): Promise<void> {
    await this.arrive(url);
    if (await this.page.getByRole("tab", { name: "Battle", selected: true }).count()) await this.goTo("One check");
  }

  /** Opens rules as if from a friend. */
  async receive(text: string, asking: Partial<ShareLink> = {}): Promise<void> {
    await this.visit(linkTo({ rules: "club.rules", files: [["club.rules", text]], ...asking }));
  }

  async goTo(...tabs: string[]): Promise<void> {
    for (const name of tabs) await this.page.getByRole("tab", { name, exact: true }).click();
  }

  /** No thumb is as quick as this, so it waits until the page would not take it for half of a double tap. */
  async touch(part: Locator): Promise<void> {
    await part.scrollIntoViewIfNeeded();
    const box = (await part.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (Math.hypot(x - this.last.x, y - this.last.y) < 2 * DOUBLE_TAP_PIXELS) {
      await sleep(this.last.time + DOUBLE_TAP_MS - Date.now());
    }
    await part.click();
    this.last = { x, y, time: Date.now() };
    this.taps++;
    await this.ready();
  }

  async press(name: string): Promise<void> {
    await this.touch(this.page.getByRole("button", { name, exact: true }));
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true }).filter({ visible: true });
  }

  async choose(label: string, value: string): Promise<void> {
    await this.field(label).selectOption(value);
    await this.ready();
  }

  async sees(text: string | RegExp): Promise<void> {
    await this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async typeAtEnd(text: string): Promise<void> {
    await this.field("Rules").focus();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(text);
    await this.ready();
  }

  async startHouseRule(base: string, text: string): Promise<void> {
    await this.choose("Ruleset", base);
    await this.goTo("Design");
    await this.press("Make a house rule");
    await this.press("Start");
    await this.typeAtEnd(text);
  }

  /** Each outcome on show, with its exact chance. */
  async odds(): Promise<[value: string, chance: string][]> {
    const rows = this.page.locator(".work:not([aria-busy]) tr[data-value]").filter({ visible: true });
    return rows.evaluateAll((all) =>
      all.map((row): [string, string] => [
        row.getAttribute("data-value") ?? "",
        row.querySelector(".exact")?.getAttribute("title") ?? "",
      ]),
    );
  }

  /** All of it is on the screen, and not scrolled out of a part that holds it. */
  async hasInSight(part: Locator): Promise<void> {
    const inSight = (element: Element): Promise<number> =>
      new Promise((done) => new IntersectionObserver(([seen]) => done(seen?.intersectionRatio ?? 0)).observe(element));
    await eventually(async () => assert.ok((await part.evaluate(inSight)) > 0.99));
  }

  async seesChance(value: string, chance: string): Promise<void> {
    await eventually(async () => assert.equal(new Map(await this.odds()).get(value), chance));
  }

  async saves(button: string): Promise<{ name: string; text: string }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
  }

  async opens(...files: [name: string, content: string | Buffer][]): Promise<void> {
    await this.goTo("Share");
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Open files")]);
    await chooser.setFiles(
      files.map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })),
    );
  }
}

/** Runs `use` in a browser profile of its own. Any script error, alert or request for the network fails it. */
export async function asNewUser(device: BrowserContextOptions, use: (user: User) => Promise<void>): Promise<void> {
  browser ??= launch();
  const context = await (await browser).newContext({ ...device, offline: true, reducedMotion: "reduce" });
  const trouble: string[] = [];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => trouble.push(String(error.error().stack)));
  context.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || trouble.push(request.url()));
  context.on("dialog", (dialog) => {
    trouble.push(`a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  try {
    await use(new User(await context.newPage(), trouble));
    assert.deepEqual(trouble, []);
  } finally {
    await context.close();
  }
}

type Flow = (user: User, device: BrowserContextOptions) => Promise<void>;

export function onDesktop(name: string, flow: Flow): void {
  test(name, () => asNewUser(DESKTOP, (user) => flow(user, DESKTOP)));
}

export function atBothSizes(name: string, flow: Flow): void {
  test(`${name}, on a phone`, () => asNewUser(PHONE, (user) => flow(user, PHONE)));
  onDesktop(`${name}, on a desktop`, flow);
}
