"""Counts with no limit: their means, variances and far ends, against closed forms."""
from fractions import Fraction as F
from math import comb, sqrt

from support import MusterTest

LOOPS = """
check wait(sides: number = 6) {
  let n = 1
  while d(sides) > 1 { n += 1 }
  return n
}
check loot {
  let total = 0
  while d6 > 1 { total += 2d6 }
  return total
}
check collects(sides: number = 6) {
  let seen = 0
  let n = 0
  while seen < sides {
    n += 1
    if d(sides) > seen { seen += 1 }
  }
  return n
}
check ruin {
  let purse = 2
  let bets = 0
  while purse > 0 and purse < 5 {
    purse += 2 * d2 - 3
    bets += 1
  }
  return bets
}
check drifts {
  let ground = 0
  while d4 > 1 { ground += d3 - 2 }
  return ground
}
check falls {
  let left = 10
  while d3 > 1 { left -= 2 }
  return left
}
check grows(needs: number) {
  let pot = 1
  while d6 >= needs { pot = pot * 2 }
  return pot
}
check both {
  let hits = 0
  let misses = 0
  while d3 > 1 { if d2 = 1 { hits += 1 } else { misses += 1 } }
  return hits + misses
}
check nested {
  let n = 0
  while d2 = 1 { while d3 = 1 { n += 1 } }
  return n
}
check open_ended {
  let total = 0
  while d2 = 1 { total += d6! }
  return total
}
check leaves_early {
  let n = 0
  while yes {
    n += 1
    if d4 = 1 { return 3 * n + 1 }
  }
  return 0
}
check late_bonus {
  let n = 1
  while d6 + (if n >= 30 { 3 } else { 0 }) < 6 { n += 1 }
  return n
}
check twice { let r = d6!
  return r + r }
check in_parts { let n = wait(4)
  return (rounds: n, odd: d2 = 1) }
check leads {
  let ours = 0
  let theirs = 0
  while abs(ours - theirs) < 2 { if d3 > 1 { ours += 1 } else { theirs += 1 } }
  return ours > theirs
}
check walks(up: number) {
  let ground = 1
  while ground > 0 { ground += if d6 <= up { 1 } else { -1 } }
  return yes
}
check stuck { let r = d6
  while r = 1 { r = 1 }
  return d6! > d6! }
check stuck_within = if stuck { 1 } else { 0 }

check shots(sides: number = 100) = if d(sides) = 1 { 1 } else { 1 + shots(sides) }
check two_sixes(run: number = 0) = if run = 2 { 0 } else { 1 + two_sixes(if d6 = 6 { run + 1 } else { 0 }) }
check ping = if d2 = 1 { 0 } else { pong + 1 }
check pong = if d2 = 1 { 0 } else { ping + d3 }
check counts_up(n: number = 0) = if d6 = 6 { 0 } else { 1 + counts_up(n + 1) }
check doubles = if d2 = 1 { 1 } else { 2 * doubles }
check first_wins = if d6 = 6 { yes } else { not first_wins }
check hydra = if d6 = 6 { hydra + hydra } else { 1 }
check paths(n: number) = if n < 2 { n } else { paths(n - 1) + paths(n - 2) }
check sticks = if d3 = 1 { 0 } else if d2 = 1 { forever + 1 } else { 1 + sticks }
check forever = if d2 = 3 { 0 } else { 1 + forever }
check lucky(n: number) = if n = 0 { d6 > 3 } else { chance(lucky(max(n, 1))) > 1/2 }

unit Tank { dead: flag, armour: 1..6 = 1, shots: number = 0 }
scenario duel(best: number) {
  let tank = Tank(armour: d(best))
  while not tank.dead {
    if d6 > tank.armour { tank.dead = yes }
    end turn
  }
  return turn - 1
}
scenario fires {
  let tank = Tank()
  while not tank.dead {
    tank.shots += d2
    tank.dead = d4 = 1
  }
  return tank.shots
}
"""


def geometric(p):
    """The mean and variance of the tries up to and including the first success."""
    return 1 / p, (1 - p) / p ** 2


