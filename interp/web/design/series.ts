// Several cases in one table, a row to each: the values of a sweep, or the turns of a game.

import { type Aspect, type Case, type Chances, isNumeric, type Outcome } from "../engine/answers";
import { type Child, h, headings, scroller } from "../views/dom";
import { absenceIn, chanceOf, decimalOf, meanOf, outcomesOf, spreadOf } from "../views/figures";

const MOST_COLUMNS = 24;
const MOST_NUMBER_COLUMNS = 7;
const MOST_ROWS = 500;
const COLOURS = 7;

/** Every outcome that any case has, in the order of the scale, or else of number or text. */
export function columnsOf(all: Chances[], { values: scale }: Aspect): Outcome[] {
  const seen = new Map(all.flatMap(({ outcomes }) => outcomes.map((outcome) => [outcome.value, outcome] as const)));
  const rank = ({ value }: Outcome): number =>
    scale ? scale.findIndex((known) => known.value === value) : decimalOf(value);
  return [...seen.values()].sort((a, b) => rank(a) - rank(b) || a.value.localeCompare(b.value));
}

export function chanceIn(chances: Chances, value: string): { text: string; share: number } {
  const outcome = outcomesOf(chances).find((each) => each.value === value);
  return { text: outcome ? chanceOf(outcome) : absenceIn(chances), share: outcome?.decimal ?? 0 };
}

function colourOf(index: number): string {
  return `colour-${index % COLOURS}`;
}

function strip(shares: number[]): HTMLElement {
  const parts = shares.map((share, index) => {
    const part = h("i", { class: colourOf(index), hidden: share === 0 });
    part.style.width = `${100 * share}%`;
    return part;
  });
  return h("td.picture", { "aria-hidden": "true" }, h("div.shares", {}, parts));
}

/** `keys` gives the cells that start a case's row, under `titles`. */
export function seriesTable(cases: Case[], aspect: Aspect, titles: string[], keys: (each: Case) => string[]): Child {
  const all = cases.map(aspect.of);
  const numeric = isNumeric(aspect.type);
  const seen = columnsOf(all, aspect);
  const columns = seen.length > (numeric ? MOST_NUMBER_COLUMNS : MOST_COLUMNS) ? [] : seen;
  const largestMean = Math.max(Number.MIN_VALUE, ...all.map(({ mean_decimal: mean }) => mean ?? 0));
  const figure = (label: string, text: string, style?: string): HTMLElement =>
    h("td", { "data-label": label, class: style }, text);

  function cells(chances: Chances): Child {
    const found = columns.map(({ value, label }) => ({ label, ...chanceIn(chances, value) }));
    return [
      strip(
        columns.length > 0 ? found.map(({ share }) => share) : [Math.max(0, chances.mean_decimal ?? 0) / largestMean],
      ),
      numeric && [figure("Average", meanOf(chances)), figure("Spread", spreadOf(chances))],
      found.map(({ label, text, share }, index) =>
        figure(numeric ? `${label}:` : label, text, share ? colourOf(index) : "impossible"),
      ),
    ];
  }

  const rows = cases.slice(0, MOST_ROWS).map((each) =>
    h(
      "tr",
      {},
      keys(each).map((key, index) => h("th", { scope: "row", "data-label": titles[index] }, key)),
      each.failure ? h("td.failure", { colspan: String(columns.length + 3) }, each.failure) : cells(aspect.of(each)),
    ),
  );
  const head = headings([...titles, "", ...(numeric ? ["Average", "Spread"] : [])]);
  head.firstElementChild?.append(
    ...columns.map(({ label }, index) => h("th", { scope: "col", class: colourOf(index) }, label)),
  );
  return [
    scroller(`Figures${aspect.label && `: ${aspect.label}`}`, h("table.series", {}, head, h("tbody", {}, rows))),
    (cases.length > MOST_ROWS || (columns.length === 0 && !numeric)) &&
      h("p.note", {}, "There is more than fits here. The CSV has it all."),
  ];
}
