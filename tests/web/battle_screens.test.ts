// Each screen of a battle fits the smallest phone, keeps its main button in reach, and passes an accessibility audit.

import { auditView } from "./audit";
import { PHONE } from "./browser";
import { atTheTable, type Player } from "./player";

/** Each step leads to a new screen. */
const TOUR: ((player: Player) => Promise<void>)[] = [
  (player) => player.chooseRules("ww2"),
  (player) => player.press("Start the battle"),
  (player) => player.pick("3 Platoon"),
  (player) => player.press("Edit"),
  (player) => player.tap("Back", "Takes losses", "Elements neutralised: more"),
  (player) => player.press("Report it"),
  (player) => player.throws(10),
  (player) => player.tap("Done", "More"),
  (player) => player.press("The log"),
  (player) => player.tap("Close", "More", "Add a unit"),
  (player) => player.tap("Close", "More", "End the battle", "End the battle"),
  (player) => player.tap("Done", "More", "All games"),
];

for (const [colorScheme, width, height] of [
  ["light", 320, 568],
  ["dark", 568, 320],
] as const) {
  const tour = async (player: Player): Promise<void> => {
    for (const step of TOUR) {
      await step(player);
      await auditView(player);
      const main = player.page.locator(".battle .foot .primary").last();
      const isCovered = (await player.panel.count()) > 0 && (await player.panel.locator(".primary").count()) === 0;
      if (!isCovered && (await main.count()) > 0) await player.hasInSight(main);
    }
  };
  const device = { ...PHONE, viewport: { width, height }, colorScheme };
  atTheTable(`a battle's screens are usable at ${width} by ${height}, in ${colorScheme} colours`, tour, device);
}
