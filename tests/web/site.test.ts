// The site, from a host on this machine: it installs, works with no signal, and is updated between games.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { launchOptions, PATIENCE_MS } from "./browser";
import { tabOf, TOUCH_SCREEN } from "./browsers/chromium";
import { Thumb } from "./browsers/thumb";
import { Script } from "./browsers/script";
import { filesIn, Host } from "./site/host";
import { eventually } from "./user";

const SITE = filesIn();
const READY = /works with no signal/;
const NEWER = /A new version of Muster is ready/;

// Chromium installs nothing in a private window, so this is a real profile. Each test's host has its own storage in it.
const folder = mkdtempSync(join(tmpdir(), "muster-site-"));
const openProfile = (): Promise<BrowserContext> =>
  chromium.launchPersistentContext(folder, { ...launchOptions(), ...TOUCH_SCREEN, reducedMotion: "reduce" });
let profile = openProfile();
after(async () => {
  await (await profile).close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

async function visit(url: string): Promise<[Thumb, Page]> {
  const page = await (await profile).newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const thumb = new Thumb(tabOf(page));
  await thumb.visit(url);
  return [thumb, page];
}

/** A first visit. */
async function install(url: string): Promise<[Thumb, Page]> {
  const [thumb, page] = await visit(url);
  await thumb.sees(READY);
  await page.evaluate("navigator.serviceWorker.ready");
  return [thumb, page];
}

function onHost(name: string, flow: (host: Host) => Promise<void>): void {
  test(name, async () => {
    await Host.serve(flow);
    for (const page of (await profile).pages().slice(1)) await page.close();
  });
}

function nextVersion(...names: string[]): Map<string, Buffer> {
  const [, version = ""] = /name="version" content="(\w+)"/.exec(String(SITE.get("index.html"))) ?? [];
  return new Map(names.map((name) => [name, Buffer.from(String(SITE.get(name)).replaceAll(version, "the-next-one"))]));
}

async function isNextVersion(page: Page): Promise<boolean> {
  return (await page.locator("meta[name=version]").getAttribute("content")) === "the-next-one";
}

/** Gives whether the new version was kept. */
function lookForUpdate(page: Page): Promise<boolean> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const { installing } = registration;
    if (installing) await new Promise((done) => installing.addEventListener("statechange", done));
    return registration.waiting !== null;
  });
}

/** A look may join one that the browser began by itself, before the upload. */
function receiveUpdate(page: Page): Promise<void> {
  return eventually(async () => assert.ok(await lookForUpdate(page), "the new version was not kept"));
}

function cacheNames(page: Page): Promise<string[]> {
  return page.evaluate(() => caches.keys());
}

function sizeOfPng(name: string): string {
  const png = SITE.get(name);
  return `${png?.readUInt32BE(16)}x${png?.readUInt32BE(20)}`;
}

test("each icon is the size that it is said to be, and one is maskable", () => {
  const { icons } = JSON.parse(String(SITE.get("manifest.json"))) as { icons: Record<string, string>[] };
  for (const { src = "", sizes } of icons) assert.equal(sizeOfPng(src), sizes);
  assert.ok(icons.some(({ purpose }) => purpose === "maskable"));
  const [, apple = ""] = /rel="apple-touch-icon" href="(.*?)"/.exec(String(SITE.get("index.html"))) ?? [];
  assert.equal(sizeOfPng(apple), "180x180");
});

onHost("Chromium would install it, and it opens with no signal after the browser has been shut", async (host) => {
  const url = host.upload("/our club/muster/", SITE);
  const [thumb, page] = await install(url);
  const devtools = await page.context().newCDPSession(page);
  assert.deepEqual(await devtools.send("Page.getInstallabilityErrors"), { installabilityErrors: [] });
  const { manifest, errors } = await devtools.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.scope, host.missed], [[], encodeURI(url), []]);
  const script = new Script(thumb, "stand_count");
  await script.start();
  await script.play(script.lines.slice(0, 1));

  await page.context().close();
  profile = openProfile();
  host.hasSignal = false;
  for (const address of [manifest.startUrl ?? "", url, `${url}?from=newsletter`]) {
    assert.ok(await (await visit(address))[0].has(".primary.due"), "the check is still due");
  }
});

