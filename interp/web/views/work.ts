// A place for an answer. It shows progress and a way to cancel if the answer is slow, and says why if there is none.

import { Lane } from "../engine/lane";
import type { QuestionRequest, Reply, Request, Source } from "../engine/protocol";
import type { Session } from "../state/session";
import { button, type Child, fill, h } from "./dom";
import { announce } from "./notices";
import { failureView, inUsersWords, problemView } from "./problems";

type Render = (reply: Reply) => Child;

const SLOW_MS = 250;
const TRIALS = 100_000n;
const TRIALS_OF_MANY_CASES = 10_000n;
const MORE_WORK = 10;

/** Other requests that might answer what was too much for this one. */
function waysRound(request: QuestionRequest, { status }: Reply): [label: string, request: Request][] {
  const { kind, question } = request;
  const { best, worst } = question.method ?? {};
  const ways: [string, Request][] = [];
  if (kind === "simulate" || question.trials) return ways;
  if (!best && !worst) {
    const trials = kind === "odds" ? TRIALS : TRIALS_OF_MANY_CASES;
    const simulated = { ...question, trials, method: { ...question.method, exact: false, within: 0 } };
    ways.push([
      "Estimate by simulation",
      { ...request, kind: kind === "odds" ? "simulate" : kind, question: simulated },
    ]);
  }
  if (status === "over budget" && !question.budget) {
    ways.push(["Allow ten times the work", { ...request, question: { ...question, budget: MORE_WORK } }]);
  }
  return ways;
}

export class Work {
  readonly element = h("div.work");
  private readonly lane: Lane;
  private slow?: number;
  /** Counts what has been shown or asked for, so that a late preparation can tell that it is late. */
  private version = 0;

  constructor(private readonly session: Session) {
    this.lane = new Lane(session.engine);
  }

  /** Shows something in place of an answer. */
  show(...content: Child[]): void {
    this.version++;
    this.lane.abandon();
    this.settle(content);
  }

  /** Waits for something that the next request needs. Gives null if another has been made meanwhile. */
  async prepare<Needed>(needed: Promise<Needed>): Promise<Needed | null> {
    const version = ++this.version;
    this.lane.abandon();
    this.element.setAttribute("aria-busy", "true");
    const ready = await needed;
    return version === this.version ? ready : null;
  }

  /** Gives a view's `setVisible`. Work for a view that is then hidden goes on, until the question changes. */
  whileVisible(ask: (source: Source) => void): (visible: boolean) => void {
    const { session } = this;
    const clear = (): void => this.show();
    return whileVisible(session, () => (session.compiled ? ask(session.compiled.source) : clear()), clear);
  }

  async run(request: Request, render: Render, renderFault?: Render): Promise<void> {
    this.version++;
    const progress = h("progress", { "aria-label": "Progress" });
    this.element.setAttribute("aria-busy", "true");
    clearTimeout(this.slow);
    this.slow = window.setTimeout(() => {
      fill(
        this.element,
        h(
          "div.working",
          {},
          "Working…",
          progress,
          button("Cancel", () => this.lane.cancel()),
        ),
      );
      announce("Working. This can be cancelled.");
    }, SLOW_MS);

    const reply = await this.lane.run(request, (done) => (progress.value = done));
    if (reply?.status === "ok") this.settle(["question" in request && this.warnings(reply), render(reply)]);
    else if (reply?.status === "fault" && renderFault) this.settle(renderFault(reply));
    else if (reply) this.settle(this.failure(request, reply, render));
  }

  /** Those of the question. The rules' own are listed with the rules. */
  private warnings(reply: Reply): Child {
    return inUsersWords(reply, this.session.inputs())
      .problems.filter(({ isError, file }) => !isError && !file.endsWith(".rules"))
      .map((warning) => problemView(warning, ""));
  }

  private failure(request: Request, reply: Reply, render: Render): Child {
    const view = failureView(inUsersWords(reply, this.session.inputs()), this.session.path);
    announce(view.map((part) => part.textContent).join(" "));
    const ways = "forms" in request && reply.status !== "fault" ? waysRound(request, reply) : [];
    if (reply.status === "cancelled") ways.unshift(["Try again", request]);
    const buttons = ways.map(([label, other]) => button(label, () => this.run(other, render)));
    return [view, buttons.length > 0 && h("div.buttons", {}, buttons)];
  }

  private settle(content: Child): void {
    const hadFocus = this.element.contains(document.activeElement);
    clearTimeout(this.slow);
    fill(this.element, content);
    this.element.removeAttribute("aria-busy");
    if (hadFocus) this.element.querySelector<HTMLElement>("button, [tabindex]")?.focus();
  }
}

/** From a change of rules until they are compiled, the element still shows what it did before. */
export function busyUntilCompiled(session: Session, element: HTMLElement): HTMLElement {
  session.on(["opened", "edited"], () => element.setAttribute("aria-busy", "true"));
  session.on(["compiled"], () => element.removeAttribute("aria-busy"));
  return element;
}

/** Gives a view's `setVisible`: `refresh` runs when the rules or the question change, but not while it is hidden. */
export function whileVisible(
  session: Session,
  refresh: () => void,
  whenHidden?: () => void,
): (visible: boolean) => void {
  let shown = false;
  let stale = true;
  const update = (): void => {
    stale = !shown;
    if (shown) refresh();
    else whenHidden?.();
  };
  session.on(["opened", "compiled", "asked"], update);
  return (visible) => {
    shown = visible;
    if (shown && stale) update();
  };
}
