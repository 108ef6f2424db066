// Share: links, files, and copies of the page.

import { download, readText } from "../state/files";
import { wrap } from "../state/share_link";
import type { Session } from "../state/session";
import { fileNameFor, stemOf } from "../state/file_store";
import { button, type Child, h, labelled, scroller, textBox } from "./dom";
import type { Importer } from "./import";
import { attempt, notify, openDialog } from "./notices";
import type { View } from "./tabs";

export interface Sharing {
  /** The document as it was loaded, before the page drew anything. */
  blankPage: HTMLElement;
  openLink(fragment: string): Promise<void>;
  importTable: Importer;
  goToDesign(): void;
}

function card(title: string, words: string, ...children: Child[]): HTMLElement {
  return h("section.card", {}, h("h2", {}, title), h("p", {}, words), children);
}

function linkCard(session: Session, sharing: Sharing): [card: HTMLElement, refresh: () => Promise<void>] {
  const link = textBox({ readonly: true });
  const pasted = textBox({ placeholder: "Paste it here" });
  const refresh = async (): Promise<void> => {
    link.value = "";
    link.value = `${location.href.replace(/#.*/, "")}#${await wrap(await session.shareLink())}`;
  };
  const copy = async (): Promise<void> => {
    if (!link.value) await refresh();
    link.select();
    try {
      await navigator.clipboard.writeText(link.value);
      notify("Link copied.");
    } catch {
      notify("The link is selected: copy it from the box.");
    }
  };
  const open = async (): Promise<void> => {
    await sharing.openLink(pasted.value.replace(/^[^#]*#|\s/g, ""));
    pasted.value = "";
  };
  pasted.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") void attempt(open);
  });
  const element = card(
    "Send a link",
    "The link itself holds your rules and the question as you have set it. Nothing is uploaded.",
    h(
      "div.inline",
      {},
      labelled("Link", link),
      button("Copy link", () => attempt(copy), { class: "primary" }),
    ),
    location.protocol === "file:" &&
      h("p.note", {}, "This page is a file on your device, so others paste the link into their own copy, as below."),
    h(
      "div.inline",
      {},
      labelled("A link that you were sent", pasted),
      button("Open link", () => attempt(open)),
    ),
  );
  return [element, refresh];
}

function pageCard(session: Session, { blankPage }: Sharing): HTMLElement {
  const save = async (): Promise<void> => {
    const page = blankPage.cloneNode(true) as HTMLElement;
    page.querySelector("#parcel")?.replaceChildren(await wrap(await session.shareLink()));
    // eslint-disable-next-line no-restricted-properties -- This reads markup, and writes none.
    download(`muster-${stemOf(session.path)}.html`, `<!doctype html>\n${page.outerHTML}`);
  };
  return card(
    "Pass it round the club",
    "Save this whole page with these rules inside. It is one file that opens in a browser, with no connection.",
    h(
      "div.buttons",
      {},
      button("Save the page", () => attempt(save), { class: "primary" }),
    ),
  );
}

function fileCard(session: Session, sharing: Sharing): HTMLElement {
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  const open = async (files: File[]): Promise<void> => {
    const read = await Promise.all(files.map(async (file) => ({ name: file.name, text: await readText(file) })));
    const table = read.find(({ name }) => /\.(csv|tsv|md|json)$/i.test(name));
    const rules = read.filter((file) => file !== table);
    const paths = session.fileStore.addTogether(
      rules.map(({ name, text }) => [fileNameFor(stemOf(name.replace(/\.txt$/i, ""))), text]),
    );
    if (paths[0]) session.open(paths[0]);
    sharing.goToDesign();
    if (table) sharing.importTable(table.text, stemOf(table.name));
  };
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length > 0) void attempt(() => open(files));
  });
  const save = (): void => download(`${stemOf(session.path)}.rules`, session.text());
  return card(
    "Files",
    "Your edits are kept in this browser. Save a file to keep them for good, or to use them with the muster command.",
    h(
      "div.buttons",
      {},
      button("Save .rules", save),
      button("Open files", () => picker.click()),
      picker,
    ),
  );
}

function aboutCard(): HTMLElement {
  const show = (): void => {
    openDialog("Licences", scroller("Licence texts", h("pre", {}, document.getElementById("notices")?.textContent)));
  };
  return card(
    "About",
    "This page runs the same library as the muster command. It includes CodeMirror, Jansson, utf8proc and wasi-libc, " +
      "and GMP and libcsv, which are under the GNU Lesser General Public License.",
    h("div.buttons", {}, button("Licences", show)),
  );
}

export function shareView(session: Session, sharing: Sharing): View {
  const [link, refreshLink] = linkCard(session, sharing);
  let visible = false;
  const refresh = (): void => {
    if (visible) void attempt(refreshLink);
  };
  session.on(["compiled"], refresh);
  return {
    element: h(
      "div.view.share",
      {},
      h("div.prose", {}, link, pageCard(session, sharing), fileCard(session, sharing), aboutCard()),
    ),
    setVisible(shown) {
      visible = shown;
      refresh();
    },
  };
}
