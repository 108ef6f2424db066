import { strToU8, zipSync } from "fflate";

/** An Excel workbook with a sheet for each of these. */
export function workbook(sheets: Record<string, (string | number)[][]>): Buffer {
  const [main, links] = ["spreadsheetml/2006/main", "officeDocument/2006/relationships"].map(
    (schema) => `http://schemas.openxmlformats.org/${schema}`,
  ) as [string, string];
  const cell = (value: string | number, place: string): string =>
    typeof value === "number"
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (cells: (string | number)[], at: number): string =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${"ABC".charAt(column)}${at + 1}`)).join("")}</row>`;
  const each = (part: (name: string, id: number) => string): string => Object.keys(sheets).map(part).join("");
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${links}"><sheets>${each((name, id) => `<sheet name="${name}" sheetId="${id + 1}" r:id="s${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, id) => `<Relationship Id="s${id}" Type="${links}/worksheet" Target="worksheets/sheet${id}.xml"/>`)}</Relationships>`,
  };
  for (const [id, rows] of Object.values(sheets).entries()) {
    parts[`xl/worksheets/sheet${id}.xml`] =
      `<worksheet xmlns="${main}"><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`;
  }
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}
