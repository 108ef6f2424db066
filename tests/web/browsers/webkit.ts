// WebKit, which is Safari's engine, by classic WebDriver. It has no headless mode, so it gets a display of its own.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../browser";
import { eventually } from "../user";
import { SCREEN, type Tab } from "./tab";

/** The driver cannot choose a port for itself. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function end(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, "exit");
}

async function send(method: string, url: string, body?: object): Promise<unknown> {
  const response = await fetch(url, { method, body: JSON.stringify(body) });
  const { value } = (await response.json()) as { value: unknown };
  if (!response.ok) throw new Error(`WebKit refused ${url}: ${JSON.stringify(value)}`);
  return value;
}

export async function openWebKit(): Promise<Tab> {
  const [displayProgram, driverProgram] = [findProgram("Xvfb", "XVFB"), findProgram("WebKitWebDriver", "WEBKIT")];
  const home = mkdtempSync(join(tmpdir(), "muster-webkit-"));
  // It writes the number of a free display, once it is ready.
  const display = spawn(displayProgram, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [number] = (await Promise.race([once(display.stdout, "data"), once(display, "exit")])) as unknown[];
  if (!(number instanceof Buffer)) throw new Error("Xvfb would not start.");
  const port = await freePort();
  const driver = spawn(driverProgram, [`--port=${port}`], {
    stdio: "ignore",
    env: {
      PATH: process.env.PATH,
      HOME: home,
      LANG: "C.UTF-8",
      DISPLAY: `:${number.toString().trim()}`,
      DBUS_SESSION_BUS_ADDRESS: "disabled:",
      NO_AT_BRIDGE: "1",
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    },
  });
  // The browser ends with its display, even if it has hung.
  const stop = async (): Promise<void> => {
    await end(driver);
    await end(display);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };

  try {
    const address = `http://127.0.0.1:${port}`;
    await eventually(async () => void (await send("GET", `${address}/status`)));
    const capabilities = { alwaysMatch: { timeouts: { script: null } } };
    const { sessionId } = (await send("POST", `${address}/session`, { capabilities })) as { sessionId: string };
    const session = `${address}/session/${sessionId}`;
    const post = (path: string, body = {}): Promise<unknown> => send("POST", `${session}/${path}`, body);
    const act = (type: string, actions: object[]): Promise<unknown> =>
      post("actions", { actions: [{ type, id: type, actions }] });
    await post("window/rect", SCREEN);
    return {
      goTo: (url) => post("url", { url }),
      reload: () => post("refresh"),
      evaluate: (expression) => post("execute/sync", { script: `return ${expression}`, args: [] }),
      tap: (point) =>
        act("pointer", [
          { type: "pointerMove", duration: 0, ...point },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ]),
      type: (text) =>
        act(
          "key",
          Array.from(text).flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
        ),
      close: stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
