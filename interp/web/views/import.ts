// Turns a pasted table into a chart.

import type { Editor } from "../editor/editor";
import { rawFile } from "../engine/protocol";
import { MOST_BYTES } from "../state/files";
import type { Session } from "../state/session";
import { fileNameFor, stemOf } from "../state/file_store";
import { button, h, labelled, scroller, textBox } from "./dom";
import { openDialog } from "./notices";
import { problemView } from "./problems";
import { Work } from "./work";

export type Importer = (text?: string, name?: string) => void;

const EXAMPLE = "2d6\tResult\n2-4\tRout\n5-7\tFall back\n8-12\tHold";

export function importer(session: Session, editor: Editor, onImported: () => void): Importer {
  const work = new Work(session);
  return (text = "", name = "my_chart") => {
    const table = h("textarea", { rows: "7", placeholder: EXAMPLE, spellcheck: "false", wrap: "off" }, text);
    const title = textBox({ value: name });
    const dice = textBox({ placeholder: "From the table" });
    let rules = "";

    const finish = (action: () => void) => (): void => {
      dialog.close();
      action();
      onImported();
    };
    const addToFile = finish(() => editor.append(rules.replace(/^ruleset .*\n/m, "")));
    const newFile = finish(() => session.open(session.fileStore.add(fileNameFor(title.value), rules)));
    const actions = [button("Make a new file", newFile, { class: "primary" })];
    if (session.isOwn()) actions.unshift(button("Add to this file", addToFile));

    function preview(): void {
      for (const action of actions) action.disabled = true;
      if (!table.value.trim()) return work.show();
      if (table.value.length > MOST_BYTES)
        return work.show(h("div.problem", {}, "This table is too large for the page."));
      const request = { files: [rawFile(stemOf(fileNameFor(title.value)), table.value)], dice: dice.value.trim() };
      void work.run({ kind: "import", ...request }, ({ output, problems }) => {
        rules = output.text ?? "";
        for (const action of actions) action.disabled = false;
        return [problems.map((problem) => problemView(problem, "")), scroller("The chart", h("pre", {}, rules))];
      });
    }

    const body = h(
      "div.stack",
      {},
      labelled("Paste a table from a spreadsheet, a PDF, Markdown or Foundry VTT", table),
      h("div.pair", {}, labelled("Name", title), labelled("Dice", dice)),
      work.element,
    );
    body.addEventListener("input", preview);
    const dialog = openDialog("Import a table", body, ...actions);
    preview();
  };
}
