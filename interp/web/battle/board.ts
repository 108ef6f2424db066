// The army as a tree of cards, by side. A card is made again only when what it says has changed.

import { button, type Child, fill, h, textBox } from "../views/dom";
import type { Standing, Unit } from "./answers";
import { nameOfAll, unitsOf } from "./commands";
import type { Position } from "./game";

const DEEPEST = 4;
const MOST_UNITS_WITHOUT_SEARCH = 20;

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

/** Without capitals or accents, so that "jager" finds "Jäger". */
function plain(name: string): string {
  return name
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .trim();
}

export class BoardView {
  private readonly search = textBox({ type: "search", placeholder: "Find a unit", "aria-label": "Find a unit" });
  private readonly list = h("div.cards");
  readonly element = h("div.cards", {}, this.search, this.list);
  /** By the unit's name; null is the game. */
  private cards = new Map<string | null, { says: string; element: HTMLElement }>();
  private layout?: string;
  private picked?: Set<string>;

  constructor(private readonly onTap: (units: string[]) => void) {
    this.search.addEventListener("input", () => this.filter());
  }

  show({ board, whole }: Position): void {
    const due = grouped(board.queue, ({ unit }) => unit);
    const before = this.cards;
    const aboutWhole = whole.events.length > 0 ? "Events and conditions" : "Conditions";
    const card = (unit: Unit | undefined, depth: number): HTMLElement => {
      const name = unit?.name ?? null;
      const standing = unit ?? board;
      const { shown, broken, orders } = standing;
      const labels = due.get(name)?.map(({ label }) => label) ?? [];
      const titles = [unit?.label ?? nameOfAll([]), unit?.kind_label ?? aboutWhole] as const;
      const says = JSON.stringify([titles, shown, broken, orders, orders?.turn === board.turn, labels, depth]);
      let made = before.get(name);
      if (made?.says !== says) {
        const element = cardView(...titles, standing, labels, board.turn);
        element.style.setProperty("--depth", String(Math.min(depth, DEEPEST)));
        if (name !== null) element.dataset.unit = name;
        element.addEventListener("click", () => this.onTap(unitsOf(name)));
        made?.element.replaceWith(element);
        made = { says, element };
      }
      this.cards.set(name, made);
      return made.element;
    };

    this.cards = new Map();
    const hasWhole = [whole.events, whole.checks, whole.fields, board.shown].some(({ length }) => length > 0);
    const top = hasWhole && card(undefined, 0);
    const sides = bySide(board.units).map(([side, units]) => ({ side, cards: units.map((each) => card(...each)) }));
    const layout = JSON.stringify([sides.map(({ side, cards }) => [side, cards.length]), [...this.cards.keys()]]);
    if (layout !== this.layout) {
      const sections = sides.map(({ side, cards }) => this.sideView(side, sides.length > 1, cards));
      const none = sides.length === 0 && h("p.empty", {}, "There are no units yet.");
      fill(this.list, top, h("div.sides", {}, sections), none);
    }
    this.layout = layout;
    this.search.hidden = board.units.length <= MOST_UNITS_WITHOUT_SEARCH;
    this.filter();
    if (this.picked) this.pick(this.picked);
  }

  /** While several units are being picked, each card is a switch. */
  pick(picked?: Set<string>): void {
    this.picked = picked;
    this.element.classList.toggle("picking", picked !== undefined);
    for (const [name, { element }] of this.cards) {
      if (picked && name !== null) element.setAttribute("aria-pressed", String(picked.has(name)));
      else element.removeAttribute("aria-pressed");
    }
  }

  private sideView(side: string | null, hasOthers: boolean, cards: HTMLElement[]): HTMLElement {
    const title = side ?? (hasOthers ? "Of no side" : "Units");
    const pickAll = (): void => {
      const inView = section.querySelectorAll<HTMLElement>(".unit:not([hidden])");
      this.onTap([...inView].map(({ dataset }) => dataset.unit ?? ""));
    };
    const all = button("All", pickAll, { class: "quiet", "aria-label": `All of ${title}` });
    const section = h(
      "section.side",
      { "data-side": side?.toLowerCase() },
      h("div.name", {}, h("h3", {}, title), all),
      cards,
    );
    return section;
  }

  private filter(): void {
    const wanted = this.search.hidden ? "" : plain(this.search.value);
    for (const [name, { element }] of this.cards) {
      const isHidden = wanted !== "" && !plain(name ?? "").includes(wanted);
      if (element.hidden !== isHidden) element.hidden = isHidden;
    }
  }
}
