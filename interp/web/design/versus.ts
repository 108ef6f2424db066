// Two answers side by side: another check, some dice, or the same check with other inputs.

import {
  type Aspect,
  aspectsOf,
  type Case,
  type Input,
  isNumeric,
  type Odds,
  parse,
  settingText,
} from "../engine/answers";
import { startingValue } from "../state/session";
import { InputRows } from "../views/controls";
import { barCell, card, type Child, h, headings, scroller } from "../views/dom";
import { about, isExact, meanOf, percent, spreadOf } from "../views/figures";
import type { View } from "../views/tabs";
import { caveatsView, saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { chanceIn, columnsOf } from "./series";
import { ListSetting, TextSetting } from "./settings";

const MOST_ROWS = 200;

function pairTable(pair: Case[], aspect: Aspect): Child {
  const sides = pair.map(aspect.of);
  const results = columnsOf(sides, aspect);
  const fullScale = Math.max(...sides.flatMap(({ outcomes }) => outcomes.map(({ decimal }) => decimal)));
  const row = (label: string, picture: Child, texts: string[]): HTMLElement =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("span", {}, label)),
      picture,
      texts.map((text) => h("td.share", {}, text)),
    );
  const rows = results.slice(0, MOST_ROWS).map(({ value, label }) => {
    const found = sides.map((side) => chanceIn(side, value));
    const texts = found.map(({ text }) => text);
    return row(label, barCell(...found.map(({ share }) => share / fullScale)), texts);
  });
  const summary = [row("Average", h("td"), sides.map(meanOf)), row("Spread", h("td"), sides.map(spreadOf))];
  const table = h(
    "table.bars.paired",
    {},
    headings(["Result", "", "A", "B"]),
    h("tbody", {}, rows),
    isNumeric(aspect.type) && h("tfoot", {}, summary),
  );
  return [
    scroller(`Side by side${aspect.label && `: ${aspect.label}`}`, table),
    results.length > MOST_ROWS && h("p.note", {}, "There are more results. The CSV has them all."),
  ];
}

function contestView({ higher, cases }: Odds): Child {
  if (!higher) return null;
  const say = (share: number): string =>
    !cases.every(isExact) ? about(share) : share === 0 ? "0%" : percent(share, share === 1);
  const words = `A is higher ${say(higher.a)} of the time, B is higher ${say(higher.b)}, and they tie ${say(higher.equal)}.`;
  return h("p.finding", {}, `If each is thrown once, ${words}`);
}

export function versusView({ session, method }: Bench): View {
  const rival = new ListSetting(session, "rival", "Against");
  const expression = new TextSetting(session, "rival expression", "Its dice or expression", "d12");
  const keyOf = (input: Input): string => `rival input:${session.asking.check}:${input.name}`;
  const rows = new InputRows((input, value) => {
    session.keep(keyOf(input), value === asInFirst(input) ? undefined : value);
    session.ask({});
  });
  const changes = h("details", { open: true }, h("summary", {}, "What is different for B"), rows.element);

  function asInFirst(input: Input): string {
    const shared = session.check()?.inputs.find(({ name }) => name === input.name);
    return shared ? session.valueOf(shared) : startingValue(input);
  }

  const valueOf = (input: Input): string => (session.recall(keyOf(input)) as string | undefined) ?? asInFirst(input);
  const controls = [h("div.pair", {}, rival.element, expression.element), changes];
  return panel(session, "How do two compare?", controls, (work, source) => {
    const first = session.check();
    const alike = (session.compiled?.summary.checks ?? []).filter(
      ({ type }) => !first || type === first.type || (isNumeric(type) && isNumeric(first.type)),
    );
    const offers = alike.map(({ name, label }) => ({
      value: name,
      label: name === first?.name ? "The same, with other inputs" : label,
    }));
    const chosen = rival.offer([...offers, { value: "", label: "Dice, or any expression…" }], first?.name ?? "");
    const second = alike.find(({ name }) => name === chosen);
    // The library takes the second question as words, so a value cannot hold a space.
    const inputs = (second?.inputs ?? []).filter(({ type }) => !["text", "pile", "unit"].includes(type));
    const typed = expression.offer(first ? "" : "d12");
    expression.element.hidden = second !== undefined;
    changes.hidden = inputs.length === 0;
    rows.show(inputs, valueOf, asInFirst);
    const isNeeded = (input: Input): boolean => second !== first && (input.required || input.ofOther === true);
    const own = inputs.filter((input) => valueOf(input) && (isNeeded(input) || valueOf(input) !== asInFirst(input)));
    if (second && second === first && own.length === 0)
      return "Change an input for B, or choose something else to set against it.";
    const versus = second ? [second.name, ...own.map((input) => `${input.name}=${valueOf(input)}`)].join(" ") : typed;
    if (!versus) return "Type the dice to set against it, such as d12.";

    const question = { ...session.question(), method: { versus } };
    return work.run(method.request("odds", source, question), (reply) => {
      const odds = parse("odds", reply);
      const differences = own
        .filter((input) => input.required || valueOf(input) !== asInFirst(input))
        .map((input) => settingText(input, valueOf(input)));
      const key = h(
        "ul.key",
        {},
        h("li", {}, h("b", {}, "A"), ` ${first?.label ?? question.check}`),
        h("li", {}, h("b", {}, "B"), ` ${[second?.label ?? typed, ...differences].join("; ")}`),
      );
      return [
        key,
        contestView(odds),
        aspectsOf(odds, first).map((aspect) => card(aspect.label, pairTable(odds.cases, aspect))),
        caveatsView(odds),
        saveButtons(reply, "versus"),
      ];
    });
  });
}
