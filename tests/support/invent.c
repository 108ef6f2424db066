#include "tests/support/invent.h"

#include "tests/support/grammar.h"

static const grammar_part checks[] = {
    {"file",
     0,
     {"die Odd { 0, 2 of 1, 4 }\ndie Cards { -1, 2 of 1, 2, 3 of 3 }\n"
      "table pick(k: number) {\n  0 or less | <small>\n  1-2 | <die>\n  3 | <small> + <die>\n  4+ | <small>\n}\n"
      "chart again on d3 {\n  1 | <small>\n  2 | <die>\n  3 | again\n}\n"
      "check good(r: roll, k: number) = <of_r>\n"
      "check some(k: number) = <of_k>\n"
      "check fresh(k: number) = (min(3, max(0, k)))d2\n"
      "check down(k: number, t: number) {\n  if k <= 0 { return t }\n  return down(k - d2, t + <small>)\n}\n"
      "check question {\n  let a = <first>\n  let b = <first>\n  let r = <pool>\n  <statements>\n  return "
      "<last>\n}\n"}},
    {"small", 0, {"0", "1", "1", "2", "2", "3", "-1"}},
    {"count", 0, {"1", "2", "2", "3"}},
    {"die", 0, {"d2", "d2", "d3", "d4", "roll(Odd, 1).total", "draw(Odd, 2).total"}},
    {"first", 0, {"<small> + 0", "<small> + 0", "<die> + 0", "2d2 + 0", "count(x in 3d2 where x = 2)"}},
    {"pool",
     0,
     {"<count>d3", "<count>d2", "3d4", "4d2", "roll(Odd, <count>)", "3d3kh2", "3d3kl2", "(d2)d3", "2d2!",
      "draw(Odd, <count>)", "draw(Cards, <count>)"}},
    {"of_r",
     0,
     {"count(x in r where x > k)", "r.highest + k", "r.total - r.lowest", "count(x in r where x = 1) + r.total"}},
    {"of_k",
     0,
     {"count(x in (min(4, max(0, k)))d2 where x = 2)", "sum(i in 1..min(k, 3): <die>)", "k * k - 1",
      "if k > <small> { <die> + 0 } else { k }"}},
    {"roll",
     2,
     {"r", "r", "r", "<pool>", "together(r, <die_roll>)", "together(those(x in r where x > 1), <die_roll>)",
      "together(those(x in r where d2 = 1), 1d2)", "together(r, r)", "together(fresh(a), 1d2)"}},
    {"die_roll", 0, {"1d2", "1d3", "2d2"}},
    {"item", 0, {"x", "x + a", "x * x", "pick(x)", "1", "d2 + 0", "max(x, b)", "x - r.lowest"}},
    {"passes", 0, {"x > 1", "x = 2", "x >= a", "x > d2", "x = r.highest", "x < 3", "x > r.lowest"}},
    {"number",
     6,
     {"a",
      "b",
      "a",
      "b",
      "<small>",
      "<die> + 0",
      "(<number> + <number>)",
      "(<number> - <number>)",
      "(<number> * <number>)",
      "max(<number>, <number>)",
      "min(<number>, <number>)",
      "abs(<number>)",
      "round_down(<number> / 2)",
      "(if <flag> { <number> + 0 } else { <number> + 0 })",
      "(<roll>).total",
      "(<roll>).highest",
      "(<roll>).lowest",
      "(<roll>).count",
      "r.sorted(min(2, r.count))",
      "count(x in <roll> where <passes>)",
      "count(x in <roll> where <passes>)",
      "sum(x in <roll>: <item>)",
      "highest(x in <roll>: <item>)",
      "lowest(x in 1..<count>: <item>)",
      "sum(x in 1..min(3, <number>): <item>)",
      "count(x in 1..min(2, r.count) where x <= a and r.sorted(x) > 1)",
      "those(x in <roll> where <passes>).total",
      "(min(3, max(0, <number>)))d2 + 0",
      "count(x in (min(3, abs(<number>)))d3 where x > 1)",
      "pick(<number>)",
      "good(<roll>, <number>)",
      "some(<number>)",
      "down(min(3, <number>), b)",
      "round(6 * chance(<die> > <number>))",
      "round_up(mean(<die> * <number>))",
      "<rare>"}},
    {"rare", 0, {"again", "d3! + 0", "round_down(4 / (a - 3))", "3d2!kh2 + 0", "remainder(a, 2)"}},
    {"flag",
     3,
     {"a > b", "d2 = 1", "a = <small>", "<number> > <number>", "<number> <= <number>", "<number> = <number>",
      "<number> != <number>", "(<flag> and <flag>)", "(<flag> or <flag>)", "not (<flag>)", "(<roll>).doubles",
      "any(x in <roll>: <passes>)", "all(x in <roll>: <passes>)", "any(x in 1..<count>: <passes>)",
      "(<number>) in 1..2"}},
    {"variable", 0, {"a", "b"}},
    {"statements", 0, {"<statement>", "<statement>\n  <statement>", "<statement>\n  <statement>\n  <statement>"}},
    {"statement",
     2,
     {"<variable> = <number>", "<variable> += <number>", "<variable> = <number>", "r = <roll>",
      "if <flag> {\n  <statement>\n  }", "if <flag> {\n  <statement>\n  } else {\n  <statement>\n  }",
      "if <flag> { return <number> }", "for _turn in 1..<count> {\n  <variable> += <number>\n  }",
      "for _face in r {\n  a += _face * <number>\n  }", "for _turn in 1..min(2, a) {\n  b = <number>\n  }",
      "while a > 0 and a < 4 {\n  a -= d2\n  b += <number>\n  }", "<cycle>",
      "r = together(those(x in r where <passes>), (1 + count(x in r where <passes>))d2)",
      "for _turn in 1..d3 {\n  b = max(b, <number>)\n  }",
      "if r.highest > <number> { a += 1 } else { b += r.lowest }"}},
    {"cycle",
     0,
     {"while a in 1..2 {\n  a += d3 - 2\n  }", "while d3 = 1 {\n  b += 1\n  }", "while a = 1 {\n  a = d2\n  }",
      "while a = 2 and b > 1 {\n  b = d2 + 1\n  }"}},
    {"last",
     0,
     {"<number>", "<number>", "a * 10 + b", "r.total - r.lowest + <number>",
      "good(r, a) + r.highest + count(x in r where x = 2)", "a + b * 7 + r.total * 3"}},
    {0},
};

