// Each bundled battle script, played through the screens, ends in the same state as at the command line.

import { test } from "node:test";
import { PAGE_URL } from "./browser";
import { tabOf, TOUCH_SCREEN } from "./browsers/chromium";
import { Thumb } from "./browsers/thumb";
import { Script, SYSTEMS } from "./browsers/script";
import { asNewUser } from "./user";

for (const system of SYSTEMS) {
  test(`the ${system} battle ends as it does at the command line`, () =>
    asNewUser(TOUCH_SCREEN, async ({ page }) => {
      const thumb = new Thumb(tabOf(page));
      const script = new Script(thumb, system);
      await thumb.visit(PAGE_URL);
      await script.start();
      await script.play();
      await script.assertSameState();
    }));
}
