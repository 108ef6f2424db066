// Looking back: the log, and the report on each battle.

import { download } from "../state/files";
import { type Child, h } from "../views/dom";
import { counted } from "../views/figures";
import { type BattleStory, read, type UnitStory } from "./answers";
import { logEntryView } from "./log_entry";
import type { Table } from "./table";

const STEPS_AT_FIRST = 50;

export async function showLog(table: Table, back: () => void, most = STEPS_AT_FIRST): Promise<void> {
  const reply = await table.look({ command: `log ${most}` });
  if (!reply) return;
  const steps = read("log", reply).log.reverse();
  const entries = steps.map(({ battle, turn, command, text }, index) => [
    (battle !== steps[index - 1]?.battle || turn !== steps[index - 1]?.turn) &&
      h("h3", {}, `Battle ${battle}, turn ${turn}`),
    logEntryView(command, text),
  ]);
  const more = async (): Promise<void> => {
    await showLog(table, back, 4 * most);
    table.panel.element.querySelectorAll(".entry")[most]?.scrollIntoView();
  };
  table.panel.show({
    title: "The log",
    subtitle: "The latest comes first",
    body: [
      steps.length > 0 ? entries : h("p", {}, "Nothing has happened yet."),
      table.board.done > most && table.button("Show earlier commands", more),
    ],
    back,
  });
}

function unitView({ name, shown, changes, afterwards, tests, left }: UnitStory): Child {
  const changed = (all: UnitStory["changes"]): Child =>
    all.map(({ label, from, to }) => h("li", {}, `${label}: ${from} → `, h("b", {}, to)));
  return h(
    "div.entry",
    {},
    h("strong", {}, name ?? "The whole battle"),
    h(
      "div.figures",
      {},
      shown.map(({ label, text }) => text && h("span.figure", {}, h("small", {}, label), " ", text, " ")),
    ),
    h(
      "ul",
      {},
      tests.map(({ turn, check, result }) => h("li", {}, `Turn ${turn}, ${check}: `, h("b", {}, result))),
      changed(changes),
      left && h("li", {}, "Left the game"),
    ),
    afterwards.length > 0 && [h("p.note", {}, "Afterwards"), h("ul", {}, changed(afterwards))],
  );
}

export function battleView({ battle, turns, over, unrecorded, units, luck }: BattleStory): Child {
  const told = units.filter(
    ({ changes, afterwards, tests, left }) => left || changes.length + afterwards.length + tests.length > 0,
  );
  const sides = [...new Set(told.map(({ side }) => side))];
  const throws = luck.map(({ side, die, count, total, expected }) =>
    h(
      "li",
      {},
      side && `${side}: `,
      `${count} × ${die} came to `,
      h("b", {}, String(total)),
      `, against ${+expected.toFixed(1)} expected`,
    ),
  );
  return h(
    "section.story",
    {},
    h("h3", {}, over ? `Battle ${battle}: ${counted(turns, "turn")}` : `Battle ${battle}, so far`),
    unrecorded > 0 && h("p.note", {}, `This leaves out ${counted(unrecorded, "command")} played under Muster 1.0.`),
    told.length + unrecorded === 0 && h("p.note", {}, "Nothing has happened to any unit."),
    sides.map((side) =>
      h(
        "div.side",
        { "data-side": side?.toLowerCase() },
        side && h("h4", {}, side),
        told.filter((unit) => unit.side === side).map(unitView),
      ),
    ),
    throws.length > 0 && h("div.entry", {}, h("strong", {}, "Luck"), h("ul", {}, throws)),
  );
}

export async function showReport(table: Table, back: () => void): Promise<void> {
  const reply = await table.look({ command: "report" });
  if (!reply) return;
  const save = async (): Promise<void> => {
    const page = await table.look({ command: "report", form: "html" });
    if (page) download(`${table.game.entry.name}, report.html`, page.output.html ?? "");
  };
  const battles = read("report", reply).battles.reverse();
  table.panel.show({
    title: "The report",
    subtitle: table.game.entry.name,
    body: battles.map((battle) => [battleView(battle), battle.said.map((words) => h("p.remark", {}, words))]),
    dock: table.button("Save it as a page to print", save, { class: "wide" }),
    back,
  });
}
