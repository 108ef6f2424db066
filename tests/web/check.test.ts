import assert from "node:assert/strict";
import { test } from "node:test";
import { asNewUser, atBothSizes, eventually, linkTo, onDesktop, type User } from "./user";

/** By the keyboard, since two quick clicks in one place count as a double tap. */
async function tap(user: User, ...names: string[]): Promise<void> {
  for (const name of names) {
    await user.page.locator(".dock").getByRole("button", { name, exact: true }).press("Enter");
    await user.ready();
  }
}

async function seesResult(user: User, label: string, dice: string[]): Promise<void> {
  await user.page.locator(".verdict").getByRole("heading", { name: label }).waitFor();
  assert.deepEqual(await user.page.locator(".die").allInnerTexts(), dice);
}

onDesktop("the odds follow a stepper, a list and a reset", async (user) => {
  await user.visit();
  await user.choose("Ruleset", "stand_count");
  // A unit passes if a d6 is no more than its stands, of which green troops count one fewer.
  await user.seesChance("pass", "5/6");
  await user.press("Stands left: less");
  await user.seesChance("pass", "2/3");
  await user.choose("Quality", "green");
  await user.seesChance("pass", "1/2");
  await user.press("Reset");
  await user.seesChance("pass", "5/6");
});

atBothSizes("a switch changes the odds, which stay in sight", async (user) => {
  const flags = Array.from({ length: 40 }, (_, index) => `other_${index}`);
  const unit = `unit Squad {\n${flags.join(", ")}: flag\ndug_in: flag "Dug in"\n}`;
  await user.receive(`${unit}\ncheck hit for Squad = d6 >= (if dug_in or ${flags.join(" or ")} { 6 } else { 4 })`);
  await user.seesChance("yes", "1/2");
  await user.page.getByRole("switch", { name: "Dug in" }).check();
  await user.seesChance("yes", "1/6");
  await user.hasInSight(user.field("Odds").last());
});

atBothSizes("the player's own dice are asked for a throw at a time, and outlast a reload", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await tap(user, "My own dice", "6", "1");
  await user.page.reload();
  await user.sees(/throw 2d6/);
  await tap(user, "2");
  await seesResult(user, "Rout", ["6", "1", "2"]);
  assert.match(await user.field("Explanation").innerText(), /routs\.[^]*5\s+Stands left[^]*Your own dice/);
  await user.page.reload();
  await seesResult(user, "Rout", ["6", "1", "2"]);

  await user.press("Stands left: more");
  await user.page.getByRole("heading", { name: "Rout" }).waitFor({ state: "hidden" });
});

const PINNING = `scale Result { pinned }
unit Squad { in_cover: flag
  near: flag "Enemy near" asked }
choice crawls "Crawl away?"
chart morale for Squad on d6 { 1-6 | pinned }
result pinned for Squad {
  if in_cover { say "Heads down." } else if near and crawls { say "Crawls {d4} inches." } else { say "Stays." }
}`;

onDesktop("facts, choices and the dice of a result are asked for as they arise", async (user) => {
  await user.receive(PINNING);
  await tap(user, "My own dice", "5");
  await user.sees(/Enemy near/);
  await tap(user, "Yes");
  await user.sees(/Crawl away\?/);
  await tap(user, "Yes");
  await user.sees(/throw d4/);
  await tap(user, "Roll for me");
  await user.sees(/Crawls [1-4] inches/);
  await user.sees("Some of these were thrown for you.");
});

onDesktop("an input that only the orders read changes them, and keeps the roll", async (user) => {
  await user.receive(PINNING);
  await tap(user, "My own dice", "5", "No");
  await user.sees("Stays.");
  await user.page.getByText("More about the unit").first().click();
  await user.field("In cover").check();
  await user.sees("Heads down.");
  await seesResult(user, "Pinned", ["5"]);
});

onDesktop("a double tap rolls once", async (user) => {
  await user.receive("check big = d(1000000000)", { seed: "1" });
  await tap(user, "Roll");
  const first = await user.page.locator(".die").innerText();
  await user.receive("check big = d(1000000000)", { seed: "1" });
  await user.page.getByRole("button", { name: "Roll", exact: true }).evaluate((roll) => {
    for (const detail of [1, 2]) roll.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
  });
  await seesResult(user, "", [first]);
});

