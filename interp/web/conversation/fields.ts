// Controls for fields: rows for a form, and chips for a checklist.

import type { Input } from "../engine/answers";
import { controlFor } from "../views/controls";
import { h } from "../views/dom";
import type { Field } from "./prompts";

/** Empty text is a field that is left to be worked out. */
export function firstValue(field: Field): string {
  return field.value ?? (field.required ? (field.low ?? field.allowed?.[0]?.value ?? "") : "");
}

function asInput({ name, label, type, value, required = false, low, high, allowed }: Field): Input {
  const shownAs = type === "pile" ? "text" : type === "unit" ? "scale" : type;
  return { name, label, type: shownAs, default: value, required, derived: false, low, high, values: allowed };
}

export function fieldRow(field: Field, start: string, change: (value: string) => void): HTMLElement {
  const show = (value: string): void => {
    control.show(value);
    control.element.classList.toggle("changed", value !== firstValue(field));
  };
  const control = controlFor(asInput(field), (value) => {
    show(value);
    change(value);
  });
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
