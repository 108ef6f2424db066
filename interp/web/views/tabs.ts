import { button, h, newId } from "./dom";

/** A part of the page that works only while it can be seen. */
export interface View {
  element: HTMLElement;
  setVisible(visible: boolean): void;
}

export class Tabs {
  readonly list: HTMLElement;
  readonly panels: HTMLElement[];
  current = "";

  private readonly listeners: (() => void)[] = [];
  private readonly tabs: { name: string; tab: HTMLButtonElement; view: View }[];
  private visible = false;

  constructor(label: string, views: [name: string, view: View][]) {
    this.tabs = views.map(([name, view]) => {
      view.element.id = newId();
      const tab = button(name, () => this.select(name), { role: "tab", id: newId(), "aria-controls": view.element.id });
      view.element.setAttribute("role", "tabpanel");
      view.element.setAttribute("aria-labelledby", tab.id);
      return { name, tab, view };
    });
    this.panels = views.map(([, view]) => view.element);
    this.list = h(
      "div.tabs",
      { role: "tablist", "aria-label": label },
      this.tabs.map(({ tab }) => tab),
    );
    this.list.addEventListener("keydown", (event) => this.steer(event));
    this.select("");
  }

  /** An unknown name selects the first. */
  select(wanted: string): void {
    this.current = (this.tabs.find(({ name }) => name === wanted) ?? this.tabs[0])?.name ?? "";
    this.setVisible(this.visible);
    for (const listener of this.listeners) listener();
  }

  /** `listener` is told of each selection. */
  on(listener: () => void): void {
    this.listeners.push(listener);
  }

  setVisible(visible: boolean): void {
    this.visible = visible;
    for (const { name, tab, view } of this.tabs) {
      const selected = name === this.current;
      tab.setAttribute("aria-selected", String(selected));
      tab.tabIndex = selected ? 0 : -1;
      view.element.hidden = !selected;
      view.setVisible(visible && selected);
    }
  }

  private steer(event: KeyboardEvent): void {
    const at = this.tabs.findIndex(({ name }) => name === this.current);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : this.tabs.at(to % this.tabs.length);
    if (!next) return;
    event.preventDefault();
    this.select(next.name);
    next.tab.focus();
  }
}
