// What the library asks of a player, as docs/embedding.md describes it, and how to word an answer.

import type { Input, Step, Value } from "../engine/answers";

export interface Allowed extends Value {
  /** Of a card: how many are left in its pile. */
  copies?: number;
}

/** A fact, an input of an event, or a field of a unit. */
export interface Field {
  name: string;
  label: string;
  type: Input["type"] | "pile";
  /** As it stands, or its default. Null if it has none, or the default is worked out. */
  value: string | null;
  low?: string;
  high?: string;
  /** For the type "unit", these are the kinds of unit that will do. */
  allowed?: Allowed[];
  required?: boolean;
  /** Whose fact it is. Null is the game. */
  unit?: string | null;
}

export interface Prompt {
  kind: "throw" | "choice" | "fact" | "checklist";
  title: string;
  unit: string | null;
  /** Of facts: the check whose checklist they are, if any. */
  rule: string | null;
  allowed: Allowed[];
  usual: string | null;
  complaint: string | null;
  facts: Field[];
  /** The rest are of a throw. `sides` is 0 unless the die is numbered from 1. */
  dice?: string;
  count?: number;
  sides?: number;
  takes_total?: boolean;
}

export interface Asked {
  prompt: Prompt;
  /** The working so far. */
  steps: Step[];
}

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

export function assignment(name: string, value: string): string {
  return `${name}=${/^[\w./-]+$/.test(value) ? value : quoted(value)}`;
}

export function answerToFacts(values: string[]): string {
  return values.length === 1
    ? values.join()
    : values.map((value, index) => assignment(`${index + 1}`, value)).join(" ");
}

export function isDraw({ allowed }: Prompt): boolean {
  return allowed.some(({ copies }) => copies);
}
