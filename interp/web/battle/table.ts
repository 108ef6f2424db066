// A game on the table: its board, the bar under the thumb, and the panel in which the other screens are shown.

import { refusalView } from "../conversation/conversation";
import { emptyReply, type Reply } from "../engine/protocol";
import { download } from "../state/files";
import type { Session } from "../state/session";
import { button, type Child, fill, h } from "../views/dom";
import { type Board, type Help, read } from "./answers";
import { BoardView } from "./board";
import { command } from "./commands";
import { addUnit } from "./edit";
import type { Command, Game, Setback } from "./game";
import { showMenu } from "./menu";
import { Panel } from "./panel";
import { forgetErrand, perform, resolveNext, resumeErrand } from "./resolve";
import { begin, likeliestFirst, showUnits } from "./unit";

const SETBACKS: Record<Setback, string> = {
  "played elsewhere":
    "This game has just been played in another tab, so nothing was done. The board is now up to date.",
  "not kept": "The browser could not store this, so nothing was done. Its storage is full, or switched off.",
};

export class Table {
  readonly element: HTMLElement;
  readonly panel: Panel;
  /** The turn in which the latest command was given. */
  turnBefore = 0;
  private readonly cards: BoardView;
  private readonly heading = h("div.masthead");
  private readonly warning = h("div.unkept", { role: "alert" });
  private readonly latest = h("div.latest", { role: "status" });
  private readonly shortcut = h("div.shortcut");
  private readonly bar = h("div.thumb-bar");
  private picked?: Set<string>;
  private busy = false;
  /** A command has been refused because it could not be stored. */
  private isStuck = false;
  private savedStamp = "";

  constructor(
    readonly session: Session,
    readonly game: Game,
    /** Goes back to the list of games. */
    readonly leave: () => void,
  ) {
    this.cards = new BoardView((units) => this.tap(units));
    const add = this.button("Add a unit", () => addUnit(this), { class: "adder" });
    const board = h(
      "div.board",
      {},
      h("div.army", {}, this.heading, this.cards.element, add),
      h("div.foot", {}, this.warning, this.latest, this.shortcut, this.bar),
    );
    this.panel = new Panel(board, () => {
      forgetErrand(this);
      game.stopStudying();
    });
    this.element = h("div.table", {}, board, this.panel.element);
    this.refresh();
    if (this.board.done === 0 && this.board.units.length > 0) {
      this.tell(h("p", {}, "Tap a unit to say what happened to it."));
    }
    void this.act(() => resumeErrand(this));
  }

  get board(): Board {
    return this.game.position.board;
  }

