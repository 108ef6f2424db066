// One check: the inputs, and beside or below them the odds and the roll.

import { ignoreDoubleTaps } from "../conversation/double_tap";
import { Lane } from "../engine/lane";
import type { Session } from "../state/session";
import { button, type Child, fill, h } from "../views/dom";
import { counted } from "../views/figures";
import { OddsView } from "../views/odds";
import { failureView, problemView, sentence } from "../views/problems";
import { checkChooser, situationForm } from "../views/question";
import type { View } from "../views/tabs";
import { busyUntilCompiled, whileVisible } from "../views/work";
import { excusesFor } from "./excuses";
import { RollView } from "./roll";

const MOST_PROBLEMS_SHOWN = 3;
const MOST_EVENTS_NAMED = 4;

type GoTo = (view: "Battle" | "Design") => void;

function warningsView({ verdict }: Session, goTo: GoTo): Child {
  const warnings = verdict?.problems ?? [];
  return (
    warnings.length > 0 &&
    h(
      "details.warnings",
      {},
      h("summary", {}, `These rules have ${counted(warnings.length, "warning")}`),
      warnings.slice(0, MOST_PROBLEMS_SHOWN).map((warning) => problemView(warning, "")),
      button(warnings.length > 1 ? "See them all in Design" : "See it in Design", () => goTo("Design")),
    )
  );
}

/** Some rules turn on what the players report, and have no check of their own for a unit to take. */
function battleOnlyView({ compiled }: Session, goTo: GoTo): Child {
  const { checks = [], events = [] } = compiled?.summary ?? {};
  const reports = events.filter(({ unit }) => unit).map(({ label }) => `“${label}”`);
  if (reports.length === 0 || checks.some(({ main, unit }) => main && unit)) return null;
  return h(
    "section.card",
    {},
    h("h2", {}, "These rules are played in a battle"),
    h(
      "p",
      {},
      `A unit takes no check here. You report what it does: ${reports.slice(0, MOST_EVENTS_NAMED).join(", ")}.`,
    ),
    button("Go to Battle", () => goTo("Battle"), { class: "primary" }),
  );
}

function mistakesView({ verdict, path }: Session, goTo: GoTo): Child {
  return [
    h("h2", {}, "These rules have a mistake"),
    verdict && failureView(verdict, path).slice(0, MOST_PROBLEMS_SHOWN),
    button("Mend it in Design", () => goTo("Design"), { class: "primary" }),
  ];
}

/** The odds and the roll; or in their place, why this unit takes no check. */
function dockView(session: Session): View {
  const odds = new OddsView(session);
  const roll = new RollView(session, (value) => odds.mark(value));
  const excuse = h("section.excuse", { "aria-label": "No check", "aria-live": "polite", hidden: true });
  const element = h("div.dock", {}, excuse, odds.element, roll.element, roll.bar);
  const lane = new Lane(session.engine);
  ignoreDoubleTaps(element);

  async function findExcuses(): Promise<void> {
    const source = session.check()?.unit && session.compiled?.source;
    lane.abandon();
    excuse.setAttribute("aria-busy", "true");
    const reasons = source ? await excusesFor(lane, source, session.question()) : [];
    if (!reasons) return;
    const words = reasons.map((reason) => h("p", {}, sentence(reason)));
    fill(excuse, h("h2", {}, "No check is taken"), h("div.orders", {}, words));
    excuse.hidden = reasons.length === 0;
    excuse.removeAttribute("aria-busy");
  }

  const setVisible = whileVisible(session, () => {
    roll.refresh();
    void findExcuses();
  });
  return {
    element,
    setVisible(visible) {
      odds.setVisible(visible);
      setVisible(visible);
    },
  };
}

export function checkView(session: Session, goTo: GoTo): View {
  const dock = dockView(session);
  const remarks = h("div.stack");
  const source = h("p.note.source");
  const questions = h("div.questions", {}, remarks, checkChooser(session), situationForm(session, true), source);
  const working = h("div.at-table", { hidden: true }, questions, dock.element);
  const broken = h("div.prose", { hidden: true });

  session.on(["compiled"], () => {
    working.hidden = !session.isSound();
    broken.hidden = session.isSound();
    fill(source, session.compiled?.summary.source);
    fill(remarks, session.isSound() && [warningsView(session, goTo), battleOnlyView(session, goTo)]);
    remarks.hidden = !remarks.hasChildNodes();
    fill(broken, !session.isSound() && mistakesView(session, goTo));
  });
  return { ...dock, element: busyUntilCompiled(session, h("div.view", {}, working, broken)) };
}
