"""Exact odds of large dice expressions, against sums worked out here one die at a time."""
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb, factorial, lcm

from support import MusterTest


def die(faces):
    faces = list(faces)
    return {face: Fraction(count, len(faces)) for face, count in Counter(faces).items()}


def in_ways(odds):
    """Whole numbers over one denominator, which multiply far quicker than fractions."""
    out_of = lcm(*(chance.denominator for chance in odds.values()))
    return {value: chance.numerator * out_of // chance.denominator for value, chance in odds.items()}, out_of


def combined(first, second, how=lambda a, b: a + b):
    (first, left), (second, right) = in_ways(first), in_ways(second)
    result = Counter()
    for a, p in first.items():
        for b, q in second.items():
            result[how(a, b)] += p * q
    return Counter({value: Fraction(ways, left * right) for value, ways in result.items()})


def total(each, count):
    result = {0: Fraction(1)}
    for _ in range(count):
        result = combined(result, each)
    return result


def mixed(weights, given):
    result = Counter()
    for value, p in weights.items():
        for outcome, q in given(value).items():
            result[outcome] += p * q
    return result


def every_throw(count, sides, read):
    return die(read(sorted(faces, reverse=True)) for faces in product(range(1, sides + 1), repeat=count))


def exploding(sides, depth):
    return {tops * sides + face: Fraction(1, sides ** (tops + 1)) for tops in range(depth) for face in range(1, sides)}


def flag(value):
    return "yes" if value else "no"


D6 = die(range(1, 7))


class Exact(MusterTest):
    def case(self, *arguments):
        return self.json("odds", *arguments)["cases"][0]

    def agrees(self, expected, *arguments):
        found = {row["value"]: Fraction(row["chance"]) for row in self.case(*arguments)["outcomes"]}
        self.assertEqual(found, {str(value): chance for value, chance in expected.items() if chance}, arguments)

    def test_sums_of_large_totals(self):
        many, few = total(D6, 40), total(die(range(1, 9)), 30)
        self.agrees(combined(many, few), "40d6 + 30d8")
        self.agrees(combined(many, few, lambda a, b: a - b), "40d6 - 30d8")
        self.agrees(total(die(range(1, 121)), 4), "4d120")

    def test_comparisons_of_large_totals(self):
        left, right = total(D6, 12), total(die(range(1, 9)), 9)
        for text, how in [("12d6 > 9d8", lambda a, b: flag(a > b)), ("12d6 <= 9d8", lambda a, b: flag(a <= b)),
                          ("12d6 = 9d8", lambda a, b: flag(a == b)), ("12d6 != 9d8", lambda a, b: flag(a != b)),
                          ("max(12d6, 9d8)", max), ("min(12d6, 9d8)", min)]:
            self.agrees(combined(left, right, how), text)

    def test_values_far_apart(self):
        self.agrees(total(die([1, 1000, 1000000]), 7),
                    "sum(d in 7d3: if d = 1 { 1 } else if d = 2 { 1000 } else { 1000000 })")

    def test_a_thrown_number_of_dice(self):
        self.agrees(mixed(die(range(1, 41)), lambda n: total(D6, n)), "(d40)d6")
        self.agrees(mixed(die(range(1, 41)), lambda n: total(die([-2, 0, 2]), n)), "sum(i in 1..d40: 2 * d3 - 4)")
        self.agrees(mixed(die(range(-1, 5)), lambda n: total(die([1, 2]), max(n, 0))), "sum(i in 3..d6: d2)")

    def test_order_among_dice(self):
        for text, read in [("5d6kh2", lambda r: sum(r[:2])), ("5d6kl3", lambda r: sum(r[2:])),
                           ("(5d6).sorted(2)", lambda r: r[1]), ("(5d6).sorted(4)", lambda r: r[3]),
                           ("(5d6kh3).lowest", lambda r: r[2]), ("(5d6).doubles", lambda r: flag(len(set(r)) < 5)),
                           ("lowest(d in 5d6: abs(d - 3))", lambda r: min(abs(d - 3) for d in r))]:
            self.agrees(every_throw(5, 6, read), text)

    def test_no_two_alike(self):
        unlike = Fraction(factorial(20), 20 ** 20)
        self.agrees({"no": unlike, "yes": 1 - unlike}, "(20d20).doubles")

    def test_a_large_count(self):
        self.agrees({k: Fraction(comb(400, k) * 2 ** (400 - k), 3 ** 400) for k in range(401)},
                    "count(d in 400d6 where d >= 5)")

    def test_cards_are_not_put_back(self):
        cards = [1, 1, 1, 2, 3, 3, 7]
        rules = self.write("deck.rules", "die Deck { 3 of 1, 2, 2 of 3, 7 }\ncheck hand = draw(Deck, 3).total\n"
                           "check best = draw(Deck, 4).sorted(2)\n")
        self.agrees(die(sum(hand) for hand in combinations(cards, 3)), rules, "hand")
        self.agrees(die(sorted(hand)[-2] for hand in combinations(cards, 4)), rules, "best")

    def test_exploding_dice_compare_exactly(self):
        d4 = exploding(4, 12)
        for text, values in [("3d4! >= 30", total(d4, 3)),
                             ("2 * d4! + d6 >= 30", combined(d4, D6, lambda a, b: 2 * a + b)),
                             ("2d4!kh1 >= 30", combined(d4, d4, max)), ("40 - d4! <= 10", d4),
                             ("-3 * d4! <= -90", d4), ("(2d4!).highest >= 30", combined(d4, d4, max))]:
            below = sum(chance for value, chance in values.items() if value < 30)
            self.agrees({"no": below, "yes": 1 - below}, text)
        self.agrees({"no": 1 - Fraction(1, 6 ** 50), "yes": Fraction(1, 6 ** 50)}, "d6! > 300")
        self.agrees({1: Fraction(1, 6), 2: Fraction(1, 6), 3: Fraction(2, 3)}, "min(d6!, 3)")

    def test_what_is_cut_off_is_stated(self):
        for text in ["d6!", "10 - d6!", "d6! > d6!", "30d6!", "round_down(d6! / 4)", "together(d4!, d8!).highest"]:
            case = self.case(text)
            left_over = Fraction(case["left_over"])
            self.assertLess(left_over, Fraction(1, 10 ** 5), text)
            self.assertEqual(sum(Fraction(row["chance"]) for row in case["outcomes"]) + left_over, 1, text)
        shown = {int(row["value"]): Fraction(row["chance"]) for row in self.case("2d6!")["outcomes"]}
        expected = total(exploding(6, 40), 2)
        self.assertEqual(shown, {value: chance for value, chance in expected.items() if value <= max(shown)})

    def test_a_total_without_a_limit_fits_no_range(self):
        rules = self.write("range.rules", "check half(n: 1..500) = n\ncheck wild = half(d6!)\n")
        self.assertIn("500", self.error("odds", rules, "wild"))

    def test_overflow_on_any_path_fails(self):
        self.assertIn("too large", self.error("odds", "sum(i in 1..4: 3000000000000000000 * (d2 - 1))"))
