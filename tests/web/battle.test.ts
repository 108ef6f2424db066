// Playing a battle: starting, reporting, resolving, and looking back.

import assert from "node:assert/strict";
import { auditView } from "./audit";
import { NARROW } from "./browser";
import { ARMY, journalOf, onCommandLine, onPatrol, PATROL, patrolAfter } from "./patrol";
import { atTheTable, type Player } from "./player";

async function offerPatrol(player: Player): Promise<void> {
  await player.receive("", { rules: "patrol.rules", files: [["patrol.rules", PATROL]] });
  await player.goTo("Battle");
  await player.ready();
}

atTheTable("a hit on a ww2 platoon and its test take at most 7 taps, whatever the die shows", async (player) => {
  await player.start("ww2");
  player.taps = 0;
  await player.pick("3 Platoon");
  await player.tap("Takes losses", "Elements neutralised: more", "Report it");
  const beforeTheThrow = player.taps;
  for (let face = 1; face <= 10; face++) {
    player.taps = beforeTheThrow;
    await player.throws(face);
    while (await player.panel.locator(".asking").count()) await player.press(/^(No|Continue)$/);
    assert.ok(player.taps <= 7, `${player.taps} taps for a ${face}`);
    assert.match((await player.orders()).join(), /^3 Platoon /);
    await player.tap("Undo", "Resolve (1 due)");
  }
});

atTheTable("a newcomer is told what to tap, and why a report needs no check only on asking", async (player) => {
  await player.start("ww2");
  await player.sees("Tap a unit");
  await player.pick("3 Platoon");
  await player.tap("Takes losses", "Elements suppressed: more", "Report it");
  assert.deepEqual(await player.orders(), ["This calls for no check."]);
  assert.ok(await player.panel.getByText("First suppression").isHidden());
  await player.touch(player.panel.getByText("The details"));
  await player.sees("First suppression");
});

atTheTable("every bundled system starts with its ready-made armies", async (player) => {
  const systems = await player.page
    .locator("[data-rules]")
    .evaluateAll((all) => all.map((each) => each.getAttribute("data-rules")));
  assert.ok(systems.length >= 7);
  for (const system of systems) {
    await player.start(system ?? "");
    assert.deepEqual(await player.page.locator(".side h3").allTextContents(), ["Blue", "Red"], system ?? "");
    await player.tap("More", "All games");
  }
  assert.equal(await player.page.locator(".kept").count(), systems.length);
});

atTheTable("options and conditions that are chosen at the start are the game's", async (player) => {
  await player.chooseRules("ww2");
  await player.tick("Over half out of action, each later loss is a test");
  await player.tick("Night");
  await player.press("Start the battle");
  const [status] = onCommandLine({ "game.muster": await player.gameFile() }, ["play", "status", "--json"]);
  const { game } = JSON.parse(status) as { game: Record<string, string> };
  assert.deepEqual([game.test_every_loss, game.night, game.fog], ["yes", "yes", "no"]);
});

atTheTable("units are added by hand one after another, and can be renamed and removed", async (player) => {
  await offerPatrol(player);
  await player.touch(player.page.locator(".offer").first());
  await player.tap("Start the battle", "Add a unit", "Add it");
  await player.sees("A unit needs a name");
  await player.field("Name").fill("Lancers");
  await player.choose("Kind", "Squadron");
  await player.press("Add it");
  await player.choose("Kind", "Troop");
  await player.choose("Parent", "Lancers");
  for (const name of ['"A" Troop', "undo"]) {
    await player.field("Name").fill(name);
    await player.press("Add it");
  }
  await player.press("Done");
  await player.pick("undo");
  await player.sees("Troop, under Lancers");
  await player.press("Edit");
  await player.field("Name").fill("B Troop");
  await player.press("Save");
  assert.deepEqual(await player.unitNames(), ["Lancers", '"A" Troop', "B Troop"]);
  await player.pick('"A" Troop');
  await player.tap("Edit", "Remove from the game");
  assert.deepEqual(await player.unitNames(), ["Lancers", "B Troop"]);
});

onPatrol(
  "a check shows why, its checklist moves its odds, and real dice lead to orders and the next check",
  [],
  async (player) => {
    await player.pick("Red");
    await player.tap("Is hit", "Report it");
    await player.sees("Because: First loss");
    assert.deepEqual(await player.chances(), { steady: "7/12", wavers: "1/4", runs: "1/6" });
    await player.tick("In the open");
    assert.deepEqual(await player.chances(), { steady: "5/12", wavers: "11/36", runs: "5/18" });
    await player.throws(6);
    await player.press("Take one back");
    await player.throws(2, 3, 4);
    assert.deepEqual(await player.orders(), ["Red runs 4 inches."]);
    await player.press("Next check (1 due)");
    await player.sees("Because: A troop runs");
    await player.press("Close");
    await player.cardSays("Red", /Lost 1 State Runs Red runs 4 inches/);
    await player.cardSays("Hussars", /Nerve is due/);
  },
);

