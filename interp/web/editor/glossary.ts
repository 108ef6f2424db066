// Every name that the rules declare, with what the library says of it.

import type { Input, Summary } from "../engine/answers";

export interface Entry {
  name: string;
  /** "chart", "field", "value" and so on. */
  kind: string;
  label: string;
  /** What sort of thing it is, and whose. */
  about: string;
  meaning?: string;
  /** The name under which the library can quote it. */
  quotedAs?: string;
}

function holds({ type, low, high, values, die }: Input): string {
  if (values) return values.map(({ value }) => value).join(", ");
  if (type === "flag") return "yes or no";
  if (die) return `a pile of ${die}`;
  return low === undefined ? `a ${type}` : `${low} to ${high ?? ""}`;
}

function inputEntry(input: Input, kind: string, whose: string): Entry {
  const start = input.derived ? "It is worked out." : input.default && `It starts as ${input.default}.`;
  const about = `${whose}: ${holds(input)}. ${start ?? ""}`.trim();
  return { name: input.group ?? input.name, kind, label: input.label, about, meaning: input.meaning };
}

export function glossaryOf({ checks, events, units, scales, dice, inputs }: Summary): Entry[] {
  const rules = [...checks, ...events];
  const entries: Entry[] = [
    ...rules.map(({ name, kind, label, unit, ref, meaning }) => {
      const about = [
        kind === "modifiers" ? "Modifiers" : `${kind === "event" ? "An" : "A"} ${kind}`,
        unit && ` for ${unit}`,
        ref && `, from ${ref}`,
      ];
      return { name, kind, label, meaning, about: about.filter(Boolean).join(""), quotedAs: name };
    }),
    ...inputs.map((input) =>
      input.of === "option" ? inputEntry(input, "option", "An option") : inputEntry(input, "field", "Of the game"),
    ),
    ...units.flatMap((kind) => kind.inputs.map((input) => inputEntry(input, "field", `Of ${kind.name}`))),
    ...rules.flatMap((rule) =>
      rule.inputs
        .filter(({ of }) => of === "parameter")
        .map((input) => inputEntry(input, "parameter", `Given to ${rule.name}`)),
    ),
    ...units.map(({ name, label }) => ({ name, kind: "unit", label, about: "A kind of unit" })),
    ...dice.map(({ name, label }) => ({ name, kind: "die", label, about: "A die", quotedAs: name })),
    ...scales.flatMap(({ name, values }) => [
      { name, kind: "scale", label: name, about: `A scale: ${values.map(({ value }) => value).join(", ")}` },
      ...values.map(({ value, label }) => ({ name: value, kind: "value", label, about: `A value of ${name}` })),
    ]),
  ];
  // Kinds of unit that take on another repeat its fields, so the first of each is enough.
  const keyOf = ({ name, kind, label }: Entry): string => `${kind} ${name} ${label}`;
  const firsts = new Map([...entries].reverse().map((entry) => [keyOf(entry), entry]));
  return entries.filter((entry) => firsts.get(keyOf(entry)) === entry);
}
