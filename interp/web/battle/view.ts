// The Battle view: the list of games, the start of a new one, or the one that is on the table.

import { ignoreDoubleTaps } from "../conversation/double_tap";
import { changed, changeFrom, newStamp, NO_GAME } from "../engine/blocks";
import type { GameImage, Problem } from "../engine/protocol";
import { homeScreenNote } from "../site/home_screen";
import { stemOf, withStorage } from "../state/file_store";
import { download, readRaw } from "../state/files";
import type { Session } from "../state/session";
import { button, type Child, fill, h } from "../views/dom";
import { openDialog, warn } from "../views/notices";
import { failureView, placedView } from "../views/problems";
import type { View } from "../views/tabs";
import { Game } from "./game";
import { type Entry, GameStore } from "./game_store";
import { type Offer, offerButton, rulesOnOffer } from "./rules";
import { filePicker, setupView } from "./setup";
import { Table } from "./table";

const OPEN_GAME_KEY = "muster:game";
const MOST_GAME_BYTES = 200_000_000;

/** Each tab remembers its own game. A new tab takes up the one that was opened last. */
function rememberOpenGame(id: string): void {
  withStorage(() => [sessionStorage, localStorage].map((storage) => storage.setItem(OPEN_GAME_KEY, id)));
}

function recallOpenGame(): string {
  return withStorage((storage) => sessionStorage.getItem(OPEN_GAME_KEY) ?? storage.getItem(OPEN_GAME_KEY)) ?? "";
}

/** An insecure site has no `navigator.storage`. */
function storageManager(): Partial<StorageManager> | undefined {
  return navigator.storage;
}

function unusedName(wanted: string, entries: Entry[]): string {
  let name = wanted;
  for (let copy = 2; entries.some((entry) => entry.name === name); copy++) name = `${wanted} (${copy})`;
  return name;
}

/** One line until it is tapped, since it comes each time that the game is opened. */
function rulesWarningsView(warnings: Problem[]): Child {
  if (warnings.length === 0) return;
  return h(
    "details.rules-warnings",
    {},
    h("summary", {}, "This game’s rules may have a mistake"),
    warnings.map((warning) => placedView(warning)),
    h("p.note", {}, "To mend them, correct the rules under Design. Then, between battles, tap More, Change the rules."),
  );
}

export class BattleView implements View {
  readonly element = h("div.view.battle");
  private readonly store = new GameStore();
  private table?: Table;
  private isListing = false;
  private hasBegun = false;

  constructor(private readonly session: Session) {
    ignoreDoubleTaps(this.element);
    this.store.onChangedElsewhere = (): void => void (this.isListing ? this.showList() : this.table?.catchUp());
    addEventListener("popstate", () => this.table?.panel.close());
    addEventListener("beforeunload", (event) => this.table?.wouldLosePlay() && event.preventDefault());
  }

  setVisible(visible: boolean): void {
    if (!visible) return;
    if (!this.hasBegun) void this.act(() => this.resume(recallOpenGame()));
    else if (this.isListing) void this.act(() => this.showList());
    this.hasBegun = true;
  }

  private async act(action: () => Promise<void>): Promise<void> {
    if (this.element.hasAttribute("aria-busy")) return;
    this.element.setAttribute("aria-busy", "true");
    await action().finally(() => this.element.removeAttribute("aria-busy"));
  }

  private show(content: HTMLElement, table?: Table): void {
    this.table?.game.close();
    this.table = table;
    this.isListing = false;
    fill(this.element, content);
  }

  private async play(game: Game, aboutRoster: Child[] = []): Promise<void> {
    const { problems } = await game.look({ command: "", checkRules: true });
    const table = new Table(this.session, game, () => this.leave());
    rememberOpenGame(game.entry.id);
    this.show(table.element, table);
    if (problems.length + aboutRoster.length > 0) table.tell([rulesWarningsView(problems), aboutRoster]);
  }

  private leave(): void {
    const go = (): void => {
      rememberOpenGame("");
      void this.act(() => this.showList());
    };
    if (!this.table?.wouldLosePlay()) return go();
    const saveAndGo = (): void => {
      this.table?.saveFile();
      dialog.close();
      go();
    };
    const words = h("p", {}, "This browser is not keeping the game, so its latest play will be only in the file.");
    const dialog = openDialog("Save the game first", words, button("Save the file", saveAndGo, { class: "primary" }));
  }

