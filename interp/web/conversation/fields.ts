// Controls for fields: rows for a form, and chips for a checklist.

import type { Input } from "../engine/answers";
import { type Control, controlFor } from "../views/controls";
import { h } from "../views/dom";
import type { Field } from "./prompts";

const PERCENTAGE = /^-?[\d.]+%$/;

/** Empty text is a field that is left to be worked out, or for which no guess would be safe. */
export function firstValue({ value, required, type, low, allowed }: Field): string {
  return value ?? (required && type !== "fraction" ? (low ?? allowed?.[0]?.value ?? "") : "");
}

export function asInput({ name, label, type, value, required = false, low, high, allowed }: Field): Input {
  const shownAs = type === "pile" ? "text" : type === "unit" ? "scale" : type;
  return { name, label, type: shownAs, default: value, required, derived: false, low, high, values: allowed };
}

/** A percentage is entered as a plain number, since a phone's number pad has no sign for it. */
function percentageControl(field: Field, change: (value: string) => void): Control {
  const bare = (value = ""): string => value.replace("%", "");
  const input = { ...asInput(field), label: `${field.label}, in %`, low: bare(field.low), high: bare(field.high) };
  const control = controlFor({ ...input, type: "number" }, (value) => change(`${value}%`));
  return { element: control.element, show: (value) => control.show(bare(value)) };
}

export function fieldRow(field: Field, start: string, change: (value: string) => void): HTMLElement {
  const show = (value: string): void => {
    control.show(value);
    control.element.classList.toggle("changed", value !== firstValue(field));
  };
  const take = (value: string): void => {
    show(value);
    change(value);
  };
  const isPercentage = [field.low, field.high, start || field.low].every((value) => PERCENTAGE.test(value ?? ""));
  const control = isPercentage ? percentageControl(field, take) : controlFor(asInput(field), take);
  show(start);
  return control.element;
}

function chip(field: Field, start: string, change: (value: string) => void): HTMLElement {
  const box = h("input", { type: "checkbox", name: field.name, checked: start === "yes" });
  box.addEventListener("change", () => change(box.checked ? "yes" : "no"));
  return h("label.chip", {}, box, h("span", {}, field.label));
}

/** It writes to `values`, which has one for each fact. `subject` is the unit that is being asked. */
export function checklist(facts: Field[], subject: string | null, values: string[], onChange: () => void): HTMLElement {
  const isOneFact = facts.length > 1 && facts.every(({ name }) => name === facts[0]?.name);
  const labelOf = ({ unit, label }: Field): string =>
    unit && isOneFact ? unit : unit && unit !== subject ? `${unit}: ${label}` : label;
  const chips = h("div.chips");
  const rows = h("div.inputs");
  for (const [index, fact] of facts.entries()) {
    const [place, control] = fact.type === "flag" ? [chips, chip] : [rows, fieldRow];
    const element = control({ ...fact, label: labelOf(fact) }, values[index] ?? "", (value) => {
      values[index] = value;
      onChange();
    });
    element.dataset.unit = fact.unit ?? "";
    place.append(element);
  }
  return h("div.checklist", {}, chips, rows);
}
