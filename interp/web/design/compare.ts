// What these rules change, against the ruleset that they amend or any other.

import { parse } from "../engine/answers";
import { stemOf } from "../state/file_store";
import type { Session } from "../state/session";
import { h } from "../views/dom";
import type { View } from "../views/tabs";
import { differenceView } from "./difference";
import { saveButtons } from "./exports";
import { type Bench, panel } from "./panel";
import { ListSetting } from "./settings";

const SCOPES = [
  { value: "all", label: "Every check" },
  { value: "one", label: "One check, as set" },
];

/** The first ruleset that these rules use. The standard library's modules are not rulesets. */
function baseOf(session: Session): string | undefined {
  const used = (session.compiled?.files ?? []).slice(1);
  return used.map(([path]) => (session.knows(path) ? path : stemOf(path))).find((path) => session.knows(path));
}

/** `onScope` is told whether the answer depends on the chosen check and its situation. */
export function compareView({ session, method }: Bench, onScope: (isOneCheck: boolean) => void): View {
  const bases = new ListSetting(session, "base", "Compare with");
  const scope = new ListSetting(session, "scope", "Look at");
  const controls = h("div.pair", {}, bases.element, scope.element);
  return panel(session, "What do these rules change?", controls, (work, source) => {
    const others = [...session.bundled.map(({ name }) => name), ...session.fileStore.paths()]
      .filter((path) => path !== session.path)
      .map((path) => ({ value: path, label: path }));
    const base = bases.offer([{ value: "", label: "Choose…" }, ...others], baseOf(session) ?? "", session.path);
    const isOneCheck = scope.offer(SCOPES, "all", "") === "one";
    onScope(isOneCheck);
    if (!base) return "Make a house rule to see here what it changes, or choose rules to compare with.";
    const question = isOneCheck ? session.question() : { check: "", inputs: [] };
    return work.run({ ...method.request("diff", source, question), base: session.sourceOf(base) }, (reply) => [
      question.given && h("p.finding", {}, `Given that ${question.given}.`),
      differenceView(parse("diff", reply), session.compiled?.summary.checks ?? []),
      saveButtons(reply, "differences"),
    ]);
  });
}
