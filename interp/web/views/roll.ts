// Taking the check, with the page's dice or the player's own, and explaining it.

import { parse, type Roll, type Step } from "../engine/answers";
import { randomSeed } from "../engine/protocol";
import type { Session } from "../state/session";
import { button, type Child, h, scroller, textBox } from "./dom";
import { percent } from "./figures";
import { announce } from "./notices";
import { Work } from "./work";

const MOST_DICE_SHOWN = 12;
const MOST_STEPS_SHOWN = 300;

function seedFrom(text: string): bigint | undefined {
  if (text === "") return randomSeed();
  return /^\d+$/.test(text) && BigInt(text) < 2n ** 64n ? BigInt(text) : undefined;
}

function stepView({ kind, amount, label, ref, depth }: Step): HTMLElement {
  const words = h("td", {}, label);
  words.style.paddingLeft = `${Math.min(depth, 6)}em`;
  return h("tr", { class: kind }, h("td.amount", {}, amount.replace(/^-/, "−")), words, h("td.ref", {}, ref));
}

export class RollView {
  /** The place for the player's dice, and the button. */
  readonly bar: HTMLElement;
  readonly element: HTMLElement;
  private readonly work: Work;
  private readonly dice = textBox({
    "aria-label": "Your own dice",
    placeholder: "Your own dice: 3 5",
    enterkeyhint: "go",
  });
  private readonly roller = button("Roll", () => this.roll(), { class: "primary" });

  constructor(
    private readonly session: Session,
    private readonly onOutcome: (value?: string) => void,
  ) {
    this.work = new Work(session);
    this.element = h("section.roll", { "aria-label": "Roll", hidden: true }, this.work.element);
    this.bar = h("div.roll-bar", {}, this.dice, this.roller);
    this.dice.addEventListener("input", () => this.nameButton());
    this.dice.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.roll();
    });
    session.on(["opened", "compiled", "asked"], () => this.clear());
  }

  private nameButton(): void {
    this.roller.textContent = this.dice.value.trim() ? "Use these" : "Roll";
  }

  private clear(): void {
    this.work.show();
    this.element.hidden = true;
    this.onOutcome();
  }

  private roll(): void {
    const { compiled, asking } = this.session;
    if (!compiled) return;
    this.element.hidden = false;
    this.onOutcome();
    const seed = seedFrom(asking.seed.trim());
    if (seed === undefined) {
      return this.work.show(h("div.problem", { role: "alert" }, "A seed is a whole number, such as 42."));
    }
    const dice = this.dice.value
      .split(/[\s,;]+/)
      .filter(Boolean)
      .join(",");
    const question = { ...this.session.question(), given: "", dice, seed };
    void this.work.run({ kind: "roll", source: compiled.source, question, forms: ["json"] }, (reply) => {
      const roll = parse("roll", reply);
      this.dice.value = "";
      this.nameButton();
      this.onOutcome(roll.outcome);
      announce([`Rolled ${roll.dice.slice(0, MOST_DICE_SHOWN).join(", ")}`, roll.label, ...roll.said].join(". "));
      return this.explanation(roll, dice ? "Your own dice." : `Seed ${String(seed)}.`);
    });
  }

  private explanation(roll: Roll, origin: string): Child {
    const faces = roll.dice
      .slice(0, MOST_DICE_SHOWN)
      .map((face, index) => h("span.die", { title: roll.thrown[index] }, String(face)));
    const close = (): void => {
      this.clear();
      this.roller.focus();
    };
    // In a scenario, what is said belongs to the story. After a check, it is the orders, and goes first.
    const isStory = this.session.check()?.kind === "scenario";
    const orders = isStory ? [] : roll.said;
    const working = roll.steps.filter(({ kind }) => isStory || kind !== "said");
    const steps = working.slice(0, MOST_STEPS_SHOWN);
    return [
      h(
        "div.verdict",
        {},
        h("h2", { "data-value": roll.outcome }, roll.label),
        h("div.dice", {}, faces, roll.dice.length > faces.length && `and ${roll.dice.length - faces.length} more`),
        button("×", close, { class: "quiet close", "aria-label": "Put this roll away" }),
      ),
      scroller(
        "Explanation",
        orders.length > 0 &&
          h(
            "div.orders",
            {},
            orders.map((words) => h("p", {}, words)),
          ),
        steps.length > 0 && h("table.steps", {}, h("tbody", {}, steps.map(stepView))),
        h(
          "p.note",
          {},
          steps.length < working.length && `And ${working.length - steps.length} more steps. `,
          roll.decimal ? `The chance of this result was ${percent(roll.decimal, roll.decimal === 1)}. ` : "",
          origin,
        ),
      ),
    ];
  }
}
