// Someone umpiring a battle on the page, with one thumb.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import type { BrowserContextOptions, Locator } from "playwright-core";
import { PHONE } from "./browser";
import { asNewUser, eventually, User } from "./user";

export class Player extends User {
  /** The screen that lies over the board. */
  get panel(): Locator {
    return this.page.locator(".panel");
  }

  card(unit: string): Locator {
    return this.page.locator(`button.unit[data-unit=${JSON.stringify(unit)}]`);
  }

  unitNames(): Promise<string[]> {
    return this.page.locator("[data-unit].unit:visible strong").allTextContents();
  }

  async cardSays(unit: string, words: RegExp): Promise<void> {
    await eventually(async () => assert.match((await this.card(unit).textContent()) ?? "", words));
  }

  /** What the panel shows in large type. */
  orders(): Promise<string[]> {
    return this.panel.locator(".orders p").allTextContents();
  }

  /** The outcomes that lead the panel, each with its exact chance. */
  async chances(): Promise<Record<string, string>> {
    const pairs = await this.panel
      .locator(".chances")
      .first()
      .locator("li[data-value]")
      .evaluateAll((all) => all.map((each) => [each.getAttribute("data-value"), each.getAttribute("title")]));
    return Object.fromEntries(pairs) as Record<string, string>;
  }

  async tick(label: string): Promise<void> {
    await this.touch(this.field(label));
  }

  /** Of two buttons with one name, the panel's is the one within reach. */
  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true }).last();
  }

  override async press(name: string | RegExp): Promise<void> {
    await this.touch(this.button(name));
  }

  async tap(...names: (string | RegExp)[]): Promise<void> {
    for (const name of names) await this.press(name);
  }

  async pick(unit: string): Promise<void> {
    await this.touch(this.card(unit));
  }

  /** Taps in real dice or cards, by their values. */
  async throws(...faces: (number | string)[]): Promise<void> {
    for (const face of faces) await this.touch(this.panel.locator(`.pad [data-value="${face}"]`));
  }

  /** From the list of games. It leaves the setup on the screen. */
  async chooseRules(rules: string): Promise<void> {
    await this.touch(this.page.locator(`button[data-rules="${rules}"]`));
  }

  /** From the list of games, with the ready-made armies. */
  async start(rules: string): Promise<void> {
    await this.chooseRules(rules);
    await this.press("Start the battle");
  }

  async gives(control: Locator, name: string, content: string | Buffer): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.touch(control)]);
    await chooser.setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    await this.ready();
  }

  async opensGame(name: string, content: string | Buffer): Promise<void> {
    await this.gives(this.button("Open a game file"), name, content);
  }

  async downloads(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFile(await download.path());
  }

  /** From the board, and back to it. */
  async gameFile(): Promise<Buffer> {
    await this.press("More");
    const file = await this.downloads("Save the game as a file");
    await this.press("Close");
    return file;
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.page.locator(".battle > *").waitFor();
    await this.ready();
  }

  /** Another tab of the same browser. */
  async secondTab(): Promise<Player> {
    const other = new Player(await this.page.context().newPage(), this.trouble);
    await other.arrive();
    return other;
  }
}

export function asNewPlayer(device: BrowserContextOptions, play: (player: Player) => Promise<void>): Promise<void> {
  return asNewUser(device, ({ page, trouble }) => play(new Player(page, trouble)));
}

/** The flow begins at the list of games. */
export function atTheTable(name: string, flow: (player: Player) => Promise<void>, device = PHONE): void {
  test(name, () =>
    asNewPlayer(device, async (player) => {
      await player.arrive();
      await flow(player);
    }),
  );
}
