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
  type: "flag" | "number" | "fraction" | "scale" | "text" | "unit" | "pile" | "roll";
  /** Null if it is required, or is worked out from other inputs. */
  default: string | null;
  required: boolean;
  derived: boolean;
  /** It is derived, but no other input can move it. */
  direct?: boolean;
  of?: "parameter" | "unit" | "game" | "option";
  shown?: boolean;
  asked?: boolean;
  meaning?: string;
  /** "armour", for "armour.head". */
  group?: string;
  low?: string;
  high?: string;
  values?: Value[];
  /** Of a pile. */
  die?: string;
  /** Of a unit: its kind. */
  unit?: string;
  /** It is a field of another unit that the check is given. `checksIn` adds these. */
  ofOther?: boolean;
}

/** The type of an answer. */
export interface Typed {
  type: string;
  values?: Value[];
  parts?: (Typed & { name: string; label: string })[];
}

export interface Rule {
  name: string;
  label: string;
  kind: string;
  unit: string | null;
  ref: string | null;
  meaning?: string;
  inputs: Input[];
}

export interface Check extends Rule, Typed {
  /** A player takes it, as against a part of another check. */
  main: boolean;
  askable: boolean;
  /** These change what the unit must do, and not the odds. */
  action_inputs: Input[];
  choices?: string[];
}

export interface Die extends Typed {
  name: string;
  label: string;
  faces: { face: string; copies: number }[];
}

export interface Summary {
  title: string | null;
  source: string | null;
  checks: Check[];
  events: Rule[];
  units: { name: string; label: string; inputs: Input[] }[];
  scales: { name: string; values: Value[] }[];
  dice: Die[];
  /** The options, and the game's own fields. */
  inputs: Input[];
}

export interface Outcome extends Value {
  decimal: number;
  /** Bounds have none. */
  chance?: string;
  /** Of bounds, or of a simulation. */
  low?: number;
  high?: number;
}

/** The odds of an answer, or of one of its parts. */
export interface Chances {
  outcomes: Outcome[];
  mean?: string;
  /** Null if it is too large for a number. */
  mean_decimal?: number | null;
  mean_low?: number | null;
  mean_high?: number | null;
  sd_decimal?: number | null;
  left_over?: string;
  left_over_is?: "above" | "below" | "anywhere";
  never_ends?: string;
  never_ends_decimal?: number;
  within?: number;
  trials?: number;
}

export interface Strategy {
  label: string;
  unit: string | null;
  aim: "best" | "worst";
  headings: string[];
  rows: { when: string[]; answer: string; usual: boolean }[];
}

export interface Case extends Chances {
  inputs: Record<string, string>;
  parts?: Record<string, Chances & { label: string; type: string }>;
  failure?: string;
  strategy?: Strategy[];
  sees_cards?: boolean;
  turn?: number;
  playing?: number;
}

export interface Varied {
  input: string;
  label: string;
  value: string;
  effect: number | null;
  tried: (Value & { case: number; change: number | null })[];
}

export interface Odds {
  type: string;
  given?: string;
  cases: Case[];
  higher?: { a: number; b: number; equal: number };
  measure?: "mean" | "yes" | "share";
  varied?: Varied[];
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
  chance?: string;
  decimal?: number;
  dice: (number | string)[];
  /** The die that gave each face. */
  thrown: string[];
  steps: Step[];
  said: string[];
  /** Why, in a game, the check would not be taken. */
  excused: string[];
}

/** A fraction that is not known is null, and the members after `decimal` stand in for it. */
export interface Shift {
  before: string | null;
  after: string | null;
  change: string | null;
  decimal: number;
  before_decimal?: number;
  after_decimal?: number;
  low?: number | null;
  high?: number | null;
  sure?: boolean;
}

export interface Shifts {
  mean?: Shift;
  outcomes?: (Shift & Value)[];
}

export interface Comparison extends Shifts {
  check: string;
  label: string;
  chosen: "given" | "defaults" | "largest";
  tried_all?: boolean;
  inputs: Record<string, string>;
  /** Why it could not be compared. */
  problem?: string;
  parts?: Record<string, Shifts>;
  within?: number;
  trials?: number;
}

export interface Difference {
  rows: { in: string; change: "added" | "removed"; text: string }[];
  cases: Comparison[];
}

export interface Figure {
  exact: string | null;
  decimal: number;
  low?: number | null;
  high?: number | null;
}

export interface Search {
  /** Of the input that there is a search for each value of. */
  value?: string;
  tried: number;
  without_mean?: number;
  wants: { of: string; in_reach: boolean }[];
  now?: Figure[];
  nearest: { inputs?: Record<string, string>; amend?: string; on_target: boolean; gives: Figure[] }[];
}

export type Tuned = Search & { searches?: Search[]; trials?: number };

/** One thing to show the odds of: a whole answer, which has no label, or one of its parts. */
export interface Aspect extends Typed {
  label: string;
  of: (each: Case) => Chances;
}

interface Answers {
  diff: Difference;
  list: Listing;
  summary: Summary;
  odds: Odds;
  roll: Roll;
  tune: Tuned;
}

export function parse<Kind extends keyof Answers>(_kind: Kind, reply: Reply): Answers[Kind] {
  return JSON.parse(reply.output.json ?? "null") as Answers[Kind];
}

export function rulesetsIn({ rulesets }: Listing): Bundled[] {
  return rulesets.filter(({ kind }) => kind === "ruleset");
}

/** A check that is given a unit, such as a target, is asked about by setting that unit's fields: "target.armour". */
function withOtherUnits(check: Check, { units }: Summary): Check {
  const parameters = check.inputs.filter(({ of }) => of === "parameter");
  const others = parameters.filter(({ type }) => type === "unit");
  const fields = others.flatMap((other) =>
    (units.find(({ name }) => name === other.unit)?.inputs ?? [])
      .filter(({ derived, type }) => !derived && !["unit", "text", "pile"].includes(type))
      .map((field) => ({
        ...field,
        name: `${other.name}.${field.name}`,
        label: `${other.label}: ${field.label}`,
        ofOther: true,
      })),
  );
  const isAskable = fields.length > 0 && check.type !== "unit" && !parameters.some(({ type }) => type === "roll");
  return isAskable ? { ...check, askable: true, inputs: [...check.inputs, ...fields] } : check;
}

/** Those that can be asked about, first the ones that a player takes. One that varies by unit is "Unit.check". */
export function checksIn(summary: Summary): Check[] {
  const checks = summary.checks.map((check) => withOtherUnits(check, summary));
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

export function isNumeric(type: string): boolean {
  return type === "number" || type === "fraction";
}

export function aspectsOf({ type, cases }: Odds, check?: Check): Aspect[] {
  const parts = Object.entries(cases.find((each) => each.parts && !each.failure)?.parts ?? {});
  if (parts.length === 0) return [{ label: "", type, values: check?.values, of: (each) => each }];
  return parts.map(([name, part]) => ({
    label: part.label,
    type: part.type,
    values: check?.parts?.find((known) => known.name === name)?.values,
    of: (each) => each.parts?.[name] ?? { outcomes: [] },
  }));
}

export function labelOf(input: Input | undefined, value = ""): string {
  if (input?.type === "flag" && value) return value === "yes" ? "Yes" : "No";
  return input?.values?.find((known) => known.value === value)?.label ?? value;
}

/** "Quality: Veteran". `name` stands in for an input that these rules do not have. */
export function settingText(input: Input | undefined, value: string, name = ""): string {
  return `${input?.label ?? name}: ${labelOf(input, value)}`;
}
