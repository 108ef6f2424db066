// An input to try at several values, for a sweep or a search.

import { excusesFor } from "../check/excuses";
import type { Input } from "../engine/answers";
import { Lane } from "../engine/lane";
import type { Source } from "../engine/protocol";
import type { Session } from "../state/session";
import { h } from "../views/dom";
import { ListSetting, type Offer, TextSetting } from "./settings";

const VALUES_AT_FIRST = 12;

export function sweepable(session: Session): Input[] {
  return (session.check()?.inputs ?? []).filter(({ type }) => ["flag", "scale", "number", "fraction"].includes(type));
}

export function offersOf(inputs: Input[], group?: string): Offer[] {
  return inputs.map(({ name, label }) => ({ value: name, label, group }));
}

function numbersAround(input: Input, centre: number): number[] {
  const low = Math.max(Number(input.low ?? -Infinity), centre - VALUES_AT_FIRST / 2);
  const high = Math.min(Number(input.high ?? Infinity), low + VALUES_AT_FIRST - 1);
  return Array.from({ length: high - low + 1 }, (_, index) => low + index);
}

export class Axis {
  readonly element: HTMLElement;
  private readonly list: ListSetting;
  private readonly values: TextSetting;
  private readonly lane: Lane;
  private input?: Input;

  constructor(
    private readonly session: Session,
    name: string,
    label: string,
  ) {
    this.list = new ListSetting(session, name, label);
    this.values = new TextSetting(session, `${name} values`, `${label}: values`, "1..5, or a,b,c");
    this.lane = new Lane(session.engine);
    this.element = h("div.pair", {}, this.list.element, this.values.element);
  }

  /** Gives what is chosen, which need not be an input. */
  offer(offers: Offer[], usual?: string): string {
    const chosen = this.list.offer(offers, usual);
    this.input = sweepable(this.session).find(({ name }) => name === chosen);
    this.values.element.hidden = !this.input;
    return chosen;
  }

  /** The values to try, or null if a later call has taken over. Those typed last only while the input is as it was. */
  private async range(input: Input, source: Source): Promise<string | null> {
    const scope = JSON.stringify([this.session.asking.check, input.name, input.low, input.high, input.values]);
    const usual = this.values.picked(scope) ?? (await this.usualRange(input, source));
    return usual === null ? null : this.values.offer(usual, scope);
  }

  private async usualRange(input: Input, source: Source): Promise<string | null> {
    if (input.type === "flag" || input.type === "scale") return "all";
    if (input.type === "fraction") return input.high ? "all" : "0%..100%:10%";
    const all = numbersAround(input, Math.round(Number(this.session.valueOf(input))) || 0);
    const possible = [];
    // The rules say which of these a unit could be tested with: not five losses out of four.
    for (const value of this.session.check()?.unit ? all : []) {
      const question = this.session.question(new Map([[input.name, String(value)]]));
      const excuses = await excusesFor(this.lane, source, question);
      if (!excuses) return null;
      if (excuses.length === 0) possible.push(value);
    }
    const values = possible.length > 1 ? possible : all;
    return `${values[0] ?? 0}..${values.at(-1) ?? 0}`;
  }

  /** The values of each of these that has an input chosen, by its name. */
  static async ranges(axes: Axis[], source: Source): Promise<Map<string, string> | null> {
    const ranges = new Map<string, string>();
    for (const axis of axes) {
      const { input } = axis;
      const range = input && (await axis.range(input, source));
      if (range === null) return null;
      if (input && range) ranges.set(input.name, range);
    }
    return ranges;
  }
}
