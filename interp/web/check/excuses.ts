// Why a unit would not take its check in a game: it is retiring, say, or has lost more than it had.

import { parse } from "../engine/answers";
import type { Lane } from "../engine/lane";
import type { Question, Source } from "../engine/protocol";

/** Only a roll says so, whatever its dice. Gives the rules' own words, or null if a later request took the lane. */
export async function excusesFor(lane: Lane, source: Source, question: Question): Promise<string[] | null> {
  const reply = await lane.run({ kind: "roll", source, question, forms: ["json"] });
  return reply && (reply.status === "ok" ? parse("roll", reply).excused : []);
}
