// Chromium, by Playwright.

import type { Page } from "playwright-core";
import { SCREEN, type Tab } from "./tab";

export const TOUCH_SCREEN = { viewport: SCREEN, isMobile: true, hasTouch: true };

export function tabOf(page: Page): Tab {
  return {
    goTo: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (expression) => page.evaluate(expression),
    tap: ({ x, y }) => page.touchscreen.tap(x, y),
    type: (text) => page.keyboard.type(text),
    close: () => page.close(),
  };
}
