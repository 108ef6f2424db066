// Carrying out a command: whatever it asks, and then what came of it.

import { conversationOf, ConversationView, type Progress, refusalView } from "../conversation/conversation";
import type { Reply, Source } from "../engine/protocol";
import { withStorage } from "../state/file_store";
import { fill, h } from "../views/dom";
import type { Due } from "./answers";
import { command, nameOfAll, unitsOf } from "./commands";
import { LiveOdds } from "./odds";
import type { Screen } from "./panel";
import { showResult } from "./result";
import type { Table } from "./table";

/** A command, and how to present it. It is plain data, to be kept across a reload while it is asking. */
export interface Errand {
  command: string;
  title?: string;
  subtitle?: string;
  /** If it takes one check: the command for that check's odds, and whose it is. */
  check?: { odds: string; unit: string | null; drop?: string };
  /** If it reports an event. */
  event?: string;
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

async function converse(table: Table, errand: Errand, first?: Reply, progress?: Progress): Promise<void> {
  const { game, panel } = table;
  const { check } = errand;
  const { stamp } = game;
  const odds = new LiveOdds(game);
  const view: ConversationView = new ConversationView(
    {
      isTitled: check !== undefined,
      send: async (conversation, rehearsal) => {
        const request = { command: errand.command, conversation, rehearsal };
        if (game.stamp !== stamp) return null;
        const reply = await (rehearsal ? game.look(request) : table.play(request, errand.event));
        return panel.screen === screen || reply.change ? reply : null;
      },
      onDone: (reply) => showResult(table, errand, reply),
      onProgress: (latest) => {
        const unfinished: Unfinished = { stamp, errand, progress: latest };
        if (panel.screen === screen)
          withStorage((storage) => storage.setItem(keyFor(table), JSON.stringify(unfinished)));
      },
      odds: check && {
        element: odds.element,
        update: (facts, values) => {
          const changed = facts.flatMap((fact, index) =>
            values[index] === fact.value ? [] : [{ ...fact, value: values[index] ?? "" }],
          );
          // The command has no way to suppose something of another unit.
          if (changed.some(({ unit }) => unit && unit !== check.unit)) odds.hide();
          else
            void odds.show(
              command(
                check.odds,
                [],
                "",
                changed.map(({ name, value }) => [name, value]),
              ),
            );
        },
      },
    },
    progress,
  );
  const drop = check?.drop;
  const overrule =
    drop && table.button("Overrule this check", () => perform(table, { command: drop }), { class: "quiet" });
  const screen: Screen = {
    title: errand.title ?? "",
    subtitle: errand.subtitle,
    body: [view.body, overrule],
    dock: view.keys,
    tall: true,
  };
  panel.show(screen);
  await view.begin(first);
}

/** A refusal goes in `trouble`, which leaves the screen as it is; or with none, above the bar. */
export async function perform(table: Table, errand: Errand, trouble?: HTMLElement): Promise<void> {
  const waiting = table.board.queue.length;
  const reply = await table.play(
    { command: errand.command, files: errand.files, conversation: conversationOf([]) },
    errand.event,
  );
  if (reply.status === "asking") {
    await converse(table, errand, reply);
  } else if (reply.status === "ok") {
    const hasScreen = showResult(table, errand, reply);
    if (!hasScreen && errand.event && table.board.queue.length > waiting) await resolveNext(table);
  } else if (trouble?.isConnected) {
    fill(trouble, refusalView(reply));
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
    check: { odds: words("odds"), unit, drop: isDue ? words("drop") : undefined },
  });
}

export async function resolveNext(table: Table): Promise<void> {
  const [next] = table.board.queue;
  if (next) await takeCheck(table, next);
}
