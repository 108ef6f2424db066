// Excel workbooks, which the library reads as CSV.

import { strFromU8, unzipSync } from "fflate";
import readWorkbook, { type Sheet } from "read-excel-file/universal";
import { type RawFile, rawFile } from "../engine/protocol";
import { stemOf } from "./file_store";
import { MOST_BYTES_READ, readRaw, Refusal } from "./files";

const MOST_CELLS = 2_000_000;
const TOO_MANY_BYTES = `it unpacks to more than ${MOST_BYTES_READ / 1e6} MB`;
const TOO_MANY_CELLS = `it has more than ${MOST_CELLS.toLocaleString("en")} cells, counting blank ones`;

/** The opening tag of a row or a cell: its address, and a slash if it is empty. */
const PLACED = /<(?:\w+:)?(?:row|c)(?=[^<>]*?\sr\s*=\s*["']([^<>"']*))\s[^<>]*?(\/?)>/g;

function tooLarge(name: string, why: string): Refusal {
  return new Refusal(`“${name}” is too large for this page: ${why}. Copy the part that you need to a new workbook.`);
}

/** The reader fills in the blanks from A1 to the furthest cell that is used, so one stray cell can make millions. */
function cellsSpanned(sheet: string): number {
  let [lastRow, rows, columns] = [0, 0, 0];
  for (const [, address = "", empty] of sheet.matchAll(PLACED)) {
    const [, letters = "", row] = /^([A-Z]*)(\d+)$/.exec(address) ?? [];
    if (!row) throw new Error("This is not an address.");
    lastRow = Math.max(lastRow, Number(row));
    if (empty || !letters) continue;
    const column = Array.from(letters).reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0);
    [rows, columns] = [lastRow, Math.max(columns, column)];
  }
  return Math.max(lastRow, rows * columns);
}

/** A workbook is a zip file of XML, so a small one can hold a great deal. No part is unpacked beyond its stated size. */
function checkUnpackedSize({ name, bytes }: RawFile): void {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter: (part) => {
      if (!/\.xml(\.rels)?$/.test(part.name)) return false;
      unpacked += Math.max(part.size, part.originalSize);
      if (unpacked > MOST_BYTES_READ) throw tooLarge(name, TOO_MANY_BYTES);
      return true;
    },
  });
  const texts = Object.values(parts).map((part) => strFromU8(part));
  const cells = texts.reduce((sum, text) => sum + (text.includes("sheetData") ? cellsSpanned(text) : 0), 0);
  if (cells > MOST_CELLS) throw tooLarge(name, TOO_MANY_CELLS);
}

async function readSheets(file: RawFile): Promise<Sheet[]> {
  checkUnpackedSize(file);
  const sheets = await readWorkbook(file.bytes.buffer);
  // A text is stored once, however many cells have it.
  const cells = sheets.flatMap(({ data }) => data.flat());
  const letters = cells.reduce((sum: number, cell) => sum + (typeof cell === "string" ? cell.length : 0), 0);
  if (letters > MOST_BYTES_READ) throw tooLarge(file.name, TOO_MANY_BYTES);
  return sheets;
}

/** A date is kept recognisable, since the library tells the user when a spreadsheet has made one of a range. */
function csvCell(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().slice(0, 10);
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  // A spreadsheet shows 15 figures, and so hides the error in a sum such as 0.1 + 0.2.
  if (typeof cell === "number") return String(Number(cell.toPrecision(15)));
  return typeof cell === "string" ? `"${cell.replaceAll('"', '""')}"` : "";
}

/** Each sheet of a workbook that has anything on it. Any other file is one table, as it is. */
export async function readTables(file: File): Promise<RawFile[]> {
  if (/\.(xls|ods|numbers)$/i.test(file.name)) {
    throw new Refusal(`“${file.name}” is a kind of spreadsheet that this page cannot read. Save it as .xlsx or CSV.`);
  }
  const raw = await readRaw(file);
  if (!/\.xls[xm]$/i.test(file.name)) return [raw];
  const sheets = await readSheets(raw).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`“${file.name}” could not be read as a workbook. It may be damaged, or have a password.`);
  });
  const filled = sheets.filter(({ data }) => data.length > 0);
  if (filled.length === 0) throw new Refusal(`“${file.name}” has nothing on its sheets.`);
  return filled.map(({ sheet, data }) =>
    rawFile(
      `${filled.length > 1 ? sheet : stemOf(file.name)}.csv`,
      data.map((row) => `${row.map(csvCell).join(",")}\n`).join(""),
    ),
  );
}

/** Of a workbook, it is the first sheet. The name then says which that was, if there are others. */
export async function readRoster(file: File): Promise<RawFile> {
  const [first, ...others] = (await readTables(file)) as [RawFile, ...RawFile[]];
  return { ...first, name: others.length > 0 ? `${file.name}, sheet “${stemOf(first.name)}”` : file.name };
}
