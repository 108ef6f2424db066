// What these rules change, against the ruleset that they amend or any other.

import { parse } from "../engine/answers";
import type { Session } from "../state/session";
import { stemOf } from "../state/file_store";
import { differenceView } from "./difference";
import { fill, h, labelled, option } from "./dom";
import { saveButtons } from "./exports";
import type { View } from "./tabs";
import { whileVisible, Work } from "./work";

/** The first ruleset that these rules use. The standard library's modules are not rulesets. */
function baseOf(session: Session): string | undefined {
  const used = (session.compiled?.files ?? []).slice(1);
  return used.map(([path]) => (session.knows(path) ? path : stemOf(path))).find((path) => session.knows(path));
}

export function compareView(session: Session): View {
  const work = new Work(session);
  const bases = h("select");
  const scope = h("select", {}, option("all", "Every check"), option("one", "This check, as set"));
  let chosen: string | undefined;

  function ask(): void {
    const { compiled } = session;
    if (!compiled || !bases.value) {
      return work.show(
        h("p.note", {}, "Make a house rule to see here what it changes, or choose rules to compare with."),
      );
    }
    const question = scope.value === "one" ? session.question() : { check: "", inputs: [] };
    const base = session.sourceOf(bases.value);
    void work.run({ kind: "diff", source: compiled.source, base, question, forms: ["json", "svg", "csv"] }, (reply) => [
      differenceView(parse("diff", reply), compiled.summary.checks),
      saveButtons(reply, "differences"),
    ]);
  }

  bases.addEventListener("change", () => {
    chosen = bases.value;
    ask();
  });
  scope.addEventListener("change", ask);
  session.on(["opened"], () => (chosen = undefined));
  const setVisible = whileVisible(session, work, () => {
    const others = [...session.bundled.map(({ name }) => name), ...session.fileStore.paths()];
    fill(
      bases,
      option("", "Choose…"),
      others.map((path) => path !== session.path && option(path, path)),
    );
    bases.value = chosen ?? baseOf(session) ?? "";
    ask();
  });
  const controls = h("div.pair", {}, labelled("Compare with", bases), labelled("Look at", scope));
  return { element: h("div.stack", {}, controls, work.element), setVisible };
}
