import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { unwrap } from "../../interp/web/state/share_link";
import { PAGE_URL } from "./browser";
import { asNewUser, atBothSizes, eventually, linkTo, onDesktop, User } from "./user";

async function widenHold(user: User): Promise<void> {
  await user.visit();
  await user.startHouseRule("stand_count", "amend failure { 8-10 | hold }\n");
  await user.field("Stands left").fill("3");
  await user.goTo("Share");
}

async function linkFrom(user: User): Promise<string> {
  await eventually(async () => assert.match(await user.field("Link").inputValue(), /#/));
  return user.field("Link").inputValue();
}

atBothSizes("a link carries the rules and the question, and overwrites nothing", async (user, device) => {
  await widenHold(user);
  await user.press("Copy link");
  const link = await linkFrom(user);
  await eventually(async () => {
    assert.equal(await user.field("Link").evaluate((box: HTMLInputElement) => box.selectionStart), 0);
  });
  await asNewUser(device, async (friend) => {
    await friend.visit();
    await friend.startHouseRule("stand_count", "# my own work\n");
    await friend.visit(link);
    await friend.seesChance("hold", "1/6");
    await friend.goTo("Design");
    await friend.typeAtEnd("# my change to theirs\n");
    await friend.page.reload();
    await friend.sees("my change to theirs");

    await friend.goTo("Share");
    await friend.field("A link that you were sent").fill(link);
    await friend.press("Open link");
    await friend.seesChance("hold", "1/6");
    await friend.goTo("Design");
    assert.doesNotMatch(await friend.field("Rules").innerText(), /my change/);
    await friend.choose("Ruleset", "shared/house_rules.rules");
    await friend.sees("my change to theirs");
    await friend.choose("Ruleset", "house_rules.rules");
    await friend.sees("my own work");
  });
});

onDesktop("a link carries the files that the rules use, and no others", async (user, device) => {
  await user.visit();
  await user.opens(
    ["top.rules", "use base\nreplace check need = 6"],
    ["private.rules", "check secret = d6"],
    ["base.rules", "check hit = d6 >= need\ncheck need = 4"],
  );
  await user.seesChance("yes", "1/6");
  await user.goTo("Share");
  const link = await linkFrom(user);
  await asNewUser(device, async (friend) => {
    await friend.visit(link);
    await friend.seesChance("yes", "1/6");
    assert.doesNotMatch(await friend.field("Ruleset").innerText(), /private/);
  });
});

onDesktop("files opened together use each other, and not older files of the same names", async (user) => {
  const top: [string, string] = ["top.rules", "use base\ncheck hit = d6 >= need"];
  await user.visit();
  await user.opens(top, ["base.rules", "check need = 4"]);
  await user.seesChance("yes", "1/2");
  await user.opens(top, ["base.rules", "check need = 6"]);
  await user.seesChance("yes", "1/6");
  await user.choose("Ruleset", "top.rules");
  await user.seesChance("yes", "1/2");
});

onDesktop("a saved page opens with its rules, and keeps edits to them", async (user, device) => {
  await widenHold(user);
  const folder = await mkdtemp(join(tmpdir(), "muster-"));
  try {
    const { name, text } = await user.saves("Save the page");
    await writeFile(join(folder, name), text);
    await asNewUser(device, async (friend) => {
      await friend.visit(pathToFileURL(join(folder, name)).href);
      await friend.seesChance("hold", "1/6");
      await friend.goTo("Design");
      await friend.typeAtEnd("# a later thought\n");
      await friend.page.reload();
      await friend.sees("a later thought");
    });
    await user.opens([name, text]);
    await user.seesChance("hold", "1/6");
    assert.equal(await user.field("Ruleset").inputValue(), "shared/house_rules.rules");
  } finally {
    await rm(folder, { recursive: true });
  }
});

onDesktop("files open however they were saved, and save as they are", async (user) => {
  const text = 'check hit "Jäger – at close range" = d6 >= 3\n';
  await user.visit();
  await user.opens(["club.rules", Buffer.from(`\ufeff${text.replace("\n", "\r\n")}`, "utf16le")]);
  await user.seesChance("yes", "2/3");
  await user.goTo("Share");
  assert.deepEqual(await user.saves("Save .rules"), { name: "club.rules", text });

  await user.opens(["club.rules", Buffer.from('check hit "Jäger" = d6 >= 6', "latin1")]);
  await user.seesChance("yes", "1/6");
  await user.sees('"Jäger"');
  await user.choose("Ruleset", "club.rules");
  await user.seesChance("yes", "2/3");
});

onDesktop("a damaged link or an unfit file is refused, and the editor's text is kept", async (user) => {
  await widenHold(user);
  const link = await linkFrom(user);
  const refusals: [string, RegExp][] = [
    [link.slice(0, -9), /link is damaged/],
    [link.slice(0, -30) + (link.at(-30) === "A" ? "B" : "A") + link.slice(-29), /link is damaged/],
    [`${PAGE_URL}#%zz`, /link is damaged/],
    [link.replace("#1.", "#2."), /newer Muster/],
    [linkTo({ rules: "../a.rules", files: [["../a.rules", ""]] }), /link is damaged/],
    [linkTo({ rules: "no_such" }), /no_such.*does not have/],
    [linkTo({ rules: "a.rules", files: [["a.rules", " ".repeat(3e6)]] }), /more than 2 MB/],
  ];
  for (const [bad, message] of refusals) {
    await user.visit(bad);
    await user.sees(message);
    await user.press("Dismiss");
  }
  await user.opens(["big.rules", "#".repeat(2_000_001)]);
  await user.sees(/big.rules.*up to 2 MB/);
  await user.opens(["chart.xlsx", "PK\x03\x04\0\0"]);
  await user.sees(/could not be read as a workbook/);
  await user.opens(["photo.rules", "\x89PNG\0\0"]);
  await user.sees(/photo.rules. could not be opened/);
  await user.goTo("Design");
  await user.sees("amend failure");
  await user.seesChance("hold", "1/6");
});

async function secondTab(user: User): Promise<User> {
  const other = new User(await user.page.context().newPage());
  await other.visit();
  return other;
}

onDesktop("another tab's edit leaves this tab's caret and undo alone", async (user) => {
  await user.receive("check a = d6\n");
  await user.goTo("Design");
  await user.typeAtEnd("# mine");
  const other = await secondTab(user);
  await other.goTo("Design");
  await other.field("Rules").press("Control+Home");
  await other.page.keyboard.insertText("# theirs\n");
  await user.sees("# theirs");
  await user.page.keyboard.insertText(", still");
  await user.sees("# mine, still");
  await user.press("Undo");
  await user.press("Undo");
  assert.equal((await user.field("Rules").innerText()).trim(), "# theirs\ncheck a = d6");
});

onDesktop("each tab has its own place, and all the files", async (user) => {
  await user.visit(linkTo({ rules: "macaroni" }));
  const other = await secondTab(user);
  await other.startHouseRule("stand_count", "");
  await user.field("Ruleset").getByRole("option", { name: "house_rules" }).waitFor({ state: "attached" });
  await user.page.reload();
  await user.sees("Situation");
  assert.equal(await user.field("Ruleset").inputValue(), "macaroni");
});

onDesktop("lasting storage is asked for, and files outlast its being cleared", async (user) => {
  await user.page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(false);
  });
  await user.receive("check hit = d6 >= 3");
  await user.goTo("Share");
  await user.sees("has not promised to keep them");
  await (await secondTab(user)).page.evaluate(() => localStorage.clear());
  await user.press("Keep them");
  await user.page.reload();
  await user.goTo("One check");
  await user.seesChance("yes", "2/3");
});

