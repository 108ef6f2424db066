// The odds of one case, as bars.

import { type Aspect, aspectsOf, type Case, type Chances, type Check, isNumeric } from "../engine/answers";
import { type Odds, type Outcome, parse } from "../engine/answers";
import type { Source } from "../engine/protocol";
import type { Session } from "../state/session";
import { barCell, button, type Child, fill, h, headings, scroller } from "./dom";
import { about, absenceIn, caveatsOf, chanceOf, counted, decimalOf, fractionText, isExact } from "./figures";
import { meanOf, meanText, outcomesOf, percent, rangeText, spreadOf } from "./figures";
import { gridTable } from "./grid";
import { announce } from "./notices";
import type { View } from "./tabs";
import { Work } from "./work";

const ROWS_AT_FIRST = 60;
const MOST_ROWS = 5000;
const MOST_SPOKEN = 12;
const MOST_STEADY_ROWS = 8;
const MOST_CELLS = 400;

function precisely({ chance = "", low, high }: Outcome): string {
  return low !== undefined && high !== undefined ? rangeText(low, high) : fractionText(chance);
}

function averages(chances: Chances): string {
  const { mean_decimal: mean, mean_low: low, mean_high: high, sd_decimal: spread } = chances;
  const [from, to] = [meanText(low ?? null), meanText(high ?? null)];
  const range = from === to ? "" : ` (${from} to ${to})`;
  if (mean === undefined) return "No average is known.";
  return `Average ${meanOf(chances)}${range}.${spread ? ` Spread (standard deviation) ${spreadOf(chances)}.` : ""}`;
}

/** The likeliest `most` outcomes, still in their natural order. */
function likeliest(outcomes: Outcome[], most: number): Outcome[] {
  const kept = new Set([...outcomes].sort((a, b) => b.decimal - a.decimal).slice(0, most));
  return outcomes.filter((outcome) => kept.has(outcome));
}

/** For a number, the chance of each outcome or a higher one, by its value. */
function atLeast(chances: Chances): Map<string, string> {
  const { outcomes, left_over: leftOver = "0", left_over_is: rest, never_ends: neverEnds } = chances;
  const shares = new Map<string, string>();
  let sum = rest === "above" ? decimalOf(leftOver) : 0;
  for (const outcome of [...outcomes].reverse()) {
    sum += outcome.decimal;
    const isCertain = outcome === outcomes[0] && neverEnds === undefined && rest !== "below";
    shares.set(outcome.value, isExact(chances) ? percent(sum, isCertain) : about(sum));
  }
  return shares;
}

function barsTable(chances: Chances, { type, values = [] }: Aspect, most: number): HTMLElement {
  const outcomes = likeliest(outcomesOf(chances), most);
  const cumulative = isNumeric(type) ? atLeast(chances) : undefined;
  // Named results share one scale, so that they can be compared from touch to touch.
  const fullScale = cumulative ? Math.max(...outcomes.map(({ decimal }) => decimal)) : 1;
  const row = (label: string, outcome?: Outcome): HTMLElement => {
    const share = (outcome?.decimal ?? 0) / fullScale;
    const element = h(
      "tr",
      { "data-value": outcome?.value, class: outcome ? undefined : "impossible" },
      h("th", { scope: "row" }, h("span", {}, label)),
      barCell(share),
      h("td.share", {}, outcome ? chanceOf(outcome) : absenceIn(chances)),
      h("td.exact", { title: outcome?.low === undefined && outcome?.chance }, outcome && precisely(outcome)),
      cumulative && h("td.exact", {}, cumulative.get(outcome?.value ?? "")),
    );
    element.style.setProperty("--share", `${100 * share}%`);
    return element;
  };
  // A short scale keeps a row for each of its values, so that nothing jumps under the user's thumb.
  const isSteady = values.length > 0 && values.length <= MOST_STEADY_ROWS;
  const rows = (isSteady ? values : outcomes).map(({ value, label }) =>
    row(
      label,
      outcomes.find((outcome) => outcome.value === value),
    ),
  );
  const head = headings([
    "Result",
    "",
    "Chance",
    isExact(chances) ? "Exactly" : "Range",
    ...(cumulative ? ["At least"] : []),
  ]);
  head.classList.toggle("unseen", !cumulative);
  return h("table.bars.single", {}, head, h("tbody", {}, rows));
}

