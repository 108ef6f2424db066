// Workbooks that are larger than they look, the log on a narrow screen, and warnings about a game's own rules.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { auditView } from "./audit";
import { PHONE } from "./browser";
import { ARMY, PATROL, patrolAfter } from "./patrol";
import { atTheTable } from "./player";
import { workbook } from "./workbook";

const NARROW = { ...PHONE, viewport: { width: 320, height: 568 } };

/** A roster of one regiment, with this XML after its last row. */
function rosterWith(rows: string, sharedText = ""): Buffer {
  const parts = unzipSync(workbook({ Army: [["Name"], ["Iowa"]] }));
  const addTo = (name: string, end: string, more: string): void => {
    parts[name] = strToU8(strFromU8(parts[name] ?? new Uint8Array()).replace(end, more + end));
  };
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings";
  addTo("xl/worksheets/sheet0.xml", "</sheetData>", rows);
  addTo("xl/_rels/workbook.xml.rels", "</Relationships>", `<Relationship Id="t" Type="${type}" Target="texts.xml"/>`);
  parts["xl/texts.xml"] = strToU8(`<sst><si><t>${sharedText}</t></si></sst>`);
  return Buffer.from(zipSync(parts));
}

atTheTable(
  "a small workbook that would fill the memory is refused, and a large one within bounds opens",
  async (player) => {
    await player.chooseRules("stand_count");
    const gives = (name: string, content: Buffer): Promise<void> =>
      player.gives(player.field("From a spreadsheet"), name, content);

    await gives("padded.xlsx", rosterWith(" ".repeat(16_000_000)));
    await player.sees("“padded.xlsx” is too large for this page: it unpacks to more than 16 MB");
    await player.press("Dismiss");

    // ALM is column 1,001.
    await gives("stray.xlsx", rosterWith(`<row r="2000"><c r="ALM2000"><v>1</v></c></row>`));
    await player.sees("“stray.xlsx” is too large for this page: it has more than 2,000,000 cells");
    await player.press("Dismiss");

    const repeats = Array.from(
      { length: 17 },
      (_, at) => `<row r="${at + 3}"><c r="A${at + 3}" t="s"><v>0</v></c></row>`,
    );
    await gives("repeated.xlsx", rosterWith(repeats.join(""), "x".repeat(1_000_000)));
    await player.sees("“repeated.xlsx” is too large for this page: it unpacks to more than 16 MB");
    await player.press("Dismiss");
    assert.ok(await player.field("Ready-made armies").isChecked());

    // A far cell that is only coloured costs nothing.
    await gives("army.xlsx", rosterWith(`${" ".repeat(1_000_000)}<row r="2000"><c r="ALM2000" s="0"/></row>`));
    await player.press("Start the battle");
    await player.cardSays("Iowa", /Iowa/);
  },
);

atTheTable(
  "the log lays out the working, the orders and the changes for a narrow screen",
  async (player) => {
    const orders = "runs for the rear as fast as its horses will carry it, and takes no further part in the fighting.";
    const rules = PATROL.replace("runs {d6} inches.", orders).replace("+ mood {", '+ mood ref "7.1" {');
    const game = patrolAfter(["Red hit 2 exposed", "turn_card dice dusk", "take Red nerve dice 1,2"], ARMY, rules);
    await player.opensGame("Patrol.muster", game);
    await player.tap("More", "The log");
    const [test, hit] = [player.panel.locator(".entry").first(), player.panel.locator(".entry").last()];
    const rows = await test
      .locator("tr")
      .evaluateAll((all) =>
        all.map((row) => [row.getAttribute("class"), ...[...row.children].map((cell) => cell.textContent)]),
      );
    assert.deepEqual(rows, [
      ["amount", "3", "2d6 rolled 1, 2", ""],
      ["amount", "−1", "In the open", ""],
      ["result", "2", "Runs", ""],
    ]);
    assert.deepEqual(await test.locator("h4, .because, .remark, li").allTextContents(), [
      "Red: Nerve",
      "Because: First loss",
      `Red ${orders}`,
      "State: steady → runs",
    ]);
    assert.deepEqual(await hit.locator("li").allTextContents(), ["Lost: 0 → 2", "Exposed: yes"]);
    await player.sees("Pack gave Dusk");
    await auditView(player);
  },
  NARROW,
);

atTheTable(
  "a game whose own rules have a mistake says so each time that it is opened, and plays on",
  async (player) => {
    const summary = player.page.getByText("This game’s rules may have a mistake");
    await player.opensGame("Patrol.muster", patrolAfter());
    await player.sees("Tap a unit to say what happened to it.");
    assert.equal(await summary.count(), 0);

    await player.tap("More", "All games");
    await player.opensGame("Old.muster", readFileSync("tests/fixtures/more_games/newer_errors.muster"));
    await summary.waitFor();
    await player.reload();
    await player.touch(summary);
    await player.sees(/mistakes.rules, line 18: Warning: Lost is a whole number and 50% is a percentage/);
    await player.sees("this one plays as it always has");
    assert.equal(await player.page.getByText("give the command").count(), 0);
    await auditView(player);
    await player.press("Undo");
    assert.equal(await summary.count(), 0);
  },
  NARROW,
);
