// One battle in each browser other than Chromium, in which all the other tests run.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PAGE_URL } from "./browser";
import { openFirefox } from "./browsers/firefox";
import { Script } from "./browsers/script";
import { Thumb } from "./browsers/thumb";
import { openWebKit } from "./browsers/webkit";
import { filesIn, Host } from "./site/host";

const THROWN_SO_FAR = ".pad .slot.filled";

for (const [name, open] of Object.entries({ Firefox: openFirefox, WebKit: openWebKit })) {
  test(name, async (browser) => {
    const thumb = new Thumb(await open());
    browser.after(() => thumb.tab.close());

    await browser.test("plays a battle from the single file, with a reload between two dice of a throw", async () => {
      const script = new Script(thumb, "stand_count");
      let afterReload: string | undefined;
      script.beforeDie = async (): Promise<void> => {
        if (afterReload !== undefined || !(await thumb.has(THROWN_SO_FAR))) return;
        await thumb.reload();
        afterReload = await thumb.read(THROWN_SO_FAR);
      };
      await thumb.visit(PAGE_URL);
      await script.start();
      await script.play();
      assert.equal(afterReload, "1"); // The script's first dice are a d6 of 5, and then 2d6 of 1 and 2.
      await script.assertSameState();
    });

    await browser.test("opens the site, and its game, with no signal", () =>
      Host.serve(async (host) => {
        const script = new Script(thumb, "stand_count");
        await thumb.visit(host.upload("/club/", filesIn()));
        await thumb.sees(/works with no signal/);
        await script.start();
        await thumb.tab.evaluate("navigator.serviceWorker.ready.then(() => true)");
        host.hasSignal = false;
        await thumb.reload();
        await script.play(script.lines.slice(0, 1));
        await script.assertSameState();
      }),
    );
  });
}
