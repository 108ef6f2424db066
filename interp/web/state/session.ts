// What the page is looking at: the rules, and the question put to them. The views change it, and listen to it.

import { type Bundled, type Check, checksIn, type Input, isWorkedOut, parse, type Summary } from "../engine/answers";
import { type Engine, Lane } from "../engine/lane";
import type { Question, Reply, Source } from "../engine/protocol";
import { Refusal } from "./files";
import type { Asking, ShareLink } from "./share_link";
import { type Files, folderOf, nameOf, type FileStore } from "./file_store";

/** The text is another ("opened") or has changed ("edited"); there is a verdict on it; or the question changed. */
type Topic = "opened" | "edited" | "compiled" | "asked";

export interface Compiled {
  source: Source;
  summary: Summary;
  /** Its own first, bundled ones included. */
  files: Files;
}

export const NEW_QUESTION: Asking = { check: "?", expression: "2d6", inputs: [], given: "", seed: "" };
const FIRST_RULESET = "ww2";
const TYPING_PAUSE_MS = 200;

/** What an input is until the user sets it. A parameter may have no default, and must then be given something. */
export function startingValue(input: Input): string {
  if (isWorkedOut(input)) return "";
  return input.default ?? input.values?.[0]?.value ?? input.low ?? (input.type === "flag" ? "no" : "0");
}

function suits(input: Input, value: string): boolean {
  if (input.type === "flag") return value === "yes" || value === "no";
  if (input.type === "scale") return input.values?.some((known) => known.value === value) ?? false;
  if (input.type === "number")
    return Number(value) >= Number(input.low ?? value) && Number(value) <= Number(input.high ?? value);
  return true;
}

export class Session {
  /** A bundled ruleset's name, or the path of one of the user's files. */
  path = "";
  asking = NEW_QUESTION;
  /** The latest text of these rules that had no error. */
  compiled?: Compiled;
  /** What the compiler said of the latest text. */
  verdict?: Reply;

  private readonly listeners: [Topic, () => void][] = [];
  private readonly compiler: Lane;
  private pause?: number;
  private settled: Promise<void> = Promise.resolve();

  constructor(
    readonly engine: Engine,
    readonly fileStore: FileStore,
    readonly bundled: Bundled[],
  ) {
    this.compiler = new Lane(engine);
    fileStore.onChangedElsewhere = (path) => {
      if (folderOf(path) === folderOf(this.path) && this.isOwn()) this.open(this.path, this.asking);
    };
  }

  on(topics: Topic[], listener: () => void): void {
    for (const topic of topics) this.listeners.push([topic, listener]);
  }

  isOwn(): boolean {
    return this.path.endsWith(".rules");
  }

  isSound(): boolean {
    return this.verdict?.status === "ok";
  }

  knows(path: string): boolean {
    return this.fileStore.read(path) !== undefined || this.bundled.some(({ name }) => name === path);
  }

  text(): string {
    return this.fileStore.read(this.path) ?? this.compiled?.files[0]?.[1] ?? "";
  }

  sourceOf(path: string): Source {
    return { name: path, files: path.endsWith(".rules") ? this.fileStore.filesIn(folderOf(path)) : [] };
  }

  open(path: string, asking = NEW_QUESTION): void {
    this.path = this.knows(path) ? path : FIRST_RULESET;
    this.asking = asking;
    this.compiled = this.verdict = undefined;
    this.tell("opened");
    this.settled = this.compile();
  }

  edit(text: string): void {
    this.fileStore.write(this.path, text);
    this.compiler.abandon();
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => void (this.settled = this.compile()), TYPING_PAUSE_MS);
    this.tell("edited");
  }

  check(): Check | undefined {
    return this.compiled?.summary.checks.find(({ name }) => name === this.asking.check);
  }

  inputs(): Input[] {
    const check = this.check();
    return check ? [...check.inputs, ...check.action_inputs].filter(({ type }) => type !== "unit") : [];
  }

  valueOf(input: Input): string {
    return this.asking.inputs.find(([name]) => name === input.name)?.[1] ?? startingValue(input);
  }

  ask(change: Partial<Asking>): void {
    this.asking = { ...this.asking, ...change };
    if (change.check !== undefined) this.dropUnsuitedInputs();
    this.tell("asked");
  }

  set(input: Input, value: string): void {
    const inputs = this.asking.inputs.filter(([name]) => name !== input.name);
    if (value !== startingValue(input)) inputs.push([input.name, value]);
    this.ask({ inputs });
  }

  /** `swept` gives some inputs a range of values, in place of what they are set to. */
  question(swept = new Map<string, string>()): Question {
    const inputs = this.inputs().flatMap((input) => {
      const value = this.valueOf(input);
      return swept.has(input.name) || value === input.default || value === "" ? [] : [`${input.name}=${value}`];
    });
    inputs.push(...[...swept].map(([name, values]) => `${name}=${values}`));
    return { check: this.check()?.name ?? this.asking.expression, inputs, given: this.asking.given.trim() };
  }

  /** Holds the files that the rules use. Of rules that do not compile, that is not known, so it holds their own. */
  async shareLink(): Promise<ShareLink> {
    if (this.pause !== undefined) this.settled = this.compile();
    await this.settled;
    const paths = this.isSound() ? (this.compiled?.files.map(([path]) => path) ?? []) : [this.path];
    const files = paths.flatMap((path): Files => {
      const text = this.fileStore.read(path);
      return text === undefined ? [] : [[nameOf(path), text]];
    });
    return { ...this.asking, rules: nameOf(this.path), files };
  }

  openShareLink({ rules, files, check, expression, inputs, given, seed }: ShareLink): void {
    const carried = files.some(([name]) => name === rules);
    if (!carried && !this.bundled.some(({ name }) => name === rules)) {
      throw new Refusal(`This link is for the ruleset “${rules.slice(0, 60)}”, which this page does not have.`);
    }
    this.open(carried ? this.fileStore.adopt(files) + rules : rules, { check, expression, inputs, given, seed });
  }

  private tell(topic: Topic): void {
    for (const [wanted, listener] of this.listeners) if (wanted === topic) listener();
  }

  private async compile(): Promise<void> {
    clearTimeout(this.pause);
    this.pause = undefined;
    const source = this.sourceOf(this.path);
    const reply = await this.compiler.run({ kind: "describe", source });
    if (!reply) return;
    this.verdict = reply;
    if (reply.status === "ok") {
      const summary = parse("summary", reply);
      const used = source.files.filter(([path]) => reply.files.some(([usedPath]) => usedPath === path));
      this.compiled = {
        source: { ...source, files: used },
        summary: { ...summary, checks: checksIn(summary) },
        files: reply.files,
      };
      if (this.asking.check && !this.check()) {
        this.asking = { ...this.asking, check: this.compiled.summary.checks[0]?.name ?? NEW_QUESTION.check };
      }
      this.dropUnsuitedInputs();
    }
    this.tell("compiled");
  }

  /** A value is kept from check to check, unless the new check has an input of that name which cannot take it. */
  private dropUnsuitedInputs(): void {
    const inputs = this.asking.inputs.filter(([name, value]) => {
      const input = this.inputs().find((known) => known.name === name);
      return !input || suits(input, value);
    });
    this.asking = { ...this.asking, inputs };
  }
}
