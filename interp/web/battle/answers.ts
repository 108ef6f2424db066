// A game's JSON, as docs/playing.md describes it. Only what the page reads is here.

import type { Field } from "../conversation/prompts";
import type { Outcome, Step } from "../engine/answers";
import type { Reply } from "../engine/protocol";

export interface Due {
  /** Null is the game itself. */
  unit: string | null;
  check: string;
  label: string;
  reasons: string[];
}

export interface Shown {
  name: string;
  label: string;
  type: string;
  text: string;
  /** It is still as it began. */
  usual: boolean;
}

/** What the game and each unit both have. */
export interface Standing {
  shown: Shown[];
  /** The requirements that it breaks. */
  broken: string[];
  orders?: { turn: number; said: string };
}

export interface Unit extends Standing {
  name: string;
  /** Without the parent's name that tells it from its namesakes. */
  label: string;
  kind: string;
  kind_label: string;
  parent: string | null;
  side: string | null;
}

export interface Board extends Standing {
  title: string | null;
  battle: number;
  turn: number;
  under_way: boolean;
  done: number;
  undone: boolean;
  queue: Due[];
  units: Unit[];
}

export interface Rule {
  name: string;
  label: string;
  /** Why the rules would refuse it now. */
  refused: string | null;
  meaning?: string | null;
  inputs: Field[];
}

export interface Help {
  events: Rule[];
  checks: Rule[];
  fields: (Field & { asked: boolean; option: boolean; lasts?: "turn" | "battle" | null })[];
  kinds: { name: string; label: string }[];
}

export interface Change {
  unit: string | null;
  label: string;
  from_text: string;
  to_text: string;
}

export interface UnitStory {
  name: string | null;
  side: string | null;
  /** As the fighting stopped. */
  shown: { label: string; text: string }[];
  changes: { label: string; from: string; to: string }[];
  /** What the end of the battle did. */
  afterwards: UnitStory["changes"];
  tests: { turn: number; check: string; result: string }[];
  left: boolean;
}

export interface BattleStory {
  battle: number;
  turns: number;
  over: boolean;
  /** How many commands were played under a release that kept no figures. */
  unrecorded: number;
  units: UnitStory[];
  luck: { side: string | null; die: string; count: number; total: number; expected: number }[];
  said: string[];
}

export interface Action {
  steps: Step[];
  checks: { unit: string | null; check: string; outcome: string; label: string }[];
  changes: Change[];
  remark: string;
  /** After "end battle". */
  battles?: BattleStory[];
}

/** What an event could make of one field. */
export interface Prospect {
  unit: string | null;
  field_label: string;
  from: string;
  from_text: string;
  shown: boolean;
  /** It holds the result of a check. */
  result: boolean;
  outcomes: Outcome[];
}

interface Answers {
  board: Board;
  help: Help;
  action: Action;
  odds: { remark?: string; cases: { outcomes: Outcome[]; parts?: Record<string, Prospect> }[] };
  log: { log: { number: number; battle: number; turn: number; command: string; text: string }[] };
  report: { battles: BattleStory[] };
}

export function read<Kind extends keyof Answers>(_kind: Kind, reply: Reply): Answers[Kind] {
  return JSON.parse(reply.output.json ?? "null") as Answers[Kind];
}