onDesktop("a unit that may not test, or cannot exist, is not tested", async (user) => {
  const roll = user.page.getByRole("button", { name: "Roll", exact: true });
  await user.visit(linkTo({ rules: "stand_count", inputs: [["stands", "0"]] }));
  await user.sees("is out of the battle, and takes no check");
  assert.ok(await roll.isHidden());
  await user.press("Stands left: more");
  await roll.waitFor();
  await user.visit(linkTo({ rules: "ww2", inputs: [["dispersed", "9"]] }));
  await user.sees("More elements are out of action than it has");
  assert.ok(await roll.isHidden());
});

onDesktop("the company test shows its subordinates, and has losses of its own", async (user) => {
  await user.visit(linkTo({ rules: "ww2", check: "platoon_test" }));
  await user.field("Elements dispersed").fill("2");
  await user.field("Night").check();
  await user.field("Check").scrollIntoViewIfNeeded();
  await user.choose("Check", "company_test");
  await user.hasInSight(user.field("Subordinates at Halt"));
  assert.equal(await user.field("Elements dispersed").inputValue(), "0");
  assert.ok(await user.field("Night").isChecked());
  await user.choose("Check", "platoon_test");
  assert.equal(await user.field("Elements dispersed").inputValue(), "2");
});

onDesktop("a check against another unit takes that unit's fields", async (user) => {
  await user.receive(`unit Tank { gun: 0..6 = 2, armour: 0..9 = 5 }
check pierces for Tank (target: Tank) = d6 + gun > target.armour`);
  await user.seesChance("yes", "1/2");
  await user.press("Target: Armour: more");
  await user.seesChance("yes", "1/3");
  await tap(user, "My own dice", "4");
  await seesResult(user, "No", ["4"]);
});

atBothSizes("no input of a long situation is cut off", async (user) => {
  await user.visit(linkTo({ rules: "ww2" }));
  await user.field("Night").waitFor();
  const isCut = (all: Element[]): boolean => all.some((rows) => rows.scrollHeight > rows.clientHeight + 1);
  assert.equal(await user.page.locator(".questions .inputs").evaluateAll(isCut), false);
});

onDesktop("rules with no check point to Battle, and a platoon can win glory", async (user) => {
  // Value 7 with half lost is 9, and only a 10 on the die takes off the 3 that leave it in good morale.
  const inputs = Object.entries({ morale_value: "7", dispersed: "2", from_fire: "yes" });
  await user.visit(linkTo({ rules: "ww2_situational", inputs }));
  await tap(user, "My own dice", "10");
  await user.sees(/wins glory/);
  await user.choose("Ruleset", "situational");
  await user.press("Go to Battle");
  await user.page.getByRole("tab", { name: "Battle", selected: true }).waitFor();
});

onDesktop("an error calls an input by its label", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.field("Stands left").fill("100");
  await user.sees("“Stands left” can be from 0 to 99");
});

onDesktop("the situation and the roll outlast other rules, Back and a link", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.field("Stands left").fill("3");
  await tap(user, "My own dice", "2");
  await user.choose("Ruleset", "macaroni");
  await user.goTo("Share");
  await user.page.goBack();
  await user.page.getByRole("tab", { name: "One check", selected: true }).waitFor();
  await user.page.goBack();
  await seesResult(user, "Pass", ["2"]);
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.seesChance("pass", "5/6");
  await user.press("Put mine back");
  await user.seesChance("pass", "1/2");
  await seesResult(user, "Pass", ["2"]);
});

test("the smallest screens show every row of odds, and a long label in full", async () => {
  const label = "C: the greater part of the line infantry";
  await asNewUser({ viewport: { width: 320, height: 568 }, isMobile: true }, async (user) => {
    await user.receive(`scale Class { c "${label}", d }\ncheck hit(grade: Class = c) = d6 > 3 and grade is c`);
    await user.hasInSight(user.page.locator(".input p", { hasText: label }).first());
    await user.choose("Ruleset", "stand_count");
    for (const [width, height] of [
      [320, 568],
      [568, 320],
    ] as const) {
      await user.page.setViewportSize({ width, height });
      for (const value of ["pass", "rout"]) await user.hasInSight(user.page.locator(`.dock tr[data-value=${value}]`));
    }
  });
});

