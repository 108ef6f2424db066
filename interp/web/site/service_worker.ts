// Keeps one version of the site on the device, and answers from it whether or not there is a signal. A new version is
// fetched in the background and then waits, until every tab is closed or the player asks for it.

declare const VERSION: string; // These two are from build.ts, in this folder.
declare const FILES: string[];

/** What is used of a service worker's scope. TypeScript cannot load its types for one beside those for a page. */
interface Scope {
  registration: ServiceWorkerRegistration;
  skipWaiting(): Promise<void>;
  oninstall(event: Extendable): void;
  onactivate(event: Extendable): void;
  onmessage(event: Extendable): void;
  onfetch(event: { request: Request; respondWith(response: Promise<Response>): void }): void;
}

interface Extendable {
  waitUntil(work: Promise<unknown>): void;
}

const worker = self as unknown as Scope;
const FOLDER = worker.registration.scope;
const PAGE = "index.html";
/** A host's caches are shared by all its folders, and another may hold another copy of Muster. */
const CACHE_PREFIX = `muster ${FOLDER} `;
const CACHE = CACHE_PREFIX + VERSION;

/** A host may still have the old page, or part of the new one, and a hotel's network may answer with its own. */
function isThisVersion(page: string): boolean {
  return page.includes(VERSION) && page.includes("</html>");
}

async function download(name: string): Promise<[string, Response]> {
  const response = await fetch(name, { cache: "no-cache" });
  const body = await response.blob();
  if (!response.ok || (name === PAGE && !isThisVersion(await body.text()))) throw new Error(`${name} is not ready.`);
  // Some hosts redirect index.html to its folder, and a browser refuses a kept response that was redirected.
  return [name, new Response(body)];
}

/** If this fails, the version before stays, and the browser tries again at a later visit. */
async function keepFiles(): Promise<void> {
  const files = await Promise.all(FILES.map(download));
  const cache = await caches.open(CACHE);
  await Promise.all(files.map(([name, response]) => cache.put(name, response)));
}

async function dropOtherVersions(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

async function answer(name: string, request: Request): Promise<Response> {
  const kept = await caches.match(name, { cacheName: CACHE });
  if (kept) return kept;
  // Another program on this host may have emptied the caches.
  keepFiles().catch(() => undefined);
  return fetch(request);
}

worker.oninstall = (event): void => event.waitUntil(keepFiles());
worker.onactivate = (event): void => event.waitUntil(dropOtherVersions());
worker.onmessage = (event): void => event.waitUntil(worker.skipWaiting());
worker.onfetch = (event): void => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  const name = address === FOLDER ? PAGE : FILES.find((file) => address === FOLDER + file);
  if (name && event.request.method === "GET") event.respondWith(answer(name, event.request));
};

export {};
