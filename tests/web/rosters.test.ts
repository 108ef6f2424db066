// Starting a battle from a spreadsheet: a CSV file or a workbook, good or bad.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import assert from "node:assert/strict";
import { atTheTable } from "./player";
import { workbook } from "./workbook";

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

atTheTable("a bad roster is refused by its rows, and a mended one starts, with its warnings", async (player) => {
  await player.chooseRules("stand_count");
  await player.tick("Add units by hand");
  const spreadsheet = player.field("From a spreadsheet");
  await player.gives(spreadsheet, "army.csv", "name,stands\nIowa,4\nOhio,many\n");
  await player.press("Start the battle");
  await player.sees(/Row 3: .*many/);
  await player.gives(spreadsheet, "army.csv", Buffer.from("Name;Stands;Painter\r\nÉlite;4;Jo\r\n", "latin1"));
  await player.press("Start the battle");
  await player.sees(/Warning: .*Painter/);
  assert.deepEqual(await player.unitNames(), ["Élite"]);
});

atTheTable("a roster comes from a workbook's first sheet, and a broken workbook is refused", async (player) => {
  await player.chooseRules("stand_count");
  const spreadsheet = player.field("From a spreadsheet");
  await player.gives(spreadsheet, "army.xlsx", "PK\x03\x04");
  await player.sees("could not be read as a workbook");
  assert.ok(await player.field("Ready-made armies").isChecked());
  const army = [
    ["Name", "Stands"],
    ["Iowa, 2nd", 7],
  ];
  await player.gives(spreadsheet, "army.xlsx", workbook({ Army: army, Notes: [["Paint the flags"]] }));
  await player.sees("army.xlsx, sheet “Army”");
  await player.press("Start the battle");
  await player.cardSays("Iowa, 2nd", / 7 /);
});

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
