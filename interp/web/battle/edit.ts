// The umpire's own changes: setting fields, and adding or removing a unit.

import { quoted } from "../conversation/prompts";
import { type Child, fill, h, labelled, option, textBox } from "../views/dom";
import { type Help, read } from "./answers";
import { command, type Inputs, nameOfAll } from "./commands";
import { Form, troubleSpot } from "./form";
import { perform } from "./resolve";
import type { Table } from "./table";
import { showUnits } from "./unit";

/** Facts of the table change from minute to minute, so they come before what the roster gave. */
function fieldsView(form: Form, { fields }: Help): Child {
  const facts = fields.filter(({ asked }) => asked);
  const others = fields.filter(({ asked, option }) => !asked && !option);
  if (facts.length === 0 || others.length === 0) return form.rows([...facts, ...others]);
  return [h("h3", {}, "On the table"), form.rows(facts), h("h3", {}, "In the books"), form.rows(others)];
}

export function editUnits(table: Table, units: string[], help: Help): void {
  const trouble = troubleSpot();
  const form = new Form(table.board, () => fill(trouble), [], units.length > 1);
  const [only] = units.length === 1 ? units : [];
  const name = textBox({ value: only, autocapitalize: "words" });
  const save = async (): Promise<void> => {
    const renamed: Inputs = only !== undefined && name.value.trim() !== only ? [["name", name.value.trim()]] : [];
    const inputs = [...form.inputs(), ...renamed];
    const errand = { command: command("set", units, "", inputs), title: nameOfAll(units), fields: help.fields };
    if (inputs.length === 0) table.panel.close();
    else await perform(table, errand, trouble);
  };
  const remove = (): Promise<void> =>
    perform(table, { command: command("remove", units), title: nameOfAll(units) }, trouble);
  const options = help.fields
    .filter((field) => field.option)
    .map(({ label, value, allowed }) =>
      h("p.note", {}, `${label}: ${allowed?.find((each) => each.value === value)?.label ?? value ?? ""}`),
    );
  table.panel.show({
    title: nameOfAll(units),
    subtitle: "A change here can make a check due",
    body: [
      fieldsView(form, help),
      options.length > 0 && [h("h3", {}, "Options, fixed for this game"), options],
      only !== undefined && labelled("Name", name),
      units.length > 0 && table.button("Remove from the game", remove, { class: "quiet bad" }),
    ],
    dock: [trouble, table.button("Save", save, { class: "primary wide" })],
    tall: true,
    back: () => table.act(() => showUnits(table, units)),
  });
}

/** What a roster would give comes first. What only play changes is folded away. */
function newUnitView(form: Form, { fields }: Help): Child {
  const given = fields.filter(({ asked }) => !asked);
  const passing = given.filter(({ lasts }) => lasts);
  return [
    form.rows(given.filter(({ lasts }) => !lasts)),
    passing.length > 0 && h("details", {}, h("summary", {}, "How it stands in this battle"), form.rows(passing)),
  ];
}

/** The form stays as it is after each unit, because the next is usually much the same. */
export async function addUnit(table: Table): Promise<void> {
  const { kinds } = table.game.position.whole;
  if (kinds.length === 0) {
    table.panel.close();
    return table.tell(h("p", {}, "These rules have no units."));
  }
  const trouble = troubleSpot();
  const added = h("p.note", { role: "status" });
  const name = textBox({ autocapitalize: "words" });
  const kind = h(
    "select",
    {},
    kinds.map((each) => option(each.name, each.label)),
  );
  const fields = h("div.stack");
  let form = new Form(table.board);

  const showFields = async (): Promise<void> => {
    const reply = await table.look({ command: `help ${kind.value}` });
    form = new Form(table.board, () => fill(trouble), form.inputs());
    fill(fields, reply && newUnitView(form, read("help", reply)));
  };
  const add = async (): Promise<void> => {
    const title = name.value.trim();
    const words = command(`add ${kind.value} ${quoted(title)}`, [], "", form.inputs());
    const goOn = async (): Promise<void> => {
      name.value = "";
      fill(trouble);
      fill(added, `${title} has joined.`);
      await showFields();
      name.scrollIntoView({ block: "end" });
    };
    fill(added);
    await perform(table, { command: words, title }, trouble, goOn);
  };
  kind.addEventListener("change", () => void table.act(showFields));
  await showFields();
  table.panel.show({
    title: "Add a unit",
    body: [h("div.pair", {}, labelled("Name", name), labelled("Kind", kind)), fields],
    dock: [
      added,
      trouble,
      h(
        "div.thumb-bar",
        {},
        table.button("Done", () => table.panel.close()),
        table.button("Add it", add, { class: "primary" }),
      ),
    ],
    tall: true,
  });
}
