// Taking the check, with the page's dice or the player's own. A roll is kept as its seed and the player's answers, and
// is played again from those after a reload, or when something changes that leaves the odds alone.

import { askedIn, conversationOf, ConversationView, type Progress } from "../conversation/conversation";
import type { Prompt } from "../conversation/prompts";
import { parse } from "../engine/answers";
import { Lane } from "../engine/lane";
import { type Conversation, type Question, randomSeed, type Reply } from "../engine/protocol";
import type { Session } from "../state/session";
import { button, type Child, fill, h, scroller } from "../views/dom";
import { announce } from "../views/notices";
import { failureView, inUsersWords } from "../views/problems";
import { resultView, spokenResult } from "./result";

interface Taking {
  /** The question that settles the odds. When that changes, the roll is put away. */
  basis: string;
  seed: string;
  progress: Progress;
  /** What each answer was given to. */
  prompts: { kind: Prompt["kind"]; about: string }[];
}

const KEPT_AS = "roll";
const SLOW_MS = 250;

function aboutOf({ kind, rule, dice, facts }: Prompt): string {
  return JSON.stringify([kind, rule, dice, facts.map(({ name }) => name)]);
}

function progressFrom({ ownDice, answers }: Conversation, { prompts }: Pick<Taking, "prompts">): Progress {
  const given = answers.map((answer, index) => ({ kind: prompts[index]?.kind ?? "throw", answer }));
  return { given: ownDice ? given : [{ kind: "roll" }, ...given], ticks: [], faces: [] };
}

function originOf({ seed, progress: { given } }: Taking): string {
  if (!conversationOf(given).ownDice) return `Seed ${seed}.`;
  const helped = given.some((each) => each.kind === "throw" && each.answer === "");
  return helped ? "Some of these were thrown for you." : "Your own dice.";
}

export class RollView {
  readonly element = h("section.roll", { "aria-label": "Roll", hidden: true });
  readonly bar: HTMLElement;
  private readonly roller = button("Roll", () => this.start(false), { class: "primary" });
  private readonly lane: Lane;
  /** The rules and the question that what is on show came from. */
  private shownFor?: string;

  constructor(
    private readonly session: Session,
    private readonly onOutcome: (value?: string) => void,
  ) {
    this.lane = new Lane(session.engine);
    const own = button("My own dice", () => this.start(true));
    this.bar = h("div.roll-bar", {}, own, this.roller);
    session.on(["opened", "compiled"], () => (this.shownFor = undefined));
  }

  /** Brings the roll up to date with the session. */
  refresh(): void {
    const taking = this.session.recall(KEPT_AS) as Taking | undefined;
    if (!this.session.compiled) this.show();
    else if (taking?.basis !== this.basis()) this.putAway();
    else if (this.shownFor !== JSON.stringify(this.question())) void this.play(taking);
  }

  /** The form has settled each fact that the odds read, so the player is not asked for it again. */
  private question(): Question {
    const { session } = this;
    const facts = (session.check()?.inputs ?? []).filter((input) => input.asked && session.valueOf(input) !== "");
    return { ...session.question(new Map(facts.map((fact) => [fact.name, session.valueOf(fact)]))), given: "" };
  }

  private basis(): string {
    const { session } = this;
    return JSON.stringify([session.question().check, session.check()?.inputs.map((input) => session.valueOf(input))]);
  }

  private start(ownDice: boolean): void {
    const typed = ownDice ? "" : this.session.asking.seed.trim();
    if (typed && !(/^\d+$/.test(typed) && BigInt(typed) < 2n ** 64n)) {
      return this.show(h("div.problem", { role: "alert" }, "A seed is a whole number, such as 42."));
    }
    // A seed serves once, or every roll would be the same.
    if (typed) this.session.ask({ seed: "" });
    const progress = progressFrom({ ownDice, answers: [] }, { prompts: [] });
    const taking = { basis: this.basis(), seed: typed || String(randomSeed()), progress, prompts: [] };
    this.session.keep(KEPT_AS, taking);
    void this.play(taking);
  }

