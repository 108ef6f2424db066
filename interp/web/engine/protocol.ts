// The messages between the page and a worker. The bridge reads a request's keys by name, and muster.h explains most.

export type Bytes = Uint8Array<ArrayBuffer>;

/** Rules to compile: a bundled name or a path, and the user's files that it may use. */
export interface Source {
  name: string;
  files: [path: string, text: string][];
}

/** A file as it was saved. The library works out its encoding. */
export interface RawFile {
  name: string;
  bytes: Bytes;
}

/** A roll or a command that stops to ask gives the status "asking". It is then sent again, with one more answer. */
export interface Conversation {
  /** The player is asked for each throw, as well as for choices and facts. */
  ownDice: boolean;
  answers: string[];
}

export interface Method {
  keepGoing?: boolean;
  exact?: boolean;
  vary?: boolean;
  within?: number;
  best?: string;
  worst?: string;
  versus?: string;
  eachTurn?: string;
}

export interface Question {
  check: string;
  inputs: string[];
  given?: string;
  dice?: string;
  choices?: string;
  seed?: bigint;
  /** With these, "diff" and "tune" simulate too. */
  trials?: bigint;
  budget?: number;
  method?: Method;
  roster?: RawFile;
  conversation?: Conversation;
}

/** In the order of muster_status. */
export const STATUSES = ["ok", "fault", "over budget", "no memory", "cancelled", "too long", "asking"] as const;

export type Form = "text" | "json" | "csv" | "svg" | "html" | "markdown";
export type Status = (typeof STATUSES)[number] | "crashed";

export interface QuestionRequest {
  kind: "odds" | "roll" | "simulate" | "diff" | "tune";
  source: Source;
  base?: Source;
  question: Question;
  tuning?: { want: string; chart?: string; each?: string };
  forms: Form[];
}

/** One state of a game file. It is cut into blocks, so that a command need only store the few that it changes. */
export interface GameImage {
  /** No other state of any game has this one. */
  stamp: string;
  blocks: Bytes[];
}

export interface GameChange {
  stamp: string;
  blockCount: number;
  blocks: [index: number, block: Bytes][];
}

export interface PlayRequest {
  kind: "play";
  /** The state to play from. A worker that does not hold it replies with `needsGame`. */
  stamp: string;
  /** A stranger's file is checked from end to end. */
  game?: { name: string; blocks: Bytes[]; thorough: boolean };
  command: string;
  form?: Form;
  conversation?: Conversation;
  /** Only find out what the command would ask. If it would finish, the status is "ok", with no output. */
  rehearsal?: boolean;
  /** In place of a command: the reply's problems are the warnings about the game's own copy of its rules. */
  checkRules?: boolean;
  /** For the command "rules". */
  files?: Source["files"];
}

export type Request =
  | QuestionRequest
  | PlayRequest
  | { kind: "list" }
  | { kind: "describe" | "test"; source: Source }
  | { kind: "show"; source: Source; name: string; form: Form; asWritten?: boolean }
  | { kind: "sheet" | "export"; source: Source; question?: Question }
  | { kind: "import"; files: RawFile[]; dice?: string; asScale?: boolean; columns?: "scale" | "parts" }
  | { kind: "format" | "decode"; file: RawFile }
  | { kind: "start"; source: Source; inputs: string[]; roster?: RawFile; seed: bigint };

export interface Problem {
  isError: boolean;
  file: string;
  line: number;
  column: number;
  length: number;
  message: string;
  detail: string;
  advice: string;
}

export interface Reply {
  status: Status;
  /** Errors, and any warnings. */
  problems: Problem[];
  output: Partial<Record<Form, string>>;
  /** From "describe": every file that the rules were compiled from, their own first. */
  files: Source["files"];
  /** From "test". */
  examples?: { passed: number; failed: number };
  /** From "start", and from "play" if the command changed the game. */
  change?: GameChange;
  needsGame?: boolean;
}

export type ToWorker = { module: WebAssembly.Module } | { request: Request };
export type FromWorker = { progress: number } | { reply: Reply };

export function emptyReply(status: Status): Reply {
  return { status, problems: [], output: {}, files: [] };
}

export function rawFile(name: string, text: string): RawFile {
  return { name, bytes: new TextEncoder().encode(text) };
}

export function randomSeed(): bigint {
  return BigInt(crypto.getRandomValues(new Uint32Array(1))[0] ?? 0);
}
