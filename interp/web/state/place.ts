// Where the user had got to, so that a reload comes back to it. Each copy of the page remembers its own place.

import { type Asking, isShareLink } from "./share_link";
import { withStorage } from "./file_store";

export interface Place extends Asking {
  rules: string;
  view: string;
}

/** The end of a share link is its checksum, which tells apart the pages that were saved under one name. */
function keyFor(shareLink: string): string {
  return `muster:place:${location.pathname}:${shareLink.slice(-12)}`;
}

export function rememberPlace(shareLink: string, place: Place): void {
  withStorage((storage) => storage.setItem(keyFor(shareLink), JSON.stringify(place)));
}

export function recallPlace(shareLink: string): Place | undefined {
  const place = withStorage((storage) => JSON.parse(storage.getItem(keyFor(shareLink)) ?? "{}") as Place);
  return isShareLink({ ...place, files: [] }) ? place : undefined;
}