/* Rolls that are read in several ways, in order and out of it; and parts, piles and choices. */
static const grammar_part pools[] = {
    {"file",
     0,
     {"die Odd { 0, 2 of 1, 4 }\ndie Cards { 2 of 1, 2, 2 of 3, 5 }\n"
      "die Boost { 2 of (hit: 0, pin: 0), (hit: 1, pin: 2), (hit: -1, pin: 1) }\n"
      "chart shell on d3 {\n  d3 | hit | pin\n  ---|---|---\n  1-2 | 0 | <small>\n  3 | 1 | d2\n}\n"
      "table worth(k: number) {\n  1 or less | <small>\n  2 | 5\n  3+ | <small>\n}\n"
      "choice again \"Again?\" (k: number) usually k < <face>\n"
      "choice spend \"How many?\" (k: number) among 0..2 usually min(2, abs(k))\n"
      "check score = d2 * <face> + d2\n"
      "check widest(r: roll) = highest(f in 1..4: count(x in r where x = f))\n"
      "check over(r: roll, k: number) {\n  if r.count = 0 { return -1 }\n  return count(x in r where x > k)\n}\n"
      "check wounds(r: roll) = count(x in (count(y in r where y > 1))d2 where x = 2)\n"
      "check redo(r: roll) = together(those(x in r where x > 1), (count(x in r where x <= 1))d3)\n"
      "check question {\n  let a = <first>\n  let b = <small> + 0\n  let pack = pile(Cards)\n  let r = <pool>\n"
      "  let s = <little>\n  <statement>\n  <statement>\n  return <last>\n}\n"}},
    {"small", 0, {"0", "1", "2", "3", "-1"}},
    {"face", 0, {"1", "2", "2", "3"}},
    {"first", 0, {"<small> + 0", "<small> + 0", "d2 + 0"}},
    {"pool",
     0,
     {"3d3", "3d3", "4d2", "2d4", "roll(Odd, 3)", "together(d4, 2d2)", "deal(pack, 2)", "deal(pack, 3)",
      "draw(Cards, 3)", "roll(score, 2)", "(d2 + 1)d3", "4d3dl1", "redo(2d3)", "2d2!"}},
    {"little", 0, {"2d2", "2d3", "1d3", "deal(pack, 2)", "deal(pack)", "draw(pack, 2)"}},
    {"either", 0, {"r", "r", "s"}},
    {"roll",
     2,
     {"r", "s", "r", "together(r, s)", "together(<roll>, s)", "those(x in <roll> where <passes>)", "(<roll>).best(2)",
      "(<roll>).worst(<face>)", "without(<roll>, s)", "without(r, <roll>)", "(if <flag> { r } else { <roll> })"}},
    {"passes",
     4,
     {"x > 1", "x = <face>", "x > a", "x >= s.highest", "count(y in r where y = x) > 1", "x < <number>", "x > d2"}},
    {"item", 4, {"x", "x * x", "worth(x)", "x - a", "remainder(x, 2)", "x * <number>", "count(y in s where y = x)"}},
    {"compares", 0, {"t <= a", "t < a + 2", "t > <face>", "t >= a", "t = a", "t != <face>", "2 * t > a"}},
    {"carried", 0, {"a", "a", "-2 * a", "t", "d2", "100 * a", "count(y in r where y > a)"}},
    {"parts",
     0,
     {"sum(x in <either>: (hit: x, pin: <item>))", "roll(Boost, 2).total", "sum(x in 1..2: shell)",
      "(hit: <number>, pin: <number>)"}},
    {"number",
     7,
     {"a",
      "r.total",
      "r.highest",
      "s.lowest",
      "count(x in r where x = <face>)",
      "count(x in <either> where x > 1)",
      "<small>",
      "(<number> + <number>)",
      "(<number> - <number>)",
      "(<number> * <number>)",
      "max(<number>, <number>)",
      "min(<number>, <number>)",
      "round_down(<number> / 2)",
      "(if <flag> { <number> + 0 } else { <number> + 0 })",
      "(<roll>).total",
      "(<roll>).count",
      "r.sorted(2)",
      "r.sorted(min(r.count, max(1, <number>)))",
      "count(x in <roll> where <passes>)",
      "sum(x in <roll>: <item>)",
      "highest(x in r: <item>)",
      "lowest(x in 1..3: count(y in <roll> where y = x))",
      "sum(x in 1..min(3, <number>): <item>)",
      "count(x in 1..min(r.count, s.count) where r.sorted(x) > s.sorted(x))",
      "widest(<roll>)",
      "over(<roll>, <number>)",
      "worth(<number>)",
      "wounds(<either>)",
      "(<parts>).hit",
      "(<parts> + <parts>).pin",
      "spend(<number>)",
      "pack.count",
      "count(x in pack where <passes>)",
      "with_highest(x in <either>: remainder(x, 2))",
      "<rare>"}},
    {"rare",
     0,
     {"(<roll>).lowest", "round_down(6 / <number>)", "round(4 * variance(d2 + <number>))", "deal(pack).total"}},
    {"flag",
     2,
     {"r.highest > <face>", "r.doubles", "<number> > <number>", "<number> = <number>", "(<flag> and <flag>)",
      "(<flag> or <flag>)", "(<roll>).doubles", "any(x in <roll>: <passes>)", "all(x in <roll>: <passes>)",
      "any(x in 1..3: count(y in r where y = x) = 2)", "again(<number>)", "\"{<number>}\" = \"2\"", "d2 = 1"}},
    {"statement",
     2,
     {"a += <number>", "b = <number>", "a = <number>", "r = together(<roll>, 1d2)", "s = together(s, <roll>)",
      "if <flag> {\n  <statement>\n  }", "if <flag> {\n  <statement>\n  } else {\n  <statement>\n  }",
      "if <flag> { return <number> }", "for x in <roll> {\n  b = 3 * b + x\n  }",
      "for x in <either> {\n  if <passes> { return 10 * b + x }\n  b += 1\n  }",
      "for x in <roll> {\n  if x > 1 { a += 1 } else { b += x }\n  }", "for x in <roll> {\n  b = max(b, <item>)\n  }",
      "for x in 1..3 {\n  b = 2 * b + count(y in <either> where y = x)\n  }",
      ("for x in 1..3 {\n  let t = d(5 - x).total\n  if <compares> { a += 1 } else if <compares> { a = t }\n"
       "  b += <carried>\n  }"),
      "for _x in 1..<face> + 1 {\n  let t = d3.total\n  if <compares> { a = 2 - a }\n  b -= <carried>\n  }",
      "while b < 3 and b < <number> {\n  b += 1\n  }", "pack += deal(pack)", "a += deal(pack, 1).total"}},
    {"last",
     0,
     {"<number>", "a * 10 + b", "a + 7 * b + 3 * <number>", "<number> + 10 * <number> + b", "a + b + pack.count"}},
    {0},
};

