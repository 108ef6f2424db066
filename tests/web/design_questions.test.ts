// The tabs of answers in Design. In stand_count, a unit passes if a d6 is no more than its stands, with one more for
// veterans and one fewer for green troops.

import assert from "node:assert/strict";
import { atBothSizes, eventually, linkTo, onDesktop, type User } from "./user";

const WIDER_HOLD = "use stand_count\namend failure { 8-10 | hold }\n";
const THREE_STANDS: [string, string][] = [["stands", "3"]];

async function seesRow(user: User, name: string | RegExp): Promise<void> {
  await user.page.getByRole("row", { name }).first().waitFor();
}

atBothSizes("a sweep gives figures that fit, a grid, a picture and a CSV file, and outlasts a reload", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.goTo("Design", "Sweep");
  await user.field("Vary: values").fill("1..3");
  await eventually(async () => assert.equal(await user.field("Figures").locator("tbody tr").count(), 3));
  assert.ok(await user.field("Figures").evaluate((table) => table.scrollWidth <= table.clientWidth));
  await user.choose("And vary", "quality");
  await user.page.reload();
  await user.field("The chance of: Pass").getByRole("row", { name: "2 16.7% 33.3% 50.0%" }).waitFor();
  const picture = user.page.getByRole("img", { name: /plot/ });
  await eventually(async () => assert.ok(await picture.evaluate((image: HTMLImageElement) => image.naturalWidth)));
  assert.match((await user.saves("Save as CSV")).text, /^2,veteran,pass,1\/2,/m);
});

onDesktop("a sweep offers only what can be, and marks estimates and cases that fail", async (user) => {
  const offers = (range: string): Promise<void> =>
    eventually(async () => assert.equal(await user.field("Vary: values").inputValue(), range));
  await user.visit(linkTo({ rules: "ww2" }));
  await user.goTo("Design", "Sweep");
  await user.choose("Vary", "dispersed");
  await offers("0..4");

  await user.receive("check share(men: 0..3 = 1) = d6 / men > 2\n");
  await user.goTo("Design", "Sweep");
  await seesRow(user, /^0 .*zero/);
  await user.field("Vary: values").fill("1..2");
  await user.choose("Method", "1000");
  await seesRow(user, /^1 ≈\d\d\.\d% ≈/);
  await user.sees("An estimate from 1,000 trials");
  await user.field("Rules").fill("check share(men: 5..8 = 5) = d6 / men > 1\n");
  await offers("5..8");
});

onDesktop("two answers are set side by side", async (user) => {
  await user.visit(linkTo({ rules: "stand_count", inputs: THREE_STANDS }));
  await user.goTo("Design", "Versus");
  await user.page.getByRole("tabpanel", { name: "Versus" }).getByLabel("Quality").selectOption("green");
  await seesRow(user, "Pass 50.0% 33.3%");
  await user.choose("Check", "");
  await user.field("Dice or expression").fill("2d6");
  await seesRow(user, "Average 7 6.5");
  // A d12 ties with any total one time in 12, and is under it (7 - 1) / 12 of the time.
  await user.sees("A is higher 50.0% of the time, B is higher 41.7%, and they tie 8.3%");
});

onDesktop("inputs are ranked by their effect", async (user) => {
  await user.receive(`check hits(aimed: flag, dark: flag, idle: flag) =
    d6 + (if aimed { 1 } else { 0 }) - (if dark { 2 } else { 0 }) + (if idle { 0 } else { 0 }) >= 4`);
  await user.goTo("Design", "Factors");
  await user.sees("No effect when changed alone: Idle.");
  assert.match(await user.field("Effects").innerText(), /Dark\s+No → Yes\s+−33\.3\s+Aimed\s+No → Yes\s+\+16\.7/);
});

onDesktop("a scenario is followed turn by turn", async (user) => {
  await user.receive(`game { walls: 0..3 = 3 }
scenario siege { for day in 1..2 { if d2 = 1 { walls -= 1 }\n end turn }\n return walls }`);
  await user.goTo("Design", "Turns");
  await seesRow(user, "2 100% 2 0.71 25.0% 50.0% 25.0%");
  await user.page.getByRole("img", { name: /plot/ }).waitFor();
});

