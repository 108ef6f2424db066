// One command of the log. A game file keeps only the text that a terminal showed, wrapped and lined up with spaces.
// This reads its paragraphs back into steps and changes, so that they fit any screen.

import { workingView } from "../conversation/working";
import type { Step } from "../engine/answers";
import { type Child, h } from "../views/dom";

const JOURNAL_WIDTH = 72;
const INDENT = 4;
const AMOUNT = /^([-+]?\d[\d./%]*|=)$/;
const REASON = "  Because: ";
/** "Red: lost 0 → 2, shaken → yes" */
const CHANGES = /^(\S.*?): ([\p{L}\d_.]+ .*→.*)$/u;
const BEFORE_A_CHANGE = /, (?=[\p{L}\d_.]+ [^,→]*→)/u;

function step(kind: string, [label = "", ...ref]: string[], amount = "", depth = 0): Step {
  return { kind, label, ref: ref.join(" "), amount, depth };
}

function cellsOf(line: string): string[] {
  return line.trim().split(/ {2,}/);
}

/** A line goes on from the one above if its first word would not have fitted there. */
function unwrapped(lines: string[]): string {
  const goesOn = (line: string, above: string): boolean =>
    above.length <= JOURNAL_WIDTH && above.length + 1 + line.search(/ |$/) > JOURNAL_WIDTH;
  return lines.reduce((text, line, index) => text + (goesOn(line, lines[index - 1] ?? "") ? " " : "\n") + line);
}

/** A check's name, its reasons, and then rows of amount, label and section. The last amount is that of the result. */
function working(lines: string[]): Step[] {
  const steps = lines.map((line) => {
    if (line.startsWith(REASON)) return step("reason", cellsOf(line.slice(REASON.length)));
    if (!line.startsWith(" ")) return step("check", cellsOf(line));
    const cells = cellsOf(line);
    const amount = cells.length > 1 && AMOUNT.test(cells[0] ?? "") ? (cells.shift() ?? "") : "";
    const column = line.indexOf(cells[0] ?? "", line.indexOf(amount) + amount.length);
    const kind = amount === "=" ? "result" : amount ? "amount" : "throw";
    return step(kind, cells, amount, Math.floor(column / INDENT) - 1);
  });
  const last = steps.filter(({ amount }) => amount).at(-1);
  if (last) last.kind = "result";
  return steps;
}

/** "half_move → yes" is "Half move: yes". */
function inWords(change: string): string {
  const words = change.replace(/ (→ )?/, ": ").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function changesView(paragraph: string): Child {
  const lines = paragraph.replaceAll("\n  ", " ").split("\n");
  const items = lines.map((line) => {
    const [, unit, changes = line] = CHANGES.exec(line) ?? [];
    const each = changes.split(BEFORE_A_CHANGE).map((change) => h("li", {}, unit ? inWords(change) : change));
    return [unit && h("b", {}, unit), h("ul", {}, each)];
  });
  return h("div.changed", {}, items);
}

function paragraphView(paragraph: string): Child {
  const lines = paragraph.split("\n");
  if (CHANGES.test(lines[0] ?? "")) return changesView(paragraph);
  if (lines.some((line) => line.startsWith("  "))) return workingView(working(lines), "h4");
  return h("p.remark", {}, unwrapped(lines));
}

export function logEntryView(command: string, text: string): HTMLElement {
  const paragraphs = text.split("\n\n").map((each) => each.trimEnd());
  return h("div.entry.logged", {}, h("strong", {}, command), paragraphs.filter(Boolean).map(paragraphView));
}
