// The language's own words, for colouring and completion.

function words(list: string): Set<string> {
  return new Set(list.split(" "));
}

/** Hobbyists may use these as names too, so they are keywords only where they begin an unindented line. */
export const DECLARATIONS = words(
  "ruleset source use amend replace scale die game unit option table chart modifiers check choice event private " +
    "triggers before after result example scenario",
);

/** No name can be one of these. */
export const RESERVED = words("and else for if in is let no not or return to while yes");

export const KEYWORDS = words(
  "and or not is in if else for while let return to on when once now per ref across with where each asked say do " +
    "take become cancel refuse refused because expect resolve end add remove otherwise natural under over less more " +
    "among usually shown require choices of",
);

export const CONSTANTS = words("yes no none self outcome flag number fraction text pile");

export const BUILT_IN = new Map([
  ["min", "The least of some numbers, or values of a scale: min(a, b)"],
  ["max", "The greatest of some numbers, or values of a scale: max(a, b)"],
  ["abs", "A number without its sign"],
  ["round", "The nearest whole number"],
  ["round_down", "The whole number below"],
  ["round_up", "The whole number above"],
  ["remainder", "What is left after dividing: remainder(a, b)"],
  ["step", "The value some places along a scale: step(quality, 1)"],
  ["roll", "Throws a die of your own, or a check several times: roll(Average, 2)"],
  ["draw", "Picks cards at random, and leaves them in: draw(pack, 3)"],
  ["deal", "Takes cards out of a pile at random: deal(pack, 3)"],
  ["those", "The dice that pass: those(d in r where d > 1)"],
  ["together", "One roll made of several: together(r, d8)"],
  ["without", "A roll, less the dice of another: without(r, s)"],
  ["count", "How many: count(d in 10d6 where d >= 4)"],
  ["sum", "The total: sum(i in 1..attacks: wound)"],
  ["highest", "The greatest figure: highest(s in Squad: s.lost)"],
  ["lowest", "The least figure: lowest(s in Squad: s.lost)"],
  ["with_highest", "The one that has the greatest figure: with_highest(s in Squad: s.lost)"],
  ["with_lowest", "The one that has the least figure: with_lowest(s in Squad: s.lost)"],
  ["any", "Whether there is one: any(d in r where d = 6)"],
  ["all", "Whether it holds for each: all(s in Squad: s.lost = 0)"],
  ["first", "The first that passes: first(s in Squad where s.lost = 0)"],
  ["chance", "The exact chance that something holds: chance(2d6 >= 7)"],
  ["mean", "The average over all throws: mean(2d6)"],
  ["variance", "How widely the throws are spread: variance(2d6)"],
]);
