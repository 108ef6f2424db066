// Reporting: what can happen to a unit, to several, or to the whole battle; then the form for one such event.

import { type Child, fill, h } from "../views/dom";
import type { Rule } from "./answers";
import { standingView } from "./board";
import { command, nameOfAll } from "./commands";
import { editUnits } from "./edit";
import { Form, troubleSpot } from "./form";
import { LiveOdds } from "./odds";
import { perform, takeCheck } from "./resolve";
import type { Table } from "./table";

function showForm(table: Table, units: string[], rule: Rule, isEvent: boolean): void {
  const odds = new LiveOdds(table.game);
  const trouble = troubleSpot();
  const words = (verb: string): string => command(verb, units, rule.name, form.inputs());
  const follow = (): void => {
    fill(trouble);
    if (units.length <= 1) void odds.show(words("odds"));
  };
  const form = new Form(table.board, follow);
  const titles = { title: nameOfAll(units), subtitle: rule.label };
  const confirm = (): Promise<void> =>
    perform(
      table,
      { command: words(isEvent ? "" : "take"), ...titles, event: isEvent ? rule.name : undefined },
      trouble,
    );
  const hasInputs = rule.inputs.length > 0;
  table.panel.show({
    ...titles,
    body: hasInputs ? form.rows(rule.inputs) : odds.element,
    dock: [
      trouble,
      hasInputs && odds.element,
      table.button(isEvent ? "Report it" : "Take it", confirm, { class: "primary wide" }),
    ],
    tall: hasInputs,
    back: () => table.act(() => showUnits(table, units)),
  });
  follow();
}

export function listButton(table: Table, label: string, note: string | null, action: () => unknown): HTMLElement {
  const element = table.button(label, action, { "aria-label": label, "aria-description": note ?? undefined });
  if (note) element.append(h("small", {}, note));
  return element;
}

export async function showUnits(table: Table, units: string[]): Promise<void> {
  const help = await table.help(units);
  if (!help) return;
  const { board } = table;
  const only = units.length > 1 ? undefined : (units[0] ?? null);
  const unit = board.units.find(({ name }) => name === only);
  const times = new Map(table.game.entry.reported);
  const likeliestFirst = [...help.events].sort((a, b) => (times.get(b.name) ?? 0) - (times.get(a.name) ?? 0));
  const events = (refused: boolean): HTMLElement[] =>
    likeliestFirst
      .filter((event) => refused === (event.refused !== null))
      .map((event) => listButton(table, event.label, event.refused, () => showForm(table, units, event, true)));
  const take = (check: Rule): unknown =>
    only === undefined || check.inputs.length > 0
      ? showForm(table, units, check, false)
      : takeCheck(table, { unit: only, check: check.name, label: check.label });
  const folded = (title: string, buttons: HTMLElement[]): Child =>
    buttons.length > 0 && h("details", {}, h("summary", {}, title), h("div.list", {}, buttons));
  const due = board.queue
    .filter((each) => each.unit === only)
    .map((each) => listButton(table, `${each.label} is due`, each.reasons.join("; "), () => takeCheck(table, each)));
  const likely = events(false);

  table.panel.show({
    title: nameOfAll(units),
    subtitle: unit
      ? unit.kind_label + (unit.parent ? `, under ${unit.parent}` : "")
      : units.length > 3
        ? units.join(", ")
        : undefined,
    body: [
      only !== undefined && h("div.standing", {}, standingView(unit ?? board, board.turn)),
      due.length > 0 && h("div.list.due", {}, due),
      likely.length > 0 && [h("h3", {}, "What happened?"), h("div.list", {}, likely)],
      folded("Not as things stand", events(true)),
      folded(
        "Take a check that is not due",
        help.checks.map((check) => listButton(table, check.label, null, () => take(check))),
      ),
    ],
    dock: h(
      "div.thumb-bar.even",
      {},
      table.button(units.length > 0 ? "Edit" : "Set conditions", () => editUnits(table, units, help)),
      units.length > 0 && table.button("Pick more units", () => table.pickSeveral(units)),
    ),
  });
}
