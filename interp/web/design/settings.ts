// The controls of a designer's question. Each is told what to offer whenever the question is put, and gives its value.
// What the user picks is kept with the session, for each check apart.

import type { Session } from "../state/session";
import { fill, h, labelled, option, showValue, textBox } from "../views/dom";

export interface Offer {
  value: string;
  label: string;
  group?: string;
}

abstract class Setting<Control extends HTMLInputElement | HTMLSelectElement> {
  readonly element: HTMLElement;
  private key = "";

  constructor(
    private readonly session: Session,
    private readonly name: string,
    label: string,
    protected readonly control: Control,
  ) {
    this.element = labelled(label, control);
    control.addEventListener("input", () => {
      session.keep(this.key, control.value);
      session.ask({});
    });
  }

  /** What the user has picked under this `scope`, which is also where the next pick is kept. */
  picked(scope = this.session.asking.check): string | undefined {
    this.key = `${this.name}:${scope}`;
    return this.session.recall(this.key) as string | undefined;
  }
}

export class ListSetting extends Setting<HTMLSelectElement> {
  private offered = "";

  constructor(session: Session, name: string, label: string) {
    super(session, name, label, h("select"));
  }

  offer(offers: Offer[], usual = offers[0]?.value ?? "", scope?: string): string {
    if (this.offered !== JSON.stringify(offers)) {
      this.offered = JSON.stringify(offers);
      const groups = [...new Set(offers.map(({ group }) => group))].map((label) => {
        const options = offers.filter(({ group }) => group === label).map((each) => option(each.value, each.label));
        return label ? h("optgroup", { label }, options) : options;
      });
      fill(this.control, groups);
    }
    const picked = this.picked(scope);
    return (this.control.value = offers.find(({ value }) => value === picked)?.value ?? usual);
  }
}

export class TextSetting extends Setting<HTMLInputElement> {
  constructor(session: Session, name: string, label: string, placeholder: string) {
    super(session, name, label, textBox({ placeholder }));
  }

  offer(usual: string, scope?: string): string {
    showValue(this.control, this.picked(scope) ?? usual);
    return this.control.value.trim();
  }
}
