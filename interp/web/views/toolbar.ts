// Above the editor: starting, tidying and deleting files.

import type { Editor } from "../editor/editor";
import type { Check } from "../engine/answers";
import { Lane } from "../engine/lane";
import { rawFile } from "../engine/protocol";
import type { Session } from "../state/session";
import { fileNameFor, folderOf, nameOf, stemOf } from "../state/file_store";
import { button, fill, h, labelled, textBox } from "./dom";
import type { Importer } from "./import";
import { notify, openDialog, warn } from "./notices";

const MOST_NAMES_LISTED = 8;

function quoted(text: string): string {
  return `"${text.replace(/["“”]/g, "'").replace(/[\\{]/g, "\\$&")}"`;
}

function namesOf(checks: Check[], ...kinds: string[]): string {
  const names = checks.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  return names.slice(0, MOST_NAMES_LISTED).join(", ") + (names.length > MOST_NAMES_LISTED ? "…" : "") || "none";
}

function houseRule(title: string, base: string, checks: Check[]): string {
  return `ruleset ${quoted(title)}
use ${base}

# Write only what you change. The rest stays as it is.
#
# To change rows of a chart:  amend NAME { 8-10 | result }
#   Charts: ${namesOf(checks, "chart", "table")}
# To add a modifier:  amend NAME { +1 "Label" if condition }
#   Modifiers: ${namesOf(checks, "modifiers")}

`;
}

function firstChart(title: string): string {
  return `ruleset ${quoted(title)}

scale Nerve { stands, wavers "Wavers, and may not advance", flees }

unit Regiment {
  colours: flag "Has its colours"
  losses:  0..5 "Stands lost"
}

modifiers heart for Regiment {
  +1 "Colours flying"  if colours
  -1 "Each stand lost" per losses
}

chart morale for Regiment on 2d6 + heart {
  8 or more | stands
  5-7       | wavers
  4 or less | flees
}
`;
}

function askForName(heading: string, suggestion: string, then: (name: string) => void): void {
  const box = textBox({ value: suggestion, maxlength: "80" });
  const start = (): void => {
    dialog.close();
    then(box.value.trim() || suggestion);
  };
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    start();
  });
  const dialog = openDialog(heading, labelled("Name", box), button("Start", start, { class: "primary" }));
  box.select();
}

export function toolbar(session: Session, editor: Editor, importTable: Importer): HTMLElement {
  const lane = new Lane(session.engine);
  const name = h("span.file");
  const buttons = h("div.buttons");

  /** A file goes beside the one that is open, where `use` looks, and never hides a bundled ruleset. */
  function start(title: string, text: string): void {
    const wanted = fileNameFor(title);
    const file = session.knows(stemOf(wanted)) || /^\d/.test(wanted) ? `my_${wanted}` : wanted;
    session.open(session.fileStore.add(folderOf(session.path) + file, text), session.asking);
    editor.goToEnd();
  }

  function makeHouseRule(): void {
    askForName("Make a house rule", "House rules", (title) =>
      start(title, houseRule(title, stemOf(session.path), session.compiled?.summary.checks ?? [])),
    );
  }

  function makeNew(): void {
    askForName("Start new rules", "My rules", (title) => start(title, firstChart(title)));
  }

  async function tidy(): Promise<void> {
    const text = session.text();
    const reply = await lane.run({ kind: "format", file: rawFile(session.path, text) });
    if (!reply || text !== session.text()) return;
    if (reply.output.text === undefined) return warn("Mend the mistakes first: until then, the text is left as it is.");
    if (reply.output.text !== text) editor.replace(reply.output.text);
    notify("Tidied.");
  }

  function confirmDelete(): void {
    const { path } = session;
    const remove = (): void => {
      dialog.close();
      session.fileStore.remove(path);
      session.open("");
    };
    const body = h(
      "p",
      {},
      "It goes from this browser for good. Copies that you have saved or shared are not affected.",
    );
    const dialog = openDialog(`Delete ${nameOf(path)}?`, body, button("Delete", remove, { class: "primary bad" }));
  }

  session.on(["opened"], () => {
    const own = session.isOwn();
    fill(name, own ? nameOf(session.path) : [`${session.path}.rules`, h("span.note", {}, " read only")]);
    fill(
      buttons,
      button("Make a house rule", makeHouseRule, { class: own ? undefined : "primary" }),
      !own && button("Edit a copy", () => start(session.path, session.text())),
      button("New", makeNew),
      button("Import", () => importTable()),
      own && [button("Tidy", tidy), button("Delete", confirmDelete)],
    );
  });
  return h("div.toolbar", {}, name, buttons);
}
