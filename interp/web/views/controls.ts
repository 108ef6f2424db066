// One control for each kind of input.

import { type Die, type Input, isWorkedOut } from "../engine/answers";
import { button, fill, h, newId, option, showValue, textBox } from "./dom";

export interface Control {
  element: HTMLElement;
  show(value: string): void;
}

const LONGEST_IN_A_LIST = 26;

type Change = (value: string) => void;

function row(input: Input, control: HTMLElement, holder = control): HTMLElement {
  control.id = newId();
  return h("div.input", {}, h("label", { for: control.id }, input.label), holder);
}

function switchControl(input: Input, change: Change): Control {
  const box = h("input", { type: "checkbox", role: "switch", name: input.name });
  box.addEventListener("change", () => change(box.checked ? "yes" : "no"));
  return {
    element: h("label.input.flag", {}, h("span", {}, input.label), box),
    show: (value) => (box.checked = value === "yes"),
  };
}

function listControl(input: Input, change: Change): Control {
  const values = input.values ?? [
    { value: "no", label: "No" },
    { value: "yes", label: "Yes" },
  ];
  const options = values.map(({ value, label }) => option(value, label));
  const list = h("select", { name: input.name }, isWorkedOut(input) && option("", "Worked out"), options);
  list.addEventListener("change", () => change(list.value));
  // A closed list cannot wrap its text, so a label that may not fit is given again in full.
  const inFull = h("p.note", { "aria-hidden": "true" });
  const element = row(input, list);
  element.append(inFull);
  element.classList.add("listed");
  return {
    element,
    show: (value) => {
      showValue(list, value);
      const label = list.selectedOptions[0]?.text ?? "";
      fill(inFull, label.length > LONGEST_IN_A_LIST && label);
    },
  };
}

function textControl(input: Input, change: Change): Control {
  const box = textBox({ name: input.name, placeholder: isWorkedOut(input) ? "Worked out" : undefined });
  box.addEventListener("input", () => change(box.value.trim()));
  return { element: row(input, box), show: (value) => showValue(box, value) };
}

function stepperControl(input: Input, change: Change): Control {
  const low = Number(input.low ?? -Infinity);
  const high = Number(input.high ?? Infinity);
  const box = h("input", { type: "number", name: input.name, min: input.low, max: input.high, placeholder: "–" });
  if (low >= 0) box.inputMode = "numeric";
  const step = (by: number): void => change(String(Math.min(high, Math.max(low, Math.round(Number(box.value)) + by))));
  // The keyboard steps with the arrow keys, so these are not stops for Tab.
  const less = button("−", () => step(-1), { "aria-label": `${input.label}: less`, tabindex: "-1" });
  const more = button("+", () => step(1), { "aria-label": `${input.label}: more`, tabindex: "-1" });
  let shown = "";
  box.addEventListener("input", () => {
    if (box.value !== "" || isWorkedOut(input)) change(box.value);
  });
  box.addEventListener("blur", () => showValue(box, shown));
  return {
    element: row(input, box, h("div.stepper", {}, less, box, more)),
    show: (value) => {
      showValue(box, (shown = value));
      less.disabled = Number(value) <= low;
      more.disabled = Number(value) >= high;
    },
  };
}

/** A stepper for each card. A pile is written "3 of blue, red", or "none". */
function pileControl(input: Input, { faces, values }: Die, change: Change): Control {
  let held = new Map<string, string>();
  const steppers = faces.map(({ face }) => {
    const label = values?.find(({ value }) => value === face)?.label ?? face;
    const control = stepperControl({ ...input, name: `${input.name} ${face}`, label, low: "0" }, (copies) => {
      const cards = [...held.set(face, copies)].filter(([, count]) => count !== "0");
      change(cards.map(([card, count]) => (count === "1" ? card : `${count} of ${card}`)).join(", ") || "none");
    });
    return { face, control };
  });
  const summary = h("summary");
  const show = (value: string): void => {
    held = new Map(faces.map(({ face }) => [face, "0"]));
    for (const entry of value.split(", ")) {
      const [, copies = "1", face = ""] = /^(?:(\d+) of )?(.*)/.exec(entry) ?? [];
      if (held.has(face)) held.set(face, copies);
    }
    for (const { face, control } of steppers) control.show(held.get(face) ?? "0");
    fill(summary, `${input.label}: ${[...held.values()].reduce((sum, copies) => sum + Number(copies), 0)} in all`);
  };
  const rows = steppers.map(({ control }) => control.element);
  return { element: h("details.pile", {}, summary, rows), show };
}

export function controlFor(input: Input, change: Change, dice: Die[] = []): Control {
  const cards = dice.find(({ name }) => name === input.die);
  if (cards && !isWorkedOut(input)) return pileControl(input, cards, change);
  if (input.type === "scale" || (input.type === "flag" && isWorkedOut(input))) return listControl(input, change);
  if (input.type === "flag") return switchControl(input, change);
  const isCounted = input.type === "number" && (input.direct === true || !isWorkedOut(input));
  return isCounted ? stepperControl(input, change) : textControl(input, change);
}

type ValueOf = (input: Input) => string;

/** A control for each of some inputs. They outlast a change that leaves the inputs alone, and so keep the focus. */
export class InputRows {
  readonly element = h("div.inputs");
  private controls: [Input, Control][] = [];
  private builtFrom = "";

  constructor(private readonly set: (input: Input, value: string) => void) {}

  /** Those that differ from `usualOf` are marked. Gives whether any does. */
  show(inputs: Input[], valueOf: ValueOf, usualOf: ValueOf, dice?: Die[]): boolean {
    const plan = JSON.stringify([inputs, dice]);
    if (plan !== this.builtFrom) {
      this.builtFrom = plan;
      this.controls = inputs.map((input) => [input, controlFor(input, (value) => this.set(input, value), dice)]);
      fill(this.element, ...this.controls.map(([, { element }]) => element));
    }
    for (const [input, control] of this.controls) {
      control.show(valueOf(input));
      control.element.classList.toggle("changed", valueOf(input) !== usualOf(input));
      control.element.title = input.meaning ?? "";
    }
    return inputs.some((input) => valueOf(input) !== usualOf(input));
  }
}
