// Above the editor: starting, tidying, renaming and deleting files, and undo for a keyboard that has none.

import type { Editor } from "../editor/editor";
import { Lane } from "../engine/lane";
import { rawFile } from "../engine/protocol";
import { folderOf, nameOf, stemOf } from "../state/file_store";
import type { Session } from "../state/session";
import { usersOf, withUseRenamed } from "../state/uses";
import { button, fill, h, labelled, textBox } from "../views/dom";
import { notify, openDialog, warn } from "../views/notices";
import type { Importer } from "./import";
import { firstChart, houseRule, spellingOf, startFile } from "./starters";

/** `then` may give a reason to refuse the name. */
function askForName(heading: string, verb: string, suggestion: string, then: (name: string) => unknown): void {
  const box = textBox({ value: suggestion, maxlength: "80" });
  const trouble = h("div", { role: "alert" });
  const accept = async (): Promise<void> => {
    if (dialog.hasAttribute("aria-busy")) return;
    dialog.setAttribute("aria-busy", "true");
    const refusal = await then(box.value.trim() || suggestion);
    dialog.removeAttribute("aria-busy");
    if (typeof refusal === "string") fill(trouble, h("p.problem", {}, refusal));
    else dialog.close();
  };
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    void accept();
  });
  const dialog = openDialog(heading, [labelled("Name", box), trouble], button(verb, accept, { class: "primary" }));
  box.select();
}

function rename(session: Session, title: string): string | undefined {
  const { fileStore, path } = session;
  const folder = fileStore.filesIn(folderOf(path));
  const wanted = folderOf(path) + session.fileNameFor(title);
  if (wanted === path) return;
  if (session.knows(wanted)) return `You already have a file called ${nameOf(wanted)}.`;
  const users = usersOf(path, folder);
  if (!fileStore.move(path, wanted)) return "This browser has no room to rename it.";
  for (const [user, text] of users) fileStore.write(user, withUseRenamed(text, path, spellingOf(session, wanted)));
  session.open(wanted, session.situation());
  notify(`It is now ${nameOf(wanted)}${users.length > 0 ? ", in the files that use it too" : ""}.`);
  return;
}

function confirmDelete(session: Session): void {
  const { fileStore, path } = session;
  const users = usersOf(path, fileStore.filesIn(folderOf(path))).map(([user]) => nameOf(user));
  const remove = (): void => {
    const [text, situation] = [session.text(), session.situation()];
    dialog.close();
    fileStore.remove(path);
    session.open("");
    notify(`Deleted ${nameOf(path)}.`, ["Bring it back", () => session.open(fileStore.add(path, text), situation)]);
  };
  const body = [
    users.length > 0 && h("p.problem.warning", {}, `These files use it, and will stop working: ${users.join(", ")}.`),
    h("p", {}, "It goes from this browser. Copies that you have saved or shared are not affected."),
  ];
  const dialog = openDialog(`Delete ${nameOf(path)}?`, body, button("Delete", remove, { class: "primary bad" }));
}

export function toolbar(session: Session, editor: Editor, importTables: Importer): HTMLElement {
  const lane = new Lane(session.engine);
  const element = h("div.toolbar");
  const start = (title: string, text: string): void => startFile(session, editor, title, text);
  const makeHouseRule = (): void =>
    askForName("Make a house rule", "Start", "House rules", async (title) =>
      start(title, await houseRule(session, title)),
    );
  const makeNew = (): void =>
    askForName("Start new rules", "Start", "My rules", (title) => start(title, firstChart(title)));
  const askToRename = (): void =>
    askForName(`Rename ${nameOf(session.path)}`, "Rename", stemOf(session.path), (title) => rename(session, title));

  async function tidy(): Promise<void> {
    const text = session.text();
    const reply = await lane.run({ kind: "format", file: rawFile(session.path, text) });
    if (!reply || text !== session.text()) return;
    if (reply.output.text === undefined) return warn("Mend the mistakes first: until then, the text is left as it is.");
    editor.replace(reply.output.text);
    notify("Tidied.");
  }

  session.on(["opened"], () => {
    const own = session.isOwn();
    const name = own ? nameOf(session.path) : `${session.path}.rules`;
    fill(
      element,
      h("span.file", { title: name }, name),
      own
        ? [
            button("↶", () => editor.undo(), { class: "icon", "aria-label": "Undo", title: "Undo" }),
            button("↷", () => editor.redo(), { class: "icon", "aria-label": "Redo", title: "Redo" }),
          ]
        : h("span.note", {}, "read only"),
      h(
        "div.buttons",
        {},
        button("Make a house rule", makeHouseRule, { class: own ? undefined : "primary" }),
        !own && button("Edit a copy", () => start(session.path, session.text())),
        button("New", makeNew),
        button("Import", () => importTables()),
        own && [button("Tidy", tidy), button("Rename", askToRename), button("Delete", () => confirmDelete(session))],
      ),
    );
  });
  return element;
}