onDesktop("warnings are shown, of the rules and of an expression", async (user) => {
  await user.receive("check hits = 10d6 >= 4");
  await user.sees("These rules have 1 warning");
  await user.choose("Check", "");
  await user.field("Dice or expression").fill("d6 > 6");
  await user.page.locator(".dock .problem.warning").waitFor();
});

onDesktop("nothing is claimed of what has no end", async (user) => {
  await user.receive(`check stuck {\n if d3 = 1 { return d2 }\n while d2 > 0 { }\n return 0\n}`, { check: "" });
  await user.field("Dice or expression").fill("stuck");
  await user.sees("Never ends: 66.7%.");
  await user.sees("No average is known.");
  await user.page.getByRole("row", { name: "1 16.7% 1/6 33.3%" }).waitFor();
  await user.field("Dice or expression").fill("d6!");
  await user.sees("Average 4.2. Spread (standard deviation) 3.26.");
  await user.sees("Higher totals are left out");
  await user.field("Dice or expression").fill("d6! - d6!");
  await user.sees("The longest runs are left out");
  assert.ok((await user.odds()).every(([, fraction]) => fraction === ""));
});

onDesktop("an answer's parts have odds apart and together, and a pile is set card by card", async (user) => {
  await user.receive(`scale Card { blue, red }
die Pack { 3 of blue, red }
game { pack: pile of Pack }
check both = (reds: count(c in draw(pack) where c is red), pins: d2)`);
  const together = user.field("Both together");
  await together.getByRole("row", { name: "1 12.5% 12.5%" }).waitFor();
  await user.page.getByText("Pack: 4 in all").first().click();
  await user.field("Red").fill("3");
  await together.getByRole("row", { name: "1 25.0% 25.0%" }).waitFor();
  await user.field("Chance of each result: Reds").getByRole("row", { name: "1 50.0% 1/2" }).waitFor();
});

onDesktop("each roll throws afresh, even after one with a seed", async (user) => {
  await user.receive("check big = d(1000000000)", { seed: "1" });
  const seen = new Set<string>();
  while (seen.size < 3) {
    await tap(user, "Roll");
    await eventually(async () => {
      const face = await user.page.locator(".die").innerText();
      assert.ok(!seen.has(face));
      seen.add(face);
    });
  }
});

onDesktop("dice alone, and odds given a condition", async (user) => {
  await user.visit();
  await user.choose("Check", "");
  await user.field("Dice or expression").fill("2d4");
  await user.seesChance("5", "1/4");
  await user.sees("Average 5.");
  await user.page.getByText("More", { exact: true }).first().click();
  await user.field("Odds given that").fill("outcome >= 7");
  await user.seesChance("8", "1/3");
});

onDesktop("an average that no number can hold does not break the odds", async (user) => {
  await user.receive("check vast {\n let x = d2 / 1\n for i in 1..400 { x = x * 10 }\n return x\n}");
  await user.sees("Average too large to show.");
});

// Each pass depends on all those before it, so no exact method is quick.
const TANGLE = `check tangle(passes: 1..1000000 = 1 "Passes") {
  let x = 0
  for i in 1..passes { x = remainder(x * 21 + d20, 1000000007) }
  return remainder(x, 2) = 0
}`;

onDesktop("a question over budget is refused, and can be simulated", async (user) => {
  await user.receive(TANGLE, { inputs: [["passes", "30"]] });
  await user.press("Estimate by simulation");
  await user.sees("An estimate from 100,000 trials");
  await user.page.getByRole("row", { name: /^Yes ≈\d\d\.\d% [\d.]+–[\d.]+%$/ }).waitFor();
});

onDesktop("long work can be cancelled, or overtaken by a touch", async (user) => {
  // Simulating this would take hours, so it is still running whenever it is cancelled.
  await user.receive(TANGLE, { inputs: [["passes", "1000000"]] });
  await user.press("Estimate by simulation");
  await user.press("Cancel");
  await user.sees("Cancelled.");
  await user.press("Try again");
  await user.sees("Working…");
  await user.field("Passes").fill("1");
  await user.seesChance("yes", "1/2");
});
