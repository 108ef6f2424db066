// Reporting: what can happen to a unit, to several, or to the whole battle; then the form for one such event.

import { type Child, fill, h } from "../views/dom";
import type { Rule } from "./answers";
import { standingView } from "./board";
import { command, type Inputs, nameOfAll } from "./commands";
import { editUnits } from "./edit";
import { Form, troubleSpot } from "./form";
import { LiveOdds } from "./odds";
import { converse, type Errand, perform, takeCheck } from "./resolve";
import type { Table } from "./table";

function errandFor(units: string[], rule: Rule, isEvent: boolean, inputs: Inputs): Errand {
  const words = (verb: string): string => command(verb, units, rule.name, inputs);
  return {
    command: words(isEvent ? "" : "take"),
    title: nameOfAll(units),
    subtitle: rule.label,
    odds: units.length > 1 ? undefined : { command: words("odds"), unit: units[0] ?? null },
    event: isEvent ? rule.name : undefined,
    fields: rule.inputs,
  };
}

/** The controls are at the bottom, where the thumb is, and stay still while the odds change above them. */
function showForm(table: Table, units: string[], rule: Rule, isEvent: boolean): void {
  const odds = new LiveOdds(table.game, isEvent);
  const trouble = troubleSpot();
  const errand = (): Errand => errandFor(units, rule, isEvent, form.inputs());
  const follow = (): void => {
    const about = errand().odds;
    fill(trouble);
    if (about) void odds.show(about.command);
  };
  const form = new Form(table.board, follow);
  const confirm = (): Promise<void> => perform(table, errand(), trouble);
  table.panel.show({
    title: nameOfAll(units),
    subtitle: rule.label,
    body: [rule.meaning && h("p.meaning", {}, rule.meaning), odds.element],
    dock: [
      h("div.form", {}, form.rows(rule.inputs)),
      trouble,
      table.button(isEvent ? "Report it" : "Take it", confirm, { class: "primary wide" }),
    ],
    tall: true,
    wideDock: true,
    back: () => table.act(() => showUnits(table, units)),
  });
  follow();
}

/** With no inputs to give, it goes straight to whatever the rules ask. */
export async function begin(table: Table, units: string[], rule: Rule, isEvent: boolean): Promise<void> {
  if (rule.inputs.length > 0) showForm(table, units, rule, isEvent);
  else await converse(table, { ...errandFor(units, rule, isEvent, []), meaning: isEvent ? rule.meaning : null });
}

/** Those that have been reported most often in this game come first, and then the rules' own order holds. */
export function likeliestFirst(table: Table, events: Rule[]): Rule[] {
  const times = new Map(table.game.entry.reported);
  return [...events].sort((a, b) => (times.get(b.name) ?? 0) - (times.get(a.name) ?? 0));
}

export function listButton(table: Table, label: string, note: string | null, action: () => unknown): HTMLElement {
  return table.button(label, action, { "aria-label": label, "aria-description": note ?? undefined });
}

export async function showUnits(table: Table, units: string[]): Promise<void> {
  const help = await table.help(units);
  if (!help) return;
  const { board } = table;
  const only = units.length > 1 ? undefined : (units[0] ?? null);
  const unit = board.units.find(({ name }) => name === only);
  const events = (refused: boolean): HTMLElement[] =>
    likeliestFirst(table, help.events)
      .filter((event) => refused === (event.refused !== null))
      .map((event) => listButton(table, event.label, event.refused, () => begin(table, units, event, true)));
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
      help.events.length === 0 && units.length > 1 && h("p.note", {}, "There is no event that all of these can take."),
      folded("Not possible just now", events(true)),
      folded(
        "Take a check that is not due",
        help.checks.map((check) => listButton(table, check.label, null, () => begin(table, units, check, false))),
      ),
    ],
    dock: h(
      "div.thumb-bar.even",
      {},
      help.fields.length > 0 &&
        table.button(units.length > 0 ? "Edit" : "Set conditions", () => editUnits(table, units, help)),
      units.length > 0 && table.button("Pick more units", () => table.pickSeveral(units)),
    ),
  });
}
