// Odds in little space: one bar that is shared among the outcomes, and a line of figures.

import type { Outcome } from "../engine/answers";
import { h } from "../views/dom";
import { chanceOf } from "../views/figures";

const MOST_NAMED = 9;
const COLOURS = 7;

/** `order` lists the outcomes met so far, and grows, so that each keeps its colour as the odds change. */
export function chancesView(outcomes: Outcome[], order: string[] = []): HTMLElement {
  const named = new Set([...outcomes].sort((a, b) => b.decimal - a.decimal).slice(0, MOST_NAMED));
  const shown = outcomes.filter((outcome) => named.has(outcome));
  const colourOf = ({ value }: Outcome): string =>
    `colour-${(order.includes(value) ? order.indexOf(value) : order.push(value) - 1) % COLOURS}`;
  const parts = shown.map((outcome) => {
    const part = h("i", { class: colourOf(outcome) });
    part.style.width = `${100 * outcome.decimal}%`;
    return part;
  });
  const figures = shown.map((outcome) =>
    h(
      "li",
      { class: colourOf(outcome), "data-value": outcome.value, title: outcome.chance },
      `${outcome.label} `,
      h("b", {}, chanceOf(outcome)),
    ),
  );
  const rest = outcomes.length > shown.length && h("li.rest", {}, `and ${outcomes.length - shown.length} less likely`);
  return h("div.chances", {}, h("div.shares", { "aria-hidden": "true" }, parts), h("ul", {}, figures, rest));
}
