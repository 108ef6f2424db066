// The page's end of a worker. Each part of the page has a lane of its own, so a long question holds up nothing else.

import { emptyReply, type FromWorker, type Reply, type Request, type ToWorker } from "./protocol";

export interface Engine {
  module: WebAssembly.Module;
  workerUrl: string;
}

interface Job {
  request: Request;
  /** Null means that a later request took its place. */
  settle: (reply: Reply | null) => void;
  onProgress?: (done: number) => void;
}

/** How long a request that is no longer wanted may run on. Most end sooner than a new worker could start. */
const PATIENCE_MS = 150;

export async function loadEngine(wasm: ArrayBuffer, workerScript: string): Promise<Engine> {
  const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: "text/javascript" }));
  return { module: await WebAssembly.compile(wasm), workerUrl };
}

export class Lane {
  private worker?: Worker;
  private running?: Job;
  private waiting?: Job;
  private impatience?: number;

  constructor(private readonly engine: Engine) {}

  /** Only the latest request is answered. Those before it give null. */
  run(request: Request, onProgress?: (done: number) => void): Promise<Reply | null> {
    return new Promise((settle) => {
      this.abandon();
      this.waiting = { request, settle, onProgress };
      if (!this.running) this.startNext();
    });
  }

  /** Nothing asked so far is wanted any more. */
  abandon(): void {
    this.waiting?.settle(null);
    this.waiting = undefined;
    this.running?.settle(null);
    if (this.running) {
      this.impatience ??= window.setTimeout(() => {
        this.stop(null);
      }, PATIENCE_MS);
    }
  }

  cancel(): void {
    this.waiting?.settle(emptyReply("cancelled"));
    this.waiting = undefined;
    this.stop(emptyReply("cancelled"));
  }

  private stop(reply: Reply | null): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.finish(reply);
  }

  private finish(reply: Reply | null): void {
    clearTimeout(this.impatience);
    this.impatience = undefined;
    this.running?.settle(reply);
    this.startNext();
  }

  private startNext(): void {
    this.running = this.waiting;
    this.waiting = undefined;
    if (!this.running) return;
    this.worker ??= this.startWorker();
    this.worker.postMessage({ request: this.running.request } satisfies ToWorker);
  }

  private startWorker(): Worker {
    const worker = new Worker(this.engine.workerUrl);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if (worker !== this.worker) return;
      if ("reply" in data) this.finish(data.reply);
      else this.running?.onProgress?.(data.progress);
    };
    worker.onerror = (): void => {
      if (worker === this.worker) this.stop(emptyReply("crashed"));
    };
    worker.postMessage({ module: this.engine.module } satisfies ToWorker);
    return worker;
  }
}
