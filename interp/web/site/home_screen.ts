// The page's side of the site: it starts the service worker, and offers to install the page or to update it.

import { button, type Child, fill, h } from "../views/dom";

/** Chromium's offer to install a page. */
interface InstallOffer extends Event {
  prompt(): Promise<unknown>;
}

/** For a screen with no game on it. In the single file it stays empty. */
export const homeScreenNote = h("div.stack", { role: "status" });

/** Makes a copy of the site's page into the single file, which refers to no other. */
export function withoutSite(page: HTMLElement): HTMLElement {
  for (const element of page.querySelectorAll("[data-site]")) element.remove();
  return page;
}

function onceActive(worker: ServiceWorker, action: () => void): void {
  worker.addEventListener("statechange", () => worker.state === "activated" && action());
}

function updateView(waiting: ServiceWorker): Child {
  // Only this tab reloads. One with a game open plays on, since a loaded page needs nothing more from the site.
  const update = (): void => {
    onceActive(waiting, () => location.reload());
    waiting.postMessage("take over");
  };
  return [h("p", {}, "A new version of Muster is ready. Your games are kept."), button("Update now", update)];
}

function offlineView(offer?: InstallOffer): Child {
  const isInstalled = matchMedia("(display-mode: standalone)").matches;
  return [
    h("p.note", {}, "Muster is kept on this device, and works with no signal."),
    offer && button("Add to the home screen", () => offer.prompt()),
    // Only Safari on a phone or tablet has `standalone`. It makes no offer, and an icon's games are kept apart from its own.
    !isInstalled &&
      "standalone" in navigator &&
      navigator.maxTouchPoints > 0 &&
      h("p.note", {}, "For an icon, tap Share and then Add to Home Screen. Do it first: the icon has its own games."),
  ];
}

export async function keepOnDevice(): Promise<void> {
  if (!document.querySelector("link[rel=manifest]")) return;
  let offer: InstallOffer | undefined;
  let registration: ServiceWorkerRegistration | undefined = undefined;

  const show = (): void => {
    const { active, waiting, installing } = registration ?? {};
    for (const worker of [active, waiting, installing]) worker?.addEventListener("statechange", show);
    fill(homeScreenNote, active && (waiting ? updateView(waiting) : offlineView(offer)));
  };
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault(); // Its own banner could cover a game.
    offer = event as InstallOffer;
    show();
  });
  addEventListener("appinstalled", () => {
    offer = undefined;
    show();
  });

  try {
    registration = await navigator.serviceWorker.register("service-worker.js");
  } catch {
    const cause = isSecureContext ? "this browser would not keep it" : "its address does not begin with https";
    return fill(homeScreenNote, h("p.note", {}, `Muster needs a signal to open here, because ${cause}.`));
  }
  registration.addEventListener("updatefound", show);
  show();
  // A phone keeps an installed page open for weeks, and looks for a new version only when it is loaded.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) registration.update().catch(() => undefined);
  });
}
