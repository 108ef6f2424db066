// How every answer in Design is worked out, and the units that a scenario starts with.

import { type Question, type QuestionRequest, rawFile, type Source } from "../engine/protocol";
import { readText } from "../state/files";
import type { Session } from "../state/session";
import { readRoster } from "../state/workbook";
import { button, fileButton, fill, h } from "../views/dom";
import { attempt } from "../views/notices";
import { ListSetting, type Offer } from "./settings";

interface Roster {
  name: string;
  text: string;
}

const WITHIN = 1e-6;
const METHODS: Offer[] = [
  { value: "", label: "Exact if it can be" },
  { value: "exact", label: "Exact only" },
  { value: "bounds", label: "Bounds" },
  ...[1e3, 1e4, 1e5, 1e6].map((trials) => ({
    value: String(trials),
    label: `${trials.toLocaleString("en")} trials`,
    group: "Simulation",
  })),
];

export function rosterOf(session: Session): Question["roster"] {
  const roster = session.recall("roster") as Roster | undefined;
  return roster && rawFile(roster.name, roster.text);
}

export function rosterChooser(session: Session, invitation: string): HTMLElement {
  const element = h("div.roster");
  const use = (roster?: Roster): void => {
    session.keep("roster", roster);
    session.ask({});
  };
  const open = async (file: File): Promise<void> => {
    const raw = await readRoster(file);
    use({ name: raw.name, text: await readText(session.engine, raw) });
  };
  const picker = fileButton(invitation, ([file]) => attempt(() => open(file)), { class: "quiet" });
  const remove = button("Leave it out", () => use(), { class: "quiet" });
  session.on(["compiled", "asked"], () => {
    const roster = session.recall("roster") as Roster | undefined;
    fill(element, roster ? [`With the units in ${roster.name}. `, remove] : picker);
  });
  return element;
}

export class Method {
  readonly element: HTMLElement;
  private readonly list: ListSetting;

  constructor(private readonly session: Session) {
    this.list = new ListSetting(session, "method", "Method");
    const roster = rosterChooser(session, "Start from a roster…");
    this.element = h("div.stack", {}, this.list.element, roster);
    session.on(["compiled", "asked"], () => {
      this.list.offer(METHODS);
      roster.hidden = !this.takesRoster();
    });
  }

  request(kind: "odds" | "diff" | "tune", source: Source, asked: Question): QuestionRequest {
    const way = this.list.offer(METHODS);
    const trials = /^\d/.test(way) ? BigInt(way) : undefined;
    const method = { ...asked.method, exact: way === "exact", within: way === "bounds" ? WITHIN : 0 };
    const roster = asked.check && this.takesRoster() ? rosterOf(this.session) : undefined;
    return {
      kind: trials && kind === "odds" ? "simulate" : kind,
      source,
      question: { ...asked, method, trials, roster },
      forms: kind === "tune" ? ["json", "csv"] : ["json", "svg", "csv"],
    };
  }

  private takesRoster(): boolean {
    return this.session.check()?.kind === "scenario";
  }
}
