// Where each step of play is shown: beside the board if there is room, and otherwise over it.

import { button, type Child, fill, h, newId } from "../views/dom";

export interface Screen {
  title: string;
  subtitle?: string;
  body: Child;
  /** What to tap next. It stays under the thumb while the body scrolls. */
  dock?: Child;
  /** Its content changes as it is used, so it is laid out to keep its controls still. */
  tall?: boolean;
  /** The dock holds a form or a pad, and needs more width when it stands beside the body. */
  wideDock?: boolean;
  /** The title is the result of a check. */
  isVerdict?: boolean;
  back?: () => unknown;
  /** The panel is closing, and no other screen follows. */
  onClose?: () => void;
}

/** As in battle.css. */
const BESIDE_THE_BOARD = matchMedia("(min-width: 46rem) and (min-height: 30rem)");

export class Panel {
  readonly element = h("div.over", { hidden: true });
  /** Changes with the screen, so that a late reply can tell that its screen has gone. */
  screen?: Screen;
  private opener?: Element | null;

  constructor(
    private readonly board: HTMLElement,
    private readonly onLeave: () => void,
  ) {
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
    BESIDE_THE_BOARD.onchange = (): void => this.fit();
  }

  show(screen: Screen): void {
    if (!this.screen) this.opener = document.activeElement;
    if (this.screen) this.onLeave();
    this.screen = screen;
    const heading = h(screen.isVerdict ? "h2.large" : "h2", { id: newId(), tabindex: "-1" }, screen.title);
    const scrim = h("div.scrim");
    // A stray touch must not throw away a form, or dice that are half entered.
    if (!screen.tall) scrim.addEventListener("click", () => this.close());
    const top = h(
      "div.top",
      {},
      screen.back && button("‹", screen.back, { class: "icon", "aria-label": "Back" }),
      h("div.titles", {}, heading, screen.subtitle && h("p.note", {}, screen.subtitle)),
      button("×", () => this.close(), { class: "icon", "aria-label": "Close" }),
    );
    const attributes = { role: "dialog", "aria-labelledby": heading.id, "data-tall": screen.tall };
    const body = h("div.body", { tabindex: "0", role: "group", "aria-labelledby": heading.id }, screen.body);
    fill(
      this.element,
      scrim,
      h(
        "section.panel",
        attributes,
        top,
        body,
        screen.dock && h(screen.wideDock ? "div.foot.wide" : "div.foot", {}, screen.dock),
      ),
    );
    this.element.hidden = false;
    this.fit();
    heading.focus({ preventScroll: true });
    // A phone's Back then closes the panel, and does not leave the page.
    const state = history.state as { hasPanel?: boolean } | null;
    if (!state?.hasPanel) history.pushState({ ...state, hasPanel: true }, "");
  }

  close(): void {
    if (!this.screen) return;
    this.screen.onClose?.();
    this.screen = undefined;
    this.onLeave();
    this.element.hidden = true;
    fill(this.element);
    this.fit();
    if (this.opener instanceof HTMLElement) this.opener.focus({ preventScroll: true });
  }

  private fit(): void {
    this.board.inert = this.screen !== undefined && !BESIDE_THE_BOARD.matches;
  }
}
