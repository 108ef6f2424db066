// What the page is looking at: the rules, and the question put to them. The views change it, and listen to it.

import { RESERVED } from "../editor/words";
import { type Bundled, type Check, checksIn, type Input, isWorkedOut, parse, type Summary } from "../engine/answers";
import { type Engine, Lane } from "../engine/lane";
import type { Question, Reply, Source } from "../engine/protocol";
import { type Files, type FileStore, folderOf, nameOf } from "./file_store";
import { Refusal } from "./files";
import type { Asking, ShareLink } from "./share_link";
import { withAllUsed } from "./uses";

/**
 * The text is another ("opened") or has changed ("edited"), or there is a verdict on it ("compiled"). The question has
 * changed ("asked"), or something else about it ("kept"). Another tab has changed a file ("filed").
 */
type Topic = "opened" | "edited" | "compiled" | "asked" | "kept" | "filed";

export interface Compiled {
  source: Source;
  /** With only the checks that can be asked about. */
  summary: Summary;
  declared: Summary;
  /** Its own first, bundled ones included. */
  files: Files;
}

/** All that the user has set up for one ruleset. It is plain data. */
export interface Situation {
  asking: Asking;
  /** Whatever the views keep: a roll, the range of a sweep. */
  kept: Record<string, unknown>;
}

