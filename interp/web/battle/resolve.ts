// Carrying out a command: whatever it asks, and then what came of it.

import {
  conversationOf,
  ConversationView,
  type Partner,
  type Progress,
  refusalView,
} from "../conversation/conversation";
import { asInput } from "../conversation/fields";
import type { Field } from "../conversation/prompts";
import type { Reply, Source } from "../engine/protocol";
import { withStorage } from "../state/file_store";
import { fill, h } from "../views/dom";
import { inUsersWords } from "../views/problems";
import { type Due, read } from "./answers";
import { command, type Inputs, nameOfAll, unitsOf } from "./commands";
import { LiveOdds } from "./odds";
import type { Screen } from "./panel";
import { showResult } from "./result";
import type { Table } from "./table";

/** A command, and how to present it. It is plain data, to be kept across a reload while it is asking. */
export interface Errand {
  command: string;
  title?: string;
  subtitle?: string;
  meaning?: string | null;
  /** If it is for one unit or the game: the command for its odds, and whose they are. */
  odds?: { command: string; unit: string | null };
  /** If it takes a check that is due: the command that overrules it. */
  drop?: string;
  /** If it reports an event. */
  event?: string;
  /** If it comes from a form: its fields, so that a refusal can call them by their labels. */
  fields?: Field[];
  files?: Source["files"];
}

interface Unfinished {
  /** It is of no use once the game has moved on, so nothing can be done twice. */
  stamp: string;
  errand: Errand;
  progress: Progress;
}

function keyFor({ game }: Table): string {
  return `muster:asking:${game.entry.id}`;
}

export function forgetErrand(table: Table): void {
  withStorage((storage) => storage.removeItem(keyFor(table)));
}

export async function resumeErrand(table: Table): Promise<void> {
  const left = withStorage((storage) => JSON.parse(storage.getItem(keyFor(table)) ?? "null") as Unfinished | null);
  if (left?.stamp === table.game.stamp) await converse(table, left.errand, undefined, left.progress);
}

function oddsHooks(odds: LiveOdds, about: NonNullable<Errand["odds"]>, isEvent: boolean): Partner["odds"] {
  return {
    element: isEvent ? undefined : odds.element,
    update: (facts, values) => {
      const supposed = facts.flatMap((fact, index) =>
        values[index] === fact.value ? [] : [{ ...fact, value: values[index] ?? "" }],
      );
      const inputs = supposed.map(({ name, value }): Inputs[number] => [name, value]);
      // The command has no way to suppose something of another unit.
      if (supposed.some(({ unit }) => unit && unit !== about.unit)) odds.hide();
      else void odds.show(command(about.command, [], "", inputs));
    },
  };
}

/** Nothing is carried out before a tap, so the first screen serves to confirm the command. */
export async function converse(table: Table, errand: Errand, first?: Reply, progress?: Progress): Promise<void> {
  const { game, panel } = table;
  const { stamp } = game;
  const { drop } = errand;
  const isEvent = errand.event !== undefined;
  const waiting = table.board.queue.length;
  const odds = new LiveOdds(game, isEvent);
  // An event's odds can be long, so they go in the body. Like a check's, they hold only until the first answer.
  const beforehand = h(
    "div.stack",
    {},
    errand.meaning && h("p.meaning", {}, errand.meaning),
    // The odds of an event of the whole battle rest on choices that are yet to be made, such as which unit acts.
    isEvent &&
      (errand.odds?.unit === null
        ? h("details", {}, h("summary", {}, "The odds, with the usual choices"), odds.element)
        : odds.element),
    drop && table.button("Overrule this check", () => perform(table, { command: drop }), { class: "quiet" }),
  );
  const partner: Partner = {
    isTitled: errand.odds !== undefined && !isEvent,
    confirmation: isEvent ? "Report it" : undefined,
    send: async (conversation, rehearsal) => {
      const request = { command: errand.command, conversation, rehearsal };
      if (game.stamp !== stamp) return null;
      const reply = await (rehearsal ? game.look(request) : table.play(request, errand.event));
      return panel.screen === screen || reply.change ? reply : null;
    },
    onDone: (reply) => finish(table, errand, reply, waiting),
    onProgress: (latest) => {
      const unfinished: Unfinished = { stamp, errand, progress: latest };
      beforehand.hidden = latest.given.length > 0;
      if (panel.screen === screen) withStorage((storage) => storage.setItem(keyFor(table), JSON.stringify(unfinished)));
    },
    odds: errand.odds && oddsHooks(odds, errand.odds, isEvent),
  };
  const view = new ConversationView(partner, progress);
  const screen: Screen = {
    title: errand.title ?? "",
    subtitle: errand.subtitle,
    body: [view.body, beforehand],
    dock: view.keys,
    tall: true,
    wideDock: true,
    onClose: () => {
      if (!beforehand.hidden || game.stamp !== stamp) return;
      table.tell(h("p", {}, "That was not finished, so it does not count."));
    },
  };
  panel.show(screen);
  await view.begin(first);
}

/** An event that has nothing to say leads straight to any check that it has made due. */
async function finish(table: Table, errand: Errand, reply: Reply, waitingBefore: number): Promise<void> {
  const madeDue = table.board.queue.length > waitingBefore;
  if (showResult(table, errand, reply, madeDue)) return;
  if (errand.event && madeDue) await resolveNext(table);
  else table.panel.close();
}

/** A refusal goes in `trouble`, which leaves the screen as it is; or with none, above the bar.
 * `stay` is called in place of showing the result, if the rules asked nothing and said nothing. */
export async function perform(
  table: Table,
  errand: Errand,
  trouble?: HTMLElement,
  stay?: () => Promise<void>,
): Promise<void> {
  const waiting = table.board.queue.length;
  const reply = await table.play(
    { command: errand.command, files: errand.files, conversation: conversationOf([]) },
    errand.event,
  );
  if (reply.status === "asking") {
    await converse(table, errand, reply);
  } else if (reply.status === "ok") {
    await (stay && read("action", reply).steps.length === 0 ? stay() : finish(table, errand, reply, waiting));
  } else if (trouble?.isConnected) {
    fill(trouble, refusalView(inUsersWords(reply, errand.fields?.map(asInput) ?? [])));
  } else {
    table.panel.close();
    table.tell(h("div", { role: "alert" }, refusalView(reply)));
  }
}

export function takeCheck(table: Table, { unit, check, label }: Omit<Due, "reasons">): Promise<void> {
  const words = (verb: string): string => command(verb, unitsOf(unit), check);
  const isDue = table.board.queue.some((due) => due.unit === unit && due.check === check);
  return converse(table, {
    command: words("take"),
    title: nameOfAll(unitsOf(unit)),
    subtitle: label,
    odds: { command: words("odds"), unit },
    drop: isDue ? words("drop") : undefined,
  });
}

export async function resolveNext(table: Table): Promise<void> {
  const [next] = table.board.queue;
  if (next) await takeCheck(table, next);
}