onPatrol("an event's odds follow its inputs, and nothing happens until it is reported", [], async (player) => {
  await player.pick("Red");
  await player.press("Is hit");
  assert.deepEqual(await player.chances(), { steady: "7/12", wavers: "1/4", runs: "1/6" });
  await player.press("Riders down: more");
  await player.sees(/Red: Lost 0 → 2/);
  await player.field("Riders down").fill("11");
  await player.sees("Red has only 10 riders.");
  await player.press("Close");
  assert.deepEqual(journalOf(await player.gameFile()), []);
});

atTheTable("a platoon's own result leads the odds of its losses, ahead of its battalion's", async (player) => {
  await player.start("ww2");
  await player.pick("1 Platoon");
  await player.tap("Takes losses", "Elements neutralised: more");
  await player.sees(/^Battalion: |^A Company: /);
  assert.match(await player.panel.locator(".live-odds .part p").first().innerText(), /^1 Platoon: /);
});

onPatrol(
  "a total will do for dice, a choice is asked as it arises, and an answer can be changed",
  ["Red hit"],
  async (player) => {
    await player.tap("Resolve (1 due)", "Total", "1", "3", "OK");
    await player.panel.getByRole("alert").getByText(/12/).waitFor();
    await player.tap("Rub out a digit", "Rub out a digit", "3", "OK", "Change my last answer");
    await player.throws(3, 3);
    await player.press("Yes");
    assert.deepEqual(await player.orders(), ["Red hides."]);
  },
);

onPatrol("Muster rolls the dice that the command line would", ["Red hit"], async (player) => {
  await player.tap("Resolve (1 due)", "Roll for me");
  if (await player.button("No").count()) await player.press("No");
  await player.press("Close");
  const dice = (game: Buffer): string | undefined => journalOf(game)[1]?.dice;
  assert.equal(dice(await player.gameFile()), dice(patrolAfter(["Red hit", "take Red"])));
});

onPatrol("cards are tapped in from what is left, and a percentage and a d100 by their digits", [], async (player) => {
  await player.press("Turn a card");
  await player.throws("dusk");
  assert.deepEqual(await player.orders(), ["It is Dusk."]);
  await player.tap("Done", "Turn a card");
  assert.deepEqual(await player.panel.locator(".keys button").allTextContents(), ["Dawn2 left"]);
  await player.press("Close");
  await player.pick("Red");
  await player.tap("Scouts", "Report it");
  await player.panel.getByRole("alert").getByText("“Cover”").waitFor();
  await player.field("Cover, in %").fill("25");
  await player.tap("Report it", "8", "0", "OK");
  assert.deepEqual(await player.orders(), ["Red sees 60 paces."]);
});

onPatrol("a refusal is in the rules' words, and keeps what was entered", [], async (player) => {
  await player.pick("Red");
  await player.press("Is hit");
  await player.field("Riders down").fill("11");
  await player.press("Report it");
  await player.panel.getByRole("alert").getByText("Red has only 10 riders.").waitFor();
  assert.equal(await player.field("Riders down").inputValue(), "11");
  await player.tap("Riders down: less", "Report it", "Close");
  await player.cardSays("Red", /Lost 10/);
});

onPatrol("several units take one event, which one Undo takes back and Redo restores", [], async (player) => {
  await player.pick("Red");
  await player.tap("Pick more units", "All of Units");
  await player.pick("Hussars");
  await player.tap("Report on 2", "Is hit", "Report it", "Overrule this check");
  await player.button("Resolve (1 due)").waitFor();
  await player.tap("Undo", "Undo");
  for (const unit of ["Red", "Blue"]) await player.cardSays(unit, /Lost 0/);
  await player.press("Redo");
  for (const unit of ["Red", "Blue"]) await player.cardSays(unit, /Nerve is due Lost 1/);
  await player.cardSays("Hussars", /Lost 0/);
});

onPatrol("the event that is reported most comes first", [], async (player) => {
  const offered = (): Promise<string[]> => player.panel.locator(".body > .list button").allTextContents();
  await player.pick("Red");
  assert.deepEqual(await offered(), ["Is hit", "Scouts"]);
  await player.press("Scouts");
  await player.field("Cover, in %").fill("0");
  await player.tap("Report it", "Roll for me", "Done");
  await player.pick("Blue");
  assert.deepEqual(await offered(), ["Scouts", "Is hit"]);
});

