// A shaded grid: one thing down the side, and another across.

import type { Value } from "../engine/answers";
import { h, scroller } from "./dom";

export interface Side {
  title: string;
  values: Value[];
}

export interface Cell {
  text: string;
  /** How deep its shade is, from 0 to 1. */
  share: number;
}

function shaded({ text, share }: Cell): HTMLElement {
  const cell = h("td.shaded", {}, text);
  cell.style.setProperty("--share", String(share));
  return cell;
}

export function gridTable(
  caption: string,
  down: Side,
  across: Side,
  cell: (row: string, column: string) => Cell,
): HTMLElement {
  const heading = (text: string): HTMLElement => h("th", { scope: "col" }, text);
  const head = h(
    "thead",
    {},
    h("tr", {}, h("td"), h("th.across", { scope: "colgroup", colspan: String(across.values.length) }, across.title)),
    h("tr", {}, [down.title, ...across.values.map(({ label }) => label)].map(heading)),
  );
  const rows = down.values.map((row) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, row.label),
      across.values.map((column) => shaded(cell(row.value, column.value))),
    ),
  );
  return h("div", {}, h("h3", {}, caption), scroller(caption, h("table.grid", {}, head, h("tbody", {}, rows))));
}
