// Excel workbooks, which the library reads as CSV.

import readWorkbook from "read-excel-file/universal";
import { type RawFile, rawFile } from "../engine/protocol";
import { stemOf } from "./file_store";
import { readRaw, Refusal } from "./files";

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
  const sheets = await readWorkbook(raw.bytes.buffer).catch(() => {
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
