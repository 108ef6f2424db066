import assert from "node:assert/strict";
import { atBothSizes, eventually, linkTo, onDesktop } from "./user";
import { workbook } from "./workbook";

const WIDER_HOLD = "amend failure { 8-10 | hold }\n";

onDesktop("a house rule changes the odds as it is typed, and survives a reload", async (user) => {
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
  await user.page.getByRole("button", { name: /^Line \d+$/ }).click();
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

onDesktop("a new house rule quotes the rows and results that there are to change", async (user) => {
  await user.visit();
  await user.startHouseRule("stand_count", "");
  assert.match(await user.field("Rules").innerText(), /# +9-10 +\| hold[^]*Its results: pass, carry_on[^]*"Veteran"/);
});

onDesktop("names are completed, and pointing at one says what it means", async (user) => {
  const { keyboard } = user.page;
  await user.receive("use stand_count\n## Two cards, please.\ncheck pair = d6\n");
  await user.goTo("Design");
  await user.typeAtEnd("");
  await keyboard.type("amend fai");
  await user.page.getByRole("option", { name: /^failure/, selected: true }).click();
  await keyboard.type(" { 2 | fall_back_t");
  await user.page.getByRole("option", { name: /fall_back_turned.*backs turned/ }).click();
  await user.sees("amend failure { 2 | fall_back_turned");
  await user.typeAtEnd(" }");
  await user.page.locator(".code-name", { hasText: "pair" }).hover();
  await user.page.locator(".gloss", { hasText: "Two cards, please." }).waitFor();
  await user.page.getByRole("tab", { name: "Design" }).hover();
  await user.page.locator(".code-name", { hasText: "failure" }).hover();
  await user.page.locator(".gloss", { hasText: /Failed check[^]*Before it was amended[^]*2-4 +\| rout/ }).waitFor();
});

onDesktop("the words of whole games are coloured", async (user) => {
  await user.receive(
    'die Pack { 2 of 1, 2 }\nchoice n "How many?" among 1..2 usually 1\ncheck c = draw(Pack, n).total',
  );
  await user.goTo("Design");
  assert.deepEqual(await user.page.locator(".code-keyword").allInnerTexts(), ["of", "among", "usually", "draw"]);
});

atBothSizes("an edit, a new name and a deletion can each be undone or followed", async (user) => {
  const inDialog = (name: string): Promise<void> => user.page.getByRole("dialog").getByRole("button", { name }).click();
  await user.visit();
  await user.opens(["base.rules", "check need = 4\n"], ["top.rules", "use base\ncheck hit = d6 >= need"]);
  await user.typeAtEnd("# regretted");
  await user.press("Undo");
  assert.doesNotMatch(await user.field("Rules").innerText(), /regretted/);

  await user.press("Rename");
  await user.field("Name").fill("top");
  await inDialog("Rename");
  await user.sees("You already have a file called top.rules.");
  await user.field("Name").fill("A name that goes on for very much longer than any screen has room for");
  await inDialog("Rename");
  await user.ready();
  assert.ok(await user.page.locator(".design").evaluate((view) => view.scrollWidth <= view.clientWidth));

  await user.press("Delete");
  await user.sees("will stop working: top.rules");
  await inDialog("Delete");
  await user.press("Bring it back");
  await user.choose("Ruleset", "top.rules");
  await user.sees("use a_name_that_goes_on");
  await user.seesChance("yes", "1/2");
});

onDesktop("no name hides a bundled ruleset, or is one that use cannot take", async (user) => {
  await user.visit();
  await user.goTo("Design");
  for (const [name, file] of Object.entries({ WW2: "my_ww2", "1815 morale": "my_1815_morale", If: "my_if" })) {
    await user.press("Import");
    await user.page.getByLabel("Paste a table").fill("d6,Weather\n1,Rain\n2-6,Fine\n");
    await user.field("Name").fill(name);
    await user.press("Make a new file");
    await user.startHouseRule(`${file}.rules`, "");
    await user.sees(`use ${file}`);
    await user.sees("No mistakes");
  }
});

onDesktop("the sheet can be read, printed and saved", async (user) => {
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
  await user.page.getByRole("row", { name: "Rain 16.7% 1/6" }).waitFor();
  assert.equal(await user.page.title(), "House rules · Muster");
});

onDesktop("tables opened together, from CSV, a web page, YAML and a workbook, become one file", async (user) => {
  const foundry = "name: Loot\nformula: 1d4\nresults:\n- {text: Gold, range: [1, 1]}\n- {text: Dust, range: [2, 4]}\n";
  await user.visit();
  await user.opens(
    ["weather.csv", "d6,Weather\n1,Rain\n2-6,Fine\n"],
    ["wind.html", "<h2>Wind</h2><table><tr><th>d8<th>Wind<tr><td>1<td>Gale<tr><td>2-8<td>Calm</table>"],
    ["loot.yml", foundry],
    [
      "book.xlsx",
      workbook({
        Mud: [
          ["d10", "Going"],
          [1, 'Bog, 2" deep'],
          ["2-10", "Firm"],
        ],
        Empty: [],
        Fog: [
          ["d2", "Fog"],
          [1, "Thick"],
          [2, "Thin"],
        ],
      }),
    ],
  );
  await user.press("Make a new file");
  const rows = {
    weather: "Rain 16.7%",
    wind: "Gale 12.5%",
    loot: "Gold 25.0%",
    going: 'Bog, 2" deep 10.0%',
    fog: "Thick 50.0%",
  };
  for (const [check, name] of Object.entries(rows)) {
    await user.choose("Check", check);
    await user.page.getByRole("row", { name }).waitFor();
  }
});

onDesktop("a workbook gives the roster for a sheet's record cards", async (user) => {
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.goTo("Design", "Sheet");
  const buffer = workbook({
    Army: [
      ["name", "stands"],
      ["Old Guard", 7],
    ],
  });
  await user.page
    .locator(".sheet input[type=file]")
    .setInputFiles({ name: "army.xlsx", mimeType: "text/plain", buffer });
  await user.page.frameLocator("iframe").getByText("Old Guard").first().waitFor();
});