  private async resume(id: string): Promise<void> {
    const found = id ? await this.store.load(id).catch(() => undefined) : undefined;
    const game = found && (await Game.open(this.session.engine, this.store, found[0], found[1], found[1]));
    if (game instanceof Game) await this.play(game);
    else await this.showList(game && failureView(game));
  }

  /** Opens a game that the browser does not have yet, and keeps it. */
  private async add(wanted: string, image: GameImage, warnings: Child[] = []): Promise<void> {
    const name = unusedName(wanted, await this.store.list().catch(() => []));
    const entry = { id: newStamp(), name, title: "", battle: 1, turn: 1, played: 0, reported: [], stamp: "" };
    const game = await Game.open(this.session.engine, this.store, entry, image, NO_GAME);
    if (!(game instanceof Game)) return this.showList(failureView(game));
    game.mayGoUnkept = (await game.keep(name)) !== undefined;
    void storageManager()
      ?.persist?.()
      .catch(() => false);
    await this.play(game, warnings);
  }

  private async showSetup(offer: Offer): Promise<void> {
    const back = (): void => void this.act(() => this.showList());
    this.show(await setupView(this.session, offer, { back, start: (...made) => this.add(...made) }));
  }

  private confirmDelete({ id, name }: Entry): void {
    const save = async (): Promise<void> => {
      const found = await this.store.load(id).catch(() => undefined);
      if (found) download(`${name}.muster`, new Blob(found[1].blocks));
    };
    const remove = async (): Promise<void> => {
      dialog.close();
      await this.store.remove(id).catch(() => warn("The browser would not delete it."));
      await this.showList();
    };
    const dialog = openDialog(
      `Delete “${name}”?`,
      h("p", {}, "This cannot be undone. A file that you save first can be opened again."),
      button("Save the file", save),
      button("Delete", () => this.act(remove), { class: "primary bad" }),
    );
  }

  private entryView(entry: Entry): HTMLElement {
    const { id, name, title, battle, turn, played } = entry;
    const day = new Date(played).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });
    const about = `${title}\nBattle ${battle}, turn ${turn} · ${day}`.trim();
    const open = button(name, () => this.act(() => this.resume(id)), { "aria-label": name, "aria-description": about });
    return h(
      "div.kept",
      {},
      open,
      button("×", () => this.confirmDelete(entry), { class: "icon", "aria-label": `Delete ${name}` }),
    );
  }

  private async showList(trouble?: Child): Promise<void> {
    const entries = await this.store.list().catch(() => undefined);
    const isLasting = await storageManager()
      ?.persisted?.()
      .catch(() => false);
    const picker = filePicker((file) =>
      this.act(async () => {
        const { bytes } = await readRaw(file, MOST_GAME_BYTES);
        await this.add(stemOf(file.name).slice(0, 80) || file.name, changed(NO_GAME, changeFrom(NO_GAME, bytes)));
      }),
    );
    const offers = rulesOnOffer(this.session).map((offer) =>
      offerButton(offer, () => this.act(() => this.showSetup(offer))),
    );
    const keeping = !entries
      ? h("p.problem.warning", {}, "This browser cannot keep games. You can still play, and save the game as a file.")
      : entries.length > 0 &&
        !isLasting &&
        h(
          "p.note",
          {},
          "This browser may clear its storage when it is short of room, or after some days unused. Save a game that matters as a file.",
        );
    this.show(
      h(
        "div.prose",
        {},
        trouble && h("div.trouble", { role: "alert" }, trouble),
        entries &&
          entries.length > 0 && [
            h("h2", {}, "Your games"),
            h(
              "div.list",
              {},
              entries.map((entry) => this.entryView(entry)),
            ),
          ],
        keeping,
        h("h2", {}, "Start a battle"),
        !entries?.length &&
          h(
            "p",
            {},
            "You say what happens on the table. Muster works out who must test, and what they then do. First, pick the rules.",
          ),
        h("div.list", {}, offers),
        h(
          "div.buttons",
          {},
          button("Open a game file", () => picker.click()),
          picker,
        ),
        homeScreenNote,
      ),
    );
    this.isListing = true;
    if (trouble) this.element.scrollTop = 0;
  }
}
