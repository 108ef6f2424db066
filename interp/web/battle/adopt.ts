// Going on under other rules, such as a house rule, between battles.

import { refusalView } from "../conversation/conversation";
import { quoted } from "../conversation/prompts";
import { fill, h } from "../views/dom";
import { command } from "./commands";
import { troubleSpot } from "./form";
import { perform } from "./resolve";
import { describe, type Offer, offerButton, rulesOnOffer, settingsView } from "./rules";
import type { Table } from "./table";

async function confirmRules(table: Table, { path, title }: Offer, back: () => unknown): Promise<void> {
  const source = table.session.sourceOf(path);
  const [described, summary] = await describe(table.session, source);
  const present = new Map(table.game.position.whole.fields.map(({ name, value }) => [name, value]));
  const options = (summary?.inputs ?? [])
    .filter(({ of }) => of === "option")
    .map((input) => ({ ...input, default: present.get(input.name) ?? input.default }));
  const chosen = new Map<string, string>();
  const trouble = troubleSpot();
  const adopt = (): Promise<void> =>
    perform(table, { command: command(`rules ${quoted(path)}`, [], "", [...chosen]), files: source.files }, trouble);
  if (!summary) fill(trouble, refusalView(described));
  table.panel.show({
    title: summary?.title ?? title,
    body: [
      h(
        "p",
        {},
        "The units carry over as they are. The game keeps its own copy of these rules, and Undo brings the old ones back.",
      ),
      settingsView("Options", options, chosen),
    ],
    dock: [trouble, summary && table.button("Adopt these rules", adopt, { class: "primary wide" })],
    back,
  });
}

export function changeRules(table: Table, back: () => unknown): void {
  const { battle, under_way, title } = table.board;
  const again = (): void => changeRules(table, back);
  const isLikely = (offer: Offer): boolean => offer.isOwn || offer.title === title;
  const listOf = (offers: Offer[]): HTMLElement | false =>
    offers.length > 0 &&
    h(
      "div.list",
      {},
      offers.map((offer) => offerButton(offer, () => table.act(() => confirmRules(table, offer, again)))),
    );
  const offers = rulesOnOffer(table.session);
  table.panel.show({
    title: "Change the rules",
    body: under_way
      ? h("p", {}, `The rules can change only between battles, and battle ${battle} has begun. End it first.`)
      : [
          h("p.note", {}, "A house rule that you make under Design is listed here."),
          listOf(offers.filter(isLikely)),
          h("details", {}, h("summary", {}, "Other systems"), listOf(offers.filter((offer) => !isLikely(offer)))),
        ],
    back,
  });
}