void invent_pools(uint64_t seed, buffer *out) {
    grammar_write(pools, seed, 4, out);
}

void invent_checks(uint64_t seed, buffer *out) {
    grammar_write(checks, seed, 3, out);
}

static const grammar_part battle[] = {
    {"file",
     0,
     {"scale State { firm, shaken, gone }\n"
      "game { night: flag <reset> }\n"
      "unit Troops {\n  parent: Staff\n  state: State = firm <reset>\n  hits: 0..3 = 0 <reset>\n"
      "  seen: flag <reset>\n  scars: number = 0\n  worn is hits >= 2\n}\n"
      "unit Squad with Troops { }\n"
      "unit Staff with Troops {\n  subordinates: Troops\n  strain is count(s in subordinates where <about_s>)\n}\n"
      "chart nerve for Squad on <throw> + <own> {\n  1 or less | firm\n  2 | shaken\n  3+ | gone\n}\n"
      "chart command for Staff on <throw> + strain {\n  2 or less | firm\n  3 | shaken\n  4+ | gone\n}\n"
      "event hit for Troops (n: 0..3 = 1) {\n  hits = min(3, hits + n)\n  <action>\n}\n"
      "event shelled for Troops\n"
      "event dusk { night = yes }\n"
      "triggers nerve for Squad {\n  \"Why\" <trigger>\n  \"Also\" <trigger>\n}\n"
      "triggers command for Staff {\n  \"Why\" on subordinate <state> <now>\n  \"Also\" <staff_trigger>\n}\n"
      "<hook>\n<hook>\n"
      "result firm for Troops {\n  <action>\n}\n"
      "result shaken for Troops {\n  <become>\n  state = shaken\n  <action>\n}\n"
      "result gone for Troops {\n  state = gone\n  say \"{name} flees with {scars}.\"\n}\n"
      "check worth for Troops = hits + (if state is firm { 0 } else if state is shaken { 4 } else { 8 })\n"
      "scenario question {\n  let top = Staff()\n  let mid = Staff(<under>)\n  let a = Squad(parent: mid)\n"
      "  let b = Squad(parent: <leader>)\n  let c = Squad(<under>)\n  let n = 0\n"
      "  <move>\n  <move>\n  <move>\n  <pause>\n  <move>\n  <pause>\n  return <last>\n}\n"}},
    {"reset", 0, {"", "", "each turn", "each battle"}},
    {"state", 0, {"shaken", "gone"}},
    {"now", 0, {"", "", "now"}},
    {"under", 0, {"parent: top", "parent: top", "hits: 1"}},
    {"leader", 0, {"top", "mid"}},
    {"throw", 0, {"d2", "d2", "d3"}},
    {"about_s", 0, {"s.state is gone", "s.state is not firm", "s.worn", "s.hits > 0"}},
    {"own",
     0,
     {"0", "hits - 1", "(if night { 1 } else { 0 })", "(if has_parent and parent.state is gone { 1 } else { 0 })"}},
    {"condition",
     0,
     {"hits > 0", "worn", "night", "state is shaken", "seen", "has_parent and parent.state is not firm",
      "turn > 1 and hits > 0"}},
    {"trigger",
     0,
     {"when <condition> <now>", "once when <condition>", "on shelled <now>", "on shelled", "on hit if n > 1",
      "once on hit <now>", "on dusk if <condition>"}},
    {"staff_trigger", 0, {"when strain >= 1", "once when strain >= 2", "on subordinate <state>", "<trigger>"}},
    {"action",
     0,
     {"", "", "seen = yes", "scars += 1", "if d2 = 1 { seen = not seen }", "hits = min(3, hits + 1)",
      "if has_parent { parent.seen = yes }", "if has_parent and worn { do parent.shelled }", "night = no"}},
    {"become", 0, {"", "", "if <condition> { become gone }", "if d2 = 1 { become firm }"}},
    {"hook",
     0,
     {"", "before nerve for Squad {\n  if state is gone { cancel }\n}",
      "before command for Staff {\n  if because \"Also\" and <condition> { cancel }\n}",
      "after nerve for Squad {\n  hits = min(3, hits + 1)\n  if chance(nerve is outcome) < 1/2 { seen = yes }\n}",
      "after turn_ends for Troops {\n  if state is shaken and d2 = 1 { state = firm }\n}",
      "after hit for Staff {\n  for s in subordinates { do s.shelled }\n}"}},
    {"squad", 0, {"a", "b", "c"}},
    {"anyone", 0, {"a", "b", "c", "top", "mid"}},
    {"test", 0, {"d2 = 1", "<anyone>.state is <state>", "<anyone>.seen", "<anyone>.worn", "n > 1", "night"}},
    {"pause", 0, {"resolve", "end turn", "end turn", "end battle"}},
    {"move",
     5,
     {"do <anyone>.hit", "do <squad>.shelled", "do <squad>.hit(d2)", "do <anyone>.hit(d2 - 1)", "n += <anyone>.worth",
      "do dusk", "<pause>", "take <squad>.nerve", "if <test> {\n  <move>\n  }",
      "if <test> {\n  <move>\n  } else {\n  <move>\n  }", "if <test> { return 100 + n }", "n += d2",
      "for u in Squad { do u.shelled }", "for t in 1..2 {\n  do <squad>.hit(d2 - 1)\n  <pause>\n  }",
      "do (if d2 = 1 { a } else { b }).hit",
      "if d2 = 1 {\n  let late = Squad(parent: <leader>)\n  do late.shelled\n  }",
      "while <squad>.hits < 2 and n < 3 {\n  do <squad>.hit(d2 - 1)\n  n += 1\n  resolve\n  }"}},
    {"last",
     0,
     {"<anyone>.worth", "top.worth + n", "sum(u in Troops: u.worth)", "a.worth * 12 + b.worth",
      "count(u in Troops where u.seen) + <squad>.scars"}},
    {0},
};

