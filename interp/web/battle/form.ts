// Labelled controls for some fields, and what the player has made of them.

import { fieldRow, firstValue } from "../conversation/fields";
import type { Field } from "../conversation/prompts";
import { h } from "../views/dom";
import type { Board } from "./answers";
import type { Inputs } from "./commands";

/** A field that holds a unit becomes a list of those on the board that would do. */
function withUnits(field: Field, { units }: Board): Field {
  if (field.type !== "unit") return field;
  const fitting = units.filter(({ kind }) => field.allowed?.some(({ value }) => value === kind));
  const allowed = [{ value: "none", label: "None" }, ...fitting.map(({ name }) => ({ value: name, label: name }))];
  return { ...field, allowed, value: field.value ?? (field.required ? "none" : null), required: false };
}

export class Form {
  private readonly given = new Map<string, string>();

  constructor(
    private readonly board: Board,
    private readonly onChange?: () => void,
    /** What to start with, where a field will take it. */
    private readonly earlier: Inputs = [],
    /** Give a field that was touched even if it is back as it was, since other units may differ. */
    private readonly keepsTouched = false,
  ) {}

  rows(fields: Field[]): HTMLElement {
    const rows = fields
      .map((field) => withUnits(field, this.board))
      .map((field) => {
        const usual = firstValue(field);
        const fits = ([name, value]: Inputs[number]): boolean =>
          name === field.name && (field.allowed?.some((each) => each.value === value) ?? true);
        const start = this.earlier.find(fits)?.[1] ?? usual;
        if (start !== usual || (field.required && start !== "")) this.given.set(field.name, start);
        return fieldRow(field, start, (value) => {
          const isBlank = value === "" && field.value === null;
          const isUnsaid = isBlank || (value === usual && !field.required && !this.keepsTouched);
          if (isUnsaid) this.given.delete(field.name);
          else this.given.set(field.name, value);
          this.onChange?.();
        });
      });
    return h("div.inputs", {}, rows);
  }

  inputs(): Inputs {
    return [...this.given];
  }
}

export function troubleSpot(): HTMLElement {
  return h("div.trouble", { role: "alert" });
}
