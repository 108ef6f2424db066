// Starts the page, and decides what it opens with: a link, the place last left, or the rules saved inside it.

import { BattleView } from "./battle/view";
import { Editor } from "./editor/editor";
import { parse, rulesetsIn } from "./engine/answers";
import { Lane, loadEngine } from "./engine/lane";
import { fromBase64, unwrap } from "./state/share_link";
import { recallPlace, rememberPlace } from "./state/place";
import { Session } from "./state/session";
import { FileStore } from "./state/file_store";
import { designView } from "./views/design";
import { fill, h } from "./views/dom";
import { header } from "./views/header";
import { importer } from "./views/import";
import { attempt, notices, notify, warn } from "./views/notices";
import { shareView } from "./views/share";
import { tableView } from "./views/table";
import { Tabs } from "./views/tabs";

declare const WORKER_SCRIPT: string; // From build.ts.

function embedded(id: string): string {
  return document.getElementById(id)?.textContent ?? "";
}

async function newSession(): Promise<Session> {
  const engine = await loadEngine(fromBase64(embedded("library")), WORKER_SCRIPT);
  const lane = new Lane(engine);
  const listing = await lane.run({ kind: "list" });
  lane.cancel();
  if (listing?.status !== "ok") throw new Error("its worker would not run");
  const fileStore = new FileStore();
  fileStore.onUnsaved = () =>
    warn("This browser cannot keep your edits. Save them as a file, under Share, before you leave.");
  return new Session(engine, fileStore, rulesetsIn(parse("list", listing)));
}

async function start(root: HTMLElement): Promise<void> {
  const blankPage = document.documentElement.cloneNode(true) as HTMLElement;
  const session = await newSession();
  const editor = new Editor(session);
  const goToDesign = (): void => tabs.select("Design");
  const importTable = importer(session, editor, goToDesign);
  const tabs: Tabs = new Tabs("Views", [
    ["Battle", new BattleView(session)],
    ["One check", tableView(session, goToDesign)],
    ["Design", designView(session, editor, importTable)],
    ["Share", shareView(session, { blankPage, openLink, importTable, goToDesign })],
  ]);
  fill(root, header(session, tabs.list), h("main", {}, tabs.panels), notices);

  async function openShareLink(wrapped: string): Promise<void> {
    root.setAttribute("aria-busy", "true");
    session.openShareLink(await unwrap(wrapped).finally(() => root.removeAttribute("aria-busy")));
  }

  async function openLink(fragment: string): Promise<void> {
    await openShareLink(fragment);
    tabs.select("One check");
    if (session.isOwn()) notify("Opened the shared rules. Your own files are as you left them.");
  }

  /** The fragment is then dropped, so that a reload shows later edits and not the link again. */
  async function followAddress(): Promise<void> {
    const fragment = location.hash.slice(1);
    if (!fragment) return;
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
    await attempt(() => openLink(fragment));
  }

  const shareLink = embedded("parcel");
  const place = recallPlace(shareLink);
  if (place && session.knows(place.rules)) {
    session.open(place.rules, place);
    tabs.select(place.view === "At the table" ? "One check" : place.view); // Its name in the first release.
  } else if (shareLink && (await attempt(() => openShareLink(shareLink)))) {
    tabs.select("One check");
  } else {
    session.open("");
  }
  await followAddress();
  addEventListener("hashchange", () => void followAddress());

  tabs.onChange = () => {
    root.dataset.view = tabs.current;
    rememberPlace(shareLink, { ...session.asking, rules: session.path, view: tabs.current });
  };
  root.dataset.view = tabs.current;
  session.on(["opened", "compiled", "asked"], tabs.onChange);
  tabs.setVisible(true);
}

const root = document.getElementById("app") ?? document.body;
start(root).catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  fill(root, h("p.starting", { role: "alert" }, `Muster could not start in this browser (${cause}). Try a newer one.`));
});