onDesktop("a link has no seed, says if it is long or broken, and still holds the files that are used", async (user) => {
  const noise = Array.from({ length: 200 }, () => randomUUID()).join("");
  const files: [string, string][] = [
    ["top.rules", "use base\ncheck hit = ("],
    ["base.rules", `# ${noise}`],
  ];
  await user.visit(linkTo({ rules: "top.rules", files, seed: "7" }));
  await user.goTo("Share");
  await user.sees("These rules have a mistake. Whoever");
  await user.sees("a messenger may cut it short");
  const sent = await unwrap((await linkFrom(user)).replace(/.*#/, ""));
  assert.deepEqual([sent.files, sent.seed], [files, ""]);
});

onDesktop("a complaint about a link goes with the next good one, and an empty box gets none", async (user) => {
  await user.visit(`${PAGE_URL}#1.cut`);
  await user.sees("link is damaged");
  await user.visit(linkTo({ rules: "stand_count" }));
  await user.goTo("Share");
  await user.press("Open link");
  await user.sees("Paste a link into the box first.");
  assert.equal(await user.page.getByText("link is damaged").count(), 0);
});

// The first release's code made this, from `amend failure { 8-10 | hold }` over stand_count, with three stands.
const FIRST_RELEASE_LINK =
  "1.H4sIAAAAAAAAA1WN2QqDMBREf-Uyz2npAqX4KyqSJtcaGm8kSylY_72oT32bOcwyIxbPCRWML4_jbhR6t8G6_sclMaWsxXYmFMmN6JHFUq-d" +
  "L5FppvvhfKIvDcFbWhpB2yqYgc0LFcYQtWco8GeKnJILggoXe4OCk6nk_XDbX8-uW_vp3rzmoJCY7aqWH7MjkGu1AAAA";

onDesktop("a link from the first release still opens", async (user) => {
  await user.arrive(`${PAGE_URL}#${FIRST_RELEASE_LINK}`);
  await user.seesChance("hold", "1/6");
});

onDesktop("the files and the place that the first release stored still open", async (user) => {
  await user.page.addInitScript(() => {
    const place = { check: "hit", expression: "2d6", inputs: [["need", "6"]], given: "", seed: "" };
    localStorage.setItem("muster:file:club.rules", "check hit(need: 1..6 = 4) = d6 >= need");
    localStorage.setItem(
      `muster:place:${location.pathname}:`,
      JSON.stringify({ ...place, rules: "club.rules", view: "At the table" }),
    );
  });
  await user.arrive();
  await user.seesChance("yes", "1/6");
});

onDesktop("a browser that cannot keep edits says so, and the page still works", async (user) => {
  await user.page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await user.receive("check hit = d6 >= 3");
  await user.seesChance("yes", "2/3");
  await user.sees("cannot keep your edits");
});
