// A finished roll: its result and dice, what the unit must do, and the working.

import { workingView } from "../conversation/working";
import type { Roll } from "../engine/answers";
import { type Child, h, scroller } from "../views/dom";
import { percent } from "../views/figures";

const MOST_DICE_SHOWN = 12;

export function spokenResult({ dice, label, said }: Roll): string {
  return [`Rolled ${dice.slice(0, MOST_DICE_SHOWN).join(", ")}`, label, ...said].join(". ");
}

/** In a story, what is said stays in its place. After a check it is the orders, and goes first. */
export function resultView(roll: Roll, isStory: boolean, origin: string, close: HTMLElement): Child {
  const faces = roll.dice
    .slice(0, MOST_DICE_SHOWN)
    .map((face, index) => h("span.die", { title: roll.thrown[index] }, String(face)));
  const orders = isStory ? [] : roll.steps.filter(({ kind }) => kind === "said");
  const working = roll.steps.filter((step) => !orders.includes(step));
  const chance = roll.decimal ? `The chance of this result was ${percent(roll.decimal, roll.chance === "1")}. ` : "";
  return [
    h(
      "div.verdict",
      {},
      h("h2", { "data-value": roll.outcome }, roll.label),
      h("div.dice", {}, faces, roll.dice.length > faces.length && `and ${roll.dice.length - faces.length} more`),
      close,
    ),
    scroller("Explanation", h("div.told", {}, workingView([...orders, ...working]), h("p.note", {}, chance, origin))),
  ];
}