function aspectView(chances: Chances, aspect: Aspect): Child {
  const title = aspect.label ? `Chance of each result: ${aspect.label}` : "Chance of each result";
  const holder = scroller(title, barsTable(chances, aspect, ROWS_AT_FIRST));
  const total = chances.outcomes.length;
  const which = (most: number): string => ` The likeliest ${most} of ${counted(total, "result")}. `;
  const showMore = (): void => {
    fill(holder, barsTable(chances, aspect, MOST_ROWS));
    fill(cut, total > MOST_ROWS && which(MOST_ROWS));
    holder.focus();
  };
  const cut = h("span", {}, which(ROWS_AT_FIRST), button("Show more", showMore, { class: "quiet" }));
  const notes = h("p.note", {}, isNumeric(aspect.type) && averages(chances), total > ROWS_AT_FIRST && cut);
  return [aspect.label && h("h3", {}, aspect.label), holder, notes];
}

/** For an answer with two parts, the chance of each pair. The value of one is "hits=2 pins=1". */
function pairsGrid(answer: Case): Child {
  const sides = Object.entries(answer.parts ?? {}).map(([name, { label, outcomes }]) => ({
    title: label,
    values: outcomes.map((outcome) => ({ value: `${name}=${outcome.value}`, label: outcome.label })),
  }));
  const [down, across, third] = sides;
  if (!down || !across || third || down.values.length * across.values.length > MOST_CELLS) return null;
  const pairs = new Map(outcomesOf(answer).map((outcome) => [outcome.value, outcome]));
  const named = down.values.flatMap((row) => across.values.filter(({ value }) => pairs.has(`${row.value} ${value}`)));
  if (named.length < pairs.size) return null; // Some text is spelt otherwise in a pair.
  const largest = Math.max(...answer.outcomes.map(({ decimal }) => decimal));
  return gridTable("Both together", down, across, (row, column) => {
    const outcome = pairs.get(`${row} ${column}`);
    return { text: outcome ? chanceOf(outcome) : absenceIn(answer), share: (outcome?.decimal ?? 0) / largest };
  });
}

export function oddsChart(odds: Odds, check?: Check): Child {
  const [answer, another] = odds.cases;
  if (!answer || another) return h("p.note", {}, "Give each input one value. For a range, use Sweep, under Design.");
  return [
    aspectsOf(odds, check).map((aspect) => aspectView(aspect.of(answer), aspect)),
    pairsGrid(answer),
    h("p.note", {}, [...(odds.given ? [`Given that ${odds.given}.`] : []), ...caveatsOf([answer])].join(" ")),
  ];
}

/** The odds of the question as it stands. */
export class OddsView implements View {
  readonly element: HTMLElement;
  readonly setVisible: (visible: boolean) => void;
  private readonly work: Work;
  private rolled?: string;

  constructor(private readonly session: Session) {
    this.work = new Work(session);
    this.element = h("section.odds", { "aria-label": "Odds" }, this.work.element);
    this.setVisible = this.work.whileVisible((source) => void this.refresh(source));
  }

  mark(value?: string): void {
    this.rolled = value;
    for (const row of this.rows()) row.classList.toggle("rolled", row.dataset.value === value);
  }

  private rows(): HTMLElement[] {
    return [...this.element.querySelectorAll<HTMLElement>("tr[data-value]")];
  }

  private async refresh(source: Source): Promise<void> {
    const question = this.session.question();
    if (!question.check.trim()) return this.work.show(h("p.note", {}, "Type some dice, such as 2d6."));
    const before = new Map(this.rows().map((row) => [row.dataset.value, row.style.getPropertyValue("--share")]));
    await this.work.run({ kind: "odds", source, question, forms: ["json"] }, (reply) => {
      const odds = parse("odds", reply);
      const spoken = likeliest(odds.cases.slice(0, 1).flatMap(outcomesOf), MOST_SPOKEN);
      if (this.rolled === undefined)
        announce(`Odds: ${spoken.map((each) => `${each.label} ${chanceOf(each)}`).join(", ")}`);
      return oddsChart(odds, this.session.check());
    });
    // Each bar slides from where it was.
    for (const row of this.rows()) row.style.setProperty("--was", before.get(row.dataset.value) ?? "0%");
    this.mark(this.rolled);
  }
}
