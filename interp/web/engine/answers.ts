// The library's JSON, as docs/commands.md describes it. Only what the page reads is here.

import type { Reply } from "./protocol";

export interface Bundled {
  name: string;
  kind: "ruleset" | "module";
  title: string;
}

export interface Listing {
  rulesets: Bundled[];
}

export interface Value {
  value: string;
  label: string;
}

export interface Input {
  name: string;
  label: string;
  type: "flag" | "number" | "fraction" | "scale" | "text" | "unit";
  /** Null if it is required, or is worked out from other inputs. */
  default: string | null;
  required: boolean;
  derived: boolean;
  of?: "parameter" | "unit" | "game" | "option";
  low?: string;
  high?: string;
  values?: Value[];
}

export interface Check {
  name: string;
  label: string;
  kind: string;
  unit: string | null;
  /** A player takes it, as against a part of another check. */
  main: boolean;
  askable: boolean;
  inputs: Input[];
  /** These change what the unit must do, and not the odds. */
  action_inputs: Input[];
  values?: Value[];
}

export interface Summary {
  title: string | null;
  source: string | null;
  checks: Check[];
  /** The options, and the game's own fields. */
  inputs: Input[];
}

export interface Outcome extends Value {
  decimal: number;
  chance: string;
  /** Simulation only. */
  low?: number;
  high?: number;
}

export interface Case {
  inputs: Record<string, string>;
  outcomes: Outcome[];
  /** Null if it is too large for a number. */
  mean_decimal?: number | null;
  left_over?: string;
  never_ends?: string;
  trials?: number;
}

export interface Odds {
  cases: Case[];
}

export interface Step {
  kind: string;
  depth: number;
  amount: string;
  label: string;
  ref: string;
}

export interface Roll {
  outcome: string;
  label: string;
  decimal?: number;
  dice: (number | string)[];
  /** The die that gave each face. */
  thrown: string[];
  steps: Step[];
  said: string[];
}

export interface Shift {
  before: string;
  after: string;
  decimal: number;
}

export interface Comparison {
  check: string;
  label: string;
  chosen: "given" | "defaults" | "largest";
  tried_all?: boolean;
  inputs: Record<string, string>;
  /** Why it could not be compared. */
  problem?: string;
  mean?: Shift;
  outcomes?: (Shift & Value)[];
}

export interface Difference {
  rows: { in: string; change: "added" | "removed"; text: string }[];
  cases: Comparison[];
}

interface Answers {
  diff: Difference;
  list: Listing;
  summary: Summary;
  odds: Odds;
  roll: Roll;
}

export function parse<Kind extends keyof Answers>(_kind: Kind, reply: Reply): Answers[Kind] {
  return JSON.parse(reply.output.json ?? "null") as Answers[Kind];
}

export function rulesetsIn({ rulesets }: Listing): Bundled[] {
  return rulesets.filter(({ kind }) => kind === "ruleset");
}

/** Those that can be asked about, first the ones that a player takes. One that varies by unit is "Unit.check". */
export function checksIn({ checks }: Summary): Check[] {
  const rank = ({ main, kind }: Check): number => (kind === "scenario" ? 1 : main ? 0 : 2);
  const versions = new Map<string, number>();
  for (const { name } of checks) versions.set(name, (versions.get(name) ?? 0) + 1);
  const toldApart = (check: Check): Check =>
    check.unit && versions.get(check.name) !== 1
      ? { ...check, name: `${check.unit}.${check.name}`, label: `${check.label} (${check.unit})` }
      : check;
  return checks
    .filter(({ askable }) => askable)
    .map(toldApart)
    .sort((a, b) => rank(a) - rank(b));
}

export function isWorkedOut(input: Input): boolean {
  return input.default === null && !input.required;
}
