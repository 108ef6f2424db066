// Under the editor: what the compiler makes of the text, and how its examples fare.

import type { Editor } from "../editor/editor";
import { Lane } from "../engine/lane";
import type { Problem } from "../engine/protocol";
import type { Session } from "../state/session";
import { button, fill, h, scroller } from "../views/dom";
import { counted } from "../views/figures";
import { failureView, placeOf, problemView } from "../views/problems";
import type { View } from "../views/tabs";

export function verdictView(session: Session, editor: Editor): View {
  const lane = new Lane(session.engine);
  const status = h("p.status", { role: "status" });
  const list = scroller("Problems");
  let visible = false;
  let untested = false;

  function entry(problem: Problem): HTMLElement {
    const place = placeOf(problem, session.path);
    const link = problem.file === session.path ? button(place, () => editor.goTo(problem), { class: "quiet" }) : place;
    return problemView(problem, place && [link, " "]);
  }

  function show(summary: string, problems: Problem[]): void {
    fill(status, summary);
    status.classList.toggle(
      "bad",
      problems.some(({ isError }) => isError),
    );
    fill(list, problems.map(entry));
    list.hidden = problems.length === 0;
  }

  async function runExamples(summary: string, warnings: Problem[]): Promise<void> {
    const reply = session.compiled && (await lane.run({ kind: "test", source: session.compiled.source }));
    const { passed = 0, failed = 0 } = reply?.examples ?? {};
    if (!reply || passed + failed === 0) return;
    const examples = failed > 0 ? `${counted(failed, "example")} failed.` : `${counted(passed, "example")} passed.`;
    show(`${summary} ${examples}`, [...reply.problems.filter(({ isError }) => isError), ...warnings]);
  }

  function refresh(): void {
    lane.abandon();
    const { verdict } = session;
    if (!verdict) return show("", []);
    const errors = verdict.problems.filter(({ isError }) => isError).length;
    const warnings = verdict.problems.length - errors;
    const summary = `${errors ? counted(errors, "mistake") : "No mistakes"}${warnings ? `, ${counted(warnings, "warning")}` : ""}.`;
    const unexplained = errors === 0 && !session.isSound();
    show(unexplained ? (failureView(verdict)[0]?.textContent ?? "") : summary, verdict.problems);
    untested = !visible;
    if (visible && session.isSound()) void runExamples(summary, verdict.problems);
  }

  session.on(["opened", "compiled"], refresh);
  return {
    element: h("div.verdicts", {}, status, list),
    setVisible(shown) {
      visible = shown;
      if (visible && untested) refresh();
    },
  };
}