onDesktop("a figure on the units' cards is followed for each side", async (user) => {
  await user.receive(`use sides
unit Squad { side: Side, lost: 0..9 shown }
scenario raid { let a = Squad(side: blue)\n let b = Squad(side: red)\n a.lost = d2\n b.lost = 4\n end turn\n return 0 }`);
  await user.goTo("Design", "Turns");
  await user
    .field("Figures: Blue")
    .getByRole("row", { name: /^1 100% 1.5 / })
    .waitFor();
  await user
    .field("Figures: Red")
    .getByRole("row", { name: /^1 100% 4 / })
    .waitFor();
});

onDesktop("best play has its odds and its table", async (user) => {
  await user.receive(`choice again "Throw again?" (score: 1..6)
check lucky { let score = d6\n if again(score) { return d6 }\n return score }`);
  await user.goTo("Design", "Best play");
  await user.sees("Average 4.25.");
  await seesRow(user, "3 or less yes");
  await user.page.getByRole("combobox", { name: "Throw again?" }).selectOption("worst");
  await user.sees("Average 2.75.");
});

onDesktop("bounds are never shown as exact", async (user) => {
  await user.receive(`check duel { let a = 60\n let b = 60
  while a > 0 and b > 0 { if d6 > 2 { b -= 1 }\n if d6 > 2 { a -= 1 } }\n return a > b }`);
  await user.goTo("Design");
  await user.choose("Method", "bounds");
  await user.sees("These are bounds, not exact odds");
  await seesRow(user, /^Yes ≈4\d\.\d% [\d.]+–[\d.]+%$/);
});

atBothSizes("a house rule is compared with its base, in sight of all that the answer depends on", async (user) => {
  await user.receive(WIDER_HOLD, { inputs: THREE_STANDS, given: "outcome is not pass" });
  await user.goTo("Design", "Compare");
  assert.equal(await user.field("Compare with").inputValue(), "stand_count");
  await user.sees("+ 8-10 | hold");
  await user.choose("Look at", "one");
  await user.sees("Given that outcome is not pass.");
  await user.field("Odds given that").fill("");
  await seesRow(user, "Hold 9.7% 7/72 16.7% 1/6 +6.9");
  assert.ok(await user.field("Shift in Morale check").evaluate((table) => table.scrollWidth <= table.clientWidth));
  await user.choose("Method", "10000");
  await seesRow(user, /^Hold ≈[\d.]+% ≈[\d.]+% ≈\+[\d.]+ \+[\d.]+ to \+[\d.]+$/);
  await seesRow(user, /^Pass .* may be chance/);
});

onDesktop("inputs are tuned, for each value of another, exactly or by trials", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.goTo("Design", "Tune");
  await user.choose("For each", "quality");
  const green = user.page.locator(".card", { hasText: "Quality: Green" });
  await green.getByText("Stands left: 4").waitFor();
  await user.choose("Method", "10000");
  await green.getByText(/≈[45]\d\.\d% \([\d.]+–[\d.]+%\)/).waitFor();
  await green.getByRole("button", { name: "Use" }).click();
  assert.equal(await user.field("Stands left").inputValue(), "4");
});

onDesktop("a chart's rows are tuned, and become a house rule", async (user) => {
  await user.visit(linkTo({ rules: "stand_count", check: "failure" }));
  await user.goTo("Design", "Tune");
  await user.choose("By changing", "chart failure");
  await user.choose("Aim at", "rout");
  await user.field("Wanted").fill("1 in 12");
  await user.page.getByRole("listitem").filter({ hasText: "8.3% (1/12)" }).first().getByRole("button").click();
  await user.sees("house_rules.rules");
  await user.goTo("Odds");
  await user.seesChance("rout", "1/12");
});

onDesktop("a chart is exported to Foundry, and comes back with the same odds", async (user) => {
  await user.visit(linkTo({ rules: "stand_count", check: "failure" }));
  await user.goTo("Design");
  const { name, text } = await user.saves("Export to Foundry");
  await user.opens([name, text]);
  await user.press("Make a new file");
  await seesRow(user, "Hold 19.4% 7/36");
});

onDesktop("no message speaks of the command line", async (user) => {
  await user.visit(linkTo({ rules: "stand_count", given: "outcome is pass and outcome is rout" }));
  await user.goTo("Design");
  await user.sees(/can never hold/);
  assert.doesNotMatch(await user.page.locator(".answers").innerText(), /--|muster /);
});
