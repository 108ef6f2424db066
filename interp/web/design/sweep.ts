// The odds across every value of one input, or of two.

import { type Aspect, aspectsOf, type Case, type Input, isNumeric, labelOf, parse } from "../engine/answers";
import type { Source } from "../engine/protocol";
import { card, type Child, h } from "../views/dom";
import { meanOf } from "../views/figures";
import { type Cell, gridTable } from "../views/grid";
import type { View } from "../views/tabs";
import type { Work } from "../views/work";
import { Axis, offersOf, sweepable } from "./axis";
import { caveatsView, picture, saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { chanceIn, columnsOf, seriesTable } from "./series";

const MOST_GRIDS = 12;

/** For numbers there is one grid, of the average. Otherwise there is one for each result. */
function grids(cases: Case[], aspect: Aspect, swept: Input[]): Child {
  const sides = swept.map((input) => ({
    input,
    title: input.label,
    values: [...new Set(cases.map(({ inputs }) => inputs[input.name] ?? ""))],
  }));
  const [down, across] = sides.sort((a, b) => b.values.length - a.values.length);
  if (!down || !across) return null;
  const keyOf = ({ inputs }: Case): string => [inputs[down.input.name], inputs[across.input.name]].join("|");
  const byKey = new Map(cases.map((each) => [keyOf(each), each]));
  const named = ({ input, title, values }: typeof down): Parameters<typeof gridTable>[1] => ({
    title,
    values: values.map((value) => ({ value, label: labelOf(input, value) })),
  });
  const grid = (caption: string, cell: (each: Case) => Cell): HTMLElement =>
    gridTable(caption, named(down), named(across), (row, column) => {
      const each = byKey.get(`${row}|${column}`);
      return each && !each.failure ? cell(each) : { text: "fails", share: 0 };
    });

  if (isNumeric(aspect.type)) {
    const means = cases.flatMap((each) => aspect.of(each).mean_decimal ?? []);
    const [least, most] = [Math.min(...means), Math.max(...means)];
    return grid("The average", (each) => ({
      text: meanOf(aspect.of(each)),
      share: ((aspect.of(each).mean_decimal ?? least) - least) / (most - least || 1),
    }));
  }
  const results = aspect.type === "flag" ? [{ value: "yes", label: "Yes" }] : columnsOf(cases.map(aspect.of), aspect);
  return [
    results
      .slice(0, MOST_GRIDS)
      .map(({ value, label }) => grid(`The chance of: ${label}`, (each) => chanceIn(aspect.of(each), value))),
    results.length > MOST_GRIDS && h("p.note", {}, "There are more results. The CSV has them all."),
  ];
}

function figures(cases: Case[], aspect: Aspect, swept: Input[]): Child {
  if (swept.length > 1) return grids(cases, aspect, swept);
  const titles = swept.map(({ label }) => label);
  return seriesTable(cases, aspect, titles, ({ inputs }) => swept.map((input) => labelOf(input, inputs[input.name])));
}

export function sweepView({ session, method }: Bench): View {
  const first = new Axis(session, "sweep", "Vary");
  const second = new Axis(session, "second sweep", "And vary");
  const controls = h("div.stack", {}, first.element, second.element);

  async function sweep(work: Work, source: Source): Promise<void> {
    const ranges = await work.prepare(Axis.ranges([first, second], source));
    if (!ranges) return;
    if (ranges.size === 0) return work.show(h("p.note.hint", {}, "Give some values to try."));
    const swept = [...ranges.keys()].flatMap((name) => sweepable(session).filter((input) => input.name === name));
    const question = { ...session.question(ranges), method: { keepGoing: true } };
    await work.run(method.request("odds", source, question), (reply) => {
      const odds = parse("odds", reply);
      return [
        aspectsOf(odds, session.check()).map((aspect) => card(aspect.label, figures(odds.cases, aspect, swept))),
        caveatsView(odds),
        picture(reply),
        saveButtons(reply, question.check),
      ];
    });
  }

  return panel(session, "How do the odds change with an input, or with two?", controls, (work, source) => {
    const offers = offersOf(sweepable(session));
    controls.hidden = offers.length === 0;
    if (controls.hidden) return "This check has no inputs to vary.";
    const chosen = first.offer(offers);
    second.offer([{ value: "", label: "Nothing else" }, ...offers.filter(({ value }) => value !== chosen)]);
    return sweep(work, source);
  });
}