  /** Does one thing at a time. What is tapped meanwhile was meant for a screen that is about to go. */
  async act(action: () => unknown): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.element.setAttribute("aria-busy", "true");
    try {
      await action();
    } finally {
      this.busy = false;
      this.element.removeAttribute("aria-busy");
    }
  }

  button(label: string, action: () => unknown, attributes: Parameters<typeof button>[2] = {}): HTMLButtonElement {
    return button(label, () => this.act(action), attributes);
  }

  async help(units: string[]): Promise<Help | undefined> {
    const reply = await this.look({ command: command("help", units) });
    return reply && read("help", reply);
  }

  /** It tells the player if the command fails. */
  async look(looking: Command): Promise<Reply | undefined> {
    const reply = await this.game.look(looking);
    if (reply.status === "ok") return reply;
    this.panel.close();
    this.tell(refusalView(reply));
    return undefined;
  }

  /** A setback is given as a refusal, so that it is shown where the player is looking. */
  async play(playing: Command, event?: string): Promise<Reply> {
    this.turnBefore = this.board.turn;
    const reply = await this.game.play(playing, event);
    if (reply === "played elsewhere") await this.catchUp(SETBACKS[reply]);
    if (reply === "not kept" || (typeof reply !== "string" && reply.change)) {
      this.isStuck = reply === "not kept";
      this.tell();
      this.refresh();
    }
    if (typeof reply !== "string") return reply;
    const place = { file: "", line: 0, column: 0, length: 0 };
    const detail = reply === "not kept" ? "Make some room, or close this to save the game as a file." : "";
    return {
      ...emptyReply("fault"),
      problems: [{ isError: true, ...place, message: SETBACKS[reply], detail, advice: "" }],
    };
  }

  async catchUp(news = "This game has been played in another tab. The board is up to date."): Promise<void> {
    if (await this.game.catchUp()) {
      this.panel.close();
      this.picked = undefined;
      this.tell(h("p", {}, news));
    }
    this.refresh();
  }

  /** Says above the bar what has just happened. */
  tell(news?: Child): void {
    fill(this.latest, news);
  }

  pickSeveral(first?: string[]): void {
    this.picked = first && new Set(first);
    this.panel.close();
    this.refresh();
  }

  saveFile(): void {
    download(`${this.game.entry.name}.muster`, this.game.file());
    this.savedStamp = this.game.stamp;
  }

  wouldLosePlay(): boolean {
    return !this.game.isKept() && this.savedStamp !== this.game.stamp;
  }

  refresh(): void {
    const { battle, turn, title } = this.board;
    fill(
      this.heading,
      h("div.titles", {}, h("h2", {}, this.game.entry.name), h("p.note", {}, title)),
      h("p.clock", {}, h("small", {}, `Battle ${battle}`), " ", `Turn ${turn}`),
    );
    this.cards.pick(this.picked);
    this.cards.show(this.game.position);
    fill(this.shortcut, this.shortcutView());
    fill(this.warning, this.warningView());
    const focus = [...this.bar.children].findIndex((each) => each === document.activeElement);
    fill(this.bar, this.picked ? this.pickingBar(this.picked) : this.playingBar());
    if (focus >= 0) this.bar.querySelectorAll("button")[Math.min(focus, this.bar.children.length - 1)]?.focus();
  }

  /** Several units come from a side's heading, and none is the whole battle. */
  private tap(units: string[]): void {
    const { picked } = this;
    if (!picked) return void this.act(() => showUnits(this, units));
    const hasAll = units.every((unit) => picked.has(unit));
    for (const unit of units) picked[hasAll ? "delete" : "add"](unit);
    this.refresh();
  }

  /** Some games are driven by one event of the whole battle, such as turning a card. */
  private shortcutView(): Child {
    const [event] = likeliestFirst(this, this.game.position.whole.events);
    if (!event || event.refused !== null || event.inputs.length > 0 || this.picked) return;
    return this.button(event.label, () => begin(this, [], event, true), {
      class: this.board.queue.length > 0 ? "wide" : "primary wide",
    });
  }

  private warningView(): Child {
    if (this.game.isKept() && !this.isStuck) return;
    const playOn = (): void => {
      this.game.mayGoUnkept = true;
      this.isStuck = false;
      this.tell();
      this.refresh();
    };
    const words = this.isStuck
      ? "This browser cannot store any more of this game."
      : "This browser is not keeping this game. Save the file before you leave.";
    return [
      h("p", {}, words),
      button("Save the file", () => this.saveFile()),
      this.isStuck && button("Play on anyway", playOn),
    ];
  }

  private pickingBar(picked: Set<string>): Child {
    const report = async (): Promise<void> => {
      this.pickSeveral();
      await showUnits(this, [...picked]);
    };
    return [
      button("Cancel", () => this.pickSeveral()),
      this.button(picked.size > 0 ? `Report on ${picked.size}` : "Tap some units", report, {
        class: "primary",
        disabled: picked.size === 0,
      }),
    ];
  }

  private playingBar(): Child {
    const { done, undone, queue } = this.board;
    return [
      this.button("Undo", () => perform(this, { command: "undo" }), { disabled: done === 0 }),
      undone && this.button("Redo", () => perform(this, { command: "redo" })),
      this.button("More", () => showMenu(this)),
      queue.length > 0
        ? this.button(`Resolve (${queue.length} due)`, () => resolveNext(this), { class: "primary due" })
        : this.button("End turn", () => perform(this, { command: "end turn", title: "End of the turn" }), {
            class: this.shortcut.hasChildNodes() ? undefined : "primary",
          }),
    ];
  }
}
