import assert from "node:assert/strict";
import { atBothSizes, eventually, onDesktop } from "./user";

const WIDER_HOLD = "amend failure { 8-10 | hold }\n";

atBothSizes("a house rule changes the odds as it is typed, and survives a reload", async (user) => {
  await user.visit();
  await user.startHouseRule("stand_count", WIDER_HOLD);
  await user.field("Stands left").fill("3");
  await user.seesChance("hold", "1/6");
  assert.equal(await user.page.locator(".code-declaration", { hasText: "amend" }).count(), 1);
  await user.page.reload();
  await user.seesChance("hold", "1/6");
  await user.sees("amend failure");
});

atBothSizes("a mistake is marked where it is, and goes when it is mended", async (user) => {
  await user.visit();
  await user.startHouseRule("stand_count", 'check c "🎲 ü" = d6 + bonsu');
  await user.sees("1 mistake");
  assert.equal(await user.page.locator(".cm-lintRange-error").innerText(), "bonsu");
  await user.hasInSight(user.page.locator(".cm-lintRange-error"));
  await user.goTo("One check");
  await user.press("Mend it in Design");
  await user.press("Line 11");
  await user.page.keyboard.insertText("1");
  await user.sees("No mistakes");
  assert.equal(await user.page.locator(".cm-lintRange-error").count(), 0);
});

onDesktop("bundled rules cannot be edited, but a copy can", async (user) => {
  await user.visit();
  await user.choose("Ruleset", "stand_count");
  await user.goTo("Design");
  await user.sees(/\d+ examples passed/);
  await user.typeAtEnd("scribble");
  assert.equal(await user.page.getByText("scribble").count(), 0);
  await user.press("Edit a copy");
  await user.typeAtEnd('example "Wrong" { expect 1 = 2 }\n');
  await user.sees("1 example failed");
  await user.press("Delete");
  await user.page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await user.page.reload();
  await user.sees("read only");
  assert.doesNotMatch(await user.field("Ruleset").innerText(), /my_stand_count/);
});

onDesktop("new rules work from the start, and can be tidied", async (user) => {
  await user.visit();
  await user.goTo("Design");
  await user.press("New");
  await user.press("Start");
  await user.seesChance("flees", "1/6");
  await user.sees("No mistakes.");
  await user.typeAtEnd("chart luck on d6 {\n1|0\n2-6|1\n}\n");
  await user.press("Tidy");
  await eventually(async () => assert.match(await user.field("Rules").innerText(), /1 {3}\| 0/));
});

atBothSizes("a sweep gives a picture, figures and a CSV file", async (user) => {
  await user.visit();
  await user.choose("Ruleset", "stand_count");
  await user.goTo("Design", "Sweep");
  await user.choose("Vary", "stands");
  await user.field("Vary: values").fill("1..3");
  await user.choose("And vary", "quality");
  await user.page.getByRole("row", { name: /^2 Veteran 50\.0%/ }).waitFor();
  assert.equal(await user.field("Figures").locator("tbody tr").count(), 9);
  await eventually(async () => {
    assert.ok(
      await user.page.getByRole("img", { name: /plot/ }).evaluate((image: HTMLImageElement) => image.naturalWidth),
    );
  });
  assert.match((await user.saves("Save as CSV")).text, /^2,veteran,pass,1\/2,/m);
});

atBothSizes("a house rule is compared with its base", async (user) => {
  await user.visit();
  await user.startHouseRule("stand_count", WIDER_HOLD);
  await user.field("Stands left").fill("3");
  await user.goTo("Compare");
  assert.equal(await user.field("Compare with").inputValue(), "stand_count");
  await user.sees("+ 8-10 | hold");
  await user.choose("Look at", "one");
  await user.page.getByRole("row", { name: /Hold.*9\.7%.*16\.7%/ }).waitFor();
});

atBothSizes("the sheet can be read, printed and saved", async (user) => {
  await user.visit();
  await user.choose("Ruleset", "stand_count");
  await user.goTo("Design", "Sheet");
  await user.page.frameLocator("iframe").getByText("Fall back, backs turned").first().waitFor();
  await user.page.locator("iframe").evaluate((frame: HTMLIFrameElement) => {
    frame.contentWindow?.addEventListener("beforeprint", () => (document.title = "printing"));
  });
  await user.press("Print");
  await eventually(async () => assert.equal(await user.page.title(), "printing"));
  assert.match((await user.saves("Save sheet")).text, /Fall back, backs turned/);
});

atBothSizes("a pasted table becomes a chart, and a faulty one is explained", async (user) => {
  await user.visit();
  await user.goTo("Design");
  await user.press("Import");
  const table = user.page.getByLabel("Paste a table");
  await table.fill("2d6\tResult\n2-4\tRout\n06-May\tFall back\n7-12\tHold\n");
  await user.sees(/date/);
  assert.ok(await user.page.getByRole("button", { name: "Make a new file" }).isDisabled());
  await table.fill("2d6\tResult\n2-4\tRout\n5-6\tFall back\n7-12\tHold\n");
  await user.field("The chart").waitFor();
  await user.hasInSight(user.page.getByRole("button", { name: "Make a new file" }));
  await user.press("Make a new file");
  await user.page.getByRole("row", { name: "Fall back 25.0% 1/4" }).waitFor();
});

onDesktop("a table can be added to the file that is open", async (user) => {
  await user.visit();
  await user.startHouseRule("stand_count", "");
  await user.press("Import");
  await user.page.getByLabel("Paste a table").fill("d6,Weather\n1,Rain\n2-6,Fine\n");
  await user.field("Name").fill("weather");
  await user.press("Add to this file");
  await user.choose("Check", "weather");
  assert.equal(await user.page.title(), "House rules · Muster");
  await user.page.getByRole("row", { name: "Rain 16.7% 1/6" }).waitFor();
});
