// Starts the page, and decides what it opens with: a link, the place last left, or the rules saved inside it.

import { BattleView } from "./battle/view";
import { checkView } from "./check/view";
import { importer } from "./design/import";
import { designView } from "./design/view";
import { Editor } from "./editor/editor";
import { parse } from "./engine/answers";
import { Lane, loadEngine } from "./engine/lane";
import { keepOnDevice, withoutSite } from "./site/home_screen";
import { FileStore } from "./state/file_store";
import { unpack } from "./state/packed";
import { Places } from "./state/place";
import { Session } from "./state/session";
import { unwrap } from "./state/share_link";
import { fill, h } from "./views/dom";
import { header } from "./views/header";
import { attempt, notices, notify, warn } from "./views/notices";
import { shareView } from "./views/share";
import { Tabs } from "./views/tabs";

declare const WORKER_SCRIPT: string; // From build.ts.

async function newSession(): Promise<Session> {
  const engine = await loadEngine(await unpack("library").arrayBuffer(), WORKER_SCRIPT);
  const lane = new Lane(engine);
  const listing = await lane.run({ kind: "list" });
  lane.cancel();
  if (listing?.status !== "ok") throw new Error("its worker would not run");
  const fileStore = new FileStore();
  fileStore.onUnsaved = () =>
    warn("This browser cannot keep your edits. Save them as a file, under Share, before you leave.");
  fileStore.onCleared = () =>
    warn("This browser's storage has been cleared. Your files will go when this tab is closed.", [
      "Keep them",
      () => fileStore.saveAll(),
    ]);
  return new Session(engine, fileStore, parse("list", listing).rulesets);
}

async function start(root: HTMLElement): Promise<void> {
  const blankPage = withoutSite(document.documentElement.cloneNode(true) as HTMLElement);
  const session = await newSession();
  const editor = new Editor(session);
  const goTo = (view: string): void => tabs.select(view);
  const importTables = importer(session, editor, () => goTo("Design"));
  const tabs: Tabs = new Tabs("Views", [
    ["Battle", new BattleView(session)],
    ["One check", checkView(session, goTo)],
    ["Design", designView(session, editor, importTables)],
    ["Share", shareView(session, { blankPage, openLink, importTables, goTo })],
  ]);
  tabs.on(() => (root.dataset.view = tabs.current));
  root.dataset.view = tabs.current;
  fill(root, header(session, tabs.list), h("main", {}, tabs.panels), notices);

  // Someone who has moved on from a link no longer wants the offer to undo it in their way.
  let withdrawOffer: (() => void) | undefined;
  session.on(["opened"], () => withdrawOffer?.());
  tabs.on(() => withdrawOffer?.());

  async function openLink(wrapped: string, quietly = false): Promise<void> {
    root.setAttribute("aria-busy", "true");
    const before = session.openShareLink(await unwrap(wrapped).finally(() => root.removeAttribute("aria-busy")));
    const { path } = session;
    goTo("One check");
    if (quietly) return;
    if (before && (before.asking.inputs.length > 0 || before.kept.roll)) {
      withdrawOffer = notify("The link has set a new situation.", ["Put mine back", () => session.open(path, before)]);
    } else if (session.isOwn()) {
      notify("Opened the shared rules. Your own files are as you left them.");
    }
  }

  /** The fragment is then dropped, so that a reload shows later edits and not the link again. */
  async function followAddress(): Promise<void> {
    const fragment = location.hash.slice(1);
    if (!fragment) return;
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
    await attempt(() => openLink(fragment));
  }

  const savedLink = document.getElementById("parcel")?.textContent ?? "";
  const places = new Places(session, tabs, savedLink);
  if (!places.resume() && !(savedLink && (await attempt(() => openLink(savedLink, true))))) session.open("");
  await followAddress();
  addEventListener("hashchange", () => void followAddress());
  places.follow();
  tabs.setVisible(true);
  void keepOnDevice();
}

const root = document.getElementById("app") ?? document.body;
start(root).catch((error: unknown) => {
  const cause = error instanceof Error ? error.message : String(error);
  fill(root, h("p.starting", { role: "alert" }, `Muster could not start in this browser (${cause}). Try a newer one.`));
});
