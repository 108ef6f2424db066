// An open game. The page holds the bytes of its file, and a worker only borrows them, so a worker can be ended at any
// moment. A command counts once its changes are stored, and not before.

import { changed, newStamp, NO_GAME } from "../engine/blocks";
import { type Engine, Lane } from "../engine/lane";
import { emptyReply, type GameImage, type PlayRequest, type Reply } from "../engine/protocol";
import { type Board, read } from "./answers";
import type { Entry, GameStore } from "./game_store";

export type Command = Pick<PlayRequest, "command" | "form" | "conversation" | "rehearsal" | "files">;

/** Why a command that the rules allowed was not carried out. */
export type Setback = "played elsewhere" | "not kept";

const BOARD: Command = { command: "status --brief" };

export class Game {
  /** The player has chosen to go on though the browser cannot keep the game. */
  mayGoUnkept = false;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly lane: Lane,
    private readonly store: GameStore,
    public entry: Entry,
    public board: Board,
    private image: GameImage,
    private stored: GameImage,
  ) {}

  /** `stored` is what the store has. A file that is new to it is checked from end to end. The reply is a failure. */
  static async open(
    engine: Engine,
    store: GameStore,
    entry: Entry,
    image: GameImage,
    stored: GameImage,
  ): Promise<Game | Reply> {
    const lane = new Lane(engine);
    const game = { name: entry.name, blocks: image.blocks, thorough: stored === NO_GAME };
    const reply = await lane.run({ kind: "play", stamp: image.stamp, game, ...BOARD });
    if (reply?.status === "ok") return new Game(lane, store, entry, read("board", reply), image, stored);
    lane.cancel();
    return reply ?? emptyReply("cancelled");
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
  }

  /** For a command that changes nothing. */
  look(command: Command): Promise<Reply> {
    return this.inTurn(() => this.surely(command, this.image));
  }

  /** The same for what may be slow. It gives way to any later request, and is then null. */
  async glance(command: Command): Promise<Reply | null> {
    for (let awaited; awaited !== this.queue;) await (awaited = this.queue);
    return this.send(command, this.image);
  }

  /** `event` is counted, so that the likeliest events can be offered first. */
  play(command: Command, event?: string): Promise<Reply | Setback> {
    return this.inTurn(async () => {
      const reply = await this.surely(command, this.image);
      if (!reply.change) return reply;
      const image = changed(this.image, reply.change);
      const looked = await this.surely(BOARD, image);
      if (looked.status !== "ok") return looked;
      const times = new Map(this.entry.reported);
      if (event) times.set(event, (times.get(event) ?? 0) + 1);
      return (await this.adopt({ ...this.entry, reported: [...times] }, image, read("board", looked))) ?? reply;
    });
  }

  /** Stores a game that is new, or has a new name. */
  keep(name: string): Promise<Setback | undefined> {
    return this.inTurn(() => this.adopt({ ...this.entry, name }, this.image, this.board));
  }

  /** Takes up what another tab has done. Gives whether anything had changed, or "gone" if the game was deleted. */
  catchUp(): Promise<boolean | "gone"> {
    return this.inTurn(async () => {
      const listed = this.isKept() ? await this.store.list().catch(() => undefined) : undefined;
      const entry = listed?.find(({ id }) => id === this.entry.id);
      if (entry) this.entry = entry;
      if (!listed || entry?.stamp === this.stamp) return false;
      const found = await this.store.load(this.entry.id);
      if (!found) return "gone";
      [this.entry, this.stored] = found;
      this.image = this.stored;
      const looked = await this.surely(BOARD, this.image);
      if (looked.status === "ok") this.board = read("board", looked);
      return true;
    });
  }

  private async adopt(listed: Entry, image: GameImage, board: Board): Promise<Setback | undefined> {
    const { battle, turn, title } = board;
    const entry = { ...listed, battle, turn, title: title ?? "", played: Date.now() };
    const kept = await this.store.keep(entry, this.stored, image).catch(() => undefined);
    if (kept === false && !this.isKept()) {
      // Both tabs have play that the other lacks, so this one's becomes a game of its own.
      this.entry = { ...entry, id: newStamp(), name: `${entry.name} (copy)` };
      this.stored = NO_GAME;
      return this.adopt(this.entry, image, board);
    }
    if (kept === false) return "played elsewhere";
    if (!kept && !this.mayGoUnkept) return "not kept";
    [this.entry, this.image, this.board] = [entry, image, board];
    if (kept) this.stored = image;
    return undefined;
  }

  private inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.queue.then(job);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async surely(command: Command, image: GameImage): Promise<Reply> {
    return (await this.send(command, image)) ?? emptyReply("cancelled");
  }

  private async send(command: Command, { stamp, blocks }: GameImage): Promise<Reply | null> {
    const request: PlayRequest = { kind: "play", stamp, ...command };
    const game = { name: this.entry.name, blocks, thorough: false };
    const reply = await this.lane.run(request);
    return reply?.needsGame ? this.lane.run({ ...request, game }) : reply;
  }
}
