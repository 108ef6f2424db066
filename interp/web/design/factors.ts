// Which input matters most: each is changed alone, and they are ranked by their effect.

import { type Input, labelOf, type Odds, parse } from "../engine/answers";
import { card, type Child, h, headings, scroller, shiftCell } from "../views/dom";
import { isExact, meanOf, signed } from "../views/figures";
import type { View } from "../views/tabs";
import { sweepable } from "./axis";
import { caveatsView, saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { chanceIn } from "./series";

function explanation({ measure, cases: [asSet] }: Odds): string {
  if (!asSet || measure === "share") return "The effect is the share of results that would come out differently.";
  if (measure === "mean") return `As set, the average is ${meanOf(asSet)}. The effect is how far that moves.`;
  return `As set, the chance of yes is ${chanceIn(asSet, "yes").text}. The effect is how far that moves, in points.`;
}

function ranking(odds: Odds, inputs: Input[]): Child {
  const { measure, varied = [], cases } = odds;
  const matters = varied.filter(({ tried }) => tried.some(({ change }) => change !== 0));
  const idle = varied.filter((each) => !matters.includes(each)).map(({ label }) => label);
  const fullScale = Math.max(Number.MIN_VALUE, ...varied.map(({ effect }) => effect ?? 0));
  const roughly = cases.every(isExact) ? "" : "≈";
  const effectText = (change: number): string =>
    roughly + (measure === "share" ? `${(100 * change).toFixed(1)}%` : signed(change, measure === "yes"));
  const groups = matters.map(({ input: name, label, value, tried }) => {
    const from = labelOf(
      inputs.find((input) => input.name === name),
      value,
    );
    const rows = tried.map(({ label: to, change, case: index }) =>
      h(
        "tr",
        { class: change ? undefined : "impossible" },
        h("th", { scope: "row" }, h("span", {}, `${from || "Worked out"} → ${to}`)),
        shiftCell((change ?? 0) / fullScale, measure !== "share"),
        h("td.share", { title: cases[index]?.failure }, change === null ? "not known" : effectText(change)),
      ),
    );
    return h("tbody", {}, h("tr", {}, h("th.group", { scope: "rowgroup", colspan: "3" }, label)), rows);
  });
  return [
    h("p.note", {}, explanation(odds)),
    groups.length > 0 && scroller("Effects", h("table.bars", {}, headings(["Change", "", "Effect"]), groups)),
    idle.length > 0 && h("p.note", {}, `No effect when changed alone: ${idle.join("; ")}.`),
  ];
}

export function factorsView({ session, method }: Bench): View {
  return panel(session, "Which input matters most?", null, (work, source) => {
    if (session.check() && sweepable(session).length === 0) return "This check has no inputs to change.";
    const question = { ...session.question(), method: { vary: true, keepGoing: true } };
    return work.run(method.request("odds", source, question), (reply) => {
      const odds = parse("odds", reply);
      return [card("", ranking(odds, session.inputs())), caveatsView(odds), saveButtons(reply, "factors")];
    });
  });
}
