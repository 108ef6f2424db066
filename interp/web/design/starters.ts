// New files, and the text that each starts with.

import type { Editor } from "../editor/editor";
import { quote } from "../editor/quotation";
import type { Check } from "../engine/answers";
import { Lane } from "../engine/lane";
import { folderOf, stemOf } from "../state/file_store";
import type { Session } from "../state/session";

const MOST_RULES_QUOTED = 12;
const MOST_LINES_QUOTED = 30;

function quoted(text: string): string {
  return `"${text.replace(/["“”]/g, "'").replace(/[\\{]/g, "\\$&")}"`;
}

/** As a `use` line must spell it. */
export function spellingOf(session: Session, path: string): string {
  const stem = stemOf(path);
  return !path.endsWith(".rules") || session.fileNameFor(stem) === `${stem}.rules` ? stem : quoted(stem);
}

async function commentOn({ compiled }: Session, lane: Lane, { name, values }: Check): Promise<string> {
  if (!compiled) return "";
  const { text, isAmended } = await quote(lane, compiled, name);
  const lines = text.split("\n");
  if (lines.length > MOST_LINES_QUOTED) lines.splice(MOST_LINES_QUOTED, Infinity, "  …");
  if (isAmended) lines.push("That was before it was amended.");
  if (values) lines.push(`Its results: ${values.map(({ value }) => value).join(", ")}`);
  return lines.map((line) => `# ${line}`.trimEnd() + "\n").join("");
}

/** It quotes the charts and modifiers of the open rules, so that the user can see what there is to change. */
export async function houseRule(session: Session, title: string): Promise<string> {
  const base = spellingOf(session, session.path);
  const checks = session.compiled?.summary.checks ?? [];
  const amendable = ["chart", "modifiers", "table"].flatMap((kind) => checks.filter((check) => check.kind === kind));
  const others = amendable.slice(MOST_RULES_QUOTED).map(({ name }) => name);
  const lane = new Lane(session.engine);
  const quotations = [];
  for (const check of amendable.slice(0, MOST_RULES_QUOTED)) quotations.push(await commentOn(session, lane, check));
  lane.cancel();
  return [
    `ruleset ${quoted(title)}\nuse ${base}\n`,
    quotations.length > 0 ? "# What there is to change:\n" : "",
    ...quotations,
    others.length > 0 ? `# And also: ${others.join(", ")}\n` : "",
    `# Write only what you change. The rest stays as it is.
#   To change rows of a chart:  amend NAME { 8-10 | result }
#   To add a modifier:          amend NAME { +1 "Label" if condition }
#   To take one out:            amend NAME { remove "Label" }

`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function firstChart(title: string): string {
  return `ruleset ${quoted(title)}

scale Nerve { stands, wavers "Wavers, and may not advance", flees }

unit Regiment {
  colours: flag "Has its colours"
  losses:  0..5 "Stands lost"
}

modifiers heart for Regiment {
  +1 "Colours flying"  if colours
  -1 "Each stand lost" per losses
}

chart morale for Regiment on 2d6 + heart {
  8 or more | stands
  5-7       | wavers
  4 or less | flees
}
`;
}

/** A file goes beside the one that is open, where `use` looks. The question stays as it is. */
export function startFile(session: Session, editor: Editor, title: string, text: string): void {
  session.open(session.fileStore.add(folderOf(session.path) + session.fileNameFor(title), text), session.situation());
  editor.goToEnd();
}

export async function addRules(session: Session, editor: Editor, text: string): Promise<void> {
  if (session.isOwn()) editor.append(text);
  else startFile(session, editor, "House rules", (await houseRule(session, "House rules")) + text);
}
