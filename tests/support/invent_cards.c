#include "tests/support/grammar.h"
#include "tests/support/invent.h"

/* Cards that are dealt one at a time, and hands whose size depends on earlier ones. */
static const grammar_part cards[] = {
    {"file",
     0,
     {"die Cards { 2 of 1, 2, 3, 4, 5 }\ndie More { 1, 2, 2 of 3, 4, 5, 6 }\n"
      "table worth(k: number) {\n  2 or less | <small>\n  3 | 2\n  4+ | <small>\n}\n"
      "check question {\n  let a = <small> + 0\n  let b = 0\n  <game>\n  return <last>\n}\n"}},
    {"game",
     0,
     {"let pack = pile(Cards)\n  <turning>", "let pack = pile(Cards)\n  <turning>\n  <later>",
      "let pack = pile(More)\n  let r = deal(pack, 3)\n  let s = <second>\n  b = <read>"}},
    {"small", 0, {"0", "1", "2", "3"}},
    {"face", 0, {"1", "2", "3", "4"}},
    {"turning",
     0,
     {"while pack.count > 2 and deal(pack) != <face> { a += 1 }",
      "for _i in 1..3 {\n  let c = deal(pack).total\n  <use>\n  }",
      "while pack.count > 3 {\n  let c = deal(pack).total\n  <use>\n  <use>\n  }",
      "for c in draw(pack, 4) {\n  <use>\n  a = 2 * a\n  }"}},
    {"later",
     0,
     {"<turning>", "if deal(pack) > <face> { b += 5 }", "b += pack.highest", "b += deal(pack, 2).total",
      "pack = pile(Cards)\n  if deal(pack) = <face> { b += 5 }"}},
    {"test",
     0,
     {"c = <face>", "c > <face>", "c > <face>", "(c = 1 or c = <face>)", "remainder(c, 2) = 0", "worth(c) > 1", "c > a",
      "(a > 1 and c < 3)", "(c < 3 and d2 = 1)", "(c != 2 and 6 / (c - 2) > 2)"}},
    {"use",
     0,
     {"if <test> { a += 1 }", "if <test> { return 100 + a }", "if <test> { b = 1 } else { b = 2 }",
      "if <test> { a += c } else if <test> { b += 1 }", "b += min(c, <face>)", "b = worth(c)", "if <test> { b = c }"}},
    {"size",
     0,
     {"count(x in r where x > <face>)", "3 - those(x in r where x > <face>).count", "min(2, r.lowest)",
      "those(x in r where count(y in r where y = x) = 1).count", "without(r, 2d2).count",
      "(if r.total > 9 { 1 } else { 3 })"}},
    {"second", 0, {"deal(pack, <size>)", "draw(pack, <size>)", "together(r.best(1), deal(pack, <size>))"}},
    {"read",
     0,
     {"s.total", "s.total - r.total", "count(x in together(r, s) where x = 3)", "s.count + 5 * r.highest",
      "if s.count > 0 { s.highest + 0 } else { r.total + 0 }", "s.total + 9 * deal(pack).total", "s.lowest"}},
    {"last", 0, {"a + 10 * b", "a + 10 * b", "a + 10 * b + 100 * pack.count"}},
    {0},
};

void invent_cards(uint64_t seed, buffer *out) {
    grammar_write(cards, seed, 4, out);
}
