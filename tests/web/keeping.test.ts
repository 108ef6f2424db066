// A game is never lost: reloads, killed tabs, second tabs, full storage, and files both good and bad.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { auditView } from "./audit";
import { NARROW, PHONE } from "./browser";
import { journalOf, onCommandLine, onPatrol, PATROL, patrolAfter } from "./patrol";
import { asNewPlayer, atTheTable, type Player } from "./player";

const RELEASED_GAMES = "tests/fixtures/games";

async function commandsOf(player: Player): Promise<string[]> {
  return journalOf(await player.gameFile()).map(({ command }) => command);
}

/** The browser's own failure, for every write from now on, or no longer. */
async function fillStorage({ page }: Player, isFull: boolean): Promise<void> {
  await page.evaluate((full) => {
    const stores = IDBObjectStore.prototype as IDBObjectStore & { realPut?: IDBObjectStore["put"] };
    stores.realPut ??= Reflect.get(stores, "put");
    let writes = 0;
    stores.put = function (this: IDBObjectStore, ...given): IDBRequest<IDBValidKey> {
      if (full && ++writes % 2 === 0) throw new DOMException("Full", "QuotaExceededError");
      return (stores.realPut ?? stores.put).apply(this, given);
    };
  }, isFull);
}

onPatrol("a reload keeps the game, the ticks and half a throw, and doubles nothing", [], async (player) => {
  await player.pick("Red");
  await player.tap("Is hit", "Report it");
  await player.tick("In the open");
  await player.throws(2);
  await player.reload();
  assert.ok(await player.field("In the open").isChecked());
  await player.throws(3);
  await player.reload();
  await player.throws(6);
  assert.deepEqual(await player.orders(), ["Red runs 6 inches."]);
  await player.reload();
  assert.equal(await player.panel.count(), 0);
  assert.deepEqual(
    journalOf(await player.gameFile()).map(({ dice }) => dice),
    ["", "2,3,6"],
  );
});

onPatrol("a question that is cancelled leaves its check due", ["Red hit"], async (player) => {
  await player.press("Resolve (1 due)");
  await player.throws(1, 1);
  await player.press("Close");
  await player.sees("That was not finished");
  await player.reload();
  await player.cardSays("Red", /Nerve is due Lost 1 State Steady/);
  assert.deepEqual(await commandsOf(player), ["Red hit"]);
});

onPatrol(
  "a command is stored by the time that its answer shows, even if the tab is then killed",
  [],
  async (player) => {
    await player.button("End turn").click();
    await player.page.getByText("Turn 2 begins.").waitFor();
    const tools = await player.page.context().newCDPSession(player.page);
    const crashed = player.page.waitForEvent("crash");
    tools.send("Page.crash").catch(() => undefined);
    await crashed;
    assert.deepEqual(await commandsOf(await player.secondTab()), ["end turn"]);
  },
);

onPatrol("a double tap acts once", [], async (player) => {
  await player.button("End turn").dblclick({ delay: 60 });
  await player.ready();
  assert.deepEqual(await commandsOf(player), ["end turn"]);
});

onPatrol("a second tab follows the first, and drops a question that has been settled", ["Red hit"], async (player) => {
  const other = await player.secondTab();
  await other.press("Resolve (1 due)");
  await player.press("Resolve (1 due)");
  await player.throws(6, 6);
  await other.sees("played in another tab");
  assert.equal(await other.panel.count(), 0);
  await other.cardSays("Red", /Red holds/);
});

onPatrol("a tab that has missed the news cannot play the same step again", [], async (player) => {
  const other = await player.secondTab();
  await player.page.evaluate(() => (BroadcastChannel.prototype.postMessage = (): void => undefined));
  await player.press("End turn");
  await other.press("End turn");
  await other.sees("just been played in another tab, so nothing was done");
  assert.deepEqual(await commandsOf(other), ["end turn"]);
});

onPatrol("with full storage nothing is done, the file is offered, and play can go on", ["Red hit"], async (player) => {
  await fillStorage(player, true);
  await player.press("Resolve (1 due)");
  await player.throws(6, 6);
  await player.sees("could not store this, so nothing was done");
  await player.press("Close");
  assert.equal(journalOf(await player.downloads("Save the file")).length, 1);
  await player.tap("Play on anyway", "Resolve (1 due)");
  await player.throws(6, 6);
  await player.press("Done");
  await player.sees("not keeping this game");
  const other = await player.secondTab();
  assert.deepEqual(await commandsOf(other), ["Red hit"]);

  await fillStorage(player, false);
  await player.press("End turn");
  await player.reload();
  assert.deepEqual(await commandsOf(player), ["Red hit", 'take "Red" nerve', "end turn"]);
});

onPatrol(
  "a game that is deleted while it is open is stored again by its next command",
  ["end turn"],
  async (player) => {
    const other = await player.secondTab();
    await other.tap("More", "All games", "Delete Patrol", "Delete");
    assert.equal(await other.page.locator(".kept").count(), 0);
    await player.sees("not keeping this game");
    await player.press("End turn");
    await other.press("Patrol");
    assert.deepEqual(await commandsOf(other), ["end turn", "end turn"]);
  },
);