void invent_battle(uint64_t seed, buffer *out) {
    grammar_write(battle, seed, 2, out);
}

static const grammar_part fight[] = {
    {"file", 0, {"check losses(n: number) = count(d in (n)d3 where d = 3)\n<question>"}},
    {"question",
     0,
     {"check question {\n  <sides>\n  <loop> {\n  <round>\n  <extra>\n  }\n  return <last>\n}\n",
      "check question {\n  <sides>\n  while <going> {\n  <round>\n  <extra>\n  }\n  return <last>\n}\n",
      "check fight(a: number, b: number, n: number, t: number) {\n  if not (<going>) { return <last> }\n"
      "  <round>\n  <extra>\n  return fight(a, b, n, t)\n}\ncheck question = fight(<size>, <size>, 0, 0)\n"}},
    {"sides", 0, {"let a = <size>\n  let b = <size>\n  let n = 0\n  let t = 0"}},
    {"loop", 0, {"for _turn in 1..3", "for _turn in 1..(d2 + 1)"}},
    {"round",
     0,
     {"let given = <by_a>\n  let taken = <by_b>\n  <b_falls>\n  <a_falls>",
      "let given = <by_a>\n  <b_falls>\n  let taken = <by_b>\n  <a_falls>",
      "let given = <by_a>\n  <b_falls>\n  if b > 0 {\n  let taken = <by_b>\n  <a_falls>\n  }"}},
    {"size", 0, {"2 + 0", "3 + 0", "4 + 0", "7 + 0", "d2 + 1"}},
    {"going", 0, {"a > 0 and b > 0", "a > 0 and b > 0", "a > 1 and b > 0"}},
    {"by_a", 0, {"count(d in (a)d2 where d = 2)", "losses(a)", "losses(losses(a) + 1)", "d3 - 1", "(a)d2 - a"}},
    {"by_b", 0, {"count(d in (b)d2 where d = 2)", "losses(b)", "d2 - 1", "min(given, losses(b))", "d2! - 1"}},
    {"b_falls", 0, {"b = max(0, b - given)", "b -= min(b, given)", "b -= given", "if given > 0 { b -= 1 }"}},
    {"a_falls", 0, {"a = max(0, a - taken)", "a -= min(a, taken)", "a -= taken", "a = min(4, a + 1 - taken)"}},
    {"extra",
     0,
     {"", "", "t += given", "t -= d2", "if a = 1 and d3 = 1 { return 50 }", "n += 1\n  if n > 2 { return 60 + t }",
      "while a = 1 and b = 1 { n = 0 }", "while n < 3 {\n  t += d2\n  n += 1\n  }"}},
    {"last", 0, {"a", "10 * a + b", "if a > b { 1 } else { 0 }", "min(t, 3) + n", "a + t"}},
    {0},
};

