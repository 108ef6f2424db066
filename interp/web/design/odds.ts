// The odds of the check as it is set, and that check as a roll table for Foundry VTT.

import { parse } from "../engine/answers";
import { Lane } from "../engine/lane";
import type { QuestionRequest } from "../engine/protocol";
import { download } from "../state/files";
import { button, h } from "../views/dom";
import { notify, openDialog } from "../views/notices";
import { oddsChart } from "../views/odds";
import { failureView, problemView } from "../views/problems";
import type { View } from "../views/tabs";
import { saveButtons } from "./exports";
import { type Bench, panel } from "./panel";

export function oddsView({ session, method }: Bench): View {
  const lane = new Lane(session.engine);

  async function exportTable({ source, question }: QuestionRequest, stem: string): Promise<void> {
    const reply = await lane.run({ kind: "export", source, question: { ...question, method: undefined } });
    if (!reply) return;
    if (reply.status !== "ok") return void openDialog("This cannot be a roll table", failureView(reply));
    download(`${stem}.json`, reply.output.json ?? "");
    const advice = "In Foundry, make a roll table, right-click it, and choose Import Data.";
    const warnings = reply.problems.map((warning) => problemView(warning, ""));
    if (warnings.length > 0) openDialog("Saved for Foundry", [warnings, h("p", {}, advice)]);
    else notify(`Saved. ${advice}`);
  }

  return panel(session, "What are the odds?", null, (work, source) => {
    const request = method.request("odds", source, session.question());
    const stem = session.check()?.name ?? "odds";
    if (!request.question.check.trim()) return "Type some dice, such as 2d6.";
    return work.run(request, (reply) => [
      h("section.odds", { "aria-label": "Odds" }, oddsChart(parse("odds", reply), session.check())),
      saveButtons(
        reply,
        stem,
        button("Export to Foundry", () => exportTable(request, stem)),
      ),
    ]);
  });
}