export const NEW_SITUATION: Situation = {
  asking: { check: "?", expression: "2d6", inputs: [], given: "", seed: "" },
  kept: {},
};
const MOST_SITUATIONS = 20;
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
  asking = NEW_SITUATION.asking;
  /** Those of the rules that were open before, the latest last. */
  earlier = new Map<string, Situation>();
  readonly bundled: Bundled[];
  /** The latest text of these rules that had no error. */
  compiled?: Compiled;
  /** What the compiler said of the latest text. */
  verdict?: Reply;

  private readonly listeners: [Topic, () => void][] = [];
  private readonly compiler: Lane;
  private kept = NEW_SITUATION.kept;
  /** If set, the question moves on to the first check that is not among these. */
  private checksBefore?: string[];
  private pause?: number;
  private settled: Promise<void> = Promise.resolve();

  constructor(
    readonly engine: Engine,
    readonly fileStore: FileStore,
    /** The bundled rulesets and modules. */
    readonly usable: Bundled[],
  ) {
    this.bundled = usable.filter(({ kind }) => kind === "ruleset");
    this.compiler = new Lane(engine);
    fileStore.onChangedElsewhere = (path) => {
      if (!this.knows(this.path)) return this.open("");
      if (folderOf(path) === folderOf(this.path) && this.isOwn()) this.compileSoon();
      this.tell("filed");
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

  /** A name that `use` can spell with no quotes, and that hides nothing bundled. */
  fileNameFor(title: string): string {
    const words = title
      .toLowerCase()
      .replace(/\.rules$/, "")
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["rules"];
    const stem = Array.from(words.join("_")).slice(0, 80).join("");
    const isUnfit = /^(\p{N}|\p{M}|[dw]\d)/u.test(stem) || RESERVED.has(stem) || this.wouldHide(`${stem}.rules`);
    return `${isUnfit ? "my_" : ""}${stem}.rules`;
  }

  wouldHide(fileName: string): boolean {
    return this.usable.some(({ name }) => `${name}.rules` === fileName);
  }

  situation(): Situation {
    return { asking: this.asking, kept: this.kept };
  }

  /** Unless it is given one, it goes back to the situation that these rules last had. */
  open(path: string, situation?: Situation): void {
    if (this.path)
      this.earlier = new Map([...this.earlier, [this.path, this.situation()] as const].slice(-MOST_SITUATIONS));
    this.path = this.knows(path) ? path : FIRST_RULESET;
    ({ asking: this.asking, kept: this.kept } = situation ?? this.earlier.get(this.path) ?? NEW_SITUATION);
    this.earlier.delete(this.path);
    this.compiled = this.verdict = this.checksBefore = undefined;
    this.tell("opened");
    this.settled = this.compile();
  }

  edit(text: string): void {
    this.fileStore.write(this.path, text);
    this.compileSoon();
  }

  askAboutWhatIsAdded(): void {
    this.checksBefore = this.compiled?.summary.checks.map(({ name }) => name) ?? [];
  }

  recall(key: string): unknown {
    return this.kept[key];
  }

  keep(key: string, value: unknown): void {
    this.kept = { ...this.kept, [key]: value };
    this.tell("kept");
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
    if (change.check !== undefined) this.turnTo(change.check);
    this.asking = { ...this.asking, ...change };
    this.tell("asked");
  }

  set(input: Input, value: string): void {
    const inputs = this.asking.inputs.filter(([name]) => name !== input.name);
    if (value !== startingValue(input)) inputs.push([input.name, value]);
    this.ask({ inputs });
  }

  /** `swept` gives some inputs other values, or a range of them, in place of what they are set to. */
  question(swept = new Map<string, string>()): Question {
    const inputs = this.inputs().flatMap((input) => {
      const value = this.valueOf(input);
      // The library makes the other unit only if it is told something of it.
      const goesWithoutSaying = value === "" || (value === input.default && !input.ofOther);
      return swept.has(input.name) || goesWithoutSaying ? [] : [`${input.name}=${value}`];
    });
    inputs.push(...[...swept].map(([name, values]) => `${name}=${values}`));
    return { check: this.check()?.name ?? this.asking.expression, inputs, given: this.asking.given.trim() };
  }

  /** It has no seed, or a friend's rolls would be the sender's. */
  async shareLink(): Promise<ShareLink> {
    if (this.pause !== undefined) this.settled = this.compile();
    await this.settled;
    const folder = this.sourceOf(this.path).files;
    const used = this.isSound() ? (this.compiled?.source.files ?? []) : withAllUsed(this.path, folder);
    const files = used.map(([path, text]): Files[number] => [nameOf(path), text]);
    return { ...this.asking, seed: "", rules: nameOf(this.path), files };
  }

  /** Gives the situation that these rules had before, if any. */
  openShareLink({ rules, files, check, expression, inputs, given, seed }: ShareLink): Situation | undefined {
    const carried = files.some(([name]) => name === rules);
    if (!carried && !this.bundled.some(({ name }) => name === rules)) {
      throw new Refusal(`This link is for the ruleset “${rules.slice(0, 60)}”, which this page does not have.`);
    }
    const path = carried ? this.fileStore.adopt(files) + rules : rules;
    const before = path === this.path ? this.situation() : this.earlier.get(path);
    this.open(path, { asking: { check, expression, inputs, given, seed }, kept: {} });
    return before;
  }

  private compileSoon(): void {
    this.compiler.abandon();
    clearTimeout(this.pause);
    this.pause = window.setTimeout(() => void (this.settled = this.compile()), TYPING_PAUSE_MS);
    this.tell("edited");
  }

  /** Each kind of unit has inputs of its own, so a company does not take on a platoon's losses. The game's are shared. */
  private turnTo(check: string): void {
    const keyOfOwner = (): string => `inputs:${this.check()?.unit ?? this.asking.check}`;
    const isShared = ([name]: [string, string]): boolean =>
      this.compiled?.summary.inputs.some((input) => input.name === name) ?? false;
    const { inputs } = this.asking;
    this.kept = { ...this.kept, [keyOfOwner()]: inputs.filter((input) => !isShared(input)) };
    this.asking = { ...this.asking, check };
    const own = this.recall(keyOfOwner()) as Asking["inputs"] | undefined;
    this.asking = { ...this.asking, inputs: [...inputs.filter(isShared), ...(own ?? [])] };
    this.dropUnsuitedInputs();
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
        declared: summary,
        files: reply.files,
      };
      const added = this.compiled.summary.checks.find(({ name }) => this.checksBefore?.includes(name) === false);
      if (added) this.turnTo(added.name);
      this.checksBefore = undefined;
      if (this.asking.check && !this.check()) {
        this.asking = { ...this.asking, check: this.compiled.summary.checks[0]?.name ?? NEW_SITUATION.asking.check };
      }
      this.dropUnsuitedInputs();
    }
    this.tell("compiled");
  }

  /** After an edit or a change of check, an input may no longer be able to take its value. */
  private dropUnsuitedInputs(): void {
    const inputs = this.asking.inputs.filter(([name, value]) => {
      const input = this.inputs().find((known) => known.name === name);
      return !input || suits(input, value);
    });
    this.asking = { ...this.asking, inputs };
  }
}
