// The page as a whole: its size, its notices, strangers' text, and who can use it.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { auditView } from "./audit";
import { PAGE_FILE, PHONE } from "./browser";
import { asNewUser, onDesktop, type User } from "./user";

test("the page is under 2.5 MB", () => assert.ok(statSync(PAGE_FILE).size < 2_500_000));

onDesktop("it carries its libraries' notices", async (user) => {
  await user.visit();
  await user.goTo("Share");
  await user.press("Licences");
  const text = await user.field("Licence texts").innerText();
  for (const owed of [
    "Marijn Haverbeke",
    "Petri Lehtinen",
    "Robert Gamble",
    "Unicode",
    "GNU LESSER GENERAL",
    "musl",
    "saxen",
  ]) {
    assert.ok(text.includes(owed), owed);
  }
});

onDesktop("markup in rules stays text, in every view", async (user) => {
  const markup = "</script></title><img class=planted src=x onerror=alert(1)>";
  const rules = `ruleset "${markup}"
source "${markup}"
scale Result { good "${markup}", bad }
unit Squad { dug_in: flag "${markup}" }
modifiers cover for Squad ref "${markup}" { +1 "${markup}" if dug_in }
chart morale "${markup}" for Squad on d6 + cover { 1 | bad
  2+ | good }
result good for Squad { say "${markup}" }`;
  const files: [string, string][] = [
    ["base.rules", rules],
    ["<b class=planted>.rules", "use base\namend morale { 2 | bad }"],
  ];
  const nothingPlanted = async (): Promise<void> => {
    for (const frame of user.page.frames()) assert.equal(await frame.locator(".planted").count(), 0);
  };
  await user.receive("", { rules: "<b class=planted>.rules", files, inputs: [["dug_in", "yes"]] });
  await user.press("My own dice");
  await user.page.getByRole("button", { name: "6", exact: true }).press("Enter");
  await user.page.getByRole("heading", { name: markup }).waitFor();
  assert.equal(await user.page.locator(".roll .orders").innerText(), markup);
  await user.goTo("Design", "Sweep");
  await user.field("Figures").getByText(markup).first().waitFor();
  await user.goTo("Versus");
  await user.page.getByRole("tabpanel", { name: "Versus" }).getByRole("switch").click();
  for (const name of ["Factors", "Versus", "Compare"]) {
    await user.goTo(name);
    await user.page.getByRole("tabpanel", { name }).locator("table").getByText(markup).first().waitFor();
  }
  await user.goTo("Sheet");
  await user.page.frameLocator("iframe").getByText(markup).filter({ visible: true }).first().waitFor();
  await nothingPlanted();
  await user.goTo("Share");
  assert.ok(!(await user.saves("Save the page")).text.includes("planted"));
});

onDesktop("no script but the page's own may run", async (user) => {
  await user.visit();
  const blocked = await user.page.evaluate(
    () =>
      new Promise((done) => {
        document.addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
        document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
        if (document.title === "ran") done("nothing");
      }),
  );
  assert.equal(blocked, "script-src-elem");
  assert.match(user.trouble.splice(0).join(), /Content Security Policy/);
});

onDesktop("the deepest rules that the command takes do not break the page", async (user) => {
  await user.receive(`check deep = ${"(1 + ".repeat(90)}down(900)${")".repeat(90)} + d2
check down(n: number) = if n = 0 { 0 } else { 1 + down(n - 1) }`);
  await user.seesChance("991", "1/2");
});

function onPhone(name: string, flow: (user: User) => Promise<void>): void {
  test(name, () => asNewUser(PHONE, flow));
}

for (const [colorScheme, onDevice] of [
  ["light", onPhone],
  ["dark", onDesktop],
] as const) {
  onDevice(`each view fits, and passes an accessibility audit, in ${colorScheme} colours`, async (user) => {
    await user.page.emulateMedia({ colorScheme });
    await user.visit();
    await user.choose("Ruleset", "ww2");
    await user.press("Roll");
    await auditView(user);
    await user.startHouseRule("stand_count", "amend failure { 8-10 | hold }\n");
    await user.sees("No mistakes");
    for (const tab of ["Odds", "Sweep", "Versus", "Factors", "Compare", "Tune", "Share"]) {
      await user.goTo(tab);
      await auditView(user);
    }
  });
}

onDesktop("dark colours can be chosen, and are remembered", async (user) => {
  const paper = (): Promise<string> => user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await user.visit();
  const light = await paper();
  await user.press("Dark colours");
  await user.visit();
  assert.notEqual(await paper(), light);
});

onDesktop("the keyboard alone can set an input, roll, and get in and out of the editor", async (user) => {
  const { keyboard } = user.page;
  const tabTo = async (label: string, key = "Tab"): Promise<void> => {
    const target = user
      .field(label)
      .or(user.page.getByRole("tab", { name: label }))
      .or(user.page.getByRole("button", { name: label, exact: true }))
      .first();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 40, `Tab never reached ${label}`);
      await keyboard.press(key);
    }
  };
  await user.receive("use stand_count");
  await tabTo("Stands left");
  await keyboard.press("ArrowDown");
  await user.page.locator("[aria-live]", { hasText: "Odds: Pass 66.7%" }).waitFor({ state: "attached" });
  await tabTo("My own dice");
  await keyboard.press("Enter");
  await user.ready();
  await tabTo("2");
  await keyboard.press("Enter");
  await user.page.locator("[aria-live]", { hasText: /Pass.*is steady/ }).waitFor({ state: "attached" });
  await tabTo("One check", "Shift+Tab");
  await keyboard.press("ArrowRight");
  await tabTo("Rules");
  await tabTo("Method");
});
