// The odds of a check, or of what an event would do, kept up with each touch.

import { chancesView } from "../conversation/chances";
import { type Child, fill, h } from "../views/dom";
import { sentence } from "../views/problems";
import { type Chances, read } from "./answers";
import type { Game } from "./game";

const SLOW_MS = 250;

export class LiveOdds {
  readonly element = h("div.live-odds", { role: "group", "aria-label": "Odds", tabindex: "0" });
  private readonly orders = new Map<string, string[]>();
  private version = 0;

  constructor(private readonly game: Game) {}

  hide(): void {
    this.version++;
    this.settle(undefined);
  }

  async show(command: string): Promise<void> {
    const version = ++this.version;
    this.element.setAttribute("aria-busy", "true");
    const slow = setTimeout(
      () => version === this.version && fill(this.element, h("p.note", {}, "Working out the odds…")),
      SLOW_MS,
    );
    const reply = await this.game.glance({ command });
    clearTimeout(slow);
    if (version !== this.version) return;
    const [answer] = reply?.status === "ok" ? read("odds", reply).cases : [];
    const refusal = reply?.status === "fault" ? reply.problems.find(({ isError }) => isError)?.message : undefined;
    if (answer) this.settle(answer.parts ? this.partsView(answer.parts) : this.chances("", answer));
    else this.settle(reply && h("p.note", {}, sentence(refusal ?? "The odds of this are too much work to find.")));
  }

  private chances(name: string, { outcomes }: Chances): HTMLElement {
    const order = this.orders.get(name) ?? [];
    this.orders.set(name, order);
    return chancesView(outcomes, order);
  }

  /** What is left to chance comes first. */
  private partsView(parts: Record<string, Chances>): Child {
    const all = Object.entries(parts);
    const certain = all.flatMap(([name, { label = name, outcomes }]) =>
      outcomes.length === 1 ? [`${label} → ${outcomes[0]?.label ?? ""}`] : [],
    );
    return [
      all
        .filter(([, { outcomes }]) => outcomes.length > 1)
        .map(([name, part]) => h("div.part", {}, h("p", {}, part.label ?? name), this.chances(name, part))),
      certain.map((words) => h("p.note", {}, words)),
      all.length === 0 && h("p.note", {}, "As things stand, this would change nothing."),
    ];
  }

  private settle(content: Child): void {
    fill(this.element, content);
    this.element.removeAttribute("aria-busy");
  }
}
