// A small system with one of everything that a battle can ask, and game files made by the command line.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MUSTER } from "./browser";
import { atTheTable, type Player } from "./player";

export const PATROL = `ruleset "Border patrol"
scale Nerve { steady, wavers, runs }
scale Card { dawn, dusk }
die Pack { 2 of dawn, dusk }
game { pack: pile of Pack }

unit Troop {
  parent:  Squadron
  riders:  1..20 = 10
  lost:    0..20 = 0 each battle shown
  state:   Nerve = steady each battle shown
  exposed: flag "In the open" asked
}
unit Squadron with Troop { subordinates: Troop }

modifiers mood for Troop { -1 "In the open" if exposed }
chart nerve for Troop on 2d6 + mood {
  4 or less | runs
  5-6       | wavers
  7+        | steady
}
choice hides "Hide?" for Troop

event hit "Is hit" for Troop (down: 1..20 = 1 "Riders down") {
  if lost + down > riders { refuse "{name} has only {riders - lost} riders." }
  lost += down
}
event scouts "Scouts" for Troop (cover: 0%..100% "Cover") { say "{name} sees {(1 - cover) * d100} paces." }
event turn_card "Turn a card" { say "It is {deal(pack)}." }

triggers nerve for Troop { "First loss" once when lost > 0 }
triggers nerve for Squadron { "A troop runs" on subordinate runs }
result steady for Troop { say "{name} holds." }
result wavers for Troop {
  state = wavers
  if hides { say "{name} hides." } else { say "{name} falls back." }
}
result runs for Troop {
  state = runs
  say "{name} runs {d6} inches."
}
`;

export const ARMY = "name,kind,parent\nHussars,Squadron,\nRed,Troop,Hussars\nBlue,Troop,Hussars\n";

/** Runs the command line on "game.muster" among these files. Gives what it printed, and the game as it then is. */
export function onCommandLine(files: Record<string, string | Buffer>, ...runs: string[][]): [string, Buffer] {
  const folder = mkdtempSync(join(tmpdir(), "muster-"));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const printed = runs.map(([verb = "", ...words]) =>
      execFileSync(MUSTER, [verb, "game.muster", ...words], { cwd: folder, encoding: "utf8", input: "" }),
    );
    return [printed.at(-1) ?? "", readFileSync(join(folder, "game.muster"))];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function patrolAfter(commands: string[] = [], army = ARMY, rules = PATROL): Buffer {
  const start = ["new", "patrol.rules", "--roster", "army.csv", "--seed", "1"];
  const plays = commands.map((command) => ["play", command]);
  return onCommandLine({ "patrol.rules": rules, "army.csv": army }, start, ...plays)[1];
}

/** The commands that are in force in a game file, as the command line reads them. */
export function journalOf(game: Buffer): { command: string; dice: string }[] {
  const [printed] = onCommandLine({ "game.muster": game }, ["play", "log", "--json"]);
  return (JSON.parse(printed) as { log: { command: string; dice: string }[] }).log;
}

/** The flow begins at the board, once `commands` have been played. */
export function onPatrol(name: string, commands: string[], flow: (player: Player) => Promise<void>): void {
  atTheTable(name, async (player) => {
    await player.opensGame("Patrol.muster", patrolAfter(commands));
    await flow(player);
  });
}
