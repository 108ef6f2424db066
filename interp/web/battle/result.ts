// What came of a command: a screen if the rules had anything to say, and otherwise a line on the board.

import { workingView } from "../conversation/working";
import type { Reply } from "../engine/protocol";
import { type Child, h } from "../views/dom";
import { counted } from "../views/figures";
import { announce } from "../views/notices";
import { type Action, type Change, read } from "./answers";
import { battleView } from "./history";
import { type Errand, perform, resolveNext } from "./resolve";
import type { Table } from "./table";

const MOST_CHANGES = 200;

function changesView(changes: Change[]): HTMLElement {
  const rows = changes
    .slice(0, MOST_CHANGES)
    .map(({ unit, label, from_text, to_text }, index) => [
      unit !== changes[index - 1]?.unit &&
        h("tr", {}, h("th", { colspan: "2", scope: "colgroup" }, unit ?? "The whole battle")),
      h("tr", {}, h("td", {}, label), h("td", {}, from_text, " → ", h("b", {}, to_text))),
    ]);
  return h("table.changes", {}, h("tbody", {}, rows));
}

function inOneLine({ changes, remark }: Action): string {
  const units = new Set(changes.map(({ unit }) => unit));
  const words = changes.map(({ label, to_text }) => `${label} → ${to_text}`).join("; ");
  if (remark || changes.length === 0) return remark.split("\n")[0] ?? "";
  return units.size > 1 ? `${units.size} units have changed.` : [changes[0]?.unit, words].filter(Boolean).join(": ");
}

function nextSteps(table: Table): Child {
  const { queue } = table.board;
  return h(
    "div.thumb-bar",
    {},
    table.button("Undo", () => perform(table, { command: "undo" })),
    queue.length > 0
      ? table.button(`Next check (${queue.length} due)`, () => resolveNext(table), { class: "primary due" })
      : table.button("Done", () => table.panel.close(), { class: "primary" }),
  );
}

/** After a quiet event, the remark is mostly the conditions of triggers, as the rules' file has them. So it is folded. */
function remarkView(remark: string, isQuiet: boolean): Child {
  const words = h("p.remark", {}, remark.trim());
  if (!isQuiet) return words;
  return [
    h("div.orders", {}, h("p", {}, "This calls for no check.")),
    h("details", {}, h("summary", {}, "The details"), words),
  ];
}

/** Gives whether it took a screen. If not, the panel is left as it was. */
export function showResult(table: Table, errand: Errand, reply: Reply, madeDue: boolean): boolean {
  const action = read("action", reply);
  const { steps, checks, changes, remark, battles } = action;
  const { turn } = table.board;
  const turnEnded = turn > table.turnBefore && `Turn ${turn} begins.`;
  if (steps.length === 0 && !battles && !(remark && errand.event)) {
    table.tell(h("p", {}, (!remark && turnEnded) || inOneLine(action)));
    return false;
  }
  const only = checks.length === 1 && !battles && steps[0]?.kind === "check" ? checks[0] : undefined;
  // Of several units, the remark names any that refused, which must not be missed.
  const isForOne = errand.event !== undefined && errand.odds !== undefined;
  const isQuiet = isForOne && steps.length === 0 && !madeDue && !turnEnded;
  const body = h(
    "div.told",
    {},
    workingView(only ? steps.slice(1) : steps),
    remark && remarkView(remark, isQuiet),
    turnEnded && h("p.remark", {}, turnEnded),
    battles?.map(battleView),
    changes.length > 0 &&
      !battles &&
      h(
        "details",
        { open: checks.length === 0 && !turnEnded },
        h("summary", {}, counted(changes.length, "change")),
        changesView(changes),
      ),
  );
  table.panel.show({
    title: only?.label ?? errand.title ?? "Done",
    subtitle: only ? steps[0]?.label : errand.subtitle,
    body,
    dock: nextSteps(table),
    isVerdict: only !== undefined,
  });
  if (!battles) body.querySelector(".orders")?.scrollIntoView({ block: "nearest" });
  announce(steps.flatMap(({ kind, label }) => (kind === "said" ? [label] : [])).join(" "));
  return true;
}
