// What is on the screen must fit its width, and pass axe-core's audit of accessibility.

import axe from "axe-core";
import assert from "node:assert/strict";
import { eventually, type User } from "./user";

export async function auditView(user: User): Promise<void> {
  await eventually(async () => assert.equal(await user.page.locator("[aria-busy]").count(), 0));
  if (!(await user.page.evaluate(() => "axe" in window))) await user.page.evaluate(axe.source);
  const faults = await user.page.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ iframes: false });
    const overflowing = [
      document.documentElement,
      ...document.querySelectorAll(".view, .questions, .dock, .battle .body, .battle .foot, .army"),
    ]
      .filter((part) => part.scrollWidth > part.clientWidth)
      .map((part) => `too wide: ${part.className}`);
    return [...violations.map(({ help, nodes }) => `${help}: ${nodes[0]?.html ?? ""}`), ...overflowing];
  });
  assert.deepEqual(faults, []);
}
