// Share: links, files, and copies of the page.

import type { Importer } from "../design/import";
import { type Files, stemOf } from "../state/file_store";
import { download, readRaw, readText, Refusal } from "../state/files";
import { unpack } from "../state/packed";
import { NEW_SITUATION, type Session } from "../state/session";
import { isFileName, wrap } from "../state/share_link";
import { readTables } from "../state/workbook";
import { button, card, type Child, fileButton, fill, h, labelled, scroller, textBox } from "./dom";
import { counted } from "./figures";
import { attempt, notify, openDialog } from "./notices";
import type { View } from "./tabs";

export interface Sharing {
  /** The document as it was loaded, before the page drew anything. */
  blankPage: HTMLElement;
  openLink(fragment: string): Promise<void>;
  importTables: Importer;
  goTo(view: string): void;
}

/** Beyond this, some messengers and mail programs cut a link short. */
const LONGEST_SAFE_LINK = 2000;
const TABLES = /\.(csv|tsv|md|markdown|html?|json|db|ya?ml|xls[xm]?|ods|numbers)$/i;
const SAVED_LINK = /<script id="parcel" type="text\/plain">([^<]*)</;

function section(title: string, words: string, ...children: Child[]): HTMLElement {
  return card(title, h("p", {}, words), children);
}

function linkCard(session: Session, sharing: Sharing): [card: HTMLElement, refresh: () => Promise<void>] {
  const link = textBox({ readonly: true });
  const pasted = textBox({ placeholder: "Paste it here" });
  const tooLong = h("p.problem.warning", { hidden: true });
  const refresh = async (): Promise<void> => {
    link.value = "";
    link.value = `${location.href.replace(/#.*/, "")}#${await wrap(await session.shareLink())}`;
    tooLong.hidden = link.value.length <= LONGEST_SAFE_LINK;
    tooLong.textContent =
      `This link has ${counted(link.value.length, "character")}, and a messenger may cut it short. ` +
      "It is safer to send the saved page, or the .rules file.";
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
    if (!pasted.value.trim()) {
      pasted.focus();
      notify("Paste a link into the box first.");
      return;
    }
    await sharing.openLink(pasted.value.replace(/^[^#]*#|\s/g, ""));
    pasted.value = "";
  };
  pasted.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") void attempt(open);
  });
  const element = section(
    "Send a link",
    "The link itself holds your rules and the question as you have set it. Nothing is uploaded.",
    h(
      "div.inline",
      {},
      labelled("Link", link),
      button("Copy link", () => attempt(copy), { class: "primary" }),
    ),
    tooLong,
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
  return section(
    "Pass it round the club",
    "Save this whole page with these rules inside. It is one file that opens in a browser, with no connection.",
    h(
      "div.buttons",
      {},
      button("Save the page", () => attempt(save), { class: "primary" }),
    ),
  );
}

/** A copy of this page holds a link, which may be empty. Any other file gives undefined. */
async function linkInside(file: File): Promise<string | undefined> {
  if (!/\.html?$/i.test(file.name)) return undefined;
  return SAVED_LINK.exec(new TextDecoder().decode((await readRaw(file)).bytes))?.[1];
}

/** Files keep their names where they can, since they may `use` one another by them. */
async function openRules(session: Session, files: File[]): Promise<void> {
  const read: Files = [];
  for (const file of files) {
    const name = file.name.replace(/\.txt$/i, "");
    const keepsName = isFileName(name) && (files.length > 1 || !session.wouldHide(name));
    read.push([keepsName ? name : session.fileNameFor(name), await readText(session.engine, await readRaw(file))]);
  }
  const [first] = session.fileStore.addTogether(
    read,
    read.some(([name]) => session.wouldHide(name)),
  );
  if (first) session.open(first, NEW_SITUATION);
}

async function openFiles(session: Session, sharing: Sharing, files: File[]): Promise<void> {
  for (const file of files) {
    if (/\.muster$/i.test(file.name)) throw new Refusal(`“${file.name}” is a saved game. Open it under Battle.`);
    const link = await linkInside(file);
    if (link === "") throw new Refusal(`“${file.name}” is a copy of this page, with no rules of its own inside.`);
    if (link && files.length > 1) throw new Refusal(`“${file.name}” is a saved page. Open it by itself.`);
    if (link) return sharing.openLink(link);
  }
  const tables = await Promise.all(files.filter(({ name }) => TABLES.test(name)).map(readTables));
  await openRules(
    session,
    files.filter(({ name }) => !TABLES.test(name)),
  );
  sharing.goTo("Design");
  if (tables.length > 0) sharing.importTables(tables.flat());
}

function fileCard(session: Session, sharing: Sharing): HTMLElement {
  const save = (): void => download(`${stemOf(session.path)}.rules`, session.text());
  const open = (files: File[]): Promise<boolean> => attempt(() => openFiles(session, sharing, files));
  const atRisk = h(
    "p.note",
    { hidden: true },
    "This browser has not promised to keep them. It may clear them to make room, or after a week without a visit.",
  );
  session.on(["opened"], () => {
    if (session.isOwn()) void session.fileStore.askToLast().then((agreed) => (atRisk.hidden = agreed));
  });
  return section(
    "Files",
    "Your edits are kept in this browser. Save a file to keep them for good, or to use them with the muster command.",
    atRisk,
    h("div.buttons", {}, button("Save .rules", save), fileButton("Open files", open, { multiple: true })),
  );
}

function aboutCard(): HTMLElement {
  const show = async (): Promise<void> => {
    openDialog("Licences", scroller("Licence texts", h("pre", {}, await unpack("notices").text())));
  };
  return section(
    "About",
    "This page runs the same library as the muster command. It includes other people's work, of which GMP and " +
      "libcsv are under the GNU Lesser General Public License.",
    h("div.buttons", {}, button("Licences", show)),
  );
}

export function shareView(session: Session, sharing: Sharing): View {
  const [link, refreshLink] = linkCard(session, sharing);
  let visible = false;
  const refresh = (): void => {
    if (visible) void attempt(refreshLink);
  };
  const broken = h("div.problem.warning", { hidden: true });
  fill(
    broken,
    h("p", {}, "These rules have a mistake. Whoever you send them to can read them, but cannot use them."),
    h(
      "p",
      {},
      button("Mend it in Design", () => sharing.goTo("Design"), { class: "quiet" }),
    ),
  );
  session.on(["compiled"], () => {
    broken.hidden = session.isSound();
    refresh();
  });
  return {
    element: h(
      "div.view.share",
      {},
      h("div.prose", {}, broken, link, pageCard(session, sharing), fileCard(session, sharing), aboutCard()),
    ),
    setVisible(shown) {
      visible = shown;
      refresh();
    },
  };
}
