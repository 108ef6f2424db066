// Answers requests by calling the C library through the bridge.

import { changed, changeFrom, NO_GAME } from "./blocks";
import { type Allocator, Heap, type Pointer } from "./heap";
import { emptyReply, type Form, type PlayRequest, type Reply, type Request, type Source, STATUSES } from "./protocol";

type Call = (...values: number[]) => number;
type Bridge = Allocator & Record<`page_${"new" | "compile" | "answer" | "finish"}` | "_initialize", Call>;

const OK = 0;
const RULES_SLOT = 0;
const BASE_SLOT = 1;
const MOST_OUTPUT = 64 << 20;
const WASI_NOT_SUPPORTED = 52;

function sameSource(a: Source, b: Source | undefined): boolean {
  return (
    a.name === b?.name &&
    a.files.length === b.files.length &&
    a.files.every(([path, text], index) => path === b.files[index]?.[0] && text === b.files[index][1])
  );
}

/** The C library refers to a few system calls, and makes none unless it is about to abort. */
function refuseSystemCalls(module: WebAssembly.Module): WebAssembly.ModuleImports {
  return Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, () => WASI_NOT_SUPPORTED]));
}

export class Library {
  private readonly bridge: Bridge;
  private readonly heap: Heap;
  private readonly page: Pointer;
  private readonly compiled: (Source | undefined)[] = [];
  private readonly decoder = new TextDecoder();
  /** The game that the bridge has open. */
  private game = NO_GAME;
  private offered = new Map<string, string>();
  /** The runs of bytes in the request, each in pieces. */
  private attached: Uint8Array[][] = [];
  private reply = emptyReply("ok");

  constructor(module: WebAssembly.Module, onProgress: (done: number) => void) {
    const imports = { host: this.host(onProgress), wasi_snapshot_preview1: refuseSystemCalls(module) };
    this.bridge = new WebAssembly.Instance(module, imports).exports as unknown as Bridge;
    this.bridge._initialize();
    this.heap = new Heap(this.bridge);
    this.page = this.bridge.page_new();
  }

  answer(request: Request): Reply {
    this.reply = emptyReply("ok");
    this.reply.status = STATUSES[this.carryOut(request)] ?? "crashed";
    this.bridge.page_finish(this.page);
    this.heap.releaseAll();
    this.attached = [];
    return this.reply;
  }

  private host(onProgress: (done: number) => void): WebAssembly.ModuleImports {
    const give = ([start, length]: [Pointer, number], lengthOut: Pointer): Pointer => {
      this.heap.words(lengthOut, 1).set([length]);
      return start;
    };
    return {
      take_progress: onProgress,
      take_output: (formName: Pointer, bytes: Pointer, length: number) => {
        const { output } = this.reply;
        const form = this.heap.read(formName) as Form;
        const text = (output[form] ?? "") + this.decoder.decode(this.heap.bytes(bytes, length), { stream: true });
        output[form] = text.length <= MOST_OUTPUT ? text : undefined;
        return text.length <= MOST_OUTPUT;
      },
      take_file: (path: Pointer, text: Pointer, length: number) => {
        this.reply.files.push([this.heap.read(path), this.heap.read(text, length)]);
      },
      take_problem: (
        isError: number,
        file: Pointer,
        line: number,
        column: number,
        length: number,
        ...texts: Pointer[]
      ) => {
        const [message = "", detail = "", advice = ""] = texts.map((text) => this.heap.read(text));
        const place = { file: this.heap.read(file), line, column, length };
        this.reply.problems.push({ isError: isError !== 0, ...place, message, detail, advice });
      },
      take_examples: (passed: number, failed: number) => {
        this.reply.examples = { passed, failed };
      },
      take_game: (bytes: Pointer, length: number) => {
        this.reply.change = changeFrom(this.game, this.heap.bytes(bytes, length));
      },
      give_file: (path: Pointer, lengthOut: Pointer) => {
        const text = this.offered.get(this.heap.read(path));
        return text === undefined ? 0 : give(this.heap.lendText(text), lengthOut);
      },
      give_bytes: (number: number, lengthOut: Pointer) =>
        give(this.heap.lendBytes(this.attached[number] ?? []), lengthOut),
    };
  }

  /** Each step gives a muster_status, so `a || b` goes on to b only if a went well. */
  private carryOut(request: Request): number {
    if (request.kind === "play") return this.play(request);
    if (request.kind === "start") this.game = NO_GAME;
    return (
      ("base" in request && request.base ? this.compile(BASE_SLOT, request.base) : OK) ||
      ("source" in request ? this.compile(RULES_SLOT, request.source, request.kind === "describe") : OK) ||
      this.send({ ...request, source: undefined, base: undefined })
    );
  }

  private compile(slot: number, source: Source, warnings = false): number {
    if (!warnings && sameSource(source, this.compiled[slot])) return OK;
    this.offered = new Map(source.files);
    const name = source.name ? this.heap.lendText(source.name)[0] : 0;
    const status = this.bridge.page_compile(this.page, slot, name, Number(warnings));
    this.compiled[slot] = status === OK ? source : undefined;
    return status;
  }

  private play({ game, files, ...request }: PlayRequest): number {
    if (game) {
      this.game = NO_GAME;
      const file = { name: game.name, bytes: this.attached.push(game.blocks) - 1 };
      const status = this.send({ kind: "open", file, thorough: game.thorough });
      this.bridge.page_finish(this.page);
      if (status !== OK) return status;
      this.game = { stamp: request.stamp, blocks: game.blocks };
    }
    this.reply.needsGame = request.stamp !== this.game.stamp;
    if (this.reply.needsGame) return OK;
    this.offered = new Map(files);
    const status = this.send(request);
    if (this.reply.change) this.game = changed(this.game, this.reply.change);
    // The bridge may hold a change that it had no room to hand over.
    else if (STATUSES[status] === "no memory") this.game = NO_GAME;
    return status;
  }

  private send(request: object): number {
    const json = JSON.stringify(request, (_, value: unknown) => {
      if (value instanceof Uint8Array) return this.attached.push([value]) - 1;
      // C's texts can hold neither a NUL nor half of a surrogate pair.
      if (typeof value === "string") return value.replace(/[\0\p{Surrogate}]/gu, "\ufffd");
      return typeof value === "bigint" ? String(value) : value;
    });
    return this.bridge.page_answer(this.page, this.heap.lendText(json)[0]);
  }
}
