// A static host on this machine, with the site in a folder of it.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { BUILD } from "../browser";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
};

export function filesIn(folder = join(BUILD, "site")): Map<string, Buffer> {
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}

export class Host {
  /** Without one, every connection is dropped. */
  hasSignal = true;
  /** Some hosts send a request for index.html on to its folder. */
  hidesIndex = false;
  /** What was asked for and is not here. */
  readonly missed: string[] = [];
  private readonly files = new Map<string, Buffer>();
  private readonly server = createServer(({ url = "" }, response) => this.answer(url.replace(/\?.*/, ""), response));

  /** It is closed when `use` ends. */
  static async serve(use: (host: Host) => Promise<void>): Promise<void> {
    const host = new Host();
    await once(host.server.listen(0, "127.0.0.1"), "listening");
    await use(host).finally(() => {
      host.server.close();
      host.server.closeAllConnections();
    });
  }

  /** Gives the folder's address. */
  upload(folder: string, files: Map<string, Buffer>): string {
    for (const [name, content] of files) this.files.set(folder + name, content);
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${folder}`;
  }

  private answer(path: string, response: ServerResponse): void {
    const name = decodeURIComponent(path).replace(/\/$/, "/index.html");
    const content = this.files.get(name);
    if (!this.hasSignal) {
      response.destroy();
    } else if (!content) {
      this.missed.push(path);
      response.writeHead(404).end();
    } else if (this.hidesIndex && path.endsWith("/index.html")) {
      response.writeHead(308, { location: "./" }).end();
    } else {
      // The browser's ordinary cache must not be what makes it work with no signal.
      response.writeHead(200, { "content-type": TYPES[extname(name)], "cache-control": "no-store" }).end(content);
    }
  }
}
