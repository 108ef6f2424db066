// Firefox, by Puppeteer and WebDriver BiDi.

import { launch } from "puppeteer-core";
import { findProgram, PATIENCE_MS } from "../browser";
import { SCREEN, type Tab } from "./tab";

const NO_BACKGROUND_NETWORKING = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.push.connection.enabled": false,
};

export async function openFirefox(): Promise<Tab> {
  const browser = await launch({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "FIREFOX"),
    extraPrefsFirefox: NO_BACKGROUND_NETWORKING,
    timeout: PATIENCE_MS,
  });
  const page = (await browser.pages())[0] ?? (await browser.newPage());
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport(SCREEN);
  return {
    goTo: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (expression) => page.evaluate(expression),
    tap: ({ x, y }) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    close: () => browser.close(),
  };
}
