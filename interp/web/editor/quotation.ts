// A rule as it is written, for a tooltip or for the start of a house rule.

import type { Lane } from "../engine/lane";
import type { Compiled } from "../state/session";

export interface Quotation {
  text: string;
  /** The library quotes a rule as it was declared, so its rows may no longer be those in force. */
  isAmended: boolean;
}

const AMEND_LINE = /^[ \t]*amend[ \t]+([\p{L}\p{M}\p{N}_]+)/gimu;

export async function quote(lane: Lane, { source, files }: Compiled, name: string): Promise<Quotation> {
  const reply = await lane.run({ kind: "show", source, name, form: "text", asWritten: true });
  const amended = files.flatMap(([, text]) => [...text.matchAll(AMEND_LINE)].map(([, each]) => each?.toLowerCase()));
  return { text: (reply?.output.text ?? "").trimEnd(), isAmended: amended.includes(name.toLowerCase()) };
}
