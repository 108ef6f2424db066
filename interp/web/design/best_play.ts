// The odds when choices are made as well as they can be, and the table of what to choose.

import { type Input, isNumeric, parse, type Strategy } from "../engine/answers";
import { InputRows } from "../views/controls";
import { card, type Child, h, headings, scroller } from "../views/dom";
import { counted } from "../views/figures";
import { oddsChart } from "../views/odds";
import type { View } from "../views/tabs";
import { saveButtons } from "./exports";
import { type Bench, panel } from "./panel";

const MOST_ROWS = 2000;
const AIMS = [
  { value: "usual", label: "As usual" },
  { value: "best", label: "For the highest" },
  { value: "worst", label: "For the lowest" },
];

function strategyView({ label, unit, aim, headings: titles, rows }: Strategy): Child {
  const lines = rows.slice(0, MOST_ROWS).map(({ when, answer, usual }) =>
    h(
      "tr",
      { class: usual ? undefined : "unusual" },
      when.map((text) => h("td", {}, text)),
      h("th", { scope: "row" }, answer, usual && h("span.note", {}, ", as usual")),
    ),
  );
  return card(
    `${label}${unit ? ` (${unit})` : ""}`,
    h("p.note", {}, `What to choose for the ${aim === "best" ? "highest" : "lowest"} answer.`),
    rows.length === 0
      ? h("p", {}, "This choice never comes up.")
      : scroller(label, h("table.grid.strategy", {}, headings([...titles, "Choose"]), h("tbody", {}, lines))),
    rows.length > MOST_ROWS && h("p.note", {}, `And ${counted(rows.length - MOST_ROWS, "more row")}.`),
  );
}

export function bestPlayView({ session, method }: Bench): View {
  const keyOf = ({ name }: Input): string => `aim:${session.asking.check}:${name}`;
  const aimOf = (choice: Input): string =>
    (session.recall(keyOf(choice)) as string | undefined) ?? choice.default ?? "";
  const rows = new InputRows((choice, aim) => {
    session.keep(keyOf(choice), aim);
    session.ask({});
  });

  return panel(session, "What is the best way to play?", rows.element, (work, source) => {
    const check = session.check();
    const declared = session.compiled?.declared.checks.filter(({ kind }) => kind === "choice") ?? [];
    const names = check ? (check.choices ?? []) : [...new Set(declared.map(({ name }) => name))];
    const choices = names.map((name, index): Input => ({
      name,
      label: declared.find((choice) => choice.name === name)?.label ?? name,
      type: "scale",
      values: AIMS,
      default: index === 0 ? "best" : "usual",
      required: false,
      derived: false,
    }));
    rows.show(choices, aimOf, () => "usual");
    if (choices.length === 0) return "The players have no choice to make in this check.";
    if (check && check.type !== "flag" && !isNumeric(check.type)) {
      return "Best play needs a check whose answer is a number, or yes or no.";
    }
    const [best, worst] = ["best", "worst"].map((aim) =>
      choices.flatMap((choice) => (aimOf(choice) === aim ? choice.name : [])).join(),
    );
    const question = { ...session.question(), method: { best, worst } };
    return work.run(method.request("odds", source, question), (reply) => {
      const odds = parse("odds", reply);
      const { strategy = [], sees_cards: seesCards } = odds.cases[0] ?? {};
      return [
        h("section.odds", {}, oddsChart(odds, check)),
        strategy.map(strategyView),
        seesCards && h("p.note", {}, "Each choice is made as if the player could see every card that has been dealt."),
        saveButtons(reply, "best-play"),
      ];
    });
  });
}
