// How figures are shown. The library works them out. Whatever is a bound or an estimate is marked with "≈".

import type { Chances, Outcome } from "../engine/answers";

const LONGEST_FRACTION = 13;
const MOST_PLACES = 6;

/** Never shows as 0% what can happen, or as 100% what can fail to. */
export function percent(share: number, certain: boolean): string {
  if (certain) return "100%";
  if (share < 0.0005) return "<0.1%";
  if (share >= 0.9995) return ">99.9%";
  return `${(100 * share).toFixed(1)}%`;
}

export function about(share: number): string {
  return `≈${(100 * share).toFixed(1)}%`;
}

export function chanceOf({ decimal, chance, low }: Outcome): string {
  return chance === undefined || low !== undefined ? about(decimal) : percent(decimal, chance === "1");
}

/** Rounded outwards, to as many places as it takes to tell the ends apart. */
export function rangeText(low: number, high: number): string {
  const places = Math.max(1, Math.min(MOST_PLACES, Math.ceil(-Math.log10(100 * (high - low)))));
  const end = (share: number, round: (figure: number) => number): string =>
    (round(share * 10 ** (places + 2)) / 10 ** places).toFixed(places);
  return `${end(Math.max(0, low), Math.floor)}–${end(Math.min(1, high), Math.ceil)}%`;
}

export function fractionText(fraction: string): string {
  return fraction.length <= LONGEST_FRACTION ? fraction : "";
}

/** A change: of a chance, in points; or of a mean. */
export function signed(change: number, isChance: boolean): string {
  const size = Math.abs(change);
  return (change < 0 ? "−" : "+") + (isChance ? (100 * size).toFixed(1) : meanText(size));
}

/** The value of "7/2", whose two parts may be far too long for a number. */
export function decimalOf(fraction: string): number {
  const [above = "", below = "1"] = fraction.split("/");
  if (above.startsWith("-")) return -decimalOf(fraction.slice(1));
  const leading = (digits: string): number => Number(`${digits.slice(0, 20)}e${-Math.min(20, digits.length)}`);
  return (leading(above) / leading(below)) * 10 ** (above.length - below.length);
}

export function percentOf(fraction: string): string {
  return fraction === "0" ? "0%" : percent(decimalOf(fraction), fraction === "1");
}

export function meanText(mean: number | null): string {
  return mean !== null && Number.isFinite(mean) ? String(Number(mean.toFixed(2))) : "too large to show";
}

export function counted(count: number, thing: string): string {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

/** Whether each chance that is listed is the true one. */
export function isExact({ trials, within, left_over_is: rest }: Chances): boolean {
  return trials === undefined && within === undefined && rest !== "anywhere";
}

/** Where what is left over could fall anywhere, each chance is only a lower bound. */
export function outcomesOf({ outcomes, left_over: leftOver = "0", left_over_is: rest }: Chances): Outcome[] {
  if (rest !== "anywhere") return outcomes;
  const slack = decimalOf(leftOver);
  return outcomes.map(({ value, label, decimal }) => ({ value, label, decimal, low: decimal, high: decimal + slack }));
}

/** The chance of an outcome that is not listed. */
export function absenceIn(chances: Chances): string {
  if (chances.trials !== undefined) return "unseen";
  return isExact(chances) && chances.left_over === undefined ? "0%" : "≈0%";
}

export function meanOf({ mean, mean_decimal: decimal, trials }: Chances): string {
  if (decimal === undefined) return "not known";
  return (mean === undefined || trials !== undefined ? "≈" : "") + meanText(decimal);
}

export function spreadOf({ sd_decimal: spread, trials, within }: Chances): string {
  if (spread === undefined) return "not known";
  return (trials === undefined && within === undefined ? "" : "≈") + meanText(spread);
}

function tiny(figure: number): string {
  return figure.toLocaleString("en", { maximumSignificantDigits: 2 });
}

/** How far the figures of some cases can be trusted, and what they leave out. */
export function caveatsOf(cases: Chances[]): string[] {
  const most = (figure: (each: Chances) => number | undefined): number =>
    cases.reduce((largest, each) => Math.max(largest, figure(each) ?? 0), 0);
  const upTo = cases.length > 1 ? "up to " : "";
  const trials = most((each) => each.trials);
  const within = most((each) => each.within);
  const leftOver = most((each) => decimalOf(each.left_over ?? "0"));
  const endless = most((each) => each.never_ends_decimal ?? decimalOf(each.never_ends ?? "0"));
  const endlessText = cases.every(isExact) ? percent(endless, endless === 1) : about(endless);
  const unlisted = { above: "Higher totals are", below: "Lower totals are", anywhere: "The longest runs are" };
  const rest = cases.find((each) => each.left_over_is)?.left_over_is;
  return [
    trials > 0 && `An estimate from ${counted(trials, "trial")}. A range holds the true figure 95 times in 100.`,
    within > 0 &&
      `These are bounds, not exact odds. Each chance is certain to be within ${tiny(100 * within)} of a point.`,
    rest !== undefined && `${unlisted[rest]} left out: ${upTo}${percent(leftOver, false)}.`,
    endless > 0 && `Never ends: ${upTo}${endlessText}.`,
  ].filter((caveat) => caveat !== false);
}
