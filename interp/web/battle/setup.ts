// Starting a game: its options, and its army.

import { changed, NO_GAME } from "../engine/blocks";
import { type GameImage, type Problem, randomSeed, type RawFile, rawFile } from "../engine/protocol";
import { stemOf } from "../state/file_store";
import { download } from "../state/files";
import type { Session } from "../state/session";
import { readRoster } from "../state/workbook";
import { button, type Child, fill, h, labelled, newId, textBox } from "../views/dom";
import { attempt } from "../views/notices";
import { failureView, problemView } from "../views/problems";
import { troubleSpot } from "./form";
import { askOnce, describe, type Offer, settingsView } from "./rules";

declare const ARMIES: Record<string, string>; // From build.ts: a roster for each bundled ruleset.

/** It has no `accept`, with which a phone greys out every file whose ending it does not know. */
export function filePicker(open: (file: File) => Promise<void>): HTMLInputElement {
  const picker = h("input", { type: "file", hidden: true });
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (!file) return;
    picker.setAttribute("aria-busy", "true");
    void attempt(() => open(file)).finally(() => picker.removeAttribute("aria-busy"));
  });
  return picker;
}

/** Gives the choices, and a way to read the roster that is chosen. */
function armyChooser(ready: RawFile | undefined, onChange: () => void): [Child, () => RawFile | undefined] {
  const group = newId();
  const way = (label: string, note: HTMLElement): [HTMLElement, HTMLInputElement] => {
    const radio = h("input", { type: "radio", name: group, "aria-label": label });
    radio.addEventListener("change", onChange);
    return [h("label.way", {}, radio, h("span", {}, label, note)), radio];
  };
  const fileName = h("small", {}, "Excel or CSV, with a row for each unit");
  const [readyWay, isReady] = way("Ready-made armies", h("small", {}, "Both sides, ready to fight"));
  const [fileWay, isFile] = way("From a spreadsheet", fileName);
  const [handWay, isByHand] = way("Add units by hand", h("small", {}, "Start with an empty table"));
  let own: RawFile | undefined;
  const picker = filePicker(async (file) => {
    own = await readRoster(file);
    fill(fileName, own.name);
    isFile.checked = true;
    onChange();
  });
  // It is chosen only once there is a file.
  isFile.addEventListener("click", (event) => {
    event.preventDefault();
    picker.click();
  });
  (ready ? isReady : isByHand).checked = true;
  const copy =
    ready &&
    button("Save the ready-made armies, to edit", () => download(ready.name, new Blob([ready.bytes])), {
      class: "quiet",
    });
  return [
    [h("div.ways", { role: "radiogroup", "aria-label": "Armies" }, ready && readyWay, fileWay, handWay), picker, copy],
    () => (isFile.checked ? own : isReady.checked ? ready : undefined),
  ];
}

export interface SetupHooks {
  back(): void;
  start(name: string, image: GameImage, warnings: Child[]): Promise<void>;
}

export async function setupView(session: Session, { path, title }: Offer, hooks: SetupHooks): Promise<HTMLElement> {
  const source = session.sourceOf(path);
  const [described, summary] = await describe(session, source);
  const top = h(
    "div.top",
    {},
    button("‹", () => hooks.back(), { class: "icon", "aria-label": "Back" }),
    h("div.titles", {}, h("h2", {}, summary?.title ?? title)),
  );
  if (!summary)
    return h(
      "div.setup",
      {},
      top,
      h("div.body", {}, h("h3", {}, "These rules have a mistake"), failureView(described).slice(0, 3)),
    );

  // A house rule gets the armies of the ruleset that it amends.
  const base = described.files.map(([used]) => stemOf(used)).find((stem) => Object.hasOwn(ARMIES, stem));
  const ready = base === undefined ? undefined : rawFile(`${base}.csv`, ARMIES[base] ?? "");
  const trouble = troubleSpot();
  const [armies, roster] = armyChooser(ready, () => fill(trouble));
  const name = textBox({
    value: `Game of ${new Date().toLocaleDateString("en-GB", { day: "numeric", month: "short" })}`,
    maxlength: "80",
    autocapitalize: "sentences",
  });
  const chosen = new Map<string, string>();
  const settings = summary.inputs.filter(({ derived, type }) => !derived && type !== "unit");

  const start = async (): Promise<void> => {
    // While a roster is still being read, the battle would start with the armies that were chosen before.
    if (element.hasAttribute("aria-busy") || element.querySelector("input[aria-busy]")) return;
    element.setAttribute("aria-busy", "true");
    const inputs = [...chosen].map((pair) => pair.join("="));
    const reply = await askOnce(session, { kind: "start", source, inputs, roster: roster(), seed: randomSeed() });
    const rowOf = ({ file, line }: Problem): Child => line > 0 && file === roster()?.name && `Row ${line}: `;
    const problems = reply.problems.map((problem) => problemView(problem, rowOf(problem)));
    if (reply.change) await hooks.start(name.value.trim() || title, changed(NO_GAME, reply.change), problems);
    else fill(trouble, reply.problems.some(({ isError }) => isError) ? problems : failureView(reply));
    element.removeAttribute("aria-busy");
  };
  const element = h(
    "div.setup",
    {},
    top,
    h(
      "div.body",
      {},
      h("h3", {}, "Armies"),
      armies,
      settingsView(
        "Options",
        settings.filter(({ of }) => of === "option"),
        chosen,
      ),
      settingsView(
        "Conditions",
        settings.filter(({ of }) => of !== "option"),
        chosen,
      ),
      labelled("Name of the game", name),
      h("p.note", {}, summary.source),
    ),
    h("div.foot", {}, trouble, button("Start the battle", start, { class: "primary wide" })),
  );
  return element;
}
