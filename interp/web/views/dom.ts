// Builds elements. A string given as a child is always text, never markup.

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | boolean | undefined>;

function nodes(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? nodes(child) : child ? [child] : []));
}

/** `tag` may be followed by classes, as in "p.note.small". */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name as Tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  for (const node of nodes(children)) element.append(node);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren();
  for (const node of nodes(children)) element.append(node);
}

let lastId = 0;

export function newId(): string {
  return `part-${++lastId}`;
}

export function button(label: string, action: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", () => void action());
  return element;
}

export function textBox(attributes: Attributes = {}): HTMLInputElement {
  const untouched = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  return h("input", { type: "text", ...untouched, ...attributes });
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  control.id ||= newId();
  return h("div.labelled", {}, h("label", { for: control.id }, label), control);
}

export function option(value: string, label: string): HTMLOptionElement {
  return h("option", { value }, label);
}

/** Leaves a control alone if it has the value, so that the caret of someone who is typing stays where it is. */
export function showValue(control: HTMLInputElement | HTMLSelectElement, value: string): void {
  if (control.value.trim() !== value.trim()) control.value = value;
}

/** Lets the keyboard reach and scroll something that may not fit. */
export function scroller(label: string, ...children: Child[]): HTMLElement {
  return h("div.scroller", { role: "group", "aria-label": label, tabindex: "0" }, children);
}

/** A button that asks for a file, or with `multiple` for several. */
export function fileButton(
  label: string,
  onFiles: (files: [File, ...File[]]) => unknown,
  { multiple, ...attributes }: Attributes = {},
): Child {
  const picker = h("input", { type: "file", multiple, hidden: true });
  picker.addEventListener("change", () => {
    const [first, ...others] = picker.files ?? [];
    picker.value = "";
    if (first) onFiles([first, ...others]);
  });
  return [button(label, () => picker.click(), attributes), picker];
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h("section.card", {}, title && h("h2", {}, title), children);
}

/** The head of a table. A column with no text is a picture. */
export function headings(texts: string[]): HTMLElement {
  const cells = texts.map((text) =>
    text ? h("th", { scope: "col" }, text) : h("td.picture", { "aria-hidden": "true" }),
  );
  return h("thead", {}, h("tr", {}, cells));
}

/** A cell with a bar for each share, from 0 to 1. */
export function barCell(...shares: number[]): HTMLElement {
  const tracks = shares.map((share) => {
    const bar = h("div.bar", { hidden: share === 0 });
    bar.style.width = `${100 * share}%`;
    return h("div.track", {}, bar);
  });
  return h("td.picture", { "aria-hidden": "true" }, tracks);
}

/** If it is `centred`, the bar runs left or right from the middle, for a share from -1 to 1. */
export function shiftCell(share: number, centred: boolean): HTMLElement {
  const cell = barCell(Math.abs(share) / (centred ? 2 : 1));
  if (centred) cell.classList.add(share < 0 ? "fewer" : "more");
  return cell;
}
