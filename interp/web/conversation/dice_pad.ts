// A pad for tapping in one throw of real dice. It has a key for each face, or digits for a die with very many.

import { button, type Child, fill, h } from "../views/dom";
import { type Allowed, isDraw, type Prompt } from "./prompts";

const MOST_NUMBER_KEYS = 36;
const MOST_SLOTS = 12;
const MOST_DIGITS = 9;
const PIPPED_SIDES = 6;
/** Which places of a three by three grid have a pip, for each face. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

export interface PadHooks {
  /** The faces so far. The pad changes this list, and then calls `onFace`. */
  faces: string[];
  onFace(): void;
  /** All the faces, or their total. */
  onThrow(answer: string): void;
  /** The player leaves this throw to Muster. */
  onRoll(): void;
}

function faceKey({ value, label, copies }: Allowed, pipped: boolean, press: () => void): HTMLButtonElement {
  const key = button(pipped ? "" : label, press, { "aria-label": label, "data-value": value, "data-repeats": true });
  const pips = pipped ? PIPS[Number(value) - 1] : undefined;
  if (pips) {
    const places = Array.from({ length: 9 }, (_, place) => h(pips.includes(String(place)) ? "i.pip" : "i"));
    key.append(h("span.pips", {}, places));
  }
  if (copies) key.append(h("small", {}, `${copies} left`));
  return key;
}

function faceKeys(prompt: Prompt, faces: string[], press: (face: string) => void): HTMLElement {
  const { allowed, sides } = prompt;
  const isNamed = allowed.some(({ label }) => label.length > 3);
  const keys = allowed.map((face) => {
    const key = faceKey(face, sides === PIPPED_SIDES, () => press(face.value));
    key.disabled = face.copies !== undefined && faces.filter((drawn) => drawn === face.value).length >= face.copies;
    return key;
  });
  const grid = h(isNamed ? "div.keys.named" : "div.keys", {}, keys);
  const columns = allowed.length <= 6 ? allowed.length : ([5, 6, 4].find((each) => allowed.length % each === 0) ?? 6);
  grid.style.setProperty("--columns", String(columns));
  return grid;
}

function digitKeys(show: (digits: string) => void, enter: (number: string) => void): HTMLElement {
  let digits = "";
  const type = (next: string): void => {
    digits = next.slice(0, MOST_DIGITS);
    done.disabled = digits === "";
    show(digits);
  };
  const key = (digit: string): HTMLElement => button(digit, () => type(digits + digit), { "data-repeats": true });
  const rub = button("⌫", () => type(digits.slice(0, -1)), { "aria-label": "Rub out a digit", "data-repeats": true });
  const done = button("OK", () => enter(digits), { class: "primary", disabled: true });
  return h("div.keys.digits", {}, ["1", "2", "3", "4", "5"].map(key), rub, ["6", "7", "8", "9", "0"].map(key), done);
}

export function dicePad(prompt: Prompt, hooks: PadHooks): HTMLElement {
  const { faces } = hooks;
  const count = prompt.count ?? 1;
  const hasFaceKeys = prompt.allowed.length > 0 && (!prompt.sides || prompt.sides <= MOST_NUMBER_KEYS);
  const element = h("div.pad", { role: "group", "aria-label": prompt.title, "data-count": String(count) });
  const tray = h("div.tray", { "aria-live": "polite" });
  let asTotal = false;

  function showTray(typing = ""): void {
    const labels = asTotal
      ? []
      : faces.map((face) => prompt.allowed.find(({ value }) => value === face)?.label ?? face);
    const shown = [...labels, typing].slice(-MOST_SLOTS);
    const empty = asTotal ? 0 : Math.min(count - labels.length - 1, MOST_SLOTS - shown.length);
    const slots = [...shown, ...Array<string>(empty).fill("")];
    fill(
      tray,
      slots.map((text) => h(text ? "span.slot.filled" : "span.slot", {}, text)),
      count > MOST_SLOTS && !asTotal && `${faces.length} of ${count}`,
    );
  }

  function press(face: string): void {
    if (asTotal) return hooks.onThrow(face);
    if (faces.length + 1 >= count) return hooks.onThrow([...faces, face].join(","));
    faces.push(face);
    hooks.onFace();
    draw();
  }

  function tools(): Child {
    const takeBack = (): void => {
      faces.pop();
      hooks.onFace();
      draw();
    };
    const toggle = (): void => {
      asTotal = !asTotal;
      draw();
    };
    if (faces.length > 0) return button("Take one back", takeBack, { class: "quiet", "data-repeats": true });
    return count > 1 && prompt.takes_total && button(asTotal ? "Each die" : "Total", toggle, { class: "quiet" });
  }

  function draw(): void {
    const hadFocus = element.contains(document.activeElement);
    const label = document.activeElement?.getAttribute("aria-label");
    const usesDigits = asTotal || !hasFaceKeys;
    showTray();
    fill(
      element,
      h("p.question", {}, prompt.title),
      (count > 1 || usesDigits) && h("div.so-far", {}, tray, tools()),
      usesDigits ? digitKeys(showTray, press) : faceKeys(prompt, faces, press),
      button(isDraw(prompt) ? "Draw for me" : "Roll for me", () => hooks.onRoll(), { class: "primary roller" }),
    );
    if (!hadFocus) return;
    const keys = [...element.querySelectorAll<HTMLElement>(".keys button:enabled")];
    (keys.find((key) => label && key.getAttribute("aria-label") === label) ?? keys[0])?.focus();
  }

  draw();
  return element;
}