test("a browser with no storage says so, plays, and offers the file before the game is left", () =>
  asNewPlayer(PHONE, async (player) => {
    await player.page.addInitScript(() => {
      IDBFactory.prototype.open = (): never => {
        throw new DOMException("Denied", "SecurityError");
      };
    });
    await player.arrive();
    await player.sees("This browser cannot keep games");
    await player.start("stand_count");
    await player.tap("End turn", "More", "All games");
    assert.equal(journalOf(await player.downloads("Save the file")).length, 1);
  }));

atTheTable("several games are listed, latest first, and lasting storage is asked for", async (player) => {
  await player.page.evaluate(() => {
    navigator.storage.persist = (): Promise<boolean> => Promise.resolve(Boolean((document.title = "asked")));
  });
  for (const turns of [1, 2]) {
    await player.opensGame("Patrol.muster", patrolAfter(Array<string>(turns).fill("end turn")));
    await player.tap("More", "All games");
  }
  assert.equal(await player.page.title(), "asked");
  await player.tap("Patrol", "More", "Rename the game");
  await player.field("Name of the game").fill("Tuesday");
  await player.tap("Save", "More", "All games");
  await player.reload();
  const listed = await player.page
    .locator(".kept [aria-description]")
    .evaluateAll((all) => all.map((each) => [each.textContent, each.getAttribute("aria-description")]));
  assert.match(listed.join(), /^Tuesday.*turn 2.*,Patrol \(2\).*turn 3/s);
});

onPatrol("the page and the command line take turns with one file, journal and all", ["Red hit 3"], async (player) => {
  await player.press("Resolve (1 due)");
  await player.throws(6, 6);
  await player.press("Done");
  const [, file] = onCommandLine({ "game.muster": await player.gameFile() }, ["play", "undo", "2"]);
  await player.tap("More", "All games");
  await player.opensGame("Back.muster", file);
  await player.cardSays("Red", /Lost 0/);
  await player.tap("Redo", "Redo");
  await player.cardSays("Red", /Lost 3.*Red holds/);
});

atTheTable("each game that the first release saved opens, and can be played on", async (player) => {
  for (const name of readdirSync(RELEASED_GAMES).filter((each) => each.endsWith(".muster"))) {
    const file = readFileSync(`${RELEASED_GAMES}/${name}`);
    const before = journalOf(file);
    await player.opensGame(name, file);
    await player.tap("Undo", "More");
    assert.deepEqual(journalOf(await player.downloads("Save the game as a file")), before.slice(0, -1), name);
    await player.press("All games");
  }
});

onPatrol("a foreign, damaged or newer file is refused, and harms no stored game", ["Red hit"], async (player) => {
  const good = patrolAfter(["Blue hit"]);
  const altered = (at: number, bytes: string): Buffer => {
    const copy = Buffer.from(good);
    copy.write(bytes, at, "latin1");
    return copy;
  };
  const bad: [string, Buffer, RegExp][] = [
    ["empty", Buffer.alloc(0), /not a Muster game/],
    ["roster", Buffer.from("name,kind\n".repeat(30)), /not a Muster game/],
    ["foreign", altered(68, "GPKG"), /not a Muster game/],
    ["newer", altered(63, "\x63"), /newer release/],
    ["short", good.subarray(0, good.length / 2), /damaged/],
    ["scratched", altered(good.indexOf("Border patrol"), "Murder"), /damaged/],
  ];
  await player.tap("More", "All games");
  for (const [name, file, why] of bad) {
    await player.opensGame(`${name}.muster`, file);
    await player.page.getByRole("alert").filter({ hasText: name }).getByText(why).waitFor();
    assert.equal(await player.page.locator(".kept").count(), 1);
  }
  await player.press("Patrol");
  assert.deepEqual(await commandsOf(player), ["Red hit"]);
});

atTheTable("names from a stranger's game stay text", async (player) => {
  const markup = "<img class=planted src=x onerror=alert(1)>";
  const rules = PATROL.replace(/Border patrol|In the open|Is hit|First loss/g, markup);
  await player.opensGame(`${markup}.muster`, patrolAfter([], `name,kind\n${markup},Troop\n`, rules));
  const look = async (): Promise<void> => {
    await player.sees(markup);
    assert.equal(await player.page.locator(".planted").count(), 0);
  };
  await player.pick(markup);
  await player.tap(markup, "Report it");
  await look();
  await player.throws(6, 6);
  assert.deepEqual(await player.orders(), [`${markup} holds.`]);
  for (const screen of ["The log", "The report", "All games"]) {
    await player.tap("Close", "More", screen);
    await look();
  }
});

atTheTable(
  "a game whose own rules have a mistake says so each time that it is opened, and plays on",
  async (player) => {
    const summary = player.page.getByText("This game’s rules may have a mistake");
    await player.opensGame("Patrol.muster", patrolAfter());
    await player.sees("Tap a unit to say what happened to it.");
    assert.equal(await summary.count(), 0);

    await player.tap("More", "All games");
    await player.opensGame("Old.muster", readFileSync("tests/fixtures/more_games/newer_errors.muster"));
    await summary.waitFor();
    await player.reload();
    await player.touch(summary);
    await player.sees(/mistakes.rules, line 18: Warning: Lost is a whole number and 50% is a percentage/);
    await player.sees("this one plays as it always has");
    assert.equal(await player.page.getByText("give the command").count(), 0);
    await auditView(player);
    await player.press("Undo");
    assert.equal(await summary.count(), 0);
  },
  NARROW,
);
