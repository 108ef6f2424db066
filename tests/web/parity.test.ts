// For every bundled check, the page's odds and seeded rolls are the command line's.

import assert from "node:assert/strict";
import { aspectsOf, checksIn, rulesetsIn } from "../../interp/web/engine/answers";
import type { Check, Input, Listing, Odds, Roll, Summary } from "../../interp/web/engine/answers";
import { muster } from "./browser";
import { eventually, linkTo, onDesktop, type User } from "./user";

const SEED = "18446744073709551615";

/** Sets every third input away from its default, and any that has none. */
function someInputs({ inputs }: Check): [string, string][] {
  const another = (input: Input): string | undefined => {
    if (input.type === "flag") return "yes";
    if (input.type === "number") return input.default === input.low ? String(Number(input.low ?? 0) + 1) : input.low;
    return input.values?.at(-1)?.value ?? input.low;
  };
  return inputs
    .filter((input, index) => input.required || (input.default !== null && index % 3 === 1))
    .map((input) => [input.name, another(input) ?? "1"]);
}

/** The command line takes the usual answer to whatever the page asks. */
async function rollAsUsual(user: User): Promise<void> {
  const keys = user.page.locator(".dock").locator(".asking .usual, .asking .wide, .roll-bar .primary");
  while (!(await user.page.locator(".verdict").count())) {
    await keys.filter({ visible: true }).press("Enter");
    await user.ready();
  }
}

async function compare(user: User, rules: string, check: Check): Promise<void> {
  const inputs = someInputs(check);
  const words = [rules, check.name, ...inputs.map((pair) => pair.join("="))];
  const odds = muster("odds", ...words) as Odds;
  const expected = aspectsOf(odds)
    .flatMap((aspect) => odds.cases.flatMap((each) => aspect.of(each).outcomes))
    .map(({ value, chance }) => [value, chance]);
  const roll = muster("roll", ...words, "--seed", SEED) as Roll;
  await user.visit(linkTo({ rules, check: check.name, inputs, seed: SEED }));
  await eventually(async () => {
    assert.equal(await user.field("Seed for the next roll").inputValue(), SEED);
    assert.equal(await user.field("Check").inputValue(), check.name);
    if (roll.excused.length === 0) assert.deepEqual(await user.odds(), expected, words.join(" "));
  });
  if (roll.excused.length > 0) return user.sees("No check is taken");
  await rollAsUsual(user);
  const shown = {
    outcome: await user.page.locator(".verdict h2").getAttribute("data-value"),
    dice: await user.page.locator(".die").allTextContents(),
    said: await user.page.locator(".roll .orders p").allTextContents(),
  };
  assert.deepEqual(
    shown,
    { outcome: roll.outcome, dice: roll.dice.slice(0, 12).map(String), said: roll.said },
    words.join(" "),
  );
}

for (const { name } of rulesetsIn(muster("list") as Listing)) {
  onDesktop(`${name} gives the same answers as on the command line`, async (user) => {
    const checks = checksIn(muster("show", name) as Summary);
    assert.ok(checks.length > 0);
    for (const check of checks.filter(({ kind }) => kind !== "scenario")) await compare(user, name, check);
  });
}