onHost("it works at the top of a host that hides index.html, and leaves the host's other pages alone", async (host) => {
  host.hidesIndex = true;
  const url = host.upload("/", new Map([...SITE, ["news.html", Buffer.from("Club night")]]));
  const [, page] = await install(url);
  await page.goto(`${url}news.html`);
  assert.equal(await page.innerText("body"), "Club night");
  host.hasSignal = false;
  await (await visit(`${url}index.html`))[0].sees(READY);
});

onHost("an update waits through a battle and a reload, and is offered in the list of games", async (host) => {
  const [thumb, page] = await install(host.upload("/club/", SITE));
  await thumb.reload();
  const script = new Script(thumb, "stand_count");
  await script.start();
  script.beforeDie = async (): Promise<void> => {
    script.beforeDie = undefined;
    host.upload("/club/", nextVersion("index.html", "service-worker.js"));
    const before = await page.evaluate(() => performance.timeOrigin);
    await receiveUpdate(page);
    assert.equal(await page.evaluate(() => performance.timeOrigin), before);
    assert.doesNotMatch(await thumb.read("body"), NEWER);
    await thumb.reload();
  };
  await script.play(script.lines.slice(0, 2));
  assert.ok(!(await isNextVersion(page)));

  host.hasSignal = false;
  await thumb.press("More");
  await thumb.press("All games");
  await thumb.sees(NEWER);
  await Promise.all([page.waitForEvent("load"), thumb.touch("button", "Update now")]);
  assert.ok(await isNextVersion(page));
  assert.equal((await cacheNames(page)).length, 1);
  await thumb.rest();
  await thumb.tap(".kept button");
  await script.play(script.lines.slice(2, 3));
  await script.assertSameState();
});

onHost("a tab with a game plays on when another tab takes the update", async (host) => {
  const url = host.upload("/club/", SITE);
  const [listing, listPage] = await install(url);
  await listing.reload();
  const [thumb, page] = await visit(url);
  const script = new Script(thumb, "stand_count");
  await script.start();
  host.upload("/club/", nextVersion("index.html", "service-worker.js"));
  await receiveUpdate(page);
  await Promise.all([listPage.waitForEvent("load"), listing.touch("button", "Update now")]);
  await script.play(script.lines.slice(0, 1));
  await script.assertSameState();
  assert.deepEqual([await isNextVersion(listPage), await isNextVersion(page)], [true, false]);
});

onHost("an update that is half uploaded is not taken, and a whole one is once every tab has closed", async (host) => {
  const url = host.upload("/club/", SITE);
  const [thumb, page] = await install(url);
  await thumb.reload();
  host.upload("/club/", nextVersion("service-worker.js"));
  assert.ok(!(await lookForUpdate(page)));
  const whole = nextVersion("index.html");
  host.upload("/club/", new Map([...whole].map(([name, content]) => [name, content.subarray(0, -100)])));
  assert.ok(!(await lookForUpdate(page)));
  host.upload("/club/", whole);
  await receiveUpdate(page);

  host.hasSignal = false;
  await page.goto("about:blank");
  await eventually(async () => {
    const [, later] = await visit(url);
    assert.ok(await isNextVersion(later).finally(() => later.close()));
  });
});

onHost("two copies on one host keep their own files, and fetch them again if they are cleared", async (host) => {
  const urls = ["/a/", "/a/b/"].map((path) => host.upload(path, SITE));
  await install(urls[1] ?? "");
  const [thumb, page] = await install(urls[0] ?? "");
  const names = await cacheNames(page);
  assert.equal(names.length, 2);
  await page.evaluate((name) => caches.delete(name ?? ""), names[1]);
  await thumb.reload();
  await eventually(async () => assert.ok(await page.evaluate(async () => !!(await caches.match("index.html")))));
  host.hasSignal = false;
  for (const url of urls) await (await visit(url))[0].sees(READY);
});

onHost("a page saved from the site is one file, which refers to no other", async (host) => {
  const [thumb, page] = await install(host.upload("/club/", SITE));
  await thumb.press("Share");
  await page.reload(); // Thumb catches what is saved, and this is to be a real download.
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the page").tap()]);
  const saved = readFileSync(await download.path());
  const [copy] = await visit(host.upload("/copy/", new Map([["index.html", saved]])));
  await copy.press("Battle");
  assert.doesNotMatch(await copy.read("body"), /signal/);
  assert.deepEqual(host.missed, []);
});
