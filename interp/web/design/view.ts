// Design: the editor, beside what the rules do.

import type { Editor } from "../editor/editor";
import type { Session } from "../state/session";
import { h } from "../views/dom";
import { checkChooser, situationForm } from "../views/question";
import { Tabs, type View } from "../views/tabs";
import { busyUntilCompiled } from "../views/work";
import { bestPlayView } from "./best_play";
import { compareView } from "./compare";
import { factorsView } from "./factors";
import type { Importer } from "./import";
import { Method } from "./method";
import { oddsView } from "./odds";
import { sheetView } from "./sheet";
import { addRules } from "./starters";
import { sweepView } from "./sweep";
import { toolbar } from "./toolbar";
import { tuneView } from "./tune";
import { turnsView } from "./turns";
import { verdictView } from "./verdict";
import { versusView } from "./versus";

function answersView(session: Session, editor: Editor): View {
  const method = new Method(session);
  const bench = { session, method, addRules: (text: string) => void addRules(session, editor, text) };
  const chooser = checkChooser(session);
  const situation = situationForm(session, false);
  let comparesOneCheck = false;
  const tabs: Tabs = new Tabs("Answers", [
    ["Odds", oddsView(bench)],
    ["Sweep", sweepView(bench)],
    ["Versus", versusView(bench)],
    ["Factors", factorsView(bench)],
    ["Turns", turnsView(bench)],
    ["Best play", bestPlayView(bench)],
    ["Compare", compareView(bench, (isOneCheck) => arrange((comparesOneCheck = isOneCheck)))],
    ["Tune", tuneView(bench)],
    ["Sheet", sheetView(bench)],
  ]);

  /** Whatever an answer depends on is in sight, and nothing else is. */
  function arrange(isOneCheck: boolean): void {
    method.element.hidden = tabs.current === "Sheet";
    chooser.hidden = situation.hidden = method.element.hidden || (tabs.current === "Compare" && !isOneCheck);
  }

  tabs.on(() => {
    session.keep("answers", tabs.current);
    arrange(comparesOneCheck);
  });
  session.on(["opened"], () => tabs.select((session.recall("answers") as string | undefined) ?? tabs.current));

  const stale = h("p.problem.warning", { hidden: true });
  const top = h("div.subject", {}, chooser, method.element);
  const answers = busyUntilCompiled(session, h("div.answers", {}, top, tabs.panels, situation));
  session.on(["compiled"], () => {
    stale.hidden = session.isSound();
    stale.textContent = session.compiled
      ? "These answers are from before the mistake."
      : "Answers come once the mistakes are mended.";
    answers.hidden = !session.compiled;
  });
  return { element: h("div.results", {}, tabs.list, stale, answers), setVisible: (shown) => tabs.setVisible(shown) };
}

export function designView(session: Session, editor: Editor, importTables: Importer): View {
  const verdict = verdictView(session, editor);
  const answers = answersView(session, editor);
  const writing = h("div.writing", {}, toolbar(session, editor, importTables), editor.element, verdict.element);
  return {
    element: h("div.view.design", {}, writing, answers.element),
    setVisible(visible) {
      answers.setVisible(visible);
      verdict.setVisible(visible);
    },
  };
}
