// The quick-reference sheet, to read, print or save.

import type { Input } from "../engine/answers";
import { stemOf } from "../state/file_store";
import { download } from "../state/files";
import { startingValue } from "../state/session";
import { InputRows } from "../views/controls";
import { button, h } from "../views/dom";
import type { View } from "../views/tabs";
import { rosterChooser, rosterOf } from "./method";
import { type Bench, panel } from "./panel";

export function sheetView({ session }: Bench): View {
  const valueOf = (input: Input): string => session.valueOf(input);
  const rows = new InputRows((input, value) => session.set(input, value));
  const optionsView = h("details", {}, h("summary", {}, "Options"), rows.element);
  const roster = rosterChooser(session, "Add a record card for each unit of a roster…");

  const view = panel(session, "The rules on a sheet, for the table", [optionsView, roster], (work, source) => {
    const options = session.compiled?.summary.inputs.filter(({ of }) => of === "option") ?? [];
    const changed = options.filter((input) => valueOf(input) !== (input.default ?? ""));
    if (rows.show(options, valueOf, startingValue)) optionsView.open = true;
    optionsView.hidden = options.length === 0;
    roster.hidden = session.compiled?.summary.units.length === 0;
    const inputs = changed.map((input) => `${input.name}=${valueOf(input)}`);
    const question = { check: "", inputs, roster: rosterOf(session) };
    return work.run({ kind: "sheet", source, question }, ({ output: { html = "" } }) => {
      // The sandbox lets this page print the frame, and lets no script run in it.
      const sandbox = "allow-same-origin allow-modals";
      const frame = h("iframe", { title: "Quick-reference sheet", sandbox, srcdoc: html });
      const print = button("Print", () => frame.contentWindow?.print(), { class: "primary" });
      const save = button("Save sheet", () => download(`${stemOf(session.path)}-sheet.html`, html));
      return [h("div.buttons", {}, print, save), frame];
    });
  });
  view.element.classList.add("sheet");
  return view;
}
