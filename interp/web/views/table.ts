// One check: the inputs, and beside or below them the odds and the roll.

import type { Session } from "../state/session";
import { button, fill, h } from "./dom";
import { OddsView } from "./odds";
import { failureView } from "./problems";
import { checkChooser, inputsForm } from "./question";
import { RollView } from "./roll";
import type { View } from "./tabs";
import { busyUntilCompiled } from "./work";

export function tableView(session: Session, goToDesign: () => void): View {
  const odds = new OddsView(session);
  const dock = h("div.dock");
  const roll = new RollView(session, (value) => {
    odds.mark(value);
    dock.classList.toggle("has-rolled", value !== undefined);
  });
  fill(dock, odds.element, roll.element, roll.bar);
  const source = h("p.note.source");
  const questions = h("div.questions", {}, checkChooser(session), inputsForm(session), source);
  const working = h("div.at-table", { hidden: true }, questions, dock);
  const broken = h("div.prose", { hidden: true });

  session.on(["compiled"], () => {
    working.hidden = !session.isSound();
    broken.hidden = session.isSound();
    fill(source, session.compiled?.summary.source);
    fill(
      broken,
      h("h2", {}, "These rules have a mistake"),
      session.verdict && !session.isSound() && failureView(session.verdict, session.path).slice(0, 3),
      button("Mend it in Design", goToDesign, { class: "primary" }),
    );
  });
  return { element: busyUntilCompiled(session, h("div.view", {}, working, broken)), setVisible: odds.setVisible };
}
