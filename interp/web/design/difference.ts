// Shows a difference: the rows that changed, then how each check's odds shift.

import { type Check, type Comparison, type Difference, settingText, type Shift, type Shifts } from "../engine/answers";
import { card, type Child, h, headings, scroller, shiftCell } from "../views/dom";
import { about, counted, decimalOf, fractionText, meanText, percentOf, signed } from "../views/figures";

const MOST_ROWS = 200;
const MOST_CASES = 40;

function rowsView(rows: Difference["rows"]): HTMLElement {
  const lines = rows
    .slice(0, MOST_ROWS)
    .map((row, index) => [
      row.in !== rows[index - 1]?.in && h("strong", {}, row.in),
      row.change === "added" ? h("ins", {}, `+ ${row.text}`) : h("del", {}, `− ${row.text}`),
    ]);
  const more = rows.length > MOST_ROWS && h("p.note", {}, `And ${rows.length - MOST_ROWS} more rows.`);
  return card("What changes", h("div.rows", {}, lines), more);
}

function situation({ inputs, chosen, tried_all: triedAll }: Comparison, check?: Check): string {
  const settings = Object.entries(inputs).map(([name, value]) => {
    const input = check?.inputs.find((known) => known.name === name);
    return settingText(input, value, name);
  });
  const largest = triedAll ? "Where the shift is largest. " : "The largest shift that was found. ";
  return (chosen === "largest" ? largest : "") + (settings.join("; ") || "With every input as it starts.");
}

function sideCell(exact: string | null, decimal: number, isMean: boolean): HTMLElement {
  if (exact === null) return h("td", {}, isMean ? `≈${meanText(decimal)}` : about(decimal));
  const figure = isMean ? meanText(decimalOf(exact)) : percentOf(exact);
  return h("td", {}, figure, exact.includes("/") && [" ", h("small", {}, fractionText(exact))]);
}

/** With no `fullScale` it is a mean. A change that is not exact has its range, and says if it is in doubt. */
function shiftRow(label: string, shift: Shift, doubt: string, fullScale?: number): HTMLElement {
  const { before, after, change, decimal, low, high, sure } = shift;
  const isMean = fullScale === undefined;
  const ends = [low, high].map((end) => (typeof end === "number" ? signed(end, !isMean) : "?"));
  const remark = change === null && (sure ? ends[0] !== ends[1] && ends.join(" to ") : doubt);
  return h(
    "tr",
    { class: change === "0" || sure === false ? "impossible" : undefined },
    h("th", { scope: "row" }, h("span", {}, label)),
    sideCell(before, shift.before_decimal ?? 0, isMean),
    sideCell(after, shift.after_decimal ?? 0, isMean),
    isMean ? h("td.picture") : shiftCell(decimal / fullScale, true),
    h(
      "td.share",
      {},
      change !== "0" && `${change === null ? "≈" : ""}${signed(decimal, !isMean)}`,
      remark && [" ", h("small", {}, remark)],
    ),
  );
}

function shiftsTable(title: string, { mean, outcomes = [] }: Shifts, doubt: string): Child {
  const shown = outcomes.slice(0, MOST_ROWS);
  const fullScale = Math.max(Number.MIN_VALUE, ...shown.map(({ decimal }) => Math.abs(decimal)));
  const rows = shown.map((outcome) => shiftRow(outcome.label, outcome, doubt, fullScale));
  const table = h(
    "table.bars.shifts",
    {},
    headings(["Result", "Before", "After", "", "Change"]),
    h("tbody", {}, rows),
    mean && h("tfoot", {}, shiftRow("Average", mean, doubt)),
  );
  return [
    scroller(`Shift in ${title}`, table),
    shown.length < outcomes.length && h("p.note", {}, "There are more results. The CSV has them all."),
  ];
}

function comparisonView(comparison: Comparison, checks: Check[]): HTMLElement {
  const { label, problem, parts, trials, within } = comparison;
  const check = checks.find(({ name }) => name === comparison.check);
  const doubt = trials ? "may be chance" : "too near to tell";
  const partsView = Object.entries(parts ?? {}).map(([name, part]) => {
    const title = check?.parts?.find((known) => known.name === name)?.label ?? name;
    return [h("h3", {}, title), shiftsTable(title, part, doubt)];
  });
  const trust = trials
    ? `Estimates from ${counted(trials, "trial")} of each. A range holds the true change 95 times in 100.`
    : within && `Not exact: each chance is known to within ${within.toPrecision(1)}.`;
  return card(
    label,
    h("p.note", {}, situation(comparison, check)),
    problem ? h("p.problem.warning", {}, problem) : parts ? partsView : shiftsTable(label, comparison, doubt),
    trust ? h("p.note", {}, trust) : null,
  );
}

export function differenceView({ rows, cases }: Difference, checks: Check[]): Child {
  return [
    rows.length > 0 ? rowsView(rows) : h("p.note", {}, "No row is changed."),
    cases.slice(0, MOST_CASES).map((each) => comparisonView(each, checks)),
    cases.length === 0 && h("p.note", {}, "No check's odds are changed."),
    cases.length > MOST_CASES && h("p.note", {}, "There are more cases. The CSV has them all."),
  ];
}
