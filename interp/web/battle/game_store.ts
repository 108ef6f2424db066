// The games that are kept in this browser, in IndexedDB. Each is an entry for the list, and the blocks of its file.

import type { Bytes, GameImage } from "../engine/protocol";

export interface Entry {
  id: string;
  name: string;
  /** These describe it in the list. */
  title: string;
  battle: number;
  turn: number;
  played: number;
  /** How often each event has been reported. */
  reported: [event: string, times: number][];
  /** Of the image that is stored. */
  stamp: string;
}

const DATABASE = "muster";
const ENTRIES = "games";
const BLOCKS = "blocks";

function blocksOf(id: string, from = 0): IDBKeyRange {
  return IDBKeyRange.bound([id, from], [id, Infinity]);
}

function connect(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = (): void => {
      request.result.createObjectStore(ENTRIES, { keyPath: "id" });
      request.result.createObjectStore(BLOCKS);
    };
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error ?? new Error("IndexedDB would not open"));
  });
}

/** Every method rejects if the browser's storage is full or switched off, and has then changed nothing. */
export class GameStore {
  /** Another tab has changed a game, or may have while this one was asleep. */
  onChangedElsewhere?: () => void;
  private connection?: Promise<IDBDatabase>;
  private readonly tabs = new BroadcastChannel("muster:games");

  constructor() {
    this.tabs.onmessage = (): void => this.onChangedElsewhere?.();
    document.addEventListener("visibilitychange", () => document.hidden || this.onChangedElsewhere?.());
  }

  /** The latest played comes first. */
  async list(): Promise<Entry[]> {
    const all = await this.transact("readonly", (entries) => entries.getAll() as IDBRequest<Entry[]>);
    return all.result.sort((a, b) => b.played - a.played);
  }

  async load(id: string): Promise<[Entry, GameImage] | undefined> {
    const [{ result: entry }, { result: blocks }] = await this.transact(
      "readonly",
      (entries, stored) =>
        [entries.get(id) as IDBRequest<Entry | undefined>, stored.getAll(blocksOf(id)) as IDBRequest<Bytes[]>] as const,
    );
    return entry && [entry, { stamp: entry.stamp, blocks }];
  }

  /** Stores the blocks in which `image` differs from `before`, or all of them if the game is not there. It is false, and
   * does nothing, if the game has moved on from `before`: the check and the writing are one transaction, so two tabs
   * can never both play the same step. */
  async keep(entry: Entry, before: GameImage, image: GameImage): Promise<boolean> {
    const outcome = await this.transact("readwrite", (entries, blocks) => {
      const found = entries.get(entry.id) as IDBRequest<Entry | undefined>;
      const result = { kept: false };
      found.onsuccess = (): void => {
        result.kept = !found.result || found.result.stamp === before.stamp;
        if (!result.kept) return;
        try {
          entries.put({ ...entry, stamp: image.stamp });
          for (const [index, block] of image.blocks.entries()) {
            if (!found.result || block !== before.blocks[index]) blocks.put(block, [entry.id, index]);
          }
          if (image.blocks.length < before.blocks.length) blocks.delete(blocksOf(entry.id, image.blocks.length));
        } catch {
          entries.transaction.abort();
        }
      };
      return result;
    });
    if (outcome.kept) this.tabs.postMessage(entry.id);
    return outcome.kept;
  }

  async remove(id: string): Promise<void> {
    await this.transact("readwrite", (entries, blocks) => [entries.delete(id), blocks.delete(blocksOf(id))]);
    this.tabs.postMessage(id);
  }

  /** A phone may close the connection while the page sleeps, so a failure to begin is tried once more. */
  private async begin(mode: IDBTransactionMode): Promise<IDBTransaction> {
    const attempt = async (): Promise<IDBTransaction> =>
      (await (this.connection ??= connect())).transaction([ENTRIES, BLOCKS], mode, { durability: "strict" });
    return attempt().catch(() => {
      this.connection = undefined;
      return attempt();
    });
  }

  /** Gives what `work` gave, once the transaction has reached the disk. */
  private async transact<T>(
    mode: IDBTransactionMode,
    work: (entries: IDBObjectStore, blocks: IDBObjectStore) => T,
  ): Promise<T> {
    const transaction = await this.begin(mode);
    return new Promise((resolve, reject) => {
      const result = work(transaction.objectStore(ENTRIES), transaction.objectStore(BLOCKS));
      transaction.oncomplete = (): void => resolve(result);
      transaction.onabort = (): void => reject(transaction.error ?? new Error("IndexedDB gave up"));
    });
  }
}
