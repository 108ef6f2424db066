// Choosing a check, and setting its inputs.

import type { Check, Input } from "../engine/answers";
import { type Session, startingValue } from "../state/session";
import { InputRows } from "./controls";
import { button, type Child, fill, h, labelled, option, showValue, textBox } from "./dom";

const GROUPS: [label: string, holds: (check: Check) => boolean][] = [
  ["Checks", ({ main, kind }) => main && kind !== "scenario"],
  ["Scenarios", ({ kind }) => kind === "scenario"],
  ["Parts of other checks", ({ main, kind }) => !main && kind !== "scenario"],
];

function askingBox(session: Session, key: "expression" | "given" | "seed", placeholder: string): HTMLInputElement {
  const box = textBox({ placeholder });
  box.addEventListener("input", () => session.ask({ [key]: box.value }));
  session.on(["opened", "asked"], () => showValue(box, session.asking[key]));
  return box;
}

export function checkChooser(session: Session): HTMLElement {
  const list = h("select");
  const expression = labelled("Dice or expression", askingBox(session, "expression", "4d6kh3, or 2d6 >= 7"));
  list.addEventListener("change", () => session.ask({ check: list.value }));
  session.on(["compiled"], () => {
    const checks = session.compiled?.summary.checks ?? [];
    const groups = GROUPS.map(([label, holds]) => {
      const options = checks.filter(holds).map((check) => option(check.name, check.label));
      return options.length > 0 && h("optgroup", { label }, options);
    });
    fill(list, groups, option("", "Dice, or any expression…"));
  });
  session.on(["compiled", "asked"], () => {
    list.value = session.check()?.name ?? "";
    expression.hidden = list.value !== "";
  });
  return h("div.chooser", {}, labelled("Check", list), expression);
}

function folded(title: string, ...children: Child[]): HTMLDetailsElement {
  return h("details", {}, h("summary", {}, title), h("div.stack", {}, children));
}

/** `isRolled` adds what only a roll reads. */
export function situationForm(session: Session, isRolled: boolean): HTMLElement {
  const newRows = (): InputRows => new InputRows((input, value) => session.set(input, value));
  const [amounts, flags, opponents, forOrders, derived] = [newRows(), newRows(), newRows(), newRows(), newRows()];
  const reset = button("Reset", () => session.ask({ inputs: [], given: "", seed: "" }), { class: "quiet" });
  const orders = folded(
    "More about the unit",
    h("p.note", {}, "These leave the odds alone. They say whether it takes the check, and what it must then do."),
    forOrders.element,
  );
  const more = folded(
    "More",
    derived.element,
    h(
      "div.pair",
      {},
      labelled("Odds given that", askingBox(session, "given", "outcome is not rout")),
      isRolled && labelled("Seed for the next roll", askingBox(session, "seed", "Any")),
    ),
  );

  session.on(["compiled", "asked"], () => {
    const valueOf = (input: Input): string => session.valueOf(input);
    const show = (rows: InputRows, inputs: Input[]): boolean =>
      rows.show(inputs, valueOf, startingValue, session.compiled?.summary.dice);
    const isForOrders = (input: Input): boolean => session.check()?.action_inputs.includes(input) ?? false;
    const isSet = (input: Input): boolean => valueOf(input) !== startingValue(input);
    const all = session.inputs();
    const forOdds = all.filter((input) => !isForOrders(input));
    const main = forOdds.filter((input) => !input.derived && !input.ofOther);
    // A fact that the orders turn on is asked for if it is needed.
    const others = all.filter((input) => isForOrders(input) && (isSet(input) || !(input.asked || input.derived)));
    show(amounts, [...forOdds.filter(({ direct }) => direct), ...main.filter(({ type }) => type !== "flag")]);
    show(
      flags,
      main.filter(({ type }) => type === "flag"),
    );
    show(
      opponents,
      all.filter(({ ofOther }) => ofOther),
    );
    orders.hidden = !isRolled || others.length === 0;
    // What changes the answer is never out of sight.
    if (show(forOrders, isRolled ? others : [])) orders.open = true;
    const overridden = show(
      derived,
      forOdds.filter((input) => input.derived && !input.direct),
    );
    if (overridden || session.asking.given || (isRolled && session.asking.seed)) more.open = true;
  });
  const heading = h("div.situation-heading", {}, h("h2", {}, "Situation"), reset);
  const rows = [amounts, flags, opponents].map(({ element }) => element);
  return h("section.situation", { "aria-label": "Situation" }, heading, rows, orders, more);
}
