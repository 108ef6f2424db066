// Something followed through a scenario, turn by turn.

import { aspectsOf, type Case, parse, type Summary } from "../engine/answers";
import { card, h } from "../views/dom";
import { about, isExact, percent } from "../views/figures";
import type { View } from "../views/tabs";
import { caveatsView, picture, saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { seriesTable } from "./series";
import { ListSetting, type Offer, TextSetting } from "./settings";

/** What the rules show on a unit's card, added up over each side, if they have sides, and over all the units. */
function totalsOf(kind: Summary["units"][number]): Offer[] {
  const sides = kind.inputs.find(({ name }) => name === "side")?.values;
  return kind.inputs
    .filter(({ shown, type, group }) => shown && !group && (type === "number" || type === "flag"))
    .flatMap(({ name, label, type }) => {
      const total = (only = ""): string =>
        type === "flag"
          ? `count(u in ${kind.name} where u.${name}${only && ` and ${only}`})`
          : `sum(u in ${kind.name}${only && ` where ${only}`}: u.${name})`;
      const parts = sides?.map(({ value }) => `${value}: ${total(`u.side is ${value}`)}`);
      const bySide = parts ? [{ value: `(${parts.join(", ")})`, label: `${label}, by side`, group: kind.label }] : [];
      return [...bySide, { value: total(), label: `${label}, in all`, group: kind.label }];
    });
}

function suggestions({ units, inputs }: Summary): Offer[] {
  const fields = inputs.filter(({ of, type, group }) => of === "game" && !group && type !== "pile" && type !== "unit");
  return [...units.flatMap(totalsOf), ...fields.map(({ name, label }) => ({ value: name, label, group: "The game" }))];
}

function keysOf(each: Case): string[] {
  const { turn = 0, playing = 1 } = each;
  return [String(turn), isExact(each) ? percent(playing, playing === 1) : about(playing)];
}

export function turnsView({ session, method }: Bench): View {
  const list = new ListSetting(session, "follow", "Follow");
  const typed = new TextSetting(session, "followed", "Expression to follow", "count(u in Squad where u.fled)");
  const controls = h("div.stack", {}, list.element, typed.element);
  return panel(session, "How does it go over the turns?", controls, (work, source) => {
    const summary = session.compiled?.summary;
    controls.hidden = session.check()?.kind !== "scenario";
    if (!summary || controls.hidden) return "Choose a scenario as the check: only a scenario has turns.";
    const chosen = list.offer([...suggestions(summary), { value: "", label: "Any expression…" }]);
    typed.element.hidden = chosen !== "";
    const eachTurn = chosen || typed.offer("");
    if (!eachTurn) return "Type what to work out at the end of each turn.";
    const question = { ...session.question(), method: { eachTurn } };
    return work.run(method.request("odds", source, question), (reply) => {
      const odds = parse("odds", reply);
      return [
        picture(reply),
        aspectsOf(odds).map((aspect) =>
          card(aspect.label, seriesTable(odds.cases, aspect, ["Turn", "Played"], keysOf)),
        ),
        h("p.note", {}, "Played is the chance that the game lasts to the end of that turn."),
        caveatsView(odds),
        saveButtons(reply, "turns"),
      ];
    });
  });
}
