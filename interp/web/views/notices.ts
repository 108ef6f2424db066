// Telling the user something: a passing notice, a spoken one, or a dialog.

import { Refusal } from "../state/files";
import { button, type Child, fill, h, newId } from "./dom";

const PASSING_MS = 4000;
const SPEAKING_PAUSE_MS = 400;

const passing = h("div", { role: "status" });
const lasting = h("div", { role: "alert" });
const spoken = h("div.unseen", { "aria-live": "polite" });
let fading: number | undefined;
let lastRefusal: Element | null = null;
let speaking: number | undefined;

export const notices = h("div.notices", {}, lasting, passing, spoken);

type Way = [label: string, action: () => unknown];

/** One that offers a way back stays until it is dismissed, or another takes its place. Gives a way to take it down. */
export function notify(message: string, wayBack?: Way): () => void {
  const notice = noticeView(passing, "notice", message, wayBack);
  clearTimeout(fading);
  fill(passing, notice);
  if (!wayBack) fading = window.setTimeout(() => fill(passing), PASSING_MS);
  return () => notice.remove();
}

function noticeView(place: HTMLElement, style: string, message: string, way?: Way): HTMLElement {
  const dismiss = (): void => fill(place);
  const take = (): void => {
    dismiss();
    way?.[1]();
  };
  const buttons =
    (way ?? place === lasting) && h("span.ways", {}, way && button(way[0], take), button("Dismiss", dismiss));
  return h("p", { class: style }, h("span", {}, message), buttons);
}

export function warn(message: string, way?: Way): void {
  fill(passing);
  fill(lasting, noticeView(lasting, "notice bad", message, way));
}

/** For screen readers. It waits for a pause, so that a run of touches is announced once. */
export function announce(message: string): void {
  clearTimeout(speaking);
  speaking = window.setTimeout(() => fill(spoken, message), SPEAKING_PAUSE_MS);
}

function warnOfRefusal(message: string): void {
  warn(message);
  lastRefusal = lasting.firstElementChild;
}

/** Does something that may be refused, and shows why if it is. That goes with the next attempt. */
export async function attempt(action: () => Promise<void>, refuse = warnOfRefusal): Promise<boolean> {
  lastRefusal?.remove();
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuse(error.message);
    return false;
  }
}

export function openDialog(title: string, body: Child, ...actions: HTMLButtonElement[]): HTMLDialogElement {
  const heading = h("h2", { id: newId() }, title);
  const dialog = h("dialog", { "aria-labelledby": heading.id }, heading, body);
  dialog.append(
    h(
      "div.actions",
      {},
      button(actions.length > 0 ? "Cancel" : "Close", () => dialog.close()),
      actions,
    ),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
