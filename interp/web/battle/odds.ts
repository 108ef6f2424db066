// The odds of a check, or of what an event would do, kept up with each touch.

import { chancesView } from "../conversation/chances";
import type { Outcome } from "../engine/answers";
import type { Reply } from "../engine/protocol";
import { type Child, fill, h } from "../views/dom";
import { counted } from "../views/figures";
import { sentence } from "../views/problems";
import { type Prospect, read } from "./answers";
import type { Game } from "./game";

const SLOW_MS = 250;
const MOST_UNFOLDED = 5;
/** The rank of a field that is neither a result nor on a card. */
const MINOR = 4;

export class LiveOdds {
  readonly element = h("div.live-odds", { role: "group", "aria-label": "Odds", tabindex: "0" });
  private readonly orders = new Map<string, string[]>();
  private version = 0;

  constructor(
    private readonly game: Game,
    private readonly isOfEvent: boolean,
  ) {}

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
    const reply = await (this.isOfEvent ? this.game.study({ command }) : this.game.glance({ command }));
    clearTimeout(slow);
    if (version !== this.version) return;
    this.settle(reply && this.replyView(reply));
  }

  private replyView(reply: Reply): Child {
    if (reply.status !== "ok") {
      const refusal = reply.status === "fault" ? reply.problems.find(({ isError }) => isError)?.message : undefined;
      return h("p.note", {}, sentence(refusal ?? "The odds of this are too much work to find."));
    }
    const { cases, remark } = read("odds", reply);
    if (!this.isOfEvent) return this.chances("", cases[0]?.outcomes ?? []);
    return [this.prospectsView(cases[0]?.parts ?? {}), h("p.note", {}, remark?.trim())];
  }

  private chances(name: string, outcomes: Outcome[]): HTMLElement {
    const order = this.orders.get(name) ?? [];
    this.orders.set(name, order);
    return chancesView(outcomes, order);
  }

  /** Results come first, then what the cards show, the likeliest change leading. Book-keeping is folded away. */
  private prospectsView(parts: Record<string, Prospect>): Child {
    const rank = ({ result, shown, outcomes }: Prospect): number =>
      (result ? 0 : shown ? 1 : MINOR) + (outcomes.length > 1 ? 0 : 2);
    const stays = ({ from, outcomes }: Prospect): number => outcomes.find(({ value }) => value === from)?.decimal ?? 0;
    const all = Object.entries(parts).sort(([, a], [, b]) => rank(a) - rank(b) || stays(a) - stays(b));
    const view = ([name, { unit, field_label, from_text, outcomes }]: [string, Prospect]): HTMLElement => {
      const title = unit ? `${unit}: ${field_label}` : field_label;
      return outcomes.length > 1
        ? h("div.part", {}, h("p", {}, title), this.chances(name, outcomes))
        : h("p.certain", {}, `${title} ${from_text} → `, h("b", {}, outcomes[0]?.label));
    };
    const major = all.filter(([, part]) => rank(part) < MINOR).slice(0, MOST_UNFOLDED);
    const minor = all.slice(major.length).map(view);
    if (all.length === 0) return h("p.note", {}, "As things stand, this would change nothing.");
    return [
      h("h3", {}, "What would come of it"),
      major.map(view),
      major.length === 0
        ? minor
        : minor.length > 0 &&
          h("details", {}, h("summary", {}, counted(minor.length, "other effect")), h("div.live-odds", {}, minor)),
    ];
  }

  private settle(content: Child): void {
    fill(this.element, content);
    this.element.removeAttribute("aria-busy");
  }
}
