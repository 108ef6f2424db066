// Plays a script of examples/battles through the screens, and at the command line beside them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import type { Board, Help } from "../../../interp/web/battle/answers";
import { MUSTER, muster } from "../browser";
import type { Thumb } from "./thumb";

const BATTLES = "examples/battles";
const CHANGES_NOTHING = /^(#|$|(status|due|odds|log|report)\b)/;

export const SYSTEMS = readdirSync(BATTLES)
  .filter((name) => name.endsWith(".play"))
  .map((name) => basename(name, ".play"));

const scratch = mkdtempSync(join(tmpdir(), "muster-scripts-"));
after(() => rmSync(scratch, { recursive: true }));

interface Line {
  words: string[];
  dice: string[];
  choices: string[];
}

function parse(line: string): Line {
  const words = (line.match(/(?:"[^"]*"|\S)+/g) ?? []).map((word) => word.replaceAll('"', ""));
  const listAfter = (key: string): string[] =>
    words.includes(key) ? (words.splice(words.indexOf(key), 2)[1]?.split(",") ?? []) : [];
  return { dice: listAfter("dice"), choices: listAfter("choose"), words };
}

/** All of a game but the number of its commands: `resolve` is one, and on the screens each check is one. */
function stateOf(game: string): object {
  return { ...(muster("play", game, "status") as Board), done: undefined };
}

export class Script {
  /** Called when the dice pad is waiting for a face. */
  beforeDie?: () => Promise<void>;
  readonly lines: string[];
  private readonly game: string;

  constructor(
    private readonly thumb: Thumb,
    private readonly system: string,
  ) {
    const lines = readFileSync(`${BATTLES}/${system}.play`, "utf8").split("\n");
    this.lines = lines.filter((line) => !CHANGES_NOTHING.test(line));
    this.game = join(mkdtempSync(join(scratch, system)), "typed.muster");
    muster("new", this.game, system, "--roster", `${BATTLES}/${system}.csv`);
  }

  /** From the list of games. */
  async start(): Promise<void> {
    await this.thumb.tap(`[data-rules="${this.system}"]`);
    await this.thumb.press("Start the battle");
  }

  async play(lines = this.lines): Promise<void> {
    for (const line of lines) {
      const parsed = parse(line);
      await this.carryOut(parsed);
      assert.deepEqual([...parsed.dice, ...parsed.choices], [], `the page did not ask for all of: ${line}`);
      await this.backToBoard();
      execFileSync(MUSTER, ["play", this.game], { input: line });
    }
  }

  /** The command line opens the page's file, and must find its own game there. */
  async assertSameState(): Promise<void> {
    await this.thumb.press("More");
    const tapped = this.game.replace(/typed(?=\.muster$)/, "tapped");
    writeFileSync(tapped, await this.thumb.save("Save the game as a file"));
    await this.backToBoard();
    assert.deepEqual(stateOf(tapped), stateOf(this.game));
  }

  private async backToBoard(): Promise<void> {
    assert.equal(await this.thumb.read(".battle .problem"), "");
    if (await this.thumb.has(".panel")) await this.thumb.press("Close");
  }

  private async carryOut(line: Line): Promise<void> {
    const { thumb } = this;
    const [first = "", ...rest] = line.words;
    if (first === "resolve") {
      while (await thumb.has(".primary.due")) {
        await thumb.tap(".primary.due");
        await this.answer(line, true);
        await this.backToBoard();
      }
      return;
    }
    if (first === "set") {
      const unit = await this.tapUnit(rest);
      await thumb.press(unit ? "Edit" : "Set conditions");
      await this.fillIn(rest.slice(unit ? 1 : 0));
      await thumb.press("Save");
    } else if (line.words.join(" ") === "end turn") {
      if (!(await thumb.has("button", "End turn"))) await thumb.press("More");
      await thumb.press("End turn");
    } else if (line.words.join(" ") === "end battle") {
      await thumb.press("More");
      await thumb.press("End the battle");
      await thumb.press("End the battle");
    } else {
      await this.report(line.words);
    }
    await this.answer(line, false);
  }

  /** Taps the unit whose name starts with the first word and gives that name, or else taps the whole battle. */
  private async tapUnit([start = ""]: string[]): Promise<string | undefined> {
    const { units } = muster("play", this.game, "status") as Board;
    const unit = units.find(({ name }) => name.startsWith(start))?.name;
    await this.thumb.tap(unit ? `.unit[data-unit="${unit}"]` : ".unit:not([data-unit])");
    return unit;
  }

  private async report(words: string[]): Promise<void> {
    const unit = await this.tapUnit(words);
    const [name, ...inputs] = words.slice(unit ? 1 : 0);
    const { events } = muster("play", this.game, "help", ...(unit ? [unit] : [])) as Help;
    const event = events.find((each) => each.name === name);
    assert.ok(event, `there is no event in: ${words.join(" ")}`);
    await this.thumb.press(event.label);
    // A value with no name is for the event's first input.
    await this.fillIn(inputs.map((input) => (/^\d/.test(input) ? `${event.inputs[0]?.name}=${input}` : input)));
    // An event with no inputs may go straight to its dice.
    if (await this.thumb.has("button", "Report it")) await this.thumb.press("Report it");
  }

  private async fillIn(inputs: string[]): Promise<void> {
    for (const input of inputs) {
      const [name = "", value = "yes"] = input.split("=");
      await this.thumb.enter(`[name="${name}"]`, value.replace(/%$/, ""));
    }
  }

  /** Facts stay as they are. A report may lead straight on to a due check, which the script takes later, if at all. */
  private async answer({ dice, choices }: Line, takesDueCheck: boolean): Promise<void> {
    const { thumb } = this;
    while ((await thumb.has(".asking")) && (takesDueCheck || !(await thumb.has("button", "Overrule this check")))) {
      assert.equal(await thumb.read(".battle .problem"), "");
      if (await thumb.has(".pad")) {
        await this.beforeDie?.();
        await this.tapFace(dice.shift());
      } else if (await thumb.has(".choices")) {
        const choice = (await thumb.has("[data-kind=choice]")) ? choices.shift() : undefined;
        await thumb.tap(choice ? `.choices [data-value="${choice}"]` : ".choices .usual");
      } else {
        await thumb.press("Continue");
      }
    }
  }

  private async tapFace(face?: string): Promise<void> {
    assert.ok(face, "the page asks for more dice than the script has");
    if (!(await this.thumb.has(".pad .digits"))) return this.thumb.tap(`.pad [data-value="${face}"]`);
    for (const key of [...Array.from(face), "OK"]) await this.thumb.tap(".pad button", key);
  }
}
