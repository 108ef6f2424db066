// Puts the library's prompts to the player until a roll or a command is finished. The library keeps nothing between
// prompts: each time, it is sent the same request with all the answers so far.

import type { Step } from "../engine/answers";
import type { Conversation, Reply } from "../engine/protocol";
import { button, type Child, fill, h } from "../views/dom";
import { failureView, sentence } from "../views/problems";
import { dicePad } from "./dice_pad";
import { checklist, firstValue } from "./fields";
import { answerToFacts, type Asked, type Field, isDraw, type Prompt } from "./prompts";
import { workingView } from "./working";

/** "roll" answers no prompt. It leaves every throw from then on to Muster. */
type Given = { kind: Prompt["kind"]; answer: string } | { kind: "roll" };

/** All that the player has entered. It is plain data, to be kept across a reload. */
export interface Progress {
  given: Given[];
  /** The checklist and the faces of the prompt that is still open. */
  ticks: string[];
  faces: string[];
}

export interface Partner {
  /** A rehearsal must change nothing. Null is a request that is no longer wanted. */
  send(conversation: Conversation, rehearsal: boolean): Promise<Reply | null>;
  onDone(reply: Reply): void | Promise<void>;
  onProgress?(progress: Progress): void;
  /** It is told each change to the first prompt's checklist. Any element goes above that prompt's keys. */
  odds?: { element?: HTMLElement; update(facts: Field[], values: string[]): void };
  /** The words on the button, if there is nothing to ask. */
  confirmation?: string;
  /** The first step is a heading that is already on the screen. */
  isTitled?: boolean;
}

export function conversationOf(given: Given[]): Conversation {
  return {
    ownDice: given.every(({ kind }) => kind !== "roll"),
    answers: given.flatMap((each) => (each.kind === "roll" ? [] : [each.answer])),
  };
}

/** The rules' own words, without the advice on what to type. */
export function refusalView(reply: Reply): Child {
  return failureView({ ...reply, problems: reply.problems.map((problem) => ({ ...problem, file: "", advice: "" })) });
}

export function askedIn(reply: Reply | null): Asked | undefined {
  return reply?.status === "asking" ? (JSON.parse(reply.output.json ?? "") as Asked) : undefined;
}

export class ConversationView {
  /** What has happened so far, and any checklist. It may be long. */
  readonly body = h("div.told");
  /** What to tap. */
  readonly keys = h("div.asking");
  private readonly trouble = h("div.trouble", { role: "alert" });
  private readonly controls = h("div.controls");
  private busy = false;
  /** Counts what has been drawn or asked for, so that a late reply can tell that it is late. */
  private version = 0;

  constructor(
    private readonly partner: Partner,
    private progress: Progress = { given: [], ticks: [], faces: [] },
  ) {}

  /** Shows the first prompt, which is asked for unless it is at hand. Nothing is carried out before a tap. */
  async begin(reply?: Reply): Promise<void> {
    this.keys.setAttribute("aria-busy", "true");
    const first = reply ?? (await this.partner.send(conversationOf(this.progress.given), true));
    if (first) await this.show(first);
    this.keys.removeAttribute("aria-busy");
  }

  private moveTo(given: Given[]): void {
    this.progress = { given, ticks: [], faces: [] };
  }

