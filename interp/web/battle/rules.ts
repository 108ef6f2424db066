// The rules that a game can be played under, and their options.

import { type Input, parse, type Summary } from "../engine/answers";
import { Lane } from "../engine/lane";
import { emptyReply, type Reply, type Request, type Source } from "../engine/protocol";
import type { Session } from "../state/session";
import { controlFor } from "../views/controls";
import { button, type Child, h } from "../views/dom";

export interface Offer {
  path: string;
  title: string;
  isOwn: boolean;
}

export function rulesOnOffer({ fileStore, bundled }: Session): Offer[] {
  return [
    ...fileStore.paths().map((path) => ({ path, title: path.replace(/\.rules$/, ""), isOwn: true })),
    ...bundled.map(({ name, title }) => ({ path: name, title: title || name, isOwn: false })),
  ];
}

/** What follows a colon in a title is set as a subtitle. */
export function offerButton({ path, title, isOwn }: Offer, choose: () => unknown): HTMLElement {
  const [name = title, ...rest] = isOwn ? [title, "Your own rules"] : title.split(": ");
  const element = button("", choose, { class: "offer", "data-rules": path });
  element.append(h("strong", {}, name), " ", h("small", {}, rest.join(": ")));
  return element;
}

export async function askOnce({ engine }: Session, request: Request): Promise<Reply> {
  const lane = new Lane(engine);
  const reply = await lane.run(request);
  lane.cancel();
  return reply ?? emptyReply("cancelled");
}

/** There is no summary if the rules have a mistake. */
export async function describe(session: Session, source: Source): Promise<[Reply, Summary?]> {
  const reply = await askOnce(session, { kind: "describe", source });
  return reply.status === "ok" ? [reply, parse("summary", reply)] : [reply];
}

/** It writes to `chosen` whatever is not at its default. */
export function settingsView(title: string, inputs: Input[], chosen: Map<string, string>): Child {
  const rows = inputs.map((input) => {
    const control = controlFor(input, (value) => {
      control.show(value);
      if (value === (input.default ?? "")) chosen.delete(input.name);
      else chosen.set(input.name, value);
    });
    control.show(input.default ?? "");
    return control.element;
  });
  return rows.length > 0 && [h("h3", {}, title), h("div.inputs", {}, rows)];
}