void invent_fight(uint64_t seed, buffer *out) {
    grammar_write(fight, seed, 2, out);
}

static const grammar_part army[] = {
    {"file",
     0,
     {"game { alarm: 0..2 = 0 }\nunit Squad {\n  lost: 0..2 = 0\n  fled: flag\n}\n"
      "event hit for Squad {\n  lost = min(2, lost + 1)\n  <then>\n}\n"
      "check gone = count(s in Squad where <is_gone>)\n"
      "scenario question {\n  let general = Squad()\n  for _n in 1..<more> { Squad() }\n  let weather = <weather>\n"
      "  let n = 0\n  for t in 1..<turns> {\n  for s in Squad { if <struck> { do s.hit } }\n  <after>\n  }\n"
      "  return <last>\n}\n"}},
    {"then", 0, {"", "fled = lost = 2", "if lost = 2 { alarm = min(2, alarm + 1) }", "if alarm > 0 { fled = yes }"}},
    {"is_gone", 0, {"s.fled", "s.lost > 0", "s.lost = 2"}},
    {"more", 0, {"2", "2", "3", "(1 + d2)"}},
    {"weather", 0, {"d2 + 0", "d2 + 0", "2"}},
    {"turns", 0, {"2", "2", "weather", "d2"}},
    {"struck",
     0,
     {"d2 = 1", "d3 > weather", "d2 + alarm > 1", "not s.fled and d2 = 1", "d2 + general.lost = 2",
      "gone < 2 and d2 = 1"}},
    {"after",
     0,
     {"", "if gone >= 2 { return 100 + t }", "weather = d2", "n += gone", "if gone > 1 { alarm = 1 }",
      "if general.lost > 0 { for s in Squad { s.fled = s.lost > 0 } }", "if weather = 1 { do general.hit }"}},
    {"last", 0, {"gone", "gone + 10 * alarm", "n + general.lost", "sum(s in Squad: s.lost) + 10 * weather"}},
    {0},
};

void invent_army(uint64_t seed, buffer *out) {
    grammar_write(army, seed, 2, out);
}
