// Words a command as a player would type it.

import { assignment, quoted } from "../conversation/prompts";

export type Inputs = [name: string, value: string][];

/** With no units, the command is for the game itself. */
export function command(verb: string, units: string[], rule = "", inputs: Inputs = []): string {
  const words = [verb, units.map(quoted).join(","), rule, ...inputs.map(([name, value]) => assignment(name, value))];
  return words.filter(Boolean).join(" ");
}

export function unitsOf(unit: string | null): string[] {
  return unit === null ? [] : [unit];
}

export function nameOfAll(units: string[]): string {
  return units.length === 0 ? "The whole battle" : units.length > 3 ? `${units.length} units` : units.join(", ");
}
