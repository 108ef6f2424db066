// Where the user has got to, so that a reload, or Back, comes back to it. Each tab has its own record, and a new tab
// starts from the latest. Each copy of the page keeps them apart from those of other copies.

import type { Tabs } from "../views/tabs";
import { withStorage } from "./file_store";
import type { Session, Situation } from "./session";
import { type Asking, isShareLink } from "./share_link";

/** An entry in the browser's history. */
interface Stop {
  rules: string;
  view: string;
}

interface Place extends Stop, Asking {
  kept?: Situation["kept"];
  earlier?: [path: string, situation: Situation][];
}

const STORES = ["sessionStorage", "localStorage"] as const;

function currentStop(): Partial<Stop> {
  return (history.state ?? {}) as Partial<Stop>;
}

export class Places {
  private readonly key: string;
  private isNoting = false;

  /** The end of a saved page's link is its checksum, which tells apart the pages that were saved under one name. */
  constructor(
    private readonly session: Session,
    private readonly views: Tabs,
    savedLink: string,
  ) {
    this.key = `muster:place:${location.pathname}:${savedLink.slice(-12)}`;
  }

  /** Gives whether there was a place to go back to. */
  resume(): boolean {
    const place = STORES.map((which) =>
      withStorage((storage) => JSON.parse(storage.getItem(this.key) ?? "{}") as Place, which),
    ).find((found) => isShareLink({ ...found, files: [] }));
    if (!place || !this.session.knows(place.rules)) return false;
    const { rules, view, kept = {}, earlier, ...asking } = place;
    this.session.earlier = new Map(earlier);
    this.session.open(rules, { asking, kept });
    this.views.select(view === "At the table" ? "One check" : view); // Its name in the first release.
    return true;
  }

  /** From now on, each move is remembered. */
  follow(): void {
    const { session, views } = this;
    session.on(["opened", "compiled", "asked", "kept"], () => this.note());
    views.on(() => this.note());
    addEventListener("popstate", () => {
      const { rules, view } = currentStop();
      if (rules !== undefined && rules !== session.path && session.knows(rules)) session.open(rules);
      if (view !== undefined && view !== views.current) views.select(view);
      // Rules that have since been deleted leave the entry to those that are open.
      if (view !== undefined) history.replaceState({ ...currentStop(), rules: session.path }, "");
    });
    this.note();
  }

  /** It waits until the present task has done all that it will, so that one move makes one entry. */
  private note(): void {
    if (this.isNoting) return;
    this.isNoting = true;
    queueMicrotask(() => {
      this.isNoting = false;
      const { session } = this;
      const stop = { rules: session.path, view: this.views.current };
      const { asking, kept } = session.situation();
      const place: Place = { ...asking, ...stop, kept, earlier: [...session.earlier] };
      for (const which of STORES) withStorage((storage) => storage.setItem(this.key, JSON.stringify(place)), which);
      const { rules, view } = currentStop();
      if (view === undefined) history.replaceState(stop, "");
      else if (rules !== stop.rules || view !== stop.view) history.pushState(stop, "");
    });
  }
}