  private async give(...more: Given[]): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.keys.setAttribute("aria-busy", "true");
    const given = [...this.progress.given, ...more];
    const reply = await this.partner.send(conversationOf(given), false);
    const complaint = askedIn(reply)?.prompt.complaint;
    if (complaint) {
      fill(this.trouble, h("div.problem", {}, sentence(complaint)));
    } else if (reply?.status === "asking") {
      this.moveTo(given);
      await this.show(reply);
    } else if (reply?.status === "ok") {
      await this.partner.onDone(reply);
    } else if (reply) {
      fill(this.trouble, refusalView(reply));
    }
    this.busy = false;
    this.keys.removeAttribute("aria-busy");
  }

  private stepsView(steps: Step[]): Child {
    return workingView(this.partner.isTitled && steps[0]?.kind === "check" ? steps.slice(1) : steps);
  }

  private async show(reply: Reply): Promise<void> {
    const asked = askedIn(reply);
    const { given } = this.progress;
    const hadFocus = this.keys.contains(document.activeElement);
    const back = (): void => {
      if (this.busy) return;
      this.moveTo(given.slice(0, -1));
      void this.begin();
    };
    const controls = await this.open(reply, asked);
    this.partner.onProgress?.(this.progress);
    fill(this.trouble, reply.status !== "ok" && !asked && refusalView(reply));
    fill(this.controls, controls);
    fill(
      this.keys,
      given.length === 0 ? this.partner.odds?.element : undefined,
      this.trouble,
      this.controls,
      given.length > 0 && button("Change my last answer", back, { class: "quiet" }),
    );
    if (given.length === 0) this.partner.odds?.update(asked?.prompt.facts ?? [], this.progress.ticks);
    if (given.length > 0)
      (this.body.querySelector(".checklist") ?? this.body.lastElementChild)?.scrollIntoView({ block: "nearest" });
    if (hadFocus) this.controls.querySelector("button")?.focus();
  }

  /** Fills in the body, and gives the controls. */
  private async open(reply: Reply, asked?: Asked): Promise<Child> {
    this.version++;
    const prompt = asked?.prompt;
    if (asked && prompt?.facts.length && (prompt.kind === "checklist" || prompt.rule || prompt.allowed.length === 0)) {
      return this.openChecklist(asked);
    }
    fill(this.body, asked && this.stepsView(asked.steps));
    if (!prompt) return reply.status === "ok" && this.goOn([], this.partner.confirmation);
    return prompt.kind === "throw" ? this.pad(prompt, []) : this.choices(prompt);
  }

  private goOn(before: Given[], words = "Continue"): HTMLElement {
    return button(words, () => this.give(...before), { class: "primary wide" });
  }

  private choices({ kind, title, allowed, usual }: Prompt): Child {
    const keys = allowed.map(({ value, label }) =>
      button(label, () => this.give({ kind, answer: value }), {
        class: value === usual ? "usual" : undefined,
        "aria-label": label,
        "data-value": value,
      }),
    );
    return h(
      "div.choices",
      { role: "group", "aria-label": title, "data-kind": kind },
      h("p.question", {}, title),
      h("div.keys.named", {}, keys),
    );
  }

  /** `before` is the answer to the checklist that the pad is shown with, if any. It is read at the moment of the throw. */
  private pad(prompt: Prompt, before: Given[]): HTMLElement {
    const isFirstThrow = this.progress.given.every(({ kind }) => kind !== "throw");
    return dicePad(prompt, {
      faces: this.progress.faces,
      onFace: () => this.partner.onProgress?.(this.progress),
      onThrow: (answer) => void this.give(...before, { kind: "throw", answer }),
      // Someone who has thrown for themselves, or only lacks the cards, will want the next throw too.
      onRoll: () =>
        void this.give(...before, isFirstThrow && !isDraw(prompt) ? { kind: "roll" } : { kind: "throw", answer: "" }),
    });
  }

  /** A rehearsal finds the throw that follows the checklist, so that the two share a screen and save a tap. */
  private async openChecklist({ prompt, steps }: Asked): Promise<Child> {
    if (this.progress.ticks.length !== prompt.facts.length) this.progress.ticks = prompt.facts.map(firstValue);
    const { given, ticks, faces } = this.progress;
    const answer = { kind: prompt.kind, answer: answerToFacts(ticks) };
    const following = h("div.told");
    let shown: string | undefined;

    /** Gives the controls, or nothing if they are as they were. */
    const lookAhead = async (): Promise<Child> => {
      const version = ++this.version;
      const next = askedIn(await this.partner.send(conversationOf([...given, answer]), true));
      if (version !== this.version) return;
      const thrown = next?.prompt.kind === "throw" ? next.prompt : undefined;
      fill(following, thrown && workingView(next?.steps.slice(steps.length) ?? []));
      if (JSON.stringify(thrown ?? null) === shown) return;
      if (shown !== undefined) faces.length = 0;
      shown = JSON.stringify(thrown ?? null);
      return thrown ? this.pad(thrown, [answer]) : this.goOn([answer]);
    };
    const onChange = async (): Promise<void> => {
      answer.answer = answerToFacts(ticks);
      this.partner.onProgress?.(this.progress);
      const controls = lookAhead();
      if (given.length === 0) this.partner.odds?.update(prompt.facts, ticks);
      const changed = await controls;
      if (changed) fill(this.controls, changed);
    };

    const controls = await lookAhead();
    const list = checklist(prompt.facts, prompt.unit, ticks, () => void onChange());
    const isObvious = this.partner.isTitled && given.length === 0 && prompt.rule;
    list.prepend(h("p.question", {}, isObvious ? "Which of these apply?" : prompt.title));
    fill(this.body, this.stepsView(steps), list, following);
    return controls;
  }
}
