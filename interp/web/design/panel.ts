// What the tabs of answers have in common: a question in words, its controls, and a place for the answer.

import type { Source } from "../engine/protocol";
import type { Session } from "../state/session";
import { type Child, h } from "../views/dom";
import type { View } from "../views/tabs";
import { Work } from "../views/work";
import type { Method } from "./method";

export interface Bench {
  session: Session;
  method: Method;
  /** Adds rules to the end of the open file, or to a new house rule if that one is read only. */
  addRules(text: string): void;
}

/** `ask` puts the question. If it gives words in place of that, they are shown. */
export function panel(
  session: Session,
  caption: string,
  controls: Child,
  ask: (work: Work, source: Source) => string | Promise<void>,
): View {
  const work = new Work(session);
  const setVisible = work.whileVisible((source) => {
    const asked = ask(work, source);
    if (typeof asked === "string") work.show(h("p.note.hint", {}, asked));
  });
  return { element: h("div.stack", {}, h("h2.caption", {}, caption), controls, work.element), setVisible };
}