atTheTable("a unit of a large army is found by part of its name", async (player) => {
  const rows = Array.from({ length: 30 }, (_, index) => `Troop ${index},Troop,\n`).join("");
  await player.opensGame("Large.muster", patrolAfter([], `${ARMY}${rows}Jäger,Troop,\n`));
  await player.field("Find a unit").fill("jag");
  assert.deepEqual(await player.unitNames(), ["Jäger"]);
});

onPatrol("turns and battles end, and the log and the report tell of them", ["Red hit 2"], async (player) => {
  await player.tap("More", "End turn");
  await player.throws(5, 6);
  await player.sees("Turn 2 begins.");
  await player.tap("Done", "End turn", "More", "End the battle", "End the battle");
  await player.sees("Battle 1: 3 turns");
  await player.tap("Done", "More", "The log");
  const commands = await player.panel.locator(".entry strong").allTextContents();
  assert.deepEqual(commands, ["end battle", "end turn", "end turn", "Red hit 2"]);
  await player.tap("Close", "More", "The report");
  await player.sees("Turn 1, Nerve: Steady");
  await player.sees("2 × d6 came to 11, against 7 expected");
  assert.match(String(await player.downloads("Save it as a page to print")), /<html[^]*Border patrol[^]*Steady/);
  await player.tap("Close", "More");
  assert.match(String(await player.downloads("Save the roster")), /^Red,Troop,Hussars,10,0/m);
});

atTheTable(
  "the log lays out the working, the orders and the changes for a narrow screen",
  async (player) => {
    const orders = "runs for the rear as fast as its horses will carry it, and takes no further part in the fighting.";
    const rules = PATROL.replace("runs {d6} inches.", orders).replace("+ mood {", '+ mood ref "7.1" {');
    const game = patrolAfter(["Red hit 2 exposed", "turn_card dice dusk", "take Red nerve dice 1,2"], ARMY, rules);
    await player.opensGame("Patrol.muster", game);
    await player.tap("More", "The log");
    const [test, hit] = [player.panel.locator(".entry").first(), player.panel.locator(".entry").last()];
    const rows = await test
      .locator("tr")
      .evaluateAll((all) =>
        all.map((row) => [row.getAttribute("class"), ...[...row.children].map((cell) => cell.textContent)]),
      );
    assert.deepEqual(rows, [
      ["amount", "3", "2d6 rolled 1, 2", ""],
      ["amount", "−1", "In the open", ""],
      ["result", "2", "Runs", ""],
    ]);
    assert.deepEqual(await test.locator("h4, .because, .remark, li").allTextContents(), [
      "Red: Nerve",
      "Because: First loss",
      `Red ${orders}`,
      "State: steady → runs",
    ]);
    assert.deepEqual(await hit.locator("li").allTextContents(), ["Lost: 0 → 2", "Exposed: yes"]);
    await player.sees("Pack gave Dusk");
    await auditView(player);
  },
  NARROW,
);

atTheTable("a house rule is adopted between battles, with its options, and not during one", async (player) => {
  const harsher = 'use patrol\noption panic: flag "Panic"\namend mood { -5 "Panic" if panic }';
  await player.receive("", {
    rules: "harsher.rules",
    files: [
      ["patrol.rules", PATROL],
      ["harsher.rules", harsher],
    ],
  });
  await player.goTo("Battle");
  await player.opensGame("Patrol.muster", patrolAfter(["end turn"]));
  await player.tap("More", "Change the rules");
  await player.sees("only between battles");
  await player.tap("Back", "End the battle", "End the battle", "Done", "More", "Change the rules", /harsher/);
  await player.tick("Panic");
  await player.press("Adopt these rules");
  await player.pick("Red");
  await player.tap("Is hit", "Report it");
  assert.deepEqual(await player.chances(), { steady: "1/36", wavers: "5/36", runs: "5/6" });
});

onPatrol("a phone's Back closes the panel, and stays on the page", [], async (player) => {
  await player.pick("Red");
  await player.page.goBack();
  await player.panel.waitFor({ state: "detached" });
  await player.pick("Blue");
  await player.sees("What happened?");
});

onPatrol("the keyboard alone can report and resolve", [], async (player) => {
  const { keyboard } = player.page;
  for (const target of [player.card("Red"), ...["Is hit", "Report it", "6", "6"].map((name) => player.button(name))]) {
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 30);
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
    await player.ready();
  }
  assert.deepEqual(await player.orders(), ["Red holds."]);
  await keyboard.press("Escape");
  assert.equal(await player.panel.count(), 0);
});
