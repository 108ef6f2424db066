// Finds the inputs, or the rows of a chart, that come nearest to the odds that are wanted.

import { type Check, type Figure, type Input, isNumeric, labelOf, parse, type Search } from "../engine/answers";
import { settingText, type Typed } from "../engine/answers";
import type { Source } from "../engine/protocol";
import { button, card, type Child, h } from "../views/dom";
import { about, counted, fractionText, meanText, percentOf, rangeText } from "../views/figures";
import { notify } from "../views/notices";
import type { View } from "../views/tabs";
import type { Work } from "../views/work";
import { Axis, offersOf, sweepable } from "./axis";
import { saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { ListSetting, type Offer, TextSetting } from "./settings";

const CHART = "chart ";
const MOST_CHARTS_SHOWN = 3;

/** Each as the library wants it before the "=" of a goal. */
function goalsOf(answer: Typed, part = ""): Offer[] {
  if (answer.parts) {
    return answer.parts.flatMap((each) =>
      goalsOf(each, `${each.name} `).map((goal) => ({ ...goal, label: `${each.label}: ${goal.label}` })),
    );
  }
  if (isNumeric(answer.type)) return [{ value: `${part}mean`, label: "The average" }];
  const values = answer.type === "flag" ? [{ value: "yes", label: "Yes" }] : (answer.values ?? []);
  return values.map(({ value, label }) => ({ value: part + value, label, group: "The chance of" }));
}

function figureText({ exact, decimal, low, high }: Figure, isMean: boolean): string {
  if (exact !== null) {
    const fraction = exact.includes("/") && fractionText(exact);
    return (isMean ? meanText(decimal) : percentOf(exact)) + (fraction ? ` (${fraction})` : "");
  }
  if (isMean) return `≈${meanText(decimal)} (${meanText(low ?? null)} to ${meanText(high ?? null)})`;
  return `${about(decimal)} (${rangeText(low ?? 0, high ?? 1)})`;
}

function searchView(bench: Bench, search: Search, each: Input | undefined): Child {
  const { session } = bench;
  const { wants, nearest, now, tried, without_mean: withoutMean } = search;
  const figures = (gives: Figure[]): string =>
    gives
      .map((figure, index) => {
        const of = wants[index]?.of ?? "";
        return (wants.length > 1 ? `${of} ` : "") + figureText(figure, /(^| )mean$/.test(of));
      })
      .join(", ");
  const inputNamed = (name: string): Input | undefined => session.inputs().find((input) => input.name === name);

  function use(settings: [string, string][]): void {
    for (const [name, value] of settings) {
      const input = inputNamed(name);
      if (input) session.set(input, value);
    }
    notify("The situation now has these inputs.");
  }

  const shown = nearest.slice(0, each ? 1 : now ? MOST_CHARTS_SHOWN : undefined);
  const offers = shown.map(({ inputs, amend, gives, on_target: onTarget }) => {
    const settings = Object.entries(inputs ?? {}).filter(([name]) => name !== each?.name);
    const words = settings.map(([name, value]) => settingText(inputNamed(name), value, name));
    const all = each ? [...settings, [each.name, search.value ?? ""] as [string, string]] : settings;
    return h(
      "li",
      { class: onTarget ? "on-target" : undefined },
      amend ? h("pre", {}, amend) : h("p", {}, words.join("; ") || "The chart as it is"),
      h("b", {}, figures(gives)),
      inputs ? button("Use", () => use(all)) : amend && button("Use", () => bench.addRules(amend)),
    );
  });
  const verdict = nearest[0]?.on_target
    ? "It can be had exactly."
    : !withoutMean && wants.some((want) => !want.in_reach) && "That is out of reach.";
  const notes = [
    now && `Now it is ${figures(now)}.`,
    verdict,
    `The nearest of ${counted(tried, now ? "layout" : "case")}:`,
    withoutMean && `(${counted(withoutMean, "case")} with no known average passed over)`,
  ];
  return card(
    each ? `${each.label}: ${labelOf(each, search.value)}` : "",
    h("p.note", {}, notes.filter(Boolean).join(" ")),
    h("ol.offers", {}, offers),
  );
}

function chartsOf(checks: Check[]): Offer[] {
  return checks
    .filter(({ kind }) => kind === "chart")
    .map(({ name, label }) => ({ value: CHART + name, label, group: "The rows of a chart" }));
}

export function tuneView(bench: Bench): View {
  const { session, method } = bench;
  const goal = new ListSetting(session, "goal", "Aim at");
  const target = new TextSetting(session, "target", "Wanted", "10%, or 1 in 6");
  const typed = new TextSetting(session, "goals", "Goal", "3+=50%, or rout=10%, hold=25%");
  const first = new Axis(session, "search", "By changing");
  const second = new Axis(session, "second search", "And changing");
  const forEach = new ListSetting(session, "each", "For each");

  async function search(
    work: Work,
    source: Source,
    axes: Axis[],
    tuning: { want: string; chart?: string; each: string },
  ): Promise<void> {
    const ranges = await work.prepare(Axis.ranges(axes, source));
    if (!ranges) return;
    const each = session.inputs().find(({ name }) => name === tuning.each);
    if (each) ranges.set(each.name, "all");
    await work.run({ ...method.request("tune", source, session.question(ranges)), tuning }, (reply) => {
      const tuned = parse("tune", reply);
      return [
        (tuned.searches ?? [tuned]).map((found) => searchView(bench, found, each)),
        session.asking.given && h("p.note", {}, `Given that ${session.asking.given}.`),
        tuned.trials !== undefined &&
          h(
            "p.note",
            {},
            `From ${counted(tuned.trials, "trial")} of each. A range holds the true figure 95 times in 100.`,
          ),
        saveButtons(reply, "tuning"),
      ];
    });
  }

  const controls = h(
    "div.stack",
    {},
    h("div.pair", {}, goal.element, target.element, typed.element),
    [first, second, forEach].map(({ element }) => element),
  );
  return panel(session, "What gives the odds that I want?", controls, (work, source) => {
    const check = session.check();
    const inputs = sweepable(session);
    const ways = [...offersOf(inputs, "An input"), ...chartsOf(session.compiled?.summary.checks ?? [])];
    controls.hidden = ways.length === 0;
    if (controls.hidden) return "There is no input or chart to change.";
    const aim = goal.offer([...(check ? goalsOf(check) : []), { value: "", label: "Something else…" }]);
    const wanted = aim
      ? target.offer(aim.endsWith("mean") ? "" : "50%", `${check?.name ?? ""}:${aim}`)
      : typed.offer("");
    target.element.hidden = !aim;
    typed.element.hidden = !target.element.hidden;

    const way = first.offer(ways, inputs.find(({ type }) => type === "number")?.name ?? ways[0]?.value);
    const chart = way.startsWith(CHART) ? way.slice(CHART.length) : undefined;
    const others = inputs.filter(({ name }) => name !== way);
    const also = second.offer([{ value: "", label: "Nothing else" }, ...offersOf(chart ? [] : others)]);
    const listed = others.filter(({ name, type }) => name !== also && (type === "scale" || type === "flag"));
    const each = forEach.offer([{ value: "", label: "Just as set" }, ...offersOf(listed)]);
    second.element.hidden = chart !== undefined || others.length === 0;
    forEach.element.hidden = listed.length === 0;
    if (!wanted) return "Say what you want it to be.";
    return search(work, source, [first, second], { want: aim ? `${aim}=${wanted}` : wanted, chart, each });
  });
}
