// An open game. The page holds the bytes of its file, and a worker only borrows them, so a worker can be ended at any
// moment. A command counts once its changes are stored, and not before.

import { changed, newStamp, NO_GAME } from "../engine/blocks";
import { type Engine, Lane } from "../engine/lane";
import { emptyReply, type GameImage, type PlayRequest, type Reply } from "../engine/protocol";
import { type Board, type Help, read } from "./answers";
import type { Entry, GameStore } from "./game_store";

export type Command = Pick<PlayRequest, "command" | "form" | "conversation" | "rehearsal" | "checkRules" | "files">;

/** Why a command that the rules allowed was not carried out. */
export type Setback = "played elsewhere" | "not kept";

/** All that the board shows. */
export interface Position {
  board: Board;
  /** What can happen to the battle as a whole. */
  whole: Help;
}

const BOARD: Command = { command: "status --brief" };
const WHOLE: Command = { command: "help" };

/** The file goes to the worker only if it does not have it. Null is a request that a later one has replaced. */
async function send(
  lane: Lane,
  command: Command,
  { stamp, blocks }: GameImage,
  name: string,
  thorough = false,
): Promise<Reply | null> {
  const request: PlayRequest = { kind: "play", stamp, ...command };
  const reply = await lane.run(request);
  return reply?.needsGame ? lane.run({ ...request, game: { name, blocks, thorough } }) : reply;
}

/** The reply is a failure. */
async function positionOf(ask: (command: Command) => Promise<Reply | null>): Promise<Position | Reply> {
  const board = await ask(BOARD);
  if (board?.status !== "ok") return board ?? emptyReply("cancelled");
  const whole = await ask(WHOLE);
  if (whole?.status !== "ok") return whole ?? emptyReply("cancelled");
  return { board: read("board", board), whole: read("help", whole) };
}

export class Game {
  /** The player has chosen to go on though the browser cannot keep the game. */
  mayGoUnkept = false;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly sideLane: Lane;

  private constructor(
    engine: Engine,
    private readonly lane: Lane,
    private readonly store: GameStore,
    public entry: Entry,
    public position: Position,
    private image: GameImage,
    private stored: GameImage,
  ) {
    this.sideLane = new Lane(engine);
  }

  /** `stored` is what the store has. A file that is new to it is checked from end to end. The reply is a failure. */
  static async open(
    engine: Engine,
    store: GameStore,
    entry: Entry,
    image: GameImage,
    stored: GameImage,
  ): Promise<Game | Reply> {
    const lane = new Lane(engine);
    const found = await positionOf((command) => send(lane, command, image, entry.name, stored === NO_GAME));
    if ("board" in found) return new Game(engine, lane, store, entry, found, image, stored);
    lane.cancel();
    return found;
  }

  get stamp(): string {
    return this.image.stamp;
  }

  isKept(): boolean {
    return this.image === this.stored;
  }

  file(): Blob {
    return new Blob(this.image.blocks);
  }

  close(): void {
    this.lane.cancel();
    this.sideLane.cancel();
  }

  /** For a command that changes nothing. */
  look(command: Command): Promise<Reply> {
    return this.inTurn(() => this.surely(command, this.image));
  }

  /** The same for what may be slow. It gives way to any later request, and is then null. */
  async glance(command: Command): Promise<Reply | null> {
    for (let awaited; awaited !== this.queue;) await (awaited = this.queue);
    return send(this.lane, command, this.image, this.entry.name);
  }

  /** The same for what is often slow. It has a worker of its own, so that play never waits for it. */
  study(command: Command): Promise<Reply | null> {
    return send(this.sideLane, command, this.image, this.entry.name);
  }

  stopStudying(): void {
    this.sideLane.abandon();
  }

  /** `event` is counted, so that the likeliest events can be offered first. */
  play(command: Command, event?: string): Promise<Reply | Setback> {
    return this.inTurn(async () => {
      const reply = await this.surely(command, this.image);
      if (!reply.change) return reply;
      const image = changed(this.image, reply.change);
      const found = await positionOf((looking) => this.surely(looking, image));
      if (!("board" in found)) return found;
      const times = new Map(this.entry.reported);
      if (event) times.set(event, (times.get(event) ?? 0) + 1);
      return (await this.adopt({ ...this.entry, reported: [...times] }, image, found)) ?? reply;
    });
  }

  /** Stores a game that is new, or has a new name. */
  keep(name: string): Promise<Setback | undefined> {
    return this.inTurn(() => this.adopt({ ...this.entry, name }, this.image, this.position));
  }

  /** Takes up what another tab has done, and gives whether anything had changed. If the game has been deleted, or the
   * browser has cleared its storage, this tab still has it, and stores it again with the next command. */
  catchUp(): Promise<boolean> {
    return this.inTurn(async () => {
      const listed = this.isKept() ? await this.store.list().catch(() => undefined) : undefined;
      const entry = listed?.find(({ id }) => id === this.entry.id);
      if (entry) this.entry = entry;
      else if (listed) this.stored = NO_GAME;
      if (!entry || entry.stamp === this.stamp) return false;
      const [latest, image] = (await this.store.load(entry.id).catch(() => undefined)) ?? [];
      const found = image && (await positionOf((looking) => this.surely(looking, image)));
      if (!latest || !found || !("board" in found)) return false;
      [this.entry, this.stored, this.image, this.position] = [latest, image, image, found];
      return true;
    });
  }

  private async adopt(listed: Entry, image: GameImage, position: Position): Promise<Setback | undefined> {
    const { battle, turn, title } = position.board;
    const entry = { ...listed, battle, turn, title: title ?? "", played: Date.now() };
    const kept = await this.store.keep(entry, this.stored, image).catch(() => undefined);
    if (kept === false && !this.isKept()) {
      // Both tabs have play that the other lacks, so this one's becomes a game of its own.
      this.entry = { ...entry, id: newStamp(), name: `${entry.name} (copy)` };
      this.stored = NO_GAME;
      return this.adopt(this.entry, image, position);
    }
    if (kept === false) return "played elsewhere";
    if (!kept && !this.mayGoUnkept) return "not kept";
    [this.entry, this.image, this.position] = [entry, image, position];
    if (kept) this.stored = image;
    return undefined;
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.queue.then(job);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async surely(command: Command, image: GameImage): Promise<Reply> {
    return (await send(this.lane, command, image, this.entry.name)) ?? emptyReply("cancelled");
  }
}
