// Turns tables into charts: one that is pasted, or all that some files hold.

import type { Editor } from "../editor/editor";
import { type Problem, type RawFile, rawFile, type Reply } from "../engine/protocol";
import { stemOf } from "../state/file_store";
import { MOST_BYTES } from "../state/files";
import { NEW_SITUATION, type Session } from "../state/session";
import { readTables } from "../state/workbook";
import { button, type Child, fileButton, fill, h, labelled, option, scroller, textBox } from "../views/dom";
import { attempt, openDialog } from "../views/notices";
import { problemView } from "../views/problems";
import { Work } from "../views/work";

export type Importer = (files?: RawFile[]) => void;

const EXAMPLE = "2d6\tResult\n2-4\tRout\n5-7\tFall back\n8-12\tHold";

class ImportDialog {
  private readonly table = h("textarea", { rows: "6", placeholder: EXAMPLE, spellcheck: "false", wrap: "off" });
  private readonly pasting = labelled("Paste a table from a spreadsheet, a PDF, a web page or Foundry VTT", this.table);
  private readonly chosen = h("p.chosen");
  private readonly title = textBox({ value: "my_chart" });
  private readonly dice = textBox({ placeholder: "From the table" });
  private readonly results = h("select", {}, option("", "Words"), option("scale", "A scale, for actions"));
  private readonly columns = h(
    "select",
    {},
    option("", "As they look"),
    option("scale", "Pick one column"),
    option("parts", "Read the whole row"),
  );
  private readonly actions: HTMLButtonElement[];
  private files: RawFile[] = [];
  private rules = "";

  constructor(
    session: Session,
    private readonly work: Work,
    editor: Editor,
    onImported: () => void,
  ) {
    const finish = (action: () => void) => (): void => {
      dialog.close();
      action();
      onImported();
    };
    const addToFile = finish(() => {
      session.askAboutWhatIsAdded();
      editor.append(this.rules.replace(/^ruleset .*\n/m, ""));
    });
    const newFile = finish(() =>
      session.open(session.fileStore.add(session.fileNameFor(this.title.value), this.rules), NEW_SITUATION),
    );
    this.actions = [button("Make a new file", newFile, { class: "primary" })];
    if (session.isOwn()) this.actions.unshift(button("Add to this file", addToFile));
    const body = h(
      "div.stack",
      {},
      this.pasting,
      this.chosen,
      h("div.pair", {}, labelled("Name", this.title), labelled("Dice", this.dice)),
      h("div.pair", {}, labelled("Results are", this.results), labelled("Several columns", this.columns)),
      work.element,
    );
    body.addEventListener("input", () => this.preview());
    const dialog = openDialog("Import tables", body, ...this.actions);
  }

  take(files: RawFile[]): void {
    const open = async (picked: File[]): Promise<void> => this.take((await Promise.all(picked.map(readTables))).flat());
    const refuse = (message: string): void => this.work.show(h("p.problem", { role: "alert" }, message));
    const picker = fileButton(
      files[0] ? "Choose others…" : "Or open files…",
      (picked) => attempt(() => open(picked), refuse),
      {
        multiple: true,
      },
    );
    const kinds = "CSV, Excel, Markdown, web pages, and Foundry's tables and compendia";
    this.files = files;
    this.pasting.hidden = files.length > 0;
    if (files[0]) this.title.value = files.length > 1 ? "my_tables" : stemOf(files[0].name);
    fill(this.chosen, picker, h("span.note", {}, files.map(({ name }) => name).join(", ") || kinds));
    this.preview();
  }

  private problemsView(problems: Problem[]): Child {
    const place = ({ file, line }: Problem): string =>
      [this.files.length > 1 && file, line > 0 && `${this.files.length > 1 ? "line" : "Line"} ${line}`]
        .filter(Boolean)
        .join(", ");
    const views = problems.map((problem) => problemView(problem, place(problem) && `${place(problem)}: `));
    return views.length > 0 && scroller("Problems", h("div.stack", {}, views));
  }

  private preview(): void {
    for (const action of this.actions) action.disabled = true;
    const [only, ...others] = this.files;
    if (!only && !this.table.value.trim()) return this.work.show();
    // A lone chart is named after its file.
    const name = this.title.value.replaceAll("/", " ").trim() || "my_chart";
    const lone = only
      ? { ...only, name: name + only.name.slice(stemOf(only.name).length) }
      : rawFile(name, this.table.value);
    const request = {
      files: others.length > 0 ? this.files : [lone],
      dice: this.dice.value.trim(),
      asScale: this.results.value === "scale",
      columns: (this.columns.value || undefined) as "scale" | "parts" | undefined,
    };
    const render = (reply: Reply): Child => {
      this.rules = reply.output.text ?? "";
      if (this.rules.length > MOST_BYTES) return h("p.problem", {}, "These tables are too large for the page.");
      for (const action of this.actions) action.disabled = false;
      return [this.problemsView(reply.problems), scroller("The chart", h("pre", {}, this.rules))];
    };
    void this.work.run({ kind: "import", ...request }, render, ({ problems }) => this.problemsView(problems));
  }
}

export function importer(session: Session, editor: Editor, onImported: () => void): Importer {
  const work = new Work(session);
  return (files = []) => new ImportDialog(session, work, editor, onImported).take(files);
}
