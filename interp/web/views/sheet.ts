// The quick-reference sheet, to read, print or save.

import { download } from "../state/files";
import type { Session } from "../state/session";
import { stemOf } from "../state/file_store";
import { button, h } from "./dom";
import type { View } from "./tabs";
import { whileVisible, Work } from "./work";

export function sheetView(session: Session): View {
  const work = new Work(session);
  const setVisible = whileVisible(session, work, () => {
    if (!session.compiled) return;
    void work.run({ kind: "sheet", source: session.compiled.source }, ({ output: { html = "" } }) => {
      // The sandbox lets this page print the frame, and lets no script run in it.
      const frame = h("iframe", {
        title: "Quick-reference sheet",
        sandbox: "allow-same-origin allow-modals",
        srcdoc: html,
      });
      const print = button("Print", () => frame.contentWindow?.print(), { class: "primary" });
      return [
        h(
          "div.buttons",
          {},
          print,
          button("Save sheet", () => download(`${stemOf(session.path)}-sheet.html`, html)),
        ),
        frame,
      ];
    });
  });
  return { element: h("div.sheet", {}, work.element), setVisible };
}