def failures(p):
    return 1 / p - 1, (1 - p) / p ** 2


def compound(count, each):
    """Wald's identities, for a sum of a thrown number of pieces."""
    return count[0] * each[0], count[0] * each[1] + count[1] * each[0] ** 2


def fair(sides):
    return F(sides + 1, 2), F(sides ** 2 - 1, 12)


def exploding(sides):
    tops, rest = failures(F(sides - 1, sides)), fair(sides - 1)
    return sides * tops[0] + rest[0], sides ** 2 * tops[1] + rest[1]


class Endless(MusterTest):
    def case(self, *arguments):
        return self.json("odds", self.write("loops.rules", LOOPS), *arguments)["cases"][0]

    def has_moments(self, moments, *arguments):
        case = self.case(*arguments)
        self.assertEqual(F(case.get("mean", -999)), moments[0], arguments)
        self.assertAlmostEqual(case.get("sd_decimal", -1), sqrt(moments[1]), 6, arguments)
        self.assertLessEqual(float(F(case.get("left_over", 0))) + case.get("within", 0), 1e-6, arguments)

    def holds(self, chances, *arguments):
        case = self.case(*arguments)
        unknown = float(F(case.get("left_over", 0))) + case.get("within", 0)
        self.assertLessEqual(unknown, 1e-6, arguments)
        rows = {row["value"]: row["low"] if "low" in row else F(row["chance"]) for row in case["outcomes"]}
        for value, chance in chances.items():
            self.assertTrue(-1e-14 <= chance - rows[value] <= unknown + 1e-14, (arguments, value, rows[value]))
        return case

    def test_exploding_dice(self):
        mean, variance = exploding(6)
        self.has_moments((mean, variance), "d6!")
        self.has_moments((30 * mean + 2, 30 * variance), "30d6! + 2")
        self.has_moments((0, 2 * variance), "d6! - d6!")
        self.has_moments((10 - 3 * mean, 9 * variance), "10 - 3 * d6!")
        self.has_moments((mean / 4, variance / 16), "d6! / 4")
        self.has_moments((2 * mean, 4 * variance), "twice")
        self.has_moments(compound(fair(4), exploding(10)), "(d4)d10!")

    def test_loops(self):
        self.has_moments(geometric(F(1, 6)), "wait")
        self.has_moments(compound(failures(F(1, 6)), (7, F(35, 6))), "loot")
        stages = [geometric(F(left, 12)) for left in range(1, 13)]
        self.has_moments([sum(column) for column in zip(*stages)], "collects", "sides=12")
        self.has_moments((2 * 3, F(2 * 3 * (4 + 9 - 2), 3)), "ruin")
        self.has_moments(compound(failures(F(1, 4)), (0, F(2, 3))), "drifts")
        self.has_moments((10 - 2 * 2, 4 * 6), "falls")
        self.has_moments(failures(F(1, 3)), "both")
        self.has_moments(compound(failures(F(1, 2)), failures(F(2, 3))), "nested")
        self.has_moments(compound(failures(F(1, 2)), exploding(6)), "open_ended")
        self.has_moments((13, 9 * 12), "leaves_early")
        self.has_moments((12, 60), "wait + wait")
        late = F(5, 6) ** 29
        self.assertEqual(F(self.case("late_bonus")["mean"]), 6 * (1 - late) + late * F(3, 2))

    def test_a_wait_too_long_for_fractions_keeps_its_mean(self):
        self.has_moments(geometric(F(1, 2000)), "wait", "sides=2000")

    def test_products(self):
        """With chance p to double again, the nth power's mean is (1 - p) / (1 - 2^n p), while that is positive."""
        self.has_moments((F(5, 4), F(5, 2) - F(25, 16)), "grows", "needs=6")
        case = self.case("grows", "needs=5")
        self.assertEqual(case["mean"], "2")
        self.assertNotIn("sd_decimal", case)
        for infinite in [("grows", "needs=4"), ("doubles",)]:
            self.assertFalse({"mean", "mean_decimal", "sd_decimal"} & set(self.case(*infinite)))
        self.assertIn("infinite", self.error("odds", self.write("loops.rules", LOOPS), "mean(doubles)"))

    def test_recursion(self):
        self.has_moments(geometric(F(1, 100)), "shots")
        self.has_moments((42, 1650), "two_sixes")
        self.has_moments(failures(F(1, 6)), "counts_up")
        self.assertEqual(self.case("ping")["mean"], "4/3")
        self.assertEqual([row["chance"] for row in self.case("first_wins")["outcomes"]], ["5/11", "6/11"])
        self.assertEqual(self.case("paths", "n=80")["mean"], "23416728348467685")

    def test_branching_recursion_counts_trees(self):
        trees = {str(n + 1): comb(2 * n, n) // (n + 1) * 5 ** (n + 1) / 6 ** (2 * n + 1) for n in range(6)}
        self.assertFalse({"mean", "mean_decimal", "sd_decimal"} & set(self.holds(trees, "hydra")))

    def test_scenarios(self):
        waits = [geometric(F(6 - armour, 6)) for armour in (1, 2, 3)]
        mean = sum(m for m, _ in waits) / 3
        self.has_moments((mean, sum(v + m * m for m, v in waits) / 3 - mean ** 2), "duel", "best=3")
        self.has_moments(compound(geometric(F(1, 4)), fair(2)), "fires")

    def test_each_part_has_its_own_mean(self):
        parts = self.case("in_parts")["parts"]
        self.assertEqual(parts["rounds"]["mean"], "4")
        self.assertEqual([row["chance"] for row in parts["odd"]["outcomes"]], ["1/2", "1/2"])

    def test_no_mean_is_given_that_is_not_known(self):
        for text in ["round_down(d6! / 2)", "d6! * d6!", "max(d6!, d8!)"]:
            self.assertFalse({"mean", "mean_decimal", "sd_decimal"} & set(self.case(text)), text)

    def test_never_ending_is_its_own_figure(self):
        for arguments, chance in [(("duel", "best=6"), "1/6"), (("stuck",), "1/6"), (("stuck_within",), "1/6"),
                                  (("sticks",), "1/2")]:
            case = self.case(*arguments)
            self.assertEqual(case.get("never_ends"), chance, arguments)
            self.assertLess(F(case["left_over"]), 1e-6)
            self.assertNotIn("mean", case)

    def test_figures_within_rules_are_exact(self):
        for text, value in [("mean(d6!)", "21/5"), ("variance(d6!)", str(exploding(6)[1])), ("mean(wait(50))", "50"),
                            ("chance(d6! / 4 >= 1)", "1/2"), ("chance(wait(2) > 70)", f"1/{2 ** 70}"),
                            ("mean(shots(4) / 8)", "1/2")]:
            self.assertEqual([row["value"] for row in self.case(text)["outcomes"]], [value])
        self.assertIn("no exact chance", self.error("odds", "chance(d6! > d6!)"))

    def test_looking_further_in_vain_leaves_the_first_answer_that_will_do(self):
        case = self.case("together(d4!, d6!).sorted(2)", "--budget", "0.2")
        self.assertTrue(1e-15 < F(case["left_over"]) <= 1e-6)

    def test_counts_that_decide(self):
        self.holds({"yes": 4 / 5}, "leads")
        self.holds({"yes": 1}, "walks", "up=2")
        self.holds({"0": 1 / 7}, "d6! - d6!")

    def test_the_tolerance_is_relative_to_the_condition(self):
        self.holds({"201": 1 / 6, "202": 5 / 36}, "wait", "--given", "outcome > 200")
        self.holds({"51": 1 / 6, "52": 1 / 3}, "round_down(d6! / 2)", "--given", "outcome > 50")

    def test_a_walk_that_may_drift_away_is_refused(self):
        rules = self.write("loops.rules", LOOPS)
        self.assertIn("too long", self.error("odds", rules, "walks", "up=4", "--budget", "0.1", status=3))

    def test_a_rule_that_needs_its_own_chance(self):
        rules = self.write("loops.rules", LOOPS)
        for command in ["odds", "roll"]:
            self.assertIn("needs its own chance", self.error(command, rules, "lucky", "n=1"))
