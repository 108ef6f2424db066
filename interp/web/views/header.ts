// The top of the page: the ruleset, the three views, and light or dark.

import type { Session } from "../state/session";
import { withStorage } from "../state/file_store";
import { button, fill, h, option } from "./dom";

const THEME_KEY = "muster:theme";

function themeSwitch(): HTMLElement {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = withStorage((storage) => storage.getItem(THEME_KEY));
  const isDark = (): boolean => (chosen ? chosen === "dark" : system.matches);
  const apply = (): void => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    element.setAttribute("aria-pressed", String(isDark()));
  };
  const toggle = (): void => {
    const wanted = isDark() ? "light" : "dark";
    // Choosing what the system has goes back to following it.
    chosen = (wanted === "dark") === system.matches ? "" : wanted;
    withStorage((storage) => storage.setItem(THEME_KEY, chosen ?? ""));
    apply();
  };
  const element = button("", toggle, { class: "theme", "aria-label": "Dark colours", title: "Light or dark" });
  system.addEventListener("change", apply);
  apply();
  return element;
}

function rulesChooser(session: Session): HTMLElement {
  const list = h("select.rules", { "aria-label": "Ruleset" });
  list.addEventListener("change", () => session.open(list.value));
  session.on(["opened", "filed"], () => {
    const own = session.fileStore.paths().map((path) => option(path, path.replace(/\.rules$/, "")));
    const bundled = session.bundled.map(({ name, title }) => option(name, title || name));
    fill(
      list,
      own.length > 0 && h("optgroup", { label: "Your rules" }, own),
      h("optgroup", { label: "Bundled" }, bundled),
    );
    list.value = session.path;
  });
  session.on(["compiled"], () => (document.title = `${session.compiled?.summary.title ?? session.path} · Muster`));
  return list;
}

export function header(session: Session, tabs: HTMLElement): HTMLElement {
  return h("header", {}, h("h1", {}, h("span", {}, "Muster")), rulesChooser(session), tabs, themeSwitch());
}
