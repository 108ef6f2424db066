// What is done less often than once a turn.

import { download } from "../state/files";
import { fill, h, labelled, textBox } from "../views/dom";
import { changeRules } from "./adopt";
import { addUnit } from "./edit";
import { troubleSpot } from "./form";
import { showLog, showReport } from "./history";
import { perform } from "./resolve";
import type { Table } from "./table";
import { listButton } from "./unit";

function endBattle(table: Table): void {
  const trouble = troubleSpot();
  const end = (): Promise<void> => perform(table, { command: "end battle", title: "After the battle" }, trouble);
  table.panel.show({
    title: `End battle ${table.board.battle}?`,
    body: h(
      "p",
      {},
      "Whatever is due is resolved first. The armies then go on to the next battle, with all that lasts. Undo can take this back.",
    ),
    dock: [trouble, table.button("End the battle", end, { class: "primary wide" })],
    back: () => showMenu(table),
  });
}

function rename(table: Table): void {
  const trouble = troubleSpot();
  const name = textBox({ value: table.game.entry.name, maxlength: "80", autocapitalize: "sentences" });
  const save = async (): Promise<void> => {
    const setback = name.value.trim() ? await table.game.keep(name.value.trim()) : undefined;
    if (setback) return fill(trouble, h("div.problem", {}, "The browser could not store the new name."));
    table.panel.close();
    table.refresh();
  };
  table.panel.show({
    title: "Rename the game",
    body: labelled("Name of the game", name),
    dock: [trouble, table.button("Save", save, { class: "primary wide" })],
    back: () => showMenu(table),
  });
}

export function showMenu(table: Table): void {
  const item = (label: string, action: () => unknown, note: string | null = null): HTMLElement =>
    listButton(table, label, note, action);
  const back = (): void => showMenu(table);
  const saveRoster = async (): Promise<void> => {
    const reply = await table.look({ command: "export", form: "csv" });
    if (reply) download(`${table.game.entry.name}.csv`, reply.output.csv ?? "");
  };
  const endTurn = (): Promise<void> => perform(table, { command: "end turn", title: "End of the turn" });
  table.panel.show({
    title: table.game.entry.name,
    subtitle: `Battle ${table.board.battle}, turn ${table.board.turn}`,
    body: h(
      "div.columns",
      {},
      h(
        "div.list",
        {},
        item("The log", () => showLog(table, back)),
        item("The report", () => showReport(table, back)),
        item("Add a unit", () => addUnit(table)),
        table.board.queue.length > 0 && item("End turn", endTurn, "Resolves what is due first"),
        item("End the battle", () => endBattle(table)),
        item("Change the rules", () => changeRules(table, back)),
      ),
      h(
        "div.list",
        {},
        item("Save the game as a file", () => table.saveFile(), "For another device, or the muster command"),
        item("Save the roster", saveRoster),
        item("Rename the game", () => rename(table)),
        item("All games", () => table.leave()),
      ),
    ),
  });
}
