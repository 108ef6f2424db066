// The army as a tree of cards, by side. A card is made again only when what it says has changed.

import { type Child, fill, h } from "../views/dom";
import type { Board, Due, Standing, Unit } from "./answers";
import { nameOfAll } from "./commands";

const DEEPEST = 4;

export function standingView({ shown, broken, orders }: Standing, turn: number): Child {
  const figures = shown
    .filter(({ type, usual, text }) => text !== "" && !(type === "flag" && usual))
    .map(({ label, text, type, usual }) =>
      h(usual || type === "number" ? "span.figure" : "span.figure.unusual", {}, h("small", {}, label), " ", text, " "),
    );
  return [
    figures.length > 0 && h("span.figures", {}, figures),
    orders &&
      h(
        orders.turn === turn ? "span.doing" : "span.doing.earlier",
        {},
        orders.turn !== turn && `Turn ${orders.turn}: `,
        orders.said,
      ),
    broken.map((words) => h("span.broken", {}, `Against the rules: ${words}`)),
  ];
}

function cardView(title: string, kind: string, standing: Standing, due: string[], turn: number): HTMLElement {
  const badges = due.map((label) => h("span.badge", {}, label, h("span.unseen", {}, " is due"), " "));
  return h(
    due.length > 0 ? "button.unit.is-due" : "button.unit",
    { type: "button" },
    h("span.named", {}, h("strong", {}, title), " ", h("span.kind", {}, kind), " ", badges),
    standingView(standing, turn),
  );
}

function grouped<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Each side's units, with subordinates after their parents. A unit goes with the top of its tree. */
function bySide(units: Unit[]): [side: string | null, units: [Unit, depth: number][]][] {
  const under = grouped(units, ({ parent }) => parent);
  return [...grouped(under.get(null) ?? [], ({ side }) => side)].map(([side, tops]) => {
    const listed: [Unit, number][] = [];
    const waiting = tops.map((unit): [Unit, number] => [unit, 0]).reverse();
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [{ name }, depth] = next;
      listed.push(next);
      for (const unit of [...(under.get(name) ?? [])].reverse()) waiting.push([unit, depth + 1]);
    }
    return [side, listed];
  });
}

export class BoardView {
  readonly element = h("div.cards");
  /** By the unit's name; null is the game. */
  private cards = new Map<string | null, { says: string; element: HTMLElement }>();
  private layout?: string;
  private picked?: Set<string>;

  constructor(
    private readonly onTap: (unit: string | null) => void,
    private readonly whenEmpty: HTMLElement,
  ) {}

  show(board: Board): void {
    const due = grouped(board.queue, ({ unit }) => unit);
    const before = this.cards;
    const sides = bySide(board.units);
    const card = (unit: Unit | undefined, depth: number): HTMLElement => {
      const name = unit?.name ?? null;
      const { shown, broken, orders } = unit ?? board;
      const labels = due.get(name)?.map(({ label }: Due) => label) ?? [];
      const says = JSON.stringify([
        unit?.label,
        unit?.kind,
        shown,
        broken,
        orders,
        orders && board.turn,
        labels,
        depth,
      ]);
      let made = before.get(name);
      if (made?.says !== says) {
        const element = cardView(
          unit?.label ?? nameOfAll([]),
          unit?.kind_label ?? "",
          unit ?? board,
          labels,
          board.turn,
        );
        element.style.setProperty("--depth", String(Math.min(depth, DEEPEST)));
        if (name !== null) element.dataset.unit = name;
        element.addEventListener("click", () => this.onTap(name));
        made?.element.replaceWith(element);
        made = { says, element };
      }
      this.cards.set(name, made);
      return made.element;
    };

    this.cards = new Map();
    const whole = card(undefined, 0);
    const groups = sides.map(([side, units]) => [side, units.map(([unit, depth]) => card(unit, depth))] as const);
    const layout = JSON.stringify([
      sides.map(([side]) => side),
      groups.map(([, all]) => all.length),
      [...this.cards.keys()],
    ]);
    if (layout !== this.layout) {
      const sections = groups.map(([side, cards]) =>
        h(
          "section.side",
          { "data-side": side?.toLowerCase() },
          (side !== null || groups.length > 1) && h("h3", {}, side ?? "Of no side"),
          cards,
        ),
      );
      fill(this.element, whole, h("div.sides", {}, sections), board.units.length === 0 && this.whenEmpty);
    }
    this.layout = layout;
    if (this.picked) this.pick(this.picked);
  }

  /** While several units are being picked, each card is a switch. */
  pick(picked?: Set<string>): void {
    this.picked = picked;
    for (const [name, { element }] of this.cards) {
      if (picked && name !== null) element.setAttribute("aria-pressed", String(picked.has(name)));
      else element.removeAttribute("aria-pressed");
    }
  }
}