  private async send(taking: Taking, conversation: Conversation): Promise<Reply | null> {
    const source = this.session.compiled?.source;
    const question = { ...this.question(), seed: BigInt(taking.seed), conversation };
    return source ? this.lane.run({ kind: "roll", source, question, forms: ["json"] }) : null;
  }

  /** Gives the kept answers one at a time, for as long as each is asked for what it was given to. */
  private async play(taking: Taking): Promise<void> {
    const { ownDice, answers } = conversationOf(taking.progress.given);
    this.shownFor = JSON.stringify(this.question());
    this.element.setAttribute("aria-busy", "true");
    const stop = button("Cancel", () => this.putAway());
    const slow = setTimeout(() => this.draw(h("div.working", {}, "Working…", h("progress"), stop)), SLOW_MS);
    let count = 0;
    let reply = await this.send(taking, { ownDice, answers: [] });
    const isAsBefore = (): boolean => {
      const prompt = askedIn(reply)?.prompt;
      return prompt !== undefined && !prompt.complaint && aboutOf(prompt) === taking.prompts[count]?.about;
    };
    while (count < answers.length && isAsBefore()) {
      reply = await this.send(taking, { ownDice, answers: answers.slice(0, ++count) });
    }
    clearTimeout(slow);
    if (reply?.status === "asking") {
      const taken = { ownDice, answers: answers.slice(0, askedIn(reply)?.prompt.complaint ? count - 1 : count) };
      if (!isAsBefore()) taking.progress = progressFrom(taken, taking);
      await this.converse(taking);
    } else if (reply) {
      this.finish(taking, reply);
    }
  }

  private async converse(taking: Taking): Promise<void> {
    let latest = conversationOf(taking.progress.given);
    const keep = (progress: Progress): void => this.session.keep(KEPT_AS, Object.assign(taking, { progress }));
    const send = async (conversation: Conversation): Promise<Reply | null> => {
      const reply = await this.send(taking, (latest = conversation));
      const prompt = askedIn(reply)?.prompt;
      if (prompt) taking.prompts[conversation.answers.length] = { kind: prompt.kind, about: aboutOf(prompt) };
      return reply;
    };
    const onDone = (reply: Reply): void => {
      keep(progressFrom(latest, taking));
      this.finish(taking, reply);
      this.roller.focus();
    };
    const view = new ConversationView({ send, onDone, onProgress: keep }, taking.progress);
    const title = h("h2", {}, this.session.check()?.label ?? this.session.asking.expression);
    const hadFocus = this.bar.contains(document.activeElement);
    await view.begin();
    if (!view.keys.hasChildNodes()) return; // Something later has taken its place.
    this.show(h("div.roll-top", {}, title, this.closer()), scroller("So far", view.body), view.keys);
    if (hadFocus) view.keys.querySelector("button")?.focus();
  }

  private finish(taking: Taking, reply: Reply): void {
    if (reply.status !== "ok") {
      const problems = failureView(inUsersWords(reply, this.session.inputs()), this.session.path);
      return this.show(h("div.roll-top", {}, h("div.stack", { role: "alert" }, problems), this.closer()));
    }
    const roll = parse("roll", reply);
    this.show(resultView(roll, this.session.check()?.kind === "scenario", originOf(taking), this.closer()));
    this.onOutcome(roll.outcome);
    announce(spokenResult(roll));
  }

  private closer(): HTMLElement {
    const close = (): void => {
      this.putAway();
      this.roller.focus();
    };
    return button("×", close, { class: "icon", "aria-label": "Put this roll away" });
  }

  private putAway(): void {
    this.session.keep(KEPT_AS, undefined);
    this.lane.abandon();
    this.show();
  }

  private show(...content: Child[]): void {
    this.draw(...content);
    this.element.removeAttribute("aria-busy");
  }

  private draw(...content: Child[]): void {
    fill(this.element, content);
    this.element.hidden = content.length === 0;
    this.bar.hidden = this.element.querySelector(".asking") !== null;
    this.onOutcome();
  }
}
